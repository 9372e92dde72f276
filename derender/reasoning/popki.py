"""POPKI: inferring what an agent sees, knows and prefers (Chen et al.), by particle filtering."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.changes import CHANGE, MOST_PLANS, shift
from derender.reasoning.episode import Episode, in_sight, length, resample, revealed, sightlines
from derender.reasoning.looks import GOAL_LABELS
from derender.reasoning.minds import (
    MOST_REWARD,
    Beliefs,
    Minds,
    Rating,
    draw,
    normalized,
)
from derender.reasoning.planner import SETTINGS, Plans, plan
from derender.reasoning.rater import Rater
from derender.reasoning.scope import pushed
from derender.reasoning.solidity import breach
from derender.reasoning.terrain import survey
from derender.reasoning.timeline import shared_out

_PARTICLES = 20_000
_KNOWS_UNSEEN = 0.5
_SPREAD = 0.3  # Metres: of the Gaussian around the planned path.
_SPEED = 1.1
_SOLIDITY = 200.0  # The surprise of a path through a solid.
_MOVED = 0.08
_SEARCH = 1.0  # Metres around a place where a goal was expected, and is not.


def _places_after(paths: list[Array], distance: float) -> Array:
    """Where each path is once it has come this far over the ground."""
    places = []
    for path in (resample(path, 40) for path in paths):
        way = np.append(0, np.hypot(*np.diff(path, axis=0).T[::2]).cumsum())
        places.append([np.interp(distance, way, axis) for axis in path.T])
    return np.array(places)


@dataclass(frozen=True, eq=False)
class _Step:
    sees: Array  # (goals,)
    there: Array  # (goals,): False for one that the agent has seen to be gone.
    plans: Plans  # From where the agent last saw a new goal, or a change.
    fresh: bool  # Whether they were made at this step.
    believed: Array  # (goals, 3)
    log_likelihoods: Array  # For each of their routes, less that of a perfect match.

    def routes(self, minds: Minds, episode: Episode, knows: Array | bool = True) -> Array:
        """Each mind's route of highest reward less cost, among the goals that it knows of."""
        costs, routes = self.plans.best(_SPEED)
        values = minds.values(episode, costs)
        values[:, 1:] = np.where(knows & self.there, values[:, 1:], -np.inf)
        return routes[minds.settings, values.argmax(axis=1)]


def _believed(episode: Episode, sees: Array) -> Iterator[Array]:
    """At each moment, (goals, 3): where it last saw each goal, or NaN if it saw that it had gone.

    Should it know of a goal that it has never seen, it knows where that is.
    """
    believed, seen = episode.moments[0].places, np.zeros(len(episode.goals), bool)
    for moment, now in zip(episode.moments, sees, strict=True):
        seen |= now
        if (gone := np.isnan(moment.places[:, 0])).any():
            gone &= in_sight(episode, moment, believed)
        believed = np.where((now | ~seen | gone)[:, None], moment.places, believed)
        yield believed


def _as_believed(episode: Episode, leg: Episode, places: Array) -> Episode:
    """A leg's obstacles, and the goals in these places. One that is about right stays put."""
    goals = [
        replace(goal, center=place) if np.linalg.norm(place - goal.center) > _MOVED else goal
        for goal, place in zip(episode.goals, places, strict=True)
    ]
    return replace(leg, goals=goals)


def _searching(episode: Episode, sees: Array, beliefs: list[Array]) -> Array:
    """For each moment, whether the agent is still near a place that it has just found empty."""
    flags, empty = [False], np.zeros((0, 3))
    for moment, saw, before, now in zip(
        episode.moments[1:], sees, beliefs, beliefs[1:], strict=False
    ):
        wrong = ~saw & ~(np.linalg.norm(now - before, axis=1) < 2 * CHANGE)
        empty = np.vstack([empty, before[wrong]])
        empty = empty[np.linalg.norm(empty - moment.agent, axis=1) < _SEARCH]
        flags.append(bool(len(empty)))
    return np.array(flags)


