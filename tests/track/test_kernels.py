"""The tracker's own loops, against the libraries whose work they do."""

import cv2
import numpy as np
import pytest
from scipy.signal import find_peaks

from derender.track.flat.view import turning_points
from derender.track.locating import locate, sums_under


@pytest.mark.parametrize("seed", range(10))
def test_sums_under_a_shape_are_a_cross_correlation(seed):
    rng = np.random.default_rng(seed)
    plane = rng.normal(0, 2, rng.integers(12, 40, 2)).astype("f4")
    shape = rng.random(rng.integers(1, 13, 2)) < 0.7
    padded = np.pad(plane.clip(-2, 2), [(side // 2, side // 2) for side in shape.shape])
    expected = cv2.matchTemplate(padded, shape.astype("f4"), cv2.TM_CCORR)
    assert sums_under(plane, shape, 2.0) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("shift", [(0, 0), (5, -3), (-8, 7)])
def test_a_shape_is_located_where_the_evidence_is(shift):
    expected = cv2.circle(np.zeros((50, 60), "u1"), (30, 24), 9, 1, -1) > 0
    evidence = np.where(np.roll(expected, shift, (1, 0)), 3, -3).astype("f4")
    assert locate(evidence, expected, None) == shift


@pytest.mark.parametrize("seed", range(20))
def test_turning_points_are_the_prominent_peaks_and_troughs(seed):
    values = np.random.default_rng(seed).normal(0, 0.1, 200).cumsum()
    peaks = [find_peaks(way * values, prominence=0.2)[0] for way in (1, -1)]
    assert turning_points(values, 0.2) == sorted(np.concatenate(peaks))
