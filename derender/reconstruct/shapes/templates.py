"""The table of shape templates, and what each costs for a track before it is fitted."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.outline import SLOPE
from derender.reconstruct.shapes import head_factor
from derender.reconstruct.shapes.obstacles import Fitter, Kind, Structure
from derender.reconstruct.shapes.screens import fit_screen
from derender.track.types import Track
from derender.worlds.priors import Priors

_PIECE = 0.5  # The cost of each further box.
_MISCOUNTED = 1.5  # That of each box more, or fewer, than the segmenter detected.
_LEAST_VOTE = 0.1  # A structure that the segmenter supports no more than this is not tried.


@dataclass(frozen=True)
class Template:
    """One kind of shape. Its costs, like all costs, are negative logs of probabilities."""

    #: Its candidates, square to the room or not. Solids are fitted many tracks at a time instead.
    fit: Callable[[Fitter, bool], Iterable[Structure]] | None
    #: How readily the segmenter calls it an agent or object, an obstacle, and a screen.
    classes: tuple[float, float, float]
    cost: float = 0.0
    described_as: tuple[str, ...] = ()  # The head's shapes for it. A solid has its own.
    counts: Sequence[int] = (1,)  # How many boxes it may have.
    #: Those of its boxes, in turn. A box with no name here is named by its size.
    names: tuple[str, ...] = ()
    shapes: tuple[str, ...] = ("cube",)
    gain: float = 0.0  # What it earns if it is found at all, since that takes a sign in the image.
    turns: bool = True  # Whether it is fitted again, free of the room's axes.
    is_convex: bool = False  # Then it cannot fit a hollow mask, and is not tried on one.


def _board(fitter: Fitter, square: bool) -> list[Structure]:
    return [fit_screen(fitter.camera, fitter.track, fitter.priors)]


_BOX, _COMPOUND = ("cube",), ("cube", "other")
_OBSTACLE = 0.0, 1.0, 0.0
_RAMP = "ramp_platform{}", "ramp_slope{}"
_HILL = (*_RAMP, "ramp_slope{}"), ("cube", SLOPE, SLOPE)
_WALLS = ("barrier{}",)
_DOOR = tuple(f"barrier{{}}_with_door_{number}" for number in (1, 2, 3))

#: A "solid" is any of a world's forms, on any support and at any tilt: a plain solid, a box such as
#: a plank in the air, or any other thing as its bounding box. A "plan" is walls of one height.
TEMPLATES: dict[Kind, Template] = {
    "board": Template(_board, (0.0, 0.0, 1.0), 0.0, _BOX, turns=False, is_convex=True),
    "block": Template(Fitter.block, (0.0, 1.0, 0.1), 0.0, _BOX, is_convex=True),
    "door": Template(Fitter.door, _OBSTACLE, 0.0, _COMPOUND, (3,), _DOOR, gain=4.0),
    "ramp": Template(Fitter.ramp, _OBSTACLE, 0.0, _COMPOUND, (2,), _RAMP),
    "prism": Template(Fitter.prism, _OBSTACLE, 1.5, _BOX, (1, 2, 3), *_HILL, is_convex=True),
    "plan": Template(Fitter.plan, _OBSTACLE, 2.0, _COMPOUND, range(2, 21), _WALLS, turns=False),
    "solid": Template(None, (1.0, 0.03, 0.03)),
}


def _vote(template: Template, track: Track) -> float:
    votes = 1 - track.structure_vote, track.structure_vote - track.screen_vote, track.screen_vote
    return float(np.dot(template.classes, votes))


def template_cost(template: Template, track: Track) -> float:
    """Its own cost, and that of the class which the segmenter gives the track."""
    return template.cost - math.log(max(_vote(template, track), 1e-3))


def count_cost(boxes: int, track: Track) -> float:
    """The cost of reading a track as so many boxes. Enough of them fill any mask."""
    return _PIECE * (boxes - 1) + _MISCOUNTED * abs(boxes - track.crop.piece_count)


def likely_templates(track: Track, priors: Priors) -> dict[Kind, float]:
    """The templates that are worth trying for a track, likeliest first.

    Each has the least that it costs by the segmenter's class, the number of detections, and the
    head's shape and support. A solid is always among them, and is the only one off the floor.
    """
    costs, on_floor = {}, 0.0
    if track.descriptions and not (priors.lifts_walls or track.moves):
        on_floor = head_factor.support_cost(track.descriptions[0], "floor")
    for name, template in TEMPLATES.items():
        if name not in priors.absent and (_vote(template, track) > _LEAST_VOTE or not template.fit):
            shapes = (head_factor.shape_cost(track.descriptions, s) for s in template.described_as)
            costs[name] = template_cost(template, track) + min(shapes, default=0)
            costs[name] += min(count_cost(count, track) for count in template.counts)
            costs[name] += on_floor if template.fit else 0
    return dict(sorted(costs.items(), key=lambda item: item[1]))


def starts_as_solid(track: Track, priors: Priors) -> bool:
    """Whether its likeliest template is a solid. Its first hypothesis then is one."""
    return next(iter(likely_templates(track, priors))) == "solid"
