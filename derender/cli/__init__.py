"""The `derender` command. Each command imports what it needs only once it runs."""

from __future__ import annotations

import glob
import io
import os
import sys

import typer

from derender.cli import (
    areas,
    benchmark,
    check,
    evaluate,
    events,
    export,
    generate,
    infer,
    plot,
    render,
    review,
    surprise,
    table,
    train,
    video,
    view,
)
from derender.cli.console import complain
from derender.errors import OUT_OF_MEMORY, InputError, is_out_of_memory

_IS_WINDOWS = sys.platform == "win32"

app = typer.Typer(
    help="Turn videos of agents, objects and obstacles into per-frame 3D state.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("video")(video.video)
app.command("review")(review.review)
app.command("check")(check.check)
app.command("table")(table.table)
app.command("plot")(plot.plot)
app.command("events")(events.events)
app.command("aoi")(areas.aoi)
app.command("gaze")(areas.gaze)
app.command("summary")(events.summary)
app.command("evaluate")(evaluate.evaluate)
app.command("view")(view.view)
app.command("generate")(generate.generate)
app.command("render")(render.render)
app.command("script")(render.script)
app.command("export-coco")(export.export_coco)
app.command("train-maskrcnn")(train.train_maskrcnn)
app.command("train-head")(train.train_head)
app.command("finetune")(train.finetune)
app.command("surprise")(surprise.surprise)
app.command("infer")(infer.infer)
app.command("benchmark")(benchmark.benchmark)
app.command("train-reasoner")(benchmark.train_reasoner)


def _expanded(word: str) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    is_literal = not _IS_WINDOWS or word.startswith("-") or os.path.exists(word)
    return [word] if is_literal else sorted(glob.glob(os.path.expanduser(word))) or [word]


def main(command: str = "") -> None:
    """Run the command line; a script in tools/ names its `command`."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # The same bytes on every platform.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    words = [command] * bool(command) + [own for word in sys.argv[1:] for own in _expanded(word)]
    try:
        app(list(surprise.spread_lists(words)), prog_name="derender")
    except (InputError, OSError) as error:
        complain(OUT_OF_MEMORY if is_out_of_memory(error) else error)
        sys.exit(1)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        complain(OUT_OF_MEMORY)
        sys.exit(1)
