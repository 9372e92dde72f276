"""Which solid the agent is, and fits of it to single outlines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import AGENT_SHAPES, shape_points
from derender.solve import contact, solids
from derender.solve.edges import WITHIN
from derender.solve.follow import Glimpse
from derender.solve.solids import ASPECT, CENTER, FIXED, PITCH, USUAL_WIDTH, WIDTH

_ASPECTS = {"cube": (1.0, 0.02), "sphere": (1.0, 0.02), "cone": (1.2, 0.15)}  # Usual; spread.
POINTS = {shape: shape_points(shape, 24) for shape in AGENT_SHAPES}
_FREEDOM = {"cube": 3.0, "sphere": 0.0, "cone": 2.0}  # What its extra angles cost a shape.
WIDTH_SPREAD = 0.1
_TILTED = 2.0  # What a fit that starts from a tilt costs.


def upright_poses(camera: Camera, outlines: Array, width: float, aspect: float) -> Array:
    """Upright poses at the depth that the outlines' size suggests."""
    pixels, extents = solids.middles(outlines)
    depths = camera.fx * 1.15 * width * max(aspect, 1) / extents[:, None]
    poses = np.zeros((len(outlines), 8))
    poses[:, CENTER] = camera.position + camera.rays(pixels) * depths
    poses[:, [WIDTH, ASPECT]] = np.log([width, aspect])
    return poses


def best_of(
    camera: Camera, shape: str, outlines: Array, starts: Array, turns: ArrayLike, spreads: ArrayLike
) -> solids.Fit:
    """Start from each of some `turns` (n, 3), and keep the best fit for each outline."""
    count, turns = len(starts), np.asarray(turns)
    usual = np.repeat(starts, len(turns), axis=0)
    usual[:, PITCH:] += np.tile(turns, (count, 1))
    fit = solids.fit_solids(camera, POINTS[shape], outlines.repeat(len(turns), 0), usual, spreads)
    costs = fit.costs.reshape(count, -1) + _TILTED * turns[:, ::2].any(axis=1)
    best = costs.argmin(axis=1) + np.arange(count) * len(turns)
    return solids.Fit(fit.poses[best], costs.min(axis=1), fit.covariances[best], fit.misfits[best])


def fit_freely(
    camera: Camera, shape: str, outlines: Array, starts: Array, aspect: float
) -> solids.Fit:
    """With no heading to go by. `aspect` is the spread of the log of height over width."""
    turns, angles = {
        "cube": ([(0, 0, 0), (0, 30, 0), (0, 60, 0)], (10, 60, 10)),
        "sphere": ([(0, 0, 0)], (FIXED,) * 3),
        "cone": ([(0, camera.euler[1], roll) for roll in (0, -30, 30)], (6, FIXED, 12)),
    }[shape]
    return best_of(camera, shape, outlines, starts, turns, (1, 1, 1, FIXED, aspect, *angles))


def are_whole(outlines: Array) -> Array:
    shares = (outlines[..., 4] != WITHIN).mean(axis=1)
    return shares >= min(0.85, np.quantile(shares, 0.8))


def choose_shape(
    camera: Camera, outlines: Array, surfaces: Sequence[contact.Surface] = ()
) -> tuple[str, solids.Fit]:
    """The shape that best fits some whole outlines, at the usual width.

    Blur makes a sphere look like a smaller cube, so with `surfaces`, the size at which each
    shape would rest on them counts too.
    """
    outlines = outlines[are_whole(outlines)]
    outlines = outlines[:: len(outlines) // 16 + 1]
    fits = {
        shape: fit_freely(
            camera, shape, outlines, upright_poses(camera, outlines, USUAL_WIDTH, aspect), spread
        )
        for shape, (aspect, spread) in _ASPECTS.items()
    }
    costs = {shape: np.median(fit.costs) + _FREEDOM[shape] for shape, fit in fits.items()}
    for shape, fit in fits.items() if surfaces else ():
        clear = contact.clearances(surfaces, solids.offsets_of(POINTS[shape], fit.poses))
        scales = contact.resting_scales(camera, surfaces, fit.poses[:, CENTER], clear)
        costs[shape] += (np.log(contact.common_scale(scales, WIDTH_SPREAD)) / WIDTH_SPREAD) ** 2
    return min(fits.items(), key=lambda item: costs[item[0]])


def standing_height(camera: Camera, glimpses: Mapping[int, Glimpse]) -> float:
    """How far the camera is above where an agent of the usual width starts."""
    outlines = np.array([glimpse.outline for glimpse in glimpses.values()], float)
    shape, fit = choose_shape(camera, outlines[are_whole(outlines)][:8])
    lowest = fit.poses[:, 1] + solids.offsets_of(POINTS[shape], fit.poses)[..., 1].min(axis=1)
    return float(camera.position[1] - np.median(lowest))
