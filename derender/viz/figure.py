"""`derender plot`: laying out a still figure for a paper."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from derender.io.atomic import atomic_path
from derender.io.tables import printable
from derender.state.labels import AGENT, category_of, is_slab
from derender.viz.panels import draw_space, draw_times, planes_of, still_style
from derender.viz.sketch import Mover, Sketch

_WIDTH, _DPI = 7.2, 300  # Inches: a journal's two columns.
_COLUMNS = 3
_TITLES = {"above": "From above", "side": "From the side", "time": "Over time"}
#: Okabe and Ito's colours, which colour-blind readers can tell apart; then matplotlib's.
_COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
    *matplotlib.colormaps["tab20b"](range(0, 20, 2)).tolist(),
)
_STYLE: dict[Any, Any] = {
    "font.size": 7,
    "axes.titlesize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # Names are text, dollar signs included.
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "pdf.fonttype": 42,  # TrueType, which journals ask for.
}
_UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def _short(text: str, most: int) -> str:
    """Names that tell states apart usually do so at the end."""
    return text if len(text := printable(text)) <= most else "…" + text[1 - most :]


def _legend(
    figure: Figure, sketches: Sequence[Sketch], colors: dict[str, Any], solids: bool
) -> None:
    handles: list[Any] = [Line2D([], [], color=color, linewidth=1.3) for color in colors.values()]
    labels = [_short(name, 50) for name in colors]
    still = {}
    for entity in sorted((e for s in sketches for e in s.still if solids), key=lambda e: e.label):
        kind = "floor" if is_slab(entity.id) else category_of(entity.label)
        still[(entity.id, entity.label) if entity.label < AGENT else (kind, 0)] = entity
    handles += [Patch(**still_style(entity), linewidth=0.6) for entity in still.values()]
    labels += [_short(name, 50) for name, _ in still]
    movers = [mover for sketch in sketches for mover in sketch.movers]
    if any((~mover.visible & np.isfinite(mover.centers[:, 0])).any() for mover in movers):
        handles.append(Line2D([], [], color="0.3", linestyle=":", linewidth=1))
        labels.append("hidden")
    for label, fill in {"start": "none", "end": "0.3"}.items() if movers and solids else ():
        handles.append(Line2D([], [], color="0.3", linestyle="", marker="o", markerfacecolor=fill))
        labels.append(label)
    if labels:
        columns = min(max(int(figure.get_figwidth() * 17) // (max(map(len, labels)) + 8), 1), 8)
        legend = figure.legend(
            handles, [""] * len(labels), loc="outside lower center", ncols=columns, frameon=False
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)  # Given at first, one that starts with "_" would be dropped.
        figure.set_figheight(figure.get_figheight() + 0.15 * -(-len(labels) // columns) + 0.1)


def draw_figure(sketches: Sequence[Sketch], views: Sequence[str], together: bool) -> Figure:
    """A row of views for each scene, or one for them all. A single view of each fills a grid."""
    together &= len(sketches) > 1
    groups = [list(sketches)] if together else [[sketch] for sketch in sketches]

    def name(sketch: Sketch, mover: Mover) -> str:
        whose = f": {mover.first.id}" * (len(sketch.movers) > 1)
        return sketch.name + whose if together else mover.first.id

    names = dict.fromkeys(name(sketch, mover) for sketch in sketches for mover in sketch.movers)
    colors, planes = dict(zip(names, itertools.cycle(_COLORS))), planes_of(sketches)
    cells = [(group, view) for group in groups for view in views]
    columns = len(views) if len(views) > 1 else min(len(cells), _COLUMNS)
    rows, width = -(-len(cells) // columns), _WIDTH / max(columns, 2)
    heights = [1.5 if v == "time" else (width - 0.5) * min(planes[v].aspect, 1.3) for v in views]
    figure = Figure((width * columns, rows * (max(heights) + 0.6)), layout="constrained")
    grid = figure.add_gridspec(3 * rows, columns)
    for number, (group, view) in enumerate(cells):
        row, column = divmod(number, columns)
        movers = [(s, mover, colors[name(s, mover)]) for s in group for mover in s.movers]
        if view == "time":
            stack = [figure.add_subplot(grid[3 * row + part, column]) for part in range(3)]
            draw_times(stack, sketches, movers)
        else:
            stack = [figure.add_subplot(grid[3 * row : 3 * row + 3, column], anchor="N")]
            draw_space(stack[0], planes[view], group, movers)
        if len(groups) > 1 and view == views[0]:
            title = "\n".join(textwrap.wrap(_short(group[0].name, 70), int(width * 14)))
            stack[0].set_title(title, loc="left", fontweight="bold")
        elif row == 0:
            stack[0].set_title(_TITLES[view], loc="left")
    _legend(figure, sketches, colors, solids=list(views) != ["time"])
    return figure


def save_figure(
    path: Path, sketches: Sequence[Sketch], views: Sequence[str], together: bool
) -> None:
    with matplotlib.rc_context(_STYLE), atomic_path(path) as pending:
        figure = draw_figure(sketches, views, together)
        figure.savefig(pending, dpi=_DPI, metadata=_UNDATED.get(path.suffix.lower()))
