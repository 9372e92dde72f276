"""Pits and bridges, from the ground seen as if from above.

Their slabs wear the floor's texture and run out of view, so only the gaps can be measured: strips
along z that are not lit or coloured as the ground is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from derender.geometry import Box, Camera
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.geometry.structures import pit_box, pit_slabs
from derender.state.labels import slab_names
from derender.track.color import chromaticity, lightness
from derender.track.edges import sample
from derender.track.types import Crop
from derender.worlds.priors import Usual

_CELL = 0.01
_X = np.arange(-4.2, 2.8, _CELL) + _CELL / 2
_Z = np.arange(BACK_WALL_Z + 0.1, -1.0, 2 * _CELL)
_UNLIKE = 0.17  # In log lightness.
_BRIDGE = Usual(0.6, 0.07)  # Its depth.
_NARROWEST = 0.15


def _mean(values: Array, known: Array, axis: int) -> Array:
    return (values * known).sum(axis=axis) / np.maximum(known.sum(axis=axis), 1)


def _step_near(profile: Array, guess: int, sign: int, reach: int) -> float:
    """Where the profile rises (`sign` 1) or falls most, near a boundary between two cells."""
    rise = scipy.ndimage.uniform_filter1d(np.diff(profile, prepend=profile[0]) * sign, 3).clip(0)
    cells = np.arange(max(guess - reach, 1), min(guess + reach, len(profile) - 1))
    peak = cells[scipy.ndimage.uniform_filter1d(rise, 3)[cells].argmax()]
    near = np.arange(max(peak - 2, 0), min(peak + 3, len(profile)))
    return float(np.average(near, weights=rise[near] + 1e-9))


def _unlike_ground(room: Crop, camera: Camera, places: Array) -> tuple[Array, Array]:
    """Over the grid (z, x): how unlike the ground each cell is, and whether it can be seen."""
    pixels = camera.project(np.stack(np.broadcast_arrays(_X, 0, _Z[:, None]), axis=-1))
    known = ((pixels > 1) & (pixels < np.array(room.blocked.shape[::-1]) - 1)).all(axis=2)
    known &= sample(room.blocked.astype(np.float32), pixels) < 0.01
    colors = sample(room.image, pixels)
    features = np.dstack([lightness(colors), 3 * chromaticity(colors)])
    features = scipy.ndimage.gaussian_filter(features, (1.5, 1.0, 0))
    solid = known.copy()
    if len(places):  # What stands on the ground says where the ground is.
        solid &= np.abs(_X[:, None] - places).min(axis=1) < 0.2
    usual = np.median(features[solid if solid.any() else slice(None)].reshape(-1, 3), axis=0)
    offset = features - usual
    offset[..., 0] = np.minimum(offset[..., 0], 0.5 * offset[..., 0])  # Gaps are seldom lighter.
    return np.linalg.norm(offset, axis=2), known


def _across(unlike: Array, known: Array) -> tuple[Array, Array, float]:
    """For each x, how unlike the ground it is and whether it is seen; and the most for ground."""
    seen = known.sum(axis=0) > 20
    profile = _mean(np.minimum(unlike, 3 * _UNLIKE), known, 0)
    usual = np.quantile(profile[seen], 0.3) if seen.any() else 0
    return profile, seen, float(usual + 0.6 * _UNLIKE)


def _gaps(profile: Array, seen: Array, groundlike: float) -> Iterator[tuple[float, float]]:
    open_ = (scipy.ndimage.uniform_filter1d(profile, 7) > groundlike) & seen
    for start, stop in runs_of(scipy.ndimage.uniform_filter1d(open_.astype(float), 11) > 0.5):
        if (stop - start) * _CELL > _NARROWEST and seen[[start - 8, (stop + 8) % len(seen)]].all():
            yield _step_near(profile, start, 1, 8), _step_near(profile, stop, -1, 8)


def _bridge(unlike: Array, known: Array, groundlike: float) -> tuple[float, float] | None:
    """The z range of the longest stretch of a gap that looks like the ground again."""
    seen = known.mean(axis=1) > 0.3
    profile = _mean(np.minimum(unlike, 3 * _UNLIKE), known, 1)
    if seen.sum() < 30:
        return None
    level = 0.6 * np.median(profile[seen])
    runs = [
        (start, stop)
        for start, stop in runs_of((scipy.ndimage.uniform_filter1d(profile, 3) < level) | ~seen)
        if start > 0 and stop < len(seen) and 0.3 < (stop - start) * 2 * _CELL < 1.5
    ]
    runs = [  # The back wall shows through a gap, and may be lighter than the pit's side too.
        (start, stop)
        for start, stop in runs
        if seen[start:stop].mean() > 0.5
        and (profile < groundlike)[start:stop][seen[start:stop]].any()
    ]
    if not runs:
        return None
    start, stop = max(runs, key=lambda run: run[1] - run[0])
    far, near = _step_near(profile, start, -1, 4), _step_near(profile, stop, 1, 4)
    return _Z[0] + (2 * far - 1) * _CELL, _Z[0] + (2 * near - 1) * _CELL


def _detected_bridge(
    camera: Camera, gap: tuple[float, float], pieces: Sequence[Array]
) -> tuple[float, float] | None:
    """For one as dark as its pit: a piece whose far edge spans the gap, short of the back wall."""
    for outline in pieces:
        x, _, z = camera.cast(outline[:, :2], 0).T
        ends = x[z < z.min() + 0.4].min(), x[z < z.min() + 0.4].max()
        if np.abs(np.subtract(ends, gap)).max() < 0.2 and z.min() > BACK_WALL_Z + 0.2:
            return z.min(), z.min() + _BRIDGE.value
    return None


def _with_usual_depth(span: tuple[float, float], camera: Camera) -> tuple[float, float]:
    """A bridge's near face may be as light as its top, so only its far edge is sure."""
    far, near = span
    if near - far > _BRIDGE.value + 3 * _BRIDGE.spread:
        return far, far + _BRIDGE.value
    error = 1.5 * (camera.position[2] - far) ** 2 / camera.position[1] / camera.fx
    excess = (near - far - _BRIDGE.value) * error**2 / (error**2 + _BRIDGE.spread**2)
    return far + excess / 2, near - excess / 2


