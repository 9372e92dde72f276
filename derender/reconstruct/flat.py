"""The bodies of a flat animation. Its camera is a convention, so there is no depth to fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import shapely
from shapely.affinity import translate

from derender.fit.body import Body, Support
from derender.fit.camera import CameraModel
from derender.geometry.camera import PartialCamera
from derender.geometry.flat import Plane, Rectangle
from derender.geometry.rotation import Array
from derender.reconstruct.camera.viewpoint import Viewpoint
from derender.reconstruct.hypothesis import Hypothesis, Motion
from derender.reconstruct.loop import SceneFit
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.roles import obstacle_odds
from derender.track.flat.courses import IN_SIGHT
from derender.track.outlines import areas
from derender.track.types import Observations, Track
from derender.worlds import WorldName
from derender.worlds.flat import FlatWorld, flat_world

_SIGMA = 0.5  # Pixels.
_TOUCHING = 0.06  # The gap at which things touch, as a share of the upper one's width.


def flat_viewpoint(scene: Observations, name: WorldName) -> Viewpoint:
    world = flat_world(scene, name)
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


def _silhouettes(track: Track) -> list[shapely.Geometry]:
    """For each frame, its outline in pixels; or its rectangle, while it is mostly hidden."""
    assert track.cutout
    sizes = areas(track.outlines)
    in_sight = track.seen & (sizes > IN_SIGHT * np.median(sizes))[track.rows]
    traced = [
        shapely.union_all([shapely.Polygon(each).buffer(0) for each in polygons if len(each) > 2])
        for polygons in track.contours
    ]
    return [
        traced[row] if shows and traced[row].area else shapely.Polygon(Rectangle(*box).corners)
        for row, shows, box in zip(track.rows, in_sight, track.cutout.rectangles, strict=True)
    ]


def _reach(shape: shapely.Geometry) -> float:
    return _TOUCHING * shape.convex_hull.area**0.5 + 1.5


def _rests_on(upper: shapely.Geometry, lower: shapely.Geometry) -> bool:
    """Whether a small step down would take it further into the other than a step up would."""
    if not upper.dwithin(lower, reach := _reach(upper)):
        return False
    down, up = (translate(upper, 0, way).intersection(lower).area for way in (reach, -reach))
    return bool(down > 2 * up)


def _supports(bodies: dict[Track, Body], floor: float) -> dict[Track, list[Support]]:
    """In a side view, what carries each body in each frame: the floor, another body, or the air.

    A body carries others only if it is carried itself or is fixed, so things that touch as they
    fall are in the air. A screen carries nothing.
    """
    shapes, rests_on = {track: _silhouettes(track) for track in bodies}, cache(_rests_on)
    supports: dict[Track, list[Support]] = {track: [] for track in bodies}
    for frame in range(max((len(track.rows) for track in bodies), default=0)):
        there = {t: shapes[t][frame] for t, body in bodies.items() if body.pose(frame)}
        found: dict[Track, Support] = {
            t: "floor" for t, shape in there.items() if floor - shape.bounds[3] < _reach(shape)
        }
        firm = [t for t in there if t in found or not t.moves or t.is_structure]
        for lower in firm:  # The list grows as bodies are found to be carried.
            for upper in (t for t in there if t is not lower and t not in found):
                if lower.screen_vote <= 0.5 and rests_on(there[upper], there[lower]):
                    found[upper] = bodies[lower].pose(frame)
                    firm += [upper] * (upper not in firm)
        for track, shape in there.items():
            # In a painted landscape, what stands still a little above the floor is farther back.
            _, top, _, foot = shape.bounds
            stands = not track.moves and not track.is_structure and floor - foot < foot - top
            supports[track].append(found.get(track, "floor" if stands else "air"))
    return {track: own[: len(bodies[track].poses)] for track, own in supports.items()}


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
    return is_aloft and not body.track.is_structure and not body.track.is_pointed_at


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
        bodies = {track: hypothesis.bodies[0] for track, hypothesis in fit.items()}
        for track, supports in _supports(bodies, plane.floor).items():
            standing = replace(bodies[track], supports=supports)
            fit[track] = replace(
                fit[track], bodies=[] if _is_sky(standing, [*bodies.values()]) else [standing]
            )
    return SceneFit(Proposer(scene, viewpoint.camera, viewpoint.world), fit, [])
