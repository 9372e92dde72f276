"""Reading people's ratings from a CSV file."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.io.files import read_text

_NAMES = ("trial", "video", "rating")
_VIDEOS = ("expected", "surprising")
_MISSING = re.compile(r"[-.\u2013\u2014]?|[#<]?n[/.]?a[.>]?|nan|null|none", re.IGNORECASE)
_MOST_TITLE_ROWS = 50


@dataclass(frozen=True)
class People:
    margins: dict[str, float]  # By trial: the mean surprising rating less the mean expected one.
    skipped: int  # Rows with no rating.


def _table(path: Path) -> tuple[list[list[str]], int, str]:
    """The rows, which of them is the header, and the delimiter with which it names the columns."""
    text = read_text(path)
    declared = re.match(r'\s*"?sep=(.)', text, re.IGNORECASE)
    missing = list(_NAMES)
    for delimiter in declared[1] if declared else ",;\t|":
        lines = io.StringIO(text, newline=None)
        try:
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            rows = [[cell.strip() for cell in row] for row in reader]
        except (csv.Error, ValueError) as error:
            raise InputError(path, f"not a CSV file: {error}") from error
        for number, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
            if not (absent := [name for name in _NAMES if name not in map(str.lower, row)]):
                return rows, number, delimiter
            missing = min(missing, absent, key=len)
    raise InputError(path, f"no column named '{missing[0]}'; it needs trial, video and rating")


def _trial(text: str, trials: Sequence[str]) -> str:
    if (trial := text.replace("\\", "/").rstrip("/")) not in trials:
        raise ValueError(f"no test trial '{text}'; give its folder from the dataset's")
    return trial


def _video(text: str) -> str:
    if text.lower() not in _VIDEOS:
        raise ValueError(f"'{text}' is neither expected nor surprising")
    return text.lower()


def _rating(text: str, delimiter: str) -> float:
    """Spreadsheets part fields with semicolons where the comma is the decimal mark."""
    if delimiter != ";" and re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text):
        raise ValueError(f"the comma in '{text}' is ambiguous; use a decimal point")
    try:
        value = float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"'{text}' is not a finite number")
    return value


def read_people(path: Path, trials: Sequence[str]) -> People:
    """From rows of trial, video and rating. The ratings of one video are averaged."""
    rows, start, delimiter = _table(path)
    header = [name.lower() for name in rows[start]]
    if twice := [name for name in _NAMES if header.count(name) > 1]:
        raise InputError(path, f"row {start + 1}: two columns are named '{twice[0]}'")
    ratings: dict[tuple[str, str], list[float]] = {}
    skipped = 0
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if not any(row) or row == rows[start]:
            continue
        if any(row[len(header) :]):
            raise InputError(path, f"row {number}: {len(row)} fields, not {len(header)}")
        cells = dict.fromkeys(_NAMES, "") | dict(zip(header, row, strict=False))
        try:
            trial = _trial(cells[column := "trial"], trials)
            video = _video(cells[column := "video"])
            if _MISSING.fullmatch(cells[column := "rating"]):
                skipped += 1
            else:
                ratings.setdefault((trial, video), []).append(_rating(cells[column], delimiter))
        except ValueError as error:
            raise InputError(path, f"row {number}, column '{column}': {error}") from error
    margins = {
        trial: float(np.mean(ratings[trial, "surprising"]) - np.mean(ratings[trial, "expected"]))
        for trial in trials
        if all((trial, video) in ratings for video in _VIDEOS)
    }
    if not margins:
        raise InputError(path, "no trial has a rating of both its videos")
    return People(margins, skipped)
