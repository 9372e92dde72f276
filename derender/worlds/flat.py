"""Flat animations: whether one is seen from above or from the side, and where its floor is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from derender.fit.body import Body
from derender.geometry.flat import Plane
from derender.models.description import VIEW
from derender.track.flat.candidates import Bar
from derender.track.flat.courses import Course
from derender.track.flat.view import floor_row, side_odds
from derender.track.types import Observations
from derender.worlds import WorldName
from derender.worlds.generic import World
from derender.worlds.priors import USUAL_WIDTH

_USUAL_SHARE = 0.06  # A thing's width as a share of the picture's, if there is no thing.
_HEAD_WEIGHT = 0.25  # Of its log odds, which are far too sure.
_GUESSED_ODDS = 1.5  # Log odds. Nearer to even than this, either view is a guess.


@dataclass(frozen=True)
class FlatWorld(World):
    plane: Plane
    is_guess: bool = False  # Whether it is seen from above or from the side.

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.plane.view

    def width_of(self, body: Body) -> float:
        return float(body.rest.size[0])


def _landscape_odds(scene: Observations) -> float:
    """The head knows a drawn landscape for a side view. A bare picture may be either."""
    views = [each.outputs[VIEW] for track in scene.tracks for each in track.descriptions]
    return _HEAD_WEIGHT * max(float(np.mean([side - above for _, above, side in views] or 0)), 0)


def flat_world(scene: Observations, name: WorldName) -> FlatWorld:
    """The world that the user names, or else the one that the view's classifier prefers."""
    things = [Course.of(track) for track in scene.tracks if not track.is_structure]
    fixtures = [t for t in scene.tracks if t.structure_vote > max(0.5, 2 * t.screen_vote)]
    walls = [Bar.around(piece) for t in fixtures if not t.moves for piece in t.contours[0]]
    picture, given = scene.background.image, {"above": -np.inf, "side": np.inf}
    odds = given.get(name) or side_odds(things, walls, picture) + _landscape_odds(scene)
    width = float(np.median([each.sides[0] for each in things] or _USUAL_SHARE * scene.size[0]))
    floor = floor_row(things, walls, picture) if odds > 0 else None
    return FlatWorld(Plane(scene.size, USUAL_WIDTH / width, floor), abs(odds) < _GUESSED_ODDS)
