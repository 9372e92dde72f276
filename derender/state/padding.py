"""The frames that AGENT's scene_c.mp4 has beyond those of its state_info.json."""

from __future__ import annotations

from derender.state.records import AnyState, FrameState, StateRecord

#: scene_c.mp4 has this many black frames, then copies of the first, and at its end of the last.
PAD = 35


def has_padding(state: StateRecord) -> bool:
    """Whether a derendered state starts as scene_c.mp4 does: exactly 35 empty frames."""
    empty = [not frame.entities for frame in state.frames[: PAD + 1]]
    return len(state.frames) > 3 * PAD and empty == [True] * PAD + [False]


def strip_padding(state: AnyState) -> AnyState:
    """From the frames of scene_c.mp4 to those of state_info.json."""
    frames = [
        FrameState(index=index, time=index / state.video.fps, entities=frame.entities)
        for index, frame in enumerate(state.frames[2 * PAD : -PAD])
    ]
    ranges = (
        (s, max(s.start - 2 * PAD, 0), min(s.stop - 2 * PAD, len(frames)))
        for s in state.scenes or ()
    )
    scenes = [s.model_copy(update={"start": a, "stop": b}) for s, a, b in ranges if a < b]
    return state.model_copy(update={"frames": frames, "scenes": state.scenes and scenes})
