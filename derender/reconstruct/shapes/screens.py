"""Boards: screens that stand, and anything thin that swings about its foot."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges
from derender.fit.model import FIXED, Model, Rule
from derender.fit.outline import Outlines, scan
from derender.fit.problem import TO_EDGES, Figure, Fitted, fit
from derender.geometry import Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.obstacles import Structure
from derender.reconstruct.shapes.structures import HEADING, LEAN, PIVOT, X, Z
from derender.track.outlines import CUT, KIND, POINT
from derender.track.types import Track
from derender.worlds.priors import Priors

LEANS = np.arange(-92, 93, 2.0)
_SHARED_ERROR = 1.06  # Errors that all views share can lower a cost by about this factor.
_UNUSUAL_DISTANCE = 4.0  # The cost of a foot that is out of view, and not where the world expects.


def _is_footless(outline: Array) -> bool:
    return bool(outline[outline[:, 1].argmax(), KIND] == CUT)


def _upright(camera: Camera, outline: Array, turn: float, priors: Priors) -> Array:
    """A board's values, from the outline's lowest point and its extent on the plane there."""
    heading, pixels = camera.euler[1] + turn, outline[:, POINT]
    right, _, forward = matrix_from_euler(0, heading).T
    distance = min((camera.cast(pixels, 0) @ forward).min(), 20)
    if priors.screen_distance and _is_footless(outline):
        distance = min(distance, priors.screen_distance)
    rays = camera.rays(pixels)
    on_board = rays * distance / np.maximum(rays @ forward, 0.05)[:, None]
    across, top = on_board @ right, max(camera.position[1] + on_board[:, 1].max(), 0.05)
    x, _, z = forward * distance + right * (across.min() + across.max()) / 2
    return np.array(
        [x, z, np.ptp(across), priors.screen_thickness.value, top, heading + 180, 0.5, 0]
    )


def _at_usual_distance(model: Model, camera: Camera, priors: Priors) -> Model:
    forward, distance = matrix_from_euler(0, camera.euler[1])[::2, 2], priors.screen_distance
    rule = Rule("distance", lambda v: (v[..., [X, Z]] @ forward[:, None] - distance) / 0.0005)
    return replace(model, rules=(*model.rules, rule))


def unplaced(model: Model) -> Model:
    """Free to be at any distance, so that a guess of that says nothing of the camera."""
    return model.without("distance")


def _standing(camera: CameraModel, outline: Array, priors: Priors) -> Model:
    pinhole = camera.pinhole
    turns = np.array([0, -1.5, -0.7, 0.7, 1.5]) * priors.screen_heading
    starts = np.array([_upright(pinhole, outline, turn, priors) for turn in turns])
    model = structures.board(starts[:, None], pinhole.euler[1] + 180, priors)
    model = replace(model, spreads=np.where(np.arange(8) < PIVOT, model.spreads, FIXED))
    if priors.screen_distance and _is_footless(outline):
        model = _at_usual_distance(model, pinhole, priors)
    fitted = fit(camera, model, Outlines(outline[None, None]))
    return fitted.model[int(fitted.costs.argmin())]


def fit_screen(camera: CameraModel, track: Track, priors: Priors) -> Structure:
    """As it stands in its crop."""
    edges = Edges(track.crop)
    fitted = fit(camera, _standing(camera, track.outline, priors), edges, TO_EDGES)
    boxes, sigmas = fitted.model.boxes(), fitted.center_sigmas[0, 0]
    if _is_footless(track.outline):
        sigmas = sigmas + 0.04 * np.abs(boxes[0].place(np.eye(3)[1] / 2) - camera.pinhole.position)
    poor = edges.overlap(camera.pinhole, boxes) < 0.8
    return Structure(
        "board", Figure(unplaced(fitted.model), edges), track.outline, boxes, sigmas, poor
    )


def leaning(values: Array, leans: Array) -> Array:
    """One board's values (8,) at each of some leans."""
    return np.column_stack([np.tile(values[:LEAN], (len(leans), 1)), leans])


def fit_hinge(camera: CameraModel, views: Array, uprights: Array, priors: Priors) -> Fitted:
    """One board at a lean for each of some outlines. It may be upright in any of `uprights`."""
    pinhole, starts = camera.pinhole, []
    for outline in uprights:
        standing = _standing(camera, outline, priors)
        values = standing.values[0, 0]
        costs = scan(pinhole, standing.build(leaning(values, LEANS)), views)
        starts.append(leaning(values, LEANS[costs.argmin(axis=1)]))
    model, evidence = (
        structures.board(np.array(starts), pinhole.euler[1] + 180, priors),
        Outlines(views[None]),
    )
    rough = fit(camera, model, evidence, (0.3, 0.15, 0.08, 0.04, 0.02, 0.01), 1)
    model = rough.model[int(rough.costs.argmin())]
    evidence = replace(evidence, tolerance=0)  # A board is as straight as its model.
    free = fit(camera, model, evidence, (0.01, 0.005, 0.002, 0))
    if priors.screen_distance and _is_footless(uprights[0]):
        usual = fit(
            camera,
            _at_usual_distance(free.model, pinhole, priors),
            evidence,
            (0.02, 0.01, 0.005, 0.002, 0),
        )
        return usual if usual.costs[0] < free.costs[0] * _SHARED_ERROR + _UNUSUAL_DISTANCE else free
    return free


def hinge_of(fitted: Fitted) -> tuple[Array, Array]:
    """A hinged board's upright frames, and the pose (6,) of the edge that it mostly swings on."""
    values = fitted.model.values[0]
    frames = fitted.model.build(leaning(values[0], np.zeros(1)))[0]
    side = np.sign(values[:, LEAN].sum()) * values[0, PIVOT]
    return frames, np.array([*frames[0] @ (0, -0.5, side, 1), values[0, HEADING], 0, 0])
