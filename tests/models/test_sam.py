import importlib.util
import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from derender import Derenderer, load_state
from derender.cli import app
from derender.errors import InputError
from derender.io.resources import CHECKPOINTS, weights_digest
from derender.models.detections import Detections, Promptable, mask_iou
from derender.models.sam_files import anchored, networks_digest, sam_folder
from derender.state.images import write_image
from derender.state.labels import AGENT, OBSTACLE
from derender.video.reader import Video

needs_sam = pytest.mark.skipif(
    importlib.util.find_spec("transformers") is None, reason="transformers is not installed"
)

SIZE = 480, 320
STAR, WALL, BALL, DOT = (
    (52, 85, 188, 214),
    (260, 80, 440, 240),
    (318, 138, 382, 202),
    (20, 20, 26, 26),
)


def _picture():
    """A star, a wall with a ball in front of it, and a dot; with their masks."""
    ids, angles = np.zeros(SIZE[::-1], np.uint8), np.arange(10) * np.pi / 5
    rays = np.tile([72, 36], 5)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    cv2.fillPoly(ids, [(rays + (120, 156)).astype(np.int32)], 1)
    ids[80:240, 260:440], ids[20:26, 20:26] = 2, 4
    cv2.circle(ids, (350, 170), 32, 3, -1)
    colors = [(205, 200, 190), (230, 120, 20), (40, 130, 70), (30, 60, 220), (0, 0, 0)]
    return np.array(colors, np.uint8)[ids], ids == np.arange(1, 5)[:, None, None]


IMAGE, MASKS = _picture()


@pytest.fixture(scope="module")
def network():
    from derender.models.sam_network import SamNetwork

    return SamNetwork(sam_folder("sam2"), "cpu")


def _segmenter(network, *found):
    """Its detector finds these boxes, filled, each with a label and a score."""
    from derender.models.sam import SamSegmenter

    own = Detections.empty(SIZE)
    if found:
        boxes, labels, scores = map(np.array, zip(*found, strict=True))
        odds = np.eye(11)[labels - 1] * scores[:, None]
        own = Detections(SIZE, boxes.astype(float), odds, np.ones((len(found), 28, 28)))
    return SamSegmenter(SimpleNamespace(detect=lambda images, *_: [own] * len(images)), network)


@needs_sam
def test_boxes_become_outlines_and_keep_their_classes(network):
    found = (STAR, 3, 0.99), (WALL, OBSTACLE, 0.98), (BALL, AGENT, 0.97), (DOT, 1, 0.6)
    (things,) = _segmenter(network, *found).detect([IMAGE])
    assert things.labels.tolist() == [3, OBSTACLE, AGENT, 1]
    assert things.scores == pytest.approx([0.99, 0.98, 0.97, 0.6])
    assert np.diag(mask_iou(things.masks(), MASKS)).min() > 0.85
    assert len(_segmenter(network).detect([IMAGE])[0]) == 0


@needs_sam
def test_repeats_and_parts_become_one_detection(network):
    found = (STAR, 3, 0.9), (np.add(STAR, 4), 3, 0.7), ((104, 85, 136, 125), AGENT, 0.95)
    (things,) = _segmenter(network, *found).detect([IMAGE])
    assert things.labels.tolist() == [3]
    assert things.scores == pytest.approx([0.95])
    assert mask_iou(things.masks(), MASKS)[0, 0] > 0.85


@needs_sam
def test_prompts_are_answered_in_order_from_the_last_embedding(network, monkeypatch):
    segmenter = _segmenter(network, (BALL, AGENT, 0.9))
    segmenter.detect([IMAGE])
    monkeypatch.setattr(network._model, "get_image_embeddings", lambda _: 1 / 0)
    things = segmenter.outline(IMAGE.copy(), [BALL], [(120, 156)])
    assert isinstance(segmenter, Promptable)
    assert np.diag(mask_iou(things.masks(), MASKS[[2, 0]])).min() > 0.85
    assert things.labels[0] == AGENT
    assert np.ptp(things.probabilities[1]) < 1e-9 < 0.5 < things.scores.min()
    assert len(segmenter.outline(IMAGE)) == 0
    with pytest.raises(ZeroDivisionError):
        segmenter.outline(IMAGE[::-1], [BALL])


@needs_sam
def test_a_rerun_with_another_segmenter_is_not_skipped(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("derender.cli.video.tune_process", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    video = Video(sample)
    (frame,) = video.frames({video.expected_frames // 2})
    write_image(tmp_path / "a.png", frame.image)

    def run(*flags):
        given = ["video", tmp_path / "a.png", "--out", tmp_path, "--device", "cpu", *flags]
        return CliRunner().invoke(app, list(map(str, given))).output.splitlines()[-1]

    assert run().startswith("1 done")
    plain = load_state(tmp_path / "a.json")
    assert run("--segmenter", "sam2").startswith("1 done")
    assert run("--segmenter", f"sam2:{sam_folder('sam2')}").startswith("0 done, 1 skipped")
    outlined = load_state(tmp_path / "a.json")
    assert outlined.weights != plain.weights == weights_digest(CHECKPOINTS)
    assert set(outlined.ids) == set(plain.ids)


@needs_sam
def test_an_unusable_model_is_one_line(tmp_path, monkeypatch):
    from safetensors.numpy import save_file

    def refused(model, cause):
        with pytest.raises(InputError, match=cause) as error:
            Derenderer.load(device="cpu", segmenter=f"sam2:{model}")
        assert error.value.source == str(model)

    config, tensors = tmp_path / "config.json", tmp_path / "model.safetensors"
    refused(tmp_path / "none", "no such folder")
    refused("not/a/hub/id", "not a folder, and config.json cannot be downloaded")
    refused(tmp_path, "it has no config.json and no model.safetensors")
    config.write_text(json.dumps({"model_type": "bert"}))
    tensors.write_text("cut short")
    refused(tensors, "it is a file")
    refused(tmp_path, "does not describe a SAM 2 model")
    shutil.copy(sam_folder("sam2") / config.name, config)
    refused(tmp_path, "cannot be loaded as SAM 2")
    before = networks_digest(CHECKPOINTS, f"sam2:{tmp_path}")
    save_file({"other": np.zeros(1, np.float32)}, tensors)
    refused(tmp_path, "it lacks [0-9]+ of SAM 2's tensors")
    assert networks_digest(CHECKPOINTS, f"sam2:{tmp_path}") != before
    monkeypatch.chdir(tmp_path.parent)
    assert anchored(f"sam2:{tmp_path.name}") == f"sam2:{tmp_path}"


@pytest.mark.parametrize("name", ["sam", "sam2:", "", "maskrcnn:x"])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(InputError, match="segmenter: expected maskrcnn, sam2,"):
        Derenderer.load(device="cpu", segmenter=name)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r'pip install "\.\[sam\]"'):
        Derenderer.load(device="cpu", segmenter="sam2")


def test_the_default_imports_neither_torch_nor_transformers():
    code = "import sys, derender.batch.workers; derender.Derenderer.load(device='cpu')"
    code += "; assert not {'torch', 'transformers', 'huggingface_hub'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
