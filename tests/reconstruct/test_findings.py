"""A right state is left alone; a spoiled one, or a scene that the fit cannot do, is doubted."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from derender import Box
from derender.pipeline.options import Options
from derender.reconstruct.findings.codes import MESSAGES
from derender.reconstruct.findings.purpose import is_no_stimulus
from derender.reconstruct.take import Take
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.track.outlines import around
from derender.video.arrays import ArrayVideo
from tests.builders import LANE, codes, goal, scene_of, walk, wall


@pytest.fixture(scope="module")
def scene():
    return scene_of(walk(Step(0.4, LANE + 0.7), Step(-0.6, LANE + 0.9), speed=0.03), goal(), wall())


@pytest.fixture(scope="module")
def images(renderer, scene):
    return [shot.color.copy() for shot in film(renderer, scene)]


@pytest.fixture(scope="module")
def watched(derenderer, images):
    return derenderer.watch(ArrayVideo(images), Options.checked(), None)


def findings_of(derenderer, watched):
    (state,) = derenderer.states([watched], Options.checked(), False)
    return {(each.code, each.entity): each for each in state.quality.findings}


def test_a_right_result_is_good(derenderer, watched):
    assert not findings_of(derenderer, watched)


@pytest.mark.parametrize(
    ("name", "change", "code"),
    [
        ("goal", None, "unexplained_detection"),
        ("barrier", None, "unexplained_detection"),
        ("agent", None, "unexplained_motion"),
        ("agent", lambda box: box.moved((0.3, 0, 0)), "poor_outline"),
        ("goal", lambda box: box.moved((0, 0, 0.5)), "poor_outline"),
        ("goal", lambda box: Box(box.center, box.size * (1, 2, 1)), "poor_outline"),
        ("barrier", lambda box: Box(box.center, box.size * 1.4), "poor_outline"),
    ],
)
def test_a_spoiled_fit_gets_the_finding_that_names_its_fault(
    derenderer, watched, scene, monkeypatch, name, change, code
):
    def spoiled(bodies, *_):
        (body,) = (each for each in bodies if each.name == name)
        wrong = [replace(body, poses=[*map(change, body.poses)])] if change else []
        return wrong + [each for each in bodies if each is not body]

    monkeypatch.setattr("derender.reconstruct.scenes.with_presence", spoiled)
    finding = findings_of(derenderer, watched)[code, name if change else None]
    assert finding.worst_frame in finding.frames
    assert max(finding.frames) < scene.frame_count
    assert not change or name in finding.message


@pytest.mark.parametrize(
    ("doubt", "code"),
    [({"odds": 0.3}, "unsupported_entity"), ({"links": [(9, 0.05)]}, "uncertain_identity")],
)
def test_a_close_decision_about_a_track_is_a_finding(derenderer, watched, doubt, code):
    scene = watched.takes[0].scene
    tracks = tuple(replace(track, **doubt) if track.moves else track for track in scene.tracks)
    doubted = replace(watched, takes=[Take(replace(scene, tracks=tracks))])
    assert list(findings_of(derenderer, doubted)) == [(code, "agent")]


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


@pytest.mark.parametrize(
    ("odds", "way", "is_film"),
    [(2, 0, True), (6, 0, False), (2, 100, False)],
    ids=["nothing plain", "plain solids", "one thing travels"],
)
def test_scraps_make_a_film_no_stimulus_only_if_nothing_is_plain_or_travels(odds, way, is_film):
    outlines = np.array([around(np.add([(0, 0), (20, 0), (20, 20)], x)) for x in (0, way)])
    track = SimpleNamespace(odds=odds, moves=True, is_pointed_at=False, outlines=outlines)
    scene = SimpleNamespace(times=np.arange(3), is_flat=False, rejected=100, tracks=[track])
    assert is_no_stimulus(scene, [SimpleNamespace(track=track)] * 3) == is_film
