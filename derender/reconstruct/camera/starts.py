"""Cameras to start from, found from the room's lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.camera import FOCAL, HEADING, HEIGHT, PITCH, CameraModel
from derender.fit.lines import LineFactor, Segments
from derender.fit.problem import camera_factors
from derender.fit.solver import solve
from derender.geometry.rotation import Array
from derender.track.keyframes import spread
from derender.track.outlines import POINT, are_whole, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH

_PITCHES = np.arange(-12, 86, 2.5)
_HEADINGS = np.arange(135, 225, 2.5)
_BANDS = (1, 12, 28, 50)
_ZOOMS = np.linspace(-2.25, 2.25, 9)  # In spreads of the prior.
_SCANNED, _REFINED = 90, 24  # Segments; starts.
_APART = np.array([1, 4, 4, 9, 0.15, 9e9, 9e9])  # Starts nearer than this in all values are one.
_USUAL_LARGE = 0.8  # Metres across: for a scene with no small thing.


def _log_widths(camera: CameraModel, tracks: Sequence[Track]) -> Array:
    """Of each thing, if it stands on the floor; NaN if its foot is mostly above the horizon."""
    pinhole, widths = camera.pinhole, []
    for track in tracks:
        views = track.outline[None]
        if track.moves and not track.is_structure:
            views = track.outlines[are_whole(track.outlines)]
            views = views[spread(len(views), 12)]
        across = np.sqrt(np.ptp(views[..., POINT], axis=1).prod(axis=1)) / pinhole.fx / 1.15
        fall = across / 2 - pinhole.rays(middles(views)[0])[:, 1]
        logs = np.log(across * pinhole.position[1] / fall.clip(1e-3))
        widths.append(np.quantile(logs, 0.3) if np.quantile(fall, 0.7) > 0.01 else np.nan)
    return np.array(widths)


def at_usual_scale(camera: CameraModel, tracks: Sequence[Track]) -> CameraModel:
    """At the height which gives the small things their usual width."""
    small = [track for track in tracks if not track.is_structure]
    widths = _log_widths(camera, small or tracks)
    if not np.isfinite(widths).any():
        return camera
    excess = np.nanmedian(widths) - np.log(USUAL_WIDTH if small else _USUAL_LARGE)
    return camera.at(HEIGHT, camera.values[HEIGHT] - excess)


def oddness(camera: CameraModel, tracks: Sequence[Track]) -> float:
    """The cost of things whose feet are above the horizon, and of small ones of unlike sizes."""
    widths = _log_widths(camera, tracks)
    small = widths[
        np.isfinite(widths) & np.array([not track.is_structure for track in tracks], bool)
    ]
    unlike = np.log1p(((small - np.median(small)) / 0.6) ** 2).sum() if len(small) else 0
    return float(9 * np.isnan(widths).sum() + 2 * unlike)


def _distinct(values: Array, costs: Array, most: int) -> list[int]:
    kept: list[int] = []
    spare = np.ones(len(values), bool)
    while spare.any() and len(kept) < most:
        kept.append(best := int(np.where(spare, costs, np.inf).argmin()))
        apart = np.abs(values - values[best])
        apart[:, HEADING] = np.abs((apart[:, HEADING] + 45) % 90 - 45)
        spare &= (apart > _APART).any(axis=1)
    return kept


def views_by_lines(
    camera: CameraModel, lines: Segments, tracks: Sequence[Track]
) -> list[tuple[float, CameraModel]]:
    """Cameras that put many lines along the axes, each with its cost; the best first."""
    ranges = {
        PITCH: _PITCHES,
        HEADING: _HEADINGS,
        FOCAL: camera.usual[FOCAL] + _ZOOMS * camera.spreads[FOCAL],
    }
    axes = [
        ranges[k] if k in ranges and camera.spreads[k] else camera.values[[k]] for k in range(7)
    ]
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 7)
    rows = np.argsort(-lines.weights * np.linalg.norm(lines.halves, axis=1))[:_SCANNED]
    best = Segments(*(own[rows].astype(np.float32) for own in lines[:3]))
    longest = LineFactor(camera, best, np.arange(7)[None])
    chunks = np.array_split(grid.astype(np.float32), len(grid) // 500 + 1)
    costs = np.concatenate([longest.scan(chunk, 0.5) for chunk in chunks])
    costs += (((grid - camera.usual) / np.where(camera.spreads, camera.spreads, np.inf)) ** 2).sum(
        axis=1
    ) / 2
    likely = np.argsort(costs)[:3000]
    rows = likely[_distinct(grid[likely], costs[likely], _REFINED)]
    # Lines often leave the pitch open, so each range of it has a start too.
    bands = np.digitize(grid[:, PITCH], _BANDS)
    starts = grid[
        [*rows, *(np.where(bands == band, costs, np.inf).argmin() for band in set(bands))]
    ]
    limits = camera.limits * (np.arange(7) != HEIGHT)
    solution = solve(
        camera_factors(camera, lines), starts, limits, (0.6, 0.4, 0.25, 0.15, 0.08, 0.03, 0)
    )
    values = solution.values
    values[:, HEADING] = (values[:, HEADING] - 135) % 90 + 135
    views = [
        (solution.cost[k], replace(camera, values=values[k]))
        for k in _distinct(values, solution.cost, 16)
    ]
    return sorted(
        ((cost + oddness(own, tracks), own) for cost, own in views), key=lambda view: view[0]
    )
