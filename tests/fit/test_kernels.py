import subprocess
import sys

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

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

    view, frames, inside = silhouettes.view_of(CAMERA), frame[None, None], true < -0.01
    found = silhouettes.outside(view, points, frames, pixels)[0]
    assert found[inside] == pytest.approx(true[inside], abs=0.01)
    assert (found[true > 0.01] > 0).all()

    pinned, normals, distances = silhouettes.nearest(view, points[None], frames, pixels[None])
    feet = pixels - normals[0] * distances[0, :, None]
    assert CAMERA.project(pinned[0] @ frame.T)[inside] == pytest.approx(feet[inside], abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_a_pose_has_the_derivatives_of_finite_differences(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(0, [0.5] * 3 + [60] + [1] * 3 + [60] * 3)
    base, steps = Rotation.random(rng=rng).as_matrix(), 1e-6 * np.eye(10)
    changes = (posed(values + steps, base)[0] - posed(values - steps, base)[0]) / 2e-6
    assert posed(values, base)[1] == pytest.approx(np.moveaxis(changes, 0, -1), abs=1e-6)


def test_the_pipeline_is_imported_without_the_slow_libraries():
    code = "import sys; from derender import Derenderer; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "scipy.optimize", "scipy.spatial", "torch"} & set(loaded)
