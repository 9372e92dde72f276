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

from derender.fit import normal
from derender.geometry.rotation import Array

#: From residuals in standard deviations to their weights and their costs.
Loss = Callable[[Array], tuple[Array, Array]]
#: From values (copies, rows, m) to residuals (copies, rows, r) and their Jacobian (..., r, m),
#: whose leading axes need only broadcast.
Linearizer = Callable[[Array], tuple[Array, Array]]

#: Why a fit stopped: no copy's next step would gain anything, or it ran out of iterations.
Termination = Literal["converged", "iterations"]

_CONVERGED = 0.02  # A fall in cost. A step that promises less is a fifth of a standard deviation.
_STEP_SHARES = 1.0, 0.25
MOST_ITERATIONS = 5
_NUDGE = 1e-5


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


def remembering(linearize: Linearizer) -> Linearizer:
    """Keep the last result: a step is tried at the values where the next iteration begins."""
    last: dict[bytes, tuple[Array, Array]] = {}

    def remembered(values: Array) -> tuple[Array, Array]:
        if (key := values.tobytes()) not in last:
            last.clear()
            last[key] = linearize(values)
        return last[key]

    return remembered


class Bound(NamedTuple):
    """A factor whose correspondences are settled."""

    residuals: Callable[[Array], Array]
    linearize: Linearizer
    loss: Loss = squared

    @classmethod
    def numerically(cls, residuals: Callable[[Array], Array], loss: Loss) -> Bound:
        """With a Jacobian by finite differences."""
        return cls(residuals, lambda values: differentiate(residuals, values), loss)

    def cost(self, values: Array) -> Array:
        return self.loss(self.residuals(values))[1].sum(axis=(1, 2))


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
        def residuals(values: Array) -> Array:
            return (self.matrix @ values[..., None])[..., 0] - self.target

        return Bound(residuals, lambda values: (residuals(values), self.matrix), self.loss)


@dataclass(frozen=True, eq=False)
class Solution:
    values: Array
    costs: dict[str, Array]  # For each name, (copies,).
    eliminated: Array  # The curvature, as `normal.eliminate` leaves it.
    termination: Termination

    @property
    def cost(self) -> Array:
        return np.asarray(sum(self.costs.values()))

    @property
    def pivots(self) -> Array:
        """(copies, n). Their product is the determinant of the curvature."""
        return self.eliminated[..., 0]

    def covariance(self, columns: Array) -> Array:
        """(copies, rows, m, m), of each row of variables, which a factor must read together.

        A fixed variable has almost none.
        """
        ours, theirs = columns[:, :, None], columns[:, None]
        return normal.inverse(self.eliminated)[:, np.maximum(ours, theirs), np.abs(ours - theirs)]


def _normal_equations(
    factors: Sequence[Factor],
    linearized: Sequence[tuple[Array, Array, Array]],
    limits: Array,
    reach: int,
) -> tuple[Array, Array]:
    """The curvature and the gradient, from each factor's residuals, Jacobian and weights."""
    curvature, gradient = np.zeros((*limits.shape, reach + 1)), np.zeros(limits.shape)
    for factor, (residuals, jacobian, weights) in zip(factors, linearized, strict=True):
        if jacobian.shape[:-1] != residuals.shape:
            jacobian = np.broadcast_to(jacobian, (*residuals.shape, jacobian.shape[-1]))
        normal.accumulate(curvature, gradient, limits, factor.columns, residuals, jacobian, weights)
    return curvature, gradient


def _descend(
    factors: Sequence[Factor], bound: Sequence[Bound], values: Array, step: Array, cost: Array
) -> tuple[Array, Array]:
    """Backtracking line search. Returns the new values, and how far each copy's cost has fallen.

    A copy whose cost no share of the step lowers stays where it is.
    """
    best, gain = values.copy(), np.zeros(len(values))
    for share in _STEP_SHARES:
        trial = values + share * step
        pairs = zip(factors, bound, strict=True)
        fall = cost - sum(each.cost(trial[:, factor.columns]) for factor, each in pairs)
        accepted = (gain == 0) & (fall > 0)
        best[accepted], gain[accepted] = trial[accepted], fall[accepted]
        if ((gain > 0) | (fall > -_CONVERGED)).all():
            break
    return best, gain


def solve(
    factors: Sequence[Factor],
    start: Array,
    limits: ArrayLike,
    slacks: Sequence[float],
    iterations: int = MOST_ITERATIONS,
) -> Solution:
    """An iteration binds the factors, and takes a Gauss-Newton step if that lowers their cost.

    There is one for each of `slacks`, and the last is repeated until every copy has converged, but
    at most `iterations` times. The costs are those of the values that are returned, within
    the last small gain.
    No step moves a variable by more than its limit, so a limit of 0 fixes it.
    """
    values, limits = np.array(start, float), np.broadcast_to(np.asarray(limits, float), start.shape)
    schedule, steepest = [*slacks, *[slacks[-1]] * (iterations - 1)], 1 / limits.clip(1e-9)
    is_settled = np.zeros(len(values), bool)
    reach = max(int(np.ptp(factor.columns, axis=1).max(initial=0)) for factor in factors)
    for done, slack in enumerate(schedule, 1):
        costs: dict[str, Array] = {}
        bound, linearized = [], []
        for factor in factors:
            bound.append(factor.bind(read := values[:, factor.columns], slack))
            residuals, jacobian = bound[-1].linearize(read)
            weights, cost = bound[-1].loss(residuals)
            costs[factor.name] = costs.get(factor.name, 0) + cost.sum(axis=(1, 2))
            linearized.append((residuals, jacobian, weights))
        curvature, gradient = _normal_equations(factors, linearized, limits, reach)
        step, is_last_slack = normal.eliminate(curvature, gradient, limits), done >= len(slacks)
        if is_last_slack:
            is_settled |= -(step * gradient).sum(axis=1) / 2 < _CONVERGED
            if done == len(schedule) and not is_settled.all():
                return Solution(values, costs, curvature, "iterations")
        step /= np.abs(step * steepest).max(axis=1, keepdims=True, initial=1)
        values, gain = _descend(factors, bound, values, step, np.asarray(sum(costs.values())))
        if is_settled.all():
            break
        is_settled |= is_last_slack & (gain < _CONVERGED)
    return Solution(values, costs, curvature, "converged")
