"""A benchmark's results as tables, as rows of CSV, and as a chart."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from derender.io.atomic import atomic_path, write_text
from derender.io.tables import cell, markdown_table, printable
from derender.reasoning.scores import Pair
from derender.state.tabular import write_csv

Summary = dict[str, Any]
_COLUMNS = (
    "model",
    "type",
    "folder",
    "expected",
    "surprising",
    "right",
    "tie",
    "check",
    "fold",
    "out_of_scope",
)


def _groups(summary: Summary) -> dict[str, Any]:
    rows = {f"type {key}": row for key, row in summary["by_type"].items()}
    rows |= {f"scenario {key}": row for key, row in summary["by_scenario"].items()}
    return rows | {"all": summary["all"]}


def _best_shortcut(row: Mapping[str, Any]) -> str:
    name = max(row["shortcuts"], key=row["shortcuts"].get)
    return f"{cell(row['shortcuts'][name])} {name}"


def _model_table(name: str, summary: Summary) -> str:
    titles = ["Pairs", "Accuracy", "Ties", "95% interval", "Margin", "SE", "Best shortcut"]
    cells = [
        [
            key,
            str(row["pairs"]),
            cell(row["accuracy"]),
            f"{row['ties']:g}",
            "{:.2f} to {:.2f}".format(*row["interval"]),
            *(cell(row[figure], 1, 2) for figure in ("margin", "margin_error")),
            _best_shortcut(row),
        ]
        for key, row in _groups(summary).items()
    ]
    text = markdown_table([[printable(name), *titles], *cells])
    if count := summary["out_of_scope"]:
        text += f"\n\nOut of this model's scope: {count} pairs. `derender surprise` says why."
    if human := summary.get("human"):
        value = cell(human["correlation"])
        text += f"\n\nCorrelation with people over {human['pairs']} pairs: {value}"
    return text


def format_tables(summaries: Mapping[str, Summary]) -> str:
    """A table for each model, then one of the shortcuts' accuracy on the same pairs."""
    groups = _groups(next(iter(summaries.values())))
    cells = [[key, *map(cell, row["shortcuts"].values())] for key, row in groups.items()]
    shortcuts = markdown_table([["Shortcuts", *groups["all"]["shortcuts"]], *cells])
    return "\n\n".join([*(_model_table(*item) for item in summaries.items()), shortcuts])


def _rows(name: str, pair: Pair) -> Iterator[tuple[object, ...]]:
    if not pair.ratings:
        yield name, pair.type, pair.trial, None, None, 0, 0, int(pair.doubted), None, 0
    for fold, (a, b) in zip(pair.folds, pair.ratings, strict=True):
        marks = int(b > a), int(b == a), int(pair.doubted), fold, int(pair.out_of_scope)
        yield name, pair.type, pair.trial, a, b, *marks


def write_pairs(path: Path, pairs: Mapping[str, Sequence[Pair]]) -> None:
    rows = (row for name, own in pairs.items() for pair in own for row in _rows(name, pair))
    write_csv(text := io.StringIO(), _COLUMNS, (dict(zip(_COLUMNS, r, strict=True)) for r in rows))
    write_text(path, text.getvalue())


def draw_accuracy(path: Path, summaries: Mapping[str, Summary]) -> None:
    """Bars with 95% intervals, and a mark for each type's best shortcut."""
    figure = Figure((10, 3.6), layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(summaries)
    handles: list[Any] = []
    for number, summary in enumerate(summaries.values()):
        rows = summary["by_type"] | {"all": summary["all"]}
        shares = np.array([row["accuracy"] for row in rows.values()])
        spans = np.abs(np.array([row["interval"] for row in rows.values()]).T - shares)
        places = np.arange(len(rows)) + (number + 0.5) * width - 0.4
        handles.append(axes.bar(places, shares, width, yerr=spans, error_kw={"lw": 0.7}))
    best, middles = [max(row["shortcuts"].values()) for row in rows.values()], np.arange(len(rows))
    marks = axes.hlines(best, middles - 0.45, middles + 0.45, "k", lw=2)
    chance = axes.axhline(0.5, color="0.4", ls=":")
    axes.set_xticks(middles, list(rows))
    axes.set(ylim=(0, 1.03), xlabel="Trial type", ylabel="Accuracy")
    labels = [*map(printable, summaries), "best shortcut", "chance"]
    legend = figure.legend([*handles, marks, chance], labels, loc="outside upper center", ncols=5)
    for text in legend.get_texts():
        text.set_parse_math(False)
    with atomic_path(path) as pending:
        figure.savefig(pending, dpi=150)
