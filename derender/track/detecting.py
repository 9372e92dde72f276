"""A keyframe's detections: the segmenter's or the user's masks, and regions that have changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections
from derender.state.labels import AGENT
from derender.track.appearance import Appearance
from derender.track.background import Background, edge_strength, reduced, regions_of
from derender.track.color import ALIKE, FRINGE, grow, sharpen, usual_color
from derender.track.given_masks import guessed_votes
from derender.track.patch import Grid, Patch, step_for

LEAST_SCORE = 0.35  # Of the segmenter's detections. Selection judges the weak ones later.
MOTION_SCORE = 0.3  # That of a region which only differs from the background.
_MOVED = 0.4  # The share of a mask that differs from the background if its thing has moved.
_IGNORED = 0.6  # A detection with this share of it in an ignored region is dropped.
GROWTH = 1.15  # The most that a small thing's diameter may be, as a multiple of its detection's.
_MOST_REGIONS = 60


@dataclass(frozen=True, eq=False)
class Detection:
    patch: Patch
    votes: Array  # The probability of each label.
    color: Array
    appearance: Appearance
    changed: float = 0.0  # The share of its mask that differs from the background...
    shaded: float = 0.0  # ...and that differs only as a shadow does.
    given_id: int = 0  # Its value in the user's id image, or 0.
    is_exact: bool = False  # Its mask comes from the background, and needs no refining.

    @classmethod
    def of(cls, patch: Patch, votes: Array, image: Array, is_flat: bool) -> Detection:
        cells = np.argwhere(patch.values >= 0.85 * patch.values.max())[:, ::-1]
        pixels = patch.grid.window[:2] + (cells + 0.5) * patch.grid.cell
        x, y = pixels.clip(0, np.array(image.shape[1::-1]) - 1).astype(int).T
        colors = image[y, x]
        return cls(patch, votes, usual_color(colors), Appearance.of(colors, is_flat))

    @property
    def score(self) -> float:
        return float(self.votes.sum())

    @property
    def label(self) -> int:
        return int(self.votes.argmax()) + 1

    @property
    def is_structure(self) -> bool:
        """Whether the segmenter calls it an obstacle or a screen."""
        return self.label > AGENT


def box_of(detections: Sequence[Detection]) -> Array:
    boxes = np.array([detection.patch.box for detection in detections])
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))


def joined(detections: Sequence[Detection], grid: Grid) -> Array:
    """Their masks as one, on a grid."""
    nothing = np.zeros(grid.size[::-1], np.float32)
    return sum((detection.patch.onto(grid) for detection in detections), nothing).clip(0, 1)


def refined(pieces: Sequence[Detection], others: Sequence[Detection], image: Array) -> Patch:
    """Join a thing's masks, and move the border to where the colours change.

    The border does not move into any of the `others` that has the same colours.
    """
    area = sum(each.patch.area for each in pieces)
    grid = Grid.around(box_of(pieces), 0.4 * area**0.5 + 4, image.shape[1::-1], step_for(area))
    mask, appearance = joined(pieces, grid), pieces[0].appearance
    near = (each for each in others if each not in pieces and each.patch.nears(grid.window))
    alike = [each for each in near if each.appearance.unlikeness(appearance) < ALIKE]
    twins = grow(joined(alike, grid) > 0.5, FRINGE) & (mask < 0.5)
    sharp = sharpen(grid.take(image), mask, twins) * ~twins
    return Patch(grid, sharp if sharp.max() > 0.5 else mask)


def _regions(background: Background, small: Array, changed: Array) -> Iterator[Patch]:
    """The changed regions that have an edge in the frame, and so are no ghosts."""
    regions = sorted(regions_of(changed), key=lambda each: -each[1].sum())[:_MOST_REGIONS]
    for window, region in regions:
        if edge_strength(small[window], region) > edge_strength(background.image[window], region):
            yield Patch.at_window(window, region, background.grid.cell)


def _on_regions(detections: list[Detection], regions: Iterator[Patch], image: Array) -> None:
    """A flat thing that is alone in a region takes that region's outline, which is exact."""
    for region in regions:
        within = [each for each in detections if each.patch.shared(region) > 0.6 * each.patch.area]
        best = max(within, key=lambda each: each.patch.overlap(region), default=None)
        is_alone = best and all(e.patch.shared(best.patch) > e.patch.area / 2 for e in within)
        if best and is_alone and region.diameter < GROWTH * best.patch.diameter + FRINGE:
            exact = Detection.of(region, best.votes, image, True)
            detections[detections.index(best)] = replace(exact, changed=1.0, is_exact=True)


def _within(detection: Detection, region: Patch) -> Detection:
    """The part of it in a region, such as a door that is detected as one with its wall."""
    grid, values = detection.patch.grid, detection.patch.values
    return replace(detection, patch=Patch(grid, values * region.onto(grid) + 1e-3), changed=1.0)


def detections_in(
    image: Array, found: Detections, background: Background, ignored: Array | None
) -> list[Detection]:
    """Unless the masks are the user's, each changed region that they leave out is one too."""
    small, detections = reduced(image, background.is_flat), []
    changed = background.changed(small)
    lit = background.without_shadows(small, changed)
    for row, (window, grid) in enumerate(zip(found.windows, found.grids, strict=True)):
        if grid.max() > 0.5:
            mask = (patch := Patch.of(window, grid)).covers(background.grid)
            shares = (cv2.mean(e.view(np.uint8), mask.view(np.uint8))[0] for e in (changed, lit))
            moved, unshaded = shares
            detection = Detection.of(patch, found.probabilities[row], image, background.is_flat)
            detection = replace(detection, given_id=found.ids[row] if found.ids else 0)
            detections.append(replace(detection, changed=moved, shaded=moved - unshaded))
    if background.is_flat:  # Its still walls are read from the background.
        moving = Patch(background.grid, grow(changed, 1).astype(np.float32))
        detections = [
            _within(each, moving) if each.is_structure and each.changed < 2 * _MOVED else each
            for each in detections
            if not each.is_structure or each.changed > _MOVED / 2
        ]
    if not found.ids:
        if background.is_flat:
            _on_regions(detections, _regions(background, small, changed), image)
        explained = joined([each for each in detections if each.changed > _MOVED], background.grid)
        for region in _regions(background, small, lit & ~grow(explained > 0.3, FRINGE)):
            votes = MOTION_SCORE * guessed_votes(region, image)
            detections.append(
                replace(
                    Detection.of(region, votes, image, background.is_flat),
                    changed=1.0,
                    is_exact=True,
                )
            )
    if ignored is None:
        return detections
    unheeded = Patch.of(np.array([0, 0, *found.size]), ignored)
    return [each for each in detections if each.patch.shared(unheeded) < _IGNORED * each.patch.area]
