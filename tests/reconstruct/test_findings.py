"""A right state is left alone; a spoiled one, or a scene that the fit cannot do, is doubted."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from derender import Box, Entity
from derender.models.detections import Detections
from derender.reconstruct.findings.codes import MESSAGES
from derender.reconstruct.findings.picture import check_picture
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.synth.truth import true_entities
from derender.track.options import TrackerOptions
from derender.track.watch import observe
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from tests.builders import LANE, codes, cube, goal, scene_of, walk, wall


@pytest.fixture(scope="module")
def scene():
    return scene_of(walk(Step(0.4, LANE + 0.7), Step(-0.6, LANE + 0.9), speed=0.03), goal(), wall())


@pytest.fixture(scope="module")
def images(renderer, scene):
    return [shot.color.copy() for shot in film(renderer, scene)]


@pytest.fixture(scope="module")
def observed(derenderer, images):
    return observe(Cleaned(ArrayVideo(images)), derenderer._networks, TrackerOptions())[0]


def changed(name, change):
    def spoil(entity):
        box = change(entity.box) if entity.id == name else entity.box
        return box and Entity.from_box(entity.id, entity.label, box, True, shape=entity.shape)

    return lambda entities: list(filter(None, map(spoil, entities)))


def found(observed, scene, spoil):
    frames = [spoil(list(own)) for own in true_entities(scene)]
    return list(check_picture(observed, scene.camera, frames))


def test_the_truth_and_our_own_result_are_good(derenderer, observed, scene, images):
    assert not found(observed, scene, list)
    assert derenderer(images).quality.verdict == "good"


@pytest.mark.parametrize(
    ("spoil", "code", "entity"),
    [
        (changed("goal", lambda _: None), "unexplained_detection", None),
        (changed("barrier", lambda _: None), "unexplained_detection", None),
        (changed("agent", lambda _: None), "unexplained_motion", None),
        (changed("agent", lambda _: cube(0.9, z=LANE)), "unsupported_entity", "agent"),
        (changed("goal", lambda _: cube(-1.0, z=LANE + 0.5)), "unsupported_entity", "goal"),
        (changed("goal", lambda b: Box(b.center, b.size * (1, 2, 1))), "poor_outline", "goal"),
        (changed("barrier", lambda b: Box(b.center, b.size * 1.4)), "poor_outline", "barrier"),
        (
            lambda own: [*own, Entity.from_box("ghost", 2, cube(-0.7, z=-3.4), True)],
            "unsupported_entity",
            "ghost",
        ),
    ],
)
def test_a_spoiled_state_gets_the_finding_that_names_its_fault(
    observed, scene, spoil, code, entity
):
    findings = {(own.code, own.entity): own for own in found(observed, scene, spoil)}
    finding = findings[code, entity]
    assert finding.worst_frame in finding.frames
    assert max(finding.frames) < scene.frame_count
    assert entity is None or entity in finding.message


def test_a_mover_that_the_segmenter_never_sees_is_reported(observed, scene):
    blind = [replace(own, detections=Detections.empty(scene.size)) for own in observed.keyframes]
    findings = found(replace(observed, keyframes=blind), scene, lambda _: [])
    assert [finding.code for finding in findings] == ["unexplained_motion"]


@pytest.mark.parametrize("motion", ["pan", "zoom", "shake"])
def test_a_moving_camera_is_reported(derenderer, images, motion):
    def moved(number, image):
        scale = 1.1 + 0.004 * number * (motion == "zoom")
        matrix = cv2.getRotationMatrix2D((210, 140), 0, scale)
        matrix[0, 2] += {"pan": 0.5 * number, "zoom": 0, "shake": 5 * np.sin(number / 3)}[motion]
        return cv2.warpAffine(image, matrix, image.shape[1::-1])

    state = derenderer([moved(*pair) for pair in enumerate(images[:40])], fps=15)
    assert "moving_camera" in codes(state)


def test_pictures_of_no_room_are_never_good(derenderer):
    rng = np.random.default_rng(0)
    clouds = cv2.resize(rng.integers(256, size=(7, 10, 3), dtype=np.uint8), (320, 224))
    for picture in (clouds, clouds * 0):
        assert derenderer([picture] * 3).quality.verdict == "check"


def test_the_manual_lists_every_code():
    page = (Path(__file__).parents[2] / "docs" / "quality.md").read_text()
    assert all(f"| `{code}` |" in page for code in MESSAGES)
