"""When a thing moves, and how far and how fast, in spite of the jitter of its centre."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from derender.geometry.rotation import Array
from derender.geometry.runs import Run, runs_of
from derender.measures.thresholds import Thresholds
from derender.measures.tracks import Track

_JITTER_RANGE = 5  # Standard deviations that a few frames' noise may span.
_PATH_TOLERANCE = 0.03  # Sizes.
_DEPTH_WEIGHT = 0.1


def jitter(values: Array) -> Array:
    """The standard deviation of each column's noise. Smooth motion has no third differences."""
    if len(values) < 8:
        return np.zeros(values.shape[1:])
    return np.median(np.abs(np.diff(values, 3, axis=0)), axis=0) / (0.6745 * 20**0.5)


def frames_in(seconds: float, edges: Array) -> int:
    """At the usual rate, but no more than there are."""
    interval = max(float(np.median(np.diff(edges))), 1e-6)
    return int(min(round(seconds / interval), len(edges) - 2))


def _apparent(track: Track, places: Array) -> Array:
    """If they are estimates, steps along the line of sight, which err most, count for less."""
    if track.entities[0].sigma is None:
        return places
    rays = track.centers - track.camera.position
    rays /= np.linalg.norm(rays, axis=1, keepdims=True).clip(1e-9)
    steps = np.diff(places, axis=0, prepend=places[:1])
    depths = (steps * rays).sum(axis=1, keepdims=True)
    return (steps - (1 - _DEPTH_WEIGHT) * depths * rays).cumsum(axis=0)


def moves(track: Track, bottoms: Array, limits: Thresholds) -> list[Run]:
    """From the first row in which it has left its place, to the first in which it stays.

    Its place is under its centre, at the height `bottoms`, which a tilt or a change of size leaves
    as it is. It is at rest through any stretch of `pause` in which that hardly spreads.
    """
    x, _, z = track.centers.T
    places, times = _apparent(track, np.column_stack([x, bottoms, z])), track.edges[:-1]
    if len(places) < 2:
        return []
    steps, speed = max(frames_in(limits.pause, track.edges), 1), limits.speed * track.size
    held = np.pad(places, ((steps, steps), (0, 0)), "edge")  # A rest may be cut short by an end.
    spread = np.ptp(sliding_window_view(held, steps + 1, axis=0), axis=2)
    spread = np.linalg.norm((spread - _JITTER_RANGE * jitter(places)).clip(0), axis=1)
    calm = spread <= speed * steps * np.median(np.diff(track.edges))
    resting = sliding_window_view(calm[1:-1], steps).max(axis=1)  # From each row to the next.

    def goes_on(step: int, way: Array) -> bool:
        along = (places[step + 1] - places[step]) @ way
        return bool(along > speed * (times[step + 1] - times[step]) * np.linalg.norm(way))

    moving = np.zeros(len(places), bool)
    for first, last in runs_of(~resting):
        leaving = places[min(first + steps, last)] - places[first]
        arriving = places[last] - places[max(last - steps, first)]
        while first > 0 and goes_on(first - 1, leaving):
            first -= 1
        while last < len(resting) and goes_on(last, arriving):
            last += 1
        if np.linalg.norm(np.ptp(places[first : last + 1], axis=0)) >= limits.distance * track.size:
            moving[first + bool(first) : last + 1] = True
    return runs_of(moving)


def path_of(track: Track) -> Array:
    """How far it has come at each row, along straight legs that pass within its jitter."""
    centers, times = _apparent(track, track.centers), track.edges[:-1]
    tolerance = _PATH_TOLERANCE * track.size + _JITTER_RANGE * np.linalg.norm(jitter(centers))
    knots, legs = {0, len(centers) - 1}, [(0, len(centers) - 1)]
    while legs:  # Douglas and Peucker's method, with each point compared at its own time.
        first, last = legs.pop()
        share = (times[first : last + 1] - times[first]) / max(times[last] - times[first], 1e-9)
        line = centers[first] + share[:, None] * (centers[last] - centers[first])
        errors = np.linalg.norm(centers[first : last + 1] - line, axis=1)[1:-1]
        if errors.max(initial=0) > tolerance:
            knots.add(worst := first + 1 + int(errors.argmax()))
            legs += [(first, worst), (worst, last)]
    rows = sorted(knots)
    lengths = np.linalg.norm(np.diff(track.centers[rows], axis=0), axis=1)
    return np.interp(times, times[rows], np.append(0, lengths.cumsum()))
