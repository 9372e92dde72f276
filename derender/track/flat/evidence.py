"""The features by which the `walls` classifier tells walls and screens from what is only drawn:
tiles, gates, grid lines, text, scenery, the ground of a side view, and letterboxing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.state.labels import AGENT, OCCLUDER
from derender.track.color import area_around, differs
from derender.track.flat.candidates import SAME_PAINT, Bar, find_bars, paints_of
from derender.track.flat.courses import IN_SIGHT, Course, usual_width
from derender.track.flat.grids import grid_lines

_BESIDE = 2.5  # Pixels from a bar's side, at which the colour next to it is read.
_PLAIN = 0.8  # The share of a candidate that has its main colour, from which it has one paint.
_TOUCHING, _FAR = 0.05, 3.0  # Widths of a thing. Gaps beyond these are not told apart.
_OVER = 0.4  # A thing is over a bar whose distance from its centre is this share of its radius.


@dataclass(frozen=True, eq=False)
class Candidate:
    bar: Bar
    features: dict[str, float]
    is_screen: bool  # If it is a fixture at all: things hide behind it, or the segmenter says so.


def _vote_maps(keyframes: Sequence[Detections], size: tuple[int, int]) -> Array:
    """For each pixel, the segmenter's mean votes for a thing, for a fixture, and for a screen."""
    mean = np.zeros((3, *size[::-1]), np.float32)
    for found in keyframes:
        votes = np.zeros(mean.shape, np.float32)
        for row, each in enumerate(found.probabilities):
            shares = each[:AGENT].sum(), each[AGENT:].sum(), each[OCCLUDER - 1]
            rows, columns = area_around(mask := found.mask(row, size), 0)
            window = votes[:, rows, columns]
            np.maximum(window, np.multiply.outer(shares, mask[rows, columns]), out=window)
        mean += votes
    mean /= max(len(keyframes), 1)
    return mean


def _detected_bars(keyframes: Sequence[Detections], size: tuple[int, int]) -> list[Bar]:
    """Candidates from the segmenter, which finds walls and screens that have no one colour."""
    masks = (m for found in keyframes[:1] for m in found[found.labels > AGENT].masks(size))
    return [Bar.around(np.argwhere(mask)[:, ::-1] + 0.5) for mask in masks if mask.any()]


