"""Which stretches of a video show one scene. Blank frames, cards and transitions divide them."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.cuts import change_between, dissolves, hard_cuts, is_another, sweeps
from derender.video.light import Light, colors_of, lights_of

log = logging.getLogger(__name__)

_BLANK = 6  # Grey levels between a blank thumbnail's lightest and darkest pixels.
_FAINT = 0.45  # The share of its usual contrast under which a faded frame is not read.
_DIP = 0.25  # The same, at the bottom of a fade that may lead to another picture.
_WASHED = 0.8  # The same, beside a flash.
_BLACK, _WHITE = 25, 240
_PLAIN = 0.7  # The share of a card that is bare background.
_SOLID_INK = 0.1  # The most of a text's ink that is over a pixel from its edge, in a thumbnail.
_BRIEF_SECONDS = 0.3  # The longest flash, and the longest stray shot.


@dataclass(frozen=True, eq=False)
class Shot:
    """The frames of one scene."""

    frames: range
    lights: list[Light]  # For each of them.
    clearest: int  # A frame that is not faded.


def _runs(numbers: Iterable[int]) -> Iterator[range]:
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        own = [number for _, number in run]
        yield range(own[0], own[-1] + 1)


def _contrast(thumbnail: Array) -> float:
    spread = float(cv2.meanStdDev(thumbnail)[1].mean())
    ranges = (np.ptp(thumbnail[..., channel]) for channel in range(3))
    return spread if spread > _BLANK or max(ranges) > _BLANK else 0.0


def _between_dips(frames: range, contrasts: Array) -> Iterator[range]:
    own = contrasts[frames.start : frames.stop]
    rim = np.minimum(np.maximum.accumulate(own), np.maximum.accumulate(own[::-1])[::-1])
    return _runs(np.flatnonzero(own >= _DIP * rim) + frames.start)


def _stretches(thumbnails: Sequence[Array], contrasts: Array, fps: float) -> Iterator[range]:
    swept = set(itertools.chain(*sweeps(thumbnails, range(len(thumbnails)), fps)))
    for lit in _runs(n for n in np.flatnonzero(contrasts).tolist() if n not in swept):
        for start, stop in itertools.pairwise(
            [lit.start, *hard_cuts(thumbnails, lit, fps), lit.stop]
        ):
            for own in _between_dips(range(start, stop), contrasts):
                mixed = {number for run in dissolves(thumbnails, own, fps) for number in run}
                yield from _runs(number for number in own if number not in mixed)


def _shots(thumbnails: Sequence[Array], frames: range, contrasts: Array) -> Iterator[Shot]:
    order = np.argsort(contrasts[frames.start : frames.stop], kind="stable")
    clearest = frames[order[int(0.85 * len(order))]]
    lights = dict(zip(frames, lights_of(thumbnails, frames, clearest), strict=True))
    for run in _runs(number for number in frames if lights[number].strength >= _FAINT):
        best = clearest if clearest in run else max(run, key=lambda n: lights[n].strength)
        yield Shot(run, [lights[number] for number in run], best)


def _background(thumbnail: Array) -> Array | None:
    """Its mean colour, if it is one colour or a gradient, with little on it."""
    colors = colors_of(thumbnail)
    places = np.indices(thumbnail[::2, ::2].shape[:2]).reshape(2, -1).T
    basis, bare = np.column_stack([places, np.ones(len(places))]), np.ones(len(places), bool)
    for limit in (40, 15, 6, 4):
        plane = basis @ np.linalg.lstsq(basis[bare], colors[bare])[0]
        misses = np.abs(colors - plane).max(axis=1)
        bare = misses <= max(limit, np.median(misses) * (limit > 4))
    return colors[bare].mean(axis=0) if bare.mean() > _PLAIN else None


def _is_still(thumbnails: Sequence[Array], shot: Shot) -> bool:
    clear = thumbnails[shot.clearest]
    some = shot.frames[:: len(shot.frames) // 8 + 1]
    return all(np.count_nonzero(change_between(clear, thumbnails[n])) < 4 for n in some)


def _is_text(thumbnail: Array, background: Array) -> bool:
    """Whether all that is drawn on a plain picture is thin strokes."""
    ink = np.abs(thumbnail - background).max(axis=2)
    ink = (ink > ink.max() / 2).view(np.uint8)
    return bool(cv2.erode(ink, np.ones((3, 3), np.uint8)).sum() < _SOLID_INK * ink.sum())


def _without_cards(
    thumbnails: Sequence[Array], shots: list[Shot], fps: float
) -> tuple[list[Shot], list[Shot]]:
    """The shots that are scenes, and the title cards: plain pictures with another background.

    A plain picture in which something moves is a scene, unless it is black or white and the
    rest of the video is not plain: then what moves is a cursor, a clock or an attention-getter.
    Still text on the action's own background is no scene either, nor is a stray frame or two.
    """
    backgrounds = {shot: _background(thumbnails[shot.clearest]) for shot in shots}
    moving = [shot for shot in shots if not _is_still(thumbnails, shot)]
    rooms = [shot for shot in shots if backgrounds[shot] is None]
    longest = max(len(shot.frames) for shot in shots)

    def is_title(shot: Shot) -> bool:
        if (color := backgrounds[shot]) is None:
            return False
        if rooms and (color.max() < _BLACK or color.min() > _WHITE):
            return True
        others = [] if shot in moving else [backgrounds[other] for other in moving or rooms]
        return bool(others) and all(o is None or np.abs(o - color).max() > 10 for o in others)

    def is_scene(shot: Shot) -> bool:
        if len(shot.frames) <= min(max(_BRIEF_SECONDS * fps, 1), longest / 10):
            return False
        if (color := backgrounds[shot]) is None or shot in moving or not moving:
            return True
        return not _is_text(thumbnails[shot.clearest], color)

    titles = [shot for shot in shots if is_title(shot)]
    return [shot for shot in shots if shot not in titles and is_scene(shot)], titles


def _all_shots(thumbnails: Sequence[Array], fps: float) -> list[Shot]:
    contrasts = np.array([_contrast(thumbnails[number]) for number in range(len(thumbnails))])
    stretches = _stretches(thumbnails, contrasts, fps)
    return [shot for own in stretches for shot in _shots(thumbnails, own, contrasts)]


def _flashes(thumbnails: Sequence[Array], shots: list[Shot], fps: float) -> Iterator[range]:
    """Brief interruptions after which the picture goes on. Black frames always divide scenes."""

    def clear_end(numbers: range) -> int:
        """The first of some frames that the rise or the decay of a flash does not wash out."""
        near = numbers[: int(_BRIEF_SECONDS * fps / 2) + 1]
        contrasts = np.array([_contrast(thumbnails[number]) for number in near])
        return near[int((contrasts >= _WASHED * contrasts.max()).argmax())]

    lasting = [shot.frames for shot in shots if len(shot.frames) > _BRIEF_SECONDS * fps]
    for before, after in itertools.pairwise(lasting):
        if not 0 < after.start - before.stop <= _BRIEF_SECONDS * fps:
            continue
        last, first = clear_end(before[::-1]), clear_end(after)
        is_lit = all(thumbnails[number].max() > _BLACK for number in range(last + 1, first))
        if is_lit and not is_another(thumbnails[last], thumbnails[first]):
            yield range(last + 1, first)


def find_shots(thumbnails: Sequence[Array], fps: float) -> tuple[list[Shot], list[Shot], list[int]]:
    """The scenes and the title cards, in order; and the frames of scenes that a flash hides.

    Any other frame is blank, faint, a prompt, or a mixture of two pictures.
    """
    shots = _all_shots(thumbnails, fps)
    held = {number: gap.start - 1 for gap in _flashes(thumbnails, shots, fps) for number in gap}
    if held:
        thumbnails = [thumbnails[held.get(number, number)] for number in range(len(thumbnails))]
        shots = _all_shots(thumbnails, fps)
    scenes, titles = _without_cards(thumbnails, shots, fps) if len(shots) > 1 else (shots, [])
    for card in (shot for shot in shots if shot not in scenes):
        log.info("frames %d to %d are a card", card.frames[0], card.frames[-1])
    return scenes, titles, [n for n in held if any(n in scene.frames[1:] for scene in scenes)]
