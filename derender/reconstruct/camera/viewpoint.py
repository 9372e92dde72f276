"""The camera and the world of a scene: given, a rig that the picture bears out, or estimated."""

from __future__ import annotations

import logging
import math
from dataclasses import dataclass, field, replace

import numpy as np

from derender.fit.camera import ANGLES, CX, CY, FOCAL, HEADING, HEIGHT, PITCH, ROLL, CameraModel
from derender.fit.problem import fit_together
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.geometry.rigs import PIT_GROUND, RIGS, Rig
from derender.geometry.rotation import Array, euler_from_matrix, matrix_from_quaternion
from derender.reconstruct.camera.calibration import calibrate, open_camera
from derender.reconstruct.camera.segments import segments_of
from derender.reconstruct.camera.starts import at_usual_scale, views_by_lines
from derender.reconstruct.layout import Layout, lay_out
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes.structures import off_square
from derender.track.types import Observations
from derender.worlds import WorldName
from derender.worlds.agent.signs import has_pits, looks_like_agent, possible_rig
from derender.worlds.agent.world import AgentWorld
from derender.worlds.generic import World

log = logging.getLogger(__name__)

# How far a camera is let stray from a rig to test it, and the most by which it may prefer to.
_RIG_SPREADS = np.array([0, 1.0, 1.5, 0.7, 0.04, 0, 0])
_RIG_TOLERANCE = np.array([9, 0.15, 0.3, 0.15, 0.015, 9, 9])
_TIPPED = 0.75  # Degrees. Two small things alone leave the pitch uncertain by about half a degree.
_RIG_GAIN = 10.0  # A lower cost than the rig's, by more than this, overrules it.
_LEAST_HEIGHT = 0.5  # Metres, of a camera above a pit's slabs.
_USUAL_SIZE = 0.3  # The log of the most by which AGENT's things differ from their usual width.
_ROOM_LINES = -15.0  # Lines that cost less than this give the room's heading.


@dataclass(frozen=True)
class Wishes:
    """What the user says of the camera and the world."""

    camera: PartialCamera = field(default_factory=PartialCamera)
    rigs: bool = True  # Try AGENT's first.
    world: WorldName = "auto"


@dataclass(frozen=True, eq=False)
class Viewpoint:
    camera: CameraModel
    world: World
    source: str
    known: PartialCamera  # What is given, or is the rig's: the state's frame keeps to it.
    covariance: Array  # Of the camera.
    layout: Layout | None = None  # One already made with this camera.


def _by_rig(scene: Observations, rig: Rig, name: WorldName) -> Viewpoint | None:
    pinhole = rig.camera(scene.size)
    world = World() if name == "generic" else AgentWorld(rig.ground, pinhole.position[::2])
    camera, lines = CameraModel.of(pinhole, world.ground), segments_of(scene)
    layout = lay_out(Proposer(scene, camera, world))
    held = fit_together(camera, layout.figures, lines, (0.03, 0))
    free = fit_together(replace(camera, spreads=_RIG_SPREADS), held.figures, lines, (0.1, 0.03, 0))
    change, gain = free.camera.values - camera.values, held.cost - free.cost
    log.info("rig %s: turning by %s degrees gains %.0f", rig.name, change[ANGLES].round(2), gain)
    # A pit's rig sees the wall's foot where another does when it is tipped by a degree.
    unlikely = bool(rig.ground) != has_pits(scene) and abs(change[PITCH]) > _TIPPED
    if gain > _RIG_GAIN / (1 + 3 * unlikely) and (np.abs(change) > _RIG_TOLERANCE).any():
        return None
    return Viewpoint(
        camera, world, f"rig:{rig.name}", PartialCamera.of(pinhole), np.zeros((7, 7)), layout
    )


def _known_camera(size: tuple[int, int], given: PartialCamera) -> CameraModel:
    camera, focal = open_camera(size), given.fx or given.fy
    if focal:
        camera = replace(
            camera.pinned([FOCAL], math.log(focal)), aspect=(given.fy or focal) / focal
        )
    for which, value in ((CX, given.cx), (CY, given.cy)):
        camera = camera if value is None else camera.pinned([which], value)
    if given.rotation:
        pitch, _, roll = euler_from_matrix(matrix_from_quaternion(given.rotation))
        camera = camera.pinned([PITCH, ROLL], (pitch, roll))
    return camera


def _world_under(scene: Observations, camera: Camera, name: WorldName) -> World:
    """A given camera has true metres, so AGENT's world must also give things their usual size."""
    given, height = PartialCamera.of(camera), camera.position[1]
    rig = next((rig for rig in RIGS.values() if given.agrees(rig.camera(scene.size))), None)
    if name == "generic" or not (name == "agent" or rig or looks_like_agent(scene)):
        return World()
    grounds = [0.0] + [PIT_GROUND] * (height > PIT_GROUND + _LEAST_HEIGHT and has_pits(scene))
    above = at_usual_scale(CameraModel.of(camera), scene.tracks).values[HEIGHT]
    miss, ground = min((abs(math.log(height - own) - above), own) for own in grounds)
    if name == "auto" and not rig and miss > _USUAL_SIZE:
        return World()
    return AgentWorld(rig.ground if rig else ground, camera.position[::2])


def _as_given(scene: Observations, pinhole: Camera, name: WorldName) -> Viewpoint:
    world = _world_under(scene, pinhole, name)
    camera = CameraModel.of(pinhole, world.ground)
    if not isinstance(world, AgentWorld):
        camera = at_usual_scale(camera, scene.tracks)
    # The user's axes need not be the room's.
    turning = replace(camera, spreads=1000 * np.eye(7)[HEADING])
    lines = segments_of(scene)
    views = views_by_lines(turning, lines, ()) if len(lines.ends) else []
    for cost, view in views[:1]:
        turn = off_square(view.values[HEADING] - camera.values[HEADING])
        if cost < _ROOM_LINES and abs(turn) > 1.5:
            camera = camera.at(HEADING, camera.values[HEADING] + turn)
    return Viewpoint(camera, world, "given", PartialCamera.of(pinhole), np.zeros((7, 7)))


def find_viewpoint(scene: Observations, wishes: Wishes) -> Viewpoint:
    given, name = wishes.camera, wishes.world
    if pinhole := given.whole():
        return _as_given(scene, pinhole, name)
    rig = possible_rig(scene) if wishes.rigs else None
    if rig and given.agrees(rig.camera(scene.size)) and (viewpoint := _by_rig(scene, rig, name)):
        return replace(viewpoint, known=viewpoint.known.model_copy(update=given.given))
    is_agent = name == "agent" or (name == "auto" and looks_like_agent(scene))
    high = given.position is None or given.position[1] > PIT_GROUND + _LEAST_HEIGHT
    world = AgentWorld(PIT_GROUND * (high and has_pits(scene))) if is_agent else World()
    joint = calibrate(scene, _known_camera(scene.size, given), world)
    camera = at_usual_scale(joint.camera, scene.tracks) if not is_agent else joint.camera
    return Viewpoint(camera, world, "estimate", given, joint.covariance)
