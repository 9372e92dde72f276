"""Following a scene's goals and obstacles through time, and finding where it has changed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.state import Entity

#: Metres, for an agent 0.2 m wide: how far something moves before a plan is out of date.
CHANGE = 0.25
MOST_PLANS = 8  # Along one path, because things have moved.
_SAME_PLACE = 0.35
_FLICKER = 0.25  # The share of the longest trail under which one is noise.
_TAKEN = 0.5  # A goal that goes when the agent is this near was picked up, or is hidden by it.
_SHORTEST_LEG = 3  # Strides.


@dataclass(frozen=True, eq=False)
class Trail:
    """One thing, in some of a scene's frames."""

    rows: list[int]
    entities: list[Entity]

    def places(self, agent: Array, scale: float) -> Array:
        """(frames, 3), given the agent's: held between sightings, and NaN once it is gone."""
        latest = (np.searchsorted(self.rows, np.arange(len(agent)), "right") - 1).clip(0)
        places = np.array([entity.center for entity in self.entities])[latest]
        if np.linalg.norm(places[-1] - agent[self.rows[-1]]) > _TAKEN * scale:
            places[self.rows[-1] + 1 :] = np.nan
        return places


def follow(frames: Sequence[Sequence[Entity]], scale: float) -> list[Trail]:
    """By id, unless both label and place say otherwise; and then by label, the nearest first."""
    trails: list[Trail] = []
    for row, entities in enumerate(frames):
        free, left = {trail.entities[-1].id: trail for trail in trails}, []
        for entity in entities:
            last = free[entity.id].entities[-1] if entity.id in free else None
            near = last and math.dist(last.center, entity.center) < _SAME_PLACE * scale
            if last and (near or last.label == entity.label):
                free[entity.id].rows.append(row)
                free[entity.id].entities.append(entity)
            else:
                left.append(entity)
        for entity in left:
            like = [t for t in trails if t.rows[-1] < row and t.entities[-1].label == entity.label]
            if not like:
                trails += (like := [Trail([], [])])
            trail = min(
                like, key=lambda t: math.dist((t.entities or [entity])[-1].center, entity.center)
            )
            trail.rows.append(row)
            trail.entities.append(entity)
    most = max((len(trail.rows) for trail in trails), default=0)
    return [trail for trail in trails if len(trail.rows) > _FLICKER * most]


def shifts(boxes: Sequence[Box], others: Sequence[Box]) -> Array:
    """How far each box is from the most like it among `others`."""
    if not (boxes and others):
        return np.full(len(boxes), np.inf)
    ours, theirs = (
        np.array([[*b.center, *sorted(b.size / 2)] for b in own]) for own in (boxes, others)
    )
    return np.linalg.norm(ours[:, None] - theirs, axis=2).min(axis=1)


def shift(places: Array, others: Array) -> float:
    """The most that any goal has moved. One that has gone has moved without end."""
    moved = np.linalg.norm(places - others, axis=1)
    gone = np.isnan(places[:, 0]) != np.isnan(others[:, 0])
    return np.inf if gone.any() else float(np.nan_to_num(moved).max(initial=0))


def leg_ends(path: Array, places: Array, obstacles: Sequence[list[Box]], scale: float) -> list[int]:
    """The points of a path, a stride apart, at which the agent would plan again; and its ends.

    What changes before it sets out, or after it arrives, begins no leg. Nor does one begin aloft.
    """

    def change(a: int, b: int) -> float:
        walls = (
            [] if (one := obstacles[a]) == (other := obstacles[b]) else [(one, other), (other, one)]
        )
        return max([shift(places[a], places[b]), *(shifts(*own).max(initial=0) for own in walls)])

    ends, shortest = [0], max(_SHORTEST_LEG, math.ceil(len(path) / MOST_PLANS))
    level = np.abs(np.diff(path[:, 1], append=0)) < 0.01 * scale
    for point in range(len(path) - _SHORTEST_LEG - 1):
        due = point - ends[-1] >= shortest and level[point] and level[point - 1]
        if due and change(max(ends[-1], 1), point) > CHANGE * scale:
            ends.append(point)
    return [*ends, len(path) - 1]
