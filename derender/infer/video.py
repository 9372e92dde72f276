"""The whole fit: from the observations of some videos' scenes to cameras and entities."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array, as_tuple
from derender.infer.doubts import doubts, notes
from derender.infer.entities import Writer
from derender.infer.frame import camera_doubt
from derender.infer.presence import with_presence
from derender.infer.stage import Stage, Take, staged
from derender.infer.viewpoint import Wishes
from derender.observe.rooms import same_view
from derender.quality.picture import check_picture
from derender.scene import Scene
from derender.state import Entity
from derender.state.records import Finding

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Inferred:
    """One scene, in the state's frame."""

    start: int
    camera: Camera
    world: str | None
    entities: list[list[Entity]]
    warnings: list[str]
    findings: list[Finding] = field(default_factory=list)

    def with_boxes(self, change: Callable[[Array], Array]) -> Inferred:
        """With the `box2d` of each entity and of each finding changed."""

        def changed(record: Entity | Finding) -> dict[str, object]:
            return {"box2d": record.box2d and as_tuple(change(np.array(record.box2d)), 1)}

        return replace(
            self,
            entities=[[e.model_copy(update=changed(e)) for e in frame] for frame in self.entities],
            findings=[own.model_copy(update=changed(own)) for own in self.findings],
        )


def by_camera(takes: Sequence[Take]) -> list[list[Take]]:
    """Scenes whose rooms look the same."""
    groups: list[list[Take]] = []
    for take in takes:
        if group := next(
            (own for own in groups if same_view(own[0].scene.room, take.scene.room)), None
        ):
            group.append(take)
        else:
            groups.append([take])
    return groups


def infer(takes: Sequence[Take], wishes: Wishes, stage: Stage | None = None) -> Iterator[Inferred]:
    """Scenes of one camera. With a `stage`, that camera has been fitted already."""
    stage, casts = staged(takes, wishes, stage)
    viewpoint, frame, camera = stage.viewpoint, stage.frame, stage.camera
    lens = viewpoint.lens
    log.info(
        "the camera (%s) is %.2f m high, at %s degrees, with fx %.0f; the world is %s",
        *(camera.source, camera.position[1], camera.euler.round(1), camera.fx),
        viewpoint.world.name,
    )
    for take, cast in zip(takes, casts, strict=True):
        scene = take.scene
        bodies = with_presence(cast, lens.camera, scene.size, scene.times)
        for body in bodies:
            log.info(
                "%s: a %s of %s m%s",
                *(body.name, body.shape, (frame.scale * body.rest.size).round(2)),
                ", which moves" * (len(set(body.poses) - {None}) > 1),
            )
        fitted = Scene(lens.camera, scene.size, bodies, len(scene.times))
        doubt = camera_doubt(viewpoint, stage.is_measured)
        entities = list(Writer(fitted, scene.times, frame, doubt).frames())
        findings = [*doubts(scene, viewpoint, bodies), *check_picture(scene, camera, entities)]
        warnings = list(notes(scene, stage, bodies))
        yield Inferred(scene.start, camera, viewpoint.world.name, entities, warnings, findings)
