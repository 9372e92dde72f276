"""Reading people's ratings from a CSV file."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.files import read_text

_VIDEOS = ("expected", "surprising")


def human_margins(path: Path, trials: Sequence[str]) -> dict[str, float]:
    """From rows of trial, video and rating. The ratings of one video are averaged."""
    text = read_text(path).lstrip()
    delimiter = max(",;\t", key=text.split("\n", 1)[0].count)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    ratings: dict[tuple[str, str], list[float]] = {}
    try:
        header = [name.strip().lower() for name in next(reader, [])]
        if missing := [name for name in ("trial", "video", "rating") if name not in header]:
            raise ValueError(f"no column named '{missing[0]}'")
        for row in filter(lambda row: "".join(row).strip(), reader):
            if len(row) != len(header):
                raise ValueError(f"{len(row)} fields, not {len(header)}")
            trial, video, rating = (
                row[header.index(n)].strip() for n in ("trial", "video", "rating")
            )
            if (trial := trial.replace("\\", "/").rstrip("/")) not in trials:
                raise ValueError(f"no test trial '{trial}'; give its folder from the dataset's")
            if video.lower() not in _VIDEOS:
                raise ValueError(f"video must be expected or surprising, not '{video}'")
            # Spreadsheets part fields with semicolons where the comma is the decimal mark.
            value = float(rating.replace(",", ".") if delimiter == ";" else rating)
            if not math.isfinite(value):
                raise ValueError(f"rating must be a finite number, not '{rating}'")
            ratings.setdefault((trial, video.lower()), []).append(value)
    except (ValueError, csv.Error) as error:
        raise InputError(path, f"line {reader.line_num}: {error}") from error
    return {
        trial: float(np.mean(ratings[trial, "surprising"]) - np.mean(ratings[trial, "expected"]))
        for trial in trials
        if all((trial, video) in ratings for video in _VIDEOS)
    }
