"""A thing that was missed: its mask where the user points, and its track from that one mask."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Promptable, Segmenter, mask_box
from derender.state.labels import AGENT
from derender.track import outlines
from derender.track.color import (
    SAME_COLOR,
    cells_of,
    core_of,
    differs,
    grow,
    palette_of,
    sharpen,
    unlikeness,
)
from derender.track.editing import crop_of, cutout_of, polygons_of
from derender.track.eyes import Eyes
from derender.track.given_masks import guessed_votes
from derender.track.patch import Patch
from derender.track.pointing import Pointer, box_overlap, hull_at, is_fixture
from derender.track.types import UNSEEN, Observations, Track

_HUNCH = 0.1  # Where the user says that there is a thing, any score will do.
_BOXED = 0.7  # The IoU of a box with the detection that it is round.
_ALIKE = 0.06, 0.035, 0.02  # Unlikenesses to the pixel's colour, up to which a thing is grown.
_LARGEST = 0.3  # Of the picture. What is larger is the floor or a wall.
_LEAST_AREA = 9  # Pixels.
_FILLED, _STANDS_OUT = 0.3, 12  # The IoU of a cut-out's box with the user's; grey levels.
_CUT_AT = 160  # Pixels across, to which a larger box is shrunk for GrabCut.
_SIZES = 0.2, 3.5  # The areas that it may have in other frames, for each that it has here.
_CHANGE, _UNCHANGED, _THERE = 18, 0.93, 0.3  # Grey levels; and shares of its rim.
_MOST_CANDIDATES = 4
_REACH, _SPEED = 1.2, 8.0  # How far it may go, in its spans: at once, and in a second.


def _grown(image: Array, pixel: Array) -> Array | None:
    """The patch of one paint around a pixel, unless it runs on into the room."""
    x, y = pixel.astype(int)
    smooth = cv2.medianBlur(image, 3)
    distances = unlikeness(smooth, smooth[y, x])
    for limit in _ALIKE:
        parts = cv2.connectedComponents((distances < limit).view(np.uint8), connectivity=4)[1]
        mask = parts == parts[y, x]
        *_, width, height = cv2.boundingRect(mask.view(np.uint8))
        if mask.mean() < _LARGEST and width < image.shape[1] and height < image.shape[0]:
            return _sharpened(image, mask)
    return None


def _window(box: Array, margin: float, image: Array) -> tuple[Array, tuple[slice, slice]]:
    window = (box + margin * np.array([-1, -1, 1, 1])).clip(0, image.shape[1::-1] * 2).astype(int)
    return window, np.s_[window[1] : window[3], window[0] : window[2]]


def _sharpened(image: Array, mask: Array) -> Array:
    box, mask = mask_box(mask), mask.copy()
    _, area = _window(box, 0.5 * (box[2:] - box[:2]).max() + 8, image)
    soft = sharpen(image[area], mask[area].astype(np.float32), np.zeros_like(mask[area]))[0]
    mask[area] = soft > 0.5 if soft.max() > 0.5 else mask[area]
    return mask


def _cut_out(image: Array, box: Array) -> Array | None:
    """By GrabCut: the colours that are in the box, and not around it."""
    span = (box[2:] - box[:2]).max()
    window, area = _window(box, 0.3 * span + 6, image)
    scale, size = min(_CUT_AT / span, 1), image[area].shape[1::-1]
    small = cv2.resize(image[area], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, inside = _window((box - np.tile(window[:2], 2)) * scale, 1, small)
    labels = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    labels[inside] = cv2.GC_PR_FGD
    if min(np.count_nonzero(labels), np.count_nonzero(labels == 0)) < _LEAST_AREA:
        return None
    cv2.setRNGSeed(0)
    cv2.grabCut(
        small, labels, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 4, cv2.GC_INIT_WITH_MASK
    )
    own = (labels & 1) > 0
    contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    if not own.any() or np.median(contrast[own & ~grow(own, -1)]) < _STANDS_OUT / 2:
        return None
    mask = np.zeros(image.shape[:2], bool)
    mask[area] = cv2.resize(own.astype(np.float32), size) > 0.5
    return mask if box_overlap(mask_box(mask), box) > _FILLED else None


def _detected(pointer: Pointer, image: Array, found: Detections) -> int | None:
    """The detection in its box; or the smallest at its pixel, unless that is only behind."""
    masks, (x, y) = found.masks(), pointer.pixel.astype(int)
    if pointer.box is not None:
        overlaps = [box_overlap(mask_box(mask), pointer.box) for mask in masks]
        return int(np.argmax(overlaps)) if max(overlaps, default=0) > _BOXED else None
    for row in sorted(np.flatnonzero(masks[:, y, x]), key=lambda row: masks[row].sum()):
        alike = unlikeness(image[y, x], np.median(image[masks[row]], axis=0)) < 2 * SAME_COLOR
        if alike or found.labels[row] <= AGENT:
            return int(row)
    return None


def first_mask(pointer: Pointer, image: Array, segmenter: Segmenter) -> tuple[Array, Array] | None:
    """Its mask and its votes: the user's, the segmenter's, SAM's, or one made from colours."""
    (found,) = segmenter.detect([image], _HUNCH)
    row, mask, box = _detected(pointer, image, found), pointer.mask, pointer.box
    if mask is None and row is not None:
        mask = _sharpened(image, found.masks()[row])
    elif mask is None and isinstance(segmenter, Promptable):
        prompts = ((), [pointer.pixel]) if box is None else ([box], ())
        mask = segmenter.outline(image, *prompts).masks()[0]
    if mask is None or not mask.any():
        mask = _grown(image, pointer.pixel) if box is None else _cut_out(image, box)
    if mask is None or np.count_nonzero(mask) < _LEAST_AREA:
        return None
    votes = guessed_votes(mask, image) if row is None else found.probabilities[row]
    return mask, votes / votes.sum()


