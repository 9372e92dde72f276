"""Sprites: a figure put at a place and a turn, and the search for those that explain a frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from derender.geometry.flat import turned
from derender.geometry.rotation import Array
from derender.track.color import grow
from derender.track.flat.figures import CONTRAST, Background, Figure, contrast, opened

_INKS = 4  # The colours that a figure is reduced to.
_TOLERANCE = 1.6 * CONTRAST  # Within which a pixel has one of them.
_CELLS = 20  # Across a figure, when it is searched for.
_ANGLES, _RADII = 72, 10  # Of a figure in polar form.
_ROUND = 0.012  # The mean change that turning makes to a figure whose turn cannot be seen.
_SEARCHED_TURN = 7.0  # Degrees, either way.
_STRAYING = 0.12  # The share of a sprite's area that being one width off its course costs.
_ANY_COLOR = 0.3  # What covering a figure of another colour is worth.


@dataclass(frozen=True, eq=False)
class Look:
    """A figure that shows the whole of a thing, which was then at `turn` degrees."""

    figure: Figure
    turn: float = 0.0

    @cached_property
    def inks(self) -> Array:
        """A few colours, such that most of its pixels are near one."""
        pixels = self.figure.image[self.figure.mask].astype(int)
        pixels, inks = pixels[:: len(pixels) // 150 + 1], list[Array]()
        near = np.abs(pixels[:, None] - pixels).max(axis=2) < _TOLERANCE
        left = np.ones(len(pixels), bool)
        while len(inks) < _INKS and left.mean() > 0.06:
            inks.append(pixels[best := (near & left).sum(axis=1).argmax()])
            left &= ~near[best]
        return np.array(inks)

    @cached_property
    def layers(self) -> Array:
        """(h, w, 4): where it has each of its inks."""
        nearest = np.argmin([contrast(self.figure.image, ink) for ink in self.inks], axis=0)
        return (np.eye(_INKS, dtype=np.float32)[nearest]) * self.figure.mask[..., None]

    def polar(self, radius: float) -> Array:
        figure = self.figure
        grey = cv2.cvtColor(figure.image, cv2.COLOR_RGB2GRAY)
        plane = (figure.mask * (1 + (grey - grey[figure.mask].mean()) / 160)).astype(np.float32)
        blur = 2 * round(0.04 * radius) + 1
        plane = cv2.blur(np.pad(plane, blur), (blur, blur))
        middle = (figure.centroid - figure.corner - 0.5 + blur).tolist()
        flags = cv2.INTER_LINEAR | cv2.WARP_FILL_OUTLIERS
        return cv2.warpPolar(plane, (_RADII, _ANGLES), middle, radius, flags)

    @cached_property
    def _spectrum(self) -> Array:
        return np.fft.rfft(self.polar(0.62 * self.figure.span), axis=0)

    @cached_property
    def is_round(self) -> bool:
        return bool((np.abs(self._spectrum[1:]) ** 2).mean(axis=1).sum() / _ANGLES**2 < _ROUND / 2)

    def turn_of(self, figure: Figure, expected: float) -> float:
        """That of the thing in another figure. Of turns that look alike, the nearest."""
        if self.is_round:
            return expected
        radius = 0.62 * self.figure.span * (figure.area / self.figure.area) ** 0.5
        theirs = np.fft.rfft(Look(figure).polar(radius), axis=0)
        likeness = np.fft.irfft(np.append(0, (theirs * self._spectrum.conj())[1:].sum(axis=1)), 360)
        offsets = (self.turn + np.arange(360) - expected + 180) % 360 - 180
        best = (likeness / (likeness.max() + 1e-9) - 0.5 * (offsets / 90) ** 2).argmax()
        return float(expected + offsets[best])


@dataclass(frozen=True, eq=False)
class Sprite:
    """A look whose centroid is at `place`. `shown` is what the frame shows of it."""

    look: Look
    place: Array
    turn: float
    shown: Figure | None = None

    @classmethod
    def of(cls, figure: Figure, turn: float = 0.0) -> Sprite:
        return cls(Look(figure, turn), figure.centroid, turn, figure)

    @property
    def is_whole(self) -> bool:
        return self.shown is self.look.figure

    @cached_property
    def box(self) -> Array:
        figure = self.look.figure
        corners = figure.box[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2) - figure.centroid
        corners = corners @ turned(self.turn - self.look.turn).T + self.place
        return np.append(corners.min(axis=0), corners.max(axis=0))

    def warped(self, plane: Array, corner: Array, size: Sequence[int], step: int = 1) -> Array:
        """A plane of its look, on cells of `step` pixels from `corner`."""
        figure, axes = self.look.figure, turned(self.turn - self.look.turn) / step
        shift = (self.place - corner) / step - 0.5 - axes @ (figure.centroid - figure.corner - 0.5)
        return cv2.warpAffine(plane, np.column_stack([axes, shift]), [int(side) for side in size])


class View:
    """A window of a frame, rebuilt from its figures, on cells of `step` pixels."""

    def __init__(
        self, background: Background, figures: Sequence[Figure], box: Array, step: int = 1
    ) -> None:
        self.corner, self.step = np.floor(box[:2]).astype(int), step
        self.size = np.ceil((box[2:] - self.corner) / step).astype(int).clip(1)
        self.image = self._taken(background.image, np.zeros(2, int))
        self.cover = ~self._taken(background.uncovered, np.zeros(2, int))  # Or outside.
        self.covered = np.zeros(self.size[::-1], bool)
        for figure in (each for each in figures if each.nears(box)):
            mask = self._taken(figure.mask, figure.corner)
            self.image[mask] = self._taken(figure.image, figure.corner)[mask]
            self.covered |= mask

    def _taken(self, plane: Array, corner: Array) -> Array:
        """Zero outside it."""
        shift = self.corner - corner + self.step // 2
        matrix = np.column_stack([np.eye(2) * self.step, shift])
        flags = cv2.WARP_INVERSE_MAP | cv2.INTER_NEAREST
        taken = cv2.warpAffine(plane.view(np.uint8), matrix, self.size.tolist(), flags=flags)
        return taken.view(plane.dtype)

    def drawn(self, sprite: Sprite) -> tuple[Array, Array]:
        """Where a sprite lies, and where the frame has its colour there too."""
        layers = sprite.warped(sprite.look.layers, self.corner, self.size, self.step)
        agrees = np.zeros(self.size[::-1], bool)
        for number, ink in enumerate(sprite.look.inks):
            agrees |= grow(layers[..., number] > 0.3, 1) & (contrast(self.image, ink) < _TOLERANCE)
        return cv2.transform(layers, np.ones((1, _INKS))) > 0.5, agrees

    def drawn_all(self, sprites: Sequence[Sprite]) -> tuple[Array, Array]:
        under, explained = np.zeros((2, *self.size[::-1]), bool)
        high = self.corner + self.step * self.size
        for sprite in sprites:
            if (sprite.box[:2] < high).all() and (self.corner < sprite.box[2:]).all():
                lies, agrees = self.drawn(sprite)
                under, explained = under | lies, explained | agrees
        return under, explained


def _vertex(scores: Array) -> float:
    """The offset of the peak among three values."""
    bend = scores[0] - 2 * scores[1] + scores[2] if len(scores) == 3 else 0
    return float((scores[0] - scores[2]) / (2 * bend)) if bend < -1e-6 else 0.0


def search(
    expected: Sprite,
    reach: float,
    background: Background,
    figures: Sequence[Figure],
    others: Sequence[Sprite],
) -> tuple[Sprite, float]:
    """Where it best explains what the others do not, and that gain as a share of its area.

    It loses where it would lie on bare ground, but not where something may be in front of it.
    """
    look = expected.look
    step = max(int(look.figure.area**0.5 / _CELLS), 1)
    step = min(step, max(look.figure.area // (3 * look.figure.span), 1))  # A door is thin.
    slack = np.ceil(0.07 * look.figure.span * (not look.is_round) + 1)
    box = expected.box + np.array([-1, -1, 1, 1]) * slack
    corner, size = np.floor(box[:2]), np.ceil((box[2:] - np.floor(box[:2])) / step)
    cells = int(np.ceil(reach / step))
    window = np.append(corner - cells * step, corner + (size + cells) * step)
    view = View(background, figures, window, step)
    under, explained = view.drawn_all(others)
    wanted = view.covered & ~explained & ~(under & ~opened(under & ~explained, 1))
    bare = ~(view.covered | view.cover)
    gains = []
    for ink in look.inks:
        alike = contrast(view.image, ink) < _TOLERANCE
        gain = wanted * np.where(alike, 1, _ANY_COLOR * ~under) - (bare & ~alike)
        gains.append(gain.astype(np.float32))
    offsets = np.arange(-cells, cells + 1) * step
    straying = _STRAYING * np.hypot(offsets[:, None], offsets) / look.figure.span
    best, result = -np.inf, (expected, 0.0)
    for turn in (0.0,) if look.is_round else (0.0, -_SEARCHED_TURN, _SEARCHED_TURN):
        trial = replace(expected, turn=expected.turn + turn)
        layers = cv2.split(trial.warped(look.layers, corner, size, step))
        scores = np.sum([*map(cv2.matchTemplate, gains, layers, [cv2.TM_CCORR] * _INKS)], axis=0)
        merits = (scores := scores * step**2 / look.figure.area) - straying - 0.015 * bool(turn)
        row, column = np.unravel_index(merits.argmax(), merits.shape)
        if merits[row, column] > best:
            lines = merits[row, column - 1 : column + 2], merits[row - 1 : row + 2, column]
            shift = offsets[[column, row]] + step * np.array([_vertex(each) for each in lines])
            best = merits[row, column]
            result = replace(trial, place=trial.place + shift), float(scores[row, column])
    return result


def with_shown(
    sprite: Sprite, background: Background, figures: Sequence[Figure], others: Sequence[Sprite]
) -> tuple[Sprite, float]:
    """Also the share of it that lies on bare ground, and so is wrong."""
    view = View(background, figures, sprite.box + (-1, -1, 1, 1))
    (lies, agrees), (under, explained) = view.drawn(sprite), view.drawn_all(others)
    hidden = (view.cover & ~view.covered) | (under & explained & ~agrees)
    wrong = opened(lies & ~(view.covered | view.cover | agrees), 1)
    shown = lies & ~hidden & ~wrong
    if np.count_nonzero(shown) < 0.95 * np.count_nonzero(lies):
        solid = opened(shown, 1)
        shown &= grow(solid, 1) if solid.any() else shown
    figure = Figure.of(view.corner, view.image, shown) if shown.any() else None
    return replace(sprite, shown=figure), np.count_nonzero(wrong) / sprite.look.figure.area
