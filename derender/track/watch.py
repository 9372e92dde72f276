"""Observing a video: the stages that read pixels, scene by scene.

detect in keyframes → background → track → link → select → crop and describe
"""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.io.resources import release_memory
from derender.models.classifier import Features
from derender.models.detections import Detections
from derender.models.networks import Networks
from derender.track import outlines
from derender.track.assembly import TrackedScene
from derender.track.background import Background, reduced
from derender.track.describing import describe, shape_probabilities
from derender.track.detecting import LEAST_SCORE, detections_in
from derender.track.existence import Candidate, Judge, looks_of, selected, trained_judge
from derender.track.given_masks import GivenMasks
from derender.track.ground import is_ground
from derender.track.history import histories_of
from derender.track.keyframes import spread
from derender.track.linking import LinkJudge, linked, trained_link_judge
from derender.track.patch import Patch, thumbnail
from derender.track.pictures import KeyframePictures
from derender.track.tracker import Tracker
from derender.track.tracklets import Tracklet
from derender.track.types import Keyframe, Observations
from derender.video.reader import Footage, Frame, read_ahead
from derender.video.shelf import Shelf

log = logging.getLogger(__name__)

_CROP_BYTES = 12e6  # Of a video, that stay in memory.
_BACKGROUND_KEYFRAMES = 9
_KEYFRAMES_AHEAD = 12  # Of later scenes, that are segmented while one scene is tracked.
_HIDDEN = 0.5  # In the feature `hidden_seconds`: a sixth of a second.
_SAME_SHAPE = 0.02  # The least probability that two linked tracklets have one shape.


