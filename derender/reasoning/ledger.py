"""Ratings already made, so that a benchmark resumes."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from pathlib import Path

from derender.io.files import read_text


class Ledger:
    """A line of numbers under each key. A torn line is ignored, and a later line wins."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: dict[str, list[float]] = {}
        for line in read_text(path).splitlines() if path.exists() else []:
            with contextlib.suppress(ValueError, TypeError):
                key, *numbers = json.loads(line)
                self._known[key] = list(map(float, numbers))

    def numbers(self, key: str, make: Callable[[], list[float]], reuse: bool) -> list[float]:
        if not (reuse and key in self._known):
            numbers = make()
            if numbers != self._known.get(key):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("a") as stream:
                    stream.write("\n" + json.dumps([key, *numbers]))
            self._known[key] = numbers
        return self._known[key]
