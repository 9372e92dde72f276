"""`derender evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from derender.cli.console import complain, progress_bar
from derender.errors import InputError


def evaluate(
    states: Annotated[Path, Argument(help="A state file, or the --out of `derender video`.")],
    truth: Annotated[Path, Argument(help="A true state file, or a folder in AGENT's layout.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Score states by 3D IoU over every visible true entity; a miss is 0."""
    from derender.evaluation.matching import score_video
    from derender.evaluation.pairs import aligned, find_pairs, load_truth
    from derender.evaluation.summary import format_summary, summarize
    from derender.state import load_state

    pairs = list(find_pairs(states, truth))
    if not any(state_path for state_path, _ in pairs):
        raise InputError(states, f"no state here matches a truth in {truth}")
    scores, failed = [], False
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
            if true is not None:
                scores.append(score_video(state, true))
    summary = summarize(scores)
    print(json.dumps(summary, indent=1) if as_json else format_summary(summary))
    raise Exit(int(failed))
