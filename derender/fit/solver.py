"""Gauss-Newton over named factors, for one problem or for many independent copies of one.

Values have the shape (copies, variables). A factor has rows, and each row reads a few variables.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_banded

from derender.geometry.rotation import Array

#: From residuals in standard deviations to their weights and their costs.
Loss = Callable[[Array], tuple[Array, Array]]
#: From values (copies, rows, m) to residuals (copies, rows, r) and their Jacobian (..., r, m),
#: whose leading axes need only broadcast.
Linearizer = Callable[[Array], tuple[Array, Array]]

#: Why a fit stopped: no copy's next step would gain anything, or it ran out of iterations.
Termination = Literal["converged", "iterations"]

_CONVERGED = 0.02  # A fall in cost. A step that promises less is a fifth of a standard deviation.
_CHAIN = 10  # A problem is one if its variables are this many times as many as a row spans.
_NUDGE = 1e-5
_PROBE_SPACING = 96  # Variables. Those of a chain that are this far apart are hardly correlated.
_EXACT = 500  # Variables. A shorter chain is probed one at a time.


def squared(residuals: Array) -> tuple[Array, Array]:
    return np.ones_like(residuals), residuals**2 / 2


def cauchy(width: ArrayLike) -> Loss:
    """Past `width` standard deviations, a residual pulls less and less."""

    square = np.square(width)

    def loss(residuals: Array) -> tuple[Array, Array]:
        ratio = 1 + residuals * residuals / square
        return 1 / ratio, square / 2 * np.log(ratio)

    return loss


def optional(penalty: float) -> Loss:
    """For what either holds or does not. Giving it up costs `penalty`."""

    def loss(residuals: Array) -> tuple[Array, Array]:
        held, given_up = np.exp(-(residuals**2) / 2), np.exp(-penalty)
        return held / (held + given_up), np.log((1 + given_up) / (held + given_up))

    return loss


def as_a_whole(loss: Loss, limit: float) -> Loss:
    """Residuals that err together: once they cost about `limit` in all, each counts for less."""

    def softened(residuals: Array) -> tuple[Array, Array]:
        weights, costs = loss(residuals)
        excess = costs.sum(axis=(1, 2), keepdims=True) / limit + 1e-9
        return weights / (1 + excess), costs * np.log1p(excess) / excess

    return softened if limit < np.inf else loss


@cache
def _nudges(count: int, free: tuple[int, ...] | None) -> Array:
    """None at all, and then one for each free value."""
    return _NUDGE * np.eye(count + 1)[[-1, *(range(count) if free is None else free)], :-1]


def differentiate(
    function: Callable[[Array], Array], values: Array, free: tuple[int, ...] | None = None
) -> tuple[Array, Array]:
    """A function of values (..., m) that takes any leading axes; its derivatives on a last axis.

    They are left at 0 for values that are not `free`.
    """
    count = values.shape[-1]
    nudges = _nudges(count, free)
    results = function(values + nudges.reshape(-1, *[1] * (values.ndim - 1), count))
    changes = (results[1:] - results[0]).reshape(len(nudges) - 1, results[0].size)
    return results[0], (changes.T @ nudges[1:] / _NUDGE**2).reshape(*results.shape[1:], count)


class Bound(NamedTuple):
    linearize: Linearizer
    loss: Loss = squared


class Factor(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def columns(self) -> Array:
        """(rows, m): the variables that each row reads."""

    def bind(self, values: Array, slack: float) -> Bound:
        """Settle what corresponds to what. `slack` falls from 1 to 0 as the fit closes in."""


@dataclass(frozen=True, eq=False)
class Linear:
    """The residuals `matrix @ values - target`."""

    name: str
    columns: Array
    matrix: Array
    target: ArrayLike = 0.0
    loss: Loss = squared

    def bind(self, values: Array, slack: float) -> Bound:
        def linearize(values: Array) -> tuple[Array, Array]:
            residuals = (self.matrix @ values[..., None])[..., 0] - self.target
            return residuals, self.matrix

        return Bound(linearize, self.loss)


class Banded(NamedTuple):
    """The curvature of a chain, as its diagonals."""

    bands: Array

    def solve(self, targets: Array) -> Array:
        return solve_banded((len(self.bands) // 2,) * 2, self.bands, targets, check_finite=False)


Curvature = Array | Banded


@dataclass(frozen=True, eq=False)
class Solution:
    values: Array
    costs: dict[str, Array]  # For each name, (copies,).
    curvature: Curvature  # If it is an array, (copies, n, n).
    termination: Termination

    @property
    def cost(self) -> Array:
        return np.sum(list(self.costs.values()), axis=0)

    def covariance(self, columns: Array) -> Array:
        """(copies, rows, m, m), of each row of variables. A fixed variable has almost none."""
        if not isinstance(self.curvature, Banded):
            return np.linalg.inv(self.curvature)[:, columns[:, :, None], columns[:, None]]
        # Probe many variables of a chain at once: only those near each other are correlated.
        count = self.curvature.bands.shape[1]
        spacing = count if count <= _EXACT else _PROBE_SPACING
        probes = np.arange(count)[:, None] % spacing == np.arange(spacing)
        inverse = self.curvature.solve(probes.astype(float))
        return inverse[columns[:, :, None], columns[:, None] % spacing][None]


class _Step(NamedTuple):
    change: Array
    gradient: Array
    curvature: Curvature

    @property
    def gain(self) -> float:
        """The greatest fall in cost that it promises any copy."""
        return float(-(self.change * self.gradient).sum(axis=1).min() / 2)


class _System:
    """The normal equations of some factors, each of which has its `columns`."""

    def __init__(self, columns: Sequence[Array], limits: Array) -> None:
        copies, count = self._shape = limits.shape
        self._free, first = limits > 0, np.arange(copies)[:, None] * count
        self._rows = np.concatenate([own.repeat(own.shape[1], axis=1).ravel() for own in columns])
        self._columns = np.concatenate([own.repeat(own.shape[1], 0).ravel() for own in columns])
        self._places = (first + np.concatenate([own.ravel() for own in columns])).ravel()
        self._cells = ((first + self._rows) * count + self._columns).ravel()
        self._kept = self._free[:, self._rows] & self._free[:, self._columns]
        # What nothing determines stays where it is, give or take its limit.
        self._damping = 1 / np.maximum(limits, 1e-6) ** 2
        self._reach = int(np.abs(self._rows - self._columns).max())

    def step(self, curvatures: Sequence[Array], pulls: Sequence[Array]) -> _Step:
        """From those of each factor's rows."""
        copies, count = self._shape
        entries, slopes = (
            np.concatenate([own.reshape(copies, -1) for own in parts], axis=1)
            for parts in (curvatures, pulls)
        )
        entries = (entries * self._kept).ravel()
        gradient = np.bincount(self._places, slopes.ravel(), copies * count).reshape(self._shape)
        gradient *= self._free
        if copies == 1 and count > _CHAIN * self._reach:
            cells = (self._reach + self._rows - self._columns) * count + self._columns
            bands = np.bincount(cells, entries, (2 * self._reach + 1) * count).reshape(-1, count)
            bands[self._reach] += self._damping[0]
            chain = Banded(bands)
            return _Step(-chain.solve(gradient[0])[None], gradient, chain)
        flat = np.bincount(self._cells, entries, copies * count**2).reshape(copies, -1)
        flat[:, :: count + 1] += self._damping
        dense = flat.reshape(copies, count, count)
        return _Step(-np.linalg.solve(dense, gradient[..., None])[..., 0], gradient, dense)


