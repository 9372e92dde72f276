"""Fits to silhouettes that OpenCV draws, with no renderer and no network."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from derender import Box, Camera, box_iou
from derender.fit.camera import CameraModel
from derender.fit.lines import FloorFactor, Segments
from derender.fit.outline import Outlines
from derender.fit.problem import FROM_AFAR, Figure, fit_together
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.shapes import shape_points
from derender.reconstruct.camera.calibration import open_camera
from derender.reconstruct.shapes.blocks import fit_blocks
from derender.reconstruct.shapes.resting import fit_resting
from derender.reconstruct.shapes.structures import unsized
from derender.track.outlines import trace
from derender.track.patch import Patch
from derender.worlds.generic import World
from tests.builders import described

SIZE = (640, 480)
CAMERA = Camera.from_euler((0, 1.4, 0), (27, 195, 0), SIZE, 700)


def outline_of(box, shape="cube"):
    fine = np.zeros((SIZE[1] * 4, SIZE[0] * 4), np.uint8)
    corners = CAMERA.project(box.place(shape_points(shape, 64))) * 4 - 0.5
    cv2.fillConvexPoly(fine, cv2.convexHull((corners * 16).astype(np.int32)), 255, shift=4)
    image = cv2.resize(fine, SIZE, interpolation=cv2.INTER_AREA)
    return trace(Patch.of(np.array([0, 0, *SIZE]), image / 255), np.dstack([image] * 3))


def standing(rng, size, heading=0):
    foot = CAMERA.cast(rng.uniform((170, 220), (470, 360)), 0)
    return Box(foot + (0, size[1] / 2, 0), size, matrix_from_euler(0, heading))


@pytest.mark.parametrize("shape", ["cube", "sphere", "cone", "cylinder", "pyramid"])
def test_a_solid_of_any_size_is_recovered_from_its_silhouette(shape):
    rng = np.random.default_rng(0)
    tall = 1 if shape in ("cube", "sphere") else 1.3
    boxes = [standing(rng, rng.uniform(0.12, 0.45) * np.array([1, tall, 1])) for _ in range(5)]
    camera, outlines = CameraModel.of(CAMERA), [outline_of(box, shape) for box in boxes]
    for box, resting in zip(
        boxes, fit_resting(camera, outlines, [[]] * 5, World.priors), strict=True
    ):
        found, sigma, poor = resting.finished(camera)
        assert (resting.figure.model.shape, resting.support, poor) == (shape, "floor", False)
        assert found.center == pytest.approx(box.center, abs=0.006)
        assert found.size == pytest.approx(box.size, abs=0.006)
        assert 0 < sigma.max() < 0.01


def test_a_block_at_any_heading_is_recovered_from_its_silhouette():
    rng = np.random.default_rng(1)
    boxes = [
        standing(rng, rng.uniform(0.15, (0.4, 0.4, 0.8)), rng.uniform(0, 180)) for _ in range(8)
    ]
    blocks, _ = fit_blocks(
        CameraModel.of(CAMERA), np.array(list(map(outline_of, boxes))), square=False
    )
    assert np.median([box_iou(blocks[n].boxes()[0], box) for n, box in enumerate(boxes)]) > 0.93


@pytest.mark.parametrize("copies", [1, 200])
def test_boxes_alone_correct_a_camera_and_of_a_great_many_a_sample_does(copies):
    rng = np.random.default_rng(2)
    boxes = [standing(rng, rng.uniform(0.3, 0.7, 3), rng.uniform(10, 80)) for _ in range(5)]
    outlines = np.array(list(map(outline_of, boxes)))
    wrong = CameraModel.of(Camera.from_euler(CAMERA.position, (22, 195, 0), SIZE, 830))
    camera = replace(open_camera(SIZE), values=wrong.values).pinned(
        [0, 2, 5, 6], wrong.values[[0, 2, 5, 6]]
    )
    blocks, _ = fit_blocks(camera, outlines, square=False)
    figures = [
        Figure(unsized(blocks[n]), Outlines(own[None, None])) for n, own in enumerate(outlines)
    ]
    no_lines = Segments(np.zeros((0, 2, 2)), np.zeros(0), np.zeros(0))
    joint = fit_together(
        camera, [own for own in figures for _ in range(copies)], no_lines, FROM_AFAR * 2
    )
    assert min(5 * copies, 100) <= len(joint.figures) <= 200
    assert joint.camera.pinhole.euler[0] == pytest.approx(27, abs=1)
    assert joint.camera.pinhole.fx == pytest.approx(700, rel=0.04)
    assert 0.05 < (joint.covariance[1, 1] * len(joint.figures) / 5) ** 0.5 < 2


@pytest.mark.parametrize(("farther", "sigmas"), [(1.5, 0), (5, 1.5), (1e4, 3.5)])
def test_a_floor_that_ends_far_behind_its_things_is_unlikely(farther, sigmas):
    camera = Camera.from_euler((0, 1.4, 0), (0, 180, 0), SIZE, 700)
    model, pixels = CameraModel.of(camera), camera.project([(1, 0, -4 * farther), (-1, 0, -4)])
    values = model.values[None, None]
    bound = FloorFactor(model, pixels, np.arange(7)[None]).bind(values, 0)
    assert bound.linearize(values)[0].item() == pytest.approx(sigmas, abs=0.01)


def rested(box, outline, shape, support="floor", others=()):
    """The fit of an outline that the head has described truly."""
    told = described(CAMERA, box, shape, support, 0.04, outline=outline)
    track = SimpleNamespace(descriptions=[told], structure_vote=0)
    camera = CameraModel.of(CAMERA)
    (resting,) = fit_resting(camera, [outline], [others], World.priors, [track])
    return resting.finished(camera)[0], resting


def test_a_toy_gets_the_box_that_its_silhouette_cannot_give():
    rng = np.random.default_rng(3)
    for _ in range(5):
        box = standing(rng, rng.uniform(0.12, 0.4, 3), rng.uniform(0, 180))
        found, resting = rested(box, outline_of(box, "sphere"), "other")
        assert resting.figure.model.shape == "other"
        assert box_iou(found, box) > 0.75


def test_a_thing_that_the_head_sees_in_the_air_is_not_put_on_the_floor_behind():
    box = standing(np.random.default_rng(4), np.full(3, 0.2)).moved((0, 0.3, 0))
    found, resting = rested(box, outline_of(box, "sphere"), "sphere", "air")
    assert resting.support == "air"
    assert found.center == pytest.approx(box.center, abs=0.05)


def test_a_cylinder_that_lies_on_its_side_is_recovered():
    center = standing(np.random.default_rng(5), np.full(3, 0.15)).center
    box = Box(center, (0.15, 0.4, 0.15), matrix_from_euler(0, 30, 90))
    found, resting = rested(box, outline_of(box, "cylinder"), "cylinder")
    assert (resting.figure.model.shape, resting.support) == ("cylinder", "floor")
    assert found.center == pytest.approx(box.center, abs=0.01)
    assert abs(found.world_from_box[:, 1] @ box.world_from_box[:, 1]) > 0.99
