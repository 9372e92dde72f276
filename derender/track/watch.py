"""Observing a video: its scenes are tracked, and then a few keyframes make their crops."""

from __future__ import annotations

import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.description import Description
from derender.models.detections import Detections
from derender.models.head_inputs import HeadNetwork
from derender.models.networks import Networks
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.burnt_in import without_burnt_in
from derender.track.crops import Exposure
from derender.track.dependents import without_dependents
from derender.track.describing import Describer
from derender.track.flat.watch import observe_flat
from derender.track.guide import Guide, detector_for
from derender.track.history import History, histories_of, spread
from derender.track.keyframes import KeyframePictures
from derender.track.lines import find_lines
from derender.track.matching import floor_color, is_floorlike
from derender.track.options import TrackerOptions
from derender.track.patch import Grid, thumbnail
from derender.track.shelf import Shelf
from derender.track.steadiness import camera_moves
from derender.track.tracker import Tracker
from derender.track.types import SURE, Keyframe, Observations, Track
from derender.video.reader import Footage, Frame

log = logging.getLogger(__name__)

_CROP_BYTES = 24e6  # Of a video, that stay in memory.


def _room_keys(keyframes: Sequence[Keyframe], histories: Sequence[History]) -> list[Keyframe]:
    """Those with as many obstacles at rest, and as little of any screen, as any."""
    merits = np.zeros(len(keyframes))
    for history in histories:
        label = history.thing.votes.argmax() + 1
        rest = history.reaches[history.rows[history.clearest[0].index]]
        for number, key in enumerate(keyframes):
            if key in history.sightings and label == OCCLUDER:
                merits[number] -= 9 + 50 * history.mask(key).mean()
            elif key in history.sightings and label == OBSTACLE:
                away = np.abs(history.reaches[history.rows[key.index]] - rest).max()
                merits[number] += not history.moves or away < 5
    best = np.flatnonzero(merits > merits.max() - 0.5)
    return [keyframes[best[number]] for number in spread(len(best), 3)]


