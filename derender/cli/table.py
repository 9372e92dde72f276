"""`derender table`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.cli.console import say
from derender.cli.options import Overwrite


def table(
    states: Annotated[list[Path], Argument(help="State files, or folders of them.")],
    out: Annotated[Path, Option(help="The CSV file to write.")] = Path("table.csv"),
    overwrite: Overwrite = False,
) -> None:
    """Write many states as one CSV table, with a row for each entity in each frame."""
    if out.suffix.lower() != ".csv":
        raise BadParameter("the file's name must end in .csv", param_hint="--out")
    from derender.io.atomic import atomic_path
    from derender.io.receipts import replacing
    from derender.state.folders import STUDY_COLUMNS, study_rows
    from derender.state.tabular import write_csv

    with (
        replacing("table", overwrite, out),
        atomic_path(out) as pending,
        pending.open("w", encoding="utf-8", newline="") as stream,
    ):
        count = write_csv(stream, STUDY_COLUMNS, study_rows(states))
    say(f"{out}: {count} rows")
