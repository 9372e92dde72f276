"""From trails and bars to tracks, in the pixels of the whole picture."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np

from derender.geometry.flat import Rectangle, turned
from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.appearance import Appearance
from derender.track.eyes import Eyes, find_eyes
from derender.track.flat.figures import Figure
from derender.track.flat.following import Trail
from derender.track.flat.sprites import Look, Sprite
from derender.track.linking import End, links, merit_of
from derender.track.patch import Patch
from derender.track.types import UNSEEN, Crop, Cutout, Track

_SAME = 0.4  # The IoU by which a detection is of a figure.
_RESIZED = 0.1  # The least change of size that is reported.
_ASKEW = 0.9  # What has a turned box this much smaller than its upright one is turned.
_DISC, _BOX = 0.9, 0.93  # The share of its circle or its box that such a shape fills.
_DOOR = 4.0  # A box so many times longer than it is thick is a wall.
_STILL = 0.3  # Widths. What goes no farther, and does not turn, does not move.


def _hull(polygons: Sequence[Array]) -> Array:
    return cv2.convexHull(np.concatenate(polygons).astype(np.float32))[:, 0]


def _own_turn(look: Look) -> float:
    """That of its own axes, when it is at the turn 0."""
    corners = _hull(look.figure.polygons)
    _, sides, turn = cv2.minAreaRect(corners)
    is_askew = np.prod(sides) < _ASKEW * np.ptp(corners, axis=0).prod()
    return float((turn + 45) % 90 - 45) * bool(is_askew and not look.is_round) - look.turn


def _shape(figure: Figure) -> str:
    corners = _hull(figure.polygons)
    if figure.area > _DISC * np.pi * (cv2.minEnclosingCircle(corners)[1] - 0.5) ** 2:
        return "sphere"
    sides = np.subtract(cv2.minAreaRect(corners)[1], 0.6)
    return "cube" if figure.area > _BOX * sides.prod() else "other"


def _end(trail: Trail, times: Array, way: int) -> End:
    """The first for `way` 1, and the last for -1. `times` are of the pictures."""
    numbers = sorted(trail.sprites)[::way][:5]
    first, other = (trail.sprites[number] for number in (numbers[0], numbers[-1]))
    velocity = (other.place - first.place) / (times[numbers[-1]] - times[numbers[0]] or 1)
    figure, time = trail.reference.figure, times[numbers[0]]
    appearance = Appearance.of(figure.image[figure.mask])
    return End(time, time, first.place, velocity, figure.area**0.5, appearance, False)


def joined(trails: Sequence[Trail], times: Array) -> list[Trail]:
    """Each that is lost takes in the one, if any, that best carries it on."""

    def merit(last: End, first: End) -> float:  # A flat thing keeps its size as it goes.
        return merit_of(last, first) - 2 * abs(np.log(last.span / first.span))

    lasts, firsts = ([_end(trail, times, way) for trail in trails] for way in (-1, 1))
    pairs = links(lasts, firsts, merit)
    for earlier, later in ((trails[row], trails[column]) for row, column in pairs):
        last, reference = earlier.sprites[max(earlier.sprites)], later.reference
        turn = earlier.reference.turn_of(reference.figure, last.turn) - reference.turn
        looks = {s.look: Look(s.look.figure, s.look.turn + turn) for s in later.sprites.values()}
        earlier.sprites |= {
            number: Sprite(looks[s.look], s.place, s.turn + turn, s.shown)
            for number, s in later.sprites.items()
        }
    taken = {column for _, column in pairs}
    return [trail for row, trail in enumerate(trails) if row not in taken]


@dataclass(frozen=True, eq=False)
class Scene:
    """What its tracks are made from. One pixel of its pictures is `step` of the frames'."""

    step: int
    numbers: Array  # For each frame, that of its picture.
    found: Mapping[int, Detections]  # By picture.

    def _votes(self, figures: Mapping[int, Figure | None]) -> Array:
        """(n, 11): for each keyframe that shows it, those of its detection."""
        votes = []
        for number, found in self.found.items():
            if figure := figures.get(number):
                own = Patch.of(figure.box * self.step, figure.mask)
                overlaps = [own.overlap(p) for p in map(Patch.of, found.windows, found.grids)]
                is_found = max(overlaps, default=0) > _SAME
                votes.append(found.probabilities[np.argmax(overlaps)] if is_found else np.zeros(11))
        return np.reshape(votes, (-1, CLASS_COUNT))

    def _track(
        self,
        figure: Figure,
        shown: Sequence[Sequence[Array]],
        rows: Array,
        votes: Array,
        **more: Any,
    ) -> Track:
        """`figure` shows it whole; `shown` has the polygons for each of `rows`."""
        polygons = [[polygon * self.step for polygon in each] for each in shown]
        around = np.array([outlines.around(_hull(each)) for each in polygons], np.float32)
        image, mask = (
            e.repeat(self.step, 0).repeat(self.step, 1) for e in (figure.image, figure.mask)
        )
        image, mask = np.pad(image, [(2, 2), (2, 2), (0, 0)], "edge"), np.pad(mask, 2)
        corner = figure.corner * self.step - 2
        crop = Crop(corner, image, mask & False, mask.astype(np.float32), mask.view(np.uint8) * 0)
        outline = outlines.around(_hull(figure.polygons) * self.step)
        color, eyes = Look(figure).inks[0].astype(np.float32), Eyes()
        if votes[AGENT - 1] > 0.5:
            patch = Patch.of(np.array([0, 0, *mask.shape[::-1]]), mask)
            eyes = find_eyes(image, patch, outline - np.pad(corner, (0, 3)), color)[0]
        return Track(
            votes=votes,
            face_vote=float(votes[AGENT - 1]),
            color=color,
            outlines=around,
            contours=polygons,
            eyes=np.tile(eyes, (len(around), 1)),
            rows=rows,
            detected=rows != UNSEEN,
            crop=crop,
            crop_frame=int((rows != UNSEEN).argmax()),
            outline=outline,
            floorlike=False,
            cutout=Cutout(more.pop("shape"), more.pop("rectangles") * (*[self.step] * 4, 1)),
            **more,
        )

    def _rectangles(self, trail: Trail) -> Array:
        """For each frame. Between two sightings it goes straight."""
        own_turn = _own_turn(trail.reference)

        @cache
        def extents(look: Look) -> tuple[Array, Array]:
            """Its box's middle, from its centroid, and its sides: along its own axes."""
            figure = look.figure
            points = (np.concatenate(figure.polygons) - figure.centroid) @ turned(
                look.turn + own_turn
            )
            return (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)

        frames = np.flatnonzero(np.isin(self.numbers, list(trail.sprites)))
        sprites = [trail.sprites[number] for number in self.numbers[frames]]
        middles, sides = map(np.array, zip(*(extents(each.look) for each in sprites), strict=True))
        usual = np.abs(np.log(sides / np.median(sides, axis=0))).max(axis=1) < _RESIZED
        if usual.any():
            middles[usual], sides[usual] = (np.median(e[usual], axis=0) for e in (middles, sides))
        turns = np.array([each.turn + own_turn for each in sprites])
        places = [s.place + turned(t) @ m for s, t, m in zip(sprites, turns, middles, strict=True)]
        columns = np.column_stack([places, sides, turns]).T
        return np.column_stack([np.interp(range(len(self.numbers)), frames, c) for c in columns])

    def of_trail(self, trail: Trail) -> Track:
        """Its score is the segmenter's, and 0 if that never saw it."""
        shown = {number: sprite.shown for number, sprite in sorted(trail.sprites.items())}
        figures = {figure: row for row, figure in enumerate(dict.fromkeys(shown.values()))}
        rows = np.array([figures[shown[n]] if n in shown else UNSEEN for n in self.numbers])
        rectangles, figure = self._rectangles(trail), trail.reference.figure
        sides, each = np.sort(np.median(rectangles[:, 2:4], axis=0)), self._votes(shown)
        votes = each.sum(axis=0) + 0.02 * np.append(np.full(AGENT, 1.0), (0, 0))
        if sides[1] > _DOOR * sides[0] and _shape(figure) == "cube":
            votes = np.eye(CLASS_COUNT)[OBSTACLE - 1]
        # Its look may change where it stands, so only its usual one shows that it moves.
        areas = np.array(
            [trail.sprites[n].look.figure.area if n in shown else 0 for n in self.numbers]
        )
        usual = np.abs(areas / np.quantile(areas[areas > 0], 0.5, method="lower") - 1) < 0.3
        ranges = np.ptp(rectangles[usual], axis=0)
        return self._track(
            figure,
            [each.polygons for each in figures if each],
            rows,
            votes / votes.sum(),
            shape=_shape(figure),
            rectangles=rectangles,
            score=float(np.quantile(each.sum(axis=1), 0.7)) if len(each) else 0.0,
            moves=bool(ranges[:2].max() > _STILL * sides[1] or ranges[4] > 20),
        )

    def of_bar(self, bar: Rectangle, picture: Array) -> Track:
        (rows, columns), mask = bar.grown(0.5).pixels(picture.shape)
        figure = Figure.of((columns.start, rows.start), picture[rows, columns], mask)
        votes = self._votes(dict.fromkeys(self.found, figure)).sum(axis=0)
        is_screen = votes[OCCLUDER - 1] > 0.6 * len(self.found)
        return self._track(
            figure,
            [[bar.corners.clip(0, picture.shape[1::-1])]],
            np.zeros(len(self.numbers), int),
            np.eye(CLASS_COUNT)[(OCCLUDER if is_screen else OBSTACLE) - 1],
            shape="cube",
            rectangles=np.tile(bar, (len(self.numbers), 1)),
            score=1.0,
            moves=False,
        )
