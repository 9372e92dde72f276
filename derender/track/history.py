"""What became of a thing, once its scene is over: whether it is real, and where it rested."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.detections import mask_iou
from derender.state.labels import OBSTACLE
from derender.track import outlines
from derender.track.association import adjoining
from derender.track.color import differs
from derender.track.detecting import Detection, box_of, joined
from derender.track.keyframes import spread
from derender.track.neighbors import Outlined, marked_outlines
from derender.track.tracklets import Observation, Tracklet
from derender.track.types import UNSEEN, Keyframe

_SAME_MASK = 0.85  # The IoU that the masks of a still structure keep, while small things pass.
TOUCHING = 4  # Pixels between the boxes of a part and its whole.
_AT_REST, _TOGETHER_FRAMES = 40, 4  # Two pieces come within so many pixels of rest at one time.
_CLEAREST = 5  # Keyframes that are averaged into a crop.


def _is_lifted_from(reaches: Array) -> Array:
    """(n, n): whether each row's outline is that of each column, or a part of it, but higher up."""
    right, bottom, left, top = reaches[:, ::4].T
    width, height = right + left, bottom + top
    aside = np.maximum(np.abs(right[:, None] - right), np.abs(left[:, None] - left))
    is_higher = bottom[:, None] < bottom - 0.3 * height
    return is_higher & (aside < 0.3 * width) & (0.8 * height[:, None] < height)