def solve(
    factors: Sequence[Factor],
    start: Array,
    limits: ArrayLike,
    slacks: Sequence[float],
    steps: int = 1,
    iterations: int = 3,
) -> Solution:
    """An iteration binds the factors and weighs their residuals, then takes `steps` steps.

    There is one for each of `slacks`, and the last is repeated until it converges, but at most
    `iterations` times. The costs are those of the values that are returned.
    No step moves a variable by more than its limit, so a limit of 0 fixes it.
    """
    values, limits = np.array(start, float), np.broadcast_to(np.asarray(limits, float), start.shape)
    system, reach = _System([factor.columns for factor in factors], limits), limits.clip(1e-9)
    schedule = [*slacks, *[slacks[-1]] * (iterations - 1)]
    for done, slack in enumerate(schedule, 1):
        bound = [factor.bind(values[:, factor.columns], slack) for factor in factors]
        costs: dict[str, Array] = {}
        weights = []
        for step in range(steps):
            curvatures, pulls = [], []
            for number, (factor, (linearize, loss)) in enumerate(zip(factors, bound, strict=True)):
                residuals, jacobian = linearize(values[:, factor.columns])
                if not step:
                    own, cost = loss(residuals)
                    costs[factor.name] = costs.get(factor.name, 0) + cost.sum(axis=(1, 2))
                    weights.append(own[..., None])
                weighted = (jacobian * weights[number]).swapaxes(-1, -2)
                curvatures.append(weighted @ jacobian)
                pulls.append(weighted @ residuals[..., None])
            change, _, curvature = found = system.step(curvatures, pulls)
            if not step and done >= len(slacks) and found.gain < _CONVERGED:
                return Solution(values + change, costs, curvature, "converged")
            if done == len(schedule):
                break
            values += change / (np.abs(change) / reach).max(axis=1, keepdims=True, initial=1)
    return Solution(values, costs, curvature, "iterations")
