"""The whole fit, from a video to a camera and each frame's entities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from derender.geometry import Camera
from derender.models.networks import Networks
from derender.solve import cameras
from derender.solve.agent import Motion, fit_agent
from derender.solve.assemble import Assembler, name_boxes
from derender.solve.bodies import Body
from derender.solve.contact import surfaces_of
from derender.solve.doubts import doubts
from derender.solve.edges import cut_by_boxes
from derender.solve.events import join_moved_goals, time_bodies
from derender.solve.evidence import Evidence, gather
from derender.solve.scale import oversize
from derender.solve.scan import Footage, Scan, scan_video
from derender.solve.still import fit_bodies
from derender.solve.tracks import find_cast
from derender.solve.viewpoint import choose_camera, ground_under, usual_camera
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE


@dataclass(frozen=True)
class Scene:
    camera: Camera
    times: list[float]
    entities: list[list[Entity]]
    warnings: list[str]


def _fit_motion(
    evidence: Evidence, scan: Scan, camera: Camera, bodies: list[Body]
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
    boxes = [box for body in bodies if body.label == OBSTACLE for box in body.boxes]
    goals = np.reshape([body.boxes[0].center for body in bodies if body.label < AGENT], (-1, 3))
    return fit_agent(camera, scan.times, scan.shown, glimpses, surfaces_of(boxes), goals)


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
        camera = usual_camera(video.size) if isinstance(camera, str) else camera
        return Scene(camera, scan.times, [[] for _ in scan.times], ["every frame is black"])
    cast = find_cast(scan.keyframes)
    evidence = gather(video, scan, cast, snap, lambda index: progress(1, index))

    def fit(camera: Camera, ground: float) -> tuple[list[Body], Motion | None]:
        bodies = fit_bodies(evidence, camera, ground, snap)
        time_bodies(bodies, video, scan, camera, ground)
        bodies = join_moved_goals(bodies)
        return bodies, _fit_motion(evidence, scan, camera, bodies)

    if isinstance(camera, Camera):
        ground = ground_under(camera, evidence)
    else:
        camera, ground, feet = choose_camera(evidence, networks, rigs=camera == "auto")
        if camera.source == "estimate":
            height = (camera.position[1] - ground) / oversize(*fit(camera, ground))
            camera = cameras.place(camera, height, ground, feet)
    bodies, motion = fit(camera, ground)
    names = name_boxes(bodies)
    entities = list(Assembler(scan, camera, bodies, names).frames(motion, cast.agent))
    return Scene(camera, scan.times, entities, doubts(scan, camera, bodies, names, motion))
