"""A solid's path, from its fit to each outline and from what it touches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from derender.fit.body import Support
from derender.fit.outline import OTHER_SHAPES
from derender.fit.path import fit_path
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.reconstruct.motions import contact
from derender.reconstruct.motions.search import PoseFits
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.poses import centered, centers_of, scaled, values_at, widths_of
from derender.track.outlines import middles
from derender.worlds.priors import USUAL_WIDTH

_OTHER_SIZE_ERROR = 0.07  # As `contact.SIZE_ERROR`, for a thing that is no plain solid.
_PARTLY_HIDDEN = 3.0  # How many times more its apparent size errs when a part of it is hidden.
_LAG = 0.15  # Seconds over which it is seen to be still, or to change its size.
_FALL_LAG = 0.06  # Seconds, each way, over which an acceleration is measured.
_FALL_ACCELERATIONS = 1.0, 3.0  # m/s^2: from which a thing may be falling, and surely is.
_LEAST_GROWTH = 0.2  # The least change of log size that is believed.
_IN_PLACE = 0.3  # The share of that change which moving, or falling, may account for.
_LEAST_LEAP = 0.6  # Widths in depth, in one frame.
_STEPS_TO_A_BASE = 3  # Toward a top that is seen edge-on, `resting_scales` go only part of the way.


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Arrays have a row for each frame of the sightings."""

    sightings: Sightings
    shape: str
    width_spread: float
    surfaces: Sequence[contact.Surface]
    fits: PoseFits  # A row for each outline.
    size: Array  # (3,): that of the solid which they were fitted with.
    poses: Array  # (frames, 10)
    sigmas: Array
    touched: Array  # A row of `surfaces`, or one of `contact`'s two negative values.
    flying: Array
    falling: Array  # From 0 to 1: how surely it accelerates as in free flight.

    @property
    def path(self) -> Array:
        return centers_of(self.poses)

    @property
    def supports(self) -> list[Support]:
        return [
            "air" if flying else None if row < 0 else self.surfaces[row].box or "floor"
            for row, flying in zip(self.touched, self.flying, strict=True)
        ]

    @property
    def poor(self) -> bool:
        extents = middles(self.sightings.outlines)[1]
        return solids.is_poor(self.shape, np.median(self.fits.misfits), np.median(extents))

    def on(self, camera: Camera, surfaces: Sequence[contact.Surface]) -> Trajectory:
        """The same fits, traced again with other surfaces to rest on."""
        seen, spread = self.sightings, self.width_spread
        return trace(camera, self.shape, seen, self.fits, self.size, surfaces, spread)


def _around(seen: Sightings, frames: Array, values: Array, seconds: float) -> Array:
    """(3, frames): values at some `frames`, interpolated before, at and after every frame."""
    times = seen.times + np.array([[-seconds], [0], [seconds]])
    return np.interp(times, seen.times[frames], values)


def _stillness(seen: Sightings) -> Array:
    """From 0 to 1 for each frame: how nearly still it is in the picture."""
    pixels, extents = middles(seen.outlines)
    track = pixels[seen.rows] @ (1, 1j) / np.median(extents)
    before, now, after = _around(seen, seen.seen, track[seen.seen], _LAG)
    return (2 - np.maximum(np.abs(after - now), np.abs(now - before)) / 0.2).clip(0, 1)


def _falling(camera: Camera, seen: Sightings, centers: Array) -> Array:
    """From 0 to 1 for each frame: how surely it accelerates down the picture, as in free flight."""
    pixels, depths = camera.project_with_depth(centers)
    places = pixels @ (1, 1j) * np.median(depths) / camera.fy
    accelerations = (1, -2, 1) @ _around(seen, seen.firsts, places, _FALL_LAG) / _FALL_LAG**2
    downward = accelerations.imag - np.abs(accelerations.real)  # A push sideways is no fall.
    return np.interp(downward, _FALL_ACCELERATIONS, (0, 1)) * seen.whole


def size_changes(
    camera: Camera, seen: Sightings, values: Array, on_floor: Array, falling: Array
) -> Array:
    """For each outline, the solid's size over its size in the first.

    `values` are solids of one size, and `on_floor` the scales that would put them on the floor.
    At one size, a thing that looks larger while its foot keeps its place would have to fly
    straight at the camera. That is less likely than growing, unless it is seen to fall.
    """
    known = seen.whole & np.isfinite(on_floor)[seen.rows]
    if known.sum() < 2:
        return np.ones(len(values))
    depths = camera.to_camera(centers_of(values))[:, 2].clip(1e-3)
    logs = np.log([on_floor, on_floor * depths])[:, seen.rows[known]]
    # A median filter keeps a lasting change as it is, and removes one that is soon undone.
    reach = max(round(_LAG / np.median(np.diff(seen.times)).clip(1e-3)), 2)
    sizes, distances = scipy.ndimage.median_filter(logs, (1, 2 * reach + 1), mode="mirror")
    before, _, after = _around(seen, known, sizes, _LAG)[:, known]
    changes, rows = np.zeros(len(sizes)), np.arange(len(sizes))
    for way in (1, -1):
        for start, stop in runs_of(way * (after - before) > contact.SIZE_ERROR):
            grown, moved = (abs(each[stop - 1] - each[start]) for each in (sizes, distances))
            is_in_place = max(moved / (grown + 1e-9), falling[known][start:stop].mean()) < _IN_PLACE
            if grown > _LEAST_GROWTH and is_in_place:
                changes += sizes[rows.clip(start, stop - 1)] - sizes[start]
    return np.exp(np.interp(seen.times[seen.firsts], seen.times[known], changes))


