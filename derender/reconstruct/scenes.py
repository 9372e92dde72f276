"""The whole fit: from the observations of some videos' scenes to cameras and entities."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array, as_tuple
from derender.reconstruct.camera.frame import camera_doubt
from derender.reconstruct.camera.viewpoint import Wishes
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.entities import Writer, as_outline
from derender.reconstruct.findings.codes import finding
from derender.reconstruct.findings.doubts import doubts, notes
from derender.reconstruct.findings.picture import check_picture
from derender.reconstruct.findings.purpose import is_no_stimulus
from derender.reconstruct.presence import with_presence
from derender.reconstruct.stage import Stage
from derender.reconstruct.staging import staged
from derender.reconstruct.take import Take
from derender.scene import Scene
from derender.state import Entity
from derender.state.records import Finding
from derender.track.rooms import same_view

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """One scene, in the state's frame."""

    start: int
    camera: Camera
    world: str | None
    entities: list[list[Entity]]
    warnings: list[str]
    findings: list[Finding] = field(default_factory=list)

    def with_pixels(self, change: Callable[[Array], Array]) -> Reconstruction:
        """With the pixels (n, 2) of each `box2d` and each `outline` changed."""

        def changed(record: Entity | Finding) -> dict[str, object]:
            box = record.box2d and as_tuple(change(np.reshape(record.box2d, (2, 2))).ravel(), 1)
            if isinstance(record, Entity) and record.outline:
                polygons = [change(np.array(polygon)) for polygon in record.outline]
                return {"box2d": box, "outline": as_outline(polygons)}
            return {"box2d": box}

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
            (own for own in groups if same_view(own[0].scene.background, take.scene.background)),
            None,
        ):
            group.append(take)
        else:
            groups.append([take])
    return groups


def reconstruct(
    takes: Sequence[Take], wishes: Wishes, stage: Stage | None = None
) -> Iterator[Reconstruction]:
    """Scenes of one camera. With a `stage`, that camera has been fitted already."""
    stage, takes, casts = staged(takes, wishes, stage)
    viewpoint, frame, pinhole = stage.viewpoint, stage.frame, stage.camera
    camera = viewpoint.camera
    log.info(
        "the camera (%s) is %.2f m high, at %s degrees, with fx %.0f; the world is %s",
        *(pinhole.source, pinhole.position[1], pinhole.euler.round(1), pinhole.fx),
        viewpoint.world.name,
    )
    for take, cast in zip(takes, casts, strict=True):
        scene = take.scene
        bodies = with_presence(cast, Drawing(camera.pinhole, scene.size), scene.times)
        for body in bodies:
            log.info(
                "%s: a %s of %s m%s",
                *(body.name, body.shape, (frame.scale * body.rest.size).round(2)),
                ", which moves" * (len(set(body.poses) - {None}) > 1),
            )
        fitted = Scene(camera.pinhole, scene.size, bodies, len(scene.times))
        doubt = camera_doubt(viewpoint, stage.is_measured)
        entities = list(Writer(fitted, scene.times, frame, doubt).frames())
        findings = [
            *doubts(scene, viewpoint, bodies),
            *check_picture(scene, camera.pinhole, bodies),
        ]
        if wishes.world == "auto" and is_no_stimulus(scene, bodies):
            findings = [finding("no_stimulus", range(scene.start, scene.stop), 10)]
            entities, bodies = [[] for _ in entities], []
        warnings = list(notes(scene, stage, bodies))
        yield Reconstruction(
            scene.start, pinhole, viewpoint.world.name, entities, warnings, findings
        )
