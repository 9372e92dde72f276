"""Solids at rest: what each stands on, and its form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import Support
from derender.fit.camera import CameraModel
from derender.fit.outline import Outlines, unit_points
from derender.fit.problem import FROM_NEAR, Figure, fit
from derender.geometry import Box, Camera
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.models.description import Description
from derender.reconstruct.shapes import head_factor, solids
from derender.reconstruct.shapes.poses import centers_of
from derender.reconstruct.shapes.starts import placed
from derender.track.outlines import KIND, ON_EDGE, beyond, middles
from derender.track.types import Track
from derender.worlds.priors import Priors

AFLOAT, _SEEN_THROUGH = 6.0, 7.0  # What an unusual support costs.
_FIXED_ALOFT = 1.5  # The air costs only this for an obstacle, which may be fixed to a wall.
_UNDERGROUND = 50.0
_BALANCED = 3.0  # No thing stands on a top that is more than this many times narrower.


@dataclass(frozen=True, eq=False)
class Resting:
    figure: Figure
    support: Support
    cost: float  # Of its form and its support, before the picture is seen.
    total: float  # With that of its fit, and the head's.

    @property
    def for_camera(self) -> Figure:
        """The head's factor holds for one camera, so a fit of the camera goes without it."""
        return self.figure._replace(model=self.figure.model.without(head_factor.RULE_NAME))

    def finished(self, camera: CameraModel) -> tuple[Box, Array, bool]:
        """Its box, the standard deviations of its centre, and whether it fits poorly."""
        model, evidence = self.figure
        assert isinstance(evidence, Outlines)
        fitted = fit(camera, model, evidence, FROM_NEAR[-1:])
        misfit = evidence.misfits(camera.pinhole, model.shape, model.build(fitted.model.values))
        poor = solids.is_poor(model.shape, misfit.item(), middles(evidence.outlines)[1].item())
        return fitted.model.boxes()[0], fitted.center_sigmas[0, 0, 0], poor


def _supports(
    camera: Camera, description: Description, boxes: Sequence[Box], afloat: float
) -> Iterator[tuple[Support, float, float]]:
    """What it may stand on, the level of its foot then, and what assuming so costs."""
    outline = description.outline
    if (values := placed(camera, description, 0)) is not None:
        on_floor = centers_of(values)
        # Where an edge of it is seen, nothing is in front of it.
        rays = camera.rays(beyond(outline, -1)[outline[:, KIND] == ON_EDGE])
        hidden = first_hit(boxes, camera.position, rays) < camera.to_camera(on_floor)[2] - 0.1
        sunk = any(box.holds(on_floor * (1, 0.1, 1)) for box in boxes)
        yield "floor", 0, _SEEN_THROUGH if sunk else min(hidden.sum(), _SEEN_THROUGH)
    for box in (box for box in boxes if np.abs(box.world_from_box[1]).max() > 0.99):
        top, side = box.corners[:, 1].max(), box.size[np.abs(box.world_from_box[1]) < 0.5].max()
        width = np.ptp(outline[:, 0]) * camera.to_camera(box.center)[2] / camera.fx
        if width < _BALANCED * side and (values := placed(camera, description, top)) is not None:
            local = ((centers_of(values) - box.center) * (1, 0, 1)) @ box.world_from_box
            if (np.abs(local) < box.size / 2 + min(0.12, side / 4)).all():
                yield box, top, 0
    yield "air", np.nan, afloat


def fit_resting(
    camera: CameraModel,
    outlines: Sequence[Array],
    boxes: Sequence[Sequence[Box]],
    priors: Priors,
    tracks: Sequence[Track] = (),
    forced: bool = False,
) -> list[Resting]:
    """Try each likely form on every support. Each outline has its `boxes`, and perhaps its track.

    With `forced`, it is on one of them, or with none on the floor; if it cannot be, it is left out.
    """
    if not outlines:
        return []
    heard = [track.descriptions for track in tracks] or [()] * len(outlines)
    spreads = [solids.spread_for(track, priors.object_spread) for track in tracks]
    spreads = spreads or [priors.object_spread] * len(outlines)
    described = [
        head_factor.carried(own, each[None])[0] for own, each in zip(heard, outlines, strict=True)
    ]
    forms = [solids.likely_forms(priors.objects, own) for own in heard]
    votes = [track.structure_vote for track in tracks] or np.zeros(len(outlines))
    afloat = np.interp(votes, (0, 1), (AFLOAT, _FIXED_ALOFT))
    trials = [
        (number, *support)
        for number, (description, there) in enumerate(zip(described, boxes, strict=True))
        for support in _supports(camera.pinhole, description, there, afloat[number])
        if not forced or (isinstance(support[0], Box) if there else support[0] == "floor")
    ]
    rivals: list[list[Resting]] = [[] for _ in outlines]
    for form in priors.objects:
        if not (tried := [trial for trial in trials if form in forms[trial[0]]]):
            continue
        numbers, _, levels, _ = zip(*tried, strict=True)
        views, widths = [described[n] for n in numbers], np.take(spreads, numbers)
        shaped = solids.fit_form(
            camera, views, np.array(levels), form, widths, priors.turned_object
        )
        for row, (number, support, _, cost) in enumerate(tried):
            model, evidence = (
                shaped.model[row],
                solids.evidence_of(form.shape, outlines[number][None, None]),
            )
            if (
                support == "air"
                and model.boxes()[0].place(unit_points(form.shape))[:, 1].min() < -0.01
            ):
                cost += _UNDERGROUND
            total = shaped.costs[row] + cost + forms[number][form]
            total += head_factor.support_cost(described[number], support)
            rivals[number].append(
                Resting(Figure(model, evidence), support, cost + form.cost, total)
            )
    return [min(each, key=lambda resting: resting.total) for each in rivals if each]
