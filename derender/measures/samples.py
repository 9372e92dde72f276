"""Reading eye-trackers' exports: delimited text, with a row for each sample."""

from __future__ import annotations

import csv
import itertools
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array

MAX_SAMPLES = 10_000_000  # In one trial.
MAX_TITLE_ROWS = 1000
MAX_LINE = 1_000_000
_DELIMITERS = "\t;,|"  # Or else spaces.
_USUAL = {
    "time": r"t|time( ?stamp)?( [mun]?s(ec)?)?|(recording|gaze) ?timestamp",
    "x": r"(gaze ?(point ?)?)?x",
    "y": r"(gaze ?(point ?)?)?y",
}
_BLANK = {"", ".", "-", "--", "?", "na", "n/a", "#n/a", "nan", "#nv", "null", "none"}
_YES, _NO = {"true", "valid", "yes"}, {"false", "invalid", "no"}
_LEAST_CONFIDENCE = 0.6
_FAR = 30_000  # Trackers write -32768 or 1e8 for a lost sample.
_HEAD = 5000  # Rows that show the decimal mark.
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


@dataclass(frozen=True)
class Columns:
    """Names in the header. Case, and a last part in brackets, do not matter."""

    time: str | None = None
    x: str | None = None
    y: str | None = None
    valid: str | None = None
    start: str | None = None
    video: str | None = None
    trial: Sequence[str] = ()


class Trial(NamedTuple):
    """Rows that follow each other, with the same video and trial. Numbers are the file's own."""

    name: str
    video: str | None
    time_title: str
    start: float | None  # From the `start` column.
    times: Array
    points: Array  # (n, 2); NaN where the sample is lost.
    lines: Array


def _plain(title: str) -> str:
    return " ".join(re.sub(r"[_\s]", " ", title).casefold().strip(" #").split())


def _matches(titles: Sequence[str], flag: str, name: str | None) -> list[int]:
    whole = [_plain(title) for title in titles]
    pattern = re.escape(_plain(name)) if name else _USUAL[flag]
    for own in (whole, [re.sub(r" ?[(\[].*", "", title) for title in whole]):
        if found := [n for n, title in enumerate(own) if re.fullmatch(pattern, title)]:
            return found
    return []


def _header(
    path: Path, lines: Iterator[str], wanted: list[tuple[str, str | None]]
) -> tuple[int, str, list[str], list[int]]:
    """The first row with all the columns: its line, delimiter and titles, and their places."""
    nearest: tuple[tuple[int, int], list[str], str] = (0, 0), [], "it is empty"
    for number, line in enumerate(itertools.islice(lines, MAX_TITLE_ROWS), 1):
        for delimiter in [mark for mark in _DELIMITERS if mark in line] or " " * bool(line.strip()):
            titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            found = [_matches(titles, *own) for own in wanted]
            if all(len(places) == 1 for places in found):
                return number, delimiter, titles, [places[0] for places in found]
            rank = sum(map(bool, found)), len(titles) * (delimiter != " ") + 1
            if rank > nearest[0]:
                (flag, name), own = next(
                    p for p in zip(wanted, found, strict=True) if len(p[1]) != 1
                )
                cause = f"{len(own) or 'no'} columns match {name or flag!r}; name one with --{flag}"
                nearest = rank, [titles[n] for n in own] or titles, cause
    listed = ", ".join(title.strip()[:40] for title in nearest[1][:60])
    raise InputError(path, nearest[2] + f". It has: {listed}" * bool(listed))


def _decimal_mark(path: Path, cells: Iterable[str], delimiter: str) -> str:
    """That of the first number in which a mark cannot be one between thousands."""
    doubtful = None
    for cell in (cell.strip() for cell in cells):
        if number := re.fullmatch(r"[-+]?[\d.,]*([.,])\d+([eE][-+]?\d+)?", cell):
            if not _GROUPED[mark := number[1]].fullmatch(cell):
                return mark
            if cell.count(mark) > 1:
                return ",."[mark == ","]
            doubtful = doubtful or (cell if mark == "," or delimiter == ";" else None)
    if doubtful:
        raise InputError(path, f"{doubtful} may be a fraction or thousands; pass --decimal")
    return "."


