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
    camera, frames = scene.camera, range(scene.frame_count)
    timelines = [[body.pose(frame) for frame in frames] for body in scene.bodies]
    blockers = [
        (body, box, np.array([pose is box for pose in poses]))
        for body, poses in zip(scene.bodies, timelines, strict=True)
        if body.label >= OBSTACLE and not body.transparent
        for box in filter(None, set(poses))
    ]
    seen: list[Array] = []
    for body, poses in zip(scene.bodies, timelines, strict=True):
        probes = {pose: (pose or body.last).place(_PROBES) for pose in set(poses)}
        points = np.array([probes[pose] for pose in poses])
        pixels, rays = camera.project(points), points - camera.position
        clear: Array = np.all((pixels > 0) & (pixels < scene.size), axis=2)
        for other, box, rows in blockers:
            if other is not body:
                solids = [solid for _, solid in other.solids(box)]
                clear[rows] &= first_hit(solids, camera.position, rays[rows]) > 1
        seen.append((clear.sum(axis=1) > 0) | (body.color is None))
    return seen
