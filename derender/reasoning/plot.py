"""A picture of what a model expected and inferred."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from derender.files import atomic_path
from derender.reasoning.episode import Episode
from derender.reasoning.minds import Beliefs, Rating
from derender.state.labels import GOAL_COLORS

_COLORS = GOAL_COLORS / 255 * 0.85


def _paths(axes: Axes, episode: Episode, rating: Rating, upward: int) -> None:
    """x runs to the left and z towards the reader, as in the videos."""
    for box in episode.obstacles:
        corners = box.corners[:, [0, upward]]
        axes.fill(*corners[ConvexHull(corners, qhull_options="QJ").vertices].T, color="0.8", lw=0)
    for number, path in enumerate(rating.predicted):
        style = ".-" if len(path) == 1 else "-"
        label = None if number else "predicted"
        axes.plot(*path[:, [0, upward]].T, style, color="tab:blue", alpha=0.5, lw=3, label=label)
    axes.plot(*episode.path[:, [0, upward]].T, "k-", marker="o", markevery=[0], label="observed")
    for goal in episode.goals:
        axes.plot(*goal.center[[0, upward]], "s", color=_COLORS[goal.label - 1], markersize=11)
    points = np.concatenate([episode.path, *rating.predicted, [g.center for g in episode.goals]])
    low, high = points.min(axis=0) - 0.5, points.max(axis=0) + 0.5
    limits = (low[1], high[1]) if upward == 1 else (high[2], low[2])
    axes.set(xlim=(high[0], low[0]), ylim=limits, xlabel="x (m)", ylabel=f"{'xyz'[upward]} (m)")
    axes.set_aspect("equal")


def _preferences(axes: Axes, rating: Rating) -> None:
    if not rating.preferences:
        axes.set_axis_off()
        return
    labels, shares = zip(*rating.preferences.items(), strict=True)
    axes.bar([f"goal {k}" for k in labels], shares, color=_COLORS[np.subtract(labels, 1)])
    axes.set(ylim=(0, 1), title="P(preferred), from familiarization")


def _beliefs(row: Sequence[Axes], beliefs: Beliefs, video: str) -> None:
    for axes, name in zip(row, ("sees", "knows", "prefers"), strict=True):
        for column, label in enumerate(beliefs.labels):
            values, style = getattr(beliefs, name)[:, column], ("-", "--")[column % 2]
            axes.plot(beliefs.times, values, style, color=_COLORS[label - 1], label=f"goal {label}")
        axes.set(ylim=(-0.05, 1.05), xlabel="time (s)", title=f"{video}: {name}")
    row[0].legend()


def plot_ratings(path: Path, tests: Sequence[Episode], ratings: Sequence[Rating]) -> None:
    """A row for each test video, and for each video over which the model keeps beliefs."""
    timelines = [(f"Familiarization {n}", b) for n, b in enumerate(ratings[0].beliefs[:-1], 1)]
    timelines += [(f"Test {n}", r.beliefs[-1]) for n, r in enumerate(ratings, 1) if r.beliefs]
    count = len(tests) + len(timelines)
    figure = Figure((13, 2.7 * count), layout="constrained")
    rows = figure.subplots(count, 3, squeeze=False)
    for number, (episode, rating) in enumerate(zip(tests, ratings, strict=True)):
        side, above, bars = rows[number]
        _paths(side, episode, rating, 1)
        _paths(above, episode, rating, 2)
        _preferences(bars, rating)
        side.set_title(f"Test {number + 1}: surprise {rating.surprise:.2f}")
        above.set_title("From above")
        above.legend(fontsize="small")
    for row, (video, beliefs) in zip(rows[len(tests) :], timelines, strict=True):
        _beliefs(row, beliefs, video)
    with atomic_path(path) as draft:
        figure.savefig(draft)
