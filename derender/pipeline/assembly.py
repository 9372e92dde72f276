"""From the results for a video's scenes to its state."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.geometry.rotation import Array
from derender.reconstruct.findings.codes import finding, quality_of
from derender.reconstruct.scenes import Reconstruction
from derender.state import Entity, FrameState, VideoInfo, VideoState
from derender.state.records import FLAT_WORLDS, SceneRange
from derender.state.scenes import SEVERAL_CAMERAS
from derender.video.borders import Window
from derender.video.cleaning import Cleaned
from derender.video.reader import Source


@dataclass(frozen=True, eq=False)
class Reel:
    """What a state says of a video as a whole."""

    info: VideoInfo
    times: Array
    warnings: list[str]
    is_grey: bool
    panels: list[Window]

    @classmethod
    def of(cls, video: Source, picture: Cleaned) -> Reel:
        name = video.path.name.encode(errors="replace").decode()  # It may not be Unicode.
        width, height = video.size
        info = VideoInfo(source=name, width=width, height=height, fps=video.fps)
        return cls(info, picture.times, video.warnings, picture.is_grey, picture.panels)


def assemble(
    reel: Reel, scenes: Sequence[Reconstruction], given: PartialCamera, weights: str
) -> VideoState:
    """Its camera is that of the first scene in which there is anything."""
    entities: list[list[Entity]] = [[] for _ in reel.times]
    unseen = Camera.from_euler((0, 1.5, 1), (20, 180, 0), reel.info.size, source="estimate")
    nothing = "no entities were found: every frame is black or blank"
    first = Reconstruction(
        0, unseen, None, [], [nothing], [finding("no_entities", range(len(entities)))]
    )
    if whole := given.whole():
        camera = whole.model_copy(update={"source": "given"})
        first, *scenes = (replace(scene, camera=camera) for scene in (first, *scenes))
    first = max(scenes, key=lambda scene: any(scene.entities), default=first)
    ranges, warnings, findings = [], [*reel.warnings], []
    for scene in scenes or [first]:
        warnings += scene.warnings
        findings += scene.findings
    for scene in scenes:
        stop = scene.start + len(scene.entities)
        entities[scene.start : stop] = scene.entities
        own = None if scene.camera == first.camera else scene.camera
        ranges.append(SceneRange(start=scene.start, stop=stop, camera=own))
        if own:
            warnings.append(SEVERAL_CAMERAS)
    findings += [
        finding("missing_frames", range(len(entities)), 3, detail=w) for w in reel.warnings
    ]
    is_flat = first.world in FLAT_WORLDS
    if (
        reel.is_grey
        and not is_flat
        and (shown := [number for number, own in enumerate(entities) if own])
    ):
        findings.append(finding("colors_guessed", shown))
    if reel.panels and not is_flat:
        places = " and ".join(",".join(map(str, panel)) for panel in reel.panels)
        box, frames = np.array(reel.panels[-1]), range(len(entities))
        findings.append(finding("several_pictures", frames, 10, box=box, detail=places))
    return VideoState(
        video=reel.info,
        camera=first.camera,
        weights=weights,
        world=first.world,
        scenes=ranges,
        quality=quality_of(findings),
        warnings=list(dict.fromkeys(warnings)),
        frames=[
            FrameState(index=index, time=round(time, 6), entities=own)
            for index, (time, own) in enumerate(zip(reel.times.tolist(), entities, strict=True))
        ],
    )