@dataclass(frozen=True, eq=False)
class Watcher:
    video: Footage
    networks: Networks
    is_flat: bool = False
    ignored: Array | None = None  # Booleans (h, w): the regions in which nothing is detected.
    given_masks: GivenMasks | None = None  # They take the segmenter's place.
    by_color: bool = True  # As for `Tracker`.
    judge: Judge = trained_judge
    link_judge: LinkJudge = trained_link_judge

    def _detections(self, frames: Sequence[Frame], first: int) -> list[Detections]:
        """Segment a batch of a scene's keyframes, which starts at keyframe number `first`.

        Every other one is mirrored. The segmenter's mistakes in the two orientations differ, so
        they average out over a track.
        """
        if self.given_masks:
            return [self.given_masks(frame.index, frame.image, LEAST_SCORE) for frame in frames]
        images = [cv2.flip(f.image, 1) if n % 2 else f.image for n, f in enumerate(frames, first)]
        found = self.networks.segmenter.detect(images, LEAST_SCORE)
        return [each.mirrored() if n % 2 else each for n, each in enumerate(found, first)]

    def _segmented(
        self, keyframes: Sequence[Sequence[int]]
    ) -> Iterator[tuple[Keyframe, KeyframePictures]]:
        """Yield every scene's keyframes, each with the store of its scene's pictures."""
        pairs, size = list(zip(self.video.scenes, keyframes, strict=True)), self.networks.batch
        frames = self.video.frames({scene[number] for scene, keys in pairs for number in keys})
        for scene, keys in pairs:
            pictures = KeyframePictures(self.video, scene.start)
            for first in range(0, len(keys), size):
                batch = list(itertools.islice(frames, min(size, len(keys) - first)))
                for frame, found in zip(batch, self._detections(batch, first), strict=True):
                    key = Keyframe(frame.index - scene.start, thumbnail(frame.image), found)
                    pictures.add(key, frame.image)
                    yield key, pictures

    def _tracked(
        self, start: int, keys: list[Keyframe], pictures: KeyframePictures, frames: Iterable[Frame]
    ) -> tuple[TrackedScene, list[Tracklet]]:
        some = [keys[number] for number in spread(len(keys), _BACKGROUND_KEYFRAMES)]
        images = [reduced(image, self.is_flat) for _, image in pictures.of(some)]
        background = Background.of(images, [key.detections for key in some], self.is_flat)
        tracker, times, slabs = Tracker(background, self.by_color), [], list[Patch]()
        by_index = {start + key.index: key for key in keys}
        for frame in frames:
            times.append(frame.time)
            if not (key := by_index.get(frame.index)):
                tracker.see(frame, None)
                continue
            found = detections_in(frame.image, key.detections, background, self.ignored)
            ground = [each for each in found if not self.is_flat and is_ground(each, key)]
            slabs += [
                e.patch
                for e in ground
                if e.score > 0.5 and all(e.patch.overlap(s) < 0.3 for s in slabs)
            ]
            tracker.see(frame, key, [each for each in found if each not in ground])
        ignored = (
            np.broadcast_to(False, self.video.size[::-1]) if self.ignored is None else self.ignored
        )
        around = np.reshape(
            [outlines.around(each.hull) for each in slabs], (-1, outlines.POINTS, 5)
        )
        scene = TrackedScene(
            start,
            np.array(times),
            keys,
            pictures,
            background,
            ignored,
            around,
            tracker.is_crowded,
            self.by_color,
        )
        return scene, tracker.things

    def _link_judge_for(self, scene: TrackedScene) -> LinkJudge:
        """A track is fitted with one shape, so what leaves hiding in another shape starts anew."""

        @cache
        def shapes(tracklet: Tracklet) -> Array:
            histories = histories_of([tracklet], scene.keyframes, len(scene.times))
            return shape_probabilities(self.networks.describer, histories, scene.pictures)

        def judge(earlier: Tracklet, later: Tracklet, features: Features) -> float:
            odds = self.link_judge(earlier, later, features)
            was_hidden = features["hidden_seconds"] > _HIDDEN and not features["structures"]
            if odds > 0 and was_hidden and not self.is_flat:
                return -odds if shapes(earlier) @ shapes(later) < _SAME_SHAPE else odds
            return odds

        return judge

    def _candidates(self, scene: TrackedScene, tracklets: Sequence[Tracklet]) -> list[Candidate]:
        """Each one's looks are measured where it is detected best."""
        views = {
            history: [
                max(
                    history.sightings.items(), key=lambda s: s[1][0].score ** 4 * s[1][0].patch.area
                )[0]
            ]
            for history in histories_of(tracklets, scene.keyframes, len(scene.times))
        }
        descriptions, candidates = describe(self.networks.describer, views, scene.pictures), []
        for key, image in scene.pictures.of([key for (key,) in views.values()]):
            for history in (each for each in views if views[each] == [key]):
                seen = history.observations[history.rows[key.index]]
                looks = looks_of(seen, image, descriptions[history][0])
                candidates.append(Candidate(history, scene.keyframes, looks))
        return candidates

    def observe(
        self, keyframes: Sequence[Sequence[int]], progress: Callable[[int], None] = lambda _: None
    ) -> list[Observations]:
        """`keyframes` lists those of each scene, from its start. `progress` hears each frame."""

        def reported(frames: Iterable[Frame]) -> Iterator[Frame]:
            for frame in frames:
                progress(frame.index)
                yield frame

        shelf, results = Shelf(_CROP_BYTES), []
        segmented = read_ahead(self._segmented(keyframes), _KEYFRAMES_AHEAD)
        frames = reported(read_ahead(self.video.frames()))
        for numbers, wanted in zip(self.video.scenes, keyframes, strict=True):
            keys, (pictures, *_) = zip(*itertools.islice(segmented, len(wanted)), strict=True)
            scene, tracklets = self._tracked(
                numbers.start, list(keys), pictures, itertools.islice(frames, len(numbers))
            )
            release_memory()
            things = linked(tracklets, scene.times, self.is_flat, self._link_judge_for(scene))
            odds = selected(self._candidates(scene, things), self.is_flat, self.judge)
            observed = scene.observations(odds, self.networks.describer)
            results.append(replace(observed, rejected=len(tracklets) - len(odds)).on(shelf))
            log.info(
                "frames %d to %d: %d keyframes, %d tracklets, %d things",
                *(numbers[0], numbers[-1], len(keys), len(tracklets), len(results[-1].tracks)),
            )
        return results
