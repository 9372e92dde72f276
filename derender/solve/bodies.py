"""What the fits of still things return."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.solve.tracks import Track

GONE = -1


@dataclass(eq=False)
class Body:
    """A goal, an occluder, or an obstacle of one or more boxes that move together."""

    label: int
    names: list[str]  # One a box. {} takes the suffix that tells two of a kind apart.
    boxes: list[Box]  # At rest.
    sigmas: list[Array]  # Of each box's centre.
    track: Track | None = None
    shape: str = "cube"
    support: Box | str | None = None  # The box that it stands on, "floor" or "air".
    transparent: bool | None = None
    poor: bool = False  # The shape does not match the picture.
    #: Poses other than `boxes`, and for each frame 0 (at rest), a place in this + 1, or `GONE`.
    moves: list[list[Box]] = field(default_factory=list)
    timeline: Array = field(default_factory=lambda: np.zeros(0, int))

    def pose(self, number: int) -> list[Box]:
        return [] if number == GONE else self.moves[number - 1] if number else self.boxes
