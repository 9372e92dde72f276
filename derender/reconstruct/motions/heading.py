"""Which way an agent faces, from its eyes, its motion and its silhouette."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import scipy

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.motions import priors
from derender.reconstruct.motions.priors import ANGLES, PITCH, POSITION, YAW
from derender.reconstruct.motions.search import PoseFits, RigidBody, fit_poses
from derender.reconstruct.motions.trajectory import Trajectory
from derender.reconstruct.motions.viterbi import cheapest_path
from derender.reconstruct.shapes import poses
from derender.reconstruct.shapes.movers import Mover

_HEADINGS = np.arange(0, 360, 5.0)
#: As it turns from the camera by an angle, the whites of its eyes go `reach * sin(rate * angle)`
#: widths aside, and are out of sight by some angle. Round a round body they bulge into view.
_EYES = {"cube": (0.62, 0.82, 115), "cone": (0.33, 0.42, 220), "pyramid": (0.33, 0.42, 150)}
_USUAL_EYES = 0.48, 0.75, 165
_TURN_SPEED = 350.0  # Degrees a second; a usual quick turn.
_WALKING = 0.3  # Metres a second.
_LEAST_TILT = 7.0  # Degrees. Less is noise.
_LEAST_EYES = 0.015  # The share of an outline that the whites of eyes take, facing the camera.


def _apart(a: Array, b: Array | float, period: float = 360) -> Array:
    return np.abs((a - b + period / 2) % period - period / 2)


def _bearing(vectors: Array) -> Array:
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 2]))


def _misses(apart: Array, spread: float, most: float) -> Array:
    return most * apart**2 / (apart**2 + 2 * most * spread**2)


def _find_headings(
    camera: Camera, trajectory: Trajectory, yaws: Array, period: float, goals: Array
) -> Array:
    """Degrees for each frame, without jumps of 360.

    `yaws` are its silhouette's turn, known only up to `period`, and NaN where unknown.
    """
    seen, shape, centers = trajectory.sightings, trajectory.shape, trajectory.path
    times, width = seen.times, poses.sizes_of(trajectory.poses[0])[2]
    # The eyes' share of the silhouette, and their column.
    eyes = np.where(seen.whole[:, None], seen.eyes, np.nan)
    if np.quantile(seen.eyes[seen.whole, 0], 0.9) <= _LEAST_EYES:
        eyes[:, 0] = np.nan
    costs = np.zeros((len(times), len(_HEADINGS)))
    if len(times) > 1:
        before, after = (
            np.column_stack([np.interp(times + shift, times, axis) for axis in centers.T])
            for shift in (-0.06, 0.06)
        )
        speed = np.hypot(*(after - before).T[::2]) / 0.12
        walking = (speed / _WALKING - 1).clip(0, 1)[:, None]
        costs += walking * _misses(_apart(_HEADINGS, _bearing(after - before)[:, None]), 8, 6)
        if len(goals):  # An agent that stands mostly looks at a goal.
            looks = _apart(_HEADINGS, _bearing(goals[:, None] - centers)[..., None]).min(axis=0)
            costs += (1 - walking) * _misses(looks, 6, 0.7)

    facing = (_HEADINGS - _bearing(camera.position - centers)[:, None] + 180) % 360 - 180
    (share, column), (reach, rate, last) = eyes.T[..., None], _EYES.get(shape, _USUAL_EYES)
    pixels = camera.fx * width / camera.to_camera(centers)[:, 2:]
    aside = (camera.project(centers)[:, :1] - column) / pixels / reach
    shown = (share / np.quantile(np.nan_to_num(share), 0.95).clip(0.04)).clip(0, 1)
    misplaced = _misses(aside - np.sin(rate * np.radians(facing)), 0.12, 2) * (3 * shown).clip(0, 1)
    expected = np.interp(np.abs(facing), (60, last), (1, 0))
    costs += np.nan_to_num(misplaced + _misses(shown - expected, 0.3, 2))
    costs += np.nan_to_num(_misses(_apart(_HEADINGS, yaws[:, None], period), 5, 3))
    turn = _TURN_SPEED * (np.median(np.diff(times)) if len(times) > 1 else 1)
    turns = _apart(_HEADINGS[:, None], _HEADINGS) / max(turn, 1)
    path = cheapest_path(costs, 0.3 * turns + 0.3 * turns**2)
    return np.unwrap(_HEADINGS[path], period=360)


def _pitches(trajectory: Trajectory, fitted: Array, headings: Array) -> Array:
    """The pitches that were `fitted` to the outlines; or for a sphere, the slope's under it."""
    if trajectory.shape == "sphere":
        normals = np.array([trajectory.surfaces[max(k, 0)].normal for k in trajectory.touched])
        ahead = (normals[:, 2] + 1j * normals[:, 0]) * np.exp(-1j * np.radians(headings))
        return np.degrees(np.arctan2(ahead.real, normals[:, 1]))
    seen = trajectory.sightings
    pitches = between(seen.times, seen.whole, fitted[:, None])[:, 0]
    pitches = scipy.ndimage.median_filter(pitches, 3, mode="nearest")
    return pitches * (np.abs(pitches) > _LEAST_TILT)


