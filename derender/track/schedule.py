"""When the segmenter sees a frame: often while things are in doubt, seldom while all is well."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array
from derender.track.color import SAME_COLOR, area_around, color_distance, differs, grow
from derender.track.options import TrackerOptions

_UNEVENTFUL = 4  # Keyframes in a row, after which they come less often.
_NOTICED = 6  # Pixels of a thumbnail that make a change.
_BUSY_REACH, _BUSY_SECONDS = 12, 1.0  # Around and after a change, another is no news.


class Schedule:
    def __init__(self, options: TrackerOptions) -> None:
        self._options = options
        self.due = -np.inf  # When the next keyframe is.
        self._keyed_at = -np.inf
        self._uneventful = 0  # The latest keyframes that showed only what was expected.
        self._trusted = np.inf  # For how long following has lately been right, in seconds.
        self._busy_until: Array | None = None

    @property
    def _pause(self) -> float:
        times = min(max(self._uneventful - _UNEVENTFUL + 2, 1), self._options.patience)
        return min(times * self._options.keyframe_seconds, self._trusted)

    def changed(
        self, time: float, before: Array, after: Array, claimed: Array, doubt: bool, lost: bool
    ) -> None:
        """The thumbnail has changed. Things that moved cover `claimed`; some may be `lost`."""
        if self._busy_until is None:
            self._busy_until = np.full(claimed.shape, -np.inf)
        strong = differs(after, before, 2 * self._options.change)
        area = area_around(strong, _BUSY_REACH)
        strong, claimed, busy_until = strong[area], claimed[area], self._busy_until[area]
        onset = strong & (busy_until < time) & ~grow(claimed, 6)
        busy_until[grow(strong, _BUSY_REACH)] = time + _BUSY_SECONDS
        if self._uneventful >= _UNEVENTFUL:  # It stays so while only shadows change elsewhere.
            stray = strong & ~grow(claimed, 2)
            recolored = color_distance(before[area][stray], after[area][stray]) > SAME_COLOR
            self._uneventful *= bool(not lost and np.count_nonzero(recolored) < _NOTICED)
        pause = self._options.urgent_seconds if np.count_nonzero(onset) >= _NOTICED else np.inf
        pause = self._options.closest_seconds if doubt else pause
        self.due = min(self.due, self._keyed_at + min(pause, self._pause))

    def keyed(self, time: float, placed: bool, strayed: bool) -> None:
        """A keyframe may have `placed` some thing anew, and shown that following had `strayed`."""
        self._trusted = self._options.closest_seconds if strayed else 2 * self._trusted
        # What prompted a hurried keyframe may have been too little of a thing to detect.
        missed = self.due < self._keyed_at + 0.9 * self._pause and not placed
        self._uneventful = 0 if placed else self._uneventful + (not missed)
        hurried = missed and time - self._keyed_at > 3 * self._options.urgent_seconds
        self.due = time + 2 * self._options.urgent_seconds if hurried else np.inf
        self._keyed_at = time
