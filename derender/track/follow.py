"""Following a thing into a frame that the segmenter has not seen.

Each pixel near the thing gets a likelihood ratio: its colour under the thing's palette, against
the background and the other moving things. The thing's last shape is located in that map by
cross-correlation, and then serves as a spatial prior for labelling the pixels.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from derender.compiled import Bytes, Cells, Floats, Labels, Singles, kernel
from derender.geometry.rotation import Array
from derender.track.background import Background, is_fringe
from derender.track.color import BINS, cells_of, differs, grow, mean_color
from derender.track.detecting import GROWTH
from derender.track.locating import RECOLORED, locate
from derender.track.patch import Grid, Patch, step_for
from derender.track.tracklets import Tracklet, TrackState

_UNCHANGED = 12  # Grey levels.
# Probabilities, on a palette's scale: that the background keeps its colour; that it takes another
# shade of it; and that it takes a colour that is new.
_SAME, _SHADED, _NOVEL = 0.15, 0.002, 5e-5
#: The share of a mask that differs from the background, if its thing or its structure has moved.
_MOVED, _MOVED_STRUCTURE = 0.5, 0.9
_ROOM = 0.3  # The weight of the room's palette, which stands for a background that is not known.
_RIVAL = 0.8  # That of another thing's palette. Under 1, twins share the pixels of their overlap.
_FAR = 0.06  # The least prior odds of a pixel, however far it is from the thing's shape.
_SUREST = 5.0  # The greatest log odds of one pixel.
_CONTESTED = 0.02  # The share of a thing's pixels that a twin must claim for them to overlap.
_HELD = 6.0  # How many times steeper the prior is for a mask that has leaked.
_STEP = 2.7  # Widths: the farthest that a thing goes in one frame, as from cell to cell.
_STOUT = 8  # Cells across. From this thickness, a streak is no part of a thing.
_THIN = 0.1  # Half the width of a streak, as a share of the thing's.
_DRAWN_GROWTH = 1.06  # As `GROWTH`, for a drawing, which has no perspective.
_LEAST_AREA = 6  # Pixels.
_, _HUES, _SHADES = BINS
_REGROWN = np.array([[0, 1, 1, 1, 0], *[[1] * 5] * 3, [0, 1, 1, 1, 0]], np.uint8)


@dataclass(frozen=True, eq=False)
class FrameContext:
    """A frame, and the state of each thing that shows in it."""

    index: int
    image: Array
    thumbnail: Array
    states: dict[Tracklet, TrackState]


@dataclass(frozen=True, eq=False)
class Reference:
    """What a frame is expected to show where nothing has come since the last keyframe."""

    keyframe: Array
    image: Array  # The same, with the background painted over the things that have moved.
    room: Array  # The palette of all in it that is no thing.
    resting: dict[Tracklet, Patch]  # The things that the background shows too.
    background: Background

    @classmethod
    def of(cls, frame: FrameContext, background: Background, room: Array) -> Reference:
        image, resting = frame.image.copy(), {}
        for thing, state in frame.states.items():
            grid = Grid.around(state.patch.box, 4, image.shape[1::-1])
            left, top, right, bottom = grid.window.astype(int)
            crop, behind = frame.image[top:bottom, left:right], background.take(grid)
            mask = state.patch.covers(grid)
            least = _MOVED_STRUCTURE if thing.is_structure and not background.is_flat else _MOVED
            changed = differs(crop, behind, _UNCHANGED).view(np.uint8)
            if background.is_flat:  # Within its stroke, it may have the ground's colour.
                changed = _filled(changed)
            if np.count_nonzero(changed & mask) > least * mask.sum():
                cv2.copyTo(behind, grow(mask, 3).view(np.uint8), image[top:bottom, left:right])
            else:
                resting[thing] = state.patch
        return cls(frame.image, image, room, resting, background)

    def for_thing(self, thing: Tracklet, grid: Grid) -> tuple[Array, Array]:
        """The expected colours on a grid, and the cells in which those may be the thing's own."""
        if patch := self.resting.get(thing):
            return grid.take(self.keyframe), patch.onto(grid) > 0.5
        own = self.background.never_bare.onto(grid) > 0.5
        if np.count_nonzero(own):  # Where another thing always is, that one is the background.
            own &= thing.state.shape.onto(grid) > 0.5
        return grid.take(self.image), own


def _nearness(mask: Array, reach: float) -> Array:
    """The log of a prior that is 1 on a mask, and falls by a factor of e in each `reach`."""
    distance = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
    return np.minimum(distance, 50 * reach) * np.float32(-1 / reach)


