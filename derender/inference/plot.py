"""A figure of what was inferred, with a row for each agent of each scene."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.tables import printable
from derender.reasoning.inference import Inference
from derender.viz.style import save_styled

MOST_ROWS = 24
_TITLES = {
    "goal": "P(goal)",
    "sees": "sees",
    "knows": "P(knows)",
    "error": "believed to true place (m)",
    "reward": "reward",
    "favor": "P(helps) - P(hinders)",
}
_RANGES = {"reward": (0, 100), "favor": (-1.05, 1.05), "error": (-0.05, None)}
_LINES = "-", "--", ":", "-."


def _series(inference: Inference) -> dict[str, dict[str, Array]]:
    """Its values, with the error of each belief and the balance of helping and hindering."""
    values, errors = inference.values, {}
    centers = [{each.id: each.center for each in frame.entities} for frame in inference.frames]
    for goal in values["goal"]:
        believed = np.column_stack([values[f"believed_{axis}"][goal] for axis in "xyz"])
        true = [own.get(goal, (np.nan,) * 3) for own in centers]
        errors[goal] = np.linalg.norm(believed - true, axis=1)
    favors = {
        other: own - values["hinders"][other] for other, own in values.get("helps", {}).items()
    }
    return values | {"error": errors, "favor": favors}


def _draw_row(row: Sequence[Axes], name: str, inference: Inference) -> None:
    series, times = _series(inference), [frame.time for frame in inference.frames]
    colors = {each.id: each.color for frame in inference.frames for each in frame.entities}
    for axes, (quantity, title) in zip(row, _TITLES.items(), strict=False):
        for number, (about, values) in enumerate(series[quantity].items()):
            color = tuple(np.divide(rgb, 300)) if (rgb := colors.get(about)) else None
            style = _LINES[number % len(_LINES)]
            axes.plot(times, values, style, color=color, label=" " + printable(about))
        axes.set(title=title, xlabel="time (s)", ylim=_RANGES.get(quantity, (-0.05, 1.05)))
        if quantity == "error":
            axes.set_ylim(top=max(axes.get_ylim()[1], 0.5))
        axes.set_visible(bool(series[quantity]))
    row[0].legend(fontsize="small")
    row[0].set_ylabel(
        printable(inference.agent) + f"\n{printable(name)[-28:]}, scene {inference.scene}"
    )


def plot_inferences(path: Path, named: Sequence[tuple[str, Inference]]) -> None:
    """`named` has the name of each inference's state."""
    if len(named) > MOST_ROWS:
        cause = f"it would have {len(named)} rows, and the limit is {MOST_ROWS}; plot fewer inputs"
        raise InputError(path, cause)

    def draw() -> Figure:
        columns = len(_TITLES) - all("helps" not in own.values for _, own in named)
        figure = Figure((2.9 * columns, 2.5 * len(named)), layout="constrained")
        rows = figure.subplots(len(named), columns, squeeze=False)
        for row, (name, inference) in zip(rows, named, strict=True):
            _draw_row(row, name, inference)
        return figure

    names = (name + own.agent + "".join(own.values["goal"]) for name, own in named)
    save_styled(path, draw, "".join(names))
