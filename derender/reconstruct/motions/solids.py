"""The motion of a solid: the prior that suits it, and its trajectory under that."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE
from derender.fit.outline import OTHER_SHAPES, unit_points
from derender.fit.problem import FROM_NEAR, fit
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
from derender.reconstruct.shapes.solids import build, evidence_of, solid
from derender.track.outlines import are_whole

_ROUGHNESS = 0.01  # Of a tumbling solid's outline, as a share of its extent.
_ORIENTATION_SPACING = 40.0  # Degrees between the orientations from which a tumbling fit starts.
_KEY_OUTLINES = 24  # Those to which every such orientation is fitted.
_SIZE_STD = 0.3  # Of the logs of its width and proportions, about those that one outline gave.
_SPINS = matrix_from_euler(0, np.arange(0, 90, 360 / 32))  # With the cube's, a cylinder's turns.
_DIRECTIONS = np.random.default_rng(0).normal(size=(3, 16))


def _solid(shape: str, size: Array, seen: Sightings, falls: bool = False) -> RigidBody:
    """A solid as a rigid body.

    Its symmetries are the turns after which it reaches as far in each of some directions.
    """
    turns, points = (SYMMETRIES @ _SPINS[:, None]).reshape(-1, 3, 3), unit_points(shape) * size
    directions = (turns.swapaxes(1, 2) @ _DIRECTIONS).transpose(1, 0, 2).reshape(3, -1)
    reaches = (points @ directions).max(axis=0).reshape(len(turns), -1)
    is_symmetry = np.abs(reaches - reaches[0]).max(axis=1) < 1e-3 * size.max()
    pieces, described = np.diag([*size, 0])[None, :3], seen.descriptions if shape == "other" else ()
    return RigidBody(shape, pieces, _ROUGHNESS * falls, turns[is_symmetry], falls, described)


def follow_upright(
    camera: CameraModel, mover: Mover, seen: Sightings, surfaces: Sequence[Surface]
) -> Trajectory:
    """Fit the trajectory of a solid that stays about upright, without heading cues."""
    values, shape = mover.model.values[0], mover.model.shape
    size, is_angular = sizes_of(values[0]), shape not in ROUND_SHAPES
    yaws = (0, 45, 90, 135) if mover.is_oblong else (0, 30, 60)
    turns = is_angular and (mover.turns or (mover.tilts and not mover.is_oblong))
    tilts = is_angular and mover.tilts
    prior = priors.upright(mover.heading + np.array(yaws if turns else [0]), turns, tilts)
    if shape == "cone" and mover.tilts:
        prior = priors.rocking(camera.pinhole.euler[1])
    guesses = seen.guesses(camera.pinhole, centers_of(values), mover.views)
    fits = fit_poses(camera, _solid(shape, size, seen), seen.outlines, guesses, prior)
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
    fitted = fit(camera, model, evidence_of(shape, outlines[None, views], _ROUGHNESS), FROM_NEAR)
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
    starts from the two key poses on either side of it.
    """
    anchor = int(np.searchsorted(seen.firsts, frame - seen.start, "right").clip(1) - 1)
    size = sizes_of(rest)
    guesses = seen.guesses(camera.pinhole, centers_of(rest), seen.outlines[anchor])
    body, keys = _solid(shape, size, seen, True), spaced_rows(seen.outlines, _KEY_OUTLINES)
    prior = priors.tumbling(_orientations(body.symmetries, build(rest)[0, :, :3] / size))
    poses = fit_poses(camera, body, seen.outlines[keys], guesses[keys], prior).poses
    size = _refitted_size(camera, shape, seen, seen.outlines[keys], values_at(size, poses))
    after = np.searchsorted(keys, np.arange(len(guesses)))[:, None]
    nearest = poses.take(after + (-2, -1, 0, 1), axis=0, mode="clip")
    body, prior = _solid(shape, size, seen, True), priors.tumbling(np.zeros((4, 3)))
    fits = fit_poses(camera, body, seen.outlines, guesses, prior, nearest)
    return trace(camera.pinhole, shape, seen, fits, size, surfaces, 1.0)
