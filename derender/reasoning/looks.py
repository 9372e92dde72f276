"""How unlike two things are, and which goals of a trial's videos are one thing."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender.state import Entity
from derender.state.labels import AGENT, to_lab

GOAL_LABELS = 8
#: Ids that a program hands out, which say nothing from one video to the next.
_NUMBERED = re.compile(r"(goal|agent|object|entity|thing)([_ -]?\d+)?|[a-z]?\d+", re.IGNORECASE)
_LIGHTNESS = np.array([0.5, 1, 1])  # Light and shade change it, so it counts for less.
_OTHER_COLOR = 30.0  # In CIELAB.
_OTHER_SHAPE, _OTHER_SIZE = 0.5, 0.7  # The second is for the logarithm of a ratio.
_TWINS, _STRANGERS, _NEVER = 0.45, 1.5, 1e3  # In `unlikeness`.


@dataclass(frozen=True)
class Look:
    id: str
    label: int
    shape: str | None
    color: tuple[int, int, int] | None
    size: float  # The side of a cube of its box's volume.

    @classmethod
    def of(cls, sightings: Sequence[Entity], scale: float = 1.0) -> Look:
        """The usual one among these."""
        some = sightings[:: len(sightings) // 9 + 1]
        usual = Counter((e.id, e.label, e.shape, e.color) for e in some).most_common(1)[0][0]
        return cls(*usual, float(np.median([math.prod(e.size) ** (1 / 3) for e in some])) / scale)

    @property
    def name(self) -> str | None:
        """Its id, if a user chose that."""
        return None if _NUMBERED.fullmatch(self.id) else self.id

    def color_gap(self, other: Look) -> float:
        """About 1 between colours that have different names. With no colours, labels decide."""
        if not (self.color and other.color):
            return 2.0 * (self.label != other.label)
        ours, theirs = to_lab([self.color, other.color])
        return float(np.linalg.norm((ours - theirs) * _LIGHTNESS)) / _OTHER_COLOR

    def has_other_shape(self, other: Look) -> bool:
        return bool(self.shape and other.shape and self.shape != other.shape)

    def size_gap(self, other: Look) -> float:
        return abs(math.log(max(self.size, 1e-9) / max(other.size, 1e-9)))

    def unlikeness(self, other: Look) -> float:
        """Names decide, if both have one. Two of one label are never quite strangers."""
        if self.name and other.name:
            return _NEVER * (self.name != other.name)
        gap = self.color_gap(other) + _OTHER_SHAPE * self.has_other_shape(other)
        gap += min(self.size_gap(other) / _OTHER_SIZE, 0.6)
        if self.label == other.label < AGENT:
            return _STRANGERS * math.tanh(gap / _STRANGERS) - 1e-6
        return gap + 0.4 * (self.label != other.label)


def are_twins(first: Look, second: Look) -> bool:
    return first.unlikeness(second) < _TWINS


def _sets_of_twins(looks: Sequence[Look]) -> list[int]:
    """For each, the first of them that it cannot be told from."""
    return [next(n for n, other in enumerate(looks) if are_twins(own, other)) for own in looks]


def _numbers(kinds: Sequence[Look]) -> list[int]:
    """Each keeps its label where it can, and otherwise takes a spare one while there are any."""
    spare = [n for n in range(1, GOAL_LABELS + 1) if n not in {kind.label for kind in kinds}]
    numbers: list[int] = []
    for kind in kinds:
        taken = kind.label in numbers or kind.label > GOAL_LABELS
        numbers.append(spare.pop(0) if taken and spare else min(kind.label, GOAL_LABELS))
    return numbers


def identify(videos: Sequence[Sequence[Look]]) -> list[list[int]]:
    """For each video's goals, numbers from 1 to 8 that stand for one thing through the trial.

    Videos that show the most goals are taken first, since what is seen together is distinct.
    """
    kinds: list[Look] = []
    found: dict[int, list[int]] = {}
    for video in sorted(range(len(videos)), key=lambda n: -len(videos[n])):
        firsts = _sets_of_twins(looks := videos[video])
        distinct = sorted(set(firsts))
        costs = [
            [looks[n].unlikeness(kind) for kind in kinds] + [_STRANGERS] * len(distinct)
            for n in distinct
        ]
        kind_of, known = {}, len(kinds)
        for first, column in zip(distinct, linear_sum_assignment(costs)[1], strict=True):
            kind_of[first] = int(column) if column < known else len(kinds)
            kinds += [looks[first]] * int(column >= known)
        found[video] = [kind_of[first] for first in firsts]
    numbers = _numbers(kinds)
    return [[numbers[kind] for kind in found[video]] for video in range(len(videos))]


def confusions(looks: Sequence[Look], numbers: Sequence[int]) -> Iterator[str]:
    """What to say of one video's goals that share a number."""
    for number in sorted(set(numbers)):
        ids = [look.id for look, own in zip(looks, numbers, strict=True) if own == number]
        if len(ids) > 1:
            yield f"the goals {' and '.join(ids)} cannot be told apart, so they count as one kind"
