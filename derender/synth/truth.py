"""A scene's true state."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple
from derender.state import Entity, FrameState, VideoInfo, VideoState
from derender.state.labels import OBSTACLE
from derender.state.layout import FPS, VIDEO_NAME
from derender.state.passes import VISIBLE_SHARE, id_color
from derender.synth.scene import Body, Scene
from derender.synth.sightlines import sightlines


def _entity(body: Body, number: int, frame: int, box: Box, visible: bool) -> Entity:
    before = body.pose(frame - 1) or box
    return Entity.from_box(
        body.name,
        body.label,
        box,
        visible,
        shape=None if body.parts else body.shape,
        color=body.color,
        velocity=as_tuple((box.center - before.center) * FPS, 4),
        transparent=body.transparent if body.label == OBSTACLE else None,
        segmentation_color=id_color(number).tolist(),
    )


def entities_in(scene: Scene, frame: int, ids: Array) -> list[Entity]:
    """One frame's entities, with visibility from its id image."""
    numbers = scene.numbers
    seen = np.bincount(ids.ravel(), minlength=256) >= VISIBLE_SHARE * ids.size
    return [
        _entity(body, numbers[body.name], frame, box, bool(seen[numbers[body.name]]))
        for body, box in scene.posed(frame)
    ]


def true_entities(scene: Scene) -> list[list[Entity]]:
    """Each frame's entities with no rendering: visibility is judged from the boxes."""
    frames: list[list[Entity]] = [[] for _ in range(scene.frame_count)]
    for body, visible in zip(scene.bodies, sightlines(scene), strict=True):
        known, number = None, scene.numbers[body.name]
        for frame in range(body.start, scene.frame_count):
            if (box := body.pose(frame)) is None:
                continue
            now = box, body.pose(frame - 1), bool(visible[frame])
            if now != known:
                known, entity = now, _entity(body, number, frame, box, now[2])
            frames[frame].append(entity)
    return frames


def state_of(scene: Scene, entities: Iterable[list[Entity]]) -> VideoState:
    frames = [FrameState(index=i, time=i / FPS, entities=e) for i, e in enumerate(entities)]
    video = VideoInfo(source=VIDEO_NAME, width=scene.size[0], height=scene.size[1], fps=FPS)
    world = str(scene.tags["view"]) if "view" in scene.tags else None
    return VideoState(video=video, camera=scene.camera, frames=frames, world=world)
