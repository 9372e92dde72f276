"""The findings that a state can carry, and the verdict that follows from them."""

from __future__ import annotations

from collections.abc import Iterable

from derender.geometry.rotation import Array, as_tuple
from derender.state.records import Finding, Quality

_MOST_SEVERE = 10.0

#: By code. {} takes the id of the entity, or another detail.
MESSAGES = {
    "no_entities": (
        "No entities were found. If the video shows any, point at each one with a hint."
    ),
    "no_stimulus": (
        "This looks like a slide or a live-action film, so no entities are reported. "
        "derender reads rigid agents and objects in front of a still camera. "
        "To read it anyway, pass --world."
    ),
    "unexplained_detection": (
        "Something was detected that no entity explains. "
        "If it is an agent, object or obstacle, point at it with a hint. "
        "Otherwise ignore its region."
    ),
    "unexplained_motion": (
        "Something moves that no entity explains. "
        "If it is an agent, object or obstacle, point at it with a hint. "
        "Otherwise ignore its region."
    ),
    "unsupported_entity": (
        "There is little evidence for {} in the video. "
        "Look at the overlay, and remove it if it is a false detection."
    ),
    "poor_outline": (
        "The shape of {} does not match its outline. "
        "Look at the overlay; give your own id images if the outline is wrong."
    ),
    "uncertain_depth": (
        "The distance from the camera to {} is uncertain. Do not rely on its position or size."
    ),
    "under_floor": (
        "Part of {} is placed under the floor. Look at the overlay. "
        "Unless it really sinks, do not rely on its position."
    ),
    "unusual_size": (
        "The width of {} is far from AGENT's 0.2 m, so the camera may be wrong. "
        "Pass --camera FILE or --world generic."
    ),
    "hangs_in_air": (
        "{} stays in the air without falling. "
        "If the video does not show that, point at what supports it, or give its support in a hint."
    ),
    "leaps_in_depth": (
        "{} suddenly jumps towards or away from the camera. "
        "If the video does not show that, point at what supports it, or give its support or size "
        "in a hint."
    ),
    "rebounds_from_nothing": (
        "{} rebounds where no obstacle was found. "
        "If the video does not show that, point at what it hits, or give it the role of an agent."
    ),
    "uncertain_identity": (
        "{} may be confused with another entity when it reappears. "
        "Look at the overlay, and use hints to name it before and after it is hidden."
    ),
    "uncertain_role": (
        "It is uncertain whether {} is an agent, an object or an obstacle. "
        "Point at it with a hint, and give its role."
    ),
    "uncertain_camera": (
        "The camera is uncertain, so depths may be wrong. "
        "Give the camera or its focal length, or fit several videos with one camera."
    ),
    "uncertain_world": (
        "It is uncertain whether the scene is 3D or flat, or from where a flat scene is seen. "
        "Pass --world generic for 3D, or --world above or --world side for a flat scene."
    ),
    "moving_camera": (
        "The camera seems to move, and the fit assumes that it does not. "
        "Use a stretch of the video in which it is still."
    ),
    "different_camera": (
        "This scene does not match the other videos' camera, so it has its own camera, origin and "
        "scale. Derender it separately."
    ),
    "several_pictures": (
        "The frame seems to hold several pictures, at {}. "
        "Pick one with --crop, or leave an inset out with --ignore."
    ),
    "stretched_picture": (
        "Entities appear {}, so the picture may be stretched. "
        "Resize the video to its true aspect ratio, or give a camera with fx and fy."
    ),
    "too_many_things": (
        "More things were in view than can be tracked, and the rest are left out. "
        "Ignore the regions that do not matter."
    ),
    "missing_frames": (
        "In the folder, {}, so times and speeds after that are wrong. "
        "Restore them, or number the frames without a gap."
    ),
    "no_agent": (
        "The scene looks like one of AGENT's, but no agent was found. "
        "Point at it with a hint, and give its role."
    ),
    "colors_guessed": (
        "The video has no colour, so objects' labels are guesses and paths are less exact. "
        "Tell objects apart by their ids, and look at the overlay."
    ),
    "not_fitted": (
        "The boxes come from the networks alone, and their depth is rough. "
        "Use the scene fit for positions and sizes."
    ),
}


def finding(
    code: str,
    frames: Iterable[int],
    severity: float = 1.0,
    entity: str | None = None,
    worst_frame: int | None = None,
    box: Array | None = None,
    detail: str = "",
) -> Finding:
    numbers = [int(frame) for frame in frames]
    return Finding(
        code=code,
        message=MESSAGES[code].format(detail or entity),
        frames=numbers,
        severity=round(min(max(severity, 1), _MOST_SEVERE), 2),
        worst_frame=numbers[len(numbers) // 2] if worst_frame is None else int(worst_frame),
        box2d=None if box is None else as_tuple(box, 1),
        entity=entity,
    )


def quality_of(findings: Iterable[Finding]) -> Quality:
    """Findings of one code about one entity become one."""
    merged: dict[tuple[str, str | None], Finding] = {}
    for own in sorted(findings, key=lambda own: -(own.severity or 1)):
        worst = merged.get((own.code, own.entity), own)
        frames = sorted({*worst.frames, *own.frames})
        merged[own.code, own.entity] = worst.model_copy(update={"frames": frames})
    return Quality(verdict="check" if merged else "good", findings=list(merged.values()))
