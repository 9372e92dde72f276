"""Finding a thing in a frame that the segmenter has not seen, by its colours and what changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from derender.compiled import Bytes, Cells, Singles, kernel
from derender.geometry.rotation import Array
from derender.track import outlines
from derender.track.color import ALIKE, BINS, cells_of, grow, unlikeness
from derender.track.eyes import Eyes, find_eyes
from derender.track.patch import Grid, Patch
from derender.track.tracklets import Glimpse, Place, Tracklet, step_for

_UNCHANGED = 12  # Grey levels.
# The probabilities, in a palette's terms, of a pixel's old colour and of another shade of it.
_SAME, _SHADED = 0.15, 0.002
_ROOM = 0.3  # The weight of the room's palette.
_NOVEL = 5e-5  # The probability of a colour that nothing known has.
_FAR = 0.06  # The least weight of a thing's palette, however far from where it is expected.
_SUREST = 150.0  # The greatest odds of one pixel.
_, _HUES, _SHADES = BINS
_STOUT = 8  # Cells across.
_REGROWN = np.array([[0, 1, 1, 1, 0], *[[1] * 5] * 3, [0, 1, 1, 1, 0]], np.uint8)
_LEAST_AREA = 6  # Pixels.


@dataclass(frozen=True, eq=False)
class Moment:
    """A frame, and where each thing that shows in it is."""

    index: int
    image: Array
    thumbnail: Array
    places: dict[Tracklet, Place]


@dataclass(frozen=True, eq=False)
class Reference:
    """A keyframe's picture, and the palette of all in it that is no thing."""

    image: Array
    room: Array


def _nearness(mask: Array, reach: float) -> Array:
    distance = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
    return np.exp(np.minimum(distance, 50 * reach) * np.float32(-1 / reach))


