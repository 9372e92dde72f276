"""Figures: the regions of a frame that differ from its background."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array
from derender.track.color import area_around, grow

CONTRAST = 26  # Grey levels by which a figure differs from its ground, in some channel.
LEAST_AREA = 12  # Pixels.
_EDGE = 0.45  # A figure ends where its contrast falls to this share of that nearby.
_SHADOW_REACH, _DARKEST_SHADOW = 4, 0.45  # Half a drop shadow's width; the light that it leaves.
_SAME = 20  # Grey levels by which a codec may change a figure that stays.


def contrast(a: Array, b: Array | ArrayLike) -> Array:
    """The greatest difference in any channel, between a picture and another, or a colour."""
    other = b if np.ndim(b) > 1 else (*np.asarray(b, float).tolist(), 0.0)
    red, green, blue = cv2.split(cv2.absdiff(a, other))  # type: ignore[arg-type]
    return cv2.max(cv2.max(red, green), blue)


def opened(mask: Array, pixels: int) -> Array:
    return grow(grow(mask, -pixels), pixels)


def filled(mask: Array) -> Array:
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), contours, -1, (1,), cv2.FILLED) > 0


def parts_of(mask: Array, least: float = LEAST_AREA) -> Iterator[tuple[Array, Array]]:
    """The top-left pixel of each connected part that is large enough, and its mask from there."""
    contours, tree = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number, contour in enumerate(contours):
        left, top, width, height = cv2.boundingRect(contour)
        if tree[0, number, 3] < 0 and width * height >= least:  # It is no hole.
            part = np.zeros((height, width), np.uint8)
            cv2.drawContours(part, contours, number, (1,), cv2.FILLED, 8, tree, 1, (-left, -top))
            if cv2.countNonZero(part) >= least:
                yield np.array([left, top]), part.view(bool)


def window_at(corner: Array, shape: Sequence[int] | Array) -> tuple[slice, slice]:
    return np.s_[corner[1] : corner[1] + shape[0], corner[0] : corner[0] + shape[1]]


@dataclass(frozen=True, eq=False)
class Figure:
    """A mask and its colours, in the tight window whose top-left pixel is `corner`."""

    corner: Array
    image: Array
    mask: Array

    @classmethod
    def of(cls, corner: ArrayLike, image: Array, mask: Array) -> Figure:
        """From a window of any size."""
        rows, columns = area = area_around(mask, 0)
        return cls(np.add(corner, (columns.start, rows.start)), image[area].copy(), mask[area])

    @property
    def window(self) -> tuple[slice, slice]:
        return window_at(self.corner, self.mask.shape)

    @cached_property
    def box(self) -> Array:
        return np.append(self.corner, self.corner + self.mask.shape[::-1])

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def span(self) -> int:
        return int(max(self.mask.shape))

    @cached_property
    def centroid(self) -> Array:
        moments = cv2.moments(self.mask.view(np.uint8), True)
        return np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5 + self.corner

    @cached_property
    def _mean_color(self) -> Array:
        return np.array(cv2.mean(self.image, self.mask.view(np.uint8))[:3])

    def recoloring(self, other: Figure) -> float:
        """By how many grey levels their mean colours differ, in some channel."""
        return float(np.abs(self._mean_color - other._mean_color).max())

    @cached_property
    def polygons(self) -> list[Array]:
        """Its outlines, along the borders of its pixels."""
        fine = cv2.resize(self.mask.view(np.uint8), None, fx=4, fy=4, interpolation=0)
        contours = cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        simple = (cv2.approxPolyDP(each, 2.9, True)[:, 0] for each in contours)
        polygons = [(each + 0.5) / 4 + self.corner for each in simple if len(each) > 2]
        return polygons or [self.box[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2).astype(float)]

    def nears(self, box: Array, margin: float = 0) -> bool:
        left, top, right, bottom = self.box.tolist()
        return bool(max(left - box[2], top - box[3], box[0] - right, box[1] - bottom) < margin)

    def mask_over(self, other: Figure) -> Array:
        """Its mask, in the other's window."""
        low, high = np.maximum(self.box, other.box)[:2], np.minimum(self.box, other.box)[2:]
        ours, theirs = (
            window_at(low - e.corner, (high - low).clip(0)[::-1]) for e in (self, other)
        )
        mask = np.zeros_like(other.mask)
        mask[theirs] = self.mask[ours]
        return mask

    def repeats(self, other: Figure) -> bool:
        """Whether it is the other again, as nearly as a codec keeps a picture."""
        if np.abs(self.centroid - other.centroid).max() > 0.25 or (self.box != other.box).any():
            return False
        unlike = (contrast(self.image, other.image) > _SAME) & self.mask
        return bool(np.count_nonzero(unlike) < 0.02 * self.area)


def _drop_shadow(image: Array, behind: Array, mask: Array) -> Array:
    """The narrow band beside a figure in which the ground is only darker."""
    ours, theirs = (
        cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) + np.float32(1) for each in (image, behind)
    )
    light = ours / theirs
    dimmed = cv2.multiply(behind, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    shaded = contrast(image, dimmed) < CONTRAST / 2 + 0.08 * (theirs - ours)
    shaded &= mask & (light > _DARKEST_SHADOW) & (light < 1)
    near = grow(grow(mask & ~shaded, -2), 2 * _SHADOW_REACH + 2)
    return shaded & near & ~opened(shaded, _SHADOW_REACH)


class Background:
    """The picture without anything that is followed. Things may hide behind its `cover`."""

    def __init__(self, image: Array, cover: Array, ignored: Array) -> None:
        self.image, self.uncovered, self._heeded = image, ~(cover | ignored), ~ignored
        # An edge may shimmer by a pixel, as old film does.
        ring = np.ones((3, 3), np.uint8)
        self._low, self._high = cv2.erode(image, ring), cv2.dilate(image, ring)
        self._hiding = grow(np.pad(cover | ignored, 1, constant_values=True), 2)[1:-1, 1:-1]

    def may_hide(self, figure: Figure) -> bool:
        """Whether some of it may be behind cover, or outside the picture."""
        return bool((self._hiding[figure.window] & figure.mask).any())

    def figures(self, image: Array) -> Iterator[Figure]:
        beyond = cv2.max(cv2.subtract(image, self._high), cv2.subtract(self._low, image))
        strong = (contrast(beyond, (0, 0, 0)) > CONTRAST) & self._heeded
        for corner, near in parts_of(filled(grow(strong, 2)), 4 * LEAST_AREA):
            area = window_at(corner, near.shape)
            crop, behind = image[area], self.image[area]
            differences = contrast(crop, behind)
            peaks = cv2.dilate(differences, np.ones((5, 5), np.uint8))
            mask = near & (differences > np.maximum(_EDGE * peaks, CONTRAST))
            mask &= ~_drop_shadow(crop, behind, mask)
            closed = grow(grow(np.pad(mask, 2), 1), -1)[2:-2, 2:-2]
            for offset, part in parts_of(filled(closed)):
                if strong[window_at(corner + offset, part.shape)][part].sum() >= LEAST_AREA / 2:
                    yield Figure(corner + offset, crop[window_at(offset, part.shape)].copy(), part)
