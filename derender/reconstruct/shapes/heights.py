"""Walls of one colour often have one height, which each alone may hardly show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges
from derender.fit.model import FIXED
from derender.fit.outline import Outlines
from derender.fit.problem import TO_EDGES, Figure, fit
from derender.reconstruct.shapes.blocks import ROUGHNESS
from derender.reconstruct.shapes.obstacles import Structure, boxes_of
from derender.reconstruct.shapes.structures import HEIGHT, THINNEST
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.types import Track

_ALIKE = 0.2  # The log of the most by which two heights that vote together differ.
_LEAST_WALLS = 3
#: The overlap with its mask that a wall may lose by the common height: if its own is all but that;
#: otherwise; and more if enough walls agree to make it the rule.
_NUDGED, _CHANGED, _RULED = 0.01, 0.03, 0.02


def _at_height(camera: CameraModel, wall: Structure, height: float, is_rule: bool) -> Structure:
    """As it was, unless it fits about as well at this height, which may be the rule."""
    (model, edges), column = wall.figure, 0 if wall.kind == "plan" else HEIGHT
    assert isinstance(edges, Edges)
    values, spreads = model.values.copy(), model.spreads.copy()
    values[..., column], spreads[..., column] = height, FIXED
    leveled, change = (
        replace(model, values=values, spreads=spreads),
        np.log(wall.boxes[0].size[1] / height),
    )
    if (
        is_rule and wall.kind == "block" and abs(change) > _ALIKE
    ):  # A lower wall of one outline is thicker.
        leveled = fit(camera, leveled, Outlines(wall.outline[None, None], ROUGHNESS)).model
    leveled = fit(camera, leveled, edges, (0.15, *TO_EDGES)).model
    before, after = (edges.overlap(camera.pinhole, each) for each in (wall.boxes, leveled.boxes()))
    if after <= before - (_CHANGED + _RULED * is_rule if abs(change) > _ALIKE / 4 else _NUDGED):
        return wall
    figure = Figure(replace(leveled, spreads=model.spreads), edges)
    return replace(wall, figure=figure, boxes=boxes_of(wall.kind, leveled))


def _creases(camera: CameraModel, wall: Structure) -> float:
    assert isinstance(wall.figure.evidence, Edges)
    return wall.figure.evidence.creases(camera.pinhole, wall.boxes)


def _leveled(camera: CameraModel, alike: list[Structure]) -> list[Structure]:
    """A wall votes for its height by its boxes, and by how many of their inner edges show."""
    walls = [each for each in alike if each.kind in ("block", "plan")]
    heights = np.array([wall.boxes[0].size[1] for wall in walls])
    if sum(len(wall.boxes) for wall in walls) < _LEAST_WALLS or heights.max() <= 2 * THINNEST:
        return alike
    votes = np.array([len(wall.boxes) * (0.1 + _creases(camera, wall)) ** 2 for wall in walls])
    votes *= heights > 2 * THINNEST
    near = np.abs(np.log(heights / heights[:, None])) < _ALIKE
    agreeing = near[(near @ votes).argmax()]
    common = float(np.average(heights, weights=agreeing * votes))
    is_rule = agreeing @ [len(wall.boxes) for wall in walls] >= _LEAST_WALLS
    return [_at_height(camera, each, common, is_rule) if each in walls else each for each in alike]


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
