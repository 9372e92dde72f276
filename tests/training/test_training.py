import json
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from derender import Derenderer, InputError
from derender.data.frames import Splits, sample_frames
from derender.io.resources import CONFIGS
from derender.models.description import VIEWS
from derender.models.resnet import ResNet
from derender.models.specs import HeadSpec
from derender.models.weights import read_tensors, write_tensors
from derender.state.labels import AGENT
from derender.state.layout import find_clips
from derender.synth.dataset import DatasetSpec, write_trial
from derender.training import head_examples as labels
from derender.training.config import load_config
from derender.training.maskrcnn import SegmenterBatches, segmenter_example, train_maskrcnn
from derender.training.run import open_run

pytestmark = pytest.mark.slow

SMOKE = load_config("smoke")
_SNAPSHOT = "training snapshot"
SHIPPED = CONFIGS.parent / "checkpoints" / "maskrcnn.safetensors"


def train(data, out, resume=False, report=lambda *_: None, **changes):
    with open_run(out, 0, resume, "cpu", report) as run:
        train_maskrcnn(SMOKE.maskrcnn.model_copy(update=changes), Splits.under(data), run)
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


def test_what_the_weights_lack_of_a_trunk_starts_from_imagenet(data, tmp_path, monkeypatch):
    depths = []
    monkeypatch.setattr(ResNet, "load_imagenet", lambda trunk, _: depths.append(trunk.depth))
    for depth in (18, 34):
        network = SMOKE.maskrcnn.network.model_copy(update={"depth": depth})
        phase = SMOKE.maskrcnn.model_copy(update={"network": network, "imagenet": "a", "steps": 1})
        with open_run(tmp_path / str(depth), 0, False, "cpu", lambda *_: None) as run:
            train_maskrcnn(phase, Splits.under(data), replace(run, start=SHIPPED.parent))
    assert depths == [34]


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
        "torch.nn.functional.binary_cross_entropy_with_logits",
        lambda *a, **k: loss(*a, **k) * np.nan,
    )
    with pytest.raises(InputError, match="not finite"):
        train(data, tmp_path, resume=True)
    assert (tmp_path / "maskrcnn.snapshot.safetensors").read_bytes() == before


def test_augmentation_differs_by_epoch_and_repeats_by_seed(data):
    frames = sample_frames(Splits.under(data).train, 2, data)
    batches = SegmenterBatches([segmenter_example(f, None) for f in frames], SMOKE.maskrcnn, 0)
    assert torch.equal(batches[0][0], batches[0][0])
    assert not any(torch.equal(old, new) for old in batches[0][0] for new in batches[1][0])


def test_a_broken_image_is_named_even_from_a_loaders_worker(data, tmp_path):
    for path in shutil.copytree(data, tmp_path / "data").rglob("train_set/**/img_image-*"):
        path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match=r"img_image-.\.png: damaged or cut short"):
        train(tmp_path / "data", tmp_path, loader_workers=1)


@pytest.mark.parametrize("part", ["settings", "position", "tensors"])
def test_a_broken_snapshot_is_named(data, tmp_path, part):
    train(data, tmp_path, steps=1)
    tensors, header = read_tensors(path := tmp_path / "maskrcnn.snapshot.safetensors", _SNAPSHOT)
    write_tensors(path, _SNAPSHOT, {} if part == "tensors" else tensors, header | {part: 7})
    with pytest.raises(InputError, match=path.name):
        train(data, tmp_path, resume=True)


def test_training_data_and_derendering_need_no_network(data, tmp_path):
    code = f"""
import pathlib, sys
tried = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and (
    tried.append(event) or 1 / 0))
import derender.training.maskrcnn
derender.Derenderer.load()({str(next(data.rglob("img_image-0.png")))!r})
assert not tried
"""
    environment = {"PYTHONPATH": str(CONFIGS.parent), "HOME": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", code], env=environment).returncode == 0
    assert not list(tmp_path.rglob("deviceid"))  # ONNX Runtime's telemetry.


def test_examples_are_the_same_from_any_number_of_workers(data, tmp_path):
    with open_run(tmp_path, 0, False, "cpu", lambda *_: None) as run:
        alone, shared = (
            run.examples(segmenter_example, Splits.under(data).train, 4, n) for n in (0, 1)
        )
    assert len(alone) == 4
    for ours, theirs in zip(alone, shared, strict=True):
        assert ours.path == theirs.path
        assert np.array_equal(ours.ids, theirs.ids)


def test_a_flat_frame_teaches_the_head_its_view_and_faces_but_no_geometry(tmp_path):
    spec, faces = DatasetSpec(kind="flat", frames=1, size="small"), []
    for number in range(6):
        write_trial(tmp_path, spec, np.inf, number)
    frames = list(sample_frames(find_clips(tmp_path), None, tmp_path))
    assert [frame.flat_view for frame in frames[:3]] == ["above", "side", "above"]
    for frame in frames:
        example = labels.example_of(np.random.default_rng(0), frame, HeadSpec(describes=True))
        assert {VIEWS[view] for view in example.classes[:, labels.VIEW]} == {frame.flat_view}
        assert (example.classes[:, [labels.SHAPE, labels.SUPPORT]] == labels.UNKNOWN).all()
        faces += example.classes[example.seen.labels == AGENT, labels.FACE].tolist()
    assert set(faces) == {0, 1}
