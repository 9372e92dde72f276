"""Small things at rest: what each stands on, and its form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from derender.track.outlines import KIND, ON_EDGE, beyond, middles
from derender.track.types import Crop
from derender.worlds.priors import USUAL_WIDTH, Priors

# What an unusual support costs.
AFLOAT, _SEEN_THROUGH, _ON_A_LEDGE = 9.0, 7.0, 3.0
_STRAYED = 3.0  # Times the usual distance.
_ODDEST = 1.0  # The log of the most by which small things plausibly differ from the usual width.


@dataclass(frozen=True, eq=False)
class Resting:
    figure: Figure
    support: Support

    def finished(self, camera: CameraModel) -> tuple[Box, Array, bool]:
        """Its box, the standard deviations of its centre, and whether it fits poorly."""
        model, evidence = self.figure
        assert isinstance(evidence, Outlines)
        fitted = fit(camera, model, evidence, FROM_NEAR[-2:])
        misfit = evidence.misfits(camera.pinhole, model.shape, model.build(fitted.model.values))
        poor = solids.is_poor(misfit.item(), middles(evidence.outlines)[1].item())
        return fitted.model.boxes()[0], fitted.center_sigmas[0, 0, 0], poor


def _supports(
    camera: Camera, outline: Array, boxes: Sequence[Box]
) -> list[tuple[Support, float, float]]:
    """What it may stand on, the height of that, and what assuming so costs."""
    tops = [box for box in boxes if box.world_from_box[1, 1] > 0.99]
    levels = np.array([0, *(box.center[1] + box.size[1] / 2 for box in tops)])
    starts, stands = solids.starts_of(
        camera, np.repeat(outline[None], len(levels), axis=0), levels, 1.0
    )
    centers = solids.centers_of(starts)
    # Where an edge of it is seen, nothing is in front of it.
    rays = camera.rays(beyond(outline, -1)[outline[:, KIND] == ON_EDGE])
    hidden = first_hit(boxes, camera.position, rays) < camera.to_camera(centers[0])[2] - 0.1
    supports: list[tuple[Support, float, float]] = [("floor", 0, min(hidden.sum(), _SEEN_THROUGH))]
    for box, level, center, can in zip(tops, levels[1:], centers[1:], stands[1:], strict=True):
        local = (center - box.center) @ box.world_from_box
        if can and (np.abs(local) < box.size / 2 + 0.12)[::2].all():
            supports.append((box, level, _ON_A_LEDGE * (box.size[::2].min() < 0.3)))
    return [*supports, ("air", np.nan, AFLOAT)]


def fit_resting(
    camera: CameraModel,
    outlines: Sequence[Array],
    boxes: Sequence[Sequence[Box]],
    priors: Priors,
    crops: Sequence[Crop] = (),
) -> list[Resting]:
    """Try every form on every support. `boxes` are the obstacles that are there with each."""
    if not outlines:
        return []
    trials = [
        (number, *support)
        for number, (outline, own) in enumerate(zip(outlines, boxes, strict=True))
        for support in _supports(camera.pinhole, outline, own)
    ]
    numbers, supports, levels, penalties = zip(*trials, strict=True)
    views = np.array(outlines)[list(numbers)]
    forms = solids.fit_forms(
        camera, views, np.array(levels), priors.objects, priors.object_spread, priors.turned_object
    )
    costs = np.array([shaped.costs for shaped in forms]) + penalties
    sunk = np.array([shaped.model.values[:, 0, solids.Y] < -0.01 for shaped in forms])
    for number, crop in enumerate(crops):
        costs[:, np.equal(numbers, number)] += shading_costs(crop, priors.objects)[:, None]
    # Near the horizon, a floor far away fits anything, at an absurd size.
    odd = np.abs(
        np.array([s.model.values[:, 0, solids.WIDTH] for s in forms]) - np.log(USUAL_WIDTH)
    )
    costs += ((odd - _ODDEST).clip(0) / 0.15) ** 2
    costs = np.nan_to_num(costs + 50 * sunk, nan=np.inf)
    results = []
    for number, outline in enumerate(outlines):
        own = np.where(np.equal(numbers, number), costs, np.inf)
        form, row = np.unravel_index(own.argmin(), own.shape)
        figure = Figure(forms[form].model[row], Outlines(outline[None, None], solids.ROUGHNESS))
        results.append(Resting(figure, supports[row]))
    return _among_the_others(camera.pinhole, results)


def _among_the_others(camera: Camera, things: list[Resting]) -> list[Resting]:
    """One that comes out far beyond the rest is near the horizon, where the floor tells nothing."""
    depths = np.array(
        [camera.to_camera(own.figure.model.values[0, 0, solids.FOOT])[2] for own in things]
    )
    for number in np.flatnonzero((depths > _STRAYED * np.median(depths)) & (len(things) > 2)):
        model, evidence = things[number].figure
        values = solids.scaled(model.values, camera, np.median(depths) / depths[number])
        spreads = np.where(np.arange(10) == solids.Y, FREE, model.spreads)
        moved = replace(model, values=values, usual=values, spreads=spreads)
        things[number] = Resting(Figure(moved, evidence), "air")
    return things
