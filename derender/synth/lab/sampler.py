"""Drawing a lab scene from a seed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from derender.geometry.rotation import matrix_from_euler
from derender.scene.types import reading_order
from derender.state.labels import AGENT, to_lab
from derender.synth.clutter import sample_overlays
from derender.synth.lab import studios
from derender.synth.lab.action import FRAMES, Director
from derender.synth.lab.bookings import Bookings
from derender.synth.lab.experiments import Experiment, sample_event
from derender.synth.lab.furniture import add_obstacles, add_screen
from derender.synth.lab.setting import Arena, sample_arena, sample_lab_look, sample_room, side_on
from derender.synth.lab.things import sample_agent, sample_object
from derender.synth.lab.varied import Play
from derender.synth.prints import LIGHT_PRINTS
from derender.synth.scene import Body, Look, Room, Scene
from derender.synth.stage import Stage

_AGENTS = (0.22, 0.46, 0.22, 0.1)  # The chance of each count, from none.
_OBJECTS = (0.05, 0.22, 0.24, 0.16, 0.1, 0.07, 0.05, 0.04, 0.03, 0.02, 0.02)
_LEAST_CONTRAST = 15  # In CIELAB.
_RADII = (3.8, 10)  # Of a varied scene's arena, in units.
_EXPERIMENT_RADII, _APPARATUS_RADII = (3.2, 10), (5.5, 12)


def _look_for(rng: Generator, arena: Arena, bodies: Iterable[Body]) -> Look:
    """Nobody makes a stimulus whose things are the colour of its room."""
    things = to_lab([body.color or (0, 0, 0) for body in bodies])
    for _ in range(10):
        look = sample_lab_look(rng, sample_room(rng, arena), arena.unit)
        behind = look.room.sky if look.room.walls == "none" else look.wall.color
        room = to_lab([look.floor.color, behind, *(mark.color for mark in look.room.marks[:1])])
        if np.linalg.norm(things[:, None] - room, axis=2).min() > _LEAST_CONTRAST:
            break
    return look


def _plain_scene(rng: Generator, large: bool) -> Scene:
    maze = bool(rng.random() < 0.2)
    arena, stage, floor = sample_arena(rng, large, maze), Stage(), Bookings(FRAMES + 10)
    for number in range(0 if maze else rng.choice(3, p=(0.6, 0.33, 0.07))):
        add_screen(rng, arena, stage, floor, f"occluder_{number + 1}")
    add_obstacles(rng, arena, stage, floor, maze)

    director = Director(rng, arena, stage, floor)
    agents: list[Body] = []
    for _ in range(count := rng.choice(len(_AGENTS), p=_AGENTS)):
        name = "agent" if count == 1 else f"agent_{len(agents) + 1}"
        body = sample_agent(rng, name, arena.unit, agents[0].color if agents else None)
        agents += [body] * director.place(body)
    objects: list[Body] = []
    for _ in range(max(rng.choice(len(_OBJECTS), p=_OBJECTS), not agents)):
        body = sample_object(rng, f"object_{len(objects) + 1}", arena.unit, arena.heading)
        objects += [body] * director.place(body, offstage=bool(objects and rng.random() < 0.15))
    for body in objects + agents:
        director.animate(body)

    stage.clock = max(stage.frame_count + 8, 50)
    tags: dict[str, str | bool] = {"kind": "lab", "maze": maze}
    look = _look_for(rng, arena, stage.bodies.values())
    scene = stage.scene(arena.camera, arena.size, look, 0.0, tags)
    return replace(scene, bodies=sorted(scene.bodies, key=reading_order))


def _room_around(room: Room, bodies: list[Body]) -> Room:
    """Widened, so that nothing rolls through a wall or off the floor."""
    poses = [pose for body in bodies if body.label <= AGENT for pose in body.poses if pose]
    places = np.array([room.middle, *(pose.center[::2] for pose in poses)]) - room.middle
    x, z = (places @ matrix_from_euler(0, room.heading)[::2, ::2]).T
    margin = max((float(pose.size.max()) for pose in poses), default=0)
    back, front, side = np.maximum(
        (room.back, room.front, room.side), np.array((-z.min(), z.max(), np.abs(x).max())) + margin
    ).tolist()
    return replace(room, back=back, front=front, side=side)


def _varied_scene(rng: Generator, large: bool) -> Scene:
    play = Play(rng, arena := sample_arena(rng, large, False, _RADII))
    bodies, frames = play.perform()
    prints = [body.finish.print or 0 for body in bodies if body.finish]
    features = {
        "toys": any(body.parts and body.label <= AGENT for body in bodies),
        "patterns": any(number not in LIGHT_PRINTS for number in prints),
        "blur": rng.random() < (0.5 if "simulation" in play.tags else 0.15),
    }
    tags = play.tags | {name: True for name, present in features.items() if present}
    if rng.random() < 0.28 or not tags.keys() - {"blur"}:
        tags["mirror"] = True
    look = _look_for(rng, arena, bodies)
    mirror = rng.uniform(0.12, 0.55) * ("mirror" in tags)
    look = replace(look, room=_room_around(look.room, bodies), mirror=mirror)
    shutter = rng.uniform(0.4, 1) * ("blur" in tags)
    bodies.sort(key=reading_order)
    tags = {"kind": "lab", "maze": False, **tags}
    return Scene(arena.camera, arena.size, bodies, frames, look, 0.0, tags, shutter)


def _experiment_scene(rng: Generator, large: bool) -> Scene:
    event, is_side_on = sample_event(rng)
    radii = _APPARATUS_RADII if hasattr(Experiment, event) else _EXPERIMENT_RADII
    arena = sample_arena(rng, large, False, radii)
    arena = side_on(rng, arena) if is_side_on else arena
    bodies, frames = (play := Experiment(rng, arena, event)).perform()
    look = _look_for(rng, arena, bodies)
    look = studios.bare(rng, look) if rng.random() < 0.55 else look
    look = studios.softly_lit(rng, look) if rng.random() < 0.5 else look
    room = look.room
    if play.wall_distance:
        room = replace(room, walls="back", back=play.wall_distance)
    look = replace(look, room=_room_around(room, bodies))
    if look.room.walls != "none" and not play.wall_distance and rng.random() < 0.25:
        look = studios.cluttered(rng, arena, look)
    shutter = rng.uniform(0.3, 0.8) * (rng.random() < 0.15)
    bodies.sort(key=reading_order)
    tags = {"kind": "lab", "maze": False, "experiment": event, **play.tags}
    overlays = sample_overlays(rng)
    return Scene(arena.camera, arena.size, bodies, frames, look, 0.0, tags, shutter, overlays)


#: Plain scenes have upright solids and scripted motion. Varied ones have toys, furniture, stacks
#: and simulated motion. Experiments are sparse, and have apparatus, studio looks and overlays.
FAMILIES = {"plain": _plain_scene, "varied": _varied_scene, "experiment": _experiment_scene}
