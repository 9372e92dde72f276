"""The agent's size and pose in every frame, from its outlines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.solve import contact, solids
from derender.solve.agent_shape import (
    POINTS,
    WIDTH_SPREAD,
    are_whole,
    best_of,
    choose_shape,
    fit_freely,
    upright_poses,
)
from derender.solve.edges import ON_EDGE, OUTLINE_POINTS
from derender.solve.follow import Glimpse
from derender.solve.heading import find_headings
from derender.solve.path import runs_of, smooth_path
from derender.solve.solids import ASPECT, CENTER, FIXED, PITCH, USUAL_WIDTH, WIDTH, YAW

_LEAST_TILT = 7.0  # Degrees. Less is noise.
_CENTER_ONLY = np.array([1, 1, 1, *[FIXED] * 5])


@dataclass(frozen=True, eq=False)
class Motion:
    """A row for each frame of `indices`."""

    shape: str
    indices: Array
    poses: Array
    sigmas: Array
    seen: Array
    supports: list[Box | str | None]
    poor: bool


def _between(times: Array, known: Array, values: Array) -> Array:
    return np.column_stack([np.interp(times, times[known], column) for column in values[known].T])


class _Tracker:
    """Rows are frames. Only those in `own` have an outline of their own; others repeat one."""

    def __init__(
        self,
        camera: Camera,
        times: Array,
        outlines: Array,
        sources: Array,
        surfaces: list[contact.Surface],
    ) -> None:
        self.camera, self.times, self.outlines, self.surfaces = camera, times, outlines, surfaces
        self.seen, self.sources = sources >= 0, sources.clip(0)
        self.own = np.flatnonzero(self.seen)[np.unique(sources[self.seen], return_index=True)[1]]
        self.shape, sample = choose_shape(camera, outlines, surfaces)
        self.points, whole = POINTS[self.shape], are_whole(outlines)
        aspect = np.exp(np.median(sample.poses[:, ASPECT]))
        starts = upright_poses(camera, outlines, USUAL_WIDTH, aspect)
        # A part of an outline is too small to say how far away it is.
        depths = camera.to_camera(starts[:, CENTER])[:, 2:]
        ratios = _between(times[self.own], whole, depths) / depths
        starts[:, CENTER] = camera.position + (starts[:, CENTER] - camera.position) * ratios
        self._take(fit_freely(camera, self.shape, outlines, starts, FIXED))
        self.whole = whole[self.sources] & self.seen

    def _take(self, fit: solids.Fit) -> None:
        self.fit, self.poses = fit, fit.poses[self.sources]
        doubt = (fit.misfits / (2 * np.median(fit.misfits) + 0.1)).clip(1) ** 4
        self.covariances = (fit.covariances * doubt[:, None, None])[self.sources]
        rays = self.poses[:, CENTER] - self.camera.position
        along = np.einsum("ni,nij,nj->n", rays, self.covariances, rays) ** 0.5 / (rays**2).sum(
            axis=1
        )
        self.spreads = np.where(self.seen, along, np.inf)

    def _scales(self) -> tuple[Array, Array]:
        poses = self.fit.poses
        clear = np.concatenate([
            contact.clearances(self.surfaces, solids.offsets_of(self.points, poses[i : i + 256]))
            for i in range(0, len(poses), 256)
        ])[self.sources]  # fmt: skip
        return contact.resting_scales(
            self.camera, self.surfaces, self.poses[:, CENTER], clear
        ), clear

    def _stillness(self) -> Array:
        """1 where the agent hardly moves in the picture, 0 where it does."""
        pixels, extents = solids.middles(self.outlines)
        track = pixels[self.sources] @ (1, 1j) / np.median(extents)
        before, now, after = (
            np.interp(self.times + shift, self.times[self.seen], track[self.seen])
            for shift in (-0.15, 0, 0.15)
        )
        return (2 - np.maximum(np.abs(after - now), np.abs(now - before)) / 0.2).clip(0, 1)

    def calibrate(self) -> None:
        """Take the size at which the agent most often rests on something."""
        scales = self._scales()[0][self.own][self.whole[self.own]]
        scale, poses = contact.common_scale(scales, WIDTH_SPREAD), self.fit.poses
        poses[:, CENTER] = self.camera.position + (poses[:, CENTER] - self.camera.position) * scale
        poses[:, WIDTH] += np.log(scale)
        self._take(self.fit)

    def refit(self, poses: Array, spreads: Array, pitches: Sequence[float] = (0,)) -> None:
        turns = [(pitch, 0, 0) for pitch in pitches]
        self._take(best_of(self.camera, self.shape, self.outlines, poses[self.own], turns, spreads))

    def trace(self) -> Array:
        """The path; also sets `supports` and `flying`."""
        scales, clear = self._scales()
        centers = np.where(self.whole[:, None], self.poses[:, CENTER], np.nan)
        supports = contact.find_supports(
            self.camera, self.times, centers, scales, self.spreads, self._stillness()
        )
        flying = np.zeros(len(supports), bool)
        for start, stop in runs_of(supports < 0):
            if (supports[start:stop] == contact.AIR).any():
                flying[start:stop] = True
            elif len(ends := set(supports[max(start - 1, 0) : stop + 1]) - {contact.UNKNOWN}) == 1:
                supports[start:stop] = ends.pop()
        # A jump's first and last frames are too low to tell from walking, so they anchor nothing.
        loose = np.convolve(flying, np.ones(3), "full")[1:-1] > 0
        planes = np.zeros((len(supports), 4))
        for row in np.flatnonzero((supports >= 0) & ~loose):
            surface = self.surfaces[supports[row]]
            planes[row] = (
                *surface.normal,
                surface.level + clear[row if self.seen[row] else 0, supports[row]],
            )
        rays = self.poses[:, CENTER] - self.camera.position
        covariances = self.covariances + contact.SIZE_ERROR**2 * rays[:, None] * rays[..., None]
        precisions = np.linalg.inv(covariances) * self.seen[:, None, None]
        self.supports, self.flying = supports, flying
        return smooth_path(self.times, self.poses[:, CENTER], precisions, planes, flying)

    def pitches(self, headings: Array) -> Array:
        """A silhouette's tilt; or for a sphere, that of the slope under it."""
        if self.shape == "sphere":
            normals = np.array([self.surfaces[max(k, 0)].normal for k in self.supports])
            ahead = normals[:, 0] * np.sin(np.radians(headings)) + normals[:, 2] * np.cos(
                np.radians(headings)
            )
            return np.degrees(np.arctan2(ahead, normals[:, 1]))
        pitch = median_filter(
            _between(self.times, self.whole, self.poses[:, [PITCH]])[:, 0], 3, mode="nearest"
        )
        return pitch * (np.abs(pitch) > _LEAST_TILT)

    def sigmas(self, path: Array) -> Array:
        """Errors along the line of sight by how depth was found, and across it of a fixed angle."""
        rays = path - self.camera.position
        distance = np.linalg.norm(rays, axis=1, keepdims=True)
        pixel = np.hypot(distance / self.camera.fx * 0.25, 0.0015)
        along = np.where(self.flying[:, None], 0.008, pixel / np.abs(rays[:, 1:2]).clip(0.2))

        gaps = np.zeros(len(path))
        for start, stop in runs_of(~self.whole):
            span = self.times[start:stop]
            gaps[start:stop] = np.minimum(span - span[0], span[-1] - span) + 0.03
        drift = (0.1 * gaps.clip(0, 2) * np.where(self.seen, 0.25, 1))[:, None]
        level = np.where(self.flying[:, None], 1, (1, 0.1, 1))
        return np.sqrt(pixel**2 + (level * along * rays) ** 2 + (level * drift) ** 2)