def _number(cell: str, mark: str) -> float:
    text, other = cell.strip().replace("\N{MINUS SIGN}", "-"), ",."[mark == ","]
    if text.lower() in _BLANK:
        return math.nan
    if other in text and not _GROUPED[other].fullmatch(text.partition(mark)[0]):
        raise ValueError(f"{cell[:40]!r} is not a number with the decimal mark {mark!r}")
    try:
        return float("".join(text.replace(other, "").replace(mark, ".").split()))
    except ValueError:
        raise ValueError(f"{cell[:40]!r} is not a number") from None


def _is_valid(cell: str, mark: str) -> bool:
    word = cell.strip().lower()
    return word in _YES or (word not in _NO and _number(cell, mark) >= _LEAST_CONFIDENCE)


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as probe:
        is_wide = probe.read(2) in (b"\xff\xfe", b"\xfe\xff")
    with path.open(encoding="utf-16" if is_wide else "utf-8-sig", errors="replace") as stream:
        while line := stream.readline(MAX_LINE):
            if len(line) == MAX_LINE or "\0" in line:
                raise InputError(
                    path, "it is not a table in text; export the samples as CSV or TSV"
                )
            yield line


def _samples(path: Path, columns: Columns, decimal: str | None) -> Iterator[tuple]:
    """For each sample: its trial, video and time's title; then its start, time, x, y and line."""
    flags = [
        f
        for f in ("time", "x", "y", "valid", "start", "video")
        if f in _USUAL or getattr(columns, f)
    ]
    wanted = [(flag, getattr(columns, flag)) for flag in flags] + [
        ("trial", n) for n in columns.trial
    ]
    first, delimiter, titles, places = _header(path, lines := _lines(path), wanted)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = ((first + reader.line_num, row) for row in reader if row != titles)
    head = list(itertools.islice(rows, _HEAD))
    numbers = (row[place] for _, row in head for place in places[:3] if place < len(row))
    mark = decimal or _decimal_mark(path, numbers, delimiter)
    for line, row in itertools.chain(head, rows):
        cells = [row[place].strip() if place < len(row) else "" for place in places]
        own = dict(zip(flags, cells, strict=False))
        # Comments and messages start with #. Notes and events have no point, and no time or trial.
        is_placed = re.match(r"[-+]?[.,]?\d", own["time"]) and all(cells[len(flags) :])
        is_note = not (own["x"] or own["y"] or (is_placed and own.get("video", True)))
        if is_note or row[0].startswith("#") or own["x"].startswith("# "):
            continue
        try:
            if any(row[len(titles) :]):
                raise ValueError(f"{len(row)} cells, but the header has {len(titles)}")
            time, x, y = (_number(cell, mark) for cell in cells[:3])
            if "valid" in own and not _is_valid(own["valid"], mark):
                x = math.nan
            start = _number(own.get("start", ""), mark)
        except ValueError as error:
            raise InputError(path, f"line {line}: {error}") from error
        if math.isfinite(time):
            trial = "/".join(cells[len(flags) :])
            yield (trial, own.get("video"), titles[places[0]]), (start, time, x, y, line)


def read_trials(path: Path, columns: Columns, decimal: str | None = None) -> Iterator[Trial]:
    """One at a time, so a file may be of any size."""
    if not path.is_file():
        raise InputError(path, "not a file" if path.exists() else "no such file or folder")
    names = None
    try:
        for names, samples in itertools.groupby(_samples(path, columns, decimal), lambda s: s[0]):
            flat = (value for _, own in itertools.islice(samples, MAX_SAMPLES + 1) for value in own)
            table = np.array(array("d", flat)).reshape(-1, 5)
            if len(table) > MAX_SAMPLES:
                raise InputError(
                    path, f"a trial has a limit of {MAX_SAMPLES} samples; pass --trial"
                )
            start, points = next(filter(math.isfinite, table[:, 0]), None), table[:, 2:4]
            is_code = (points == 0).all(axis=1) | (points == -1).all(axis=1)
            points[is_code | ~(np.abs(points) < _FAR).all(axis=1)] = np.nan
            name, video, title = names
            yield Trial(name, video, title, start, table[:, 1], points, table[:, 4].astype(int))
    except csv.Error as error:
        raise InputError(path, f"not a table: {error}") from error
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    if names is None:
        raise InputError(path, "it has no samples")
