import json
import shutil

import numpy as np
import pytest
import yaml

from derender import InputError
from derender.io.resources import CHECKPOINTS, CONFIGS
from derender.models.weight_files import read_weights
from derender.training.finetune import choose_clips
from tests.builders import CLIP

pytestmark = pytest.mark.slow


@pytest.fixture
def data(dataset, tmp_path_factory):
    """Like the real dataset: without the fields that our generator adds."""
    root = tmp_path_factory.mktemp("real")
    records = json.loads((dataset / CLIP / "state_info.json").read_text())
    added = {"object_label", "visibility", "shape", "transparent", "fx", "fy", "cx", "cy"}
    plain = [{n: {k: e[k] for k in e.keys() - added} for n, e in r.items()} for r in records]
    for split in ("train_set", "validation_set"):
        clip = shutil.copytree(dataset / CLIP, root / CLIP.replace("test_set", split))
        (clip / "state_info.json").write_text(json.dumps(plain))
    return root


def test_it_starts_from_the_shipped_weights_and_reports_both_scores(run, data, tmp_path):
    config = yaml.safe_load((CONFIGS / "finetune.yaml").read_text())
    for phase in ("maskrcnn", "head"):
        config[phase] |= {"steps": 2, "train_frames": 4, "validation_frames": 2, "validations": 1}
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(config))
    table = run(
        "finetune", "--data", data, "--out", tmp_path, "--config", tmp_path / "c.yaml"
    ).stdout
    figures = json.loads((tmp_path / "finetune.json").read_text())
    before, after = (figures[side]["all"]["iou_mean"] for side in ("before", "after"))
    assert before > 0.8
    assert f"{before:.3f}  | {after:.3f}" in table
    for kind in ("maskrcnn", "head"):
        old, new = (
            read_weights(d / f"{kind}.safetensors", kind)[0] for d in (CHECKPOINTS, tmp_path)
        )
        assert 0 < max(np.abs(old[name] - new[name]).max() for name in old) < 0.01

    (truth,) = data.glob("*/*/validation_set")
    run("video", truth, "--out", tmp_path / "states", "--weights", tmp_path)
    result = run("evaluate", tmp_path / "states", truth, "--json")
    assert json.loads(result.stdout)["all"]["iou_mean"] == pytest.approx(after, abs=0.002)


def test_it_never_overwrites_the_weights_that_it_starts_from(run, data, tmp_path):
    result = run("finetune", "--data", data, "--out", tmp_path, "--weights", tmp_path, status=1)
    assert "choose another --out" in result.stderr


def lay_out(root, *trials):
    for trial in trials:
        for video in ("Familiarization_video_1", "expected"):
            (root / trial / video).mkdir(parents=True)
            for name in ("state_info.json", "scene_c.mp4"):
                (root / trial / video / name).touch()


def test_whole_trials_are_held_out_and_test_sets_are_left_alone(tmp_path):
    lay_out(tmp_path, "test_set/Trial_0")
    with pytest.raises(InputError, match="it needs a train_set"):
        choose_clips(tmp_path, 24, 0)
    lay_out(tmp_path, *(f"mine/Trial_{number}" for number in range(20)))
    splits = choose_clips(tmp_path, 24, 0)
    train, held_out = (
        {c.folder.parent for c in clips} for clips in (splits.train, splits.validation)
    )
    assert (len(train), len(held_out), train | held_out) == (18, 2, set(tmp_path.glob("mine/*")))
