"""Ratings already made, so that a benchmark resumes."""

from __future__ import annotations

import contextlib
import json
import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from derender.errors import InputError
from derender.files import digest, read_text
from derender.reasoning.inputs import open_state
from derender.reasoning.rater import Model
from derender.resources import code_digest
from derender.state import VideoState


def checked(model: Model, name: str, shown: Sequence[VideoState], test: VideoState) -> float:
    """A model's rating, which must be a finite number."""
    try:
        rating = float(model(shown, test))
    except InputError:
        raise
    except Exception as error:
        raise InputError(name, f"the model failed: {error!r}") from error
    if not math.isfinite(rating):
        raise InputError(name, f"the model returned {rating}")
    return rating


class Ledger:
    """One line a pair, under a digest of the model and the states. A torn line is ignored."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, tuple[float, float]] = {}
        for line in read_text(path).splitlines() if path.exists() else []:
            with contextlib.suppress(ValueError, TypeError):
                key, expected, surprising = json.loads(line)
                self._known[key] = float(expected), float(surprising)

    def rater(self, paths: Sequence[Path]) -> Callable[[Model, str, str], tuple[float, float]]:
        """For one trial's files, the two test videos last: from a model, its name and its digest
        to its ratings of those. The files are read once, and only if needed."""
        content = digest(paths, code_digest())
        states = cache(lambda: [open_state(path) for path in paths])

        def rate(model: Model, name: str, identity: str) -> tuple[float, float]:
            if (key := f"{identity}:{content}") not in self._known:
                *shown, expected, surprising = states()
                pair = (
                    checked(model, name, shown, expected),
                    checked(model, name, shown, surprising),
                )
                self._known[key] = pair
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a") as stream:
                    stream.write("\n" + json.dumps([key, *pair]))
            return self._known[key]

        return rate
