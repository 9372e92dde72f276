"""Things on a floor, and the steps that move them. Every scene that moves is built on one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.geometry.structures import surface_below
from derender.synth import motion
from derender.synth.motion import Step, Walker
from derender.synth.scene import Body, Look, Scene

Item = TypeVar("Item")


class StepError(ValueError):
    """A step cannot be carried out. The message is the cause."""


def half_width(shape: str, box: Box, direction: Array) -> float:
    """How far a solid reaches from its centre along a level direction (x, z)."""
    along = np.abs(direction @ box.world_from_box[::2]) * box.size / 2
    if shape == "sphere":
        return float(np.linalg.norm(along))
    return float(math.hypot(*along[::2]) + along[1] if shape in ROUND_SHAPES else along.sum())


def _base(shape: str, box: Box) -> float:
    """The height of a solid's lowest point."""
    return float(box.center[1] - box.size[1] / 2 if shape == "sphere" else box.corners[:, 1].min())


def _toward(start: Array, end: Array) -> tuple[Array, float]:
    distance = math.dist(start, end)
    return (end - start) / distance if distance > 1e-6 else np.array([0.0, 1.0]), distance


class Stage:
    """Each step begins in frame `clock`, and moves that to its end. Speeds are metres a frame."""

    def __init__(self, floors: Sequence[Box] = ()) -> None:
        """`floors` are the boxes that can be stood on."""
        self.bodies: dict[str, Body] = {}
        self.floors = list(floors)
        self.clock = 1
        self._former: list[Body] = []  # What things were before they changed.
        self._leans: dict[str, tuple[Array, float]] = {}

    @property
    def frame_count(self) -> int:
        return max([self.clock, *(body.start + len(body.poses) for body in self.bodies.values())])

    @property
    def cast(self) -> list[Body]:
        """A thing that changes its looks is several bodies of one name."""
        return [*self._former, *self.bodies.values()]

    def add(self, *bodies: Body) -> None:
        self.bodies |= {body.name: body for body in bodies}

    def scene(
        self,
        camera: Camera,
        size: tuple[int, int],
        look: Look,
        ground: float,
        tags: dict[str, str | bool],
    ) -> Scene:
        return Scene(camera, size, self.cast, self.frame_count, look, ground, tags)

    def standing(self, shape: str, size: Array, place: Step, heading: float) -> Box:
        """The pose of a solid that rests on whatever is at this place."""
        return Walker(shape, size, place, heading, self.floors).poses[0]

    def where(self, name: str) -> Box:
        if (box := self.bodies[name].pose(self.clock - 1)) is None:
            raise StepError(f"{name} is not there at this time")
        return box

    def play(self, name: str, poses: Sequence[Box | None]) -> None:
        body = self.bodies[name]
        if (idle := self.clock - body.start - len(body.poses)) < 0:
            raise StepError(f"{name} is still busy with another step")
        self.add(replace(body, poses=[*body.poses, *[body.poses[-1]] * idle, *poses]))
        self.clock += len(poses)

    def wait(self, frames: int) -> None:
        self.clock += frames

    def together(self, act: Callable[[Item], None], items: Iterable[Item]) -> None:
        """Begin `act` for each item in the same frame. The next step waits for them all."""
        began = ended = self.clock
        for item in items:
            self.clock = began
            act(item)
            ended = max(ended, self.clock)
        self.clock = ended

    @contextmanager
    def _walking(self, name: str) -> Iterator[Walker]:
        box = self.where(name)
        heading = math.degrees(math.atan2(*box.world_from_box[::2, 2]))
        floors = [floor for floor in self.floors if floor is not box]
        walker = Walker(self.bodies[name].shape, box.size, Step(*box.center[::2]), heading, floors)
        begun = len(walker.poses)
        yield walker
        self.play(name, walker.poses[begun:])

    def look_at(self, name: str, point: Array) -> None:
        with self._walking(name) as walker:
            walker.look_at(point)

    def go(self, name: str, route: Iterable[Step], speed: float) -> None:
        with self._walking(name) as walker:
            for step in route:
                walker.go(step, speed)

    def _touching(self, name: str, target: str, way: Array) -> float:
        """The distance between the centres of two things, when one faces the other along `way`."""
        reach = half_width(self.bodies[target].shape, self.where(target), way)
        return reach + self.where(name).size[2] / 2

    def reach(self, name: str, target: str, speed: float, jump: float = 0.0) -> None:
        """Go straight to a thing, and stop touching it."""
        start = self.where(name).center[::2]
        way, distance = _toward(start, self.where(target).center[::2])
        end = start + way * max(distance - self._touching(name, target, way), 0)
        self.go(name, [Step(end[0], end[1], jump)], speed)

    def jump_over(self, name: str, box: Box, speed: float, height: float | None = None) -> None:
        """Walk up to a box and cross its thinner side; by default, just high enough to clear it."""
        own = self.where(name)
        across, along = (0, 2) if box.size[0] <= box.size[2] else (2, 0)
        local = (own.center - box.center) @ box.world_from_box
        way = -math.copysign(1, local[across]) * box.world_from_box[::2, across]
        aside = np.clip(local[along], -0.4 * box.size[along], 0.4 * box.size[along])
        middle = box.center[::2] + aside * box.world_from_box[::2, along]
        touching = (box.size[across] + math.hypot(*own.size[::2])) / 2
        rise = max(box.corners[:, 1].max() - own.corners[:, 1].min(), 0) + 0.1 * own.size[1]
        half = max(2 * touching, touching + 0.3 * rise)
        height = rise / (1 - (touching / half) ** 2) if height is None else height
        (x, z), (to_x, to_z) = middle - way * half, middle + way * half
        self.go(name, [Step(x, z), Step(to_x, to_z, height)], speed)

    def push(self, name: str, target: str, place: Array, speed: float) -> None:
        """Get behind a thing, then drive it to `place`. A ball rolls."""
        start = self.where(target).center[::2]
        way, distance = _toward(start, place)
        apart = self._touching(name, target, way)
        around = 1.3 * (self.where(name).size[::2].max() + self.where(target).size[::2].max()) / 2
        offset, across = self.where(name).center[::2] - start, np.array([-way[1], way[0]])
        route = [start - way * (around + 0.1 * apart), start - way * apart]
        if offset @ way > -around:  # Beside it or ahead of it, so go round.
            side = across * math.copysign(around, offset @ across)
            route = [start + side + way * min(offset @ way, around), route[0] + side, *route]
        self.go(name, [Step(*point) for point in route], speed)
        began = self.clock
        self.go(name, [Step(*(place - way * apart))], speed)
        if distance >= 1e-3:
            self.clock = began
            self.slide(target, place, speed, rolls=self.bodies[target].shape == "sphere")

    def _offset(self, name: str, place: Array) -> Array:
        return np.insert(place - self.where(name).center[::2], 1, 0)

    def slide(self, name: str, place: Array, speed: float, rolls: bool = False) -> None:
        offset = self._offset(name, place)
        frames = math.ceil(np.linalg.norm(offset) / speed)
        self.play(name, motion.slide(self.where(name), offset, max(frames, 1), rolls))

    def bounce(self, name: str, place: Array, height: float, count: int) -> None:
        self.play(name, motion.bounce(self.where(name), self._offset(name, place), height, count))

    def lift(self, name: str, height: float, speed: float) -> None:
        frames = max(math.ceil(abs(height) / speed), 1)
        self.play(name, motion.slide(self.where(name), np.array([0, height, 0]), frames))

    def _enter(self, name: str, poses: Sequence[Box | None]) -> None:
        """A thing that has not moved yet was absent until now."""
        body = self.bodies[name]
        if len(body.poses) == 1 and not body.start:
            self.add(replace(body, poses=[None]))
        elif body.poses[-1] is not None:
            raise StepError(f"{name} is already there")
        self.play(name, poses)

    def appear(self, name: str, place: Array | None = None) -> None:
        """Where it last was; or at the same height in another place."""
        box = self.bodies[name].last
        moved = box if place is None else box.moved(np.insert(place - box.center[::2], 1, 0))
        self._enter(name, [moved])

    def change(self, name: str, size: Array | None, **looks: Any) -> None:
        """At once, keeping its base where it is. `looks` are fields of its body."""
        box, body = self.where(name), self.bodies[name]
        if size is not None:
            center = np.insert(box.center[::2], 1, _base(body.shape, box) + size[1] / 2)
            box = Box(center, size, np.eye(3) if body.shape == "sphere" else box.world_from_box)
        self.vanish(name)
        self._former.append(self.bodies[name])
        self.add(replace(body, poses=[box], start=self.clock - 1, **looks))

    def fall(self, name: str) -> None:
        """Straight down, onto the floor or whatever can be stood on."""
        box = self.where(name)
        base = _base(self.bodies[name].shape, box)
        floors = [floor for floor in self.floors if floor is not box]
        self.play(name, motion.fall(box, base - float(surface_below(floors, box.center))))

    def vanish(self, name: str) -> None:
        self.where(name)
        self.play(name, [None])

    def drop_in(self, walls: Sequence[Sequence[str]], top: float = motion.DROP_FROM) -> None:
        """Each wall, given as its pieces, falls from where its centre is at the height `top`.

        As in AGENT, several walls take turns to fall, a frame each.
        """
        falls = []
        for turn, pieces in enumerate(walls):
            heights = np.concatenate([self.bodies[name].last.corners[:, 1] for name in pieces])
            lift = max(top - (heights.min() + heights.max()) / 2, np.ptp(heights))
            for name in pieces:
                poses = [pose for pose in motion.drop(self.bodies[name].last, lift) for _ in walls]
                falls.append((name, [None] * turn + poses))
        self.together(lambda fall: self._enter(*fall), falls)

    def swing(self, name: str, viewer: Array, lean: float, frames: int, ease: float = 1.0) -> None:
        """Tip a thing about its longer bottom edge, until it leans `lean` degrees to `viewer`."""
        box = self.where(name)
        if name not in self._leans:
            front = np.eye(3)[0 if box.size[0] < box.size[2] else 2]
            facing = (viewer - box.center) @ box.world_from_box @ front
            self._leans[name] = front * math.copysign(1, facing), 0.0
        front, before = self._leans[name]
        upright = motion.tip(box, front, -before, before)
        leans = before + (lean - before) * np.linspace(0, 1, frames + 1)[1:] ** ease
        self.play(name, [motion.tip(upright, front, own, own) for own in leans])
        self._leans[name] = front, lean

    def topple(self, name: str, viewer: Array, frames: int) -> None:
        self.swing(name, viewer, 90, frames, ease=2.5)
