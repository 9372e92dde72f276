"""The files of a run. A stand-in for the networks gives a known state at once."""

import csv
import json
import resource
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import derender
from derender import load_state
from derender.batch import work
from derender.batch.plan import plan_jobs
from derender.batch.work import Settings, run_job
from derender.cli import app
from derender.pipeline.options import Options
from derender.state.images import read_image
from derender.state.records import SceneRange
from tests.builders import SIZE, add_padding, cube, doubted, save_video, state_of

ALL = frozenset({"overlay", "csv", "masks"})
NOISE = np.random.default_rng(0).integers(256, size=(3, *SIZE[::-1], 3), dtype=np.uint8)
WALK = state_of(*[[("agent", 9, cube(n / 10))] * (n != 2) for n in range(6)])
SHIFTED = WALK.camera.window(40, 0)
TWO_SCENES = doubted(
    WALK.model_copy(
        update={
            "scenes": [SceneRange(start=0, stop=2), SceneRange(start=3, stop=6, camera=SHIFTED)]
        }
    ),
    {"code": "late", "frames": [4, 5], "worst_frame": 5, "box2d": (1, 2, 3, 4)},
)


class Stage:
    """Runs jobs on `a.mp4`. With an estimated camera the state is another."""

    def __init__(self, folder):
        (source := folder / "a.mp4").write_text("footage")
        self.source, self.out, self.state, self.during = source, folder / "out", TWO_SCENES, list

    def derender(self, path, options, refine, overlay, *_):
        if overlay:
            save_video(overlay, NOISE)
        self.during()
        return self.state if options.rigs else state_of([("agent", 9, cube(7))])

    def run(self, camera="auto", **options):
        (job,), _ = plan_jobs([self.source], self.out, options.get("file_format", "state"))
        return run_job(job, Settings(Path(), "", Options.checked(camera), **options))

    def files(self):
        paths = sorted(path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}

    def names(self):
        return sorted(path.name for path in self.out.iterdir())


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.setattr(work, "_derenderer", lambda *_: SimpleNamespace(run=stage.derender))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return (stage := Stage(tmp_path))


def test_the_key_follows_the_code(tmp_path):
    shutil.copytree(Path(derender.__file__).parent, tmp_path / "derender")

    def key():
        code = "from derender.io.resources import code_digest; print(code_digest())"
        return subprocess.check_output(
            [sys.executable, "-c", code], cwd=tmp_path, text=True
        ).strip()

    assert key() == work.code_digest()
    with (tmp_path / "derender" / "fit" / "solver.py").open("a") as solver:
        solver.write("STEPS = 1\n")
    assert key() != work.code_digest()


def test_other_code_redoes_a_state(stage, monkeypatch):
    assert [stage.run().status, stage.run().status] == ["done", "skipped"]
    monkeypatch.setattr(work, "code_digest", lambda: "other")
    assert stage.run().status == "done"


@pytest.mark.parametrize("flag", sorted(ALL))
def test_a_side_file_is_trusted_by_its_content_and_not_its_time(stage, flag):
    stage.run(extras=ALL)
    before = stage.files()
    shutil.copytree(stage.out, copy := stage.out.with_name("copy"), copy_function=shutil.copy)
    stage.out = copy
    (copy / "a.json").touch()
    assert stage.run(extras=ALL).status == "skipped"
    name = {"overlay": "a.overlay.mp4", "csv": "a.csv", "masks": "a.masks/id_image-3.png"}[flag]
    (copy / name).write_text("other")
    assert stage.run(extras=ALL - {flag}).status == "skipped"
    edited, (warning,) = stage.files(), stage.run(extras=frozenset({flag})).messages
    assert (stage.files(), f"is kept; pass --{flag} --overwrite" in warning) == (edited, True)
    assert (stage.run(extras=ALL, overwrite=True).status, stage.files()) == ("done", before)


def test_side_files_of_an_earlier_state_go_unless_they_were_edited(stage):
    stage.run(extras=ALL)
    (stage.out / "a.csv").write_text("with my notes")
    result = stage.run(camera="estimate")
    assert stage.names() == ["a.csv", "a.json"]
    assert result.messages == [
        "removed a.overlay.mp4, which an earlier run wrote",
        "removed a.masks, which an earlier run wrote",
        "a.csv was not written by this run, so it is kept; pass --csv --overwrite to replace it",
    ]


