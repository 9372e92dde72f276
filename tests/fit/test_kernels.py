import subprocess
import sys

import cv2
import numpy as np
import pytest

from derender.fit import silhouettes
from derender.geometry.rigs import RIGS
from derender.reconstruct.shapes.poses import posed

CAMERA = RIGS["one_goal"].camera((1080, 720))


@pytest.mark.parametrize("seed", range(5))
def test_distances_inside_a_silhouette_are_those_of_opencv(seed):
    rng = np.random.default_rng(seed)
    points = np.column_stack([rng.uniform(-0.5, 0.5, (20, 3)), np.ones(20)])
    frame = np.column_stack([rng.normal(0, 0.4, (3, 3)), (0, 0.3, -3)])
    corners = CAMERA.project(points @ frame.T)
    pixels = rng.uniform(corners.min(axis=0), corners.max(axis=0), (200, 2))
    hull = cv2.convexHull(corners.astype(np.float32))
    true = -np.array([cv2.pointPolygonTest(hull, tuple(pixel), True) for pixel in pixels])
    # Each point faces the way in which its distance grows.
    steps = [
        [cv2.pointPolygonTest(hull, tuple(p - d), True) for d in np.eye(2) / 20] for p in pixels
    ]
    outline = np.column_stack([pixels, (steps + true[:, None]) * 20])

    view, frames, inside = silhouettes.view_of(CAMERA), frame[None, None], true < -0.01
    pinned, normals, distances = silhouettes.nearest(view, points[None], frames, outline[None])
    assert distances[0, inside] == pytest.approx(true[inside], abs=0.01)
    assert (distances[0, true > 0.01] > 0).all()

    weights = rng.uniform(0, 50, (2, 1, 200))
    cost = np.log1p((distances * np.where(distances > 0, weights[1], weights[0])) ** 2).sum()
    assert silhouettes.costs(view, points, frames, outline[None], weights) == pytest.approx(cost)

    feet = pixels - normals[0] * distances[0, :, None]
    assert CAMERA.project(pinned[0] @ frame.T)[inside] == pytest.approx(feet[inside], abs=0.01)


def test_a_point_at_the_end_of_a_long_silhouette_misses_that_end_and_not_its_side():
    sides = np.array([(1.0, 0, 100), (0, 1, 5), (-1, 0, 0), (0, -1, 5)])
    outline = np.array([(30.0, 2, 1, 0), (30, 2, 0, 1), (30, 9, 1, 0)])
    assert silhouettes.misses(sides, outline) == pytest.approx([-70, -3, 4])


@pytest.mark.parametrize("seed", range(5))
def test_a_pose_has_the_derivatives_of_finite_differences(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(0, [0.5] * 3 + [60] + [1] * 3 + [60] * 3)
    steps = 1e-6 * np.eye(10)
    changes = (posed(values + steps)[0] - posed(values - steps)[0]) / 2e-6
    assert posed(values)[1] == pytest.approx(np.moveaxis(changes, 0, -1), abs=1e-6)


def test_the_pipeline_is_imported_without_the_slow_libraries():
    code = "import sys; from derender import Derenderer; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy.optimize", "scipy.spatial", "torch"} & set(loaded)
