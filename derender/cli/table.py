"""`derender table`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from derender.cli.console import say
from derender.cli.measuring import check_suffix, measuring
from derender.cli.options import Overwrite


def table(
    states: Annotated[list[Path], Argument(help="State files, or folders of them.")],
    out: Annotated[Path, Option(help="The CSV file to write.")] = Path("table.csv"),
    overwrite: Overwrite = False,
) -> None:
    """Write many states as one CSV table, with a row for each entity in each frame."""
    check_suffix("--out", out, ".csv")
    from derender.state.folders import STUDY_COLUMNS, study_rows
    from derender.state.tabular import write_csv

    with measuring("table", overwrite, states, out) as stream:
        count = write_csv(stream, STUDY_COLUMNS, study_rows(states))
    say(f"{out}: {count} rows")
