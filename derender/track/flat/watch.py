"""Two passes over a flat scene: keyframes for its background, then every frame for its figures."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box, resize
from derender.track.color import grow
from derender.track.flat.background import background_of, inpainted, things_in
from derender.track.flat.bars import Bar, find_bars, ink_of
from derender.track.flat.figures import (
    Background,
    Figure,
    filled,
    opened,
    parts_of,
    window_at,
)
from derender.track.flat.fixtures import with_fixtures
from derender.track.flat.following import Follower, Picture
from derender.track.flat.kinds import BOLD, is_thing
from derender.track.flat.tracks import Scene, joined
from derender.track.guide import Detector
from derender.track.history import spread
from derender.track.outlines import POINTS
from derender.track.types import Crop, Lines, Observations
from derender.video.reader import Footage

log = logging.getLogger(__name__)

_KEYFRAMES, _LEAST_SCORE = 9, 0.3
_LONGEST = 1100  # Pixels. A larger picture is read at a half or a third of its size.
_USUAL_UNIT = 0.06  # A thing's width as a share of the picture's, if none is detected.
_SIZES = 0.45, 2.5  # In such widths: those of a thing that is neither detected nor moves.
_FAT = 0.15  # The same, of the radius that it must hold. Letters do not.


def _strays(picture: Array, ground: Array, ink: Array, unit: float) -> Array:
    """The pixels of still things that the segmenter missed: compact, bold, and no rectangles."""
    strays = np.zeros(ink.shape, bool)
    for corner, part in parts_of(ink, 0.1 * unit**2):
        whole, area = filled(part), window_at(corner, part.shape)
        if _SIZES[0] * unit < min(part.shape) and max(part.shape) < _SIZES[1] * unit:
            sides = cv2.minAreaRect(cv2.findNonZero(whole.view(np.uint8)))[1]
            bold = np.median(cv2.absdiff(picture[area], ground[area]).max(axis=2)[part]) > BOLD
            fat = opened(np.pad(part, 1), round(_FAT * unit)).any()
            strays[area] |= whole & (
                bold and fat and whole.sum() < 0.88 * np.prod(np.add(sides, 1))
            )
    return strays


def _is_wall(bar: Bar, detected: Array, unit: float) -> bool:
    """What is broad and pale may be scenery or a tile, unless the segmenter sees it."""
    area, inside = bar.rectangle.pixels(detected.shape)
    is_seen = np.count_nonzero(detected[area] & inside) > np.count_nonzero(inside) / 2
    return bool(is_seen or bar.contrast > BOLD or bar.thickness < 2 * _FAT * unit)


def _pictures(
    images: Iterable[Array], background: Background, masks: dict[int, Array]
) -> tuple[list[Picture], Array]:
    """Also each frame's number among them. A figure that stays is the same object in each."""
    pictures, numbers, last = [Picture([])], [], None
    for frame, image in enumerate(images):
        before = figures = pictures[-1].figures
        if image is not last:
            figures = [
                next((old for old in before if each.repeats(old)), each)
                for each in background.figures(image)
            ]
        last = image
        if figures != before or not frame:
            pictures.append(Picture(figures))
        if frame in masks:
            pictures[-1] = replace(pictures[-1], masks=masks[frame])
        numbers.append(len(pictures) - 2)
    return pictures[1:], np.array(numbers)


def _unexplained(
    pictures: Sequence[Picture], numbers: Array, shown: Sequence[dict[int, Figure]], unit: float
) -> Iterator[tuple[int, Array]]:
    """Frames with a figure of a thing's size that no trail was ever near."""
    for frame in spread(len(numbers), 24).tolist():
        near = [each[numbers[frame]] for each in shown if numbers[frame] in each]
        for figure in pictures[numbers[frame]].figures:
            if figure.area > 0.3 * unit**2 and not any(e.nears(figure.box) for e in near):
                yield frame, figure.box


def observe_flat(
    video: Footage,
    frames: range,
    detect: Detector,
    ignored: Array | None,
    progress: Callable[[int], None],
) -> Observations:
    """Of the scene in `frames`."""
    step = -(-max(video.size) // _LONGEST)
    size = video.size[0] // step, video.size[1] // step

    def shrunk(image: Array) -> Array:
        return resize(image[: size[1] * step, : size[0] * step], size) if step > 1 else image

    keys = {frames[number] for number in spread(len(frames), _KEYFRAMES)}
    images, found = [], dict[int, Detections]()
    for frame in video.frames(keys):
        images.append(shrunk(frame.image))
        found[frame.index - frames.start] = detect(frame.index, frame.image, _LEAST_SCORE)
    masks = dict(zip(found, things_in(images, [*found.values()]), strict=True))
    spans = [np.ptp(mask_box(m).reshape(2, 2), axis=0).max() for e in masks.values() for m in e]
    unit = max(float(np.median(spans or _USUAL_UNIT * max(size))), 8)
    unheeded = np.zeros(size[::-1], bool) if ignored is None else shrunk(ignored.view("u1")) > 0

    picture, ground = background_of(images, [*found.values()], [*masks.values()], unit)
    ink = ink_of(picture, ground, unit) & ~unheeded
    strays = grow(_strays(picture, ground, ink, unit), 2)
    picture = inpainted(picture, strays)
    detected = np.mean([each.masks(size).any(axis=0) for each in found.values()], axis=0) > 0.3
    bars = [
        b.rectangle for b in find_bars(picture, ink & ~strays, unit) if _is_wall(b, detected, unit)
    ]
    cover = np.zeros(ink.shape, bool)
    for area, inside in (bar.grown(1).pixels(cover.shape) for bar in bars):
        cover[area] |= inside
    background, times = Background(picture, cover, unheeded), []

    def read() -> Iterator[Array]:
        last = small = picture
        for frame in video.frames(frames):
            progress(frame.index)
            times.append(frame.time)
            last, small = frame.image, small if frame.image is last else shrunk(frame.image)
            yield small

    pictures, numbers = _pictures(read(), background, masks)
    (follower := Follower(background, pictures)).run()
    trails = joined(follower.trails, np.array(times)[np.unique(numbers, return_index=True)[1]])
    whole = resize(picture, video.size)
    scene = Scene(step, numbers, {numbers[frame]: each for frame, each in found.items()})
    things = [track for track in map(scene.of_trail, trails) if is_thing(track, unit * step, whole)]
    tracks = tuple(with_fixtures(whole, things, [*found.values()], ignored, len(times)))
    log.info("frames %d to %d are flat, with %d things", frames[0], frames[-1], len(tracks))
    shown = [{n: s.shown for n, s in trail.sprites.items() if s.shown} for trail in trails]
    nothing = np.zeros(video.size[::-1], bool)
    return Observations(
        size=video.size,
        start=frames.start,
        times=np.array(times),
        tracks=tracks,
        background=Crop(np.zeros(2), whole, nothing, nothing, nothing),
        lines=Lines(np.zeros((0, 2, 2)), np.zeros(0), np.zeros((0, 2, 2))),
        slabs=np.zeros((0, POINTS, 5)),
        is_crowded=follower.is_crowded,
        shifts=False,
        is_flat=True,
        unexplained=[(n, box * step) for n, box in _unexplained(pictures, numbers, shown, unit)],
    )
