"""AGENT as a world: tight priors, pits, walls that float or leave the picture, and its names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.fit.body import Body
from derender.fit.camera import FOCAL, HEADING, PITCH, CameraModel
from derender.fit.outline import DIAMOND
from derender.geometry import Box, Camera
from derender.geometry.camera import focal_length
from derender.geometry.rigs import BACK_WALL_Z, RIGS
from derender.geometry.rotation import Array
from derender.geometry.structures import OCCLUDER_DISTANCE, OCCLUDER_THICKNESS, SLOPE_THICKNESS
from derender.state.labels import AGENT, OBSTACLE, OBSTACLE_COLOR, OCCLUDER
from derender.track.outlines import middles
from derender.track.types import Observations, Track
from derender.worlds.agent.floating import afloat
from derender.worlds.agent.pits import fit_pits
from derender.worlds.agent.scale import oversize
from derender.worlds.agent.walls import reach_out_of_view
from derender.worlds.generic import World
from derender.worlds.priors import USUAL_WIDTH, Form, Priors, Usual

_NEAR_A_RIG = 3.0  # Degrees.
_ODD_BOX = Form("cube", Usual(1.0, 0.6), oblong=0.7, cost=7.0)
_GOALS = (
    Form("cube", Usual(1.0, 0.06)),
    Form("sphere", Usual(1.0, 0.03)),
    Form("cone", Usual(1.0, 0.12)),
    Form("cylinder", Usual(1.0, 0.12)),
    Form("pyramid", Usual(0.95, 0.12)),
    Form("octahedron", Usual(1.5, 0.12)),
    Form(DIAMOND, Usual(1.5, 0.12)),
    Form("bowl", Usual(0.5, 0.12)),
    _ODD_BOX,
    Form("other", Usual(0.9, 0.6), oblong=0.45, cost=10.0),
)
_AGENTS = (
    Form("cube"),
    Form("sphere"),
    Form("cone", Usual(1.2, 0.15)),
    Form("cylinder", Usual(1.2, 0.4), cost=8.0),
)


def _resting_at(body: Body, box: Box, doubt: Array) -> Body:
    """With another resting box. Its other poses keep their places in the picture."""
    scale = box.size[1] / body.rest.size[1]
    poses = {
        pose: box if pose is body.rest else box.moved(scale * (pose.center - body.rest.center))
        for pose in body.poses
        if pose
    }
    return replace(
        body,
        rest=box,
        poses=[pose and poses[pose] for pose in body.poses],
        sigmas=body.sigmas + doubt,
    )


def _standing(scene: Observations, camera: Camera) -> tuple[Array, float]:
    """Roughly where the agent and the goals first are; and the agent's z, which is its lane."""
    cast = sorted((t for t in scene.tracks if not t.is_structure), key=lambda t: -t.agent_vote)
    pixels = [middles(track.outlines[track.rows[track.seen.argmax()]])[0] for track in cast]
    places = camera.cast(np.reshape(pixels, (-1, 2)), USUAL_WIDTH / 2)
    return places, places[0, 2] if cast and cast[0].agent_vote > 0.3 else -np.inf


