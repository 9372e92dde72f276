"""The shape, size and place of solids, from their outlines. `poses` says what their values are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE, Model
from derender.fit.outline import Outlines, noise_of, surcharge
from derender.fit.problem import FROM_AFAR, fit
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, euler_from_matrix
from derender.geometry.shapes import ROUND_SHAPES
from derender.reconstruct.shapes.poses import (
    ASPECT,
    BEARING,
    LOG_SIZES,
    OBLONG,
    PITCH,
    ROLL,
    UNTURNED,
    WIDTH,
    YAW,
    X,
    Y,
    posed,
)
from derender.track.outlines import POINT, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Form

SIZE, FOOT = slice(WIDTH, BEARING), slice(X, YAW)
ANY_TURN = 36.0  # Degrees: the spread that is as vague as a quarter turn.
ROUGHNESS = 0.003  # By this share of its extent, a real thing is not quite its form.
_LIMITS = np.array([0.3, 0.3, 0.5, 15, 1, 1, 1, 15, 15, 15])
_HALF_UP = np.array([0, 0.5, 0])
_SIFTING = 4  # Steps.
_FARTHEST = 40.0  # Metres. A floor that is met only beyond this does not carry a thing.


def sizes_of(values: Array) -> Array:
    return np.exp(values[..., SIZE] @ LOG_SIZES)


def widths_of(values: Array) -> Array:
    return np.exp(values[..., WIDTH])


def values_of(box: Box) -> Array:
    values, (width, height, depth) = np.zeros(10), np.log(box.size)
    values[SIZE] = (width + depth) / 2, height - (width + depth) / 2, width - depth
    values[[PITCH, YAW, ROLL]] = euler_from_matrix(box.world_from_box)
    return centered(values, box.center)


def centers_of(values: Array) -> Array:
    return values[..., FOOT] + sizes_of(values) * _HALF_UP


def centered(values: Array, centers: Array) -> Array:
    moved = values.copy()
    moved[..., FOOT] += centers - centers_of(values)
    return moved


def scaled(values: Array, camera: Camera, scale: Array | float) -> Array:
    """Larger and farther, which leaves the picture as it is."""
    scale, changed = np.asarray(scale), values.copy()
    changed[..., WIDTH] += np.log(scale)
    changed[..., FOOT] = camera.position + (values[..., FOOT] - camera.position) * scale[..., None]
    return changed


def build(values: Array, bases: Array = UNTURNED) -> Array:
    return posed(values, bases)[0]


def solid(
    shape: str, values: Array, spreads: Array, usual: Array | None = None, bases: Array = UNTURNED
) -> Model:
    """With `bases`, one for each view, its angles are a further turn, so that they never lock."""
    usual, derive = values if usual is None else usual, partial(posed, bases=bases)
    return Model(shape, partial(build, bases=bases), X, values, usual, spreads, _LIMITS, (), derive)


def is_poor(shape: str, misfit: float, extent: float) -> bool:
    """Whether a fit's misfit is too great for an outline of this extent, both in pixels."""
    return bool(misfit > 0.1 + 0.04 * extent + noise_of(shape, np.array(extent)))


def spread_for(track: Track, usual: float) -> float:
    """Of the log of its width. What looks like a structure may have any size."""
    return usual + track.structure_vote**2


def prior_of(form: Form) -> tuple[Array, Array]:
    """The usual values and their spreads, for one that is upright and does not turn."""
    usual, spreads = np.zeros((2, 10))
    usual[[WIDTH, ASPECT]] = np.log([USUAL_WIDTH, form.aspect.value])
    spreads[[ASPECT, OBLONG]], spreads[FOOT] = (form.aspect.spread, form.oblong), FREE
    return usual, spreads


def starts_of(camera: Camera, outlines: Array, levels: Array, aspect: float) -> tuple[Array, Array]:
    """Upright solids (n, 10) with their feet at `levels`; for NaN, of the usual width.

    Also whether each can stand there.
    """
    pixels, extents = middles(outlines)
    across = np.sqrt(np.ptp(outlines[..., POINT], axis=1).prod(axis=1) / aspect) / 1.1
    slimness = np.maximum(across, extents / 4) / camera.fx  # Width over depth.
    rays = camera.rays(pixels)
    with np.errstate(divide="ignore"):
        depths = (camera.position[1] - levels) / (slimness * aspect / 2 - rays[:, 1])
    stands = (depths > 0.1) & (depths < _FARTHEST)
    depths = np.where(stands, depths, USUAL_WIDTH / slimness)
    values = np.zeros((len(outlines), 10))
    values[:, WIDTH], values[:, ASPECT] = np.log(slimness * depths), np.log(aspect)
    return centered(values, camera.position + rays * depths[:, None]), stands | np.isnan(levels)


@dataclass(frozen=True, eq=False)
class Shaped:
    """One form's best fit to each of n outlines."""

    form: Form
    model: Model  # With n copies.
    costs: Array


