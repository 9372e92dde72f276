"""Parts of a state: a range of its frames, and a state for each of its scenes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derender.state.records import AnyState, Entity, Finding, FrameState, Quality, SceneRange

SEVERAL_CAMERAS = "the scenes have more than one camera: see `scenes`"


def renumbered(quality: Quality | None, number: Callable[[int], int | None]) -> Quality | None:
    """With each frame's new number, or None if it is gone. A finding with no frames left goes."""

    def moved(finding: Finding) -> Finding:
        frames = sorted({new for old in finding.frames if (new := number(old)) is not None})
        worst = None if finding.worst_frame is None else number(finding.worst_frame)
        box = None if worst is None and finding.worst_frame is not None else finding.box2d
        return finding.model_copy(update={"frames": frames, "worst_frame": worst, "box2d": box})

    if quality is None or not quality.findings:
        return quality
    left = [new for old in quality.findings if (new := moved(old)).frames or not old.frames]
    return quality.model_copy(
        update={"verdict": quality.verdict if left else "good", "findings": left}
    )


def _part(state: AnyState, start: int, stop: int, number: int, count: int) -> AnyState:
    frames = [
        frame.model_copy(
            update={"index": index, "time": round(frame.time - state.frames[start].time, 6)}
        )
        for index, frame in enumerate(state.frames[start:stop])
    ]
    place = {"start": (state.video.start or 0) + start, "scene": number, "scene_count": count}
    own = [scene for scene in state.scenes or () if scene.start == start]
    whole = {"start": 0, "stop": len(frames), "camera": None}
    camera = state.camera_at(start)
    return state.model_copy(
        update={
            "video": state.video.model_copy(update=place),
            "camera": camera,
            "world": state.world if camera == state.camera else None,  # It is the first scene's.
            "scenes": state.scenes and [scene.model_copy(update=whole) for scene in own],
            "quality": renumbered(
                state.quality, lambda n: n - start if start <= n < stop else None
            ),
            "warnings": [warning for warning in state.warnings if warning != SEVERAL_CAMERAS],
            "frames": frames,
        }
    )


def split_scenes(state: AnyState) -> list[AnyState]:
    """A state for each scene, whose frames and times count from 0. With no scene, it stays one."""
    ranges = [(scene.start, scene.stop) for scene in state.scenes or ()] or [(0, len(state.frames))]
    return [_part(state, *span, number, len(ranges)) for number, span in enumerate(ranges, 1)]


def joined_scenes(parts: Sequence[AnyState]) -> AnyState:
    """The frames of a video's states, each at its place in the video, and one empty frame."""
    entities: list[list[Entity]] = []
    scenes = []
    for part in parts:
        entities += [[]] * ((start := part.video.start or 0) - len(entities))
        entities += [frame.entities for frame in part.frames]
        for own in part.scenes or [SceneRange(start=0, stop=len(part.frames))]:
            camera = own.camera or part.camera
            scenes.append(SceneRange(start=start + own.start, stop=start + own.stop, camera=camera))
    frames = [
        FrameState(index=index, time=index / parts[0].video.fps, entities=own)
        for index, own in enumerate([*entities, []])
    ]
    return parts[0].model_copy(update={"frames": frames, "scenes": scenes})
