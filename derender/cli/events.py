"""`derender events` and `derender summary`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.cli.console import say
from derender.cli.measuring import States, Table, check_suffix, measuring
from derender.cli.options import Overwrite
from derender.measures.thresholds import Thresholds

Speed = Annotated[
    float, Option(help="The speed below which an entity is at rest, in entity sizes per second.")
]
Distance = Annotated[float, Option(help="The shortest move, in entity sizes.")]
Height = Annotated[
    float, Option(help="The least height that counts as being in the air, in entity sizes.")
]
Gap = Annotated[float, Option(help="The widest gap that counts as contact, in entity sizes.")]
Pause = Annotated[
    float, Option(help="The shortest break that ends a move or a contact, in seconds.")
]
Brief = Annotated[float, Option(help="The shortest hidden or air event, in seconds.")]


def events(
    states: States,
    out: Annotated[
        Path, Option(help="The TSV file to write. Its JSON sidecar goes beside it.")
    ] = Path("events.tsv"),
    speed: Speed = Thresholds.speed,
    distance: Distance = Thresholds.distance,
    height: Height = Thresholds.height,
    gap: Gap = Thresholds.gap,
    pause: Pause = Thresholds.pause,
    brief: Brief = Thresholds.brief,
    overwrite: Overwrite = False,
) -> None:
    """Write when things move, are in the air, touch, hide, appear and vanish, as BIDS events."""
    check_suffix("--out", out, ".tsv")
    limits = Thresholds(speed, distance, height, gap, pause, brief)
    from derender.io.atomic import write_text
    from derender.measures.events import event_rows
    from derender.measures.files import events_json, write_events
    from derender.measures.study import study_rows

    sidecar = out.with_suffix(".json")
    with measuring("events", overwrite, states, out, sidecar) as stream:
        count = write_events(stream, study_rows(states, partial(event_rows, limits=limits)))
        write_text(sidecar, events_json(limits))
    say(f"{out}: {count} events")


def summary(
    states: Annotated[list[Path] | None, Argument(help="State files, or folders of them.")] = None,
    out: Table = Path("summary.csv"),
    compare: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="A B", help="Compare two conditions, each a state or a folder."),
    ] = None,
    figure: Annotated[
        Path | None,
        Option(
            help="The comparison's figure: a .png, .svg or .pdf file. Default: a .png beside --out."
        ),
    ] = None,
    videos: Annotated[
        Path | None, Option(help="The video, or the folder of them, if they have been moved.")
    ] = None,
    speed: Speed = Thresholds.speed,
    distance: Distance = Thresholds.distance,
    height: Height = Thresholds.height,
    gap: Gap = Thresholds.gap,
    pause: Pause = Thresholds.pause,
    brief: Brief = Thresholds.brief,
    overwrite: Overwrite = False,
) -> None:
    """Write each entity's path, speeds and times in each scene, or compare two conditions."""
    check_suffix("--out", out, ".csv")
    if bool(states) == bool(compare) or (figure and not compare):
        raise BadParameter("give either STATES or --compare A B; --figure needs --compare")
    check_suffix("--figure", figure := figure or out.with_suffix(".png"), ".png", ".svg", ".pdf")
    limits = Thresholds(speed, distance, height, gap, pause, brief)
    from derender.measures.files import write_summary
    from derender.measures.study import study_summary

    if compare is None:
        with measuring("summary", overwrite, states or [], out) as stream:
            count = write_summary(stream, study_summary(states or (), limits, videos))
        say(f"{out}: {count} rows")
        return
    from derender.measures.comparison import COMPARE_COLUMNS, compared
    from derender.measures.figure import save_comparison
    from derender.state.tabular import write_csv

    with measuring(
        "summary", overwrite, [*compare, *filter(None, [videos])], out, figure
    ) as stream:
        comparison = compared(*(study_summary(side, limits, videos) for side in compare))
        count = write_csv(stream, COMPARE_COLUMNS, comparison.rows())
        save_comparison(figure, comparison, [str(side) for side in compare])
    say(f"{out}: {count} rows, drawn in {figure}")
