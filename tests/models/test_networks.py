import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torchvision.ops import MultiScaleRoIAlign

from derender import Box, Derenderer, InputError, box_iou
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import matrix_from_euler
from derender.io.resources import CHECKPOINTS
from derender.models import head_code
from derender.models.detections import Detections
from derender.models.graph_files import write_graphs
from derender.models.head import Head
from derender.models.head_inputs import head_input
from derender.models.networks import load_segmenter
from derender.models.onnx_head import OnnxHead
from derender.models.onnx_segmenter import OnnxSegmenter
from derender.models.pooling import PyramidPool, numbered
from derender.models.resnet import ResNet
from derender.models.segmenter import MaskRCNN, survivors
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.models.weights import continue_from, load_network, save_network
from derender.state.images import write_image
from derender.training.head_losses import box_losses
from derender.video.reader import Video
from tests.fuzz import count_refusals, spoiled

SIZE = (420, 280)
CAMERA = RIGS["one_goal"].camera(SIZE)
BOX = Box((0.3, 0.4, -2.5), (0.1, 0.8, 1.5), matrix_from_euler(10, 40))
EXTENT = np.array([100.0, 60, 220, 190])


def test_each_of_the_24_targets_decodes_to_the_same_box_and_costs_nothing():
    targets = head_code.encode(BOX, EXTENT, CAMERA, SIZE, 0)
    for row in targets[:, :15]:
        camera = head_code.decode_camera(row[None], SIZE)
        assert box_iou(head_code.decode_box(row, EXTENT, camera), BOX) > 0.999
        losses = box_losses(torch.tensor(row[None]), torch.tensor(targets[None]), torch.ones(1))
        assert float(sum(losses.values())) == pytest.approx(0)


def test_the_papers_head_is_resnet_34_then_256_then_15():
    head = Head(HeadSpec(extra_outputs=False))
    assert [len(stage) for stage in head.trunk.stages] == [3, 4, 6, 3]
    assert (head.hidden.out_features, head.output.out_features) == (256, 15)


def test_a_mask_grid_lands_on_its_window():
    found = Detections((40, 30), np.array([[8.0, 4, 20, 16]]), np.eye(11)[:1], np.ones((1, 6, 6)))
    expected = np.zeros((30, 40), bool)
    expected[4:16, 8:20] = True
    assert (found.masks()[0] == expected).all()


def test_an_empty_frame_and_a_one_pixel_mask_train_and_run():
    network = MaskRCNN(SegmenterSpec(channels=16, hidden=16, width=96, proposals=8))
    ids = torch.zeros(1, 64, 96, dtype=torch.uint8)
    ids[0, 10:30, 40] = 1
    boxes = torch.tensor([[40.0, 10, 41, 30]])
    for label in (0, 10):
        images = torch.zeros(1, 64, 96, 3, dtype=torch.uint8)
        losses = network(images, boxes[None], torch.tensor([[label]]), ids)
        assert sum(losses.values()).isfinite()
    sliver = Detections((96, 64), boxes.numpy(), np.eye(11)[9:10], np.ones((1, 4, 4)))
    seen = head_input(np.zeros((64, 96, 3), np.uint8), sliver, HeadSpec(crop=32, describes=True))
    assert np.isfinite(seen.cues).all()
    assert (seen.boxes[0, 2:] > seen.boxes[0, :2]).all()


def test_foreign_weights_are_refused(tmp_path):
    torch.save({"a": torch.ones(1)}, tmp_path / "pickle.safetensors")
    save_file({"a": torch.ones(1)}, tmp_path / "other.safetensors")
    for name, cause in (("pickle", "not a readable"), ("other", "not a derender maskrcnn")):
        with pytest.raises(InputError, match=cause):
            load_segmenter(tmp_path / f"{name}.safetensors", "cpu")


