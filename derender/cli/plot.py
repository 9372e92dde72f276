"""`derender plot`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from derender.cli.console import say, warn
from derender.cli.options import Overwrite


class View(StrEnum):
    above = "above"
    side = "side"
    time = "time"


def plot(
    states: Annotated[list[Path], Argument(help="State files, or folders of them.")],
    out: Annotated[Path, Option(help="The figure: a .png, .svg or .pdf file.")] = Path("plot.png"),
    view: Annotated[list[View] | None, Option(help="Draw only this view. May be repeated.")] = None,
    scene: Annotated[
        list[int] | None,
        Option(min=1, help="Draw only this scene, counting from 1. May be repeated."),
    ] = None,
    together: Annotated[
        bool, Option("--together", help="Draw all scenes on the same axes, to compare their paths.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Draw a still figure: each scene from above, from the side, and its paths over time."""
    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise BadParameter("the file's name must end in .png, .svg or .pdf", param_hint="--out")
    from derender.state.folders import read_states, verdict_of
    from derender.state.load import load_state
    from derender.state.overwriting import replacing
    from derender.viz.figure import save_figure
    from derender.viz.sketch import check_count, sketches_of

    sketches = []
    for file, state in read_states(states, load_state):
        sketches += sketches_of(file, state, scene or ())
        check_count(file, sketches)
        if verdict_of(state, file.path) == "check":
            warn(f"{file.path}: this state is marked check; see `derender check`")
    if not sketches:
        raise BadParameter("no state has such a scene", param_hint="--scene")
    # A flat animation has only the view that it was drawn in.
    worlds = {sketch.world for sketch in sketches}
    usual = [each for each in View if each in (*worlds, View.time) or not worlds <= {*View}]
    with replacing("plot", overwrite, out, inputs=states):
        missing = save_figure(out, sketches, list(dict.fromkeys(view or usual)), together)
    if missing:
        warn(f"{out}: no installed font has {missing[:20]}; install one, such as Noto")
    say(f"{out}: {len(sketches)} scene{'s' * (len(sketches) > 1)}")
