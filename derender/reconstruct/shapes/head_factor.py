"""The head's descriptions as evidence in the fit: for a thing's shape, its box and its support."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from derender.compiled import In2, In3, kernel
from derender.fit.body import Support
from derender.fit.model import Rule
from derender.fit.outline import state_shape
from derender.fit.silhouettes import view_of
from derender.fit.solver import cauchy
from derender.geometry import Box, Camera
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.models import description as outputs
from derender.models.description import SHAPE_NAMES, SUPPORTS, Description
from derender.reconstruct.shapes.poses import posed
from derender.track.outlines import POINT, reaches

RULE_NAME = "head"
#: Cost for each unit of the head's negative log-probability of a shape, and of a support.
SHAPE_WEIGHT, SUPPORT_WEIGHT = 2.5, 1.5
UNLIKELY = 8.0  # A shape that costs this much more than the likeliest is not tried.
_SURPRISE = 0.01  # The probability that is left for any answer, on footage unlike the generator's.
_LEAST_SCALE = 0.02  # The same allowance, as an error of each measure.
_UNLIKE = 1.5  # The error that is added for each diagonal by which an outline is of another form.
_RESIZED = 0.05  # How much of another form it counts as, for each e-fold of another size.
_SIGMA = 1.2  # The standard deviation of the core of a Laplace distribution, in its scales.
_OUTLIER = 2.0  # Standard deviations, past which a description pulls less and less.
_INDEPENDENT_VIEWS = 1.0  # The head errs alike in all views of one thing, which count as so many.
_VAGUE = 3.0  # The log of the scale of a measure that is not known.
#: The columns of the rule's data. The first two are the middle of the mask.
_DIAGONAL, _HEADING, _TURN = 2, 3, slice(4, 6)
_WANTED, _WEIGHTS = slice(6, 15), slice(15, 24)
_USED = [*range(outputs.ELEVATION), outputs.CLEARANCE]


def _bounds(outline: Array) -> Array:
    return np.append(outline[:, POINT].min(axis=0), outline[:, POINT].max(axis=0))


def uninformed(outline: Array) -> Description:
    """For a thing that the head has not seen: anything, but best an upright box."""
    row, box = np.zeros(outputs.OUTPUT_COUNT), _bounds(outline)
    width, height = np.log((box[2:] - box[:2]).clip(1) / 1.1 / max(outputs.anchor_of(box)[1], 1))
    row[[outputs.WIDTH, outputs.ASPECT, outputs.UPRIGHT]] = width, height - width, 9
    row[outputs.LOG_SCALES], row[outputs.SUPPORT] = _VAGUE, (0, 0, -4)
    return Description(row, box, outline=outline)


def _forms(outlines: Array) -> tuple[Array, Array]:
    """Each outline's reaches from its middle, in its diagonals; and the log of that diagonal."""
    low, high = outlines[..., POINT].min(axis=1), outlines[..., POINT].max(axis=1)
    diagonals = np.hypot(*(high - low).T).clip(1)
    centered = outlines[..., POINT] - (low + high)[:, None] / 2
    return reaches(centered) / diagonals[:, None], np.log(diagonals)


def carried(described: Sequence[Description], outlines: Array) -> list[Description]:
    """A description for each outline (n, q, 5) of one thing, from the likest that was described.

    It is moved and scaled onto the outline, and is the less sure the more the two differ.
    """
    if not described:
        return [uninformed(outline) for outline in outlines]
    known = np.array([each.outline for each in described])
    (ours, our_sizes), (theirs, their_sizes) = _forms(outlines), _forms(known)
    apart = np.abs(ours[:, None] - theirs).max(axis=2)
    apart += _RESIZED * np.abs(our_sizes[:, None] - their_sizes)
    results = []
    for row, column in enumerate(apart.argmin(axis=1)):
        source, ratio = described[column], np.exp(our_sizes[row] - their_sizes[column])
        old, new = (outputs.anchor_of(_bounds(each))[0] for each in (known[column], outlines[row]))
        box = (source.mask_box.reshape(2, 2) - old) * ratio + new
        values = source.outputs.astype(float)
        values[outputs.LOG_SCALES] = np.log(np.hypot(source.scales, _UNLIKE * apart[row, column]))
        results.append(replace(source, outputs=values, mask_box=box.ravel(), outline=outlines[row]))
    return results


def _surprise(described: Sequence[Description], logits: slice) -> Array:
    """The negative log-probability of each answer, less that of the likeliest.

    It is the median over the frames, so that one blurred or half-hidden view counts for nothing.
    """
    logs = [np.logaddexp(each.log_probabilities(logits), np.log(_SURPRISE)) for each in described]
    return np.max(usual := np.median(logs, axis=0)) - usual


def shape_cost(described: Sequence[Description], shape: str) -> float:
    """What it costs to take a thing for this shape. It is 0 for the likeliest."""
    if not described:
        return 0.0
    name = state_shape(shape) or "other"
    return SHAPE_WEIGHT * float(_surprise(described, outputs.SHAPE)[SHAPE_NAMES.index(name)])


