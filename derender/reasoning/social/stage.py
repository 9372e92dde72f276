"""A scene's agents and movable things over time, and which agent moves which of them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.changes import CHANGE
from derender.reasoning.episode import RADIUS, Episode, Frame
from derender.reasoning.flat import endless
from derender.reasoning.looks import Look
from derender.reasoning.terrain import Terrain, survey
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE

NOBODY = -1
_MOMENT, _MOST_MOMENTS = 0.3, 120  # Seconds apart, unless there would be more than this many.
_STRIDE = 0.04  # Metres. A shorter step is noise, so the thing keeps its last box.
_REACH = 2.6 * RADIUS  # From an agent's centre to the side of a thing that it can move.
_AHEAD = 0.5  # The least cosine between a pusher's step and the step of what it moves.


def _held(boxes: list[Box | None]) -> list[Box | None]:
    """Repeat a box until the thing has moved a stride."""
    held: list[Box | None] = []
    for box in boxes:
        last = held[-1] if held else None
        is_same = box and last and np.linalg.norm(box.center - last.center) < _STRIDE
        held.append(last if is_same else box)
    return held


def _cosine(first: Array, second: Array) -> float:
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-9))


@dataclass(frozen=True, eq=False)
class Stage:
    """Its axes are the state's, and its scale is an episode's. Things are referred to by index."""

    times: Array
    looks: list[Look]
    boxes: list[list[Box | None]]  # By moment and thing. None where the thing is absent.
    terrain: Terrain  # With the obstacles that never move.
    world: str | None
    is_stepwise: bool  # Whether agents hop from cell to cell, and never diagonally.

    @classmethod
    def of(cls, scene: VideoState, episode: Episode) -> Stage:
        """`episode` is that of any agent in the scene."""
        times = np.array([frame.time for frame in scene.frames])
        ticks = np.arange(times[0], times[-1], max(_MOMENT, np.ptp(times) / _MOST_MOMENTS))
        rows = np.union1d(np.searchsorted(times, ticks), [len(times) - 1])
        seen: dict[str, dict[int, Entity]] = {}
        for moment, row in enumerate(rows):
            for entity in (e for e in scene.frames[row].entities if e.label <= OBSTACLE):
                seen.setdefault(entity.id, {})[moment] = entity
        to_stage = replace(episode.to_state, turn=np.eye(3)).inverse
        looks, tracks, walls = [], [], []
        for own in seen.values():
            look = Look.of([*own.values()], episode.to_state.scale)
            boxes = {moment: to_stage.box(entity.box) for moment, entity in own.items()}
            if look.label == OBSTACLE:
                boxes = {moment: endless(box, scene.world, 1) for moment, box in boxes.items()}
                if np.ptp([box.center for box in boxes.values()], axis=0).max() < CHANGE / 2:
                    walls.append(boxes[max(boxes)])
                    continue
            looks.append(look)
            tracks.append(_held([boxes.get(moment) for moment in range(len(rows))]))
        aligned = episode.carried(Frame(episode.to_state.turn))
        # The survey clears the ground around each goal, which another agent must not have.
        objects = [goal for goal in aligned.goals if goal.look.label < AGENT]
        terrain = survey(replace(aligned, obstacles=walls, goals=objects))
        by_moment = [list(boxes) for boxes in zip(*tracks, strict=True)]
        return cls(times[rows], looks, by_moment, terrain, scene.world, _is_stepwise(scene))

    @cached_property
    def agents(self) -> list[int]:
        return [thing for thing, look in enumerate(self.looks) if look.label == AGENT]

    @cached_property
    def places(self) -> Array:
        """(moments, things, 3), with NaN where a thing is absent."""
        nowhere = np.full(3, np.nan)
        return np.array([[box.center if box else nowhere for box in own] for own in self.boxes])

    @cached_property
    def steps(self) -> Array:
        """(moments, things, 3): the move that ends at each moment."""
        return np.nan_to_num(np.diff(self.places, axis=0, prepend=self.places[:1]))

    @cached_property
    def movers(self) -> Array:
        """(moments, things): the agent that causes each step of another thing, or `NOBODY`.

        An object that rolls on after a push is still moved by the agent that pushed it.
        """
        movers = np.full(self.steps.shape[:2], NOBODY)
        for moment, thing in np.argwhere(self.steps.any(axis=2)):
            drives = {agent: self._drive(agent, thing, moment) for agent in self.agents}
            if max(drives.values(), default=0) > _AHEAD:
                movers[moment, thing] = max(drives, key=drives.__getitem__)
            elif thing not in self.agents:
                movers[moment, thing] = movers[moment - 1, thing]
        return movers

    @cached_property
    def strides(self) -> Array:
        """(moments, things): the length over the ground of each step that nobody else causes."""
        return np.asarray(np.linalg.norm(self.steps[..., ::2], axis=2) * (self.movers == NOBODY))

    def _drive(self, agent: int, thing: int, moment: int) -> float:
        """The cosine between their steps, if they touch. An agent can be pushed but not pulled."""
        box, after = self.boxes[moment - 1][thing], self.boxes[moment][thing]
        start, end = self.places[moment - 1 : moment + 1, agent]
        if agent == thing or not (box and after):
            return 0.0
        if not min(box.distance_to(start), after.distance_to(end)) < _REACH:
            return 0.0
        step = self.steps[moment, thing]
        if thing in self.agents and _cosine(step, box.center - start) < _AHEAD:
            return 0.0
        return max(_cosine(step, own) for own in self.steps[moment - 1 : moment + 1, agent])


def _is_stepwise(scene: VideoState) -> bool:
    """Whether most of the agents' way is made of hops along an axis, each of half their width."""
    last: dict[str, Entity] = {}
    total, hopped = 0.0, 0.0
    for agent in (e for frame in scene.frames for e in frame.entities if e.label == AGENT):
        short, long = sorted(
            np.abs(np.subtract(agent.center, last.get(agent.id, agent).center)[::2])
        )
        last[agent.id], total = agent, total + long
        hopped += long * (long > agent.size[0] / 2 and short < 0.15 * long)
    return scene.world != "side" and hopped > 0.7 * total
