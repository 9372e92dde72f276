"""A run's log, and the plot of it."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path

from matplotlib.figure import Figure

from derender.io.atomic import atomic_path, write_text
from derender.io.files import read_text


class Curves:
    """Rows of figures by step, kept as JSON lines, with a PNG beside them."""

    def __init__(self, path: Path, up_to_step: int) -> None:
        """Rows after `up_to_step` were lost with the run that logged them, and are dropped."""
        self.path = path
        self.rows: list[dict[str, float]] = []
        for line in read_text(path).splitlines() if path.exists() else []:
            with contextlib.suppress(ValueError, LookupError, TypeError):
                if (row := json.loads(line))["step"] <= up_to_step:
                    self.rows.append(row)

    def add(self, step: int, figures: dict[str, float]) -> None:
        self.rows.append({"step": step} | {k: round(v, 5) for k, v in figures.items()})
        write_text(self.path, "".join(json.dumps(row) + "\n" for row in self.rows))

    def plot(self) -> None:
        figure = Figure((11, 4), layout="constrained")
        losses, scores = figure.subplots(1, 2)
        for name in sorted({name for row in self.rows for name in row} - {"step", "seconds"}):
            points = [(row["step"], row[name]) for row in self.rows if name in row]
            axes, style = (losses, "-") if name.startswith("loss") else (scores, "o-")
            axes.plot(*zip(*points, strict=True), style, label=name)
            axes.legend(fontsize="small")
        losses.set(title="Training", xlabel="step", yscale="log")
        scores.set(title="Validation", xlabel="step")
        with atomic_path(self.path.with_suffix(".png")) as pending:
            figure.savefig(pending)
