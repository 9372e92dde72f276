"""Where one picture gives way to another: at once, in a dissolve or in a wipe, in thumbnails."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.light import colors_of, fit_light

_CHANGED = 14  # Grey levels.
_ANOTHER_ROOM = 0.35  # The share of the picture that changes.
_ROOM_KEPT = 0.2  # The share of its detail that stays, if it is the same room.
_LEAST_AREA = 4  # Pixels of a thumbnail.
_SUDDEN = 1.5  # How many times greater a cut's change is than any near it in time...
_NEAR_SECONDS = 0.25  # ...which allows for a slow animation whose frames repeat.
_STEP = 2.4  # Times its extent: the farthest that a thing goes at once within a scene.
_LAG_SECONDS, _LONGEST_DISSOLVE = 0.12, 4.0
_RESTLESS_SECONDS = 1.0  # What jumps twice more within this time is a marker, and no cut.
_SWEEPING, _LONGEST_SWEEP = 0.025, 3.0  # The share of the picture that changes in a lag; seconds.
_RING = np.ones((3, 3), np.uint8)


def largest_channel(colors: Array) -> Array:
    """NumPy is slow along an axis as short as three."""
    return np.maximum(np.maximum(colors[..., 0], colors[..., 1]), colors[..., 2])


def _relit(picture: Array, other: Array) -> Array:
    """In the other's light, if that brings the two nearer."""
    change = largest_channel(cv2.absdiff(picture, other))
    if np.count_nonzero(change > _CHANGED // 3) <= change.size / 4:
        return picture
    light = fit_light(colors_of(picture), colors_of(other), rigid=True)
    relit = light.cast_on(picture).round().astype(np.uint8)
    nearer = largest_channel(cv2.absdiff(relit, other)).sum() < change.sum()
    return relit if nearer and 0.4 < light.strength < 2.5 else picture


def change_between(before: Array, after: Array) -> Array:
    """By how much each pixel changes, other than with the light; 0 where it hardly does."""
    if cv2.norm(before, after, cv2.NORM_INF) <= _CHANGED // 3:
        return np.zeros(before.shape[:2], np.uint8)
    change = largest_channel(cv2.absdiff(_relit(before, after), after))
    return change * (change > _CHANGED)


@dataclass(frozen=True, eq=False)
class _Spot:
    """A connected part of a change."""

    zone: Array
    middle: Array
    extent: int
    growth: float  # How much more it stands out from its surroundings after than before.
    colors: tuple[Array, Array]  # Its mean ones, before and after.

    def steps_to(self, other: _Spot) -> bool:
        """Whether what was here may now be there, as in the next cell of a grid."""
        is_near = np.linalg.norm(self.middle - other.middle) < _STEP * max(
            self.extent, other.extent
        )
        return bool(is_near and np.abs(self.colors[0] - other.colors[1]).max() < 4 * _CHANGED)


def _spots(before: Array, after: Array, change: Array) -> Iterator[_Spot]:
    _, parts, boxes, middles = cv2.connectedComponentsWithStats((change > 0).view(np.uint8))
    for part in np.flatnonzero(boxes[1:, cv2.CC_STAT_AREA] >= _LEAST_AREA) + 1:
        own = parts == part
        zone = cv2.dilate(own.view(np.uint8), _RING) > 0
        ring = zone if own.all() else zone & ~own
        was, now = (
            np.abs(image[own] - np.median(image[ring], axis=0)).mean() + 1
            for image in (before, after)
        )
        colors = before[own].mean(axis=0), after[own].mean(axis=0)
        yield _Spot(zone, middles[part], int(boxes[part, 2:4].max()), now / was, colors)


def _beyond_a_shift(before: Array, after: Array) -> Array:
    """The pixels whose colour the other picture has nowhere beside them: no edge crept there."""
    new = [
        cv2.absdiff(one, one.clip(cv2.erode(other, _RING), cv2.dilate(other, _RING)))
        for one, other in ((before, after), (after, before))
    ]
    return largest_channel(np.maximum(*new)) > _CHANGED


def is_another(
    before: Array, after: Array, usual: Sequence[Array] = (), may_step: bool = True
) -> bool:
    """Whether most of the picture changes, or something goes from one place and comes to another.

    Things that only appear, or only vanish, are events of one scene. So is a change that is
    little greater than any of the `usual` ones.
    """
    change = change_between(before, after)
    shares = sorted((own > 0).mean() for own in usual)
    if (share := (change > 0).mean()) > _ANOTHER_ROOM:
        return bool(len(shares) < 2 or share > 3 * shares[-2])  # The greatest may be another cut.
    new = _beyond_a_shift(before, after)
    every = list(_spots(before, after, change))
    spots = [
        spot
        for spot in every
        if new[spot.zone].any()
        and all(change[spot.zone].sum() > _SUDDEN * own[spot.zone].sum() for own in usual)
    ]
    steps = every * may_step
    gone = [a for a in spots if a.growth < 1.5 and not any(a.steps_to(b) for b in steps)]
    come = [b for b in spots if b.growth > 1 / 1.5 and not any(a.steps_to(b) for a in steps)]
    return any(
        np.linalg.norm(a.middle - b.middle) > 1.6 * max(a.extent, b.extent)
        for a, b in itertools.product(gone, come)
    )


def hard_cuts(thumbnails: Sequence[Array], frames: range, fps: float) -> Iterator[int]:
    """The first frame after each."""

    def change(number: int) -> Array:
        return change_between(thumbnails[number - 1], thumbnails[number])

    steps, reach = frames[1:], max(round(_NEAR_SECONDS * fps), 2)
    amounts = np.array([change(number).sum() for number in steps], float)
    busy = np.flatnonzero(amounts > 2 * _LEAST_AREA * _CHANGED).tolist()

    def is_restless(row: int) -> bool:
        """Whether it is one of a small thing's many jumps, as an eye-tracker's marker makes."""
        others = [r for r in busy if 1 < abs(r - row) <= _RESTLESS_SECONDS * fps]
        jumps = (
            r
            for r in others
            if amounts[r] > max(amounts[row] / 3, 2 * amounts[max(r - 2, 0) : r + 3].mean())
        )
        return (change(steps[row]) > 0).mean() < _ANOTHER_ROOM / 10 and len([*jumps]) >= 2

    def near(row: int) -> list[int]:
        return [r for r in range(max(row - reach, 0), min(row + reach + 1, len(steps))) if r != row]

    sudden = [row for row in busy if np.count_nonzero(amounts[near(row)] * 1.2 > amounts[row]) < 2]
    may_step = len(sudden) > 1 or sudden == busy  # A lone jump among smooth motion is no step.
    for row in sudden:
        number, usual = steps[row], [change(steps[r]) for r in near(row)]
        before, after = thumbnails[number - 1], thumbnails[number]
        if is_another(before, after, usual, may_step) and not is_restless(row):
            yield number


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
    return light.strength < 0.6 and bool((misses < _CHANGED // 3).mean() > 0.9)


def dissolves(thumbnails: Sequence[Array], frames: range, fps: float) -> Iterator[range]:
    """The frames in which two pictures are mixed."""
    lag = max(round(_LAG_SECONDS * fps), 1)

    def blends(number: int) -> bool:
        before, middle, after = (thumbnails[number + way * lag] for way in (-1, 0, 1))
        return _blends(before, middle, after, _CHANGED // 3)

    for blending, run in itertools.groupby(frames[lag:-lag], blends):
        numbers = list(run)
        first, last = numbers[0] - lag, numbers[-1] + lag
        if blending and last - first < _LONGEST_DISSOLVE * fps and first > frames[0]:
            before, middle, after = (thumbnails[n] for n in (first, (first + last) // 2, last))
            if _is_fade(before, after):
                continue
            if (change_between(before, after) > 0).mean() < _ANOTHER_ROOM:  # Light blends too.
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
