"""The findings that a state can carry, and the verdict that follows from them."""

from __future__ import annotations

from collections.abc import Iterable

from derender.geometry.rotation import Array, as_tuple
from derender.state.records import Finding, Quality

_MOST_SEVERE = 10.0

#: By code. {} takes the id of the entity, or another detail.
MESSAGES = {
    "no_entities": "Nothing was found. If there are things, point at each with a hint.",
    "no_stimulus": "This looks like a slide or a film, so no entities are given. derender is for "
    "rigid agents and objects that move under a still camera. To read it anyway, give its world.",
    "unexplained_detection": "Something was detected that no entity explains. "
    "Point at it with a hint if it is a thing, or ignore its region if it is not.",
    "unexplained_motion": "Something moves that no entity explains. "
    "Point at it with a hint if it is a thing, or ignore its region if it is not.",
    "unsupported_entity": "The picture does not bear out {}. "
    "Look at the overlay, and ignore its region if it is no thing.",
    "poor_outline": "The shape of {} does not match its outline. "
    "Look at the overlay; give your own id images if the outline is wrong.",
    "uncertain_depth": "The picture does not settle how far away {} is. "
    "Do not rely on its position or size.",
    "under_floor": "Part of {} comes out under the floor. "
    "Look at the overlay; unless it does sink, do not rely on its position.",
    "unusual_size": "{} comes out unlike the usual 0.2 m wide, so the camera may be wrong. "
    "Give the camera, or the world generic.",
    "hangs_in_air": "{} stays in the air without falling, and is reported so. "
    "Unless the video shows that, point at what carries it, or give its support.",
    "leaps_in_depth": "{} leaps towards the camera or away from it, and is reported so. "
    "Unless the video shows that, point at what carries it, or give its support or its size.",
    "rebounds_from_nothing": "{} rebounds where nothing was found, and is reported so. "
    "Unless the video shows that, point at what it hits, or say that it is an agent.",
    "uncertain_identity": "Where {} comes back into sight, it may be another thing. "
    "Look at the overlay, and name it before and after with hints.",
    "uncertain_role": "Whether {} is an agent, an object or an obstacle is a guess. "
    "Point at it with a hint, and give its role.",
    "uncertain_camera": "The picture does not settle the camera, so depths may be wrong. "
    "Give the camera or its focal length, or fit several videos with one camera.",
    "uncertain_world": "Whether this is 3D, or flat and seen from above or the side, is a guess. "
    "Give its world: generic for 3D, or above or side if it is flat.",
    "moving_camera": "The camera seems to move, and the fit assumes that it does not. "
    "Use a stretch of the video in which it is still.",
    "different_camera": "This does not seem to be from the camera of the other videos, so it has "
    "a camera, an origin and a scale of its own. Derender it apart from them.",
    "several_pictures": "The frame seems to hold several pictures, at {}. "
    "Pick one with --crop, or leave an inset out with --ignore.",
    "stretched_picture": "Things come out {}, so the picture may be stretched. "
    "Resize the video to its true shape, or give a camera with fx and fy.",
    "too_many_things": "More things were in view than are followed, and the rest are left out. "
    "Ignore the regions that do not matter.",
    "missing_frames": "In the folder, {}, so times and speeds after that are wrong. "
    "Restore them, or number the frames without a gap.",
    "no_agent": "The scene looks like one of AGENT's, but no agent was found. "
    "Point at it with a hint, and give its role.",
    "colors_guessed": "The video has no colour, so objects' labels are guesses "
    "and paths are less exact. Tell objects apart by their ids, and look at the overlay.",
    "not_fitted": "The boxes come from the networks alone, and their depth is rough. "
    "Use the scene fit for positions and sizes.",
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
