"""Which bodies the camera can see, judged from their boxes alone."""

from __future__ import annotations

import numpy as np

from derender.geometry.box import UNIT_CORNERS, first_hit
from derender.geometry.rotation import Array
from derender.state.labels import OBSTACLE
from derender.synth.scene import Scene

_PROBES = np.concatenate([0.75 * UNIT_CORNERS, 0.45 * np.eye(3), [(0, 0.49, 0)]])


def sightlines(scene: Scene) -> list[Array]:
    """For each body, whether any of some points in it is in plain view, frame by frame."""
    camera, frames = scene.camera, np.arange(scene.frame_count)
    steps = [(frames - body.start).clip(0, len(body.poses) - 1) for body in scene.bodies]
    seen: list[Array] = []
    for body, own in zip(scene.bodies, steps, strict=True):
        points = np.array([pose.place(_PROBES) for pose in body.poses])[own]
        pixels, rays = camera.project(points), points - camera.position
        clear: Array = np.all((pixels > 0) & (pixels < scene.size), axis=2)
        for other in scene.bodies:
            if other is not body and other.label >= OBSTACLE and not other.transparent:
                poses = [other.pose(frame) for frame in range(scene.frame_count)]
                for box in filter(None, set(poses)):
                    rows = np.array([pose is box for pose in poses])
                    clear[rows] &= first_hit([box], camera.position, rays[rows]) > 1
        seen.append((clear.sum(axis=1) > 0) | (body.color is None))
    return seen
