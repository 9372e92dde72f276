"""The fixtures of a flat animation: the walls and screens that are drawn on its background."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from derender.geometry.flat import Rectangle
from derender.geometry.rotation import Array
from derender.models.classifier import shipped_classifier
from derender.models.detections import Detections, resize
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.flat.candidates import SAME_PAINT, Bar
from derender.track.flat.courses import Course, usual_width
from derender.track.flat.evidence import Candidate, candidates_in
from derender.track.flat.view import side_odds
from derender.track.types import Crop, Cutout, Track

_LONGEST = 1100  # Pixels. A larger picture is read at a half or a third of its size.
_MOST_KEYFRAMES = 8  # Those whose detections vote.
_NEW = 0.35  # The share of a fixture that no larger one may cover.
_JAR_WIDTH = 5.0  # The most, in widths of a thing.
_MOVABLE = 1.5  # Widths of a thing. What moves and is no longer than this is no wall.


def _track_of(bars: Sequence[Bar], label: int, picture: Array, frame_count: int) -> Track:
    """The track of a fixture, which is in view and still in every frame."""
    polygons = [bar.polygon.clip(0, picture.shape[1::-1]) for bar in bars]
    points = np.vstack(polygons)
    corner, stop = points.min(axis=0).astype(int), points.max(axis=0).astype(int) + 1
    image = picture[corner[1] : stop[1], corner[0] : stop[0]]
    image, corner = np.pad(image, [(2, 2), (2, 2), (0, 0)], "edge"), corner - 2
    mask = np.zeros(image.shape[:2], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [(8 * (polygon - corner - 0.5)).round().astype(int)], (1,), shift=3)
    outline = outlines.around(cv2.convexHull(points.astype(np.float32))[:, 0])
    is_box = len(bars) == 1 and bars[0].is_box
    rectangle = bars[0].rectangle
    if not is_box:
        rectangle = Rectangle(
            *(points.min(axis=0) + points.max(axis=0)) / 2, *np.ptp(points, axis=0)
        )
    return Track(
        votes=np.eye(CLASS_COUNT)[label - 1],
        score=1.0,
        face_vote=0.0,
        color=np.median(image[mask > 0], axis=0).astype(np.float32),
        outlines=outline[None].astype(np.float32),
        contours=[polygons],
        eyes=np.zeros((1, 2)),
        rows=np.zeros(frame_count, int),
        detected=np.ones(frame_count, bool),
        moves=False,
        crop=Crop(corner, image, mask > 1, mask.astype(np.float32), mask * 0),
        crop_frame=0,
        outline=outline,
        floorlike=False,
        cutout=Cutout("cube" if is_box else "other", np.tile(rectangle, (frame_count, 1))),
    )


def _chosen(candidates: Sequence[Candidate], free: Array) -> Iterator[tuple[Candidate, float]]:
    """Those that the classifier accepts, with their log odds.

    Any that larger ones cover, or that is not `free`, is left out.
    """
    classifier, free = shipped_classifier("walls"), free.copy()
    odds = np.array([classifier.log_odds(each.features) for each in candidates])
    regions = np.array([each.bar.region for each in candidates])
    areas = np.array([each.bar.area for each in candidates])
    for region in set(regions) - {-1}:  # The bars of one connected region share their evidence.
        odds[regions == region] += np.average(odds, weights=areas * (regions == region))
    accepted = {each: float(own) for each, own in zip(candidates, odds, strict=True) if own > 0}
    for each in sorted(accepted, key=lambda each: (not each.features["one_paint"], -each.bar.area)):
        area, inside = each.bar.pixels(free.shape)
        if free[area][inside].mean() > _NEW:
            area, inside = each.bar.pixels(free.shape, 1)
            free[area] &= ~inside
            yield each, accepted[each]


def _jars(walls: Sequence[Bar], unit: float) -> Iterator[list[Bar]]:
    """In a side view, two thin upright arms of one height, and any base between their feet."""
    boxes = {bar: np.array([bar.polygon.min(axis=0), bar.polygon.max(axis=0)]) for bar in walls}
    arms = [bar for bar, box in boxes.items() if np.divide(*(box[1] - box[0])) < 0.3]
    for pair in itertools.pairwise(sorted(arms, key=lambda bar: bar.rectangle.x)):
        (left, top), (_, bottom) = first = boxes[pair[0]]
        right, slack = (second := boxes[pair[1]])[1, 0], 0.15 * (bottom - top)
        if right - left < _JAR_WIDTH * unit and np.abs(first - second)[:, 1].max() < slack:
            low, high = np.array(
                [(left - slack, bottom - 2 * slack), (right + slack, bottom + slack)]
            )
            bases = [bar for bar, box in boxes.items() if ((low < box) & (box < high)).all()]
            yield [*pair, *bases]


def _with_boxes(picture: Array, boxes: Sequence[Track]) -> Array:
    """Draw still rectangular things on the picture again, since they may be blocks or screens."""
    picture = picture.copy()
    for track in boxes:
        pixels = np.argwhere(mask := track.crop.mask > 0.5) + track.crop.corner[::-1].astype(int)
        rows, columns = pixels.clip(0, np.subtract(picture.shape[:2], 1)).T
        picture[rows, columns] = track.crop.image[mask]
    return picture


def _is_part(thing: Track, fixture: Track) -> bool:
    is_alike = np.abs(thing.color - fixture.color).max() < 2 * SAME_PAINT
    return bool(is_alike and thing.patch.shared(fixture.patch) > thing.patch.area / 2)


def _as_thing(track: Track, unit: float, is_side: bool) -> Track:
    """Whatever the segmenter says, no wall is compact and moves, and none falls."""
    sides, rows = (course := Course.of(track)).sides, course.centers[:, 1]
    falls = is_side and rows[-1] - rows[0] > sides.max() and track.screen_vote < 0.5
    if falls or (track.moves and sides.max() < min(_MOVABLE * unit, 2 * sides.min())):
        return replace(track, votes=(track.votes + 1e-3) * (np.arange(CLASS_COUNT) < AGENT))
    return track


def with_fixtures(
    picture: Array,
    things: Sequence[Track],
    keyframes: Sequence[Detections],
    ignored: Array | None,
    frame_count: int,
) -> list[Track]:
    """Return all the tracks of a scene: its things, and then its walls and screens.

    `picture` is the background at the frames' size, with every one of `things` removed. A still
    thing may come back as a block or a screen.
    """
    courses = [Course.of(track) for track in things]
    boxes = [t for t in things if not t.moves and t.cutout and t.cutout.shape == "cube"]
    picture, step = _with_boxes(picture, boxes), -(-max(picture.shape) // _LONGEST)
    unit, size = usual_width(courses, picture), (picture.shape[1] // step, len(picture) // step)
    small = resize(picture[: size[1] * step, : size[0] * step], size)
    free = np.ones(size[::-1], bool) if ignored is None else resize(ignored.view("u1"), size) == 0
    keyframes = keyframes[:: len(keyframes) // _MOST_KEYFRAMES + 1]
    candidates = candidates_in(small, [each.scaled(1 / step) for each in courses], keyframes)
    chosen, odds = {}, {}
    for each, own in _chosen(candidates, free):
        chosen[bar := each.bar.scaled(step)], odds[bar] = each.is_screen, own
    walls = [bar for bar, is_screen in chosen.items() if not is_screen]
    is_side = side_odds(courses, walls, picture) > 0
    jars = list(_jars(walls, unit)) if is_side else []
    groups = [[bar] for bar in chosen if not any(bar in jar for jar in jars)] + jars
    fixtures = [
        replace(
            _track_of(bars, OCCLUDER if chosen[bars[0]] else OBSTACLE, picture, frame_count),
            odds=min(map(odds.__getitem__, bars)),
        )
        for bars in groups
    ]
    kept = [t for t in things if not (t in boxes and any(_is_part(t, f) for f in fixtures))]
    # A block that was also tracked as a thing is there, however unsure it is as a wall.
    fixtures = [
        replace(own, odds=max([own.odds, *(box.odds for box in boxes if _is_part(box, own))]))
        for own in fixtures
    ]
    return [_as_thing(track, unit, is_side) for track in kept] + fixtures
