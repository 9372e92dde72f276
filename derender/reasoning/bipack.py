"""BIPaCK: Bayesian inverse planning with core knowledge of physics (Shu et al., 2021)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from derender.files import read_json, validate, write_text
from derender.geometry.rotation import Array
from derender.reasoning.dtw import warped_distances
from derender.reasoning.episode import Episode, resample
from derender.reasoning.minds import GOAL_LABELS, MOST_REWARD, Minds, Rating, draw, normalized
from derender.reasoning.planner import SETTINGS, Plans, plan
from derender.reasoning.rater import Example, Rater
from derender.reasoning.world import survey

_BETA = 0.2
_PATH_POINTS = 60
_MINDS, _FITTING_MINDS, _SAMPLED_PATHS = 100_000, 30_000, 10
_REWARD_EDGES = np.geomspace(1, MOST_REWARD, 21)
_FLAT_SHARE = 0.1  # Of a fitted prior, kept flat so that no agent is impossible.

Share = Annotated[float, Field(gt=0, le=1)]


class Prior(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal["derender.bipack"] = "derender.bipack"
    version: Literal[1] = 1
    speed: float = Field(gt=0.01, lt=100)  # The training agents' mean, in m/s.
    settings: list[Share] = Field(min_length=len(SETTINGS), max_length=len(SETTINGS))
    #: Of 20 bins from 1 to 100, equal in log.
    rewards: list[Share] = Field(min_length=20, max_length=20)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Minds, Array]:
        """Minds, and the bin of each of their rewards."""
        settings, bins = (
            rng.choice(len(odds), shape, p=np.divide(odds, sum(odds)))
            for odds, shape in ((self.settings, (count,)), (self.rewards, (count, GOAL_LABELS)))
        )
        ratio = _REWARD_EDGES[1] / _REWARD_EDGES[0]
        return Minds(settings, _REWARD_EDGES[bins] * ratio ** rng.random(bins.shape)), bins


_planned: WeakKeyDictionary[Episode, dict[tuple[float, int], tuple[Plans, Array]]] = (
    WeakKeyDictionary()
)


def _compare(episode: Episode, speed: float, seed: int) -> tuple[Plans, Array]:
    """The episode's plans, and the distance from each of their paths to the observed one."""
    known = _planned.setdefault(episode, {})
    if (speed, seed) not in known:
        plans = plan(episode, survey(episode), episode.path[0], speed, seed)
        paths = np.array([resample(path, _PATH_POINTS) for path in plans.paths])
        known[speed, seed] = plans, warped_distances(paths, resample(episode.path, _PATH_POINTS))
    return known[speed, seed]


def _revealed(familiarization: Sequence[Episode], test: Episode) -> list[Episode]:
    """What the test's occluder hid is taken to be what the familiarization's did."""
    return [
        replace(episode, obstacles=test.obstacles)
        if episode.screened and test.screened
        else episode
        for episode in familiarization
    ]


def _log_likelihoods(minds: Minds, episodes: Sequence[Episode], speed: float, seed: int) -> Array:
    total = np.zeros(len(minds.settings))
    for episode in episodes:
        plans, distances = _compare(episode, speed, seed)
        total -= _BETA * distances[minds.routes(episode, plans)]
    return total


class BIPaCK(Rater):
    def __init__(self, prior: Prior, seed: int = 0) -> None:
        self.prior, self.seed = prior, seed
        self._minds = prior.sample(_MINDS, np.random.default_rng(seed))[0]

    @classmethod
    def load(cls, path: Path, seed: int = 0) -> BIPaCK:
        return cls(validate(Prior, read_json(path), path), seed)

    def save(self, path: Path) -> None:
        write_text(path, self.prior.model_dump_json() + "\n")

    @classmethod
    def train(cls, examples: Sequence[Example], seed: int = 0) -> BIPaCK:
        """Fit the prior to whole training trials by expectation-maximization."""
        speeds = [e.speed for example in examples for e in example if np.isfinite(e.speed)]
        speed = max(round(float(np.mean(speeds or [1])), 1), 0.1)
        flat = Prior(speed=speed, settings=[1] * len(SETTINGS), rewards=[1] * 20)
        minds, bins = flat.sample(_FITTING_MINDS, np.random.default_rng(seed))
        trials = [
            (
                normalized(
                    _log_likelihoods(
                        minds, [*_revealed(example[:-1], example[-1]), example[-1]], speed, seed
                    )
                ).astype(np.float32),
                sorted({goal.label - 1 for episode in example for goal in episode.goals}),
            )
            for example in examples
        ]
        settings, rewards = np.ones(len(SETTINGS)), np.ones(20)
        for _ in range(5):
            counts = np.zeros(len(settings)), np.zeros(len(rewards))
            by_setting, by_reward = settings[minds.settings], rewards[bins.T]
            for likelihoods, labels in trials:
                weights = likelihoods * by_setting * by_reward[labels].prod(axis=0)
                weights /= weights.sum()
                counts[0][:] += np.bincount(minds.settings, weights, len(settings))
                counts[1][:] += sum(np.bincount(bins[:, k], weights, len(rewards)) for k in labels)
            settings, rewards = (
                (1 - _FLAT_SHARE) * c / c.sum() + _FLAT_SHARE / len(c) for c in counts
            )
        return cls(
            Prior(
                speed=speed, settings=settings.round(5).tolist(), rewards=rewards.round(5).tolist()
            ),
            seed,
        )

    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        minds, speed = self._minds, self.prior.speed
        weights = normalized(
            _log_likelihoods(minds, _revealed(familiarization, test), speed, self.seed)
        )
        plans, distances = _compare(test, speed, self.seed)
        shares = np.bincount(minds.routes(test, plans), weights, len(plans.paths))
        routes = draw(shares, _SAMPLED_PATHS, np.random.default_rng(self.seed))
        labels = sorted({goal.label for goal in test.goals})
        preferences = dict(zip(labels, (weights @ minds.favorites(labels)).tolist(), strict=True))
        return Rating(
            float(distances[routes].mean()), [plans.paths[k] for k in routes], preferences
        )
