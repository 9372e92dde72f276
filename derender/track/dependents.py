"""Tracks that belong to another: its parts, the pole that carries it, and its reflection."""

from __future__ import annotations

import itertools
import logging
from dataclasses import dataclass, replace

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.track import outlines
from derender.track.color import SAME_PAINT, grow, unlikeness
from derender.track.history import History, spread
from derender.track.tracklets import Glimpse
from derender.track.types import UNSEEN, Keyframe

log = logging.getLogger(__name__)

_KEYFRAMES = 16  # In which two are compared.
_MOSTLY = 0.75  # The share of one's keyframes in which a relation must hold.
_SLIP = 0.3  # Of a part's span: how far it may move against its whole.
_SHARED, _COVERED = 0.4, 0.8  # How much of a part its whole's mask covers: moving, and at rest.
_WHOLE = 0.97  # A score that a mere part seldom has.
_SLIM = 2.5  # A pole's length over its width.
_ASIDE = 0.45  # Of its width: how far a reflection may be from straight below its thing.
_APART = 0.3  # And from the foot of a still thing.
#: The least and the most of its thing's colour, and the floor's.
_MIXTURE = (0.08, 0.4), (0.65, 1.1)
_TINGED = 14  # Grey levels by which it may differ from such a mixture.


@dataclass(frozen=True, eq=False)
class _Pair:
    """Two histories, in the keyframes in which both are detected. Boxes are (n, 2, 2)."""

    part: History
    whole: History
    keys: list[Keyframe]
    ours: Array
    theirs: Array

    @classmethod
    def of(cls, part: History, whole: History) -> _Pair | None:
        """Unless the part is often detected alone."""
        keys = [key for key in part.sightings if key in whole.sightings]
        if len(keys) < _MOSTLY * len(part.sightings):
            return None
        keys = [keys[number] for number in spread(len(keys), _KEYFRAMES)]
        ours, theirs = (
            np.reshape([each.boxes[key] for key in keys], (-1, 2, 2)) for each in (part, whole)
        )
        return cls(part, whole, keys, ours, theirs)

    def _travels_with_it(self) -> bool:
        if not (self.part.travels and self.whole.travels and len(self.keys) > 2):
            return False
        gaps = np.maximum(self.ours[:, 0] - self.theirs[:, 1], self.theirs[:, 0] - self.ours[:, 1])
        if (gaps < 4 * self.keys[0].grid.cell).all(axis=1).mean() < _MOSTLY:
            return False
        touching = [
            (grow(self.part.mask(key), 2) & self.whole.mask(key)).any() for key in self.keys
        ]
        return bool(np.mean(touching) >= _MOSTLY)

    def _shared(self) -> float:
        """How much of the part the mask of the whole covers."""
        shares = [self.whole.mask(key)[self.part.mask(key)].mean() for key in self.keys]
        return float(np.median(shares))

    def _is_covered(self) -> bool:
        """Of things at rest, that is all that tells a part from a neighbour."""
        middles = self.ours.mean(axis=1)
        is_within = ((self.theirs[:, 0] < middles) & (middles < self.theirs[:, 1])).all()
        is_doubtful = self.part.score < _WHOLE and not self.part.thing.is_structure
        return bool(is_within and is_doubtful and self._shared() > _COVERED)

    def is_part(self) -> bool:
        if self.part.footprint.sum() > self.whole.footprint.sum():
            return False
        if not (self.part.travels or self.whole.travels):
            return self._is_covered()
        places, span = self.ours.mean(axis=1), np.median(np.ptp(self.ours, axis=1).max(axis=1))
        offsets = places - self.theirs.mean(axis=1)
        steady = np.linalg.norm(offsets - np.median(offsets, axis=0), axis=1) < _SLIP * span
        if not (steady.mean() >= _MOSTLY and self._travels_with_it()):
            return False
        part, whole = self.part.thing, self.whole.thing
        if part.is_structure and whole.is_structure:
            return bool(unlikeness(part.color, whole.color) < SAME_PAINT)
        # Two things may also be side by side, but they share no pixels; and if they go far in
        # step, each looks like a whole thing.
        goes_along = np.ptp(places, axis=0).max() > span and self.part.score < _WHOLE
        return bool(goes_along or self._shared() > _SHARED)

    def is_pole(self) -> bool:
        """It is long, and runs out of the picture, which its thing does not."""
        size, sides = self.keys[0].detections.size, np.ptp(self.ours, axis=1)
        ours, theirs = (
            ((boxes[:, 0] < 4) | (boxes[:, 1] > np.subtract(size, 4))).any(axis=1)
            for boxes in (self.ours, self.theirs)
        )
        slim = sides.max(axis=1) > _SLIM * sides.min(axis=1)
        return bool((ours & slim).mean() >= _MOSTLY > theirs.mean() and self._travels_with_it())

    def is_reflection(self) -> bool:
        """It is straight below its thing, as wide, and mixes that one's colour with the floor's."""
        (x, y), (their_x, their_y) = (boxes.mean(axis=1).T for boxes in (self.ours, self.theirs))
        widths, theirs = (np.ptp(boxes[..., 0], axis=1) for boxes in (self.ours, self.theirs))
        below = (np.abs(x - their_x) < _ASIDE * theirs) & (y > their_y) & (widths < 1.3 * theirs)
        if not self.whole.travels:  # What stands on the floor touches its reflection.
            below &= self.ours[:, 0, 1] - self.theirs[:, 1, 1] < _APART * widths
        if below.mean() < _MOSTLY:
            return False
        key = self.keys[int(np.flatnonzero(below)[below.sum() // 2])]
        mask = self.part.mask(key)
        floor = np.median(key.thumbnail[grow(mask, 4) & ~grow(mask, 1)], axis=0)
        sources = np.column_stack([self.whole.sightings[key][0].color, floor])
        shares, miss = scipy.optimize.nnls(sources, self.part.sightings[key][0].color)
        low, high = _MIXTURE
        is_mixture = (low < shares).all() and (shares < high).all() and miss < _TINGED
        return bool(is_mixture and self.part.score < self.whole.score)


def _around_both(ours: Glimpse, theirs: Glimpse) -> Glimpse:
    outline = outlines.around_all([ours.outline, theirs.outline]).astype(np.float32)
    return Glimpse(outline, [*ours.contours, *theirs.contours], max(ours.eyes, theirs.eyes))


def _merged(whole: History, part: History) -> History:
    seen, rows = whole.rows != UNSEEN, whole.rows.copy()
    pairs, rows[seen] = np.unique(np.c_[whole.rows, part.rows][seen], axis=0, return_inverse=True)
    glimpses = [
        whole.glimpses[a] if b == UNSEEN else _around_both(whole.glimpses[a], part.glimpses[b])
        for a, b in pairs
    ]
    sightings = {key: found + part.sightings.get(key, []) for key, found in whole.sightings.items()}
    return replace(whole, glimpses=glimpses, rows=rows, sightings=sightings)


def without_dependents(histories: list[History]) -> list[History]:
    """Parts are joined to their whole. A pole is left out: its length is not the thing's."""
    for part, whole in itertools.permutations(histories, 2):
        if (pair := _Pair.of(part, whole)) is None:
            continue
        tests = {"pole": pair.is_pole, "reflection": pair.is_reflection, "part": pair.is_part}
        if kind := next((kind for kind, test in tests.items() if test()), None):
            log.info(
                "what is near pixel %s is a %s of another thing", pair.ours[0].mean(0).round(), kind
            )
            joined = _merged(whole, part) if kind == "part" else whole
            rest = [joined if each is whole else each for each in histories if each is not part]
            return without_dependents(rest)
    return histories
