"""Accuracy and surprise margins over pairs of test videos."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from derender.tables import cell, markdown_table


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
