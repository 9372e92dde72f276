"""The occluder: an upright board that faces the camera."""

from __future__ import annotations

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.structures import OCCLUDER_DISTANCE, occluder_box
from derender.solve.bodies import Body
from derender.solve.boxes import Fitter, Model
from derender.solve.plates import Plate
from derender.solve.tracks import Track
from derender.state.labels import OCCLUDER

_DISTANCE_SPREAD = 0.04


def fit_occluder(
    track: Track, plate: Plate, camera: Camera, ground: float, snap: bool
) -> Body | None:
    """A foot in view gives its distance. Otherwise nothing does, and it is AGENT's 1 m."""
    if not (plate.mask > 0.5).any():
        return None
    fitter, heading = Fitter(plate, camera, ground), camera.euler[1]
    right, _, forward = matrix_from_euler(0, heading).T
    below = np.array([camera.position[0], ground, camera.position[2]])
    rays = fitter.camera.rays(fitter.outline[:, :2])
    farthest = ((fitter.camera.cast(fitter.outline[:, :2], ground) - below) @ forward).min()
    footed = fitter.outline[:, 1].max() < len(plate.mask) - 4
    distance = min(farthest, 20 if footed else OCCLUDER_DISTANCE)

    def build(values: Array) -> list[Box]:
        left, far_side, height, away = np.append(values, distance)[:4]
        foot = below + forward * away + right * (left + far_side) / 2
        return [occluder_box(foot, abs(far_side - left), abs(height), heading + 180)]

    on_board = rays * distance / np.maximum(rays @ forward, 0.05)[:, None]
    top = camera.position[1] - ground + on_board[:, 1].max()
    values = np.array([(on_board @ right).min(), (on_board @ right).max(), top, distance])
    model = fitter.to_mask(fitter.to_hull(Model(["occluder{}"], build, values[: 3 + footed])))
    model = fitter.to_edges(model) if snap else model
    (box,), (sigma,) = model.boxes, model.sigmas()
    sigma += _DISTANCE_SPREAD * (not footed) * np.abs(box.place(np.eye(3)[1] / 2) - camera.position)
    poor = fitter.overlap([box]) < 0.8
    return Body(OCCLUDER, model.names, [box], [sigma], track, support="floor", poor=poor)


def toppled(board: Box, lean: float) -> Box:
    """The board tipped about its foot by `lean` degrees, towards the camera if positive."""
    heading = np.degrees(np.arctan2(*board.world_from_box[::2, 2]))
    return occluder_box(
        board.place(np.array([0, -0.5, 0])), board.size[0], board.size[1], heading, lean
    )
