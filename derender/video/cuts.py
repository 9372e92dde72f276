"""Where one picture gives way to another: at once, in a dissolve or in a wipe, in thumbnails."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.light import colors_of, fit_light

_CHANGED = 14  # Grey levels.
_FAINT = 4  # Grey levels: the least noticeable change.
_MOST_GAIN = 2.5  # The greatest factor by which light changes a picture's contrast.
_ANOTHER_ROOM = 0.35  # The share of the picture that changes.
_ROOM_KEPT = 0.2  # The share of its detail that stays, if it is the same room.
_LEAST_AREA = 4  # Pixels of a thumbnail.
_SUDDEN = 1.5  # How many times greater a cut's change is than any near it in time...
_NEAR_SECONDS = 0.25  # ...which allows for a slow animation whose frames repeat.
_LEAST_JUMP = 8  # Pixels of a thumbnail, beyond 1.5 times the jumps of comparable changes near it.
_SERIES_SECONDS = 1.0  # Jumps within this time of each other are a series.
_SAMPLED_PIXELS = 150  # The most changed pixels whose colours are sought.
_SAMPLED_AREAS = 3  # The most that one region counts for, in areas of the smallest.
#: Grey levels. The tolerance for a pixel's colour is half of its change, within these bounds.
_SAME_COLOR = _CHANGED, 3 * _CHANGED
_LAG_SECONDS, _LONGEST_DISSOLVE = 0.12, 4.0
_SWEEPING, _LONGEST_SWEEP = 0.025, 3.0  # The share of the picture that changes in a lag; seconds.
_RING = np.ones((3, 3), np.uint8)


def largest_channel(colors: Array) -> Array:
    """NumPy is slow along an axis as short as three."""
    return np.maximum(np.maximum(colors[..., 0], colors[..., 1]), colors[..., 2])


def _typical_contrast(picture: Array) -> float:
    """The median pixel's distance from the median colour, plus the least noticeable change."""
    colors = colors_of(picture)
    return float(np.median(largest_channel(np.abs(colors - np.median(colors, axis=0))))) + _FAINT


def _relit(picture: Array, other: Array) -> Array:
    """Return the picture in the other's light, if a change of light explains their difference.

    Light scales a picture's contrast by a limited gain. It cannot turn a blank screen into a room.
    """
    change = largest_channel(cv2.absdiff(picture, other))
    if np.count_nonzero(change > _FAINT) <= change.size / 4:
        return picture
    light = fit_light(colors_of(picture), colors_of(other), rigid=True)
    relit = light.cast_on(picture).round().astype(np.uint8)
    nearer = largest_channel(cv2.absdiff(relit, other)).sum() < change.sum()
    gains = light.strength, _typical_contrast(other) / _typical_contrast(picture)
    return relit if nearer and all(1 / _MOST_GAIN < g < _MOST_GAIN for g in gains) else picture


def change_between(before: Array, after: Array) -> Array:
    """By how much each pixel changes, other than with the light; 0 where it hardly does."""
    if cv2.norm(before, after, cv2.NORM_INF) <= _FAINT:
        return np.zeros(before.shape[:2], np.uint8)
    change = largest_channel(cv2.absdiff(_relit(before, after), after))
    return change * (change > _CHANGED)


def _distances_to_color(picture: Array, other: Array, pixels: Array, tolerances: Array) -> Array:
    """For each of some pixels (n, 2), how far away the other picture has its colour."""
    height, width = picture.shape[:2]
    table = np.hypot(*np.ogrid[-height:height, -width:width]).astype(np.float32)
    distances = np.full(len(pixels), table.max())
    for number, ((y, x), tolerance) in enumerate(zip(pixels, tolerances, strict=True)):
        color = picture[y, x].astype(float)
        if (is_like := cv2.inRange(other, color - tolerance, color + tolerance)).any():
            from_here = table[height - y :, width - x :][:height, :width]
            distances[number] = cv2.minMaxLoc(from_here, is_like)[0]
    return distances


