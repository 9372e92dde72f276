"""From fitted shapes and motions to bodies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.body import Body, Support
from derender.fit.model import box_of
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reconstruct.motions.structures import StructurePath
from derender.reconstruct.motions.trajectory import Trajectory
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.templates import TEMPLATES
from derender.state.labels import OBSTACLE, OCCLUDER
from derender.track.types import Track

_BOARD = 0.25  # A screen that stands still is thinner than this share of its height.
_THIN = 0.05  # Hardly any wall is thinner than this share of its middle side.
_PLATFORM = 0.56  # Metres. A block that is this wide both ways is a platform.


def as_obstacle(track: Track, box: Box) -> tuple[str, int]:
    """The name and the label of a single box that is no agent and no object."""
    is_board = track.moves or track.cutout or box.size.min() < _BOARD * box.size[1]
    is_thin = box.size.min() < _THIN * np.median(box.size) and not track.cutout
    if is_board and track.screen_vote > track.structure_vote * (0.1 if is_thin else 0.5):
        return "occluder{}", OCCLUDER
    is_platform = box.size[::2].min() > _PLATFORM and not track.cutout
    return "ramp_platform{}" if is_platform else "barrier{}", OBSTACLE


def _poses(frames: Array, rest: Box) -> list[Box | None]:
    """Frames that repeat share a box."""
    poses: list[Box | None] = []
    resting = np.abs(frames - rest.frame).max(axis=(1, 2)) < 1e-5
    for number, frame in enumerate(frames):
        repeats = number and (frame == frames[number - 1]).all()
        poses.append(rest if resting[number] else poses[-1] if repeats else box_of(frame))
    return poses


def _moved(body: Body, motion: StructurePath, row: int, frame: int) -> Body:
    """A hinged board rests as it is in `frame`."""
    hinged = motion.kind == "hinge"
    rest = box_of(motion.frames[frame, row]) if hinged else body.rest
    poses = _poses(motion.frames[:, row], rest)
    supports: list[Support] = [
        "air" if motion.kind == "lift" and pose is not rest else "floor" for pose in poses
    ]
    sigmas, poor = motion.sigmas[:, row], body.poor and not hinged
    return replace(body, poses=poses, rest=rest, sigmas=sigmas, supports=supports, poor=poor)


def structure_bodies(
    track: Track, structures: Sequence[Structure], motion: StructurePath | None = None
) -> list[Body]:
    """One for each box."""
    bodies = []
    for structure in structures:
        template = TEMPLATES[structure.kind]
        for number, box in enumerate(structure.boxes):
            name, label = as_obstacle(track, box)
            piece = structure.pieces[number] if structure.pieces else number
            shape = template.shapes[piece % len(template.shapes)]
            if template.names:
                name, label = template.names[piece % len(template.names)], OBSTACLE
            body = Body.of(track, shape, [box], box, structure.sigmas[[number]], supports=["floor"])
            body = replace(body, name=name, label=label, transparent=structure.transparent)
            bodies.append(replace(body, poor=structure.poor))
    if motion:
        return [_moved(body, motion, row, track.crop_frame) for row, body in enumerate(bodies)]
    return bodies


def solid_body(track: Track, trajectory: Trajectory) -> Body:
    start, boxes = (
        trajectory.sightings.start,
        list(map(box_of, solids.build(trajectory.poses)[:, 0])),
    )
    rest = boxes[int(np.clip(track.crop_frame - start, 0, len(boxes) - 1))]
    return Body.of(
        track,
        trajectory.shape,
        boxes,
        rest,
        trajectory.sigmas,
        start=start,
        supports=trajectory.supports,
        poor=trajectory.poor,
    )
