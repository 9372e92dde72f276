"""A goal's shape, size and place, from its outline and what it stands on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES, shape_points
from derender.solve import edges, solids
from derender.solve.bodies import Body
from derender.solve.color import grow
from derender.solve.plates import Plate
from derender.solve.tracks import Track
from derender.state.labels import AGENT, GOAL_COLORS, to_lab

# Priors, which the outline can overrule: height over width, and spreads of the logs.
_ASPECTS = {"pyramid": 0.95, "octahedron": 1.5, "bowl": 0.5}
_WIDTH_SPREAD, _ASPECT_SPREAD = 0.15, 0.06
# What an unusual reading costs, in the units of `Fit.costs`.
_TURNED, _AFLOAT, _SEEN_THROUGH, _ON_A_LEDGE = 4.0, 9.0, 5.0, 3.0
_CALIBRATION = 0.7  # Makes 90% intervals cover about that share of validation errors.
_GAINS = np.linspace(0.7, 1.15, 10).reshape(-1, 1, 1, 1)
# The codes under some tone curves; the last is warm with soft highlights, as ThreeDWorld's is.
_BASES = GOAL_COLORS / 255
_TONED = np.array(
    [_BASES, _BASES**1.15, _BASES**1.3, _BASES * (1.5, 1.3, 1.25) / (1 + 0.62 * _BASES)]
)
_SOLIDS = [(shape, shape_points(shape, 32)) for shape in SHAPES]
_SOLIDS.append(("octahedron", np.concatenate([np.eye(3), -np.eye(3)]) / 2))  # Corners on its axes.


def label_of(votes: Array, plate: Plate) -> int:
    """The segmenter's votes, weighed against its colours under any light."""
    mask = plate.mask > 0.5
    pixels = plate.image[core if (core := grow(mask, -1)).sum() > 8 else mask]
    pixels = pixels[np.argsort(pixels.sum(axis=1))]
    costs = -np.log(votes[: AGENT - 1] + 0.02)
    # A lit face says how light it is; but strong light washes hue out, which shade does not.
    for part, light in (
        (pixels[int(0.7 * len(pixels)) :], 1.0),
        (pixels[: len(pixels) // 2 + 1], 0.7),
    ):
        looks = 255 * (_TONED * _GAINS * light).clip(0, 1)
        distances = np.linalg.norm(to_lab(looks) - to_lab(np.median(part, axis=0)), axis=1)
        costs += distances.reshape(-1, len(GOAL_COLORS)).min(axis=0) / 5
    return int(costs.argmin()) + 1


def _supports(
    camera: Camera, pixel: Array, ground: float, boxes: Sequence[Box]
) -> list[tuple[Box | str, float, float]]:
    """What it may stand on, the height of that, and what assuming so costs."""
    place = camera.cast(pixel, ground + 0.1)
    hidden = first_hit(boxes, camera.position, place - camera.position) < 0.95
    supports: list[tuple[Box | str, float, float]] = [
        ("floor", ground, _SEEN_THROUGH * bool(hidden))
    ]
    for box in boxes:
        top = box.center[1] + box.size[1] / 2
        local = (camera.cast(pixel, top + 0.1) - box.center) @ box.world_from_box
        if box.world_from_box[1, 1] > 0.99 and (np.abs(local) < box.size / 2 + 0.15)[::2].all():
            supports.append((box, top, _ON_A_LEDGE * (box.size[::2].min() < 0.3) - 0.01))
    return [*supports, ("air", np.nan, _AFLOAT)]


def fit_goal(
    track: Track, plate: Plate, camera: Camera, ground: float, boxes: Sequence[Box], snap: bool
) -> Body | None:
    """Try every shape on every support. `boxes` are the obstacles that are there with it."""
    camera, mask = plate.camera(camera), plate.mask > 0.5
    if not mask.any():
        return None
    outline = edges.hull_outline(mask)
    outline = edges.snap_outline(outline, plate.image) if snap else outline
    edges.cut_by_mask(outline, plate.blocked)
    edges.cut_by_boxes(outline, camera, boxes)
    (pixel,), (extent,) = solids.middles(outline[None])
    supports = _supports(camera, pixel, ground, boxes)
    by_size = camera.position + camera.rays(pixel) * camera.fx * 1.15 * solids.USUAL_WIDTH / extent
    readings = []
    for shape, points in _SOLIDS:
        aspect = _ASPECTS.get(shape, 1.0)
        turns = (0, 25, 65) if len(points) <= 8 else (0,)
        trials = [(*support, turn) for support in supports for turn in turns]
        usual, spreads = np.zeros((2, len(trials), 8))
        for row, (_, level, _, turn) in enumerate(trials):
            center = by_size if np.isnan(level) else camera.cast(pixel, level + 0.1 * aspect)
            usual[row] = *center, np.log(solids.USUAL_WIDTH), np.log(aspect), 0, turn, 0
            loose = _ASPECT_SPREAD * (1 if shape in ("cube", "sphere") else 2)
            angles = solids.FIXED, 40 if turn else solids.FIXED, solids.FIXED
            spreads[row] = 3, 3, 3, _WIDTH_SPREAD, loose, *angles
        levels = np.array([trial[1] for trial in trials])
        outlines = np.repeat(outline[None], len(trials), axis=0)
        fit = solids.fit_solids(camera, points, outlines, usual, spreads, levels, steps=8)
        for row, (support, _, penalty, turn) in enumerate(trials):
            cost = fit.costs[row] + penalty + _TURNED * bool(turn)
            if fit.poses[row, 1] > ground or support != "air":
                readings.append((cost, shape, support, fit, row))
    _, shape, support, fit, row = min(readings, key=lambda reading: reading[0])
    label = label_of(track.probabilities, plate)
    sigma = _CALIBRATION * np.sqrt(np.diag(fit.covariances[row]))
    poor = solids.is_poor(fit.misfits[row], extent)
    box = solids.box_of(fit.poses[row])
    return Body(label, ["goal{}"], [box], [sigma], track, shape, support, poor=poor)