def _steps(episode: Episode, is_complete: bool = True) -> Iterator[_Step]:
    """The planned path advances as far as the agent has; waiting says nothing until the end.

    It plans again on seeing a new goal, and as it moves on if it believes the scene has changed.
    Where it has come for a goal and found none, it may do anything. Unless the episode
    `is_complete`, the agent need not have arrived by its end.
    """
    sees, (leg, *later) = sightlines(episode), episode.legs
    beliefs, spacing = list(_believed(episode, sees)), length(episode.path) / MOST_PLANS
    searching = _searching(episode, sees, beliefs)
    seen, place, planned = np.zeros(len(episode.goals), bool), episode.path[0], beliefs[0]
    terrain = survey(scene := _as_believed(episode, leg, planned))
    plans, distance, is_stale = plan(scene, terrain), 0.0, False
    for number, (moment, believed) in enumerate(zip(episode.moments, beliefs, strict=True)):
        found = bool((sees[number] & ~seen).any())
        last = is_complete and number == len(episode.moments) - 1
        seen |= sees[number]
        while later and later[0].times[0] < moment.time:
            leg, is_stale = later.pop(0), True
        stride = float(np.hypot(*(moment.agent - place)[::2]))
        counts = (stride > _MOVED or last) and not searching[number]
        is_stale |= shift(planned, believed) > CHANGE / 2
        if changed := is_stale and counts and (distance >= spacing or not distance or last):
            scene = replace(_as_believed(episode, leg, believed), path=place[None])
            plans, distance = plan(scene, terrain := survey(scene)), 0.0
            planned, is_stale = believed, False
        if stride > _MOVED:
            place, distance = moment.agent, (distance + stride) * (not searching[number])
        if found and distance:
            plans, distance = plan(replace(scene, path=place[None]), terrain), 0.0
        misses = _places_after(plans.paths, np.inf if last else distance) - moment.agent
        logs = -(misses**2).sum(axis=1) / (2 * _SPREAD**2) * counts
        fresh = found or changed or not number
        yield _Step(sees[number], np.isfinite(planned[:, 0]), plans, fresh, believed, logs)


def _refreshed(minds: Minds, before: Minds, label: int, rng: np.random.Generator) -> Minds:
    """Restore the variety that resampling took from the rewards of goals that were not shown.

    While goals are shown one at a time, their rewards are independent given the costs.
    """
    rewards = minds.rewards.copy()
    for setting in np.unique(minds.settings):
        rows, donors = minds.settings == setting, np.flatnonzero(before.settings == setting)
        rewards[rows] = before.rewards[rng.choice(donors, rows.sum())]
    rewards[:, label - 1] = minds.rewards[:, label - 1]
    return Minds(minds.settings, rewards)


def _surprises(minds: Minds, test: Episode, steps: list[_Step]) -> Array:
    """What each step adds to the negative log-likelihood, in the mean over minds.

    What the agent knows at first is summed out: every set of the goals that it has not yet seen.
    """
    unseen = np.flatnonzero(~steps[0].sees)[:4]
    flags = np.array(list(np.ndindex((2,) * len(unseen))), bool)
    knows = np.tile(steps[0].sees, (len(flags), 1))
    knows[:, unseen] = flags
    odds = np.where(flags, _KNOWS_UNSEEN, 1 - _KNOWS_UNSEEN).prod(axis=1)
    totals, surprises = np.tile(np.log(odds)[:, None], _PARTICLES), [0.0]
    for step in steps:
        knows |= step.sees
        if step.fresh:
            routes = np.array([step.routes(minds, test, own) for own in knows])
        if step.log_likelihoods.any():
            totals += step.log_likelihoods[routes]
            best = totals.max(axis=0)
            surprises.append(-(best + np.log(np.exp(totals - best).sum(axis=0))).mean())
        else:
            surprises.append(surprises[-1])
    return np.diff(surprises)


