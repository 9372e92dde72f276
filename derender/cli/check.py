"""`derender check`."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar, say, warn
from derender.cli.options import Overwrite
from derender.errors import InputError


def check(
    states: Annotated[list[Path], Argument(help="The --out of `derender video`, or state files.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV instead of a table.")] = False,
    report: Annotated[
        Path | None,
        Option(help="Also write this HTML page, with the worst frames of the states marked check."),
    ] = None,
    videos: Annotated[
        Path | None,
        Option(
            exists=True,
            file_okay=False,
            help="The folder in which --report finds the videos, if they have moved.",
        ),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """List each state's verdict and findings, worst first. No ground truth is needed."""
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise BadParameter("the file's name must end in .html", param_hint="--report")
    if as_json and as_csv:
        raise BadParameter("choose --json or --csv", param_hint="--csv")
    if videos and not report:
        raise BadParameter("this option needs --report", param_hint="--videos")
    from derender.evaluation import verdicts
    from derender.state.overwriting import replacing
    from derender.state.tabular import write_csv

    failures: list[InputError] = []
    listed = verdicts.worst_first(states, failures.append)
    for error in failures:
        complain(error)
    if not listed:
        raise Exit(1)
    if as_json:
        print(json.dumps([entry.record() for entry in listed], indent=1))
    elif as_csv:
        write_csv(sys.stdout, verdicts.COLUMNS, (entry.row() for entry in listed))
    else:
        print(verdicts.format_verdicts(listed))
    if report:
        from derender.evaluation.check_report import write_check_report

        with replacing("check", overwrite, report, inputs=states), progress_bar() as bar:
            title = ", ".join(map(str, states))
            missing = write_check_report(report, title, listed, failures, videos, bar.track)
        if missing:
            warn(f"{report}: {missing} of its videos could not be shown; try --videos DIR")
    say(verdicts.tally(listed))
    raise Exit(int(bool(failures)))
