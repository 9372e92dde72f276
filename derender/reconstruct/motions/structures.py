"""The motion of a structure: which prior explains its outlines best, and its poses under that."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from derender.fit.body import between
from derender.fit.camera import CameraModel
from derender.fit.outline import Outlines, scan
from derender.fit.problem import Figure
from derender.geometry.rotation import Array
from derender.reconstruct.motions import priors
from derender.reconstruct.motions.priors import PITCH, POSITION, Prior, StructureMotion
from derender.reconstruct.motions.search import PoseFits, RigidBody, fit_poses, placed, rotations_of
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.shapes import screens
from derender.reconstruct.shapes.blocks import ROUGHNESS
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.solids import is_poor
from derender.track.keyframes import spread
from derender.track.outlines import are_usable, middles
from derender.track.types import Track
from derender.worlds.priors import Priors

log = logging.getLogger(__name__)

_VIEWS = 20  # Outlines on which the motions are compared.
_MOVED = 3.0  # The rise in an outline's cost from which the structure may have left its rest.
_THIN = 0.25  # A board's greatest thickness, as a share of its height.
#: Shares of the cost of being still: a motion must cost less, and above this a hinge is tried too.
_ACCEPTED, _UNEXPLAINED = 0.55, 0.3
_UNEVEN = 0.3  # Metres by which the sides of a thing that may be hinged differ.
_ONWARD_SECONDS = 0.6  # For how long a thing that goes out of sight keeps moving.
_UNSEEN_SIGMA = 0.1  # Metres.


@dataclass(frozen=True, eq=False)
class StructurePath:
    kind: StructureMotion
    frames: Array  # (frames, pieces, 3, 4)
    sigmas: Array  # (frames, pieces, 3)
    figure: Figure | None = None  # Of a hinged board, whose shape was fitted with its motion.


class _Rival(NamedTuple):
    """One motion that a structure may have."""

    kind: StructureMotion
    prior: Prior
    frames: Array  # (pieces, 3, 4): at rest.
    rest: Array  # Its pose there, whose position it turns about.

    @property
    def body(self) -> RigidBody:
        moved = self.frames - np.outer(self.rest[POSITION], (0, 0, 0, 1))
        return RigidBody("cube", rotations_of(self.rest).T @ moved, ROUGHNESS)


def _filled(seen: Sightings, times: Array, fits: PoseFits, rest: Array) -> tuple[Array, Array]:
    """A pose for every frame of the scene, and the variances of its position."""
    is_good = ~np.vectorize(is_poor)("cube", fits.misfits, middles(seen.outlines)[1])
    is_good |= (fits.poses == rest).all(axis=1) | ~is_good.any()
    padding = seen.start, len(times) - seen.start - len(seen.times)
    rows, known = np.pad(seen.rows, padding), np.pad(is_good[seen.rows] & seen.seen, padding)
    poses, last = between(times, known, fits.poses[rows]), np.flatnonzero(known)[-1]
    before = max(last - 3, 0)
    rate = (poses[last] - poses[before]) / max(times[last] - times[before], 1e-3)
    poses += rate * (times - times[last]).clip(0, _ONWARD_SECONDS)[:, None]
    poses[:, PITCH], poses[:, 1] = poses[:, PITCH].clip(-90, 90), poses[:, 1].clip(rest[1])
    variances = np.diagonal(fits.covariances, axis1=1, axis2=2)[rows]
    return poses, np.where(known[:, None], variances, _UNSEEN_SIGMA**2)


def follow_structure(
    camera: CameraModel, track: Track, times: Array, structures: list[Structure], world: Priors
) -> StructurePath | None:
    """None if being still, and at times partly hidden, explains its outlines as well."""
    if not are_usable(track.outlines).any():
        return None
    pinhole, seen = camera.pinhole, Sightings.of(track, times, track.outlines.astype(float))
    frames = np.array([box.frame for structure in structures for box in structure.boxes])
    home = track.outlines[track.rows[[track.crop_frame]]]
    still, (at_home,) = (scan(pinhole, frames[None], each)[:, 0] for each in (seen.outlines, home))
    away = np.flatnonzero((still > at_home + _MOVED) | structures[0].poor)
    if np.isin(seen.rows[seen.seen], away).sum() < 2:
        return None
    views, size, sides = (
        away[spread(len(away), _VIEWS)],
        structures[0].boxes[0].size,
        frames[0, ::2, :3:2],
    )
    heading = -np.degrees(np.arctan2(*sides[::-1, np.hypot(*sides).argmax()]))  # Its x is longer.
    rest = np.array([*frames[..., 3].mean(axis=0), heading, 0, 0])
    rays = pinhole.rays(middles(seen.outlines)[0]) - pinhole.rays(middles(track.outline)[0])
    guesses = rest[POSITION] + rays * pinhole.to_camera(rest[POSITION])[2]

    def fit(rival: _Rival, rows: Array | slice) -> PoseFits:
        return fit_poses(
            camera, rival.body, seen.outlines[rows], guesses[rows], rival.prior, rival.rest
        )

    def costed(rival: _Rival) -> tuple[float, _Rival]:
        fits = fit(rival, views)
        misfits = scan(pinhole, placed(rival.body.pieces, fits.poses), seen.outlines[views], 0.01)
        return np.mean(misfits.diagonal() + [rival.prior[m].cost for m in fits.modes]), rival

    is_board = len(frames) == 1 and size[::2].min() < _THIN * size[1]
    lift = _Rival("lift", priors.FLIPPED if is_board else priors.LIFTED, frames, rest)
    rivals = [costed(lift), costed(_Rival("slide", priors.SLIDING, frames, rest))]
    at_rest = costed(lift._replace(prior=priors.STILL))[0]
    is_unexplained = (
        min(cost for cost, _ in rivals) > _UNEXPLAINED * at_rest and np.ptp(size) > _UNEVEN
    )
    if len(frames) == 1 and (track.screen_vote > 0.5 or is_unexplained):
        sample = np.concatenate([seen.outlines[views], track.outline[None]])
        tallest = seen.outlines[away[seen.outlines[away, :, 1].min(axis=1).argmin()]]
        hinge = screens.fit_hinge(camera, sample, np.array([track.outline, tallest]), world)
        rivals.append(costed(_Rival("hinge", priors.HINGED, *screens.hinge_of(hinge))))
    cost, best = min(rivals, key=lambda pair: pair[0])
    # A hinged board has a shape of its own, which may explain the outlines without any motion.
    at_rest = min(at_rest, costed(best._replace(prior=priors.STILL))[0])
    log.info("a structure's motion costs %.0f if still, and %.0f as a %s", at_rest, cost, best.kind)
    if cost > _ACCEPTED * at_rest:
        return None
    sigmas, figure = np.concatenate([structure.sigmas for structure in structures]), None
    if best.kind == "hinge":
        sigmas = hinge.center_sigmas[0].mean(axis=0)
        figure = Figure(screens.unplaced(hinge.model), Outlines(sample[None], ROUGHNESS))
    poses, variances = _filled(seen, times, fit(best, slice(None)), best.rest)
    sigmas = np.sqrt(variances[:, None] + sigmas**2)
    return StructurePath(best.kind, placed(best.body.pieces, poses), sigmas, figure)