@kernel
def _likelihood_ratios(
    palette: Singles,
    room: Singles,
    cells: Cells,
    old_cells: Cells,
    change: Bytes,
    imprint: Bytes,
    rivals: Singles,
) -> tuple[Array, Array]:
    """For each pixel: the odds of its colour if it shows the thing, and whether a twin claims it.

    `old_cells` are the reference's colours, and `change` is each channel's difference from them.
    `imprint` is 1 about where the reference shows the thing itself, and 2 well inside that.
    `rivals` is the probability of the colour under the other moving things.
    """
    ratios, contested = np.empty(len(cells), np.float32), np.empty(len(cells), np.bool_)
    for n in range(len(cells)):
        is_same = max(change[3 * n], change[3 * n + 1], change[3 * n + 2]) <= _UNCHANGED
        apart = abs(np.int32(cells[n] // _SHADES) - np.int32(old_cells[n] // _SHADES))
        is_shaded = (apart <= 1) | (abs(apart - _HUES) <= 1)
        own = palette[cells[n]] * (5 if (imprint[n] > 1) & is_same else 1)
        other = _ROOM * room[cells[n]] + _NOVEL + _RIVAL * rivals[n]
        other += 0 if imprint[n] else _SAME * is_same + _SHADED * is_shaded
        ratios[n], contested[n] = own / other, rivals[n] > 0.3 * own
    return ratios, contested


def _evidence(
    thing: Tracklet,
    grid: Grid,
    crop: Array,
    frame: FrameContext,
    reference: Reference,
    reach: float,
) -> tuple[Array, Array]:
    """The log likelihood ratio of each cell for the thing, and the cells that a twin contests."""
    before, was = reference.for_thing(thing, grid)
    cells, change = cells_of(crop), cv2.absdiff(crop, before)
    if reference.background.is_flat:
        change[is_fringe(change)] = 0
    imprint, rivals = was.view(np.uint8), np.zeros(cells.shape, np.float32)
    if np.count_nonzero(was):
        imprint = grow(was, 2).view(np.uint8) + grow(was, -1)
    for rival, state in frame.states.items():
        is_in_reference = state.patch is reference.resting.get(rival)
        if (
            rival is thing
            or rival in thing.nested
            or is_in_reference
            or not state.shape.nears(grid.window)
        ):
            continue
        if np.count_nonzero(there := state.shape.onto(grid, state.drift(frame.index)) > 0.5):
            rivals += rival.palette.take(cells) * np.exp(_nearness(there, reach))
    planes = (each.ravel() for each in (cells, cells_of(before), change, imprint, rivals))
    ratios, contested = _likelihood_ratios(thing.palette, reference.room, *planes)
    evidence = np.log(ratios).reshape(cells.shape)
    if thing.is_structure and thing in reference.resting:
        # It may have the room's colour, so it can gain only pixels that have changed.
        evidence[~was & ~differs(change, np.zeros_like(change), _UNCHANGED)] = -np.inf
    return evidence, contested.reshape(cells.shape)


def _filled(mask: Array) -> Array:
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(mask.copy(), contours, -1, (1,), cv2.FILLED)


def _without_streaks(thing: Tracklet, likely: Array, near: Array, last: Patch, step: int) -> Array:
    """Open the mask of a stout thing, which removes the edges of a floor's pattern."""
    if last.area > _STOUT * step * last.span:
        likely &= cv2.dilate(grow(likely, -1).view(np.uint8), _REGROWN)
        thin = round(_THIN * last.area**0.5 / step)  # Nor does it gain one, such as its trail.
        if thin > 1 and not thing.is_structure:
            likely &= grow(grow(likely, -thin), thin + 1) | (near == 1)
    return likely


@kernel
def _chosen_regions(
    regions: Labels, count: int, near: Floats, least_weight: float, widest: float
) -> Array:
    """A mask of the region that is nearest to the prior, and of the others that are near too.

    It has no cells if that region's prior sums to under `least_weight`. Another region is left out
    if the two together would be over `widest` cells across.
    """
    sizes, weights, ends = np.zeros(count), np.zeros(count), np.full((count, 4), -np.inf)
    for y in range(len(regions)):
        for x in range(regions.shape[1]):
            n = regions[y, x]
            if n > 0:
                sizes[n] += 1
                weights[n] += near[y, x]
                ends[n, 0], ends[n, 2] = max(ends[n, 0], -x), max(ends[n, 2], x + 1)
                ends[n, 1], ends[n, 3] = max(ends[n, 1], -y), y + 1
    main, kept = 0, np.zeros(count, np.float32)
    for n in range(count):
        main = n if weights[n] > weights[main] else main
    if weights[main] < least_weight:
        return np.empty((0, 0), np.float32)
    for n in range(1, count):
        across = max(ends[n, 0], ends[main, 0]) + max(ends[n, 2], ends[main, 2])
        down = max(ends[n, 1], ends[main, 1]) + max(ends[n, 3], ends[main, 3])
        is_near = weights[n] > 0.5 * sizes[n] and weights[main] > 0.3 * sizes[main]
        is_piece = sizes[n] > 0.04 * sizes[main] and max(across, down) < widest
        kept[n] = n == main or (is_near and is_piece)
    mask = np.empty(regions.shape, np.float32)
    for y in range(len(regions)):
        for x in range(regions.shape[1]):
            mask[y, x] = kept[regions[y, x]]
    return mask


def _label(thing: Tracklet, likely: Array, near: Array, last: Patch, step: int) -> Array | None:
    """Choose the connected regions of the `likely` cells that make up the thing."""
    count, regions = cv2.connectedComponents(likely)
    least = max(min(_LEAST_AREA, last.area / 3), 0.02 * last.area) / step**2
    # Its pieces, as on either side of a post, are no wider than it.
    widest = math.inf if thing.is_structure else 1.1 * thing.span / step
    mask = _chosen_regions(regions, count, near, least, widest)
    return mask if mask.size else None


def _search(
    thing: Tracklet, last: TrackState, frame: FrameContext, reference: Reference, is_wide: bool
) -> TrackState | None:
    shape, drift, step = last.shape, last.drift(frame.index), step_for(last.shape.area)
    size, width, speed = frame.image.shape[1::-1], shape.area**0.5, math.hypot(*drift.tolist())
    margin = 0.3 * width + 0.5 * speed + 5 + is_wide * max(_STEP * width, 0.08 * max(size), speed)
    grid = Grid.around((shape.box.reshape(2, 2) + drift).ravel(), margin, size, step)
    crop, reach = grid.take(frame.image), (1 + 0.12 * width) / step
    evidence, contested = _evidence(thing, grid, crop, frame, reference, reach)
    expected = shape.onto(grid, drift) > 0.4
    offset = locate(evidence, expected, crop - last.color if is_wide else None)
    shift = drift + grid.cell * offset
    placed = shape.onto(grid, shift) > 0.4 if any(offset) else expected
    prior = _nearness(placed, reach + 0.1 * speed / step)
    near, is_drawn = np.exp(prior), reference.background.is_flat and not thing.is_structure
    growth = _DRAWN_GROWTH if is_drawn else GROWTH
    # A mask that outgrows the thing's detections has leaked, so it is held to the thing's shape.
    for is_held in (False, True):
        odds = evidence + (_HELD * prior if is_held else np.maximum(prior, math.log(_FAR)))
        odds = cv2.GaussianBlur(np.minimum(np.maximum(odds, -_SUREST), _SUREST), (3, 3), 0.6)
        likely = (odds > 0).view(np.uint8)
        if is_drawn:  # Within its stroke, it may have the ground's colour.
            likely = _filled(likely)
        if is_held or not is_drawn:  # A drawing's sharp corners and thin limbs are its own.
            likely = _without_streaks(thing, likely, near, shape, step)
        if (mask := _label(thing, likely, near, shape, step)) is None:
            return None
        patch = Patch(grid, mask)
        if thing.is_structure or patch.diameter < growth * thing.diameter + 2 * step:
            break
    frames, solid = min(max(frame.index - last.index, -3), 3) or 1, patch.solid
    if is_held or np.count_nonzero(contested & solid) > _CONTESTED * np.count_nonzero(solid):
        shape, velocity = shape.moved(shift), (shift / frames + last.velocity) / 2
    else:
        shape, velocity = patch, (patch.middle - shape.middle) / frames
    color, velocity = mean_color(crop, solid), velocity * (not last.lost)
    return TrackState(patch, shape, color, frame.index, frame.thumbnail, last.grid, velocity)


def _is_clipped(patch: Patch, size: tuple[int, ...]) -> bool:
    """Whether it reaches its window's border, where that is not the picture's."""
    sides = zip(patch.box.tolist(), patch.grid.window.tolist(), (0, 0, *size), strict=True)
    return any(abs(own - window) < 2 and window != picture for own, window, picture in sides)


def follow(
    thing: Tracklet, last: TrackState, frame: FrameContext, reference: Reference
) -> TrackState | None:
    """Search where the thing is expected. If it was in plain view and is not there, look wider."""
    found = _search(thing, last, frame, reference, False)
    if found and _is_clipped(found.patch, frame.image.shape[1::-1]):
        return _search(thing, last, frame, reference, True) or found
    is_there = found and found.patch.area > last.patch.area / 2
    if found and is_there and np.abs(found.color - last.color).max() < RECOLORED:
        return found
    if last.lost or last.patch.area < thing.area / 2:
        return found
    return _search(thing, last, frame, reference, True) or found
