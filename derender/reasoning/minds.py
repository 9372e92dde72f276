"""Hypotheses about an agent: what each goal is worth to it, and what moving costs it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode
from derender.reasoning.planner import Plans

GOAL_LABELS = 8
MOST_REWARD = 100.0


@dataclass(frozen=True, eq=False)
class Minds:
    settings: Array  # (n,): rows of the planner's `SETTINGS`.
    rewards: Array  # (n, 8): by label.

    def __getitem__(self, rows: Array) -> Minds:
        return Minds(self.settings[rows], self.rewards[rows])

    def choices(self, episode: Episode, plans: Plans, known: Array | bool = True) -> Array:
        """Each mind's option of highest reward less cost, among the goals that it knows of."""
        rewards = self.rewards[:, [goal.label - 1 for goal in episode.goals]]
        values = np.where(known, rewards - plans.costs[self.settings, 1:], -np.inf)
        return np.where(values.max(axis=1) > 0, values.argmax(axis=1) + 1, 0)

    def routes(self, episode: Episode, plans: Plans, known: Array | bool = True) -> Array:
        return plans.routes[self.settings, self.choices(episode, plans, known)]

    def favorites(self, labels: Sequence[int]) -> Array:
        """(n, len(labels)): whether each label is the one that a mind values most."""
        rewards = self.rewards[:, np.subtract(labels, 1)]
        return rewards == rewards.max(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities over one video's course. Columns are its goals, whose `labels` these are."""

    labels: list[int]
    times: Array
    sees: Array
    knows: Array
    prefers: Array


@dataclass(frozen=True, eq=False)
class Rating:
    surprise: float
    predicted: list[Array]  # Paths (n, 3) that the model expected.
    preferences: dict[int, float] = field(default_factory=dict)  # P(it is the favourite), by label.
    beliefs: list[Beliefs] = field(default_factory=list)  # For each video, the test last.


def normalized(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def draw(weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Systematic sampling: rows in proportion to their weights, with the least noise."""
    stops = (np.arange(count) + rng.random()) / count
    return np.searchsorted(weights.cumsum(), stops).clip(0, len(weights) - 1)
