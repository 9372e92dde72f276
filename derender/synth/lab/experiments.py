"""Sparse lab scenes, staged as published experiments are: one apparatus, and a few things."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.synth.lab import apparatus, cast
from derender.synth.lab.apparatus import Apparatus
from derender.synth.lab.furniture import add_screen
from derender.synth.lab.setting import MIDDLE, Arena
from derender.synth.lab.varied import Play
from derender.synth.motion import Step
from derender.synth.physics import Rigid, simulate
from derender.synth.scene import Body

#: The chance of each main event. `Play` stages those that are not methods of `Experiment`.
_EVENTS = {
    "agents": 0.16, "climb": 0.1, "descend": 0.13, "roll_off": 0.1, "contain": 0.11, "slide": 0.13,
    "tower": 0.07, "drop": 0.08, "throw": 0.05, "launch": 0.04, "dominoes": 0.03,
}  # fmt: skip
_SIDE_ON = ("climb", "roll_off")  # The events that are mostly filmed by a level camera.


def sample_event(rng: Generator) -> tuple[str, bool]:
    """The main event, and whether a level camera films it from the side."""
    event = str(rng.choice(list(_EVENTS), p=list(_EVENTS.values())))
    return event, bool(rng.random() < (0.6 if event in _SIDE_ON else 0.2))


class Experiment(Play):
    def __init__(self, rng: Generator, arena: Arena, event: str) -> None:
        super().__init__(rng, arena, {event: 1.0})
        self.toys *= rng.random() < 0.6
        self.wall_distance: float | None = None  # Of a back wall that the apparatus is fixed to.

    def _install(self, piece: Apparatus, place: Array, heading: float) -> Apparatus:
        piece = piece.placed(place, heading)
        self.stage.add(*piece.bodies)
        corners = np.concatenate([body.last.corners for body in piece.bodies])
        self.floor.add_furniture([Box.between(corners.min(axis=0), corners.max(axis=0))], 0)
        return piece

    def _hill(self) -> Apparatus:
        askew = self.rng.uniform(-50, 50) * (self.rng.random() < 0.25)
        heading = self.arena.heading + self.rng.choice((0, 180)) + askew
        place = MIDDLE + self.arena.radius * self.rng.uniform(-1, 1, 2) * (0.4, 0.15)
        return self._install(apparatus.hill(self.rng, self.arena), place, heading)

    def _small(self, balls: float) -> Body:
        """A thing at the origin, which is a ball with the chance `balls`."""
        if self.rng.random() < balls:
            width = self.arena.unit * self.rng.uniform(0.6, 1.1)
            return cast.solid(self.rng, self._name(), "sphere", np.full(3, width))
        return self._object(0.7)

    def _release(self, starts: list[tuple[Body, Array]], colliders: list[Box]) -> None:
        rigids = [
            Rigid(cast.moved(body, place), friction=0.15, damping=self.rng.uniform(0.2, 0.7))
            for body, place in starts
        ]
        self._keep(*simulate(rigids, colliders, self.frames))

    def climb(self) -> None:
        """An agent goes up a hill, on whose plateau another thing may wait."""
        hill, agent = self._hill(), self._agent()
        self.stage.floors += hill.colliders
        foot, top = (hill.colliders[0].place(np.array([-0.5, y, 0]))[::2] for y in (-0.5, 0.5))
        start = foot + (foot - top) / math.dist(foot, top) * 1.5 * self.arena.unit
        heading = math.degrees(math.atan2(*top - foot))
        pose = self.stage.standing(agent.shape, agent.last.size, Step(*start), heading)
        self.stage.add(replace(agent, poses=[pose]))
        end = foot + (top - foot) * self.rng.uniform(0.6, 1)
        self.stage.go(agent.name, [Step(*end)], math.dist(start, end) / (0.8 * self.frames))
        self.floor.reserve(self.stage.bodies[agent.name])
        if plateau := self.stage.bodies.get("ramp_platform_1"):
            other = self._agent() if self.rng.random() < 0.5 else self._object()
            self._keep(cast.moved(other, plateau.last.center * (1, 2, 1)))

    def descend(self) -> None:
        """A thing rolls or slides down a wedge."""
        hill, lift = self._hill(), (0, 0.5 * self.arena.unit, 0)
        self._release([(self._small(0.5), hill.release + lift)], hill.colliders)

    def roll_off(self) -> None:
        """A ball rolls off planks that are fixed to the wall, perhaps towards a container."""
        heading = self.arena.heading + self.rng.choice((0, 180))
        planks = self._install(apparatus.planks(self.rng, self.arena), MIDDLE, heading)
        colliders, first = planks.colliders, planks.colliders[0]
        self.wall_distance = first.size[2] / 2
        if len(colliders) == 1 and self.rng.random() < 0.6:
            beyond = first.place(np.array([0, -0.5 - self.rng.uniform(0.3, 0.7), 0]))[::2]
            vessel = self._install(apparatus.vessel(self.rng, self.arena), beyond, 0)
            colliders = colliders + vessel.colliders
        lift = (0, self.arena.unit * self.rng.uniform(0.2, 1.5), 0)
        self._release([(self._small(0.8), planks.release + lift)], colliders)

    def contain(self) -> None:
        """Things fall into a bin, a bowl or a cup, or miss it."""
        rng, unit = self.rng, self.arena.unit
        build = apparatus.open_bin if rng.random() < 0.45 else apparatus.vessel
        place, heading = self.arena.any_place(rng, 0.3), rng.uniform(0, 360)
        container = self._install(build(rng, self.arena), place, heading)
        starts = [
            (
                self._small(0.7),
                container.release + unit * rng.normal((0, 1.9 * k, 0), (0.4, 0, 0.4)),
            )
            for k in range(1, rng.integers(2, 5))
        ]
        self._release(starts, container.colliders)

    def _simulation(self) -> None:
        if stage_it := getattr(self, self.event, None):
            stage_it()
            self.tags["apparatus"] = self.event
        else:
            super()._simulation()

    def _set(self) -> None:
        if self.event == "agents":
            super()._set()
        elif "apparatus" not in self.tags and self.rng.random() < 0.2:
            add_screen(self.rng, self.arena, self.stage, self.floor, "occluder_1")