@dataclass(frozen=True)
class AgentWorld(World):
    """`place` is the x and z of the camera in AGENT's room, if that is known."""

    ground: float = 0.0
    place: tuple[float, float] | None = None

    name = "agent"
    priors = Priors(
        objects=_GOALS,
        agents=_AGENTS,
        object_spread=0.15,
        agent_spread=0.1,
        turned_object=2.0,
        turned_obstacle=5.0,
        separate=5.0,
        slope_length=Usual(1.0, 0.15),
        slope_thickness=Usual(SLOPE_THICKNESS, 0.004),
        platform_oblong=0.15,
        doorway=Usual(0.7, 0.08),
        clearance=Usual(0.7, 0.04),
        screen_thickness=Usual(OCCLUDER_THICKNESS, 0.03),
        screen_heading=0.02,
        screen_distance=OCCLUDER_DISTANCE,
        absent=("prism",),
        lifts_walls=True,
        wall_color=OBSTACLE_COLOR,
    )

    def usual_cameras(
        self, camera: CameraModel, size: tuple[int, int]
    ) -> list[tuple[list[int], Array]]:
        """A cropped picture still has a rig's direction; and a rig that is moved has its camera."""
        ways = np.array([(rig.euler[0], rig.euler[1] % 360) for rig in RIGS.values()])
        way = ways[np.abs(ways - camera.values[[PITCH, HEADING]]).max(axis=1).argmin()]
        if np.abs(way - camera.values[[PITCH, HEADING]]).max() > _NEAR_A_RIG:
            return []
        return [([PITCH, HEADING], way), ([FOCAL], np.log([focal_length(size[0])]))]

    def origin(self, scene: Observations, camera: Camera, places: Array) -> Array:
        """The back wall goes where AGENT's is. Nothing shows x: it is that of a like rig."""
        if self.place:
            return np.array(self.place)
        x, z = super().origin(scene, camera, places)
        for rig in RIGS.values():
            if abs((camera.euler[1] - rig.euler[1] + 180) % 360 - 180) < 5:
                x = rig.position[0]
        for foot in scene.lines.feet[:1]:
            (x0, _, z0), (x1, _, z1) = camera.cast(foot, 0)
            if abs(z1 - z0) < 0.1 * abs(x1 - x0) and abs(z0) < 30:
                z = BACK_WALL_Z - (z0 + z1) / 2
        return np.array([x, z])

    def is_ground(self, track: Track) -> bool:
        looks_it = track.floorlike and track.is_structure
        return bool(self.ground and looks_it and not track.is_pointed_at)

    def ground_bodies(self, scene: Observations, model: CameraModel) -> list[Body]:
        """A pit's slabs and bridges."""
        if not self.ground:
            return []
        camera = model.pinhole
        standing, _ = _standing(scene, camera)
        places, origin = standing[:, 0], self.origin(scene, camera, standing)
        shift = np.insert(origin, 1, 0)
        placed = camera.model_copy(update={"position": tuple(camera.position + shift)})
        two_goals = bool(abs(camera.euler[1] % 360 - 180) < 5) if self.place else len(places) > 2
        sigma = (
            np.array([[0.6, 0.1, 1.0]])
            * np.linalg.norm(placed.position - np.array([0, 0, -3]))
            / camera.fx
        )
        pieces = [t.outline for t in scene.tracks if t.is_structure and t.floorlike] + [
            *scene.slabs
        ]
        slabs = [
            (name, box.moved(-shift))
            for name, box in fit_pits(
                scene.background, placed, places + origin[0], two_goals, pieces
            )
        ]
        return [
            Body(
                name,
                OBSTACLE,
                "cube",
                None,
                [box],
                rest=box,
                sigmas=sigma * (1, 1, 5 if "bridge" in name else 1),
            )
            for name, box in slabs
        ]

    def completed(self, scene: Observations, camera: CameraModel, bodies: list[Body]) -> list[Body]:
        poses = (pose for body in bodies for pose in body.poses[1:] if pose)
        if bodies[0].label != OBSTACLE or any(pose.world_from_box[1, 1] < 0.99 for pose in poses):
            return bodies  # A screen, or what swings, is no wall of AGENT's.
        pinhole, done = camera.pinhole, []
        standing, lane = _standing(scene, pinhole)
        back = BACK_WALL_Z - self.origin(scene, pinhole, standing)[1] if self.place else -np.inf
        if len(bodies) == 1 and (lifted := afloat(bodies[0].rest, scene.background, pinhole, back)):
            body = _resting_at(bodies[0], lifted, 0.04 * np.abs(lifted.center - pinhole.position))
            bodies = [replace(body, name="barrier{}", supports=["air"])]
        far = min(body.rest.corners[:, 2].min() for body in bodies)
        for body in bodies:
            end = far if "barrier" in body.name else None
            if (
                box := reach_out_of_view(body.rest, pinhole, scene.size, lane, end)
            ) is not body.rest:
                body = _resting_at(body, box, np.abs(box.center - body.rest.center) / 2)
            done.append(body)
        return done

    def agents_among(self, odds: Array, votes: Array) -> Array:
        """There is one, unless none looks like it or others plainly are agents too."""
        likeliest = odds == odds.max(initial=-np.inf)
        return (likeliest & ((odds > 0) | (votes > 0.3))) | (odds > 2.3 * (votes < 0.9))

    def oversize(self, bodies: Sequence[Body]) -> float:
        return oversize(bodies, self.priors)

    def names(self, bodies: Sequence[Body]) -> list[str]:
        """With two goals, _1 is on the side of +x and _2 on the other."""
        goals = [body.rest.center[0] for body in bodies if body.label < AGENT]
        if len(goals) != 2:
            return super().names(bodies)
        names = dict(zip(bodies, super().names(bodies), strict=True))
        sided = [body for body in bodies if body.label not in (AGENT, OCCLUDER)]
        taken, uses = set(), Counter[str]()
        for body in sorted(sided, key=lambda body: -body.rest.center[0]):
            middle = np.mean(
                [
                    o.rest.center[0]
                    for o in sided
                    if o is body or (o.track and o.track is body.track)
                ]
            )
            name = body.name.format("_1" if middle >= np.mean(goals) else "_2")
            while name in taken:
                uses[body.name] += 1
                name = body.name.format(f"_{uses[body.name]}")
            names[body] = name
            taken.add(name)
        return list(names.values())
