"""What is drawn in a flat animation but is no thing: ground, scenery, grid lines and text."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from derender.geometry.rotation import Array
from derender.scene import Color
from derender.synth.flat.painting import paint_landscape, paint_tiles
from derender.synth.flat.pen import font, oval, rectangle
from derender.synth.flat.sheet import Sheet
from derender.synth.flat.style import WHITE, mix
from derender.synth.scene import Surface
from derender.synth.textures import PATTERNS, paint

_SHIFT = 4  # OpenCV's bits of sub-pixel precision.
_WORDS = (
    "time", "score", "trial", "steps left", "Round", "points", "Level", "reward", "Player", "goal",
    "Watch closely", "Press space", "Who won?", "energy", "moves", "Block",
)  # fmt: skip


@dataclass(frozen=True)
class Panel:
    """Text beside or below the action, with a number that counts."""

    left: int
    top: int
    paper: Color
    ink: Color
    words: tuple[str, ...]
    beat: int  # Frames to a count.

    def draw(self, size: tuple[int, int], count: int) -> Array:
        width, height = size[0] - self.left, size[1] - self.top
        draw = ImageDraw.Draw(image := Image.new("RGB", (width, height), self.paper))
        lines = [f"{self.words[0]}:", str(count), *self.words[1:]]
        letters = font(round(width / 7.5 if self.left else min(height / 2.2, width / 32)))
        for number, line in enumerate(lines, 1):
            along = number / (len(lines) + 1)
            place = (width / 2, height * along) if self.left else (width * along, height / 2)
            draw.text(place, line, self.ink, letters, "mm")
        return np.array(image)


def sample_panel(rng: Generator, sheet: Sheet, size: tuple[int, int]) -> Panel | None:
    """It fills what the sheet leaves of the picture."""
    left, top = (int(own) * (own < whole) for own, whole in zip(sheet.area, size, strict=True))
    style, words = sheet.style, tuple(rng.choice(_WORDS, rng.integers(1, 4), replace=False))
    papers = (style.paper, style.ink), (style.tint(rng), style.ink), (style.ink, style.paper)
    colors = papers[rng.integers(len(papers))]
    return Panel(left, top, *colors, words, int(rng.integers(8, 36))) if left or top else None


def _fill(image: Array, points: ArrayLike, color: Color) -> None:
    fixed = ((np.asarray(points) - 0.5) * 2**_SHIFT).round().astype(np.int32)
    cv2.fillPoly(image, [fixed], color, cv2.LINE_AA, _SHIFT)


def _surface(rng: Generator, color: Color, size: tuple[int, int], textured: float) -> Array:
    """Plain, tiled or grainy, and perhaps graded."""
    (width, height), choice = size, rng.random() / textured
    image = np.full((height, width, 3), color, np.float32)
    if choice < 0.5:
        pattern = str(rng.choice([name for name in PATTERNS if name != "checker"]))
        tile = paint(Surface(pattern, color, rng.uniform(0.3, 1), 1, int(rng.integers(2**31))))
        image[:] = np.pad(tile, ((0, height), (0, width), (0, 0)), "wrap")[:height, :width]
    elif choice < 1:
        grain = rng.standard_normal((height, width), np.float32) * rng.uniform(8, 30)
        image += cv2.GaussianBlur(grain, (0, 0), rng.uniform(0.5, 1.5))[..., None]
    if rng.random() < 0.25:
        x, y = np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]
        fade = (x * x + y * y) / 2 if rng.integers(2) else (1 - y) / 2
        image *= 1 - rng.uniform(0.1, 0.35) * fade[..., None].astype(np.float32)
    return image.clip(0, 255).astype(np.uint8)


def _grid_lines(sheet: Sheet, image: Array, xs: Array, ys: Array) -> None:
    rng, style, xs, ys = sheet.rng, sheet.style, xs.round().astype(int), ys.round().astype(int)
    if rng.random() < 0.3:  # A chequer, or a few tinted cells.
        color, chequer = style.tint(rng), rng.integers(2)
        for row, column in np.ndindex(len(ys) - 1, len(xs) - 1):
            if (row + column) % 2 if chequer else rng.random() < 0.1:
                image[ys[row] : ys[row + 1], xs[column] : xs[column + 1]] = color
    color = mix(style.paper, style.ink, rng.choice([0.15, 0.25, 0.4, 0.8]))
    width = 1 + int(rng.random() < 0.4 and sheet.unit > 30)
    for x in xs:
        image[ys[0] : ys[-1], x : x + width] = color
    for y in ys:
        image[y : y + width, xs[0] : xs[-1]] = color


def _scenery(sheet: Sheet, image: Array, ground: float) -> None:
    """Hills, trees, clouds and a sun, all paler than things."""
    rng, style, width = sheet.rng, sheet.style, sheet.area[0]
    x = np.linspace(0, width, 60)
    for _ in range(rng.integers(3)):
        wave = 1.2 + np.sin(x / width * rng.uniform(3, 10) + rng.uniform(0, 6))
        ridge = np.column_stack([x, ground * (1 - rng.uniform(0.08, 0.22) * wave)])
        _fill(image, np.vstack([ridge, (width, ground), (0, ground)]), style.tint(rng))
    leaves, trunk = style.tint(rng), style.tint(rng)
    for at in rng.uniform(0, width, rng.integers(4)):
        tall = ground * rng.uniform(0.25, 0.5)
        _fill(image, rectangle(at - tall / 14, ground - tall, at + tall / 14, ground), trunk)
        _fill(image, oval(at, ground - tall, tall / 3), leaves)
    if not style.mono and rng.random() < 0.4:
        sun = oval(width * rng.random(), ground * 0.12, ground * 0.09)
        _fill(image, sun, mix(style.paper, (255, 225, 80), 0.7))
    for at, high, puff in rng.uniform((0, 0.05, 0.03), (1, 0.35, 0.07), (rng.integers(4), 3)):
        for k in (-1, 0, 1):
            cloud = oval(
                at * width + k * puff * ground,
                high * ground,
                puff * ground * (1.2 - 0.4 * k * k),
                puff * ground * (0.9 - 0.35 * k * k),
            )
            _fill(image, cloud, mix(style.paper, WHITE, 0.6))


def draw_backdrop(sheet: Sheet, size: tuple[int, int]) -> Array:
    rng, style = sheet.rng, sheet.style
    image = _surface(rng, style.paper, size, 0.35 if sheet.ground is None else 0.1)
    if sheet.is_painted and sheet.grid:
        paint_tiles(sheet, image, *sheet.grid)
    elif sheet.is_painted:
        paint_landscape(sheet, image)
    elif sheet.ground is not None and sheet.ground < size[1]:
        if rng.random() < 0.5:
            _scenery(sheet, image, sheet.ground)
        row = round(sheet.ground)
        if rng.random() < 0.8 and sheet.behind:
            image[row:] = _surface(rng, sheet.behind[0], (size[0], size[1] - row), 0.35)
        else:
            image[row:] = style.paper
            image[row : row + int(rng.integers(1, 5))] = style.ink
    elif sheet.grid:
        _grid_lines(sheet, image, *sheet.grid)
    elif (choice := rng.random()) < 0.12:
        step = sheet.unit * rng.uniform(0.7, 2.5)
        _grid_lines(sheet, image, *(np.arange(0, side + step, step) for side in size))
    elif choice < 0.27:  # Zones, ponds and paths.
        for _ in range(rng.integers(1, 4)):
            (x, y), (a, b) = rng.random(2) * size, rng.uniform(0.12, 0.35, 2) * size
            zone = oval(x, y, a, b) if rng.integers(2) else rectangle(x - a, y - b, x + a, y + b)
            _fill(image, zone, style.tint(rng))
    for polygon, color in sheet.marks:
        _fill(image, polygon, color)
    if rng.random() < 0.12:
        caption = f"{rng.choice(_WORDS)} {rng.integers(1, 40)}"
        picture, letters = Image.fromarray(image), font(round(size[1] * rng.uniform(0.04, 0.07)))
        ImageDraw.Draw(picture).text(
            (size[0] * rng.uniform(0.02, 0.5), 4), caption, style.ink, letters
        )
        image = np.array(picture)
    return cv2.cvtColor(image[..., 1], cv2.COLOR_GRAY2RGB) if style.mono else image
