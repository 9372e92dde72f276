"""`derender evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar
from derender.errors import InputError


def evaluate(
    states: Annotated[Path, Argument(help="A state file, or the --out of `derender video`.")],
    truth: Annotated[Path, Argument(help="A true state file, or a folder in AGENT's layout.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    report: Annotated[
        Path | None, Option(help="Also write this HTML page: tables, plots and the worst frames.")
    ] = None,
) -> None:
    """Score states by 3D IoU over every visible true entity; a miss is 0."""
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise BadParameter("the file's name must end in .html", param_hint="--report")
    from derender.evaluation.matching import score_video
    from derender.evaluation.pairs import aligned, find_pairs, load_truth
    from derender.evaluation.summary import format_summary, summarize
    from derender.evaluation.worst_frames import Suspect, suspects, worst_of
    from derender.state import load_state
    from derender.state.layout import STATE_NAME
    from derender.viz.footage import find_footage

    pairs = list(find_pairs(states, truth))
    if not any(state_path for state_path, _ in pairs):
        raise InputError(states, f"no state here matches a truth in {truth}")
    scores, failed = {}, False
    worst: list[Suspect] = []
    with progress_bar() as bar:
        for state_path, truth_path in bar.track(pairs, description="Scoring"):
            true = state = None
            try:
                true = load_truth(truth_path)
                if state_path is None:
                    raise InputError(truth_path, "no state for it; its entities count as missed")
                state = aligned(load_state(state_path), true, state_path)
            except InputError as error:
                complain(error)
                failed = True
            if true is None:
                continue
            name = truth_path.relative_to(truth).as_posix() if truth_path != truth else truth.name
            name = name.removesuffix(f"/{STATE_NAME}")
            scores[name] = score_video(state, true)
            if report and state_path and state:
                footage = find_footage(truth_path, true) or find_footage(state_path, state)
                worst = worst_of(worst + suspects(name, scores[name], state, true, footage))
    summary = summarize(list(scores.values()))
    print(json.dumps(summary, indent=1) if as_json else format_summary(summary))
    if report:
        from derender.evaluation.report import write_report

        write_report(report, f"{states} against {truth}", scores, summary, worst)
    raise Exit(int(failed))
