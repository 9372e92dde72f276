"""BIPaCK: Bayesian inverse planning with core knowledge of physics (Shu et al., 2021)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import softmax

from derender.geometry.rotation import Array
from derender.io.atomic import write_text
from derender.io.files import read_json, validate
from derender.reasoning.dtw import warped_distances
from derender.reasoning.episode import Episode, length, resample, revealed
from derender.reasoning.looks import GOAL_LABELS
from derender.reasoning.minds import MOST_REWARD, Minds, Rating, draw, normalized
from derender.reasoning.planner import SETTINGS, Plans, plan
from derender.reasoning.rater import Example, Rater
from derender.reasoning.scope import pushed, unseen_change
from derender.reasoning.solidity import breach
from derender.reasoning.terrain import survey
from derender.reasoning.timeline import shared_out

_BETA = 0.2
_PATH_POINTS, _SLACK = 60, 0.1
#: How far an agent misjudges a goal's cost and a route's, as shares of the least cost.
_CHOICE_NOISE, _ROUTE_NOISE = 0.08, 0.06
_SOLIDITY = 100.0  # The surprise of a path through a solid, more than that of a wrong goal.
_MINDS, _FITTING_MINDS, _SHOWN_PATHS = 40_000, 20_000, 10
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


@dataclass(frozen=True, eq=False)
class _Comparison:
    plans: Plans
    distances: Array  # From each route to the observed path.
    breach: float

    def route_odds(self, speed: float) -> Array:
        """(settings, routes): the log probability of each route, once its goal is chosen."""
        costs, options = self.plans.costs(speed), self.plans.options
        least = self.plans.best(speed)[0][:, options]
        logs = (least - costs) / (_ROUTE_NOISE * least + 1e-3)
        return logs - np.log(np.exp(logs) @ (options[:, None] == options))

    def fits(self, speed: float) -> Array:
        """(settings, options): the likelihood of the observed path, if that option is chosen."""
        own = self.plans.options[:, None] == np.arange(self.plans.options.max() + 1)
        return np.exp(self.route_odds(speed) - _BETA * self.distances) @ own + 1e-100


_compared: WeakKeyDictionary[Episode, _Comparison] = WeakKeyDictionary()


def _compare(episode: Episode) -> _Comparison:
    if episode not in _compared:
        plans = plan(episode, terrain := survey(episode))
        most = np.inf if episode.arrives else length(episode.path)
        paths = np.array([resample(path, _PATH_POINTS, most) for path in plans.paths])
        distances = warped_distances(paths, resample(episode.path, _PATH_POINTS), _SLACK)
        _compared[episode] = _Comparison(plans, episode.share * distances, breach(episode, terrain))
    return _compared[episode]


def _choices(minds: Minds, episode: Episode, speed: float) -> Array:
    """(minds, options): how likely each is. An agent misjudges costs a little."""
    costs = _compare(episode).plans.best(speed)[0]
    noise = _CHOICE_NOISE * costs[:, 1:].min(axis=1, keepdims=True) + 1e-3
    return softmax(minds.values(episode, costs) / noise[minds.settings], axis=1)


def _log_likelihoods(minds: Minds, episodes: Sequence[Episode], speed: float) -> Array:
    total = np.zeros(len(minds.settings))
    for leg in (leg for episode in episodes for leg in episode.legs):
        fits = _compare(leg).fits(speed)[minds.settings]
        total += np.log(np.einsum("mo,mo->m", _choices(minds, leg, speed), fits))
    return total


class BIPaCK(Rater):
    limits = (pushed, unseen_change)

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
                        minds, [*revealed(example[:-1], example[-1]), example[-1]], speed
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

    def _rate_leg(self, weights: Array, leg: Episode, stays: bool) -> tuple[float, list[Array]]:
        """The expected distance over goals, where that to a goal is a soft least over its routes.

        To this are added the odds against going, or against staying. Also gives likely paths.
        """
        minds, speed, compared = self._minds, self.prior.speed, _compare(leg)
        choices = weights[:, None] * _choices(minds, leg, speed)
        # (settings, options)
        shares = np.array([np.bincount(minds.settings, own, len(SETTINGS)) for own in choices.T]).T
        shares = shares + 1e-12
        chances = shares.sum(axis=0)
        distances = -np.log((shares * compared.fits(speed)).sum(axis=0) / chances) / _BETA
        done = slice(1) if stays else slice(1, None)
        surprise = np.average(distances[done], weights=chances[done])
        surprise -= leg.share * np.log(chances[done].sum()) / _BETA
        routes = shares[:, compared.plans.options] * np.exp(compared.route_odds(speed))
        drawn = draw(routes.sum(axis=0), _SHOWN_PATHS, np.random.default_rng(self.seed))
        return max(float(surprise), 0.0), [compared.plans.paths[route] for route in drawn]

    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        """The sum over the test's legs, and its worst breach of solidity."""
        minds = self._minds
        shown = [episode for episode in revealed(familiarization, test) if episode.bears_on(test)]
        log_weights = _log_likelihoods(minds, shown, self.prior.speed)
        weights = normalized(log_weights + minds.gratitude(familiarization))
        worst, courses, predicted = max(test.legs, key=lambda leg: _compare(leg).breach), [], []
        for leg in test.legs:
            surprise, paths = self._rate_leg(weights, leg, test.stays)
            surprise += _SOLIDITY * _compare(leg).breach * (leg is worst)
            courses.append(shared_out(surprise, leg, paths))
            predicted += paths
        labels = sorted({goal.label for goal in test.goals})
        preferences = dict(zip(labels, (weights @ minds.favorites(labels)).tolist(), strict=True))
        course = np.concatenate(courses)
        return Rating(float(course[:, 1].sum()), predicted, preferences, course=course)
