"""A keyframe beside a drawing of the entities that a result puts in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.models.detections import mask_box
from derender.state import Entity
from derender.state.labels import AGENT
from derender.state.masks import MaskPainter
from derender.track.color import grow
from derender.track.history import spread
from derender.track.outlines import beyond
from derender.track.types import Keyframe, Observations

_WIDTH = 320  # Pixels of a drawing, along its longer side.
_MOST_KEYFRAMES = 24


def resized(mask: Array, size: tuple[int, int]) -> Array:
    return cv2.resize(mask.view(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT) > 0


@dataclass(frozen=True, eq=False)
class Comparison:
    """Masks are (h, w) at the drawing's size."""

    keyframe: Keyframe
    frame: int  # In the video.
    entities: Sequence[Entity]
    rows: Array  # Each pixel's place in `entities`, or -1 for the room.
    ignored: Array

    @property
    def size(self) -> tuple[int, int]:
        return self.rows.shape[1], self.rows.shape[0]

    @cached_property
    def masks(self) -> Array:
        """Of the detections."""
        return self.keyframe.detections.masks(self.size)

    @cached_property
    def near_any(self) -> Array:
        """Within a pixel of an entity."""
        return grow(self.rows >= 0, 1)

    @cached_property
    def near_small(self) -> Array:
        """The same, of an agent or an object."""
        small = np.array([entity.label <= AGENT for entity in self.entities] + [False])
        return grow(small[self.rows], 1)

    def box(self, mask: Array) -> Array:
        """Around a mask of any size, in the pixels of the picture that was observed."""
        return mask_box(mask) * np.tile(
            np.divide(self.keyframe.detections.size, mask.shape[::-1]), 2
        )


def comparisons(
    scene: Observations, camera: Camera, entities: Sequence[Sequence[Entity]]
) -> Iterator[Comparison]:
    """For keyframes throughout a scene. `entities` has a list for each of its frames."""
    scale = min(_WIDTH / max(scene.size), 1)
    size = max(round(scene.size[0] * scale), 1), max(round(scene.size[1] * scale), 1)
    painter, ignored = MaskPainter(camera.window(0, 0, scale), size), resized(scene.ignored, size)
    for number in spread(len(scene.keyframes), _MOST_KEYFRAMES):
        keyframe = scene.keyframes[number]
        own = entities[keyframe.index]
        excused = ignored.astype(np.uint8)
        for track in (t for t in scene.burnt_in + scene.removed if t.seen[keyframe.index]):
            around = beyond(track.outlines[track.rows[keyframe.index]], 3 / scale) * scale
            cv2.fillConvexPoly(excused, cv2.convexHull(around.astype(np.int32)), 1)
        yield Comparison(
            keyframe, scene.start + keyframe.index, own, painter.paint(own), excused > 0
        )
