"""The bodies of a flat animation. Its camera is a convention, so there is no depth to fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from derender.fit.body import Body, Support
from derender.fit.camera import CameraModel
from derender.geometry import Box
from derender.geometry.camera import PartialCamera
from derender.geometry.flat import Plane, Rectangle
from derender.geometry.rotation import Array
from derender.reconstruct.camera.viewpoint import Viewpoint
from derender.reconstruct.hypothesis import Hypothesis, Motion
from derender.reconstruct.loop import SceneFit
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.roles import obstacle_odds
from derender.track.types import Observations, Track
from derender.worlds import WorldName
from derender.worlds.flat import FlatWorld, plane_of

_SIGMA = 0.5  # Pixels.
_TOUCHING = 0.08  # Of a thing's height, and a pixel more.


def flat_viewpoint(scene: Observations, name: WorldName) -> Viewpoint:
    world = FlatWorld(plane_of(scene, name))
    camera = world.plane.camera
    return Viewpoint(
        CameraModel.of(camera), world, "convention", PartialCamera.of(camera), np.zeros((7, 7))
    )


def _body(plane: Plane, track: Track, category: str) -> Body:
    """In the fit's frame, where the camera stands over the origin."""
    assert track.cutout
    shift, seen = -np.multiply(plane.camera.position, (1, 0, 1)), np.flatnonzero(track.seen)
    box_of = cache(lambda *values: plane.box(Rectangle(*values), category).moved(shift))
    rectangles = track.cutout.rectangles[seen[0] : seen[-1] + 1]
    if not track.moves and not np.ptp(rectangles[:, 2:4], axis=0).any():
        rectangles = np.median(rectangles, axis=0, keepdims=True)
    poses = [box_of(*each) for each in rectangles.round(2).tolist()]
    rest, sigmas = poses[len(poses) // 2], np.full((1, 3), _SIGMA * plane.metres)
    body = Body.of(track, track.cutout.shape, poses, rest, sigmas, start=int(seen[0]))
    return replace(body, supports=["floor"], headings=rectangles[:, 4])


def _supports(body: Body, bodies: Sequence[Body], metres: float) -> list[Support]:
    """In a side view: the floor, the top of a body under it, or the air."""
    assert body.track
    bounds = cache(lambda box: (box.corners.min(axis=0), box.corners.max(axis=0)))

    def support(box: Box, frame: int) -> Support:
        (left, foot, _), (right, top, _) = bounds(box)
        foot = box.center[1] - box.size[1] / 2 if body.shape == "sphere" else foot
        reach = _TOUCHING * (top - foot) + metres
        others = (other.pose(frame) for other in bodies if other is not body)
        under: list[Support] = [
            each
            for each in others
            if each and abs(bounds(each)[1][1] - foot) < reach
            if bounds(each)[0][0] < right and left < bounds(each)[1][0]
        ]
        return "floor" if foot < reach else next(iter(under), "air")

    return [support(box, body.start + n) for n, box in enumerate(body.poses) if box]


def _is_floor(plane: Plane, track: Track) -> bool:
    top: Array = track.outline[:, 1].min()
    return bool(plane.floor and top > plane.floor - 2 and not (track.moves or track.is_pointed_at))


def _is_sky(body: Body, bodies: Sequence[Body]) -> bool:
    """A sun or a cloud: it hangs still, well above all that moves."""
    assert body.track
    moving = [other for other in bodies if len(other.poses) > 1]
    tops = [box.center[1] + box.size[1] for other in moving for box in other.poses if box]
    is_aloft = body.supports == ["air"] and body.rest.corners[:, 1].min() > max(
        tops, default=np.inf
    )
    return is_aloft and body.track.structure_vote <= 0.5 and not body.track.is_pointed_at


def fit_flat(scene: Observations, viewpoint: Viewpoint) -> SceneFit:
    assert isinstance(viewpoint.world, FlatWorld)
    plane, fit = viewpoint.world.plane, dict[Track, Hypothesis]()
    for track in (track for track in scene.tracks if not _is_floor(plane, track)):
        motion: Motion = "planar" if track.moves else "still"
        fit[track] = Hypothesis(track, [_body(plane, track, "goal")], motion)
        if obstacle_odds(fit[track]) > 0:
            category = "occluder" if track.screen_vote > track.structure_vote / 2 else "obstacle"
            fit[track] = replace(fit[track], bodies=[_body(plane, track, category)])
    if plane.floor is not None:
        bodies = [hypothesis.bodies[0] for hypothesis in fit.values()]
        for track, body in zip(fit, bodies, strict=True):
            standing = replace(body, supports=_supports(body, bodies, plane.metres))
            fit[track] = replace(fit[track], bodies=[] if _is_sky(standing, bodies) else [standing])
    return SceneFit(Proposer(scene, viewpoint.camera, viewpoint.world), fit, [])
