"""A generated scene's true events, from its script, MuJoCo's collisions and its id images.

None of it comes from derender.measures. An event that is too slight for the default thresholds,
or begins out of sight, is `optional`: it is not missed, and finding it is not false.
"""

import itertools
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry.rotation import quaternion_from_matrix
from derender.geometry.runs import Run, runs_of
from derender.state.labels import OBSTACLE, OCCLUDER, is_slab
from derender.synth.flat.scene import FlatScene
from derender.synth.meshes import hull_points
from derender.synth.stage import half_width

PAUSE, BRIEF = 6, 3  # Frames.
TOUCH, LEAST_WAY, LEAST_RISE = 0.03, 0.3, 0.15  # Sizes.
_SLIGHT = 1.5  # Up to so many times a threshold, an event is optional.


@dataclass(frozen=True)
class TrueEvent:
    type: str
    names: tuple[str, ...]
    start: int
    stop: int
    optional: bool = False


class Actor:
    """An entity as a viewer can know it: one that comes into sight moving was not there before."""

    def __init__(self, scene, name: str, truth) -> None:
        bodies = [body for body in scene.bodies if body.name == name]
        frames = range(scene.frame_count)
        self.name, self.body = name, bodies[0]
        self.boxes = [next(filter(None, (b.pose(n) for b in bodies)), None) for n in frames]
        self.seen = np.array(
            [any(e.id == name and e.visible for e in f.entities) for f in truth.frames]
        )
        first = int(self.seen.argmax()) if self.seen.any() else len(frames)
        if first == len(frames) or self.boxes[first] is not self.boxes[0]:
            self.boxes[:first] = [None] * first
        self.there = np.array([box is not None for box in self.boxes])
        self.centers = np.array([box.center if box else np.full(3, np.nan) for box in self.boxes])
        self.size = float(np.median(self.body.last.size))
        whole = replace(self.body.last, center=np.zeros(3), world_from_box=np.eye(3))
        solids = self.body.solids(whole)
        self.points = np.concatenate([box.place(hull_points(part.shape)) for part, box in solids])
        unit = self.points / whole.size
        self.lows = np.array([box.place(unit)[:, 1].min() if box else 0 for box in self.boxes])
        ways = np.nan_to_num(np.diff(self.centers, axis=0, prepend=self.centers[:1]))
        self.steps = np.linalg.norm(ways, axis=1)
        # An agent that tilts to look at something lifts its centre, but is not on its way.
        lifts = np.abs(np.diff(self.lows, prepend=0)) > 0.01 * self.size
        self.moves = ways[:, ::2].any(axis=1) | (lifts & (self.steps > 0))


def _closed(flags: np.ndarray, frames: int) -> list[Run]:
    """The runs of flags, with breaks of fewer frames closed."""
    flags = flags.copy()
    for start, stop in runs_of(~flags):
        flags[start:stop] = start > 0 and stop < len(flags) and stop - start < frames
    return runs_of(flags)


def _collisions(actors: list[Actor], count: int) -> tuple[dict, dict]:
    """By pair of names, the frames in which they touch; by name, those in which it is held up."""
    from derender.synth.engine import mujoco

    spec, touching, held = mujoco.MjSpec(), {}, {a.name: np.zeros(count, bool) for a in actors}
    for actor in actors:
        link = spec.worldbody.add_body()
        link.add_freejoint()
        spec.add_mesh(name=actor.name, uservert=actor.points.ravel())
        link.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=actor.name, mass=1)
    model = spec.compile()
    data, ends = mujoco.MjData(model), np.zeros(6)
    for frame in range(count):
        there = [(n, a, a.boxes[frame]) for n, a in enumerate(actors) if a.there[frame]]
        for number, _, box in there:
            turn = np.roll(quaternion_from_matrix(box.world_from_box), 1)
            data.qpos[7 * number : 7 * number + 7] = *box.center, *turn
        mujoco.mj_kinematics(model, data)
        for (i, a, one), (j, b, other) in itertools.combinations(there, 2):
            near = TOUCH * min(a.size, b.size)
            if mujoco.mj_geomDistance(model, data, i, j, 2 * near, ends) < near:
                touching.setdefault((a.name, b.name), np.zeros(count, bool))[frame] = True
                now = slice(frame, frame + 2)
                drops = [np.diff(own.centers[now, 1]).sum() for own in (a, b)]
                fall_together = drops[0] < 0 and np.isclose(*drops)
                for own, box, point in ((a, one, ends[:3]), (b, other, ends[3:])):
                    is_under = point[1] < box.center[1] - 0.2 * np.ptp(box.corners[:, 1])
                    is_still = not own.steps[now].any()
                    held[own.name][frame] |= (is_under or is_still) and not fall_together
    return touching, held