@dataclass(frozen=True, eq=False)
class _Candidate:
    """What may be the thing, in one frame."""

    outline: Array
    polygons: Sequence[Array]
    area: float

    @classmethod
    def of(cls, window: Array, mask: Array, image: Array) -> _Candidate:
        """`mask` is of the window."""
        outline = outlines.trace(Patch.of(window, mask), image)
        return cls(outline, polygons_of(mask, window[:2]), float(mask.sum()))

    @property
    def middle(self) -> Array:
        return outlines.middles(self.outline)[0]


class _Looks:
    """A thing's colours, and the frame in which it was pointed at."""

    def __init__(self, image: Array, mask: Array) -> None:
        self._image, self._place, cells = image, grow(mask, 1), cells_of(image)
        self._span = float(np.ptp(mask_box(mask).reshape(2, 2), axis=0).max())
        window, self._area = _window(mask_box(mask), 3, image)
        self._rim = (mask & ~grow(mask, -2))[self._area]
        self.first = _Candidate.of(window, mask[self._area], image)
        own = palette_of(cells[core_of(mask)[0]])
        rest = palette_of(cells[::3, ::3][~mask[::3, ::3]] if not mask.all() else cells)
        self._odds = np.log((own + 2e-5) / (rest + 3e-5)).clip(-5, 5).astype(np.float32)

    def unchanged(self, image: Array) -> float:
        """The share of its rim that looks as it did."""
        return 1 - differs(image[self._area], self._image[self._area], _CHANGE)[self._rim].mean()

    def candidates(self, image: Array) -> list[_Candidate]:
        """It is where it was, or where the picture has changed."""
        possible = differs(image, self._image, _CHANGE) | self._place
        window, area = _window(mask_box(possible), 4, image)
        odds = np.where(possible[area], self._odds.take(cells_of(image[area])), -3)
        likely = cv2.GaussianBlur(odds.astype(np.float32), (0, 0), 0.8) > 0
        gap = max(round(self._span / 16), 1)  # A pattern's pieces are one.
        _, parts, boxes, _ = cv2.connectedComponentsWithStats(
            grow(grow(likely, gap), -gap).view(np.uint8)
        )
        ratios = boxes[:, cv2.CC_STAT_AREA] / self.first.area
        fitting = np.flatnonzero((_SIZES[0] < ratios) & (ratios < _SIZES[1]))
        found = []
        for row in sorted(fitting[fitting > 0], key=lambda row: abs(np.log(ratios[row]))):
            corner = boxes[row, :2]
            own, within = _window(np.append(corner, corner + boxes[row, 2:4]), 3, parts)
            found.append(_Candidate.of(own + np.tile(window[:2], 2), parts[within] == row, image))
            if len(found) == _MOST_CANDIDATES:
                break
        return found


