import numpy as np
import pytest
import yaml

from derender import InputError
from derender.io.resources import CONFIGS
from derender.training.config import load_config
from tests.fuzz import ROUNDS, count_refusals, mangled, spoiled


def test_the_papers_recipe():
    config = load_config("paper")
    for phase in (config.maskrcnn, config.head):
        assert (phase.learning_rate, phase.batch) == (6.7e-5, 160)
        assert (phase.train_frames, phase.validation_frames) == (36000, 14000)
    assert not config.head.network.extra_outputs


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("", None),
        ("sed: 1", "sed: unknown key"),
        ("seed: 2", "repeats"),
        ("a: [", "not valid YAML on line"),
        ("  minutes: yes", "head.minutes: Input should be a valid number"),
        ("#" * 2**20, "limit of 1 MiB"),
    ],
    ids=range(6),
)
def test_configs_are_strict_but_take_windows_text(tmp_path, extra, cause):
    text = ((CONFIGS / "smoke.yaml").read_text() + extra).replace("\n", "\r\n")
    (tmp_path / "c.yaml").write_bytes(text.encode("utf-8-sig"))
    if cause is None:
        assert load_config(tmp_path / "c.yaml").head.learning_rate == 0.001
    else:
        with pytest.raises(InputError, match=cause):
            load_config(tmp_path / "c.yaml")


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_shipped_config_is_found_by_name(path):
    assert load_config(path.stem) == load_config(path)


def test_any_damage_is_read_or_refused(tmp_path):
    rng, text = np.random.default_rng(0), (CONFIGS / "smoke.yaml").read_bytes()
    words = [
        "!!set ",
        "!!map ",
        "!!int ",
        "!!python/name:os.system ",
        "&a ",
        "*a",
        "<<: ",
        "? ",
        "\t",
    ]
    words += [" 2026-13-45 #", "[" * 300, "\n---\n"]
    good = yaml.safe_load(text)
    contents = [yaml.safe_dump(spoiled(rng, good)).encode() for _ in range(ROUNDS // 2)]
    contents += [mangled(rng, text, words) for _ in range(ROUNDS)]
    assert count_refusals(load_config, tmp_path / "c.yaml", contents) > ROUNDS // 2


def test_a_config_in_the_habits_of_yaml_1_1_means_what_it_did(tmp_path):
    (tmp_path / "c.yaml").write_text(
        "version: 1\nseed: 0x2A\nhead: &all\n  steps: 10_000\n  batch: 010\n  micro_batch: 2\n"
        "  learning_rate: 1e-4\n  decay: no\n  int8: On\n  imagenet: ~\n  train_frames: 1e3\n"
        "  validation_frames: 8\nmaskrcnn: {<<: *all, decay: True, windows: [[64, 64]]}\n"
    )
    config = load_config(tmp_path / "c.yaml")
    head, first = config.head, config.maskrcnn
    assert (config.seed, first.steps, first.batch, first.train_frames) == (42, 10000, 10, 1000)
    assert (head.decay, first.decay, head.int8, head.imagenet) == (False, True, True, None)
    assert (type(head.steps), type(head.learning_rate), head.learning_rate) == (int, float, 1e-4)
