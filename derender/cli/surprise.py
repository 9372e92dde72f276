"""`derender surprise`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from derender.cli.console import say, warn
from derender.cli.options import Overwrite
from derender.cli.reasoning import AgentId, check_picture, users_traceback
from derender.errors import InputError

if TYPE_CHECKING:
    from derender.reasoning.minds import Rating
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


def _open(paths: Sequence[Path], agent: str | None, of_agent: bool) -> dict[Path, "VideoState"]:
    """States first, so that one that cannot be read is refused before any video is derendered."""
    from derender.pipeline.on_demand import derender_videos
    from derender.reasoning.inputs import doubt, for_model, read_episodes
    from derender.state import load_state
    from derender.state.layout import is_state

    paths = list(dict.fromkeys(paths))
    states = {path: load_state(path) for path in paths if is_state(path)}
    videos = [path for path in paths if path not in states]
    states |= zip(videos, derender_videos(videos, warn), strict=True)
    states = dict(zip(paths, for_model([states[path] for path in paths], agent), strict=True))
    if of_agent:
        read_episodes([*states.values()], paths)
    for path, state in states.items():
        if why := doubt(state, path):
            warn(f"{path}: its state is {why}, so a rating from it may be wrong")
    return states


def _row(name: str, rating: "Rating") -> dict[str, Any]:
    more = {
        "out_of_scope": rating.out_of_scope,
        "notes": rating.notes,
        "violation": rating.violation and asdict(rating.violation),
        "timeline": rating.timeline is not None and (rating.timeline.round(4) + 0.0).tolist(),
    }
    return {"test": name, "surprise": rating.surprise} | {k: v for k, v in more.items() if v}


def _line(name: str, rating: "Rating") -> str:
    from derender.io.tables import printable

    line = f"{rating.surprise:10.3f}  {name}"
    if worst := rating.violation:
        line += f"  ({worst.kind}: {printable(worst.entity)}, frame {worst.frame})"
    return line + f"  (out of scope: {rating.out_of_scope})" * bool(rating.out_of_scope)


def surprise(
    test: Annotated[list[str], Option(metavar="PATH", help="One or more state files or videos.")],
    familiarization: Annotated[
        list[Path] | None,
        Option(help="One or more state files or videos. Default: each test's earlier scenes."),
    ] = None,
    model: Annotated[
        str, Option(help="bipack, tomnet, popki, physics, a shortcut, or your FILE.py:NAME.")
    ] = "bipack",
    weights: Annotated[Path | None, Option(help="A file made by train-reasoner.")] = None,
    agent: AgentId = None,
    seed: Annotated[int, Option(min=0)] = 0,
    plot: Annotated[Path | None, Option(help="Draw the prediction to a PNG, SVG or PDF.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Rate how surprising each test video is, after any familiarization videos.

    A file with several scenes counts as that many videos. Of a test's scenes, the last is rated.
    """
    check_picture(plot)
    from derender.reasoning import load_model
    from derender.reasoning.inputs import doubt
    from derender.reasoning.rater import Rater, rated
    from derender.reasoning.scenes import scenes_of

    with users_traceback():
        rater = load_model(model, weights, seed)
    states = _open(
        [*(familiarization := familiarization or []), *map(Path, test)],
        agent,
        isinstance(rater, Rater),
    )
    shown, ratings, rows = [states[path] for path in familiarization], [], []
    for name in test:
        if (count := len(scenes_of(state := states[Path(name)]))) > 1:
            say(f"{name}: scene {count} is rated, with the {count - 1} before as familiarization")
        elif not shown and isinstance(rater, Rater):
            raise InputError(name, "it has only one scene, so --familiarization is needed")
        with users_traceback(name):
            ratings.append(rated(rater, model, shown, state))
        rows.append(_row(name, ratings[-1]))
        for note in ratings[-1].notes:
            warn(f"{name}: {note}")
        if why := ratings[-1].out_of_scope:
            warn(f"{name}: out of {model}'s scope: {why}")
        if doubted := [str(p) for p in (*familiarization, Path(name)) if doubt(states[p], p)]:
            rows[-1]["check"] = doubted
    if plot:
        from derender.reasoning.plot import plot_ratings
        from derender.state.overwriting import replacing

        named = (
            [(str(path), states[Path(path)]) for path in own] for own in (familiarization, test)
        )
        with replacing("surprise", overwrite, plot, inputs=[*states, weights]):
            plot_ratings(plot, next(named), next(named), ratings)
    lines = map(_line, test, ratings)
    print(json.dumps(rows) if as_json else "\n".join(lines))
