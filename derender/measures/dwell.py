"""How long each entity is looked at: in each scene of a trial, or in each bin of time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.measures.events import TYPES
from derender.measures.gaze import Looks, Stimulus
from derender.measures.tracks import joined

DWELL_COLUMNS = ("entity", "dwell", "share", "first_look", "looks", "shown", "tracked", "scene")
BIN_COLUMNS = ("bin_start", "bin_end")
_BLINK = 0.15  # Seconds away that do not end a look.
_BIN_SECONDS = 0.001, 3600


@dataclass(frozen=True)
class Bins:
    """They count from the video's start, or from its first event of the type `lock`."""

    seconds: float | None = None
    lock: str | None = None

    def __post_init__(self) -> None:
        if self.seconds is not None and not _BIN_SECONDS[0] <= self.seconds <= _BIN_SECONDS[1]:
            raise InputError("bins", "expected {} to {} seconds".format(*_BIN_SECONDS))
        if self.lock not in (None, *TYPES):
            raise InputError("lock", f"expected one of {', '.join(TYPES)}, not {self.lock!r}")
        if self.lock and not self.seconds:
            raise InputError("lock", "this option aligns the bins, so it needs --bins")

    def starts(self, times: Array, zero: float) -> Array:
        """For each time, when its bin starts, in seconds from `zero`."""
        assert self.seconds
        return (np.floor((times - zero) / self.seconds + 1e-6) * self.seconds).round(6) + 0.0

    def edges(self, begin: float, end: float, zero: float) -> Array:
        """Those of the bins that cover a span, in seconds from `zero`."""
        assert self.seconds
        first = self.starts(np.array(begin), zero)
        count = max(math.ceil((end - zero - first) / self.seconds - 1e-4), 1)
        return (first + self.seconds * np.arange(count + 1)).round(6) + 0.0


def _within(times: Array, durations: Array, cuts: Array) -> list[float]:
    """The seconds of some spans that fall before the first cut, between each two, and after."""
    totals = np.append(0, durations.cumsum())
    knots = np.column_stack([times, times + durations]).ravel()
    passed = np.interp(cuts, knots, totals.repeat(2)[1:-1]) if len(times) else 0 * cuts
    rounded: list[float] = (np.diff([0, *passed, totals[-1]]).round(6) + 0.0).tolist()
    return rounded


def dwell_rows(
    stimulus: Stimulus, looks: Looks, bins: Bins, zero: float | None
) -> Iterator[dict[str, Any]]:
    """The values of `DWELL_COLUMNS`, of any `BIN_COLUMNS`, and `look`.

    Where nothing was tracked, or the bins have no `zero`, there is no dwell, rather than one of 0.
    """
    durations, times, seconds = looks.durations, looks.times, np.diff(stimulus.edges)
    for scene in stimulus.scenes:
        inside = (scene.start <= looks.rows) & (looks.rows < scene.stop) & (zero is not None)
        frames, spans, cuts = slice(scene.start, scene.stop), [(None, None)], np.zeros(0)
        if bins.seconds and zero is not None:
            edges = bins.edges(stimulus.edges[scene.start], stimulus.edges[scene.stop], zero)
            spans, cuts = (
                [*zip(edges.tolist(), edges[1:].tolist(), strict=False)],
                edges[1:-1] + zero,
            )
        tracked = _within(times[inside], durations[inside], cuts)
        numbers = np.searchsorted(cuts, times + 1e-7, "right")
        for name, look in scene.looks.items():
            is_on = inside & (looks.entities == (entity := stimulus.ids.index(name)))
            dwell = _within(times[is_on], durations[is_on], cuts)
            showing = (seconds * stimulus.shows[:, entity])[frames]
            shown = _within(stimulus.edges[frames], showing, cuts)
            counts, firsts = np.zeros(len(spans), int), np.full(len(spans), np.inf)
            for start, stop in joined(runs_of(is_on), np.append(times, times[-1]), _BLINK):
                counts[np.unique(numbers[start:stop][is_on[start:stop]])] += 1
            np.minimum.at(firsts, numbers[is_on], times[is_on])
            for n, span in enumerate(spans):
                first = round(float(firsts[n]), 6) if counts[n] else None
                values: tuple[Any, ...] = (None,) * 4
                if tracked[n]:
                    values = dwell[n], round(dwell[n] / tracked[n], 4), first, int(counts[n])
                values = name, *values, shown[n], tracked[n], scene.number
                row = dict(zip(DWELL_COLUMNS, values, strict=True))
                yield row | dict(zip(BIN_COLUMNS, span, strict=True)) | {"look": look}
