import json
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch

from derender import Derenderer, InputError
from derender.data.frames import sample_frames
from derender.models.weights import read_tensors
from derender.resources import CONFIGS
from derender.synth.dataset import DatasetSpec, generate
from derender.training import loop
from derender.training.config import load_config
from derender.training.maskrcnn import SegmenterBatches, train_maskrcnn

SMOKE = load_config("smoke")
SHIPPED = CONFIGS.parent / "checkpoints" / "maskrcnn.safetensors"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for split, count in (("train", 4), ("validation", 1)):
        list(generate(root, DatasetSpec(split=split, frames=2, style="wide", size="small"), count))
    return root


def train(data, out, resume=False, report=lambda *_: None, **changes):
    with loop.open_run(out, 0, resume, "cpu", report) as run:
        train_maskrcnn(SMOKE.maskrcnn.model_copy(update=changes), data, run)
    return read_tensors(out / "maskrcnn.safetensors", "maskrcnn")[0]


def test_both_phases_run_under_torchrun_and_their_weights_derender(data, tmp_path):
    for command, *more in (["train-maskrcnn"], ["train-head", "--maskrcnn", SHIPPED]):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        line = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2]
        line += ["--master-addr", "127.0.0.1", "--master-port", port, "-m", "derender", command]
        line += ["--config", "smoke", "--data", data, "--out", tmp_path, "--device", "cpu", *more]
        subprocess.run(list(map(str, line)), check=True, timeout=200)
    for name, figure in (("maskrcnn", "ap50"), ("head", "iou")):
        last = json.loads((tmp_path / f"{name}.log.jsonl").read_text().splitlines()[-1])
        assert 0 <= last[figure] <= 1
        assert (tmp_path / f"{name}.log.png").exists()
    image = next(data.rglob("img_image-0.png"))
    assert len(Derenderer.load(tmp_path)(image, refine=False).frames) == 1


def test_a_killed_run_resumes_to_the_same_weights(data, tmp_path):
    def kill(progress, _):
        if progress > 0.6:
            raise KeyboardInterrupt

    whole = train(data, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(data, tmp_path / "cut", report=kill)
    with pytest.raises(InputError, match="pass --resume"):
        train(data, tmp_path / "cut")
    with pytest.raises(InputError, match="batch was 4, now 8"):
        train(data, tmp_path / "cut", resume=True, batch=8)
    resumed = train(data, tmp_path / "cut", resume=True)
    assert all(torch.allclose(whole[name], resumed[name], atol=1e-3) for name in whole)


def test_a_loss_that_is_not_finite_stops_with_the_snapshot_intact(data, tmp_path, monkeypatch):
    train(data, tmp_path, steps=2)
    before = (tmp_path / "maskrcnn.snapshot.safetensors").read_bytes()
    loss = torch.nn.functional.binary_cross_entropy_with_logits
    monkeypatch.setattr(
        "torch.nn.functional.binary_cross_entropy_with_logits", lambda *a: loss(*a) * np.nan
    )
    with pytest.raises(InputError, match="not finite"):
        train(data, tmp_path, resume=True)
    assert (tmp_path / "maskrcnn.snapshot.safetensors").read_bytes() == before


def test_augmentation_differs_by_epoch_and_repeats_by_seed(data):
    batches = SegmenterBatches(sample_frames(data, "train", 2), SMOKE.maskrcnn, 0)
    assert torch.equal(batches[0][0], batches[0][0])
    assert not any(torch.equal(old, new) for old in batches[0][0] for new in batches[1][0])


def test_the_papers_recipe():
    config = load_config("paper")
    for phase in (config.maskrcnn, config.head):
        assert (phase.learning_rate, phase.batch) == (6.7e-5, 160)
        assert (phase.train_frames, phase.validation_frames) == (36000, 14000)
    assert not config.head.network.extra_outputs


@pytest.mark.parametrize(
    ("extra", "cause"),
    [("", None), ("sed: 1", "sed: unknown key"), ("seed: 2", "repeats"), ("a: [", "not valid")],
)
def test_configs_are_strict_but_take_windows_text(tmp_path, extra, cause):
    text = ((CONFIGS / "smoke.yaml").read_text() + extra).replace("\n", "\r\n")
    (tmp_path / "c.yaml").write_bytes(text.encode("utf-8-sig"))
    if cause is None:
        assert load_config(tmp_path / "c.yaml").head.learning_rate == 0.001
    else:
        with pytest.raises(InputError, match=cause):
            load_config(tmp_path / "c.yaml")
