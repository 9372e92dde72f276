"""These run in environment.yml's environment: make test-detectron2."""

import json
import shutil
import subprocess
import sys

import pytest
import torch
import yaml

from derender import load_state, register_detectron2
from derender.io.resources import CONFIGS
from derender.models.resnet import ResNet, normalize
from derender.models.specs import SegmenterSpec
from derender.state.layout import Clip
from tests.builders import CLIP

pytest.importorskip("detectron2")


def test_an_export_loads_through_detectron2(run, data, tmp_path):
    from detectron2.data import DatasetCatalog, MetadataCatalog, detection_utils

    run("export-coco", data, "--out", tmp_path)
    register_detectron2("exported", tmp_path / "train.json")
    records = DatasetCatalog.get("exported")
    assert len(records) == 8
    size = detection_utils.read_image(records[0]["file_name"]).shape[:2]
    found = detection_utils.annotations_to_instances(records[0]["annotations"], size, "bitmask")
    assert torch.equal(found.gt_masks.get_bounding_boxes().tensor, found.gt_boxes.tensor)
    names = [MetadataCatalog.get("exported").thing_classes[k] for k in found.gt_classes]
    assert names[0] == "agent"


@pytest.mark.parametrize("depth", [18, 50])
def test_imagenet_weights_give_the_same_features_in_its_trunk(monkeypatch, depth):
    from derender.models.detectron import DetectronMaskRCNN

    ours = ResNet(depth)
    monkeypatch.setattr(
        ResNet, "load_imagenet", lambda net, _: net.load_state_dict(ours.state_dict())
    )
    trunk = DetectronMaskRCNN(SegmenterSpec(depth=depth, stages=4)).trunk
    trunk.load_imagenet("any")
    image = normalize(torch.randint(256, (1, 64, 64, 3)))
    assert torch.allclose(trunk.module(image)["res5"], ours(image)[-1], atol=1e-4)


def test_it_learns_a_scene_and_then_derenders_it(run, dataset, tmp_path):
    for split in ("train_set", "validation_set"):
        shutil.copytree(dataset / CLIP, tmp_path / "data" / split / "Trial_0" / "expected")
    config = yaml.safe_load((CONFIGS / "smoke.yaml").read_text())
    config["maskrcnn"] |= {"steps": 200, "batch": 2, "windows": [[192, 128]], "validations": 1}
    config["maskrcnn"] |= {
        "imagenet": "resnet18.a1_in1k",
        "frozen_stages": 3,
        "learning_rate": 3e-3,
    }
    config["maskrcnn"]["network"] |= {"library": "detectron2", "width": 192, "channels": 32}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    line = [sys.executable, CONFIGS.parent / "tools" / "train_maskrcnn.py", "--out", "weights"]
    subprocess.run([*line, "--config", "config.yaml", "--data", "data"], check=True, cwd=tmp_path)

    video = Clip(dataset / CLIP).video_path
    run("video", video, "--weights", tmp_path / "weights", "--out", tmp_path)
    assert load_state(tmp_path / "scene_c.json").ids == ["agent", "goal", "barrier"]
    figures = json.loads(
        run("evaluate", tmp_path / "scene_c.json", dataset / CLIP, "--json").stdout
    )
    assert figures["all"]["iou_mean"] > 0.6
