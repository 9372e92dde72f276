"""Lab scenes with toys, furniture, stacks, simulated motion, poles, twins and changes."""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.state.labels import AGENT
from derender.synth.lab import cast
from derender.synth.lab.action import Director
from derender.synth.lab.bookings import Bookings
from derender.synth.lab.changes import recolored, resized
from derender.synth.lab.furniture import add_obstacles, add_screen
from derender.synth.lab.screens import passing_twins, screen_on_pole
from derender.synth.lab.setting import Arena
from derender.synth.lab.simulations import Starts
from derender.synth.lab.things import sample_agent
from derender.synth.physics import simulate
from derender.synth.scene import Body
from derender.synth.stage import Stage

#: The chance of each main event.
_EVENTS = {"agents": 0.36, "twins": 0.08}
_SIMULATIONS = {"drop": 0.16, "throw": 0.12, "launch": 0.08, "knock": 0.11, "dominoes": 0.09}
_FRAMES = {"agents": 150, "twins": 110}  # At most.
_SIMULATED_FRAMES = 100
_SHORTEST = 50
_TRIES = 6


class Play:
    """One scene's bodies as they are added. Each keeps clear of those before it."""

    def __init__(
        self, rng: Generator, arena: Arena, events: dict[str, float] | None = None
    ) -> None:
        """`events` gives the chance of each main event."""
        events = events or _EVENTS | _SIMULATIONS
        self.rng, self.arena, self.stage = rng, arena, Stage()
        self.event = str(rng.choice(list(events), p=list(events.values())))
        self.frames = _FRAMES.get(self.event, _SIMULATED_FRAMES)
        self.floor = Bookings(self.frames)
        self.director = Director(rng, arena, self.stage, self.floor, self.frames - 5)
        self.toys = rng.choice((0, 0.4, 0.85), p=(0.25, 0.4, 0.35))  # The chance, for each thing.
        self.tags: dict[str, str | bool] = {}
        self._objects, self._agents = itertools.count(1), itertools.count(1)

    def _name(self, agent: bool = False) -> str:
        return f"agent_{next(self._agents)}" if agent else f"object_{next(self._objects)}"

    def _object(self, scale: float = 1.0) -> Body:
        return cast.any_object(self.rng, self._name(), scale * self.arena.unit, self.toys)

    def _agent(self) -> Body:
        return cast.any_agent(self.rng, self._name(agent=True), self.arena.unit, self.toys)

    def _keep(self, *bodies: Body) -> None:
        self.floor.reserve(*bodies)
        self.stage.add(*bodies)

    def _room_for(self, box: Box) -> Array | None:
        """Books a place for what stands in a box at the origin, and returns the offset to it."""
        for _ in range(_TRIES):
            offset = np.insert(self.arena.any_place(self.rng, 0.8), 1, 0)
            if self.floor.add_furniture([box.moved(offset)], 0.3 * self.arena.unit):
                return offset
        return None

    def _simulation(self) -> None:
        if self.event in ("drop", "throw") and self.rng.random() < 0.4:
            add_obstacles(self.rng, self.arena, self.stage, self.floor, maze=False)
            still = (replace(b, poses=[b.poses[0] or b.last]) for b in self.stage.bodies.values())
            self.stage.add(*still)
        fixed = [body.last for body in self.stage.bodies.values()]
        starts = Starts(self.rng, self.arena, self._name, self.toys, fixed)
        if rigids := getattr(starts, self.event)():
            self._keep(*simulate(rigids, fixed, self.frames))
            self.tags["simulation"] = self.event

    def _twins(self) -> None:
        agent, ball = self.rng.random() < 0.6, np.full(3, self.arena.unit)
        twin = self._agent() if agent else cast.solid(self.rng, self._name(), "sphere", ball)
        names = [twin.name, self._name(agent)]
        screen, *twins = passing_twins(self.rng, self.arena, twin, names, self.frames)
        self.floor.add_furniture([screen.last], 0)
        self.stage.add(screen)
        self._keep(*twins)
        self.tags["twins"] = "passing"

    def _poles(self) -> None:
        for number, side in enumerate((0,) if self.rng.random() < 0.5 else (1, -1), 1):
            body = screen_on_pole(self.rng, self.arena, f"occluder_{number}", side, self.frames)
            lowest = min(filter(None, body.poses), key=lambda box: box.center[1])
            if self.floor.add_furniture([lowest], 0):
                self.stage.add(body)
                self.tags["poles"] = True

    def _furniture(self, number: int) -> None:
        body, surface = cast.any_furniture(
            self.rng, number, min(self.arena.unit, self.arena.radius / 7)
        )
        if (offset := self._room_for(body.last)) is None:
            return
        self.stage.add(cast.moved(body, offset))
        self.tags["furniture"] = True
        if self.rng.random() < 0.65:
            thing = self._object(min(0.35 * body.last.size[0] / self.arena.unit, 1))
            self._keep(cast.moved(thing, offset + np.array((0, surface, 0))))

    def _stack(self) -> None:
        stack = cast.any_stack(self.rng, self._name, self.arena.unit, self.toys)
        if (offset := self._room_for(stack[0].last)) is not None:
            self._keep(*(cast.moved(body, offset) for body in stack))
            self.tags["stack"] = True

    def _set(self) -> None:
        """What stands around the main event."""
        rng, calm = self.rng, self.event == "agents"
        if self.event != "twins" and (choice := rng.random()) < (0.45 if calm else 0.2):
            if choice < (0.3 if calm else 0.15):
                self._poles()
            else:
                add_screen(rng, self.arena, self.stage, self.floor, "occluder_1")
        for number in range(1, 1 + rng.binomial(2, 0.2 if calm else 0.08)):
            self._furniture(number)
        if rng.random() < (0.35 if calm else 0.08):
            self._stack()
        if calm and rng.random() < 0.5:
            add_obstacles(rng, self.arena, self.stage, self.floor, maze=False)

    def _cast(self, agents: int, objects: int) -> None:
        """Objects rest unless an agent pushes them."""
        placed: list[Body] = []
        for agent in [True] * agents + [False] * objects:
            body = self._agent() if agent else self._object()
            alike = bool(placed) and (placed[-1].label == AGENT) == agent
            if twin := alike and self.rng.random() < 0.1:
                body = cast.turned(replace(placed[-1], name=body.name), self.rng.uniform(-100, 100))
            if self.director.place(body):
                placed.append(body)
                self.tags = ({"twins": "apart"} if twin else {}) | self.tags
        for body in placed:
            if body.label == AGENT:
                self.director.animate(body)

    def _changeling(self) -> Body | None:
        """A plain solid that nothing else touches."""
        agent, unit = self.rng.random() < 0.6, self.arena.unit
        body = sample_agent(self.rng, self._name(agent), 1.2 * unit, None)
        if not agent:
            body = cast.painted(replace(body, label=1), body.color or (0, 0, 0))
        if not self.director.place(body):
            return None
        if agent and self.rng.random() < 0.5:
            self.director.stroll(body.name)
        return self.stage.bodies.pop(body.name)

    def perform(self) -> tuple[list[Body], int]:
        """The bodies, and the number of frames."""
        rng, calm = self.rng, self.event == "agents"
        if self.event == "twins":
            self._twins()
        elif not calm:
            self._simulation()
        self._set()
        if calm or not self.stage.bodies:
            self._cast(int(rng.choice((1, 1, 2, 3))), int(rng.integers(1, 6)))
        else:
            self._cast(int(rng.random() < 0.15), int(rng.choice((0, 0, 1, 2, 3))))
        changeling = self._changeling() if rng.random() < (0.35 if calm else 0.04) else None
        bodies = list(self.stage.bodies.values())
        busy = max(body.start + len(body.poses) for body in filter(None, [*bodies, changeling]))
        frames = int(np.clip(busy + 8, _SHORTEST, self.frames))
        if changeling and rng.random() < 0.5:
            bodies.append(resized(rng, changeling, frames))
            self.tags["change"] = "size"
        elif changeling:
            bodies += recolored(rng, changeling, frames)
            self.tags["change"] = "color"
        return [replace(body, poses=body.poses[: frames - body.start]) for body in bodies], frames
