"""Paths in the picture, with a point for each frame."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from derender.geometry.rotation import Array


def route(free: Array, start: Array, end: Array, diagonal: bool) -> Array:
    """The cells (n, 2), as x and y, of a shortest way to `end`, or to as near as can be reached."""
    cells = np.argwhere(free)[:, ::-1]
    number = np.full(np.add(free.shape, 2), -1)
    number[1:-1, 1:-1][free] = np.arange(len(cells))
    steps = np.array([(1, 0), (0, 1), (1, 1), (1, -1)][: 4 if diagonal else 2])
    x, y = (cells[:, None] + steps + 1).T
    step, cell = np.nonzero(number[y, x] >= 0)
    edges = np.hypot(*steps.T)[step], (cell, number[y, x][step, cell])
    first = int(np.hypot(*(cells - start).T).argmin())
    graph = coo_array(edges, shape=(len(cells),) * 2).tocsr()
    far, before = dijkstra(graph, False, first, return_predecessors=True)
    way = [int(np.where(far < np.inf, np.hypot(*(cells - end).T), np.inf).argmin())]
    while way[-1] != first:
        way.append(before[way[-1]])
    return cells[way[::-1]]


def paced(points: ArrayLike, speed: float, eased: bool = False) -> Array:
    """Along a polyline, at a mean `speed` a frame. The first point is left out."""
    points = np.asarray(points, float)
    along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    t = np.linspace(0, 1, max(round(along[-1] / speed), 1) + 1)[1:]
    t = t * t * (3 - 2 * t) if eased else t
    return np.column_stack([np.interp(t * along[-1], along, column) for column in points.T])


def arc(start: Array, end: Array, height: float, frames: int) -> Array:
    """A parabola that rises `height` above its chord."""
    t = np.linspace(0, 1, frames + 1)[1:, None]
    return start + t * (end - start) - 4 * height * t * (1 - t) * (0, 1)


def folded(points: Array, low: ArrayLike, high: ArrayLike) -> Array:
    """A path that bounces off the sides of a rectangle."""
    span = np.subtract(high, low)
    return np.asarray(high) - np.abs((points - low) % (2 * span) - span)


def wander(rng: Generator, start: Array, speed: float, frames: int, swerve: float) -> Array:
    """Its direction drifts by about `swerve` radians a frame."""
    angle = rng.uniform(0, 7) + gaussian_filter1d(rng.normal(0, swerve, frames), 3).cumsum()
    return start + speed * np.column_stack([np.cos(angle), np.sin(angle)]).cumsum(axis=0)


def facing(places: Array) -> Array:
    """The turns that point a sprite's top along its path."""
    dx, dy = np.diff(places, axis=0, prepend=places[:1]).T
    if not len(moving := np.flatnonzero(np.hypot(dx, dy) > 1e-6)):
        return np.zeros(len(places))
    angles = np.degrees(np.unwrap(np.arctan2(dx, -dy)[moving]))
    return gaussian_filter1d(np.interp(np.arange(len(places)), moving, angles), 3, mode="nearest")
