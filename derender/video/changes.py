"""The difference between two pictures, kept in little room if few pixels differ."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.video.shelf import Shelf, Slot, array_of


def _words(image: Array) -> Array:
    """Its bytes, as many at a time as divide them."""
    return image.reshape(-1).view(f"u{math.gcd(image.size, 8)}")


@dataclass(frozen=True, eq=False)
class Change:
    """New values for some of the words in a run of rows."""

    rows: slice
    places: Array | Slot | None  # None stands for every word.
    words: Array | Slot

    @classmethod
    def of(cls, before: Array, after: Array, rows: slice) -> Change:
        words = _words(after[rows])
        is_new = _words(before[rows]) != words
        if np.count_nonzero(is_new) > len(words) / 2:
            return cls(rows, None, words.copy())
        places = np.flatnonzero(is_new)
        return cls(rows, places.astype(np.int32), words[places])

    def make(self, canvas: Array) -> None:
        """The canvas must be contiguous."""
        places = slice(None) if self.places is None else array_of(self.places)
        _words(canvas[self.rows])[places] = array_of(self.words)

    def on(self, shelf: Shelf) -> Change:
        places = None if self.places is None else shelf.keep(array_of(self.places))
        return Change(self.rows, places, shelf.keep(array_of(self.words)))


def changes_between(before: Array, after: Array, rows: Array) -> list[Change]:
    """Those that turn one picture into another, in the rows that are true."""
    return [Change.of(before, after, slice(*run)) for run in runs_of(rows)]