def fit_forms(
    camera: CameraModel,
    outlines: Array,
    levels: Array,
    forms: Sequence[Form],
    width_spreads: Array,
    turned: float,
    tilt: float = FIXED,
) -> list[Shaped]:
    """Fit every form to every outline (n, q, 5), with its foot at a level or, for NaN, in the air.

    `turned` is the cost of not being square to the room, and `tilt` a spread in degrees.
    """
    results = []
    for form in forms:
        starts, stands = starts_of(camera.pinhole, outlines, levels, form.aspect.value)
        turns = np.array([0] if form.shape in ROUND_SHAPES else [0, 8, 35, 62])
        values = np.repeat(starts[:, None], len(turns), axis=1)
        usual, spreads = (np.broadcast_to(v, values.shape).copy() for v in prior_of(form))
        values[..., BEARING] = usual[..., BEARING] = turns
        spreads[..., BEARING] = ANY_TURN * (turns > 0)
        spreads[..., PITCH:] = tilt * (form.shape != "sphere")
        spreads[..., WIDTH] = width_spreads[:, None]
        resting = stands & np.isfinite(levels)
        values[resting, :, Y], spreads[resting, :, Y] = levels[resting, None], FIXED
        model = solid(form.shape, *(v.reshape(-1, 1, 10) for v in (values, spreads, usual)))
        views, slacks = outlines.repeat(len(turns), axis=0)[:, None], list(FROM_AFAR)
        if len(turns) > 2:  # After a few steps, only the best of the turned starts goes on.
            rough = fit(camera, model, Outlines(views, ROUGHNESS), slacks[:_SIFTING], 1)
            best = 1 + rough.costs.reshape(-1, len(turns))[:, 1:].argmin(axis=1)
            kept = (np.outer(best, (0, 1)) + len(turns) * np.arange(len(best))[:, None]).ravel()
            model, views, turns, slacks = (
                rough.model[kept],
                views[kept],
                turns[:2],
                slacks[_SIFTING:],
            )
        fitted = fit(camera, model, Outlines(views, ROUGHNESS), slacks)
        costs = (fitted.costs + fitted.occam).reshape(-1, len(turns)) + turned * (turns > 0)
        best = costs.argmin(axis=1) + len(turns) * np.arange(len(costs))
        costs = costs.min(axis=1) + form.cost + surcharge(form.shape, outlines)
        results.append(Shaped(form, fitted.model[best], np.where(stands, costs, np.inf)))
    return results


def _as_one(camera: Camera, shaped: Shaped, turns: bool, first: int) -> Model:
    """Separate fits to some views as one solid, with the shape and heading of view `first`."""
    values = shaped.model.values[:, 0].copy()
    narrow = values[:, OBLONG] < 0
    values[narrow, OBLONG], values[narrow, BEARING] = (
        -values[narrow, OBLONG],
        values[narrow, BEARING] + 90,
    )
    size = values[first, SIZE] if shaped.form.oblong else np.median(values[:, SIZE], axis=0)
    bulk = values[:, WIDTH] + values[:, ASPECT] / 3
    values = scaled(values, camera, np.exp(size[WIDTH] + size[ASPECT] / 3 - bulk))
    centers, usual, spreads = (
        centers_of(values),
        *(getattr(shaped.model, name)[:, 0].copy() for name in ("usual", "spreads")),
    )
    values[:, SIZE] = size
    values[:, YAW] = (values[:, BEARING] - values[first, BEARING]) * turns
    values[:, BEARING] = values[first, BEARING]
    usual[:, [BEARING, YAW]] = values[:, [BEARING, YAW]]
    spreads[:, BEARING] = ANY_TURN * (not turns and shaped.form.shape not in ROUND_SHAPES)
    spreads[:, YAW] = ANY_TURN * turns
    return solid(shaped.form.shape, centered(values, centers)[None], spreads[None], usual[None])


def fit_one_shape(camera: CameraModel, outlines: Array, shaped: Sequence[Shaped]) -> list[Shaped]:
    """The likeliest few forms as one solid in all of some views, best first.

    `shaped` are the forms' fits to each view on its own.
    """
    results, count = [], len(outlines)
    for own in sorted(shaped, key=lambda own: np.sort(own.costs)[: count * 3 // 4 + 1].mean())[:3]:
        firsts = np.argsort(own.costs)[:3].tolist()
        ways = [(False, firsts[0])]
        if own.form.shape not in ROUND_SHAPES:
            ways += [(True, firsts[0]), *((False, first) for first in firsts[1:])]
        models = [_as_one(camera.pinhole, own, *way) for way in ways]
        fitted = fit(
            camera,
            Model.joined(models),
            Outlines(outlines[None], ROUGHNESS),
            (0.2, 0.06, 0.02, 0),
        )
        # The views of one thing err alike, so together they count as about three.
        costs = fitted.costs + fitted.occam + surcharge(own.form.shape, outlines).sum()
        costs = costs * min(3 / count, 1) + own.form.cost
        results.append(
            Shaped(own.form, fitted.model[int(costs.argmin())], costs.min(keepdims=True))
        )
    return sorted(results, key=lambda own: own.costs[0])