def _watch(
    minds: Minds, episode: Episode, steps: list[_Step], rng: np.random.Generator
) -> tuple[Minds, Beliefs]:
    """Equally weighted minds after a video. What it knows is drawn anew for each scene."""
    knows = rng.random((_PARTICLES, len(episode.goals))) < _KNOWS_UNSEEN
    log_weights, labels, rows = np.zeros(_PARTICLES), [g.label for g in episode.goals], []
    for step in steps:
        knows |= step.sees
        if step.fresh:
            routes = step.routes(minds, episode, knows)
        log_weights += step.log_likelihoods[routes]
        weights = normalized(log_weights)
        going = np.bincount(step.plans.options[routes], weights, len(labels) + 1)[1:] + 1e-12
        prefers, rewards = weights @ minds.favorites(labels), weights @ minds.rewards
        rewards = rewards[np.subtract(labels, 1)]
        rows.append((step.sees, weights @ knows, prefers, going / going.sum(), rewards))
        if 1 / (weights @ weights) < _PARTICLES / 10 or step is steps[-1]:
            kept = draw(weights, _PARTICLES, rng)
            minds, knows, routes = minds[kept], knows[kept], routes[kept]
            log_weights = np.zeros(_PARTICLES)
    times = np.array([moment.time for moment in episode.moments])
    sees, known, prefers, goal, reward = np.array(rows, float).transpose(1, 0, 2)
    places = np.array([step.believed for step in steps])
    return minds, Beliefs(labels, times, sees, known, prefers, goal, reward, places)


def _prior(rng: np.random.Generator) -> Minds:
    rewards = MOST_REWARD * (1 - rng.random((_PARTICLES, GOAL_LABELS)))
    return Minds(rng.integers(len(SETTINGS), size=_PARTICLES), rewards)


def _grateful(minds: Minds, episodes: Sequence[Episode], rng: np.random.Generator) -> Minds:
    log_weights = minds.gratitude(episodes)
    return minds[draw(normalized(log_weights), _PARTICLES, rng)] if log_weights.any() else minds


def follow_mind(episodes: Sequence[Episode], seed: int) -> Iterator[Beliefs]:
    """Filter one agent's episodes in turn. What each shows of its rewards carries to the next."""
    minds = _prior(rng := np.random.default_rng(seed))
    for episode in episodes:
        after, beliefs = _watch(minds, episode, list(_steps(episode, is_complete=False)), rng)
        if len(episode.goals) == 1:
            after = _refreshed(after, minds, episode.goals[0].label, rng)
        is_disturbed = episode.is_pushed or episode.interferers
        minds = _grateful(minds if is_disturbed else after, [episode], rng)
        yield beliefs


class POPKI(Rater):
    """Its priors are uniform, as in the paper, so it has nothing to train."""

    limits = (pushed,)

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        rng, beliefs = np.random.default_rng(self.seed), []
        minds = _prior(rng)
        for episode in revealed(familiarization, test):
            after, own = _watch(minds, episode, list(_steps(episode)), rng)
            if all(len(shown.goals) == 1 for shown in familiarization):
                after = _refreshed(after, minds, episode.goals[0].label, rng)
            minds = after if episode.bears_on(test) else minds
            beliefs.append(own)
        minds = _grateful(minds, familiarization, rng)
        steps = list(_steps(test))
        course = np.column_stack([[m.time for m in test.moments], _surprises(minds, test, steps)])
        breaches = [breach(leg, survey(leg)) for leg in test.legs]
        worst = test.legs[int(np.argmax(breaches))]
        labels = sorted({goal.label for goal in test.goals})
        preferences = dict(zip(labels, minds.favorites(labels).mean(axis=0).tolist(), strict=True))
        some = minds[rng.integers(_PARTICLES, size=10)]
        fresh = (step for step in steps if step.fresh)
        predicted = [step.plans.paths[k] for step in fresh for k in step.routes(some, test)]
        if max(breaches):
            course = np.vstack([course, shared_out(_SOLIDITY * max(breaches), worst, predicted)])
        beliefs.append(_watch(minds, test, steps, rng)[1])
        course = course[course[:, 0].argsort(kind="stable")]
        return Rating(float(course[:, 1].sum()), predicted, preferences, beliefs, course)
