"""Masks, labels and projected boxes, drawn over a video."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.box import EDGES
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.models.detections import Detections, resize
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, category_of
from derender.video.reader import Video
from derender.video.writer import write_video

_COLORS = {
    "agent": (255, 220, 40),
    "goal": (90, 230, 255),
    "obstacle": (255, 255, 255),
    "occluder": (255, 150, 70),
}
_MIN_WIDTH = 840  # Smaller videos are enlarged, so that labels can be read.
_BITS = 4


def _fixed_point(pixels: Array) -> Array:
    return ((pixels.clip(-3e4, 3e4) - 0.5) * 2**_BITS).round().astype(np.int32)


def _draw_box(image: Array, camera: Camera, entity: Entity) -> None:
    ends = entity.box.corners[EDGES]
    depth = camera.to_camera(ends)[..., 2]
    ends, depth = ends[depth.max(axis=1) > NEAR], depth[depth.max(axis=1) > NEAR]
    share = (NEAR - depth).clip(0) / np.maximum(depth[:, ::-1] - depth, 1e-9)
    lines = camera.project(ends + share[..., None] * (ends[:, ::-1] - ends))
    color = _COLORS[category_of(entity.label)] if entity.visible else (150, 150, 150)
    cv2.polylines(image, list(_fixed_point(lines)), False, color, 1, cv2.LINE_AA, _BITS)


def _draw_label(image: Array, camera: Camera, entity: Entity, taken: list[Array]) -> None:
    text = f"{entity.id} [{entity.label}]" if entity.label < AGENT else entity.id
    text += "" if entity.visible else " (hidden)"
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 1)
    # Above a small entity, and on a large one.
    lift = entity.size[1] / 2 if entity.label <= AGENT else -0.1
    top = camera.project(np.add(entity.center, (0, lift, 0)))
    limit = np.array(image.shape[1::-1]) - (width + 4, 6)
    place = np.clip(top - (width / 2, 18), (2, height + 4), limit)
    while any((np.abs(place - other) < (width + 10, height + 6)).all() for other in taken):
        place[1] += height + 7
    taken.append(place)
    x, y = place.astype(int).tolist()
    cv2.rectangle(image, (x - 2, y - height - 2), (x + width + 2, y + 4), (20, 20, 20), -1)
    color = _COLORS[category_of(entity.label)]
    cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, color, 1, cv2.LINE_AA)


def overlay_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = -(-_MIN_WIDTH // max(size))
    return size[0] * scale, size[1] * scale


def draw_overlay(
    image: Array, camera: Camera, entities: list[Entity], detections: Detections | None = None
) -> Array:
    """Masks are the segmenter's if `detections` is given, else the fitted shapes' silhouettes."""
    size = overlay_size((image.shape[1], image.shape[0]))
    camera = camera.window(0, 0, size[0] / image.shape[1])
    image = resize(image, size)
    tinted = image.copy()
    if detections is not None:
        for label, mask in zip(detections.labels, detections.masks(size), strict=True):
            tinted[mask] = _COLORS[category_of(label)]
    else:
        for entity in sorted((e for e in entities if e.visible), key=lambda e: -e.box.volume):
            points = entity.box.place(shape_points(entity.shape or "cube"))
            hull = cv2.convexHull(_fixed_point(camera.project(points)))
            cv2.fillConvexPoly(tinted, hull, _COLORS[category_of(entity.label)], shift=_BITS)
    image = cv2.addWeighted(image, 0.82, tinted, 0.18, 0)
    for entity in entities:
        _draw_box(image, camera, entity)
    taken: list[Array] = []
    for entity in entities:
        _draw_label(image, camera, entity, taken)
    return image


def write_overlay(
    path: Path, video: Video, state: VideoState, detections: Mapping[int, Detections]
) -> None:
    with write_video(path, overlay_size(video.size), video.fps) as append:
        for frame in video.frames():
            entities = state.frames[frame.index].entities
            append(draw_overlay(frame.image, state.camera, entities, detections.get(frame.index)))
