"""Prisms on the floor: a trapezoid extruded in depth, which is a wedge or a hill.

A prism has a ramp's values, and then the run of a second slope towards its own +x. Its pieces are a
ramp's too: the block under its plateau, and the slab under each sloping face.
"""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges, silhouette
from derender.fit.model import FIXED, Model, Rule
from derender.fit.outline import Outlines
from derender.fit.problem import Fitted, fit
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.blocks import ROUGHNESS
from derender.reconstruct.shapes.structures import DEPTH, HEADING, HEIGHT, RUN, THICKNESS, WIDTH

FAR_RUN = 8
#: Starts: the shares of its length that are the near slope and the far one.
_PROFILES = ((0.98, 0.0), (0.5, 0.0), (0.35, 0.35))
_LEAST_PIECE = 0.08  # Of its length. A shorter plateau or slope is left out.
_STEEPEST = 2.5  # Rise over run. A steeper face is a wall's.
#: Metres: the spreads about 0 of the plateau and the far slope, which may be out of view.
_UNSEEN = np.array([1.5, 0.7])
_USUAL_DEPTH, _DEPTH_SPREAD = 0.6, 0.8  # Metres, and the spread of the log.


def _build(values: Array) -> Array:
    far = structures.turned(values, 2)
    far = np.concatenate([far, values[..., [FAR_RUN, THICKNESS]]], axis=-1)
    pieces = (
        structures.ramp_frames(values[..., :FAR_RUN]),
        structures.ramp_frames(far)[..., 1:, :, :],
    )
    return np.concatenate(pieces, axis=-3)


def _starts(block: Array, thickness: float) -> Iterator[Array]:
    for quarters in range(4):
        whole = structures.turned(block, quarters)
        along = matrix_from_euler(0, whole[HEADING])[::2, 0]
        for near, far in np.multiply(_PROFILES, whole[WIDTH]):
            middle = whole[:2] + along * (near - far) / 2
            yield np.array(
                [*middle, whole[WIDTH] - near - far, *whole[DEPTH:], near, thickness, far]
            )


def fit_prism(camera: CameraModel, outline: Array, block: Array, thickness: float) -> Fitted:
    """The prism that best fills an outline, from the values of a block that is fitted to it."""

    def usual(values: Array) -> Array:
        depth = np.log(values[..., [DEPTH]].clip(0.01) / _USUAL_DEPTH) / _DEPTH_SPREAD
        lengths = values[..., [WIDTH, HEIGHT, RUN, FAR_RUN]].clip(None, 0) / 0.002
        return np.concatenate([depth, lengths, values[..., [WIDTH, FAR_RUN]] / _UNSEEN], axis=-1)

    square = block.copy()
    square[HEADING] -= structures.off_square(block[HEADING])
    starts = np.array([start for each in (block, square) for start in _starts(each, thickness)])
    spreads = np.where(np.arange(FAR_RUN + 1) == THICKNESS, FIXED, np.inf)
    values, rules = starts[:, None], (Rule("prior", usual), structures.ALIGNED)
    model = Model("cube", _build, FAR_RUN + 1, values, values, spreads, structures.LIMITS, rules)
    evidence = Outlines(outline[None, None], ROUGHNESS)
    fitted = fit(camera, model, evidence)
    return fit(camera, fitted.model[int(fitted.costs.argmin())], evidence, (0,), 1)


def pieces_of(model: Model) -> list[int]:
    """Which of its plateau and its two slopes are long enough to be there. None if no slope is."""
    values = model.values[0, 0]
    lengths = values[[WIDTH, RUN, FAR_RUN]]
    kept = lengths > _LEAST_PIECE * lengths.sum()
    kept[1:] &= lengths[1:] * _STEEPEST > values[HEIGHT]
    return np.flatnonzero(kept).tolist() if kept[1:].any() else []


def overlap(camera: Camera, boxes: list[Box], edges: Edges) -> float:
    """The IoU of a crop's mask with the convex hull of some boxes, where nothing is in front."""
    drawn = silhouette(edges.inner(camera), boxes, edges.solid.shape).view(np.uint8)
    if drawn.any():
        cv2.fillConvexPoly(drawn, cv2.convexHull(cv2.findNonZero(drawn)), (1,))
    return edges.overlap_of(drawn > 0)
