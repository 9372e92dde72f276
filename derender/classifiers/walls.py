"""Examples for the classifier that picks a flat animation's walls and screens from candidates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from derender.classifiers.fitting import Example
from derender.classifiers.flat_scenes import samples
from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path
from derender.io.resources import CHECKPOINTS
from derender.models.detections import Detections
from derender.models.networks import Networks
from derender.track.color import grow
from derender.track.flat.evidence import candidates_in

SIGNS = {
    "contrast": 1, "floor_contrast": 1, "uniformity": 1, "edged": 1, "plugs": -1, "crossed": -1,
    "crossed_share": -1, "hides": 1, "gap": -1, "on_grid": -1, "plain_picture": 1, "thing_vote": -1,
    "fixture_vote": 1, "kin_crossed": -1, "kin_gap": -1, "kin_edged": 1, "ridge": 1,
    "untouched_frame": -1,
}  # fmt: skip
_BORDERED = 0.25  # The share of the scenes that get letterboxing or a margin.
#: The share of the scenes that the segmenter sees. It misses more on real footage than on these.
_SEGMENTED = 0.5
_SURE = 0.35, 0.8  # Shares of a candidate that are wall. Between them, it is not an example.
_HAIRLINE = 3  # Pixels.
_MOST_WEIGHT = 8  # Of a scene's examples of one class together.


@cache
def _networks() -> Networks:
    return Networks(CHECKPOINTS, "cpu")


def _detections(image: Array, path: Path) -> Detections:
    """They are kept on disk, since the segmenter takes most of the time."""
    if not path.exists():
        (found,) = _networks().segmenter.detect([image], 0.3)
        with atomic_path(path) as pending, pending.open("wb") as file:
            np.savez(file, found.windows, found.probabilities, found.grids)
    return Detections((image.shape[1], image.shape[0]), *np.load(path).values())


def _border(rng: Generator, size: tuple[int, int]) -> tuple[Array, int]:
    """The widths ((top, bottom), (left, right)) of letterboxing or of a margin, and its colour."""
    widths, level = np.zeros((2, 2)), rng.choice((0, 255, 255, 255, rng.uniform(0, 255)))
    if (choice := rng.random() / _BORDERED) < 0.5:
        widths[rng.integers(2)], level = rng.uniform(0.003, 0.09), level * (rng.random() < 0.3)
    elif choice < 1:
        widths += rng.uniform(0.01, 0.06) * rng.uniform(0.7, 1.3, (2, 2))
    return (widths * max(size)).round().astype(int), int(level)


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    for number, sample in enumerate(samples(split, count, 2 * count // 3)):
        scene, rng = sample.scene, sample.rng
        boxes = [a for a, c in sample.courses.items() if not c.moves and a.sprite.solid == "cube"]
        picture, ids = sample.paint(sample.fixtures + boxes)
        is_wall = np.isin(ids, [scene.numbers[each.name] for each in sample.fixtures])
        widths, level = _border(rng, scene.size)
        widths *= not (is_wall[[1, -2]].mean() > 0.2 or is_wall[:, [1, -2]].mean() > 0.2)
        picture, frame = (
            np.pad(image, [*widths, (0, 0)], constant_values=level)
            for image in (picture, sample.paint(list(scene.actors))[0])
        )
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(80, 100))]
        keyframes = []
        if rng.random() < _SEGMENTED:
            keyframes.append(_detections(frame, data / "walls" / f"{split}_{count}_{number}.npz"))
        if rng.random() < 0.5:
            coded = cv2.imencode(".jpg", picture, quality)[1]
            picture = np.asarray(cv2.imdecode(coded, cv2.IMREAD_COLOR))
        shift, is_wall = widths[::-1, 0], grow(np.pad(is_wall, widths), 1)
        courses = [
            replace(each, centers=each.centers + shift, hulls=each.hulls + shift)
            for each in sample.courses.values()
        ]
        found = candidates_in(picture, courses, keyframes)
        windows = (each.bar.pixels(picture.shape) for each in found)
        shares = np.array([is_wall[area][inside].mean() for area, inside in windows])
        # A hairline along a thick wall is a joint or a blurred edge, and no wall of its own.
        is_thick = grow(grow(grow(is_wall, -_HAIRLINE - 1), _HAIRLINE + 1), 1)
        for row, bar in enumerate(each.bar for each in found):
            area, inside = bar.pixels(picture.shape)
            if min(bar.rectangle[2:4]) < _HAIRLINE and is_thick[area][inside].mean() > 0.5:
                shares[row] = 0
        for label, rows in enumerate((shares < _SURE[0], shares > _SURE[1])):
            for row in np.flatnonzero(rows).tolist():
                own = found[row].features  # Long bars matter most, and the edge is hardest.
                weight = (0.5 + own["reach"]) * (1 + own["along_edge"]) * (1 + label / 2)
                yield Example(own, bool(label), weight * min(_MOST_WEIGHT / rows.sum(), 1))
