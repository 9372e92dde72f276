"""Dividing a state into its scenes, and finding whose behaviour is rated."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence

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


def _stretches(state: VideoState) -> list[list[FrameState]]:
    """A state that lists no scenes is divided where its frames are empty."""
    if state.scenes:
        parts = [[f for f in state.frames if s.start <= f.index < s.stop] for s in state.scenes]
    else:
        runs = itertools.groupby(state.frames, lambda frame: bool(frame.entities))
        parts = [list(frames) for filled, frames in runs if filled]
    return [*map(_without_stand_ins, parts)]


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


def scenes_of(state: VideoState) -> list[VideoState]:
    """A state for each scene that has the rated agent in it."""
    name, stretches = rated_agent(state), _stretches(state)
    if name is None and len(agents := agents_of(state)) > 1:
        cause = f"it has several agents ({', '.join(agents)}); say which to rate with --agent ID"
        raise InputError(state.video.source, cause)
    if not (kept := [own for own in stretches if any(agent_in(frame, name) for frame in own)]):
        raise InputError(state.video.source, "there is no agent in it")
    if len(stretches) == 1:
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
        for frames in kept
    ]
