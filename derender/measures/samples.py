"""Reading an eye-tracker's export as trials of samples."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.measures.columns import Names, find_header
from derender.measures.delimited import Numbers, rows_of
from derender.measures.vendors import ENDS, EYE_TRACKER, LOST_CODE, STARTS, VALIDITY_CODES, plain

MAX_SAMPLES = 10_000_000  # In one trial.
_AT_ONCE = 20_000  # Rows that are held as text.
_YES, _NO = {"true", "valid", "yes"}, {"false", "invalid", "no"}
_MARKERS = STARTS | ENDS
_LEAST_CONFIDENCE = 0.6
_NUMBER = re.compile(r"\s*[-+\N{MINUS SIGN}]?[.,]?\d")

Row = list[str]


class Trial(NamedTuple):
    """Rows that follow each other, of one showing of one video. Numbers are the file's own."""

    name: str
    cells: tuple[str, ...]  # Those of the user's columns for trials.
    participant: str | None
    video: str | None
    start: float | None  # From the column for it, or else from the export's marker.
    times: Array
    eyes: Array  # (n, eyes, 2); NaN where a sample is blank or invalid.
    lines: Array
    kept: Array  # (n, columns): the texts of the columns that are carried along.


class _Key(NamedTuple):
    """What the samples of one trial have in common."""

    cells: tuple[str, ...]
    marker: tuple[int, str] | None  # The line and the time of the last start of a video.


