"""A scene's background, which is the median of its keyframes, and the regions that differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.detections import Detections, resize
from derender.track.color import area_around, differs, grow, is_no_shadow, usual_color
from derender.track.inpainting import inpainted
from derender.track.patch import Grid, Patch

_LONGEST, _LONGEST_FLAT = 700, 1100  # Pixels. A larger picture is reduced by a whole factor.
CONTRAST = 26  # Grey levels by which the foreground differs from the background, in some channel.
_FRINGE = 0.45  # A flat thing ends where its contrast falls to this share of that nearby.
LEAST_AREA = 8  # Cells of a region.
_LARGEST_FILLED = 0.04  # Of the picture. A larger ring is an enclosure, and no outlined thing.
_LARGEST_GHOST = 0.12  # The same share, of the box around a ghost.
_MOST_CHANGED = 0.4  # If more of the picture differs than this share, the camera has moved.
_SURE_THING = 0.5  # The score from which an agent or an object is left out of the median.
_MARGIN = 0.14  # Around such a thing, as a share of its width.
_STRIP = 64  # Rows whose median is taken at once, so that they stay in the cache.
_SQUARE = np.ones((3, 3), np.uint8)
_NOWHERE = Patch.of(np.array([0, 0, 1, 1]), np.zeros((1, 1)))


def regions_of(mask: Array) -> Iterator[tuple[tuple[slice, slice], Array]]:
    """The window and the mask of each connected region, with any small holes filled."""
    contours, tree = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, contour in enumerate(contours):
        left, top, width, height = cv2.boundingRect(contour)
        if tree[0, number, 3] < 0 and width * height >= LEAST_AREA:
            window = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
            region, shift = (
                np.zeros_like(mask[window], np.uint8),
                (-window[1].start, -window[0].start),
            )
            depth = int(cv2.contourArea(contour) > _LARGEST_FILLED * mask.size)
            cv2.drawContours(region, contours, number, (1,), cv2.FILLED, 8, tree, depth, shift)
            if cv2.countNonZero(region) >= LEAST_AREA:
                yield window, region.view(bool)


def is_fringe(change: Array) -> Array:
    """Where a change of colour is much less than beside it, as in the blur around a flat thing."""
    red, green, blue = cv2.split(change)
    steps = cv2.max(cv2.max(red, green), blue)
    return steps < _FRINGE * cv2.dilate(steps, _SQUARE, iterations=2)


def edge_strength(picture: Array, region: Array) -> float:
    """The mean step of colour across a region's border."""
    steps = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _SQUARE)
    return float(steps[grow(region, 1) & ~grow(np.pad(region, 1), -1)[1:-1, 1:-1]].mean())


def _masked_median(images: Sequence[Array], hidden: Array) -> Array:
    """For each pixel, the colour of middle lightness among the images that do not hide it."""
    hidden = hidden & ~hidden.all(axis=0)
    levels = np.array([cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images], np.uint16)
    ranks = (levels + np.uint16(256) * hidden) * np.uint16(64)
    keys = list(ranks + np.arange(len(images), dtype=np.uint16)[:, None, None])
    for last in range(len(keys) - 1, 0, -1):  # A sorting network is faster than `np.sort` here.
        for row in range(last):
            pair = keys[row : row + 2]
            keys[row : row + 2] = np.minimum(*pair), np.maximum(*pair)
    middle = (~hidden).sum(axis=0, dtype=np.uint8) // 2
    chosen, result = np.choose(middle, keys) % 64, images[0].copy()
    for number, image in enumerate(images):
        cv2.copyTo(image, (chosen == number).view(np.uint8), result)
    return result


def _things_in(found: Detections, size: tuple[int, int]) -> Array:
    covered = np.zeros(size[::-1], bool)
    for mask in found[found.thing_scores > _SURE_THING].masks(size):
        area = area_around(mask, margin := 2 + round(_MARGIN * np.count_nonzero(mask) ** 0.5))
        covered[area] |= grow(mask[area].copy(), margin)
    return covered


def _whole_ghost(median: Array, changed: Array, window: tuple[slice, slice], part: Array) -> Array:
    """A part of a ghost, with all the changed pixels of its colour that join it.

    Beside a floor or a wall, the ground around a ghost is no guide to what lies under it.
    """
    known, color = np.zeros_like(changed), usual_color(median[window][part]).astype(np.uint8)
    known[window] = part
    alike = changed & ~differs(median, np.tile(color, (*changed.shape, 1)), CONTRAST)
    return grow(scipy.ndimage.binary_propagation(known, mask=alike), 2)


