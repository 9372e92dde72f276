"""A video's scenes, without its border, its noise or dither, and its changes of light."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable, Collection, Iterator, Sequence

import cv2
import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.images import MIN_SIDE
from derender.video.borders import Window, find_window, may_be_drawn
from derender.video.counters import counter_mask, ticking_boxes
from derender.video.denoising import NOISY, denoised, group_length
from derender.video.marks import find_marks
from derender.video.panels import find_panels
from derender.video.reader import Frame, Source
from derender.video.recording import Recording
from derender.video.repeats import true_times
from derender.video.scenes import find_shots
from derender.video.survey import Survey, survey

log = logging.getLogger(__name__)

# Levels of colour speckle. A palette made for the picture leaves under 1; FFmpeg's fixed one, 12.
_DITHERED = 3
_GREY = 6  # Grey levels between a pixel's channels.


def _speckle(image: Array) -> float:
    grain = image[::3, ::3] - cv2.GaussianBlur(image, (3, 3), 0)[::3, ::3].astype(np.float32)
    planes = np.array(cv2.split(grain))
    return float(np.median(np.abs(planes - planes.mean(axis=0)).max(axis=0)))


def _undithered(image: Array) -> Array:
    return cv2.bilateralFilter(cv2.GaussianBlur(image, (3, 3), 0), 5, 30, 2)


def _once_each(change: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Frames that repeat share an array, and so share the result."""
    last: list[Array] = []

    def changed(image: Array) -> Array:
        if not last or last[0] is not image:
            last[:] = image, change(image)
        return last[1]

    return changed


def _mask_of(regions: Sequence[Sequence[float]], video: Source) -> Array | None:
    if not regions:
        return None
    mask = np.zeros(video.size[::-1], bool)
    for region in regions:
        left, top, right, bottom = map(round, region)
        if not mask[top:bottom, left:right].size:
            hint = "the hint to ignore {:g},{:g},{:g},{:g}".format(*region)
            raise InputError(video.path, f"{hint}: it is outside the picture")
        mask[top:bottom, left:right] = True
    return mask


def _window_of(crop: Sequence[float] | None, video: Source) -> Window:
    width, height = video.size
    left, top, right, bottom = map(round, crop or (0, 0, width, height))
    if right > width or bottom > height or min(right - left, bottom - top) < MIN_SIDE:
        cause = f"it must be within {width}x{height}, and at least {MIN_SIDE} pixels a side"
        raise InputError(video.path, f"the hint to crop {left},{top},{right},{bottom}: {cause}")
    return Window(left, top, right, bottom)


