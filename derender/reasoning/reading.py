"""Reading episodes from states."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from derender.errors import InputError
from derender.geometry import Box
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.changes import follow, leg_ends, shifts
from derender.reasoning.episode import AGENT_WIDTH, Episode, Frame, Goal, Moment, facing
from derender.reasoning.flat import endless, fence
from derender.reasoning.looks import GOAL_LABELS, Look
from derender.reasoning.scenes import agent_in, check_agent, rated_agent, scenes_of
from derender.state import Entity, FrameState, VideoState
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.state.records import FLAT_WORLDS

MOST_GOALS, MOST_OBSTACLES, FARTHEST_WIDTHS = 64, 256, 150
_STRIDE = 0.06  # Less than this is looking about, or noise.
_SEEN_FOR = 0.2  # Seconds of path on each side of a hidden part that its curve is fitted to.
_MOMENT, _MOST_MOMENTS = 0.2, 3000  # Seconds apart, unless there would be more than this many.


def fill_hidden(times: Array, path: Array, hidden: Array) -> Array:
    """Replace each hidden stretch by the second-order curve through its ends that best fits
    the path on both sides."""
    path, seen = path.copy(), np.flatnonzero(~hidden)
    for before, after in itertools.pairwise(seen):
        if after - before > 1:
            span = max(times[after] - times[before], 1e-6)
            share = ((times - times[before]) / span)[:, None]
            line, bend = path[before] + share * (path[after] - path[before]), share * (1 - share)
            reach = min(_SEEN_FOR, max(span / 2, 1.5 * np.median(np.diff(times))))
            near = ~hidden & (times > times[before] - reach) & (times < times[after] + reach)
            depth, *one_sided = (
                (bend * (path - line))[rows].sum(axis=0) / ((bend[rows] ** 2).sum() + 1e-3)
                for rows in (near, near & (times < times[before]), near & (times > times[after]))
            )
            # If it takes off or lands out of sight, the side on the ground says nothing of height.
            depth[1] = max(0, *(side[1] for side in one_sided))
            path[before + 1 : after] = (line + bend * depth)[before + 1 : after]
    return path[seen[0] : seen[-1] + 1]


def _without_pauses(times: Array, path: Array, stride: float) -> tuple[list[int], float]:
    """The rows that are a stride apart, and the speed between them."""
    kept = [0]
    for row in range(1, len(path)):
        if np.linalg.norm(path[row] - path[kept[-1]]) > stride:
            kept.append(row)
    steps = np.linalg.norm(np.diff(path[kept], axis=0), axis=1)
    speed = np.median(steps / np.diff(times[kept]).clip(1e-3)) if len(kept) > 3 else np.nan
    return kept, float(speed)


def _in_own_frame(episode: Episode, scale: float) -> Episode:
    feet = episode.path[0] - (0, episode.size[1] / 2, 0)
    frame = Frame(facing(episode.goals[0].center - feet), scale, feet)
    return replace(episode, to_state=frame).carried(frame.inverse)


def _check_size(episode: Episode, scale: float, source: str) -> None:
    places = np.concatenate([episode.path, [goal.center for goal in episode.goals]])
    for amount, limit, noun in (
        (len(episode.goals), MOST_GOALS, "goals"),
        (len(episode.obstacles), MOST_OBSTACLES, "obstacles"),
        (
            np.ptp(places, axis=0).max() / scale / AGENT_WIDTH,
            FARTHEST_WIDTHS,
            "agent widths of ground",
        ),
    ):
        if amount > limit:
            raise InputError(source, f"it has {amount:.0f} {noun}, and the limit is {limit}")


def _boards(frame: FrameState) -> list[Entity]:
    return [entity for entity in frame.entities if entity.label == OCCLUDER]


def _behind_boards(state: VideoState, frames: list[FrameState], path: Array) -> Array:
    """Which points of a path an occluder hides. AGENT's own files do not say."""
    eye, hidden = state.camera_at(frames[0].index).position, np.zeros(len(path), bool)
    poses = [[(e.center, e.size, e.rotation) for e in _boards(frame)] for frame in frames]
    for _, run in itertools.groupby(range(len(frames)), poses.__getitem__):
        rows = list(run)
        boxes = [entity.box for entity in _boards(frames[rows[0]])]
        hidden[rows] = first_hit(boxes, eye, path[rows] - eye) < 1
    return hidden


