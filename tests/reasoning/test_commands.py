import csv
import json

import numpy as np
import pytest

from derender.reasoning.shortcuts import SHORTCUTS
from derender.state.layout import find_trials
from tests.builders import cube, doubted
from tests.reasoning.scenery import joined, leap, scene, wall

HEIGHT = "max(e.center[1] for f in test.frames for e in f.entities if e.label == 9)"


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A folder with three small pairs, of which the last is a tie; and a model in two files."""
    monkeypatch.chdir(tmp_path)
    for number, (kind, height) in enumerate([("2.3", 0.8), ("2.3", 0.25), ("3.1", 0.3)]):
        for split in ("train", "test"):
            trial = tmp_path / f"data/type_{kind}/{split}_set/Trial_{number}"
            for name, state in {
                "Familiarization_video_1": scene(leap(0.8), wall(0.6)),
                "expected": scene(leap(0.3), wall(0.1)),
                "surprising": scene(leap(height), wall(0.1)),
            }.items():
                state.save(trial / name / "state_info.json")
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/helper.py").write_text(f"def measure(test):\n    return +{HEIGHT}\n")
    (tmp_path / "lab/mine.py").write_text(
        "def rate(familiarization, test):\n"
        "    import helper\n"
        "    print('rating', test.video.source, len(familiarization))\n"
        "    return helper.measure(test)\n"
    )
    return tmp_path


def rows_of(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream))


def test_surprise_prints_json_in_order_and_plots(trials, command, tmp_path):
    trial = find_trials(trials, "test")[0]
    tests = [str(trial.surprising.state_path), str(trial.expected.state_path)]
    shown = [clip.state_path for clip in trial.familiarization]
    options = "--model", "popki", "--familiarization", *shown, "--test", *tests
    rows = json.loads(command("surprise", *options, "--json", "--plot", tmp_path / "a.svg").out)
    assert [row["test"] for row in rows] == tests
    assert rows[0]["surprise"] > rows[1]["surprise"]
    assert "surprising/state_info.json" in (tmp_path / "a.svg").read_text()


def test_surprise_reads_videos(command, sample):
    printed = command("surprise", "--familiarization", sample, "--test", sample, "--json")
    assert 0 < json.loads(printed.out)[0]["surprise"] < 20


def test_another_labs_videos_share_a_camera_and_are_ordered_as_infants_do(real, command, tmp_path):
    (tmp_path / "m.py").write_text(
        "from derender.reasoning import load_model\n"
        "def rate(shown, test):\n"
        "    assert [state.camera for state in shown] == [test.camera] * 3\n"
        "    return load_model('bipack')(shown, test)\n"
    )
    shown, *tests = (real / f"infants/{n}.mp4" for n in ("habituation", "efficient", "inefficient"))
    options = "--familiarization", shown, "--test", *tests, "--model", f"{tmp_path}/m.py:rate"
    low, high = json.loads(command("surprise", *options, "--json").out)
    assert high["surprise"] > 1.5 * low["surprise"]


def test_surprise_rates_a_last_scene_with_a_users_model_and_says_what_is_doubted(study, command):
    state = joined(scene(leap(0.8)), scene(leap(0.6)), scene(leap(0.3)))
    doubted(state, {"code": "poor_outline"}).save(study / "$a_$.json")
    options = "--test", "$a_$.json", "--model", "lab/mine.py:rate", "--plot", "a.svg", "--json"
    printed = command("surprise", *options)
    (row,) = json.loads(printed.out)
    assert (row["surprise"], row["check"]) == (pytest.approx(0.4, abs=0.01), ["$a_$.json"])
    assert "rating video 2" in printed.err
    assert "$a_$.json: its state is marked check (poor_outline)" in printed.err
    assert "$a_$.json" in (study / "a.svg").read_text()


@pytest.mark.parametrize(
    ("labels", "more", "cause"),
    [
        ({9}, [], "the scene has no agent"),
        ({1}, [], "the scene has no goal"),
        ({}, [], "it has only one scene, so --familiarization is needed"),
        (
            {},
            [("b", 9, cube())],
            "it has several agents (agent, b); say which to rate with --agent ID",
        ),
    ],
)
def test_an_unusable_state_is_refused(command, tmp_path, labels, more, cause):
    state = scene(leap(0), more=more)
    kept = ([e for e in frame.entities if e.label not in labels] for frame in state.frames)
    state.with_entities(kept).save(tmp_path / "x.json")
    printed = command("surprise", "--test", tmp_path / "x.json", status=1)
    assert printed.err == f"error: {tmp_path}/x.json: {cause}\n"


def test_benchmark_writes_a_row_a_trial_with_ties_shortcuts_and_doubts(study, command):
    path = study / "data/type_3.1/test_set/Trial_2/expected/state_info.json"
    doubted(scene(leap(0.3), wall(0.1)), {"code": "poor_outline"}).save(path)
    for _ in range(2):  # The second run reads what the first kept.
        printed = command("benchmark", "data", "--model", "lower", "--out", "out", "--json")
        assert f"{path.relative_to(study)}: this state is marked check" in printed.err
    summary, rows = json.loads(printed.out)["lower"], rows_of(study / "out/trials.csv")
    assert (summary["all"]["accuracy"], summary["all"]["ties"], summary["check"]) == (0.3333, 1, 1)
    assert summary["by_type"]["2.3"]["shortcuts"]["novel"] == 0.5
    assert [(r["type"], r["folder"][-7:], r["right"], r["tie"], r["check"]) for r in rows] == [
        ("2.3", "Trial_0", "1", "0", "0"),
        ("2.3", "Trial_1", "0", "0", "0"),
        ("3.1", "Trial_2", "0", "1", "1"),
    ]
    assert [float(rows[0][k]) for k in ("expected", "surprising")] == pytest.approx(
        [0.3, 0.8], 0.05
    )
    assert (study / "out/accuracy.png").stat().st_size > 10_000
    text = command("benchmark", "data", "--plot", "a.svg").out
    assert all(name in text for name in ("Ties", *SHORTCUTS))


def test_a_users_ratings_are_reused_only_if_asked(study, command):
    def ratings(*options):
        printed = command("benchmark", "data", "--model", "lab/mine.py:rate", "--json", *options)
        assert json.loads(printed.out)
        rows = rows_of(study / "runs/benchmark/trials.csv")
        return np.sign(float(rows[0]["expected"])), printed.err.count("rating video 1")

    assert ratings() == (1, 6)
    (study / "lab/helper.py").write_text(f"def measure(test):\n    return -{HEIGHT}\n")
    with (study / "runs/benchmark/ratings.jsonl").open("a") as stream:
        stream.write('\n["torn')
    assert ratings("--reuse") == (1, 0)
    assert ratings() == (-1, 6)


def test_two_models_each_import_their_own_siblings(study, command):
    (study / "other").mkdir()
    (study / "other/mine.py").write_text((study / "lab/mine.py").read_text())
    (study / "other/helper.py").write_text("def measure(test):\n    return 7\n")
    command("benchmark", "data", "--model", "lab/mine.py:rate", "--model", "other/mine.py:rate")
    rows = rows_of(study / "runs/benchmark/trials.csv")
    assert [float(row["expected"]) == 7 for row in rows] == [False] * 3 + [True] * 3


def test_a_crash_shows_the_users_traceback_and_the_trial(study, command):
    (study / "lab/helper.py").write_text(f"def measure(test):\n    return 1 / ({HEIGHT} < 0.8)\n")
    error = command("benchmark", "data", "--model", "lab/mine.py:rate", status=1).err
    assert 'helper.py", line 2, in measure' in error
    assert "reasoning" not in error.replace(str(study), "")
    assert "error: type_2.3/test_set/Trial_0: lab/mine.py:rate: the model failed: Zero" in error
    assert [row["expected"] for row in rows_of(study / "runs/benchmark/trials.csv")] == [
        "",
        "1.0",
        "1.0",
    ]


def test_a_split_trains_both_models_once_unless_overwritten(study, command):
    options = (
        "--split",
        "leave-scenario-out",
        "--model",
        "bipack",
        "--model",
        "tomnet",
        "--steps",
        2,
    )
    times = []
    for more in ([], [], ["--overwrite"]):
        summary = json.loads(command("benchmark", "data", *options, "--json", *more).out)
        times.append(
            {path.stat().st_mtime_ns for path in study.glob("runs/*/leave-scenario-out-*")}
        )
    assert summary["bipack"]["all"]["pairs"] == summary["tomnet"]["all"]["pairs"] == 3
    assert (len(times[0]), times[1], times[2] & times[0]) == (4, times[0], set())
    folds = [row["fold"][-1] for row in rows_of(study / "runs/benchmark/trials.csv")]
    assert folds == ["2", "2", "3"] * 2
