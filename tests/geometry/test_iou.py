import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection
from scipy.spatial.transform import Rotation

from derender import Box, box_iou
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import matrix_from_euler


def random_box(rng):
    axes = Rotation.random(random_state=rng).as_matrix()
    return Box(rng.normal(0, 0.25, 3), rng.uniform(0.1, 1.5, 3), axes)


def by_half_spaces(a, b):
    """An independent answer: intersect the twelve half-spaces."""
    rows = np.array(
        [
            [*(sign * axis), -sign * axis @ box.center - side / 2]
            for box in (a, b)
            for axis, side in zip(box.world_from_box.T, box.size, strict=True)
            for sign in (1, -1)
        ]
    )
    limits = np.column_stack([rows[:, :3], np.ones(12)])
    deepest = linprog([0, 0, 0, -1], limits, -rows[:, 3], bounds=(None, None)).x
    if deepest[3] < 1e-7:
        return 0.0
    shared = ConvexHull(HalfspaceIntersection(rows, deepest[:3]).intersections).volume
    return shared / (a.volume + b.volume - shared)


def test_agrees_with_half_space_intersection():
    rng = np.random.default_rng(0)
    pairs = [(random_box(rng), random_box(rng)) for _ in range(200)]
    expected = [by_half_spaces(*pair) for pair in pairs]
    assert np.mean(np.array(expected) > 0.02) > 0.5
    assert [box_iou(*pair) for pair in pairs] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        ((0, 0, 0), (1, 1, 1), 1),
        ((0.5, 0, 0), (1.5, 1, 1), 1 / 3),
        ((0, 0, 0), (1, 0.5, 1), 0.5),
        ((1, 0, 0), (2, 1, 1), 0),
        ((1, 1, 1), (2, 2, 2), 0),
        ((0.5, 0, 0), (0.5, 1, 1), 0),
        ((0, 0, 0), (0.01, 1, 1), 0.01),
    ],
)
def test_shared_faces_and_flat_boxes(low, high, expected):
    unit, other = Box.between((0, 0, 0), (1, 1, 1)), Box.between(low, high)
    assert box_iou(unit, other) == box_iou(other, unit) == pytest.approx(expected, abs=1e-6)


def test_a_cube_turned_45_degrees():
    turned = Box(np.zeros(3), np.ones(3), matrix_from_euler(0, 45))
    assert box_iou(Box(np.zeros(3), np.ones(3)), turned) == pytest.approx(2**-0.5, abs=1e-6)


@pytest.mark.parametrize("nudge", [0, 1e-14, 1e-11, 1e-9, 1e-7])
def test_nearly_identical_boxes_never_pass_one(nudge):
    rng = np.random.default_rng(1)
    for _ in range(30):
        box = random_box(rng)
        axes = Rotation.from_rotvec(rng.normal(0, 1, 3) * nudge).as_matrix() @ box.world_from_box
        assert 1 - 1e-5 <= box_iou(box, Box(box.center + nudge, box.size, axes)) <= 1


def test_distance_from_the_origin_and_naming_of_axes_do_not_matter():
    rng = np.random.default_rng(2)
    a, b = random_box(rng), random_box(rng)
    value = box_iou(a, b)
    assert value > 0
    assert box_iou(a.moved((1e3,) * 3), b.moved((1e3,) * 3)) == pytest.approx(value, abs=1e-6)
    for symmetry in SYMMETRIES:
        same = Box(b.center, b.size @ np.abs(symmetry), b.world_from_box @ symmetry)
        assert box_iou(a, same) == pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("size", [(np.nan, 1, 1), (-1, 1, 1), (1, 1)])
def test_a_box_checks_itself(size):
    with pytest.raises(ValueError, match="size"):
        Box(np.zeros(3), np.array(size))
