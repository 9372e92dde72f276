"""Putting a script's things on a stage."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from derender.geometry import Box
from derender.geometry.rigs import PIT_GROUND
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.structures import (
    PIT_DEPTH,
    SLOPE_THICKNESS,
    door_boxes,
    pit_box,
    pit_slabs,
    slope_box,
)
from derender.state import labels
from derender.synth.motion import Step
from derender.synth.props import usual_size
from derender.synth.scene import Body, as_color
from derender.synth.script.format import Thing
from derender.synth.stage import Stage, StepError

_SIZES = {
    "wall": (0.1, 0.5, 2.0),
    "door": (0.1, 0.7, 2.0),
    "platform": (0.7, 0.5, 0.7),
    "ramp": (0.7, 0.5, 0.7),
    "screen": (1.0, 0.8, 0.02),
}
_SOLID = {"size", "heading", "color", "above"}
#: The keys that each kind takes, beside `kind` and `at`. Kinds are placed in this order.
_KEYS = {
    "pit": {"width"},
    "bridge": {"width"},
    "platform": _SOLID - {"above"},
    "ramp": _SOLID - {"above"},
    "wall": _SOLID | {"transparent"},
    "door": _SOLID | {"transparent", "width"},
    "screen": _SOLID,
    "object": _SOLID | {"shape"},
    "agent": _SOLID - {"above"} | {"shape", "face"},
}


@dataclass
class Setup:
    """A stage with a video's things on it. A thing of several boxes is several bodies."""

    things: dict[str, Thing]
    ground: float
    stage: Stage = field(default_factory=Stage)
    pieces: dict[str, list[str]] = field(default_factory=dict)
    outlines: dict[str, Box] = field(default_factory=dict)  # Around a door, or in a pit's gap.

    def add(self, name: str, *bodies: Body) -> None:
        if taken := [body.name for body in bodies if body.name in self.stage.bodies]:
            raise StepError(f"{name}: the id {taken[0]} is taken by another thing")
        self.pieces[name] = [body.name for body in bodies]
        self.stage.add(*bodies)


def _gap(thing: Thing) -> tuple[float, float]:
    return thing.at[0] - thing.width / 2, thing.at[0] + thing.width / 2


def _add_pits(setup: Setup, two_goals: bool) -> None:
    pits = {name: thing for name, thing in setup.things.items() if thing.kind == "pit"}
    gaps = sorted(map(_gap, pits.values()))
    edges = np.ravel(gaps)
    if (np.diff(edges) <= 0).any() or np.abs(edges).max() > 3:
        raise StepError(f"{next(iter(pits))}: pits must be apart, and within 3 m of x = 0")
    slabs = pit_slabs(gaps, setup.ground, two_goals)
    setup.stage.floors += slabs
    for name, box in zip(labels.slab_names(len(slabs), two_goals), slabs, strict=True):
        setup.stage.add(Body(name, labels.OBSTACLE, "cube", None, [box]))
    for name, thing in pits.items():
        z = slabs[0].center[2] + np.array([-PIT_DEPTH, PIT_DEPTH]) / 2
        setup.outlines[name] = pit_box(_gap(thing), setup.ground, z.tolist())


def _add_bridge(setup: Setup, name: str, thing: Thing) -> None:
    gaps = [_gap(other) for other in setup.things.values() if other.kind == "pit"]
    if not (spanned := [gap for gap in gaps if gap[0] <= thing.at[0] <= gap[1]]):
        raise StepError(f"{name}: there is no pit at x = {thing.at[0]:g} for it to cross")
    box = pit_box(
        spanned[0], setup.ground, [thing.at[1] + way * thing.width for way in (-0.5, 0.5)]
    )
    bridges = [key for key, other in setup.things.items() if other.kind == "bridge"]
    suffix = f"_{bridges.index(name) + 1}" * (len(bridges) > 1)
    setup.stage.floors.append(box)
    setup.add(name, Body(f"pit_bridge{suffix}", labels.OBSTACLE, "cube", None, [box]))


