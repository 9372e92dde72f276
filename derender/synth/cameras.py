"""Cameras for generated scenes: AGENT's rigs, near misses of them, crops, and free ones."""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from derender.geometry import Camera
from derender.geometry.camera import focal_length
from derender.geometry.rigs import Rig
from derender.geometry.rotation import Array

CAMERA_MODES = ("rig", "off", "crop", "free")  # Those that randomized scenes draw from.


def sample_camera(
    rng: Generator, mode: str, rig: Rig, size: tuple[int, int], middle: Array
) -> Camera:
    """`middle` is the point on the ground that a free camera looks at.

    "off" is 2 degrees or 20 cm from the rig; never along x, which no image of a bare wall shows.
    "near" is 0.2 to 1 degree or 1 to 5 cm from it, along any one axis.
    """
    if mode == "rig":
        return rig.camera(size)
    if mode == "off":
        change = np.zeros(6)
        axis = rng.integers(1, 6)
        change[axis] = rng.choice((-1, 1)) * (0.2 if axis < 3 else 2.0)
        return Camera.from_euler(rig.position + change[:3], rig.euler + change[3:], size)
    if mode == "near":
        axis = rng.integers(6)
        change = np.eye(6)[axis] * rng.choice((-1, 1)) * rng.uniform(1, 5)
        change *= 0.01 if axis < 3 else 0.2
        return Camera.from_euler(rig.position + change[:3], rig.euler + change[3:], size)
    if mode == "crop":
        zoom = rng.uniform(1.05, 1.7)
        left, top = rng.uniform(0.15, 0.85, 2) * size * (1 - 1 / zoom)
        return rig.camera(size).window(left, top * 0.8, zoom)
    field_of_view = rng.uniform(42, 64)
    distance = rng.uniform(1.9, 2.5) / math.tan(math.radians(field_of_view / 2))
    heading, pitch = 180 + rng.uniform(-38, 38), rng.uniform(13, 34)
    aim = Camera.from_euler((0, 0, 0), (pitch, heading, 0), size).world_from_camera[:, 2]
    position = middle + rng.normal(0, 0.08, 3) + (0, 0.2, 0) - aim * distance
    focal = focal_length(size[0], field_of_view)
    return Camera.from_euler(position, (pitch, heading, rng.normal(0, 0.7)), size, focal)
