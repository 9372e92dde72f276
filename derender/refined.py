"""The scene fit of a whole video: its lens is straightened, it is observed, and then inferred."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from derender.framewise import read_images
from derender.geometry.camera import PartialCamera
from derender.geometry.distortion import Distortion
from derender.geometry.rotation import Array, as_tuple
from derender.infer.video import Inferred, infer
from derender.infer.viewpoint import Wishes
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.observe.bending import find_distortion
from derender.observe.tracker import Watching
from derender.observe.watch import observe
from derender.video.cleaning import Cleaned
from derender.video.reader import Footage
from derender.video.straightened import Straightened


def _distortion(video: Cleaned, given: PartialCamera) -> Distortion | None:
    """A whole camera that is given with none has none."""
    if given.distortion is None:
        return None if given.whole() or video.first is None else find_distortion(video.first)
    if not any(given.distortion):
        return None
    fx, fy = given.fx or given.fy, given.fy or given.fx
    assert fx and fy
    cx, cy = (
        size / 2 if own is None else own
        for own, size in zip((given.cx, given.cy), video.size, strict=True)
    )
    return Distortion(given.distortion, (fx, fy), (cx, cy))


def _through(scene: Inferred, distortion: Distortion, given: PartialCamera) -> Inferred:
    """With the camera and the 2D boxes of the picture as it was filmed."""
    coefficients = given.distortion or as_tuple(distortion.for_focal(scene.camera.fx))
    camera = scene.camera.model_copy(update={"distortion": coefficients})
    return replace(scene, camera=camera).with_boxes(
        lambda box: distortion.bend(box[[[0, 1], [2, 3]]]).ravel()
    )


def _pitch(networks: Networks, image: Array) -> float | None:
    (reading,) = read_images(networks, [image])
    size = image.shape[1], image.shape[0]
    return decode_camera(reading.outputs, size, False).euler[0] if len(reading.outputs) else None


def fit_video(
    video: Cleaned,
    networks: Networks,
    wishes: Wishes,
    every_frame: bool,
    progress: Callable[[int], None],
) -> tuple[list[float], list[Inferred]]:
    """Every frame's time, and each scene. `progress` hears the frame."""
    given = wishes.camera
    footage: Footage = video
    known = given.model_copy(update={"distortion": None})
    if distortion := _distortion(video, given):
        footage = Straightened(video, distortion)
        center = dict(zip(("cx", "cy"), distortion.center, strict=True))
        known = known.model_copy(update=center)
    options = Watching(keyframe_seconds=0) if every_frame else Watching()
    times, scenes = observe(footage, networks.segmenter, options, progress)
    found = infer(scenes, replace(wishes, camera=known, guess=partial(_pitch, networks)))
    return times, [_through(scene, distortion, given) if distortion else scene for scene in found]
