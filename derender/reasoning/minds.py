"""Hypotheses about an agent: what each goal is worth to it, and what moving costs it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode

MOST_REWARD = 100.0
_GRATITUDE = 8.0  # Nats by which the highest reward for a sure helper is likelier than the lowest.


@dataclass(frozen=True, eq=False)
class Minds:
    settings: Array  # (n,): rows of the planner's `SETTINGS`.
    rewards: Array  # (n, 8): by label.

    def __getitem__(self, rows: Array) -> Minds:
        return Minds(self.settings[rows], self.rewards[rows])

    def values(self, episode: Episode, costs: Array) -> Array:
        """(n, options): reward less cost, from `costs` (settings, options). Staying is worth 0."""
        rewards = self.rewards[:, [goal.label - 1 for goal in episode.goals]]
        return np.insert(rewards, 0, 0, axis=1) - costs[self.settings]

    def gratitude(self, episodes: Sequence[Episode]) -> Array:
        """(n,): log weights, by which an agent comes to value its helpers and not its hinderers."""
        log_weights = np.zeros(len(self.rewards))
        for other in (goal for episode in episodes for goal in episode.interferers):
            ranks = self.rewards[:, other.label - 1].argsort().argsort() / len(self.rewards)
            log_weights += _GRATITUDE * other.favor * ranks
        return log_weights

    def favorites(self, labels: Sequence[int]) -> Array:
        """(n, len(labels)): whether each label is the one that a mind values most."""
        rewards = self.rewards[:, np.subtract(labels, 1)]
        return rewards == rewards.max(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Beliefs:
    """What is inferred over one scene. Arrays are (moments, goals), for goals with these labels."""

    labels: list[int]
    times: Array
    sees: Array
    knows: Array
    prefers: Array  # The probability that it values this goal the most.
    goal: Array  # The probability that it is going to this goal, if to any.
    reward: Array  # The posterior mean.
    places: Array  # (moments, goals, 3): where it believes each is. NaN for one that it saw go.


@dataclass(frozen=True)
class Violation:
    """What surprised a model the most."""

    entity: str
    frame: int
    kind: str


@dataclass(frozen=True, eq=False)
class Rating:
    surprise: float
    predicted: list[Array] = field(default_factory=list)  # Paths (n, 3), in the episode's frame.
    preferences: dict[int, float] = field(default_factory=dict)  # P(it is the favourite), by label.
    beliefs: list[Beliefs] = field(default_factory=list)  # For each video, the test last.
    course: Array | None = None  # (n, 2): times in the test's scene, and the surprise each adds.
    timeline: Array | None = None  # For each frame of the test.
    violation: Violation | None = None
    episodes: list[Episode] = field(default_factory=list)  # As they were rated, the test last.
    out_of_scope: str | None = None  # Why the model cannot address the trial.
    notes: list[str] = field(default_factory=list)


def normalized(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def draw(weights: Array, count: int, rng: np.random.Generator) -> Array:
    """Systematic sampling: rows in proportion to their weights, with the least noise."""
    stops = (np.arange(count) + rng.random()) / count
    return np.searchsorted(weights.cumsum(), stops).clip(0, len(weights) - 1)
