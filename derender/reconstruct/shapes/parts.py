"""The detections that were joined into one track, each as a track of its own."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from derender.models.detections import mask_box
from derender.track import outlines
from derender.track.color import grow
from derender.track.patch import Patch
from derender.track.types import Track

_PARTS: WeakKeyDictionary[Track, dict[int, Track]] = WeakKeyDictionary()  # Every camera needs them.


def part_of(track: Track, numbers: tuple[int, ...]) -> Track | None:
    """Cut one or two pieces out of a crop. The others may hide them. None if they are tiny."""
    crop = track.crop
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
    part = replace(part, pieces=np.isin(crop.pieces[area], numbers[1:]).astype(np.uint8))
    return replace(track, crop=part, outline=outline, descriptions=())


def parts_of(track: Track) -> dict[int, Track]:
    """Each piece by its number. A track of one detection has none."""
    if track not in _PARTS:
        numbers = range(count) if (count := track.crop.piece_count) > 1 else ()
        parts = {number: part for number in numbers if (part := part_of(track, (number,)))}
        _PARTS[track] = parts if len(parts) > 1 else {}
    return _PARTS[track]
