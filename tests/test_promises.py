"""Programs written for a release keep working, and what it wrote opens whole.

Commit 120adda wrote releases/0.1.0, 5b3e4e2 wrote releases/0.2.0, and fb1732b wrote its own folder
and a study. The later two leave out the files that had not changed. The first's networks were
filled with a short repeating pattern, so that they compress to almost nothing. hints.json and
script.json hold what the second read in the YAML.
"""

import csv
import json
import lzma
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file

from derender import Derenderer, box_iou, load_camera, load_script, load_state, load_table
from derender.batch.outputs import Outputs
from derender.batch.plan import Job
from derender.evaluation.matching import score_video
from derender.evaluation.summary import summarize
from derender.io.hints import load_hints
from derender.models.networks import Networks
from derender.reasoning import load_model
from derender.review.desk import Desk
from derender.review.edits import Edit
from derender.state.images import write_image
from derender.synth.dataset import DatasetSpec, generate
from derender.training.config import load_config
from derender.training.finetune import format_comparison
from derender.video.reader import Video
from tests.builders import cube, state_of
from tests.releases.interface import interface

RELEASES = Path(__file__).parent / "releases"
FIRST, SECOND, THIRD = (RELEASES / name for name in ("0.1.0", "0.2.0", "fb1732b"))


def read(path):
    return json.loads(path.read_text())


@pytest.fixture(params=[FIRST, SECOND, THIRD], ids=lambda folder: folder.name)
def release(request):
    return request.param