def _sampled_by_region(mask: Array) -> Array:
    """Pixels (n, 2) from each connected region alike, so that a large one drowns no small one."""
    _, regions, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas, pixels = stats[1:, cv2.CC_STAT_AREA], np.argwhere(mask)
    most = _SAMPLED_AREAS * np.min(areas, where=areas >= _LEAST_AREA, initial=_SAMPLED_PIXELS)
    chances = np.minimum(most / areas, 1)[regions[*pixels.T] - 1]
    return pixels[np.diff(np.floor(chances.cumsum()), prepend=0) > 0]


def _jump_length(before: Array, after: Array, by_region: bool = False) -> float:
    """How many pixels things jump, if something leaves one place and something arrives at another.

    It is about 0 where things only appear, only vanish, or change where they stand: those are
    events of one scene. `by_region` lets a small thing's jump count beside a large change. It suits
    only consecutive frames, since over a longer time a small thing may simply have moved.
    """
    change = change_between(before, after)
    is_clear = change > cv2.dilate(change, _RING) * 0.6  # An edge's mixed colours are no thing's.
    pixels = _sampled_by_region(is_clear) if by_region else np.argwhere(is_clear)
    if len(pixels) < 2 * _LEAST_AREA:
        return 0.0
    pixels = pixels[:: len(pixels) // _SAMPLED_PIXELS + 1]
    before, tolerances = _relit(before, after), (change[*pixels.T] / 2).clip(*_SAME_COLOR)
    left = _distances_to_color(before, after, pixels, tolerances)
    arrived = _distances_to_color(after, before, pixels, tolerances)
    order, count = np.argsort(left - arrived), max(_LEAST_AREA, len(pixels) // 10)
    new, old = order[:count], order[-count:]  # The tenths that most plainly arrive, and leave.
    apart = np.linalg.norm(pixels[new, None] - pixels[old], axis=2).min(axis=0).mean()
    return float(max(min((arrived - left)[new].min(), (left - arrived)[old].min(), apart), 0))


def _changed_share(before: Array, after: Array) -> float:
    return float((change_between(before, after) > 0).mean())


def is_another(before: Array, after: Array) -> bool:
    """Whether two pictures show different rooms, or one room with its things in other places."""
    return (
        _changed_share(before, after) > _ANOTHER_ROOM or _jump_length(before, after) > _LEAST_JUMP
    )


def hard_cuts(thumbnails: Sequence[Array], frames: range, fps: float) -> Iterator[int]:
    """The first frame after each sudden change of the room, and after each isolated jump.

    A jump among others like it is how things move in this video, as in a grid world,
    at a low frame rate, or under an eye-tracker's marker.
    """

    def pair(row: int) -> tuple[Array, Array]:
        return thumbnails[frames[row]], thumbnails[frames[row + 1]]

    rows = np.arange(len(frames) - 1)
    amounts = np.array([float(change_between(*pair(row)).sum()) for row in rows.tolist()])
    busy = rows[amounts > 2 * _LEAST_AREA * _CHANGED]

    @cache
    def jump(row: int) -> float:
        return _jump_length(*pair(row), by_region=True)

    for place, row in enumerate(busy):
        near = rows[(rows != row) & (np.abs(rows - row) <= max(_NEAR_SECONDS * fps, 2))]
        if np.count_nonzero(_SUDDEN * amounts[near] > amounts[row]) > 1:  # One may be a cut too.
            continue
        if (share := _changed_share(*pair(row))) > _ANOTHER_ROOM:
            is_cut = sum(3 * _changed_share(*pair(other)) > share for other in near) <= 1
        else:
            is_next = np.abs(np.arange(len(busy)) - place) <= 2
            others = busy[(busy != row) & (is_next | (np.abs(busy - row) <= _SERIES_SECONDS * fps))]
            others = others[amounts[others] > amounts[row] / 3]
            excess = jump(row) - _LEAST_JUMP
            is_cut = excess > 0 and all(excess > 1.5 * jump(other) for other in others)
        if is_cut:
            yield frames[row + 1]


def _blends(before: Array, middle: Array, after: Array, least: int) -> bool:
    """Whether most of what changes goes evenly between two colours, as no moving edge does."""
    way = largest_channel(cv2.absdiff(before, after))
    if np.count_nonzero(changed := way > least) < 2 * _LEAST_AREA:
        return False
    bend = largest_channel(cv2.absdiff(cv2.addWeighted(before, 0.5, after, 0.5, 0), middle))
    return bool((bend[changed] <= 1 + 0.2 * way[changed]).mean() > 0.7)


def _is_fade(first: Array, last: Array) -> bool:
    """Whether one is the other, much fainter."""
    faint, clear = sorted((first, last), key=lambda picture: float(picture.std(axis=(0, 1)).sum()))
    light = fit_light(colors_of(clear), colors_of(faint), rigid=True)
    misses = np.abs(light.cast_on(clear) - faint).max(axis=2)
    return light.strength < 0.6 and bool((misses < _FAINT).mean() > 0.9)


def dissolves(thumbnails: Sequence[Array], frames: range, fps: float) -> Iterator[range]:
    """The frames in which two pictures are mixed."""
    lag = max(round(_LAG_SECONDS * fps), 1)

    def blends(number: int) -> bool:
        before, middle, after = (thumbnails[number + way * lag] for way in (-1, 0, 1))
        return _blends(before, middle, after, _FAINT)

    for blending, run in itertools.groupby(frames[lag:-lag], blends):
        numbers = list(run)
        first, last = numbers[0] - lag, numbers[-1] + lag
        if blending and last - first < _LONGEST_DISSOLVE * fps and first > frames[0]:
            before, middle, after = (thumbnails[n] for n in (first, (first + last) // 2, last))
            if _is_fade(before, after):
                continue
            if _changed_share(before, after) < _ANOTHER_ROOM:  # Light blends too.
                before, after = _relit(before, middle), _relit(after, middle)
            if _blends(before, middle, after, _CHANGED) and is_another(before, after):
                yield range(first + 1, last)


def _is_replaced(before: Array, after: Array) -> bool:
    """Whether much of the picture has other colours from side to side, and its detail is gone.

    Large screens may cause the first, but the room still shows around them.
    """
    changed = change_between(*(cv2.blur(own, (9, 9)) for own in (before, after))) > 0
    detail = largest_channel(cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _RING)) > 2 * _CHANGED
    kept = cv2.dilate(largest_channel(cv2.absdiff(before, after)), _RING)[detail] <= _CHANGED
    is_gone = kept.sum() <= _ROOM_KEPT * len(kept)
    return bool(is_gone and changed.mean() > _ANOTHER_ROOM and (changed.mean(axis=0) > 0.2).all())


def sweeps(thumbnails: Sequence[Array], frames: range, fps: float) -> Iterator[range]:
    """The frames in which a wipe, a push or a curtain shows a part of each of two pictures."""
    lag = max(round(_LAG_SECONDS * fps), 1)

    def changed(first: int, last: int) -> float:
        return float(
            (largest_channel(cv2.absdiff(thumbnails[first], thumbnails[last])) > _CHANGED).mean()
        )

    for is_fast, run in itertools.groupby(frames[lag:], lambda n: changed(n - lag, n) > _SWEEPING):
        numbers = list(run)
        first, last = numbers[0] - lag, numbers[-1]
        if (
            not (is_fast and frames[0] < first and last < frames[-1])
            or len(numbers) > _LONGEST_SWEEP * fps
        ):
            continue
        # A curtain may close and open again.
        shares = np.array([changed(first, number) for number in range(first, last + 1)])
        rows = [0, int(np.argmax(shares > shares.max() / 2)), int(shares.argmax())]
        before, middle, after = (thumbnails[first + row] for row in rows)
        if np.diff(shares).max() < shares.max() / 2 and _is_replaced(before, after):
            early, late = (largest_channel(cv2.absdiff(before, own)) for own in (middle, after))
            # A closed curtain is as plain as the end of a fade, but each pixel changes at once.
            is_abrupt = early[early > _CHANGED].mean() > 0.6 * late[early > _CHANGED].mean()
            if is_abrupt or not _is_fade(before, after):
                yield range(first + 1, last)
