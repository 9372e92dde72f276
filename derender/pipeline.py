"""A video in, a state out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.framewise import Reading, entities_of, read_frames
from derender.geometry import Camera
from derender.geometry.camera import focal_length
from derender.geometry.rotation import as_tuple
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.resources import CHECKPOINTS, weights_digest
from derender.solve.scene import Scene, fit_scene
from derender.state import Entity, FrameState, VideoInfo, VideoState
from derender.video.cleaning import Cleaned
from derender.video.reader import Video
from derender.viz.overlay import write_overlay


def _check_fits(camera: Camera, video: Video) -> None:
    width, height = video.size
    if not (0 <= camera.cx <= width and 0 <= camera.cy <= height):
        cause = f"its principal point ({camera.cx:g}, {camera.cy:g}) is outside the picture"
    elif not all(
        focal_length(width, 140) < f < focal_length(width, 5) for f in (camera.fx, camera.fy)
    ):
        cause = "its field of view is not between 5 and 140 degrees"
    elif (
        camera.position[1] <= 0
        or camera.rays([(0, height), (width, height), (0, 0)])[:, 1].min() >= 0
    ):
        cause = "it does not see the floor"
    else:
        return
    raise InputError(video.path, f"the camera given cannot fit {width}x{height} pixels: {cause}")


def _framewise_scene(
    readings: list[Reading | None], times: list[float], camera: str | Camera, size: tuple[int, int]
) -> Scene:
    outputs = [reading.outputs for reading in readings if reading and len(reading.outputs)]
    if isinstance(camera, str):
        rows = np.concatenate(outputs) if outputs else np.zeros((1, 15))
        camera = decode_camera(rows, size, rigs=camera == "auto")
    warnings = [] if outputs else ["no entities were found"]
    return Scene(camera, times, list(entities_of(readings, camera)), warnings)


def _in_whole_picture(scene: Scene, left: int, top: int) -> Scene:
    """From the pixels between black bars to those of the file."""
    if not (left or top):
        return scene

    def shifted(entity: Entity) -> Entity:
        box = entity.box2d and as_tuple(np.add(entity.box2d, (left, top) * 2), 1)
        return entity.model_copy(update={"box2d": box})

    entities = [list(map(shifted, frame)) for frame in scene.entities]
    return replace(scene, camera=scene.camera.window(-left, -top), entities=entities)


class Derenderer:
    """`Derenderer.load()(path)` gives the `VideoState` of a video, an image or a frame folder."""

    def __init__(self, networks: Networks, digest: str) -> None:
        self._networks, self._digest = networks, digest

    @classmethod
    def load(cls, weights: str | Path | None = None, *, device: str = "auto") -> Derenderer:
        """`weights` is a folder made by the training commands; by default, the shipped weights."""
        folder = CHECKPOINTS if weights is None else Path(weights)
        return cls(Networks(folder, device), weights_digest(folder))

    def __call__(
        self,
        path: str | Path,
        *,
        camera: str | Camera = "auto",
        refine: bool = True,
        every_frame: bool = False,
        overlay: str | Path | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> VideoState:
        """Raises `InputError` if the input cannot be used.

        `camera` is "auto", "estimate" or a `Camera`. `refine=False` is the paper's pipeline: both
        networks on every frame and no scene fit. `every_frame` gives the scene fit the
        segmenter's output for every frame, not only for keyframes. `overlay` is an mp4 file to
        draw. `progress` hears the share done, 0 to 1.
        """
        if not isinstance(camera, Camera) and camera not in ("auto", "estimate"):
            raise InputError("camera", f"expected 'auto', 'estimate' or a Camera, not {camera!r}")
        video = Video(Path(path))
        if isinstance(camera, Camera):
            _check_fits(camera, video)
            camera = camera.model_copy(update={"source": "given"})
        picture = Cleaned(video)
        inner = camera if isinstance(camera, str) else camera.window(*picture.corner)

        def report(lap: int, index: int) -> None:
            if progress:
                share = min(index / max(video.expected_frames, 1), 1)
                progress((0.6 * share, 0.6 + 0.3 * share)[lap] if refine else share)

        times: list[float] = []
        readings: list[Reading | None] = []
        if refine:
            scene = fit_scene(picture, self._networks, inner, every_frame, progress=report)
        else:
            for time, reading in read_frames(self._networks, picture.frames()):
                report(0, len(times))
                times.append(time)
                readings.append(reading)
            scene = _framewise_scene(readings, times, inner, picture.size)
        scene = _in_whole_picture(scene, *picture.corner)
        width, height = video.size
        name = video.path.name.encode(errors="replace").decode()  # It may not be Unicode.
        state = VideoState(
            video=VideoInfo(source=name, width=width, height=height, fps=video.fps),
            camera=scene.camera if isinstance(camera, str) else camera,
            weights=self._digest,
            warnings=video.warnings + scene.warnings,
            frames=[
                FrameState(index=index, time=round(time, 6), entities=entities)
                for index, (time, entities) in enumerate(
                    zip(scene.times, scene.entities, strict=True)
                )
            ],
        )
        if overlay is not None:
            masks = {
                index: replace(
                    r.detections, size=video.size, windows=r.detections.windows + picture.corner * 2
                )
                for index, r in enumerate(readings)
                if r
            }
            write_overlay(Path(overlay), video, state, masks)
        return state
