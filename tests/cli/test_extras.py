"""What works, and what is said, when none of the package's extras is installed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
OPTIONAL = [
    *("albumentations", "detectron2", "distributed", "faster_coco_eval", "huggingface_hub"),
    *("mujoco", "onnx", "rerun", "timm", "torch", "torchvision", "transformers"),
]
COMMAND = f"""
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {OPTIONAL} else find(name, *rest)
from derender.cli import main
main()
"""


@pytest.fixture
def run_without_extras(data, tmp_path):
    (tmp_path / "frames").symlink_to(data)
    (tmp_path / "videos").symlink_to(ROOT / "videos")

    def run(line):
        command = [sys.executable, "-c", COMMAND, *line.split()]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, timeout=300)

    return run


def test_the_shipped_videos_are_derendered_and_scored(run_without_extras):
    assert run_without_extras("video videos --out out").returncode == 0
    summary = json.loads(run_without_extras("evaluate out videos --json").stdout)
    assert (summary["videos"], summary["videos_missing"]) == (3, 0)
    assert summary["all"]["iou_mean"] > 0.9
    assert run_without_extras("video videos/ramp.mp4 --no-refine --out raw").returncode == 0


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("train-maskrcnn --data frames", "train"),
        ("train-head --data frames", "train"),
        ("finetune --data frames", "train"),
        ("export-coco frames", "train"),
        ("generate --out data --count 1 --workers 1", "synth"),
        ("view videos/ramp.truth.json --save ramp.rrd", "view"),
        ("video videos/ramp.mp4 --device cpu:0", "torch"),
        ("video videos/ramp.mp4 --segmenter sam2", "sam"),
        ("video videos/ramp.mp4 --scheduler tcp://127.0.0.1:1", "cluster"),
        ("surprise --test videos/ramp.truth.json --model tomnet", "torch"),
    ],
)
def test_a_command_names_the_extra_that_it_needs(run_without_extras, line, extra):
    result = run_without_extras(line)
    (error,) = [each for each in result.stderr.splitlines() if each.startswith("error:")]
    assert f'pip install ".[{extra}]"' in error
    assert result.returncode == 1 and "Traceback" not in result.stderr
