"""`derender aoi` and `derender gaze`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.cli.console import say
from derender.cli.measuring import States, Table, check_suffix, measuring, numbers, writing
from derender.cli.options import Overwrite

Margin = Annotated[float, Option(help="Enlarge each area by this many screen pixels.")]
Screen = Annotated[
    str | None,
    Option(
        metavar="WIDTHxHEIGHT",
        help="The screen's resolution. Without --at, the video is assumed to be centred "
        "and scaled to fit.",
    ),
]
At = Annotated[
    str | None,
    Option(
        metavar="LEFT,TOP[,WIDTH,HEIGHT]", help="The video's position on the screen, in pixels."
    ),
]


def _column(what: str) -> object:
    return Option(metavar="COLUMN", help=f"The column of {what}.")


def aoi(
    states: States,
    out: Table = Path("aoi.csv"),
    margin: Margin = 0,
    screen: Screen = None,
    at: At = None,
    overwrite: Overwrite = False,
) -> None:
    """Write areas of interest: each entity's visible polygon, box and area in each frame."""
    check_suffix("--out", out, ".csv")
    from derender.measures.areas import Display, aoi_rows
    from derender.measures.files import write_areas
    from derender.measures.study import study_rows

    display = Display(numbers("--screen", screen), numbers("--at", at), margin)
    with measuring("aoi", overwrite, states, out) as stream:
        count = write_areas(stream, study_rows(states, partial(aoi_rows, display=display)))
    say(f"{out}: {count} rows")


def gaze(
    state: Annotated[Path, Argument(help="A state file or, with --video, a folder of states.")],
    samples: Annotated[
        list[Path], Argument(help="Files exported by an eye-tracker, or folders of them.")
    ],
    out: Annotated[Path, Option(help="The CSV file for the samples.")] = Path("gaze.csv"),
    dwell: Annotated[
        Path | None, Option(help="The CSV file for the dwell times. By default, OUT_dwell.csv.")
    ] = None,
    time: Annotated[str | None, _column("each sample's time")] = None,
    x: Annotated[str | None, _column("its x")] = None,
    y: Annotated[str | None, _column("its y")] = None,
    valid: Annotated[str | None, _column("each sample's validity or confidence")] = None,
    video: Annotated[str | None, _column("the name of the video that was shown")] = None,
    trial: Annotated[list[str] | None, _column("the trial or participant. May be repeated")] = None,
    keep: Annotated[
        list[str] | None, _column("a variable to copy to the output, such as age. May be repeated")
    ] = None,
    start: Annotated[
        str | None,
        Option(
            help="When the video began: a time, a column name, or `first` for each trial's "
            "first sample.",
            show_default="the export's marker, or else 0",
        ),
    ] = None,
    unit: Annotated[
        str | None, Option(metavar="s|ms|us|ns", help="The unit of the time column.")
    ] = None,
    decimal: Annotated[str | None, Option(metavar=".|,", help="The decimal mark.")] = None,
    fractions: Annotated[
        bool, Option("--fractions", help="Short for --coordinates fractions.")
    ] = False,
    coordinates: Annotated[
        str | None,
        Option(
            help="The unit of x and y: pixels, fractions (of the screen), or PsychoPy's norm "
            "or height."
        ),
    ] = None,
    origin: Annotated[
        str | None,
        Option(
            help="The origin of x and y: top-left (y points down), or bottom-left or center "
            "(y points up)."
        ),
    ] = None,
    bins: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Report dwell times in time bins of this length."),
    ] = None,
    lock: Annotated[
        str | None,
        Option(
            metavar="EVENT", help="Align the bins to the first event of this type, such as contact."
        ),
    ] = None,
    margin: Margin = 0,
    screen: Screen = None,
    at: At = None,
    overwrite: Overwrite = False,
) -> None:
    """Map gaze samples to entities, and compute each entity's dwell time and first look."""
    check_suffix("--out", out, ".csv")
    check_suffix("--dwell", dwell := dwell or out.with_stem(f"{out.stem}_dwell"), ".csv")
    if dwell.resolve() == out.resolve():
        raise BadParameter("it must differ from --out", param_hint="--dwell")
    from derender.measures.areas import Display
    from derender.measures.dwell import Bins
    from derender.measures.files import write_gaze
    from derender.measures.tracker import Tracker
    from derender.measures.viewings import Viewings, recordings

    zero: float | str | None = start
    with suppress(ValueError):
        zero = float(start or "")
    columns = time, x, y, valid, video, tuple(trial or ()), tuple(keep or ())
    tracker = Tracker(*columns, zero, unit, decimal, fractions, coordinates, origin)
    binning = Bins(bins, lock)
    display = Display(numbers("--screen", screen), numbers("--at", at), margin)
    inputs = [state, *(path for path, _ in recordings(samples))]
    with measuring("gaze", overwrite, inputs, out, dwell) as stream, writing(dwell) as totals:
        counts = write_gaze(stream, totals, Viewings(state, samples, tracker, display, binning))
    told = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    say(f"{out}: {counts.total()} samples ({told}); dwell times in {dwell}")
