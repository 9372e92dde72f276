"""A solid that moves: its shape from a few views, and those views as a figure."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, Model, Rule
from derender.fit.outline import Outlines
from derender.fit.problem import Figure
from derender.fit.solver import optional
from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.models.description import Description
from derender.reconstruct.motions import contact
from derender.reconstruct.shapes import head_factor, solids
from derender.reconstruct.shapes.poses import BEARING, OBLONG, WIDTH, YAW, Y, centers_of, scaled
from derender.track.outlines import KIND, ON_EDGE, are_usable, are_whole, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Form, Priors

#: The likeliest forms of each track. They hardly depend on the camera, so trials of it share them.
Shortlists = dict[Track, list[Form]]

VIEWS = 8
# So in the camera's fit each has this much more noise, as a share of its extent.
_VIEWS_ERR_ALIKE = 0.01
_STRIDE = 0.4  # The most that a step between outlines counts, as a share of their extent.
_TILT = 5.0  # Degrees, of an agent.


@dataclass(frozen=True, eq=False)
class Mover:
    """One solid in a few views, at the size at which it most often rests on something."""

    model: Model
    views: Array
    width_spread: float
    tilts: bool
    cost: float  # Of its form.

    @property
    def is_oblong(self) -> bool:
        return bool(self.model.spreads[0, 0, OBLONG])

    @property
    def heading(self) -> float:
        """In degrees, in its first view."""
        return float(self.model.values[0, 0, BEARING])

    @property
    def turns(self) -> bool:
        return bool(self.model.spreads[0, 0, YAW])

    @property
    def figure(self) -> Figure:
        """For fitting the camera. In each view it is on the floor, unless the picture says not."""
        noise = (
            0.002
            + 0.3 * np.exp(self.model.values[0, 0, WIDTH]) / np.median(middles(self.views)[1]) * 4
        )
        rule = Rule("contact", lambda v: v[..., [Y]] / noise, optional(2.5), True, 10)
        return Figure(
            replace(self.model, rules=(rule,)), Outlines(self.views[None], _VIEWS_ERR_ALIKE)
        )


def spaced_rows(outlines: Array, count: int) -> Array:
    """The rows of up to `count` outlines that are evenly spaced along their way in the picture."""
    pixels, extents = middles(outlines)
    steps = np.hypot(*np.diff(pixels, axis=0).T) / np.median(extents)
    way = np.append(0, steps.clip(0, _STRIDE) + 0.02).cumsum()
    return np.unique(np.searchsorted(way, np.linspace(0.01, 0.99, count) * way[-1]))


def _sample(outlines: Array, count: int) -> Array:
    """Whole outlines from as many different places as can be."""
    shares = (outlines[..., KIND] >= ON_EDGE).mean(axis=1)
    clear = are_whole(outlines) & (shares >= min(0.7, np.median(shares)))
    outlines = outlines[clear if clear.any() else slice(None)]
    return outlines[spaced_rows(outlines, count)]


def _rested(
    camera: Camera, model: Model, surfaces: Sequence[contact.Surface], spread: float
) -> tuple[Model, float]:
    """At the size at which it most often rests on something, and the cost of that size."""
    values = model.values[0]
    values = scaled(values, camera, USUAL_WIDTH / np.exp(values[:, WIDTH]))
    clear = contact.clearances(surfaces, model.shape, solids.build(values))
    scales = contact.resting_scales(camera, surfaces, centers_of(values), clear)
    scale = contact.common_scale(scales, spread)
    return replace(model, values=scaled(values, camera, scale)[None]), min(
        (np.log(scale) / spread) ** 2 / 2, 6
    )


def _best_form(
    camera: CameraModel,
    track: Track,
    views: Sequence[Description],
    shaped: Sequence[solids.Shaped],
    surfaces: Sequence[contact.Surface],
    spread: float,
) -> tuple[Mover, list[Form]]:
    """Also the likeliest forms. `shaped` are each form's fits to each view on its own."""
    heard = {
        each.form: head_factor.shape_cost(track.descriptions, each.form.shape) for each in shaped
    }
    shaped, rivals = [replace(each, costs=each.costs + heard[each.form]) for each in shaped], []
    # Blur makes a sphere look like a smaller cube, so the size at which it rests counts.
    for each in solids.fit_one_shape(camera, views, shaped):
        model, cost = _rested(camera.pinhole, each.model, surfaces, spread)
        rivals.append((each.costs[0] + 2 * cost + heard[each.form], model, each.form))
    _, model, form = min(rivals, key=lambda rival: rival[0])
    outlines = np.array([each.outline for each in views])
    mover = Mover(model, outlines, spread, track.agent_vote > 0.5, form.cost)
    return mover, [form for _, _, form in rivals]


def fit_movers(
    camera: CameraModel,
    outlines: Mapping[Track, Array],
    surfaces: Sequence[contact.Surface],
    priors: Priors,
    shortlists: Shortlists,
    count: int = VIEWS,
) -> dict[Track, Mover]:
    """Each track must have some outlines that are usable.

    One that is in `shortlists` is tried only in those forms, and any other is added to it.
    """
    samples = {
        track: head_factor.carried(
            [description.as_upright() for description in track.descriptions],
            _sample(each[are_usable(each)], count),
        )
        for track, each in outlines.items()
    }
    shaped, spreads = defaultdict(list), dict[Track, float]()
    for lively in (True, False):
        tracks = [track for track in samples if (track.agent_vote > 0.5) == lively]
        forms = priors.agents if lively else priors.objects
        spread = priors.agent_spread if lively else priors.object_spread
        spreads |= {track: solids.spread_for(track, spread) for track in tracks}
        likely = {
            t: shortlists.get(t) or solids.likely_forms(forms, t.descriptions) for t in tracks
        }
        for form in forms:
            if not (tried := [track for track in tracks if form in likely[track]]):
                continue
            owners = np.repeat(np.arange(len(tried)), [len(samples[track]) for track in tried])
            fitted = solids.fit_form(
                camera,
                [view for track in tried for view in samples[track]],
                np.full(len(owners), np.nan),
                form,
                np.full(len(owners), spread),
                -1,
                _TILT if lively else FIXED,
            )
            for number, track in enumerate(tried):
                rows = np.flatnonzero(owners == number)
                shaped[track].append(solids.Shaped(form, fitted.model[rows], fitted.costs[rows]))
    movers = {}
    for track, views in samples.items():
        movers[track], best = _best_form(
            camera, track, views, shaped[track], surfaces, spreads[track]
        )
        shortlists.setdefault(track, best)
    return movers