def test_onnx_runtime_and_torch_find_the_same(sample):
    path = CHECKPOINTS / "maskrcnn.safetensors"
    images = [frame.image for frame in Video(sample).frames({70, 150})]
    expected = load_network(path, "maskrcnn", SegmenterSpec, MaskRCNN).detect(images, 0.2)
    for ours, theirs in zip(OnnxSegmenter(path, False).detect(images, 0.2), expected, strict=True):
        assert len(ours) == len(theirs) >= 4
        a, b = (found[found.windows.sum(axis=1).argsort()] for found in (ours, theirs))
        assert a.windows == pytest.approx(b.windows, abs=0.02)
        assert a.probabilities == pytest.approx(b.probabilities, abs=1e-3)
        assert np.abs(a.grids - b.grids).max() < 0.01


def test_a_batch_on_several_threads_gives_each_images_own_detections(sample, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    segmenter = OnnxSegmenter(CHECKPOINTS / "maskrcnn.safetensors", int8=False)
    images = [frame.image for frame in Video(sample).frames({0, 60, 110, 150})]
    for image, found in zip(images, segmenter.detect(images), strict=True):
        assert np.array_equal(found.grids, segmenter.detect([image])[0].grids)


def test_int8_finds_the_masks_of_float32(sample):
    path = CHECKPOINTS / "maskrcnn.safetensors"
    images = [frame.image for frame in Video(sample).frames({70, 150})]
    found = (OnnxSegmenter(path, int8).detect(images, 0.8) for int8 in (True, False))
    for rough, exact in zip(*found, strict=True):
        assert sorted(rough.labels) == sorted(exact.labels)
        assert not np.array_equal(rough.scores, exact.scores)
        for mask in exact.masks():
            assert max((mask & own).sum() / (mask | own).sum() for own in rough.masks()) > 0.9


def test_other_weights_never_run_with_this_calibration(sample, tmp_path):
    network = load_network(
        CHECKPOINTS / "maskrcnn.safetensors", "maskrcnn", SegmenterSpec, MaskRCNN
    )
    next(network.trunk.stages.parameters()).data *= 1.02
    save_network(path := tmp_path / "maskrcnn.safetensors", "maskrcnn", network, network.spec, True)
    shutil.copy(CHECKPOINTS / "maskrcnn.graphs.safetensors", tmp_path)
    images = [frame.image for frame in Video(sample).frames({70})]
    (ours,), (exact,) = (OnnxSegmenter(path, int8).detect(images) for int8 in (True, False))
    assert np.array_equal(ours.scores, exact.scores)


def test_new_weights_can_be_calibrated(sample, tmp_path):
    shutil.copy(CHECKPOINTS / "maskrcnn.safetensors", path := tmp_path / "maskrcnn.safetensors")
    images = [frame.image for frame in Video(sample).frames(range(60, 156, 6))]
    write_graphs(path, "maskrcnn", images)
    (rough,), (exact,) = (
        OnnxSegmenter(path, int8).detect(images[:1], 0.8) for int8 in (True, False)
    )
    assert sorted(rough.labels) == sorted(exact.labels)
    assert not np.array_equal(rough.scores, exact.scores)


def test_the_head_is_the_same_on_onnx_runtime(sample):
    path, images = CHECKPOINTS / "head.safetensors", Video(sample).frames({70, 150})
    segmenter, head = OnnxSegmenter(CHECKPOINTS / "maskrcnn.safetensors"), OnnxHead(path)
    inputs = [head_input(f.image, *segmenter.detect([f.image]), head.spec) for f in images]
    expected = load_network(path, "head", HeadSpec, Head).predict(inputs)
    assert np.vstack(head.predict(inputs)) == pytest.approx(np.vstack(expected), abs=1e-3)


def test_no_run_on_a_cpu_imports_torch(sample):
    code = f"""
import sys
from derender import Derenderer
from derender.video.reader import Video
from pathlib import Path
(frame,) = Video(Path({str(sample)!r})).frames({{100}})
for options in ({{"refine": False}}, {{"camera": "estimate"}}):
    assert Derenderer.load(device="cpu")(frame.image, **options).frames[0].entities
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=CHECKPOINTS.parent)


def test_the_papers_backbone_also_runs_on_onnx_runtime(tmp_path):
    torch.manual_seed(0)
    spec = SegmenterSpec(depth=50, stages=4, channels=16, hidden=16, width=96, proposals=4)
    save_network(path := tmp_path / "a.safetensors", "maskrcnn", MaskRCNN(spec), spec, True)
    image = np.random.default_rng(0).integers(256, size=(64, 96, 3), dtype=np.uint8)
    (theirs,) = load_network(path, "maskrcnn", SegmenterSpec, MaskRCNN).detect([image], 0.1)
    (ours,) = OnnxSegmenter(path).detect([image], 0.1)
    assert len(ours) > 0
    assert np.sort(ours.scores) == pytest.approx(np.sort(theirs.scores), abs=1e-3)


def test_a_damaged_checkpoint_is_read_or_refused(tmp_path):
    spec = SegmenterSpec(channels=8, hidden=8)
    save_network(path := tmp_path / "a.safetensors", "maskrcnn", MaskRCNN(spec), spec, True)
    data, rng = path.read_bytes(), np.random.default_rng(0)
    end = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:end])
    own = json.loads(header["__metadata__"]["derender"])
    contents = [b"", data[:100], data[:-1]]
    for _ in range(40):
        described = {"__metadata__": {"derender": json.dumps(spoiled(rng, own))}}
        text = json.dumps(header | described if rng.integers(2) else spoiled(rng, header)).encode()
        contents.append(len(text).to_bytes(8, "little") + text + data[end:])
    assert count_refusals(lambda path: load_segmenter(path, "cpu"), path, contents) > 30


def test_pooling_and_its_gradient_are_torchvisions():
    torch.manual_seed(0)
    maps = {str(k): torch.randn(2, 5, 56 >> k, 80 >> k, requires_grad=True) for k in range(3)}
    corners = torch.rand(60, 2) * 300 - 20
    boxes = list(torch.cat([corners, corners + 300 * torch.rand(60, 2) ** 2], 1).split([45, 15]))
    theirs = MultiScaleRoIAlign(list(maps), 7, 2, canonical_scale=72, canonical_level=3)
    pooled = PyramidPool(7)(maps, numbered(boxes)), theirs(maps, boxes, [(224, 320)] * 2)
    assert torch.allclose(*pooled, atol=1e-4)
    slopes = [torch.autograd.grad(own.square().sum(), list(maps.values())) for own in pooled]
    assert all(torch.allclose(a, b, atol=1e-2) for a, b in zip(*slopes, strict=True))


def test_the_first_releases_weights_run_and_start_a_smaller_head(sample, tmp_path):
    for name in ("maskrcnn", "head"):
        line = ["git", "show", f"120adda:checkpoints/{name}.safetensors"]
        if (shown := subprocess.run(line, cwd=CHECKPOINTS, capture_output=True)).returncode:
            pytest.skip("this is no clone with the release in its history")
        (tmp_path / f"{name}.safetensors").write_bytes(shown.stdout)
    (frame,) = Video(sample).frames({100})
    write_image(tmp_path / "a.png", frame.image)
    state = Derenderer.load(tmp_path)(tmp_path / "a.png", refine=False)
    assert state.camera.source == "head:one_goal"
    assert sorted(max(entity.label, 8) for entity in state.frames[0].entities) == [8, 9, 10, 10]
    old = load_network(path := tmp_path / "head.safetensors", "head", HeadSpec, Head)
    continue_from(path, "head", new := Head(HeadSpec(depth=18, stages=3, blocks=1)))
    assert torch.equal(new.trunk.stages[2][1].convs[0].bias, old.trunk.stages[2][1].convs[0].bias)


def test_one_thing_gets_one_label():
    boxes = torch.tensor([[0.0, 0, 40, 40], [1, 0, 41, 40], [0, 0, 40, 24]])
    odds = torch.eye(11)[[10, 9, 2]] * torch.tensor([[0.9], [0.8], [0.7]])
    assert survivors(boxes, odds, 0.5).tolist() == [0, 2]


def test_blocks_that_are_added_to_a_trunk_change_nothing_at_first():
    trained, deeper, image = ResNet(18, 3), ResNet(34, 3), torch.randn(1, 3, 32, 32)
    deeper.bypass(deeper.load_state_dict(trained.state_dict(), strict=False).missing_keys)
    assert torch.allclose(trained(image)[-1], deeper(image)[-1])
