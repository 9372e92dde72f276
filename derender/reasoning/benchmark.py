"""Rating every test pair of a dataset with some models."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from derender.errors import InputError
from derender.files import digest
from derender.reasoning.inputs import training_example
from derender.reasoning.ledger import Ledger
from derender.reasoning.models import FILES, load_model
from derender.reasoning.rater import Model
from derender.reasoning.scores import Pair
from derender.reasoning.training import folds, some_of, train_model
from derender.resources import CHECKPOINTS
from derender.state.layout import Trial, find_trials


@dataclass(frozen=True)
class Entrant:
    name: str
    model: Model
    identity: str  # Changes when its ratings might.
    trials: set[Trial]  # Those that it is tested on.


@dataclass(frozen=True)
class Training:
    seed: int
    limit: int | None
    steps: int
    minutes: float | None


def entrant(name: str, weights: Path | None, seed: int, trials: Iterable[Trial]) -> Entrant:
    model = load_model(name, weights, seed)
    files = [weights or CHECKPOINTS / FILES[name]] if name in FILES else []
    if (source := name.rpartition(":")[0]).endswith(".py"):
        files.append(Path(source))
    with contextlib.suppress(TypeError, OSError):
        files.append(Path(inspect.getfile(model if inspect.isfunction(model) else type(model))))
    return Entrant(name, model, digest(files, f"{name} {seed}"), set(trials))


def trained_entrants(
    names: Sequence[str],
    split: str,
    data: Path,
    test: Sequence[Trial],
    training: Training,
    out: Path,
) -> Iterator[Entrant]:
    """A model for each fold of a generalization split. One already in `out` is reused."""
    example = cache(training_example)
    for fold in folds(split, some_of(find_trials(data, "train"), training.limit), test, data):
        clips = [clip for trial in fold.train for clip in (*trial.familiarization, trial.expected)]
        made_from = digest((clip.state_path for clip in clips), repr(training))
        for name in names:
            path = out / f"{fold.name}.{made_from}.{FILES[name]}"
            if not path.exists():
                examples = [example(trial) for trial in fold.train]
                train_model(name, examples, path, training.seed, training.steps, training.minutes)
            yield entrant(name, path, training.seed, fold.test)


def _state_paths(trial: Trial, data: Path, states: Path | None) -> list[Path]:
    clips = [*trial.familiarization, trial.expected, trial.surprising]
    return [clip.state_path if states is None else clip.derendered(data, states) for clip in clips]


def rate_trials(
    entrants: Sequence[Entrant], trials: Iterable[Trial], data: Path, states: Path | None, out: Path
) -> tuple[dict[str, list[Pair]], list[str]]:
    """Pairs by model name, and what went wrong. A pair that cannot be rated counts as wrong."""
    ledger = Ledger(out / "ratings.jsonl")
    errors: dict[str, None] = {}
    pairs: dict[str, list[Pair]] = {own.name: [] for own in entrants}
    for trial in trials:
        rate, folder = None, trial.folder.relative_to(data).as_posix()
        tested = [own for own in entrants if trial in own.trials]
        made = {own.name: Pair(folder, trial.type, []) for own in tested}
        for own in tested:
            try:
                rate = rate or ledger.rater(_state_paths(trial, data, states))
                made[own.name].ratings.append(rate(own.model, own.name, own.identity))
            except InputError as error:
                errors[str(error)] = None
        for name, pair in made.items():
            pairs[name].append(pair)
    return pairs, list(errors)
