"""Motions of boxes as if on rails or a hinge: up and down, along the floor, or about a foot."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE, Model, Rule
from derender.fit.outline import Outlines, scan
from derender.fit.problem import FROM_NEAR, Figure, Fitted, fit
from derender.fit.solver import optional
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.motions.viterbi import cheapest_path
from derender.reconstruct.shapes import screens
from derender.reconstruct.shapes.blocks import ROUGHNESS
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.solids import is_poor
from derender.reconstruct.shapes.structures import LEAN
from derender.track import outlines
from derender.track.history import spread
from derender.track.types import Track
from derender.worlds.priors import Priors

log = logging.getLogger(__name__)

Kind = Literal["lift", "hinge", "slide"]
_Way = Kind | Literal["flip"]  # To flip is to turn flat while being lifted.

_LIFTS = np.concatenate([np.arange(0, 1, 0.02), np.arange(1, 5, 0.04)])
_FLIPS = np.arange(-90, 91, 10.0)
_FLIP, _BOARD = 4, 0.25  # Its column of the values; a thickness, as a share of the height.
_LEAST_LEAN = 0.4  # Degrees. Less is noise.
_VIEWS = 20
_FREEDOM = {"lift": 0.0, "flip": 2.0, "hinge": 1.0, "slide": 1.7}  # What each costs, a view.
_ONWARD_SECONDS = 0.6  # For how long a thing that goes out of sight keeps moving.


@dataclass(frozen=True, eq=False)
class Guided:
    kind: Kind
    frames: Array  # (frames, pieces, 3, 4)
    sigmas: Array  # (frames, pieces, 3)
    figure: Figure | None = None  # Of a hinged board, whose shape was fitted with its motion.


def _shifted(rest: Array, starts: Array, free: list[int]) -> Model:
    """Frames `rest` (pieces, 3, 4) moved by x, y and z, turned and flipped, as in `starts`."""
    middle, sides = rest[..., 3].mean(axis=0), rest[0, ::2, :3:2]
    heading = -np.degrees(np.arctan2(*sides[::-1, np.hypot(*sides).argmax()]))
    square = matrix_from_euler(0, -heading) @ (rest - np.outer(middle, np.eye(4)[3]))

    def build(values: Array) -> Array:
        frames = matrix_from_euler(values[..., [_FLIP]], heading + values[..., [3]]) @ square
        frames[..., 3] += middle + values[..., None, :3]
        return frames

    spreads = np.where(np.isin(np.arange(5), free), FREE, FIXED)
    rules = (Rule("straight", lambda v: v[..., 3:] / 0.2, optional(6), loosening=30),)
    values, limits = starts[:, None], np.array([0.4, 0.4, 0.4, 10, 10])
    return Model("cube", build, 0, values, values, spreads, limits, rules)


def _smoothest(costs: Array, grid: Array, pace: float) -> Array:
    """A value of the grid for each of some frames in order. It seldom goes `pace` in one frame."""
    steps = np.abs(grid[:, None] - grid) / pace
    return grid[cheapest_path(costs, np.minimum(steps**2, 12) + 0.3 * steps)]


def _lifted(camera: CameraModel, rest: Array, views: Array, flips: Array) -> Fitted:
    """`flips` are the angles about its width that it may have."""
    grid = np.zeros((len(flips), len(_LIFTS), 5))
    grid[..., 1], grid[..., _FLIP] = _LIFTS, flips[:, None]
    poses = _shifted(rest, grid[0], []).build(grid.reshape(-1, 5))
    costs = scan(camera.pinhole, poses, views).reshape(len(views), *grid.shape[:2])
    starts = np.zeros((len(views), 5))
    starts[:, _FLIP] = _smoothest(costs.min(axis=2) + (flips != 0), flips, 30)
    costs = costs[np.arange(len(views)), np.searchsorted(flips, starts[:, _FLIP])]
    starts[:, 1] = _smoothest(costs, _LIFTS, 0.3)
    model = _shifted(rest, starts, [1, _FLIP] if flips.any() else [1])
    return fit(camera, model, Outlines(views[:, None]), FROM_NEAR)


def _slid(camera: CameraModel, rest: Array, home: Array, views: Array) -> Fitted:
    level = min(rest[:, 1, 3].mean(), 0.5 * camera.pinhole.position[1])
    places = camera.pinhole.cast(outlines.middles(np.concatenate([home[None], views]))[0], level)
    starts = np.pad((places[1:] - places[0]).clip(-8, 8) * (1, 0, 1), ((0, 0), (0, 2)))
    return fit(camera, _shifted(rest, starts, [0, 2, 3]), Outlines(views[:, None]))


def _swung(camera: CameraModel, board: Model, views: Array) -> Fitted:
    values = board.values[0, 0]
    costs = scan(camera.pinhole, board.build(screens.leaning(values, screens.LEANS)), views)
    starts = screens.leaning(values, _smoothest(costs, screens.LEANS, 8))[:, None]
    model = replace(
        board, values=starts, usual=starts, spreads=np.where(np.arange(8) == LEAN, FREE, FIXED)
    )
    return fit(camera, model, Outlines(views[:, None]), (0.02, 0.01, 0))


def _carried_on(values: Array, times: Array, known: Array) -> Array:
    """Values between those that are known; after the last, onward for a while at that rate."""
    filled, last = between(times, known, values), np.flatnonzero(known)[-1]
    before = max(last - 3, 0)
    rate = (filled[last] - filled[before]) / max(times[last] - times[before], 1e-3)
    return filled + rate * (times - times[last]).clip(0, _ONWARD_SECONDS)[:, None]


def fit_guided(
    camera: CameraModel, track: Track, times: Array, structures: list[Structure], priors: Priors
) -> Guided | None:
    """None if being still, and at times partly hidden, explains its outlines as well."""
    pinhole, views = camera.pinhole, track.outlines.astype(float)
    rest = np.array([box.frame for structure in structures for box in structure.boxes])
    at_rest = scan(pinhole, rest[None], views)[:, 0]
    home = track.rows[track.crop_frame]
    telling = (views[..., outlines.KIND] == outlines.ON_EDGE).sum(axis=1) >= 6
    away = np.flatnonzero(telling & ((at_rest > at_rest[home] + 3) | structures[0].poor))
    if np.isin(track.rows, away).sum() < 2:
        return None
    rows = away[spread(len(away), _VIEWS)]
    ways: dict[_Way, Callable[[Array], Fitted]] = {
        "lift": partial(_lifted, camera, rest, flips=np.zeros(1)),
        "slide": partial(_slid, camera, rest, track.outline),
    }
    size = structures[0].boxes[0].size
    if len(rest) == 1 and size[::2].min() < _BOARD * size[1]:
        ways["flip"] = partial(_lifted, camera, rest, flips=_FLIPS)
    fits = {kind: way(views[rows]) for kind, way in ways.items()}
    shapes = {kind: fitted.model.build(fitted.model.values[:, 0]) for kind, fitted in fits.items()}
    still = scan(pinhole, rest[None], views[rows], 0.01).mean()

    def cost(kind: _Way) -> float:
        return (
            float(np.diagonal(scan(pinhole, shapes[kind], views[rows], 0.01)).mean())
            + _FREEDOM[kind]
        )

    if len(rest) == 1 and (
        track.screen_vote > 0.5 or (min(map(cost, shapes)) > 0.3 * still and np.ptp(size) > 0.3)
    ):
        uprights = np.array([track.outline, views[away[views[away, :, 1].min(axis=1).argmin()]]])
        sample = np.concatenate([views[rows], track.outline[None]])
        fits["hinge"] = hinge = screens.fit_hinge(camera, sample, uprights, priors)
        shapes["hinge"] = hinge.model.build(hinge.model.values[0, :-1])
    costs = {kind: cost(kind) for kind in shapes}
    kind = min(costs, key=costs.__getitem__)
    log.info("a structure's motion costs %.0f if still, and %.0f as a %s", still, costs[kind], kind)
    if costs[kind] > 0.55 * still:
        return None
    fitted = _swung(camera, hinge.model, views) if kind == "hinge" else ways[kind](views)
    model, values, sigmas = fitted.model, fitted.model.values[:, 0], fitted.center_sigmas[:, 0]
    misfits = Outlines(views[:, None]).misfits(pinhole, "cube", model.build(model.values))[:, 0]
    extents = outlines.middles(views)[1]
    good = telling & ~np.vectorize(is_poor)("cube", misfits, extents)
    if kind == "hinge":
        values[np.abs(values[:, LEAN]) < _LEAST_LEAN, LEAN] = 0
        sigmas = np.hypot(sigmas, hinge.center_sigmas[0].mean(axis=0))
    else:
        resting = ~np.isin(np.arange(len(views)), away) & (np.abs(values).max(axis=1) < 0.02)
        resting |= (at_rest <= at_rest[home] + 0.5) & ~np.isin(np.arange(len(views)), away)
        values[resting], sigmas[resting], good = 0, 0, good | (resting & telling)
        sigmas = np.hypot(sigmas, np.concatenate([structure.sigmas for structure in structures]))
    if not (known := good[track.rows] & track.seen).any():
        return None
    values = _carried_on(values[track.rows], times, known)
    values[:, -1] = values[:, -1].clip(-90, 90)  # Its lean, or its flip.
    values[:, 1] = values[:, 1].clip(0 if kind in ("lift", "flip") else None, np.inf)
    sigmas = np.where(known[:, None, None], sigmas[track.rows], 0.1)
    figure = (
        Figure(screens.unplaced(hinge.model), Outlines(sample[None], ROUGHNESS))
        if kind == "hinge"
        else None
    )
    return Guided("lift" if kind == "flip" else kind, model.build(values), sigmas, figure)