def support_cost(description: Description, support: Support) -> float:
    """The head sees that a thing is off the floor more surely than what, if anything, holds it."""
    if support is None:
        return 0.0
    floor, thing, air = np.exp(description.log_probabilities(outputs.SUPPORT))
    odds = np.array([floor, thing + air / 3, air + thing / 3]) + _SURPRISE
    name = "thing" if isinstance(support, Box) else support
    return SUPPORT_WEIGHT * float(np.log(odds.max() / odds[SUPPORTS.index(name)]))


def upright_cost(description: Description) -> float:
    """What it costs to take a thing for upright, as against tilted; 0 if that is the likelier."""
    return SUPPORT_WEIGHT * float(
        np.clip(-description.outputs[outputs.UPRIGHT], 0, -np.log(_SURPRISE))
    )


@lru_cache(maxsize=512)  # Each form asks for the same ones.
def _data(camera: Camera, description: Description, has_heading: bool, has_height: bool) -> Array:
    middle, diagonal = outputs.anchor_of(description.mask_box)
    heading = outputs.view_heading(camera, middle)
    weights = 1 / (_SIGMA * np.hypot(description.scales, _LEAST_SCALE))[_USED]
    weights[-1] *= has_height
    # The turn is the mean of a von Mises distribution, whose length gives its concentration.
    turn = description.outputs[outputs.TURN]
    length = min(float(np.hypot(*turn)), 0.95) + 1e-9
    concentration = length * (2 - length**2) / (1 - length**2)
    is_turned = has_heading and description.outputs[outputs.UPRIGHT] > 0
    pull = turn / (np.hypot(*turn) + 1e-9) * concentration**0.5 * is_turned
    return np.array([*middle, diagonal, heading, *pull, *description.measures[_USED], *weights])


@kernel
def _in_view_frames(view: In2, focal: float, frames: In3, data: In2) -> tuple[Array, Array]:
    """Each box's sides in its view frame; and its offset, clearance and miss of the turn.

    The rows of `data` repeat. The second result is (n, 11), with a gap for the proportions.
    """
    sides, measures = np.empty((len(frames), 3, 3)), np.zeros((len(frames), 11))
    for n in range(len(frames)):
        frame, row, side, x, y, depth = frames[n], data[n % len(data)], sides[n], 0.0, 0.0, 0.0
        for axis in range(3):
            way = frame[axis, 3] - view[3, axis]
            x, y, depth = (
                x + view[0, axis] * way,
                y + view[1, axis] * way,
                depth + view[2, axis] * way,
            )
        depth = max(depth, NEAR)
        unit, heading = depth * row[_DIAGONAL] / focal, math.radians(row[_HEADING])
        sine, cosine, height = math.sin(heading), math.cos(heading), frame[1, 3] / unit
        for k in range(3):
            side[0, k] = (cosine * frame[0, k] - sine * frame[2, k]) / unit
            side[1, k] = frame[1, k] / unit
            side[2, k] = (sine * frame[0, k] + cosine * frame[2, k]) / unit
            height -= abs(side[1, k]) / 2
        turn, wanted = 4 * math.atan2(side[0, 2], side[2, 2]), complex(row[4], row[5])
        measures[n, 0] = (view[4, 0] + x / depth - row[0]) / row[_DIAGONAL]
        measures[n, 1] = (view[4, 1] + y / depth - row[1]) / row[_DIAGONAL]
        measures[n, 8] = math.log1p(max(height, 0.0))
        measures[n, 9] = abs(wanted) * math.cos(turn) - wanted.real
        measures[n, 10] = abs(wanted) * math.sin(turn) - wanted.imag
    return sides, measures


def _residuals(camera: Camera, frames: Array, data: Array) -> Array:
    """For boxes as frames (..., 3, 4): how far each is from its description, in sigmas."""
    rows = data.reshape(-1, data.shape[-1])
    sides, misses = _in_view_frames(view_of(camera), camera.fx, frames.reshape(-1, 3, 4), rows)
    misses[:, outputs.PROPORTIONS] = outputs.proportions_of(sides)
    misses = misses.reshape(*frames.shape[:-2], -1)
    misses[..., : len(_USED)] = (misses[..., : len(_USED)] - data[..., _WANTED]) * data[
        ..., _WEIGHTS
    ]
    return misses


def box_rule(
    camera: Camera,
    described: Sequence[Sequence[Description]],
    shape: str,
    has_height: bool,
    frame_of: Callable[[Array], Array] = lambda values: posed(values)[0][..., 0, :, :],
) -> Rule:
    """The factor that ties a solid to its description in each copy and view.

    Without `has_height`, it says nothing of the solid's height above the floor, or so of its scale.
    """
    known = shape not in ROUND_SHAPES, has_height
    data = np.array([[_data(camera, each, *known) for each in views] for views in described])
    share = min(_INDEPENDENT_VIEWS / data.shape[1], 1) ** 0.5
    data[..., _WEIGHTS] *= share
    data[..., _TURN] *= share

    def residuals(values: Array, data: Array) -> Array:
        return _residuals(camera, frame_of(values), data)

    loss = cauchy(_OUTLIER * share)  # So that a wrong description also costs as one view would.
    return Rule(RULE_NAME, residuals, loss, every_view=True, loosening=2.0, data=data)


def box_cost(camera: Camera, description: Description, shape: str, box: Box) -> float:
    """What that factor costs for one box."""
    data = _data(camera, description, shape not in ROUND_SHAPES, True)
    return float(cauchy(_OUTLIER)(_residuals(camera, box.frame, data))[1].sum())
