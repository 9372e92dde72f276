import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from derender import Camera, box_iou
from derender.geometry.box import Box
from derender.geometry.camera import PartialCamera
from derender.geometry.distortion import Distortion
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import euler_from_matrix, matrix_from_euler
from derender.geometry.structures import pit_slabs, slope_box


def test_euler_angles_are_unitys():
    for x, y, z in np.random.default_rng(0).uniform(-85, 85, (50, 3)):
        expected = Rotation.from_euler("YXZ", [y, x, z], degrees=True).as_matrix()
        assert matrix_from_euler(x, y, z) == pytest.approx(expected)
        assert euler_from_matrix(expected) == pytest.approx([x, y, z])


def test_the_one_goal_rig_has_its_published_numbers():
    camera = RIGS["one_goal"].camera((1080, 720))
    assert camera.rotation == pytest.approx((0.0434, -0.9564, 0.1951, 0.2129), abs=1e-4)
    assert camera.fx == pytest.approx(1083.1, abs=0.05)


def test_positive_x_is_left_in_the_picture_and_up_is_up():
    camera = RIGS["two_goals"].camera((520, 320))
    middle, aside, above = camera.project([(0, 0, -4), (1, 0, -4), (0, 1, -4)])
    assert middle[0] == pytest.approx(260)
    assert aside[0] < middle[0]
    assert above[1] < middle[1]


def test_casting_undoes_projecting_in_any_window():
    rng = np.random.default_rng(1)
    for _ in range(30):
        euler = rng.uniform((10, 150, -5), (40, 210, 5))
        camera = Camera.from_euler((0, 2, 1), euler, (640, 480))
        point = rng.uniform((-1, 0, -5), (1, 1, -2))
        window = camera.window(30, 50, 0.5)
        assert window.project(point) == pytest.approx((camera.project(point) - (30, 50)) / 2)
        assert window.cast(window.project(point), point[1]) == pytest.approx(point)


def test_a_slope_is_agents_slab():
    ours = slope_box(np.array([0.188, 0.5, -2.466]), 0.75**0.5, 0.5, 0.7, 0, 0.05)
    axes = Rotation.from_euler("z", -60, degrees=True).as_matrix()
    assert box_iou(ours, Box((-0.233, 0.228, -2.466), (0.05, 1, 0.7), axes)) > 0.98


def test_pit_slabs_are_centred_as_agents_are():
    centers = np.array([slab.center for slab in pit_slabs([(-0.42, 0.18)], 1.712)])
    assert centers == pytest.approx(np.array([(-3.31, 0.862, -2.91), (3.07, 0.862, -2.91)]))
    (flat,) = pit_slabs([], 1.712)
    assert (*flat.center, *flat.size) == pytest.approx((-3.31, 0.862, -2.91, 12, 1.7, 7))
    for gaps in ([(0.58, 1.08)], [(-1.18, -0.48), (0.68, 0.98)]):
        slabs = pit_slabs(gaps, 1.712, two_goals=True)
        outer = np.array([slabs[0].center, slabs[-1].center])
        assert outer == pytest.approx(np.array([(-3.75, 0.862, -4.342), (3.75, 0.862, -4.342)]))
        edges = [x for slab in slabs for x in slab.center[0] + slab.size[0] * np.array([-0.5, 0.5])]
        assert edges[1:-1] == pytest.approx(np.ravel(gaps))


@pytest.mark.parametrize(
    "terms",
    [
        (-0.28, 0.07),
        (-0.3, 0.1, 0.002, -0.001),
        (0.2, 0.05),
        (0.5, 0.1, 0, 1e-3, 0, 0.8, 0.1, 0.01),
    ],
)
def test_a_wide_lens_is_opencvs_and_is_undone_right_into_the_corners(terms):
    lens = Distortion(terms, (900, 900), (960, 540))
    pixels = np.dstack(np.meshgrid(np.linspace(0, 1920, 25), np.linspace(0, 1080, 15)))
    pixels = pixels.reshape(-1, 2)
    straight = lens.straighten(pixels)
    rays = np.column_stack([(straight - lens.center) / 900, np.ones(len(pixels))])
    matrix, zero = np.array([[900.0, 0, 960], [0, 900, 540], [0, 0, 1]]), np.zeros(3)
    theirs = cv2.projectPoints(rays, zero, zero, matrix, np.pad(terms, (0, 8 - len(terms))))[0]
    assert lens.bend(straight) == pytest.approx(pixels, abs=0.1)
    assert theirs.reshape(-1, 2) == pytest.approx(pixels, abs=0.1)


def test_a_lens_whose_model_folds_over_still_gives_each_pixel_one_ray():
    lens, pixels = Distortion((-0.4,), (900, 900), (960, 540)), np.linspace((0, 0), (960, 540), 99)
    assert lens.bend(lens.straighten(pixels)) == pytest.approx(pixels, abs=0.1)


def test_coefficients_are_read_as_opencv_gives_them():
    terms = [-0.2, 0.1, 0, 0, 0.01, 0.3, 0, 0.02]
    for given in ([terms], [[term] for term in terms], np.array([terms + [0] * 6])):
        assert PartialCamera(fx=900, distortion=given).distortion == tuple(terms)
    with pytest.raises(ValueError, match="first 8 terms"):
        PartialCamera(fx=900, distortion=terms + [0.1] * 4)
