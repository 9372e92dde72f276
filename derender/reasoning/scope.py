"""What the models of agents cannot address. Each check gives a reason, or None."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.changes import CHANGE, shift, shifts
from derender.reasoning.episode import RADIUS, Episode, Goal, sightlines
from derender.state.labels import AGENT

_MOVING, _TOUCHING = 0.025, 0.08  # Metres from one moment to the next, and between two things.
_AHEAD = 0.5  # The cosine between a pusher's way and the direction of what it pushes.
_LASTING = 2  # Moments.
_RATED, _WALL = -1, -2  # In place of a goal's index.


class ScopeWarning(UserWarning):
    """A model was asked about a scene that it cannot address."""


def _toward(box: Box, point: Array) -> Array:
    local = (point - box.center) @ box.world_from_box
    return box.world_from_box @ (local.clip(-box.size / 2, box.size / 2) - local)


def _pushes(episode: Episode) -> Iterator[tuple[int, int]]:
    """At each moment, each agent that drives something ahead of it, and what that is."""
    agents = [_RATED, *(n for n, goal in enumerate(episode.goals) if goal.look.label == AGENT)]
    radii = [*(goal.size[::2].mean() / 2 for goal in episode.goals), RADIUS]
    for before, now in itertools.pairwise(episode.moments):
        places = np.vstack([now.places, now.agent])
        steps = places - np.vstack([before.places, before.agent])
        moving = np.flatnonzero(np.linalg.norm(steps, axis=1) > _MOVING)
        moving[moving == len(places) - 1] = _RATED
        walls = [] if now.opaque == before.opaque else shifts(now.opaque, before.opaque) > _MOVING
        for agent in (own for own in agents if own in moving):
            ways = [(int(n), places[n] - places[agent], radii[n]) for n in moving if n != agent]
            ways += [
                (_WALL, _toward(now.opaque[n], places[agent]), 0) for n in np.flatnonzero(walls)
            ]
            for pushed, way, radius in ways:
                distance, step = np.linalg.norm(way), steps[agent]
                ahead = way @ step > _AHEAD * distance * np.linalg.norm(step)
                if ahead and distance < radii[agent] + radius + _TOUCHING:
                    yield agent, pushed


def _visited(episode: Episode) -> list[Goal]:
    end = episode.path[-1]
    return [g for g in episode.goals if np.linalg.norm(g.center - end) < g.size.max() + 2 * RADIUS]


def interference(episodes: Sequence[Episode]) -> str | None:
    """Another agent may move a goal that the rated one goes for, as in a test of false belief."""
    wanted = {g.label for own in episodes for g in _visited(own) if g.look.label != AGENT}
    for episode in episodes:
        if any(goal.look.label == AGENT for goal in episode.goals):
            for (agent, pushed), count in Counter(_pushes(episode)).items():
                fetched = agent >= 0 and pushed >= 0 and episode.goals[pushed].label in wanted
                if count >= _LASTING and not fetched:
                    return (
                        "one agent pushes another, or moves something while another is there; "
                        "no model here knows helping or hindering"
                    )
    return None


def change(episodes: Sequence[Episode]) -> str | None:
    for episode in episodes:
        first = episode.moments[0].places
        if len(episode.legs) > 1 or any(shift(first, m.places) > CHANGE for m in episode.moments):
            return "a goal or an obstacle moves, and this model reads a scene as still; use popki"
    return None


def unseen_change(episodes: Sequence[Episode]) -> str | None:
    """Whether the agent, as it sets out, last saw a goal somewhere that it no longer is."""
    for episode in filter(lambda own: change([own]), episodes):
        believed = np.full((len(episode.goals), 3), np.nan)
        for moment, sees in zip(episode.moments, sightlines(episode), strict=True):
            believed[sees] = moment.places[sees]
            if np.linalg.norm(moment.agent - episode.path[0]) > 2 * RADIUS:
                break
        if (np.linalg.norm(believed - moment.places, axis=1) > 2 * CHANGE).any():
            return "a goal moves out of the agent's sight, and this model has no beliefs; use popki"
    return None


def walls_from_above(episodes: Sequence[Episode]) -> str | None:
    if any(episode.world == "above" and episode.obstacles for episode in episodes):
        return "walls that are seen from above cannot be jumped, which this model never learnt"
    return None