class _Scene:
    """A scene that has been tracked, and waits for its crops."""

    def __init__(self, tracker: Tracker, head: HeadNetwork, ignored: Array | None) -> None:
        self.ignored = np.broadcast_to(False, tracker.size[::-1]) if ignored is None else ignored
        self.start, self.size, self.times = tracker.start, tracker.size, np.array(tracker.times)
        self.keyframes, self.is_crowded = tracker.keyframes, tracker.is_crowded
        self.by_color = tracker.options.by_color
        histories = histories_of(tracker.things, tracker.keyframes, len(tracker.times))
        self.histories = without_dependents(histories)
        self.slabs = [outlines.around(t.place.patch.hull) for t in tracker.things if t.is_ground]
        self.keys = _room_keys(self.keyframes, self.histories)
        keys = self.keys + [key for history in self.histories for key in history.clearest]
        self.describer = Describer(head, self.histories)
        self.wanted = {self.start + key.index for key in keys + self.describer.keyframes}
        for thing in tracker.things:  # It waits until every scene has been tracked.
            thing.retire()

    def _track(self, history: History, exposure: Exposure, described: list[Description]) -> Track:
        crop, outline = exposure.develop(self.histories, self.by_color)
        following = np.searchsorted(
            [key.index for key in self.keyframes], np.arange(len(self.times))
        )
        detected = np.array([key in history.sightings for key in self.keyframes])
        return Track(
            votes=history.thing.votes,
            score=history.score,
            face_vote=float(
                np.quantile([own[0].votes[AGENT - 1] for own in history.sightings.values()], 0.85)
            ),
            color=history.thing.color,
            outlines=history.outlines,
            contours=[glimpse.contours for glimpse in history.glimpses],
            eyes=np.array([glimpse.eyes for glimpse in history.glimpses]),
            rows=history.rows,
            detected=detected[following.clip(0, len(detected) - 1)],
            moves=history.moves,
            crop=crop,
            crop_frame=exposure.keys[len(exposure.keys) // 2].index,
            outline=outline,
            floorlike=is_floorlike(history.thing.color, floor_color(self.keyframes[0].thumbnail)),
            descriptions=[replace(described[0], outline=outline), *described[1:]],
        )

    def _avoided(self) -> Array:
        """The pixels of all but obstacles, in the picture of the room."""
        avoid = np.zeros(self.keys[0].thumbnail.shape[:2], np.uint8)
        for history, key in itertools.product(self.histories, self.keys):
            if key in history.sightings and history.thing.votes.argmax() + 1 != OBSTACLE:
                avoid |= history.mask(key)
        return cv2.resize(avoid, self.size, interpolation=cv2.INTER_NEAREST) > 0

    def observations(self, pictures: Iterator[tuple[int, Array]]) -> Observations:
        whole = Exposure(self.keys, Grid(np.array([0, 0, *self.size]), self.size), None)
        exposures = [Exposure.of(history, self.size) for history in self.histories]
        for index, image in itertools.islice(pictures, len(self.wanted)):
            for exposure in (whole, *exposures):
                exposure.add(index - self.start, image, self.histories)
            self.describer.add(index - self.start, image)
        described = map(self.describer.descriptions().__getitem__, self.histories)
        tracks = tuple(map(self._track, self.histories, exposures, described))
        # Beside a pit's slabs, what looks like the floor is more of it.
        floor = [
            h
            for h, own in zip(self.histories, tracks, strict=True)
            if own.sureness < SURE or (self.slabs and own.floorlike and own.structure_vote > 0.5)
        ]
        room, _ = whole.develop([h for h in self.histories if h not in floor])
        room = replace(room, blocked=room.blocked | self.ignored)
        log.info(
            "frames %d to %d: %d keyframes, %d things, of which %d may move",
            *(self.start, self.start + len(self.times) - 1, len(self.keyframes), len(tracks)),
            sum(track.moves for track in tracks),
        )
        shown = [track for track in tracks if (track.crop.mask > 0.5).any()]
        return Observations(
            size=self.size,
            start=self.start,
            times=self.times,
            tracks=tuple(track for track in shown if track.sureness >= SURE),
            doubtful=tuple(track for track in shown if 0 < track.sureness < SURE),
            background=room,
            lines=find_lines(room, self._avoided() | self.ignored),
            slabs=np.reshape(self.slabs, (-1, outlines.POINTS, 5)),
            is_crowded=self.is_crowded,
            shifts=camera_moves(self.keyframes),
            keyframes=tuple(self.keyframes),
            ignored=thumbnail(self.ignored.view(np.uint8)) > 0,
        )


def observe(
    video: Footage,
    networks: Networks,
    options: TrackerOptions,
    progress: Callable[[int], None] = lambda _: None,
    guide: Guide | None = None,
    flat: bool = False,
) -> list[Observations]:
    """The observations of each scene. `progress` hears the frame."""
    guide = guide or Guide()
    detect = detector_for(video, networks.segmenter, guide, not flat)
    shelf = Shelf(_CROP_BYTES)
    if flat:
        drawn = (observe_flat(video, n, detect, guide.ignored, progress) for n in video.scenes)
        return [scene.on(shelf) for scene in drawn]
    pictures = KeyframePictures(video, options.kept_bytes)

    def noted(index: int, image: Array, threshold: float) -> Detections:
        pictures.note(index, image)
        return detect(index, image, threshold)

    def tracked(numbers: range, frames: Iterator[Frame]) -> _Scene:
        tracker = Tracker(video.size, video.fps, noted, options)
        for frame in itertools.islice(frames, len(numbers)):
            progress(frame.index)
            tracker.see(frame)
        tracker.finish()
        return _Scene(tracker, networks.describer, guide.ignored)

    # Each is freed as soon as it has its crops.
    scenes = deque(map(tracked, video.scenes, itertools.repeat(video.frames())))
    again = pictures.of({index for scene in scenes for index in scene.wanted})
    return [without_burnt_in(scenes.popleft().observations(again)).on(shelf) for _ in video.scenes]
