import cv2
import numpy as np
import pytest

from derender.geometry.rigs import RIGS
from derender.geometry.shapes import shape_points
from derender.solve import edges, solids
from derender.solve.goals import label_of
from derender.solve.path import smooth_path
from derender.solve.plates import Plate
from derender.solve.viterbi import cheapest_path

CAMERA = RIGS["one_goal"].camera((1080, 720))


@pytest.mark.parametrize("place", np.linspace(19.0, 21.0, 9))
def test_an_edge_is_found_to_a_tenth_of_a_pixel(place):
    covered = (place - np.arange(40)).clip(0, 1)[None, :, None]
    image = (covered * (200, 30, 60) + (1 - covered) * (90, 90, 80)).repeat(9, 0).astype(np.uint8)
    offset, _ = edges.locate_edges(image, np.array([[20.0, 4]]), np.array([[1.0, 0]]), 1.5)
    assert 20 + offset[0] == pytest.approx(place, abs=0.1)


@pytest.mark.parametrize("shape", ["cube", "cone", "sphere"])
def test_a_resting_solid_is_recovered_from_its_silhouette(shape):
    rng, points = np.random.default_rng(0), shape_points(shape)
    for _ in range(8):
        width = rng.uniform(0.16, 0.25)
        true = np.array([rng.uniform(-1, 1), width / 2, -2.5, np.log(width), 0, 0, 0, 0])
        fine = np.zeros((720 * 4, 1080 * 4), np.uint8)
        corners = CAMERA.project(solids.box_of(true).place(points)) * 4 - 0.5
        cv2.fillConvexPoly(fine, cv2.convexHull((corners * 16).astype(np.int32)), 255, shift=4)
        image = cv2.resize(fine, (1080, 720), interpolation=cv2.INTER_AREA)
        outline = edges.snap_outline(edges.hull_outline(image > 127), np.dstack([image] * 3))
        start = np.array([[true[0] + 0.03, 0.1, -2.4, np.log(0.2), 0, 0, 0, 0]])
        spreads = [1, 1, 1, 0.2, *[solids.FIXED] * 4]
        pose = solids.fit_solids(CAMERA, points, outline[None], start, spreads, np.zeros(1)).poses[
            0
        ]
        assert pose[:3] == pytest.approx(true[:3], abs=0.004)
        assert np.exp(pose[3]) == pytest.approx(width, abs=0.003)


def test_a_jump_takes_its_depth_from_take_off_and_landing():
    times = np.arange(40) / 35
    flying = (times > 0.3) & (times < 0.8)
    lift = np.where(flying, 8 * (times - 0.3) * (0.8 - times), 0)
    true = np.column_stack([1 - 1.5 * times, 0.1 + lift, np.full(40, -2.5)])
    rays = true - CAMERA.position
    precisions = np.linalg.inv(0.002**2 * np.eye(3) + 0.03**2 * rays[:, None] * rays[..., None])
    planes = ~flying[:, None] * np.array([0, 1, 0, 0.1])
    path = smooth_path(times, true + 0.04 * rays, precisions, planes, flying)
    assert np.abs(path - true).max() < 0.02


def test_viterbi_matches_exhaustive_search():
    rng = np.random.default_rng(0)
    for _ in range(20):
        costs, switches = rng.random((5, 3)), rng.random((3, 3))
        paths = np.array(list(np.ndindex((3,) * 5)))
        totals = costs[np.arange(5), paths].sum(1) + switches[paths[:, :-1], paths[:, 1:]].sum(1)
        assert (cheapest_path(costs, switches) == paths[totals.argmin()]).all()


@pytest.mark.parametrize(
    ("top", "side", "label"),
    [
        ((174, 204, 48), (101, 156, 13), 2),
        ((203, 195, 34), (124, 126, 3), 4),
        ((69, 126, 143), (33, 71, 93), 5),
        ((17, 170, 187), (0, 108, 133), 7),
        ((45, 66, 88), (28, 44, 62), 6),
    ],
)
def test_colour_settles_a_label_that_the_segmenter_is_unsure_of(top, side, label):
    image = np.full((20, 20, 3), side, np.uint8)
    image[:8] = top
    plate = Plate(np.zeros(2), image, np.zeros((20, 20), bool), np.ones((20, 20)), [])
    assert label_of(np.full(11, 0.1), plate) == label
