"""Measuring a lens's radial distortion from edges that should be straight."""

from __future__ import annotations

import logging

import cv2
import numpy as np
import scipy

from derender.geometry.distortion import Distortion
from derender.geometry.rotation import Array
from derender.models.detections import resize
from derender.track.edges import locate_edges

log = logging.getLogger(__name__)

_SIDE, _MOST_POINTS = 480, 5000  # Of the reduced picture, and of the points on its edges.
_ANGLES = 360  # Steps of a half turn, in which lines are sought.
# By how much of its distance a corner of the picture is too near the middle.
_TRIALS = np.arange(-0.15, 0.31, 0.025)
_LINES, _SHORTEST = 12, 0.3  # The longest lines are used, down to this share of the picture's side.
_LEAST_SPANS = 1.3  # Together they must be this many sides long.
_GAIN = 1.02  # By how much straightening must lengthen them...
_LEAST, _BETTER = 0.012, 0.7  # ...and the least distortion, and ratio of their errors, that count.


def _edge_points(image: Array) -> tuple[Array, Array]:
    """Points (n, 2), and the angle of the normal at each."""
    gray = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (0, 0), 1.2)
    dx, dy = cv2.spatialGradient(gray)
    rows, columns = np.nonzero(cv2.Canny(dx, dy, 10, 24, L2gradient=True)[3:-3, 3:-3])
    rows, columns = (own[:: len(own) // _MOST_POINTS + 1] + 3 for own in (rows, columns))
    angles = np.arctan2(dy[rows, columns].astype(float), dx[rows, columns].astype(float))
    return np.column_stack([columns, rows]) + 0.5, angles


def _straightened(points: Array, radius: float, terms: Array) -> Array:
    """Offsets from the middle, moved out by a polynomial in their squared distance."""
    square = (points**2).sum(axis=1, keepdims=True) / radius**2
    return points * (1 + square * (terms[0] + terms[1] * square))


class _Ballot:
    """Each edge point votes for the lines through it that run about its way."""

    def __init__(self, points: Array, angles: Array, radius: float) -> None:
        self._points, self._radius, self._span = points, radius, int(3 * radius)
        steps = np.round(angles / np.pi * _ANGLES).astype(int) + np.arange(-10, 11)[:, None]
        steps %= _ANGLES
        ways = np.arange(_ANGLES) * np.pi / _ANGLES
        offsets = points[:, 0] * np.cos(ways)[steps] + points[:, 1] * np.sin(ways)[steps]
        self._offsets = offsets.astype(np.float32)
        self._middles = (steps * self._span + self._span / 2).astype(np.float32)
        self._squares = (points**2).sum(axis=1) / radius**2

    def _count(self, trial: float) -> tuple[Array, Array]:
        """(ways, points): the lines, with this distortion; and the votes of each."""
        stretch = (1 + trial * self._squares) / (1 + trial / 2)
        cells = (self._middles + self._offsets * stretch.astype(np.float32)).astype(np.intp)
        votes = np.bincount(cells.ravel(), minlength=_ANGLES * self._span + 1).astype(np.int16)
        votes[:-1] += votes[1:]
        votes[1:] = np.maximum(votes[1:], votes[:-1])
        return cells, votes.take(cells)

    def length(self, trial: float) -> float:
        """How long the longest lines are with this distortion."""
        return float(np.mean(self._count(trial)[1].max(axis=0).astype(float) ** 2)) ** 0.5

    def lines(self, trial: float) -> list[Array]:
        """The rows of each one's points."""
        cells, votes = self._count(trial)
        moved = _straightened(self._points, self._radius, np.array([trial, 0])) / (1 + trial / 2)
        support, lines = votes.max(axis=0), list[Array]()
        while len(lines) < _LINES and support.max(initial=0) > 10:
            row = support.argmax()
            cell = cells[votes[:, row].argmax(), row]
            own = np.flatnonzero((np.abs(cells - cell) <= 1).any(axis=0) & (support > 0))
            support[own] = 0
            lines += [own] * bool(
                np.ptp(moved[own], axis=0).max() > _SHORTEST * _SIDE and len(own) > 30
            )
            support *= support > 0.3 * votes.max()
        return lines


def _crookedness(points: Array, lines: list[Array], radius: float, terms: Array) -> Array:
    """Each point's distance from its line, in the pixels of the picture as it is."""
    misses = []
    for rows in lines:
        own = _straightened(points[rows], radius, terms)
        stretch = np.linalg.norm(own, axis=1) / np.linalg.norm(points[rows], axis=1).clip(1e-6)
        own = own - own.mean(axis=0)
        normal = np.linalg.eigh(own.T @ own)[1][:, 0]
        misses.append(own @ normal * np.sign(normal @ (0.6, 0.8)) / stretch)
    return np.concatenate(misses)


def find_distortion(image: Array) -> Distortion | None:
    """About the middle of the picture; None unless long edges plainly show some."""
    height, width = image.shape[:2]
    scale = min(_SIDE / max(width, height), 1)
    small = resize(image, (round(width * scale), round(height * scale)))
    points, angles = _edge_points(small)
    if len(points) < 100:
        return None
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    points += normals * locate_edges(small, points, normals, 1.0)[0][:, None]
    points -= np.array(small.shape[1::-1]) / 2
    radius = float(np.hypot(*small.shape[:2])) / 2
    ballot = _Ballot(points, angles, radius)
    straight, *near = map(ballot.length, (0, -0.04, 0.04))
    if max(near) < straight:
        return None
    length, trial = max((ballot.length(trial), trial) for trial in _TRIALS)
    lines = ballot.lines(trial) if length >= _GAIN * straight else []
    if sum(np.ptp(points[rows], axis=0).max() for rows in lines) < _LEAST_SPANS * _SIDE:
        return None
    fit = scipy.optimize.least_squares(
        lambda terms: np.append(_crookedness(points, lines, radius, terms), terms[1] / 0.005),
        [trial, 0],
        loss="soft_l1",
        f_scale=0.3,
        max_nfev=12,
    )

    def errors(some: list[Array]) -> list[float]:
        return [np.abs(_crookedness(points, some, radius, t)).mean() for t in (np.zeros(2), fit.x)]

    # One edge may truly be curved, as a table's is. So the others must bear it out.
    lines.pop(int(np.argmin([len(rows) * np.diff(errors([rows])) for rows in lines])))
    before, after = errors(lines)
    log.info(
        "lines are %.2f px crooked, and %.2f with a distortion of %.3f", before, after, fit.x[0]
    )
    if abs(fit.x[0]) < _LEAST or after > _BETTER * before:
        return None
    # OpenCV's polynomial goes the other way.
    bent = np.linspace(0.05, 1, 20)
    ideal = _straightened(np.outer(bent, (1, 0)), 1, fit.x)[:, 0]
    k1, k2, k3 = np.linalg.lstsq(ideal[:, None] ** np.array([3, 5, 7]), bent - ideal)[0]
    return Distortion((k1, k2, 0, 0, k3), (radius / scale,) * 2, (width / 2, height / 2))
