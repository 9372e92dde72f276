"""Models of large things: a block, a ramp, a prism, a wall with a doorway, and a hinged board.

Each starts with a block's values: the x and z of its middle, its width, depth and height, and its
heading in degrees.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from derender.fit.model import FIXED, FREE, Model, Rule, frames_of
from derender.fit.solver import cauchy, optional
from derender.geometry.rotation import Array, matrix_from_euler
from derender.worlds.priors import Priors, Usual

X, Z, WIDTH, DEPTH, HEIGHT, HEADING = range(6)
RUN, THICKNESS = 6, 7  # Of a ramp, whose slope falls towards its own -x.
FAR_RUN = 8  # Of a prism: a ramp that is solid, and has a second slope towards its own +x.
FAR, NEAR, CLEARANCE = 6, 7, 8  # Of a doorway, along its wall's own z.
PIVOT, LEAN = 6, 7  # Of a board: its hinge, from its middle plane in thicknesses; degrees to +z.
THINNEST = 0.012
LIMITS = np.array([0.4, 0.4, 0.4, 0.4, 0.4, 10, 0.3, 0.3, 0.3])
_SIDE, _SIDE_SPREAD = 0.4, 1.5  # Any side's usual length, and the spread of its log.
#: Metres: the spreads about 0 of a prism's plateau and far slope, which may be out of view.
_UNSEEN = np.array([1.5, 0.7])
_PRISM_DEPTH = Usual(0.6, 0.8)  # Metres, and the spread of the log.
_SQUARE = 0.2  # Degrees: how nearly a thing that is square to the room is so.


def _sides(values: Array) -> Array:
    return np.maximum(values[..., [WIDTH, HEIGHT, DEPTH]], THINNEST / 4)


def _placed(values: Array, centers: Array, sizes: Array, tilts: Array | None = None) -> Array:
    """Frames from pieces (..., pieces, 3) that are given in the block's own axes."""
    axes = matrix_from_euler(0, values[..., HEADING, None])
    foot = values[..., None, [X, X, Z]] * (1, 0, 1)
    centers = (axes @ centers[..., None])[..., 0] + foot
    return frames_of(centers, sizes, axes if tilts is None else axes @ tilts)


def _block(values: Array) -> Array:
    sizes = _sides(values)[..., None, :]
    return _placed(values, sizes * (0, 0.5, 0), sizes)


def _ramp(values: Array) -> Array:
    size, (run, thickness) = _sides(values), np.moveaxis(values[..., RUN:].clip(0.001), -1, 0)
    slab = np.stack([thickness, np.hypot(run, size[..., 1]), size[..., 2]], axis=-1)
    tilts = matrix_from_euler(0, 0, -np.degrees(np.arctan2(run, size[..., 1]))[..., None] * (0, 1))
    middle = (
        size * (-0.5, 1, 0) + (tilts[..., 1, :, :] @ (slab * (0.5, -0.5, 0))[..., None])[..., 0]
    )
    centers = np.stack([size * (0, 0.5, 0), middle], axis=-2)
    return _placed(values, centers, np.stack([size, slab], axis=-2), tilts)


def prism_boxes(values: Array) -> Array:
    """The frames of the block under a prism's plateau, and of the slab under each sloping face."""
    far = np.concatenate([turned(values, 2), values[..., [FAR_RUN, THICKNESS]]], axis=-1)
    return np.concatenate([_ramp(values[..., :FAR_RUN]), _ramp(far)[..., 1:, :, :]], axis=-3)


def _prism(values: Array) -> Array:
    """With slabs of no thickness, whose hull is the prism itself."""
    return prism_boxes(values * (np.arange(FAR_RUN + 1) != THICKNESS))


def near_slab(values: Array) -> Array:
    """The frame of a prism's first slope."""
    return _ramp(values[..., :FAR_RUN])[..., 1, :, :]


def _door(values: Array) -> Array:
    """The far post, the near post and the lintel."""
    size = _sides(values)[..., None, :].repeat(3, axis=-2)
    low, high = size * (-0.5, 0, -0.5), size * (0.5, 1, 0.5)
    high[..., 0, 2] = low[..., 2, 2] = values[..., FAR]
    low[..., 1, 2] = high[..., 2, 2] = values[..., NEAR]
    low[..., 2, 1] = values[..., CLEARANCE]
    return _placed(values, (low + high) / 2, np.maximum(high - low, THINNEST / 4))


def _board(values: Array) -> Array:
    size, tilt = _sides(values), matrix_from_euler(values[..., LEAN])
    hinge = size * (0, 0, 1) * (values[..., PIVOT] * np.tanh(values[..., LEAN] / 3))[..., None]
    center = hinge + (tilt @ (size * (0, 0.5, 0) - hinge)[..., None])[..., 0]
    return _placed(values, center[..., None, :], size[..., None, :], tilt[..., None, :, :])


