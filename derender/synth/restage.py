"""From any state to the scene that shows it."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry import Box
from derender.geometry.flat import FlatView
from derender.geometry.shapes import SHAPES
from derender.state import Entity, VideoState
from derender.state.labels import base_color, is_slab
from derender.state.passes import DEPTH_RANGE
from derender.state.records import FLAT_WORLDS
from derender.synth.flat.figures import drawn_flat, outline_in
from derender.synth.scene import MAX_THINGS, Body, Color, Scene, as_color
from derender.synth.sets import LookName, dress

_SAME_HUE = 0.985  # The cosine between two colours, as RGB vectors: 10 degrees.


def _color(entity: Entity, lit: bool) -> Color | None:
    """A derendered colour is `lit` already, so one of its class's hue goes back to the base."""
    if is_slab(entity.id):
        return None
    base = np.array(base_color(entity.label, entity.color))
    own = base if entity.color is None else np.array(entity.color)
    usual = own @ base > _SAME_HUE * np.linalg.norm(own) * np.linalg.norm(base)
    return as_color(base if lit and usual else own)


def _bodies(state: VideoState) -> tuple[list[Body], list[Box]]:
    """A body for each stretch of frames in which an entity looks the same; the visible boxes."""
    bodies: list[Body] = []
    shown: list[Box] = []
    lit = state.weights is not None and state.world not in FLAT_WORLDS
    running: dict[str, tuple[Entity, list[Box | None]]] = {}
    for number, frame in enumerate(state.frames):
        before, running = running, {}
        for entity in frame.entities:
            earlier, poses = before.get(entity.id, (None, []))
            if earlier is None or _looks(earlier) != _looks(entity):
                shape = entity.shape if entity.shape in SHAPES else "cube"
                color, poses = _color(entity, lit), []
                clear = bool(entity.transparent)
                bodies.append(Body(entity.id, entity.label, shape, color, poses, number, clear))
            else:
                del before[entity.id]
            still = earlier and poses and _pose(earlier) == _pose(entity)
            poses.append(poses[-1] if still else entity.box)
            if (
                entity.visible
                and not is_slab(entity.id)
                and not (still and earlier and earlier.visible)
            ):
                shown.append(entity.box)
            running[entity.id] = entity, poses
        for _, poses in before.values():
            poses.append(None)
    return bodies, shown


def _looks(entity: Entity) -> tuple[object, ...]:
    return entity.label, entity.shape, entity.color, entity.transparent


def _pose(entity: Entity) -> tuple[object, ...]:
    return entity.center, entity.size, entity.rotation


def _flat_scene(state: VideoState, bodies: list[Body]) -> Scene:
    view: FlatView = "side" if state.world == "side" else "above"
    outlined: dict[str, list[Entity]] = {}
    for entity in (e for frame in state.frames for e in frame.entities):
        if entity.outline and entity.shape not in SHAPES:
            outlined.setdefault(entity.id, []).append(entity)
    outlines = {name: outline_in(state.camera, view, own) for name, own in outlined.items()}
    return drawn_flat(state.camera, state.video.size, bodies, len(state.frames), view, outlines)


def scene_of(state: VideoState, look: LookName, seed: int, source: str | Path) -> Scene:
    """`source` is named in errors."""
    if len(state.ids) > MAX_THINGS:
        raise InputError(source, f"{len(state.ids)} entities; the limit is {MAX_THINGS}")
    bodies, shown = _bodies(state)
    if state.world in FLAT_WORLDS:
        return _flat_scene(state, bodies)
    centers = np.reshape([box.center for box in shown], (-1, 3))
    if (
        far := np.linalg.norm(centers - state.camera.position, axis=1).max(initial=0)
    ) > DEPTH_RANGE:
        cause = f"an entity is {far:.0f} m from the camera; the limit is {DEPTH_RANGE} m"
        raise InputError(source, cause)
    return dress(state.camera, state.video.size, bodies, len(state.frames), look, seed, shown)
