"""Walls of one colour often have one height, which each alone may hardly show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges
from derender.fit.model import FIXED
from derender.fit.problem import TO_EDGES, Figure, fit
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.obstacles import Structure, boxes_of
from derender.reconstruct.shapes.structures import HEIGHT
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.types import Track


def _height_column(structure: Structure) -> int:
    return 0 if structure.kind == "plan" else HEIGHT


def _leveled(camera: CameraModel, alike: list[Structure]) -> list[Structure]:
    """Those that fit the most common height about as well as their own take it."""
    walls = [own for own in alike if own.kind in ("block", "plan")]
    heights = np.array([own.boxes[0].size[1] for own in walls])
    votes = np.array(
        [len(own.boxes) * (own.boxes[0].size[1] > 2 * structures.THINNEST) for own in walls]
    )
    if sum(len(own.boxes) for own in walls) < 3 or not votes.any():
        return alike
    near = np.abs(np.log(heights / heights[:, None])) < 0.2
    chosen = near[(near @ votes).argmax()] * votes
    common, changed = np.average(heights, weights=chosen), {}
    for own in walls:
        model, edges = own.figure
        assert isinstance(edges, Edges)
        values, spreads = model.values.copy(), model.spreads.copy()
        values[..., _height_column(own)], spreads[..., _height_column(own)] = common, FIXED
        fitted = fit(
            camera, replace(model, values=values, spreads=spreads), edges, (0.15, *TO_EDGES)
        )
        before, after = (
            edges.overlap(camera.pinhole, boxes) for boxes in (own.boxes, fitted.model.boxes())
        )
        if after > before - 0.02 * (abs(np.log(own.boxes[0].size[1] / common)) > 0.05) - 0.01:
            figure = Figure(replace(fitted.model, spreads=model.spreads), edges)
            changed[own] = replace(own, figure=figure, boxes=boxes_of(own.kind, fitted.model))
    return [changed.get(own, own) for own in alike]


def with_common_heights(
    camera: CameraModel, found: Mapping[Track, list[Structure]]
) -> dict[Track, list[Structure]]:
    results, spare = dict[Track, list[Structure]](), list(found)
    while spare:
        alike = [track for track in spare if unlikeness(track.color, spare[0].color) < SAME_COLOR]
        leveled = iter(_leveled(camera, [each for track in alike for each in found[track]]))
        results |= {track: [next(leveled) for _ in found[track]] for track in alike}
        spare = [track for track in spare if track not in alike]
    return results
