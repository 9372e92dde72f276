"""Several pictures in one frame: side by side, one above another, or one inset in another.

Each has action of its own, and nothing crosses from one to the next.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.borders import Window
from derender.video.cuts import largest_channel
from derender.video.survey import Survey

_STEP = 8  # Grey levels, across a seam.
_SEAM = 0.8  # The share of its length that must have such a step.
_MOST_SEAMS = 8  # More lines that run right across the picture are a grid.
_EQUAL = 0.04  # Of the frame's side: how far a seam may be from an equal division.
_ALIKE = 0.75  # The correlation of two panels that show one room.
_ACTIVE = 0.05  # The share of all change that a panel has. An inset may have far less.
_PLAIN = 0.7  # With this share in one colour, it is a margin that holds text.
_INSET = 0.1, 0.55  # An inset's sides, as shares of the frame's.
_LINES = 6  # Edges that are tried, each way, for its sides.


def _steps(image: Array) -> Array:
    """By how much each pixel differs from its neighbour on the left."""
    return np.pad(largest_channel(cv2.absdiff(image[:, 1:], image[:, :-1])), ((0, 0), (1, 0)))


def _correlation(a: Array, b: Array) -> float:
    a, b = a - a.mean(), b - b.mean()
    return float((a * b).sum() / (np.sqrt((a**2).sum() * (b**2).sum()) + 1e-9))


def _is_plain(image: Array) -> bool:
    planes = image[::4, ::4].transpose(2, 0, 1).reshape(3, -1)
    gaps = np.abs(planes - np.median(planes, axis=1, keepdims=True)).max(axis=0)
    return bool((gaps < 4).mean() > _PLAIN)


def _is_repeated(image: Array, activity: Array, seam: int) -> bool:
    """Whether the same room follows the seam again; or its mirror image, with the same action."""
    detail = np.abs(cv2.Sobel(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.CV_32F, 1, 0))
    left, right = (
        np.s_[:, start : start + min(seam, image.shape[1] - seam)] for start in (0, seam)
    )
    return _correlation(detail[left], detail[right]) > _ALIKE or all(
        _correlation(own[left], own[right][:, ::-1]) > _ALIKE for own in (detail, activity)
    )


def _seams(image: Array, activity: Array, anywhere: bool) -> list[int]:
    """The columns at which panels meet. Unless `anywhere`, the panels must be equal."""
    width, action = image.shape[1], activity.sum(axis=0)
    steps = _steps(image)
    strengths = steps.mean(axis=0) * ((steps > _STEP).mean(axis=0) > _SEAM)
    lines = np.flatnonzero(strengths > strengths.max() / 2)
    if np.count_nonzero(np.diff(lines) > 4) >= _MOST_SEAMS:
        return []

    def divide(seams: list[int]) -> bool:
        crossed = any(action[x - 4 : x + 4].min() > 0 for x in seams)
        return not crossed and all(own.sum() > _ACTIVE for own in np.split(action, seams))

    for count in (4, 3, 2):
        seams = [width * part // count for part in range(1, count)]
        near = [lines[np.abs(lines - x) < _EQUAL * width] for x in seams]
        if all(map(len, near)) and divide(found := [int(own[-1]) for own in near]):
            return found
        if divide(seams) and _is_repeated(image, activity, seams[0]):
            return seams
    inner = (x for x in lines.tolist() if anywhere and 0.15 < x / width < 0.85)
    shown = (x for x in inner if not any(map(_is_plain, np.split(image, [x], axis=1))))
    return next(([x] for x in shown if divide([x])), [])


def _sides(steps: Array) -> list[int]:
    """The columns with the strongest unbroken edges, and the frame's own sides."""
    run = np.ones((max(int(_INSET[0] * len(steps)), 1), 1), np.uint8)
    lengths = cv2.erode(steps, run).sum(axis=0).astype(int)
    best = np.argsort(-lengths)[:_LINES]
    return [0, *sorted(best[lengths[best] > 0].tolist()), steps.shape[1]]


def _insets(image: Array, activity: Array) -> Iterator[tuple[float, Window]]:
    """Rectangles with action of their own, and how strong their edges are. Some may be flush."""
    height, width = image.shape[:2]
    upright, level = _steps(image), _steps(cv2.transpose(image))
    pairs = (itertools.combinations(_sides(own), 2) for own in (upright, level))
    for (left, right), (top, bottom) in itertools.product(*pairs):
        shares = (right - left) / width, (bottom - top) / height
        if not _INSET[0] < min(shares) <= max(shares) < _INSET[1]:
            continue
        edges = [upright[top:bottom, x] for x in (left, right) if 0 < x < width]
        edges += [level[left:right, y] for y in (top, bottom) if 0 < y < height]
        sides = [(edge > _STEP).mean() for edge in edges]
        if np.mean(sides) > 0.7:
            inside = activity[top:bottom, left:right].sum()
            reach = max(width, height) // 40
            around = activity[
                max(top - reach, 0) : bottom + reach, max(left - reach, 0) : right + reach
            ]
            if (
                min(sides) > (0.25 if len(sides) == 4 else 0.95)
                and _ACTIVE / 20 < inside < 1 - _ACTIVE
                and around.sum() < 1.05 * inside
            ):
                yield float(np.concatenate(edges).mean()), Window(left, top, right, bottom)


def find_panels(seen: Survey) -> list[Window]:
    """None if the frame is one picture. An inset comes after the picture that it lies on."""
    height, width = seen.mean.shape[:2]
    if not seen.activity.any():
        return []
    activity = cv2.resize(seen.activity, (width, height), interpolation=cv2.INTER_NEAREST)
    activity = activity / activity.sum()
    # A wall's foot may run right across the picture, but no room's edge runs right down it.
    columns = _seams(seen.mean, activity, anywhere=True)
    if not columns and (insets := list(_insets(seen.mean, activity))):
        return [Window(0, 0, width, height), max(insets)[1]]
    rows = _seams(cv2.transpose(seen.mean), activity.T, anywhere=False)
    return [
        Window(left, top, right, bottom)
        for top, bottom in itertools.pairwise([0, *rows, height])
        for left, right in itertools.pairwise([0, *columns, width])
        if rows or columns
    ]
