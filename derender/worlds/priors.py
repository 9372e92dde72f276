"""What a world expects of the things in it. The picture can overrule each number.

Lengths are in metres of a scene that is scaled to make its small things `USUAL_WIDTH` wide.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from derender.scene import Color

USUAL_WIDTH = 0.2


class Usual(NamedTuple):
    value: float
    spread: float


_REGULAR = Usual(1.0, 0.02)


@dataclass(frozen=True)
class Form:
    """A kind of small thing. Spreads are of logs, and costs are minus logs of probabilities."""

    shape: str
    aspect: Usual = _REGULAR  # Height over width.
    oblong: float = 0.0  # The spread of width over depth.
    cost: float = 0.0


@dataclass(frozen=True)
class Priors:
    objects: tuple[Form, ...]
    agents: tuple[Form, ...]  # For what looks like an agent.
    object_spread: float  # Of the log of a width.
    agent_spread: float
    turned_object: float  # The cost of not being square to the room.
    turned_obstacle: float  # The same, for a structure.
    separate: float  # The cost of reading what touches and has one colour as several structures.
    slope_length: Usual
    slope_thickness: Usual
    platform_oblong: float  # The spread of width minus depth.
    doorway: Usual
    clearance: Usual  # As a share of the wall's height.
    screen_thickness: Usual  # Its spread is of the log.
    screen_heading: float  # Degrees: the spread about facing the camera.
    screen_distance: float | None = None  # Where its foot is out of view.
    absent: tuple[str, ...] = ()  # The shape templates that the world does not have.
    lifts_walls: bool = False  # A wall that floats is fitted on the floor, and then lifted.
    wall_color: Color | None = None  # Without it, nothing says whether a wall is transparent.
