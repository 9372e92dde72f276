"""Pieces of the floor, which the segmenter takes for obstacles beside AGENT's pits."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import color_distance, unlikeness
from derender.track.detecting import Detection
from derender.track.types import Keyframe

_FLOOR_COLOR = 0.035  # A distance between chromaticities.
_GREY = 3  # Grey levels between a colour's channels.
_GROUND_SHARE = 0.06  # Of the picture: what is larger, and looks like the floor, is the floor.


def floor_color(thumbnail: Array) -> Array:
    return np.median(thumbnail[len(thumbnail) // 2 :: 2, ::2].reshape(-1, 3), axis=0)


def is_floorlike(color: Array, floor: Array) -> bool:
    """Whether it has the floor's hue; or where neither has any, its lightness too."""
    distance = unlikeness if max(np.ptp(color), np.ptp(floor)) < _GREY else color_distance
    return bool(distance(color, floor) < _FLOOR_COLOR)


def is_ground(detection: Detection, key: Keyframe) -> bool:
    """Whether it is a large structure of the floor's colour that runs out of the picture."""
    box, whole = detection.patch.box, key.grid.window
    return bool(
        detection.is_structure
        and detection.patch.area > _GROUND_SHARE * whole[2:].prod()
        and (np.abs(box - whole) < 0.03 * whole[2]).any()
        and unlikeness(detection.color, floor_color(key.thumbnail)) < _FLOOR_COLOR
    )
