"""Gauss-Newton over named factors, for one problem or for many independent copies of one.

Values have the shape (copies, variables). A factor has rows, and each row reads a few variables.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.linalg import splu

from derender.geometry.rotation import Array

#: From residuals in standard deviations to their weights and their costs.
Loss = Callable[[Array], tuple[Array, Array]]
#: From values (copies, rows, m) to residuals (copies, rows, r) and their Jacobian (..., r, m).
Linearizer = Callable[[Array], tuple[Array, Array]]

_DENSE = 500  # More variables than this make a sparse problem.
_NUDGE = 1e-5
_PROBE_SPACING = 96  # Variables. Those of a chain that are this far apart are hardly correlated.


def squared(residuals: Array) -> tuple[Array, Array]:
    return np.ones_like(residuals), residuals**2 / 2


def cauchy(width: ArrayLike) -> Loss:
    """Past `width` standard deviations, a residual pulls less and less."""

    def loss(residuals: Array) -> tuple[Array, Array]:
        excess = (residuals / width) ** 2
        return 1 / (1 + excess), np.square(width) / 2 * np.log1p(excess)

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

    return softened


def differentiate(
    function: Callable[[Array], Array], values: Array, free: Array | slice = slice(None)
) -> tuple[Array, Array]:
    """A function of values (..., m) that takes any leading axes; its derivatives on a last axis.

    They are left at 0 for values that are not `free`.
    """
    count = values.shape[-1]
    nudges = np.vstack([np.zeros(count), _NUDGE * np.eye(count)[free]])
    results = function(values + nudges.reshape(-1, *[1] * (values.ndim - 1), count))
    slopes = np.zeros((count, *results.shape[1:]))
    slopes[free] = (results[1:] - results[0]) / _NUDGE
    return results[0], np.moveaxis(slopes, 0, -1)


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
            return residuals, np.broadcast_to(self.matrix, (*residuals.shape, values.shape[-1]))

        return Bound(linearize, self.loss)


@dataclass(frozen=True, eq=False)
class Solution:
    values: Array
    costs: dict[str, Array]  # For each name, (copies,): before the last step.
    curvature: Array  # (copies, n, n); or sparse (n, n).

    @property
    def cost(self) -> Array:
        return np.sum(list(self.costs.values()), axis=0)

    def covariance(self, columns: Array) -> Array:
        """(copies, rows, m, m), of each row of variables. A fixed variable has almost none."""
        if not sparse.issparse(self.curvature):
            return np.linalg.inv(self.curvature)[:, columns[:, :, None], columns[:, None]]
        # Probe many variables of a chain at once: only those near each other are correlated.
        count = self.curvature.shape[0]
        probes = np.arange(count)[:, None] % _PROBE_SPACING == np.arange(_PROBE_SPACING)
        inverse = splu(self.curvature, "NATURAL").solve(probes.astype(float))
        return inverse[columns[:, :, None], columns[:, None] % _PROBE_SPACING][None]


def _step(blocks: Sequence[tuple[Array, Array, Array]], limits: Array) -> tuple[Array, Array]:
    """The step, and the curvature, from each factor's columns, curvatures and gradients."""
    copies, count = limits.shape
    free, first = limits > 0, np.arange(copies)[:, None] * count
    rows = np.concatenate([np.repeat(c, c.shape[1], axis=1).ravel() for c, _, _ in blocks])
    columns = np.concatenate([np.tile(c, c.shape[1]).ravel() for c, _, _ in blocks])
    entries = np.hstack([curvature.reshape(copies, -1) for _, curvature, _ in blocks])
    places = first + np.concatenate([own.ravel() for own, _, _ in blocks])
    pulls = np.hstack([gradient.reshape(copies, -1) for _, _, gradient in blocks])
    gradient = np.bincount(places.ravel(), pulls.ravel(), limits.size).reshape(limits.shape) * free
    # What nothing determines stays where it is, give or take its limit.
    damping = 1 / np.maximum(limits, 1e-6) ** 2
    if count > _DENSE and copies == 1:
        kept = entries[0] * free[0, rows] * free[0, columns]
        matrix = sparse.csc_array((kept, (rows, columns)), (count, count))
        matrix = sparse.csc_array(matrix + sparse.diags_array(damping[0]))
        return -splu(matrix, "NATURAL").solve(gradient[0])[None], matrix
    cells = (first + rows) * count + columns
    dense = np.bincount(cells.ravel(), entries.ravel(), copies * count**2).reshape(-1, count, count)
    dense = dense * (free[:, None] & free[..., None]) + np.eye(count) * damping[:, None]
    return -np.linalg.solve(dense, gradient[..., None])[..., 0], dense


def solve(
    factors: Sequence[Factor],
    start: Array,
    limits: ArrayLike,
    slacks: Sequence[float],
    steps: int = 1,
) -> Solution:
    """For each of `slacks`, bind the factors and weigh their residuals, then take `steps` steps.

    No step moves a variable by more than its limit, so a limit of 0 fixes it.
    """
    values, limits = np.array(start, float), np.broadcast_to(np.asarray(limits, float), start.shape)
    for slack in slacks:
        bound = [factor.bind(values[:, factor.columns], slack) for factor in factors]
        costs: dict[str, Array] = defaultdict(lambda: np.zeros(len(start)))
        weights = []
        for step in range(steps):
            blocks = []
            for number, (factor, (linearize, loss)) in enumerate(zip(factors, bound, strict=True)):
                residuals, jacobian = linearize(values[:, factor.columns])
                if not step:
                    own, cost = loss(residuals)
                    costs[factor.name] += cost.sum(axis=(1, 2))
                    weights.append(own[..., None])
                weighted = (jacobian * weights[number]).swapaxes(-1, -2)
                blocks.append(
                    (factor.columns, weighted @ jacobian, weighted @ residuals[..., None])
                )
            change, curvature = _step(blocks, limits)
            excess = (np.abs(change) / np.maximum(limits, 1e-9)).max(axis=1, keepdims=True)
            values += change / np.maximum(excess, 1)
    return Solution(values, dict(costs), curvature)
