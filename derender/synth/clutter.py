"""What a picture shows besides its entities: drawing overlays, and labelling every such pixel."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.state.labels import AGENT
from derender.state.passes import CLUTTER
from derender.synth.filming import Shot
from derender.synth.meshes import hull_points
from derender.synth.scene import Body, Overlay, Scene
from derender.synth.textures import any_color
from derender.video.burnt_in import add_cursor, add_logo, add_text

_ODDS = {"caption": 0.08, "counter": 0.06, "pointer": 0.06, "trail": 0.06, "flare": 0.06}
_EFFECTS = {"trail": "effect", "flare": "effect", "blob": "shadow"}  # With their clutter labels.
_VISIBLE_CHANGE = 12  # Grey levels by which an overlay must change a pixel to label it.


def sample_overlays(rng: Generator) -> tuple[Overlay, ...]:
    kinds = [kind for kind, odds in _ODDS.items() if rng.random() < odds]
    return tuple(Overlay(kind, int(rng.integers(2**31))) for kind in kinds)


def _path(scene: Scene, body: Body, frame: int) -> Array:
    """The pixels of its centre, up to this frame."""
    centers = [box.center for index in range(frame + 1) if (box := body.pose(index))]
    return scene.camera.project(np.reshape(centers, (-1, 3)))


def _draw_effect(rng: Generator, kind: str, scene: Scene, frame: int, image: Array) -> None:
    """For the thing that moves most: its trail, a glow that comes and goes, or a blob shadow."""
    if not (things := [body for body in scene.bodies if body.label <= AGENT]):
        return
    body = max(things, key=lambda each: len(set(each.poses)))
    if not (box := body.pose(frame)):
        return
    path, color = _path(scene, body, frame).clip(-1e4, 1e4), any_color(rng)
    width = scene.camera.fx * box.size.max() / max(scene.camera.to_camera(box.center)[2], 0.1)
    if kind == "trail":
        points, stroke = path.round().astype(np.int32), max(round(width * rng.uniform(0, 0.3)), 1)
        if rng.random() < 0.6:
            cv2.polylines(image, [points], False, color, stroke, cv2.LINE_AA)
        else:
            for point in points[:: rng.integers(3, 9)].tolist():
                cv2.circle(image, point, stroke, color, -1, cv2.LINE_AA)
        return
    y, x = np.ogrid[: image.shape[0], : image.shape[1]]
    if kind == "blob":
        column, row = scene.camera.project(box.center * (1, 0, 1) + (0, scene.ground, 0))
        away = np.hypot(x - column, (y - row) / rng.uniform(0.4, 1)) / width / rng.uniform(0.3, 0.7)
        darkness = rng.uniform(0.6, 1) * np.exp(-(away ** rng.uniform(2, 5)))
        image[:] = image * (1 - darkness[..., None])
        return
    peak, lasting = scene.frame_count * rng.uniform(0.2, 0.8), rng.uniform(6, 60)
    away = np.hypot(x - path[-1, 0], y - path[-1, 1]) / (width * rng.uniform(0.8, 1.8))
    opacity = np.exp(-(away**2) - ((frame - peak) / lasting) ** 2)[..., None]
    image[:] = image + opacity * (np.array(color) - image)


def _draw_marker(rng: Generator, frame: int, image: Array) -> None:
    """An eye-tracker's disc or ring, which rests and leaps."""
    places = (rng.uniform(0.05, 0.95, (16, 2)) * image.shape[1::-1]).astype(int)
    radius, color = round(image.shape[1] * rng.uniform(0.012, 0.035)), any_color(rng)
    place, stroke = places[frame // rng.integers(5, 20) % 16], int(rng.choice((-1, -1, 2)))
    cv2.circle(image, place.tolist(), radius, color, stroke, cv2.LINE_AA)


def _fill_hull(labels: Array, scene: Scene, points: Array, kind: str) -> None:
    pixels = scene.camera.project(points).clip(-1e4, 1e4).astype(np.int32)
    cv2.fillConvexPoly(labels, cv2.convexHull(pixels), (CLUTTER.index(kind),))


def _room_labels(scene: Scene, frame: int) -> Array:
    """Label the floor's marks, and the hull of each body's shadow and reflection on the floor."""
    labels, look = np.zeros(scene.size[::-1], np.uint8), scene.look
    for mark in look.room.marks:
        size, axes = np.insert(mark.size, 1, 0), matrix_from_euler(0, mark.heading)
        box = Box(np.insert(mark.place, 1, 0), size, axes)
        _fill_hull(labels, scene, box.place(hull_points(mark.shape, 12)), "mark")
    for body, box in scene.posed(frame):
        points, sun = box.place(hull_points(body.shape, 12)), np.array(look.sun)
        if look.shadows and body.color:
            heights = points[:, 1:2] - scene.ground
            _fill_hull(labels, scene, points - sun * heights / sun[1], "shadow")
        if look.mirror:
            _fill_hull(labels, scene, points * (1, -1, 1), "shadow")
    return labels


def with_overlays(scene: Scene, shot: Shot, labelled: bool = False) -> Shot:
    """Draw the scene's overlays on a copy of a shot. With `labelled`, it gains `clutter` too."""
    if not (scene.overlays or labelled):
        return shot
    image, ids, frame = shot.color.copy(), shot.ids.copy(), shot.frame
    labels = _room_labels(scene, frame) if labelled else np.zeros_like(ids)
    for kind, seed in ((each.kind, each.seed) for each in scene.overlays):
        rng, before = np.random.default_rng(seed), image.copy()
        if kind in _EFFECTS:
            _draw_effect(rng, kind, scene, frame, image)
            image[ids > 0] = before[ids > 0]
        elif kind == "pointer":
            drift = rng.normal(0, 0.15, 2) * np.sin(frame / rng.uniform(8, 30, 2))
            add_cursor(rng, image, drift)
        elif kind == "marker":
            _draw_marker(rng, frame, image)
        elif kind == "logo":
            add_logo(rng, image)
        else:
            add_text(rng, image, ids, f"{frame:03d}" if kind == "counter" else None)
        changed = cv2.absdiff(image, before).max(axis=2) > _VISIBLE_CHANGE
        label = CLUTTER.index(_EFFECTS.get(kind, "text"))
        labels[cv2.dilate(changed.view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = label
    return replace(shot, color=image, ids=ids, clutter=labels * (ids == 0))
