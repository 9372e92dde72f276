"""A picture of what a model expected and inferred."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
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
from derender.reasoning.episode import Episode, Frame, Goal
from derender.reasoning.minds import Beliefs, Rating
from derender.reasoning.reading import episodes_of
from derender.state import VideoState
from derender.state.labels import GOAL_COLORS

_COLORS = GOAL_COLORS / 255 * 0.85
_OBSERVED: dict[str, Any] = {"color": "k", "marker": "o"}
_PREDICTED: dict[str, Any] = {"color": "tab:blue", "alpha": 0.5, "lw": 3}
_TITLE: dict[str, Any] = {"fontsize": 9, "parse_math": False}
_UPWARD = {"side": 1, "above": 2}
_LONGEST, _MOST_TIMELINES = 56, 12


def _color(goal: Goal) -> Array:
    return np.divide(goal.look.color, 255) * 0.85 if goal.look.color else _COLORS[goal.label - 1]


def _name(goal: Goal) -> str:
    return printable(goal.look.name or f"goal {goal.label}").replace("$", r"\$")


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
    trails = np.array([moment.places for moment in episode.moments]).swapaxes(0, 1)
    for goal, trail in zip(episode.goals, trails, strict=True):
        axes.plot(*trail[:, [0, upward]].T, ":", color=_color(goal))
        axes.plot(*goal.center[[0, upward]], "s", color=_color(goal), markersize=11)
    points = np.concatenate([episode.path, *predicted, *trails, [g.center for g in episode.goals]])
    margin = 2.5 * episode.size[0]
    low, high = np.nanmin(points, axis=0) - margin, np.nanmax(points, axis=0) + margin
    axes.set(xlim=(low[0], high[0]), ylim=(low[upward], high[upward]), aspect="equal")
    axes.set(xlabel="to the right (m)", ylabel="up (m)" if upward == 1 else "away (m)")


def _preferences(axes: Axes, rating: Rating) -> None:
    labels, shares = zip(*rating.preferences.items(), strict=True)
    goals = [next(g for g in rating.episodes[-1].goals if g.label == label) for label in labels]
    axes.bar([*map(_name, goals)], shares, color=[*map(_color, goals)])
    axes.set(ylim=(0, 1), title="P(preferred), from familiarization")


def _beliefs(axes: Axes, beliefs: Beliefs, goals: list[Goal], video: str, name: str) -> None:
    for column, goal in enumerate(goals):
        values, style = getattr(beliefs, name)[:, column], ("-", "--")[column % 2]
        axes.plot(beliefs.times, values, style, color=_color(goal))
    axes.set(ylim=(-0.05, 1.05), xlabel="time (s)")
    axes.set_title(f"{video}\n{name}", **_TITLE)


def _timeline(axes: Axes, name: str, state: VideoState, rating: Rating, top: float) -> None:
    """`top` is the most of any test, so that they share a scale."""
    times = [frame.time for frame in state.frames]
    title = f"{name}\nsurprise {rating.surprise:.2f}" + ", out of scope" * bool(rating.out_of_scope)
    if worst := rating.violation:
        title += f"; {worst.kind}: {printable(worst.entity)}, frame {worst.frame}"
    axes.set_title(title, **_TITLE)
    if rating.timeline is None:
        axes.set_axis_off()
        return
    axes.plot(times, rating.timeline, color="tab:red")
    axes.set(xlabel="time (s)", ylabel="surprise in each frame", ylim=(-0.03 * top, 1.05 * top))


def _view(axes: Axes, name: str, state: VideoState, rating: Rating, view: str) -> None:
    frame = _as_filmed(episode := rating.episodes[-1], state)
    _scene(axes, episode.carried(frame), [*map(frame.points, rating.predicted)], _UPWARD[view])
    axes.set_title(f"{name}\nfrom {'the side' if view == 'side' else view}", **_TITLE)


def _title(name: str) -> str:
    """Paths that tell files apart do so at the end."""
    return name if len(name := printable(name)) <= _LONGEST else "…" + name[1 - _LONGEST :]


Named = tuple[str, VideoState]  # With the name of its file.
Panel = Callable[[Axes], None]


def _test_row(name: str, state: VideoState, rating: Rating, top: float) -> list[Panel]:
    """A flat animation has only the view that it was drawn from."""
    own: dict[str, Any] = {"name": _title(name), "state": state, "rating": rating}
    views = [state.world] if state.world in _UPWARD else list(_UPWARD)
    row: list[Panel] = [partial(_view, **own, view=str(view)) for view in views if rating.episodes]
    row.append(partial(_timeline, **own, top=top))
    return row + [partial(_preferences, rating=rating)] * (len(rating.preferences) > 1)


def _belief_rows(
    shown: Sequence[Named], tests: Sequence[Named], ratings: Sequence[Rating]
) -> Iterator[list[Panel]]:
    if not (first := ratings[0]).beliefs:
        return
    names = [
        name + f", scene {number}" * (len(episodes_of(state)) > 1)
        for name, state in (*shown, tests[0])
        for number in range(1, len(episodes_of(state)) + 1)
    ]
    scenes = list(zip(names, first.beliefs, first.episodes, strict=True))[-_MOST_TIMELINES - 1 : -1]
    scenes += [(t[0], r.beliefs[-1], r.episodes[-1]) for t, r in zip(tests, ratings, strict=True)]
    for video, beliefs, episode in scenes:
        panel = partial(_beliefs, beliefs=beliefs, goals=episode.goals, video=_title(video))
        yield [partial(panel, name=name) for name in ("sees", "knows", "prefers")]


def _legend(figure: Figure, ratings: Sequence[Rating]) -> None:
    goals = {goal.label: goal for r in ratings for own in r.episodes for goal in own.goals}
    handles = [Line2D([], [], label="observed", **_OBSERVED)]
    handles += [Line2D([], [], label="predicted", **_PREDICTED)] * bool(ratings[0].predicted)
    handles += [
        Line2D([], [], marker="s", ls="", color=_color(goals[label]), label=_name(goals[label]))
        for label in sorted(goals)
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=min(len(handles), 6))


def plot_ratings(
    path: Path, shown: Sequence[Named], tests: Sequence[Named], ratings: Sequence[Rating]
) -> None:
    """A row for each test, and for each scene over which the model keeps beliefs."""
    top = max((r.timeline.max() for r in ratings if r.timeline is not None), default=0) or 1.0
    rows = [_test_row(*test, rating, top) for test, rating in zip(tests, ratings, strict=True)]
    rows += _belief_rows(shown, tests, ratings)
    columns = max(map(len, rows))
    figure = Figure((max(4.4 * columns, 6.5), 2.9 * len(rows) + 0.4), layout="constrained")
    grid = figure.add_gridspec(len(rows), columns)
    for number, row in enumerate(rows):
        for column, panel in enumerate(row):
            panel(figure.add_subplot(grid[number, column]))
    if ratings[0].episodes:
        _legend(figure, ratings)
    with atomic_path(path) as pending, matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(pending)
