"""A small thing's pose in every frame, from its outlines and what it touches."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d, median_filter

from derender.fit.body import Support, between
from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE
from derender.fit.outline import Outlines
from derender.fit.path import fit_path, runs_of
from derender.fit.problem import fit
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.motions import contact
from derender.reconstruct.motions.heading import find_headings, steady_turns
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.movers import Mover, clearances, usable
from derender.reconstruct.shapes.solids import BEARING, FOOT, OBLONG, PITCH, SIZE, WIDTH, YAW
from derender.track.outlines import are_whole, middles
from derender.track.types import Track

_LEAST_TILT = 7.0  # Degrees. Less is noise.
_TILTED = 2.0  # What a fit that starts from a tilt costs.
_CHUNK = 256  # Outlines that are fitted at once.
_SLACKS = (0.5, 0.15, 0.04, 0, 0)


class Trajectory:
    """Rows are the frames from the first in which it is seen to the last.

    Only those in `own` have an outline of their own; others repeat one, or have none.
    """

    def __init__(
        self,
        camera: CameraModel,
        track: Track,
        times: Array,
        outlines: Array,
        mover: Mover,
        surfaces: Sequence[contact.Surface],
    ) -> None:
        self.camera, self.pinhole, self.track, self.mover = camera, camera.pinhole, track, mover
        self.shape, self.surfaces = mover.model.shape, surfaces
        seen = track.seen & usable(outlines)[track.rows]
        first, last = np.flatnonzero(seen)[[0, -1]]
        self.start, self.times, self.seen = (
            int(first),
            times[first : last + 1],
            seen[first : last + 1],
        )
        rows = track.rows[first : last + 1]
        self.own = np.flatnonzero(self.seen)[
            np.sort(np.unique(rows[self.seen], return_index=True)[1])
        ]
        numbers = np.zeros(len(outlines), int)
        numbers[rows[self.own]] = np.arange(len(self.own))
        self.sources = numbers[rows] * self.seen
        self.outlines, self.eyes = outlines[rows[self.own]], track.eyes[rows]
        whole = are_whole(self.outlines)
        self.whole = whole[self.sources] & self.seen
        self._fit_freely(whole)
        self._calibrate()
        self._trace()

    def _fit_freely(self, whole: Array) -> None:
        """With no heading to go by."""
        known, camera = self.mover.model.values[0], self.pinhole
        pixels, extents = middles(self.outlines)
        gauge = np.median(
            camera.to_camera(solids.centers_of(known))[:, 2] * middles(self.mover.views)[1]
        )
        # A part of an outline is too small to say how far away it is.
        depths = between(self.times[self.own], whole, gauge / extents[:, None])
        starts = np.zeros((len(pixels), 10))
        starts[:, SIZE], starts[:, YAW] = known[0, SIZE], known[0, BEARING]
        starts = solids.centered(starts, camera.position + camera.rays(pixels) * depths)
        tilt, turns = 10 * self.mover.tilts, [(0.0, 0.0, 0.0)]
        angles: tuple[float, ...] = (FIXED,) * 3
        if self.shape == "cone" and tilt:
            starts[:, YAW], angles = camera.euler[1], (FIXED, 6, 12)
            turns += [(0, 0, -30), (0, 0, 30)]
        elif self.shape not in ROUND_SHAPES and (self.mover.turns or tilt):
            oblong = bool(self.mover.model.spreads[0, 0, OBLONG])
            angles = (60, tilt, tilt) if self.mover.turns else (8, tilt, tilt)
            turns += [(turn, 0, 0) for turn in ((45, 90, 135) if oblong else (30, 60))] * (
                self.mover.turns or not oblong
            )
        self._refit(starts, angles, turns)

    def _refit(self, starts: Array, angles: ArrayLike, turns: ArrayLike = ((0, 0, 0),)) -> None:
        """From each of some `turns`, which are further angles. `angles` are their spreads."""
        turns, spreads = np.array(turns, float), np.zeros(10)
        spreads[FOOT], spreads[YAW:] = FREE, angles
        results = []
        for first in range(0, len(starts), _CHUNK):
            views = self.outlines[first : first + _CHUNK, None]
            values = starts[first : first + _CHUNK].repeat(len(turns), axis=0)
            values[:, YAW:] += np.tile(turns, (len(views), 1))
            model = solids.solid(self.shape, values[:, None], spreads)
            fitted = fit(self.camera, model, Outlines(views.repeat(len(turns), axis=0)), _SLACKS)
            costs = fitted.costs.reshape(-1, len(turns)) + _TILTED * turns[:, 1:].any(axis=1)
            best = costs.argmin(axis=1) + np.arange(len(views)) * len(turns)
            values = fitted.model.values[best]
            misfits = Outlines(views).misfits(self.pinhole, self.shape, solids.build(values))
            covariances = fitted.solution.covariance(model.columns[:, FOOT])[best]
            results.append((values[:, 0], misfits[:, 0], covariances[:, 0]))
        self.fits, self.misfits, covariances = map(np.concatenate, zip(*results, strict=True))
        doubt = (self.misfits / (2 * np.median(self.misfits) + 0.1)).clip(1) ** 4
        self.covariances = (covariances * doubt[:, None, None])[self.sources]

    def _scales(self) -> tuple[Array, Array]:
        clear = clearances(self.surfaces, self.shape, self.fits)
        scales = contact.resting_scales(
            self.pinhole, self.surfaces, solids.centers_of(self.fits), clear
        )
        return scales[self.sources], clear[self.sources]

    def _stillness(self) -> Array:
        """1 where it hardly moves in the picture, a little where it moves steadily, or else 0."""
        pixels, extents = middles(self.outlines)
        track = pixels[self.sources] @ (1, 1j) / np.median(extents)
        before, now, after = (
            np.interp(self.times + shift, self.times[self.seen], track[self.seen])
            for shift in (-0.15, 0, 0.15)
        )
        still = (2 - np.maximum(np.abs(after - now), np.abs(now - before)) / 0.2).clip(0, 1)
        return np.maximum(still, 0.35 * (2 - np.abs(after - 2 * now + before) / 0.08).clip(0, 1))

    def _calibrate(self) -> None:
        """Take the size at which it most often rests on something."""
        usual = solids.USUAL_WIDTH / np.exp(self.fits[0, WIDTH])
        scales = self._scales()[0][self.own][self.whole[self.own]] / usual
        scale = usual * contact.common_scale(scales, self.mover.width_spread)
        self.fits = solids.scaled(self.fits, self.pinhole, scale)

    def _trace(self) -> None:
        scales, clear = self._scales()
        centers = solids.centers_of(self.fits)[self.sources]
        rays = centers - self.pinhole.position
        along = np.einsum("ni,nij,nj->n", rays, self.covariances, rays) ** 0.5 / (rays**2).sum(
            axis=1
        )
        supports = contact.find_supports(
            self.pinhole,
            self.times,
            np.where(self.whole[:, None], centers, np.nan),
            scales,
            np.where(self.seen, along, np.inf),
            self._stillness(),
        )
        flying = np.zeros(len(supports), bool)
        for start, stop in runs_of(supports < 0):
            if (supports[start:stop] == contact.AIR).any():
                flying[start:stop] = True
            elif len(ends := set(supports[max(start - 1, 0) : stop + 1]) - {contact.UNKNOWN}) < 2:
                supports[start:stop] = ends.pop() if ends else 0
        # A jump's first and last frames are too low to tell from walking, so they anchor nothing.
        loose = np.convolve(flying, np.ones(3), "full")[1:-1] > 0
        planes = np.array([(*surface.normal, surface.level) for surface in self.surfaces])[
            supports.clip(0)
        ]
        planes[:, 3] += clear[np.arange(len(clear)), supports.clip(0)]
        planes *= ((supports >= 0) & ~loose)[:, None]
        covariances = self.covariances + contact.SIZE_ERROR**2 * rays[:, None] * rays[..., None]
        precisions = np.linalg.inv(covariances) * self.seen[:, None, None]
        self._touched, self.flying = supports, flying
        self.path, self.sigmas = fit_path(self.times, centers, precisions, planes, flying)
        self.poses = solids.centered(self.fits[self.sources], self.path)

    def _pitches(self, headings: Array) -> Array:
        """A silhouette's tilt; or for a sphere, that of the slope under it."""
        if self.shape == "sphere":
            normals = np.array([self.surfaces[max(k, 0)].normal for k in self._touched])
            ahead = (normals[:, 2] + 1j * normals[:, 0]) * np.exp(-1j * np.radians(headings))
            return np.degrees(np.arctan2(ahead.real, normals[:, 1]))
        pitches = between(self.times, self.whole, self.fits[self.sources][:, [PITCH]])[:, 0]
        pitches = median_filter(pitches, 3, mode="nearest")
        return pitches * (np.abs(pitches) > _LEAST_TILT)

    def settle(self, is_agent: bool, targets: Array) -> None:
        """Give it headings, and fit it again with them. An agent may look at `targets` (n, 3)."""
        poses, angular = self.poses.copy(), self.shape not in ROUND_SHAPES
        yaws = np.where(self.whole & angular, poses[:, YAW], np.nan)
        if is_agent and not self.mover.model.spreads[0, 0, OBLONG]:
            eyes = np.where(self.whole[:, None], self.eyes[:, ::2], np.nan)
            eyes[:, 0] = np.where(self.has_eyes, eyes[:, 0], np.nan)
            width = float(np.exp(poses[0, WIDTH]))
            headings = find_headings(
                self.pinhole, self.shape, width, self.times, self.path, eyes, yaws, targets
            )
        elif angular and self.mover.turns:
            headings = steady_turns(
                self.times, yaws, 180 if self.mover.model.spreads[0, 0, OBLONG] else 90
            )
        else:
            headings = np.full(len(poses), self.mover.model.values[0, 0, BEARING] * angular)
        poses[:, YAW], poses[:, PITCH:] = gaussian_filter1d(headings, 1.0, mode="nearest"), 0
        tilts, turns = is_agent and self.mover.tilts, angular and (is_agent or self.mover.turns)
        if self.shape != "sphere" and (tilts or turns):
            self._refit(
                poses[self.own],
                (6 * turns, 12 * tilts, FIXED),
                [(0, 0, 0), (0, -35, 0)][: 1 + tilts],
            )
            turn = np.where(self.whole & turns, self.fits[self.sources, YAW] - poses[:, YAW], 0)
            poses[:, YAW] += median_filter(turn, 3, mode="nearest")
        poses[:, PITCH] = self._pitches(poses[:, YAW]) * tilts
        if self.shape != "sphere":
            self._refit(poses[self.own], (FIXED,) * 3)
            self._calibrate()
            self._trace()
        self.poses[:, YAW:] = poses[:, YAW:]

    @property
    def has_eyes(self) -> bool:
        return bool(np.quantile(self.eyes[self.whole, 0], 0.9) > 0.015)

    @property
    def supports(self) -> list[Support]:
        return [
            "air" if flying else None if k < 0 else self.surfaces[k].box or "floor"
            for k, flying in zip(self._touched, self.flying, strict=True)
        ]

    @property
    def poor(self) -> bool:
        return solids.is_poor(
            float(np.median(self.misfits)), float(np.median(middles(self.outlines)[1]))
        )
