"""`derender evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar
from derender.cli.options import Overwrite
from derender.errors import InputError

if TYPE_CHECKING:
    from derender.state import VideoState


class _Pair(NamedTuple):
    name: str
    state: "VideoState | None"
    truth: "VideoState"
    state_path: Path | None
    truth_path: Path


def _pairs(states: Path, truth: Path, failures: list[InputError]) -> Iterator[_Pair]:
    """What cannot be read is complained of, and added to `failures`."""
    from derender.evaluation.pairs import aligned, find_pairs, load_truth
    from derender.state import load_state
    from derender.state.layout import STATE_NAME

    paths = list(find_pairs(states, truth))
    if not any(state_path for state_path, _ in paths):
        raise InputError(states, f"no state here matches a truth in {truth}")
    scored = False
    with progress_bar() as bar:
        for state_path, truth_path in bar.track(paths, description="Scoring"):
            true = state = None
            try:
                true = load_truth(truth_path)
                if state_path is None:
                    raise InputError(
                        truth_path, "this video has no state, so its entities count as missed"
                    )
                state = aligned(load_state(state_path), true, state_path)
            except InputError as error:
                complain(error)
                failures.append(error)
            name = truth_path.relative_to(truth).as_posix() if truth_path != truth else truth.name
            scored |= state is not None
            if true is not None:
                yield _Pair(
                    name.removesuffix(f"/{STATE_NAME}"), state, true, state_path, truth_path
                )
    if not scored:  # Figures of zero would look like a result.
        raise Exit(1)


def _in_place(pairs: Iterator[_Pair], report: Path | None, title: str) -> tuple[Any, str]:
    from derender.evaluation.matching import score_video
    from derender.evaluation.summary import format_summary, summarize
    from derender.evaluation.worst_frames import Suspect, suspects, worst_of
    from derender.viz.footage import find_footage

    scores = {}
    worst: list[Suspect] = []
    for name, state, true, state_path, truth_path in pairs:
        scores[name] = score_video(state, true)
        if report and state_path and state:
            footage = find_footage(truth_path, true) or find_footage(state_path, state)
            worst = worst_of(worst + suspects(name, scores[name], state, true, footage))
    summary = summarize(list(scores.values()))
    if report:
        from derender.evaluation.report import write_report

        write_report(report, title, scores, summary, worst)
    return summary, format_summary(summary)


def _aligned(pairs: Iterator[_Pair]) -> tuple[Any, str]:
    from derender.evaluation.alignment import format_aligned, score_aligned, summarize_aligned

    summary = summarize_aligned(
        {pair.name: score_aligned(pair.state, pair.truth) for pair in pairs}
    )
    return summary, format_aligned(summary)


def evaluate(
    states: Annotated[Path, Argument(help="A state file, or the --out of `derender video`.")],
    truth: Annotated[
        Path, Argument(help="A true state file, a folder in AGENT's layout, or another run.")
    ],
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    report: Annotated[
        Path | None, Option(help="Also write this HTML page: tables, plots and the worst frames.")
    ] = None,
    align: Annotated[
        bool,
        Option(
            "--align",
            help="Align each state to its truth by a rotation, scale and translation before "
            "scoring. Use this when the camera was estimated.",
        ),
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Score states against ground truth by 3D IoU. A missed entity counts as 0."""
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise BadParameter("the file's name must end in .html", param_hint="--report")
    if report and align:
        raise BadParameter("the report has no aligned figures; use --json", param_hint="--align")
    from derender.state.overwriting import replacing

    failures: list[InputError] = []
    pairs, title = _pairs(states, truth, failures), f"{states} against {truth}"
    with replacing("evaluate", overwrite, report, inputs=[states, truth]):
        summary, table = _aligned(pairs) if align else _in_place(pairs, report, title)
    print(json.dumps(summary, indent=1) if as_json else table)
    raise Exit(int(bool(failures)))
