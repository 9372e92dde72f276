"""The `derender` command. Each command imports what it needs only once it runs."""

from __future__ import annotations

import sys

import typer

from derender.cli import benchmark, evaluate, generate, surprise, train, video
from derender.cli.console import complain
from derender.errors import InputError

app = typer.Typer(
    help="Turn videos of agents, objects and obstacles into per-frame 3D state.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("video")(video.video)
app.command("evaluate")(evaluate.evaluate)
app.command("generate")(generate.generate)
app.command("train-maskrcnn")(train.train_maskrcnn)
app.command("train-head")(train.train_head)
app.command("surprise")(surprise.surprise)
app.command("benchmark")(benchmark.benchmark)
app.command("train-reasoner")(benchmark.train_reasoner)


def main(command: str = "") -> None:
    """Run the command line; a script in tools/ names its `command`."""
    try:
        app(
            list(surprise.spread_lists([command] * bool(command) + sys.argv[1:])),
            prog_name="derender",
        )
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(1)
    except ModuleNotFoundError as error:
        complain(f'{error.name} is not installed: run pip install ".[all]" in a clone')
        sys.exit(1)
