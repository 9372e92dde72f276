"""Examples for the classifier `existence`: the candidate tracks of generated videos."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from derender.classifiers.fitting import Example
from derender.classifiers.tracked_videos import judged_videos
from derender.models.classifier import Features
from derender.track.detecting import MOTION_SCORE
from derender.track.existence import logit

SIGNS = {
    "score": 1, "best_score": 1, "detected": 1, "sightings": 1, "shown": 1, "head_thing": 1,
    "contrast": 1, "sharpness": 1, "relative_sharpness": 1, "travel": 1, "changed": 1,
    "solidity": 1, "slip": 1, "covered": -1, "touching": -1, "below": -1, "head_part": -1,
    "jerkiness": -1, "resizing": -1, "shaded": -1, "swept": -1, "unshaded": -1, "inked": -1,
    "glare": -1, "cornered": -1, "leaping": -1, "redrawn": -1,
}  # fmt: skip
#: On unfamiliar footage the networks err more, so noise of this many log odds is added to copies.
_NOISE, _NOISY_COPIES = 2.0, 3
_MESS = 0.3  # The mean by which a moving thing's track is also made less steady in those copies.
_WEIGHT = 0.06  # Of a candidate. Those of one video are alike, so each says less than it seems to.
#: A moving thing also gets a copy that is too small for the networks: its weight, and the range of
#: the log of its share of the picture.
_TINY_WEIGHT, _TINY = 0.25, (-9.5, -6.5)
_SCORES = "score", "best_score"


def with_noise(labelled: Iterable[tuple[Features, bool]]) -> Iterator[Example]:
    """Copies of each candidate, as networks that know its footage less well might have seen it."""
    rng, least = np.random.default_rng(0), logit(MOTION_SCORE)
    for features, label in labelled:
        yield Example(features, label, _WEIGHT / 2)
        is_detected = features["best_score"] > least + 0.01
        for shift, head_shift in rng.normal(0, _NOISE, (_NOISY_COPIES, 2)):
            noisy = {name: max(features[name] + shift * is_detected, least) for name in _SCORES}
            noisy["head_thing"] = features["head_thing"] + head_shift
            for name in ("jerkiness", "resizing") if features["travel"] > 0.2 else ():
                noisy[name] = features[name] + rng.exponential(_MESS)
            yield Example(features | noisy, label, _WEIGHT / 2 / _NOISY_COPIES)
        if label and features["travel"] > 1 and features["changed"] > 0.5:
            tiny, doubt = dict.fromkeys(_SCORES, max(rng.uniform(-2, 1), least)), rng.uniform(0, 6)
            tiny |= {"size": rng.uniform(*_TINY), "head_thing": 6 - doubt, "head_part": doubt - 6}
            yield Example(features | tiny, True, _WEIGHT * _TINY_WEIGHT)
        is_cursor = features["travel"] > 1 and (features["glare"] or features["inked"])
        is_trail = min(features["swept"], features["changed"]) > 0.8 > features["covered"]
        is_counter = features["redrawn"] > 0.25
        if not label and (is_cursor or is_trail or is_counter):
            # The networks were trained to ignore the generator's overlays, but not all others.
            sure = dict.fromkeys((*_SCORES, "head_thing"), rng.uniform(0, 6)) | {"head_part": -6}
            yield Example(features | sure, False, _WEIGHT)


def examples(split: str, count: int, data: Path) -> Iterator[Example]:
    judges = judged_videos(split, count, data)
    return with_noise((row, is_thing) for each in judges for row, is_thing, _ in each.candidates)
