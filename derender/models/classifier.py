"""Small classifiers, which weigh a few named features. `derender.classifiers` trains them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from derender.geometry.rotation import Array
from derender.io.files import read_json, validate
from derender.io.resources import CHECKPOINTS

Features = dict[str, float]


class Classifier(BaseModel):
    """A binary classifier with one hidden layer of tanh units."""

    version: Literal[1] = 1
    #: For each feature, the least and the greatest value in training. Inputs are clipped to them.
    ranges: dict[str, tuple[float, float]]
    hidden_weights: list[list[float]]  # A row for each feature.
    hidden_biases: list[float]
    output_weights: list[float]
    output_bias: float

    def log_odds_of(self, rows: Array) -> Array:
        """Score an array (..., features), whose columns are in the order of `ranges`."""
        rows = np.clip(rows, *np.transpose(list(self.ranges.values())))
        hidden = np.tanh(rows @ self.hidden_weights + self.hidden_biases)
        return hidden @ self.output_weights + self.output_bias

    def log_odds(self, features: Mapping[str, float]) -> float:
        return float(self.log_odds_of(np.array([features[name] for name in self.ranges], float)))


def classifier_path(name: str) -> Path:
    return CHECKPOINTS / f"{name}.classifier.json"


@cache
def shipped_classifier(name: str) -> Classifier:
    return validate(Classifier, read_json(path := classifier_path(name)), path)
