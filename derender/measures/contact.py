"""When things touch each other, and when they are in the air."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.runs import Run, runs_of
from derender.measures.motion import frames_in, jitter
from derender.measures.solids import APPROACH, Pair, Solid
from derender.measures.thresholds import Thresholds
from derender.measures.tracks import joined

#: In `gap`s: how far apart two solids may be whose outer extents meet, as a ball's and a cone's.
REACH = 10
_HEAD_ON = 0.6  # The share of its way by which a thing nears what it runs into.
_HALTED = 0.3  # The share of its speed that it may keep.
_NOISE = 3  # Standard deviations.


def _meetings(pair: Pair, limits: Thresholds) -> Array:
    """The rows in which one runs into the other, though the gap is not seen to close.

    It halts with their extents together, or rebounds from within a frame's way of it.
    """
    (a, b), gaps, tolerance = pair.tracks, pair.gaps, limits.gap * pair.size
    offsets = a.centers[pair.rows(a)] - b.centers[pair.rows(b)]
    rows, steps = np.arange(len(gaps)), max(frames_in(APPROACH, a.edges), 1)
    before, after = (rows - steps).clip(0), (rows + 1).clip(0, rows[-1])
    closing, way = gaps[before] - gaps, offsets - offsets[before]
    length = np.linalg.norm(way, axis=1).clip(1e-9)
    kept = ((offsets[after] - offsets) * way).sum(axis=1) * steps / length**2
    is_head_on = (closing > np.maximum(_HEAD_ON * length, tolerance)) & (rows < rows[-1])
    level = pair.level_gaps
    comes_beside = (level <= 2 * tolerance) & (level[before] - level > tolerance)
    halts = (kept < _HALTED) & comes_beside & (gaps <= REACH * tolerance)
    rebounds = (gaps[after] > gaps + tolerance) & (kept < _HALTED) & (gaps < closing / steps / 2)
    return is_head_on & (halts | rebounds)


def contacts(pair: Pair, limits: Thresholds) -> list[Run]:
    """In the pair's rows. A contact begins where the gap has stopped closing."""
    gaps, (a, b) = pair.gaps, pair.tracks
    tolerance = limits.gap * pair.size
    noise = _NOISE * np.linalg.norm([jitter(track.centers).max() for track in pair.tracks])
    touching = gaps <= tolerance
    for own, other in ((a, b), (b, a)):
        touching |= [entity.support == other.id for entity in own.entities[pair.rows(own)]]
    touching |= _meetings(pair, limits)
    for start, stop in runs_of(touching):  # It lasts until the gap opens.
        loose = gaps[start:stop].min() + tolerance + noise
        touching[stop:] |= np.logical_and.accumulate(gaps[stop:] <= loose)
    runs = []
    for start, stop in joined(runs_of(touching), a.edges[pair.rows(a).start :], limits.pause):
        while 0 < start < stop - 1 and gaps[start] - gaps[start + 1] > 0.1 * tolerance + noise:
            start += 1
        runs.append((start, stop))
    return runs


def flights(solid: Solid, pairs: Sequence[Pair], moving: Array, limits: Thresholds) -> list[Run]:
    """Where nothing holds it up. What touches it from the side does so only while it is still."""
    track, clearance = solid.track, solid.low[:, 1].copy()
    for pair in pairs:
        rows = pair.rows(track)
        holds = (pair.gaps <= limits.gap * pair.size) & ~moving[rows]
        clearance[rows] = np.minimum(clearance[rows], pair.drops[pair.tracks.index(track)]) * ~holds
    clearance[[entity.support not in (None, "air") for entity in track.entities]] = 0
    lifted = clearance > limits.gap * track.size
    # A bounce may touch down between two frames.
    rises = np.diff(track.centers[:, 1])
    turns = (rises[:-1] < 0) & (rises[1:] >= 0)
    lifted[1:-1] &= ~(turns & (clearance[1:-1] < np.maximum(-rises[:-1], rises[1:])))
    least = max(limits.height * track.size, 2 * _NOISE * jitter(track.centers)[1])
    return [(start, stop) for start, stop in runs_of(lifted) if clearance[start:stop].max() > least]
