"""Colours, lines and text, shared by the pictures."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import EDGES
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, category_of

Color = tuple[int, ...]

HIDDEN, TRUE = (150, 150, 150), (80, 255, 120)
BITS = 4  # Of the fractions of a pixel that OpenCV draws with.
_COLORS = {
    "agent": (255, 220, 40),
    "goal": (90, 230, 255),
    "obstacle": (255, 255, 255),
    "occluder": (255, 150, 70),
}
_FONT = cv2.FONT_HERSHEY_SIMPLEX, 0.45


def class_color(label: int) -> Color:
    return _COLORS[category_of(label)]


def is_in_metres(state: VideoState) -> bool:
    """An estimated camera leaves the scale to convention, unless the user fixed it."""
    is_said = any("scale" in warning and "convention" in warning for warning in state.warnings)
    return not (is_said or (state.camera.source == "estimate" and state.quality is None))


def caption(entity: Entity) -> str:
    text = f"{entity.id} [{entity.label}]" if entity.label < AGENT else entity.id
    return text if entity.visible else f"{text} (hidden)"


def fixed_point(pixels: Array) -> Array:
    return ((pixels.clip(-3e4, 3e4) - 0.5) * 2**BITS).round().astype(np.int32)


def draw_lines(image: Array, lines: Array, color: Color, width: int = 1) -> None:
    """`lines` is (n, points, 2) in pixels."""
    cv2.polylines(image, list(fixed_point(lines)), False, color, width, cv2.LINE_AA, BITS)


def fill_hull(image: Array, pixels: Array, color: Color) -> None:
    cv2.fillConvexPoly(image, cv2.convexHull(fixed_point(pixels)), color, cv2.LINE_AA, BITS)


def text_size(text: str) -> tuple[int, int]:
    width, height = cv2.getTextSize(text, *_FONT, 1)[0]
    return width, height


def draw_text(image: Array, text: str, corner: tuple[int, int], color: Color) -> None:
    """`corner` is the bottom left."""
    cv2.putText(image, text, corner, *_FONT, color, 1, cv2.LINE_AA)


def draw_box(image: Array, camera: Camera, box: Box, color: Color) -> None:
    ends = box.corners[EDGES]
    depth = camera.to_camera(ends)[..., 2]
    ends, depth = ends[depth.max(axis=1) > NEAR], depth[depth.max(axis=1) > NEAR]
    share = (NEAR - depth).clip(0) / np.maximum(depth[:, ::-1] - depth, 1e-9)
    draw_lines(image, camera.project(ends + share[..., None] * (ends[:, ::-1] - ends)), color)
