"""One reading of a track: a shape, with a support and a motion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derender.fit.body import Body
from derender.fit.problem import Figure
from derender.reconstruct.motions.trajectory import Trajectory
from derender.reconstruct.shapes.movers import Mover
from derender.reconstruct.shapes.obstacles import Kind, Structure
from derender.track.types import Track

Motion = Literal["still", "lift", "hinge", "slide", "upright", "tumble", "planar"]


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """With no bodies, it says that the track is no thing. Its role is not settled."""

    track: Track
    bodies: Sequence[Body] = ()  # A structure has one for each box.
    motion: Motion = "still"
    cost: float = 0.0  # Of its form and its support, before the picture is seen.
    figures: Sequence[Figure] = ()  # What it tells of the camera.
    structures: Sequence[Structure] = ()  # None for a solid.
    mover: Mover | None = None  # For the motion "upright".
    trajectory: Trajectory | None = None  # For that and "tumble".

    @property
    def templates(self) -> list[Kind]:
        """The name of each template that it is made of."""
        return [each.kind for each in self.structures] or ["solid"]

    def of(self, track: Track) -> Hypothesis:
        """The same reading, of a copy of its track."""
        return replace(self, track=track, bodies=[replace(b, track=track) for b in self.bodies])

    def __str__(self) -> str:
        shapes = [str(each.kind) for each in self.structures] or [
            body.shape for body in self.bodies
        ]
        return f"{', '.join(shapes)} ({self.motion})" if self.bodies else "nothing"
