"""Marking the points of an outline that may be another thing's edge."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from derender.geometry.rotation import Array
from derender.track import outlines
from derender.track.color import ALIKE, unlikeness
from derender.track.patch import Patch
from derender.track.types import UNSEEN

_NEAR = 7  # Pixels between two boxes.


class Outlined(Protocol):
    """A track, or the history from which one is made."""

    @property
    def rows(self) -> Array: ...
    @property
    def outlines(self) -> Array: ...
    @property
    def contours(self) -> Sequence[Sequence[Array]]: ...
    @property
    def color(self) -> Array: ...
    @property
    def is_structure(self) -> bool: ...


def _boxes(thing: Outlined) -> Array:
    """The low and high corners (frames, 2, 2) of its box. They are NaN while it is not seen."""
    boxes = np.stack(outlines.corners_of(thing.outlines), axis=1)
    return np.where(thing.rows[:, None, None] == UNSEEN, np.nan, boxes[thing.rows])


def marked_outlines(thing: Outlined, others: Sequence[Outlined]) -> Array:
    """Each outline is compared with the `others` in the first frame that it holds for."""
    frames = np.flatnonzero(thing.rows != UNSEEN)
    firsts = frames[np.unique(thing.rows[frames], return_index=True)[1]]
    ours, results = _boxes(thing)[firsts], thing.outlines.copy()
    theirs = np.reshape([_boxes(other)[firsts] for other in others], (len(others), *ours.shape))
    gaps = np.maximum(ours[:, 0] - theirs[:, :, 1], theirs[:, :, 0] - ours[:, 1]).max(axis=2)
    alike = [bool(unlikeness(other.color, thing.color) < ALIKE) for other in others]
    patch_of = lru_cache(len(others))(lambda n, row: Patch.within(others[n].contours[row]))
    for outline, frame, is_near in zip(results, firsts, gaps.T < _NEAR, strict=True):
        near = {n: patch_of(n, others[n].rows[frame]) for n in np.flatnonzero(is_near).tolist()}
        small = [(patch, alike[n]) for n, patch in near.items() if not others[n].is_structure]
        large = [patch for n, patch in near.items() if others[n].is_structure]
        if near:
            outlines.mark_neighbors(outline, small, large)
    return results