@dataclass(frozen=True, eq=False)
class History:
    thing: Tracklet
    observations: list[Observation]
    rows: Array  # For each frame, its observation or `UNSEEN`.
    sightings: dict[Keyframe, list[Detection]]

    def at(self, frame: int) -> Observation | None:
        return None if (row := self.rows[frame]) == UNSEEN else self.observations[row]

    def among(self, others: Sequence[Outlined]) -> History:
        """With the points of its outlines marked that may be the edges of the others."""
        marked = marked_outlines(self, [other for other in others if other is not self])
        pairs = zip(self.observations, marked, strict=True)
        return replace(self, observations=[replace(seen, outline=own) for seen, own in pairs])

    @property
    def color(self) -> Array:
        return self.thing.color

    @property
    def is_structure(self) -> bool:
        return self.thing.is_structure

    @cached_property
    def contours(self) -> list[Sequence[Array]]:
        return [seen.contours for seen in self.observations]

    @cached_property
    def outlines(self) -> Array:
        return np.array([seen.outline for seen in self.observations])

    @cached_property
    def reaches(self) -> Array:
        return outlines.reaches(self.outlines)

    @cached_property
    def boxes(self) -> dict[Keyframe, Array]:
        return {key: box_of(found) for key, found in self.sightings.items()}

    @cached_property
    def score(self) -> float:
        """The segmenter's, where most of it shows: what is half hidden scores less."""
        each = self.sightings.values()
        scores = np.array([max(one.score for one in found) for found in each])
        areas = np.array([sum(one.patch.area for one in found) for found in each])
        return float(scores[areas > 0.7 * np.median(areas)].mean())

    def mask(self, key: Keyframe) -> Array:
        soft = joined(self.sightings[key], key.grid)
        return soft >= max(min(0.5, soft.max()), 1e-3)

    def _tolerance(self, reach: Array) -> Array:
        width = reach + np.roll(reach, 8, axis=-1)
        return 2 + 0.03 * width if self.thing.is_structure else 1 + 0.1 * width

    @cached_property
    def clearest(self) -> list[Keyframe]:
        """Keyframes that show it at rest where it stays longest, and as much of it as any do."""
        keys = [key for key in self.sightings if self.rows[key.index] != UNSEEN]
        keys = [keys[number] for number in spread(len(keys), 60)]
        frames = np.array([key.index for key in keys])
        reach = self.reaches[self.rows[frames]]
        steps = []
        for shift in (-2, 2):
            rows = self.rows[(frames + shift).clip(0, len(self.rows) - 1)]
            steps.append(
                np.where(rows == UNSEEN, np.inf, np.abs(self.reaches[rows] - reach).max(1))
            )
        calm = np.min(steps, axis=0) < 1.0 + 0.01 * np.ptp(reach, axis=1).clip(0, 100)
        calm |= not calm.any()
        if self.thing.is_structure:  # Its shape is fitted as if it stood on the floor.
            calm &= ~(_is_lifted_from(reach) & calm).any(axis=1)
        own = self.outlines[self.rows[frames]]
        areas = outlines.areas(own)
        within = (reach[:, None] - reach < self._tolerance(reach)).all(axis=2) & calm[:, None]
        seconds = np.gradient(frames).clip(1) if len(frames) > 1 else np.ones(1)
        chosen = within[:, (calm * ((seconds**0.5 * areas) @ within)).argmax()]
        chosen = chosen if chosen.any() else calm
        cut = np.isin(own[..., outlines.KIND], (outlines.CUT, outlines.BESIDE)).mean(axis=1)
        chosen &= areas >= 0.8 * np.quantile(areas[chosen], 0.9)
        chosen &= cut <= cut[chosen].min() + 0.1
        keys = [key for key, good in zip(keys, chosen, strict=True) if good]
        if self.thing.votes.argmax() + 1 > OBSTACLE:  # Later, a screen may be starting to tip.
            keys = keys[: max(len(keys) // 2, 1)]
        sizes = np.array([sum(one.patch.area for one in self.sightings[key]) for key in keys])
        keys = [keys[i] for i in np.flatnonzero(sizes >= 0.85 * np.quantile(sizes, 0.75))]
        return [keys[number] for number in spread(len(keys), _CLEAREST)]

    @cached_property
    def footprint(self) -> Array:
        """Where it rests, in the thumbnails."""
        votes = np.mean([self.mask(key) for key in self.clearest], axis=0)
        return votes >= max(votes.max() / 2, 1e-3)

    @cached_property
    def _rest(self) -> int:
        return int(self.rows[self.clearest[len(self.clearest) // 2].index])

    def _lasts(self, flags: Array) -> bool:
        return bool(np.count_nonzero(flags[self.rows[self.rows != UNSEEN]]) >= 2)

    def shifts_from(self, row: int) -> Array:
        """How far each outline is from that of one row, in each direction of `reaches`.

        Being hidden only shrinks an outline, so this is the ground that is both gained and lost.
        """
        gains = self.reaches - self.reaches[row]
        return np.minimum(gains, -np.roll(gains, 8, axis=1))

    @cached_property
    def travels(self) -> bool:
        rest, areas = self.reaches[self._rest], outlines.areas(self.outlines)
        moved = (self.shifts_from(self._rest) > self._tolerance(rest)).any(axis=1)
        return self._lasts(moved & (areas > 0.3 * areas[self._rest]))

    def keeps_within(self, other: History) -> bool:
        """Whether it never leaves the hull that the two have at rest."""
        both = np.maximum(self.reaches[self._rest], other.reaches[other._rest])
        return not (
            self.travels and self._lasts((self.reaches - both > self._tolerance(both)).any(1))
        )

    @cached_property
    def _keeps_its_mask(self) -> bool:
        """Whether the segmenter finds it in the same place in every keyframe."""
        if (self.rows == UNSEEN).any() or not len(self.sightings) > 1:
            return False
        masks = np.array([self.mask(key) for key in self.sightings])
        return bool(mask_iou(masks, self.footprint[None]).min() > _SAME_MASK)

    @cached_property
    def moves(self) -> bool:
        """A large thing may also tip, or leave by the picture's border.

        Following it by colour can stray where something passes, so its masks must move too.
        """
        if not self.thing.is_structure:
            return self.travels
        if self._keeps_its_mask:
            return False
        if self.travels:
            return True
        rest, beside = (
            self.reaches[self._rest],
            self.outlines[..., outlines.KIND] == outlines.BESIDE,
        )
        changed = (np.abs(self.reaches - rest) > 3 * self._tolerance(rest)).any(axis=1)
        return self._lasts(changed & (beside.sum(axis=1) <= beside[self._rest].sum()))


def _history(thing: Tracklet, count: int) -> History:
    numbers: dict[Observation | None, int] = {None: UNSEEN}
    frames = sorted(thing.observations)
    values = [numbers.setdefault(thing.observations[frame], len(numbers) - 1) for frame in frames]
    rows = np.array([UNSEEN, *values])[np.searchsorted(frames, np.arange(count), "right")]
    sightings = {key: found for key, found in thing.sightings.items() if rows[key.index] != UNSEEN}
    return History(thing, [each for each in numbers if each], rows, sightings)


def _from_earlier(history: History, keyframes: Sequence[Keyframe]) -> History:
    """The segmenter may have missed it in earlier keyframes whose pixels are the same."""
    first, rows = next(iter(history.sightings)), history.rows.copy()
    start, mask = int((rows != UNSEEN).argmax()), history.mask(first)
    for key in reversed([key for key in keyframes if key.index < start]):
        if differs(key.thumbnail, first.thumbnail, 12)[mask].sum() >= 0.3 * mask.sum():
            break
        rows[key.index : start] = rows[start]
    return replace(history, rows=rows)


def _around_both(ours: Observation, theirs: Observation) -> Observation:
    outline = outlines.around_all([ours.outline, theirs.outline]).astype(np.float32)
    contours = [*ours.contours, *theirs.contours]
    return replace(ours, outline=outline, contours=contours, eyes=max(ours.eyes, theirs.eyes))


def with_part(whole: History, part: History) -> History:
    """The part counts in the frames in which it touches the whole."""
    seen, rows = whole.rows != UNSEEN, whole.rows.copy()
    pairs, rows[seen] = np.unique(np.c_[whole.rows, part.rows][seen], axis=0, return_inverse=True)
    observations = []
    for ours, theirs in (
        (whole.observations[a], b != UNSEEN and part.observations[b]) for a, b in pairs
    ):
        is_joined = theirs and ours.nears(theirs, TOUCHING)
        observations.append(_around_both(ours, theirs) if is_joined else ours)
    sightings = {key: found + part.sightings.get(key, []) for key, found in whole.sightings.items()}
    return replace(whole, observations=observations, rows=rows, sightings=sightings)


def _land_together(one: History, other: History) -> bool:
    """Whether both travel, and come to rest at the same time, as a dropping doorway's pieces do."""
    if not (one.travels and other.travels):
        return False
    frames = []
    for history in (one, other):
        # Pieces trade pixels on the sides where they meet, so most sides decide, and not all.
        is_near = np.median(np.abs(history.reaches - history.reaches[-1]), axis=1) < _AT_REST
        frames.append(np.argmax(is_near[history.rows] & (history.rows != UNSEEN)))
    return bool(np.ptp(frames) <= _TOGETHER_FRAMES)


def join_touching(odds: Mapping[History, float]) -> dict[History, float]:
    """Join obstacles of one colour that touch, and that never move or move as one."""
    still = [h for h in odds if h.thing.votes.argmax() + 1 == OBSTACLE and odds[h] > 0]
    if len(still) < 2:
        return dict(odds)
    linked = adjoining([own.footprint for own in still], [own.thing.color for own in still])
    # Pieces of one colour trade pixels, so each need only keep within the two of them.
    stays = np.array([[one.keeps_within(other) for other in still] for one in still])
    together = np.array([[_land_together(one, other) for other in still] for one in still])
    linked &= (stays & stays.T) | together
    count, groups = scipy.sparse.csgraph.connected_components(linked)
    whole = {}
    for group in range(count):
        members = [history for history, own in zip(still, groups, strict=True) if own == group]
        main = max(members, key=lambda history: history.footprint.sum())
        keys = sorted({key for one in members for key in one.sightings}, key=lambda key: key.index)
        both = {key: [i for one in members for i in one.sightings.get(key, [])] for key in keys}
        moving = (
            e for e in members if e is not main and together[still.index(main), still.index(e)]
        )
        whole[replace(reduce(with_part, moving, main), sightings=both)] = odds[main]
    return {history: odds[history] for history in odds if history not in still} | whole


def histories_of(
    things: Sequence[Tracklet], keyframes: Sequence[Keyframe], count: int
) -> list[History]:
    """Those of a scene of `count` frames."""
    histories = (_history(thing, count) for thing in things)
    return [_from_earlier(history, keyframes) for history in histories if history.sightings]
