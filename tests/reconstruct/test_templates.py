"""The choice of a shape template, for masks that OpenCV draws, with no renderer and no network."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from derender import Box, Camera, box_iou
from derender.fit.camera import CameraModel
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.structures import slope_box
from derender.reconstruct.layout import lay_out
from derender.reconstruct.loop import fit_scene
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes.templates import likely_templates
from derender.state.labels import CLASS_COUNT, OBSTACLE
from derender.track.outlines import trace
from derender.track.patch import Patch
from derender.track.types import Crop, Track
from derender.worlds.agent.world import AgentWorld
from derender.worlds.generic import World
from tests.builders import described

SIZE = (640, 480)
CAMERA = Camera.from_euler((0, 1.0, 0), (14, 180, 0), SIZE, 700)
PLATFORM = Box.between((0, 0, -3.3), (0.6, 0.4, -2.7))
SLOPE = slope_box(np.array([0, 0.4, -3.0]), 0.8, 0.4, 0.6, 0, 0.04)
#: The corners of the wedge under the slope, and of the hill that it makes with the platform.
WEDGE = np.array([(x, y, z) for x, y in ((-0.8, 0), (0, 0), (0, 0.4)) for z in (-3.3, -2.7)])
HILL = np.vstack([WEDGE, PLATFORM.corners])


def mask_of(points):
    fine = np.zeros((SIZE[1] * 4, SIZE[0] * 4), np.uint8)
    corners = CAMERA.project(points) * 4 - 0.5
    cv2.fillConvexPoly(fine, cv2.convexHull((corners * 16).astype(np.int32)), 255, shift=4)
    return cv2.resize(fine, SIZE, interpolation=cv2.INTER_AREA) / np.float32(255)


def track_of(*hulls, obstacle_vote=1.0, box=None, **told):
    """A still thing, with one detection for each hull. The head describes it as `box`."""
    masks = np.array([mask_of(points) for points in hulls])
    mask, pieces = masks.sum(axis=0).clip(0, 1), masks.argmax(axis=0).astype(np.uint8)
    image = np.dstack([(mask * 255).astype(np.uint8)] * 3)
    outline = trace(Patch.of(np.array([0, 0, *SIZE]), mask), image)
    crop = Crop(np.zeros(2, int), image, np.zeros(mask.shape, bool), mask, pieces)
    votes = np.zeros(CLASS_COUNT)
    votes[[0, OBSTACLE - 1]] = 1 - obstacle_vote, obstacle_vote
    return Track(
        votes=votes,
        score=1.0,
        face_vote=0.0,
        color=np.full(3, 255.0),
        outlines=outline[None],
        contours=[[]],
        eyes=np.zeros((1, 2)),
        rows=np.zeros(5, int),
        detected=np.ones(5, bool),
        moves=False,
        crop=crop,
        crop_frame=0,
        outline=outline,
        floorlike=False,
        descriptions=[described(CAMERA, box, outline=outline, **told)] if box else [],
    )


def fitted(track):
    scene = SimpleNamespace(size=SIZE, times=np.arange(5) / 25, tracks=(track,), doubtful=())
    layout = lay_out(Proposer(scene, CameraModel.of(CAMERA), World()))
    return fit_scene(layout).hypotheses[track]


@pytest.mark.parametrize(
    ("hulls", "template"), [([HILL], "prism"), ([PLATFORM.corners, SLOPE.corners], "ramp")]
)
def test_the_hollow_under_a_slope_tells_a_ramp_from_a_hill(hulls, template):
    hypothesis = fitted(track_of(*hulls))
    assert hypothesis.templates == [template]
    platform, slope = hypothesis.bodies
    assert (platform.name, slope.name) == ("ramp_platform{}", "ramp_slope{}")
    assert box_iou(platform.rest, PLATFORM) > 0.85
    assert slope.rest.size[1] == pytest.approx(SLOPE.size[1], abs=0.03)


def test_a_wedge_is_the_slab_that_the_head_describes():
    hypothesis = fitted(track_of(WEDGE, box=SLOPE, shape="other"))
    assert hypothesis.templates == ["prism"]
    assert [box_iou(body.rest, SLOPE) > 0.7 for body in hypothesis.bodies] == [True]


def test_a_plain_wall_is_one_block():
    hypothesis = fitted(track_of(PLATFORM.corners, box=PLATFORM))
    assert hypothesis.templates == ["block"]
    assert box_iou(hypothesis.bodies[0].rest, PLATFORM) > 0.95


def test_a_plank_is_fixed_in_the_air():
    plank = Box((0.1, 0.55, -3), (0.9, 0.05, 0.3), matrix_from_euler(0, 0, 15))
    (body,) = fitted(track_of(plank.corners, box=plank, support="air")).bodies
    assert (body.shape, body.supports[0]) == ("cube", "air")
    assert body.rest.center == pytest.approx(plank.center, abs=0.15)


def test_the_picture_overrules_the_class_that_the_segmenter_prefers():
    track = track_of(HILL, obstacle_vote=0.2)
    assert next(iter(likely_templates(track, World.priors))) == "solid"
    assert fitted(track).templates == ["prism"]


def test_only_the_templates_that_the_world_and_the_class_allow_are_tried():
    assert [*likely_templates(track_of(HILL, obstacle_vote=0.01), World.priors)] == ["solid"]
    assert "prism" not in likely_templates(track_of(HILL), AgentWorld.priors)


@pytest.mark.parametrize(
    ("structures", "expected"),
    [
        (["PS"], "P S"),
        (["PS", "PS"], "P_1 S_1 P_2 S_2"),
        (["P", "PS"], "P_1 P_2 S_2"),
        (["PSS"], "P S_1 S_2"),
        (["S", "P", "P"], "S P_1 P_2"),
        (["PS", "S", "P"], "P_1 S_1 S_3 P_2"),
        (["PSS", "P"], "P_1 S_1 S_3 P_2"),
        (["S", "S", "PS"], "S_2 S_3 P S_1"),
    ],
)
def test_a_slope_has_the_number_of_its_own_platform_and_of_no_other(structures, expected):
    names = {"P": "ramp_platform", "S": "ramp_slope"}
    bodies = [
        SimpleNamespace(name=names[piece] + "{}", track=number)
        for number, pieces in enumerate(structures)
        for piece in pieces
    ]
    assert World().names(bodies) == [names[each[0]] + each[1:] for each in expected.split()]
