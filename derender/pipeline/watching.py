"""Watching a video for the scene fit: its lens is straightened, and its scenes are observed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from derender.geometry.camera import PartialCamera
from derender.geometry.distortion import Distortion
from derender.geometry.rotation import Array, as_tuple
from derender.models.networks import Networks
from derender.pipeline.options import Options
from derender.reconstruct.scenes import Reconstruction
from derender.reconstruct.take import Take
from derender.state.records import FLAT_WORLDS
from derender.track.corrections import Pixels
from derender.track.distortion import find_distortion
from derender.track.existence import trusting_judge
from derender.track.flat.flatness import GUESSED_ODDS, flat_odds
from derender.track.given_masks import GivenMasks
from derender.track.keyframes import choose_keyframes
from derender.track.watch import Watcher
from derender.video.cleaning import Cleaned
from derender.video.id_images import IdImages
from derender.video.reader import Footage
from derender.video.repeats import WithoutRepeats
from derender.video.straightened import Straightened

_GIVEN_MASK_SECONDS = 0.15  # Between keyframes, when the user's masks make them cheap.


@dataclass(frozen=True)
class Optics:
    """How the picture that is observed comes from the frames of the file."""

    corner: tuple[int, int]
    size: tuple[int, int]
    distortion: Distortion | None
    is_flat: bool = False  # It is a drawing, which no lens made.
    is_guess: bool = False  # The head is unsure whether it is flat.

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


def flatness_of(video: Cleaned, options: Options, networks: Networks) -> float:
    """The log odds that it is flat. They are infinite if the user gives a world or a camera.

    A border may be a drawing's walls, but a window's frame makes any video look drawn. The odds
    with and without the border are therefore averaged.
    """
    if options.world == "auto" and not options.camera.given and video.scenes:
        windows = [None, video.interior] if video.interior else [None]
        return fmean(flat_odds(video, networks, window) for window in windows)
    return np.inf if options.world in FLAT_WORLDS else -np.inf


def optics_of(video: Cleaned, options: Options, flatness: float) -> Optics:
    """A whole camera that is given with no distortion has none."""
    given, distortion = options.camera.window(*video.corner), None
    is_guess = abs(flatness) < GUESSED_ODDS
    if flatness > 0:
        return Optics(video.corner, video.size, None, True, is_guess)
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
    return Optics(video.corner, video.size, distortion, False, is_guess)


@dataclass(frozen=True, eq=False)
class Seen:
    """A video's scenes before any hint for a thing, and the way back to their pixels."""

    picture: Cleaned
    video: WithoutRepeats
    takes: list[Take]
    pixels: list[Pixels]  # For each take.

    @classmethod
    def of(
        cls, picture: Cleaned, video: WithoutRepeats, takes: list[Take], networks: Networks
    ) -> Seen:
        return cls(picture, video, takes, [Pixels(video, t.scene, networks) for t in takes])


def footage_of(picture: Cleaned, optics: Optics) -> Footage:
    return Straightened(picture, optics.distortion) if optics.distortion else picture


def watch(
    picture: Cleaned,
    optics: Optics,
    id_images: Path | None,
    networks: Networks,
    every_frame: bool,
    progress: Callable[[int], None],
) -> Seen:
    """`progress` hears the frame.

    The takes' frames are numbered without the repeats, which `with_repeats` puts back.
    """
    whole = footage_of(picture, optics)
    ignored = None if picture.ignored is None else whole.carry(picture.ignored.view(np.uint8)) > 0
    marks = whole.straighten(picture.marks) if isinstance(whole, Straightened) else picture.marks
    if marks.any():
        ignored = marks if ignored is None else ignored | marks
    video = WithoutRepeats(whole, picture.taken)
    watcher = Watcher(video, networks, optics.is_flat, ignored)
    interval = None
    if id_images:
        ids = IdImages(id_images, len(picture.times), picture.whole_size)
        masks = GivenMasks(lambda n: video.carry(ids[video.originals[n]]), networks.segmenter)
        watcher, interval = (
            replace(watcher, given_masks=masks, judge=trusting_judge),
            _GIVEN_MASK_SECONDS,
        )
    if picture.is_grey and not optics.is_flat:
        watcher, interval = replace(watcher, by_color=False), 0
    keyframes = []
    for scene in video.scenes:
        frames = video.originals[scene.start : scene.stop]
        thumbnails, times = map(picture.thumbnails.__getitem__, frames), picture.taken[frames]
        keyframes.append(choose_keyframes(thumbnails, times, 0 if every_frame else interval))
    scenes = watcher.observe(keyframes, progress)
    return Seen.of(picture, video, [Take(scene) for scene in scenes], networks)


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
