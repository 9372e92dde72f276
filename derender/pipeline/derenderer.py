"""A video in, a state out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from derender.errors import HintError, InputError
from derender.geometry.rotation import Array
from derender.io.hints import HintsOption
from derender.io.resources import CHECKPOINTS, release_memory
from derender.models.detections import Detections
from derender.models.networks import Networks
from derender.models.sam_files import DEFAULT_SEGMENTER, networks_digest
from derender.pipeline.assembly import Reel, assemble
from derender.pipeline.framewise import framewise
from derender.pipeline.hinting import hinted_takes
from derender.pipeline.memory import Memory
from derender.pipeline.options import CameraOption, Options, WorldName
from derender.pipeline.sharing import View, commonest_view
from derender.pipeline.watching import Optics, Seen, flatness_of, optics_of, watch, with_repeats
from derender.reconstruct.camera.viewpoint import Wishes
from derender.reconstruct.findings.codes import finding
from derender.reconstruct.findings.stretch import check_proportions
from derender.reconstruct.scenes import Reconstruction, by_camera, reconstruct
from derender.reconstruct.stage import Stage
from derender.reconstruct.staging import staged
from derender.reconstruct.take import Take
from derender.state import VideoState
from derender.state.records import SceneRange
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Source, Video
from derender.video.repeats import numbers_of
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
    numbers: Array  # For each frame, its number in the takes, which have no repeats.

    def state(self, scenes: list[Reconstruction], options: Options, weights: str) -> VideoState:
        """From the fit of each take, in the file's own frames and pixels."""
        whole = (with_repeats(scene, self.numbers) for scene in scenes)
        outer = [self.optics.outward(scene, options.camera) for scene in whole]
        return assemble(self.reel, outer, options.camera, weights)


@dataclass(frozen=True, eq=False)
class SharedCamera:
    """One camera, origin and scale, which `Derenderer.share` fitted to some videos."""

    optics: Optics
    view: View
    stage: Stage


def _path_of(source: Input) -> Path:
    return Path(source) if isinstance(source, str | PathLike) else ArrayVideo.path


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


def _checked(scene: Reconstruction, take: Take, optics: Optics, is_apart: bool) -> Reconstruction:
    """With the findings about the footage. `is_apart` says that it could not share a camera."""
    findings = [*check_proportions(take.scene, scene.camera, scene.world, scene.entities)]
    frames = range(take.scene.start, take.scene.stop)
    if optics.is_guess:
        findings.append(finding("uncertain_world", frames, 5))
    if is_apart:
        findings.append(finding("different_camera", frames, 10))
    return replace(scene, findings=scene.findings + findings)


