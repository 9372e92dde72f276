"""Whether a scene is flat: it lacks the shading, the shadows and the perspective of a 3D one."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Segmenter, resize
from derender.state.labels import AGENT
from derender.track.color import area_around, color_distance, grow
from derender.track.flat.background import inpainted
from derender.track.flat.figures import Figure, contrast, opened
from derender.track.flat.grids import grid_lines
from derender.video.reader import Footage

log = logging.getLogger(__name__)

_WIDTH = 480  # Pixels.
_SURE, _LEAST_AREA = 0.8, 60
_FLAT, _SETTLED = 1.0, -5.0  # Log odds: from which it is flat; under which one frame is enough.
_CELL, _SQUARED = 12, 3.0  # A grid's least cell in pixels, and the log odds that one gives.
_UNSURE = 0.0, 3.0  # Between these log odds, either reading is a guess.
_NOTHING_MOVES = -1.5  # Log odds.
#: A floor in perspective has more slanted edges than any drawing: that look, and its log odds.
_PERSPECTIVE = (0.65, 0.85), (0, -3.0)
_HORIZON = 6  # Rows.
_SHADE = 0.06  # The least loss of light that is a shadow.
#: Log odds: for a shadow that moves with its thing, or none; for a size that changes, or is kept.
_CASTS, _CASTS_NONE, _RECEDES, _KEEPS_SIZE = -6.0, 1.0, -2.5, 1.0
_CLIMBS = 2.5  # More, if it is kept over a quarter of the picture's height: a floor would recede.


class Looks(NamedTuple):
    """Of one frame. Each is about 0 to 1."""

    even: float  # How much of a thing has its very colour.
    lit: float  # How much lighter one side of a thing is than the other.
    shadow: float  # How much darker the ground is on one side of a thing.
    paper: float  # How much of the ground is pure white or black.
    slanted: float  # How long its straight edges are that are neither level nor upright.
    horizon: float  # How strong an edge runs across the picture behind its things.
    bare: float  # It shows no small thing, but perhaps a screen, which is as even as a drawing.


#: By logistic regression, on 320 flat and 382 3D frames of the generator's training split.
#: The horizon's is raised from -4.5, for AGENT's real footage, whose things are evenly lit.
_WEIGHTS, _BIAS = Looks(5.9, -2.8, -4.8, 6.3, -5.3, -7.0, -1.5), 1.6


@dataclass(frozen=True, eq=False)
class _Frame:
    image: Array
    masks: Array  # Of its sure detections...
    are_small: Array  # ...and which are agents or objects.

    @classmethod
    def of(cls, image: Array, found: Detections) -> _Frame:
        width = min(_WIDTH, image.shape[1])
        size = width, max(round(image.shape[0] * width / image.shape[1]), 1)
        masks = (found := found[found.scores > _SURE]).masks(size)
        kept = masks.sum(axis=(1, 2)) > _LEAST_AREA
        return cls(resize(image, size), masks[kept], (found.labels <= AGENT)[kept])

    @property
    def covered(self) -> Array:
        return np.asarray(self.masks.any(axis=0))

    @property
    def things(self) -> list[Figure]:
        return [Figure.of((0, 0), self.image, mask) for mask in self.masks[self.are_small]]


def _thing_looks(image: Array, mask: Array, free: Array) -> tuple[float, ...]:
    size = np.count_nonzero(mask) ** 0.5
    area = area_around(mask, round(0.7 * size) + 6)
    image, mask, free = image[area], mask[area], free[area]
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32) + 20
    core = core if (core := grow(mask, -2)).sum() > 15 else mask
    own = color_distance(image[core], np.median(image[core], axis=0)) < 0.12
    own |= not own.any()
    levels, places = grey[core][own], np.argwhere(core)[own] / size
    some = levels[:: len(levels) // 30 + 1]
    shares = (np.abs(some[:, None] - levels) < 2.5).mean(axis=1)
    places = np.column_stack([places - places.mean(axis=0), np.ones(len(places))])
    *slopes, level = np.linalg.lstsq(places, levels)[0]
    distances = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
    ring = grey[free & (distances > 4.5) & (distances < 6 + 0.25 * size)]
    far = grey[free & (distances > 6 + 0.45 * size)]
    shadow = 1 - np.quantile(ring, 0.12) / np.quantile(far, 0.2) if min(len(ring), len(far)) else 0
    lit = np.hypot(*slopes) / level * own.mean() ** 2
    return float(shares.max()), float(lit), float(shadow)


def _horizon(frame: _Frame) -> float:
    """Seen from the side, flat things stand on the edge across the picture, not below it."""
    colors = np.median(inpainted(frame.image[:, ::4], frame.covered[:, ::4]), axis=1)
    # A line or a wall is no horizon.
    colors = scipy.ndimage.median_filter(colors, (len(colors) // 6 | 1, 1))
    before, after = colors[:-_HORIZON], colors[_HORIZON:]
    steps = np.abs(after - before).max(axis=1) / (12 + 0.1 * np.maximum(before, after).max(axis=1))
    foot = int(np.flatnonzero(frame.covered.any(axis=1)).max(initial=0))
    above = steps[len(colors) // 16 : max(foot - 2 * _HORIZON, 0)].max(initial=0)
    beneath = steps[max(foot - 2 * _HORIZON, 0) : foot + 2].max(initial=0)
    return float(np.clip(2 * above - 0.6, 0, 1) * (beneath < above / 2))


def _looks(frame: _Frame) -> Looks:
    image, free = frame.image, ~grow(frame.covered, 2)
    each = [_thing_looks(image, mask, free) for mask in frame.masks]
    even, lit, shadow = np.reshape(each or [(0.5, 0.15, 0.02)], (-1, 3)).T
    smooth = cv2.medianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), 5)
    shares = np.bincount(smooth[free], minlength=256) / max(free.sum(), 1)
    lines = cv2.createLineSegmentDetector(quant=1.0).detect(smooth)[0]
    ways = np.reshape([] if lines is None else lines, (-1, 4)) @ np.array([-1, -1j, 1, 1j])
    lengths = np.abs(ways) / image.shape[1]
    slanted = lengths[(np.abs(np.angle(ways**4)) > 0.1) & (lengths > 0.08)].sum()
    return Looks(
        float(even.mean()),
        float(np.median(lit).clip(0, 0.5) * 2),
        float(shadow.clip(0, 0.25).mean() * 4),
        float(shares[:3].sum() + shares[-4:].sum()),
        float(slanted / (slanted + 0.5)),
        _horizon(frame),
        float(not frame.are_small.any()),
    )


def _moves(before: _Frame, after: _Frame) -> Iterator[tuple[float, float, float]]:
    """For each thing that has left its place: the area of the shadow that went with it, as a
    share of its own; and how its size and its row differ from those of the likest thing."""
    ours, theirs = (cv2.blur(each.image, (3, 3)) for each in (before, after))
    here, there = (
        cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) + np.float32(20) for each in (ours, theirs)
    )
    things = grow(before.covered | after.covered, 5)
    darker = (0.35 * there < here) & (here < (1 - _SHADE) * there) & ~things
    darker[darker] = color_distance(ours[darker], theirs[darker]) < 0.08
    darker, changed = opened(darker, 1), contrast(ours, theirs) > 12
    for thing in before.things:
        if changed[thing.window][thing.mask].mean() > 0.7:
            left, top, right, bottom = (thing.box + np.array([-1, -1, 1, 2]) * thing.span).clip(0)
            alike = [e for e in after.things if e.recoloring(thing) < 40]
            changes = [
                (abs(np.log(e.area / thing.area)), abs(e.centroid - thing.centroid)[1] / len(ours))
                for e in alike
            ]
            growth, climb = min(changes, default=(np.nan, np.nan))
            yield darker[top:bottom, left:right].sum() / thing.area, growth, climb


def flat_odds(keyframes: Iterable[tuple[Array, Detections]]) -> float:
    """The log odds that a scene is flat, from a few of its pictures and their detections."""
    frames, each = [], []
    for frame in itertools.starmap(_Frame.of, keyframes):
        frames.append(frame)
        looks = _looks(frame)
        each.append(np.dot(looks, _WEIGHTS) + _BIAS + np.interp(looks.slanted, *_PERSPECTIVE))
        if max(each) < _SETTLED:
            break
    odds = float(np.mean(each))
    if odds > _SETTLED and grid_lines(frames[0].image, _CELL).any():
        odds += _SQUARED
    if moves := [move for pair in itertools.permutations(frames, 2) for move in _moves(*pair)]:
        shadows, growths, climbs = np.array(moves).T
        odds += np.interp(np.quantile(shadows, 0.6), (0.01, 0.15), (_CASTS_NONE, _CASTS))
        if np.isfinite(growths).any():
            kept = _KEEPS_SIZE + np.interp(np.nanmedian(climbs), (0.1, 0.25), (0, _CLIMBS))
            odds += np.interp(np.nanmedian(growths), (0.04, 0.2), (kept, _RECEDES))
    return odds + _NOTHING_MOVES * (not moves)


def looks_flat(video: Footage, segmenter: Segmenter) -> tuple[bool, bool]:
    """By the first, the middle and the last frame of its longest scene; and if that is a guess."""
    if not (scene := max(video.scenes, key=len, default=None)):
        return False, False
    frames = video.frames({scene[0], scene[len(scene) // 2], scene[-1]})
    odds = flat_odds((each.image, segmenter.detect([each.image], _SURE)[0]) for each in frames)
    log.info("the log odds of its being flat are %.1f", odds)
    return bool(odds > _FLAT), bool(_UNSURE[0] < odds < _UNSURE[1])
