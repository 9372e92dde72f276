"""Surprising events, and how surprising a change of looks is."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.looks import Look

#: In nats. Anything may happen with this much surprise; and what has less than `ORDINARY` is so.
IMPOSSIBLE, ORDINARY = 12.0, 2.0
_OTHER_SHAPE = 8.0  # Less than impossible, since shapes are misread.
_SIZES, _COLORS = (0.18, 0.45), (0.7, 1.5)  # Gaps that are noise, and gaps that are certain.
_OUTLINES = 0.25, 0.5  # The same, for 1 less the IoU of two silhouettes.

Kind = Literal[
    "permanence", "appearance", "continuity", "solidity", "support", "constancy", "contact"
]


@dataclass(frozen=True, eq=False)
class Event:
    entity: str
    kind: Kind
    rows: Array  # Frames.
    costs: Array  # The surprise so far, at each of them.
    certainty: float

    @property
    def surprises(self) -> Array:
        return self.certainty * (self.costs.clip(ORDINARY, IMPOSSIBLE) - ORDINARY)


def between(values: Array | float, limits: tuple[float, float]) -> Array:
    """A cost that rises from nothing to impossible between two limits."""
    return np.asarray(np.interp(values, limits, (0, IMPOSSIBLE)))


def outline_cost(unlikeness: float) -> float:
    """For a thing of no known shape, from the least difference between its outlines."""
    return float(np.interp(unlikeness, _OUTLINES, (0, _OTHER_SHAPE)))


def change_cost(before: Look, after: Look, depths: tuple[float, float]) -> float:
    """A size has changed only if it has both in the scene and in the picture."""
    grown = math.log(max(after.size, 1e-9) / max(before.size, 1e-9))
    size = min(abs(grown), abs(grown - math.log(depths[1] / depths[0])))
    color = before.color_gap(after) if before.color and after.color else 0
    shape = _OTHER_SHAPE * before.has_other_shape(after)
    return max(float(between(size, _SIZES)), float(between(color, _COLORS)), shape)
