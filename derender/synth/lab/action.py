"""What the agents and objects of a lab scene do. Each act is tried until one meets nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import Array
from derender.state.labels import AGENT
from derender.synth.lab.bookings import Bookings
from derender.synth.lab.setting import MIDDLE, Arena
from derender.synth.motion import Step
from derender.synth.scene import Body
from derender.synth.stage import Stage, StepError

FRAMES = 260  # No act ends later.
_TRIES = 3


@dataclass(frozen=True)
class Director:
    rng: Generator
    arena: Arena
    stage: Stage
    floor: Bookings
    frames: int = FRAMES

    def _speed(self) -> float:
        return self.arena.radius * self.rng.uniform(0.01, 0.028)

    def _offstage(self, start: Array) -> Array:
        """The nearest place out of view, to the left or right of `start`."""
        way = self.arena.camera.world_from_camera[::2, 0] * self.rng.choice((1, -1))
        places = (start + way * self.arena.radius * far for far in np.arange(0.2, 2.6, 0.2))
        hidden = (place for place in places if not self.arena.shows(place, -0.12))
        return next(hidden, start + way * self.arena.radius)

    def place(self, body: Body, offstage: bool = False) -> bool:
        """Put a body that is at the origin on the floor or a platform, if there is room."""
        box = body.last
        platforms = [b.last for name, b in self.stage.bodies.items() if "platform" in name]
        for _ in range(8):
            spot = self.arena.any_place(self.rng)
            base = np.insert(self._offstage(spot) if offstage else spot, 1, 0)
            if platforms and body.label < AGENT and self.rng.random() < 0.25:
                base = platforms[self.rng.integers(len(platforms))].center * (1, 2, 1)
            if self.floor.book(placed := replace(body, poses=[box.moved(base)])):
                self.stage.add(placed)
                return True
        return False

    def _attempt(self, act: Callable[[str], None], name: str) -> None:
        """Keep an act if it ends in time and meets nothing."""
        stage = self.stage
        before, began = dict(stage.bodies), stage.clock
        for _ in range(_TRIES):
            try:
                act(name)
                moved = [body for k, body in stage.bodies.items() if body is not before[k]]
                if stage.clock <= self.frames and self.floor.book(*moved):
                    return
            except StepError:
                pass
            stage.clock = began
            stage.add(*before.values())

    def _destination(self, name: str) -> Array:
        here = self.stage.where(name).center[::2]
        if self.rng.random() < 0.2 and self.arena.shows(here):
            return self._offstage(here)
        return self.arena.any_place(self.rng)

    def _any(self, prefix: str) -> str:
        if not (names := [name for name in self.stage.bodies if name.startswith(prefix)]):
            raise StepError(f"there is no {prefix}")
        return names[self.rng.integers(len(names))]

    def _travel(self, name: str) -> None:
        body, place = self.stage.bodies[name], self._destination(name)
        if self.rng.random() < 0.25:
            height = self.arena.unit * self.rng.uniform(1, 3.5)
            self.stage.bounce(name, place, height, int(self.rng.integers(2, 6)))
        else:
            self.stage.slide(name, place, self._speed(), rolls=body.shape == "sphere")

    def _walk(self, name: str) -> None:
        self.stage.go(name, [Step(*self._destination(name))], self._speed())

    def _hop(self, name: str) -> None:
        here = self.stage.where(name).center[::2]
        x, z = here + self.rng.normal(0, self.arena.unit, 2) + 0.2 * (MIDDLE - here)
        self.stage.go(name, [Step(x, z, self.arena.unit * self.rng.uniform(0.7, 3))], 1)

    def _fetch(self, name: str) -> None:
        target = self._any("object")
        self.stage.look_at(name, self.stage.where(target).center)
        self.stage.reach(name, target, self._speed())
        # A copy counts as a move, so the two are booked together and may touch.
        self.stage.add(replace(self.stage.bodies[target]))

    def _push(self, name: str) -> None:
        target = self._any("object")
        box, here = self.stage.where(target), self.stage.where(name).center[::2]
        if box.center[1] > box.size[1]:
            raise StepError("it is not on the floor")
        way = box.center[::2] - here
        way *= self.arena.radius * self.rng.uniform(0.2, 0.6) / math.hypot(*way)
        self.stage.push(name, target, box.center[::2] + way, self._speed())

    def _leap(self, name: str) -> None:
        self.stage.jump_over(name, self.stage.where(self._any("barrier")), self._speed())

    def stroll(self, name: str) -> None:
        self.stage.clock = int(self.rng.integers(1, 20))
        self._attempt(self._walk, name)

    def animate(self, body: Body) -> None:
        """An object that is out of view always sets off; an agent does up to three things."""
        self.stage.clock = int(self.rng.integers(1, 45))
        box = self.stage.bodies[body.name].last
        if body.label == AGENT:
            acts = self._walk, self._fetch, self._push, self._leap, self._hop
            for row in self.rng.choice(5, self.rng.integers(2, 4), p=(0.25, 0.2, 0.2, 0.25, 0.1)):
                self._attempt(acts[row], body.name)
                self.stage.wait(int(self.rng.integers(0, 12)))
            return
        on_floor, waiting = box.center[1] < box.size[1], not self.arena.shows(box.center[::2], 0)
        if on_floor and (self.rng.random() < 0.35 or waiting):
            self._attempt(self._travel, body.name)
