"""Candidates for walls and screens: bars and convex shapes that cover each region of one colour.

The candidates are generous. `evidence.py` measures them, and a classifier chooses among them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from derender.geometry.flat import Rectangle, turned
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.track.color import differs, grow

SAME_PAINT = 22  # Grey levels within which two colours are one paint, in every channel.
_MOST_PAINTS, _MOST_REGIONS = 12, 60  # Of a picture, and of each paint.
_SEEDS, _MOST_TURNS = 120, 4  # For each region.
_JOINT = 2  # Pixels: half the width of a joint between tiles or bricks, which a region bridges.
_FULL = 0.85  # The share of a bar or of a convex shape that its region must fill.
_NEW = 0.35  # The share of a bar that no larger one may cover.
_PROBES = np.array([(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)]) / 3  # A quick test of that.
_SHORTEST = 0.5  # The least length of a bar, in widths of a thing.
_RIM = 3  # Pixels: the widest outline that is counted as part of the bar inside it.


@dataclass(frozen=True, eq=False)
class Bar:
    rectangle: Rectangle
    polygon: Array  # Its convex outline: the rectangle's corners, unless it has another shape.
    paint: int = -1  # Bars of one colour share this number...
    region: int = -1  # ...and those that are also connected share this one.

    @classmethod
    def around(cls, points: Array, paint: int = -1, region: int = -1) -> Bar:
        """The smallest rectangle round these points, or their hull if that is much smaller."""
        hull = cv2.convexHull(points.astype(np.float32))
        (x, y), (width, height), turn = cv2.minAreaRect(hull)
        if round(turn / 90) % 2:
            width, height = height, width
        rectangle = Rectangle(x, y, width, height, (turn + 45) % 90 - 45)
        polygon = cv2.approxPolyDP(hull, 1, True)[:, 0].astype(float)
        is_box = len(polygon) < 3 or cv2.contourArea(hull) >= _FULL * width * height
        return cls(rectangle, rectangle.corners if is_box else polygon, paint, region)

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.polygon.astype(np.float32))

    @property
    def is_box(self) -> bool:
        return self.area >= _FULL * self.rectangle.width * self.rectangle.height

    def scaled(self, factor: float) -> Bar:
        rectangle = Rectangle._make(np.multiply(self.rectangle, (*[factor] * 4, 1)))
        return Bar(rectangle, self.polygon * factor)

    @cached_property
    def normals(self) -> Array:
        """Of the side that follows each corner, pointing outwards."""
        sides = np.roll(self.polygon, -1, axis=0) - self.polygon
        return sides[:, ::-1] * (1, -1) / np.hypot(*sides.T).clip(1e-9)[:, None]

    def distances(self, points: Array) -> Array:
        """How far points (..., 2) are beyond its farthest side. They are negative inside it."""
        return (points @ self.normals.T - (self.polygon * self.normals).sum(axis=1)).max(axis=-1)

    def pixels(
        self, shape: tuple[int, ...], margin: float = 0.3
    ) -> tuple[tuple[slice, slice], Array]:
        """Its window in a picture of this shape, and which pixels there are inside it."""
        area, _ = self.rectangle.grown(margin).pixels(shape)
        y, x = (centers + 0.5 for centers in np.ogrid[area])
        inside, levels = np.ones((y.size, x.size), bool), (self.polygon * self.normals).sum(axis=1)
        for (across, down), level in zip(self.normals.tolist(), levels.tolist(), strict=True):
            inside &= across * x < margin + level - down * y
        return area, inside

    def colors_outside(self, picture: Array, offsets: Array) -> Array:
        """Colours (offsets, sides, 15, 3) along each side, and NaN outside the picture."""
        shares = np.linspace(0.08, 0.92, 15)[:, None]
        starts, stops = self.polygon[:, None], np.roll(self.polygon, -1, axis=0)[:, None]
        points = starts + shares * (stops - starts)
        points = points + np.multiply.outer(offsets, self.normals[:, None])
        inside = points.clip(0, np.subtract(picture.shape[1::-1], 1e-3))
        colors = picture[inside[..., 1].astype(int), inside[..., 0].astype(int)]
        return np.where((inside == points).all(axis=-1, keepdims=True), colors, np.nan)


def _sharpened(picture: Array) -> Array:
    """Remove anti-aliasing with a toggle filter: an edge's pixels take the nearer side's value."""
    square = np.ones((3, 3), np.uint8)
    low, high = cv2.erode(picture, square), cv2.dilate(picture, square)
    nearer = np.where(high - picture < picture - low, high, low)
    return np.where(high - low > 2 * SAME_PAINT, nearer, picture)


def paints_of(picture: Array) -> Iterator[Array]:
    """The pixels of each of the picture's main colours, the commonest first."""
    picture, left = _sharpened(picture), np.ones(picture.shape[:2], bool)
    cells = (picture >> 4).astype(np.int16) @ np.array([256, 16, 1], np.int16)
    for _ in range(_MOST_PAINTS):
        if not left.any():
            return
        commonest = left & (cells == np.bincount(cells[left]).argmax())
        color = np.array(cv2.mean(picture, commonest.view(np.uint8))[:3], np.uint8)
        mask = ~differs(picture, np.tile(color, (*left.shape, 1)), SAME_PAINT)
        yield mask
        left &= ~mask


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


