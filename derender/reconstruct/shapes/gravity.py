"""Gravity as priors on a solid's pose: its lowest point touches a level, and it lies on a face."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from derender.fit.model import Rule
from derender.fit.outline import unit_points
from derender.fit.solver import Loss, optional, squared
from derender.geometry.rotation import Array

Builder = Callable[[Array], Array]  # From a model's values to its frames (..., 1, 3, 4).

_GAP = 0.01  # The standard deviation of the gap under a solid at rest, as a share of its size.
_FALLING_GAPS = 3.0  # How many times wider that is for a solid in motion.
_FLAT = 0.02  # Radians: the standard deviation of the tilt of a face that it lies on.
_AIRBORNE_COST, _BALANCED_COST = 2.5, 2.0  # Of a frame off the floor; and on an edge or a corner.


def contact_rule(shape: str, build: Builder, levels: Array | None, loss: Loss = squared) -> Rule:
    """A solid's lowest point is at each copy's level, or on the floor. NaN leaves a copy alone."""
    points = np.insert(unit_points(shape), 3, 1, axis=1).T

    def gaps(values: Array, levels: Array | float = 0.0) -> Array:
        frames = build(values)
        size = np.sqrt((frames[..., :3] ** 2).sum(axis=(-2, -1)) / 3)
        return np.nan_to_num(((frames[..., 1, :] @ points).min(axis=-1) - levels) / (_GAP * size))

    data = None if levels is None else levels[:, None, None]
    return Rule("contact", gaps, loss, every_view=True, loosening=10, data=data)


def _on_or_above(gaps: Array) -> tuple[Array, Array]:
    """The loss for a gap under a solid that may leave the floor, but not sink into it."""
    gaps = gaps / _FALLING_GAPS
    weights, costs = optional(_AIRBORNE_COST)(gaps)
    return (weights + (gaps < 0) / 4) / _FALLING_GAPS**2, costs + gaps.clip(max=0) ** 2 / 8


def falling(shape: str, build: Builder) -> tuple[Rule, ...]:
    """The rules for a solid that tumbles. Each can be given up at a fixed cost."""

    def tilts(values: Array) -> Array:
        sides = build(values)[..., 0, :, :3]
        upward = sides[..., 1, :] / np.linalg.norm(sides, axis=-2)
        return upward * (np.abs(upward) < np.abs(upward).max(axis=-1, keepdims=True)) / _FLAT

    flat = Rule("upright", tilts, optional(_BALANCED_COST), every_view=True, loosening=60)
    return replace(contact_rule(shape, build, None, _on_or_above), loosening=20), flat
