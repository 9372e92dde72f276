import numpy as np
import pytest
from scipy.linalg import logm
from scipy.spatial.transform import Rotation

from derender import Box, Camera, Entity, box_iou
from derender.geometry.box import SYMMETRIES
from derender.geometry.rotation import matrix_from_euler
from derender.models import description
from derender.models.description import KINDS, measures_of, proportions_of
from derender.training.head_examples import false_kind, support_of
from tests.builders import described

SIZE = (640, 480)


def any_view(rng, upright):
    camera = Camera.from_euler((0, 2, 0), (rng.uniform(20, 80), rng.uniform(0, 360), 0), SIZE, 600)
    axes = matrix_from_euler(0, rng.uniform(0, 360))
    axes = axes if upright else Rotation.from_quat(rng.normal(size=4)).as_matrix()
    center = camera.cast(rng.uniform(150, 330, 2), 0.5)
    return camera, Box(center, rng.permutation([0.2, 0.3, 0.45]), axes)


def test_proportions_are_the_matrix_logarithm_whichever_way_the_axes_are_named():
    sides = any_view(np.random.default_rng(0), False)[1].frame[:, :3]
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = logm(sides @ sides.T) / 2
    expected = (xx + zz) / 2, yy - (xx + zz) / 2, xx - zz, 2 * xz, 2 * xy, 2 * yz
    assert proportions_of(sides @ SYMMETRIES) == pytest.approx(np.tile(expected, (24, 1)))


@pytest.mark.parametrize("upright", [True, False])
def test_a_true_description_gives_back_its_box_and_its_depth(upright):
    rng = np.random.default_rng(1)
    for _ in range(20):
        camera, box = any_view(rng, upright)
        told, depth = described(camera, box), camera.to_camera(box.center)[2]
        assert box_iou(told.box(camera, depth), box) > 0.999
        clearance = np.expm1(told.measures[description.CLEARANCE])
        assert told.depth_on(camera, 0, clearance) == pytest.approx(depth)


def test_a_mirrored_scene_has_the_mirrored_measures():
    rng, mirror = np.random.default_rng(2), np.diag([-1, 1, 1])
    for _ in range(10):
        camera, box = any_view(rng, False)
        other_camera = Camera.from_euler(camera.position, camera.euler * (1, -1, 1), SIZE, 600)
        other = Box(mirror @ box.center, box.size, mirror @ box.world_from_box @ mirror)
        ours, theirs = (
            measures_of(each, described(view, each).mask_box, view, 0.1)
            for each, view in ((box, camera), (other, other_camera))
        )
        assert theirs == pytest.approx(ours * description.MIRRORED_MEASURES, abs=1e-4)


@pytest.mark.parametrize(
    ("center", "support"), [((2, 0.1, 0), "floor"), ((0, 0.6, 0), "thing"), ((0, 0.8, 0), "air")]
)
def test_a_things_true_support(center, support):
    ball = Entity.from_box("ball", 1, Box(center, (0.2, 0.2, 0.2)), shape="sphere")
    found, height = support_of(ball, [Box((0, 0.25, 0), (1, 0.5, 1))], 0)
    assert (found, height) == (support, pytest.approx(center[1] - 0.1))


@pytest.mark.parametrize(
    ("columns", "kind"), [(np.s_[:2], "part"), (np.s_[:12], "several"), (np.s_[14:], "mark")]
)
def test_a_false_mask_is_labelled_by_what_it_covers(columns, kind):
    true, mask = np.zeros((2, 4, 20), bool), np.zeros((4, 20), bool)
    true[0, :, :6] = true[1, :, 6:12] = mask[:, columns] = True
    assert KINDS[false_kind(mask, true, np.full((4, 20), 2))] == kind
