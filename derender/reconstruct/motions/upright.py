"""The motion of a solid that stays upright: it may turn, and an agent may tilt a little."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy
from numpy.typing import ArrayLike

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE
from derender.fit.outline import Outlines
from derender.fit.problem import fit
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.motions.contact import Surface
from derender.reconstruct.motions.heading import find_headings, steady_turns
from derender.reconstruct.motions.sightings import Fits, Sightings
from derender.reconstruct.motions.trajectory import Trajectory, trace
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.movers import Mover
from derender.reconstruct.shapes.poses import (
    BEARING,
    FOOT,
    OBLONG,
    PITCH,
    SIZE,
    YAW,
    centered,
    centers_of,
    sizes_of,
)
from derender.track.outlines import are_whole, middles

_LEAST_TILT = 7.0  # Degrees. Less is noise.
_TILTED = 2.0  # What a fit that starts from a tilt costs.
_CHUNK = 256  # Outlines that are fitted at once.
_SLACKS = (0.5, 0.15, 0.04, 0)
_EYES = 0.015  # The share of an outline that the whites of eyes take, when they face the camera.


def _fit_each(
    camera: CameraModel,
    shape: str,
    outlines: Array,
    starts: Array,
    angles: ArrayLike,
    turns: ArrayLike = ((0, 0, 0),),
) -> Fits:
    """The best from each of some `turns`, which are further angles. `angles` are their spreads."""
    turns, spreads, parts = np.array(turns, float), np.zeros(10), []
    spreads[FOOT], spreads[YAW:] = FREE, angles
    for first in range(0, len(starts), _CHUNK):
        views = outlines[first : first + _CHUNK]
        values = starts[first : first + _CHUNK].repeat(len(turns), axis=0)
        values[:, YAW:] += np.tile(turns, (len(views), 1))
        model = solids.solid(shape, values[:, None], spreads)
        fitted = fit(camera, model, Outlines(views.repeat(len(turns), axis=0)[:, None]), _SLACKS, 2)
        costs = fitted.costs.reshape(-1, len(turns)) + _TILTED * turns[:, 1:].any(axis=1)
        best = costs.argmin(axis=1) + np.arange(len(views)) * len(turns)
        parts.append(Fits.of(camera.pinhole, fitted, best, views))
    return Fits.joined(parts)


def follow_upright(
    camera: CameraModel, mover: Mover, seen: Sightings, surfaces: Sequence[Surface]
) -> Trajectory:
    """With no heading to go by."""
    known, pinhole, shape = mover.model.values[0], camera.pinhole, mover.model.shape
    pixels, extents = middles(seen.outlines)
    gauge = np.median(pinhole.to_camera(centers_of(known))[:, 2] * middles(mover.views)[1])
    # A part of an outline is too small to say how far away it is.
    depths = between(seen.times[seen.firsts], are_whole(seen.outlines), gauge / extents[:, None])
    starts = np.zeros((len(pixels), 10))
    starts[:, SIZE], starts[:, YAW] = known[0, SIZE], known[0, BEARING]
    starts = centered(starts, pinhole.position + pinhole.rays(pixels) * depths)
    tilt, turns = 10 * mover.tilts, [(0.0, 0.0, 0.0)]
    angles: tuple[float, ...] = (FIXED,) * 3
    if shape == "cone" and tilt:
        starts[:, YAW], angles = pinhole.euler[1], (FIXED, 6, 12)
        turns += [(0, 0, -30), (0, 0, 30)]
    elif shape not in ROUND_SHAPES and (mover.turns or tilt):
        angles = (60 if mover.turns else 8, tilt, tilt)
        if mover.turns or not mover.is_oblong:
            turns += [(turn, 0, 0) for turn in ((45, 90, 135) if mover.is_oblong else (30, 60))]
    fits = _fit_each(camera, shape, seen.outlines, starts, angles, turns)
    return trace(pinhole, shape, seen, fits, surfaces, mover.width_spread)


def _pitches(trajectory: Trajectory, fits: Fits, headings: Array) -> Array:
    """A silhouette's tilt; or for a sphere, that of the slope under it."""
    if trajectory.shape == "sphere":
        normals = np.array([trajectory.surfaces[max(k, 0)].normal for k in trajectory.touched])
        ahead = (normals[:, 2] + 1j * normals[:, 0]) * np.exp(-1j * np.radians(headings))
        return np.degrees(np.arctan2(ahead.real, normals[:, 1]))
    seen = trajectory.sightings
    pitches = between(seen.times, seen.whole, fits.values[seen.rows][:, [PITCH]])[:, 0]
    pitches = scipy.ndimage.median_filter(pitches, 3, mode="nearest")
    return pitches * (np.abs(pitches) > _LEAST_TILT)


