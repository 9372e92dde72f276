"""A segmenter in which SAM 2 outlines what another segmenter finds and classifies."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter
from scipy.sparse.csgraph import connected_components

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Segmenter, mask_box, mask_iou
from derender.models.sam_masks import GRID, as_window, despeckled, innermost, inside
from derender.models.sam_network import CELLS, SamNetwork
from derender.state.labels import AGENT, CLASS_COUNT

_FEWEST_CELLS = 9  # SAM's logits are too coarse for a smaller thing, which keeps its mask.
_AGREED = 0.3  # So does a thing of which SAM's mask covers less than this share.
_PART = 0.8  # The share of a part that lies in its whole.
_SURE = 0.8  # The IoU that SAM must predict for a mask round a point.
_ROOM = 0.3  # A mask round a point that has this share of the picture is the floor or a wall.
_NEAR = 3  # In cells: a detection with no other so near is not asked what it is part of.
_CERTAIN = 0.9  # An agent or object so likely is in front of an obstacle, not a part of it.
_OWN_LOGITS = 20  # The range of the logits that stand for a mask of the detector's.
_NO_VOTE = 0.01 / CLASS_COUNT  # For each class, so that an unknown thing has even odds.
_CELLS = CELLS, CELLS


def _prompt_boxes(found: Detections) -> Array:
    """The boxes of their masks, in pixels."""
    corners = np.array([mask_box(grid >= min(0.5, grid.max())) for grid in found.grids])
    low, high = np.tile(found.windows[:, :2], 2), np.tile(found.windows[:, 2:], 2)
    return (low + corners / found.grids.shape[1] * (high - low)).clip(0, found.size * 2)


def _pooled(probabilities: Array, areas: Array) -> Array:
    """Parts vote by their area, and the whole is as likely as its likeliest part."""
    votes = (areas + 1) @ probabilities
    return votes / votes.sum() * probabilities.sum(axis=1).max()


class SamSegmenter:
    def __init__(self, detector: Segmenter, network: SamNetwork) -> None:
        self._detector, self._network = detector, network

    def _wholes(self, image: Array, masks: Array) -> Array:
        """For each mask, all that SAM is sure belongs with its innermost point."""
        grown = maximum_filter(masks, 2 * _NEAR + 1, axes=(1, 2))
        rows = np.flatnonzero((inside(masks, grown) > 0).sum(axis=1) > 1)
        points = np.reshape([innermost(masks[row]) for row in rows], (-1, 2))
        logits, scores = self._network.masks(image, points * image.shape[1::-1] / CELLS, True)
        sure = (scores > _SURE) & ((logits > 0).mean(axis=(2, 3)) < _ROOM)
        wholes = masks.copy()
        wholes[rows] |= ((logits > 0) & sure[..., None, None]).any(axis=1)
        return wholes

    def _groups(self, image: Array, found: Detections, masks: Array) -> list[Array]:
        """The rows of each thing."""
        odds = np.split(found.probabilities, [AGENT], axis=1)
        small, large = (own.sum(axis=1) > _CERTAIN for own in odds)
        # To SAM, a slope and its platform are one thing; the fit needs them apart.
        shares = inside(masks, masks), inside(masks, self._wholes(image, masks))
        within = np.where(np.outer(large, large), *shares) > _PART
        in_front = np.outer(small, found.labels > AGENT) & ~within.T
        count, groups = connected_components(within & ~in_front, directed=False)
        return [np.flatnonzero(groups == group) for group in range(count)]

    def _joined(self, image: Array, parts: Array) -> Array:
        """The logits of a whole: its parts, and what SAM sees in the box round them."""
        union = parts.max(axis=0)
        box = mask_box(union > 0) * np.tile(image.shape[1::-1], 2) / CELLS
        return despeckled(np.maximum(union, self._network.masks(image, box[None])[0][0, 0]))

    def _outlined(self, image: Array, found: Detections) -> Detections:
        if not len(found):
            return found
        soft = np.array([found.soft_mask(row, _CELLS) for row in range(len(found))])
        logits, outlined = _OWN_LOGITS * (soft - 0.5), np.zeros(len(found), bool)
        rows = np.flatnonzero((soft > 0.5).sum(axis=(1, 2)) >= _FEWEST_CELLS)
        answers, _ = self._network.masks(image, _prompt_boxes(found)[rows])
        for row, answer in zip(rows, answers[:, 0], strict=True):
            if (answer[soft[row] > 0.5] > 0).mean() >= _AGREED:
                logits[row], outlined[row] = despeckled(answer), True
        things = []
        for rows in self._groups(image, found, logits > 0):
            if len(rows) > 1:
                window, grid = as_window(self._joined(image, logits[rows]), found.size)
            elif outlined[rows[0]]:
                window, grid = as_window(logits[rows[0]], found.size)
            else:
                own = found.grids[rows[0]].astype(np.float32)
                window, grid = found.windows[rows[0]], cv2.resize(own, (GRID, GRID))
            areas = (logits[rows] > 0).sum(axis=(1, 2))
            things.append((window, _pooled(found.probabilities[rows], areas), grid))
        things.sort(key=lambda thing: -thing[1].sum())
        windows, probabilities, grids = map(np.array, zip(*things, strict=True))
        return Detections(found.size, windows, probabilities, grids)

    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        return list(map(self._outlined, images, self._detector.detect(images, threshold)))

    def outline(self, image: Array, boxes: ArrayLike = (), points: ArrayLike = ()) -> Detections:
        """See `Promptable`. The classes are those of the detections that a mask overlaps."""
        size = image.shape[1], image.shape[0]
        logits, scores = self._network.masks(image, np.reshape(boxes, (-1, 4)))
        choices, merits = self._network.masks(image, np.reshape(points, (-1, 2)), True)
        # A point may mean a part or its whole: take the largest mask that SAM is sure of.
        shares = (choices > 0).mean(axis=(2, 3))
        ranks = np.where(merits > _SURE, 1 + shares, merits) - 2 * (shares >= _ROOM)
        best = np.arange(len(ranks)), ranks.argmax(axis=1)
        masks = np.array([*map(despeckled, [*logits[:, 0], *choices[best]])])
        if not len(masks):
            return Detections.empty(size)
        scores = np.append(scores, merits[best]) * (masks > 0).any(axis=(1, 2))
        (found,) = self._detector.detect([image])
        votes = mask_iou(masks > 0, found.masks(_CELLS)) ** 2 @ found.probabilities + _NO_VOTE
        windows, grids = map(np.array, zip(*(as_window(own, size) for own in masks), strict=True))
        return Detections(size, windows, votes * (scores / votes.sum(axis=1))[:, None], grids)
