"""Following sprites through a scene: forwards as they turn up, then back to where they came from.

A thing that is alone takes its figure as it is. Where figures merge or are hidden in part, each
thing's last whole look is searched for.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import grow
from derender.track.flat.figures import LEAST_AREA, Background, Figure, opened, parts_of, window_at
from derender.track.flat.sprites import Look, Sprite, View, search, with_shown
from derender.track.matching import best_pairs
from derender.track.tracker import MAX_THINGS

_STEP = 2.7  # Widths: the farthest that a thing goes between two pictures, as from cell to cell.
_GROWTH, _CLIPPED = 0.15, 0.04  # The change of area that is still one look: freely, and by cover.
_RECOLORED = 22  # Grey levels, of a figure's mean colour.
_FOUND, _WHOLLY = 0.07, 0.5  # Gains: by which it is there; and short of which it may have stepped.
_WRONG, _UNEXPLAINED = 0.15, 0.25  # Shares of a thing's area, from which its look has changed.
_COASTING = 12  # Pictures for which a thing that is out of sight is still looked for.
_CONVEX = 0.88  # The share of its hull that such a figure fills.
_COURSE = 4  # Pictures over which its velocity is taken.


@dataclass(frozen=True, eq=False)
class Picture:
    """What some frames in a row show. A keyframe has the segmenter's masks of things."""

    figures: Sequence[Figure]
    masks: Array | None = None


@dataclass(eq=False)
class Trail:
    """One thing's sprites, by the numbers of the pictures in which it is found."""

    reference: Look  # Its turn is measured against this.
    sprites: dict[int, Sprite] = field(default_factory=dict)
    is_emerging: bool = False  # It has not yet been seen clear of cover and of other things.

    def expected(self, number: int, way: int) -> tuple[Sprite, Sprite] | None:
        """As it was last found, and as its course would carry it on."""
        earlier = range(number - way, number - way * (_COASTING + _COURSE), -way)
        known = [each for each in earlier if each in self.sprites][:_COURSE]
        if not known or abs(number - known[0]) > _COASTING:
            return None
        last, first = self.sprites[known[0]], self.sprites[known[-1]]
        ahead = (number - known[0]) / (known[0] - known[-1] or np.inf)
        place = last.place + ahead * (last.place - first.place)
        return last, Sprite(last.look, place, last.turn + ahead * (last.turn - first.turn))

    def taking(self, figure: Figure, expected: Sprite) -> Sprite:
        if figure.area > (1 + 2 * _GROWTH) * self.reference.figure.area:
            self.reference = Look(figure, expected.turn)
        return Sprite.of(figure, self.reference.turn_of(figure, expected.turn))


def _pieces(figure: Figure, masks: Array | None) -> list[Figure]:
    """Things that touch, if the segmenter tells them apart."""
    if masks is None:
        return [figure]
    own = masks[(slice(None), *figure.window)] & figure.mask
    areas, pieces, taken = own.sum(axis=(1, 2)), [], np.zeros(figure.mask.shape, bool)
    for row in np.flatnonzero(areas > 0.6 * masks.sum(axis=(1, 2))):
        if np.count_nonzero(own[row] & ~taken) > max(0.7 * areas[row], LEAST_AREA):
            pieces.append(own[row] & ~taken)
            taken |= own[row]
    colors = [figure.image[piece].mean(axis=0) for piece in pieces]
    if len(pieces) < 2 or (np.ptp(colors, axis=0).max() < _RECOLORED and figure.mask.mean() > 0.9):
        return [figure]
    for _ in range(3):  # The masks fall a little short.
        for piece in pieces:
            piece |= grow(piece, 1) & figure.mask & ~taken
            taken |= piece
    return [Figure.of(figure.corner, figure.image, piece) for piece in pieces]


def _together(shown: Figure, piece: Figure, within: Figure) -> Figure | None:
    """If they touch, and have one colour or one convex outline."""
    both = grow(shown.mask_over(within) | piece.mask_over(within), 2) & within.mask
    if len(list(parts_of(both))) != 1:
        return None
    figure = Figure.of(within.corner, within.image, both)
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(figure.mask.view(np.uint8))))
    is_alike = shown.recoloring(piece) < _RECOLORED
    return figure if is_alike or figure.area > _CONVEX * hull else None


