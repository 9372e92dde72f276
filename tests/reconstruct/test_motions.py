"""The pose search and the trajectory, on exact outlines of known motions."""

import cv2
import numpy as np
import pytest

from derender import Box, Camera, box_iou
from derender.fit.camera import CameraModel
from derender.fit.model import box_of
from derender.fit.outline import unit_points
from derender.geometry.rotation import angle_between, matrix_from_euler
from derender.reconstruct.motions import priors
from derender.reconstruct.motions.contact import AIR, find_supports, surfaces_of
from derender.reconstruct.motions.search import RigidBody, fit_poses, placed
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.motions.solids import follow_tumbling
from derender.reconstruct.motions.trajectory import trace
from derender.reconstruct.shapes.poses import values_of
from derender.reconstruct.shapes.solids import build
from derender.track.outlines import around

PINHOLE = Camera.from_euler((0, 1.6, 0), (25, 180, 0), (720, 480), 600)
CAMERA = CameraModel.of(PINHOLE)
FPS = 35


def sightings_of(boxes, shape="cube"):
    pixels = (PINHOLE.project(box.place(unit_points(shape))).astype(np.float32) for box in boxes)
    outlines = np.array([around(cv2.convexHull(each)[:, 0]) for each in pixels])
    rows = np.arange(len(boxes))
    return Sightings(0, rows / FPS, rows >= 0, np.zeros((len(rows), 3)), rows, outlines, rows, ())


@pytest.mark.parametrize(
    ("prior", "change"),
    [
        (priors.LIFTED, (0, 0.4, 0, 0, 0, 0)),
        (priors.FLIPPED, (0, 0.5, 0, 0, -60, 0)),
        (priors.HINGED, (0, 0, 0, 0, 80, 0)),
        (priors.SLIDING, (0.6, 0, 0.7, 0, 0, 0)),
        (priors.SLIDING, (-0.5, 0, 0, 30, 0, 0)),
    ],
    ids=["lift", "flip", "hinge", "slide", "swivel"],
)
def test_a_prior_frees_its_own_degrees_of_freedom_and_keeps_a_rest_exact(prior, change):
    body = RigidBody("cube", Box((0, 0.2, 0), (0.5, 0.4, 0.04)).frame[None])
    rest = np.array([0.3, 0, -3, 20, 0, 0])
    true = rest + np.linspace(-0.3, 1, 14).clip(0)[:, None] * change
    seen = sightings_of([box_of(frame) for frame in placed(body.pieces, true)[:, 0]])
    poses = fit_poses(CAMERA, body, seen.outlines, true[:, :3] + 0.05, prior, rest).poses
    assert (poses[:3] == rest).all()
    assert (poses == rest)[:, np.equal(change, 0) & (np.arange(6) != 2)].all()
    assert poses[:, :3] == pytest.approx(true[:, :3], abs=0.01)
    assert poses[:, 3:] == pytest.approx(true[:, 3:], abs=1.5)


def test_a_tumbling_box_turns_without_jumps_and_corrects_its_size():
    size, boxes = np.array([0.12, 0.32, 0.2]), []
    for share in np.linspace(-0.1, 1.1, 40).clip(0, 1):
        axes = matrix_from_euler(180 * share, 20 + 40 * share)
        height = np.abs(axes[1]) @ size / 2
        boxes.append(Box((0.8 * share - 0.4, height, -2.5), size, axes))
    misjudged = Box(boxes[0].center, size * (1.25, 1, 0.85), boxes[0].world_from_box)
    seen, rest = sightings_of(boxes), values_of(misjudged)
    trajectory = follow_tumbling(CAMERA, "cube", seen, 0, rest, surfaces_of([]))
    found = [box_of(frame) for frame in build(trajectory.poses)[:, 0]]
    assert np.mean([*map(box_iou, found, boxes)]) > 0.9
    axes = np.array([box.world_from_box for box in found])
    assert angle_between(axes[1:], axes[:-1]).max() < 20


@pytest.mark.parametrize("height", [0, 0.06])
def test_low_hops_are_in_the_air_and_rolling_is_not(height):
    phases = (np.arange(-10, 50).clip(0, 40) % 10) / 10
    lifts, size = 4 * height * phases * (1 - phases), np.full(3, 0.2)
    boxes = [Box((0.02 * n - 0.6, 0.1 + lift, -2.8), size) for n, lift in enumerate(lifts)]
    seen, centers = sightings_of(boxes, "sphere"), np.array([box.center for box in boxes])
    body = RigidBody("sphere", Box(np.zeros(3), size).frame[None])
    fits = fit_poses(CAMERA, body, seen.outlines, centers, [priors.Mode()])
    trajectory = trace(PINHOLE, "sphere", seen, fits, size, surfaces_of([]), 0.4)
    assert trajectory.flying[lifts > 0.05].all() and trajectory.flying.any() == bool(height)
    assert np.linalg.norm(trajectory.path - centers, axis=1).max() < 0.04


@pytest.mark.parametrize(("second", "flies"), [(1.02, False), (1.4, True)])
def test_a_path_does_not_leap_in_depth_from_one_surface_to_another(second, flies):
    """A ledge carries it, and then the floor would, if it were `second` times as far away."""
    scales = np.column_stack([[np.nan] * 10 + [second] * 10, [1.0] * 10 + [np.nan] * 10])
    supports = find_supports(scales, np.full(20, 0.3), np.zeros(20), np.zeros(20), 20)
    assert (supports[0], supports[-1], AIR in supports) == (1, 0, flies)