def _boxes(name: str, thing: Thing, whole: Box) -> dict[str, Box]:
    """A thing's boxes, by id, around the origin."""
    width, height, depth = whole.size
    if thing.kind == "door":
        if thing.width >= depth:
            raise StepError(f"{name}: a doorway {thing.width:g} m wide is too wide for its wall")
        boxes = door_boxes(whole, (-thing.width / 2, thing.width / 2), 0.7 * height)
        return {f"{name}_with_door_{number}": box for number, box in enumerate(boxes, 1)}
    if thing.kind == "ramp":
        top, run = np.array([-width / 2, height, 0]), math.sqrt(max(1 - height**2, height**2 / 2))
        slope = slope_box(top, run, height, depth, 0, SLOPE_THICKNESS)
        return {f"{name}_platform": whole, f"{name}_slope": slope}
    return {name: whole}


def _add_furniture(setup: Setup, name: str, thing: Thing) -> None:
    size, axes = np.array(thing.size or _SIZES[thing.kind]), matrix_from_euler(0, thing.heading)
    foot = np.insert(thing.at, 1, setup.ground + thing.above)
    label = labels.OCCLUDER if thing.kind == "screen" else labels.OBSTACLE
    color = thing.color or as_color(labels.base_color(label, None))

    def placed(box: Box) -> Box:
        return Box(foot + axes @ box.center, box.size, axes @ box.world_from_box)

    whole = Box(size * (0, 0.5, 0), size)
    boxes = {key: placed(box) for key, box in _boxes(name, thing, whole).items()}
    setup.outlines |= {name: placed(whole)} if len(boxes) > 1 else {}
    setup.stage.floors += [*boxes.values()] * (thing.kind in ("platform", "ramp"))
    clear = thing.transparent
    setup.add(
        name, *(Body(key, label, "cube", color, [box], 0, clear) for key, box in boxes.items())
    )


def _add_solid(setup: Setup, name: str, thing: Thing) -> None:
    """Those without a colour take AGENT's in turn; goals alternate between its two groups."""
    agent = thing.kind == "agent"
    turn = [key for key, other in setup.things.items() if other.kind == thing.kind].index(name)
    usual = (
        labels.AGENT_COLORS[[1, 3, 2, 0, 4]]
        if agent
        else labels.GOAL_COLORS[[2, 6, 1, 4, 3, 7, 0, 5]]
    )
    color = thing.color or as_color(usual[turn % len(usual)])
    size = np.array(thing.size or usual_size(thing.shape, agent))
    box = setup.stage.standing(thing.shape, size, Step(*thing.at), thing.heading)
    label = labels.AGENT if agent else labels.nearest_goal_label(color)
    poses = [box.moved((0, thing.above, 0))]
    setup.add(name, Body(name, label, thing.shape, color, poses, face=thing.face))


def set_up(things: dict[str, Thing], two_goals: bool) -> Setup:
    """With a pit, the ground is as high as AGENT's."""
    setup = Setup(things, PIT_GROUND * any(thing.kind == "pit" for thing in things.values()))
    for name, thing in things.items():
        if name == "camera" or labels.is_slab(name):
            raise StepError(f"{name}: AGENT's files reserve this name")
        if spare := sorted(thing.model_fields_set - _KEYS[thing.kind] - {"kind", "at"}):
            raise StepError(f"{name}: kind {thing.kind} takes no '{spare[0]}'")
    if setup.ground:
        _add_pits(setup, two_goals)
    adders = {"bridge": _add_bridge, "agent": _add_solid, "object": _add_solid}
    for kind in list(_KEYS)[1:]:
        for name in (name for name, thing in things.items() if thing.kind == kind):
            adders.get(kind, _add_furniture)(setup, name, things[name])
    return setup