def _scales(
    camera: Camera, shape: str, seen: Sightings, values: Array, surfaces: Sequence[contact.Surface]
) -> tuple[Array, Array]:
    """(frames, surfaces): by how much to enlarge it to rest it on each, and its clearance."""
    clear = contact.clearances(surfaces, shape, solids.build(values))
    scales = contact.resting_scales(camera, surfaces, centers_of(values), clear)[seen.rows]
    for column, surface in enumerate(surfaces):
        if surface.frames is not None:
            there = surface.frames.take(seen.start + np.arange(len(scales)), mode="clip")
            scales[~there, column] = np.nan
    return scales, clear[seen.rows]


def _with_gaps_filled(touched: Array) -> tuple[Array, Array]:
    """Where it is not seen it stays on its surface, if it has one. Also where it flies."""
    touched, flying = touched.copy(), np.zeros(len(touched), bool)
    for start, stop in runs_of(touched < 0):
        if (touched[start:stop] == contact.AIR).any():
            flying[start:stop] = True
        elif len(ends := set(touched[max(start - 1, 0) : stop + 1]) - {contact.UNKNOWN}) < 2:
            touched[start:stop] = ends.pop() if ends else 0
    return touched, flying


def _near_leaps(seen: Sightings, depths: Array, touched: Array) -> Array:
    """The frames around each change between two surfaces that disagree about its depth.

    `depths` (frames, surfaces) are in its widths.
    """
    own = np.where(touched >= 0, depths[np.arange(len(touched)), touched.clip(0)], np.nan)
    leaps = (np.abs(np.diff(own)) > _LEAST_LEAP) & (np.diff(touched) != 0)
    moments = (seen.times[1:] + seen.times[:-1])[leaps] / 2
    return (np.abs(seen.times[:, None] - moments) < _LAG).any(axis=1)


def trace(
    camera: Camera,
    shape: str,
    seen: Sightings,
    fits: PoseFits,
    size: Array,
    surfaces: Sequence[contact.Surface],
    width_spread: float,
) -> Trajectory:
    """Turn a solid's fit to each outline into one smooth path, with what it touches on the way.

    The solid takes the size at which it most often rests on something.
    """
    error, whole = _OTHER_SIZE_ERROR if shape in OTHER_SHAPES else contact.SIZE_ERROR, seen.whole
    values = values_at(size, fits.poses)
    on_floor = _scales(camera, shape, seen, values, surfaces[:1])[0][seen.firsts, 0]
    doubts = (fits.misfits / (2 * np.median(fits.misfits) + 0.1)).clip(1) ** 4
    on_floor[doubts > 1] = np.nan  # What is being hidden also looks smaller, but fits badly.
    falling = _falling(camera, seen, centers_of(values))
    values = scaled(values, camera, size_changes(camera, seen, values, on_floor, falling))
    values = scaled(values, camera, USUAL_WIDTH / np.median(widths_of(values)))
    bases = [column for column, surface in enumerate(surfaces) if surface.is_base]
    # The edge of a base cuts the outline of what is on it, so those frames count too.
    steady = (seen.seen if bases else whole) & (falling <= max(0.5, falling[whole].min()))
    for _ in range(_STEPS_TO_A_BASE if bases else 1):
        scales = _scales(camera, shape, seen, values, surfaces)[0][steady]
        scale = contact.common_scale(scales, width_spread, error, bases)
        values = scaled(values, camera, scale)
    scales, clear = _scales(camera, shape, seen, values, surfaces)

    covariances = (fits.covariances * doubts[:, None, None])[seen.rows]
    centers = centers_of(values)[seen.rows]
    rays = centers - camera.position
    along = np.einsum("ni,nij,nj->n", rays, covariances, rays) ** 0.5 / (rays**2).sum(axis=1)
    errors = error * np.where(whole, 1, _PARTLY_HIDDEN)
    # A scrap of an outline says little of depth, but what stays still must rest on something.
    stillness = _stillness(seen)
    is_telling = seen.seen & ((along < 0.1) | (stillness == 1))
    spreads = np.where(is_telling, np.hypot(along, errors), np.inf)
    distance = np.median(np.linalg.norm(rays, axis=1)) / np.median(widths_of(values))
    supports = contact.find_supports(scales, spreads, stillness, falling, distance)
    touched, flying = _with_gaps_filled(supports)
    # A jump's first and last frames are too low to tell from walking, so they anchor nothing.
    loose = scipy.ndimage.binary_dilation(flying) | _near_leaps(seen, distance * scales, touched)
    planes = np.array([(*surface.normal, surface.level) for surface in surfaces])[touched.clip(0)]
    planes[:, 3] += clear[np.arange(len(clear)), touched.clip(0)]
    planes *= ((touched >= 0) & ~loose)[:, None]
    precisions = np.linalg.inv(covariances + error**2 * rays[:, None] * rays[..., None])
    path, sigmas = fit_path(
        seen.times, centers, precisions * seen.seen[:, None, None], planes, flying
    )
    held = seen.rows[np.maximum.accumulate(np.arange(len(path)) * seen.seen)]
    poses = centered(values[held], path)
    return Trajectory(
        seen, shape, width_spread, surfaces, fits, size, poses, sigmas, touched, flying, falling
    )
