"""`derender benchmark` and `derender train-reasoner`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option

from derender.cli.console import complain, progress_bar, say, warn
from derender.cli.options import Overwrite
from derender.cli.reasoning import AgentId, check_picture, show_trace, users_traceback

Seed = Annotated[int, Option(min=0, max=2**31 - 1)]
Limit = Annotated[int | None, Option(min=1, help="Train on at most this many trials.")]
Steps = Annotated[
    int | None,
    Option(min=1, help="ToMnet-G's training steps. The default depends on the number of trials."),
]
Minutes = Annotated[
    float | None, Option(min=0.01, help="Stop training ToMnet-G after this many minutes.")
]
Split = Literal[
    "leave-type-out", "leave-scenario-out", "single-type", "single-scenario", "basic-to-extended"
]
_MOST_NAMED = 5


def train_reasoner(
    data: Annotated[Path, Option(help="A folder in AGENT's layout, with a train set.")],
    out: Annotated[Path, Option(help="The file to write.")],
    model: Annotated[Literal["bipack", "tomnet"], Option()] = "bipack",
    limit: Limit = None,
    steps: Steps = None,
    minutes: Minutes = None,
    seed: Seed = 0,
    agent: AgentId = None,
    overwrite: Overwrite = False,
) -> None:
    """Fit BIPaCK's prior, or train ToMnet-G, on true states."""
    from derender.reasoning.inputs import training_example
    from derender.reasoning.training import some_of, train_model
    from derender.state.layout import find_trials
    from derender.state.overwriting import replacing

    with replacing("train-reasoner", overwrite, out, inputs=[data]), progress_bar() as bar:
        trials = some_of(find_trials(data, "train"), limit)
        reading = bar.track(trials, description="Reading")
        examples = [training_example(trial, agent) for trial in reading]
        task = bar.add_task("Training", total=1)

        def report(progress: float, loss: float) -> None:
            bar.update(task, completed=progress, description=f"Training: error {loss:.4f} m^2")

        train_model(model, examples, out, seed, steps, minutes, report)
    say(f"{out}: {model}, from {len(trials)} trials")


def _warn_of(doubted: list[Path]) -> None:
    for path in doubted[:_MOST_NAMED]:
        warn(f"{path}: this state is marked check, so a rating from it may be wrong")
    if len(doubted) > _MOST_NAMED:
        warn(f"{len(doubted)} states in all are marked check; `derender check` lists them")


def benchmark(
    data: Annotated[Path, Argument(help="A folder in AGENT's layout, with a test set.")],
    model: Annotated[
        list[str] | None,
        Option(
            help="bipack (the default), tomnet, popki, physics, a shortcut, or your FILE.py:NAME. "
            "May be repeated."
        ),
    ] = None,
    states: Annotated[
        Path | None,
        Option(
            help="Rate the derendered states in this folder (the --out of `derender video "
            "DATA`) instead of the true states."
        ),
    ] = None,
    weights: Annotated[Path | None, Option(help="A file made by train-reasoner.")] = None,
    split: Annotated[
        Split | None, Option(help="Train on parts of the train set, and test on the other parts.")
    ] = None,
    human: Annotated[
        Path | None, Option(help="A CSV with columns trial, video and rating.")
    ] = None,
    out: Annotated[
        Path, Option(help="The folder that stores ratings and models, so that a rerun can resume.")
    ] = Path("runs/benchmark"),
    csv: Annotated[
        Path | None,
        Option(help="The CSV file, with a row for each trial. Default: trials.csv in --out."),
    ] = None,
    plot: Annotated[
        Path | None,
        Option(help="Draw accuracy by type to a PNG, SVG or PDF. Default: accuracy.png in --out."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Rate and train again, and replace any --csv or --plot.")
    ] = False,
    reuse: Annotated[
        bool,
        Option(
            "--reuse", help="Reuse the stored ratings of your own model if its file is unchanged."
        ),
    ] = False,
    agent: AgentId = None,
    limit: Limit = None,
    steps: Steps = None,
    minutes: Minutes = None,
    seed: Seed = 0,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Measure reasoning models' accuracy and surprise margins, by trial type and scenario."""
    from derender.reasoning.models import FILES, canonical

    names = list(dict.fromkeys(map(canonical, model or ["bipack"])))
    if weights and (split or len(names) > 1):
        raise BadParameter(
            "needs exactly one --model, and cannot be used with --split", param_hint="--weights"
        )
    if split and not set(names) <= set(FILES):
        raise BadParameter("only bipack and tomnet can be trained", param_hint="--split")
    if overwrite and reuse:
        raise BadParameter("cannot be used with --overwrite", param_hint="--reuse")
    check_picture(plot)
    from derender.reasoning import reports
    from derender.reasoning.benchmark import Bench, Training, entrant, rate_trials, trained_entrants
    from derender.reasoning.human import read_people
    from derender.reasoning.scores import summarize
    from derender.reasoning.shortcuts import SHORTCUTS
    from derender.state.layout import find_trials
    from derender.state.overwriting import check_output, replacing

    trials, bench = find_trials(data, "test"), Bench(data, states, out, agent, overwrite, reuse)
    # A folder of an earlier release has no receipts, but its ratings show whose the files are.
    is_resumed = (out / "ratings.jsonl").exists() and not (csv or plot)
    csv, plot = csv or out / "trials.csv", plot or out / "accuracy.png"
    for path in (csv, plot):
        check_output("benchmark", path, overwrite or is_resumed, [human, weights])
    folders = [trial.folder.relative_to(data).as_posix() for trial in trials]
    people = read_people(human, folders) if human else None
    if people and people.skipped:
        say(f"{human}: skipped {people.skipped} blank or n/a rating{'s' * (people.skipped > 1)}")
    with users_traceback(), progress_bar() as bar:
        if split:
            training = Training(seed, limit, steps, minutes)
            entrants = trained_entrants(names, split, trials, training, bench)
        else:
            entrants = (entrant(name, weights, seed, trials) for name in names)
        field = list(bar.track(entrants, total=None, description="Preparing models"))
        baselines = (entrant(name, None, seed, trials) for name in SHORTCUTS if name not in names)
        field += [replace(own, baseline=True) for own in baselines]
        results = rate_trials(field, bar.track(trials, description="Rating"), bench)
    for message, trace in results.errors.items():
        show_trace(trace)
        complain(message)
    _warn_of(results.doubted)
    pairs, shortcuts = ({name: results.pairs[name] for name in own} for own in (names, SHORTCUTS))
    margins = people.margins if people else None
    summaries = {name: summarize(pairs[name], margins, shortcuts) for name in names}
    for summary in summaries.values() if people else ():
        summary["human"]["skipped"] = people and people.skipped
    print(json.dumps(summaries, indent=1) if as_json else reports.format_tables(summaries))
    with replacing("benchmark", overwrite or is_resumed, csv, plot, inputs=[human, weights]):
        reports.write_pairs(csv, pairs)
        reports.draw_accuracy(plot, summaries)
    say(f"wrote {csv} and {plot}")
    raise Exit(int(bool(results.errors)))
