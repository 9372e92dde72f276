import numpy as np
import pytest
import shapely
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from derender.geometry import Box, Camera
from derender.geometry.occlusion import Solid, View
from derender.geometry.shapes import SHAPES, shape_points

SIZE = 160, 120
LENS = {"fx": 150, "fy": 150, "cx": 80, "cy": 60}
CAMERA = Camera(position=(0, 0.6, -2), rotation=(0.1, 0, 0, 0.995), **LENS)
PIXELS = np.indices(SIZE).reshape(2, -1).T + 0.5


def depths(camera, solid):
    """Of each pixel's ray, by clipping it against every face."""
    faces = ConvexHull(solid.box.place(shape_points(solid.shape))).equations
    rays = camera.rays(PIXELS)
    rates = rays @ faces[:, :3].T
    crossings = -(faces[:, :3] @ camera.position + faces[:, 3]) / rates
    enter = np.where(rates < 0, crossings, -np.inf).max(axis=1)
    leave = np.where(rates > 0, crossings, np.inf).min(axis=1)
    y = camera.position[1] + enter * rays[:, 1]
    is_seen = (enter > 0) & (enter < leave) & (y > 0)
    return np.where(is_seen, enter + 1000 * solid.is_transparent, np.inf)


@pytest.mark.parametrize("seed", range(12))
def test_areas_are_those_of_casting_rays_though_solids_pass_through_each_other(seed):
    rng = np.random.default_rng(seed)
    camera = CAMERA.model_copy(update={"distortion": (-0.1, 0.01)}) if seed % 3 == 0 else CAMERA
    solids = [
        Solid(
            SHAPES[(seed + n) % len(SHAPES)],
            Box(rng.uniform(-0.4, 0.4, 3) + (0, 0.3, 0), rng.uniform(0.2, 0.9, 3), turn),
            is_transparent=n == 3,
        )
        for n, turn in enumerate(Rotation.random(5, rng).as_matrix())
    ]
    solids.append(Solid("cube", Box.between((0.3, -0.1, -5), (0.4, 0.4, 3))))  # Past the camera.
    each = np.array([depths(camera, solid) for solid in solids])
    nearest = np.where(np.isfinite(each).any(axis=0), each.argmin(axis=0), -1)
    for number, area in enumerate(View(camera, SIZE).areas(solids)):
        assert area.is_valid
        assert np.count_nonzero(shapely.contains_xy(area, *PIXELS.T) != (nearest == number)) <= 5


def test_solids_that_abut_hide_all_that_is_behind_them():
    halves = [Solid("cube", Box.between((0, 0, 0), (side, 1, 0.1))) for side in (-0.7, 0.7)]
    ball = Solid("sphere", Box((0.013, 0.3, 0.5), (0.3, 0.3, 0.3)))
    assert not View(CAMERA, SIZE).areas([*halves, ball])[2]


def test_solids_in_one_place_share_no_pixel():
    twins = [Solid("cube", Box((0, 0.3, 0), (0.3, 0.3, 0.3))) for _ in range(2)]
    (alone,) = View(CAMERA, SIZE).areas(twins[:1])
    areas = sorted(area.area for area in View(CAMERA, SIZE).areas(twins))
    assert areas == pytest.approx([0, alone.area], abs=1)
