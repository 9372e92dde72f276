"""Baselines with no planner. A score that one of these matches shows no reasoning."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from derender.reasoning.episode import Episode, Goal, length, resample
from derender.reasoning.minds import Rating
from derender.reasoning.rater import BuiltIn, Rater
from derender.reasoning.scenes import scene_rows
from derender.state import Entity, VideoState
from derender.state.labels import AGENT

_POINTS = 30
_DIGITS = 3  # Measures within about a millimetre of each other tie.
_TOUCHING, _NEVER_MET = 0.3, 100.0  # Metres between the centres of two things.


def _nearest_goal(episode: Episode) -> Goal:
    return min(episode.goals, key=lambda goal: np.linalg.norm(goal.center - episode.path[-1]))


def _goal_of(episode: Episode) -> int | None:
    """The label of the goal that the agent ends nearest to, unless it stays."""
    return None if episode.stays else _nearest_goal(episode).label


def _shorter(shown: Sequence[Episode], test: Episode) -> float:
    return length(test.path)


def _lower(shown: Sequence[Episode], test: Episode) -> float:
    return float(np.ptp(test.path[:, 1]))


def _nearer(shown: Sequence[Episode], test: Episode) -> float:
    return float(np.linalg.norm(_nearest_goal(test).center - test.path[0]))


def _familiar(shown: Sequence[Episode], test: Episode) -> float:
    """The mean distance to the nearest of the familiarization's paths, each from its start."""
    own, *others = (
        resample(e.path - e.path[0], _POINTS) @ e.to_state.turn.T for e in (test, *shown)
    )
    return float(min((np.linalg.norm(o - own, axis=1).mean() for o in others), default=0))


def _novel(shown: Sequence[Episode], test: Episode) -> float:
    return -_familiar(shown, test)


def _farthest(shown: Sequence[Episode], test: Episode) -> float:
    """Less the length of the longest path that the agent took to the goal that it now goes to."""
    same = [length(episode.path) for episode in shown if _goal_of(episode) == _goal_of(test)]
    return -max(same, default=0.0)


def _bigger(shown: Sequence[Episode], test: Episode) -> float:
    return -sum(box.volume for box in test.obstacles)


def _neared(shown: Sequence[Episode], test: Episode) -> float:
    """The least distance that there ever was between the agent and what it now goes to."""
    distances = [
        np.linalg.norm(moment.places[number] - moment.agent)
        for episode in shown
        for number, goal in enumerate(episode.goals)
        if goal.label == _goal_of(test)
        for moment in episode.moments
    ]
    return float(np.nanmin([*distances, _NEVER_MET]))


def _touched(shown: Sequence[Episode], test: Episode) -> float:
    return float(_neared(shown, test) > _TOUCHING)


def _rule(shown: Sequence[Episode], test: Episode) -> float:
    return (_farthest if len(test.goals) > 1 else _bigger if test.screened else _novel)(shown, test)


_MEASURES: dict[str, Callable[[Sequence[Episode], Episode], float]] = {
    "shorter": _shorter,
    "lower": _lower,
    "nearer": _nearer,
    "familiar": _familiar,
    "novel": _novel,
    "farthest": _farthest,
    "bigger": _bigger,
    "neared": _neared,
    "touched": _touched,
    "rule": _rule,
}


def _shown(state: VideoState) -> list[dict[str, Entity]]:
    """The agents and objects that show, in each frame of the last scene."""
    frames = (state.frames[row] for rows in scene_rows(state)[-1:] for row in rows)
    return [{e.id: e for e in f.entities if e.visible and e.label <= AGENT} for f in frames]


def _counts(test: VideoState) -> float:
    """How far the number of things that show at the end is from the number in the first half."""
    frames = _shown(test)
    early = {name for frame in frames[: len(frames) // 2 + 1] for name in frame}
    return abs(len(early) - len(frames[-1])) if frames else 0


def _jumps(test: VideoState) -> float:
    """The farthest that a thing goes from one frame in which it shows to the next."""
    last: dict[str, Entity] = {}
    farthest = 0.0
    for frame in _shown(test):
        steps = (math.dist(e.center, last.get(name, e).center) for name, e in frame.items())
        farthest, last = max([farthest, *steps]), last | frame
    return farthest


_OF_THINGS = {"counts": _counts, "jumps": _jumps}
#: Each is named for what it expects; or, if it needs no agent, for what it is surprised by.
SHORTCUTS = (*_MEASURES, *_OF_THINGS)


class _OfAnAgent(Rater):
    def __init__(self, name: str) -> None:
        self._measure = _MEASURES[name]

    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        return Rating(round(self._measure(familiarization, test), _DIGITS) + 0.0)


class _OfThings(BuiltIn):
    def __init__(self, name: str) -> None:
        self._measure = _OF_THINGS[name]

    def explain(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> Rating:
        return Rating(round(float(self._measure(test)), _DIGITS))


def shortcut(name: str) -> BuiltIn:
    return _OfThings(name) if name in _OF_THINGS else _OfAnAgent(name)
