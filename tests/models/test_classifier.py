import numpy as np
import pytest

from derender.classifiers.fitting import Example, evaluate, fit_classifier


def examples_of(rule, count=400, seed=0):
    points = np.random.default_rng(seed).uniform((-1, 100), (1, 300), (count, 2))
    return [Example({"x": x, "y": y}, rule(x, y)) for x, y in points]


def test_it_learns_an_interaction_of_features_on_unlike_scales():
    def rule(x, y):
        return (x > 0) != (y > 200)

    figures = evaluate(fit_classifier(examples_of(rule), {}), examples_of(rule, seed=1))
    assert min(figures["positives right"], figures["negatives right"]) > 0.9


def test_a_sign_holds_even_against_the_examples():
    classifier = fit_classifier(examples_of(lambda x, y: abs(x) < 0.5 and y > 150), {"x": 1})
    for y in (120, 200, 280):
        odds = [classifier.log_odds({"y": y, "x": x}) for x in np.linspace(-3, 3, 30)]
        assert np.diff(odds).min() >= -1e-9


def test_a_sign_must_name_a_feature():
    with pytest.raises(ValueError, match="z"):
        fit_classifier(examples_of(lambda x, y: x > 0), {"z": 1})
