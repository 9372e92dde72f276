"""Which stretches of a video show one scene. Blank frames, cards and transitions divide them."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.cuts import change_between, dissolves, hard_cuts, sweeps
from derender.video.light import Light, colors_of, lights_of

log = logging.getLogger(__name__)

_BLANK = 6  # Grey levels between a blank thumbnail's lightest and darkest pixels.
_FAINT = 0.45  # The share of its usual contrast under which a faded frame is not read.
_DIP = 0.25  # The same, at the bottom of a fade that may lead to another picture.
_BLACK, _WHITE = 25, 240
_PLAIN = 0.7  # The share of a card that is bare background.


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


def _cards(thumbnails: Sequence[Array], shots: list[Shot]) -> list[Shot]:
    """A card is plain, in a video whose action has another background.

    A plain picture in which something moves is a scene, unless it is black or white and the
    rest of the video is not plain: then what moves is a cursor, a clock or an attention-getter.
    """
    backgrounds = {shot: _background(thumbnails[shot.clearest]) for shot in shots}
    moving = [shot for shot in shots if not _is_still(thumbnails, shot)]
    rooms = [shot for shot in shots if backgrounds[shot] is None]

    def is_card(shot: Shot) -> bool:
        if (color := backgrounds[shot]) is None:
            return False
        if rooms and (color.max() < _BLACK or color.min() > _WHITE):
            return True
        others = [] if shot in moving else [backgrounds[other] for other in moving or rooms]
        return bool(others) and all(o is None or np.abs(o - color).max() > 10 for o in others)

    cards = [shot for shot in shots if is_card(shot)]
    for card in cards:
        log.info("frames %d to %d are a card", card.frames[0], card.frames[-1])
    return cards


def find_shots(thumbnails: Sequence[Array], fps: float) -> tuple[list[Shot], list[Shot]]:
    """The scenes and the cards, in order. Any other frame is blank, faint, or a mixture of two."""
    contrasts = np.array([_contrast(thumbnails[number]) for number in range(len(thumbnails))])
    stretches = _stretches(thumbnails, contrasts, fps)
    shots = [shot for own in stretches for shot in _shots(thumbnails, own, contrasts)]
    cards = _cards(thumbnails, shots) if len(shots) > 1 else []
    return [shot for shot in shots if shot not in cards], cards