class Export:
    """One file. With `follows_vendor`, its vendor's columns and markers tell trials apart."""

    def __init__(
        self, path: Path, names: Names, decimal: str | None, follows_vendor: bool = True
    ) -> None:
        self.path, self.header = path, (header := find_header(path, names))
        vendor, self._has_markers = header.vendor, False
        self._numeric = [*header.places["time"], *itertools.chain(*header.eyes)]
        self._numbers = Numbers(path, header.delimiter, decimal, self._numeric_cells)
        self._participant, self._sensor = map(header.find, (vendor.participant, vendor.sensor))
        self._event = header.find(vendor.event) if follows_vendor else []
        self._trial = header.places["trial"] or header.find(vendor.trial)[:follows_vendor]
        self._video = header.places.get("video") or header.find(vendor.video)[:follows_vendor]

    def _rows(self) -> Iterator[tuple[int, Row]]:
        """Each has a cell for every title."""
        titles = self.header.titles
        for line, row in rows_of(self.path, self.header.delimiter, self.header.line):
            if row != titles:
                yield (
                    line,
                    row if len(row) >= len(titles) else row + [""] * (len(titles) - len(row)),
                )

    def _numeric_cells(self) -> Iterator[str]:
        return (row[place] for _, row in self._rows() for place in self._numeric)

    @cached_property
    def screen(self) -> tuple[float, ...]:
        """Its width and height, if the export says."""
        places = self.header.find(self.header.vendor.resolution)
        places.sort(key=lambda place: "height" in plain(self.header.titles[place]))
        rows = itertools.islice(self._rows() if places else (), _AT_ONCE)
        sides = (re.findall(r"\d+", " ".join(row[n] for n in places)) for _, row in rows)
        return next((tuple(map(float, own)) for own in sides if len(own) == 2), ())

    @cached_property
    def _has_several_participants(self) -> bool:
        """Beyond those that the columns for trials tell apart."""
        places = [place for place in self._participant if place not in self._trial]
        names = (row[place].strip() for place in places for _, row in self._rows())
        first = next(filter(None, names), None)
        return any(name and name != first for name in names)

    @cached_property
    def _has_codes(self) -> bool:
        """Whether its validity is Tobii Studio's, in which 0 is the best."""
        title, place = plain(self.header.title("valid")), self.header.places["valid"][0]
        cells = (row[place].strip() for _, row in self._rows())
        is_tobiis = re.fullmatch(VALIDITY_CODES, title)
        return bool(is_tobiis or ("valid" in title and any(c in ("2", "3", "4") for c in cells)))

    def _are_valid(self, cells: list[str], lines: list[int]) -> Array:
        words = np.array([cell.strip().lower() for cell in cells])
        is_yes, is_no = np.isin(words, [*_YES]), np.isin(words, [*_NO])
        values = self._numbers.read(np.where(is_yes | is_no, "", words).tolist(), lines)
        if not np.isnan(values).all() and self._has_codes:
            return is_yes | (values < LOST_CODE)
        if (values > 1).any() and "confidence" not in plain(title := self.header.title("valid")):
            cause = f"{title} has the code {np.nanmax(values):g}, whose meaning is not known"
            raise InputError(self.path, f"{cause}; leave out --valid, or make it true or false")
        return is_yes | (values >= _LEAST_CONFIDENCE)

    def _is_no_gaze(self, row: Row) -> bool:
        """Whether it is an event's, or another sensor's."""
        is_event = any(row[place].strip() for place in self._event)
        return is_event or any(row[place].strip().lower() != EYE_TRACKER for place in self._sensor)

    def _samples(self) -> Iterator[tuple[_Key, int, Row]]:
        """Without comments, messages, other sensors' rows, and what follows a video's end."""
        time, x, y = self._numeric[:3]
        width, keyed = len(self.header.titles), [*self._trial, *self._video, *self._participant]
        key_of, needed = itemgetter(*keyed, time, time), len(self._trial) + len(self._video)
        marker, has_ended, last, key = None, False, None, _Key((), None)
        for line, row in self._rows():
            if self._event and (event := row[self._event[0]].strip().lower()) in _MARKERS:
                marker, has_ended = (line, row[time]), event in ENDS
                self._has_markers, last = True, None
            if has_ended:
                continue
            if (cells := key_of(row)[:-2]) != last:
                last, key = cells, _Key(tuple(map(str.strip, cells)), marker)
            is_timed = _NUMBER.match(row[time])
            if not (row[x].strip() or row[y].strip()):  # It is lost, or else is a note.
                if not is_timed or self._is_no_gaze(row) or not all(key.cells[:needed]):
                    continue
            elif row[x].startswith("# ") or (row[0].startswith("#") and not is_timed):
                continue
            if any(row[width:]):
                cause = f"{len(row)} cells, but the header has {width}"
                raise InputError(self.path, f"line {line}: {cause}")
            yield key, line, row

    def _table(self, samples: list[tuple[_Key, int, Row]]) -> tuple[Array, Array]:
        """Numbers, which are the line, the start, the time and each eye; and the kept texts."""
        places, lines = self.header.places, [line for _, line, _ in samples]

        def cells(place: int) -> list[str]:
            return [row[place] for _, _, row in samples]

        if lists := [cell for cell in cells(self._numeric[1])[:1] if cell.startswith(("[", "{"))]:
            cause = f"{lists[0][:20]}... is a list; write a table with a row for each sample"
            raise InputError(self.path, f"line {lines[0]}: {cause}")
        starts = cells(places["start"][0]) if "start" in places else [""] * len(lines)
        columns = [self._numbers.read(own, lines) for own in (starts, *map(cells, self._numeric))]
        table = np.column_stack([lines, *columns])
        if "valid" in places:
            eyes = [self._are_valid(cells(place), lines) for place in places["valid"]]
            table[~np.any(eyes, axis=0), 3:] = np.nan
        kept = np.array([[*map(self._text, cells(n))] for n in places["keep"]], object)
        is_timed = np.isfinite(table[:, 2])
        return table[is_timed], kept.reshape(-1, len(lines)).T[is_timed]

    def _text(self, cell: str) -> str:
        """A number with a decimal comma gets a point, as the output's other numbers have."""
        cell = cell.strip()
        is_fraction = re.fullmatch(r"-?\d+,(\d{1,2}|\d{4,})|-?0,\d+", cell)
        return cell.replace(",", ".") if is_fraction and self.header.delimiter != "," else cell

    def _trial_of(self, key: _Key, table: Array, kept: Array) -> Trial:
        cells = iter(key.cells)
        own, video, person = (
            [next(cells) for _ in places]
            for places in (self._trial, self._video, self._participant)
        )
        start = next(filter(math.isfinite, table[:, 1].tolist()), None)
        if key.marker and "start" not in self.header.places:
            start = float(self._numbers.read([key.marker[1]], [key.marker[0]])[0])
        return Trial(
            "/".join([*person[: not own or self._has_several_participants], *own]),
            tuple(map(self._text, own[: len(self.header.places["trial"])])),
            next(iter(person), None),
            next(iter(video), None),
            start,
            table[:, 2],
            table[:, 3:].reshape(len(table), -1, 2),
            table[:, 0].astype(int),
            kept,
        )

    def trials(self) -> Iterator[Trial]:
        """One at a time, so a file may be of any size."""
        count = 0
        for key, samples in itertools.groupby(self._samples(), itemgetter(0)):
            parts: list[tuple[Array, Array]] = []
            while some := list(itertools.islice(samples, _AT_ONCE)):
                parts.append(self._table(some))
                if (len(parts) - 1) * _AT_ONCE >= MAX_SAMPLES:
                    cause = f"a trial has a limit of {MAX_SAMPLES} samples; pass --trial"
                    raise InputError(self.path, cause)
            table, kept = map(np.concatenate, zip(*parts, strict=True))
            if len(table) and (key.marker or not self._has_markers):  # Or no video has begun.
                count += 1
                yield self._trial_of(key, table, kept)
        if not count:
            raise InputError(self.path, "it has no samples")
