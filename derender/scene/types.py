"""Bodies and scenes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from derender.geometry import Box, Camera
from derender.state.labels import AGENT

Color = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Body:
    """An entity. It is absent before frame `start`, takes `poses` in turn, then keeps the last.

    So a still body has one pose. It is also absent while its pose is None.
    """

    name: str
    label: int  # Its role; for an object, also its colour code.
    shape: str
    color: Color | None  # None wears the floor's texture.
    poses: Sequence[Box | None]
    start: int = 0
    transparent: bool | None = None

    def pose(self, frame: int) -> Box | None:
        if frame < self.start:
            return None
        return self.poses[min(frame - self.start, len(self.poses) - 1)]

    @property
    def last(self) -> Box:
        """Where it was when it was last there."""
        return next(pose for pose in reversed(self.poses) if pose)


AnyBody = TypeVar("AnyBody", bound=Body, covariant=True)


@dataclass(frozen=True, eq=False)
class Scene(Generic[AnyBody]):
    camera: Camera
    size: tuple[int, int]
    bodies: Sequence[AnyBody]
    frame_count: int

    def posed(self, frame: int) -> list[tuple[AnyBody, Box]]:
        return [(body, box) for body in self.bodies if (box := body.pose(frame))]


def reading_order(body: Body) -> tuple[bool, int]:
    """Sorts agents first, then objects, obstacles and screens."""
    return body.label != AGENT, max(body.label, AGENT)
