"""Telling a thing from its surroundings by colour."""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.compiled import Bytes, Cells, kernel
from derender.geometry.rotation import Array

SAME_COLOR = 0.1  # A distance between chromaticities.
ALIKE = 1.5 * SAME_COLOR  # The same, under which colour does not tell two things apart.
FRINGE = 3  # Pixels beyond a mask that may still be its thing.
SAME_PAINT = 0.17  # The same, between faces of which one has a sheen.
_MOTLEY = 0.15  # The share of a thing of several colours that is not of its main one.
_SURE = 0.9  # Where the inside of such a thing's mask is so sure, no colour overrules it.
_NEW_HUE, _NEW_LIGHT = 0.12, 1.1  # A distance between chromaticities; a log of lightness.
_ONES = np.ones((3, 1), np.float32)
_DARK = 24  # Added to R + G + B, so that noise in black pixels is not read as colour.
BINS = (56, 50, 12)  # Of the two chromaticities and of lightness.
_LOWEST, _BIN = np.array([-0.7, -0.81, 3.15]), np.array([0.025, 0.025, 0.3])
_SHADES = np.exp(-(np.subtract.outer(*[np.arange(BINS[2])] * 2) ** 2) / 0.7)
_SHADES = (0.85 * _SHADES / _SHADES.sum(axis=1, keepdims=True) + 0.15 / BINS[2]).astype(np.float32)


def _chromaticities(rgb: ArrayLike) -> tuple[Array, Array]:
    values = np.asarray(rgb)
    red, green, blue = (values[..., channel].astype(np.float32) for channel in range(3))
    yellow = red + green
    scale = 1 / (yellow + blue + _DARK)
    return (red - green) * scale * 0.5**0.5, (yellow - 2 * blue) * scale * 6**-0.5


