"""Each video is checked against the camera that it is said to share."""

import numpy as np
import pytest
from typer.testing import CliRunner

from derender import Camera, load_state
from derender.cli import app
from derender.geometry.rigs import RIGS
from derender.synth.filming import film
from derender.synth.motion import Step
from tests.builders import LANE, SIZE, centers, codes, goal, save_video, scene_of, walk, wall


def filmed(renderer, **options):
    scene = scene_of(walk(Step(0.7, LANE), wait=1), goal(), wall(), **options)
    return [shot.color.copy() for shot in film(renderer, scene)][:6]


def test_the_odd_video_is_marked_and_the_bad_one_stops_no_other(renderer, tmp_path, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "a.mp4").write_text("not a video")
    for name, options in {"b": {"rig": "two_goals"}, "c": {}, "d": {"seed": 2}}.items():
        save_video(tmp_path / f"{name}.mp4", filmed(renderer, **options))
    words = ["video", str(tmp_path), "--out", str(tmp_path), "--same-camera", "--workers", "1"]
    assert "3 done, 0 skipped, 1 failed" in CliRunner().invoke(app, words).stderr
    b, c, d = (load_state(tmp_path / f"{name}.json") for name in "bcd")
    assert ["different_camera" in codes(own) for own in (b, c, d)] == [True, False, False]
    assert (b.camera.source, c.camera) == ("rig:two_goals", d.camera)
    assert centers(b)[0] == pytest.approx((0.9, 0.1, LANE), abs=0.05)


@pytest.mark.parametrize(("shift", "turn"), [((0.3, 0.2, 0), 0), ((0, 0, 0), 6)])
def test_a_camera_that_was_moved_within_one_room_is_another(derenderer, renderer, shift, turn):
    rig = RIGS["one_goal"].camera(SIZE)
    moved = Camera.from_euler(np.add(rig.position, shift), rig.euler + (0, turn, 0), SIZE)
    videos = [filmed(renderer)[:2], filmed(renderer, camera=moved)[:2]]
    states = derenderer.together(videos, camera="estimate")
    assert ["different_camera" in codes(state) for state in states] == [False, True]
