"""Figures over many videos, and their table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from derender.evaluation.matching import Outcome, VideoScore
from derender.io.tables import cell, markdown_table
from derender.state.labels import AGENT, category_of, class_name

_Z_90 = 1.645


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(float(np.median(known)), 4) if known else None


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None


def _figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    count, ious = len(outcomes), np.array([o.iou for o in outcomes])
    z_scores = np.array([o.z_scores for o in outcomes if o.z_scores is not None])
    return {
        "count": count,
        "iou_mean": _share(ious.sum(), count),
        "iou_sd": round(float(ious.std()), 4) if count else None,
        "camera_frame_iou": _share(sum(o.camera_iou for o in outcomes), count),
        "recall": _share(sum(o.predicted_id is not None for o in outcomes), count),
        "center_error": _median(o.center_error for o in outcomes),
        "size_error": _median(o.size_error for o in outcomes),
        "rotation_error": _median(o.rotation_error for o in outcomes),
        "coverage_90": _share((np.abs(z_scores) <= _Z_90).sum(), z_scores.size),
    }


def summarize(scores: Sequence[VideoScore]) -> dict[str, Any]:
    """Errors are medians over matched entities, in metres and degrees. None means no data."""
    outcomes = [outcome for score in scores for outcome in score.outcomes]
    groups: dict[str, dict[str, list[Outcome]]] = {"category": {}, "class": {}, "obstacle": {}}
    for o in sorted(outcomes, key=lambda o: (o.label, o.kind or "")):
        names = {"category": category_of(o.label), "class": class_name(o.label), "obstacle": o.kind}
        for table, name in names.items():
            if name:
                groups[table].setdefault(name, []).append(o)
    cameras = [score.camera_errors for score in scores if score.camera_errors]
    return {
        "videos": len(scores),
        "videos_missing": len(scores) - len(cameras),
        "all": _figures(outcomes),
        **{
            f"by_{table}": {name: _figures(group) for name, group in rows.items()}
            for table, rows in groups.items()
        },
        "agent_in_air": _figures([o for o in outcomes if o.label == AGENT and o.airborne]),
        "precision": _share(sum(s.confirmed for s in scores), sum(s.predicted for s in scores)),
        "id_switches": sum(score.id_switches for score in scores),
        "camera": {
            name: _median(errors[column] for errors in cameras)
            for column, name in enumerate(("position_error", "rotation_error", "focal_error"))
        },
    }


def summary_rows(summary: dict[str, Any]) -> list[list[str]]:
    columns = {
        "Count": ("count", 1, 0),
        "IoU": ("iou_mean", 1, 3),
        "SD": ("iou_sd", 1, 2),
        "Camera frame": ("camera_frame_iou", 1, 3),
        "Recall": ("recall", 1, 3),
        "Centre cm": ("center_error", 100, 1),
        "Size cm": ("size_error", 100, 1),
        "Rotation deg": ("rotation_error", 1, 1),
        "In 90%": ("coverage_90", 1, 2),
    }
    rows = {
        "all": summary["all"],
        **summary["by_category"],
        "agent in air": summary["agent_in_air"],
    }
    rows |= summary["by_class"] | summary["by_obstacle"]
    return [["Entities", *columns]] + [
        [name, *(cell(row[key], *style) for key, *style in columns.values())]
        for name, row in rows.items()
    ]


def summary_notes(summary: dict[str, Any]) -> list[str]:
    camera = summary["camera"]
    return [
        f"Videos: {summary['videos']} ({summary['videos_missing']} without a state). "
        f"Precision: {cell(summary['precision'])}. Id switches: {summary['id_switches']}.",
        f"Median camera error: {cell(camera['position_error'], 100, 1)} cm, "
        f"{cell(camera['rotation_error'], 1, 2)} deg, "
        f"{cell(camera['focal_error'], 100, 1)}% of the focal length.",
    ]


def format_summary(summary: dict[str, Any]) -> str:
    return "\n".join([markdown_table(summary_rows(summary)), "", *summary_notes(summary)])
