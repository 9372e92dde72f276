"""Which way a body faces, from its eyes, its motion and its silhouette."""

from __future__ import annotations

import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.motions.viterbi import cheapest_path

_HEADINGS = np.arange(0, 360, 5.0)
#: As it turns from the camera by an angle, the whites of its eyes go `reach * sin(rate * angle)`
#: widths aside, and are out of sight by some angle. Round a round body they bulge into view.
_EYES = {"cube": (0.62, 0.82, 115), "cone": (0.33, 0.42, 220), "pyramid": (0.33, 0.42, 150)}
_USUAL_EYES = 0.48, 0.75, 165
_TURN_SPEED = 350.0  # Degrees a second; a usual quick turn.
_WALKING = 0.3  # Metres a second.


def _apart(a: Array, b: Array | float, period: float = 360) -> Array:
    return np.abs((a - b + period / 2) % period - period / 2)


def _bearing(vectors: Array) -> Array:
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 2]))


def _misses(apart: Array, spread: float, most: float) -> Array:
    return most * apart**2 / (apart**2 + 2 * most * spread**2)


def find_headings(
    camera: Camera,
    shape: str,
    width: float,
    times: Array,
    centers: Array,
    eyes: Array,
    yaws: Array,
    period: float,
    goals: Array,
) -> Array:
    """Degrees for each frame, without jumps of 360.

    `eyes` (n, 2) are the eyes' share of the silhouette and their column; `yaws` are its
    silhouette's turn, known only up to `period`. Both are NaN where unknown.
    """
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
    return _likeliest(times, costs + _by_silhouette(yaws, period))


def _by_silhouette(yaws: Array, period: float) -> Array:
    return np.nan_to_num(_misses(_apart(_HEADINGS, yaws[:, None], period), 5, 3))


def steady_turns(times: Array, yaws: Array, period: float) -> Array:
    """The headings of a thing with no front, from its silhouettes, which repeat every `period`."""
    return _likeliest(times, _by_silhouette(yaws, period) + 1e-4 * _apart(_HEADINGS, 0.0))


def _likeliest(times: Array, costs: Array) -> Array:
    turn = _TURN_SPEED * (np.median(np.diff(times)) if len(times) > 1 else 1)
    turns = _apart(_HEADINGS[:, None], _HEADINGS) / max(turn, 1)
    path = cheapest_path(costs, 0.3 * turns + 0.3 * turns**2)
    return np.unwrap(_HEADINGS[path], period=360)
