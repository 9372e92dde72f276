"""A study's states, acceptances and hints, through reruns, moves, renames and namesakes."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from derender import InputError, load_state, load_table, summarize
from derender.batch import work
from derender.cli import app
from derender.io.footage import footage_digest
from derender.state.acceptance import is_accepted, set_accepted
from tests import drawn
from tests.builders import named, save_video

STATE = Path("out/a.json")


def film(path, color=(220, 30, 30)):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    places = drawn.along(10, (0, 60, 150), (9, 200, 150))
    images = [drawn.fill(drawn.paper(), drawn.ring(place, 20), color) for place in places]
    return save_video(Path(path), images, fps=10)


def command(line, status=0):
    result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result.stderr


def video(more="", inputs="videos", status=0):
    return command(f"video {inputs} --out out --workers 1 {more}", status)


def name_its_disc(path, name):
    """As the page does."""
    key = f"{Path(path).name}@{footage_digest(Path(path))}"
    hints = {"videos": {key: {"things": [{"at": [60, 150], "name": name}]}}}
    Path("out").mkdir(exist_ok=True)
    Path("out/hints.yaml").write_text(json.dumps(hints))


def states():
    return {(row["state"], row["id"], row["verdict"]) for row in load_table("out")}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    film("videos/a.mp4")


@pytest.fixture
def accepted():
    name_its_disc("videos/a.mp4", "ball")
    video("--csv --size ball,width=0.8")
    set_accepted(STATE, True)
    return load_state(STATE).frames


def test_a_namesake_is_refused(accepted):
    film("condB/a.mp4", (30, 30, 220))
    assert "belongs to another video" in video(inputs="condB/a.mp4", status=1)
    assert load_state(STATE).frames == accepted and is_accepted(STATE)


def test_a_namesake_does_not_take_a_videos_hints():
    name_its_disc("videos/a.mp4", "ball")
    film("videos/condB/a.mp4", (30, 30, 220))
    video()
    assert {state for state, name, _ in states() if name == "ball"} == {"a.json"}


@pytest.mark.parametrize("new", ["b.mp4", "cond/a.mp4", "cond/b.mp4"])
def test_a_videos_files_and_hints_follow_it_through_a_rename(accepted, new):
    os.renames("videos/a.mp4", Path("videos", new))
    assert "1 skipped" in video("--csv --size ball,width=0.8")
    target = Path(new).with_suffix(".json")
    assert states() == {(target.as_posix(), "ball", "reviewed")}
    assert [*Path("out").rglob("*.csv")] == [Path("out", target).with_suffix(".csv")]
    assert "no video" not in video("--overwrite")
    assert load_state(Path("out", target)).ids == ["ball"]


def test_two_videos_may_trade_names(accepted):
    film("videos/b.mp4", (30, 30, 220))
    video("--size ball,width=0.8", status=1)
    video()
    for old, new in ("ac", "ba", "cb"):
        os.rename(f"videos/{old}.mp4", f"videos/{new}.mp4")
    video()
    assert {state for state, *rest in states() if rest == ["ball", "reviewed"]} == {"b.json"}
    assert load_state(STATE).frames[0].entities[0].color[2] > 200


def test_a_stray_key_is_named():
    Path("out").mkdir()
    Path("out/hints.yaml").write_text("videos:\n  aa.mp4: {world: side}\n")
    assert "no video matches 'aa.mp4'" in video()


def test_the_path_is_mended_when_the_videos_or_the_study_move(accepted):
    os.rename("videos", "stimuli")
    video("--csv --size ball,width=0.8", "stimuli")
    state = load_state(STATE)
    assert (state.video.path, state.frames, is_accepted(STATE)) == (
        "../stimuli/a.mp4",
        accepted,
        True,
    )
    os.renames("out", "deep/out")
    command("video stimuli --out deep/out --csv --size ball,width=0.8 --overwrite")
    assert load_state("deep/out/a.json").video.path == "../../stimuli/a.mp4"
    assert is_accepted(Path("deep/out/a.json"))


@pytest.mark.parametrize("flags", ["--overlay --masks --size ball,width=0.8", "--masks", "--fps 5"])
def test_an_accepted_state_stays_and_side_files_are_drawn_from_it(accepted, flags, monkeypatch):
    monkeypatch.setattr(work, "code_digest", lambda: "a later release")
    assert "a.json was accepted" in video(flags)
    widths = [[each.size for each in frame.entities] for frame in load_state(STATE).frames]
    assert widths == [[each.size for each in frame.entities] for frame in accepted]
    assert is_accepted(STATE)
    assert Path("out/a.masks").exists() == ("--masks" in flags)
    assert Path("out/a.overlay.mp4").exists() == ("--overlay" in flags)
    video(f"{flags} --overwrite")
    assert is_accepted(STATE) == ("--size" in flags)


def test_a_refit_names_the_options_that_changed(accepted):
    set_accepted(STATE, False)
    assert "--size is left out, --fps is new" in video("--fps 5")
    assert named(load_state(STATE).frames[0], "ball").size[0] == pytest.approx(0.2, abs=0.01)


def test_a_video_that_was_replaced_is_noticed(accepted, caplog):
    assert summarize("out")[0]["luminance"] is not None
    film("videos/a.mp4", (30, 30, 220))
    assert summarize("out")[0]["luminance"] is None and "has been replaced" in caplog.text
    assert "its video has since been replaced" in video(status=1)
    assert "has been replaced, so its hints are not used" in video("--overwrite")


def test_a_flat_state_with_a_size_is_in_metres(accepted):
    assert {row["scale"] for row in summarize("out")} == {"metres"}


def test_a_mode_and_a_link_outlive_a_rerun():
    video("--csv")
    command("table out --out table.csv")
    for path in (STATE, Path("table.csv")):
        path.chmod(0o600)
    shutil.move("out/a.csv", "kept.csv")
    Path("out/a.csv").symlink_to("../kept.csv")
    video("--csv --point 60,150,name=ball")
    command("table out --out table.csv")
    assert {stat.S_IMODE(os.stat(path).st_mode) for path in (STATE, "table.csv")} == {0o600}
    assert Path("out/a.csv").is_symlink() and ",ball," in Path("kept.csv").read_text()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("gaze out/a.json gaze.csv", "gaze.csv"),
        ("gaze out/a.json gaze.csv --out ./x/../gaze.csv", "gaze.csv"),
        ("events out --out out/a.tsv", "out/a.json"),
        ("render out/a.json --out videos/a.mp4", "videos/a.mp4"),
    ],
)
def test_an_input_is_never_an_output(line, name):
    video()
    Path("x").mkdir()
    Path("gaze.csv").write_text("time,x,y\n0,60,150\n0.1,70,150\n")
    before = Path(name).read_bytes()
    with pytest.raises(InputError) as refusal:
        command(f"{line} --overwrite")
    assert Path(name).read_bytes() == before and "--overwrite" not in str(refusal.value)


def test_a_spoiled_cache_of_compiled_code_is_passed_over(tmp_path):
    code = "import numpy; from derender.track.color import cells_of as f; "
    line = [sys.executable, "-c", code + "print(f(numpy.zeros((1, 1, 3), 'u1')))"]
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}, "text": True}
    first = subprocess.check_output(line, **options)
    cached = [*tmp_path.rglob("*.nbc")]
    assert cached
    for path in cached:
        path.write_bytes(b"")
    assert subprocess.check_output(line, **options) == first
