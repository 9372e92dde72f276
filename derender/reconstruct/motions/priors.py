"""Kinds of motion, as priors on the six degrees of freedom of a rigid pose.

A pose is a position and three Euler angles in degrees: x, y, z, yaw, pitch and roll. A prior is a
mixture of modes. Each frame takes one mode, which holds some degrees of freedom and frees the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from derender.fit.model import FIXED
from derender.geometry.rotation import Array

POSITION, ANGLES = slice(0, 3), slice(3, 6)
YAW, PITCH, ROLL = 3, 4, 5

#: The costs of a frame in which a structure is not at rest, by what it does.
_LIFT_COST, _HINGE_COST, _SLIDE_COST, _FLIP_COST, _SWIVEL_COST = 3.0, 4.0, 4.5, 6.0, 9.0
_TILT_COST = 2.0  # Of a frame in which an upright thing is tilted far.
_CLIMB = 35.0  # Degrees: the usual pitch of an agent that climbs a slope, or looks up.
_ANY_ANGLE = 60.0  # Degrees: a standard deviation that leaves an angle to the outline.
_SLIGHTLY, _TILT = 6.0, 12.0  # Degrees: those of a heading that is known, and of an agent's tilt.


class Mode(NamedTuple):
    """One component of a prior. Its means are relative to the body's pose at rest."""

    axes: str = "xyz"  # Those of the world along which the body may move.
    angle_stds: tuple[float, float, float] = (FIXED, FIXED, FIXED)
    angle_means: Sequence[float] = (0, 0, 0)
    cost: float = 0.0  # Its negative log-probability, in each frame.


Prior = Sequence[Mode]
StructureMotion = Literal["lift", "hinge", "slide"]


def _pitching(axes: str, cost: float) -> Prior:
    """A mode for every 12 degrees of pitch, since a fit converges only from nearby."""
    stds = FIXED, _ANY_ANGLE, FIXED
    return [Mode(axes, stds, (0, pitch, 0), cost) for pitch in range(-84, 85, 12)]


STILL: Prior = [Mode("")]
LIFTED: Prior = [*STILL, Mode("y", cost=_LIFT_COST)]
FLIPPED: Prior = [*LIFTED, *_pitching("y", _FLIP_COST)]  # A board turns flat as it rises.
HINGED: Prior = [*STILL, *_pitching("", _HINGE_COST)]
SLIDING: Prior = [
    *STILL,
    Mode("xz", cost=_SLIDE_COST),
    Mode("xz", (_ANY_ANGLE, FIXED, FIXED), cost=_SWIVEL_COST),
]


def rocking(heading: float) -> Prior:
    """For an agent that is a cone, which shows its tilt but no heading. It takes the camera's."""
    stds = FIXED, _SLIGHTLY, _TILT
    return [Mode("xyz", stds, (heading, 0, roll), _TILT_COST * bool(roll)) for roll in (0, -30, 30)]


def upright(yaws: Array, turns: bool, tilts: bool) -> Prior:
    """A mode for each of some headings. With `tilts`, also for climbing a slope any way."""
    stds = _ANY_ANGLE * turns, _TILT * tilts, _TILT * tilts
    climbs = yaws[0] + np.arange(0, 360, 45) if tilts else []
    level = [Mode("xyz", stds, (yaw, 0, 0)) for yaw in yaws]
    return level + [Mode("xyz", stds, (yaw, -_CLIMB, 0), _TILT_COST) for yaw in climbs]


def looking(turns: bool, tilts: bool) -> Prior:
    """For an agent whose heading is about known. With `tilts`, it may look up or down."""
    stds = _SLIGHTLY * turns, _TILT * tilts, FIXED
    return [Mode("xyz", stds), Mode("xyz", stds, (0, -_CLIMB, 0), _TILT_COST)][: 1 + tilts]


def tumbling(orientations: Array) -> Prior:
    """A mode for each of some orientations, with all six degrees of freedom."""
    return [Mode("xyz", (_ANY_ANGLE,) * 3, angles) for angles in orientations]
