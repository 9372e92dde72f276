"""What the models of agents cannot address. Each check gives a reason, or None."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.reasoning.changes import CHANGE, shift
from derender.reasoning.episode import RADIUS, Episode, sightlines


class ScopeWarning(UserWarning):
    """A model was asked about a scene that it cannot address."""


def pushed(episodes: Sequence[Episode]) -> str | None:
    if episodes[-1].is_pushed:
        return "the agent is pushed in the rated scene, so its path is not its own choice"
    return None


def interference(episodes: Sequence[Episode]) -> str | None:
    if any(episode.interferers for episode in episodes):
        return (
            "another agent helps or hinders, which this model was not trained on; use "
            "bipack or popki"
        )
    return None


def change(episodes: Sequence[Episode]) -> str | None:
    for episode in episodes:
        first = episode.moments[0].places
        if len(episode.legs) > 1 or any(shift(first, m.places) > CHANGE for m in episode.moments):
            return "a goal or an obstacle moves, and this model assumes a static scene; use popki"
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
        return (
            "walls that are seen from above cannot be jumped, which this model was not trained on"
        )
    return None
