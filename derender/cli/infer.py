"""`derender infer`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from derender.cli.console import say
from derender.cli.measuring import Table, check_suffix, measuring
from derender.cli.options import Overwrite
from derender.cli.reasoning import check_picture
from derender.errors import InputError


def infer(
    inputs: Annotated[list[Path], Argument(help="State files, videos, or folders of either.")],
    out: Table = Path("inferences.csv"),
    familiarization: Annotated[
        list[Path] | None,
        Option(
            help="Earlier states or videos of the same agents, from which their rewards are "
            "learned."
        ),
    ] = None,
    plot: Annotated[Path | None, Option(help="Draw the inferences to a PNG, SVG or PDF.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Infer each agent's goal, beliefs and rewards in every frame, and whom it helps or hinders."""
    check_suffix("--out", out, ".csv")
    check_picture(plot)
    from derender.inference.api import inferred
    from derender.reasoning.inference import COLUMNS, Inference
    from derender.state.tabular import write_csv

    shown, drawn = familiarization or [], list[tuple[str, Inference]]()

    def rows() -> Iterator[dict[str, Any]]:
        for name, found in inferred(inputs, shown, seed):
            drawn.extend((name, each) for each in found if plot)
            yield from (row for each in found for row in each.rows(name))

    with measuring("infer", overwrite, inputs + shown, out, *filter(None, [plot])) as stream:
        if not (count := write_csv(stream, COLUMNS, rows())):
            raise InputError(inputs[0], "no input has a scene with both an agent and a goal")
        if plot:
            from derender.inference.plot import plot_inferences

            plot_inferences(plot, drawn)
    say(f"{out}: {count} rows")
