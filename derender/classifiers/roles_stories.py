"""Scenes with known roles for the role classifiers. They are states alone, with no pictures.

The generator's scenes are joined by stories that it lacks. A story is made in a plane, in widths
of a thing, and is then shown as a flat animation or filmed in 3D.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from derender.geometry import Box, Camera
from derender.geometry.flat import Plane
from derender.geometry.rotation import Array, matrix_from_euler
from derender.state.labels import AGENT, OBSTACLE
from derender.state.layout import FPS, SPLITS
from derender.synth.dataset import DatasetSpec
from derender.synth.flat.paths import folded, paced, wander
from derender.synth.scene import Scene
from derender.synth.textures import any_color
from derender.worlds.priors import USUAL_WIDTH

OBJECT = 1  # The label of every object here.
_GAITS = "steady", "steady", "eased", "eased", "impulse"
_SKETCHES_EACH = 3  # For each lab scene.
Split = Literal["train", "validation", "test"]


@dataclass(frozen=True, eq=False)
class Actor:
    label: int
    boxes: Array  # (frames, 3, 4), at `FPS`.
    shape: str
    color: Array
    has_face: bool = False


@dataclass(frozen=True, eq=False)
class Story:
    actors: list[Actor]
    camera: Camera
    size: tuple[int, int]
    is_flat: bool


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _of_scene(scene: Scene) -> Story:
    actors = []
    for body in scene.bodies:
        poses = np.array([(pose or body.last).frame for pose in body.poses])
        boxes = poses[(np.arange(scene.frame_count) - body.start).clip(0, len(poses) - 1)]
        shape, color = "other" if body.parts else body.shape, np.array(body.color or (99, 99, 99))
        actors.append(Actor(body.label, boxes, shape, color, body.has_face))
    return Story(actors, scene.camera, scene.size, scene.tags.get("kind") == "flat")


class _Sketch:
    """Paths (frames, 2) in a plane whose y is upwards, inside the rectangle from 0 to `area`."""

    def __init__(self, rng: Generator) -> None:
        self.rng, self.frames = rng, int(FPS * log_uniform(rng, 2, 14))
        self.area = log_uniform(rng, 6, 28) * np.array([1, rng.uniform(0.55, 1)])
        self.speed = self.area[0] * log_uniform(rng, 0.08, 0.5) / FPS  # Widths a frame.
        self.agents: list[Array] = []
        self.objects: list[Array] = []
        self.walls: list[tuple[Array, Array]] = []  # Opposite corners.
        self.is_upright = False  # Gravity acts in the plane.

    def place(self) -> Array:
        return self.rng.uniform(0.7, self.area - 0.7)

    def held(self, path: Array, delay: int = 0) -> Array:
        return path[(np.arange(self.frames) - delay).clip(0, len(path) - 1)]

    def enclose(self) -> None:
        for axis in np.eye(2):
            self.walls += [
                (-0.3 * axis, self.area * axis[::-1]),
                (self.area * axis, self.area + 0.3 * axis),
            ]

    def roll(self, places: Array, velocities: Array, delays: Array, gravity: float = 0) -> None:
        """Simulate discs, which rebound from each other, from agents and from the walls."""
        rng, count, path = self.rng, len(places), []
        drag, friction = rng.uniform(0, (0.04, 0.025 * self.speed)) * (rng.random(2) < 0.45)
        bounce = rng.uniform(0.2, 0.9) if gravity else min(rng.uniform(0, 1.6), 1)
        agents = np.reshape(self.agents, (-1, self.frames, 2))
        strides = np.diff(agents, axis=1, prepend=agents[:, :1])
        shares = np.append(np.full(count, 0.5), np.ones(len(agents)))
        for frame in range(self.frames):
            path.append(places.copy())
            active = (frame >= delays)[:, None]
            velocities[:, 1] -= gravity
            speeds = np.hypot(*velocities.T)[:, None] + 1e-9
            velocities *= np.where(active, (1 - drag - friction / speeds).clip(0), 1)
            places += velocities * active
            offsets = places[:, None] - np.vstack([places, agents[:, frame]])
            relative = (velocities * active)[:, None] - np.vstack(
                [velocities * active, strides[:, frame]]
            )
            distances = np.linalg.norm(offsets, axis=2) + 1e-9
            closing = ((relative * offsets).sum(axis=2) / distances**2).clip(max=0) * (
                distances < 1
            )
            velocities -= (1 + bounce) * ((closing * shares)[..., None] * offsets).sum(axis=1)
            if self.walls:
                inside = places.clip(0.5, self.area - 0.5)
                velocities *= np.where((inside - places) * velocities < 0, -bounce, 1)
                places += (1 + bounce) * (inside - places)
        self.objects += list(np.swapaxes(path, 0, 1))


def _billiards(sketch: _Sketch) -> None:
    """Things roll in an arena or slide in from outside, collide, and may slow down."""
    rng, count = sketch.rng, int(sketch.rng.choice([1, 2, 2, 3, 3, 4, 5, 8]))
    places, delays = np.array([sketch.place() for _ in range(count)]), np.zeros(count)
    is_moving = (np.arange(count) == 0) | (rng.random(count) < rng.uniform(0.3, 1.3))
    ways = np.roll(places, 1, axis=0) - places + rng.normal(0, 0.4, (count, 2))
    ways /= np.hypot(*ways.T)[:, None]
    if rng.random() < 0.55:
        sketch.enclose()
    else:
        places -= ways * is_moving[:, None] * sketch.area[0] * rng.uniform(0.3, 0.7)
        hidden = ((places < -0.5) | (places > sketch.area + 0.5)).any(axis=1)
        delays = rng.uniform(0, sketch.frames / 2, count) * hidden
    speeds = sketch.speed * rng.uniform(0.7, 1.5, count) * is_moving
    sketch.roll(places, ways * speeds[:, None], delays)


def _toss(sketch: _Sketch) -> None:
    """Things are dropped or thrown, and bounce."""
    rng, count = sketch.rng, int(sketch.rng.integers(1, 4))
    sketch.is_upright = True
    sketch.enclose()
    velocities = rng.normal(0, sketch.speed, (count, 2)) * (rng.random(2) < 0.6)
    gravity = sketch.area[1] * log_uniform(rng, 0.15, 4) / FPS**2
    sketch.roll(
        np.array([sketch.place() for _ in range(count)]), velocities, np.zeros(count), gravity
    )


def _pendulum(sketch: _Sketch) -> None:
    rng, seconds = sketch.rng, np.arange(sketch.frames) / FPS
    sketch.is_upright = True
    phases = 2 * np.pi * seconds / rng.uniform(1, 4) + rng.choice([0, rng.uniform(0, 7)])
    angles = log_uniform(rng, 0.12, 1.1) * np.cos(phases) * np.exp(-seconds * rng.uniform(0, 0.1))
    offsets = np.column_stack([np.sin(angles), 1 - np.cos(angles)]) * sketch.area[1] * 0.9
    sketch.objects.append(offsets + (sketch.area[0] / 2, 1))


def _wanderers(sketch: _Sketch) -> None:
    """Dots wander smoothly or by sudden turns, and one may chase another."""
    rng, swerve, is_sudden = (
        sketch.rng,
        log_uniform(sketch.rng, 0.06, 0.35),
        sketch.rng.random() < 0.5,
    )
    sketch.enclose()
    for _ in range(rng.choice([1, 2, 2, 3, 4, 6, 8])):
        path = wander(rng, sketch.place(), sketch.speed, sketch.frames, swerve)
        if is_sudden:
            turns = rng.uniform(-1.2, 1.2, sketch.frames) * (rng.random(sketch.frames) < swerve / 2)
            steps = sketch.speed * np.exp(1j * (rng.uniform(0, 7) + turns.cumsum()))
            path = path[0] + np.column_stack([steps.real, steps.imag]).cumsum(axis=0)
        sketch.agents.append(folded(path, 0.5, sketch.area - 0.5))
    if rng.random() < 0.5:
        chase = [sketch.place()]
        for prey in sketch.agents[0][1:]:
            distance = np.hypot(*(offset := prey - chase[-1]))
            chase.append(chase[-1] + offset * np.clip(distance - 1.2, 0, sketch.speed) / distance)
        sketch.agents.append(np.array(chase))


def _travel(corners: Array, speed: float, gait: str) -> Array:
    """Along a polyline. An agent whose gait is "impulse" pushes off once, and glides to a stop."""
    path = paced(corners, speed / 10, gait == "eased")
    progress = np.linspace(0, 1, len(path) // 10 + 2)[1:]
    if gait == "impulse":
        progress = -np.expm1(-4 * np.linspace(0, 1, 3 * len(progress))[1:])
    return path[(progress * (len(path) - 1)).round().astype(int)]


def _errands(sketch: _Sketch) -> None:
    """Agents go from place to place or from cell to cell, and may knock things on their way."""
    rng, cell = sketch.rng, sketch.rng.uniform(1.1, 1.7)
    goals = np.array([sketch.place() for _ in range(rng.integers(1, 5))])
    is_grid, gait, beat = rng.random() < 0.4, rng.choice(_GAITS), int(rng.integers(3, 20))
    paths = []
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        path = np.tile(sketch.place(), (int(log_uniform(rng, 1, 30)), 1))
        for _ in range(rng.choice([1, 1, 1, 2, 3, 6])):
            way = rng.choice(goals) - path[-1]
            way *= 1 - rng.uniform(0.8, 1.5) / np.hypot(*way)
            corner = way / 2 + rng.normal(0, 0.25 * np.hypot(*way), 2) * (rng.random() < 0.6)
            leg = _travel(np.array([(0, 0), corner, way]), sketch.speed, gait)
            if is_grid:
                moves = np.repeat(np.diag(np.sign(way)), (np.abs(way) / cell + 0.5).astype(int), 0)
                moves = rng.permutation(moves) if rng.random() < 0.5 else moves
                turns = np.diff(moves, axis=0, append=moves[-1:]).any(axis=1) * (gait == "steady")
                leg = (cell * moves).cumsum(axis=0).repeat(beat * (1 + turns), axis=0)
            path = np.vstack([path, path[-1] + leg])
            path = np.pad(path, [(0, int(log_uniform(rng, 1, 25))), (0, 0)], "edge")
        paths.append(gaussian_filter1d(path, rng.uniform(0.1, 2), axis=0, mode="nearest"))
    sketch.frames = int(np.clip(max(map(len, paths)), FPS // 2, 14 * FPS))
    sketch.agents += map(sketch.held, paths)
    if is_grid and rng.random() < 0.6:  # Its walls are a cell's margin from the outermost things.
        places = np.vstack([goals, *sketch.agents])
        shift, sketch.area = places.min(axis=0) - cell / 2, np.ptp(places, axis=0) + cell
        goals, sketch.agents = goals - shift, [each - shift for each in sketch.agents]
        sketch.enclose()
    if is_grid or rng.random() < 0.6:
        sketch.objects += [sketch.held(goal[None]) for goal in goals]
    else:
        sketch.roll(goals, np.zeros_like(goals), np.zeros(len(goals)))


def _dodge(sketch: _Sketch) -> None:
    """An agent waits in the path of a thing that comes, and steps aside; or it steps into it."""
    rng, spot = sketch.rng, sketch.area * sketch.rng.uniform(0.35, 0.65, 2)
    way = matrix_from_euler(z=rng.choice([0, 180, rng.uniform(0, 360)]))[:2, :2]
    meeting = int(sketch.frames * rng.uniform(0.4, 0.7))
    speed = sketch.area[0] * rng.uniform(0.3, 0.45) / meeting
    sketch.objects.append(spot + (np.arange(sketch.frames)[:, None] - meeting) * speed * way[0])
    aside = way[1] * rng.choice([-1, 1]) * rng.uniform(1.5, 6) + way[0] * rng.normal(0, 1)
    path = _travel(np.array([spot, spot + aside]), speed * rng.uniform(0.7, 2), rng.choice(_GAITS))
    delay = max(meeting - int(rng.uniform(2, 4.5) / speed), 3)
    sketch.agents.append(sketch.held(np.vstack([spot, path]), delay))
    sketch.objects += [sketch.held(sketch.place()[None]) for _ in range(rng.integers(3))]


def _launch(sketch: _Sketch) -> None:
    """Michotte's display: one thing stops at another, or short of it, and that one moves off."""
    rng, spot = sketch.rng, sketch.area * sketch.rng.uniform(0.4, 0.6, 2)
    way = matrix_from_euler(z=rng.choice([0, 180, rng.uniform(0, 360)]))[0, :2]
    stop = spot - way * (1 + rng.uniform(0, 2.5) * (rng.random() < 0.6))
    there, beyond = way * sketch.area[0] * rng.uniform(0.15, 0.35, (2, 1))
    first = _travel(np.array([stop - there, stop]), sketch.speed, "steady")
    second = np.vstack([spot, _travel(np.array([spot, spot + beyond]), sketch.speed, "steady")])
    delay = int(rng.integers(25) * (rng.random() < 0.7))
    sketch.frames = delay + len(first) + len(second) + int(rng.integers(1, 25))
    sketch.objects += [sketch.held(first, delay), sketch.held(second, delay + len(first))]


