"""The pieces of a large thing, each as a crop and an outline of its own."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from derender.fit.edges import Edges
from derender.geometry.rotation import Array
from derender.models.detections import mask_box
from derender.track import outlines
from derender.track.color import grow
from derender.track.patch import Patch
from derender.track.types import Crop, Track


class Part(NamedTuple):
    edges: Edges
    outline: Array


_PARTS: WeakKeyDictionary[Track, dict[int, Part]] = WeakKeyDictionary()  # Each camera needs them.


def whole_of(track: Track) -> Part:
    return Part(Edges(track.crop), track.outline)


def part_of(crop: Crop, numbers: tuple[int, ...]) -> Part | None:
    """Some of a crop's pieces. The others may hide them."""
    own = np.isin(crop.pieces, numbers)
    solid = own & (crop.mask > 0.5)
    if np.count_nonzero(solid) < 30:
        return None
    box = mask_box(solid)
    margin = 0.2 * (box[2:] - box[:2]).max() + 8
    left, top, right, bottom = (box + margin * np.array([-1, -1, 1, 1])).clip(0).astype(int)
    area = np.s_[top:bottom, left:right]
    blocked = (crop.blocked | ((crop.mask > 0.5) & ~own))[area]
    corner, image = crop.corner + (left, top), np.ascontiguousarray(crop.image[area])
    part = replace(crop, corner=corner, image=image, blocked=blocked, mask=(crop.mask * own)[area])
    window = np.array([0, 0, *image.shape[1::-1]])
    outline = outlines.trace(Patch.of(window, part.mask), image)
    beside = Patch.of(window, grow(blocked, 1)).at(outlines.beyond(outline, 2)) > 0
    outline[beside, outlines.KIND] = outlines.CUT
    outline[:, outlines.POINT] += corner
    return Part(Edges(replace(part, pieces=np.zeros(image.shape[:2], np.uint8))), outline)


def parts_of(track: Track) -> dict[int, Part]:
    """By the number of the piece."""
    if track not in _PARTS:
        numbers = range(count) if (count := track.crop.piece_count) > 1 else ()
        parts = {number: part for number in numbers if (part := part_of(track.crop, (number,)))}
        _PARTS[track] = parts or {0: whole_of(track)}
    return _PARTS[track]
