"""Watching a video for the scene fit: its lens is straightened, and it is observed as hinted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from derender.errors import HintError
from derender.geometry.camera import PartialCamera
from derender.geometry.distortion import Distortion
from derender.geometry.rotation import Array, as_tuple
from derender.io.hints import Point, VideoHints
from derender.models.detections import Segmenter
from derender.models.head_code import decode_camera
from derender.models.networks import Networks
from derender.pipeline.framewise import read_images
from derender.pipeline.options import Options
from derender.reconstruct.scenes import Reconstruction
from derender.reconstruct.stage import Take
from derender.state.records import FLAT_WORLDS
from derender.track.distortion import find_distortion
from derender.track.flat.signs import looks_flat
from derender.track.guide import Guide
from derender.track.options import TrackerOptions
from derender.track.pointing import Pointer
from derender.track.watch import observe
from derender.video.cleaning import Cleaned
from derender.video.id_images import IdImages
from derender.video.reader import Footage
from derender.video.repeats import WithoutRepeats, numbers_of
from derender.video.straightened import Straightened

_GIVEN_MASK_SECONDS = 0.15  # Between keyframes, when the user's masks make them cheap.


@dataclass(frozen=True)
class Optics:
    """How the picture that is observed comes from the frames of the file."""

    corner: tuple[int, int]
    size: tuple[int, int]
    distortion: Distortion | None
    is_flat: bool = False  # It is a drawing, which no lens made.

    def known(self, given: PartialCamera) -> PartialCamera:
        """What is given of the file's camera, for the picture that is observed."""
        known = given.window(*self.corner).model_copy(update={"distortion": None})
        center = self.distortion.center if self.distortion else ()
        return known.model_copy(update=dict(zip(("cx", "cy"), center, strict=False)))

    def outward(self, scene: Reconstruction, given: PartialCamera) -> Reconstruction:
        """With the camera and the 2D boxes of the file's frames."""
        if distortion := self.distortion:
            coefficients = given.distortion or as_tuple(distortion.for_focal(scene.camera.fx))
            camera = scene.camera.model_copy(update={"distortion": coefficients})
            scene = replace(scene, camera=camera).with_pixels(distortion.bend)
        if any(self.corner):
            scene = scene.with_pixels(lambda pixels: pixels + self.corner)
            scene = replace(scene, camera=scene.camera.window(*np.negative(self.corner).tolist()))
        return scene


def optics_of(video: Cleaned, options: Options, segmenter: Segmenter) -> Optics:
    """A whole camera that is given with no distortion has none."""
    given, distortion = options.camera.window(*video.corner), None
    is_open = options.world == "auto" and not given.given
    if options.world in FLAT_WORLDS or (is_open and looks_flat(video, segmenter)):
        return Optics(video.corner, video.size, None, is_flat=True)
    if given.distortion is None and not given.whole() and video.sample is not None:
        distortion = find_distortion(video.sample)
    elif given.distortion and any(given.distortion):
        fx, fy = given.fx or given.fy, given.fy or given.fx
        assert fx and fy
        cx, cy = (
            size / 2 if own is None else own
            for own, size in zip((given.cx, given.cy), video.size, strict=True)
        )
        distortion = Distortion(given.distortion, (fx, fy), (cx, cy))
    return Optics(video.corner, video.size, distortion)


def _pointer(hint: Point, video: Footage, ignored: Array | None) -> Pointer:
    frame = (
        min((scene.start for scene in video.scenes), default=0)
        if hint.frame is None
        else hint.frame
    )
    pointer = Pointer(hint, frame, video.locate(np.array(hint.at)))
    if not any(frame in scene for scene in video.scenes):
        spans = ", ".join(f"{scene.start} to {scene[-1]}" for scene in video.scenes[:8]) or "none"
        raise pointer.refused(f"that frame shows no scene; those that do are: {spans}")
    if not ((pointer.pixel >= 0) & (pointer.pixel < video.size)).all():
        raise pointer.refused("that pixel is outside the picture")
    if ignored is not None and ignored[int(pointer.pixel[1]), int(pointer.pixel[0])]:
        raise pointer.refused("that pixel is in a region that is ignored")
    return pointer


def watch(
    picture: Cleaned,
    optics: Optics,
    hints: VideoHints,
    segmenter: Segmenter,
    every_frame: bool,
    progress: Callable[[int], None],
) -> list[Take]:
    """One for each scene. `progress` hears the frame.

    Their frames are numbered without the repeats, which `with_repeats` puts back.
    """
    video: Footage = Straightened(picture, optics.distortion) if optics.distortion else picture
    ignored = None if picture.ignored is None else video.carry(picture.ignored.view(np.uint8)) > 0
    pointers = [_pointer(hint, video, ignored) for hint in hints.things]
    marks = video.straighten(picture.marks) if isinstance(video, Straightened) else picture.marks
    if marks.any() and not any(marks[int(p.pixel[1]), int(p.pixel[0])] for p in pointers):
        ignored = marks if ignored is None else ignored | marks
    video = distinct = WithoutRepeats(video, picture.taken)
    pointers = [replace(own, frame=int(numbers_of(picture.taken)[own.frame])) for own in pointers]
    guide, options = Guide(pointers, ignored), TrackerOptions()
    if hints.id_images:
        ids = IdImages(hints.id_images, len(picture.times), picture.whole_size)
        guide = replace(guide, ids_of=lambda frame: video.carry(ids[distinct.originals[frame]]))
        options = replace(options, keyframe_seconds=_GIVEN_MASK_SECONDS, patience=1)
    if every_frame or picture.is_grey:  # Between keyframes, things are followed by their colours.
        options = replace(options, keyframe_seconds=0, by_color=not picture.is_grey)
    if hints.size and not video.scenes:
        raise HintError(str(hints.size), "no frame shows a scene")
    scenes = observe(video, segmenter, options, progress, guide, optics.is_flat)
    return [
        Take(scene, 0, [p for p in pointers if scene.start <= p.frame < scene.stop], hints.size)
        for scene in scenes
    ]


def with_repeats(scene: Reconstruction, numbers: Array) -> Reconstruction:
    """In the video's own frames. `numbers` says which watched frame each one shows."""
    start, stop = np.searchsorted(
        numbers, [scene.start, scene.start + len(scene.entities)]
    ).tolist()
    findings = [
        own.model_copy(
            update={
                "frames": np.flatnonzero(np.isin(numbers, own.frames)).tolist(),
                "worst_frame": int(np.searchsorted(numbers, own.worst_frame or 0)),
            }
        )
        for own in scene.findings
    ]
    entities = [scene.entities[number - scene.start] for number in numbers[start:stop]]
    return replace(scene, start=start, entities=entities, findings=findings)


def pitch_of(networks: Networks, image: Array) -> float | None:
    """The head's guess."""
    (reading,) = read_images(networks, [image])
    size = image.shape[1], image.shape[0]
    return decode_camera(reading.outputs, size, False).euler[0] if len(reading.outputs) else None
