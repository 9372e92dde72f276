"""Clean full-resolution pictures of what is at rest: several keyframes, without what passes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import mask_box
from derender.track import outlines
from derender.track.color import ALIKE, FRINGE, grow, is_grey, sharpen, unlikeness
from derender.track.detecting import joined
from derender.track.history import History
from derender.track.patch import Grid, Patch
from derender.track.types import UNSEEN, Crop, Keyframe


class Exposure:
    """Averages a window over some keyframes as they go by, leaving out small things that move."""

    def __init__(self, keys: list[Keyframe], grid: Grid, subject: History | None) -> None:
        self.keys, self.grid, self.subject = keys, grid, subject
        self._sum = np.zeros((*grid.size[::-1], 3), np.uint16)
        self._count = np.zeros(grid.size[::-1], np.uint8)

    @classmethod
    def of(cls, history: History, size: tuple[int, int]) -> Exposure:
        cell = history.clearest[0].grid.cell
        box = mask_box(history.footprint) * np.tile(cell, 2)
        margin = (box[2:] - box[:2]).max() * (
            0.25 if history.thing.is_structure else 0.5
        ) + 3 * cell
        if (box[2:] - box[:2]).max() > 0.5 * max(size):  # It may be part of a maze.
            margin = np.array(size)
        keys = history.clearest
        if history.moves and not history.thing.is_structure:  # It may turn where it stands.
            keys = keys[len(keys) // 2 :][:1]
        return cls(keys, Grid.around(box, margin, size), history)

    def add(self, index: int, image: Array, everything: Sequence[History]) -> None:
        if not any(key.index == index for key in self.keys):
            return
        free = np.full(self._count.shape, 255, np.uint8)
        for other in everything:
            passing = other.moves and not other.thing.is_structure and other is not self.subject
            if passing and (row := other.rows[index]) != UNSEEN:
                outline = other.outlines[row]
                roomy = outlines.beyond(outline, 2 + 0.07 * float(outlines.middles(outline)[1]))
                corners = (roomy - self.grid.window[:2]).astype(np.int32)
                cv2.fillConvexPoly(free, cv2.convexHull(corners), 0)
        self._last = self.grid.take(image)
        cv2.add(self._sum, self._last, self._sum, free, cv2.CV_16U)
        self._count += free > 0

    def _neighbors(self, everything: Sequence[History]) -> dict[History, Patch]:
        """The other things that are in the averaged picture."""
        patches = {}
        for other in everything:
            keys = [key for key in self.keys if key in other.sightings]
            if keys and other is not self.subject and (other.thing.is_structure or not other.moves):
                own = [one for key in {keys[0], keys[-1]} for one in other.sightings[key]]
                if own := [one for one in own if one.patch.nears(self.grid.window)]:
                    masks = [one.patch.onto(self.grid) for one in own]
                    patches[other] = Patch(self.grid, np.max(masks, axis=0))
        return {other: patch for other, patch in patches.items() if patch.values.max() > 0.5}

    def _pieces(self, subject: History) -> Array:
        keys = sorted(self.keys, key=lambda key: len(subject.sightings[key]))
        detections = subject.sightings[keys[len(keys) // 2]]
        masks: list[Array] = []
        for one in sorted(detections, key=lambda one: -one.score):
            mask = one.patch.onto(self.grid) > 0.5
            taken = np.any([np.zeros_like(mask), *masks], axis=0)
            if np.count_nonzero(mask & ~taken) > 0.4 * np.count_nonzero(mask):
                masks.append(mask)
        if len(masks) < 2:
            return np.broadcast_to(np.uint8(0), self._count.shape)
        away = [
            cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
            - cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)
            for mask in masks
        ]
        return np.argmin(away, axis=0).astype(np.uint8)

    def develop(self, everything: Sequence[History], by_color: bool = True) -> tuple[Crop, Array]:
        """The crop; and for a thing, its outline in the whole picture's pixels."""
        passed, corner, subject = self._count == 0, self.grid.window[:2], self.subject
        counts = cv2.cvtColor(np.maximum(self._count, 1), cv2.COLOR_GRAY2RGB)
        image = cv2.divide(self._sum, counts, dtype=cv2.CV_8U)
        image[passed] = self._last[passed]
        neighbors = self._neighbors(everything)
        blocked = passed | grow(np.any([passed, *(p.solid for p in neighbors.values())], axis=0), 1)
        nothing, no_mask = (
            np.broadcast_to(kind(0), passed.shape) for kind in (np.uint8, np.float32)
        )
        crop = Crop(corner, image, blocked, no_mask, nothing)
        if subject is None:
            return crop, np.zeros((0, 5))
        mask = np.zeros(passed.shape, np.float32)
        for key in self.keys:
            mask += joined(subject.sightings[key], self.grid) / len(self.keys)
        large, color = subject.thing.is_structure, subject.thing.color
        alike = {o: unlikeness(o.thing.color, color) < ALIKE for o in neighbors}
        # A neighbour of another colour helps to tell where this one ends.
        twins = np.any([passed, *(p.solid for o, p in neighbors.items() if alike[o])], axis=0)
        area = np.count_nonzero(mask > 0.5)
        for other, patch in neighbors.items():  # Where two masks overlap, the smaller is the surer.
            mask *= ~patch.solid | (patch.area > 0.7 * area or bool(alike[other]))
        roams = large and not subject.moves and not is_grey(color)
        sharp = sharpen(image, mask, twins, roams) if by_color else mask
        mask = sharp * ~(grow(twins, FRINGE) & (mask < 0.5))
        outline = outlines.trace(Patch.of(self.grid.window - np.tile(corner, 2), mask), image)
        outline[:, outlines.POINT] += corner
        small = [(p, bool(alike[o])) for o, p in neighbors.items() if not o.thing.is_structure]
        small += [(Patch.of(self.grid.window, passed), True)] * bool(passed.any())
        outlines.mark_neighbors(
            outline, small, [p for o, p in neighbors.items() if o.thing.is_structure]
        )
        pieces = self._pieces(subject) if large else nothing
        blocked &= ~grow(mask > 0.5, -1) | passed
        return replace(crop, blocked=blocked, mask=mask.astype(np.float32), pieces=pieces), outline
