"""The frames that AGENT's scene_c.mp4 has beyond those of its state_info.json."""

from __future__ import annotations

from derender.state.types import FrameState, VideoState

#: scene_c.mp4 has this many black frames, then copies of the first, and at its end of the last.
PAD = 35


def has_padding(state: VideoState) -> bool:
    """Whether a derendered state starts as scene_c.mp4 does: exactly 35 empty frames."""
    empty = [not frame.entities for frame in state.frames[: PAD + 1]]
    return len(state.frames) > 3 * PAD and empty == [True] * PAD + [False]


def strip_padding(state: VideoState) -> VideoState:
    """From the frames of scene_c.mp4 to those of state_info.json."""
    frames = [
        FrameState(index=index, time=index / state.video.fps, entities=frame.entities)
        for index, frame in enumerate(state.frames[2 * PAD : -PAD])
    ]
    return state.model_copy(update={"frames": frames})
