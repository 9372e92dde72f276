import json

import pytest

from derender.evaluation.matching import score_video
from derender.evaluation.summary import summarize
from tests.builders import WALL, add_padding, cube, state_of

TRUTH = state_of([("agent", 9, cube()), ("goal", 1, cube(1)), ("barrier", 10, WALL, False)])


def figures(state, truth=TRUTH):
    return summarize([score_video(state, truth)])


def test_a_miss_is_zero_a_label_must_match_and_the_hidden_do_not_count():
    summary = figures(state_of([("a", 9, cube(0.1)), ("b", 2, cube(1))]))
    assert summary["all"]["count"] == 2
    assert summary["all"]["iou_mean"] == pytest.approx(1 / 6, abs=1e-3)
    assert summary["all"]["iou_sd"] == pytest.approx(1 / 6, abs=1e-3)
    assert summary["all"]["center_error"] == pytest.approx(0.1)
    assert (summary["precision"], summary["all"]["recall"]) == (0.5, 0.5)


def test_one_guess_matches_one_truth():
    truth = state_of([("goal_1", 1, cube()), ("goal_2", 1, cube(0.05))])
    assert figures(state_of([("g", 1, cube())]), truth)["all"]["iou_mean"] == 0.5


def test_the_camera_frame_figure_ignores_the_origin():
    camera = TRUTH.camera.model_copy(update={"position": (6, 1.45, 0.69)})
    summary = figures(state_of([("a", 9, cube(5)), ("g", 1, cube(6))], camera=camera))
    assert (summary["all"]["iou_mean"], summary["all"]["camera_frame_iou"]) == (0, 1)
    assert summary["camera"]["position_error"] == 5


def test_id_switches_are_counted():
    truth = state_of(*[[("agent", 9, cube())]] * 3)
    assert figures(state_of(*[[(name, 9, cube())] for name in "aab"]), truth)["id_switches"] == 1


def test_the_command_strips_padding_and_counts_a_missing_video(tmp_path, run):
    for name in ("a", "b"):
        TRUTH.save(tmp_path / "truth" / f"{name}.json")
    add_padding(TRUTH).save(tmp_path / "states" / "a.json")
    result = run("evaluate", tmp_path / "states", tmp_path / "truth", "--json", status=1)
    assert json.loads(result.stdout)["all"]["iou_mean"] == 0.5
    assert "b.json: this video has no state" in result.stderr


@pytest.mark.parametrize("option", ["--json", "--align"])
def test_no_figures_are_printed_when_every_state_is_refused(tmp_path, run, option):
    TRUTH.save(tmp_path / "truth.json")
    TRUTH.model_copy(update={"frames": TRUTH.frames * 2}).save(tmp_path / "a.json")
    result = run("evaluate", tmp_path / "a.json", tmp_path / "truth.json", option, status=1)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
