"""The picture without its things, and the ground without its walls, from a few keyframes."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.state.labels import AGENT
from derender.track.color import area_around, grow
from derender.track.flat.figures import CONTRAST, LEAST_AREA, contrast, parts_of, window_at

_THING, _BLOCK = 0.5, 0.8  # The least scores of detections that count.
_PUSHED = 1.8  # Times the width of an agent or an object.
# What fills half of a window is ground: so many things wide, within shares of the shorter side.
_GROUND_UNITS, _GROUND_WINDOW = 4.5, (0.3, 0.6)
_GROUND_STEP = 4  # Pixels.


def inpainted(image: Array, unknown: Array) -> Array:
    """Along rows or columns, whichever has more alike ends, so that lines and edges carry on."""
    if not unknown.any() or unknown.all():
        return image
    guesses, doubts = [], []
    for picture, gaps, turned in ((image, unknown, 0), (image.swapaxes(0, 1), unknown.T, 1)):
        places = np.arange(width := gaps.shape[1])
        before = np.maximum.accumulate(np.where(gaps, -1, places), axis=1)
        after = np.minimum.accumulate(np.where(gaps, width, places)[:, ::-1], axis=1)[:, ::-1]
        rows, columns = np.nonzero(unknown)[:: -1 if turned else 1]
        a, b = before[rows, columns], after[rows, columns]
        is_open = (a < 0) | (b == width)
        a, b = np.where(a < 0, b, a).clip(0, width - 1), np.where(b == width, a, b).clip(0)
        first, last = picture[rows, a].astype(int), picture[rows, b].astype(int)
        guesses.append(np.where((columns - a < b - columns)[:, None], first, last))
        doubts.append(np.abs(first - last).max(axis=1) + CONTRAST * is_open + 0.05 * (b - a))
        doubts[-1][gaps[rows, a]] = np.inf
    result = image.copy()
    result[unknown] = np.where((doubts[0] <= doubts[1])[:, None], *guesses)
    return result


def things_in(images: Sequence[Array], found: Sequence[Detections]) -> list[Array]:
    """For each keyframe, the masks of agents and objects, and of small blocks that move."""
    results = []
    for image, each in zip(images, found, strict=True):
        masks = each.masks((image.shape[1], image.shape[0]))
        sides = each.windows[:, 2:] - each.windows[:, :2]
        kept = each.probabilities[:, :AGENT].sum(axis=1) > _THING
        longest = _PUSHED * np.median(sides[kept].max(axis=1)) if kept.any() else 0
        is_block = sides.max(axis=1, initial=0) < np.minimum(longest, 1.5 * sides.min(axis=1))
        for row in np.flatnonzero(is_block & ~kept & (each.scores > _THING) & masks.any((1, 2))):
            area = area_around(masks[row], 0)
            changes = (contrast(image[area], other[area])[masks[row][area]] for other in images)
            kept[row] = any((change > CONTRAST).mean() > 0.5 for change in changes)
        results.append(masks[kept])
    return results


def _with_margins(masks: Array) -> Array:
    covered = np.zeros(masks.shape[1:], bool)
    for mask in masks:
        area = area_around(mask, margin := 3 + round(0.14 * np.count_nonzero(mask) ** 0.5))
        covered[area] |= grow(mask[area].copy(), margin)
    return covered


def _median(images: Sequence[Array], covered: Array) -> Array:
    """For each pixel, the colour of the middle lightness among the images that show it."""
    levels = np.array([cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images], np.uint16)
    keys = (levels + np.uint16(256) * covered) * np.uint16(64)
    keys = np.sort(keys + np.arange(len(images), dtype=np.uint16)[:, None, None], axis=0)
    chosen = np.take_along_axis(keys, ((~covered).sum(axis=0) // 2)[None], axis=0)[0] % 64
    result = images[0].copy()
    for number, image in enumerate(images):
        cv2.copyTo(image, (chosen == number).view(np.uint8), result)
    return result


def _row_medians(image: Array, reach: int) -> Array:
    rows = np.pad(image.transpose(2, 0, 1), [(0, 0), (0, 0), (reach, reach)], "reflect")
    medians = scipy.ndimage.median_filter(rows.ravel(), 2 * reach + 1)  # Fast only in 1D.
    return medians.reshape(rows.shape)[..., reach : reach + image.shape[1]].transpose(1, 2, 0)


def ground_of(picture: Array, found: Sequence[Detections], unit: float) -> Array:
    """Paper, scenery and panels. A block may be as large as those, so the segmenter names them."""
    size = picture.shape[1], picture.shape[0]
    cells = max(size[0] // _GROUND_STEP, 1), size[1]  # A floor is found to the row.
    blocks = np.zeros((len(found), *cells[::-1]), bool)
    for row, each in enumerate(found):
        for mask in each[each.probabilities[:, AGENT:].sum(axis=1) > _BLOCK].masks(cells):
            extent = mask[area_around(mask, 0)]
            if extent.size and np.divide(extent.shape, mask.shape).max() < 0.9:
                blocks[row] |= mask
    small = cv2.resize(picture, cells, interpolation=cv2.INTER_AREA)
    small = inpainted(small, grow(blocks.mean(axis=0) > 0.4, 1))
    window = np.clip(_GROUND_UNITS * unit, *np.multiply(_GROUND_WINDOW, min(size)))
    for step in (_GROUND_STEP, 1):  # Along rows and then columns, which keeps a panel's corners.
        small = _row_medians(small, int(window / 2 / step)).swapaxes(0, 1)
    return cv2.resize(small, size, interpolation=cv2.INTER_NEAREST)


def _without_movers(picture: Array, ground: Array, images: Sequence[Array], covered: Array) -> None:
    """Where some keyframe shows the bare ground, what usually lies there is a thing or a door."""
    for image, hidden in zip(images, covered, strict=True):
        changed = contrast(image, picture) > CONTRAST
        if np.count_nonzero(changed & ~hidden) < LEAST_AREA:
            continue
        ours, theirs = contrast(picture, ground), contrast(image, ground)
        vacated = changed & ~hidden & (ours > 1.5 * CONTRAST) & (theirs < ours / 3)
        for corner, part in parts_of(grow(vacated, 3), 10 * LEAST_AREA):
            area = window_at(corner, part.shape)
            if np.count_nonzero(vacated[area] & part) > 2 * LEAST_AREA:
                picture[area][part & ~hidden[area]] = image[area][part & ~hidden[area]]


def background_of(
    images: Sequence[Array], found: Sequence[Detections], masks: Sequence[Array], unit: float
) -> tuple[Array, Array]:
    """The picture with only what never moves and is no agent or object; and its ground."""
    covered = np.array([_with_margins(each) for each in masks])
    unknown = np.asarray(covered.all(axis=0))
    picture = inpainted(median := _median(images, covered), unknown)
    # The margin of what stays put shows the ground, which is truer than a guess at it.
    margin = unknown & ~np.concatenate(masks).any(axis=0)
    margin &= contrast(median, picture) < 2 * CONTRAST
    picture[margin] = median[margin]
    ground = ground_of(picture, found, unit)
    _without_movers(picture, ground, images, covered)
    return picture, ground
