"""Examples for the classifier `parts`: rejected candidates that touch a thing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from derender.classifiers.existence import with_noise
from derender.classifiers.fitting import Example
from derender.classifiers.tracked_videos import judged_videos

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
    labelled = (row for judge in judged_videos(split, count, data) for row in judge.candidates)
    return with_noise((row, part) for row, thing, part in labelled if row["touching"] and not thing)
