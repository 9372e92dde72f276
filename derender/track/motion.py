"""Whatever differs from the background may be a thing, whether or not the segmenter knows it."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Promptable, mask_box, mask_iou
from derender.track.color import differs, grow, is_no_shadow
from derender.track.given_masks import as_grid, guessed_votes
from derender.track.patch import thumbnail

#: That of a candidate. With it a track is kept only if it travels.
MOVING_SCORE = 0.7
_SURE = 0.85  # A detection with this score accounts for what touches it: a pole, or a reflection.
_KEYFRAMES = 7  # Whose median is the background.
_CHANGE = 30  # Grey levels.
_LEAST_AREA, _MOST_CHANGED = 12, 0.2  # Pixels of a thumbnail; a share of it.
_COMPACT = 0.35  # The least share of its box that a candidate fills.
_SAME = 0.4  # The IoU by which a faint detection is of a candidate.


def _median(pictures: Iterable[Array]) -> Array:
    """By a sorting network, which is many times faster than sorting each pixel."""
    order = list(pictures)
    for low, high in itertools.combinations(range(len(order)), 2):
        pair = order[low], order[high]
        order[low], order[high] = np.minimum(*pair), np.maximum(*pair)
    return order[len(order) // 2]


def _contrast(picture: Array, region: Array) -> float:
    """Across a region's border."""
    slopes = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return float(slopes[grow(region, 1) & ~grow(region, -1)].mean())


class MovingThings:
    """For the keyframes of one scene, in order. SAM outlines the candidates, if it is there."""

    def __init__(self, promptable: Promptable | None) -> None:
        self._promptable = promptable
        self._thumbnails: deque[Array] = deque(maxlen=_KEYFRAMES)

    def _regions(self, small: Array, known: Array) -> Iterator[Array]:
        background = _median(self._thumbnails)
        changed = differs(small, background, _CHANGE)
        if not _LEAST_AREA <= np.count_nonzero(changed & ~known) < _MOST_CHANGED * changed.size:
            return
        changed[changed] = is_no_shadow(background[changed], small[changed])
        count, parts, boxes, _ = cv2.connectedComponentsWithStats(changed.view(np.uint8))
        touching = set(parts[known].tolist())
        for part, (_, _, width, height, area) in zip(range(1, count), boxes[1:], strict=True):
            if part not in touching and area >= max(_LEAST_AREA, _COMPACT * width * height):
                # Where a thing has gone from, its edge is in the background.
                region = parts == part
                if _contrast(small, region) > _contrast(background, region):
                    yield region

    def _mask(self, region: Array, image: Array) -> Array:
        mask = cv2.resize(region.astype(np.float32), image.shape[1::-1]) > 0.5
        if self._promptable:
            (outlined,) = self._promptable.outline(image, [mask_box(mask)]).masks()
            return outlined if outlined.any() else mask
        return mask

    def added_to(self, found: Detections, image: Array) -> Detections:
        small = cv2.blur(thumbnail(image), (2, 2))
        if self._thumbnails:
            masks = found.masks((small.shape[1], small.shape[0]))
            for region in self._regions(
                small, grow(masks[found.scores > _SURE].sum(axis=0) > 0, 1)
            ):
                overlaps = mask_iou(region[None], masks)[0]
                if overlaps.max(initial=0) > _SAME:
                    votes, row = found.probabilities.copy(), overlaps.argmax()
                    votes[row] *= max(MOVING_SCORE / votes[row].sum(), 1)
                    found = replace(found, probabilities=votes)
                else:
                    mask = self._mask(region, image)
                    found = found.plus(*as_grid(mask), MOVING_SCORE * guessed_votes(mask, image))
        self._thumbnails.append(small)
        return found