def _facing_forward(trajectory: Trajectory, is_oblong: bool) -> tuple[Array, Array]:
    """Its size and yaws, with its own z named as the axis along which it mostly goes."""
    size, yaws = trajectory.size, trajectory.poses[:, poses.YAW]
    steps = np.diff(trajectory.path, axis=0)[:, ::-2] @ (1, 1j)
    local = steps * np.exp(-1j * np.radians(yaws[1:]))
    is_sideways = np.abs(local.imag).sum() > np.abs(local.real).sum()
    return (size[::-1], yaws + 90) if is_oblong and is_sideways else (size, yaws)


def with_headings(
    camera: CameraModel, trajectory: Trajectory, mover: Mover, targets: Array
) -> Trajectory:
    """Fit an agent's trajectory again, with a front. It may look at `targets` (n, 3)."""
    seen, shape, fits = trajectory.sightings, trajectory.shape, trajectory.fits
    size, yaws = _facing_forward(trajectory, mover.is_oblong)
    is_angular, guesses = shape not in ROUND_SHAPES, fits.poses[:, POSITION]
    yaws = np.where(seen.whole & is_angular, yaws, np.nan)
    yaws = _find_headings(camera.pinhole, trajectory, yaws, 90 * (1 + mover.is_oblong), targets)
    steady = np.outer(scipy.ndimage.gaussian_filter1d(yaws, 1.0, mode="nearest"), np.eye(6)[YAW])
    body, is_sphere = RigidBody(shape, np.diag([*size, 0])[None, :3]), shape == "sphere"

    def refit(prior: priors.Prior) -> PoseFits:
        return fit_poses(camera, body, seen.outlines, guesses, prior, steady[seen.firsts, None])

    fitted = (fits if is_sphere else refit(priors.looking(is_angular, mover.tilts))).poses[
        seen.rows
    ]
    turns = np.where(seen.whole & is_angular, fitted[:, YAW] - steady[:, YAW], 0)
    steady[:, YAW] += scipy.ndimage.median_filter(turns, 3, mode="nearest")
    steady[:, PITCH] = _pitches(trajectory, fitted[:, PITCH], steady[:, YAW]) * mover.tilts
    if not is_sphere:  # Its position is the more exact for having these angles held.
        trajectory = replace(trajectory, fits=refit([priors.Mode()]), size=size)
        trajectory = trajectory.on(camera.pinhole, trajectory.surfaces)
    values = np.hstack([trajectory.poses[:, : poses.YAW], steady[:, ANGLES]])
    return replace(trajectory, poses=values)