_SKETCHES = (
    _billiards, _errands, _wanderers, _billiards, _toss, _errands, _dodge, _billiards, _pendulum,
    _errands, _toss, _dodge, _wanderers, _launch,
)  # fmt: skip


def _staged(sketch: _Sketch) -> Story:
    rng, size = sketch.rng, (int(30 * sketch.area[0]), int(30 * sketch.area[1]))
    is_flat, middle = rng.random() < 0.55, sketch.area / 2
    axes = np.eye(3) if sketch.is_upright else np.eye(3)[:, (0, 2, 1)]
    shift = np.array(
        [middle[0], 0 if sketch.is_upright else middle[1], 0 if sketch.is_upright else -0.5]
    )
    camera = Plane(size, USUAL_WIDTH / 30, size[1] if sketch.is_upright else None).camera
    if not is_flat:
        euler = (
            rng.uniform(0, 25) if sketch.is_upright else rng.uniform(15, 60),
            rng.normal(0, 20),
            0,
        )
        distance = USUAL_WIDTH * sketch.area[0] * rng.uniform(1, 2.5)
        target = (0, USUAL_WIDTH * middle[1] * sketch.is_upright, 0)
        position = target - distance * matrix_from_euler(*euler)[:, 2]
        camera = Camera.from_euler(position, euler, size, distance * 30 / USUAL_WIDTH)

    def boxes(path: Array, sides: Array) -> Array:
        frames = np.tile(Box(np.zeros(3), USUAL_WIDTH * axes @ sides).frame, (sketch.frames, 1, 1))
        frames[..., 3] = USUAL_WIDTH * (np.pad(path, [(0, 0), (0, 1)]) - shift) @ axes.T
        return frames

    paint, are_alike, have_faces = np.array(any_color(rng)), rng.random() < 0.4, rng.random() < 0.4
    actors = [
        Actor(OBSTACLE, boxes((a + b)[None] / 2, np.append(np.abs(b - a), 1)), "cube", paint / 3)
        for a, b in sketch.walls
    ]
    for label, paths in ((AGENT, sketch.agents), (OBJECT, sketch.objects)):
        paint, shape = np.array(any_color(rng)), rng.choice(["sphere", "sphere", "cube", "other"])
        for path in paths:
            color = paint if are_alike else np.array(any_color(rng))
            has_face = have_faces and label == AGENT
            actors.append(Actor(label, boxes(path, np.ones(3)), str(shape), color, has_face))
    return Story(actors, camera, size, is_flat)


