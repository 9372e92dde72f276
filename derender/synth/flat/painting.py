"""Backdrops that are as busy and as colourful as the things on them: landscapes and tile maps."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.synth.flat.art import art_sprite
from derender.synth.flat.pen import OVERSAMPLING
from derender.synth.flat.sheet import Sheet
from derender.synth.flat.style import WHITE, mix
from derender.synth.textures import any_color


def _shaded_fill(image: Array, mask: Array, sheet: Sheet) -> None:
    """Paint a region with a gradient between two related colours."""
    top = any_color(sheet.rng)
    bottom = mix(top, any_color(sheet.rng), sheet.rng.uniform(0.1, 0.5))
    image[mask] = np.linspace(top, bottom, len(image))[np.nonzero(mask)[0]]


def paint_landscape(sheet: Sheet, image: Array) -> None:
    """A sky, ridges, bushes and a pond; and with art, large pictures that stand on the horizon."""
    rng, (height, width) = sheet.rng, image.shape[:2]
    y, x = np.ogrid[:height, :width]
    image[:] = np.linspace(any_color(rng, 0.2), mix(any_color(rng), WHITE, 0.7), height)[:, None]
    horizon = (sheet.ground or height) * rng.uniform(0.6, 0.95)
    for level in np.sort(rng.uniform(0.45, 1, rng.integers(1, 4))) * horizon:
        waves = (
            np.sin(x / width * k * rng.uniform(2, 5) + rng.uniform(0, 6)) / k for k in (1, 3, 7)
        )
        _shaded_fill(image, y > level + 0.08 * height * sum(waves), sheet)
    _shaded_fill(image, np.broadcast_to(y > horizon, (height, width)), sheet)
    for _ in range(rng.integers(1, 6)):
        middle, reach = rng.random(2) * (width, height), height * rng.uniform(0.08, 0.25)
        puffs = np.zeros((height, width), np.uint8)
        centers = middle + rng.uniform(-1, 1, (20, 2)) * (reach, reach / 3)
        for center in centers.astype(int).tolist():
            cv2.circle(puffs, center, int(reach * rng.uniform(0.3, 0.55)), (1,), -1)
        _shaded_fill(image, puffs > 0, sheet)
    for _ in range(rng.integers(4) if sheet.art else 0):
        side = max(height * rng.uniform(0.35, 0.7), 3 * sheet.unit)
        pixels = art_sprite(rng, sheet.art, side, False).pixels
        shift = rng.uniform(-0.1, 0.9) * width, horizon - len(pixels) / OVERSAMPLING * 0.9
        matrix = np.column_stack([np.eye(2) / OVERSAMPLING, shift])
        layer = cv2.warpAffine(pixels, matrix, (width, height))
        image[:] = (layer[..., :3] + (1 - layer[..., 3:]) * image).clip(0, 255)


def paint_tiles(sheet: Sheet, image: Array, xs: Array, ys: Array) -> None:
    """Fill each cell of a grid with one of a few tiles: flat, bevelled, or in coarse pixels."""
    rng, tiles = sheet.rng, []
    side = int(np.ceil((xs[1] - xs[0]) * rng.choice((1, 0.96, 0.9))))
    grain, bevel = rng.uniform(4, 16) * (rng.random() < 0.4), rng.random() < 0.4
    for _ in range(rng.integers(2, 5)):
        color = mix(sheet.style.paper, any_color(rng), rng.uniform(0.2, 0.6))
        coarse = (color + rng.normal(0, grain, (8, 8, 1))).clip(0, 255).astype(np.uint8)
        tiles.append(tile := cv2.resize(coarse, (side, side), interpolation=cv2.INTER_NEAREST))
        if bevel:
            tile[-2:], tile[:, -2:] = tile[-2:] * 0.7, tile[:, -2:] * 0.7
    odds = 0.35 ** np.arange(len(tiles))
    for top in ys[:-1].round().astype(int):
        for left in xs[:-1].round().astype(int):
            cell = image[top : top + side, left : left + side]
            tile = tiles[rng.choice(len(tiles), p=odds / odds.sum())]
            cell[:] = tile[: cell.shape[0], : cell.shape[1]]
