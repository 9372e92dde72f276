"""From the chosen histories of a scene to its `Observations`: tracks, their crops and the room."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.head_inputs import HeadNetwork
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.track.background import Background
from derender.track.crops import Exposure
from derender.track.describing import describe, views_of
from derender.track.flat.cutouts import cutout_of
from derender.track.flat.fixtures import with_fixtures
from derender.track.ground import floor_color, is_floorlike
from derender.track.history import History, join_touching
from derender.track.keyframes import spread
from derender.track.lines import find_lines
from derender.track.patch import Grid, Patch
from derender.track.pictures import KeyframePictures
from derender.track.steadiness import camera_moves
from derender.track.types import Crop, Keyframe, Lines, Observations, Track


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


def track_of(
    history: History,
    keyframes: Sequence[Keyframe],
    is_flat: bool,
    crop: Crop,
    outline: Array,
    frame: int,
) -> Track:
    """`crop` and `outline` show it in `frame`."""
    indices = [key.index for key in keyframes]
    following = np.searchsorted(indices, np.arange(len(history.rows))).clip(0, len(indices) - 1)
    faces = [pieces[0].votes[AGENT - 1] for pieces in history.sightings.values()]
    color = history.color
    return Track(
        votes=history.thing.votes,
        score=history.score,
        face_vote=float(np.quantile(faces, 0.85)),
        color=color,
        outlines=history.outlines,
        contours=history.contours,
        eyes=np.array([seen.eyes for seen in history.observations]),
        rows=history.rows,
        detected=np.array([key in history.sightings for key in keyframes])[following],
        moves=history.moves,
        crop=crop,
        crop_frame=frame,
        outline=outline,
        floorlike=not is_flat and is_floorlike(color, floor_color(keyframes[0].thumbnail)),
        links=history.thing.links,
        cutout=cutout_of(history.observations, history.rows) if is_flat else None,
    )


@dataclass(frozen=True, eq=False)
class TrackedScene:
    """A scene whose frames have been read."""

    start: int
    times: Array
    keyframes: Sequence[Keyframe]
    pictures: KeyframePictures
    background: Background
    ignored: Array  # Booleans (h, w).
    slabs: Array  # Outlines (n, points, 5) of pieces of the floor.
    is_crowded: bool
    by_color: bool

    def _tracks(self, odds: Mapping[History, float], head: HeadNetwork) -> list[Track]:
        things = [history for history in odds if odds[history] > 0]
        exposures = [Exposure.of(history, self.background.size) for history in odds]
        for key, image in self.pictures.of({key for each in exposures for key in each.keys}):
            for exposure in exposures:
                exposure.add(key.index, image, things)
        descriptions = describe(head, {each: views_of(each) for each in odds}, self.pictures)
        tracks = []
        for history, exposure in zip(odds, exposures, strict=True):
            crop, outline = exposure.develop(things, self.by_color)
            frame = exposure.keys[len(exposure.keys) // 2].index
            track = track_of(history, self.keyframes, self.background.is_flat, crop, outline, frame)
            at_rest, *moving = descriptions[history]
            described = [replace(at_rest, outline=outline), *moving]
            tracks.append(replace(track, odds=odds[history], descriptions=described))
        return tracks

    def _room(self, things: Mapping[History, Track]) -> tuple[Crop, Lines]:
        """A clean picture of a 3D scene's room, and its straight lines."""
        keys, size = _room_keys(self.keyframes, list(things)), self.background.size
        exposure = Exposure(keys, Grid(np.array([0, 0, *size]), size), None)
        for key, image in self.pictures.of(keys):
            exposure.add(key.index, image, list(things))
        # Beside a pit's slabs, what looks like the floor is more of it.
        floor = [h for h, t in things.items() if len(self.slabs) and t.floorlike and t.is_structure]
        room, _ = exposure.develop([history for history in things if history not in floor])
        room = replace(room, blocked=room.blocked | self.ignored)
        avoided = np.zeros(
            keys[0].thumbnail.shape[:2], np.uint8
        )  # The pixels of all but obstacles.
        for history, key in itertools.product(things, keys):
            if key in history.sightings and history.thing.votes.argmax() + 1 != OBSTACLE:
                avoided |= history.mask(key)
        enlarged = cv2.resize(avoided, size, interpolation=cv2.INTER_NEAREST) > 0
        return room, find_lines(room, enlarged | self.ignored)

    def observations(self, odds: Mapping[History, float], head: HeadNetwork) -> Observations:
        """`odds` has the log odds of each history's being a thing."""
        is_flat, sure = self.background.is_flat, [each for each in odds if odds[each] > 0]
        marked = {each.among(sure): odds[each] for each in odds}
        if not is_flat:
            marked = join_touching(marked)
        tracks = dict(zip(marked, self._tracks(marked, head), strict=True))
        tracks = {history: t for history, t in tracks.items() if (t.crop.mask > 0.5).any()}
        things = {history: track for history, track in tracks.items() if track.odds > 0}
        if is_flat:
            # A trail begins under its thing's first place, where no keyframe shows the ground.
            firsts = [Patch.within(t.contours[0]) for t in things.values() if t.moves and t.seen[0]]
            picture = self.background.without([track.patch for track in things.values()] + firsts)
            found, nothing = (
                [key.detections for key in self.keyframes],
                np.broadcast_to(False, self.ignored.shape),
            )
            chosen = with_fixtures(
                picture, [*things.values()], found, self.ignored, len(self.times)
            )
            room = Crop(np.zeros(2), picture, nothing, nothing, nothing)
            lines = Lines(np.zeros((0, 2, 2)), np.zeros(0), np.zeros((0, 2, 2)))
        else:
            chosen, (room, lines) = list(things.values()), self._room(things)
        return Observations(
            size=self.background.size,
            start=self.start,
            times=self.times,
            tracks=tuple(chosen),
            doubtful=tuple(track for track in tracks.values() if track.odds <= 0),
            background=room,
            lines=lines,
            slabs=self.slabs,
            is_crowded=self.is_crowded,
            shifts=not is_flat and camera_moves(self.keyframes),
            keyframes=tuple(key.index for key in self.keyframes),
            is_flat=is_flat,
        )
