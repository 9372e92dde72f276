"""Reading episodes from states."""

from __future__ import annotations

import itertools
import weakref
from dataclasses import replace

import numpy as np

from derender.errors import InputError
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.episode import AGENT_WIDTH, Episode, Frame, Moment, facing
from derender.reasoning.flat import fence
from derender.reasoning.scenery import Scenery, legs_of
from derender.reasoning.scenes import agent_in, check_agent, rated_agent, scenes_of
from derender.reasoning.social.intentions import Intentions
from derender.reasoning.social.stage import Stage
from derender.state import Entity, FrameState, VideoState
from derender.state.labels import AGENT, OCCLUDER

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


def read_episode(state: VideoState) -> Episode:
    """The rated agent's, from a state that has one scene."""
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
    scenery = Scenery(state, frames, path, np.union1d(rows, kept), scale)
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
    legs = legs_of(episode, scenery, kept, walls, scale)
    if len(legs) > 1 or len(legs[0].goals) < len(goals):
        return _in_own_frame(replace(episode, parts=legs), scale)
    return _in_own_frame(replace(episode, goals=legs[0].goals), scale)


def _with_treatment(episode: Episode, scene: VideoState) -> Episode:
    if not any(goal.look.label == AGENT for goal in episode.goals):
        return episode
    return Intentions(Stage.of(scene, episode)).marked(episode, str(rated_agent(scene)))


_episodes: dict[int, list[Episode]] = {}


def episodes_of(state: VideoState) -> list[Episode]:
    """One for each scene. They are kept while the state lives, since it may serve several tests."""
    if id(state) not in _episodes:
        check_agent(state)
        scenes, episodes = scenes_of(state), []
        for number, scene in enumerate(scenes, 1):
            try:
                episodes.append(_with_treatment(read_episode(scene), scene))
            except InputError as error:
                where = f"scene {number}: " * (len(scenes) > 1)
                raise InputError(error.source, where + error.cause) from error
        _episodes[id(state)] = episodes
        weakref.finalize(state, _episodes.pop, id(state))
    return _episodes[id(state)]