class Derenderer:
    """`Derenderer.load()(path)` gives the `VideoState` of a video, an image or a frame folder."""

    def __init__(self, networks: Networks, digest: str) -> None:
        self._networks, self._digest = networks, digest
        self.memory = Memory()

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
        crop: Sequence[float] | None = None,
    ) -> VideoState:
        """`path` may also be RGB frames as NumPy arrays. Raises `InputError` if it cannot be used.

        `camera` is "auto", "estimate", a `Camera`, or a dict of some of its fields. `world` says
        whose priors to use. `refine=False` is the paper's pipeline: both networks on every frame
        and no scene fit. `every_frame` gives the scene fit the segmenter's output for every frame
        that changes, not only for keyframes. `overlay` is an mp4 file to draw. `progress` hears
        the share done, 0 to 1. `fps` overrules the input's rate. `hints` is a file of
        corrections, or the same data as a dict. `crop` is the left, top, right and bottom of the
        only part to read.
        """
        options = Options.checked(camera, world, every_frame, fps, hints, crop)
        options.hints.check_near(_path_of(path))
        if (
            overlay
            and Path(overlay).exists()
            and Path(overlay).resolve() == _path_of(path).resolve()
        ):
            raise InputError(overlay, "the overlay would replace its own video")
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
        crop: Sequence[float] | None = None,
    ) -> list[VideoState]:
        """A state for each input, all with one camera, origin and scale.

        With `same_camera=None`, only scenes whose rooms look the same share them.
        """
        if isinstance(paths, str | PathLike):
            raise InputError("paths", "expected a list of inputs, not one")
        options = Options.checked(camera, world, every_frame, fps, hints, crop)
        options.hints.check_used([*map(_path_of, paths := list(paths))], "hints")
        if same_camera is not None and not same_camera:
            return [self.run(path, options) for path in paths]
        videos = self._watch_all(paths, options, bool(same_camera))
        return self.states(videos, options, bool(same_camera))

    def share(self, paths: Sequence[Path], options: Options) -> SharedCamera | None:
        """For `run`, so that many videos need not be held at once. None if no scene can be read.

        A video that fails here is left out, and fails again when it is run.
        """
        videos: list[Watched] = []
        for path in paths:
            with suppress(InputError):
                videos.append(self.watch(_opened(path, options), options, None))
        sizes = Counter(video.optics.size for video in videos if video.takes)
        videos = [v for v in videos if v.takes and v.optics.size == sizes.most_common(1)[0][0]]
        takes: list[Take] = []
        for number, video in enumerate(videos):
            with suppress(InputError):
                if video.optics.distortion != videos[0].optics.distortion:
                    video = self.watch(_opened(video.path, options), options, videos[0].optics)
                takes += [replace(take, video=number) for take in video.takes]
        while takes:
            wishes = self.wishes(videos[0], options)
            view, alike = commonest_view(takes, wishes)
            try:
                return SharedCamera(videos[0].optics, view, staged(alike, wishes)[0])
            except HintError as error:
                takes = [take for take in takes if take.video != error.video]
        return None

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
            (state,) = self.states([watched], options, bool(shared), shared)
        else:
            state, masks = self._framewise(video, options, progress)
        if overlay is not None:
            write_overlay(Path(overlay), video, state, masks)
        return state

    def _framewise(
        self, video: Source, options: Options, progress: Progress | None
    ) -> tuple[VideoState, dict[int, Detections]]:
        if (hints := options.hints.for_video(video.path)).need_the_fit:
            raise InputError(
                video.path, "hints need the scene fit, so they cannot be used with --no-refine"
            )
        picture = Cleaned(video, (), _between(progress, 0, _SURVEYED, video), hints.crop)
        optics = Optics(picture.corner, picture.size, None)
        known, heard = optics.known(options.camera), _between(progress, _SURVEYED, 1, video)
        whole, masks = framewise(
            picture, self._networks.for_every_frame, known, options.rigs, heard
        )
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
        hints, options = options.hints.for_video(video.path), options.for_video(video.path)
        optics, seen = self.memory.recall(
            video, options, shared, lambda: self._see(video, options, shared, progress)
        )
        with _blaming([video.path]):
            takes = hinted_takes(seen, hints)
        reel, numbers = Reel.of(video, seen.picture), numbers_of(seen.picture.taken)
        return Watched(video.path, reel, optics, takes, numbers)

    def _see(
        self, video: Source, options: Options, shared: Optics | None, progress: Progress | None
    ) -> tuple[Optics, Seen]:
        hints = options.hints.for_video(video.path)
        _ = self._networks.describer  # It is loaded before frames add to the peak of memory.
        heard = _between(progress, 0, _SURVEYED, video)
        picture = Cleaned(video, hints.ignore, heard, hints.crop, not shared or shared.is_flat)
        if shared and picture.scenes and picture.size != shared.size:
            cause = "its picture is {}x{} and another's is {}x{}, so they cannot share a camera"
            raise InputError(video.path, cause.format(*picture.size, *shared.size))
        if shared:
            optics = replace(shared, corner=picture.corner)
        else:
            odds = flatness_of(picture, options, self._networks)
            if picture.interior and odds <= 0:  # Only a drawing has walls for a border.
                picture = Cleaned(video, hints.ignore, crop=hints.crop)
            optics = optics_of(picture, options, odds)
        heard = _between(progress, _SURVEYED, _WATCHED, video)
        return optics, watch(
            picture, optics, hints.id_images, self._networks, options.every_frame, heard
        )

    def _watch_all(
        self, sources: Iterable[Input], options: Options, one_camera: bool
    ) -> list[Watched]:
        videos: list[Watched] = []
        for number, video in enumerate([_opened(source, options) for source in sources]):
            own = self.watch(video, options, videos[0].optics if videos and one_camera else None)
            videos.append(replace(own, takes=[replace(take, video=number) for take in own.takes]))
        return videos

    def wishes(self, video: Watched, options: Options) -> Wishes:
        """What the options say of a video's camera and world."""
        world = options.for_video(video.path).world
        return Wishes(video.optics.known(options.camera), options.rigs, world)

    def states(
        self,
        videos: list[Watched],
        options: Options,
        one_camera: bool,
        shared: SharedCamera | None = None,
    ) -> list[VideoState]:
        """The fit, of videos that have been watched."""
        release_memory()

        def wishes_for(group: list[Take]) -> Wishes:
            return self.wishes(videos[group[0].video], options)

        takes, alike = [take for video in videos for take in video.takes], list[Take]()
        if shared:
            alike = [own for own in takes if shared.view.is_that_of(own, wishes_for([own]))]
        elif one_camera and takes:
            alike = commonest_view(takes, wishes_for(takes))[1]
        found: dict[Take, Reconstruction] = {}
        with _blaming([video.path for video in videos]):
            for group in filter(None, [alike, *by_camera([t for t in takes if t not in alike])]):
                stage = shared.stage if shared and group is alike else None
                for take, scene in zip(
                    group, reconstruct(group, wishes_for(group), stage), strict=True
                ):
                    is_apart = one_camera and group is not alike
                    found[take] = _checked(scene, take, videos[take.video].optics, is_apart)
        return [
            video.state([found[take] for take in video.takes], options, self._digest)
            for video in videos
        ]
