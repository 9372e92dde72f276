"""Clean full-resolution pictures of what stands still: several frames, without the agent."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.models.detections import mask_box
from derender.solve.color import grow, sharpen
from derender.solve.scan import Keyframe
from derender.solve.tracks import Track
from derender.state.labels import AGENT, OBSTACLE


@dataclass(frozen=True, eq=False)
class Plate:
    """A window of the picture whose top-left pixel is `corner`."""

    corner: Array
    image: Array
    blocked: Array  # Where something else may be in front.
    mask: Array  # The entity, 0 to 1.
    pieces: list[Array]  # The segmenter's instances in it.

    def camera(self, whole: Camera) -> Camera:
        return whole.window(*self.corner.tolist())

    def sharpened(self) -> Plate:
        return replace(self, mask=sharpen(self.image, self.mask, self.blocked))


class Exposure:
    """Averages a window over some keyframes as they go by, leaving the agent out."""

    def __init__(self, keys: list[Keyframe], low: Array, high: Array) -> None:
        self.keys, self.low, self.high = keys, low, high
        self._indices = {key.index for key in keys}
        self._shape = (high - low)[::-1].tolist()
        self._sum = np.zeros((*self._shape, 3), np.float32)
        self._count = np.zeros(self._shape, np.float32)

    @classmethod
    def around(cls, track: Track, size: tuple[int, int]) -> Exposure:
        scale = np.divide(size, track.footprint.shape[::-1])
        low, high = mask_box(track.footprint).reshape(2, 2) * scale
        margin = (high - low).max() * (0.5 if track.kind == AGENT else 0.3) + 3 * scale
        low, high = (corner.clip(0, size).astype(int) for corner in (low - margin, high + margin))
        return cls(track.clearest, low, high)

    def add(self, index: int, image: Array, agent: Array | None) -> None:
        """`agent` is its outline in this frame, as pixels (n, 2)."""
        if index not in self._indices:
            return
        free = np.full(self._shape, 255, np.uint8)
        if agent is not None:
            middle = agent.mean(axis=0)
            roomy = middle + (agent - middle) * 1.15 + 2 * np.sign(agent - middle) - self.low
            cv2.fillConvexPoly(free, cv2.convexHull(roomy.astype(np.int32)), 0)
        self._last = image[self.low[1] : self.high[1], self.low[0] : self.high[0]].copy()
        cv2.accumulate(self._last, self._sum, free)
        self._count += free > 0

    def _soft(self, key: Keyframe, row: int) -> Array:
        found = key.detections
        moved = replace(found, size=self._shape[::-1], windows=found.windows - np.tile(self.low, 2))
        return moved.soft_mask(row)

    def plate(self, track: Track | None, others: list[Track]) -> Plate:
        """The picture of `track`, or with None, of the room."""
        blocked = self._count == 0
        scale = cv2.cvtColor(1 / np.maximum(self._count, 1), cv2.COLOR_GRAY2RGB)
        image = cv2.convertScaleAbs(self._sum * scale)
        image[blocked] = self._last[blocked]
        for other in others:
            # What an obstacle hides of a goal is worked out from its box.
            behind = track is not None and track.kind != OBSTACLE and other.kind == OBSTACLE
            key = next((key for key in self.keys[::-1] if key in other.rows), None)
            if key and other is not track and not other.like_floor and not behind:
                for row in other.rows[key]:
                    blocked |= grow(self._soft(key, row) > 0.5, 1)
        if track is None:
            return Plate(self.low, image, blocked, np.zeros(self._shape, np.float32), [])
        each = [[self._soft(key, row) for row in track.rows[key]] for key in self.keys]
        mask = np.array([np.minimum(sum(pieces), 1) for pieces in each]).mean(axis=0)
        return Plate(self.low, image, blocked, mask, sorted(each, key=len)[len(each) // 2])
