"""Fitting a `Classifier` to labelled examples."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.classifier import Classifier

_UNITS, _MEMBERS = 6, 5  # Hidden units of one network, and the networks that are averaged.
_PRECISION = 0.5  # Of the Gaussian prior on each weight, with standardized features.
_OUTLIERS = 0.002  # The share of the examples at each end of a feature's range that is clipped.


class Example(NamedTuple):
    features: Mapping[str, float]
    label: bool
    weight: float = 1.0


def _rows(examples: Sequence[Example]) -> tuple[Array, Array, Array]:
    features, labels, weights = zip(*examples, strict=True)
    rows = [[each[name] for name in features[0]] for each in features]
    return np.array(rows, float), np.array(labels, float), np.array(weights, float)


def _fit_network(rows: Array, labels: Array, weights: Array, signs: Array, seed: int) -> Array:
    """Minimize the penalized log loss by L-BFGS-B, with bounds that keep the monotonic signs.

    The result has a row for each feature, then the hidden biases, the output weights, and a row
    whose sum is the output bias.
    """
    inputs = np.column_stack([rows, np.ones(len(rows))])

    def loss(flat: Array) -> tuple[float, Array]:
        values = flat.reshape(-1, _UNITS)
        hidden = np.tanh(inputs @ values[:-2])
        odds = hidden @ values[-2] + values[-1].sum()
        errors = weights * (scipy.special.expit(odds) - labels)
        first = inputs.T @ (errors[:, None] * values[-2] * (1 - hidden**2))
        gradient = np.vstack([first, errors @ hidden, np.full(_UNITS, errors.sum())]).ravel()
        total = weights @ (np.logaddexp(0, odds) - labels * odds)
        return total + _PRECISION * flat @ flat / 2, gradient + _PRECISION * flat

    signs = np.append(signs, (0, 1, 0)).repeat(_UNITS)
    bounds = np.column_stack([np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf)])
    start = np.random.default_rng(seed).normal(0, 0.5, len(signs))
    start = np.where(signs, signs * np.abs(start), start)
    fitted = scipy.optimize.minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 600})
    return fitted.x.reshape(-1, _UNITS)


def fit_classifier(examples: Sequence[Example], signs: Mapping[str, int]) -> Classifier:
    """Average several networks. Monotonic features keep them sensible on unfamiliar footage."""
    names, (rows, labels, weights) = list(examples[0].features), _rows(examples)
    if unknown := signs.keys() - set(names):
        raise ValueError(f"no such features: {sorted(unknown)}")
    ranges = np.quantile(rows, (_OUTLIERS, 1 - _OUTLIERS), axis=0)
    rows = rows.clip(*ranges)
    mean, std = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    rows, directions = (rows - mean) / std, np.array([signs.get(name, 0) for name in names])
    values = np.hstack(
        [_fit_network(rows, labels, weights, directions, n) for n in range(_MEMBERS)]
    )
    hidden = values[:-3] / std[:, None]
    return Classifier(
        ranges=dict(zip(names, ranges.T.round(4).tolist(), strict=True)),
        hidden_weights=hidden.round(5).tolist(),
        hidden_biases=(values[-3] - mean @ hidden).round(5).tolist(),
        output_weights=(values[-2] / _MEMBERS).round(5).tolist(),
        output_bias=round(values[-1].sum() / _MEMBERS, 5),
    )


def evaluate(classifier: Classifier, examples: Sequence[Example]) -> dict[str, float]:
    """The weighted log loss, and the share of each class that is classified correctly."""
    rows, labels, weights = _rows(examples)
    odds = classifier.log_odds_of(rows)
    right = (odds > 0) == labels
    return {
        "log loss": np.average(np.logaddexp(0, odds) - labels * odds, weights=weights),
        "positives right": np.average(right, weights=weights * labels),
        "negatives right": np.average(right, weights=weights * (1 - labels)),
    }