@kernel
def _ratios(
    palette: Singles,
    room: Singles,
    cells: Cells,
    old_cells: Cells,
    change: Bytes,
    near: Singles,
    imprint: Bytes,
    rivals: Singles,
) -> Array:
    """How much likelier each pixel is under the thing's palette than under all else.

    `old_cells` are those of the last keyframe, and `change` is each channel's since then.
    `imprint` is 1 about where that shows the thing, and 2 well inside it.
    """
    ratios = np.empty(len(cells), np.float32)
    for n in range(len(cells)):
        is_same = max(change[3 * n], change[3 * n + 1], change[3 * n + 2]) <= _UNCHANGED
        apart = abs(np.int32(cells[n] // _SHADES) - np.int32(old_cells[n] // _SHADES))
        is_shaded = (apart <= 1) | (abs(apart - _HUES) <= 1)
        own = palette[cells[n]] * max(near[n], _FAR) * (5 if (imprint[n] > 1) & is_same else 1)
        other = _ROOM * room[cells[n]] + _NOVEL + rivals[n]
        other += 0 if imprint[n] else _SAME * is_same + _SHADED * is_shaded
        ratios[n] = min(max(own / other, 1 / _SUREST), _SUREST)
    return ratios


def _odds(
    thing: Tracklet, grid: Grid, moment: Moment, reference: Reference, near: Array, reach: float
) -> Array:
    """The log odds that each cell shows the thing, not the room or another thing."""
    crop, before = grid.take(moment.image), grid.take(reference.image)
    cells, imprint, rivals = cells_of(crop), np.zeros(near.shape, np.uint8), np.zeros_like(near)
    if thing.imprint and thing.imprint.nears(grid.window):
        was = thing.imprint.onto(grid) > 0.5
        imprint = grow(was, 2).view(np.uint8) + grow(was, -1)
    for rival, place in moment.places.items():
        if rival is not thing and not rival.is_ground and place.patch.nears(grid.window):
            there = place.patch.onto(grid, place.drift(moment.index)) > 0.5
            rivals += rival.palette.take(cells) * _nearness(there, reach) if there.any() else 0
    change = cv2.absdiff(crop, before)
    planes = cells, cells_of(before), change, near, imprint, rivals
    ratios = _ratios(thing.palette, reference.room, *map(np.ravel, planes)).reshape(near.shape)
    if thing.is_structure and imprint.any():
        # It may be the room's colour, so it can gain only pixels that have changed.
        ratios[~was & (change.max(axis=2) <= _UNCHANGED)] = 1 / _SUREST
    return cv2.GaussianBlur(np.log(ratios), (3, 3), 0.6)


def _search(
    thing: Tracklet, last: Place, moment: Moment, reference: Reference, margin: float
) -> Patch | None:
    patch, drift = last.patch, last.drift(moment.index)
    step, size = step_for(patch.area), moment.image.shape[1::-1]
    grid = Grid.around((patch.box.reshape(2, 2) + drift).ravel(), margin, size, step)
    expected = patch.onto(grid, drift) > 0.4
    reach = (1 + 0.12 * patch.area**0.5 + 0.3 * float(np.hypot(*drift))) / step
    near = _nearness(expected, reach)
    odds = _odds(thing, grid, moment, reference, near, reach)
    likely: Array = (odds > 0).view(np.uint8)
    if patch.area > _STOUT * step * patch.span:  # Then a streak is some other thing's rim.
        likely &= cv2.dilate(grow(likely, -1).view(np.uint8), _REGROWN)
    count, parts = cv2.connectedComponents(likely)
    if count < 2:
        return None
    inside = likely.view(bool)
    sizes = np.bincount(numbers := parts[inside], minlength=count) * step**2
    weights = np.bincount(numbers, near[inside], count) * step**2
    # A scrap counts only where the thing was expected; a whole likeness of it counts anywhere.
    merits = np.where(sizes > 0.3 * patch.area, weights + 0.1 * sizes, weights)
    if merits.max() < max(_LEAST_AREA, 0.02 * patch.area):
        return None
    main = merits.argmax()
    kept = (weights > 0.5 * sizes) & (sizes > 0.04 * sizes[main])
    kept &= weights[main] > 0.3 * sizes[main]
    if np.count_nonzero(kept) > kept[main] and not thing.is_structure:
        # Its pieces, as on either side of a post, are together no wider than it.
        boxes = cv2.connectedComponentsWithStats(likely)[2]
        ends = np.hstack([-boxes[:, :2], boxes[:, :2] + boxes[:, 2:4]])
        spans = np.maximum(ends, ends[main]).reshape(-1, 2, 2).sum(axis=1).max(axis=1)
        kept &= spans * step < 1.1 * thing.span
    kept[main] = True
    return Patch(grid, kept.astype(np.float32).take(parts))


def _is_clipped(patch: Patch, size: tuple[int, ...]) -> bool:
    """Whether it reaches its window's border, where that is not the picture's."""
    window = patch.grid.window
    return bool(((np.abs(patch.box - window) < 2) & (window != (0, 0, *size))).any())


def follow(thing: Tracklet, last: Place, moment: Moment, reference: Reference) -> Patch | None:
    """Look where it is expected, and then more widely unless it was already lost."""
    size, width = moment.image.shape[1::-1], last.patch.area**0.5
    margin = 0.3 * width + 0.5 * float(np.hypot(*last.drift(moment.index))) + 5
    found = _search(thing, last, moment, reference, margin)
    shrunk = found is None or found.area < 0.5 * last.patch.area
    if _is_clipped(found, size) if found and not shrunk else not last.lost:
        wide = max(2.5 * width, 0.08 * max(size)) + margin
        found = _search(thing, last, moment, reference, wide) or found
    return found


def glimpse(
    thing: Tracklet, patch: Patch, image: Array, places: Mapping[Tracklet, Place]
) -> Glimpse:
    outline, eyes = outlines.trace(patch, image), Eyes()
    if not thing.is_structure:
        eyes, spoiled = find_eyes(image, patch, outline, thing.color)
        outline[spoiled & (outline[:, outlines.KIND] != outlines.CUT), outlines.KIND] = (
            outlines.INSIDE
        )
    others = {
        other: place.patch
        for other, place in places.items()
        if other is not thing and not other.is_ground and place.patch.nears(patch.box, 7)
    }
    small = [
        (own, bool(unlikeness(other.color, thing.color) < ALIKE))
        for other, own in others.items()
        if not other.is_structure
    ]
    outlines.mark_neighbors(outline, small, [own for t, own in others.items() if t.is_structure])
    return Glimpse(outline.astype(np.float32), patch.contours, eyes)
