"""Motion blur: a scene at the instants for which the shutter is open."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from derender.geometry import Box
from derender.geometry.camera import NEAR
from derender.synth.scene import Body, Scene

_STEP = 2.0  # Pixels that a thing may move between instants, as a share of 420 px across.
_MOST_INSTANTS = 7


def _pose_at(body: Body, frame: int, offset: float) -> Box | None:
    """Its pose at less than a frame before or after `frame`."""
    box, other = body.pose(frame), body.pose(frame + (1 if offset > 0 else -1))
    if box is None or other is None or other is box:
        return box
    share = abs(offset)
    turn = Rotation.from_matrix(other.world_from_box @ box.world_from_box.T) ** share
    center, size = box.center + share * (other.center - box.center), box.size
    return Box(center, size + share * (other.size - size), turn.as_matrix() @ box.world_from_box)


def _streak(scene: Scene, body: Body, frame: int) -> float:
    """The pixels that its fastest corner crosses while the shutter is open."""
    box, longest = body.pose(frame), 0.0
    for other in (body.pose(frame - 1), body.pose(frame + 1)):
        if box and other and other is not box:
            corners = np.array([box.corners, other.corners])
            if scene.camera.to_camera(corners)[..., 2].min() > NEAR:
                pixels = scene.camera.project(corners).clip(0, scene.size)
                longest = max(longest, np.linalg.norm(pixels[1] - pixels[0], axis=1).max())
    return scene.shutter * longest


def exposure(scene: Scene, frame: int) -> list[Scene]:
    """Still scenes whose mean is this frame; none if nothing is fast enough to blur."""
    if not scene.shutter:
        return []
    streak = max(_streak(scene, body, frame) for body in scene.bodies)
    count = min(math.ceil(streak / (_STEP * max(scene.size[0] / 420, 1))), _MOST_INSTANTS)
    if count < 2:
        return []
    offsets = scene.shutter * ((np.arange(count) + 0.5) / count - 0.5)
    stills = (
        [replace(body, poses=[_pose_at(body, frame, offset)], start=0) for body in scene.bodies]
        for offset in offsets
    )
    return [replace(scene, bodies=bodies) for bodies in stills]
