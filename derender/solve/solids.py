"""Fitting a convex solid to outlines, for many frames or hypotheses at once.

A pose is eight numbers: the centre, the log of the width, the log of height over width, and
Euler angles in degrees.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from derender.geometry import Box, Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array, matrix_from_euler
from derender.solve.edges import ON_EDGE

CENTER, WIDTH, ASPECT, PITCH, YAW = slice(0, 3), 3, 4, 5, 6
FIXED = 1e-4  # A spread that holds a number where it is.
USUAL_WIDTH = 0.2
_NOISE = 0.5  # Pixels. Neighbouring points err together, so this is above any one's error.
_CONTACT = 0.002
_CHUNK = 128
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False) + 0.03
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).astype(np.float32)
_LARGEST_STEP = np.array([0.5, 0.5, 0.5, 0.3, 0.3, 15, 15, 15])


@dataclass(frozen=True, eq=False)
class Fit:
    poses: Array  # (n, 8)
    costs: Array  # (n,): minus the log of the posterior, up to a constant.
    covariances: Array  # (n, 3, 3): of the centres.
    misfits: Array  # (n,): the mean distance from outline to silhouette, in pixels.


def is_poor(misfit: float, extent: float) -> bool:
    """Whether a fit's misfit is too great for an outline of this extent, both in pixels."""
    return bool(misfit > 0.6 + 0.04 * extent)


def sizes_of(poses: Array) -> Array:
    return np.exp(poses[..., WIDTH, None] + poses[..., ASPECT, None] * (0, 1, 0))


def box_of(pose: Array) -> Box:
    return Box(pose[CENTER], sizes_of(pose), matrix_from_euler(*pose[PITCH:]))


def offsets_of(points: Array, poses: Array) -> Array:
    """World vectors (n, len(points), 3) from each centre to the solid's points."""
    axes = matrix_from_euler(*poses[:, PITCH:].T)
    return points @ (axes * sizes_of(poses)[:, None]).transpose(0, 2, 1)


def middles(outlines: Array) -> tuple[Array, Array]:
    """The middle (n, 2) and the larger extent (n,) of each outline, in pixels."""
    low, high = outlines[..., :2].min(axis=1), outlines[..., :2].max(axis=1)
    return (low + high) / 2, (high - low).max(axis=1)


def _linearize(camera: Camera, offsets: Array, poses: Array, targets: Array) -> tuple[Array, Array]:
    """Each target's distance outside the silhouette (n, q), and minus its gradient (n, q, 8)."""
    rows = np.arange(len(poses))[:, None]
    pixels = camera.project(offsets + poses[:, None, CENTER])
    # The farthest point in each direction, in turn, walks around the silhouette.
    first = (_DIRECTIONS @ pixels.transpose(0, 2, 1).astype(np.float32)).argmax(axis=2)
    second = np.roll(first, -1, axis=1)
    start = pixels[rows, first]
    side = pixels[rows, second] - start
    length = np.hypot(side[..., 0], side[..., 1]) + 1e-9
    normal = side[..., ::-1] * (1, -1) / length[..., None]
    level = np.where(length > 1e-6, (normal * start).sum(axis=2), 1e9)
    outside = targets @ normal.transpose(0, 2, 1) - level[:, None]
    nearest = outside.argmax(axis=2)
    distance = np.take_along_axis(outside, nearest[..., None], 2)[..., 0]
    start, side, length, normal, first, second = (
        values[rows, nearest] for values in (start, side, length, normal, first, second)
    )
    share = (((targets - start) * side).sum(axis=2) / length**2).clip(0, 1)[..., None]
    arm = offsets[rows, first] * (1 - share) + offsets[rows, second] * share
    local = camera.to_camera(arm + poses[:, None, CENTER])
    depth = np.maximum(local[..., 2:], NEAR)
    flat = normal * (camera.fx, -camera.fy) / depth
    inward = -(flat * local[..., :2]).sum(axis=2, keepdims=True) / depth
    pull = np.concatenate([flat, inward], axis=2) @ camera.world_from_camera.T
    axes = matrix_from_euler(*poses[:, PITCH:].T)
    up, torque = axes[:, :, 1:2], np.radians(np.cross(arm, pull))
    columns = [
        pull,
        (pull * arm).sum(axis=2, keepdims=True),
        (pull @ up) * (arm @ up),
        torque @ matrix_from_euler(0, poses[:, YAW])[:, :, :1],
        torque[..., 1:2],
        torque @ axes[:, :, 2:],
    ]
    return distance, np.concatenate(columns, axis=2)


def _fit_chunk(
    camera: Camera,
    points: Array,
    outlines: Array,
    usual: Array,
    spreads: Array,
    levels: Array,
    steps: int,
) -> tuple[Array, ...]:
    poses, trust = usual.copy(), outlines[..., 4]
    extent = middles(outlines)[1][:, None]
    resting = np.isfinite(levels) / _CONTACT**2
    for step in range(steps):
        offsets = offsets_of(points, poses)
        distance, slope = _linearize(camera, offsets, poses, outlines[..., :2])
        used = (trust == ON_EDGE) | ((trust < 0) & (distance > 0))
        # Cauchy's loss, narrowed as the fit closes in.
        scale = 0.4 + extent * (0.005 + 0.15 * 0.35**step * (step < steps - 2))
        weights = used / (1 + (distance / scale) ** 2) / _NOISE**2
        weighted = (slope * weights[..., None]).transpose(0, 2, 1)
        lowest = offsets[..., 1].min(axis=1)
        sunk = np.nan_to_num(levels - poses[:, 1] - lowest)
        rise = np.eye(8)[1] + lowest[:, None] * (np.eye(8)[WIDTH] + np.eye(8)[ASPECT])
        curvature = weighted @ slope + np.eye(8) / spreads[:, None] ** 2
        curvature += resting[:, None, None] * rise[:, None] * rise[..., None]
        force = (weighted @ distance[..., None])[..., 0] + (usual - poses) / spreads**2
        force += (resting * sunk)[:, None] * rise
        change = np.linalg.solve(curvature, force[..., None])[..., 0]
        poses += change / np.maximum(np.abs(change / _LARGEST_STEP).max(axis=1), 1)[:, None]
    loss = (used * scale**2 * np.log1p((distance / scale) ** 2)).sum(axis=1) / _NOISE**2
    costs = (loss + (((poses - usual) / spreads) ** 2).sum(axis=1)) / 2
    misfits = np.abs(distance * used).sum(axis=1) / np.maximum(used.sum(axis=1), 1)
    return poses, costs, np.linalg.inv(curvature)[:, CENTER, CENTER], misfits


def fit_solids(
    camera: Camera,
    points: Array,
    outlines: Array,
    usual: Array,
    spreads: ArrayLike,
    levels: Array | None = None,
    steps: int = 7,
) -> Fit:
    """Fit the hull of `points` to each outline by Gauss-Newton.

    Each fit starts from its row of `usual`, which with `spreads` is also its Gaussian prior.
    Where `levels` is not NaN, the solid rests at that height.
    """
    levels = np.full(len(usual), np.nan) if levels is None else levels
    wide = np.broadcast_to(np.asarray(spreads, float), usual.shape)
    chunks = [
        _fit_chunk(camera, points, outlines[rows], usual[rows], wide[rows], levels[rows], steps)
        for rows in (slice(start, start + _CHUNK) for start in range(0, len(usual), _CHUNK))
    ]
    return Fit(*map(np.concatenate, zip(*chunks, strict=True)))
