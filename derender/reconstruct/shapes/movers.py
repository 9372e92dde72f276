"""A small thing that moves: its shape from a few views, and those views as a figure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, Model, Rule
from derender.fit.outline import Outlines, unit_points
from derender.fit.problem import Figure
from derender.fit.solver import optional
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.motions import contact
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.shading import shading_costs
from derender.track.outlines import KIND, ON_EDGE, POINTS, are_whole, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Form, Priors

#: The likeliest forms of each track. They hardly depend on the camera, so trials of it share them.
Shortlists = dict[Track, list[Form]]

VIEWS = 8
# So in the camera's fit each has this much more noise, as a share of its extent.
_VIEWS_ERR_ALIKE = 0.01
_TILT = 5.0  # Degrees, of an agent.


@dataclass(frozen=True, eq=False)
class Mover:
    """One solid in a few views, at the size at which it most often rests on something."""

    model: Model
    views: Array
    width_spread: float
    tilts: bool

    @property
    def turns(self) -> bool:
        return bool(self.model.spreads[0, 0, solids.YAW])

    @property
    def figure(self) -> Figure:
        """For fitting the camera. In each view it is on the floor, unless the picture says not."""
        noise = (
            0.002
            + 0.3
            * np.exp(self.model.values[0, 0, solids.WIDTH])
            / np.median(middles(self.views)[1])
            * 4
        )
        rule = Rule("contact", lambda v: v[..., [solids.Y]] / noise, optional(2.5), True, 10)
        return Figure(
            replace(self.model, rules=(rule,)), Outlines(self.views[None], _VIEWS_ERR_ALIKE)
        )


def usable(outlines: Array) -> Array:
    return (outlines[..., KIND] == ON_EDGE).sum(axis=1) >= POINTS // 5


def clearances(surfaces: Sequence[contact.Surface], shape: str, values: Array) -> Array:
    """(n, surfaces), for solids (n, 10)."""
    axes = solids.build(values)[:, 0, :, :3].swapaxes(1, 2)
    if shape == "sphere":
        return np.linalg.norm(axes @ np.array([s.normal for s in surfaces]).T, axis=1) / 2
    return contact.clearances(surfaces, unit_points(shape) @ axes)


def _sample(outlines: Array, count: int) -> Array:
    """Whole outlines from as many different places as can be."""
    shares = (outlines[..., KIND] == ON_EDGE).mean(axis=1)
    clear = are_whole(outlines) & (shares >= min(0.7, np.median(shares)))
    outlines = outlines[clear if clear.any() else slice(None)]
    pixels, extents = middles(outlines)
    way = np.append(0, np.hypot(*np.diff(pixels, axis=0).T) / np.median(extents) + 0.02).cumsum()
    return outlines[np.unique(np.searchsorted(way, np.linspace(0.01, 0.99, count) * way[-1]))]


def _rested(
    camera: Camera, model: Model, surfaces: Sequence[contact.Surface], spread: float
) -> tuple[Model, float]:
    """At the size at which it most often rests on something, and the cost of that size."""
    values = model.values[0]
    values = solids.scaled(values, camera, USUAL_WIDTH / np.exp(values[:, solids.WIDTH]))
    clear = clearances(surfaces, model.shape, values)
    scales = contact.resting_scales(camera, surfaces, solids.centers_of(values), clear)
    scale = contact.common_scale(scales, spread)
    return replace(model, values=solids.scaled(values, camera, scale)[None]), min(
        (np.log(scale) / spread) ** 2 / 2, 6
    )


def fit_movers(
    camera: CameraModel,
    tracks: Sequence[Track],
    outlines: Sequence[Array],
    surfaces: Sequence[contact.Surface],
    priors: Priors,
    count: int = VIEWS,
    shortlists: Shortlists | None = None,
) -> list[Mover]:
    """Each of `outlines` must have some that are `usable`.

    A track that is in `shortlists` is tried only in those forms, and any other is added to it.
    """
    shortlists = {} if shortlists is None else shortlists
    movers: dict[int, Mover] = {}
    samples = [_sample(own[usable(own)], count) for own in outlines]
    for lively in (True, False):
        numbers = [n for n, track in enumerate(tracks) if (track.agent_vote > 0.5) == lively]
        if not numbers:
            continue
        forms = priors.agents if lively else priors.objects
        spread = priors.agent_spread if lively else priors.object_spread
        views = np.concatenate([samples[number] for number in numbers])
        owners = np.repeat(numbers, [len(samples[number]) for number in numbers])
        each, tilt = defaultdict(list), _TILT if lively else FIXED
        for form in forms:
            if tried := [n for n in numbers if form in shortlists.get(tracks[n], forms)]:
                chosen = np.isin(owners, tried)
                nowhere = np.full(chosen.sum(), np.nan)
                (fitted,) = solids.fit_forms(
                    camera, views[chosen], nowhere, [form], spread, -1, tilt
                )
                for number in tried:
                    each[number].append((fitted, np.flatnonzero(owners[chosen] == number)))
        for number in numbers:
            shaded = dict(zip(forms, shading_costs(tracks[number].crop, forms), strict=True))
            own = [
                solids.Shaped(s.form, s.model[rows], s.costs[rows] + shaded[s.form])
                for s, rows in each[number]
            ]
            rivals = []
            # Blur makes a sphere look like a smaller cube, so the size at which it rests counts.
            for shaped in solids.fit_one_shape(camera, samples[number], own):
                model, cost = _rested(camera.pinhole, shaped.model, surfaces, spread)
                rivals.append(
                    (shaped.costs[0] + 2 * cost + shaded[shaped.form], model, shaped.form)
                )
            rivals.sort(key=lambda rival: rival[0])
            movers[number] = Mover(rivals[0][1], samples[number], spread, lively)
            shortlists.setdefault(tracks[number], [form for _, _, form in rivals])
    return [movers[number] for number in range(len(tracks))]