def fit_agent(
    camera: Camera,
    times: Sequence[float],
    shown: Sequence[int],
    glimpses: Mapping[int, Glimpse],
    surfaces: list[contact.Surface],
    goals: Array,
) -> Motion | None:
    """Cover the frames from the first in which it is seen to the last."""
    usable = {
        i: g
        for i, g in glimpses.items()
        if (g.outline[:, 4] == ON_EDGE).sum() >= OUTLINE_POINTS // 5
    }
    if not usable:
        return None
    rows = {index: row for row, index in enumerate(usable)}
    sources = np.array([rows.get(source, -1) for source in shown])
    first, last = np.flatnonzero(sources >= 0)[[0, -1]]
    indices = np.arange(first, last + 1)
    outlines = np.array([glimpse.outline for glimpse in usable.values()], float)
    tracker = _Tracker(camera, np.asarray(times)[indices], outlines, sources[indices], surfaces)
    tracker.calibrate()
    path, poses, cube = tracker.trace(), tracker.poses.copy(), tracker.shape == "cube"

    eyes = np.array([(g.eye_share, g.eye_column) for g in usable.values()])[tracker.sources]
    eyes[~tracker.whole] = np.nan
    yaws = np.where(tracker.whole & cube, poses[:, YAW], np.nan)
    width = float(np.exp(poses[0, WIDTH]))
    headings = find_headings(camera, tracker.shape, width, tracker.times, path, eyes, yaws, goals)
    poses[:, CENTER], poses[:, PITCH:] = path, 0
    poses[:, YAW] = gaussian_filter1d(headings, 1.0, mode="nearest")
    if tracker.shape != "sphere":
        spreads = _CENTER_ONLY + np.eye(8)[PITCH] * 12 + np.eye(8)[YAW] * 6 * cube
        tracker.refit(poses, spreads, (0, -35))
        turn = np.where(tracker.whole & cube, tracker.poses[:, YAW] - poses[:, YAW], 0)
        poses[:, YAW] += median_filter(turn, 3, mode="nearest")
    poses[:, PITCH] = tracker.pitches(poses[:, YAW])
    tracker.refit(poses, _CENTER_ONLY)
    tracker.calibrate()
    poses[:, CENTER], poses[:, WIDTH] = tracker.trace(), tracker.poses[0, WIDTH]

    supports: list[Box | str | None] = [
        "air" if flying else None if k < 0 else surfaces[k].box or "floor"
        for k, flying in zip(tracker.supports, tracker.flying, strict=True)
    ]
    extent = np.median(solids.middles(outlines)[1])
    poor = solids.is_poor(float(np.median(tracker.fit.misfits)), float(extent))
    sigmas = tracker.sigmas(poses[:, CENTER])
    return Motion(tracker.shape, indices, poses, sigmas, tracker.seen, supports, poor)
