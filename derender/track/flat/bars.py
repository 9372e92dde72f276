"""Walls and screens: the rectangles that cover what is drawn on the ground."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.flat import Rectangle, turned
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.track.color import grow
from derender.track.flat.figures import CONTRAST, contrast, filled, opened, parts_of, window_at
from derender.track.flat.grids import grid_lines

_INK = 1.7 * CONTRAST  # Of a wall against its ground.
_SEEDS, _MOST_TURNS, _MOST_BARS = 400, 4, 200  # For each connected drawing.
_FULL = 0.85  # The share of a bar that must be ink.
_NEW = 0.35  # The share of a bar that no other may cover.
_COVERED = 0.7  # The share of a drawing that its bars must cover.
_JOINT = 3  # Pixels: half the width of a hole in a wall.
_EDGED = 0.75  # The share of a bar's rim that must be ink.
_FAINTEST = 2.5 * _INK  # Contrast times thickness.
# In widths of a thing: the least length of a bar; and of a thin drawing, which may be a letter.
_SHORTEST, _NO_LETTER, _THICK = 0.5, 1.5, 0.4


@dataclass(frozen=True, eq=False)
class Bar:
    rectangle: Rectangle
    contrast: float  # Against what is on either side of it.

    @property
    def thickness(self) -> float:
        return min(self.rectangle.width, self.rectangle.height)


def ink_of(picture: Array, ground: Array, unit: float) -> Array:
    """What is drawn on the ground, other than a grid. `unit` is the usual width of a thing."""
    # The ground's upright edges are only known to a few pixels.
    differences = np.min([contrast(picture, np.roll(ground, n, axis=1)) for n in (-4, 0, 4)], 0)
    peaks = cv2.dilate(differences, np.ones((3, 3), np.uint8))
    return (differences > 0.5 * peaks) & (peaks > _INK) & ~grid_lines(picture, unit)


def _turns(mask: Array) -> list[float]:
    """The directions of its long sides, up to quarter turns, the commonest first."""
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    corners = [cv2.approxPolyDP(each, 1.5, True)[:, 0] @ (1, 1j) for each in contours]
    sides = np.concatenate([each - np.roll(each, 1) for each in corners])
    sides, turns = sides[np.argsort(-np.abs(sides))], list[float]()
    while len(sides) and abs(sides[0]) > 10 and len(turns) < _MOST_TURNS:
        alike = np.abs(np.angle((sides * sides[0].conj()) ** 4)) < 0.15 + 8 / (np.abs(sides) + 1)
        ways = np.abs(sides[alike]) ** 2 * np.exp(4j * np.angle(sides[alike]))
        turn = float(np.degrees(np.angle(ways.sum()) / 4))
        turns.append(turn * (abs(turn) > np.degrees(1.5 / abs(sides[0]))))
        sides = sides[~alike]
    return turns or [0.0]


def _runs(mask: Array) -> tuple[Array, Array]:
    """For each pixel, the columns at which its run along the row starts and stops."""
    places = np.arange(width := mask.shape[1], dtype=np.int16)
    starts = np.maximum.accumulate(np.where(mask, 0, places + 1), axis=1)
    return starts, np.minimum.accumulate(np.where(mask, width, places)[:, ::-1], axis=1)[:, ::-1]


def _boxes(mask: Array) -> Iterator[tuple[int, ...]]:
    """Upright boxes that it nearly fills: a run of pixels, as thick as most of that run is."""
    across, down = _runs(mask), _runs(mask.T)
    for (starts, stops), (tops, bottoms), own in ((across, down, mask), (down, across, mask.T)):
        rows, lefts = np.nonzero(own & (starts == np.arange(own.shape[1])))
        rights = stops[rows, lefts]
        # Neighbouring rows of one bar have the same run.
        _, distinct = np.unique([lefts // 2, rights // 2, rows // 3], axis=1, return_index=True)
        for run in distinct[np.argsort((lefts - rights)[distinct])][:_SEEDS]:
            row, left, right = int(rows[run]), int(lefts[run]), int(rights[run])
            rank = (right - left) // 4
            top = int(-np.partition(-tops[left:right, row], rank)[rank])
            bottom = int(np.partition(bottoms[left:right, row], rank)[rank])
            if own[top:bottom, left:right].mean() > _FULL:
                is_solid = own[top:bottom, left:right].mean(axis=0) > 0.55  # Or it is a gap.
                for start, stop in runs_of(is_solid):
                    a, b = left + start, left + stop
                    yield (a, top, b, bottom) if own is mask else (top, a, bottom, b)


def _candidates(mask: Array) -> Iterator[Rectangle]:
    middle = np.array(mask.shape[::-1]) / 2
    for turn in _turns(mask):
        axes = turned(turn)
        size = np.ceil(np.abs(axes) @ middle * 2 - 1e-6).astype(int)
        matrix = np.column_stack([axes, middle - 0.5 - axes @ (size / 2 - 0.5)])
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        upright = cv2.warpAffine(mask * np.uint8(255), matrix, size.tolist(), flags=flags) > 110
        for box in set(_boxes(upright)):
            low, high = np.reshape(box, (2, 2))
            (x, y), (width, height) = middle + axes @ (low + high - size) / 2, high - low
            yield Rectangle(x, y, width, height, turn)


def _cover(mask: Array, shortest: float) -> list[Rectangle]:
    """The largest first. None if they leave much of it out."""
    left, chosen = mask.copy(), []
    rectangles = [each for each in _candidates(mask) if max(each.width, each.height) >= shortest]
    for each in sorted(rectangles, key=lambda each: (-each.width * each.height, each)):
        area, inside = each.pixels(mask.shape)
        if np.count_nonzero(left[area] & inside) > _NEW * each.width * each.height:
            area, inside = each.grown(1).pixels(mask.shape)
            left[area] &= ~inside
            chosen.append(each)
    return chosen[:_MOST_BARS] if left.sum() < (1 - _COVERED) * mask.sum() else []


def _measured(rectangle: Rectangle, picture: Array) -> Bar:
    """A step between two grounds has one side of its own colour, and so no contrast."""
    x, y, width, height, turn = rectangle
    along, across = turned(turn).T[:: 1 if width >= height else -1]
    reach = min(width, height) / 2
    rim = max(reach - 1, 0)
    offsets = np.array([-reach - 3, reach + 3, -rim, 0, rim])[:, None, None] * across
    points = (x, y) + offsets + np.linspace(-0.4, 0.4, 15)[:, None] * max(width, height) * along
    inside = ((points >= 0) & (points < picture.shape[1::-1])).all(axis=2)
    columns, rows = points.astype(int).clip(0, np.subtract(picture.shape[1::-1], 1)).T
    colors = picture[rows, columns].swapaxes(0, 1).astype(int)
    steps = np.where(inside[:2, None], np.abs(colors[:2, None] - colors[2:]).max(axis=3), 255)
    return Bar(rectangle, float(np.quantile(steps, 0.7, axis=2).min(axis=0).max()))


def _is_edged(rectangle: Rectangle, ink: Array) -> bool:
    """Ink runs all round it, as it does not round a word."""
    area, inside = rectangle.grown(-0.5).pixels(ink.shape)
    rim = inside & ~grow(np.pad(inside, 1), -1)[1:-1, 1:-1]
    return bool(np.count_nonzero(ink[area] & rim) >= _EDGED * np.count_nonzero(rim))


def find_bars(picture: Array, ink: Array, unit: float) -> list[Bar]:
    """`unit` is the usual width of a thing."""
    bars = []
    for corner, part in parts_of(ink | grow(grow(ink, 1), -1), unit):
        # Joints of bricks and the like leave holes; a room is larger.
        for offset, hole in parts_of(filled(part) & ~part, 1):
            if not grow(np.pad(hole, 1), -_JOINT).any():
                part[window_at(offset, hole.shape)] |= hole
        is_thick = opened(np.pad(part, 1), max(round(_THICK * unit / 2), 1)).any()
        is_thick |= min(part.shape) > _JOINT and part.mean() > 0.9
        if max(part.shape) >= (_SHORTEST if is_thick else _NO_LETTER) * unit:
            moved = (each.moved(corner) for each in _cover(part, _SHORTEST * unit))
            bars += [_measured(each, picture) for each in moved if _is_edged(each, ink)]
    return [b for b in bars if b.contrast > _INK and b.contrast * b.thickness > _FAINTEST]