def usual_color(pixels: Array) -> Array:
    """The median of colours (n, 3). On bytes, this sort is quicker than NumPy's median."""
    ordered = np.sort(pixels.T, kind="stable")
    return ordered[:, [(len(pixels) - 1) // 2, len(pixels) // 2]].sum(axis=1) / 2


def mean_color(image: Array, mask: Array) -> Array:
    return np.array(cv2.mean(image, mask.view(np.uint8))[:3], np.float32)


def chromaticity(rgb: ArrayLike) -> Array:
    """(..., 2), which shade and shadow leave nearly alone. Grey is 0; pure red is 0.75 from it."""
    return np.stack(_chromaticities(rgb), axis=-1)


def lightness(rgb: ArrayLike) -> Array:
    """Logarithmic, so that a shadow is the same step on any floor."""
    return np.log(np.asarray(rgb, np.float32) @ _ONES + _DARK)[..., 0]


def color_distance(a: ArrayLike, b: ArrayLike) -> Array:
    (x, y), (u, v) = _chromaticities(a), _chromaticities(b)
    return np.sqrt((x - u) ** 2 + (y - v) ** 2)


def unlikeness(a: ArrayLike, b: ArrayLike) -> Array:
    """As `color_distance`, but black is not white."""
    return np.hypot(color_distance(a, b), 0.1 * (lightness(a) - lightness(b)))


def is_no_shadow(was: Array, now: Array) -> Array:
    """Of colours that change. A shadow keeps the hue of what it falls on, and is not black."""
    is_far = np.abs(lightness(was) - lightness(now)) > _NEW_LIGHT
    return is_far | (color_distance(was, now) > _NEW_HUE)


def differs(a: Array, b: Array, threshold: int) -> Array:
    """The pixels of two uint8 images where any channel differs by more than `threshold`."""
    over = cv2.threshold(cv2.absdiff(a, b), threshold, 255, cv2.THRESH_BINARY)[1]
    return cv2.cvtColor(over, cv2.COLOR_RGB2GRAY) > 0


@cache
def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def grow(mask: Array, pixels: int) -> Array:
    """Dilate a boolean mask; or with negative `pixels`, erode it."""
    square = _square(2 * abs(pixels) + 1)
    return (cv2.dilate if pixels > 0 else cv2.erode)(mask.view(np.uint8), square).view(bool)


def area_around(mask: Array, margin: int) -> tuple[slice, slice]:
    """The rows and columns within `margin` of a boolean mask's pixels."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[
        max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin
    ]


@cache
def _cell_table() -> Array:
    """The cell of each colour of six bits a channel, with red the highest."""
    rgb = np.indices((64,) * 3, np.float32).reshape(3, -1).T * 4 + 1.5
    bins = (np.column_stack([chromaticity(rgb), lightness(rgb)]) - _LOWEST) / _BIN
    cells = np.ravel_multi_index(tuple(bins.astype(int).T), BINS, "clip")
    return cells.astype(np.uint16)


@kernel
def _looked_up(rgb: Bytes, table: Cells) -> Array:
    cells = np.empty(len(rgb) // 3, np.uint16)
    for n in range(len(cells)):
        cells[n] = table[rgb[3 * n] >> 2 << 12 | rgb[3 * n + 1] >> 2 << 6 | rgb[3 * n + 2] >> 2]
    return cells


def cells_of(image: Array) -> Array:
    """Each pixel's cell in a palette."""
    return _looked_up(image.ravel(), _cell_table()).reshape(image.shape[:-1])


def palette_of(cells: Array) -> Array:
    """The probability of each cell, given some pixels. Other shades and near hues get a little."""
    counts = np.bincount(cells.ravel(), minlength=math.prod(BINS)).astype(np.float32)
    counts = counts.reshape(-1, BINS[2]) @ (_SHADES / max(cells.size, 1))
    hues = counts @ np.full(BINS[2], 1 / BINS[2], np.float32)
    tail = cv2.GaussianBlur(hues.reshape(BINS[:2]), (0, 0), 3.0)[..., None]
    near = cv2.GaussianBlur(counts.reshape(BINS), (5, 5), 0.7)
    return (0.93 * near + (0.07 * tail + 1e-6)).ravel()


def _body_of(pixels: Array) -> tuple[Array, bool]:
    """Which of a thing's colours (n, 3), from its top down, are not the white and black of eyes
    and highlights; and whether it is still of several colours. Wheels and legs are no eyes."""
    hues = chromaticity(pixels)
    usual = np.median(hues, axis=0)
    odd = np.linalg.norm(hues - usual, axis=1) > SAME_COLOR
    eyes = odd & (np.linalg.norm(hues, axis=1) < 0.65 * np.linalg.norm(usual))
    stands_on_them = eyes.mean() > _MOTLEY and eyes[-len(eyes) // 6 :].mean() > 0.3
    body = ~eyes | (stands_on_them or eyes.mean() >= 0.45)
    return body, bool((odd & body).mean() > _MOTLEY)


def is_grey(color: Array) -> bool:
    return bool(color_distance(color, np.full(3, 128.0)) <= ALIKE)


def core_of(mask: Array) -> tuple[Array, int]:
    """The part of a boolean mask that is surely inside, and by how many pixels it may be off."""
    slack = max(round(np.sqrt(np.count_nonzero(mask)) * 0.04), 1)
    core = grow(mask, -slack)
    return core if core.sum() > 0.2 * mask.sum() else mask, slack


def _own_palette(cells: Array, around: Array) -> Array:
    """Of a mask's colours, less any that are more the surroundings': masks overshoot."""
    palette = palette_of(cells := cells[:: len(cells) // 4000 + 1])
    foreign = around.take(cells) > 1.5 * palette.take(cells)
    return palette_of(cells[~foreign]) if 0.02 < foreign.mean() < 0.5 else palette


def thing_palette(image: Array, mask: Array, is_flat: bool) -> Array:
    """The palette of a boolean mask. In 3D, it leaves out the rim, eyes and highlights."""
    (core, slack), cells = core_of(mask), cells_of(image)
    if is_flat or core.sum() < 4:
        return palette_of(cells[mask])
    body = cells[core][_body_of(image[core])[0]]
    return _own_palette(body, palette_of(cells[~grow(mask, slack + 1)]))


def sharpen(image: Array, mask: Array, blocked: Array, roams: bool = False) -> Array:
    """Move a soft mask's border to where the colours change; it stays where they do not.

    The mask is a prior, and the colours inside it and around it give the likelihood. What is
    neither inside the mask nor joined to it is left out. With `roams`, a hue that is the thing's
    alone is followed however far it goes.
    """
    core, slack = core_of((mask > 0.5) & ~blocked)
    around, cells = ~grow(mask > 0.3, slack + 1) & ~blocked, cells_of(image)
    if core.sum() < 4 or around.sum() < 16:
        return mask
    outside = palette_of(cells[around])
    body = core.copy()
    body[core], is_motley = _body_of(image[core])
    inside = _own_palette(cells[body], outside)
    if roams:
        akin = color_distance(image[around], usual_color(image[core])) < SAME_COLOR
        outside = palette_of(cells[around][~akin]) if 0.01 < akin.mean() < 0.3 else outside
    evidence = np.log((inside + 2e-5) / (outside + 3e-5)).clip(-5, 5)
    prior = cv2.GaussianBlur(mask, (0, 0), slack).clip(0.04, 0.95)
    prior[body & (mask > _SURE) & is_motley] = 0.995
    odds = evidence.astype(np.float32).take(cells)
    if not (is_motley or roams):  # A codec bleeds its colour into its shadow, which is new too.
        rim = (mask < 0.5) & (odds > 0) & ~around
        ours, theirs = (
            color_distance(image[rim], usual_color(image[m][::3])) for m in (core, around)
        )
        odds[rim] *= ours < theirs + SAME_COLOR / 5
    sharp = 1 / (1 + np.exp(-cv2.GaussianBlur(odds, (0, 0), 0.6)) * (1 - prior) / prior)
    solid = sharp > 0.5
    if is_grey(usual_color(image[core][::3])):
        # The edges of a floor's pattern are grey too, so what it gains must not be a thin streak.
        solid &= grow(grow(solid, -(slack // 2)), slack // 2) | (mask > 0.5)
    count, parts = cv2.connectedComponents(solid.view(np.uint8))
    joined = np.bincount(parts[core], minlength=count) > 0.02 * core.sum()
    joined[0] = False
    return sharp * grow(joined[parts], 1) if joined.any() else mask
