"""Straight lines in the room, which is what tells of the camera."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import resize
from derender.track.color import chromaticity, grow, lightness
from derender.track.edges import locate_edges, profiles, sample
from derender.track.types import Crop, Lines

_WIDTH, _COLUMNS, _BAND = 208, 26, 4  # Of the reduced picture in which the wall's foot is sought.
_STEEPEST = 0.45
_FULL_STEP = 0.15  # A change of this much, in log lightness, counts as a whole edge.
_FAINTEST = 0.08
_SEGMENT_WIDTH, _PROBES = 720, 20


def _features(rgb: Array) -> Array:
    return np.concatenate([lightness(rgb)[..., None], 4 * chromaticity(rgb)], axis=-1)


def _rough_feet(room: Crop) -> list[tuple[Array, Array]]:
    """The two end points of each of the strongest broad steps of colour, and that step."""
    height, width = room.blocked.shape
    size = _COLUMNS, max(round(_WIDTH * height / width), 2 * _BAND + 2)
    features = _features(cv2.resize(room.image, size, interpolation=cv2.INTER_AREA))
    free = cv2.resize(room.blocked * np.uint8(255), size, interpolation=cv2.INTER_AREA) < 40
    totals = np.concatenate([np.zeros((1, _COLUMNS, 3)), features.cumsum(axis=0)])
    steps = np.zeros((size[1], _COLUMNS, 3), np.float32)  # Row r is the boundary above row r.
    inner = totals[2 * _BAND :] - 2 * totals[_BAND:-_BAND] + totals[: -2 * _BAND]
    steps[_BAND : 1 - _BAND] = inner / _BAND
    steps /= np.hypot(np.linalg.norm(steps, axis=2, keepdims=True), _FULL_STEP)
    steps *= cv2.erode(free.astype(np.uint8), np.ones((2 * _BAND, 1), np.uint8))[..., None]
    rises = np.arange(-_STEEPEST * _WIDTH, _STEEPEST * _WIDTH, 1.5)
    across = (np.arange(_COLUMNS) + 0.5) / _COLUMNS - 0.5
    middle_rows = np.arange(-size[1] // 5, size[1])
    sums = np.zeros((len(rises), len(middle_rows), 3), np.float32)
    for column, share in enumerate(across):
        rows = middle_rows + np.round(rises * share).astype(int)[:, None]
        sums += steps[:, column].take(rows, axis=0, mode="clip")
    scores = np.linalg.norm(sums, axis=2) / _COLUMNS
    found: list[tuple[Array, Array]] = []
    least = max(0.7 * scores.max(), _FAINTEST)
    while scores.max() > least and len(found) < 2:
        rise, row = np.unravel_index(scores.argmax(), scores.shape)
        ends = (middle_rows[row] + rises[rise] * np.array([-0.5, 0.5])) * height / size[1]
        found.append((np.column_stack([(0, width), ends]), sums[rise, row]))
        scores[
            np.abs(middle_rows - middle_rows[row]) < 8 + np.abs(rises - rises[rise])[:, None] / 2
        ] = 0
    return found


def _refined(room: Crop, ends: Array, step: Array) -> Array | None:
    """Move a line to the steepest part of its step; None if few places along it agree."""
    unit = max(room.blocked.shape[1] / _WIDTH, 1)
    shares = np.linspace(0.02, 0.98, 64)[:, None]
    agreeing = np.zeros(1, bool)
    for reach in (3 * unit, 1.5 * unit):
        points, along = ends[0] + shares * (ends[1] - ends[0]), ends[1] - ends[0]
        normals = np.tile(along[::-1] * (-1, 1) / np.hypot(*along), (len(points), 1))
        offsets = np.arange(-reach - unit, reach + unit, 0.5)
        values = _features(profiles(room.image, points, normals, offsets, 7)) @ step
        span, totals = max(round(2 * unit), 2), values.cumsum(axis=1)
        change = totals[:, 2 * span :] - 2 * totals[:, span:-span] + totals[:, : -2 * span]
        found = points + normals * (offsets[change.argmax(axis=1) + span] + 0.25)[:, None]
        usable = (points[:, 1] > reach) & (points[:, 1] < len(room.image) - reach)
        usable &= sample(room.blocked.astype(np.float32), points[None])[0] == 0
        if usable.sum() < 12:
            return None
        found = found[usable].astype(np.float32)
        dx, dy, x, y = cv2.fitLine(found, cv2.DIST_WELSCH, 1.0, 0.01, 0.001)[:, 0]
        ends = np.column_stack([ends[:, 0], y + (ends[:, 0] - x) * dy / dx])
        agreeing = np.abs(y + (found[:, 0] - x) * dy / dx - found[:, 1]) < 0.5 + 0.3 * unit
        seen = found[agreeing, 0]
    if agreeing.mean() < 0.4:
        return None
    x = np.array([seen.min(), seen.max()])
    return np.column_stack([x, np.interp(x, *ends.T)])


def _wall_feet(room: Crop) -> list[Array]:
    """Lines (2, 2) that may be where the back wall meets the ground, the likeliest first."""
    lines = [_refined(room, *rough) for rough in _rough_feet(room)]
    return [line for line in lines if line is not None]


def _segments(image: Array, avoid: Array) -> Array:
    """The longest line segments (n, 2, 2), apart from those on the pixels to `avoid`."""
    scale = _SEGMENT_WIDTH / max(image.shape)
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    gray = cv2.cvtColor(resize(image, size), cv2.COLOR_RGB2GRAY)
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_STD, 0.8, 0.6, 1.0).detect(gray)[0]
    if found is None:
        return np.zeros((0, 2, 2))
    ends = (found.reshape(-1, 2, 2) + 0.5) * image.shape[1::-1] / size
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) * scale
    clear = sample(grow(avoid, 1).astype(np.float32), ends.mean(axis=1)[None])[0] == 0
    clear &= ~((ends < 3) | (ends > np.array(image.shape[1::-1]) - 3)).all(axis=1).any(axis=1)
    # A codec's blocks leave short edges that are exactly level or upright.
    clear &= (np.abs(ends[:, 1] - ends[:, 0]).min(axis=1) * scale > 0.7) | (lengths > 60)
    return ends[np.argsort(-lengths * clear)[: min(np.count_nonzero((lengths > 14) & clear), 400)]]


def _remeasured(image: Array, ends: Array) -> tuple[Array, Array]:
    """Segments fitted to sub-pixel edges, and how far the edge strays from each, in pixels."""
    shares, along = np.linspace(-0.9, 0.9, _PROBES), (ends[:, 1] - ends[:, 0]) / 2
    half = np.linalg.norm(along, axis=1, keepdims=True)
    normals = along[:, ::-1] * (1, -1) / half
    points = ends.mean(axis=1)[:, None] + shares[:, None] * along[:, None]
    offsets = locate_edges(image, points.reshape(-1, 2), normals.repeat(_PROBES, 0), 1.0, 3)[0]
    offsets = offsets.reshape(-1, _PROBES)
    line = np.polynomial.polynomial.polyfit(shares, offsets.T, 1)
    scatter = (offsets - line[0, :, None] - line[1, :, None] * shares).std(axis=1)
    moves = line[0, :, None] + line[1, :, None] * (-1, 1)
    return ends + moves[..., None] * normals[:, None], scatter


def find_lines(room: Crop, avoid: Array) -> Lines:
    """`avoid` marks the pixels of things whose edges say nothing of the room's axes."""
    ends, scatters = _segments(room.image, avoid), np.zeros(0)
    if len(ends):
        ends, scatters = _remeasured(room.image, ends)
    return Lines(ends, scatters, np.reshape(_wall_feet(room), (-1, 2, 2)))
