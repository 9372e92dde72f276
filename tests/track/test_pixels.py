import cv2
import numpy as np
import pytest
import shapely
from scipy.ndimage import map_coordinates

from derender.geometry.distortion import Distortion
from derender.models.detections import mask_box
from derender.track.color import sharpen, usual_color
from derender.track.distortion import find_distortion
from derender.track.edges import locate_edges, profiles
from derender.track.patch import Patch
from derender.track.types import Crop
from derender.worlds.codes import label_of


@pytest.mark.parametrize("place", np.linspace(19.0, 21.0, 9))
def test_an_edge_is_found_to_a_tenth_of_a_pixel(place):
    covered = (place - np.arange(40)).clip(0, 1)[None, :, None]
    image = (covered * (200, 30, 60) + (1 - covered) * (90, 90, 80)).repeat(9, 0).astype(np.uint8)
    offset, _ = locate_edges(image, np.array([[20.0, 4]]), np.array([[1.0, 0]]), 1.5)
    assert 20 + offset[0] == pytest.approx(place, abs=0.1)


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
    image, nothing = np.full((20, 20, 3), side, np.uint8), np.zeros((20, 20), bool)
    image[:8] = top
    crop = Crop(np.zeros(2), image, nothing, np.ones((20, 20)), nothing)
    assert label_of(np.full(11, 0.1), crop) == label


@pytest.mark.parametrize("seed", range(5))
def test_distortion_is_opencvs(seed):
    rng = np.random.default_rng(seed)
    terms, flat = rng.normal(0, (0.1, 0.02, 0.003, 0.003, 0.005)), rng.uniform(-0.5, 0.5, (20, 2))
    lens, matrix = (
        Distortion(terms, (500, 510), (320, 230)),
        [[500, 0, 320], [0, 510, 230], [0, 0, 1]],
    )
    points, still = np.column_stack([flat, np.ones(20)]), np.zeros(3)
    bent = cv2.projectPoints(points, still, still, np.array(matrix, float), terms)[0][:, 0]
    ideal = flat * (500, 510) + (320, 230)
    assert lens.bend(ideal) == pytest.approx(bent, abs=1e-4)
    assert lens.straighten(bent) == pytest.approx(ideal, abs=1e-3)
    assert Distortion(lens.for_focal(250), (250, 255), (320, 230)).bend(ideal) == pytest.approx(
        bent
    )


@pytest.mark.parametrize("k1", [-0.2, -0.08, 0, 0.1])
def test_a_lens_is_measured_from_a_chequer(k1):
    lens, pixels = (
        Distortion([k1], (600, 600), (320, 240)),
        np.dstack(np.meshgrid(np.arange(1280), np.arange(960))),
    )
    x, y = np.moveaxis(lens.straighten((pixels + 0.5) / 2), -1, 0)
    tiles = ((x + 0.2 * y) // 70 + (y - 0.1 * x) // 60) % 2
    image = cv2.resize(
        np.dstack([60 + 120 * tiles] * 3).astype(np.uint8), (640, 480), interpolation=cv2.INTER_AREA
    )
    found, rim = find_distortion(image), np.array([[40.0, 40], [600, 240], [320, 460]])
    assert (found is None) == (k1 == 0)
    assert (found.bend(rim) if found else rim) == pytest.approx(lens.bend(rim), abs=1.5)


@pytest.mark.parametrize("seed", range(3))
def test_colours_along_a_line_and_their_median_are_scipys_and_numpys(seed):
    rng = np.random.default_rng(seed)
    image, offsets = rng.integers(0, 256, (20, 30, 3), np.uint8), np.linspace(-9, 9, 7)
    points, normals = rng.uniform(0, 25, (5, 2)), rng.normal(size=(5, 2))
    x, y = (points[:, None] + normals[:, None] * offsets[:, None] - 0.5).T
    true = [map_coordinates(c, (y, x), float, 1, "nearest") for c in image.transpose(2, 0, 1)]
    assert profiles(image, points, normals, offsets, 1) == pytest.approx(np.transpose(true))
    assert (usual_color(some := image[0, seed:]) == np.median(some, axis=0)).all()


@pytest.mark.parametrize("cell", [1, 3])
def test_a_contour_follows_a_dent_that_the_hull_spans(cell):
    mask = np.zeros((50, 50))
    mask[5:45, 8:18] = mask[35:45, 8:42] = 1
    patch = Patch.of(cell * np.array([10, 20, 60, 70]), mask)
    true = shapely.box(18, 25, 28, 65) | shapely.box(18, 55, 52, 65)
    (contour,) = patch.contours
    assert (shapely.Polygon(contour / cell) ^ true).area < 0.06 * true.area
    assert shapely.Polygon(patch.hull / cell).area > 1.4 * true.area


def test_a_grey_things_mask_does_not_run_along_the_edges_of_a_checked_floor():
    y, x = np.indices((300, 400))
    floor = cv2.GaussianBlur(np.uint8(255 * ((x // 40 + y // 25) % 2)), (0, 0), 1.5)
    true = (abs(x - 200) < 70) & (abs(y - 150) < 90)
    image = np.dstack([np.where(true, np.uint8(140), floor)] * 3)
    rough = cv2.GaussianBlur(np.float32(true), (0, 0), 3)
    sharp = sharpen(image, rough, np.zeros_like(true)) > 0.5
    assert np.abs(mask_box(sharp) - mask_box(true)).max() <= 2
