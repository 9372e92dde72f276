"""A thing that the user points at, and which tracks are there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.errors import HintError
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.geometry.visibility import extent_iou
from derender.io.hints import Point
from derender.track.color import ALIKE, unlikeness
from derender.track.outlines import POINT
from derender.track.types import Observations, Track

_BESIDE = 4  # Pixels by which a point may miss its thing.
_BOXED, _BOXED_MOVING, _MASKED = 0.7, 0.5, 0.8  # The IoU of a hint with its track.
_WITHIN = 0.8  # The share of a part's box that is in the hint's.
_CHANGED = 30  # Grey levels.


@dataclass(frozen=True, eq=False)
class Pointer:
    """A hint, in the pixels of the picture that is observed. `frame` counts from its scene's."""

    hint: Point
    frame: int
    pixel: Array
    box: Array | None = None
    mask: Array | None = None  # Booleans, of the whole picture.
    track: Track | None = None  # Once that is settled.
    piece: Box | None = None  # Which box is meant, if its track has several and the hint says.
    until: int | None = None  # The last frame that has the hint's support.

    def refused(self, cause: str) -> HintError:
        return HintError(str(self.hint), cause)


def hull_at(track: Track, frame: int) -> Array:
    """The corners (n, 2) around what shows of it."""
    return cv2.convexHull(track.outlines[track.rows[frame]][:, POINT].astype(np.float32))[:, 0]


def box_at(track: Track, frame: int) -> Array:
    pixels = track.outlines[track.rows[frame]][:, POINT]
    return np.append(pixels.min(axis=0), pixels.max(axis=0))


def box_overlap(one: Array, other: Array) -> float:
    return float(extent_iou(one[None], other[None])[0, 0])


def share_within(box: Array, outer: Array) -> float:
    shared = (np.minimum(box[2:], outer[2:]) - np.maximum(box[:2], outer[:2])).clip(0)
    return float(shared.prod() / max((box[2:] - box[:2]).prod(), 1e-6))


def is_fixture(track: Track) -> bool:
    """An obstacle or a screen at rest, which may be several boxes."""
    return track.is_structure and not track.moves


def _distance(track: Track, pointer: Pointer) -> float:
    """How far outside the track the pixel is; and inside, a little for the track's size."""
    corners = hull_at(track, pointer.frame)
    outside = -cv2.pointPolygonTest(corners, tuple(pointer.pixel.tolist()), True)
    if is_fixture(track) and not track.cutout:  # A hull takes in a doorway, or a maze's floor.
        outside = max(outside, 2.5 * (track.patch.at(pointer.pixel[None])[0] < 0.5))
    return max(outside, 0) + 1e-6 * cv2.contourArea(corners)


def _color_at(image: Array, pixel: Array) -> Array:
    x, y = pixel.clip(0, np.subtract(image.shape[1::-1], 1)).astype(int)
    return np.median(image[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].reshape(-1, 3), axis=0)


def color_miss(track: Track, pointer: Pointer, image: Array) -> float:
    """Over 1 where the pixel is not of the track's paint."""
    return float(unlikeness(_color_at(image, pointer.pixel), track.color) / ALIKE)


def _is_behind(track: Track, pointer: Pointer, image: Callable[[], Array]) -> bool:
    """Whether a structure may only be behind the thing that is meant."""
    if not track.is_structure or pointer.hint.role in ("obstacle", "screen"):
        return False
    if not pointer.hint.is_small and (track.moves or track.cutout):
        return False
    if color_miss(track, pointer, image()) < 1:
        return False
    then = _color_at(track.crop.image, pointer.pixel - track.crop.corner)
    is_covered = np.abs(_color_at(image(), pointer.pixel) - then).max() > _CHANGED
    return pointer.hint.is_small or is_covered or track.patch.at(pointer.pixel[None])[0] < 0.5


def _shown(scene: Observations, frame: int) -> list[Track]:
    return [each for each in (*scene.tracks, *scene.doubtful) if each.seen[frame]]


def under(scene: Observations, pointer: Pointer) -> list[Track]:
    """The tracks at its pixel, the likeliest first."""
    tracks = _shown(scene, pointer.frame)
    distances = {t: _distance(t, pointer) + 0.5 * (t not in scene.tracks) for t in tracks}
    return sorted((t for t in tracks if distances[t] <= _BESIDE), key=distances.__getitem__)


def filling(scene: Observations, frame: int, box: Array) -> list[Track]:
    """The track that a box is round; or the several that fill it together."""
    boxes = {track: box_at(track, frame) for track in _shown(scene, frame)}
    merits = {
        track: box_overlap(own, box) - (_BOXED_MOVING if track.moves else _BOXED)
        for track, own in boxes.items()
    }
    best = max(merits, key=lambda t: box_overlap(boxes[t], box), default=None)
    if best and merits[best] > 0:
        return [best]
    parts = [t for t in scene.tracks if t in boxes and share_within(boxes[t], box) > _WITHIN]
    if len(parts) < 2:
        return []
    corners = np.reshape([boxes[track] for track in parts], (-1, 2))
    return parts * (box_overlap(np.append(corners.min(0), corners.max(0)), box) > _BOXED)


def _agrees(tracks: Sequence[Track], frame: int, mask: Array) -> bool:
    ours, theirs = np.zeros((2, *mask.shape), np.uint8)
    corners = np.vstack([hull_at(track, frame) for track in tracks]) - 0.5
    cv2.fillConvexPoly(ours, cv2.convexHull(corners.round().astype(np.int32)), 1)
    cv2.fillConvexPoly(theirs, cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))), 1)
    return bool((ours & theirs).sum() > _MASKED * (ours | theirs).sum())


def tracks_meant(scene: Observations, pointer: Pointer, image: Callable[[], Array]) -> list[Track]:
    """Several are parts of one thing. With none, it may have been missed.

    `image` gives the pointer's frame, which is read only if the tracks leave a doubt.
    """
    if pointer.box is None:
        return [t for t in under(scene, pointer) if not _is_behind(t, pointer, image)][:1]
    tracks = filling(scene, pointer.frame, pointer.box)
    if tracks and (pointer.mask is None or _agrees(tracks, pointer.frame, pointer.mask)):
        return tracks
    if pointer.hint.is_small or pointer.mask is not None:
        return []
    return [  # One box of a structure.
        track
        for track in under(scene, pointer)
        if is_fixture(track) and share_within(pointer.box, box_at(track, pointer.frame)) > _WITHIN
        if track.crop.piece_count > 1 or color_miss(track, pointer, image()) < 1
        if pointer.hint.role or color_miss(track, pointer, image()) < 1
    ][:1]