def keeps_thick(sides: Array) -> Array:
    """A side too thin for the picture to measure is more likely some centimetres than nothing."""
    return 4 * np.exp(-sides.clip(0) / THINNEST) - sides.clip(None, 0) / 0.002


def off_square(heading: Array) -> Array:
    return (heading + 45) % 90 - 45


_SOLID = Rule("solid", lambda v: keeps_thick(v[..., WIDTH:HEADING]))
_USUAL = Rule("prior", lambda v: np.log(_sides(v) / _SIDE) / _SIDE_SPREAD)
_ALIGNED = Rule(
    "square", lambda v: off_square(v[..., [HEADING]]) / _SQUARE, optional(3.5), loosening=30
)


def _model(build: object, starts: Array, square: bool, *rules: Rule) -> Model:
    """`starts` are (copies, m). With `square`, the heading is held at the nearest right angle."""
    count = starts.shape[-1]
    spreads = np.where(np.arange(count) == HEADING, FIXED if square else FREE, FREE)
    values = starts[:, None].astype(float)
    values[..., HEADING] -= off_square(values[..., HEADING]) * square
    rules = rules if square else (_ALIGNED, *rules)
    return Model("cube", build, count, values, values, spreads, LIMITS[:count], rules)  # type: ignore[arg-type]


def block(starts: Array, square: bool) -> Model:
    return _model(_block, starts, square, _SOLID, _USUAL)


def unsized(model: Model) -> Model:
    """Without the pull to a usual size, which nothing would resist where a side is out of view."""
    return replace(model, rules=tuple(rule for rule in model.rules if rule is not _USUAL))


def ramp(starts: Array, square: bool, priors: Priors) -> Model:
    def usual(v: Array) -> Array:
        length, thickness = priors.slope_length, priors.slope_thickness
        misses = (
            (np.hypot(v[..., RUN], v[..., HEIGHT]) - length.value) / length.spread,
            (v[..., THICKNESS] - thickness.value) / thickness.spread,
            (v[..., WIDTH] - v[..., DEPTH]) / priors.platform_oblong,
        )
        return np.stack(misses, axis=-1)

    return _model(_ramp, starts, square, _SOLID, Rule("prior", usual, cauchy(3.0)))


def prism(starts: Array, square: bool, priors: Priors) -> Model:
    def usual(v: Array) -> Array:
        depth = np.log(_sides(v)[..., 2:] / _PRISM_DEPTH.value) / _PRISM_DEPTH.spread
        thickness = (v[..., [THICKNESS]] - priors.slope_thickness.value) / 0.002
        lengths = v[..., [WIDTH, HEIGHT, RUN, FAR_RUN]].clip(None, 0) / 0.002
        return np.concatenate([depth, thickness, lengths, v[..., [WIDTH, FAR_RUN]] / _UNSEEN], -1)

    return _model(_prism, starts, square, Rule("prior", usual))


def door(starts: Array, square: bool, priors: Priors) -> Model:
    def usual(v: Array) -> Array:
        width = (v[..., NEAR] - v[..., FAR] - priors.doorway.value) / priors.doorway.spread
        share = v[..., CLEARANCE] / _sides(v)[..., 1] - priors.clearance.value
        return np.stack([width, share / priors.clearance.spread], axis=-1)

    def whole(v: Array) -> Array:
        posts = v[..., [DEPTH]] / 2 + v[..., [FAR, NEAR]] * (1, -1)
        sides = np.concatenate([posts, v[..., [HEIGHT]] - v[..., [CLEARANCE]]], axis=-1)
        return np.minimum(sides - 0.03, 0) / 0.002

    rules = _SOLID, Rule("prior", usual, cauchy(3.0)), Rule("solid", whole)
    return _model(_door, starts, square, *rules)


def board(values: Array, facing: float, priors: Priors) -> Model:
    """`values` are (copies, views, 8). At the heading `facing`, it faces the camera."""
    usual, spreads = np.zeros(8), np.full(8, FREE)
    usual[[HEADING, PIVOT]], spreads[[HEADING, PIVOT]] = (
        (facing, 0.5),
        (priors.screen_heading, 0.03),
    )
    value, spread = priors.screen_thickness

    def thickness(v: Array) -> Array:
        return np.log(_sides(v)[..., 2:] / value) / spread

    rules = (
        Rule("prior", thickness),
        Rule(
            "upright", lambda v: v[..., [LEAN]] / 0.05, optional(3), every_view=True, loosening=300
        ),
    )
    limits = np.array([0.3, 0.3, 0.3, value / 2, 0.3, 10, 0.2, 12])
    return Model("cube", _board, LEAN, values, usual, spreads, limits, rules)


def turned(values: Array, quarters: int) -> Array:
    """The same block (..., 6), with its heading this many quarter turns greater."""
    changed = values[..., : HEADING + 1].copy()
    changed[..., HEADING] += 90 * quarters
    if quarters % 2:
        changed[..., [WIDTH, DEPTH]] = values[..., [DEPTH, WIDTH]]
    return changed
