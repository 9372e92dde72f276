"""A body as the solver sees it: some numbers, the solids that they make, and priors on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from derender.fit.solver import (
    Bound,
    Factor,
    Linear,
    Linearizer,
    Loss,
    cauchy,
    differentiate,
    remembering,
    squared,
)
from derender.geometry import Box
from derender.geometry.rotation import Array

#: A prior's spread. The first leaves a value to the picture, and the second holds it where it is.
FREE, FIXED = np.inf, 0.0
_PRIOR_WIDTH = 3.0  # Standard deviations. Past this the picture overrules a prior.


def frames_of(centers: Array, sizes: Array, axes: Array) -> Array:
    """Affine maps (..., 3, 4) that carry the cube [-0.5, 0.5]^3 onto boxes."""
    return np.concatenate([axes * sizes[..., None, :], centers[..., None]], axis=-1)


def box_of(frame: Array) -> Box:
    size = np.array([math.hypot(*axis) for axis in frame.T[:3].tolist()])
    return Box(frame[:, 3], size, frame[:, :3] / size)


@dataclass(frozen=True, eq=False)
class Rule:
    """A prior on several values at once: a function from them to residuals."""

    name: str
    function: Callable[..., Array]
    loss: Loss = squared
    every_view: bool = False
    loosening: float = 0.0  # By how many times its spread is wider at the start of a fit.
    data: Array | None = None  # (copies, views, k): the function's second argument, if it has one.

    def __getitem__(self, copies: Array) -> Rule:
        return self if self.data is None else replace(self, data=self.data[copies])


class _RuleFactor:
    def __init__(self, rule: Rule, columns: Array, free: tuple[int, ...]) -> None:
        self.name, self.columns, self._rule = rule.name, columns, rule
        data = () if rule.data is None else (rule.data,)
        self._linearize = remembering(
            lambda values: differentiate(lambda v: rule.function(v, *data), values, free)
        )

    def bind(self, values: Array, slack: float) -> Bound:
        def linearize(values: Array) -> tuple[Array, Array]:
            residuals, jacobian = self._linearize(values)
            return residuals / spread, jacobian / spread

        spread = 1 + slack * self._rule.loosening
        return Bound(lambda values: self._linearize(values)[0] / spread, linearize, self._rule.loss)


@dataclass(frozen=True, eq=False)
class Model:
    """`values`, `usual` and `spreads` are (copies, views, m). Copies are rival hypotheses, or
    unrelated bodies. Views are moments of one body, and have their first `shared` values in common.
    """

    shape: str
    build: Callable[[Array], Array]  # From values (..., m) to frames (..., pieces, 3, 4).
    shared: int
    values: Array
    usual: Array
    spreads: Array
    limits: Array  # (m,): the largest steps.
    rules: tuple[Rule, ...] = ()
    derive: Linearizer | None = None  # `build` with its derivatives, if they are known.

    def __post_init__(self) -> None:
        for name in ("usual", "spreads"):
            if (own := getattr(self, name)).shape != self.values.shape:
                object.__setattr__(self, name, np.broadcast_to(own, self.values.shape))

    def __getitem__(self, copies: ArrayLike) -> Model:
        rows = np.atleast_1d(copies)
        own = {name: getattr(self, name)[rows] for name in ("values", "usual", "spreads")}
        return replace(self, rules=tuple(rule[rows] for rule in self.rules), **own)

    def without(self, name: str) -> Model:
        """The same model, but for its rules of this name."""
        return replace(self, rules=tuple(rule for rule in self.rules if rule.name != name))

    @staticmethod
    def joined(models: Sequence[Model]) -> Model:
        """The copies of some models of one kind, whose rules have no data."""
        values, usual, spreads = map(
            np.concatenate, zip(*((m.values, m.usual, m.spreads) for m in models), strict=True)
        )
        return replace(models[0], values=values, usual=usual, spreads=spreads)

    def linearized(self, values: Array) -> tuple[Array, Array]:
        """The frames, and on a further axis their derivatives by the values that are free."""
        return self.derive(values) if self.derive else differentiate(self.build, values, self.free)

    def boxes(self) -> list[Box]:
        """Those of the first copy, in its first view."""
        return [box_of(frame) for frame in self.build(self.values[0, 0])]

    @cached_property
    def free(self) -> tuple[int, ...]:
        """The values that may change in some copy or view."""
        return tuple(np.flatnonzero((self.spreads > 0).any(axis=(0, 1))).tolist())

    @cached_property
    def columns(self) -> Array:
        """(views, m): where each value is among the model's variables."""
        _, views, count = self.values.shape
        own = np.arange(count) >= self.shared
        return np.arange(count) + own * (count - self.shared) * np.arange(views)[:, None]

    def flat(self, values: Array) -> Array:
        """From (copies, views, m) to (copies, variables)."""
        own = values[..., self.shared :].reshape(len(values), -1)
        return np.hstack([values[:, 0, : self.shared], own])

    def priors(self, first: int) -> list[Factor]:
        """Its factors, if its variables start at `first`."""
        columns = self.columns + first
        strength = np.where(self.spreads > 0, 1 / np.maximum(self.spreads, 1e-9), 0)
        strength[:, 1:, : self.shared] = 0
        matrix = strength[..., None] * np.eye(strength.shape[-1])
        factors: list[Factor] = [
            Linear("prior", columns, matrix, strength * self.usual, cauchy(_PRIOR_WIDTH))
        ]
        return factors + [
            _RuleFactor(rule, columns if rule.every_view else columns[:1], self.free)
            for rule in self.rules
        ]
