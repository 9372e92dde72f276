"""Examples for the classifier `links`: a tracklet that ends, and one that starts later."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from derender.classifiers.fitting import Example
from derender.classifiers.tracked_videos import judged_videos

SIGNS = {
    "distance": -1, "off_course": -1, "off_time": -1, "on_course": 1, "hidden_seconds": -1,
    "both_seen_seconds": -1, "shared_mask": 1, "unlike": -1, "resized": -1, "reshaped": -1,
    "one_structure": -1, "excess_unlike": -1, "excess_off_time": -1, "excess_hidden_seconds": -1,
}  # fmt: skip
_SCRAP_WEIGHT = 0.2  # Of a pair in which one is no thing. Its low score will count against it too.


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    for judge in judged_videos(split, count, data):
        for features, is_one, are_things in judge.links:
            yield Example(features, is_one, 1 if are_things else _SCRAP_WEIGHT)
