"""Where the fit of a solid starts: from the box that the head describes."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from derender.fit.outline import OTHER_SHAPES
from derender.geometry import Box, Camera
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.models.description import UPRIGHT, Description
from derender.reconstruct.shapes.poses import (
    ASPECT,
    BEARING,
    OBLONG,
    ROLL,
    WIDTH,
    YAW,
    Y,
    centered,
    centers_of,
    scaled,
    values_of,
)
from derender.worlds.priors import USUAL_WIDTH, Form

_MAY_TILT = 1.5  # The head's log odds of being upright, under which a tilted pose is tried too.
_MOST_TILT_COST = 5.0  # Of going against those odds.
_FORM_REACH = 2.0  # The spreads by which a start's proportions may differ from its form's.


class Start(NamedTuple):
    values: Array
    turns: bool  # Whether its heading is fitted, rather than square to the room.
    leans: bool
    cost: float  # The head's negative log-probability of its being upright, or not.


def _tilted_values(box: Box, shape: str) -> list[Array]:
    """A tilted box as a solid. One with an axis of symmetry lies along its oddest side."""
    if shape in ("cube", *OTHER_SHAPES):
        named = (box.world_from_box @ SYMMETRIES)[:, 1, 1].argmax()
        sizes, axes = box.size @ np.abs(SYMMETRIES[named]), box.world_from_box @ SYMMETRIES[named]
        return [values_of(Box(box.center, sizes, axes))]
    logs = np.log(box.size)
    odd = int(np.abs(logs - np.median(logs)).argmax())
    values, starts = np.zeros(10), []
    values[WIDTH] = (logs.sum() - logs[odd]) / 2
    values[ASPECT] = logs[odd] - values[WIDTH]
    for x, y, z in np.outer((1, -1)[: 1 + (shape != "cylinder")], box.world_from_box[:, odd]):
        values[[YAW, ROLL]] = np.degrees([np.arctan2(z, -x), np.arccos(np.clip(y, -1, 1))])
        starts.append(centered(values, box.center))
    return starts


def _as_form(values: Array, form: Form, bearing: float) -> Array:
    """A solid with the same centre at a bearing, with proportions that the form allows."""
    changed = values.copy()
    for term, usual, spread in ((ASPECT, *form.aspect), (OBLONG, 1, form.oblong)):
        low, high = (math.log(usual) + way * _FORM_REACH * spread for way in (-1, 1))
        changed[term] = min(max(values[term], low), high)
    changed[BEARING], changed[YAW] = bearing, 0
    changed[Y] += (
        math.exp(values[WIDTH]) * (math.exp(values[ASPECT]) - math.exp(changed[ASPECT])) / 2
    )
    return changed


@lru_cache(maxsize=512)  # Each form asks for the same ones.
def placed(camera: Camera, description: Description, level: float | None) -> Array | None:
    """The values of the described box if it is upright, with its foot at a level.

    With no level it has the usual width. None if the level is out of reach.
    """
    upright = description.as_upright()
    box = upright.box(camera, 1)
    usual = USUAL_WIDTH / box.size[::2].prod() ** 0.5
    depth = usual if level is None else upright.depth_on(camera, level)
    return None if np.isnan(depth) else scaled(values_of(box), camera, depth)


def starts_of(camera: Camera, description: Description, form: Form, level: float) -> list[Start]:
    """With its foot at `level`. Where that is NaN or out of reach, it has the usual width."""
    values = None if np.isnan(level) else placed(camera, description, level)
    values = placed(camera, description, None) if values is None else values
    assert values is not None
    odds = float(description.outputs[UPRIGHT])
    if form.shape == "sphere":
        return [Start(_as_form(values, form, 0), False, False, 0.0)]
    standing, leaning = np.logaddexp(0, (-odds, odds)).clip(max=_MOST_TILT_COST)
    bearings = [(0, False)]
    if form.shape not in ROUND_SHAPES:
        bearings = [
            (90 * round(values[YAW] / 90), False),
            (values[YAW], True),
            (values[YAW] + 45, True),
        ]
    starts = [
        Start(_as_form(values, form, each), turns, False, standing) for each, turns in bearings
    ]
    if odds < _MAY_TILT:
        depth = camera.to_camera(centers_of(values))[2]
        tilted = _tilted_values(description.as_upright(False).box(camera, depth), form.shape)
        starts += [Start(_as_form(each, form, each[YAW]), True, True, leaning) for each in tilted]
    return starts
