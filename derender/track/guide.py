"""Detecting things in a keyframe: by the segmenter, by motion, and as the user's hints direct."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Promptable, Segmenter
from derender.track.given_masks import GivenMasks
from derender.track.motion import MovingThings
from derender.track.patch import Patch
from derender.track.pointing import Pointer, Sought
from derender.video.reader import Footage

#: From a frame's index, its picture and the least score.
Detector = Callable[[int, Array, float], Detections]

_WITHIN = 0.6  # A detection with this share of it in an ignored region is dropped.
_POINTED_SCORE = 0.1  # Where the user says that there is a thing, any hunch will do.


@dataclass(frozen=True, eq=False)
class Guide:
    """Hints, in the pixels of the picture that is observed."""

    pointers: Sequence[Pointer] = ()
    ignored: Array | None = None  # Booleans (h, w).
    ids_of: Callable[[int], Array] | None = None  # A frame's id image.


def _outside(found: Detections, ignored: Array) -> Detections:
    region = Patch.of(np.array([0, 0, *found.size]), ignored)
    patches = map(Patch.of, found.windows, found.grids)
    return found[
        [row for row, own in enumerate(patches) if own.shared(region) < _WITHIN * own.area]
    ]


def detector_for(video: Footage, segmenter: Segmenter, guide: Guide, by_motion: bool) -> Detector:
    """With `by_motion`, what differs from earlier keyframes is detected too."""

    def segment(_: int, image: Array, threshold: float) -> Detections:
        return segmenter.detect([image], threshold)[0]

    first: Detector = GivenMasks(guide.ids_of, segmenter) if guide.ids_of else segment
    promptable, sought = segmenter if isinstance(segmenter, Promptable) else None, []
    moving = lru_cache(1)(lambda scene: MovingThings(promptable))
    for frame in video.frames({own.frame for own in guide.pointers}) if guide.pointers else ():
        found = first(frame.index, frame.image, _POINTED_SCORE)
        scene = next(own for own in video.scenes if frame.index in own)
        here = (pointer for pointer in guide.pointers if pointer.frame == frame.index)
        sought += [Sought(pointer, scene, frame.image, found, promptable) for pointer in here]

    def detect(index: int, image: Array, threshold: float) -> Detections:
        found = first(index, image, threshold)
        if by_motion and not guide.ids_of:
            found = moving(next(each for each in video.scenes if index in each)).added_to(
                found, image
            )
        if guide.ignored is not None:
            found = _outside(found, guide.ignored)
        for thing in sought:
            found = thing.added_to(found, index, image) if index in thing.scene else found
        return found

    return detect
