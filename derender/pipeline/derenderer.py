"""A video in, a state out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from derender.errors import HintError, InputError
from derender.geometry.rotation import Array
from derender.io.hints import HintsOption
from derender.io.resources import CHECKPOINTS
from derender.models.detections import Detections
from derender.models.networks import Networks
from derender.models.sam_files import DEFAULT_SEGMENTER, networks_digest
from derender.pipeline.assembly import Reel, assemble
from derender.pipeline.framewise import framewise
from derender.pipeline.options import CameraOption, Options, WorldName
from derender.pipeline.watching import Optics, optics_of, pitch_of, watch
from derender.reconstruct.camera.viewpoint import Wishes
from derender.reconstruct.scenes import Reconstruction, by_camera, reconstruct
from derender.reconstruct.stage import Stage, Take, staged
from derender.state import VideoState
from derender.state.records import SceneRange
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Source, Video
from derender.viz.overlay import write_overlay

Input = str | PathLike[str] | Array | Iterable[Array]
Progress = Callable[[float], None]

_SURVEYED, _WATCHED = 0.1, 0.8  # The shares of the work that are done after each pass.


@dataclass(frozen=True, eq=False)
class Watched:
    """A video whose pixels are no longer needed."""

    path: Path
    reel: Reel
    optics: Optics
    takes: list[Take]


@dataclass(frozen=True, eq=False)
class SharedCamera:
    """One camera, origin and scale, which `Derenderer.share` fitted to some videos."""

    optics: Optics
    stage: Stage | None  # None if they show no scene.


def _opened(source: Input, options: Options) -> Source:
    is_path = isinstance(source, str | PathLike)
    video = Video(Path(source), options.fps) if is_path else ArrayVideo(source, options.fps)  # type: ignore[arg-type]
    options.check_fits(video)
    return video


def _between(
    progress: Progress | None, low: float, high: float, video: Source
) -> Callable[[int], None]:
    count = max(video.expected_frames, 1)
    return lambda frame: progress(low + (high - low) * min(frame / count, 1)) if progress else None


@contextmanager
def _blaming(paths: Sequence[Path]) -> Iterator[None]:
    """A hint's error also names its video."""
    try:
        yield
    except HintError as error:
        raise InputError(paths[error.video if len(paths) > 1 else 0], str(error)) from error


