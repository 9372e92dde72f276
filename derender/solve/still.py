"""Fitting everything that stands still, in the order in which one rests on another."""

from __future__ import annotations

import numpy as np

from derender.geometry import Camera
from derender.geometry.rigs import RIGS
from derender.solve.bodies import Body
from derender.solve.evidence import Evidence
from derender.solve.goals import fit_goal
from derender.solve.obstacles import fit_obstacle
from derender.solve.occluders import fit_occluder
from derender.solve.pits import fit_pits
from derender.solve.solids import USUAL_WIDTH
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER


def _is_mirage(body: Body) -> bool:
    """What is detected once or twice and fits no shape is a shadow, or a wall in mid-air."""
    return bool(body.poor and body.track and len(body.track.rows) <= 2 < len(body.track.presence))


def fit_bodies(evidence: Evidence, camera: Camera, ground: float, snap: bool) -> list[Body]:
    starts = [glimpse.outline[:, :2].mean(axis=0) for glimpse in evidence.glimpses.values()][:1]
    standing = camera.cast(np.reshape(starts, (-1, 2)), ground + USUAL_WIDTH / 2)
    lane = standing[0, 2] if len(standing) else -np.inf
    found: list[Body | None] = []
    for track, plate in evidence.plates.items():
        if track.kind == OCCLUDER:
            found.append(fit_occluder(track, plate, camera, ground, snap))
        elif track.kind == OBSTACLE and not (track.is_ground or (ground and track.like_floor)):
            found.append(fit_obstacle(track, plate, evidence.room, camera, ground, lane, snap))
    obstacles = [body for body in found if body and not _is_mirage(body)]
    goals = []
    for track, plate in evidence.plates.items():
        if track.kind == AGENT:
            there = [b for b in obstacles if b.track and set(track.clearest) & set(b.track.rows)]
            boxes = [box for body in there for box in body.boxes]
            goals.append(fit_goal(track, plate, camera, ground, boxes, snap))
    bodies = [body for body in goals if body] + obstacles
    if ground:
        places = [body.boxes[0].center[0] for body in bodies if body.label < AGENT]
        rig = RIGS.get((camera.source or "").removeprefix("rig:"))
        two_goals = rig.name.startswith("two_goals") if rig else len(places) > 1
        held = np.append(places, standing[:, 0])
        bodies += fit_pits(evidence.room, camera, ground, held, two_goals)
    return bodies
