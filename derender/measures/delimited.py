"""The lines and the numbers of an eye-tracker's export, which is delimited text."""

from __future__ import annotations

import csv
import gzip
import json
import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array

MAX_LINE = 1_000_000
_DELIMITERS = "\t;,|"  # Or else spaces.
_BLANK = {"", ".", "-", "--", "?", "na", "n/a", "#n/a", "nan", "#nv", "null", "none"}
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


def lines_of(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 or UTF-16 file, which is decompressed if its name ends in .gz."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as probe:
            encoding = json.detect_encoding(probe.read(4))
        with opener(path, "rt", encoding=encoding, errors="replace") as stream:
            while line := str(stream.readline(MAX_LINE)):
                if len(line) == MAX_LINE or "\0" in line:
                    cause = "this file is not a text table; export the samples as CSV or TSV"
                    raise InputError(path, cause)
                yield line
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from error


def rows_of(path: Path, delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    """Each row below a line, with the number of its own line."""
    lines = lines_of(path)
    for _ in range(after):
        next(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield after + reader.line_num, row
    except csv.Error as error:
        raise InputError(path, f"not a table: {error}") from error


def splittings(line: str) -> Iterator[tuple[str, list[str]]]:
    """Each delimiter that a line may have, with the cells that it then has."""
    for delimiter in [mark for mark in _DELIMITERS if mark in line] or " " * bool(line.strip()):
        try:
            yield delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue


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


class Numbers:
    """Reads the numbers of one file. `cells` gives them all, to find its decimal mark."""

    def __init__(
        self, path: Path, delimiter: str, decimal: str | None, cells: Callable[[], Iterable[str]]
    ) -> None:
        self._path, self._delimiter, self._decimal, self._cells = path, delimiter, decimal, cells

    @cached_property
    def _mark(self) -> str:
        """That of the first number in which a mark cannot be one between thousands."""
        doubtful = None
        for cell in () if self._decimal else map(str.strip, self._cells()):
            if number := re.fullmatch(r"[-+]?[\d.,]*([.,])\d+([eE][-+]?\d+)?", cell):
                if not _GROUPED[mark := number[1]].fullmatch(cell):
                    return mark
                if cell.count(mark) > 1:
                    return ",."[mark == ","]
                doubtful = doubtful or (cell if mark == "," or self._delimiter == ";" else None)
        if doubtful:
            cause = f"{doubtful} could have a decimal mark or a thousands separator; pass --decimal"
            raise InputError(self._path, cause)
        return self._decimal or "."

    def read(self, cells: Sequence[str], lines: Sequence[int]) -> Array:
        """NaN for a blank one."""
        joined = " ".join(cells)
        mark = self._mark if re.search(r"[.,]\d", joined) else "."
        try:
            if mark == "." and "_" not in joined:
                return np.array([cell if cell not in _BLANK else "nan" for cell in cells], float)
        except ValueError:
            pass  # The loop below reads other spellings, or says which cell is wrong.
        values = np.empty(len(cells))
        for row, (cell, line) in enumerate(zip(cells, lines, strict=True)):
            try:
                values[row] = _number(cell, mark)
            except ValueError as error:
                raise InputError(self._path, f"line {line}: {error}") from error
        return values
