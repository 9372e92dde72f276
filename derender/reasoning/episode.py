"""A scene as the models see it: one path, the goals by label, and the obstacles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from derender.geometry import Box
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.looks import Look, identify
from derender.state.labels import AGENT

AGENT_WIDTH = 0.2  # Every length that a model works with is at this scale, in metres.
RADIUS = AGENT_WIDTH / 2
_PLAIN_FAVOR = 0.3  # From this size, a `Goal.favor` counts as helping or hindering.


@dataclass(frozen=True, eq=False)
class Goal:
    """An object, or another agent."""

    label: int  # From 1 to 8. Once a trial is `identified`, it stands for one thing throughout.
    center: Array
    size: Array
    look: Look
    #: For another agent: the probability that it helps the episode's agent, less that it hinders.
    favor: float = 0.0


@dataclass(frozen=True, eq=False)
class Moment:
    """Where the agent is, what it cannot see through, and where each goal is."""

    time: float
    agent: Array
    opaque: list[Box]
    places: Array  # (goals, 3). NaN for one that has gone.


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

    If the scene changes on the way, the goals and obstacles are those of the last of its `legs`.
    """

    size: Array  # The agent's.
    path: Array  # (n, 3), with pauses taken out and hidden parts filled in.
    times: Array  # (n,)
    hidden: Array  # (n,): which points were behind an occluder.
    speed: float  # While it moves; NaN if it stays.
    goals: list[Goal]  # In order of the labels that they were read with.
    obstacles: list[Box]
    moments: list[Moment]
    screened: bool  # Whether it began with an occluder.
    to_state: Frame = field(default_factory=Frame)
    world: str | None = None
    #: What it plans its way round, but may be seen to overlap, such as a wall that is moving.
    hindrances: list[Box] = field(default_factory=list)
    parts: list[Episode] = field(default_factory=list)  # Its legs, if it has several.
    share: float = 1.0  # A leg's, of the whole path.
    arrives: bool = True  # False for a leg that a change cuts short.
    is_pushed: bool = False  # Whether another agent moves this one.

    @property
    def legs(self) -> list[Episode]:
        """The stretches of the path over each of which the scene stays about the same."""
        return self.parts or [self]

    @property
    def in_the_way(self) -> list[Box]:
        return self.obstacles + self.hindrances

    @property
    def interferers(self) -> list[Goal]:
        """The other agents that plainly help or hinder this one."""
        return [goal for goal in self.goals if abs(goal.favor) > _PLAIN_FAVOR]

    @property
    def stays(self) -> bool:
        return bool(np.linalg.norm(self.path - self.path[0], axis=1).max() < 1.5 * RADIUS)

    def bears_on(self, test: Episode) -> bool:
        """Whether this path is evidence of what the agent will choose in a test.

        It is not if the agent was pushed along it; nor if the agent was helped or hindered on its
        way to an object, and now chooses among agents.
        """
        among_agents = all(goal.look.label == AGENT for goal in test.goals)
        return not (self.is_pushed or (among_agents and self.interferers))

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
            goals=[
                replace(g, center=frame.points(g.center), size=g.size * frame.scale)
                for g in self.goals
            ],
            hindrances=[frame.box(box) for box in self.hindrances],
            parts=[part.carried(frame) for part in self.parts],
            obstacles=[frame.box(box) for box in self.obstacles],
            moments=[
                Moment(
                    m.time,
                    frame.points(m.agent),
                    [boxes[id(box)] for box in m.opaque],
                    frame.points(m.places),
                )
                for m in self.moments
            ],
        )

    def labelled(self, labels: dict[Look, int]) -> Episode:
        if all(goal.label == labels[goal.look] for goal in self.goals):
            return self
        goals = [replace(goal, label=labels[goal.look]) for goal in self.goals]
        return replace(self, goals=goals, parts=[part.labelled(labels) for part in self.parts])


def identified(episodes: Sequence[Episode]) -> list[Episode]:
    """A trial's episodes, with one label for each thing that is a goal in them."""
    looks = [[goal.look for goal in episode.goals] for episode in episodes]
    rows = zip(episodes, looks, identify(looks), strict=True)
    return [own.labelled(dict(zip(seen, labels, strict=True))) for own, seen, labels in rows]


def in_sight(episode: Episode, moment: Moment, places: Array) -> Array:
    """Whether a straight line joins the agent to each goal's centre or top, were it there."""
    tops = places + [(0, 0.4 * goal.size[1], 0) for goal in episode.goals]
    hits = first_hit(moment.opaque, moment.agent, np.array([places, tops]) - moment.agent)
    return (hits.max(axis=0) >= 1) & np.isfinite(places[:, 0])


def sightlines(episode: Episode) -> Array:
    """(moments, goals): whether the agent sees each goal."""
    return np.array([in_sight(episode, moment, moment.places) for moment in episode.moments])


def revealed(familiarization: Sequence[Episode], test: Episode) -> list[Episode]:
    """What the test's occluder hid is taken to be what the familiarization's did."""
    return [
        replace(episode, obstacles=test.obstacles)
        if episode.hidden.any() and test.screened
        else episode
        for episode in familiarization
    ]


def length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def resample(path: Array, count: int, most: float = np.inf) -> Array:
    """Points evenly spaced along a path, so that speed and frame rate do not matter.

    They go no farther along it than `most`.
    """
    way = np.append(0, np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1).cumsum())
    stops = np.linspace(0, min(way[-1], most), count)
    return np.column_stack([np.interp(stops, way, axis) for axis in path.T])