class _Scenery:
    """The goals and the obstacles of a scene, by the rows of the frames that its agent is in."""

    def __init__(
        self, state: VideoState, frames: list[FrameState], path: Array, rows: Array, scale: float
    ) -> None:
        """Goals are followed through these `rows` only."""
        self._world, self._scale, self._rows, name = state.world, scale, rows, rated_agent(state)
        self._boxes: dict[tuple[object, ...], Box] = {}
        others = [
            [
                e
                for e in frames[row].entities
                if e.label <= (AGENT if name else GOAL_LABELS) and e.id != name
            ]
            for row in rows
        ]
        if not (trails := follow(others, scale)):
            raise InputError(state.video.source, "there is no goal in it")
        trails.sort(key=lambda t: (t.entities[0].label, math.dist(t.entities[0].center, path[0])))
        self._places = np.stack([trail.places(path[rows], scale) for trail in trails], axis=1)
        looks = [Look.of(trail.entities, scale) for trail in trails]
        self._goals = [
            Goal(min(look.label, GOAL_LABELS), np.array(last.center), np.array(last.size), look)
            for look, last in zip(looks, (trail.entities[-1] for trail in trails), strict=True)
        ]

    def places(self, rows: ArrayLike) -> Array:
        return self._places[np.searchsorted(self._rows, rows)]

    def goals(self, rows: Sequence[int], gone_too: bool = False) -> list[Goal]:
        """Each where it is in the later half of these rows."""
        centers = np.median(self.places(rows[len(rows) // 2 :]), axis=0)
        there = np.isfinite(centers[:, 0])
        return [
            replace(goal, center=center) if is_there else goal
            for goal, center, is_there in zip(self._goals, centers, there, strict=True)
            if is_there or gone_too or not there.any()
        ]

    def _box(self, entity: Entity) -> Box:
        """Boxes that are equal are one object."""
        if (key := (entity.center, entity.size, entity.rotation)) not in self._boxes:
            self._boxes[key] = endless(entity.box, self._world, self._scale)
        return self._boxes[key]

    def obstacles(self, frame: FrameState) -> list[Box]:
        return [self._box(e) for e in frame.entities if e.label == OBSTACLE and min(e.size) > 0]

    def opaque(self, frame: FrameState) -> list[Box]:
        """A flat world's screens are between the scene and the camera, not in the scene."""
        labels = (OBSTACLE,) if self._world in FLAT_WORLDS else (OBSTACLE, OCCLUDER)
        return [self._box(e) for e in frame.entities if e.label in labels and not e.transparent]


def _legs(
    whole: Episode, scenery: _Scenery, kept: list[int], walls: list[list[Box]], scale: float
) -> list[Episode]:
    """`kept` has the row of each point of the path, and `walls` its obstacles."""
    ends, legs = leg_ends(whole.path, scenery.places(kept), walls, scale), []
    for start, end in itertools.pairwise(ends):
        points, arrives = slice(start, end + 1), end == ends[-1]
        boxes = whole.obstacles if arrives else walls[end - 1]
        moves = (shifts(boxes, walls[max(start, 1)]) > _STRIDE * scale) & (len(ends) > 2)
        leg = replace(
            whole,
            path=whole.path[points],
            times=whole.times[points],
            hidden=whole.hidden[points],
            goals=scenery.goals(kept[start : end + arrives]),
            obstacles=list(itertools.compress(boxes, ~moves)),
            hindrances=[*whole.hindrances, *itertools.compress(boxes, moves)],
            moments=[],
            share=(end - start) / ends[-1],
            arrives=arrives,
        )
        legs.append(leg)
    return legs


def _read(state: VideoState) -> Episode:
    name = rated_agent(state)
    found = [(frame, agent) for frame in state.frames if (agent := agent_in(frame, name))]
    frames, agents = [frame for frame, _ in found], [agent for _, agent in found]
    size = np.median([e.size for e in agents[:: len(agents) // 20 + 1]], axis=0)
    scale = float(size[::2].mean()) / AGENT_WIDTH or 1.0
    times, path = np.array([frame.time for frame in frames]), np.array([e.center for e in agents])
    boards = _boards(frames[0])
    hidden = _behind_boards(state, frames, path) | [not e.visible for e in agents]
    hidden &= bool(boards) and not hidden.all()
    shown = slice(hidden.argmin(), len(hidden) - hidden[::-1].argmin())
    path = fill_hidden(times, path, hidden)
    times, frames, hidden = times[shown], frames[shown], hidden[shown]
    apart = max(_MOMENT, np.ptp(times) / _MOST_MOMENTS)
    ticks = np.arange(times.min(), times.max() + apart, apart)
    rows = np.unique(np.searchsorted(times, ticks).clip(0, len(times) - 1))
    kept, speed = _without_pauses(times, path, _STRIDE * scale)
    # Walls have dropped once the agent arrives; what an occluder hid shows only at the very end.
    last = next(frame for frame in state.frames[::-1] if frame.entities)
    settled = last if boards or np.isnan(speed) else frames[kept[-1]]
    kept.append(len(path) - 1)
    scenery = _Scenery(state, frames, path, np.union1d(rows, kept), scale)
    moments = [
        Moment(float(times[row]), path[row], scenery.opaque(frames[row]), scenery.places(row))
        for row in rows
    ]
    goals, obstacles = scenery.goals(kept[-3:], gone_too=True), scenery.obstacles(settled)
    episode = Episode(
        size, path[kept], times[kept], hidden[kept], speed, goals, obstacles, moments, bool(boards)
    )
    _check_size(episode, scale, state.video.source)
    edge = fence(state, np.vstack([path, *(goal.center for goal in goals)]), scale)
    episode = replace(episode, world=state.world, hindrances=edge if obstacles else [])
    walls = [scenery.obstacles(frames[row]) for row in kept]
    if len(legs := _legs(episode, scenery, kept, walls, scale)) > 1 or len(legs[0].goals) < len(
        goals
    ):
        return _in_own_frame(replace(episode, parts=legs), scale)
    return _in_own_frame(replace(episode, goals=legs[0].goals), scale)


_episodes: dict[int, list[Episode]] = {}


def episodes_of(state: VideoState) -> list[Episode]:
    """One for each scene. They are kept while the state lives, since it may serve several tests."""
    if id(state) not in _episodes:
        check_agent(state)
        scenes, episodes = scenes_of(state), []
        for number, scene in enumerate(scenes, 1):
            try:
                episodes.append(_read(scene))
            except InputError as error:
                where = f"scene {number}: " * (len(scenes) > 1)
                raise InputError(error.source, where + error.cause) from error
        _episodes[id(state)] = episodes
        weakref.finalize(state, _episodes.pop, id(state))
    return _episodes[id(state)]
