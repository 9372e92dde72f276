"""What the tracker keeps while it watches: keyframes, and each thing's state so far."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.visibility import extent_iou
from derender.models.detections import Detections
from derender.state.labels import AGENT
from derender.track.appearance import Appearance
from derender.track.color import ALIKE, FRINGE, area_around, grow, sharpen, usual_color
from derender.track.eyes import Eyes
from derender.track.patch import Grid, Patch
from derender.track.types import Keyframe

_BRIDGED = 0.7  # The IoU of two boxes.
_CELLS_ACROSS = 44  # A thing is followed at a resolution that makes it at least this wide.


def step_for(area: float) -> int:
    """The side, in pixels, of the cells in which a thing of this area is followed."""
    return max(int(area**0.5 / _CELLS_ACROSS), 1)


@dataclass(frozen=True, eq=False)
class Detection:
    """One detection."""

    patch: Patch
    votes: Array
    color: Array
    appearance: Appearance

    @property
    def score(self) -> float:
        return float(self.votes.sum())

    @property
    def label(self) -> int:
        return int(self.votes.argmax()) + 1

    @property
    def is_structure(self) -> bool:
        """An obstacle or a screen, by the segmenter's word."""
        return self.label > AGENT


def detections_of(found: Detections, image: Array) -> list[Detection]:
    detections = []
    for window, grid, votes in zip(found.windows, found.grids, found.probabilities, strict=True):
        cells = np.argwhere(grid >= 0.85 * grid.max())[:, ::-1]
        pixels = window[:2] + (cells + 0.5) / len(grid) * (window[2:] - window[:2])
        x, y = pixels.clip(0, np.array(image.shape[1::-1]) - 1).astype(int).T
        if grid.max() > 0.5:
            patch, colors = Patch.of(window, grid), image[y, x]
            detections.append(Detection(patch, votes, usual_color(colors), Appearance.of(colors)))
    return detections


def box_of(detections: list[Detection]) -> Array:
    if len(detections) == 1:
        return detections[0].patch.box
    boxes = np.array([detection.patch.box for detection in detections])
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))


def joined(detections: list[Detection], grid: Grid) -> Array:
    nothing = np.zeros(grid.size[::-1], np.float32)
    return sum((detection.patch.onto(grid) for detection in detections), nothing).clip(0, 1)


