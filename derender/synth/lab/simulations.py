"""How simulated events begin: things fall, are thrown, collide and topple."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.synth.lab.cast import any_object, any_stack, moved, solid
from derender.synth.lab.setting import MIDDLE, Arena, log_uniform
from derender.synth.motion import tip
from derender.synth.physics import GRAVITY, Rigid
from derender.synth.scene import Body

_UP = np.array((0.0, 1.0, 0.0))


def _radius(body: Body) -> float:
    return float(np.linalg.norm(body.last.size)) / 2


def _is_clear(body: Body, others: list[Rigid], fixed: list[Box]) -> bool:
    center, radius = body.last.center, _radius(body)
    gaps = [math.dist(center, other.body.last.center) - _radius(other.body) for other in others]
    for box in fixed:
        outside = np.abs((center - box.center) @ box.world_from_box) - box.size / 2
        gaps.append(float(np.linalg.norm(outside.clip(0))))
    return min(gaps, default=math.inf) > radius


@dataclass(frozen=True)
class Starts:
    """Each public method gives the things of one event, in their first frame."""

    rng: Generator
    arena: Arena
    names: Callable[[], str]
    toys: float  # The chance that an object is a toy.
    fixed: list[Box]

    def _object(self) -> Body:
        return any_object(self.rng, self.names(), self.arena.unit, self.toys)

    def _ball(self) -> Body:
        width = self.arena.unit * self.rng.uniform(0.6, 1.1)
        return solid(self.rng, self.names(), "sphere", np.full(3, width))

    def _spot(self, spread: float) -> Array:
        return np.insert(self.arena.any_place(self.rng, spread), 1, 0)

    def _way(self, spread: float = 18) -> Array:
        """A level direction, more or less across the picture."""
        turn = matrix_from_euler(0, self.rng.normal(0, spread) + self.rng.choice((0, 180)))
        way = turn @ (self.arena.camera.world_from_camera[:, 0] * (1, 0, 1))
        return way / np.linalg.norm(way)

    def _outside(self, target: Array, way: Array) -> Array:
        """The place on the floor, out of view, from which `way` leads to `target`."""
        steps = np.arange(0.4, 3, 0.1) * self.arena.radius
        hidden = (far for far in steps if not self.arena.shows((target - far * way)[::2], 0))
        return (target - (next(hidden, steps[-1]) + 1.5 * self.arena.unit) * way) * (1, 0, 1)

    def _loose(self, body: Body, place: Array, velocity: Array) -> Rigid:
        """In the air, at any angle and spinning."""
        axes = Rotation.from_quat(self.rng.normal(size=4)).as_matrix()
        body = replace(body, poses=[Box(place, body.last.size, axes)])
        damping = log_uniform(self.rng, *((0.08, 0.3) if body.shape == "sphere" else (0.2, 0.8)))
        spin, friction = self.rng.normal(0, 2.5, 3), self.rng.uniform(0.45, 0.9)
        return Rigid(body, velocity, spin, friction, damping, self.rng.uniform(0.06, 0.2))

    def _thrown(self, body: Body, target: Array, way: Array) -> Rigid:
        start = self._outside(target, way)
        start[1] = _radius(body) + self.arena.unit * self.rng.uniform(0.2, 2.5)
        seconds = self.rng.uniform(1.1, 1.7) * math.sqrt(math.dist(start, target) / GRAVITY)
        return self._loose(body, start, (target - start) / seconds + _UP * GRAVITY * seconds / 2)

    def _rolled(self, target: Array, way: Array, pace: float) -> Rigid:
        """A heavy ball that arrives at about `pace` times the speed of a fall of half a unit."""
        ball, start, rolling = self._ball(), self._outside(target, way), 0.02
        squared = GRAVITY * (pace**2 * self.arena.unit + 1.5 * rolling * math.dist(start, target))
        velocity = way * math.sqrt(squared)
        spin = np.cross(_UP, velocity) / ball.last.center[1]
        return Rigid(moved(ball, start), velocity, spin, 0.3, 0.08, rolling, density=1500)

    def _apart(self, count: int, draw: Callable[[], Rigid], rigids: list[Rigid]) -> list[Rigid]:
        """Adds up to `count` things that touch nothing."""
        wanted = len(rigids) + count
        for _ in range(3 * count):
            if len(rigids) < wanted and _is_clear((rigid := draw()).body, rigids, self.fixed):
                rigids.append(rigid)
        return rigids

    def drop(self) -> list[Rigid]:
        def draw() -> Rigid:
            body = self._ball() if self.rng.random() < 0.2 else self._object()
            place = self._spot(0.6)
            place[1] = _radius(body) + self.arena.radius * self.rng.uniform(0.15, 0.9)
            inwards = (np.insert(MIDDLE, 1, 0) - place) * (1, 0, 1) * self.rng.uniform(0, 1.5)
            return self._loose(body, place, inwards)

        return self._apart(int(self.rng.integers(1, 9)), draw, [])

    def throw(self) -> list[Rigid]:
        def resting() -> Rigid:
            return Rigid(moved(self._object(), self._spot(0.5)))

        targets = self._apart(int(self.rng.integers(0, 4)), resting, [])
        aims = [rigid.body.last.center for rigid in targets] + [self._spot(0.4)]

        def draw() -> Rigid:
            body = self._ball() if self.rng.random() < 0.35 else self._object()
            way, short = self._way(25), self.arena.radius * self.rng.uniform(0.25, 0.8)
            return self._thrown(body, aims[self.rng.integers(len(aims))] - way * short, way)

        return self._apart(int(self.rng.integers(1, 4)), draw, targets)

    def launch(self) -> list[Rigid]:
        target, way = self._spot(0.25), self._way()
        struck = self._ball() if self.rng.random() < 0.6 else self._object()
        aim = target + np.cross(_UP, way) * self.rng.normal(0, 0.12 * self.arena.unit)
        ball = self._rolled(aim, way, self.rng.uniform(1, 2))
        return [Rigid(moved(struck, target), friction=0.25, damping=0.08, density=1000), ball]

    def slide(self) -> list[Rigid]:
        """Solids glide in from outside over a slippery floor, among some that are at rest."""

        def resting() -> Rigid:
            return Rigid(moved(self._object(), self._spot(0.7)), friction=0.02, damping=0.1)

        def gliding() -> Rigid:
            target, way = self._spot(0.4), self._way(50)
            body = moved(self._object(), start := self._outside(target, way))
            velocity = (target - start) / self.rng.uniform(0.8, 2.2)
            return Rigid(body, velocity, friction=0.01, damping=0.1, rolling=0.001)

        targets = self._apart(int(self.rng.integers(1, 6)), resting, [])
        return self._apart(int(self.rng.integers(1, 4)), gliding, targets)

    def tower(self) -> list[Rigid]:
        """A stack that leans, and may fall."""
        stack, foot = any_stack(self.rng, self.names, self.arena.unit, self.toys), self._spot(0.2)
        lean = self._way(60) * self.arena.unit * self.rng.uniform(0.1, 0.4)
        return [Rigid(moved(body, foot + lean * level)) for level, body in enumerate(stack)]

    def knock(self) -> list[Rigid]:
        """A ball hits a stack or a tall block."""
        rng, unit, target, way = self.rng, self.arena.unit, self._spot(0.3), self._way()
        if rng.random() < 0.6:
            tower = any_stack(rng, self.names, unit, self.toys)
        else:
            size = unit * rng.uniform((0.5, 1.8, 0.4), (1.2, 3, 0.7))
            tower = [solid(rng, self.names(), "cube", size, math.degrees(math.atan2(*way[::2])))]
        top = tower[-1].last.corners[:, 1].max()
        ball = self._thrown(self._ball(), target + _UP * top * rng.uniform(0.5, 0.8), way)
        return [*(Rigid(moved(body, target)) for body in tower), replace(ball, density=4000)]

    def dominoes(self) -> list[Rigid]:
        rng, way, alike = self.rng, self._way(), self.rng.random() < 0.6
        size = self.arena.unit * rng.uniform((0.7, 1.5, 0.2), (1.1, 2.2, 0.42))
        gap, heading = size[1] * rng.uniform(0.55, 0.9), math.degrees(math.atan2(*way[::2]))
        count = int(np.clip(1.4 * self.arena.radius / gap, 3, rng.integers(4, 9)))
        first = self._spot(0.15) - way * gap * count / 2
        row: list[Body] = []
        for step in range(count):
            body = solid(rng, self.names(), "cube", size, heading + rng.normal(0, 5))
            if alike and step > 1:
                body = replace(body, color=row[1].color, label=row[1].label, finish=row[1].finish)
            row.append(moved(body, first + way * gap * step))
        if rng.random() < 0.5:
            ball = self._thrown(self._ball(), first + _UP * 0.85 * size[1], way)
            return [*map(Rigid, row), replace(ball, density=250)]
        lean = math.degrees(math.atan2(size[2], size[1])) + 3  # Just past its balance.
        row[0] = replace(row[0], poses=[tip(row[0].last, np.eye(3)[2], lean, lean)])
        return [*map(Rigid, row)]
