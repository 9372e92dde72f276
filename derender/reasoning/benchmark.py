"""Rating every test pair of a dataset with some models."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

from derender.errors import InputError
from derender.io.files import digest
from derender.io.resources import CHECKPOINTS, code_digest
from derender.reasoning.inputs import doubt, open_state, read_episodes, training_example
from derender.reasoning.ledger import Ledger
from derender.reasoning.models import FILES, load_model
from derender.reasoning.rater import Rater, rated
from derender.reasoning.scenes import check_named
from derender.reasoning.scores import Pair
from derender.reasoning.training import folds, some_of, train_model
from derender.reasoning.users import Model, ModelError
from derender.state import VideoState
from derender.state.layout import Trial, find_trials


@dataclass(frozen=True)
class Entrant:
    name: str
    model: Model
    identity: str  # Changes with its own file, but not with what a user's model imports.
    trials: set[Trial]  # Those that it is tested on.
    fold: str = ""
    baseline: bool = (
        False  # It is only there to compare with, so a pair it cannot rate is no error.
    )


@dataclass(frozen=True)
class Training:
    seed: int
    limit: int | None
    steps: int | None
    minutes: float | None


@dataclass(frozen=True)
class Bench:
    data: Path
    states: Path | None  # Derendered ones, to rate in place of the dataset's.
    out: Path
    agent: str | None = None
    overwrite: bool = False  # Reuse nothing in `out`.
    reuse: bool = False  # Reuse the ratings of users' models too.


@dataclass
class Results:
    pairs: dict[str, list[Pair]]  # By model.
    #: Each message, with its model's traceback if that is the first of its kind.
    errors: dict[str, str] = field(default_factory=dict)
    doubted: list[Path] = field(default_factory=list)  # The states that are marked `check`.


def entrant(
    name: str, weights: Path | None, seed: int, trials: Iterable[Trial], fold: str = ""
) -> Entrant:
    model = load_model(name, weights, seed)
    files = [weights or CHECKPOINTS / FILES[name]] if name in FILES else []
    if (source := name.rpartition(":")[0]).endswith(".py"):
        files.append(Path(source))
    with contextlib.suppress(TypeError, OSError):
        files.append(Path(inspect.getfile(model if inspect.isfunction(model) else type(model))))
    return Entrant(name, model, digest(files, f"{name} {seed}"), set(trials), fold)


def trained_entrants(
    names: Sequence[str], split: str, test: Sequence[Trial], training: Training, bench: Bench
) -> Iterator[Entrant]:
    """A model for each fold of a generalization split. One already in `out` is reused."""
    example = cache(partial(training_example, agent=bench.agent))
    content = cache(lambda trial: digest(_paths(trial, bench.data, None)[:-1]))
    train = some_of(find_trials(bench.data, "train"), training.limit)
    for fold in folds(split, train, test, bench.data):
        made_from = digest(
            (), repr((training, bench.agent, code_digest(), *map(content, fold.train)))
        )
        for name in names:
            path = bench.out / f"{fold.name}.{made_from}.{FILES[name]}"
            if bench.overwrite or not path.exists():
                examples = [example(trial) for trial in fold.train]
                train_model(name, examples, path, training.seed, training.steps, training.minutes)
            yield entrant(name, path, training.seed, fold.test, fold.name)


def _paths(trial: Trial, data: Path, states: Path | None) -> list[Path]:
    clips = [*trial.familiarization, trial.expected, trial.surprising]
    return [clip.state_path if states is None else clip.derendered(data, states) for clip in clips]


class _Files:
    """One trial's states, the two test videos last. They are read once, and only if needed."""

    def __init__(self, trial: Trial, bench: Bench) -> None:
        self.paths, self._agent = _paths(trial, bench.data, bench.states), bench.agent
        self.content = digest(self.paths, f"{code_digest()} {bench.agent}")

    @cached_property
    def _states(self) -> list[VideoState]:
        check_named(states := [open_state(path, self._agent) for path in self.paths], self._agent)
        return states

    def doubts(self) -> list[float]:
        return [float(doubt(state) is not None) for state in self._states]

    def ratings(self, own: Entrant) -> list[float]:
        """Of the expected test and the surprising one; and 1 if either is out of its scope."""
        *shown, expected, surprising = self._states
        if isinstance(own.model, Rater):
            for state, path in zip(self._states, self.paths, strict=True):
                read_episodes(state, path)
        ratings = [rated(own.model, own.name, shown, test) for test in (expected, surprising)]
        return [*(r.surprise for r in ratings), float(any(r.out_of_scope for r in ratings))]


def rate_trials(entrants: Sequence[Entrant], trials: Iterable[Trial], bench: Bench) -> Results:
    """A pair that cannot be rated has no ratings, and so counts as wrong."""
    ledger = Ledger(bench.out / "ratings.jsonl")
    results = Results({own.name: [] for own in entrants})
    for trial in trials:
        folder = trial.folder.relative_to(bench.data).as_posix()
        tested, doubted = [own for own in entrants if trial in own.trials], []
        made: dict[str, dict[str, tuple[float, float]]] = {own.name: {} for own in tested}
        beyond: set[str] = set()
        try:
            files = _Files(trial, bench)
            marks = ledger.numbers(f"check:{files.content}", files.doubts, not bench.overwrite)
            doubted = [path for path, mark in zip(files.paths, marks, strict=True) if mark]
        except InputError as error:
            results.errors[str(error)], tested = "", []
        for own in tested:
            reuse = not bench.overwrite and (bench.reuse or ":" not in own.name)
            key = f"{own.identity}:{files.content}"
            try:
                expected, surprising, past = ledger.numbers(key, partial(files.ratings, own), reuse)
                made[own.name][own.fold] = expected, surprising
                beyond |= {own.name} if past else set()
            except InputError as error:
                if own.baseline:
                    continue
                trace = error.trace if isinstance(error, ModelError) else ""
                results.errors[f"{folder}: {error}"] = trace * (
                    trace not in results.errors.values()
                )
        results.doubted += doubted
        for name, by_fold in made.items():
            pair = Pair(
                folder, trial.type, [*by_fold.values()], [*by_fold], bool(doubted), name in beyond
            )
            results.pairs[name].append(pair)
    return results
