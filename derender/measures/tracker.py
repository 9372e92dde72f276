"""From an eye-tracker's clock and coordinates to the video's seconds and the display's pixels."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.measures.samples import Columns, Trial

UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
ORIGINS = ("top-left", "bottom-left", "center")
_UNIT_WORDS = {
    "s": "s|secs?|seconds",
    "ms": "ms|msecs?|milliseconds",
    "us": "[u\N{GREEK SMALL LETTER MU}]s|usecs?|microseconds",
    "ns": "ns|nanoseconds",
}
_RATES = 0.5, 2500  # Samples a second.
_SPANS = 0.25, 10  # A trial's length, in that of its video.
_DISORDER = 0.25  # Seconds by which a sample may be out of order, as those of two eyes are.


@dataclass(frozen=True)
class Tracker:
    """How to read its export. docs/analysis.md explains each field."""

    time: str | None = None
    x: str | None = None
    y: str | None = None
    valid: str | None = None
    video: str | None = None
    trial: tuple[str, ...] = ()
    start: float | str = 0.0
    unit: str | None = None
    decimal: str | None = None
    fractions: bool = False
    origin: str = ORIGINS[0]

    def __post_init__(self) -> None:
        for name, choices in (("unit", UNITS), ("decimal", (".", ",")), ("origin", ORIGINS)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(name, f"expected {' or '.join(choices)}, not {value!r}")
        if not isinstance(self.start, str) and not math.isfinite(self.start):
            raise InputError("start", "expected a time, a column's name, or first")

    @property
    def columns(self) -> Columns:
        start = self.start if isinstance(self.start, str) and self.start != "first" else None
        return Columns(self.time, self.x, self.y, self.valid, start, self.video, self.trial)

    def unit_of(self, path: Path, trial: Trial, duration: float) -> str:
        """The one that is given; or in the column's title; or else the only one that can be."""
        words = re.findall(r"[^\W_]+", trial.time_title.casefold())[1:]
        named = [u for u, own in _UNIT_WORDS.items() if any(re.fullmatch(own, w) for w in words)]
        if self.unit or named:
            return self.unit or named[0]
        steps = np.diff(np.unique(trial.times))
        step, span = float(np.median(steps)) if len(steps) else math.inf, np.ptp(trial.times)
        units = [u for u, own in UNITS.items() if _RATES[0] <= 1 / (step * own) <= _RATES[1]]
        if len(units) > 1:
            units = [u for u in units if _SPANS[0] <= span * UNITS[u] / duration <= _SPANS[1]]
        if len(units) != 1:
            cause = (
                f"is {trial.time_title} in seconds or milliseconds? Pass --unit {'|'.join(UNITS)}"
            )
            raise InputError(path, cause)
        return units[0]

    def seconds(self, path: Path, trial: Trial, unit: str) -> Array:
        """From the video's start."""
        start = trial.times.min() if self.start == "first" else self.start
        if (zero := trial.start if isinstance(start, str) else start) is None:
            raise InputError(path, f"line {trial.lines[0]}: its trial has no time in {start}")
        times = (trial.times - zero) * UNITS[unit]
        if len(back := np.flatnonzero(np.diff(times) < -_DISORDER)):
            cause = "the time goes back; name the column that tells trials apart with --trial"
            raise InputError(path, f"line {trial.lines[back[0] + 1]}: {cause}")
        return times

    def pixels(self, path: Path, trial: Trial, bounds: Array) -> Array:
        """On a display with these corners, from its top left."""
        size, tracked = bounds[1] - bounds[0], trial.points[np.isfinite(trial.points[:, 0])]
        if not self.fractions and len(tracked) and np.median(np.abs(tracked).max(axis=1)) <= 1:
            raise InputError(path, "x and y look like fractions of the screen; pass --fractions")
        points = trial.points * size if self.fractions else trial.points
        if self.origin == ORIGINS[0]:
            return points + bounds[0] * self.fractions
        zero = (0.5, 0.5) if self.origin == "center" else (0, 1)
        return bounds[0] + size * zero + points * (1, -1)
