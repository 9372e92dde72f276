"""Whether a flat animation is seen from the side, by the `view` classifier, and its floor's row.

No feature depends on the frame rate, since animations run at any speed.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from derender.geometry.rotation import Array
from derender.models.classifier import shipped_classifier
from derender.track.flat.candidates import Bar
from derender.track.flat.courses import IN_SIGHT, Course, usual_width
from derender.track.flat.grids import grid_lines

_TOUCHING = 0.1  # Widths of a thing, to which two pixels are added.
_EDGE, _WIDE = 12, 0.6  # Grey levels across a floor's edge, along this share of the picture.
_WINDOWS = (4, 6, 9, 14, 22, 34, 52)  # Frames, to which parabolas are fitted.
_MISFIT = 0.055  # The most RMS distance of a flight from its parabola, as a share of the sag.


def _feet(course: Course) -> Array:
    """For each frame, the row of its lowest point, or NaN unless it is in sight."""
    return np.where(course.shown > IN_SIGHT, course.hulls[..., 1].max(axis=1), np.nan)


def _touches(course: Course, bars: Sequence[Bar], offset: tuple[float, float]) -> Array:
    """The frames in which a shift by `offset` would take it into one of these bars."""
    touches = np.zeros(len(course.hulls), bool)
    for bar in bars:
        here, there = (bar.distances(course.hulls + n).min(axis=1) for n in ((0, 0), offset))
        facing = bar.distances(course.centers + offset) < bar.distances(course.centers)
        touches |= facing & (np.minimum(here, there) < 0)
    return touches


def _edge_near(picture: Array, row: float, reach: float) -> float | None:
    """The row of a level edge across the picture, if there is one near this row."""
    top = max(round(row - reach) - 1, 0)
    band = picture[top : round(row + reach / 2) + 1]
    if len(band) < 3:
        return None
    steps = cv2.absdiff(band[1:], band[:-1]).max(axis=2)
    merits = ((steps > _EDGE).mean(axis=1) > _WIDE) * steps.mean(axis=1)
    return top + 1 + int((merits > 0.6 * merits.max()).argmax()) if merits.any() else None


def floor_row(courses: Sequence[Course], walls: Sequence[Bar], picture: Array) -> float:
    """Where the floor is if this is a side view: the lowest level at which a thing stops with no
    wall under it, or else the picture's bottom. What lands there counts before what only stands."""
    unit = usual_width(courses, picture)
    reach, stops = _TOUCHING * unit + 2, []
    for course in courses:
        if np.isfinite(feet := _feet(course)).any():
            lowest = np.nanmax(feet)
            there = np.flatnonzero(feet > lowest - reach)
            level, has_fallen = float(np.median(feet[there])), lowest - np.nanmin(feet) > unit
            stays = len(there) > 2 or (feet[there[-1] :] < lowest - reach).any()
            if stays and not _touches(course, walls, (0, reach))[there].any():
                stops.append((has_fallen, level))
            elif has_fallen and not stays:  # It is still falling when it is last seen.
                stops.append((True, len(picture)))
    row = max(stops, default=(False, len(picture)))[1]
    is_bottom = row + reach / 2 >= len(picture)
    return len(picture) if is_bottom else _edge_near(picture, row, reach) or row


def _sags(course: Course) -> Array:
    """For each frame, the sag (x, y) in pixels of the longest parabola that fits its path there."""
    sags = np.zeros_like(course.centers)
    for length in (length for length in _WINDOWS if length <= len(sags)):
        basis = np.vander(np.linspace(-1, 1, length), 3)
        windows = sliding_window_view(course.centers, length, axis=0)
        terms = windows @ np.linalg.pinv(basis).T
        misses = np.sqrt(((terms @ basis.T - windows) ** 2).sum(axis=1).mean(axis=1))
        for start in np.flatnonzero(misses < _MISFIT * np.hypot(*terms[..., 0].T) - 0.03):
            sags[start : start + length] = terms[start, :, 0]
    return sags


