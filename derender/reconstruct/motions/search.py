"""The poses of a rigid body along a sequence of outlines, under any motion prior.

Every mode of the prior is fitted to every outline by Gauss-Newton, all in one batch. The Viterbi
algorithm then picks one of those fits for each outline, preferring those that turn least.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE, Model
from derender.fit.outline import Outlines
from derender.fit.problem import fit
from derender.geometry import Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array, euler_from_matrix, matrix_from_euler
from derender.models.description import Description
from derender.reconstruct.motions.priors import ANGLES, PITCH, POSITION, ROLL, YAW, Prior
from derender.reconstruct.motions.viterbi import cheapest_path
from derender.reconstruct.shapes import gravity, head_factor
from derender.reconstruct.shapes.solids import evidence_of

_TURN_PER_COST = 6.0  # Degrees by which a body turns for each unit of cost.
_DEPTH_PER_COST = 0.01  # The share by which a tumbling body's depth changes for each.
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
    roughness: float = 0.0  # The share of its extent by which an outline may miss it.
    symmetries: Array = field(default_factory=lambda: np.eye(3)[None])  # Turns that leave it alone.
    falls: bool = False  # Whether it may take any orientation, and tends to lie on the floor.
    descriptions: Sequence[Description] = ()  # For a shape that an outline says little of.


class PoseFits(NamedTuple):
    """A body's pose in each of n outlines."""

    poses: Array  # (n, 6)
    covariances: Array  # (n, 3, 3): of its position.
    misfits: Array  # In pixels.
    modes: Array  # Its row of the prior.


def _starts(
    camera: Camera, guesses: Array, prior: Prior, rests: Array | float
) -> tuple[Array, Array]:
    """Poses (n * modes, 6), each as near to a guess's ray as its mode allows; and their stds."""
    is_free = np.array([[axis in mode.axes for axis in "xyz"] for mode in prior])
    starts = np.tile([(0.0, 0, 0, *m.angle_means) for m in prior], (len(guesses), 1, 1)) + rests
    rays = (guesses - camera.position)[:, None, :, None]
    weights = np.eye(3) - (1 - _DEPTH_WEIGHT) * rays @ np.linalg.pinv(rays)
    misses = (guesses[:, None] - starts[..., POSITION])[..., None]
    normal = np.where(is_free[..., None] & is_free[:, None], weights, np.eye(3))
    starts[..., POSITION] += np.linalg.solve(normal, weights @ misses)[..., 0] * is_free
    stds = np.hstack([np.where(is_free, FREE, FIXED), [mode.angle_stds for mode in prior]])
    return starts.reshape(-1, 6), np.tile(stds, (len(guesses), 1))


def _refined(
    camera: CameraModel, body: RigidBody, outlines: Array, owners: Array, starts: Array, stds: Array
) -> tuple[Array, Array, Array]:
    """Fit each start (n, 6) to the outline that owns it. Returns poses, costs and covariances."""
    pieces, values = body.pieces, starts[:, None].copy()
    if body.falls:  # Its angles are a further turn from the start, which avoids gimbal lock.
        pieces, values[..., ANGLES] = rotations_of(values)[:, :, None] @ pieces, 0
    model = Model(body.shape, partial(placed, pieces), 0, values, values, stds[:, None], _LIMITS)
    if body.falls:
        model = replace(model, rules=gravity.falling(body.shape, model.build))
    evidence = Outlines(outlines[owners, None], body.roughness)
    if body.descriptions:
        rows, inverse = np.unique(owners, return_inverse=True)
        described, build = head_factor.carried(body.descriptions, outlines[rows]), model.build
        views = [[described[row]] for row in inverse]
        rule = head_factor.box_rule(
            camera.pinhole, views, body.shape, False, lambda values: build(values)[..., 0, :, :]
        )
        model = replace(model, rules=(*model.rules, rule))
        evidence = evidence_of(body.shape, evidence.outlines)
    fitted = fit(camera, model, evidence, _SLACKS, 2)
    poses = fitted.model.values[:, 0]
    if body.falls:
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
    guesses: Array,
    prior: Prior,
    rests: Array | float = 0.0,
) -> PoseFits:
    """The likeliest poses for some outlines in order, from rough positions `guesses` (n, 3).

    The prior is relative to `rests`, which are poses that broadcast to (n, modes, 6).
    """
    rows, (starts, stds) = np.arange(len(outlines)), _starts(camera.pinhole, guesses, prior, rests)
    owners = rows.repeat(len(prior))
    parts = [
        _refined(camera, body, outlines, owners[batch], starts[batch], stds[batch])
        for batch in (slice(first, first + _BATCH) for first in range(0, len(owners), _BATCH))
    ]
    poses, costs, covariances = (
        np.concatenate(each).reshape(len(rows), len(prior), *each[0].shape[1:])
        for each in zip(*parts, strict=True)
    )
    costs = costs + [mode.cost for mode in prior]
    steps = _turn_costs(rotations_of(poses), body.symmetries)
    if body.falls:  # A wrong orientation makes up for its size by being nearer or farther.
        logs = np.log(camera.pinhole.to_camera(poses[..., POSITION])[..., 2].clip(NEAR))
        steps += np.abs(np.roll(logs, 1, axis=0)[..., None] - logs[:, None]) / _DEPTH_PER_COST
    modes = cheapest_path(costs, steps)
    poses = poses[rows, modes]
    if len(body.symmetries) > 1:
        poses[:, ANGLES] = angles_of(_continuous(rotations_of(poses), body.symmetries))
    frames = placed(body.pieces, poses)[:, None]
    misfits = Outlines(outlines[:, None]).misfits(camera.pinhole, body.shape, frames)[:, 0]
    return PoseFits(poses, covariances[rows, modes], misfits, modes)