def _boxes(mask: Array, shortest: float) -> Iterator[tuple[int, ...]]:
    """Upright boxes that it nearly fills: a run of pixels, as thick as most of that run is."""
    across, down = _runs(mask), _runs(mask.T)
    for (starts, stops), (tops, bottoms), own in ((across, down, mask), (down, across, mask.T)):
        rows, lefts = np.nonzero(own & (starts == np.arange(own.shape[1])))
        rights = stops[rows, lefts]
        # Neighbouring rows of one bar have the same run.
        _, distinct = np.unique([lefts // 2, rights // 2, rows // 3], axis=1, return_index=True)
        distinct = distinct[(rights - lefts)[distinct] >= shortest]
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


def _rectangles(mask: Array, shortest: float) -> Iterator[Rectangle]:
    middle = np.array(mask.shape[::-1]) / 2
    for turn in _turns(mask):
        axes = turned(turn)
        size = np.ceil(np.abs(axes) @ middle * 2 - 1e-6).astype(int)
        matrix = np.column_stack([axes, middle - 0.5 - axes @ (size / 2 - 0.5)])
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        upright = cv2.warpAffine(mask * np.uint8(255), matrix, size.tolist(), flags=flags) > 110
        for box in set(_boxes(upright, shortest)):
            low, high = np.reshape(box, (2, 2))
            (x, y), (width, height) = middle + axes @ (low + high - size) / 2, high - low
            yield Rectangle(x, y, width, height, turn)


def _cover(mask: Array, shortest: float) -> Iterator[Rectangle]:
    """Cover a region greedily with rectangles, the largest first."""
    left = mask.copy()
    rectangles = [each for each in _rectangles(mask, shortest) if max(each[2:4]) >= shortest]
    for each in sorted(rectangles, key=lambda each: (-each.width * each.height, each)):
        probes = (_PROBES * each[2:4]) @ turned(each.turn).T + each[:2]
        x, y = probes.clip(0, np.subtract(mask.shape[::-1], 1)).astype(int).T
        if not left[y, x].any():
            continue
        area, inside = each.pixels(mask.shape)
        if np.count_nonzero(left[area] & inside) > _NEW * each.width * each.height:
            area, inside = each.grown(1).pixels(mask.shape)
            left[area] &= ~inside
            yield each


def _with_rim(rectangle: Rectangle, picture: Array) -> Rectangle:
    """Grow each side over a line that is drawn round it."""
    if min(rectangle.width, rectangle.height) < 2 * _RIM:
        return rectangle
    offsets = np.array([-1.5, *np.arange(_RIM) + 0.5, _RIM + 1.5])
    colors = np.median(Bar(rectangle, rectangle.corners).colors_outside(picture, offsets), axis=2)
    inner, *steps, _ = np.abs(colors - colors[-1]).max(axis=2)
    top, right, bottom, left = np.cumprod(steps > np.maximum(inner / 2, 2 * SAME_PAINT), 0).sum(0)
    wider = rectangle._replace(
        width=rectangle.width + left + right, height=rectangle.height + top + bottom
    )
    return wider.moved(turned(rectangle.turn) @ (right - left, bottom - top) / 2)


def find_bars(picture: Array, paints: list[Array], unit: float) -> Iterator[Bar]:
    """The candidates in the masks `paints`. `unit` is the usual width of a thing."""
    square, smooth = np.ones((3, 3), np.uint8), cv2.blur(picture, (3, 3))
    edges = differs(cv2.dilate(smooth, square), cv2.erode(smooth, square), SAME_PAINT)
    edges |= differs(picture, smooth, SAME_PAINT)  # The middle of a hairline.
    for paint, mask in enumerate(paints):
        closed = grow(grow(np.pad(mask, _JOINT), _JOINT), -_JOINT)[_JOINT:-_JOINT, _JOINT:-_JOINT]
        rim = closed & ~grow(closed.copy(), -1)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(closed.astype(np.uint8))
        for label in np.argsort(-boxes[1:, 4])[:_MOST_REGIONS] + 1:
            left, top, width, height, count = boxes[label]
            area, corner = np.s_[top : top + height, left : left + width], np.array([left, top])
            part, region = labels[area] == label, paint * mask.size + int(label)
            if max(width, height) < _SHORTEST * unit or mask[area][part].mean() < 0.5:
                continue
            if 2 * edges[area][own := part & rim[area]].sum() <= own.sum():
                continue  # It fades into its surroundings, as a patch of a texture does.
            pixels = cv2.convexHull(cv2.findNonZero(part.view(np.uint8))) + corner
            whole = Bar.around((pixels + np.indices((2, 2)).reshape(2, 4).T).reshape(-1, 2))
            if count > _FULL * whole.area and not whole.is_box:
                yield Bar(whole.rectangle, whole.polygon, paint, region)
                continue
            for each in _cover(part, _SHORTEST * unit):
                rectangle = _with_rim(each.moved(corner), picture)
                yield Bar(rectangle, rectangle.corners, paint, region)
