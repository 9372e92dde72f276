"""Detecting things in a keyframe: by the segmenter, by motion, or from the user's masks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Promptable, Segmenter
from derender.track.given_masks import GivenMasks
from derender.track.motion import MovingThings
from derender.track.patch import Patch
from derender.video.reader import Footage

#: From a frame's index, its picture and the least score.
Detector = Callable[[int, Array, float], Detections]

_WITHIN = 0.6  # A detection with this share of it in an ignored region is dropped.


@dataclass(frozen=True, eq=False)
class Guide:
    """Hints, in the pixels of the picture that is observed."""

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
    promptable = segmenter if isinstance(segmenter, Promptable) else None
    moving = lru_cache(1)(lambda scene: MovingThings(promptable))

    def detect(index: int, image: Array, threshold: float) -> Detections:
        found = first(index, image, threshold)
        if by_motion and not guide.ids_of:
            found = moving(next(each for each in video.scenes if index in each)).added_to(
                found, image
            )
        return found if guide.ignored is None else _outside(found, guide.ignored)

    return detect
