"""The camera and the ground of a video, from the evidence and if need be the head."""

from __future__ import annotations

import numpy as np

from derender.framewise import read_images
from derender.geometry import Camera
from derender.geometry.rigs import PIT_CAMERA_LIFT, PIT_GROUND
from derender.geometry.rotation import Array
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.solve import cameras, lines
from derender.solve.agent_shape import standing_height
from derender.solve.evidence import Evidence


def usual_camera(size: tuple[int, int]) -> Camera:
    """The estimate when there is nothing to go by."""
    return Camera.from_euler((0, 1.5, 1), (20, 180, 0), size, source="estimate")


def ground_under(camera: Camera, evidence: Evidence) -> float:
    """The floor, or the top of a pit's slabs: whichever gives the agent a usual size."""
    height = camera.position[1]
    if height < PIT_GROUND + 0.5:
        return 0.0
    if not evidence.glimpses:
        return PIT_GROUND * (height > PIT_CAMERA_LIFT + 0.9)
    above = max(standing_height(camera, evidence.glimpses), 0.1)
    return min((0.0, PIT_GROUND), key=lambda ground: abs(np.log((height - ground) / above)))


def _estimate(
    evidence: Evidence, networks: Networks, feet: list[Array], ends: Array
) -> tuple[Camera, float]:
    size = evidence.size
    outputs = np.concatenate([r.outputs for r in read_images(networks, evidence.stills)])
    guess = decode_camera(outputs, size, rigs=False) if len(outputs) else usual_camera(size)
    camera = cameras.orient(guess, feet, ends, evidence.room.image)
    height = standing_height(camera, evidence.glimpses) if evidence.glimpses else 0
    height = height if height > 0.3 else 1.5
    pit = any(track.like_floor and track.footprint.mean() > 0.05 for track in evidence.plates)
    ground = PIT_GROUND * (pit or guess.position[1] - height > PIT_GROUND * 0.7)
    return cameras.place(camera, height, ground, feet), ground


def choose_camera(
    evidence: Evidence, networks: Networks, rigs: bool
) -> tuple[Camera, float, list[Array]]:
    """The camera, the height of the ground, and where the back wall's foot may be."""
    feet = lines.wall_feet(evidence.room)
    ends = lines.segments(evidence.room.image, evidence.rounded)
    if rigs and (rig := cameras.find_rig(feet, ends, evidence.size)):
        return rig.camera(evidence.size), rig.ground, feet
    return *_estimate(evidence, networks, feet, ends), feet
