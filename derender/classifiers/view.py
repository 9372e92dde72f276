"""Examples for the classifier that tells a flat animation's side view from its view from above."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from derender.classifiers.fitting import Example
from derender.classifiers.flat_scenes import samples
from derender.state.labels import OBSTACLE
from derender.track.flat.candidates import Bar
from derender.track.flat.view import view_features

SIGNS = {
    "falling": 1, "swerving": -1, "carried": 1, "hovering": -1, "longest_fall": 1, "drop": 1,
    "longest_swerve": -1, "ends_held": 1, "hits_ceiling": -1, "floor_edge": 1, "grid": -1,
    "hang": 1,
}  # fmt: skip


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    for sample in samples(split, count):
        boxes = (each.rectangle(0) for each in sample.fixtures if each.label == OBSTACLE)
        walls = [Bar(box, box.corners) for box in boxes if box]
        features = view_features(
            [*sample.courses.values()], walls, sample.paint(sample.fixtures)[0]
        )
        yield Example(features, sample.scene.tags["view"] == "side")
