"""The options of one derendering, checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from derender.errors import InputError
from derender.geometry import Camera
from derender.geometry.camera import PartialCamera, focal_length
from derender.io.files import validate
from derender.io.hints import Hints, HintsOption, VideoHints, load_hints
from derender.state.records import FLAT_WORLDS
from derender.video.reader import Source, checked_rate
from derender.worlds import WorldName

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


@dataclass(frozen=True)
class Options:
    camera: PartialCamera  # What is given of it.
    rigs: bool  # Try AGENT's first.
    world: WorldName
    every_frame: bool
    fps: float | None
    hints: Hints

    @classmethod
    def checked(
        cls,
        camera: CameraOption = "auto",
        world: WorldName = "auto",
        every_frame: bool = False,
        fps: float | None = None,
        hints: HintsOption = None,
        crop: Sequence[float] | None = None,
    ) -> Options:
        if world not in get_args(WorldName):
            raise InputError("world", f"expected one of {get_args(WorldName)}, not {world!r}")
        if world in FLAT_WORLDS and _given(camera).given:
            raise InputError(
                "camera", f"the world '{world}' is flat, so its camera is a convention"
            )
        rigs = camera != "estimate"
        both = load_hints(hints).plus(validate(VideoHints, {"crop": crop}, "hints"))
        return cls(_given(camera), rigs, world, every_frame, checked_rate(fps), both)

    def for_video(self, path: Path) -> Options:
        """With the world that its hints give it, if they do."""
        world = self.hints.for_video(path).world or self.world
        if world in FLAT_WORLDS and self.camera.given:
            raise InputError(path, f"the world '{world}' is flat, so its camera cannot be given")
        return replace(self, world=world)

    def check_fits(self, video: Source) -> None:
        if cause := _unfit(self.camera, video.size):
            size = "{}x{}".format(*video.size)
            raise InputError(video.path, f"the camera given cannot fit {size} pixels: {cause}")
