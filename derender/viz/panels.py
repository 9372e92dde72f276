"""The panels of a still figure: a scene from above or from the side, and paths over time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES, shape_points
from derender.state import Entity
from derender.state.labels import AGENT, GOAL_COLORS, OBSTACLE, is_slab
from derender.viz.sketch import Mover, Sketch

_MARGIN = 0.06  # Of the longest side of what is drawn.
_FLATTEST = 0.55  # A view's height over its width.

Colored = Sequence[tuple[Sketch, Mover, Any]]


@dataclass(frozen=True)
class Plane:
    """The world axes that run right and up in a view, and the limits of each, first to last."""

    axes: tuple[int, int]
    limits: tuple[tuple[float, float], tuple[float, float]]
    names: tuple[str, ...]  # Of the world's three axes.

    @property
    def aspect(self) -> float:
        width, height = np.abs(np.diff(self.limits)[:, 0])
        return float(height / width)


def _axis_names(sketches: Sequence[Sketch]) -> tuple[str, ...]:
    unit = "m" if all(sketch.is_in_metres for sketch in sketches) else "a.u."
    return tuple(f"{name} ({unit})" for name in ("x", "height", "z"))


def planes_of(sketches: Sequence[Sketch]) -> dict[str, Plane]:
    """The same for every scene, and turned the way the first one's camera looks."""
    movers = [mover for sketch in sketches for mover in sketch.movers]
    things = [e for sketch in sketches for e in sketch.still if not is_slab(e.id)]
    things += [end for mover in movers for end in (mover.first, mover.last)]
    parts = [thing.box.corners for thing in things] + [mover.centers for mover in movers]
    points = np.concatenate(parts or [np.zeros((1, 3))])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    low[1], margin = min(low[1], 0), max(_MARGIN * (high - low).max(), 0.05)
    low, high = low - margin, high + margin
    right = sketches[0].camera.world_from_camera[:, 0]

    def plane(across: int, upward: int, signs: tuple[float, float]) -> Plane:
        lack = max(_FLATTEST * (high - low)[across] - (high - low)[upward], 0)
        below = 0 if upward == 1 else lack / 2
        spans = (low[across], high[across]), (low[upward] - below, high[upward] + lack - below)
        first, second = (s if k >= 0 else s[::-1] for s, k in zip(spans, signs, strict=True))
        return Plane((across, upward), (first, second), _axis_names(sketches))

    # The world is left-handed: from above, +z is up when +x is right, and +x is down when +z is.
    across = 0 if abs(right[0]) >= abs(right[2]) - 1e-3 else 2
    travel = sum((np.nansum(np.abs(np.diff(m.centers, axis=0)), 0) for m in movers), np.zeros(3))
    along = 2 - across if travel[2 - across] > 2 * travel[across] else across
    return {
        "above": plane(across, 2 - across, (right[across], right[across] * (1 - across))),
        "side": plane(along, 1, (right[along], 1)),
    }


def own_color(entity: Entity) -> tuple[int, ...] | None:
    """That of its paint, or of a goal's label."""
    coded = tuple(GOAL_COLORS[entity.label - 1].tolist()) if entity.label < AGENT else None
    return entity.color or coded


def still_style(entity: Entity) -> dict[str, Any]:
    if entity.label < AGENT:
        return {"facecolor": np.array(own_color(entity)) / 255, "edgecolor": "0.15", "zorder": 3}
    if is_slab(entity.id):
        return {"facecolor": "0.93", "edgecolor": "0.7", "zorder": 0.5}
    if entity.label == OBSTACLE:
        shade = 0.1 if entity.transparent else 0.4
        return {"facecolor": to_rgba("0.5", shade), "edgecolor": "0.35", "zorder": 1}
    return {"facecolor": to_rgba("tan", 0.3), "edgecolor": "peru", "zorder": 1}


def _solid(axes: Axes, plane: Plane, entity: Entity, **style: Any) -> None:
    shape = entity.shape if entity.shape in SHAPES else "cube"
    points = entity.box.place(shape_points(shape, steps=64))
    hull = cv2.convexHull(points[:, plane.axes].astype(np.float32, order="C"))[:, 0]
    style.setdefault("linewidth", 0.6)
    axes.add_patch(Polygon(hull, **style))


def _line(axes: Axes, points: Array, visible: Array, color: Any) -> None:
    """Dotted where the thing is hidden."""
    if not visible.all():
        axes.plot(*points.T, ":", color=color, linewidth=1, zorder=4)
    axes.plot(*np.where(visible[:, None], points, np.nan).T, color=color, linewidth=1.3, zorder=4)


def draw_space(axes: Axes, plane: Plane, sketches: Sequence[Sketch], movers: Colored) -> None:
    """A mover is an outline where it starts, and filled where it ends."""
    still = {(e.label, e.center, e.size): e for sketch in sketches for e in sketch.still}
    for entity in still.values():
        _solid(axes, plane, entity, **still_style(entity))
    if plane.axes[1] == 1 and not any(is_slab(entity.id) for entity in still.values()):
        axes.axhline(0, color="0.35", linewidth=0.6, zorder=0)
    for _, mover, color in movers:
        _solid(axes, plane, mover.first, facecolor="none", edgecolor=color, linewidth=1, zorder=5)
        _solid(axes, plane, mover.last, facecolor=to_rgba(color, 0.8), edgecolor=color, zorder=5)
        _line(axes, mover.centers[:, plane.axes], mover.visible, color)
    across, upward = plane.axes
    axes.set(
        xlim=plane.limits[0],
        ylim=plane.limits[1],
        xlabel=plane.names[across],
        ylabel=plane.names[upward],
    )
    axes.set_aspect("equal")


def draw_times(stack: Sequence[Axes], everything: Sequence[Sketch], movers: Colored) -> None:
    """The centre's x, z and height, one above another, with limits that hold `everything`."""
    paths = [mover.centers for sketch in everything for mover in sketch.movers]
    points = np.concatenate(paths or [np.zeros((1, 3))])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    # A coordinate that hardly changes must not look as if it did.
    reach = 0.6 * np.maximum(high - low, max((high - low).max() / 8, 0.1))
    seconds = max(sketch.times[-1] for sketch in everything) or 1
    for axes, axis in zip(stack, (0, 2, 1), strict=True):
        for _, mover, color in movers:
            _line(axes, np.c_[mover.times, mover.centers[:, axis]], mover.visible, color)
        limits = (low + high)[axis] / 2 + np.array([-1, 1]) * reach[axis]
        axes.set(
            xlim=(0, seconds),
            ylim=limits,
            ylabel=_axis_names(everything)[axis].replace("t ", "t\n"),
        )
        axes.locator_params(axis="y", nbins=3)
        axes.tick_params(labelbottom=axis == 1)
    stack[-1].set_xlabel("time (s)")
