"""`derender plot`: laying out a still figure for a paper."""

from __future__ import annotations

import itertools
import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from derender.state import Entity
from derender.state.labels import AGENT, category_of, is_slab
from derender.viz.panels import draw_space, draw_times, own_color, planes_of, still_style
from derender.viz.sketch import Sketch
from derender.viz.style import COLORS, WIDTH, save_styled, short

_COLUMNS, _MOST_NAMED = 3, 80
_ALIKE = 70  # Grey levels, between two colours that a reader would take for one.
_TITLES = {"above": "From above", "side": "From the side", "time": "Over time"}


def _are_alike(one: Any, other: Any) -> bool:
    return one == other or bool(one and other and math.dist(one, other) < _ALIKE)


def _names(
    sketches: Sequence[Sketch], together: bool
) -> dict[tuple[Sketch, str], tuple[str, Entity]]:
    """By scene and id, the legend's entry for each agent and object, and an example of it.

    An id has one entry, unless it stands for things of different colours.
    """
    kinds: dict[str, list[tuple[str, Entity]]] = {}
    names = {}
    for sketch in sketches:
        moving = [mover.first for mover in sketch.movers]
        for entity in moving if together else ():
            names[sketch, entity.id] = sketch.name + f": {entity.id}" * (len(moving) > 1), entity
        for entity in moving * (not together) + [e for e in sketch.still if e.label < AGENT]:
            known = kinds.setdefault(entity.id, [])
            alike = [own for own in known if _are_alike(own_color(own[1]), own_color(entity))]
            known += [] if alike else [(f"{sketch.name}: " * bool(known) + entity.id, entity)]
            names[sketch, entity.id] = alike[0] if alike else known[-1]
    return names


def _path_colors(movers: dict[str, Entity], together: bool) -> dict[str, Any]:
    """Each has its own, unless that is unknown, too pale or another's, or scenes are compared."""
    colors, taken, spare = {}, [(255, 255, 255)], itertools.cycle(COLORS)
    for name, entity in movers.items():
        own: Any = None if together else own_color(entity)
        if own is None or any(_are_alike(own, other) for other in taken):
            colors[name] = next(spare)
        else:
            colors[name], taken = np.divide(own, 255), [*taken, own]
    return colors


def _legend(
    figure: Figure,
    sketches: Sequence[Sketch],
    colors: dict[str, Any],
    things: dict[str, Entity],
    solids: bool,
) -> None:
    for entity in (e for sketch in sketches for e in sketch.still if e.label > AGENT):
        things.setdefault("floor" if is_slab(entity.id) else category_of(entity.label), entity)
    entries: dict[str, Any] = {n: Line2D([], [], color=c, linewidth=1.3) for n, c in colors.items()}
    for name in things if solids else ():
        entries.setdefault(name, Patch(**still_style(things[name]), linewidth=0.6))
    handles, labels = [*entries.values()], [short(name, 50) for name in entries]
    if len(labels) > _MOST_NAMED:
        handles[_MOST_NAMED:] = [Patch(visible=False)]
        labels[_MOST_NAMED:] = [f"and {len(labels) - _MOST_NAMED} more"]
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
    names, planes = _names(sketches, together), planes_of(sketches)
    colors = _path_colors(dict(names[s, m.first.id] for s in sketches for m in s.movers), together)
    cells = [(group, view) for group in groups for view in views]
    columns = len(views) if len(views) > 1 else min(len(cells), _COLUMNS)
    rows, width = -(-len(cells) // columns), WIDTH / max(columns, 2)
    heights = [1.5 if v == "time" else (width - 0.5) * min(planes[v].aspect, 1.3) for v in views]
    figure = Figure((width * columns, rows * (max(heights) + 0.6)), layout="constrained")
    grid = figure.add_gridspec(3 * rows, columns)
    for number, (group, view) in enumerate(cells):
        row, column = divmod(number, columns)
        movers = [(s, m, colors[names[s, m.first.id][0]]) for s in group for m in s.movers]
        if view == "time":
            stack = [figure.add_subplot(grid[3 * row + part, column]) for part in range(3)]
            draw_times(stack, sketches, movers)
        else:
            stack = [figure.add_subplot(grid[3 * row : 3 * row + 3, column], anchor="N")]
            draw_space(stack[0], planes[view], group, movers)
        if len(groups) > 1 and view == views[0]:
            title = "\n".join(textwrap.wrap(short(group[0].name, 70), int(width * 14)))
            stack[0].set_title(title, loc="left", fontweight="bold")
        elif row == 0:
            stack[0].set_title(_TITLES[view], loc="left")
    _legend(figure, sketches, colors, dict(names.values()), solids=list(views) != ["time"])
    return figure


def save_figure(
    path: Path, sketches: Sequence[Sketch], views: Sequence[str], together: bool
) -> str:
    """Returns the characters of names that could not be drawn."""
    texts = [name for name, _ in _names(sketches, together).values()]
    text = "".join(texts + [s.name for s in sketches if sketches[1:]])
    return save_styled(path, lambda: draw_figure(sketches, views, together), text)
