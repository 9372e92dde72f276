"""What the models read of a state: one path, the goals by label, and the obstacles."""

from __future__ import annotations

import itertools
import weakref
from dataclasses import dataclass

import numpy as np

from derender.errors import InputError
from derender.geometry import Box
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

_STRIDE = 0.06  # Metres. Less than this is looking about, or noise.
_SAME_PLACE = 0.35
_SEEN_FOR = 0.2  # Seconds of path on each side of a hidden part that its curve is fitted to.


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
class Episode:
    """The scene as the agent travels in it, with no occluder."""

    size: Array  # The agent's.
    path: Array  # (n, 3), with pauses taken out and hidden parts filled in.
    speed: float  # While it moves; NaN if it stays.
    goals: list[Goal]
    obstacles: list[Box]
    moments: list[Moment]
    screened: bool  # Whether it began with an occluder.

    @property
    def radius(self) -> float:
        return float(np.clip(self.size[::2].mean() / 2, 0.03, 0.3))


def resample(path: Array, count: int) -> Array:
    """Points evenly spaced along a path, so that speed and frame rate do not matter."""
    way = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    stops = np.linspace(0, way[-1], count)
    return np.column_stack([np.interp(stops, way, axis) for axis in path.T])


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


def _without_pauses(times: Array, path: Array) -> tuple[Array, float]:
    kept = [0]
    for row in range(1, len(path)):
        if np.abs(path[row] - path[kept[-1]]).max() > _STRIDE:
            kept.append(row)
    steps = np.linalg.norm(np.diff(path[kept], axis=0), axis=1)
    speed = np.median(steps / np.diff(times[kept]).clip(1e-3)) if len(kept) > 3 else np.nan
    return path[[*kept, -1]], float(speed)


def _goals(frames: list[list[Entity]]) -> list[Goal]:
    """Each label in each place, where it first is; one that only flickers is left out."""
    groups: list[list[Entity]] = []
    for entity in (e for entities in frames for e in entities if e.label < AGENT):
        near = (
            g
            for g in groups
            if np.abs(np.subtract(g[-1].center, entity.center)).max() < _SAME_PLACE
        )
        if group := next((g for g in near if g[0].label == entity.label), None):
            group.append(entity)
        else:
            groups.append([entity])
    most = max(map(len, groups), default=0)
    return [
        Goal(
            group[0].label,
            np.median([e.center for e in group[:5]], axis=0),
            np.array(group[0].size),
        )
        for group in groups
        if len(group) > 0.25 * most
    ]


def _read(state: VideoState) -> Episode:
    frames = [frame for frame in state.frames if any(e.label == AGENT for e in frame.entities)]
    if not frames:
        raise InputError(state.video.source, "there is no agent in it")
    times = np.array([frame.time for frame in frames])
    agents = [next(e for e in frame.entities if e.label == AGENT) for frame in frames]
    path, hidden = np.array([e.center for e in agents]), ~np.array([e.visible for e in agents])
    # AGENT's own files do not say what is hidden.
    boards = [e.box for e in frames[0].entities if e.label == OCCLUDER]
    hidden |= first_hit(boards, state.camera.position, path - state.camera.position) < 1
    hidden &= not hidden.all()
    shown = slice(hidden.argmin(), len(hidden) - hidden[::-1].argmin())
    path, times, frames = fill_hidden(times, path, hidden), times[shown], frames[shown]
    rows = np.unique(
        np.searchsorted(times, np.arange(times[0], times[-1] + 0.2, 0.2)).clip(0, len(times) - 1)
    )
    if not (goals := _goals([frames[row].entities for row in rows])):
        raise InputError(state.video.source, "there is no goal in it")
    boxes: dict[int, Box] = {}

    def box(entity: Entity) -> Box:
        return boxes.get(id(entity)) or boxes.setdefault(id(entity), entity.box)

    moments = [
        Moment(
            float(times[row]),
            path[row],
            [box(e) for e in frames[row].entities if e.label == OBSTACLE and not e.transparent],
        )
        for row in rows
    ]
    # By the end, walls have dropped and the occluder has shown what it hid.
    last = next(frame for frame in state.frames[::-1] if frame.entities)
    obstacles = [box(e) for e in last.entities if e.label == OBSTACLE and min(e.size) > 0]
    size = np.median([e.size for e in agents[:: len(agents) // 20 + 1]], axis=0)
    return Episode(size, *_without_pauses(times, path), goals, obstacles, moments, bool(boards))


_episodes: dict[int, Episode] = {}


def episode_of(state: VideoState) -> Episode:
    """Remembered for as long as the state lives, since a familiarization serves several tests."""
    if id(state) not in _episodes:
        _episodes[id(state)] = _read(state)
        weakref.finalize(state, _episodes.pop, id(state))
    return _episodes[id(state)]