def reduced(image: Array, is_flat: bool) -> Array:
    """A frame at the size of its background."""
    step = -(-max(image.shape) // (_LONGEST_FLAT if is_flat else _LONGEST))
    return resize(image, (image.shape[1] // step, len(image) // step)) if step > 1 else image


@dataclass(frozen=True, eq=False)
class Background:
    """The picture without what moves. It still shows the things that never do."""

    image: Array  # At a reduced size.
    size: tuple[int, int]  # That of the frames.
    is_flat: bool
    never_bare: Patch = _NOWHERE  # Where some agent or object is in every keyframe.

    @classmethod
    def of(cls, images: Sequence[Array], found: Sequence[Detections], is_flat: bool) -> Background:
        """Estimate it from up to 32 reduced keyframes and their detections.

        A thing that the segmenter misses, and that rests for most of the time, stays in the median.
        In the other keyframes its place is more like the ground around it, and has a weaker edge.
        Such *ghosts* are painted over.
        """
        hidden = np.array([_things_in(each, images[0].shape[1::-1]) for each in found])
        strips = (slice(top, top + _STRIP) for top in range(0, len(images[0]), _STRIP))
        median = np.vstack([_masked_median([e[s] for e in images], hidden[:, s]) for s in strips])
        coarse = cv2.resize(median, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_NEAREST)
        ground = cv2.resize(cv2.medianBlur(coarse, 15), median.shape[1::-1])
        for image, covered in zip(images, hidden, strict=True):
            changed = cls(median, found[0].size, is_flat).changed(image) & ~covered
            ours, theirs = (
                np.abs(e[changed] - ground[changed].astype(int)).max(1) for e in (median, image)
            )
            is_barer = changed.copy()
            is_barer[changed] = theirs < ours
            for window, region in regions_of(is_barer):
                old, new = (edge_strength(each[window], region) for each in (median, image))
                if old > 1.5 * new and region.size < _LARGEST_GHOST * changed.size:
                    ghost = _whole_ghost(median, changed, window, region) & ~covered
                    median[ghost] = image[ghost]
        never_bare = Patch(Grid.over(median, found[0].size), hidden.min(axis=0).view(np.uint8))
        return cls(median, found[0].size, is_flat, never_bare)

    @cached_property
    def grid(self) -> Grid:
        return Grid.over(self.image, self.size)

    def changed(self, image: Array) -> Array:
        """Where a reduced frame differs. An edge that only shimmers by a pixel does not."""
        changed = differs(image, self.image, CONTRAST)
        if not 0 < np.count_nonzero(changed) < _MOST_CHANGED * changed.size:
            return np.zeros_like(changed)
        area = area_around(changed, 2)
        crop, behind = image[area], self.image[area]
        nearest = cv2.min(cv2.max(crop, cv2.erode(behind, _SQUARE)), cv2.dilate(behind, _SQUARE))
        changed[area] &= grow(differs(crop, nearest, CONTRAST), 2)
        if self.is_flat:
            changed[area] &= ~is_fringe(cv2.absdiff(crop, behind))
        return changed

    def without_shadows(self, image: Array, changed: Array) -> Array:
        """Those of the changed pixels that are no shadow. A flat picture casts none."""
        lit = changed.copy()
        if not self.is_flat:
            lit[changed] = is_no_shadow(self.image[changed], image[changed])
        return lit

    def without(self, things: Sequence[Patch]) -> Array:
        """At the frames' size, with the things that it still shows painted over."""
        covered = np.zeros(self.image.shape[:2], bool)
        for thing in things:
            mask = thing.covers(self.grid)
            area = area_around(mask, margin := 3 + round(_MARGIN * np.count_nonzero(mask) ** 0.5))
            painted = inpainted(self.image[area], grown := grow(mask[area].copy(), margin - 1))
            # Where the guess is about right, as around the thing, the picture itself is truer.
            covered[area] |= grown & grow(differs(painted, self.image[area], CONTRAST // 2), 1)
        return resize(inpainted(self.image, covered), self.size)

    def take(self, grid: Grid) -> Array:
        """Its colours on the cells of a grid."""
        scale, shift = grid.cell / self.grid.cell, grid.window[:2] / self.grid.cell
        matrix = np.column_stack([np.diag(scale), shift + scale / 2 - 0.5])
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        return cv2.warpAffine(self.image, matrix, grid.size, None, flags, cv2.BORDER_REPLICATE)