def turning_points(values: Array, prominence: float) -> list[int]:
    """Where a series has a peak or a trough of at least this prominence.

    `scipy.signal.find_peaks` finds the same, but takes half a second to import.
    """
    turns, way, low, high, series = list[int](), 0, 0, 0, values.tolist()
    for n, value in enumerate(series):
        low, high = n if value < series[low] else low, n if value > series[high] else high
        if way <= 0 and value - series[low] >= prominence:
            turns, way, high = turns + [low] * (way < 0), 1, n
        elif way >= 0 and series[high] - value >= prominence:
            turns, way, low = turns + [high] * (way > 0), -1, n
    return turns


def _hang(courses: Sequence[Course], unit: float) -> float:
    """How much longer things spend in the top third of each rise or fall than in its bottom third.

    This shows gravity even where an animator has eased a bounce into something that is no parabola.
    """
    total, weight = 0.0, 1.0
    for rows in (course.centers[:, 1] / unit for course in courses):
        for start, stop in itertools.pairwise([0, *turning_points(rows, 0.2), len(rows) - 1]):
            if (height := np.ptp(stroke := rows[start : stop + 1])) > 0.4:
                depths = (stroke - stroke.min()) / height
                top, _, bottom = counts = np.histogram(depths, (0.04, 0.35, 0.65, 0.96))[0]
                total += min(height, 2) * (top - bottom) / (counts.sum() + 2)
                weight += min(height, 2)
    return total / weight


def view_features(
    courses: Sequence[Course], walls: Sequence[Bar], picture: Array
) -> dict[str, float]:
    """Shares of the way that things go, or of the things, and how the floor is drawn."""
    unit, floor = usual_width(courses, picture), floor_row(courses, walls, picture)
    reach, ways, ends, drop, pulls = _TOUCHING * unit + 2, np.zeros(6), [], 0.0, np.zeros(2)
    for course in courses:
        on_floor = np.abs(_feet(course) - floor) < reach
        held = on_floor | _touches(course, walls, (0, reach))
        ends.append((held[-1], on_floor.mean(), _touches(course, walls, (0, -reach)).any()))
        if course.moves:
            across, down = _sags(course).T / unit
            falls = np.abs(across) < 0.2 * down
            other = ~falls & (np.hypot(across, down) > 0)
            steps = np.hypot(*np.diff(course.centers, axis=0, prepend=course.centers[:1]).T)
            steps = steps * (course.shown > IN_SIGHT)
            kinds = falls, other & ~held, held, on_floor, ~(held | falls), np.ones(len(held))
            ways += np.array(kinds) @ steps / unit
            sags = np.hypot(across, down) * (falls, other & ~held)
            pulls = np.maximum(pulls, sags.max(axis=1))
            drop = max(drop, (course.centers[-1, 1] - course.centers[0, 1]) / len(picture))
    names = "falling", "swerving", "carried", "along_floor", "hovering"
    ends_held, standing, _ = np.reshape(ends, (-1, 3)).sum(axis=0) / max(len(ends), 1)
    return dict(zip(names, ways[:-1] / (ways[-1] + 0.5), strict=True)) | {
        "longest_fall": np.log(0.05 + pulls[0]),
        "longest_swerve": np.log(0.05 + pulls[1]),
        "hang": _hang(courses, unit),
        "drop": drop,
        "ends_held": ends_held,
        "standing": standing,
        "hits_ceiling": any(each[2] for each in ends),
        "floor_edge": floor < len(picture) and _edge_near(picture, floor, reach) is not None,
        "floor_row": floor / len(picture),
        "grid": bool(grid_lines(picture, unit).any()),
    }


def side_odds(courses: Sequence[Course], walls: Sequence[Bar], picture: Array) -> float:
    """The log odds that the scene is seen from the side, and not from above."""
    return shipped_classifier("view").log_odds(view_features(courses, walls, picture))
