"""The poses of a rigid body along a sequence of outlines, under any motion prior.

Every mode of the prior is fitted to every outline by Gauss-Newton, all in one batch. The Viterbi
algorithm then picks one of those fits for each outline, preferring those that turn least.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FREE, Model
from derender.fit.outline import Outlines
from derender.fit.problem import fit
from derender.geometry import Camera
from derender.geometry.rotation import Array, euler_from_matrix, matrix_from_euler
from derender.reconstruct.motions.priors import ANGLES, PITCH, POSITION, ROLL, YAW, Prior
from derender.reconstruct.motions.viterbi import cheapest_path
from derender.reconstruct.shapes import gravity

_TURN_PER_COST = 6.0  # Degrees by which a body turns for each unit of cost.
_DEPTH_WEIGHT = 0.01  # Of a guessed position's depth, against its place in the picture.
_BATCH = 1024  # Fits that are made at once.
_SLACKS = (0.5, 0.15, 0.04, 0)
_LIMITS = np.array([1, 1, 1, 15, 15, 15])  # The largest steps, in metres and degrees.


def rotations_of(poses: Array) -> Array:
    return matrix_from_euler(poses[..., PITCH], poses[..., YAW], poses[..., ROLL])


def angles_of(rotations: Array) -> Array:
    return euler_from_matrix(rotations)[..., [1, 0, 2]]


def placed(pieces: Array, poses: Array) -> Array:
    """Carry frames (pieces, 3, 4) from a body's own axes to each of some poses (..., 6)."""
    frames = rotations_of(poses)[..., None, :, :] @ pieces
    frames[..., 3] += poses[..., None, POSITION]
    return frames


@dataclass(frozen=True, eq=False)
class RigidBody:
    shape: str
    pieces: Array  # (pieces, 3, 4): its boxes in its own axes, whose origin it turns about.
    #: The rotations (n, 3, 3) in its own axes that leave it as it is.
    symmetries: Array = field(default_factory=lambda: np.eye(3)[None])
    roughness: float = 0.0  # The share of its extent by which an outline may miss it.

    @classmethod
    def solid(cls, shape: str, size: Array) -> RigidBody:
        return cls(shape, np.eye(3, 4)[None] * size[:, None])


class PoseFits(NamedTuple):
    """A body's pose in each of n outlines."""

    poses: Array  # (n, 6)
    covariances: Array  # (n, 3, 3): of its position.
    misfits: Array  # In pixels.


def _starts(camera: Camera, rests: Array, guesses: Array, prior: Prior) -> tuple[Array, Array]:
    """Poses (n, modes, 6), each as near to a guessed position as its mode lets it be; and stds."""
    is_free = np.array([[axis in mode.axes for axis in "xyz"] for mode in prior])
    rays = guesses - camera.position
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    weights = (np.eye(3) - (1 - _DEPTH_WEIGHT) * rays[:, None] * rays[..., None])[:, None]
    pulls = is_free[..., None] * weights
    normal = pulls * is_free[:, None] + np.eye(3) * ~is_free[:, None]
    shifts = np.linalg.solve(normal, pulls @ (guesses[:, None] - rests[..., POSITION])[..., None])
    starts = rests + np.array([(0, 0, 0, *mode.angle_means) for mode in prior])
    starts[..., POSITION] += shifts[..., 0]
    stds = np.hstack([np.where(is_free, FREE, 0), [mode.angle_stds for mode in prior]])
    return starts, np.broadcast_to(stds, starts.shape)


def _refined(
    camera: CameraModel, body: RigidBody, outlines: Array, starts: Array, stds: Array, falls: bool
) -> tuple[Array, Array, Array]:
    """Fit each start (n, 6) to its outline. Returns the poses, their costs and covariances."""
    pieces, values = body.pieces, starts[:, None].copy()
    if falls:  # Its angles are fitted as a further turn from the start, so that they never lock.
        pieces, values[..., ANGLES] = rotations_of(values)[:, :, None] @ pieces, 0
    model = Model(body.shape, partial(placed, pieces), 0, values, values, stds[:, None], _LIMITS)
    if falls:
        model = replace(model, rules=gravity.falling(body.shape, model.build))
    fitted = fit(camera, model, Outlines(outlines[:, None], body.roughness), _SLACKS, 2)
    poses = fitted.model.values[:, 0]
    if falls:
        poses[:, ANGLES] = angles_of(rotations_of(poses) @ rotations_of(starts))
    return poses, fitted.costs, fitted.solution.covariance(model.columns[:, POSITION])[:, 0]


def _turn_costs(rotations: Array, symmetries: Array) -> Array:
    """(n, modes, modes): what it costs to turn from each fit to each of the next outline's."""
    ours = rotations.reshape(*rotations.shape[:2], 9)
    traces = np.full((*ours.shape[:2], ours.shape[1]), -1.0)
    for symmetry in symmetries:
        theirs = (rotations @ symmetry).reshape(ours.shape).swapaxes(1, 2)
        traces = np.maximum(traces, np.roll(ours, 1, axis=0) @ theirs)
    return np.degrees(np.arccos((traces.clip(max=3) - 1) / 2)) / _TURN_PER_COST


def _continuous(rotations: Array, symmetries: Array) -> Array:
    """Of each rotation's equivalents, the nearest to the one before it."""
    chosen = [rotations[0]]
    for equivalents in rotations[1:, None] @ symmetries:
        chosen.append(equivalents[(equivalents * chosen[-1]).sum(axis=(1, 2)).argmax()])
    return np.array(chosen)


def fit_poses(
    camera: CameraModel,
    body: RigidBody,
    outlines: Array,
    rests: Array,
    guesses: Array,
    prior: Prior,
    falls: bool = False,
) -> PoseFits:
    """The likeliest poses for some outlines in order.

    The prior is relative to `rests`: poses that broadcast to (n, modes, 6). `guesses` (n, 3) are
    rough positions. A body that `falls` may take any orientation, and tends to lie on the floor.
    """
    rests, rows = np.broadcast_to(rests, (len(outlines), len(prior), 6)), np.arange(len(outlines))
    starts, stds = (each.reshape(-1, 6) for each in _starts(camera.pinhole, rests, guesses, prior))
    owners = rows.repeat(len(prior))
    parts = [
        _refined(camera, body, outlines[owners[batch]], starts[batch], stds[batch], falls)
        for batch in (slice(first, first + _BATCH) for first in range(0, len(owners), _BATCH))
    ]
    poses, costs, covariances = (
        np.concatenate(each).reshape(len(rows), len(prior), *each[0].shape[1:])
        for each in zip(*parts, strict=True)
    )
    costs = costs + [mode.cost for mode in prior]
    modes = cheapest_path(costs, _turn_costs(rotations_of(poses), body.symmetries))
    poses = poses[rows, modes]
    if len(body.symmetries) > 1:
        poses[:, ANGLES] = angles_of(_continuous(rotations_of(poses), body.symmetries))
    frames = placed(body.pieces, poses)[:, None]
    misfits = Outlines(outlines[:, None]).misfits(camera.pinhole, body.shape, frames)[:, 0]
    return PoseFits(poses, covariances[rows, modes], misfits)
