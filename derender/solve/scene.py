"""The whole fit, from a video to a camera and each frame's entities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from derender.framewise import read_images
from derender.geometry import Camera
from derender.geometry.rigs import PIT_CAMERA_LIFT, PIT_GROUND
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.solve import cameras, lines
from derender.solve.agent import Motion, fit_agent, standing_height
from derender.solve.assemble import Assembler, join_moved_goals, name_boxes
from derender.solve.bodies import Body
from derender.solve.contact import surfaces_of
from derender.solve.doubts import doubts
from derender.solve.edges import cut_by_boxes
from derender.solve.events import time_bodies
from derender.solve.evidence import Evidence, gather
from derender.solve.goals import fit_goal
from derender.solve.obstacles import fit_obstacle
from derender.solve.occluders import fit_occluder
from derender.solve.pits import fit_pits
from derender.solve.scale import oversize
from derender.solve.scan import Footage, Scan, scan_video
from derender.solve.solids import USUAL_WIDTH
from derender.solve.tracks import find_cast
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER


@dataclass(frozen=True)
class Scene:
    camera: Camera
    times: list[float]
    entities: list[list[Entity]]
    warnings: list[str]


def _ground_under(camera: Camera, evidence: Evidence) -> float:
    """The floor, or the top of a pit's slabs: whichever gives the agent a usual size."""
    height = camera.position[1]
    if height < PIT_GROUND + 0.5:
        return 0.0
    if not evidence.glimpses:
        return PIT_GROUND * (height > PIT_CAMERA_LIFT + 0.9)
    above = max(standing_height(camera, evidence.glimpses), 0.1)
    return min((0.0, PIT_GROUND), key=lambda ground: abs(np.log((height - ground) / above)))


def _estimate(
    evidence: Evidence, networks: Networks, feet: list, ends: np.ndarray
) -> tuple[Camera, float]:
    size = evidence.size
    outputs = np.concatenate([r.outputs for r in read_images(networks, evidence.stills)])
    guess = Camera.from_euler((0, 1.5, 1), (20, 180, 0), size)
    guess = decode_camera(outputs, size, rigs=False) if len(outputs) else guess
    camera = cameras.orient(guess, feet, ends, evidence.room.image)
    height = standing_height(camera, evidence.glimpses) if evidence.glimpses else 0
    height = height if height > 0.3 else 1.5
    pit = any(track.like_floor and track.footprint.mean() > 0.05 for track in evidence.plates)
    ground = PIT_GROUND * (pit or guess.position[1] - height > PIT_GROUND * 0.7)
    return cameras.place(camera, height, ground, feet), ground


def _fit_bodies(evidence: Evidence, camera: Camera, ground: float, snap: bool) -> list[Body]:
    starts = [glimpse.outline[:, :2].mean(axis=0) for glimpse in evidence.glimpses.values()][:1]
    standing = camera.cast(np.reshape(starts, (-1, 2)), ground + USUAL_WIDTH / 2)
    lane = standing[0, 2] if len(standing) else -np.inf
    found: list[Body | None] = []
    for track, plate in evidence.plates.items():
        if track.kind == OCCLUDER:
            found.append(fit_occluder(track, plate, camera, ground, snap))
        elif track.kind == OBSTACLE and not (
            track.like_floor and (ground or track.footprint.mean() > 0.1)
        ):
            found.append(fit_obstacle(track, plate, evidence.room, camera, ground, lane, snap))
    # What is detected once or twice and fits no shape is a shadow, or a wall in mid-air.
    obstacles = [
        body
        for body in found
        if body
        and body.track
        and not (body.poor and len(body.track.rows) <= 2 < len(body.track.presence))
    ]
    goals = []
    for track, plate in evidence.plates.items():
        if track.kind == AGENT:
            there = [b for b in obstacles if b.track and set(track.clearest) & set(b.track.rows)]
            boxes = [box for body in there for box in body.boxes]
            goals.append(fit_goal(track, plate, camera, ground, boxes, snap))
    bodies = [body for body in goals if body] + obstacles
    if ground:
        places = [body.boxes[0].center[0] for body in bodies if body.label < AGENT]
        bodies += fit_pits(evidence.room, camera, ground, np.append(places, standing[:, 0]))
    return bodies


def _fit_motion(
    evidence: Evidence, scan: Scan, camera: Camera, ground: float, bodies: list[Body]
) -> Motion | None:
    glimpses = dict(evidence.glimpses)
    indices = np.array(list(glimpses), int)
    outlines = np.array([glimpse.outline for glimpse in glimpses.values()])
    for body in bodies:
        poses = body.timeline[indices]
        for pose in np.unique(poses):
            own = outlines[poses == pose]
            cut_by_boxes(own, camera, body.pose(pose) if body.track else [])
            outlines[poses == pose] = own
    for index, outline in zip(glimpses, outlines, strict=True):
        glimpses[index] = replace(glimpses[index], outline=outline)
    # A pit's slabs are all at one height, and its gaps are crossed in the air.
    boxes = [box for body in bodies if body.label == OBSTACLE for box in body.boxes]
    goals = np.reshape([body.boxes[0].center for body in bodies if body.label < AGENT], (-1, 3))
    return fit_agent(camera, scan.times, scan.shown, glimpses, surfaces_of(boxes, 0.0), goals)


def fit_scene(
    video: Footage,
    networks: Networks,
    camera: str | Camera = "auto",
    every_frame: bool = False,
    snap: bool = True,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> Scene:
    """`progress` hears the pass, 0 or 1, and the frame. Without `snap`, masks stand for edges."""
    scan = scan_video(
        video, networks.segmenter, networks.batch, every_frame, lambda i: progress(0, i)
    )
    if not scan.keyframes:
        unknown = Camera.from_euler((0, 1.5, 1), (20, 180, 0), video.size, source="estimate")
        empty: list[list[Entity]] = [[] for _ in scan.times]
        return Scene(
            unknown if isinstance(camera, str) else camera,
            scan.times,
            empty,
            ["every frame is black"],
        )
    cast = find_cast(scan.keyframes)
    evidence = gather(video, scan, cast, snap, lambda index: progress(1, index))

    feet = []
    if isinstance(camera, Camera):
        ground = _ground_under(camera, evidence)
    else:
        feet, ends = (
            lines.wall_feet(evidence.room),
            lines.segments(evidence.room.image, evidence.rounded),
        )
        rig = cameras.find_rig(feet, ends, video.size) if camera == "auto" else None
        camera, ground = (
            (rig.camera(video.size), rig.ground)
            if rig
            else _estimate(evidence, networks, feet, ends)
        )
        if rig is None:
            bodies = _fit_bodies(evidence, camera, ground, snap)
            time_bodies(bodies, video, scan, camera, ground)
            excess = oversize(bodies, _fit_motion(evidence, scan, camera, ground, bodies))
            camera = cameras.place(camera, (camera.position[1] - ground) / excess, ground, feet)

    bodies = _fit_bodies(evidence, camera, ground, snap)
    time_bodies(bodies, video, scan, camera, ground)
    bodies = join_moved_goals(bodies)
    motion = _fit_motion(evidence, scan, camera, ground, bodies)
    names = name_boxes(bodies)
    entities = list(Assembler(scan, camera, ground, bodies, names).frames(motion, cast.agent))
    return Scene(camera, scan.times, entities, doubts(scan, camera, bodies, names, motion))
