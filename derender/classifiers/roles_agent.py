"""Examples for the classifier that tells agents from objects."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from derender.classifiers.fitting import Example
from derender.classifiers.roles_noise import observed
from derender.classifiers.roles_stories import Split, stories
from derender.reconstruct.agency import agent_features
from derender.state.labels import AGENT

_VIDEOS = 2  # Of each story, with different errors.
#: The weight of an agent that moves, in 3D and if flat. The generator's scripts also set objects
#: going untouched, and published animations often give their agents no face.
_MOVING_AGENT = 1.4, 2.0
#: That of an agent with no face and no effort. A published stimulus seldom hides its agents so.
_PASSIVE_AGENT = 0.4
_PLAIN_FACE, _PLAIN_EFFORT = 2.5, 0.7  # The least of each that shows a plain agent.
_SELF_PROPELLED = (
    "gain",
    "level gain",
    "late gain",
    "sideways gain",
    "veer",
    "turn",
    "curving",
    "arrival",
    "ends beside",
)
SIGNS = {
    **{f"{speed} {name}": 1 for speed in ("quick", "slow") for name in _SELF_PROPELLED},
    **{
        f"{speed} {name}": -1
        for speed in ("quick", "slow")
        for name in ("launch", "driven gain", "escorted")
    },
    **dict.fromkeys(
        (
            "face",
            "face of those alike",
            "effort",
            "effort of those alike",
            "level turn",
            "late start",
        ),
        1,
    ),
    **dict.fromkeys(
        ("others' face", "usual face", "starts touching", "swing", "others' descent"),
        -1,
    ),
    "others' quick falling": -1,
}


def _agent_weight(row: dict[str, float]) -> float:
    effort = row["effort"] + row["level turn"]
    plainness = max(row["face"] / _PLAIN_FACE, effort / _PLAIN_EFFORT)
    weight = np.interp(plainness, (0, 1), (_PASSIVE_AGENT, 1))
    return float(weight * (_MOVING_AGENT[int(row["flat"])] if row["seconds moving"] else 1))


def examples(split: Split, count: int, data: Path) -> Iterator[Example]:
    for story, rng in stories(split, count):
        for _ in range(_VIDEOS):
            found, times = observed(rng, story)
            things = [course for course, label in found if label <= AGENT]
            obstacles = [course for course, label in found if label > AGENT]
            rows = agent_features(things, obstacles, story.camera, times)
            labels = [label == AGENT for _, label in found if label <= AGENT]
            for row, label in zip(rows, labels, strict=True):
                # A crowd counts for less than as many things in scenes of their own.
                yield Example(row, label, (_agent_weight(row) if label else 1) * len(rows) ** -0.5)