def _followed(
    first: _Candidate, start: int, candidates: Sequence[Sequence[_Candidate]], times: Array
) -> dict[int, _Candidate]:
    """By frame: outward from the first, each time the nearest that is within reach."""
    chosen, span = {start: first}, outlines.middles(first.outline)[1]
    for frames in (range(start + 1, len(times)), range(start - 1, -1, -1)):
        last, then = first, times[start]
        for frame in frames:
            reach = span * (_REACH + _SPEED * abs(times[frame] - then))
            costs = {
                each: away / span + abs(np.log(each.area / last.area))
                for each in candidates[frame]
                if (away := np.linalg.norm(each.middle - last.middle)) < reach
            }
            if costs:
                chosen[frame] = last = min(costs, key=costs.__getitem__)
                then = times[frame]
    return chosen


def _with_neighbors(outline: Array, frame: int, tracks: Sequence[Track]) -> Array:
    """With the points marked that may be another thing's edge."""
    outline = outline.copy()
    near, inner = outlines.beyond(outline, 2.5), outlines.beyond(outline, -3)
    shown = [track for track in tracks if track.seen[frame]]
    outlines.mark_neighbors(outline, [], [track.patch for track in shown if is_fixture(track)])
    for track in (track for track in shown if not is_fixture(track)):
        hull = hull_at(track, frame)
        touches = (outlines.depth_in(hull, near) > 0) & (outlines.depth_in(hull, inner) < 0)
        outline[touches, outlines.KIND] = outlines.CUT
    return outline


def _is_another(candidate: _Candidate, frame: int, others: Sequence[Track]) -> bool:
    pixels = candidate.outline[:, outlines.POINT]
    box = np.append(pixels.min(axis=0), pixels.max(axis=0))
    hulls = (hull_at(track, frame) for track in others if track.seen[frame])
    return any(box_overlap(np.append(h.min(0), h.max(0)), box) > _BOXED for h in hulls)


def _travels(chosen: Iterable[_Candidate], first: _Candidate) -> bool:
    """Being hidden only shrinks an outline. One that travels gains ground and loses some."""
    gains = outlines.reaches(np.array([each.outline for each in chosen]))
    gains -= outlines.reaches(first.outline)
    moved = np.minimum(gains, -np.roll(gains, 8, axis=1)).max(axis=1)
    return bool((moved > 1 + 0.15 * outlines.middles(first.outline)[1]).sum() > 2)


def sought(
    scene: Observations,
    pointer: Pointer,
    image: Array,
    found: tuple[Array, Array],
    images: Iterable[Array],
) -> Track:
    """From `first_mask` in `image`, through the `images` of its scene."""
    (mask, votes), start = found, pointer.frame
    looks, there, candidates = _Looks(image, mask), [], []
    others = [track for track in scene.tracks if track.seen[start]]
    others = [t for t in others if outlines.depth_in(hull_at(t, start), pointer.pixel[None]) < 0]
    for frame, each in enumerate(images):
        there.append((share := looks.unchanged(each)) > _THERE)
        if share > _UNCHANGED or pointer.hint.still:
            candidates.append([looks.first])
        else:
            candidates.append(
                [one for one in looks.candidates(each) if not _is_another(one, frame, others)]
            )
    chosen = _followed(looks.first, start, candidates, scene.times)
    if not (moves := _travels(chosen.values(), looks.first)):
        chosen = dict.fromkeys([start, *np.flatnonzero(there).tolist()], looks.first)
    firsts = {looks.first: start}
    for frame, one in sorted(chosen.items()):
        firsts.setdefault(one, frame)
    numbers = {one: row for row, one in enumerate(firsts)}
    rows = np.array([numbers[chosen[n]] if n in chosen else UNSEEN for n in range(len(there))])
    hosts = [t for t in scene.tracks if t in others or is_fixture(t) or not t.seen[start]]
    around = np.array([_with_neighbors(one.outline, n, hosts) for one, n in firsts.items()])
    contours = [one.polygons for one in firsts]
    return Track(
        votes=votes,
        score=1.0,
        face_vote=float(votes[AGENT - 1]),
        color=np.median(image[core_of(mask)[0]], axis=0),
        outlines=around,
        contours=contours,
        eyes=np.tile(Eyes(), (len(around), 1)),
        rows=rows,
        detected=rows != UNSEEN,
        moves=moves,
        crop=crop_of(image, mask),
        crop_frame=start,
        outline=around[0],
        floorlike=False,
        is_pointed_at=True,
        cutout=cutout_of(contours, rows) if scene.is_flat else None,
    )
