"""Fitting a built-in model, and the subsets of trials that test how it generalizes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from derender.errors import InputError, needs_extra
from derender.reasoning.rater import Example
from derender.state.layout import Trial


def train_model(
    name: str,
    examples: Sequence[Example],
    out: Path,
    seed: int,
    steps: int | None,
    minutes: float | None,
    report: Callable[[float, float], None] = lambda *_: None,
) -> None:
    """`steps` and `minutes` bound ToMnet-G; BIPaCK's prior needs neither."""
    if name == "bipack":
        from derender.reasoning.bipack import BIPaCK

        BIPaCK.train(examples, seed).save(out)
    else:
        with needs_extra("torch", "ToMnet-G"):
            from derender.reasoning.tomnet import ToMnetG

        ToMnetG.train(examples, seed, steps, minutes, report).save(out)


def some_of(trials: Sequence[Trial], limit: int | None) -> list[Trial]:
    """At most `limit` trials, evenly through the types."""
    rows = np.linspace(0, len(trials) - 1, min(limit or len(trials), len(trials)))
    return [trials[row] for row in rows.round().astype(int)]


@dataclass(frozen=True)
class Fold:
    name: str
    train: list[Trial]
    test: list[Trial]


def folds(split: str, train: Sequence[Trial], test: Sequence[Trial], root: Path) -> list[Fold]:
    """A model is never tested on what it was trained on."""

    def group(trial: Trial) -> str:
        if split == "basic-to-extended":
            return "basic" if trial.basic else "extended"
        return trial.type if "type" in split else trial.type.split(".")[0]

    made, alone = [], not split.startswith("leave")
    for name in ["basic"] if split == "basic-to-extended" else sorted(set(map(group, train))):
        own = [trial for trial in train if (group(trial) == name) == alone]
        others = [trial for trial in test if (group(trial) == name) != alone]
        made += [Fold(f"{split}-{name}", own, others)] * bool(own and others)
    if not made:
        raise InputError(root, f"it has too few kinds of trial for {split}")
    return made
