"""Solids at rest: what each stands on, and its form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import Support
from derender.fit.camera import CameraModel
from derender.fit.model import FREE
from derender.fit.outline import Outlines
from derender.fit.problem import FROM_NEAR, Figure, fit
from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.shading import shading_costs
from derender.reconstruct.shapes.solids import Footing
from derender.track.outlines import KIND, ON_EDGE, beyond, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Priors

AFLOAT, _SEEN_THROUGH = 9.0, 7.0  # What an unusual support costs.
_PERCH = 0.35  # Metres. A thing on a top that is narrower both ways is near its middle...
_PERCHED = 0.2  # ...within about this share of its width.
_BALANCED = 3.0  # No thing stands on a top that is more than this many times narrower.
_ON_A_LEDGE = 3.0  # The cost of standing on a top that is so narrow only one way.
_ODDEST = 1.0  # The log of the most by which small things plausibly differ from the usual width.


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
) -> Iterator[tuple[Support, Footing, float]]:
    """What it may stand on, where its foot is then, and what assuming so costs."""

    def center(footing: Footing) -> Array | None:
        starts, stands = solids.starts_of(camera, outline[None], np.array([footing]), 1.0)
        return solids.centers_of(starts[0]) if stands[0] else None

    if (on_floor := center(floor := Footing(level=0.0))) is not None:
        # Where an edge of it is seen, nothing is in front of it.
        rays = camera.rays(beyond(outline, -1)[outline[:, KIND] == ON_EDGE])
        hidden = first_hit(boxes, camera.position, rays) < camera.to_camera(on_floor)[2] - 0.1
        sunk = any(box.holds(on_floor * (1, 0.1, 1)) for box in boxes)
        yield "floor", floor, _SEEN_THROUGH if sunk else min(hidden.sum(), _SEEN_THROUGH)
    for box in (box for box in boxes if np.abs(box.world_from_box[1]).max() > 0.99):
        top, sides = box.corners[:, 1].max(), box.size[np.abs(box.world_from_box[1]) < 0.5]
        spread = _PERCHED * sides.max() if sides.max() < _PERCH else FREE
        footing = Footing(box.center[0], top, box.center[2], spread)
        width = np.ptp(outline[:, 0]) * camera.to_camera(box.center)[2] / camera.fx
        if (
            (place := center(footing)) is not None
            and place[1] > top
            and width < _BALANCED * sides.max()
        ):
            local = ((place - box.center) * (1, 0, 1)) @ box.world_from_box
            if (np.abs(local) < box.size / 2 + min(0.12, sides.max() / 4)).all():
                yield box, footing, _ON_A_LEDGE * (sides.min() < 0.3 and spread == FREE)
    yield "air", Footing(), AFLOAT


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
    numbers, supports, footings, penalties = zip(*trials, strict=True)
    rows, forms = np.array(numbers), priors.objects
    spreads, shading = np.full(len(outlines), priors.object_spread), np.zeros((len(outlines), 1))
    if tracks:
        spreads = np.array([solids.spread_for(track, priors.object_spread) for track in tracks])
        shading = np.array([shading_costs(track.crop, forms) for track in tracks])
    views = np.array(outlines)[rows]
    shaped = solids.fit_forms(
        camera, views, np.array(footings), forms, spreads[rows], priors.turned_object
    )
    values = np.array([each.model.values[:, 0] for each in shaped])
    # Near the horizon, a floor far away fits anything, at an absurd size.
    odd = np.abs(np.log(solids.widths_of(values) / USUAL_WIDTH)) - 2 * spreads[rows]
    odd = ((odd + 2 * priors.object_spread - _ODDEST).clip(0) / 0.15) ** 2
    if forced:
        barred = [
            isinstance(each, Box) != bool(boxes[row]) or each == "air"
            for row, each in zip(rows, supports, strict=True)
        ]
        odd += np.where(barred, np.inf, 0)
    choices = np.array(penalties) + shading[rows].T + 50 * (values[..., solids.Y] < -0.01)
    costs = np.nan_to_num(
        [each.costs for each in shaped] + choices + odd, nan=np.inf, posinf=np.inf
    )
    results = []
    for number, outline in enumerate(outlines):
        columns = np.flatnonzero(rows == number)
        form, column = divmod(int(costs[:, columns].argmin()), len(columns))
        row = columns[column]
        figure = Figure(shaped[form].model[row], Outlines(outline[None, None], solids.ROUGHNESS))
        cost = choices[form, row] + forms[form].cost
        results.append(Resting(figure, supports[row], cost, costs[form, row]))
    return results
