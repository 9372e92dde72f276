"""A picture of what a model expected and inferred."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.spatial import ConvexHull

from derender.geometry.rotation import Array, matrix_from_quaternion
from derender.io.atomic import atomic_path
from derender.io.tables import printable
from derender.reasoning.episode import Episode, Frame
from derender.reasoning.minds import Beliefs, Rating
from derender.reasoning.reading import episodes_of
from derender.state import VideoState
from derender.state.labels import GOAL_COLORS

_COLORS = GOAL_COLORS / 255 * 0.85
_OBSERVED: dict[str, Any] = {"color": "k", "marker": "o"}
_PREDICTED: dict[str, Any] = {"color": "tab:blue", "alpha": 0.5, "lw": 3}
_TITLE: dict[str, Any] = {"fontsize": 9, "parse_math": False}
_LONGEST, _MOST_TIMELINES = 56, 12


def _as_filmed(episode: Episode, state: VideoState) -> Frame:
    """To the state's units, from where the agent starts, with x to the right of the picture."""
    camera = state.camera_at(state.frames[-1].index)
    right = matrix_from_quaternion(camera.rotation)[:, 0] @ episode.to_state.turn
    return Frame(episode.squared(right).T, episode.to_state.scale)


def _scene(axes: Axes, episode: Episode, predicted: Sequence[Array], upward: int) -> None:
    for box in episode.obstacles:
        corners = box.corners[:, [0, upward]]
        hull = corners[ConvexHull(corners, qhull_options="QJ").vertices]
        axes.fill(*hull.T, facecolor="0.85", edgecolor="0.65", alpha=0.7, lw=0.6)
    for path in predicted:
        style = ".-" if len(path) == 1 else "-"
        axes.plot(*path[:, [0, upward]].T, style, **_PREDICTED)
    axes.plot(*episode.path[:, [0, upward]].T, markevery=[0], **_OBSERVED)
    for goal in episode.goals:
        axes.plot(*goal.center[[0, upward]], "s", color=_COLORS[goal.label - 1], markersize=11)
    points = np.concatenate([episode.path, *predicted, [g.center for g in episode.goals]])
    margin = 2.5 * episode.size[0]
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[upward], high[upward]), aspect="equal")
    axes.set(xlabel="to the right (m)", ylabel="up (m)" if upward == 1 else "away (m)")


def _preferences(axes: Axes, rating: Rating) -> None:
    if len(rating.preferences) < 2:
        axes.set_axis_off()
        return
    labels, shares = zip(*rating.preferences.items(), strict=True)
    axes.bar([f"goal {k}" for k in labels], shares, color=_COLORS[np.subtract(labels, 1)])
    axes.set(ylim=(0, 1), title="P(preferred), from familiarization")


def _beliefs(row: Sequence[Axes], beliefs: Beliefs, video: str) -> None:
    for axes, name in zip(row, ("sees", "knows", "prefers"), strict=True):
        for column, label in enumerate(beliefs.labels):
            values, style = getattr(beliefs, name)[:, column], ("-", "--")[column % 2]
            axes.plot(beliefs.times, values, style, color=_COLORS[label - 1])
        axes.set(ylim=(-0.05, 1.05), xlabel="time (s)")
        axes.set_title(f"{video}\n{name}", **_TITLE)


def _title(name: str) -> str:
    """Paths that tell files apart do so at the end."""
    return name if len(name := printable(name)) <= _LONGEST else "…" + name[1 - _LONGEST :]


def plot_ratings(
    path: Path,
    shown: Sequence[tuple[str, VideoState]],
    tests: Sequence[tuple[str, VideoState]],
    ratings: Sequence[Rating],
) -> None:
    """A row for each test, and for each scene over which the model keeps beliefs.

    States come with the names of their files.
    """
    scenes = [
        _title(name + f", scene {number}" * (len(episodes_of(state)) > 1))
        for name, state in (*shown, tests[0])
        for number in range(1, len(episodes_of(state)) + 1)
    ]
    timelines = list(zip(scenes, ratings[0].beliefs[:-1], strict=False))[-_MOST_TIMELINES:]
    pairs = list(zip(tests, ratings, strict=True))
    timelines += [(_title(name), r.beliefs[-1]) for (name, _), r in pairs if r.beliefs]
    count = len(tests) + len(timelines)
    columns = 2 + any(len(r.preferences) > 1 or r.beliefs for r in ratings)
    figure = Figure((4.4 * columns, 2.9 * count + 0.4), layout="constrained")
    rows, labels = figure.subplots(count, columns, squeeze=False), set()
    for row, ((name, state), rating) in zip(rows, pairs, strict=False):
        frame = _as_filmed(episode := episodes_of(state)[-1], state)
        for axes, upward, view in ((row[0], 1, "from the side"), (row[1], 2, "from above")):
            _scene(axes, episode.carried(frame), [*map(frame.points, rating.predicted)], upward)
            axes.set_title(f"{_title(name)}\nsurprise {rating.surprise:.2f}, {view}", **_TITLE)
        if columns > 2:
            _preferences(row[2], rating)
        labels |= {goal.label for goal in episode.goals}
    for row, (video, beliefs) in zip(rows[len(tests) :], timelines, strict=True):
        _beliefs(row, beliefs, video)
        labels |= set(beliefs.labels)
    handles = [Line2D([], [], label="observed", **_OBSERVED)]
    handles += [Line2D([], [], label="predicted", **_PREDICTED)] * bool(ratings[0].predicted)
    handles += [
        Line2D([], [], marker="s", ls="", color=_COLORS[label - 1], label=f"goal {label}")
        for label in sorted(labels)
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=min(len(handles), 6))
    with atomic_path(path) as pending, matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(pending)
