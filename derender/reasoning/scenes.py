"""Dividing a state into its scenes, and finding whose behaviour is rated."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.errors import InputError
from derender.reasoning.looks import Look, are_twins
from derender.state import Entity, FrameState, VideoState
from derender.state.labels import AGENT

LONE_AGENT = "agent"  # The id of an agent that has its video to itself.
_PLAINLY = 0.3  # In `Look.unlikeness`.
_SAME_COLOR = 40  # In levels of RGB.


def agent_in(frame: FrameState, name: str | None) -> Entity | None:
    return next((e for e in frame.entities if e.label == AGENT and name in (None, e.id)), None)


def rated_agent(state: VideoState) -> str | None:
    """The id that `about` marked the state with."""
    return getattr(state, "rated_agent", None)


def _alike(first: Entity, second: Entity) -> bool:
    colors = first.color and second.color and math.dist(first.color, second.color) < _SAME_COLOR
    return bool(colors) and math.dist(first.size, second.size) < 0.3 * max(first.size)


def _without_stand_ins(frames: list[FrameState]) -> list[FrameState]:
    """An agent that hides for good, and one like it that then appears, are one agent.

    Derendering may lose an agent in a wall and leave it there. It is dropped when it comes out.
    """
    entered: dict[str, tuple[int, Entity]] = {}
    last_seen: dict[str, int] = {}
    for frame in frames:
        for agent in (e for e in frame.entities if e.label == AGENT):
            entered.setdefault(agent.id, (frame.index, agent))
            last_seen |= {agent.id: frame.index} if agent.visible else {}
    ends = {
        name: start
        for name, seen in last_seen.items()
        for start, other in reversed(entered.values())
        if start > seen and _alike(entered[name][1], other)
    }
    if not ends:
        return frames
    kept = ([e for e in f.entities if f.index < ends.get(e.id, math.inf)] for f in frames)
    return [f.model_copy(update={"entities": own}) for f, own in zip(frames, kept, strict=True)]


def scene_rows(state: VideoState) -> list[range]:
    """Where each scene is in `frames`. With no `scenes`, empty frames divide it,
    unless they follow a lone object, which has then vanished."""
    if state.scenes:
        indices = [frame.index for frame in state.frames]
        spans = [np.searchsorted(indices, (scene.start, scene.stop)) for scene in state.scenes]
    else:
        filled, lone = [False], False
        for own in (frame.entities for frame in state.frames):
            lone = (len(own) == 1 and own[0].label < AGENT) if own else lone
            filled.append(bool(own) or lone)
        spans = list(np.flatnonzero(np.diff([*filled, False])).reshape(-1, 2))
    return [range(start, stop) for start, stop in spans if start < stop]


def frames_by_scene(state: VideoState) -> list[list[FrameState]]:
    return [_without_stand_ins(state.frames[rows.start : rows.stop]) for rows in scene_rows(state)]


def agents_of(state: VideoState) -> list[str]:
    """The ids of its agents. Ids that only follow each other within a scene are one agent's."""
    found: set[str] = set()
    for frames in frames_by_scene(state):
        rows = [[e.id for e in frame.entities if e.label == AGENT] for frame in frames]
        together = {name for row in rows if len(row) > 1 for name in row}
        found |= together or {name for name, _ in Counter(itertools.chain(*rows)).most_common(1)}
    return sorted(found)


def agent_looks(state: VideoState, names: Sequence[str]) -> dict[str, Look]:
    seen = {name: [e for f in state.frames if (e := agent_in(f, name))] for name in names}
    return {name: Look.of(own) for name, own in seen.items()}


def _like(wanted: Look, looks: dict[str, Look]) -> str | None:
    """The id of the agent that is plainly the most like this one. Videos may differ in scale."""
    gaps = {name: wanted.unlikeness(replace(own, size=wanted.size)) for name, own in looks.items()}
    best, *others = sorted(gaps, key=gaps.__getitem__)
    return best if all(gaps[name] > gaps[best] + _PLAINLY for name in others) else None


def twin_of(wanted: Look, looks: dict[str, Look]) -> str | None:
    """The id of an agent that cannot be told from this one, whatever the video's scale."""
    name = _like(wanted, looks) if looks else None
    return name if name and are_twins(wanted, replace(looks[name], size=wanted.size)) else None


def _in_all(states: Sequence[VideoState]) -> Look | None:
    """The agent that is in every scene, if only one is."""
    scenes = (scene for state in states for scene in scenes_of(state))
    first, *others = (agent_looks(scene, agents_of(scene)) for scene in scenes)
    common = [look for look in first.values() if all(twin_of(look, cast) for cast in others)]
    return common[0] if len(common) == 1 else None


def about(states: Sequence[VideoState], agent: str | None) -> list[VideoState]:
    """A trial's states, each marked with its agent to rate, where that can be told.

    It is the one named, or else the one that has a video to itself, or else the only one that is in
    every scene. Numbered ids differ from video to video, so in the others it is known by its looks.
    A lone one called `agent` needs no mark.
    """
    casts = [agents_of(state) for state in states]
    if agent and agent not in (known := sorted({*itertools.chain(*casts)})):
        raise InputError("--agent", f"there is no agent '{agent}', only {', '.join(known)}")
    if not agent and all(len(cast) < 2 for cast in casts):
        return list(states)
    pairs = list(zip(states, casts, strict=True))
    named = ((s, agent or c[0]) for s, c in pairs if (agent in c if agent else len(c) == 1))
    wanted = next((agent_looks(s, [name])[name] for s, name in named), None) or _in_all(states)

    def marked(state: VideoState, cast: list[str]) -> VideoState:
        if not wanted or not cast or cast == [LONE_AGENT] or (rated_agent(state) and not agent):
            return state
        name = agent if wanted.name and agent else _like(wanted, agent_looks(state, cast)) or agent
        return state.model_copy(update={"rated_agent": name}) if name else state

    return [marked(*pair) for pair in pairs]


def _rated_stretches(state: VideoState) -> list[list[FrameState]]:
    """Those that have the rated agent in them; or if none has, all."""
    stretches, name = frames_by_scene(state), rated_agent(state)
    return [own for own in stretches if any(agent_in(frame, name) for frame in own)] or stretches


def check_agent(state: VideoState) -> None:
    """A model of an agent needs one, and must know which."""
    if not (agents := agents_of(state)):
        raise InputError(state.video.source, "the scene has no agent")
    if (name := rated_agent(state)) and name not in agents:
        cause = f"it has no agent '{name}', only {', '.join(agents)}"
        raise InputError(state.video.source, cause)
    if name is None and len(agents) > 1:
        cause = f"it has several agents ({', '.join(agents)}); say which to rate with --agent ID"
        raise InputError(state.video.source, cause)


def last_scene_began(state: VideoState) -> float:
    """The time in a state that is 0 in the last of its `scenes_of`."""
    return _rated_stretches(state)[-1][0].time if len(frames_by_scene(state)) > 1 else 0.0


def scenes_of(state: VideoState) -> list[VideoState]:
    """A state for each scene, without those that the rated agent is missing from."""
    if len(frames_by_scene(state)) <= 1:
        return [state.model_copy(update={"frames": _without_stand_ins(state.frames)})]
    return [
        state.model_copy(
            update={
                "camera": state.camera_at(frames[0].index),
                "scenes": None,
                "frames": [
                    frame.model_copy(update={"index": row, "time": frame.time - frames[0].time})
                    for row, frame in enumerate(frames)
                ],
            }
        )
        for frames in _rated_stretches(state)
    ]
