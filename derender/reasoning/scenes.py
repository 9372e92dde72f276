"""Dividing a state into its scenes, and finding whose behaviour is rated."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from derender.errors import InputError
from derender.state import Entity, FrameState, VideoState
from derender.state.labels import AGENT

LONE_AGENT = "agent"  # The id of an agent that has its video to itself.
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


def _stretches(state: VideoState) -> list[list[FrameState]]:
    return [_without_stand_ins(state.frames[rows.start : rows.stop]) for rows in scene_rows(state)]


def agents_of(state: VideoState) -> list[str]:
    """The ids of its agents. Ids that only follow each other within a scene are one agent's."""
    found: set[str] = set()
    for frames in _stretches(state):
        rows = [[e.id for e in frame.entities if e.label == AGENT] for frame in frames]
        together = {name for row in rows if len(row) > 1 for name in row}
        found |= together or {name for name, _ in Counter(itertools.chain(*rows)).most_common(1)}
    return sorted(found)


def about(state: VideoState, agent: str | None) -> VideoState:
    """The state, marked with the agent to rate. A lone one with no id of its own needs no mark."""
    if agent is None or (agents := agents_of(state)) in ([], [LONE_AGENT]):
        return state
    if agent not in agents:
        cause = f"it has no agent '{agent}', only {', '.join(agents)}"
        raise InputError(state.video.source, cause)
    return state.model_copy(update={"rated_agent": agent})


def check_named(states: Sequence[VideoState], agent: str | None) -> None:
    """An id that is in none of a trial's states is a mistake."""
    known = sorted({name for state in states for name in agents_of(state)}) if agent else []
    if agent and agent not in known:
        raise InputError("--agent", f"there is no agent '{agent}', only {', '.join(known)}")


def _rated_stretches(state: VideoState) -> list[list[FrameState]]:
    """Those that have the rated agent in them; or if none has, all."""
    stretches, name = _stretches(state), rated_agent(state)
    return [own for own in stretches if any(agent_in(frame, name) for frame in own)] or stretches


def check_agent(state: VideoState) -> None:
    """A model of an agent needs one, and must know which."""
    if not (agents := agents_of(state)):
        raise InputError(state.video.source, "there is no agent in it")
    if rated_agent(state) is None and len(agents) > 1:
        cause = f"it has several agents ({', '.join(agents)}); say which to rate with --agent ID"
        raise InputError(state.video.source, cause)


def last_scene_began(state: VideoState) -> float:
    """The time in a state that is 0 in the last of its `scenes_of`."""
    return _rated_stretches(state)[-1][0].time if len(_stretches(state)) > 1 else 0.0


def scenes_of(state: VideoState) -> list[VideoState]:
    """A state for each scene, without those that the rated agent is missing from."""
    if len(_stretches(state)) <= 1:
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