def _with_extras(rng: Generator, story: Story) -> Story:
    """An agent may push, pull or carry a new thing for a while; and a still thing may watch."""
    actors = list(story.actors)
    if (agents := [each for each in actors if each.label == AGENT]) and rng.random() < 0.25:
        carrier = agents[rng.integers(len(agents))].boxes
        span = (
            np.sort(rng.uniform(-0.1, 1.1, 2) * len(carrier)).astype(int).clip(0, len(carrier) - 1)
        )
        boxes, way = carrier[np.arange(len(carrier)).clip(*span)], rng.normal(size=3) * (1, 0, 1)
        boxes[..., 3] += boxes[0, :, :3] @ way / np.linalg.norm(way) * rng.uniform(0.4, 1.8)
        boxes[..., :3] = boxes[0, :, :3] * rng.uniform(0.5, 1.2)
        actors.append(Actor(OBJECT, boxes, "other", np.array(any_color(rng))))
    watches = 0.25 if any(each.has_face for each in actors) else 0.04
    starts = np.array([each.boxes[0, :, 3] for each in actors if each.label <= AGENT]).reshape(
        -1, 3
    )
    for number, actor in enumerate(actors):
        reach = 1.3 * np.linalg.norm(actor.boxes[0, :, :3], axis=0).max()
        is_apart = (np.linalg.norm(starts - actor.boxes[0, :, 3], axis=1) < reach).sum() == 1
        is_still = not np.ptp(actor.boxes, axis=0).any()
        if actor.label < AGENT and is_apart and is_still and rng.random() < watches:
            actors[number], watches = replace(actor, label=AGENT, has_face=True), watches / 3
    return replace(story, actors=actors)


def generated_story(split: Split, kind: Literal["scenes", "lab", "flat"], index: int) -> Story:
    return _of_scene(DatasetSpec(split=split, kind=kind, size="small").scene(index)[0])


def stories(split: Split, count: int) -> Iterator[tuple[Story, Generator]]:
    """`count` lab scenes and flat scenes, with more sketches and fewer of AGENT's layouts."""
    for index in range(count):
        rng = np.random.default_rng([SPLITS.index(split), index, 4])
        found = [generated_story(split, "lab", index), generated_story(split, "flat", index)]
        if index % 4 == 0:
            found.append(generated_story(split, "scenes", index // 4))
        for number in range(_SKETCHES_EACH * index, _SKETCHES_EACH * (index + 1)):
            _SKETCHES[number % len(_SKETCHES)](sketch := _Sketch(rng))
            found.append(_staged(sketch))
        yield from ((_with_extras(rng, story), rng) for story in found)
