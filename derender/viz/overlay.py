"""Masks, labels and projected boxes drawn over a video, beside the scene from above."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES, shape_points
from derender.models.detections import Detections, resize
from derender.state import Entity, VideoState
from derender.state.labels import AGENT
from derender.video.reader import Source
from derender.video.writer import write_video
from derender.viz import draw
from derender.viz.plan_view import PathPanel

_MIN_WIDTH = 840  # Smaller videos are enlarged, so that labels can be read.
_ENCODERS = 3  # Threads. Encoding is over half of the work, and these do it beside the drawing.


def _draw_label(image: Array, camera: Camera, entity: Entity, taken: list[Array]) -> None:
    text = draw.caption(entity)
    width, height = draw.text_size(text)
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
    draw.draw_text(image, text, (x, y), draw.class_color(entity.label))


def _enlarged(size: tuple[int, int]) -> tuple[int, int]:
    scale = -(-_MIN_WIDTH // max(size))
    return size[0] * scale, size[1] * scale


def draw_overlay(
    image: Array, camera: Camera, entities: list[Entity], detections: Detections | None = None
) -> Array:
    """Masks are the segmenter's if `detections` is given, else the fitted shapes' silhouettes."""
    size = _enlarged((image.shape[1], image.shape[0]))
    camera = camera.window(0, 0, scale := size[0] / image.shape[1])
    image = resize(image, size)
    tinted = image.copy()
    if detections is not None:
        for label, mask in zip(detections.labels, detections.masks(size), strict=True):
            tinted[mask] = draw.class_color(label)
    else:
        for entity in sorted((e for e in entities if e.visible), key=lambda e: -e.box.volume):
            if entity.outline:
                polygons = [draw.fixed_point(scale * np.array(each)) for each in entity.outline]
                cv2.fillPoly(tinted, polygons, draw.class_color(entity.label), shift=draw.BITS)
                continue
            points = entity.box.place(
                shape_points(entity.shape if entity.shape in SHAPES else "cube")
            )
            draw.fill_hull(tinted, camera.project(points), draw.class_color(entity.label))
    image = cv2.addWeighted(image, 0.82, tinted, 0.18, 0)
    for entity in entities:
        color = draw.class_color(entity.label) if entity.visible else draw.HIDDEN
        draw.draw_box(image, camera, entity.box, color)
    taken: list[Array] = []
    for entity in entities:
        _draw_label(image, camera, entity, taken)
    return image


def write_overlay(
    path: Path, video: Source, state: VideoState, detections: Mapping[int, Detections]
) -> None:
    width, height = _enlarged(video.size)
    panel = PathPanel(state, height)
    with write_video(path, (width + height, height), video.fps, threads=_ENCODERS) as append:
        for frame in video.frames():
            row = min(frame.index, len(state.frames) - 1)  # A stored state may end earlier.
            entities = state.frames[row].entities
            image = draw_overlay(frame.image, state.camera_at(row), entities, detections.get(row))
            append(np.hstack([image, panel.draw(row)]))