def _floor_color(picture: Array, courses: Sequence[Course]) -> Array:
    """The colour over which things usually move. A place counts once, however long one stays."""
    places = [np.unique(c.centers[c.shown > IN_SIGHT] // 4 * 4, axis=0) for c in courses if c.moves]
    x, y = np.vstack([np.zeros((0, 2)), *places]).clip(0, np.subtract(picture.shape[1::-1], 1)).T
    colors = picture[y.astype(int), x.astype(int)] if len(x) else picture[::8, ::8].reshape(-1, 3)
    return np.median(colors, axis=0)


def _looks(bar: Bar, pixels: Array, picture: Array, floor: Array) -> dict[str, float]:
    """Its colour, and its contrast with what lies along it and at its ends."""
    color = np.median(pixels := pixels[:: len(pixels) // 500 + 1], axis=0)
    inner, outer = bar.colors_outside(picture, np.array([-0.5, _BESIDE]))
    steps = np.fmax(np.abs(outer - color), np.abs(outer - inner)).max(axis=2)
    lengths = np.hypot(*(np.roll(bar.polygon, -1, axis=0) - bar.polygon).T)
    order = np.argsort(-lengths)
    is_off = np.isnan(steps).mean(axis=1) > 0.5
    contrasts = [np.nanquantile(steps[n], 0.4) for n in order[:2] if not is_off[n]] or [0]
    around = np.array(
        [floor if off else np.nanmedian(e, 0) for e, off in zip(outer, is_off, strict=True)]
    )
    # A blurred edge has a colour between those on its two sides, and a drawn line does not.
    sides = around[order[:2]]
    ridge = np.abs(color - color.clip(sides.min(axis=0), sides.max(axis=0))).max()
    # Both ends of a gate meet one colour, which is neither its own nor the floor's.
    first, last = around[order[-2:]]
    plugs = min(np.abs(first - color).max(), np.abs(first - floor).max(), 4 * SAME_PAINT)
    weights = lengths[:, None] * np.isfinite(steps)
    return _border_cover(color, picture) | {
        "contrast": np.log1p(min(contrasts)),
        "floor_contrast": np.log(10 + np.abs(color - floor).max()),
        "lightness": color.mean() / 255,
        "chroma": np.ptp(color) / 255,
        "uniformity": (np.abs(pixels - color).max(axis=1) < SAME_PAINT).mean(),
        "edged": (weights * (steps > SAME_PAINT)).sum() / max(weights.sum(), 1),
        "ridge": np.log(5 + ridge),
        "plugs": plugs / 255 * (np.abs(first - last).max() < SAME_PAINT),
        "along_edge": is_off[order[:2]].any(),
        "ends_at_edge": is_off[order[2:]].sum(),
        "at_bottom": (is_off & (bar.normals[:, 1] > 0.9)).any(),
    }


def _border_cover(color: Array, picture: Array) -> dict[str, float]:
    """How a colour lines the picture's edge. A margin covers all four sides and letterboxing two
    opposite ones, whereas an arena's walls cover three, or leave a gap in one."""
    sides = picture[1], picture[-2], picture[:, 1], picture[:, -2]
    shares = np.sort([(np.abs(side - color).max(axis=1) < SAME_PAINT).mean() for side in sides])
    is_partial = (shares > 0.35) & (shares < 0.95)
    return {"all_sides": shares[0] > 0.95, "third_side": shares[1], "broken_side": is_partial.any()}


def _encounters(bar: Bar, courses: Sequence[Course], unit: float) -> dict[str, float]:
    """How moving things meet it: in sight over it, hidden behind it, or stopped short of it."""
    crossed, hidden, way, gap = 0.0, 0, unit, _FAR * unit
    for course in (course for course in courses if course.moves):
        distances, radius = bar.distances(course.centers), course.sides.min() / 2
        in_sight, over = course.shown > IN_SIGHT, distances < _OVER * radius
        steps = np.hypot(*np.diff(course.centers, axis=0, prepend=course.centers[:1]).T)
        steps = steps.clip(max=unit)
        way, crossed = way + steps.sum(), crossed + steps[over & in_sight].sum()
        hidden += int(np.count_nonzero((distances < 0) & (course.shown < 0.5)))
        near = in_sight & (distances < gap + course.sides.max())
        if near.any() and not over.any():
            gap = min(gap, abs(bar.distances(course.hulls[near]).min()))
    return {
        "crossed": min(crossed / unit, 1),
        "crossed_share": np.sqrt(crossed / way),
        "hides": min(hidden / 2, 1),
        "gap": np.log(_TOUCHING + gap / unit),
    }


def _company(own: Candidate, kin: list[Candidate], size: tuple[int, int]) -> dict[str, float]:
    """The evidence of the bars that have its paint, and of those among them that it joins."""
    joined = [each for each in kin if each.bar.region == own.bar.region]
    corners = np.vstack([each.bar.polygon for each in joined])
    gap = min(each.features["gap"] for each in kin)
    return {
        "kin": np.log(len(kin)),
        "kin_crossed": np.mean([each.features["crossed"] for each in kin]) ** 0.5,
        "kin_gap": gap,
        "untouched_frame": own.features["all_sides"] * (gap - np.log(_TOUCHING)),
        "kin_edged": np.mean([each.features["edged"] for each in kin]),
        "joined": np.log(len(joined)),
        "joined_breadth": (np.ptp(corners, axis=0) / size).min(),
    }


def _repeats(bar: Bar, found: Sequence[Candidate]) -> bool:
    """Whether a candidate of about its size is there already. None is, if it merges with the
    ground that it stands on."""
    middle = np.array(bar.rectangle[:2])
    return any(e.bar.area < 2 * bar.area and e.bar.distances(middle) < 0 for e in found)


def candidates_in(
    picture: Array, courses: Sequence[Course], keyframes: Sequence[Detections]
) -> list[Candidate]:
    """All that may be a wall or a screen, with its features."""
    size, unit = (picture.shape[1], picture.shape[0]), usual_width(courses, picture)
    floor, grid = _floor_color(picture, courses), grid_lines(picture, unit)
    is_floor = ~differs(picture, np.tile(floor.astype(np.uint8), (*size[::-1], 1)), SAME_PAINT)
    paints = list(paints_of(picture))
    plain = np.any(paints[:4], axis=0).mean()
    paints = [mask for mask in paints if is_floor[mask].mean() < 0.5]
    # A wall may have the colour of the grid that it runs along.
    paints = [mask & ~grid for mask in paints if grid[mask].mean() < 0.9]
    votes, found = _vote_maps(keyframes, size), list[Candidate]()
    for bar in (*find_bars(picture, paints, unit), *_detected_bars(keyframes, size)):
        area, inside = bar.pixels(picture.shape)
        if not inside.any() or not bar.area:
            continue
        if bar.paint < 0 and is_floor[area][inside].mean() > 1 - _PLAIN:
            continue  # Some of what was detected there has moved, and is not in the background.
        thickness, length = sorted(bar.rectangle[2:4])
        thing_vote, fixture_vote, screen_vote = votes[:, area[0], area[1]][:, inside].mean(axis=1)
        features = _looks(bar, picture[area][inside], picture, floor)
        features |= _encounters(bar, courses, unit) | {
            "thickness": np.log(thickness / unit),
            "length": np.log(length / unit),
            "fineness": 1 / np.sqrt(thickness),
            "reach": length / max(size),
            "fill": bar.area / (thickness * length),
            "one_paint": bar.paint >= 0,
            "on_grid": grid[area][inside].mean(),
            "plain_picture": plain,
            "thing_vote": thing_vote,
            "fixture_vote": fixture_vote,
        }
        if bar.paint < 0 and features["uniformity"] > _PLAIN and _repeats(bar, found):
            continue  # Its paint gives a more exact candidate.
        is_screen = features["hides"] > features["crossed"] or (
            screen_vote > 0.6 and not features["crossed"]
        )
        found.append(Candidate(bar, features, bool(is_screen)))
    for own in found:
        kin = [each for each in found if each is own or each.bar.paint == own.bar.paint >= 0]
        own.features.update(_company(own, kin, size))
    return found
