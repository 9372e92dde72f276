"""First guesses of the block that has an outline."""

from __future__ import annotations

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import Model
from derender.fit.outline import Outlines
from derender.fit.problem import fit
from derender.geometry import Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.shapes import structures
from derender.track.outlines import KIND, ON_EDGE, POINT, beyond

ROUGHNESS = 0.003  # Of the outline of a large thing's mask, as a share of its extent.
_HEADINGS = np.arange(-40, 45, 10.0)
# From the low and high x, the low and high z and the height, to the three sides.
_SIDES = np.array([[-1, 1, 0, 0, 0], [0, 0, -1, 1, 0], [0, 0, 0, 0, 1]])


def enclosed(camera: Camera, outlines: Array, headings: Array) -> Array:
    """For outlines (n, q, 5), blocks (n, len(headings), 6) on the floor that roughly fill them.

    The plane through the camera and a tangent of the outline touches one corner of the block, and
    its normal says which. So at a given heading the block's sides are a linear fit.
    """
    rays = camera.rays(outlines[..., POINT])
    normals = np.cross(rays, camera.rays(outlines[..., POINT] + outlines[..., 3:1:-1] * (1, -1)))
    normals *= np.sign((normals * camera.rays(beyond(outlines, 5))).sum(axis=-1, keepdims=True))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    axes = matrix_from_euler(0, headings)
    x, y, z = np.moveaxis(normals[:, None] @ axes, -1, 0)
    rows = np.stack([x.clip(None, 0), x.clip(0), z.clip(None, 0), z.clip(0), y.clip(0)], axis=-1)
    weights = np.where(outlines[..., KIND] == ON_EDGE, 1, 0.02)[:, None, :, None]
    weighted = (rows * weights).swapaxes(-1, -2)
    matrix = weighted @ rows + 1e-4 * _SIDES.T @ _SIDES + 1e-8 * np.eye(5)
    target = (
        weighted @ (normals @ camera.position)[:, None, :, None] + 2e-5 * _SIDES.sum(0)[:, None]
    )
    bounds = np.linalg.solve(matrix, target)[..., 0].clip(-30, 30)
    middle = np.stack([bounds[..., :2].mean(-1), 0 * bounds[..., 0], bounds[..., 2:4].mean(-1)], -1)
    places = (axes @ middle[..., None])[..., ::2, 0]
    turns = np.broadcast_to(headings[:, None], (*places.shape[:2], 1))
    return np.concatenate([places, (bounds @ _SIDES.T).clip(0.02, 15), turns], axis=-1)


def fit_blocks(camera: CameraModel, outlines: Array, square: bool) -> tuple[Model, Array]:
    """The best block for each outline (n, q, 5), and its cost."""
    headings = np.zeros(1) if square else _HEADINGS
    starts = enclosed(camera.pinhole, outlines, headings).reshape(-1, 6)
    evidence = Outlines(outlines.repeat(len(headings), axis=0)[:, None], ROUGHNESS)
    fitted = fit(
        camera, structures.block(starts, square), evidence, (0.7, 0.3, 0.12, 0.05, 0.02, 0)
    )
    costs = fitted.costs.reshape(len(outlines), -1)
    return fitted.model[costs.argmin(axis=1) + len(headings) * np.arange(len(costs))], costs.min(1)
