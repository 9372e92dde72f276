"""Findings and warnings: for a weak fit, and for a video of a kind that it does not suit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from derender.fit.body import Body
from derender.fit.camera import FOCAL, PITCH
from derender.fit.outline import unit_points
from derender.geometry import Box
from derender.reconstruct.camera.viewpoint import Viewpoint
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.findings.codes import finding
from derender.reconstruct.findings.events import impossible_events
from derender.reconstruct.stage import Stage
from derender.state.labels import AGENT
from derender.state.records import Finding
from derender.track.tracker import MAX_THINGS
from derender.track.types import Observations
from derender.worlds.flat import FlatWorld
from derender.worlds.priors import USUAL_WIDTH

_DEPTH = 0.3  # The most sigma along any axis, as a share of the body's own extent along it.
_THINNEST = 0.25  # No extent counts as less than this share of the body's middle side.
_SUNK, _LASTING = 0.25, 0.1  # A share of its height, and of the frames that show it.
_ODD_WIDTH = 0.25  # The log of an agent's width over the usual one.
_GUESSED = 0.35  # The log odds of a role.
_ANGLE, _FOCAL = 2.0, 0.09  # The most sigma of the camera's pitch in degrees, and of its log focal.


def _uncertain_depth(scene: Observations, body: Body) -> Iterator[Finding]:
    """In the frames that show it."""
    if not body.track or not (frames := np.flatnonzero(body.track.seen[body.start :])).size:
        return
    extents = np.ptp(body.rest.corners, axis=0).clip(_THINNEST * np.median(body.rest.size))
    shares = (body.sigmas / extents).max(axis=1)[frames.clip(0, len(body.sigmas) - 1)] / _DEPTH
    if (usual := float(np.median(shares))) > 1:
        doubted = scene.start + body.start + frames[shares > 1]
        yield finding("uncertain_depth", doubted, usual, body.name)


def _under_floor(scene: Observations, body: Body, ground: float) -> Iterator[Finding]:
    """In the frames that show it. A pit's floor is lower by `ground`."""
    if not body.track or list(body.supports) == ["floor"]:  # A slope's foot is under it.
        return
    frames, points = np.flatnonzero(body.track.seen), unit_points(body.shape)

    @cache
    def sunk(box: Box | None) -> float:
        heights = box.place(points)[:, 1] + ground if box else np.ones(1)
        return float(-heights.min() / max(np.ptp(heights), 1e-3) / _SUNK)

    depths = np.array([sunk(body.pose(frame)) for frame in frames.tolist()])
    if (depths > 1).mean() > _LASTING:
        yield finding("under_floor", scene.start + frames[depths > 1], depths.max(), body.name)


def _odd_width(body: Body) -> float:
    """For an agent, how far its width is from AGENT's; over 1 is too far."""
    return (body.label == AGENT) * abs(float(np.log(body.rest.size[0] / USUAL_WIDTH))) / _ODD_WIDTH


def _never_lands(scene: Observations, body: Body) -> bool:
    is_aloft = all(support in ("air", None) for support in body.supports)
    return body.label == AGENT and is_aloft and not scene.is_flat


def doubts(scene: Observations, viewpoint: Viewpoint, bodies: Sequence[Body]) -> Iterator[Finding]:
    """What the fit itself knows to be weak."""
    frames = range(scene.start, scene.stop)
    if scene.shifts:
        yield finding("moving_camera", frames, 10)
    if isinstance(viewpoint.world, FlatWorld) and viewpoint.world.is_guess:
        yield finding("uncertain_world", frames, 5)
    if scene.is_crowded:
        yield finding("too_many_things", frames, 4)
    if not bodies:
        yield finding("no_entities", frames, 10)
        return
    if viewpoint.world.name == "agent" and all(body.label != AGENT for body in bodies):
        yield finding("no_agent", frames, 4)
    sigmas = np.sqrt(np.diag(viewpoint.covariance))
    if (loose := max(sigmas[PITCH] / _ANGLE, sigmas[FOCAL] / _FOCAL)) > 1:
        yield finding("uncertain_camera", frames, loose)
    drawing = Drawing(viewpoint.camera.pinhole, scene.size)
    yield from impossible_events(scene, bodies, drawing)
    for body in bodies:
        if viewpoint.world.name == "agent" and (oddness := _odd_width(body)) > 1:
            yield finding("unusual_size", frames, oddness, body.name)
        if _never_lands(scene, body):
            yield finding("hangs_in_air", frames, 1, body.name)
        if not scene.is_flat:
            yield from _uncertain_depth(scene, body)
            yield from _under_floor(scene, body, viewpoint.world.ground)
        if body.role_odds < _GUESSED:
            yield finding("uncertain_role", frames, 2 - body.role_odds / _GUESSED, body.name)


def notes(scene: Observations, stage: Stage, bodies: Sequence[Body]) -> Iterator[str]:
    viewpoint = stage.viewpoint
    if scene.shifts:
        yield "the camera seems to move, and the fit assumes that it does not"
    if scene.is_crowded:
        yield f"more than {MAX_THINGS} things were in view at once, and the rest are left out"
    agents = [body for body in bodies if body.label == AGENT]
    if not bodies:
        yield "no entities were found"
    elif viewpoint.world.name == "agent" and not agents:
        yield "no agent was found"
    for agent in agents:
        width = agent.rest.size[0]
        if viewpoint.world.name == "agent" and _odd_width(agent) > 1:
            yield f"{agent.name} is fitted as {width:.2f} m wide, so the camera may be wrong"
        elif _never_lands(scene, agent):
            yield f"{agent.name} never touches anything, so the camera may be wrong"
    if poor := [body.name for body in bodies if body.poor]:
        yield f"the fit is poor for {', '.join(poor)}"
    if scene.is_flat and not stage.is_measured:
        yield "the picture is flat, so the scale and unseen extents are conventions"
    if viewpoint.source == "estimate" and not viewpoint.known.position:
        open_ = "is a convention" if stage.is_measured else "and the scale are conventions"
        yield f"the camera is estimated, so the horizontal origin {open_}"
