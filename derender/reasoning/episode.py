"""A scene as the models see it: one path, the goals by label, and the obstacles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array

AGENT_WIDTH = 0.2  # Every length that a model works with is at this scale, in metres.
RADIUS = AGENT_WIDTH / 2


@dataclass(frozen=True, eq=False)
class Goal:
    label: int
    center: Array
    size: Array


@dataclass(frozen=True, eq=False)
class Moment:
    """Where the agent is, and the obstacles that it cannot see through."""

    time: float
    agent: Array
    opaque: list[Box]


@dataclass(frozen=True, eq=False)
class Frame:
    """A change of coordinates: a point is turned about the vertical, scaled and then moved."""

    turn: Array = field(default_factory=lambda: np.eye(3))
    scale: float = 1.0
    origin: Array = field(default_factory=lambda: np.zeros(3))

    def points(self, points: Array) -> Array:
        return self.scale * points @ self.turn.T + self.origin

    def box(self, box: Box) -> Box:
        return Box(self.points(box.center), self.scale * box.size, self.turn @ box.world_from_box)

    @property
    def inverse(self) -> Frame:
        return Frame(self.turn.T, 1 / self.scale, -self.origin @ self.turn / self.scale)


def facing(direction: Array) -> Array:
    """The turn about the vertical that takes +x to the heading of `direction`."""
    angle = np.arctan2(direction[2], direction[0])
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)])


@dataclass(frozen=True, eq=False)
class Episode:
    """The scene as the agent travels in it, with no occluder.

    It has a frame of its own, so that the state's does not matter: the agent is `AGENT_WIDTH`
    wide, its feet start at the origin, and the first goal is towards +x.
    """

    size: Array  # The agent's.
    path: Array  # (n, 3), with pauses taken out and hidden parts filled in.
    hidden: Array  # (n,): which points were behind an occluder.
    speed: float  # While it moves; NaN if it stays.
    goals: list[Goal]  # In order of label.
    obstacles: list[Box]
    moments: list[Moment]
    screened: bool  # Whether it began with an occluder.
    to_state: Frame = field(default_factory=Frame)

    @property
    def stays(self) -> bool:
        return bool(np.linalg.norm(self.path - self.path[0], axis=1).max() < 1.5 * RADIUS)

    def squared(self, direction: Array) -> Array:
        """The turn that takes +x as near to `direction` as the largest obstacle's sides allow."""
        if not self.obstacles:
            return facing(direction)
        axes = max(self.obstacles, key=lambda box: box.volume).world_from_box.T
        room = facing(axes[np.abs(axes[:, 1]).argmin()]).T[::2]
        ways = np.concatenate([room, -room])
        return facing(ways[(ways @ direction).argmax()])

    def carried(self, frame: Frame) -> Episode:
        """The same scene in other coordinates, with `to_state` left as it is."""
        distinct = {id(box): box for moment in self.moments for box in moment.opaque}
        boxes = {key: frame.box(box) for key, box in distinct.items()}
        return replace(
            self,
            size=self.size * frame.scale,
            path=frame.points(self.path),
            speed=self.speed * frame.scale,
            goals=[Goal(g.label, frame.points(g.center), g.size * frame.scale) for g in self.goals],
            obstacles=[frame.box(box) for box in self.obstacles],
            moments=[
                Moment(m.time, frame.points(m.agent), [boxes[id(box)] for box in m.opaque])
                for m in self.moments
            ],
        )


def revealed(familiarization: Sequence[Episode], test: Episode) -> list[Episode]:
    """What the test's occluder hid is taken to be what the familiarization's did."""
    return [
        replace(episode, obstacles=test.obstacles)
        if episode.screened and test.screened
        else episode
        for episode in familiarization
    ]


def length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def resample(path: Array, count: int) -> Array:
    """Points evenly spaced along a path, so that speed and frame rate do not matter."""
    way = np.append(0, np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1).cumsum())
    stops = np.linspace(0, way[-1], count)
    return np.column_stack([np.interp(stops, way, axis) for axis in path.T])