def _facing_forward(trajectory: Trajectory) -> Array:
    """Its poses, with its own z named as the axis along which it mostly goes."""
    poses = trajectory.poses.copy()
    steps = np.diff(trajectory.path, axis=0)[:, ::-2] @ (1, 1j)
    local = steps * np.exp(-1j * np.radians(poses[1:, YAW]))
    if np.abs(local.imag).sum() > np.abs(local.real).sum():
        poses[:, OBLONG], poses[:, YAW] = -poses[:, OBLONG], poses[:, YAW] + 90
    return poses


def _headings(
    camera: Camera, trajectory: Trajectory, mover: Mover, poses: Array, targets: Array | None
) -> Array:
    seen, shape, period = trajectory.sightings, trajectory.shape, 180 if mover.is_oblong else 90
    angular, whole = shape not in ROUND_SHAPES, seen.whole
    yaws = np.where(whole & angular, poses[:, YAW], np.nan)
    if targets is not None:
        eyes = np.where(whole[:, None], seen.eyes[:, ::2], np.nan)
        if np.quantile(seen.eyes[whole, 0], 0.9) <= _EYES:
            eyes[:, 0] = np.nan
        width = float(sizes_of(poses[0])[2])
        path = trajectory.path
        return find_headings(camera, shape, width, seen.times, path, eyes, yaws, period, targets)
    if angular and mover.turns:
        return steady_turns(seen.times, yaws, period)
    return np.full(len(poses), mover.model.values[0, 0, BEARING] * angular)


def with_headings(
    camera: CameraModel, trajectory: Trajectory, mover: Mover, targets: Array | None = None
) -> Trajectory:
    """Fitted again with steady headings. An agent has `targets` (n, 3), at which it may look."""
    seen, shape, fits = trajectory.sightings, trajectory.shape, trajectory.fits
    is_agent = targets is not None
    poses = _facing_forward(trajectory) if is_agent and mover.is_oblong else trajectory.poses.copy()
    headings = _headings(camera.pinhole, trajectory, mover, poses, targets)
    poses[:, YAW] = scipy.ndimage.gaussian_filter1d(headings, 1.0, mode="nearest")
    poses[:, PITCH:] = 0
    tilts = is_agent and mover.tilts
    turns = shape not in ROUND_SHAPES and (is_agent or mover.turns)
    if shape != "sphere" and (tilts or turns):
        angles, tries = (6 * turns, 12 * tilts, FIXED), [(0, 0, 0), (0, -35, 0)][: 1 + tilts]
        fits = _fit_each(camera, shape, seen.outlines, poses[seen.firsts], angles, tries)
        turn = np.where(seen.whole & turns, fits.values[seen.rows, YAW] - poses[:, YAW], 0)
        poses[:, YAW] += scipy.ndimage.median_filter(turn, 3, mode="nearest")
    poses[:, PITCH] = _pitches(trajectory, fits, poses[:, YAW]) * tilts
    if shape != "sphere":
        fits = _fit_each(camera, shape, seen.outlines, poses[seen.firsts], (FIXED,) * 3)
        surfaces, spread = trajectory.surfaces, trajectory.width_spread
        trajectory = trace(camera.pinhole, shape, seen, fits, surfaces, spread)
    return replace(trajectory, poses=np.hstack([trajectory.poses[:, :YAW], poses[:, YAW:]]))