def fit_pits(
    room: Crop, camera: Camera, places: Array, two_goals: bool, pieces: Sequence[Array]
) -> list[tuple[str, Box]]:
    """The slabs and any bridges, with their names. `places` are the x of things on the ground.

    `pieces` are the outlines of what the segmenter takes for pieces of the ground.
    The camera has AGENT's x and z, and the ground is at y = 0.

    The slabs' outer ends, depth and height are out of view, and are AGENT's. There is at most a
    gap for each goal, so a narrower strip beyond those is a pattern on the floor.
    """
    unlike, known = _unlike_ground(room, camera, places)
    profile, seen, groundlike = _across(unlike, known)
    gaps: list[tuple[float, float]] = []
    bridges = []
    for start, stop in sorted(_gaps(profile, seen, groundlike), key=lambda gap: gap[0] - gap[1]):
        gap = _X[0] + (start - 0.5) * _CELL, _X[0] + (stop - 0.5) * _CELL
        stood_on = ((places > gap[0] + 0.05) & (places < gap[1] - 0.05)).any()
        if stood_on or len(gaps) == 1 + two_goals:
            continue
        gaps.append(gap)
        inner = np.s_[:, int(start) + 3 : int(stop) - 2]
        span = _bridge(unlike[inner], known[inner], groundlike)
        if span := span or _detected_bridge(camera, gap, pieces):
            span = _with_usual_depth(span, camera)
            bridges.append(("pit_bridge{}", pit_box(gap, 0, span)))
    slabs = pit_slabs(gaps, 0, two_goals)
    names = slab_names(len(slabs), two_goals)
    return [*zip(names, slabs, strict=True), *bridges]
