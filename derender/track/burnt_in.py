"""Tracks that are drawn over the picture, and are no part of it: cursors, logos and markers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.track.color import (
    ALIKE,
    SAME_COLOR,
    color_distance,
    core_of,
    grow,
    lightness,
    unlikeness,
)
from derender.track.edges import profiles
from derender.track.existence import SURE_ODDS
from derender.track.outlines import NORMAL, POINT, beyond, middles
from derender.track.types import Crop, Observations, Track

_LARGEST = 0.16  # Of the picture's longer side.
_CORNER = 0.2  # A logo's middle is within this share of the picture from two of its sides.
_UNSHADED = 0.05  # A spread of lightness. Any lit solid has more.
_LETTERING = 0.05  # The share of a logo that has a second ink.
_GLARING, _WHITE, _DIM, _BLACK = 230, 215, 70, 45
_ROUND = 0.78  # The share of its enclosing circle that a marker fills.
_LEAP = 0.4  # Of its extent.
_ALL_ROUND = 0.65  # The share of an outline.


def _is_unshaded(track: Track) -> bool:
    pixels = track.crop.image[core_of(track.crop.mask > 0.5)[0]]
    own = lightness(pixels[color_distance(pixels, track.color) < SAME_COLOR / 3])
    return len(own) > 12 and bool(np.ptp(np.quantile(own, (0.15, 0.85))) < _UNSHADED)


def _is_lettered(track: Track) -> bool:
    """A dark box may show no shading either, but it has one ink."""
    hull = cv2.convexHull(
        beyond(track.outline, -2.5).astype(np.float32) - track.crop.corner.astype(np.float32)
    )
    inside = cv2.fillConvexPoly(np.zeros(track.crop.mask.shape, np.uint8), hull.astype(np.int32), 1)
    others = unlikeness(track.crop.image[inside > 0], track.color) > ALIKE
    return bool(np.count_nonzero(others) > _LETTERING * len(others))


def _is_glaring(crop: Crop) -> bool:
    """White all over, but for its rim. A lit solid has a darker side."""
    grey, solid = cv2.cvtColor(crop.image, cv2.COLOR_RGB2GRAY), crop.mask > 0.5
    inner = grey[grow(solid & (grey > _DIM), -1) | grow(solid, -3)]
    return bool(inner.size and (inner > _GLARING).mean() > 0.9)


def _is_outlined(track: Track) -> bool:
    """White with a dark line all round it, or black with a light one."""
    crop, outline = track.crop, track.outline.astype(float)
    pixels = crop.image[crop.mask > 0.5]
    points, offsets = outline[:, POINT] - crop.corner, np.arange(-2, 5, 0.5)
    across = profiles(crop.image, points, outline[:, NORMAL], offsets, 1).mean(axis=2)
    beyond = across[:, -2:].mean(axis=1)
    glares = track.moves and _is_glaring(crop)
    if glares or np.quantile(pixels.min(axis=1), 0.75) > _WHITE:
        lost = (beyond < _DIM) & glares  # The line would not show.
        return bool(((across.min(axis=1) < 0.8 * beyond) | lost).mean() > _ALL_ROUND)
    is_black = np.quantile(pixels.max(axis=1), 0.25) < _BLACK
    return bool(is_black and (across.max(axis=1) > 1.1 * beyond + 10).mean() > _ALL_ROUND)


def _is_burnt_in(track: Track, size: tuple[int, int]) -> bool:
    middle, extent = middles(track.outline)
    if extent > _LARGEST * max(size):
        return False
    cornered = np.abs(middle / size - 0.5).min() > 0.5 - _CORNER
    is_logo = cornered and not track.moves and _is_unshaded(track) and _is_lettered(track)
    return is_logo or _is_outlined(track)


def _is_disc(track: Track) -> bool:
    points = track.outline[:, POINT].astype(np.float32)
    circle = np.pi * cv2.minEnclosingCircle(points)[1] ** 2
    return cv2.contourArea(cv2.convexHull(points)) > _ROUND * circle and _is_unshaded(track)


def _markers(tracks: Sequence[Track], frame_count: int) -> list[Track]:
    """An eye-tracker's is a flat disc or ring that rests and leaps, so it may be several tracks."""
    discs = [track for track in tracks if _is_disc(track)]
    markers = []
    for disc in discs:
        places = np.full((frame_count, 2), np.nan)
        for track in (own for own in discs if unlikeness(own.color, disc.color) < ALIKE):
            places[track.seen] = middles(track.outlines)[0][track.rows[track.seen]]
        steps = np.linalg.norm(np.diff(places[np.isfinite(places[:, 0])], axis=0), axis=1)
        around = np.maximum(steps[:-2], steps[2:])
        leaps = steps[1:-1] > np.maximum(4 * around, _LEAP * middles(disc.outline)[1])
        markers += [disc] * bool(leaps.sum() > 2)
    return markers


def without_burnt_in(scene: Observations) -> Observations:
    """Leave them to hints, in a 3D scene. Where everything is flat or outlined, all of them stay.

    Selection rejects most of them, but not those that the segmenter is sure of.
    """
    markers = _markers(scene.tracks, len(scene.times))
    drawn = [t for t in scene.tracks if t in markers or _is_burnt_in(t, scene.size)]
    others = tuple(track for track in scene.tracks if track not in drawn)
    if drawn and any(not (_is_unshaded(track) or _is_outlined(track)) for track in others):
        rejected = (replace(track, odds=-SURE_ODDS) for track in drawn)
        return replace(scene, tracks=others, doubtful=(*scene.doubtful, *rejected))
    return scene
