"""The shape, size and place of solids, from their outlines. `poses` says what their values are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE, Model
from derender.fit.outline import Outlines, noise_of, surcharge
from derender.fit.problem import fit
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.models.description import Description
from derender.reconstruct.shapes import gravity, head_factor
from derender.reconstruct.shapes.poses import (
    ASPECT,
    BEARING,
    FOOT,
    OBLONG,
    PITCH,
    ROLL,
    SIZE,
    WIDTH,
    YAW,
    X,
    Y,
    centered,
    centers_of,
    posed,
    scaled,
)
from derender.reconstruct.shapes.starts import starts_of
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Form

ANY_TURN = 36.0  # Degrees: the spread that is as vague as a quarter turn.
ROUGHNESS = 0.003  # By this share of its extent, a real thing is not quite its form.
#: The same, for a toy. The head knows where its box is better than a hull of no real shape does.
_DESCRIBED_ROUGHNESS = 0.5
_LIMITS = np.array([0.3, 0.3, 0.5, 15, 1, 1, 1, 15, 15, 15])
_FROM_THE_HEAD = (0.6, 0.2, 0.05, 0)  # Slacks.


def build(values: Array) -> Array:
    return posed(values)[0]


def solid(shape: str, values: Array, spreads: Array, usual: Array | None = None) -> Model:
    usual = values if usual is None else usual
    return Model(shape, build, X, values, usual, spreads, _LIMITS, (), posed)


def evidence_of(shape: str, outlines: Array, roughness: float = ROUGHNESS) -> Outlines:
    """Outlines, for a fit in which the head's description is a factor too."""
    return Outlines(outlines, _DESCRIBED_ROUGHNESS if shape == "other" else roughness)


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


@dataclass(frozen=True, eq=False)
class Shaped:
    """One form's best fit to each of n outlines."""

    form: Form
    model: Model  # With n copies.
    costs: Array


def fit_form(
    camera: CameraModel,
    described: Sequence[Description],
    levels: Array,
    form: Form,
    width_spreads: Array,
    turned: float,
    tilt: float | None = None,
) -> Shaped:
    """Fit a form to each described outline, with its foot at a level or, for NaN, in the air.

    `turned` is the cost of not being square to the room. A `tilt`, which is a spread in degrees,
    makes it a moving thing, which is at the usual size whatever its height.
    """
    each = [
        starts_of(camera.pinhole, description, form, level)
        for description, level in zip(described, levels, strict=True)
    ]
    owners = np.repeat(np.arange(len(each)), [*map(len, each)])
    values, turns, leans, penalties = map(np.array, zip(*chain(*each), strict=True))
    means, spreads = (np.tile(row, (len(owners), 1)) for row in prior_of(form))
    means[:, [BEARING, PITCH, ROLL]] = values[:, [BEARING, PITCH, ROLL]]
    spreads[:, WIDTH], spreads[:, BEARING] = width_spreads[owners], ANY_TURN * turns
    spreads[:, PITCH:] = np.where(leans, ANY_TURN, (tilt or FIXED) * (form.shape != "sphere"))[
        :, None
    ]
    is_standing = np.isfinite(levels := levels[owners]) & ~leans
    values[is_standing, Y], spreads[is_standing, Y] = levels[is_standing], FIXED

    views = [[described[row]] for row in owners.tolist()]
    rules = [head_factor.box_rule(camera.pinhole, views, form.shape, has_height=tilt is None)]
    if leans.any():
        rules.append(gravity.contact_rule(form.shape, build, np.where(leans, levels, np.nan)))
    model = solid(form.shape, values[:, None], spreads[:, None], means[:, None])
    outlines = np.array([description.outline for description in described])
    evidence = evidence_of(form.shape, outlines[owners, None])
    fitted = fit(camera, replace(model, rules=tuple(rules)), evidence, _FROM_THE_HEAD)
    costs = np.nan_to_num(fitted.costs + fitted.occam + penalties + turned * turns, nan=np.inf)
    best = np.lexsort((costs, owners))[np.searchsorted(owners, np.arange(len(described)))]
    return Shaped(
        form, fitted.model[best], costs[best] + form.cost + surcharge(form.shape, outlines)
    )


def likely_forms(forms: Sequence[Form], described: Sequence[Description]) -> dict[Form, float]:
    """The forms that are worth fitting to a thing, each with the head's cost for its shape."""
    costs = {form: head_factor.shape_cost(described, form.shape) for form in forms}
    least = min(cost + form.cost for form, cost in costs.items())
    return {form: cost for form, cost in costs.items() if cost <= least + head_factor.UNLIKELY}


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


def fit_one_shape(
    camera: CameraModel, described: Sequence[Description], shaped: Sequence[Shaped]
) -> list[Shaped]:
    """The likeliest few forms as one solid in all of some views, best first.

    `shaped` are the forms' fits to each view on its own.
    """
    results, count, outlines = [], len(described), np.array([each.outline for each in described])
    for own in sorted(shaped, key=lambda own: np.sort(own.costs)[: count * 3 // 4 + 1].mean())[:3]:
        firsts = np.argsort(own.costs)[:3].tolist()
        ways = [(False, firsts[0])]
        if own.form.shape not in ROUND_SHAPES:
            ways += [(True, firsts[0]), *((False, first) for first in firsts[1:])]
        models = [_as_one(camera.pinhole, own, *way) for way in ways]
        views = [described] * len(ways)
        rule = head_factor.box_rule(camera.pinhole, views, own.form.shape, False)
        fitted = fit(
            camera,
            replace(Model.joined(models), rules=(rule,)),
            evidence_of(own.form.shape, outlines[None]),
            (0.2, 0.06, 0.02, 0),
        )
        # The views of one thing err alike, so together they count as about three.
        costs = fitted.costs + fitted.occam + surcharge(own.form.shape, outlines).sum()
        costs = costs * min(3 / count, 1) + own.form.cost
        results.append(
            Shaped(own.form, fitted.model[int(costs.argmin())], costs.min(keepdims=True))
        )
    return sorted(results, key=lambda own: own.costs[0])
