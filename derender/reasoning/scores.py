"""Accuracy and surprise margins over pairs of test videos."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.files import read_text
from derender.tables import cell, markdown_table

_VIDEOS = ("expected", "surprising")


@dataclass(frozen=True)
class Pair:
    trial: str  # Its folder, from the dataset's.
    type: str
    #: (expected, surprising) from each model that was tested on it; none if it could not be rated.
    ratings: list[tuple[float, float]]

    @property
    def right(self) -> float:
        return float(np.mean([b > a for a, b in self.ratings] or [False]))

    @property
    def margin(self) -> float:
        return float(np.mean([b - a for a, b in self.ratings] or [0]))


def wilson(share: float, count: int, z: float = 1.96) -> tuple[float, float]:
    middle, scale = share + z**2 / (2 * count), 1 + z**2 / count
    half = z * math.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return round((middle - half) / scale, 4), round((middle + half) / scale, 4)


def _figures(pairs: Sequence[Pair], unit: float) -> dict[str, Any]:
    accuracy = float(np.mean([pair.right for pair in pairs]))
    margins = np.array([pair.margin for pair in pairs]) / unit
    error = margins.std(ddof=1) / math.sqrt(len(pairs)) if len(pairs) > 1 else None
    return {
        "pairs": len(pairs),
        "accuracy": round(accuracy, 4),
        "interval": wilson(accuracy, len(pairs)),
        "margin": round(float(margins.mean()), 4),
        "margin_error": error and round(float(error), 4),
    }


def summarize(pairs: Sequence[Pair], human: Mapping[str, float] | None = None) -> dict[str, Any]:
    """Margins are in standard deviations of all this model's ratings, one scale for every type."""
    unit = float(np.std([r for pair in pairs for r in pair.ratings] or [(0, 0)])) or 1.0
    summary: dict[str, Any] = {"all": _figures(pairs, unit)}
    summary["unrated"] = sum(not pair.ratings for pair in pairs)
    for table, parts in (("by_scenario", 1), ("by_type", 2)):
        groups: dict[str, list[Pair]] = {}
        for pair in pairs:
            groups.setdefault(".".join(pair.type.split(".")[:parts]), []).append(pair)
        summary[table] = {name: _figures(groups[name], unit) for name in sorted(groups)}
    if human is not None:
        both = np.reshape([(p.margin, human[p.trial]) for p in pairs if p.trial in human], (-1, 2))
        varied = len(both) > 2 and both.std(axis=0).all()
        value = round(float(np.corrcoef(both.T)[0, 1]), 4) if varied else None
        summary["human"] = {"pairs": len(both), "correlation": value}
    return summary


def format_summary(name: str, summary: dict[str, Any]) -> str:
    rows = {f"type {key}": row for key, row in summary["by_type"].items()}
    rows |= {f"scenario {key}": row for key, row in summary["by_scenario"].items()}
    cells = [[name, "Pairs", "Accuracy", "95% interval", "Margin", "SE"]] + [
        [
            key,
            str(row["pairs"]),
            cell(row["accuracy"]),
            "{:.2f} to {:.2f}".format(*row["interval"]),
            *(cell(row[figure], 1, 2) for figure in ("margin", "margin_error")),
        ]
        for key, row in (rows | {"all": summary["all"]}).items()
    ]
    text = markdown_table(cells)
    if human := summary.get("human"):
        text += (
            f"\n\nCorrelation with people over {human['pairs']} pairs: {cell(human['correlation'])}"
        )
    return text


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
