"""States made by hand, with none of the generator's scripts."""

import numpy as np
from scipy.spatial.transform import Rotation

from derender import Box, Entity, FrameState, load_script
from derender.geometry.rotation import matrix_from_quaternion
from derender.state.records import SceneRange
from tests.builders import cube, state_of

START, GOAL = (1.2, -2.5), (-1.2, -2.5)


def wall(height, depth=3.0, width=0.2):
    return Box(np.array([0, height / 2, -2.5]), np.array([width, height, depth]))


def path(*stops):
    """Through (x, z), or (x, z, the height of the jump that lands there)."""
    points = [(stops[0][0], 0.1, stops[0][1])]
    for x, z, *jump in stops[1:]:
        t = np.linspace(0, 1, 16)[1:, None]
        line = points[-1] + t * np.subtract((x, 0.1, z), points[-1])
        points += list(line + 4 * sum(jump) * t * (1 - t) * (0, 1, 0))
    return points


def leap(height):
    return path(START, (0.5, -2.5), (-0.5, -2.5, height), (-1.0, -2.5))


def scene(points, *boxes, goals=((1, *GOAL),), more=()):
    still = [(f"goal{n}", label, cube(x, z=z)) for n, (label, x, z) in enumerate(goals)]
    still += [(f"box{n}", 10, box) for n, box in enumerate(boxes)]
    return state_of(*[[("agent", 9, cube(*point)), *still, *more] for point in points])


def joined(*states):
    """One state, with an empty frame after each."""
    lists = [own for state in states for own in [*(f.entities for f in state.frames), []]]
    frames = [FrameState(index=i, time=i / 35, entities=own) for i, own in enumerate(lists)]
    return states[0].model_copy(update={"frames": frames})


def elsewhere(state, rng):
    """The same scene with another origin, heading and unit."""
    turn = Rotation.from_rotvec([0, rng.uniform(-np.pi, np.pi), 0]).as_matrix()
    scale, shift = 10 ** rng.uniform(-0.7, 1.5), rng.uniform(-9, 9, 3)

    def moved(e):
        box = Box(scale * turn @ e.center + shift, scale * e.box.size, turn @ e.box.world_from_box)
        return Entity.from_box(e.id, e.label, box, e.visible, transparent=e.transparent)

    axes = Rotation.from_matrix(turn @ matrix_from_quaternion(state.camera.rotation))
    pose = {"position": scale * turn @ state.camera.position + shift, "rotation": axes.as_quat()}
    camera = state.camera.model_copy(update={key: tuple(value) for key, value in pose.items()})
    state = state.with_entities([*map(moved, frame.entities)] for frame in state.frames)
    return state.model_copy(update={"camera": camera})


def scripted(things, camera="one_goal", **videos):
    """The states of videos that are each given as steps, or as (changes of things, steps)."""
    lists = [own if isinstance(own, tuple) else ({}, own) for own in videos.values()]
    shown = [{"things": changes, "steps": steps} for changes, steps in lists]
    script = {"version": 1, "camera": camera, "things": things, "familiarization": shown}
    return list(load_script(script).states().values())


def thing(kind, x, z, **rest):
    return {"kind": kind, "at": [x, z], **rest}


def roughened(state, rng):
    """As if derendered: places wander, things are missed, and one that hides gets another id."""
    lists, drift, losses, seen = [], {}, {}, set()
    for frame in state.frames:
        lists.append([])
        for e in frame.entities:
            losses[e.id] = losses.get(e.id, 0) + (e.id in seen and not e.visible)
            seen = seen | {e.id} if e.visible else seen - {e.id}
            drift[e.id] = 0.8 * drift.get(e.id, 0) + rng.normal(0, 0.006, 3) * (e.label <= 9)
            changes = {"center": tuple(e.center + drift[e.id])}
            if e.label < 9:
                changes["id"] = f"goal_{state.ids.index(e.id)}{losses[e.id]}"
            if e.label > 8 or (e.visible and rng.random() > 0.04):
                lists[-1].append(e.model_copy(update=changes))
    scenes = [SceneRange(start=0, stop=len(lists))]
    return state.with_entities(lists).model_copy(update={"scenes": scenes})