class Derenderer:
    """`Derenderer.load()(path)` gives the `VideoState` of a video, an image or a frame folder."""

    def __init__(self, networks: Networks, digest: str) -> None:
        self._networks, self._digest = networks, digest

    @classmethod
    def load(
        cls,
        weights: str | Path | None = None,
        *,
        device: str = "auto",
        segmenter: str = DEFAULT_SEGMENTER,
    ) -> Derenderer:
        """`weights` is a folder made by the training commands; by default, the shipped weights.

        With `segmenter` "sam2", "sam2:HUB_ID" or "sam2:FOLDER", SAM 2 outlines what they find.
        """
        folder = CHECKPOINTS if weights is None else Path(weights)
        return cls(Networks(folder, device, segmenter), networks_digest(folder, segmenter))

    def __call__(
        self,
        path: Input,
        *,
        camera: CameraOption = "auto",
        world: WorldName = "auto",
        refine: bool = True,
        every_frame: bool = False,
        overlay: str | Path | None = None,
        progress: Progress | None = None,
        fps: float | None = None,
        hints: HintsOption = None,
    ) -> VideoState:
        """`path` may also be RGB frames as NumPy arrays. Raises `InputError` if it cannot be used.

        `camera` is "auto", "estimate", a `Camera`, or a dict of some of its fields. `world` says
        whose priors to use. `refine=False` is the paper's pipeline: both networks on every frame
        and no scene fit. `every_frame` gives the scene fit the segmenter's output for every frame
        that changes, not only for keyframes. `overlay` is an mp4 file to draw. `progress` hears
        the share done, 0 to 1. `fps` overrules the input's rate. `hints` is a file of
        corrections, or the same data as a dict.
        """
        options = Options.checked(camera, world, every_frame, fps, hints)
        return self.run(path, options, refine, overlay, progress)

    def together(
        self,
        paths: Iterable[Input],
        *,
        same_camera: bool | None = True,
        camera: CameraOption = "auto",
        world: WorldName = "auto",
        every_frame: bool = False,
        fps: float | None = None,
        hints: HintsOption = None,
    ) -> list[VideoState]:
        """A state for each input, all with one camera, origin and scale.

        With `same_camera=None`, only scenes whose rooms look the same share them.
        """
        if isinstance(paths, str | PathLike):
            raise InputError("paths", "expected a list of inputs, not one")
        options = Options.checked(camera, world, every_frame, fps, hints)
        if same_camera is not None and not same_camera:
            return [self.run(path, options) for path in paths]
        videos = self._watch_all(paths, options, bool(same_camera))
        options.hints.check_used([video.path for video in videos], "hints")
        return self.states(videos, options, bool(same_camera))

    def share(self, paths: Sequence[Path], options: Options) -> SharedCamera:
        """For `run`, so that many videos need not be held at once."""
        videos = self._watch_all(paths, options, True)
        optics, takes = videos[0].optics, [take for video in videos for take in video.takes]
        with _blaming(paths):
            stage = staged(takes, self._wishes(optics, options))[0] if takes else None
        return SharedCamera(optics, stage)

    def run(
        self,
        source: Input,
        options: Options,
        refine: bool = True,
        overlay: str | Path | None = None,
        progress: Progress | None = None,
        shared: SharedCamera | None = None,
    ) -> VideoState:
        """As calling it does, with options that have been checked."""
        video, masks = _opened(source, options), dict[int, Detections]()
        if refine:
            watched = self.watch(video, options, shared.optics if shared else None, progress)
            (state,) = self.states(
                [watched], options, bool(shared), shared.stage if shared else None
            )
        else:
            state, masks = self._framewise(video, options, progress)
        if overlay is not None:
            write_overlay(Path(overlay), video, state, masks)
        return state

    def _framewise(
        self, video: Source, options: Options, progress: Progress | None
    ) -> tuple[VideoState, dict[int, Detections]]:
        if options.hints.for_video(video.path).is_given:
            raise InputError(video.path, "hints need the scene fit, so not --no-refine")
        picture = Cleaned(video, progress=_between(progress, 0, _SURVEYED, video))
        optics = Optics(picture.corner, picture.size, None)
        known, heard = optics.known(options.camera), _between(progress, _SURVEYED, 1, video)
        whole, masks = framewise(picture, self._networks, known, options.rigs, heard)
        whole = optics.outward(whole, options.camera)
        state = assemble(Reel.of(video, picture), [whole], options.camera, self._digest)
        scenes = [SceneRange(start=own.start, stop=own.stop) for own in picture.scenes]
        return state.model_copy(update={"scenes": scenes}), masks

    def watch(
        self,
        video: Source,
        options: Options,
        shared: Optics | None,
        progress: Progress | None = None,
    ) -> Watched:
        """All that needs the pixels."""
        hints = options.hints.for_video(video.path)
        picture = Cleaned(video, hints.ignore, _between(progress, 0, _SURVEYED, video))
        if shared and picture.scenes and picture.size != shared.size:
            cause = "its picture is {}x{} and another's is {}x{}, so they cannot share a camera"
            raise InputError(video.path, cause.format(*picture.size, *shared.size))
        optics = (
            replace(shared, corner=picture.corner) if shared else optics_of(picture, options.camera)
        )
        heard = _between(progress, _SURVEYED, _WATCHED, video)
        with _blaming([video.path]):
            takes = watch(
                picture, optics, hints, self._networks.segmenter, options.every_frame, heard
            )
        return Watched(video.path, Reel.of(video, picture), optics, takes)

    def _watch_all(
        self, sources: Iterable[Input], options: Options, one_camera: bool
    ) -> list[Watched]:
        videos: list[Watched] = []
        for number, video in enumerate([_opened(source, options) for source in sources]):
            own = self.watch(video, options, videos[0].optics if videos and one_camera else None)
            videos.append(replace(own, takes=[replace(take, video=number) for take in own.takes]))
        return videos

    def _wishes(self, optics: Optics, options: Options) -> Wishes:
        guess = partial(pitch_of, self._networks)
        return Wishes(optics.known(options.camera), options.rigs, options.world, guess)

    def states(
        self, videos: list[Watched], options: Options, one_camera: bool, stage: Stage | None = None
    ) -> list[VideoState]:
        """The fit, of videos that have been watched."""
        takes, found = (
            [take for video in videos for take in video.takes],
            dict[Take, Reconstruction](),
        )
        with _blaming([video.path for video in videos]):
            for group in [takes] if one_camera and takes else by_camera(takes):
                wishes = self._wishes(videos[group[0].video].optics, options)
                found |= dict(zip(group, reconstruct(group, wishes, stage), strict=True))
        return [
            assemble(
                video.reel,
                [video.optics.outward(found[take], options.camera) for take in video.takes],
                options.camera,
                self._digest,
            )
            for video in videos
        ]
