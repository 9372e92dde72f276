"""Clusters, Windows, GPUs and other releases of torch, as far as they can be imitated here."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from derender.batch.work import Settings
from derender.batch.workers import default_workers
from derender.cli import main
from derender.io.resources import CHECKPOINTS
from derender.models import graph_files
from derender.models.weights import choose_device
from tests.builders import cube, state_of


def python(code, **variables):
    environment = {
        k: v for k, v in os.environ.items() if k not in ("MUJOCO_GL", "PYOPENGL_PLATFORM")
    }
    line, root = [sys.executable, "-c", code], Path(__file__).parents[2]
    return subprocess.run(
        line, env=environment | variables, cwd=root, capture_output=True, text=True
    )


def test_workers_start_under_a_long_temporary_folder(tmp_path):
    (folder := tmp_path / ("scratch" * 16)).mkdir()
    code = (
        "import tempfile; from derender.batch import warming\n"
        "with warming.warm_context().Pool(1) as pool: print(pool.apply(tempfile.gettempdir))"
    )
    assert python(code, TMPDIR=str(folder)).stdout.strip() == str(folder)


@pytest.mark.skipif(torch.cuda.is_available(), reason="it needs a GPU that does not work")
def test_auto_passes_over_a_gpu_that_does_not_work(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device("auto").type == "cpu"


def test_a_gpu_takes_the_workers_away_only_from_the_papers_pipeline(monkeypatch):
    monkeypatch.setattr("derender.batch.workers.has_cuda", lambda: True)
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    counts = [default_workers(99, Settings(Path(), "", refine=own)) for own in (True, False)]
    assert counts == [8, 1]


def test_weights_outlast_a_failed_export(tmp_path, monkeypatch, caplog):
    path = shutil.copy(CHECKPOINTS / "head.safetensors", tmp_path)
    monkeypatch.delattr(torch.onnx, "export")
    graph_files.write_graphs(Path(path), "head")
    assert "is saved, but could not be exported" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these backends")
@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"DISPLAY": "", "__EGL_VENDOR_LIBRARY_FILENAMES": ""}, "install libegl1"),
        ({"DISPLAY": "unusable"}, "DISPLAY is unusable; set MUJOCO_GL=egl"),
    ],
)
def test_no_opengl_gets_one_line(tmp_path, variables, advice):
    state_of([("agent", 9, cube())]).save(tmp_path / "a.json")
    words = ["", "render", str(tmp_path / "a.json"), "--out", str(tmp_path / "a.mp4")]
    code = f"import sys, derender.cli; sys.argv = {words}; derender.cli.main()"
    (line,) = python(code, **variables).stderr.splitlines()
    assert advice in line


def test_windows_expands_wildcards_and_prints_the_same_bytes(tmp_path, monkeypatch):
    for name in ("a", "赤"):
        state_of([("agent", 9, cube())]).save(tmp_path / f"{name}.json")
    console = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(sys, "argv", ["derender", "check", str(tmp_path / "*.json"), "--csv"])
    monkeypatch.setattr("derender.cli._IS_WINDOWS", True)
    with pytest.raises(SystemExit, match="0"):
        main()
    rows = console.buffer.getvalue().decode().split("\r\n")
    assert [row.split(",")[0] for row in rows] == ["state", "a.json", "赤.json", ""]
    assert "\r" not in "".join(rows)
