"""The frames that AGENT's scene_c.mp4 has beyond those of its state_info.json."""

from __future__ import annotations

from derender.state.records import AnyState, FrameState, StateRecord
from derender.state.scenes import renumbered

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
    # The padding repeats the first and the last frame, so what is doubted there is doubted in them.
    quality = renumbered(state.quality, lambda n: min(max(n - 2 * PAD, 0), len(frames) - 1))
    video = state.video.model_copy(update={"start": 2 * PAD}) if state.video.path else state.video
    changes = {"frames": frames, "scenes": state.scenes and scenes, "quality": quality}
    return state.model_copy(update=changes | {"video": video})
