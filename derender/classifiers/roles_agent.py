"""Examples for the classifier that tells agents from objects."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from derender.classifiers.fitting import Example
from derender.classifiers.roles_noise import observed
from derender.classifiers.roles_stories import Split, stories
from derender.reconstruct.agency import agent_features
from derender.state.labels import AGENT

_VIDEOS = 2  # Of each story, with different errors.
#: The weight of an agent that moves. The generator's scripts also set objects going untouched.
_MOVING_AGENT = 1.4
_SELF_PROPELLED = (
    "gain",
    "level gain",
    "late gain",
    "veer",
    "turn",
    "curving",
    "arrival",
    "ends beside",
)
SIGNS = {
    **{f"{speed} {name}": 1 for speed in ("quick", "slow") for name in _SELF_PROPELLED},
    **{f"{speed} {name}": -1 for speed in ("quick", "slow") for name in ("launch", "driven gain")},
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
}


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
                weight = _MOVING_AGENT if label and row["seconds moving"] else 1
                yield Example(row, label, weight * len(rows) ** -0.5)
