"""The figure of a comparison: a panel for each measure, with each scene and the means."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from derender.measures.comparison import UNITS, Comparison
from derender.viz.style import COLORS, WIDTH, save_styled, short

MAX_ENTITIES = 6
_COLUMNS = 4
log = logging.getLogger(__name__)


def _entities(comparison: Comparison) -> list[str | None]:
    """Those that go farthest."""
    paths: dict[str | None, float] = {}
    for side in (comparison.a, comparison.b):
        for (entity, measure), values in side.values.items():
            if measure == "path_length":
                paths[entity] = paths.get(entity, 0) + sum(values)
    return sorted(paths, key=lambda entity: -paths[entity])[:MAX_ENTITIES]


def _panel(axes: Axes, comparison: Comparison, measure: str, names: Sequence[str | None]) -> None:
    for side, color, shift in zip((comparison.a, comparison.b), COLORS, (-0.2, 0.2), strict=False):
        for place, name in enumerate(names):
            if values := side.values.get((name, measure)):
                spread = np.linspace(-0.1, 0.1, len(values) + 2)[1:-1]
                axes.plot(
                    place + shift + spread, values, ".", color=color, alpha=0.6, clip_on=False
                )
                axes.hlines(np.mean(values), place + shift - 0.18, place + shift + 0.18, color)
    labels = [short(name or "", 18) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.6, len(names) - 0.4)
    axes.set_ylim(0, 1.05 * axes.dataLim.ymax or 1)
    unit = comparison.unit(measure)
    axes.set_title(measure.replace("_", " ").capitalize() + f" ({unit})" * bool(unit), loc="left")


def _draw(comparison: Comparison, titles: Sequence[str]) -> Figure:
    keys, entities = {*comparison.a.values, *comparison.b.values}, _entities(comparison)
    measures = [measure for measure in UNITS if any(key[1] == measure for key in keys)]
    rows = -(-len(measures) // _COLUMNS)
    figure = Figure((WIDTH, 1.6 * rows + 0.5), layout="constrained")
    for number, measure in enumerate(measures, 1):
        names = [None] if (None, measure) in keys else entities
        _panel(figure.add_subplot(rows, _COLUMNS, number), comparison, measure, names)
    handles = [Line2D([], [], color=color, marker=".") for color in COLORS[:2]]
    labels = [f"{letter}: {short(title, 50)}" for letter, title in zip("AB", titles, strict=True)]
    figure.legend(handles, labels, loc="outside lower center", ncols=2, frameon=False)
    if not comparison.is_metric:
        shared = "" if comparison.shares_scale else ", and the scenes do not share a scale"
        figure.suptitle(f"Lengths are a convention{shared}")
    return figure


def save_comparison(path: Path, comparison: Comparison, titles: Sequence[str]) -> None:
    names = "".join(filter(None, (*titles, *_entities(comparison))))
    if missing := save_styled(path, lambda: _draw(comparison, titles), names):
        log.warning("%s: no installed font has %s; install one, such as Noto", path, missing[:20])