def each(pattern):
    paths = sorted(RELEASES.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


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
    for path in FIRST.glob("*.xz"):
        (folder / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
    return folder


def test_every_name_and_argument_is_still_there(release):
    then, now = read(release / "interface.json"), interface()
    for name, fields in then["names"].items():
        assert set(fields) <= set(now["names"][name]), name
    for name, before in then["functions"].items():
        after = now["functions"][name]
        positional = [parameter for parameter in before if parameter[1]]
        assert after[: len(positional)] == positional, name
        defaults = {parameter: default for parameter, _, default in after}
        assert all(defaults.pop(parameter) == default for parameter, _, default in before), name
        assert None not in defaults.values(), f"{name} has a new required argument"


def test_every_command_and_flag_is_still_there(release):
    now = interface()["commands"]
    for command, flags in read(release / "interface.json")["commands"].items():
        for flag, before in flags.items():
            after = now[command].pop(flag)
            assert after["takes_value"] == before["takes_value"], (command, flag)
            assert after["required"] <= before["required"], (command, flag)
            assert set(before["choices"]) <= set(after["choices"] or before["choices"]), flag
        assert not any(new["required"] for new in now[command].values()), command


@pytest.mark.slow
def test_the_program_in_its_manual_runs(release, sample, tmp_path, monkeypatch):
    (tmp_path / "videos").symlink_to(sample.parent)
    monkeypatch.chdir(tmp_path)
    exec((release / "program.txt").read_text(), names := {})
    with (release / "state.csv").open() as table:
        assert names["rows"][0].keys() >= set(next(csv.reader(table)))


def test_a_state_opens_whole_and_gives_the_same_table(release, tmp_path):
    state = load_state(release / "state.json")
    state.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == read(release / "state.json")
    assert load_camera(release / "state.json") == state.camera
    state.save_csv(tmp_path / "again.csv")
    with (tmp_path / "again.csv").open() as again, (release / "state.csv").open() as table:
        assert holds(list(csv.DictReader(again)), list(csv.DictReader(table)))
    verdict = read(release / "state.json").get("quality", {"verdict": "unchecked"})["verdict"]
    assert {row["verdict"] for row in load_table(release)} == {verdict}


@pytest.mark.parametrize("name", ["agent.json", "processed.json"])
def test_agents_formats_open_with_the_same_entities(release, name):
    ours, theirs = load_state(release / "state.json"), load_state(release / name)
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
    assert outputs[0].tolist() == pytest.approx(read(FIRST / "head_outputs.json"), abs=1e-4)
    stored = load_file(weights / "maskrcnn.safetensors")
    assert networks.segmenter.state_dict().keys() == {k for k in stored if "scale" not in k}
    write_image(tmp_path / "a.png", np.full((64, 96, 3), 200, np.uint8))
    assert len(Derenderer.load(weights, device="cpu")(tmp_path / "a.png", refine=False).frames) == 1


@pytest.mark.parametrize("name", ["bipack", "tomnet"])
def test_a_reasoners_file_opens_and_rates(weights, name):
    path = FIRST / "bipack.json" if name == "bipack" else weights / "tomnet.safetensors"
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


@each("[dfp]*.yaml")
def test_a_config_opens_with_all_its_values(path):
    assert holds(load_config(path).model_dump(mode="json"), yaml.safe_load(path.read_text()))


@each("train_set.json")
def test_a_dataset_is_resumed(path, tmp_path):
    shutil.copy(path, tmp_path)
    assert list(generate(tmp_path, DatasetSpec(frames=1, size="small"), 0)) == []
    assert holds(read(tmp_path / "train_set.json"), read(path))


def test_the_figures_of_a_finetuning_are_still_those_that_are_written():
    figures, state = read(FIRST / "finetune.json"), load_state(FIRST / "state.json")
    assert f"{figures['before']['all']['iou_mean']:.3f}" in format_comparison(figures)
    today = summarize([score_video(state, state)])
    assert today.keys() >= figures["after"].keys()
    assert today["all"].keys() >= figures["after"]["all"].keys()


def test_hints_mean_what_they_did():
    hints = load_hints(SECOND / "hints.yaml")
    for video, then in read(SECOND / "hints.json").items():
        assert holds(hints.for_video(Path(video)).model_dump(mode="json"), then)


def test_a_script_gives_the_trial_that_it_did():
    script, then = load_script(SECOND / "script.yaml"), read(SECOND / "script.json")
    states = script.states()
    assert (script.folder.as_posix(), states.keys()) == (then["folder"], then["videos"].keys())
    for name, video in then["videos"].items():
        now = states[name].model_dump(mode="json")
        last = now["frames"][-1]["entities"]
        assert holds({"count": len(now["frames"]), "camera": now["camera"], "last": last}, video)


def test_a_rerun_replaces_the_second_releases_state_and_table(sample, tmp_path):
    for end in ("json", "csv"):
        shutil.copy(SECOND / f"state.{end}", tmp_path / f"ramp.{end}")
    outputs = Outputs(Job(sample, tmp_path / "ramp.json", tmp_path), "today", {"csv"})
    state = state_of([("agent", 9, cube(7))])
    assert not (outputs.edited() or outputs.are_current())
    assert outputs.replace(tmp_path / ".new", state, "state", overwrite=False) == []
    assert ",agent,9,agent,7.0," in (tmp_path / "ramp.csv").read_text()


def test_the_second_releases_own_weights_open(sample, tmp_path):
    for name in ("maskrcnn", "maskrcnn.graphs", "head", "head.graphs", "tomnet"):
        line = ["git", "show", f"5b3e4e2:checkpoints/{name}.safetensors"]
        if (shown := subprocess.run(line, cwd=RELEASES, capture_output=True)).returncode:
            pytest.skip("this is no clone with the release in its history")
        (tmp_path / f"{name}.safetensors").write_bytes(shown.stdout)
    (frame,) = Video(sample).frames({100})
    state = Derenderer.load(tmp_path)(frame.image, refine=False)
    assert {"agent", "goal_1"} < set(state.ids)
    assert callable(load_model("tomnet", tmp_path / "tomnet.safetensors"))


@pytest.fixture
def study(tmp_path):
    """In it, the third release's page named a square `crate`, and then accepted the state."""
    return shutil.copytree(RELEASES / "studies" / "fb1732b", tmp_path / "study")


def test_a_study_keeps_its_acceptance_its_hints_and_its_receipts(run, study):
    def ids_and_verdicts():
        return {(row["id"] == "crate", row["verdict"]) for row in load_table(study / "out")}

    rerun = "video", study / "videos", "--out", study / "out", "--csv"
    assert ids_and_verdicts() == {(True, "reviewed"), (False, "reviewed")}
    frames = load_state(study / "out" / "a.json").frames
    assert "a.json was accepted" in run(*rerun, "--masks").stderr
    assert (
        load_state(study / "out" / "a.json").frames[0].entities[0].center
        == frames[0].entities[0].center
    )
    assert ids_and_verdicts() == {(True, "reviewed"), (False, "reviewed")}
    assert len(list((study / "out" / "a.masks").iterdir())) == len(frames)
    (study / "videos" / "a.mp4").rename(study / "videos" / "b.mp4")
    assert "no video matches 'a.mp4'" in run(*rerun).stderr
    assert ids_and_verdicts() == {(True, "reviewed"), (False, "reviewed")}
    (study / "videos" / "b.mp4").rename(study / "videos" / "a.mp4")
    run("events", study / "out", "--out", study / "events.tsv")
    run(*rerun, "--overwrite")
    assert "crate" in load_state(study / "out" / "a.json").ids


def test_the_page_goes_on_with_the_hints_of_an_earlier_release(study):
    (desk := Desk(study / "out")).study.refresh()
    (entry,) = desk.study.entries
    edit = Edit(action="set", entity="crate", values={"name": "chest"})
    outcome = desk.edit(entry.id, desk.revision(entry), edit)
    assert (outcome.subject, outcome.remarks[-1]) == ("chest", "it is no longer accepted")
    then = (RELEASES / "studies" / "fb1732b" / "out" / "hints.yaml").read_text()
    assert (study / "out" / "hints.yaml").read_text() == then.replace("crate", "chest")