class Cleaned:
    """The frames of a video that show a scene. `corner` is their place in the whole picture.

    Making one reads the video once, and `progress` hears each frame's number. What happens in
    the regions to `ignore` divides no scenes, and only what is within `crop` is read. With
    `may_be_flat`, a border that may be a flat animation's walls or paper is left in the picture.
    """

    def __init__(
        self,
        video: Source,
        ignore: Sequence[Sequence[float]] = (),
        progress: Callable[[int], None] = lambda _: None,
        crop: Sequence[float] | None = None,
        may_be_flat: bool = False,
    ) -> None:
        self._video, self._expected, self.fps = Recording(video), video.expected_frames, video.fps
        self.whole_size, self.ignored = video.size, _mask_of(ignore, video)
        self._window = _window_of(crop, video)
        seen = self._surveyed(progress)
        if self._ignore_counters(seen):
            seen = self._surveyed(lambda _: None)
        has_border = (window := find_window(seen)).size != self._window.size
        keeps_border = has_border and may_be_flat and may_be_drawn(window, seen.mean)
        #: The part of the picture inside its border, if that border was left in.
        self.interior = window if keeps_border else None
        if has_border and not keeps_border:
            self._window = window.moved(*self._window[:2])
            log.info("the picture is within pixels %s", tuple(self._window))
            seen = self._surveyed(lambda _: None)
        self.thumbnails = seen.thumbnails
        self.corner, self.size, self.times = self._window[:2], self._window.size, seen.times
        #: In the pixels of the whole frame, if it seems to hold several pictures.
        self.panels = [panel.moved(*self.corner) for panel in find_panels(seen)]
        shots, cards, flashes = find_shots(seen.thumbnails, video.fps)
        self.scenes = [shot.frames for shot in shots]
        #: When each frame was taken, or NaN if it only repeats the last, or a flash hides it.
        self.taken = true_times(seen.thumbnails, self.scenes, seen.times, video.fps)
        self.taken[flashes] = np.nan
        self._lights = {n: own for s in shots for n, own in zip(s.frames, s.lights, strict=True)}
        # Frames may repeat, and then most show no noise.
        noises = [seen.noises[n] for scene in self.scenes for n in scene[1:]]
        self.noise = float(np.quantile(noises or [0], 0.75))
        self.is_grey = bool(shots) and all(
            np.ptp(seen.thumbnails[shot.clearest], axis=2).max() < _GREY + self.noise
            for shot in shots
        )
        #: Whether reading it again means decoding or denoising it again.
        self.is_slow = self.noise > NOISY or not self._video.is_whole
        self._is_dithered = False
        log.info("%d scenes, with noise of %.1f grey levels", len(shots), self.noise)
        #: A clear frame of the longest scene.
        self.sample: Array | None = None
        if shots:
            (frame,) = self.frames({max(shots, key=lambda shot: len(shot.frames)).frames.start})
            self._is_dithered = _speckle(frame.image) > _DITHERED
            self.sample = _undithered(frame.image) if self._is_dithered else frame.image
        #: The pixels of logos and captions that its cards show to be burnt in.
        self.marks = np.zeros(self.size[::-1], bool)
        if cards and self.sample is not None:
            for card in self._cropped({cards[0].clearest, cards[-1].clearest}):
                self.marks |= find_marks(card.image, self.sample)

    def _ignore_counters(self, seen: Survey) -> bool:
        """Add any frame counter or clock to what is ignored, and say whether there is one."""
        if not (boxes := list(ticking_boxes(seen.thumbnails))):
            return False
        (frame,) = self._cropped({len(seen.times) * 3 // 4})
        if not (counters := counter_mask(frame.image, boxes)).any():
            return False
        log.info("a counter or a clock is ignored")
        if self.ignored is None:
            self.ignored = np.zeros(self.whole_size[::-1], bool)
        left, top, right, bottom = self._window
        self.ignored[top:bottom, left:right] |= counters
        return True

    def _surveyed(self, progress: Callable[[int], None]) -> Survey:
        ignored = None if self.ignored is None else self.carry(self.ignored)
        return survey(self._cropped(None, progress), self._expected, ignored)

    def locate(self, pixels: Array) -> Array:
        return pixels - self._window[:2]

    def carry(self, labels: Array) -> Array:
        return labels if self._window.size == self.whole_size else self._window.crop(labels)

    def _cropped(
        self, wanted: Collection[int] | None, progress: Callable[[int], None] = lambda _: None
    ) -> Iterator[Frame]:
        carry, rows = _once_each(self.carry), slice(*self._window[1::2])
        for frame in self._video.frames(wanted):
            progress(frame.index)
            changed = None if frame.changed is None else frame.changed[rows]
            yield Frame(frame.index, frame.time, carry(frame.image), changed)

    def _evenly_lit(self, wanted: Collection[int]) -> Iterator[Frame]:
        last = None
        for frame in self._cropped(wanted):
            light = self._lights[frame.index]
            changed, last = frame.changed if light is last else None, light
            yield Frame(frame.index, frame.time, light.removed(frame.image), changed)

    def _quiet(self, wanted: Collection[int]) -> Iterator[Frame]:
        """Groups start at fixed frames, so a frame is the same whichever others are wanted."""
        length = group_length(self.size)
        groups = [
            scene[len(scene) * part // count : len(scene) * (part + 1) // count]
            for scene in self.scenes
            for count in [-(-len(scene) // length)]
            for part in range(count)
        ]
        groups = [group for group in groups if any(number in wanted for number in group)]
        frames = self._evenly_lit({number for group in groups for number in group})
        for group in groups:
            yield from denoised(list(itertools.islice(frames, len(group))), wanted, self.noise)

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        """Those of the scenes, or the `wanted` ones among them."""
        wanted = self._lights.keys() if wanted is None else self._lights.keys() & wanted
        frames = (self._quiet if self.noise > NOISY else self._evenly_lit)(wanted)
        if not self._is_dithered:
            return frames
        smoothed = _once_each(_undithered)
        return (Frame(frame.index, frame.time, smoothed(frame.image)) for frame in frames)