@pytest.mark.parametrize(("flag", "name"), [("overlay", "a.overlay.mp4"), ("csv", "a.csv")])
def test_a_full_disk_is_named_and_changes_nothing(stage, flag, name):
    stage.run(extras=ALL)
    before, limits = stage.files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        result = stage.run(camera="estimate", extras=frozenset({flag}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.messages == [f"{stage.out / name}: File too large"]
    assert (stage.files(), stage.run(extras=ALL).status) == (before, "skipped")


@pytest.mark.parametrize("move", range(8))
def test_an_interrupt_while_files_are_swapped_puts_them_all_back(stage, monkeypatch, move):
    stage.run(extras=ALL)
    before, moves, rename = stage.files(), iter(range(99)), shutil.os.replace

    def interrupted(source, place):
        if stage.out in (source.parent, place.parent) and next(moves) == move:
            raise KeyboardInterrupt
        rename(source, place)

    monkeypatch.setattr("os.replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        stage.run(camera="estimate", extras=ALL)
    assert stage.files() == before


@pytest.mark.parametrize(
    "allocate",
    [
        lambda: np.empty(2**60, np.uint8),
        lambda: torch.empty(2**60, dtype=torch.uint8),
        lambda: cv2.resize(np.zeros((2, 2, 3)), (2**27, 2**27)),
    ],
    ids=["numpy", "torch", "opencv"],
)
def test_lack_of_memory_is_named(stage, allocate):
    stage.during = allocate
    assert stage.run().messages[0].startswith(f"{stage.source}: out of memory")


def test_overlapping_runs_both_succeed(stage, caplog):
    started = threading.Event()

    def wait_for_the_other():
        started.set()
        deadline = time.time() + 20
        while "waiting for another run" not in caplog.text and time.time() < deadline:
            time.sleep(0.01)

    stage.during = wait_for_the_other
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(stage.run, extras=ALL)
        started.wait()
        assert (stage.run(extras=ALL).status, first.result().status) == ("skipped", "done")
    assert stage.names() == ["a.csv", "a.json", "a.masks", "a.overlay.mp4"]


@pytest.mark.parametrize("file_format", ["state", "agent", "processed"])
def test_split_gives_each_scene_its_own_frames_camera_and_findings(stage, file_format):
    options = {"split": True, "extras": ALL, "file_format": file_format}
    assert [stage.run(**options).status for _ in range(2)] == ["done", "skipped"]
    ends = [f"scene-0{n}.{end}" for n in (1, 2) for end in ("csv", "json", "masks")]
    assert stage.names() == [f"a.{end}" for end in ("overlay.mp4", *ends)]
    first, second = (load_state(stage.out / f"a.scene-0{n}.json") for n in (1, 2))
    assert [(f.index, f.entities[0].center[0]) for f in second.frames] == [
        (0, 0.3),
        (1, 0.4),
        (2, 0.5),
    ]
    assert [f.time for f in second.frames] == pytest.approx([0, 1 / 35, 2 / 35], abs=1e-6)
    assert (first.camera.cx, second.camera.cx, second.video.start) == (210, 170, 3)
    assert (stage.out / second.video.path).samefile(stage.source)
    assert (first.quality.verdict, first.quality.findings) == ("good", [])
    (finding,) = second.quality.findings
    assert (second.quality.verdict, finding.frames, finding.worst_frame) == ("check", [1, 2], 2)
    with (stage.out / "a.scene-02.csv").open() as table:
        assert [row["frame"] for row in csv.DictReader(table)] == ["0", "1", "2"]
    mask = read_image(stage.out / "a.scene-02.masks" / "id_image-0.png").any(axis=2)
    center = np.argwhere(mask).mean(axis=0)[::-1]
    assert center == pytest.approx(SHIFTED.project((0.3, 0.1, -2.5)), abs=2)
    (stage.out / "a.scene-02.json").unlink()
    assert stage.run(**options).status == "done"


def test_scenes_that_an_earlier_run_found_do_not_linger(stage):
    stage.run(split=True, extras=frozenset({"csv"}))
    stage.run(split=True, camera="estimate")
    assert stage.names() == ["a.scene-01.json"]


def test_adding_or_dropping_split_leaves_each_frame_in_one_state(stage):
    for split, names in ((False, ["a"]), (True, ["a.scene-01", "a.scene-02"]), (False, ["a"])):
        stage.run(split=split, extras=frozenset({"csv"}))
        assert stage.names() == [f"{name}.{end}" for name in names for end in ("csv", "json")]


@pytest.mark.parametrize("file_format", ["state", "agent"])
@pytest.mark.parametrize("change", [{}, {"camera": "estimate"}, {"split": True}])
def test_an_edited_state_is_kept_with_a_warning(stage, file_format, change):
    stage.run(file_format=file_format)
    path = stage.out / "a.json"
    path.write_text(path.read_text().replace("0.4", "0.45"))
    before, result = stage.files(), stage.run(file_format=file_format, **change)
    assert (result.status, stage.files()) == ("skipped", before)
    assert result.messages[0].startswith("a.json was edited")
    assert stage.run(file_format=file_format, overwrite=True, **change).status == "done"
    assert stage.files() != before


@pytest.mark.parametrize("text", ['{"fx": 900}', '{"notes": [', "[1, 2]", "my notes"])
def test_a_users_file_with_the_name_of_an_output_is_kept(stage, text):
    stage.out.mkdir()
    for name in ("a.json", "a.csv", "a.overlay.mp4"):
        (stage.out / name).write_text(text)
    assert "pass --overwrite" in stage.run(extras=ALL).messages[0]
    assert set(stage.files().values()) == {text.encode()}
    (stage.out / "a.json").unlink()
    assert len(stage.run(extras=ALL).messages) == 2
    assert {stage.files()[name] for name in ("a.csv", "a.overlay.mp4")} == {text.encode()}


def test_a_video_named_like_a_scene_keeps_its_own_files(stage):
    stage.run(split=True)
    before = stage.files()
    stage.source = stage.source.rename(stage.source.with_name("a.scene-01.mp4"))
    stage.run(split=True, camera="estimate")
    assert stage.files().items() > before.items()


def test_split_keeps_agents_layout_and_drops_its_padding(stage):
    stage.source = stage.source.rename(stage.source.with_name("scene_c.mp4"))
    padded = add_padding(WALK).model_copy(update={"scenes": [SceneRange(start=35, stop=111)]})
    stage.state = doubted(padded, {"code": "early", "frames": [40, 71]})
    stage.run(split=True, file_format="agent", extras=frozenset({"masks"}))
    images = [f"scene-01/images_c/id_image-{n}.png" for n in range(6)]
    assert list(stage.files()) == [*images, "scene-01/state_info.json"]
    state = load_state(stage.out / "scene-01")
    assert (state.video.start, state.quality.findings[0].frames) == (70, [0, 1])
    assert (stage.out / "scene-01" / state.video.path).samefile(stage.source)


def test_a_file_saved_from_python_is_not_called_a_datasets_own(stage):
    WALK.save(stage.out / "a.json", "agent")
    (message,) = stage.run(file_format="agent").messages
    assert "pass --overwrite" in message and "dataset" not in message
    assert stage.run(file_format="agent", overwrite=True).status == "done"
    assert json.loads((stage.out / "a.json").read_text())[0]["camera"]["provenance"]


def test_a_datasets_file_is_kept_even_if_it_cannot_be_read(stage):
    stage.out.mkdir()
    (stage.out / "a.json").write_text('[{"camera": {}, "lamp": {}}]')
    assert "belongs to a dataset" in stage.run(file_format="agent", overwrite=True).messages[0]


def test_the_last_lines_count_the_doubted_and_the_passed_over(stage):
    def lines():
        words = ["video", str(stage.source.parent), "--out", str(stage.out), "--split"]
        return CliRunner().invoke(app, words).stderr.splitlines()

    stage.source.with_name("notes.txt").touch()
    advice = f"0 failed; 1 to check: see `derender check {stage.out}`"
    assert lines()[1:] == [
        f"check: {stage.out}/a.scene-02.json: late: About late.",
        "1 file skipped, not named as a video or an image: notes.txt",
        f"1 done, 0 skipped, {advice}",
    ]
    assert lines()[1:] == [f"0 done, 1 skipped, {advice}"]
