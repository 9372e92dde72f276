"""Hints as people type them."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from derender import InputError, load_camera
from derender.cli import app
from derender.io.hints import load_hints

LONG = "a" * 90 + ".mp4"


@pytest.fixture
def read(tmp_path):
    def hints(text, name="hints.yaml"):
        (tmp_path / name).write_text(text)
        return load_hints(tmp_path / name).for_video(Path("study/trial_3", LONG))

    return hints


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("things: [{at: [1, 2], frame: 0040}]", {"things": [{"at": [1, 2], "frame": 40}]}),
        (
            "things:\n- at: 310,220\n  role: Agent",
            {"things": [{"at": [310, 220], "role": "agent"}]},
        ),
        ("things:\n  at: (310, 220)", {"things": [{"at": [310, 220]}]}),
        ("ignore: [0,0,0120,40]", {"ignore": [[0, 0, 120, 40]]}),
        ("ignore: 0,0,120,40", {"ignore": [[0, 0, 120, 40]]}),
        ("ignore:\n- 0, 0, 120, 40", {"ignore": [[0, 0, 120, 40]]}),
        ("version: '1'\nthings:\nignore:\nvideos:\n  a.mp4:", {}),
        ("size: {of: no, width: 1e-1}", {"size": {"of": "no", "width": 0.1}}),
        ("id_images: ~/masks", {"id_images": Path.home() / "masks"}),
        (r"id_images: '{folder}\masks'", {"id_images": "study/trial_3/masks"}),
        (f"videos:\n  trial_3\\{LONG}:\n    crop: 0 0 50 40", {"crop": [0, 0, 50, 40]}),
    ],
)
def test_each_way_of_typing_gives_the_plain_hints(read, typed, plain):
    assert read(typed) == load_hints(plain).for_video(Path("a.mp4"))


@pytest.mark.parametrize("name", ["0010_02", "2.10", "no", "True", "2024-01-05", "1e3", "v1.2"])
def test_a_name_is_what_was_typed(read, name):
    assert read(f"things: [{{at: [1, 2], name: {name}}}]").things[0].name == name


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("videos:\n  *.mp4:\n    ignore: []", "line 2: put it in single quotes, as in '*.mp4'"),
        ("id_images: {folder}/masks", "single quotes, as in '{folder}/masks'"),
        ("id_images: {stem}", "single quotes"),
        (r'id_images: "C:\masks"', r"single quotes, as in 'C:\masks'"),
        ("things: [{at: 310,220}]", "as in {at: [310, 220]}"),
        ("things:\n\t- at: [1, 2]", "not tabs"),
        ("ignore: []\nignore: []", "line 2: the key in 'ignore: []' repeats"),
        ("things: [{at: [1, 2], frame: 1:30}]", "things.0.frame: "),
        ("version:\xa01\nthings: []", "non-breaking spaces"),
        ("version: 2", "reads version 1"),
    ],
)
def test_a_refusal_says_what_to_type(read, typed, advice):
    with pytest.raises(InputError) as caught:
        read(typed)
    assert advice in str(caught.value)


def test_a_repeated_key_in_json_is_refused(read, tmp_path):
    with pytest.raises(InputError, match='duplicate key "fx"'):
        read('{"fx": 900, "fx": 500}', "a.json")
    with pytest.raises(InputError, match='duplicate key "fx"'):
        load_camera(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size a,width=1 --size b,width=2", "--size: this option takes one value"),
        ("--crop 0,0,50,50 --crop 50,0,99,50", "--crop: this option takes one value"),
        ("--point 1,2,name=red,big", "a name with a comma must go in a --hints file"),
    ],
)
def test_a_flag_is_never_dropped(flags, cause):
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(app, ["video", "a.mp4", *flags.split()], catch_exceptions=False)


def test_from_python_a_pattern_must_match_this_video_or_a_neighbour(derenderer, sample):
    for pattern in ("ramp.mp4", "two_goals.mp4", "videos/occ*.mp4"):
        load_hints({"videos": {pattern: {}}}).check_near(sample)
    hints = {"videos": {"rmap.mp4": {}}}
    with pytest.raises(InputError, match=r"matches 'rmap\.mp4'"):
        derenderer(sample, hints=hints)
    with pytest.raises(InputError, match=r"matches 'rmap\.mp4'"):
        derenderer.together([sample], same_camera=False, hints=hints)