def refined(
    detections: list[Detection], everything: list[Detection], image: Array, by_color: bool
) -> tuple[Patch, Array]:
    """The patch that some detections make together, and its palette.

    With `by_color`, its border is moved to where colours change, though not into another of
    `everything` that looks like it.
    """
    box = box_of(detections)
    area = sum(detection.patch.area for detection in detections)
    grid = Grid.around(box, 0.4 * area**0.5 + 4, image.shape[1::-1], step_for(area))
    crop, mask = grid.take(image), joined(detections, grid)
    others = [one for one in everything if one not in detections and one.patch.nears(grid.window)]
    alike = [one for one in others if one.appearance.unlikeness(detections[0].appearance) < ALIKE]
    twins = grow(joined(alike, grid) > 0.5, FRINGE) & (mask < 0.5)
    sharp, palette = sharpen(crop, mask, twins)
    sharp = sharp * ~twins
    return Patch(grid, sharp if by_color and sharp.max() > 0.5 else mask), palette


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A thing in one frame."""

    outline: Array
    contours: Sequence[Array]
    eyes: Eyes

    @property
    def box(self) -> Array:
        return np.append(self.outline[:, :2].min(axis=0), self.outline[:, :2].max(axis=0))

    def moved(self, offset: Array) -> Glimpse:
        outline = self.outline + np.pad(offset, (0, 3)).astype(np.float32)
        eyes = self.eyes._replace(column=self.eyes.column + offset[0])
        return Glimpse(outline, [each + offset for each in self.contours], eyes)


class Zone(NamedTuple):
    """Where a thing would change the thumbnail if it stirred."""

    area: tuple[slice, slice]
    whole: Array  # Booleans over `area`.
    rim: Array


@dataclass(frozen=True, eq=False)
class Place:
    """Where a thing was last measured, and the thumbnail of that frame."""

    patch: Patch
    index: int
    thumbnail: Array
    grid: Grid
    velocity: Array  # Pixels a frame.
    lost: bool = False  # It was looked for here, and not found.

    @cached_property
    def footprint(self) -> Array:
        return self.patch.covers(self.grid)

    @cached_property
    def zone(self) -> Zone:
        own = self.footprint[area := area_around(self.footprint, 4)]
        return Zone(area, whole := grow(own, 1), whole & ~grow(own, -1))

    def drift(self, index: int) -> Array:
        """How far it has gone by another frame. One that was not measured for a while stood."""
        frames = index - self.index
        return self.velocity * frames * (abs(frames) <= 3 and not self.lost)


@dataclass(eq=False)
class Tracklet:
    place: Place
    palette: Array
    color: Array
    appearance: Appearance
    is_structure: bool = False
    is_ground: bool = False  # A piece of the floor, which is not followed.
    imprint: Patch | None = None  # Where the last keyframe shows it.
    course: Array = field(default_factory=lambda: np.zeros(2))  # Its velocity when last whole.
    #: By frame; each holds until the next. None is out of sight.
    glimpses: dict[int, Glimpse | None] = field(default_factory=dict)
    sightings: dict[Keyframe, list[Detection]] = field(default_factory=dict)

    @property
    def votes(self) -> Array:
        each = [np.mean([one.votes for one in own], axis=0) for own in self.sightings.values()]
        return np.mean(each, axis=0)

    @property
    def span(self) -> float:
        """In pixels: the most that it has lately been detected with."""
        return max(
            own[0].patch.span for own in itertools.islice(reversed(self.sightings.values()), 2)
        )

    @property
    def area(self) -> float:
        """The same, of its area."""
        return max(
            each[0].patch.area for each in itertools.islice(reversed(self.sightings.values()), 3)
        )

    def sight(self, key: Keyframe, detections: list[Detection]) -> None:
        self.sightings[key] = detections
        recent = list(self.sightings.values())[-15:]
        self.color = usual_color(np.array([each[0].color for each in recent]))
        votes = np.sum([own[0].votes for own in recent], axis=0)
        self.appearance = Appearance.pooled([each[0].appearance for each in recent[-3:]])
        self.is_structure = bool(votes[AGENT:].sum() > votes[:AGENT].sum())

    def bridge(self, most: int) -> None:
        """Between its last two detections, if they are at most so many frames apart, a glimpse
        that is far from both gives way to the nearer's, moved along the line between them."""
        frames = [key.index for key in itertools.islice(reversed(self.sightings), 2)][::-1]
        first, last = (self.glimpses.get(frame) for frame in (frames[0], frames[-1]))
        if not (first and last and frames[-1] - frames[0] <= most):
            return
        for frame in range(frames[0] + 1, frames[-1]):
            share = (frame - frames[0]) / (frames[-1] - frames[0])
            expected = (1 - share) * first.box + share * last.box
            followed, nearer = self.glimpses.get(frame), last if share > 0.5 else first
            if not followed or extent_iou(followed.box[None], expected[None]) < _BRIDGED:
                self.glimpses[frame] = nearer.moved((expected - nearer.box).reshape(2, 2).mean(0))

    def retire(self) -> None:
        """Let go of what only following needs, which is most of its memory."""
        del self.place, self.palette
        self.imprint = None

    def take_in(self, later: Tracklet) -> None:
        start = min(frame for frame, glimpse in later.glimpses.items() if glimpse)
        self.glimpses = {n: each for n, each in self.glimpses.items() if n < start} | later.glimpses
        self.sightings = dict(
            sorted((self.sightings | later.sightings).items(), key=lambda pair: pair[0].index)
        )
        self.place = later.place
