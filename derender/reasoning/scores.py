"""Accuracy and surprise margins over pairs of test videos."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Pair:
    trial: str  # Its folder, from the dataset's.
    type: str
    #: (expected, surprising) from each model that was tested on it; none if it could not be rated.
    ratings: list[tuple[float, float]]
    folds: list[str] = field(default_factory=list)  # What each of those models was trained on.
    doubted: bool = False  # Whether any of its states is marked `check`.
    out_of_scope: bool = False  # Whether the model said that it cannot address it.

    @property
    def right(self) -> float:
        return float(np.mean([b > a for a, b in self.ratings] or [False]))

    @property
    def tied(self) -> float:
        return float(np.mean([b == a for a, b in self.ratings] or [False]))

    @property
    def margin(self) -> float:
        return float(np.mean([b - a for a, b in self.ratings] or [0]))


def wilson(share: float, count: int, z: float = 1.96) -> tuple[float, float]:
    middle, scale = share + z**2 / (2 * count), 1 + z**2 / count
    half = z * math.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return round(max(middle - half, 0) / scale, 4), round((middle + half) / scale, 4)


def _figures(
    pairs: Sequence[Pair], unit: float, shortcuts: Mapping[str, Mapping[str, Pair]]
) -> dict[str, Any]:
    accuracy = float(np.mean([pair.right for pair in pairs]))
    margins = np.array([pair.margin for pair in pairs]) / unit
    error = margins.std(ddof=1) / math.sqrt(len(pairs)) if len(pairs) > 1 else None
    return {
        "pairs": len(pairs),
        "accuracy": round(accuracy, 4),
        "ties": round(sum(pair.tied for pair in pairs), 4),
        "interval": wilson(accuracy, len(pairs)),
        "margin": round(float(margins.mean()), 4),
        "margin_error": error and round(float(error), 4),
        "shortcuts": {
            name: round(float(np.mean([theirs[pair.trial].right for pair in pairs])), 4)
            for name, theirs in shortcuts.items()
        },
    }


def summarize(
    pairs: Sequence[Pair],
    human: Mapping[str, float] | None = None,
    shortcuts: Mapping[str, Sequence[Pair]] | None = None,
) -> dict[str, Any]:
    """Margins are in standard deviations of all this model's ratings, one scale for every type."""
    unit = float(np.std([r for pair in pairs for r in pair.ratings] or [(0, 0)])) or 1.0
    others = {name: {p.trial: p for p in theirs} for name, theirs in (shortcuts or {}).items()}
    summary: dict[str, Any] = {"all": _figures(pairs, unit, others)}
    summary["unrated"] = sum(not pair.ratings for pair in pairs)
    summary["check"] = sum(pair.doubted for pair in pairs)
    summary["out_of_scope"] = sum(pair.out_of_scope for pair in pairs)
    for table, parts in (("by_scenario", 1), ("by_type", 2)):
        groups: dict[str, list[Pair]] = {}
        for pair in pairs:
            groups.setdefault(".".join(pair.type.split(".")[:parts]), []).append(pair)
        summary[table] = {name: _figures(groups[name], unit, others) for name in sorted(groups)}
    if human is not None:
        rows = [(p.margin, human[p.trial]) for p in pairs if p.ratings and p.trial in human]
        both = np.reshape(rows, (-1, 2))
        varied = len(both) > 2 and both.std(axis=0).all()
        value = round(float(np.corrcoef(both.T)[0, 1]), 4) if varied else None
        summary["human"] = {"pairs": len(both), "correlation": value}
    return summary
