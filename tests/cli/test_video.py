import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

from derender import load_state
from derender.batch.plan import plan_jobs
from derender.batch.work import Settings, run_job
from derender.batch.workers import run_jobs
from derender.io.resources import CHECKPOINTS, weights_digest
from derender.synth.motion import Step
from derender.video.reader import Video
from tests.builders import LANE, centers, goal, scene_of, shoot, walk

SETTINGS = Settings(CHECKPOINTS, weights_digest(CHECKPOINTS), device="cpu")


@pytest.fixture(scope="module")
def clips(renderer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    shoot(folder / "0.mp4", renderer, scene_of(walk(Step(0.6, LANE), wait=1), goal()))
    for number in range(1, 8):
        shutil.copy(folder / "0.mp4", folder / f"{number}.mp4")
    return folder


@pytest.fixture(scope="module")
def expected(derenderer, clips):
    return centers(derenderer(clips / "0.mp4"))


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_help_loads_nothing_heavy():
    code = "import sys, derender.cli; assert not {'numpy', 'torch', 'cv2'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_bad_file_gets_one_line_and_the_rest_still_run(run, clips, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    out = tmp_path / "out"
    result = run(
        "video", tmp_path / "bad.mp4", clips / "0.mp4", "--out", out, "--overlay", status=1
    )
    assert [line for line in result.stderr.splitlines() if "bad.mp4" in line] == [
        f"error: {tmp_path}/bad.mp4: not a readable video: Invalid data found when processing input"
    ]
    assert "1 done, 0 skipped, 1 failed" in result.stderr
    assert files_in(out) == ["0.json", "0.overlay.mp4"]
    frames = list(Video(out / "0.overlay.mp4").frames())
    assert len(frames) == len(load_state(out / "0.json").frames)


def test_broken_weights_get_one_line_however_many_videos(run, clips, tmp_path):
    shutil.copy(CHECKPOINTS / "maskrcnn.safetensors", tmp_path)
    (tmp_path / "head.safetensors").write_bytes(
        (CHECKPOINTS / "head.safetensors").read_bytes()[:-9]
    )
    (line,) = run("video", clips, "--weights", tmp_path, status=1).stderr.splitlines()
    assert line.startswith(f"error: {tmp_path}/head.safetensors: not a readable safetensors file")


def test_a_name_that_is_not_unicode_gets_all_its_files(clips, tmp_path):
    source = shutil.copy(clips / "0.mp4", tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    (job,), _ = plan_jobs([source], tmp_path / "out")
    settings = Settings(**vars(SETTINGS) | {"extras": frozenset({"overlay", "csv", "masks"})})
    assert [run_job(job, settings).status for _ in range(2)] == ["done", "skipped"]
    assert len(files_in(tmp_path / "out")) == 4
    assert load_state(job.target).video.source == "caf?.mp4"


@pytest.mark.parametrize("option", [("--shard", "3/3"), ("--format", "xml"), ("--workers", "0")])
def test_wrong_usage_is_status_2(run, clips, option):
    assert option[0] in run("video", clips, *option, status=2).stderr


def test_the_papers_pipeline_keeps_its_ids(derenderer, clips, expected):
    state = derenderer(clips / "0.mp4", refine=False)
    assert {frozenset(e.id for e in f.entities) for f in state.frames} == {
        frozenset({"agent", "goal_1"})
    }
    assert centers(state) == pytest.approx(expected, abs=0.4)


def test_segmenting_every_frame_changes_little(derenderer, clips, expected):
    assert centers(derenderer(clips / "0.mp4", every_frame=True)) == pytest.approx(
        expected, abs=0.005
    )


def test_a_rerun_skips_only_what_is_whole_and_made_the_same_way(clips, sample, tmp_path):
    source = shutil.copy(clips / "0.mp4", tmp_path / "a.mp4")
    (job,), _ = plan_jobs([source], tmp_path / "out")

    def status(**changes):
        return run_job(job, Settings(**vars(SETTINGS) | changes)).status

    assert [status(), status(), status(overwrite=True)] == ["done", "skipped", "done"]
    assert [status(file_format="agent"), status(file_format="agent")] == ["done", "skipped"]
    assert "bounding_box" in json.loads(job.target.read_text())[0]["agent"]
    assert [status(weights_digest="other"), status()] == ["done", "done"]
    job.target.write_text(job.target.read_text()[:-50])
    assert status() == "done"
    shutil.copy(sample, source)
    assert status() == "done"


def test_a_full_disk_loses_nothing(clips, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (job,), _ = plan_jobs([clips / "0.mp4"], tmp_path)
    job.target.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    assert run_job(job, Settings(**vars(SETTINGS) | {"overwrite": True})).messages == [
        f"{job.target}: No space left on device"
    ]
    assert (files_in(tmp_path), job.target.read_text()) == (["0.json"], "earlier")


def test_shards_and_workers_give_the_same_states(run, clips, expected, tmp_path):
    run("video", clips, "--out", tmp_path, "--shard", "1/3", "--workers", 2)
    assert files_in(tmp_path) == ["1.json", "4.json", "7.json"]
    assert centers(load_state(tmp_path / "4.json")) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_stopped_run_leaves_only_whole_files_and_resumes(run, clips, tmp_path, stop):
    line = [sys.executable, "-m", "derender", "video", clips, "--out", tmp_path, "--overlay"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "0.json").exists() or not list(tmp_path.glob(".*partial*.json")):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(stop)
    finished = [load_state(path) for path in tmp_path.glob("[0-9].json")]
    result = run("video", clips, "--out", tmp_path)
    assert f"{8 - len(finished)} done, {len(finished)} skipped" in result.stderr
    assert not list(tmp_path.glob(".*"))


@pytest.mark.slow
def test_a_dask_cluster_finishes_though_a_worker_is_killed(clips, expected, tmp_path):
    jobs, _ = plan_jobs([clips], tmp_path)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, memory_limit=0
    )
    with cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        results = run_jobs(jobs, SETTINGS, scheduler=cluster.scheduler_address)
        first = next(results)
        os.kill(victim, signal.SIGKILL)
        assert {result.status for result in (first, *results)} <= {"done", "skipped"}
    for job in jobs:
        assert centers(load_state(job.target)) == pytest.approx(expected, abs=1e-4)
