"""POPKI: inferring what an agent sees, knows and prefers (Chen et al.), by particle filtering."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode, resample, revealed
from derender.reasoning.minds import (
    GOAL_LABELS,
    MOST_REWARD,
    Beliefs,
    Minds,
    Rating,
    draw,
    normalized,
)
from derender.reasoning.planner import SETTINGS, Plans, plan
from derender.reasoning.rater import Rater
from derender.reasoning.solidity import breach
from derender.reasoning.terrain import survey

_PARTICLES = 20_000
_KNOWS_UNSEEN = 0.5
_SPREAD = 0.3  # Metres: of the Gaussian around the planned path.
_SPEED = 1.1
_SOLIDITY = 200.0  # The surprise of a path through a solid.
_MOVED = 0.08


def sightlines(episode: Episode) -> Array:
    """(moments, goals): whether a straight line joins the agent to the goal's centre or top."""
    targets = np.array(
        [g.center + (0, lift * g.size[1], 0) for g in episode.goals for lift in (0, 0.4)]
    )
    hits = [first_hit(m.opaque, m.agent, targets - m.agent) for m in episode.moments]
    return np.reshape(hits, (len(hits), -1, 2)).max(axis=2) >= 1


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
    plans: Plans  # From where the agent last saw a new goal.
    fresh: bool  # Whether they were made at this step.
    log_likelihoods: Array  # For each of their routes, less that of a perfect match.

    def routes(self, minds: Minds, episode: Episode, knows: Array | bool = True) -> Array:
        """Each mind's route of highest reward less cost, among the goals that it knows of."""
        costs, routes = self.plans.best(_SPEED)
        values = minds.values(episode, costs)
        values[:, 1:] = np.where(knows, values[:, 1:], -np.inf)
        return routes[minds.settings, values.argmax(axis=1)]


def _steps(episode: Episode) -> Iterator[_Step]:
    """The planned path advances as far as the agent has; waiting says nothing until the end."""
    sees, terrain = sightlines(episode), survey(episode)
    seen, place = np.zeros(len(episode.goals), bool), episode.path[0]
    plans, distance = plan(episode, terrain), 0.0
    for number, moment in enumerate(episode.moments):
        fresh, last = bool((sees[number] & ~seen).any()), number == len(episode.moments) - 1
        seen |= sees[number]
        stride = float(np.hypot(*(moment.agent - place)[::2]))
        if moved := stride > _MOVED:
            place, distance = moment.agent, distance + stride
        if fresh and distance:
            plans, distance = plan(replace(episode, path=place[None]), terrain), 0.0
        misses = _places_after(plans.paths, np.inf if last else distance) - moment.agent
        logs = -(misses**2).sum(axis=1) / (2 * _SPREAD**2)
        yield _Step(sees[number], plans, fresh or not number, logs * (moved or last))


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


class POPKI(Rater):
    """Its priors are uniform, as in the paper, so it has nothing to train."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _watch(
        self, minds: Minds, episode: Episode, steps: list[_Step], rng: np.random.Generator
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
            rows.append((step.sees, weights @ knows, weights @ minds.favorites(labels)))
            if 1 / (weights @ weights) < _PARTICLES / 10 or step is steps[-1]:
                kept = draw(weights, _PARTICLES, rng)
                minds, knows, routes, log_weights = (
                    minds[kept],
                    knows[kept],
                    routes[kept],
                    0 * log_weights,
                )
        times = np.array([moment.time for moment in episode.moments])
        return minds, Beliefs(labels, times, *np.array(rows, float).transpose(1, 0, 2))

    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        rng, beliefs = np.random.default_rng(self.seed), []
        rewards = MOST_REWARD * (1 - rng.random((_PARTICLES, GOAL_LABELS)))
        minds = Minds(rng.integers(len(SETTINGS), size=_PARTICLES), rewards)
        for episode in revealed(familiarization, test):
            before = minds
            minds, own = self._watch(minds, episode, list(_steps(episode)), rng)
            if all(len(shown.goals) == 1 for shown in familiarization):
                minds = _refreshed(minds, before, episode.goals[0].label, rng)
            beliefs.append(own)
        steps = list(_steps(test))
        # Sum out what the agent knows at first: every set of the goals that it has not yet seen.
        unseen = np.flatnonzero(~steps[0].sees)[:4]
        totals = []
        for flags in np.ndindex((2,) * len(unseen)):
            odds = np.where(flags, _KNOWS_UNSEEN, 1 - _KNOWS_UNSEEN).prod()
            knows, total = steps[0].sees.copy(), np.full(_PARTICLES, np.log(odds))
            knows[unseen] = flags
            for step in steps:
                knows |= step.sees
                if step.fresh:
                    routes = step.routes(minds, test, knows)
                total += step.log_likelihoods[routes]
            totals.append(total)
        surprise = _SOLIDITY * breach(test, survey(test))
        surprise -= float(np.logaddexp.reduce(totals).mean())
        labels = sorted({goal.label for goal in test.goals})
        preferences = dict(zip(labels, minds.favorites(labels).mean(axis=0).tolist(), strict=True))
        first = steps[0].plans
        sampled = steps[0].routes(minds[rng.integers(_PARTICLES, size=10)], test)
        beliefs.append(self._watch(minds, test, steps, rng)[1])
        return Rating(surprise, [first.paths[k] for k in sampled], preferences, beliefs)
