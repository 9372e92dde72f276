"""A video in, a state out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from derender.errors import InputError
from derender.files import validate
from derender.framewise import Reading, entities_of, read_frames
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera, focal_length
from derender.infer.video import Inferred
from derender.infer.viewpoint import Wishes, WorldName
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.refined import fit_video
from derender.resources import CHECKPOINTS, weights_digest
from derender.state import Entity, FrameState, VideoInfo, VideoState
from derender.state.records import SceneRange
from derender.state.scenes import SEVERAL_CAMERAS
from derender.video.cleaning import Cleaned
from derender.video.reader import Video
from derender.viz.overlay import write_overlay

CameraOption = str | Camera | PartialCamera | Mapping[str, Any]


def _unfit(given: PartialCamera, size: tuple[int, int]) -> str | None:
    (width, height), camera = size, given.whole()
    if not (0 <= (given.cx or 0) <= width and 0 <= (given.cy or 0) <= height):
        return "its principal point is outside the picture"
    if not all(
        focal_length(width, 140) < f < focal_length(width, 5) for f in (given.fx, given.fy) if f
    ):
        return "its field of view is not between 5 and 140 degrees"
    skyward = camera and camera.rays([(0, height), (width, height), (0, 0)])[:, 1].min() >= 0
    return (
        "it does not see the floor"
        if skyward or (given.position and given.position[1] <= 0)
        else None
    )


def _given(camera: CameraOption) -> PartialCamera:
    if isinstance(camera, Camera):
        return PartialCamera.of(camera)
    if isinstance(camera, PartialCamera | Mapping):
        return validate(PartialCamera, dict(camera), "camera")
    if camera not in ("auto", "estimate"):
        raise InputError("camera", f"expected 'auto', 'estimate' or a Camera, not {camera!r}")
    return PartialCamera()


def _framewise(
    readings: list[Reading | None], given: PartialCamera, rigs: bool, size: tuple[int, int]
) -> Inferred:
    outputs = [reading.outputs for reading in readings if reading and len(reading.outputs)]
    guess = decode_camera(np.concatenate(outputs) if outputs else np.zeros((1, 15)), size, rigs)
    focal = given.fx or given.fy
    camera = guess.model_copy(update=({"fx": focal, "fy": focal} if focal else {}) | given.given)
    warnings = [] if outputs else ["no entities were found"]
    return Inferred(0, camera, None, list(entities_of(readings, camera)), warnings)


def _in_whole_picture(scene: Inferred, left: int, top: int) -> Inferred:
    """From the pixels between black bars to those of the file."""
    if not (left or top):
        return scene
    scene = scene.with_boxes(lambda box: box + (left, top) * 2)
    return replace(scene, camera=scene.camera.window(-left, -top))


def _contents(scenes: list[Inferred], times: list[float], size: tuple[int, int]) -> dict[str, Any]:
    """The fields of a state that its scenes decide. Its camera is that of the first."""
    entities: list[list[Entity]] = [[] for _ in times]
    unseen = Camera.from_euler((0, 1.5, 1), (20, 180, 0), size, source="estimate")
    first = scenes[0] if scenes else Inferred(0, unseen, None, [], ["every frame is black"])
    ranges, warnings = [], list(first.warnings)
    for scene in scenes:
        stop = scene.start + len(scene.entities)
        entities[scene.start : stop] = scene.entities
        own = None if scene.camera == first.camera else scene.camera
        ranges.append(SceneRange(start=scene.start, stop=stop, camera=own))
        warnings += scene.warnings
        if own:
            warnings.append(SEVERAL_CAMERAS)
    return {
        "camera": first.camera,
        "world": first.world,
        "scenes": ranges,
        "warnings": list(dict.fromkeys(warnings)),
        "frames": [
            FrameState(index=index, time=round(time, 6), entities=own)
            for index, (time, own) in enumerate(zip(times, entities, strict=True))
        ],
    }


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
        camera: CameraOption = "auto",
        world: WorldName = "auto",
        refine: bool = True,
        every_frame: bool = False,
        overlay: str | Path | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> VideoState:
        """Raises `InputError` if the input cannot be used.

        `camera` is "auto", "estimate", a `Camera`, or a dict of some of its fields. `world` says
        whose priors to use. `refine=False` is the paper's pipeline: both networks on every frame
        and no scene fit. `every_frame` gives the scene fit the segmenter's output for every frame
        that changes, not only for keyframes. `overlay` is an mp4 file to draw. `progress` hears
        the share done, 0 to 1.
        """
        if world not in get_args(WorldName):
            raise InputError("world", f"expected 'auto', 'agent' or 'generic', not {world!r}")
        given, rigs, video = _given(camera), camera != "estimate", Video(Path(path))
        width, height = video.size
        if cause := _unfit(given, video.size):
            raise InputError(
                video.path, f"the camera given cannot fit {width}x{height} pixels: {cause}"
            )
        picture = Cleaned(video)
        inner = given.window(*picture.corner)

        def report(index: int) -> None:
            if progress:
                progress(min(index / max(video.expected_frames, 1), 1) * (0.8 if refine else 1))

        times: list[float] = []
        readings: list[Reading | None] = []
        if refine:
            wishes = Wishes(inner, rigs, world)
            times, scenes = fit_video(picture, self._networks, wishes, every_frame, report)
        else:
            for time, reading in read_frames(self._networks, picture.frames()):
                report(len(times))
                times.append(time)
                readings.append(reading)
            scenes = [_framewise(readings, inner, rigs, picture.size)]
        contents = _contents(
            [_in_whole_picture(s, *picture.corner) for s in scenes], times, video.size
        )
        contents["warnings"][:0] = video.warnings
        if not refine:
            del contents["scenes"]
        if whole := given.whole():
            contents["camera"] = whole.model_copy(update={"source": "given"})
        name = video.path.name.encode(errors="replace").decode()  # It may not be Unicode.
        state = VideoState(
            video=VideoInfo(source=name, width=width, height=height, fps=video.fps),
            weights=self._digest,
            **contents,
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
