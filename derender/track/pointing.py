"""A thing that the user points at: finding it by its colours, and which track it became."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from derender.errors import HintError
from derender.geometry.rotation import Array
from derender.io.hints import Point
from derender.models.detections import Detections, Promptable
from derender.state.labels import AGENT, CLASS_COUNT, OBSTACLE, OCCLUDER
from derender.track import outlines
from derender.track.color import SAME_COLOR, cells_of, core_of, palette_of, sharpen, unlikeness
from derender.track.given_masks import as_grid, guessed_votes
from derender.track.patch import Patch
from derender.track.types import UNSEEN, Observations, Track

_ALIKE = 0.06, 0.035, 0.02  # Unlikenesses to the pixel's colour, up to which a thing is grown.
_LARGEST = 0.3  # Of the picture. What is larger is the floor or a wall.
_LEAST_AREA = 9  # Pixels.
_SIZES = 0.25, 3.5  # The areas that it may have in other frames, for each that it has here.
_LABELS = {
    "agent": slice(AGENT - 1, AGENT),
    "object": slice(0, AGENT - 1),
    "obstacle": slice(OBSTACLE - 1, OBSTACLE),
    "screen": slice(OCCLUDER - 1, OCCLUDER),
}


@dataclass(frozen=True, eq=False)
class Pointer:
    """A hint, with its pixel in the picture that is observed."""

    hint: Point
    frame: int
    pixel: Array

    def refused(self, cause: str) -> HintError:
        return HintError(str(self.hint), cause)

    def with_role(self, votes: Array) -> Array:
        """Sure of being a thing, and of the kind that was given."""
        if self.hint.role:
            given = np.zeros(CLASS_COUNT, bool)
            given[_LABELS[self.hint.role]] = True
            votes = (votes + 1e-3) * given
        return votes / votes.sum()


def _grown(image: Array, pixel: Array) -> Array | None:
    """The patch of one paint around a pixel, unless it runs on into the room."""
    x, y = pixel.astype(int)
    smooth = cv2.medianBlur(image, 3)
    distances = unlikeness(smooth, smooth[y, x])
    for limit in _ALIKE:
        parts = cv2.connectedComponents((distances < limit).view(np.uint8), connectivity=4)[1]
        mask = parts == parts[y, x]
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        if mask.mean() < _LARGEST and width < image.shape[1] and height < image.shape[0]:
            reach = max(width, height) + 8
            area = np.s_[
                max(top - reach, 0) : top + height + reach,
                max(left - reach, 0) : left + width + reach,
            ]
            mask[area] = (
                sharpen(image[area], mask[area].astype(np.float32), np.zeros_like(mask[area]))[0]
                > 0.5
            )
            return mask if np.count_nonzero(mask) >= _LEAST_AREA else None
    return None


def _under(pointer: Pointer, image: Array, found: Detections) -> tuple[Array, Array] | None:
    """The mask and the votes of the smallest detection there, unless it is only what is behind."""
    x, y = pointer.pixel.astype(int)
    masks = found.masks()
    for row in sorted(np.flatnonzero(masks[:, y, x]), key=lambda row: masks[row].sum()):
        alike = unlikeness(image[y, x], np.median(image[masks[row]], axis=0)) < 2 * SAME_COLOR
        if alike or found.labels[row] <= AGENT:
            return masks[row], found.probabilities[row]
    return None


class Sought:
    """Makes sure that a thing is detected in each keyframe of its scene that shows it."""

    def __init__(
        self,
        pointer: Pointer,
        scene: range,
        image: Array,
        found: Detections,
        promptable: Promptable | None,
    ) -> None:
        """`image` is the frame that is pointed at, and `found` its detections."""
        self.scene, self._pointer = scene, pointer
        if detected := _under(pointer, image, found):
            mask, votes = detected
        elif (
            promptable and (mask := promptable.outline(image, (), [pointer.pixel]).masks()[0]).any()
        ):
            votes = guessed_votes(mask, image)
        elif (grown := _grown(image, pointer.pixel)) is not None:
            mask, votes = grown, guessed_votes(grown, image)
        else:
            raise pointer.refused("nothing there stands out from the room")
        self._mask, self._votes = mask, pointer.with_role(votes)
        cells = cells_of(image)
        own, rest = (
            palette_of(cells[core_of(mask)[0]]),
            palette_of(cells[::3, ::3][~mask[::3, ::3]]),
        )
        self._odds = np.log((own + 2e-5) / (3 * rest + 3e-5)).clip(-5, 5).astype(np.float32)
        self._area, self._last = np.count_nonzero(mask), pointer.pixel

    def _find(self, image: Array) -> Array | None:
        likely = cv2.GaussianBlur(self._odds.take(cells_of(image)), (0, 0), 0.8) > 0
        _, parts, boxes, middles = cv2.connectedComponentsWithStats(likely.view(np.uint8))
        ratios = boxes[:, cv2.CC_STAT_AREA] / self._area
        possible = np.flatnonzero((_SIZES[0] < ratios) & (ratios < _SIZES[1]))
        if not len(possible := possible[possible > 0]):
            return None
        away = np.linalg.norm(middles[possible] - self._last, axis=1) / self._area**0.5
        best = possible[(np.abs(np.log(ratios[possible])) + 0.1 * away).argmin()]
        self._last = middles[best]
        return parts == best

    def added_to(self, found: Detections, index: int, image: Array) -> Detections:
        mask = self._mask if index == self._pointer.frame else self._find(image)
        if mask is None:
            return found
        window, grid = as_grid(mask)
        own, others = Patch.of(window, grid), list(map(Patch.of, found.windows, found.grids))
        covering = [
            row
            for row, other in enumerate(others)
            if own.shared(other) > 0.5 * min(own.area, other.area)
            and 1 / _SIZES[1] < other.area / own.area < _SIZES[1]
        ]
        votes = found.probabilities.copy()
        for row in covering:
            same = own.overlap(others[row]) > 0.5
            votes[row] = (
                self._pointer.with_role(votes[row]) if same else votes[row] / votes[row].sum()
            )
        if covering:
            return replace(found, probabilities=votes)
        return found.plus(window, grid, self._votes)


def _distance(track: Track, pointer: Pointer, frame: int) -> float:
    """How far outside the track the pixel is; and inside, a little for the track's size."""
    if (row := track.rows[frame]) == UNSEEN:
        return np.inf
    corners = cv2.convexHull(track.outlines[row][:, outlines.POINT].astype(np.float32))
    outside = -cv2.pointPolygonTest(corners, tuple(pointer.pixel.tolist()), True)
    if (
        track.structure_vote > 0.5 and not track.moves
    ):  # A hull takes in a doorway, or all of a maze's floor.
        outside = max(outside, 2.5 * (track.patch.at(pointer.pixel[None])[0] < 0.5))
    return max(outside, 0) + 1e-6 * cv2.contourArea(corners)


def with_pointers(scene: Observations, pointers: Sequence[Pointer]) -> Observations:
    """Each track that is pointed at takes its hint."""
    tracks = list(scene.tracks)
    for pointer in (own for own in pointers if scene.start <= own.frame < scene.stop):
        distances = [_distance(track, pointer, pointer.frame - scene.start) for track in tracks]
        if min(distances, default=np.inf) > 4:
            raise pointer.refused("what is there could not be followed as a thing")
        hint, track = pointer.hint, tracks[row := int(np.argmin(distances))]
        if hint.role and track.role not in ("", hint.role):
            raise pointer.refused(
                f"another hint says that the same thing has the role {track.role}"
            )
        tracks[row] = replace(
            track,
            votes=pointer.with_role(track.votes),
            role=hint.role or track.role,
            is_pointed_at=True,
        )
    return replace(scene, tracks=tuple(tracks))
