"""`derender benchmark` and `derender train-reasoner`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar, say

Seed = Annotated[int, Option(min=0, max=2**31 - 1)]
Limit = Annotated[int | None, Option(min=1, help="Train on at most this many trials.")]
Steps = Annotated[int, Option(min=1, help="ToMnet-G's training steps.")]
Minutes = Annotated[float | None, Option(min=0.01, help="Stop ToMnet-G's training after this.")]
Split = Literal[
    "leave-type-out", "leave-scenario-out", "single-type", "single-scenario", "basic-to-extended"
]
_STEPS = 30_000


def train_reasoner(
    data: Annotated[Path, Option(help="A folder in AGENT's layout, with a train set.")],
    out: Annotated[Path, Option(help="The file to write.")],
    model: Annotated[Literal["bipack", "tomnet"], Option()] = "bipack",
    limit: Limit = None,
    steps: Steps = _STEPS,
    minutes: Minutes = None,
    seed: Seed = 0,
) -> None:
    """Fit BIPaCK's prior, or train ToMnet-G, on true states."""
    from derender.reasoning.inputs import training_example
    from derender.reasoning.training import some_of, train_model
    from derender.state.layout import find_trials

    trials = some_of(find_trials(data, "train"), limit)
    with progress_bar() as bar:
        examples = [training_example(trial) for trial in bar.track(trials, description="Reading")]
        task = bar.add_task("Training", total=1)

        def report(progress: float, loss: float) -> None:
            bar.update(task, completed=progress, description=f"Training: error {loss:.4f} m^2")

        train_model(model, examples, out, seed, steps, minutes, report)
    say(f"{out}: {model}, from {len(trials)} trials")


def benchmark(
    data: Annotated[Path, Argument(help="A folder in AGENT's layout, with a test set.")],
    model: Annotated[
        list[str] | None,
        Option(help="bipack (the default), tomnet, popki, or your FILE.py:NAME. May be repeated."),
    ] = None,
    states: Annotated[
        Path | None, Option(help="Rate these, the --out of `derender video DATA`, not true states.")
    ] = None,
    weights: Annotated[Path | None, Option(help="A file made by train-reasoner.")] = None,
    split: Annotated[
        Split | None, Option(help="Train on parts of the train set, and test on the other parts.")
    ] = None,
    human: Annotated[
        Path | None, Option(help="A CSV with columns trial, video and rating.")
    ] = None,
    out: Annotated[Path, Option(help="Keeps ratings and models, to resume.")] = Path(
        "runs/benchmark"
    ),
    limit: Limit = None,
    steps: Steps = _STEPS,
    minutes: Minutes = None,
    seed: Seed = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Accuracy and surprise margins of reasoning models, by trial type and scenario."""
    from derender.reasoning.models import FILES, canonical

    names = list(dict.fromkeys(map(canonical, model or ["bipack"])))
    if weights and (split or len(names) > 1):
        raise BadParameter("goes with one --model, and not with --split", param_hint="--weights")
    if split and not set(names) <= set(FILES):
        raise BadParameter("only bipack and tomnet can be trained", param_hint="--split")
    from derender.reasoning import benchmark as bench
    from derender.reasoning.human import human_margins
    from derender.reasoning.scores import format_summary, summarize
    from derender.state.layout import find_trials

    trials = find_trials(data, "test")
    folders = [trial.folder.relative_to(data).as_posix() for trial in trials]
    people = human_margins(human, folders) if human else None
    with progress_bar() as bar:
        if split:
            training = bench.Training(seed, limit, steps, minutes)
            entrants = bench.trained_entrants(names, split, data, trials, training, out)
        else:
            entrants = (bench.entrant(name, weights, seed, trials) for name in names)
        field = list(bar.track(entrants, total=None, description="Preparing models"))
        rated = bar.track(trials, description="Rating")
        pairs, errors = bench.rate_trials(field, rated, data, states, out)
    for error in errors:
        complain(error)
    summaries = {name: summarize(pairs[name], people) for name in names}
    tables = "\n\n".join(format_summary(name, summary) for name, summary in summaries.items())
    print(json.dumps(summaries, indent=1) if as_json else tables)
    raise Exit(int(bool(errors)))
