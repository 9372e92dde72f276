"""Solids at rest: what each stands on, and its form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import Support
from derender.fit.camera import CameraModel
from derender.fit.outline import Outlines
from derender.fit.problem import FROM_NEAR, Figure, fit
from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.shading import shading_costs
from derender.track.outlines import KIND, ON_EDGE, beyond, middles
from derender.track.types import Track
from derender.worlds.priors import Priors

AFLOAT, _SEEN_THROUGH = 9.0, 7.0  # What an unusual support costs.
_BALANCED = 3.0  # No thing stands on a top that is more than this many times narrower.


@dataclass(frozen=True, eq=False)
class Resting:
    figure: Figure
    support: Support
    cost: float  # Of its form and its support.
    total: float  # With that of its fit.

    def finished(self, camera: CameraModel) -> tuple[Box, Array, bool]:
        """Its box, the standard deviations of its centre, and whether it fits poorly."""
        model, evidence = self.figure
        assert isinstance(evidence, Outlines)
        fitted = fit(camera, model, evidence, FROM_NEAR[-1:])
        misfit = evidence.misfits(camera.pinhole, model.shape, model.build(fitted.model.values))
        poor = solids.is_poor(model.shape, misfit.item(), middles(evidence.outlines)[1].item())
        return fitted.model.boxes()[0], fitted.center_sigmas[0, 0, 0], poor


def _supports(
    camera: Camera, outline: Array, boxes: Sequence[Box]
) -> Iterator[tuple[Support, float, float]]:
    """What it may stand on, the level of its foot then, and what assuming so costs."""

    def center(level: float) -> Array | None:
        starts, stands = solids.starts_of(camera, outline[None], np.array([level]), 1.0)
        return solids.centers_of(starts[0]) if stands[0] else None

    if (on_floor := center(0)) is not None:
        # Where an edge of it is seen, nothing is in front of it.
        rays = camera.rays(beyond(outline, -1)[outline[:, KIND] == ON_EDGE])
        hidden = first_hit(boxes, camera.position, rays) < camera.to_camera(on_floor)[2] - 0.1
        sunk = any(box.holds(on_floor * (1, 0.1, 1)) for box in boxes)
        yield "floor", 0, _SEEN_THROUGH if sunk else min(hidden.sum(), _SEEN_THROUGH)
    for box in (box for box in boxes if np.abs(box.world_from_box[1]).max() > 0.99):
        top, side = box.corners[:, 1].max(), box.size[np.abs(box.world_from_box[1]) < 0.5].max()
        width = np.ptp(outline[:, 0]) * camera.to_camera(box.center)[2] / camera.fx
        if (place := center(top)) is not None and place[1] > top and width < _BALANCED * side:
            local = ((place - box.center) * (1, 0, 1)) @ box.world_from_box
            if (np.abs(local) < box.size / 2 + min(0.12, side / 4)).all():
                yield box, top, 0
    yield "air", np.nan, AFLOAT


def fit_resting(
    camera: CameraModel,
    outlines: Sequence[Array],
    boxes: Sequence[Sequence[Box]],
    priors: Priors,
    tracks: Sequence[Track] = (),
    forced: bool = False,
) -> list[Resting]:
    """Try every form on every support. Each outline has its `boxes`, and perhaps its track.

    With `forced`, it is on one of them, or with none on the floor; or its total is infinite.
    """
    if not outlines:
        return []
    trials = [
        (number, *support)
        for number, (outline, there) in enumerate(zip(outlines, boxes, strict=True))
        for support in _supports(camera.pinhole, outline, there)
    ]
    numbers, supports, levels, penalties = zip(*trials, strict=True)
    rows, forms = np.array(numbers), priors.objects
    spreads, shading = np.full(len(outlines), priors.object_spread), np.zeros((len(outlines), 1))
    if tracks:
        spreads = np.array([solids.spread_for(track, priors.object_spread) for track in tracks])
        shading = np.array([shading_costs(track.crop, forms) for track in tracks])
    views = np.array(outlines)[rows]
    shaped = solids.fit_forms(
        camera, views, np.array(levels), forms, spreads[rows], priors.turned_object
    )
    values = np.array([each.model.values[:, 0] for each in shaped])
    choices = np.array(penalties) + shading[rows].T + 50 * (values[..., solids.Y] < -0.01)
    costs = np.nan_to_num([each.costs for each in shaped] + choices, nan=np.inf, posinf=np.inf)
    if forced:
        for column, (row, support) in enumerate(zip(rows, supports, strict=True)):
            if isinstance(support, Box) != bool(boxes[row]) or support == "air":
                costs[:, column] = np.inf
    results = []
    for number, outline in enumerate(outlines):
        columns = np.flatnonzero(rows == number)
        form, column = divmod(int(costs[:, columns].argmin()), len(columns))
        row = columns[column]
        figure = Figure(shaped[form].model[row], Outlines(outline[None, None], solids.ROUGHNESS))
        cost = choices[form, row] + forms[form].cost
        results.append(Resting(figure, supports[row], cost, costs[form, row]))
    return results
