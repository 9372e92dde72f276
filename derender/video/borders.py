"""Finding the picture inside black bars, a slide's margins, a blurred fill or a window's frame."""

from __future__ import annotations

import itertools
from typing import NamedTuple

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.state.images import MIN_SIDE
from derender.video.cuts import largest_channel
from derender.video.survey import Survey

_STEP, _EVEN = 7, 6  # Grey levels: across a border's edge, and along the border.
_CANDIDATES = 4  # Edges that are tried for each side.
_LEAST_AREA = 0.15  # The picture's share of the frame.
_THIN = 0.13  # The share of the frame that a title bar or a player's controls may take.
_CORNER = 0.01  # A share of the picture: a window's rounded corners end within it.
_BLURRED = 1.5  # The mean second difference of a line of fill, in grey levels.
_SHARP_ALONG = 40  # The greatest such difference along a line, of every fourth pixel.
_SHARPER = 2.5  # How many times greater it is at the picture's edge.
_NARROWEST_FILL = 0.05  # A share of the frame.
_INSIDE = 0.9  # The share of all change that must be within the picture.
_THICKEST_WALL = 0.07  # A share of the frame's longer side.
_LEAKING = 0.25  # The share of a border's length along which it ends in no edge.


class Window(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def moved(self, x: int, y: int) -> Window:
        return Window(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def crop(self, image: Array) -> Array:
        return np.ascontiguousarray(image[self.top : self.bottom, self.left : self.right])


class _Side:
    """One side of a frame, turned so that its lines are rows that count inwards from it."""

    def __init__(self, image: Array) -> None:
        self._image = image = np.ascontiguousarray(image[: int(0.7 * len(image)), ::4])
        self._steps = largest_channel(cv2.absdiff(image[1:], image[:-1]))
        long = (self._steps > _STEP).mean(axis=1)
        strength = np.pad(self._steps.mean(axis=1) * (long > 0.15), 2)
        peaks = np.flatnonzero(
            strength[2:-2]
            > np.max([np.roll(strength, n)[2:-2] - 1e-6 * n for n in (-2, -1, 1, 2)], 0)
        )
        peaks = peaks[long[peaks] > 0.15]
        self.widths = [0, *(peaks[np.argsort(-long[peaks])][:_CANDIDATES] + 1).tolist()]

    def paint(self, width: int, start: int, stop: int) -> Array | None:
        """The colour of a border of this width, if it is plain and ends in an edge."""
        along = np.s_[start // 4 + 2 : stop // 4 - 2]
        # Codecs smear the picture's colour into the border's nearest lines.
        lines = self._image[max(width - 5, 0) : max(width - 2, 1), along].astype(np.float32)
        color = np.median(lines, axis=1, keepdims=True)
        misses = lines - color  # They also keep colour less well than lightness.
        even = (np.abs(misses.mean(axis=2)) <= _EVEN) & (np.abs(misses).max(axis=2) <= 2 * _EVEN)
        plain = even.mean() > 0.97
        ends = (self._steps[width - 1, along] > _STEP).mean() > 0.35
        # Past a line, such as the joint of two tiles, the same colour goes on.
        inside = self._image[min(width + 3, len(self._image) - 1), along]
        differs = (np.abs(inside - color[0, 0]).max(axis=1) > _STEP).mean() > 0.35
        return color[0, 0] if plain and ends and differs else None

    def fill_width(self) -> int:
        """That of a blurred border, up to the first sharp line; or 0."""
        sharpness = np.abs(np.diff(self._image.astype(np.int16), 2, axis=0))
        lines, least = sharpness.mean(axis=(1, 2)), int(_NARROWEST_FILL * len(sharpness)) + 4
        # A codec smears the edge into the four lines before it.
        before = np.maximum.accumulate(lines)[least - 4 : -4]
        is_long = (largest_channel(sharpness[least:]) > _BLURRED).mean(axis=1) > 0.35
        jumps = lines[least:] / (before + 0.3) * (before < _BLURRED) * is_long
        if jumps.max(initial=0) < _SHARPER:
            return 0
        width = int(np.argmax(jumps > 0.7 * jumps.max())) + least + 2
        fill = self._image[: width - 4].astype(np.int16)
        is_blurred = np.abs(np.diff(fill, 2, axis=1)).max() < _SHARP_ALONG  # Tiles are not.
        return width if is_blurred and np.ptp(fill, axis=1).max() > _EVEN else 0


def _within_fill(sides: list[_Side], width: int, height: int) -> Window:
    """The picture in the middle of a blurred copy of itself, which moves as the picture does."""
    widths = [side.fill_width() for side in sides]
    x, y = (
        min(pair) if abs(pair[0] - pair[1]) <= 4 and 2 * max(pair) < length - MIN_SIDE else 0
        for pair, length in ((widths[::2], width), (widths[1::2], height))
    )
    return Window(x, y, width - x, height - y)


def _is_pair(widths: tuple[int, int], paints: list[Array], length: int) -> bool:
    """Two opposite strips alone may be a plain sky and a plain floor, unless they match."""
    matched = abs(widths[0] - widths[1]) <= 2 and np.abs(paints[0] - paints[1]).max() <= _EVEN
    return bool(matched or (max(widths) < _THIN * length and np.ptp(paints, axis=1).min() < _EVEN))


def _holds_the_action(window: Window, seen: Survey) -> bool:
    scale = np.tile(np.divide(seen.activity.shape, seen.mean.shape[:2])[::-1], 2)
    left, top, right, bottom = (np.multiply(window, scale) + (0, 0, 1, 1)).astype(int)
    return bool(seen.activity[top:bottom, left:right].sum() >= _INSIDE * seen.activity.sum())


def _is_rounded(window: Window, image: Array, paint: Array) -> bool:
    """Its corners have the border's colour, and the middles of its sides do not.

    That is the rim of a lens's picture, which has lost nothing of its width.
    """
    shares = np.array([_CORNER, 0.5, 1 - _CORNER])
    x, y = (np.outer(shares, window.size) + window[:2]).astype(int).T
    painted = np.abs(image[y[:, None], x] - paint).max(axis=2) <= _EVEN
    return bool(painted[::2, ::2].all() and not painted[1, ::2].any())


def find_window(seen: Survey) -> Window:
    """The smallest upright rectangle that has a plain or blurred border on opposite sides."""
    image, turned = seen.mean, cv2.transpose(seen.mean)
    height, width = image.shape[:2]
    sides = [_Side(own) for own in (turned, image, turned[::-1], image[::-1])]
    options = sorted(
        itertools.product(*(side.widths for side in sides)),
        key=lambda w: (width - w[0] - w[2]) * (height - w[1] - w[3]),
    )
    paints: dict[tuple[int, ...], Array | None] = {}

    def paint(number: int, widths: tuple[int, ...], window: Window) -> Array | None:
        key = number, widths[number], *window[1 - number % 2 :: 2]
        if key not in paints:
            paints[key] = sides[number].paint(*key[1:])
        return paints[key]

    for widths in options:
        window = Window(widths[0], widths[1], width - widths[2], height - widths[3])
        framed = [number for number in range(4) if widths[number]]
        if min(window.size) < MIN_SIDE or np.prod(window.size) < _LEAST_AREA * width * height:
            continue
        if len(framed) < 4 and framed not in ([0, 2], [1, 3]) and not _is_titled(widths, height):
            continue
        colors = [own for n in framed if (own := paint(n, widths, window)) is not None]
        if len(colors) < len(framed) or not _holds_the_action(window, seen):
            continue
        if _is_rounded(window, image, colors[0]):
            continue
        if len(framed) == 2:
            pair = widths[framed[0]], widths[framed[1]]
            if _is_pair(pair, colors, (width, height)[framed[0]]):
                return window
        elif _share_a_paint(colors):
            return window
    return _within_fill(sides, width, height)


def may_be_drawn(window: Window, image: Array) -> bool:
    """Whether the border round this window could be part of the picture, if that is flat.

    It could be an arena's walls if the paint next to the window is thin, or is equally thick on all
    four sides. It could be the paper if that paint carries on into the window.
    """
    (height, width), (left, top, right, bottom) = image.shape[:2], window
    columns, rows = image[top:bottom:4].swapaxes(0, 1), image[:, left:right:4]
    widths, depths, leaks = (left, top, width - right, height - bottom), [0], [0.0]
    for lines, own in zip((columns, rows, columns[::-1], rows[::-1]), widths, strict=True):
        if own > 2:  # Codecs smear the nearest two lines.
            colors = np.median(lines[own - 3 :: -1], axis=1)
            steps = np.abs(colors[2:] - colors[:-2]).max(axis=1) > 3 * _STEP
            depths.append(int(steps.argmax()) if steps.any() else own)
            leaks.append((np.abs(lines[own + 3] - colors[0]).max(axis=1) <= _STEP).mean())
    is_thin = max(depths) < _THICKEST_WALL * max(width, height)
    return bool(is_thin or np.ptp(widths) <= 2 or max(leaks) > _LEAKING)


def _is_titled(widths: tuple[int, ...], height: int) -> bool:
    """Bars at the left and right, and a thin one above or below."""
    return bool(widths[0] and widths[2] and max(widths[1::2]) < _THIN * height)


def _share_a_paint(colors: list[Array]) -> bool:
    """A frame's left and right sides do. So do its top and bottom, unless one is a toolbar."""
    return any(np.abs(a - b).max() <= _EVEN for a, b in itertools.combinations(colors, 2))
