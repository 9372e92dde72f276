"""Detections from the user's id images. The segmenter only says what kind of thing each is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Segmenter, mask_box
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, nearest_goal_label
from derender.track.patch import Patch

_GRID = 112  # Cells a side, of a mask.
_MOST_IDS = 200
_ROOM = 0.2  # An id with this share of the picture, from one side of it to the other, is the room.
_SMALL = 0.012  # The most of the picture that an agent or an object is guessed to take.
_ASKED_EVERY = 4  # The segmenter sees one frame in this many, and any with a new id.


def _masks(ids: Array) -> Iterator[tuple[int, Array]]:
    """Where two ids blend there are values of neither, but none of those fills a 2x2 square."""
    corner = ids[:-1, :-1]
    solid = (corner == ids[1:, :-1]) & (corner == ids[:-1, 1:]) & (corner == ids[1:, 1:])
    values, counts = np.unique(corner[solid & (corner != 0)], return_counts=True)
    for value in values[np.argsort(-counts)[: min(np.count_nonzero(counts > 2), _MOST_IDS)]]:
        mask = ids == value
        spans = (np.ptp(mask_box(mask).reshape(2, 2), axis=0) == ids.shape[::-1]).any()
        if not (spans and mask.mean() > _ROOM):
            yield int(value), mask


def as_grid(mask: Array) -> tuple[Array, Array]:
    """A window a little larger than a mask, and the mask as a grid over it."""
    window = (mask_box(mask) + (-2, -2, 2, 2)).clip(0, mask.shape[::-1] * 2)
    left, top, right, bottom = window.astype(int)
    crop = mask[top:bottom, left:right].astype(np.float32)
    grid = cv2.resize(crop, (_GRID, _GRID), interpolation=cv2.INTER_AREA)
    return window, grid / max(grid.max(), 1e-6)


def guessed_votes(patch: Patch, image: Array) -> Array:
    """For a thing that the segmenter does not see: an obstacle if it is large or long."""
    sides, votes = cv2.minAreaRect(patch.hull.astype(np.float32))[1], np.zeros(CLASS_COUNT)
    if patch.area > _SMALL * image[..., 0].size or max(sides) > 3 * min(sides) + 3:
        votes[OBSTACLE - 1] = 1
    else:
        color = np.median(patch.grid.take(image)[patch.solid], axis=0)
        votes[[nearest_goal_label(color) - 1, AGENT - 1]] = 0.7, 0.3
    return votes


class GivenMasks:
    """`ids_of` gives a frame's id image, in the pixels of the frames that it is shown."""

    def __init__(self, ids_of: Callable[[int], Array], segmenter: Segmenter) -> None:
        self._ids_of, self._segmenter, self._calls = ids_of, segmenter, 0
        self._votes: dict[int, Array] = defaultdict(lambda: np.zeros(CLASS_COUNT))

    def __call__(self, index: int, image: Array, threshold: float) -> Detections:
        masks, size = dict(_masks(self._ids_of(index))), (image.shape[1], image.shape[0])
        if not masks:
            return Detections.empty(size)
        windows, grids = map(np.array, zip(*map(as_grid, masks.values()), strict=True))
        if self._calls % _ASKED_EVERY == 0 or masks.keys() - self._votes.keys():
            (found,) = self._segmenter.detect([image], threshold)
            theirs = list(map(Patch.of, found.windows, found.grids))
            for value, own in zip(masks, map(Patch.of, windows, grids), strict=True):
                weights = np.array([own.overlap(other) for other in theirs]) ** 2
                # An id may stand for another thing in another scene, so old votes fade.
                self._votes[value] = (
                    0.5 * self._votes[value]
                    + (weights * (weights > 0.1)) @ found.probabilities
                    + 0.05 * guessed_votes(own, image)
                )
        self._calls += 1
        votes = np.array([self._votes[value] for value in masks])
        return Detections(size, windows, votes / votes.sum(axis=1, keepdims=True), grids, [*masks])