def _flat_touches(
    actors: list[Actor], scene: FlatScene, ids: dict[int, np.ndarray]
) -> tuple[dict, dict]:
    """As `_collisions`, from pixels that are next to each other in the id images."""
    count, numbers = scene.frame_count, scene.numbers
    touching, held = {}, {a.name: np.zeros(count, bool) for a in actors}
    solid = [actor for actor in actors if actor.body.label != OCCLUDER]
    for frame, image in ids.items():
        for a in solid:
            mask = (image == numbers[a.name]).astype(np.uint8)
            beside = set(np.unique(image[cv2.dilate(mask, np.ones((5, 5))) > 0]))
            under = set(np.unique(image[2:][mask[:-2] > 0]))
            for b in solid:
                if a.name < b.name and numbers[b.name] in beside:
                    touching.setdefault((a.name, b.name), np.zeros(count, bool))[frame] = True
                held[a.name][frame] |= b is not a and numbers[b.name] in under
    return touching, held


def _arrivals(a: Actor, b: Actor) -> np.ndarray:
    """The frames in which the script's `reach` has left a at b, by their outer extents."""
    offsets, reached = (b.centers - a.centers)[:, ::2], np.zeros(len(a.boxes), bool)
    for frame in np.flatnonzero(a.there & b.there & (np.hypot(*offsets.T) < 2 * (a.size + b.size))):
        apart, own = np.hypot(*offsets[frame]), a.boxes[frame]
        reach = half_width(b.body.shape, b.boxes[frame], offsets[frame] / max(apart, 1e-9))
        is_level = abs(own.center[1] - b.centers[frame, 1]) < (a.size + b.size) / 2
        reached[frame] = is_level and abs(apart - reach - own.size[2] / 2) < 1e-5
    return reached


def _flights(actor: Actor, held: np.ndarray) -> list[TrueEvent]:
    low = actor.lows
    free, heights = (low > TOUCH * actor.size) & ~held, actor.centers[:, 1]
    free[1:-1] &= ~((heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:]))  # A bounce.
    events = []
    for start, stop in runs_of(free):
        around = heights[max(start - 1, 0) : stop + 1]
        rise = low[start] if stop - start == len(free) else np.nanmax(around) - np.nanmin(around)
        slight = rise < _SLIGHT * LEAST_RISE * actor.size or stop - start <= BRIEF
        events.append(TrueEvent("air", (actor.name,), start, stop, slight))
    return events


def _own_events(actor: Actor) -> list[TrueEvent]:
    names, events = (actor.name,), []
    for start, stop in runs_of(actor.there):
        events += [TrueEvent("appear", names, start, start)] * bool(start)
        events += [TrueEvent("vanish", names, stop, stop)] * bool(stop < len(actor.there))
    for start, stop in _closed(actor.moves, PAUSE - 1):
        path = actor.centers[start - 1 : stop]
        way = np.linalg.norm(np.nanmax(path, axis=0) - np.nanmin(path, axis=0))
        events.append(TrueEvent("move", names, start, stop, way < _SLIGHT * LEAST_WAY * actor.size))
    for start, stop in _closed(actor.there & ~actor.seen, BRIEF):
        events.append(TrueEvent("hidden", names, start, stop, stop - start <= BRIEF))
    return events


def true_events(scene, actors: list[Actor], ids: dict[int, np.ndarray]) -> list[TrueEvent]:
    """A flat scene needs the id image of every frame."""
    flat, by_name = isinstance(scene, FlatScene), {actor.name: actor for actor in actors}
    touching, held = (
        _flat_touches(actors, scene, ids) if flat else _collisions(actors, scene.frame_count)
    )
    events = [event for actor in actors for event in _own_events(actor)]
    if scene.tags.get("view") != "above":
        events += [event for actor in actors for event in _flights(actor, held[actor.name])]
    for a, b in itertools.combinations(actors, 2):
        flags = touching.get((a.name, b.name), touching.get((b.name, a.name), a.there & False))
        flags = flags if flat else flags | _arrivals(a, b) | _arrivals(b, a)
        is_one_structure = (
            min(a.body.label, b.body.label) >= OBSTACLE and flags[a.there & b.there].all()
        )
        if not (is_slab(a.name) or is_slab(b.name) or is_one_structure):
            events += [
                TrueEvent("contact", (a.name, b.name), *run) for run in _closed(flags, PAUSE)
            ]

    def is_unseen(event: TrueEvent) -> bool:
        if event.type == "hidden":
            return False
        frame = event.start - (event.type == "vanish")
        return not all(by_name[name].seen[frame] for name in event.names)

    return [replace(event, optional=event.optional or is_unseen(event)) for event in events]
