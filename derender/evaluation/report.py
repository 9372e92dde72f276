"""`evaluate --report`: a page of tables, plots and the worst frames."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from derender.evaluation.matching import Outcome, VideoScore
from derender.evaluation.page import data_url, jpeg_url, write_page
from derender.evaluation.summary import summarize, summary_notes, summary_rows
from derender.evaluation.worst_frames import PREDICTED, Suspect, picture_of
from derender.io.tables import cell
from derender.state.labels import category_of
from derender.viz.draw import TRUE

_COLORS = {"agent": "#d95f02", "goal": "#1f78b4", "obstacle": "#1b9e77", "occluder": "#7570b3"}
#: A title, the `Outcome` field, its factor, and the axis.
_PLOTS = (
    ("3D IoU; a miss is 0", "iou", 1, np.linspace(0, 1, 201)),
    ("Centre error, cm", "center_error", 100, np.geomspace(0.03, 100, 201)),
    ("Size error, cm", "size_error", 100, np.geomspace(0.03, 100, 201)),
)


def _plot(outcomes: Sequence[Outcome], title: str, field: str, factor: int, axis: Any) -> str:
    """For each category, the share of entities at or under each value."""
    figure = Figure((4.2, 3.2), layout="constrained")
    axes = figure.subplots()
    for category, color in _COLORS.items():
        own = (getattr(o, field) for o in outcomes if category_of(o.label) == category)
        if len(values := np.sort([value * factor for value in own if value is not None])):
            shares = np.searchsorted(values, axis, "right") / len(values)
            axes.plot(axis, shares, color=color, label=category)
            axes.legend(frameon=False)
    axes.set(xlabel=title, ylabel="Cumulative share", xlim=axis[[0, -1]], ylim=(-0.02, 1.02))
    if axis[0]:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.25)
    figure.savefig(data := io.BytesIO(), format="svg", metadata={"Date": None})
    return data_url("svg+xml", data)


def _video_rows(scores: dict[str, VideoScore]) -> list[list[str]]:
    """The worst first."""
    summaries = {name: summarize([score]) for name, score in scores.items()}
    rows = [
        [
            name + " (no state)" * s["videos_missing"],
            cell(s["all"]["iou_mean"]),
            cell(s["all"]["recall"]),
            cell(s["precision"]),
            cell(s["all"]["center_error"], 100, 1),
            str(s["id_switches"]),
        ]
        for name, s in sorted(summaries.items(), key=lambda row: row[1]["all"]["iou_mean"] or 0)
    ]
    return [["Video", "IoU", "Recall", "Precision", "Centre cm", "Id switches"], *rows]


def _figure(frame: Suspect) -> dict[str, Any]:
    image, remark = picture_of(frame)
    return {"frame": frame, "url": jpeg_url(image), "remark": remark}


def write_report(
    path: Path, title: str, scores: dict[str, VideoScore], summary: Any, worst: list[Suspect]
) -> None:
    outcomes = [outcome for score in scores.values() for outcome in score.outcomes]
    write_page(
        path,
        "report.html",
        title=title,
        iou=cell(summary["all"]["iou_mean"]),
        notes=summary_notes(summary),
        entities=summary_rows(summary),
        videos=_video_rows(scores),
        plots=[(plot[0], _plot(outcomes, *plot)) for plot in _PLOTS],
        figures=list(map(_figure, worst)),
        colors={"true": TRUE, "predicted": PREDICTED},
    )
