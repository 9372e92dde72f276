"""The whole fit: from the observations of a video's scenes to cameras and entities."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array, as_tuple
from derender.infer.cast import find_cast
from derender.infer.doubts import doubts
from derender.infer.entities import Writer
from derender.infer.frame import camera_doubt, state_frame
from derender.infer.layout import lay_out
from derender.infer.presence import with_presence
from derender.infer.viewpoint import Wishes, find_viewpoint
from derender.observe.color import differs
from derender.observe.patch import thumbnail
from derender.observe.types import Observations, Track
from derender.propose.obstacles import Structure
from derender.scene import Scene
from derender.state import Entity

log = logging.getLogger(__name__)

_SAME_PICTURE = 0.06  # The share of the room's pixels that may differ, shadows for instance.


@dataclass(frozen=True, eq=False)
class Inferred:
    """One scene, in the state's frame."""

    start: int
    camera: Camera
    world: str | None
    entities: list[list[Entity]]
    warnings: list[str]

    def with_boxes(self, change: Callable[[Array], Array]) -> Inferred:
        """With each entity's `box2d` changed."""

        def changed(entity: Entity) -> Entity:
            box = entity.box2d and as_tuple(change(np.array(entity.box2d)), 1)
            return entity.model_copy(update={"box2d": box})

        return replace(self, entities=[list(map(changed, frame)) for frame in self.entities])


def _same_room(a: Observations, b: Observations) -> bool:
    free = thumbnail((a.room.blocked | b.room.blocked).view(np.uint8)) == 0
    first, second = (cv2.blur(thumbnail(scene.room.image), (3, 3)) for scene in (a, b))
    return bool(differs(first, second, 20)[free].sum() < _SAME_PICTURE * max(free.sum(), 1))


def _by_camera(scenes: Sequence[Observations]) -> list[list[Observations]]:
    groups: list[list[Observations]] = []
    for scene in scenes:
        if group := next((own for own in groups if _same_room(own[0], scene)), None):
            group.append(scene)
        else:
            groups.append([scene])
    return groups


def _with_one_camera(scenes: list[Observations], wishes: Wishes) -> Iterator[Inferred]:
    main = max(scenes, key=lambda scene: (len(scene.tracks), len(scene.times)))
    viewpoint = find_viewpoint(main, wishes)
    lens, world = viewpoint.lens, viewpoint.world
    known: dict[Track, list[Structure]] = {}
    layouts = [
        (scene is main and viewpoint.layout) or lay_out(scene, lens, world, known)
        for scene in scenes
    ]
    casts = [
        small + own.large for small, own in zip(find_cast(layouts, world), layouts, strict=True)
    ]
    frame = state_frame(main, viewpoint, casts[scenes.index(main)])
    camera = frame.carry_camera(lens.camera).model_copy(
        update=viewpoint.known.given | {"source": viewpoint.source}
    )
    log.info(
        "the camera (%s) is %.2f m high, at %s degrees, with fx %.0f; the world is %s",
        viewpoint.source,
        camera.position[1],
        camera.euler.round(1),
        camera.fx,
        world.name,
    )
    for scene, bodies in zip(scenes, casts, strict=True):
        named = [replace(b, name=own) for b, own in zip(bodies, world.names(bodies), strict=True)]
        named = with_presence(named, lens.camera, scene.size, scene.times)
        for body in named:
            log.info(
                "%s: a %s of %s m%s",
                body.name,
                body.shape,
                (frame.scale * body.rest.size).round(2),
                ", which moves" * (len(set(body.poses) - {None}) > 1),
            )
        fitted = Scene(lens.camera, scene.size, named, len(scene.times))
        entities = list(Writer(fitted, scene.times, frame, camera_doubt(viewpoint)).frames())
        yield Inferred(
            scene.start, camera, world.name, entities, list(doubts(scene, viewpoint, named))
        )


def infer(scenes: Sequence[Observations], wishes: Wishes) -> list[Inferred]:
    """Scenes whose rooms look the same share a camera."""
    found = [own for group in _by_camera(scenes) for own in _with_one_camera(group, wishes)]
    return sorted(found, key=lambda own: own.start)
