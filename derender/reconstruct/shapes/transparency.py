"""Whether a wall can be seen through."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.fit.edges import silhouette
from derender.geometry import Box, Camera
from derender.geometry.box import EDGES
from derender.scene import Color
from derender.track.color import chromaticity, grow
from derender.track.types import Crop


def _cues(crop: Crop, camera: Camera, boxes: Sequence[Box], paint: Color) -> tuple[float, float]:
    """How much of its surroundings' texture, and of their colour, shows on the wall; 0 to 1."""
    camera, scale = camera.window(*crop.corner.tolist()), max(camera.fx / 520, 1)
    drawn = silhouette(camera, boxes, crop.mask.shape)
    lines = crop.blocked.astype(np.uint8)
    for box in boxes:
        ends = camera.project(box.corners[EDGES]).clip(-3e4, 3e4).astype(np.int32)
        farthest = np.linalg.norm(box.corners - camera.position, axis=1).argmax()
        cv2.polylines(lines, list(ends[(farthest != EDGES).all(axis=1)]), False, 1)
    plain = ~grow(lines > 0, round(2 * scale) + 1)
    inside, around = drawn & plain, grow(drawn, round(25 * scale)) & ~drawn & plain
    if slender := inside.sum() < 40 * scale**2:
        inside = drawn & ~crop.blocked
    if not inside.any() or not around.any():
        return 0.0, 0.0
    gray = cv2.cvtColor(crop.image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    grain = np.abs(
        cv2.GaussianBlur(gray, (0, 0), 0.6 * scale) - cv2.GaussianBlur(gray, (0, 0), 1.2 * scale)
    )
    texture = np.quantile(grain[inside], 0.7) / (np.quantile(grain[around], 0.7) + 0.05)
    own, room = (np.median(chromaticity(crop.image[part]), axis=0) for part in (inside, around))
    way = room - chromaticity(paint)
    color = float((own - chromaticity(paint)) @ way / (way @ way + 1e-4))
    # With no room between its edges to see texture in, colour has to do.
    return min(color, 0.5) * 0.5 if slender else float(texture), color


def is_transparent(crop: Crop, camera: Camera, boxes: Sequence[Box], paint: Color) -> bool:
    """`paint` is the colour of an opaque wall."""
    texture, color = _cues(crop, camera, boxes, paint)
    return color > 0.15 and texture + 0.6 * min(color, 0.5) > 0.43
