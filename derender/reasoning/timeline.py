"""Surprise over time."""

from __future__ import annotations

import numpy as np
from scipy.spatial.distance import cdist

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode, resample
from derender.state import VideoState

_POINTS = 120


def shared_out(surprise: float, episode: Episode, predicted: list[Array]) -> Array:
    """(n, 2): times, and how much of `surprise` each adds. A point of the path has a share that
    goes with its mean distance from the predicted paths; and the last, from where they end."""
    misses = np.full(len(episode.path), 1e-6)
    for path in predicted:
        misses += cdist(episode.path, resample(path, _POINTS)).min(axis=1)
        misses[-1] += np.linalg.norm(episode.path[-1] - path[-1]) * episode.arrives
    misses[0] *= len(misses) == 1
    return np.column_stack([episode.times, surprise * misses / misses.sum()])


def by_frame(course: Array, state: VideoState, began: float) -> Array:
    """A number for each frame. What a row of `course` adds is spread back to the row before.

    Its times count from `began`.
    """
    times, totals = course[:, 0] + began - 1e-6, course[:, 1].cumsum()
    return np.diff(np.interp([f.time for f in state.frames], times, totals, left=0), prepend=0)
