"""Two passes over a flat scene: keyframes for its background, then every frame for its figures."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.flat import Rectangle
from derender.geometry.rotation import Array
from derender.models.detections import Detections, mask_box, resize
from derender.state.labels import CLASS_COUNT, OBSTACLE
from derender.track.color import grow
from derender.track.flat.background import background_of, inpainted, things_in
from derender.track.flat.bars import Bar, find_bars, ink_of
from derender.track.flat.figures import (
    CONTRAST,
    Background,
    Figure,
    filled,
    opened,
    parts_of,
    window_at,
)
from derender.track.flat.following import Follower, Picture
from derender.track.flat.tracks import Scene, joined
from derender.track.guide import Detector
from derender.track.history import spread
from derender.track.outlines import POINTS, areas, middles
from derender.track.types import Crop, Lines, Observations, Track
from derender.video.reader import Footage

log = logging.getLogger(__name__)

_KEYFRAMES, _LEAST_SCORE = 9, 0.3
_LONGEST = 1100  # Pixels. A larger picture is read at a half or a third of its size.
_USUAL_UNIT = 0.06  # A thing's width as a share of the picture's, if none is detected.
_SIZES = 0.45, 2.5  # In such widths: those of a thing that is neither detected nor moves.
_FAT = 0.15  # The same, of the radius that it must hold. Letters do not.
_RUG = 1.5  # The same, of the least width of a part of the ground.
_STRONG = 90  # Its contrast. Scenery is paler.
_DETECTED, _SURELY = 0.6, 0.9  # Scores.
_LASTING, _FEWEST = 0.6, 3  # The share of the frames; and the pictures that a mover must be in.
_SPECK, _SMALL = 0.03, 0.22  # Areas, in squares of a usual thing's width.


def _strays(picture: Array, ground: Array, ink: Array, unit: float) -> Array:
    """The pixels of still things that the segmenter missed: compact, bold, and no rectangles."""
    strays = np.zeros(ink.shape, bool)
    for corner, part in parts_of(ink, 0.1 * unit**2):
        whole, area = filled(part), window_at(corner, part.shape)
        if _SIZES[0] * unit < min(part.shape) and max(part.shape) < _SIZES[1] * unit:
            sides = cv2.minAreaRect(cv2.findNonZero(whole.view(np.uint8)))[1]
            bold = np.median(cv2.absdiff(picture[area], ground[area]).max(axis=2)[part]) > _STRONG
            fat = opened(np.pad(part, 1), round(_FAT * unit)).any()
            strays[area] |= whole & (
                bold and fat and whole.sum() < 0.88 * np.prod(np.add(sides, 1))
            )
    return strays


def _is_wall(bar: Bar, detected: Array, unit: float) -> bool:
    """What is broad and pale may be scenery or a tile, unless the segmenter sees it."""
    area, inside = bar.rectangle.pixels(detected.shape)
    is_seen = np.count_nonzero(detected[area] & inside) > np.count_nonzero(inside) / 2
    return bool(is_seen or bar.contrast > _STRONG or bar.thickness < 2 * _FAT * unit)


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


def _is_thing(track: Track, unit: float, picture: Array) -> bool:
    """Counters, sparks and highlights come and go, or change, where they are."""
    sizes = areas(track.outlines)[track.rows[track.seen]] / unit**2
    low, usual, high = np.quantile(sizes, (0.15, 0.5, 0.85))
    is_steady, is_lasting = low > 0.75 * high, track.seen.mean() > _LASTING
    if track.score > _SURELY:
        return bool(
            (track.moves or is_lasting or is_steady)
            if usual > _SMALL
            else is_steady and (track.moves or is_lasting)
        )
    if track.moves and len(track.outlines) >= _FEWEST:
        return bool(usual > _SMALL or (is_steady and high > _SPECK))
    x, y = middles(track.outline)[0].astype(int)
    is_bold = np.abs(track.color - picture[y, x]).max() > _STRONG or track.score > _DETECTED
    return bool(is_bold and is_steady and is_lasting and usual > _SMALL)


def _shown_on(bar: Rectangle, tracks: Sequence[Track]) -> Array:
    """For each frame in which a thing that could hide there is on it, the share that shows."""
    found = [np.zeros(0)]
    for track in tracks:
        assert track.cutout
        rectangles, sizes = track.cutout.rectangles, areas(track.outlines)
        if min(bar.width, bar.height) > 0.7 * rectangles[:, 2:4].min():
            shares = np.append(sizes, 0)[track.rows] / np.quantile(sizes, 0.9)
            found.append(shares[bar.grown(-2).holds(rectangles[:, :2])])
    return np.concatenate(found)


def _is_stub(track: Track, walls: Sequence[Track]) -> bool:
    """A still box that adjoins a wall of its colour."""
    assert track.cutout
    return (not track.moves and track.cutout.shape == "cube") and any(
        wall.patch.nears(track.patch.box, 6) and np.abs(wall.color - track.color).max() < CONTRAST
        for wall in walls
    )


def _as_wall(track: Track) -> Track:
    return replace(track, votes=np.eye(CLASS_COUNT)[OBSTACLE - 1])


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
    pointed: set[int],
    ignored: Array | None,
    progress: Callable[[int], None],
) -> Observations:
    """Of the scene in `frames`. Those that are `pointed` at are keyframes."""
    step = -(-max(video.size) // _LONGEST)
    size = video.size[0] // step, video.size[1] // step

    def shrunk(image: Array) -> Array:
        return resize(image[: size[1] * step, : size[0] * step], size) if step > 1 else image

    keys = {frames[number] for number in spread(len(frames), _KEYFRAMES)} | (pointed & {*frames})
    images, found = [], dict[int, Detections]()
    for frame in video.frames(keys):
        images.append(shrunk(frame.image))
        found[frame.index - frames.start] = detect(frame.index, frame.image, _LEAST_SCORE)
    masks = {frame: things_in(each, size) for frame, each in found.items()}
    spans = [np.ptp(mask_box(m).reshape(2, 2), axis=0).max() for e in masks.values() for m in e]
    unit = max(float(np.median(spans or _USUAL_UNIT * max(size))), 8)
    unheeded = np.zeros(size[::-1], bool) if ignored is None else shrunk(ignored.view("u1")) > 0

    picture, ground = background_of(images, list(found.values()))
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
    things = [
        track for track in map(scene.of_trail, trails) if _is_thing(track, unit * step, whole)
    ]
    walls = []
    for bar in bars:  # Things go out of sight behind a screen, and stay in sight on a rug.
        shares = _shown_on(Rectangle._make(np.multiply(bar, (step, step, step, step, 1))), things)
        if not len(shares) or np.median(shares) < 0.9 or min(bar[2:4]) < _RUG * unit:
            walls.append(scene.of_bar(bar, picture, bool((shares < 0.5).any())))
    things = [_as_wall(track) if _is_stub(track, walls) else track for track in things]
    log.info(
        "frames %d to %d are flat: %d things, %d walls",
        *(frames[0], frames[-1], len(things), len(walls)),
    )
    shown = [{n: s.shown for n, s in trail.sprites.items() if s.shown} for trail in trails]
    nothing = np.zeros(video.size[::-1], bool)
    return Observations(
        size=video.size,
        start=frames.start,
        times=np.array(times),
        tracks=(*things, *walls),
        background=Crop(np.zeros(2), whole, nothing, nothing, nothing),
        lines=Lines(np.zeros((0, 2, 2)), np.zeros(0), np.zeros((0, 2, 2))),
        slabs=np.zeros((0, POINTS, 5)),
        is_crowded=follower.is_crowded,
        shifts=False,
        is_flat=True,
        unexplained=[(n, box * step) for n, box in _unexplained(pictures, numbers, shown, unit)],
    )
