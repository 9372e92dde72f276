"""The rectangle around the whole of a flat thing in each frame, from what shows of it."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from derender.geometry.flat import turned
from derender.geometry.rotation import Array
from derender.track.flat.turning import is_round, turns_of
from derender.track.outlines import are_whole
from derender.track.tracklets import Observation
from derender.track.types import UNSEEN, Cutout

_WHOLE = 0.88  # The share of its usual area that shows of a thing that is not hidden.
_RESIZED = 0.1  # The log of the least change of size that is reported.
_ASKEW = 0.9  # A thing whose turned box is this much smaller than its upright one is turned.
_DISC, _BOX = 0.86, 0.92  # The share of its circle or of its box that such a shape fills.


def _shape_of(corners: Array, area: float) -> str:
    if area > _DISC * np.pi * (cv2.minEnclosingCircle(corners)[1] - 0.3) ** 2:
        return "sphere"
    return "cube" if area > _BOX * np.subtract(cv2.minAreaRect(corners)[1], 0.6).prod() else "other"


def _own_turn(corners: Array) -> float:
    """That of its own axes, within 45 degrees of upright."""
    _, sides, turn = cv2.minAreaRect(corners)
    return float((turn + 45) % 90 - 45) * bool(np.prod(sides) < _ASKEW * np.ptp(corners, 0).prod())


def _between(frames: Array, known: Array, values: Array) -> Array:
    """Rows of `values` (n, m), interpolated linearly from the frames `known`."""
    return np.column_stack([np.interp(frames, known, column) for column in values.T])


def cutout_of(observations: Sequence[Observation], rows: Array) -> Cutout:
    """`rows` gives each frame's observation.

    A thing that shows less than its usual area is partly hidden, unless it keeps its proportions.
    Its rectangle then keeps its size, and one side on each axis stays on what shows of it.
    """
    corners = [np.concatenate(each.contours).astype(np.float32) for each in observations]
    areas = np.array(
        [sum(cv2.contourArea(c.astype("f4")) for c in e.contours) for e in observations]
    )
    seen = np.flatnonzero(rows != UNSEEN)
    firsts = seen[np.unique(rows[seen], return_index=True)[1]]
    uncut = are_whole(np.array([each.outline for each in observations]))
    usual = np.argsort(areas * uncut)[len(areas) - 1 - np.count_nonzero(uncut) // 4]
    spans = np.array([2 * cv2.minEnclosingCircle(each)[1] for each in corners])
    shrinking = np.log(spans / spans[usual])
    is_similar = np.abs(np.log(areas.clip(1) / max(areas[usual], 1)) - 2 * shrinking) < _RESIZED
    whole = uncut & (is_similar | (np.abs(areas / max(areas[usual], 1) - 1) < 1 - _WHOLE))
    whole[usual], reference = True, observations[usual].signature
    assert reference is not None
    signatures = [e.signature for e, own in zip(observations, whole, strict=True) if own]
    turns = turns_of(signatures, reference)  # type: ignore[arg-type]
    turns += _own_turn(corners[whole.argmax()]) * (not is_round(reference)) - turns[0]
    turns = np.interp(firsts, firsts[whole], turns)
    axes = np.array([turned(turn) for turn in turns])
    local = [each @ own for each, own in zip(corners, axes, strict=True)]
    low, high = (np.array([end(each, axis=0) for each in local]) for end in (np.min, np.max))
    is_resized = whole & (np.abs(shrinking) > _RESIZED)
    sides = np.where(
        is_resized[:, None], high - low, np.median((high - low)[whole & ~is_resized], 0)
    )
    sides = _between(firsts, firsts[whole], sides[whole])
    middles = np.einsum("nij,nj->ni", axes, (low + high) / 2)
    # What hides a thing lies on the side away from where it was last, or is next, seen whole.
    nearest = np.flatnonzero(whole)[np.abs(firsts[:, None] - firsts[whole]).argmin(axis=1)]
    onward = np.sign(np.einsum("nij,ni->nj", axes, middles - middles[nearest]))
    middles += np.einsum("nij,nj->ni", axes, onward * (sides - high + low).clip(0) / 2)
    rectangles = np.column_stack([middles, sides, turns])[rows[seen]]
    return Cutout(
        _shape_of(corners[usual], areas[usual]), _between(np.arange(len(rows)), seen, rectangles)
    )
