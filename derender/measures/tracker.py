"""From an eye-tracker's clock and coordinates to the video's seconds and the display's pixels."""

from __future__ import annotations

import logging
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.measures.columns import Names
from derender.measures.samples import Export, Trial
from derender.measures.vendors import USUAL

UNITS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
COORDINATES = ("pixels", "fractions", "norm", "height")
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
_FAR = 30_000  # Trackers write -32768 or 1e8 for a lost sample.
_UNIT_SQUARE = 1.5  # Coordinates that are mostly smaller than this are no pixels.
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tracker:
    """How to read its export. docs/analysis.md explains each field."""

    time: str | None = None
    x: str | None = None
    y: str | None = None
    valid: str | None = None
    video: str | None = None
    trial: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    start: float | str | None = None
    unit: str | None = None
    decimal: str | None = None
    fractions: bool = False
    coordinates: str | None = None
    origin: str | None = None

    def __post_init__(self) -> None:
        options = {"unit": UNITS, "decimal": ".,", "coordinates": COORDINATES, "origin": ORIGINS}
        for name, choices in options.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(name, f"expected {' or '.join(choices)}, not {value!r}")
        if isinstance(self.start, float) and not math.isfinite(self.start):
            raise InputError("start", "expected a time, a column's name, or first")
        if self.fractions and self.coordinates not in (None, "fractions"):
            raise InputError("fractions", f"it contradicts the coordinates {self.coordinates}")
        if self.coordinates in ("norm", "height") and self.origin not in (None, "center"):
            raise InputError("origin", f"{self.coordinates} coordinates are from the center")

    def open(self, path: Path) -> Export:
        """With one time for its start, a file is one trial unless the user says otherwise."""
        start = self.start if isinstance(self.start, str) and self.start != "first" else None
        names = Names(
            self.time, self.x, self.y, self.valid, start, self.video, self.trial, self.keep
        )
        return Export(path, names, self.decimal, self.start is None or isinstance(self.start, str))

    def unit_of(self, export: Export, trial: Trial, duration: float) -> str:
        """The one that is given, in the title, or its vendor's; or else the only one that fits."""
        words = re.findall(r"[^\W_]+", (title := export.header.title("time")).casefold())[1:]
        named = [u for u, own in _UNIT_WORDS.items() if any(re.fullmatch(own, w) for w in words)]
        is_vendors = export.header.is_vendors and not self.time
        if known := self.unit or next(
            iter(named), export.header.vendor.unit if is_vendors else None
        ):
            return known
        steps = np.diff(np.unique(trial.times))
        step, span = float(np.median(steps)) if len(steps) else math.inf, np.ptp(trial.times)
        units = [u for u, own in UNITS.items() if _RATES[0] <= 1 / (step * own) <= _RATES[1]]
        if len(units) > 1:
            units = [u for u in units if _SPANS[0] <= span * UNITS[u] / duration <= _SPANS[1]]
        if len(units) != 1:
            cause = f"is {title} in seconds or milliseconds? Pass --unit {'|'.join(UNITS)}"
            raise InputError(export.path, cause)
        return units[0]

    def seconds(self, path: Path, trial: Trial, unit: str) -> Array:
        """From the video's start."""
        start = trial.times.min() if self.start == "first" else self.start
        if start is None:
            start = trial.start or 0
        if (zero := trial.start if isinstance(start, str) else start) is None:
            raise InputError(path, f"line {trial.lines[0]}: its trial has no time in {start}")
        times = (trial.times - zero) * UNITS[unit]
        if len(back := np.flatnonzero(np.diff(times) < -_DISORDER)):
            cause = "the time decreases; name the column that tells trials apart with --trial"
            raise InputError(path, f"line {trial.lines[back[0] + 1]}: {cause}")
        return times

    def units(self, export: Export) -> tuple[str, str]:
        """The coordinates and the origin: as they are given, or else as the vendor has them."""
        vendor = export.header.vendor if export.header.is_vendors else USUAL
        coordinates = self.coordinates or ("fractions" if self.fractions else vendor.coordinates)
        is_centred = coordinates in ("norm", "height")
        return coordinates, "center" if is_centred else self.origin or vendor.origin

    def _eyes(self, export: Export, trial: Trial, size: Array) -> Array:
        """(n, eyes, 2), with NaN for each code that trackers write for a lost eye."""
        eyes = trial.eyes.copy()
        is_lost = np.asarray(~(np.abs(eyes) < _FAR).all(axis=2))
        if self.units(export)[1] != "center":
            is_lost |= (eyes == 0).all(axis=2) | (eyes == -1).all(axis=2)
            is_lost |= (eyes <= 1 - size).all(axis=2)
        eyes[is_lost] = np.nan
        if not export.header.has_spare_eye:
            return eyes
        if is_spare := is_lost[:, 0].all() and not is_lost.all():
            title = export.header.title("x")
            log.warning("%s: where a trial has no %s, the other eye is used", export.path, title)
        return eyes[:, [int(is_spare)]]

    def pixels(self, export: Export, trial: Trial, bounds: Array) -> Array:
        """The mean of the eyes that are tracked, on a display with these corners, from its top."""
        (coordinates, origin), size = self.units(export), bounds[1] - bounds[0]
        points = np.ma.masked_invalid(self._eyes(export, trial, size)).mean(axis=1).filled(np.nan)
        if len(tracked := points[np.isfinite(points[:, 0])]):
            is_small = np.median(np.abs(tracked).max(axis=1)) <= _UNIT_SQUARE
            is_centre = origin == "center" and not (tracked % 1).any()
            if coordinates == "pixels" and is_small and not is_centre:
                cause = "x and y are too small for pixels; pass --coordinates fractions (0 to 1)"
                raise InputError(export.path, f"{cause}, or PsychoPy's norm or height (around 0)")
        scales = {"pixels": 1, "fractions": size, "norm": size / 2, "height": size[1]}
        points = points * scales[coordinates]
        if origin == "top-left":
            return points + bounds[0] * (coordinates != "pixels")
        return bounds[0] + size * ((0.5, 0.5) if origin == "center" else (0, 1)) + points * (1, -1)
