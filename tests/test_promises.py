"""Programs written for a release keep working, and what it wrote opens whole.

Everything in releases/0.1.0 was written by commit 120adda. Its networks were filled with a short
repeating pattern, so that their files compress to almost nothing.
"""

import csv
import json
import lzma
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file

from derender import Derenderer, box_iou, load_camera, load_state, load_table
from derender.evaluation.matching import score_video
from derender.evaluation.summary import summarize
from derender.models.networks import Networks
from derender.reasoning import load_model
from derender.state.images import write_image
from derender.synth.dataset import DatasetSpec, generate
from derender.training.config import load_config
from derender.training.finetune import format_comparison
from tests.builders import cube, state_of
from tests.releases.interface import interface

OLD = Path(__file__).parent / "releases" / "0.1.0"


def old(name):
    return json.loads((OLD / name).read_text())


def holds(whole, part):
    """Whether `whole` has every value of `part`, in the same place."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part or (isinstance(part, str) and str(whole) == str(float(part)))


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    for path in OLD.glob("*.xz"):
        (folder / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
    return folder


def test_every_name_and_argument_is_still_there():
    then, now = old("interface.json"), interface()
    for name, fields in then["names"].items():
        assert set(fields) <= set(now["names"][name]), name
    for name, before in then["functions"].items():
        after = now["functions"][name]
        positional = [parameter for parameter in before if parameter[1]]
        assert after[: len(positional)] == positional, name
        defaults = {parameter: default for parameter, _, default in after}
        assert all(defaults.pop(parameter) == default for parameter, _, default in before), name
        assert None not in defaults.values(), f"{name} has a new required argument"


def test_every_command_and_flag_is_still_there():
    now = interface()["commands"]
    for command, flags in old("interface.json")["commands"].items():
        for flag, before in flags.items():
            after = now[command].pop(flag)
            assert after["takes_value"] == before["takes_value"], (command, flag)
            assert after["required"] <= before["required"], (command, flag)
            assert set(before["choices"]) <= set(after["choices"] or before["choices"]), flag
        assert not any(new["required"] for new in now[command].values()), command


def test_the_program_in_its_manual_runs(sample, tmp_path, monkeypatch):
    (tmp_path / "videos").symlink_to(sample.parent)
    monkeypatch.chdir(tmp_path)
    exec((OLD / "program.txt").read_text(), names := {})
    with (OLD / "state.csv").open() as table:
        assert names["rows"][0].keys() >= set(next(csv.reader(table)))


def test_a_state_opens_whole_and_gives_the_same_table(tmp_path):
    state = load_state(OLD / "state.json")
    state.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == old("state.json")
    assert load_camera(OLD / "state.json") == state.camera
    state.save_csv(tmp_path / "again.csv")
    with (tmp_path / "again.csv").open() as again, (OLD / "state.csv").open() as table:
        assert holds(list(csv.DictReader(again)), list(csv.DictReader(table)))
    assert {row["verdict"] for row in load_table(OLD)} == {"unchecked"}


@pytest.mark.parametrize("name", ["agent.json", "processed.json"])
def test_agents_formats_open_with_the_same_entities(name):
    ours, theirs = load_state(OLD / "state.json"), load_state(OLD / name)
    for one, other in zip(ours.frames, theirs.frames, strict=True):
        for a, b in zip(one.entities, other.entities, strict=True):
            assert (a.id, a.label, a.visible, a.shape) == (b.id, b.label, b.visible, b.shape)
            assert box_iou(a.box, b.box) > 0.999
    assert theirs.camera.project((0, 0, -3)) == pytest.approx(ours.camera.project((0, 0, -3)), 1e-4)


def test_the_networks_open_and_compute_what_they_did(weights, tmp_path):
    networks = Networks(weights, "cpu:0")
    ramp = (torch.arange(32 * 48 * 3) % 251).to(torch.uint8).reshape(1, 32, 48, 3)
    cues = torch.linspace(0, 1, 7)[None]
    with torch.no_grad():
        outputs = networks.head(ramp, torch.tensor([0]), ramp[:, :, :32], cues, torch.tensor([9]))
    assert outputs[0].tolist() == pytest.approx(old("head_outputs.json"), abs=1e-4)
    stored = load_file(weights / "maskrcnn.safetensors")
    assert networks.segmenter.state_dict().keys() == {k for k in stored if "scale" not in k}
    write_image(tmp_path / "a.png", np.full((64, 96, 3), 200, np.uint8))
    assert len(Derenderer.load(weights, device="cpu")(tmp_path / "a.png", refine=False).frames) == 1


@pytest.mark.parametrize("name", ["bipack", "tomnet"])
def test_a_reasoners_file_opens_and_rates(weights, name):
    path = OLD / "bipack.json" if name == "bipack" else weights / "tomnet.safetensors"
    direct, detour = (
        state_of(
            *[
                [
                    ("agent", 9, cube(1 - s, z=-2.5 - bend * math.sin(s * math.pi))),
                    ("goal", 1, cube(-0.2)),
                ]
                for s in np.linspace(0, 1, 40)
            ]
        )
        for bend in (0, 0.8)
    )
    model = load_model(name, path)
    margin = model([direct], detour) - model([direct], direct)
    assert (margin if name == "bipack" else abs(margin)) > 0  # The network has learnt nothing.


@pytest.mark.parametrize("name", ["default", "detectron2", "finetune", "paper"])
def test_a_config_opens_with_all_its_values(name):
    path = OLD / f"{name}.yaml"
    assert holds(load_config(path).model_dump(mode="json"), yaml.safe_load(path.read_text()))


def test_a_dataset_is_resumed(tmp_path):
    shutil.copy(OLD / "train_set.json", tmp_path)
    assert list(generate(tmp_path, DatasetSpec(frames=1, size="small"), 0)) == []
    assert holds(json.loads((tmp_path / "train_set.json").read_text()), old("train_set.json"))


def test_the_figures_of_a_finetuning_are_still_those_that_are_written():
    figures, state = old("finetune.json"), load_state(OLD / "state.json")
    assert f"{figures['before']['all']['iou_mean']:.3f}" in format_comparison(figures)
    today = summarize([score_video(state, state)])
    assert today.keys() >= figures["after"].keys()
    assert today["all"].keys() >= figures["after"]["all"].keys()
