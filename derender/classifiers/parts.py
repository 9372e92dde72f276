"""Examples for the classifier `parts`: rejected candidates that touch a thing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from derender.classifiers.existence import labelled_candidates, with_noise
from derender.classifiers.fitting import Example

SIGNS = {
    "touching": 1,
    "head_part": 1,
    "score": 1,
    "covered": -1,
    "slip": -1,
    "shaded": -1,
    "elongation": -1,
    "resizing": -1,
    "swept": -1,
}


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    labelled = labelled_candidates(split, count, data)
    return with_noise(
        [(each, part) for each, thing, part in labelled if each["touching"] and not thing]
    )
