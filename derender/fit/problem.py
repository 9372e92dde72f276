"""Fitting bodies to their evidence: with a fixed camera, or together with it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.lines import FloorFactor, LineFactor, Segments
from derender.fit.model import Model
from derender.fit.pins import Evidence, PinFactor
from derender.fit.solver import MOST_ITERATIONS, Factor, Linear, Solution, solve
from derender.geometry.rotation import Array

log = logging.getLogger(__name__)

#: Slacks: from a rough start; from a good one; and for `Edges`, the mask's stage and the image's.
FROM_AFAR, FROM_NEAR = (1, 0.35, 0.12, 0.04, 0.015, 0), (0.08, 0.02, 0)
TO_MASK, TO_EDGES = (1, 0.5, 0.25), (0.1, 0.05, 0.02, 0)
_MOST_VARIABLES = 1000  # Of one fit. Its memory grows with their square.
_UNSUITED = 10.0  # A body that costs more than this in one view has less say about the camera.


class Figure(NamedTuple):
    model: Model
    evidence: Evidence


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    solution: Solution

    @property
    def costs(self) -> Array:
        return self.solution.cost

    @property
    def occam(self) -> Array:
        """What each copy's freedom costs: how much the picture narrows its prior, as a log."""
        spreads = self.model.flat(np.minimum(self.model.spreads, 3 * self.model.limits))
        return np.log(self.solution.pivots * spreads**2 + (spreads == 0)).sum(axis=1) / 2

    @property
    def center_sigmas(self) -> Array:
        """(copies, views, pieces, 3): standard deviations along the world's axes."""
        slopes = self.model.linearized(self.model.values)[1][..., 3, :]
        covariance = self.solution.covariance(self.model.columns)[:, :, None]
        return np.sqrt(((slopes @ covariance) * slopes).sum(axis=-1).clip(0))


def _limits(model: Model) -> Array:
    return model.flat(model.limits * (model.spreads > 0))


def fit(
    camera: CameraModel,
    model: Model,
    evidence: Evidence,
    slacks: Sequence[float] = FROM_AFAR,
    iterations: int = MOST_ITERATIONS,
) -> Fitted:
    """Each copy of a model on its own, with the camera as it is."""
    factors = [PinFactor(evidence.name, model.columns, camera, model, evidence), *model.priors(0)]
    solution = solve(factors, model.flat(model.values), _limits(model), slacks, iterations)
    return Fitted(replace(model, values=solution.values[:, model.columns]), solution)


@dataclass(frozen=True, eq=False)
class Joint:
    camera: CameraModel
    figures: list[Figure]
    costs: dict[str, float]
    covariance: Array  # (7, 7): of the camera.

    @property
    def cost(self) -> float:
        return sum(self.costs.values())


def camera_factors(camera: CameraModel, lines: Segments) -> list[Factor]:
    """For a camera that is the first seven variables."""
    columns = np.arange(7)[None]
    strength = np.where(camera.spreads > 0, 1 / np.maximum(camera.spreads, 1e-9), 0)
    prior = Linear("camera", columns, np.diag(strength), strength * camera.usual)
    floor = [] if lines.floor is None else [FloorFactor(camera, lines.floor, columns)]
    return [prior, LineFactor(camera, lines, columns), *floor]


def fit_together(
    camera: CameraModel, figures: Sequence[Figure], lines: Segments, slacks: Sequence[float]
) -> Joint:
    """The camera and the bodies, each of which has one copy; or of a great many, a sample."""
    figures = figures[:: sum(own.model.columns.max() for own in figures) // _MOST_VARIABLES + 1]
    factors, start, limits = camera_factors(camera, lines), [camera.values], [camera.limits]
    firsts = []
    for model, evidence in figures:
        firsts.append(first := sum(map(len, start)))
        own = np.broadcast_to(np.arange(7), (model.values.shape[1], 7))
        columns = np.hstack([model.columns + first, own])
        limit = _UNSUITED * len(columns) ** 0.5
        factors += [
            PinFactor(evidence.name, columns, camera, model, evidence, limit),
            *model.priors(first),
        ]
        start.append(model.flat(model.values)[0])
        limits.append(_limits(model)[0])
    solution = solve(factors, np.concatenate(start)[None], np.concatenate(limits), slacks)
    log.debug("the fit of the camera and %d bodies stopped: %s", len(figures), solution.termination)
    fitted = [
        Figure(replace(model, values=solution.values[:, model.columns + first]), evidence)
        for first, (model, evidence) in zip(firsts, figures, strict=True)
    ]
    return Joint(
        replace(camera, values=solution.values[0, :7]),
        fitted,
        {name: float(cost[0]) for name, cost in solution.costs.items()},
        solution.covariance(np.arange(7)[None])[0, 0],
    )
