"""Drawing a sprite from shapes, in coordinates from -1 to 1 with y down."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from derender.geometry.rotation import Array
from derender.scene import Color

OVERSAMPLING = 2  # A sprite's pixels to one of the picture's, along each side.
_REACH = 1.6  # Ears and outlines may stray this far from the middle.


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: Array  # Float RGB in 0 to 255, premultiplied by the fourth channel, in 0 to 1.
    size: tuple[float, float]  # In the picture's pixels.
    color: Color
    solid: str | None = None  # The solid with this outline, if there is one.
    has_face: bool = False


def ring(corners: int = 48, radii: ArrayLike = 1.0, turn: float = 0.0) -> Array:
    """Points (n, 2) round the origin, the first at the top."""
    angles = np.arange(corners) * 2 * np.pi / corners + turn
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * np.reshape(radii, (-1, 1))


def oval(x: float, y: float, rx: float, ry: float | None = None) -> Array:
    return ring() * (rx, ry or rx) + (x, y)


def rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


@cache
def font(height: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(height)


class Pen:
    def __init__(self, width: float, ink: Color, stroke: float) -> None:
        """For a sprite `width` pixels wide, whose outlines are the share `stroke` of that."""
        self._width, self._ink, self.stroke = width, ink, stroke
        self._scale = OVERSAMPLING * width
        self._image = Image.new("RGBA", (round(2 * _REACH * self._scale),) * 2)
        self._draw = ImageDraw.Draw(self._image)
        self.has_face = False

    def _place(self, points: ArrayLike) -> list[float]:
        return ((np.asarray(points) + _REACH) * self._scale).ravel().tolist()

    def line(self, points: ArrayLike, width: float, color: Color | None = None) -> None:
        pixels = max(round(width * self._scale), 2 * OVERSAMPLING)
        self._draw.line(self._place(points), color or self._ink, pixels, "curve")

    def fill(self, points: ArrayLike, color: Color, outlined: bool = True) -> None:
        self._draw.polygon(self._place(points), color)
        if outlined and self.stroke:
            self.line(np.concatenate([points, np.asarray(points)[:2]]), 2 * self.stroke)

    def write(self, text: str, height: float, color: Color) -> None:
        x, y = self._place((0, 0))
        self._draw.text((x, y), text, color, font(round(height * self._scale)), "mm")

    def sprite(
        self, color: Color, solid: str | None = None, shading: float = 0.0, whole: bool = False
    ) -> Sprite:
        """What was drawn, cut to its bounds; or the `whole` square from -1 to 1."""
        left, top, right, bottom = self._place([(-1, -1), (1, 1)])
        image = self._image.crop((left, top, right, bottom) if whole else self._image.getbbox())
        size = self._width, self._width * image.height / image.width
        width, height = (max(round(OVERSAMPLING * side), 1) for side in size)
        small = image.convert("RGBa").resize((width, height), Image.Resampling.BOX)
        pixels = np.array(small, np.float32) / np.array((1, 1, 1, 255), np.float32)
        y, x = np.ogrid[-0.9 : 1.1 : height * 1j, -0.9 : 1.1 : width * 1j]  # type: ignore[misc]
        pixels[..., :3] *= (1 - shading * np.minimum(x * x + y * y, 1.3))[..., None]
        return Sprite(pixels, size, color, solid, self.has_face)
