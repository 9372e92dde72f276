"""`derender surprise`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from derender.cli.inputs import derender_video, is_state

if TYPE_CHECKING:
    from derender.state import VideoState

_LISTS = ("--familiarization", "--test")


def spread_lists(arguments: Sequence[str]) -> Iterator[str]:
    """Repeat a flag before each of its values, since the parser takes one at a time."""
    flag, fresh = None, False
    for argument in arguments:
        if argument.startswith("-"):
            flag, fresh = argument if argument in _LISTS else None, True
        elif flag and not fresh:
            yield flag
        else:
            fresh = False
        yield argument


def _open(path: Path) -> "VideoState":
    from derender.reasoning.inputs import for_model, open_state

    return open_state(path) if is_state(path) else for_model(derender_video(path), path)


def surprise(
    familiarization: Annotated[list[Path], Option(help="One or more state files or videos.")],
    test: Annotated[list[str], Option(metavar="PATH", help="One or more state files or videos.")],
    model: Annotated[str, Option(help="bipack, tomnet, popki, or your FILE.py:NAME.")] = "bipack",
    weights: Annotated[Path | None, Option(help="A file made by train-reasoner.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    plot: Annotated[Path | None, Option(help="Draw the prediction to a PNG, SVG or PDF.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Rate how surprising each test video is, after the familiarization videos."""
    if plot and (":" in model or plot.suffix.lower() not in (".png", ".svg", ".pdf")):
        raise BadParameter("needs a built-in model and a .png, .svg or .pdf", param_hint="--plot")
    from derender.reasoning import load_model
    from derender.reasoning.episode import episode_of
    from derender.reasoning.ledger import checked
    from derender.reasoning.rater import Rater

    rater = load_model(model, weights, seed)
    shown, tests = [_open(path) for path in familiarization], [_open(Path(name)) for name in test]
    if plot and isinstance(rater, Rater):
        from derender.reasoning.plot import plot_ratings

        ratings = [rater.explain(shown, state) for state in tests]
        plot_ratings(plot, [episode_of(state) for state in tests], ratings)
        values = [rating.surprise for rating in ratings]
    else:
        values = [checked(rater, model, shown, state) for state in tests]
    rows = list(zip(test, values, strict=True))
    if as_json:
        print(json.dumps([{"test": name, "surprise": value} for name, value in rows]))
    else:
        print("\n".join(f"{value:10.3f}  {name}" for name, value in rows))
