"""The motion of a solid: the prior that suits it, and its trajectory under that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE
from derender.fit.outline import OTHER_SHAPES, Outlines, unit_points
from derender.fit.problem import FROM_NEAR, fit
from derender.geometry import Camera
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.motions import priors
from derender.reconstruct.motions.contact import Surface
from derender.reconstruct.motions.search import RigidBody, angles_of, fit_poses
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.motions.trajectory import Trajectory, trace
from derender.reconstruct.shapes import head_factor
from derender.reconstruct.shapes.gravity import falling
from derender.reconstruct.shapes.movers import Mover, spaced_rows
from derender.reconstruct.shapes.poses import BEARING, OBLONG, SIZE, centers_of, sizes_of, values_at
from derender.reconstruct.shapes.solids import build, solid
from derender.track.outlines import are_whole, middles

_TUMBLING_ROUGHNESS = 0.01  # A share of an outline's extent.
_ORIENTATION_SPACING = 40.0  # Degrees between the orientations from which a tumbling fit starts.
_KEY_OUTLINES = 24  # Those to which every such orientation is fitted.
_SIZE_STD = 0.3  # Of the logs of its width and proportions, about those that one outline gave.
_SPINS = matrix_from_euler(0, np.arange(0, 90, 360 / 32))  # With the cube's, a cylinder's turns.
_DIRECTIONS = np.random.default_rng(0).normal(size=(3, 16))


def _solid(shape: str, size: Array, roughness: float = 0.0) -> RigidBody:
    """Its symmetries are the turns after which it reaches as far in each of some directions."""
    turns, points = (SYMMETRIES @ _SPINS[:, None]).reshape(-1, 3, 3), unit_points(shape) * size
    reaches = (points @ (turns.swapaxes(1, 2) @ _DIRECTIONS)).max(axis=1)
    is_symmetry = np.abs(reaches - reaches[0]).max(axis=1) < 1e-3 * size.max()
    return replace(RigidBody.solid(shape, size), symmetries=turns[is_symmetry], roughness=roughness)


def _guesses(camera: Camera, seen: Sightings, values: Array, outlines: Array) -> Array:
    """A rough centre for each outline by its apparent size, given the solid's `values` in some."""
    pixels, extents = middles(seen.outlines)
    gauge = np.median(camera.to_camera(centers_of(values))[..., 2] * middles(outlines)[1])
    # A part of an outline is too small to say how far away it is.
    depths = between(seen.times[seen.firsts], are_whole(seen.outlines), gauge / extents[:, None])
    return camera.position + camera.rays(pixels) * depths


def follow_upright(
    camera: CameraModel, mover: Mover, seen: Sightings, surfaces: Sequence[Surface]
) -> Trajectory:
    """Fit the trajectory of a solid that stays about upright, without heading cues."""
    values, shape = mover.model.values[0], mover.model.shape
    prior, heading = priors.TRANSLATING, mover.heading
    if shape == "cone" and mover.tilts:
        prior, heading = priors.ROCKING, camera.pinhole.euler[1]
    elif shape not in ROUND_SHAPES and (mover.turns or mover.tilts):
        yaws = (0, 30, 60) if not mover.is_oblong else (0, 45, 90, 135) if mover.turns else (0,)
        prior = priors.upright(yaws, mover.turns, mover.tilts)
    size, guesses = sizes_of(values[0]), _guesses(camera.pinhole, seen, values, mover.views)
    rest = np.eye(6)[priors.YAW] * heading
    fits = fit_poses(camera, _solid(shape, size), seen.outlines, rest, guesses, prior)
    return trace(camera.pinhole, shape, seen, fits, size, surfaces, mover.width_spread)


def _orientations(symmetries: Array, first: Array) -> Array:
    """Euler angles that cover all orientations of a body evenly, by farthest-point sampling."""
    angles = np.mgrid[-90:91:15, 0:360:15, 0:360:15].reshape(3, -1)
    pool, chosen = matrix_from_euler(*angles).reshape(-1, 9), [first]
    traces = np.full(len(pool), -1.0)
    while True:
        traces = np.maximum(traces, (pool @ (chosen[-1] @ symmetries).reshape(-1, 9).T).max(axis=1))
        if traces.min() > 1 + 2 * np.cos(np.radians(_ORIENTATION_SPACING)):
            return angles_of(np.array(chosen))
        chosen.append(pool[traces.argmin()].reshape(3, 3))


def _refitted_size(
    camera: CameraModel, shape: str, seen: Sightings, outlines: Array, values: Array
) -> Array:
    """The one size that suits some outlines, in which a tumbling solid has about these values."""
    views = are_whole(outlines)
    stds = np.full(10, FREE)
    stds[SIZE], stds[BEARING] = _SIZE_STD, FIXED
    stds[OBLONG] *= shape in ("cube", *OTHER_SHAPES)
    described = head_factor.carried(seen.descriptions, outlines[views])
    rules = head_factor.box_rule(camera.pinhole, [described], shape, False), *falling(shape, build)
    model = replace(solid(shape, values[None, views], stds), rules=rules)
    fitted = fit(camera, model, Outlines(outlines[None, views], _TUMBLING_ROUGHNESS), FROM_NEAR)
    return sizes_of(fitted.model.values[0, 0])


def follow_tumbling(
    camera: CameraModel,
    shape: str,
    seen: Sightings,
    frame: int,
    rest: Array,
    surfaces: Sequence[Surface],
) -> Trajectory:
    """Fit the trajectory of a solid that turns freely. `rest` are its values in one frame.

    All orientations are tried on a few key outlines, which then settle its size. Every outline
    starts from the key poses on either side of it.
    """
    anchor = int(np.searchsorted(seen.firsts, frame - seen.start, "right").clip(1) - 1)
    size, guesses = sizes_of(rest), _guesses(camera.pinhole, seen, rest, seen.outlines[anchor])
    body = _solid(shape, size, _TUMBLING_ROUGHNESS)
    keys = spaced_rows(seen.outlines, _KEY_OUTLINES)
    prior = priors.tumbling(_orientations(body.symmetries, build(rest)[0, :, :3] / size))
    poses = fit_poses(camera, body, seen.outlines[keys], np.zeros(6), guesses[keys], prior, True)[0]
    size = _refitted_size(camera, shape, seen, seen.outlines[keys], values_at(size, poses))
    after = np.searchsorted(keys, np.arange(len(guesses)))[:, None]
    nearest, prior = poses.take(after + (-1, 0), axis=0, mode="clip"), priors.NEAR_EITHER
    body = _solid(shape, size, _TUMBLING_ROUGHNESS)
    fits = fit_poses(camera, body, seen.outlines, nearest, guesses, prior, True)
    return trace(camera.pinhole, shape, seen, fits, size, surfaces, 1.0)
