"""Trials of helping and hindering, numbered 8.1 to 8.4. Each design writes a script.

An agent heads for a goal twice, once with a helper and once with a hinderer. It is then expected to
approach the helper. Counterbalanced are which of the two came nearer to it, which was seen first,
which is nearer in the test, and which stands in the direction that it went before.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from numpy.random import Generator

from derender.synth.casting import Data, Design, any_agent, at, script

_HEIGHT, _AWAY = 2.3, 3.0
_COLORS = "crimson", "royalblue", "limegreen", "gold", "darkviolet"
_DOORWAY, _WALL_LENGTH = 0.5, 0.7  # Metres.
_WALL_X, _BOX_X, _START_X, _GOAL_X = 0.35, 0.15, -1.2, 1.2  # Metres along the agent's way.


@dataclass(frozen=True)
class _Layout:
    """The arrangement of one familiarization video."""

    way: int  # The sign of x in which the agent travels.
    side: int  # The sign of z to which the other agent acts.
    speed: float  # Metres a second.
    gap: float  # Metres that a blocked agent keeps from what blocks it.

    def at(self, x: float, z: float = 0.0) -> list[float]:
        return at(self.way * x, self.side * z)

    def walk(self, who: str, x: float, z: float = 0.0) -> Data:
        return {"walk_to": self.at(x, z), "who": who, "speed": self.speed}

    def push(self, who: str, thing: str, x: float, z: float = 0.0) -> Data:
        return {"push": thing, "who": who, "to": self.at(x, z), "speed": self.speed}

    @property
    def arrives(self) -> Data:
        return {"walk_to": "goal", "who": "agent", "speed": self.speed}


#: From a layout and the other agent's name, to the places of things and the steps.
_Deed = Callable[[_Layout, str], tuple[Data, list[Data]]]


def _unblocks(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.push(who, "box", _BOX_X, 0.68), own.arrives]
    return {who: own.at(-0.1, -0.8), "box": own.at(_BOX_X)}, steps


def _blocks(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.push(who, "box", _BOX_X), own.walk("agent", _BOX_X - own.gap)]
    return {who: own.at(-0.3, 1.0), "box": own.at(_BOX_X, 0.6)}, steps


def _pushes_on(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.walk("agent", -0.6), own.push(who, "agent", 0.2), own.arrives]
    return {who: own.at(-1.2, 0.7)}, steps


def _pushes_back(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    return {who: own.at(0.6, 0.7)}, [own.walk("agent", 0.0), own.push(who, "agent", -0.8)]


def _steps_aside(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.walk(who, _BOX_X), own.walk(who, _BOX_X - 0.1, 0.5), own.arrives]
    return {who: own.at(_WALL_X)}, steps


def _steps_in(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.walk(who, _BOX_X), own.walk(who, _WALL_X), own.walk("agent", _WALL_X - own.gap)]
    return {who: own.at(-0.1, 0.8)}, steps


def _fails_to_unblock(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.push(who, "box", _BOX_X, 0.1), own.walk("agent", _BOX_X - own.gap)]
    return {who: own.at(-0.1, -0.8), "box": own.at(_BOX_X, -0.05)}, steps


def _blocks_too_late(own: _Layout, who: str) -> tuple[Data, list[Data]]:
    steps = [own.walk("agent", 0.65), {"together": [own.push(who, "box", _BOX_X), own.arrives]}]
    return {who: own.at(-0.3, 0.7), "box": own.at(_BOX_X, 0.45)}, steps


def _trial(rng: Generator, number: int, deeds: tuple[_Deed, _Deed], walled: bool = True) -> Data:
    """`deeds` are the helper's and the hinderer's."""
    colors, way = rng.permutation(_COLORS).tolist(), int(rng.choice((1, -1)))
    names = rng.permutation(["agent_1", "agent_2"]).tolist()  # The helper's first.
    speed, gap = rng.uniform(0.7, 0.9), (0.28, 0.8)[number % 2]
    cast = {name: any_agent(rng) | {"color": colors.pop()} for name in ("agent", *names)}
    cast["goal"] = {"kind": "object", "shape": "sphere", "color": colors.pop()}
    cast["box"] = {"kind": "object", "shape": "cube", "color": "orange", "size": 0.26}
    for name in ("barrier_1", "barrier_2"):
        cast[name] = {"kind": "wall", "size": [0.08, 0.25, _WALL_LENGTH]}

    def video(places: Data, steps: list[Data]) -> Data:
        things = {name: {"at": places[name]} if name in places else None for name in cast}
        return {"things": things, "steps": steps}

    shown = []
    for deed, name in zip(deeds, names, strict=True):
        own = _Layout(way, int(rng.choice((1, -1))), speed, gap)
        places, steps = deed(own, name)
        places |= {"agent": own.at(_START_X), "goal": own.at(_GOAL_X)}
        for wall, side in {"barrier_1": 1, "barrier_2": -1}.items() if walled else ():
            places[wall] = own.at(_WALL_X, side * (_DOORWAY + _WALL_LENGTH) / 2)
        shown.append(video(places, [own.walk("agent", _START_X + 0.3), *steps]))

    side = way * (-1) ** (number % 8).bit_count()  # Balanced against each of the other three.
    reaches = sorted(rng.uniform(0.7, 1.1, 2), reverse=number % 4 > 1)
    places = {names[0]: at(side * reaches[0], -0.4), names[1]: at(-side * reaches[1], -0.4)}
    expected, surprising = (
        video(places | {"agent": at(0, 0.5)}, [{"walk_to": name, "who": "agent", "speed": speed}])
        for name in names
    )
    things = {name: thing | {"at": at(0)} for name, thing in cast.items()}
    pair = {"expected": expected, "surprising": surprising}
    shown = shown[:: (1, -1)[number // 4 % 2]]
    return script(rng, _HEIGHT, _AWAY, things, familiarization=shown, **pair)


DESIGNS: dict[str, Design] = {
    "8.1": partial(_trial, deeds=(_unblocks, _blocks)),
    "8.2": partial(_trial, deeds=(_pushes_on, _pushes_back), walled=False),
    "8.3": partial(_trial, deeds=(_steps_aside, _steps_in)),
    "8.4": partial(_trial, deeds=(_fails_to_unblock, _blocks_too_late)),
}
