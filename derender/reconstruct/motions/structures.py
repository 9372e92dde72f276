"""The motion of a structure: which prior explains its outlines best, and its poses under that."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.fit.outline import Outlines, scan
from derender.fit.problem import Figure, Fitted
from derender.geometry.rotation import Array
from derender.reconstruct.motions import priors
from derender.reconstruct.motions.priors import PITCH, POSITION, Prior, StructureMotion
from derender.reconstruct.motions.search import PoseFits, RigidBody, fit_poses, placed, rotations_of
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.shapes import screens
from derender.reconstruct.shapes.blocks import ROUGHNESS
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.solids import is_poor
from derender.track.history import spread
from derender.track.outlines import are_usable, middles
from derender.track.types import Track
from derender.worlds.priors import Priors

log = logging.getLogger(__name__)

_VIEWS = 20  # Outlines on which the motions are compared.
_MOVED = 3.0  # The rise in an outline's cost from which the structure may have left its rest.
_THIN = 0.25  # A board's greatest thickness, as a share of its height.
#: Shares of the cost of being still: a motion must cost less, and above this a hinge is tried too.
_ACCEPTED, _UNEXPLAINED = 0.55, 0.3
_ONWARD_SECONDS = 0.6  # For how long a thing that goes out of sight keeps moving.
_UNSEEN_SIGMA = 0.1  # Metres.


@dataclass(frozen=True, eq=False)
class StructurePath:
    kind: StructureMotion
    frames: Array  # (frames, pieces, 3, 4)
    sigmas: Array  # (frames, pieces, 3)
    figure: Figure | None = None  # Of a hinged board, whose shape was fitted with its motion.


class _Rival(NamedTuple):
    kind: StructureMotion
    prior: Prior
    cost: float  # Of the prior, for each view.
    frames: Array  # (pieces, 3, 4): at rest.
    rest: Array  # The pose whose position it turns about.
    hinge: Fitted | None = None

    @property
    def body(self) -> RigidBody:
        moved = self.frames - np.outer(self.rest[POSITION], (0, 0, 0, 1))
        return RigidBody("cube", rotations_of(self.rest).T @ moved, roughness=ROUGHNESS)

    def fit(self, camera: CameraModel, home: Array, outlines: Array) -> PoseFits:
        """`home` is its outline at rest."""
        pinhole, center = camera.pinhole, self.frames[..., 3].mean(axis=0)
        rays = pinhole.rays(middles(outlines)[0]) - pinhole.rays(middles(home)[0])
        guesses = self.rest[POSITION] + rays * pinhole.to_camera(center)[2]
        return fit_poses(camera, self.body, outlines, self.rest, guesses, self.prior)


def _rivals(frames: Array) -> list[_Rival]:
    """The motions that keep a structure's shape at rest. Its own x is along its longer side."""
    sides = frames[0, ::2, :3:2]
    heading = -np.degrees(np.arctan2(*sides[::-1, np.hypot(*sides).argmax()]))
    rest, size = np.array([*frames[..., 3].mean(axis=0), heading, 0, 0]), _size(frames)
    rivals = [
        _Rival("lift", priors.LIFTED, 0.0, frames, rest),
        _Rival("slide", priors.SLIDING, 1.7, frames, rest),
        _Rival("lift", priors.FLIPPED, 2.0, frames, rest),
    ]
    return rivals if len(frames) == 1 and size[::2].min() < _THIN * size[1] else rivals[:2]


def _size(frames: Array) -> Array:
    return np.linalg.norm(frames[0, :, :3], axis=0)


def _carried_on(poses: Array, times: Array, known: Array) -> Array:
    """Interpolate between the known poses; after the last, go on for a while at the same rate."""
    filled, last = between(times, known, poses), np.flatnonzero(known)[-1]
    before = max(last - 3, 0)
    rate = (filled[last] - filled[before]) / max(times[last] - times[before], 1e-3)
    return filled + rate * (times - times[last]).clip(0, _ONWARD_SECONDS)[:, None]


def _path(
    camera: CameraModel, track: Track, times: Array, rival: _Rival, rest_sigmas: Array
) -> tuple[Array, Array] | None:
    """Its frames and their standard deviations throughout the scene, if any outline fits it."""
    seen = Sightings.of(track, times, track.outlines.astype(float))
    fits = rival.fit(camera, track.outline, seen.outlines)
    is_good = (fits.poses == rival.rest).all(axis=1)
    is_good |= ~np.vectorize(is_poor)("cube", fits.misfits, middles(seen.outlines)[1])
    padding = seen.start, len(times) - seen.start - len(seen.times)
    rows, known = np.pad(seen.rows, padding), np.pad(is_good[seen.rows] & seen.seen, padding)
    if not known.any():
        return None
    poses = _carried_on(fits.poses[rows], times, known)
    poses[:, PITCH], poses[:, 1] = poses[:, PITCH].clip(-90, 90), poses[:, 1].clip(rival.rest[1])
    variances = np.diagonal(fits.covariances, axis1=1, axis2=2)[rows, None] + rest_sigmas**2
    sigmas = np.where(known[:, None, None], np.sqrt(variances), _UNSEEN_SIGMA)
    return placed(rival.body.pieces, poses), sigmas


def follow_structure(
    camera: CameraModel, track: Track, times: Array, structures: list[Structure], world: Priors
) -> StructurePath | None:
    """None if being still, and at times partly hidden, explains its outlines as well."""
    pinhole, outlines = camera.pinhole, track.outlines.astype(float)
    frames = np.array([box.frame for structure in structures for box in structure.boxes])
    at_rest = scan(pinhole, frames[None], outlines)[:, 0]
    has_moved = at_rest > at_rest[track.rows[track.crop_frame]] + _MOVED
    away = np.flatnonzero(are_usable(outlines) & (has_moved | structures[0].poor))
    if np.isin(track.rows, away).sum() < 2:
        return None
    views = outlines[away[spread(len(away), _VIEWS)]]

    def cost(rival: _Rival) -> tuple[float, _Rival]:
        moved = placed(rival.body.pieces, rival.fit(camera, track.outline, views).poses)
        return np.diagonal(scan(pinhole, moved, views, 0.01)).mean() + rival.cost, rival

    costs, still = [*map(cost, _rivals(frames))], scan(pinhole, frames[None], views, 0.01).mean()
    is_unexplained = min(each for each, _ in costs) > _UNEXPLAINED * still
    sample = np.concatenate([views, track.outline[None]])
    if len(frames) == 1 and (
        track.screen_vote > 0.5 or (is_unexplained and np.ptp(_size(frames)) > 0.3)
    ):
        tallest = outlines[away[outlines[away, :, 1].min(axis=1).argmin()]]
        hinge = screens.fit_hinge(camera, sample, np.array([track.outline, tallest]), world)
        costs.append(cost(_Rival("hinge", priors.HINGED, 1.0, *screens.hinge_of(hinge), hinge)))
    least, best = min(costs, key=lambda pair: pair[0])
    log.info("a structure's motion costs %.0f if still, and %.0f as a %s", still, least, best.kind)
    if least > _ACCEPTED * still:
        return None
    sigmas, figure = np.concatenate([structure.sigmas for structure in structures]), None
    if best.hinge:
        sigmas = best.hinge.center_sigmas[0].mean(axis=0)
        figure = Figure(screens.unplaced(best.hinge.model), Outlines(sample[None], ROUGHNESS))
    path = _path(camera, track, times, best, sigmas)
    return path and StructurePath(best.kind, *path, figure)
