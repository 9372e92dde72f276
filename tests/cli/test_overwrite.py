"""No command replaces a file that it did not write."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from derender import InputError, render
from derender.cli import app
from tests.builders import cube, state_of

STATE = state_of(*[[("agent", 9, cube(1 - n / 4)), ("goal", 1, cube(-0.3))] for n in range(5)])


@pytest.fixture(autouse=True)
def _beside_a_state(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    STATE.save("a.json")


def command(line, *more):
    assert CliRunner().invoke(app, [*line.split(), *more], catch_exceptions=False).exit_code == 0


@pytest.mark.parametrize(
    "line",
    [
        "table a.json --out b.csv",
        "plot a.json --view side --out b.svg",
        "check a.json --report b.html",
        "evaluate a.json a.json --report b.html",
        "view a.json --save b.rrd",
        "render a.json --out b.mp4",
        "surprise --familiarization a.json --test a.json --model popki --plot b.svg",
    ],
    ids=lambda line: line.split()[0],
)
def test_only_its_own_unchanged_output_is_replaced(line):
    def is_kept(content):
        out.write_bytes(content)
        with pytest.raises(InputError, match="pass --overwrite"):
            command(line)
        return out.read_bytes() == content

    out = Path(line.split()[-1])
    assert is_kept(b"mine")
    command(line, "--overwrite")
    command(line)
    assert is_kept(out.read_bytes() + b" and my notes")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("train-maskrcnn --out . --data", "maskrcnn.safetensors"),
        ("train-head --out . --data", "head.safetensors"),
        ("finetune --out . --data", "head.safetensors"),
        ("train-reasoner --out prior.json --data", "prior.json"),
        ("export-coco --out .", "train.json"),
    ],
)
def test_training_and_export_refuse_before_they_start(data, line, name):
    Path(name).write_text("mine")
    with pytest.raises(InputError, match="pass --overwrite"):
        command(line, str(data))
    assert Path(name).read_text() == "mine"


def test_a_stimulus_is_kept_even_if_it_was_rendered():
    render(STATE, "a.mp4", masks=True)
    render(STATE, "a.mp4", masks=True)
    STATE.model_copy(update={"video": STATE.video.model_copy(update={"path": "../a.mp4"})}).save(
        "out/a.json"
    )
    with pytest.raises(InputError, match="which is an input"):
        command("render out/a.json --out a.mp4 --overwrite")
    shutil.copytree("a.masks", "b.masks")
    with pytest.raises(InputError, match=r"b\.masks: .*pass --overwrite"):
        render(STATE, "b.mp4", masks=True)