class Follower:
    def __init__(self, background: Background, pictures: Sequence[Picture]) -> None:
        self._background, self._pictures = background, pictures
        self.trails: list[Trail] = []
        self.is_crowded = False

    def _merit(self, last: Sprite, ahead: Sprite, figure: Figure) -> float:
        """Positive if the figure may be this thing alone."""
        was = last.look.figure
        growth = abs(np.log(figure.area / was.area))
        if growth > _GROWTH + 1.5 / was.area**0.5:
            return 0.0
        recolored = figure.recoloring(was) / _RECOLORED
        stays, goes = (
            np.hypot(*(figure.centroid - each.place)) / was.span for each in (last, ahead)
        )
        far = min(stays + 0.1, goes)
        return float((far < _STEP and recolored < 1) * (2 * _STEP - far - recolored - 4 * growth))

    def _alone(
        self, expected: Mapping[Trail, tuple[Sprite, Sprite]], figures: Sequence[Figure]
    ) -> dict[Trail, Sprite]:
        trails = list(expected)
        merits = [[self._merit(*expected[trail], each) for each in figures] for trail in trails]
        pairs = {
            trails[row]: figures[column]
            for row, column in best_pairs(np.reshape(merits, (len(trails), len(figures))))
        }
        rest = [ahead for trail, (_, ahead) in expected.items() if trail not in pairs]
        found = {}
        for trail, figure in pairs.items():
            last, ahead = expected[trail]
            clipped = figure.area < (1 - _CLIPPED) * last.look.figure.area
            if any(figure.nears(np.tile(each.place, 2)) for each in rest):
                continue
            if figure is last.shown:
                found[trail] = last
            elif not self._background.may_hide(figure):
                found[trail], trail.is_emerging = trail.taking(figure, ahead), False
            elif not clipped:  # Its look is kept, or cover would wear it away bit by bit.
                turn = trail.reference.turn_of(figure, ahead.turn)
                found[trail] = Sprite(last.look, figure.centroid, turn, figure)
        return found

    def _searched(
        self,
        expected: Mapping[Trail, tuple[Sprite, Sprite]],
        figures: Sequence[Figure],
        settled: Sequence[Sprite],
    ) -> dict[Trail, Sprite]:
        """Each in turn, against the others as they stand."""
        found = {trail: ahead for trail, (_, ahead) in expected.items()}
        for again in range(1 + (len(found) > 1)):
            for trail, (last, ahead) in expected.items():
                span, start = last.look.figure.span, found.pop(trail, ahead)
                others = [*settled, *found.values()]
                reach = 0.25 * span + np.hypot(*(ahead.place - last.place)) + 2
                if again and not any(_overlap(start.box, each.box) for each in found.values()):
                    found[trail] = start
                    continue
                sprite, gain = search(ahead, reach, self._background, figures, others)
                if gain < _WHOLLY and last.shown and last.shown.area > 0.8 * last.look.figure.area:
                    far = search(last, _STEP * span, self._background, figures, others)
                    sprite, gain = far if far[1] > max(gain, 0) + _WHOLLY / 2 else (sprite, gain)
                if gain > _FOUND:
                    found[trail] = sprite
        return found

    def _follow(self, number: int, way: int, trails: Sequence[Trail]) -> dict[Trail, float]:
        """Returns the share that is wrong of each that had to be searched for."""
        figures, before = self._pictures[number].figures, self._pictures[number - way].figures
        settled = [trail.sprites[number] for trail in self.trails if number in trail.sprites]
        expected = {t: both for t in trails if (both := t.expected(number, way))}
        changed = set(figures) ^ set(before)
        for trail, (last, _) in list(expected.items()):
            is_calm = not any(each.nears(last.box, 1) for each in changed)
            if is_calm and trail.sprites.get(number - way) is last:
                trail.sprites[number] = last
                settled.append(last)
                del expected[trail]
        free = [each for each in figures if not any(_holds(each, s) for s in settled)]
        for trail, sprite in self._alone(expected, free).items():
            trail.sprites[number] = sprite
            settled.append(sprite)
            del expected[trail]
        spare = [each for each in figures if all(each is not s.shown for s in settled)]
        near = {
            trail: (last, ahead)
            for trail, (last, ahead) in expected.items()
            if any(each.nears(ahead.box, _STEP * last.look.figure.span) for each in spare)
        }
        found, wrong = self._searched(near, figures, settled), {}
        for trail, sprite in found.items():
            others = settled + [each for each in found.values() if each is not sprite]
            sprite, share = with_shown(sprite, self._background, figures, others)
            if sprite.shown:
                trail.sprites[number], wrong[trail] = sprite, share
        return wrong

    def _is_steady(self, figure: Figure, number: int) -> bool:
        """Whether it is all that there is to see: it is not still coming out from cover."""
        later = self._pictures[min(number + 2, len(self._pictures) - 1)].figures
        grown = (each for each in later if each.area > (1 + _CLIPPED) * figure.area)
        return not (self._background.may_hide(figure) and any(e.nears(figure.box) for e in grown))

    def _begin(self, figure: Figure, number: int, is_piece: bool = False) -> None:
        if sum(number in trail.sprites for trail in self.trails) >= MAX_THINGS:
            self.is_crowded = True
        else:
            is_emerging = is_piece or self._background.may_hide(figure)
            self.trails.append(Trail(Look(figure), {number: Sprite.of(figure)}, is_emerging))

    def _add(self, piece: Figure, within: Figure, number: int, there: Sequence[Trail]) -> None:
        """As more of a thing that is coming into sight, or else as a new one."""
        for trail in (each for each in there if each.is_emerging):
            sprite = trail.sprites[number]
            if sprite.shown and (whole := _together(sprite.shown, piece, within)):
                trail.sprites[number] = trail.taking(whole, sprite)
                return
        self._begin(piece, number, True)

    def _repair(self, figure: Figure, number: int, wrong: Mapping[Trail, float]) -> None:
        """A figure that the sprites leave unexplained is a new thing, or a new look."""
        masks = self._pictures[number].masks
        there = [t for t in self.trails if (s := t.sprites.get(number)) and _holds(figure, s)]
        if not there:
            if not number or self._is_steady(figure, number):
                for piece in _pieces(figure, masks):
                    self._begin(piece, number)
            return
        if not any(trail in wrong for trail in there):
            return
        sprites = [trail.sprites[number] for trail in there]
        view = View(self._background, [figure], figure.box)
        rest = opened(figure.mask & ~grow(view.drawn_all(sprites)[0], 1), 1)
        least = max(_UNEXPLAINED * min(each.look.figure.area for each in sprites), LEAST_AREA)
        new = [
            Figure(figure.corner + offset, figure.image[window_at(offset, part.shape)], part)
            for offset, part in parts_of(rest, least)
        ]
        (trail, *more), was = there, sprites[0].look.figure
        others = [each for each in new if each.recoloring(was) > 60]
        if more or others or len(_pieces(figure, masks)) > 1:
            for each in new if more or masks is not None else others:
                self._add(each, figure, number, there)
        elif rest.sum() > least or (wrong[trail] > _WRONG and self._is_steady(figure, number)):
            trail.sprites[number] = trail.taking(figure, sprites[0])

    def run(self) -> None:
        for number, picture in enumerate(self._pictures):
            wrong = self._follow(number, 1, self.trails) if number else {}
            for figure in picture.figures:
                self._repair(figure, number, wrong)
        starts = {trail: min(trail.sprites) for trail in self.trails}
        for number in reversed(range(len(self._pictures) - 1)):
            self._follow(number, -1, [trail for trail in self.trails if starts[trail] > number])


def _overlap(a: Array, b: Array) -> bool:
    return bool((a[:2] < b[2:]).all() and (b[:2] < a[2:]).all())


def _holds(figure: Figure, sprite: Sprite) -> bool:
    """Whether much of what shows of a sprite is in a figure."""
    if (shown := sprite.shown) is figure or not shown or not figure.nears(shown.box):
        return shown is figure
    return bool(
        np.count_nonzero(shown.mask_over(figure) & figure.mask) > 0.3 * min(figure.area, shown.area)
    )
