"""Carrying out a script's steps. Each action is a method, whose arguments are its keys."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any

import numpy as np
from pydantic import ConfigDict, Field, ValidationError, validate_call

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.io.fields import ANY_CASE
from derender.state.labels import AGENT, nearest_goal_label
from derender.state.layout import FPS
from derender.synth.motion import DROP_FROM, DROP_PER_FRAME, WALK_PER_FRAME, Step
from derender.synth.script.format import (
    MAX_STEPS,
    Color,
    Length,
    Metres,
    Number,
    Place,
    Seconds,
    Shape,
    Size,
    Speed,
    Text,
)
from derender.synth.script.things import Setup
from derender.synth.stage import StepError

MAX_SECONDS = 600
MAX_THING_SECONDS = 12_000  # Things times seconds. A state then fills half of what can be read.
_WALK = WALK_PER_FRAME * FPS
_ACTIONS = (
    *("wait", "look_at", "walk_to", "jump_to", "jump_over", "push", "slide", "roll", "bounce"),
    *("drop_in", "lift", "topple", "swing", "fall", "appear", "vanish", "change"),
)
_checked = validate_call(config=ConfigDict(allow_inf_nan=False))

Target = Annotated[Place | Text, Field(union_mode="left_to_right")]


def _unknown(what: str, word: object, known: Iterable[str]) -> StepError:
    near = get_close_matches(str(word), known := list(known), 1)
    hint = f"did you mean {near[0]}?" if near else f"there are: {', '.join(known) or 'none'}"
    return StepError(f"there is no {what} '{word}'; {hint}")


def _frames(seconds: float) -> int:
    return max(round(seconds * FPS), 1)


class Performance:
    def __init__(self, setup: Setup, viewer: Array) -> None:
        """Things topple and swing towards `viewer`."""
        self._setup, self._stage, self._viewer = setup, setup.stage, viewer
        self._count = 0

    def _pieces(self, name: str) -> list[str]:
        if name not in self._setup.things:
            raise _unknown("thing", name, self._setup.things)
        if self._setup.things[name].kind in ("pit", "bridge"):
            raise StepError(f"{name} is part of the ground")
        return self._setup.pieces[name]

    def _single(self, name: str) -> str:
        if len(pieces := self._pieces(name)) > 1:
            raise StepError(
                f"{name} has several pieces, so it can only drop in, lift, appear or vanish"
            )
        return pieces[0]

    def _box(self, name: str) -> Box:
        if name in self._setup.outlines:
            return self._setup.outlines[name]
        if name not in self._setup.things:
            raise _unknown("thing", name, self._setup.things)
        return self._stage.where(self._setup.pieces[name][0])

    def _agent(self, who: str | None, target: object = None) -> str:
        agents = [name for name, thing in self._setup.things.items() if thing.kind == "agent"]
        if who is None and len(agents) != 1:
            raise StepError(
                "say `who` does it" if agents else "this step needs an agent, and there is none"
            )
        if who is not None and who not in agents:
            raise _unknown("agent", who, agents)
        if (who or agents[0]) == target:
            raise StepError(f"{target} cannot do that to itself")
        return who or agents[0]

    def _travel(self, agent: str, target: str | Place, speed: float, jump: float) -> None:
        """To touch a thing; or to a place, or the middle of what can be stood on."""
        if isinstance(target, str):
            center = self._box(target).center
            if self._setup.things[target].kind not in ("platform", "ramp", "bridge", "door", "pit"):
                return self._stage.reach(agent, target, speed / FPS, jump)
            target = center[0], center[2]
        self._stage.go(agent, [Step(*target, jump)], speed / FPS)

    @_checked
    def wait(self, target: Seconds) -> None:
        self._stage.wait(round(target * FPS))

    @_checked
    def look_at(self, target: Target, who: Text | None = None) -> None:
        agent = self._agent(who, target)
        level = self._stage.where(agent).center[1]
        point = self._box(target).center if isinstance(target, str) else np.insert(target, 1, level)
        self._stage.look_at(agent, point)

    @_checked
    def walk_to(self, target: Target, who: Text | None = None, speed: Speed = _WALK) -> None:
        agent, began = self._agent(who, target), self._stage.clock
        self._travel(agent, target, speed, 0)
        poses = [self._stage.bodies[agent].pose(n) for n in range(began - 1, self._stage.clock)]
        rises = np.abs(np.diff([pose.center[1] for pose in poses if pose]))
        if rises.max(initial=0) > 0.12 + 2 * speed / FPS:
            raise StepError(f"{agent} meets an edge on the way; use jump_to, or a ramp or a bridge")

    @_checked
    def jump_to(self, target: Target, who: Text | None = None, height: Length = 0.5) -> None:
        self._travel(self._agent(who, target), target, _WALK, height)

    @_checked
    def jump_over(
        self,
        target: Text,
        who: Text | None = None,
        height: Length | None = None,
        speed: Speed = _WALK,
    ) -> None:
        self._stage.jump_over(self._agent(who, target), self._box(target), speed / FPS, height)

    @_checked
    def push(self, target: Text, to: Place, who: Text | None = None, speed: Speed = _WALK) -> None:
        self._stage.push(self._agent(who, target), self._single(target), np.array(to), speed / FPS)

    @_checked
    def slide(self, target: Text, to: Place, speed: Speed = _WALK) -> None:
        self._stage.slide(self._single(target), np.array(to), speed / FPS)

    @_checked
    def roll(self, target: Text, to: Place, speed: Speed = _WALK) -> None:
        if self._stage.bodies[name := self._single(target)].shape != "sphere":
            raise StepError(f"only a sphere rolls; {target} can slide")
        self._stage.slide(name, np.array(to), speed / FPS, rolls=True)

    @_checked
    def bounce(
        self,
        target: Text,
        to: Place | None = None,
        height: Length = 0.5,
        times: Annotated[int, Field(ge=1, le=20)] = 3,
    ) -> None:
        name = self._single(target)
        place = self._stage.where(name).center[::2] if to is None else np.array(to)
        self._stage.bounce(name, place, height, times)

    @_checked
    def drop_in(
        self, target: Text | Annotated[list[Text], Field(min_length=1, max_length=20)]
    ) -> None:
        names = [target] if isinstance(target, str) else target
        self._stage.drop_in([self._pieces(n) for n in names], self._setup.ground + DROP_FROM)

    @_checked
    def lift(self, target: Text, height: Metres = 2, speed: Speed = DROP_PER_FRAME * FPS) -> None:
        self._stage.together(
            lambda n: self._stage.lift(n, height, speed / FPS), self._pieces(target)
        )

    @_checked
    def topple(self, target: Text, seconds: Seconds = 0.8) -> None:
        self._stage.topple(self._single(target), self._viewer, _frames(seconds))

    @_checked
    def swing(
        self, target: Text, lean: Annotated[Number, Field(ge=-90, le=90)], seconds: Seconds = 1
    ) -> None:
        self._stage.swing(self._single(target), self._viewer, lean, _frames(seconds))

    @_checked
    def fall(self, target: Text) -> None:
        self._stage.fall(self._single(target))

    @_checked
    def appear(self, target: Text, at: Place | None = None) -> None:
        if at is not None:
            return self._stage.appear(self._single(target), np.array(at))
        self._stage.together(self._stage.appear, self._pieces(target))

    @_checked
    def change(
        self,
        target: Text,
        size: Size | None = None,
        shape: Annotated[Shape, ANY_CASE] | None = None,
        color: Color = None,
    ) -> None:
        label = self._stage.bodies[name := self._single(target)].label
        if label > AGENT or not (size or shape or color):
            raise StepError("it takes an agent or an object, and a size, a shape or a color")
        looks: dict[str, Any] = {"shape": shape} if shape else {}
        if color:
            looks |= {
                "color": color,
                "label": label if label == AGENT else nearest_goal_label(color),
            }
        self._stage.change(name, np.array(size) if size else None, **looks)

    @_checked
    def vanish(self, target: Text) -> None:
        self._stage.together(self._stage.vanish, self._pieces(target))

    def _act(self, action: str, target: Any, options: dict[str, Any]) -> None:
        method = getattr(self, action)
        keys = list(inspect.signature(method).parameters)[1:]
        if spare := [key for key in options if key not in keys]:
            if spare[0] in _ACTIONS:
                raise StepError(f"it also has {spare[0]}; start each action with its own dash")
            raise _unknown("key", spare[0], keys)
        try:
            method(target, **options)
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(first["loc"][0], str):
                missing = "argument" in first["type"] and "missing" in first["type"]
                cause = "it is missing" if missing else first["msg"].removeprefix("Value error, ")
                raise StepError(f"{first['loc'][0]}: {cause}") from error
            takes = {
                "wait": f"seconds, from 0 to {MAX_SECONDS}",
                "drop_in": "a thing's name, or a list",
            }
            place = ", or a place [x, z] within 30 m" * action.endswith(("_to", "_at"))
            raise StepError(
                f"it takes {takes.get(action, 'the name of a thing' + place)}"
            ) from error

    def _step(self, step: Any, where: str, nested: bool) -> None:
        self._count += 1
        named = (
            {re.sub("[ -]", "_", str(k)): v for k, v in step.items()}
            if isinstance(step, dict)
            else {}
        )
        if list(named) == ["together"] and isinstance(named["together"], list) and not nested:
            lines = [line if isinstance(line, list) else [line] for line in named["together"]]
            rows = [(line, f"{where}.{number}") for number, line in enumerate(lines, 1)]
            return self._stage.together(lambda row: self.run(*row, nested=True), rows)
        action = next((key for key in named if key in _ACTIONS), None)
        try:
            if "together" in named:
                raise StepError("`together` takes a list and no other keys, and cannot be nested")
            if not named:
                raise StepError("a step is an action and what it acts on, such as `walk_to: goal`")
            if action is None:
                raise _unknown("action", next(iter(named)), (*_ACTIONS, "together"))
            self._act(action, named.pop(action), named)
            if self._stage.clock > MAX_SECONDS * FPS or self._count > MAX_STEPS:
                raise StepError(f"a video's limits are {MAX_SECONDS} seconds and {MAX_STEPS} steps")
            if self._stage.clock > (most := MAX_THING_SECONDS // len(self._stage.bodies)) * FPS:
                raise StepError(
                    f"with {len(self._stage.bodies)} things, a video's limit is {most} seconds"
                )
        except StepError as error:
            raise StepError(f"{where}{f' ({action})' if action else ''}: {error}") from error

    def run(self, steps: list[Any], where: str = "step ", nested: bool = False) -> None:
        for number, step in enumerate(steps, 1):
            numbered = f"{where}.{number}" if len(steps) > 1 else where
            self._step(step, numbered if nested else f"{where}{number}", nested)
