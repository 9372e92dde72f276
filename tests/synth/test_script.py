import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

from derender import InputError, box_iou, load_script, load_state
from tests.builders import centers, named
from tests.fuzz import ROUNDS, count_refusals, spoiled

EXAMPLE = Path(__file__).parents[2] / "examples" / "wall.yaml"
THINGS = {
    "agent": {"kind": "agent", "at": [1, -2.5]},
    "goal": {"kind": "object", "shape": "sphere", "at": [-1.3, -2.5]},
    "wall": {"kind": "wall", "size": [0.2, 0.6, 2], "at": [0, -2.5]},
}


def script(*steps, **things):
    return {"version": 1, "things": THINGS, "expected": {"things": things, "steps": list(steps)}}


def acted(*steps, **things):
    return load_script(script(*steps, **things)).states()["expected"]


def touches(state, a, b):
    pairs = ((named(frame, a), named(frame, b)) for frame in state.frames)
    return any(one and other and box_iou(one.box, other.box) > 1e-4 for one, other in pairs)


@pytest.mark.parametrize("seed", range(8))
def test_a_jump_clears_any_wall_in_the_time_that_gravity_gives(seed):
    rng = np.random.default_rng(seed)
    size = rng.uniform((0.02, 0.05, 1), (0.5, 1.2, 2)).tolist()
    state = acted({"jump over": "wall"}, wall={"size": size, "heading": rng.uniform(-40, 40)})
    path = centers(state)
    assert not touches(state, "agent", "wall")
    assert path[-1, 0] < 0 and path[-1, 1] == pytest.approx(0.1)
    assert np.median(np.diff(path[path[:, 1] > 0.101, 1], 2)) * 35**2 == pytest.approx(
        -9.81, rel=0.1
    )


def test_an_agent_looks_and_walks_until_it_touches():
    state = acted({"look_at": "goal"}, {"walk_to": "goal", "speed": 0.7}, wall=None)
    path = centers(state)
    assert path[-1] == pytest.approx((-1.1, 0.1, -2.5))
    assert -np.diff(path[:, 0]).min() * 35 == pytest.approx(0.7, rel=0.02)
    before_it_goes = state.frames[int(np.argmax(path[:, 0] < 1)) - 1]
    assert named(before_it_goes, "agent").box.world_from_box[:, 2] == pytest.approx(
        (-1, 0, 0), abs=1e-4
    )


@pytest.mark.parametrize("to", [(-1.3, -3.5), (0.2, -2.5), (-2, -2.5)])
def test_a_pushed_ball_rolls_ahead_of_the_agent(to):
    state = acted({"push": "goal", "to": to}, wall=None)
    ball, agent = centers(state, "goal"), centers(state)
    moving = np.flatnonzero(np.abs(np.diff(ball, axis=0)).sum(axis=1)) + 1
    assert ball[-1, ::2] == pytest.approx(to)
    assert np.linalg.norm(ball - agent, axis=1)[moving] == pytest.approx(0.2, abs=1e-3)
    assert np.linalg.norm(ball - agent, axis=1).min() > 0.199
    a, b = (named(state.frames[n], "goal").box for n in moving[3:5])
    contact = (np.array([0, -0.1, 0]) @ a.world_from_box) / a.size
    assert b.place(contact) == pytest.approx(a.place(contact), abs=2e-3)  # It does not slip.


def test_things_drop_in_topple_vanish_and_act_together():
    screen = {"kind": "screen", "at": [0, -1.5], "size": [1, 0.8, 0.02]}
    both = {"together": [{"drop_in": "wall"}, [{"wait": 0.2}, {"topple": "screen"}]]}
    state = acted(both, {"vanish": "goal"}, {"bounce": "agent", "height": 0.3}, screen=screen)
    first, last = state.frames[0], state.frames[-1]
    assert [entity.id for entity in first.entities] == ["agent", "goal", "screen"]
    assert [entity.id for entity in last.entities] == ["agent", "wall", "screen"]
    assert named(last, "wall").center == (0, 0.3, -2.5)
    assert named(last, "screen").center == pytest.approx((0, 0.01, -1.09))
    assert any(
        (wall := named(frame, "wall"))
        and wall.center[1] > 0.5
        and named(frame, "screen").center[1] < 0.399
        for frame in state.frames
    )
    assert centers(state)[:, 1].max() == pytest.approx(0.4, abs=0.01)


def test_ramps_doors_pits_and_bridges_are_walked():
    ramp = {"kind": "ramp", "at": [-1.3, -2.5], "heading": 180}
    door = {"kind": "door", "at": [0.5, -2.5]}
    state = acted({"walk_to": "goal"}, wall=None, ramp=ramp, door=door)
    assert centers(state)[-1] == pytest.approx((-1.1, 0.6, -2.5), abs=0.01)
    assert not any(touches(state, "agent", f"door_with_door_{n}") for n in (1, 2, 3))
    pit, bridge = {"kind": "pit", "at": [0, 0]}, {"kind": "bridge", "at": [0, -2.5]}
    state = acted({"walk_to": "goal"}, wall=None, gap=pit, plank=bridge)
    assert centers(state)[:, 1] == pytest.approx(1.812)
    assert state.camera.source == "rig:one_goal_pit"
    assert centers(acted({"jump_over": "gap"}, wall=None, gap=pit))[-1, 1] == pytest.approx(1.812)


def test_a_camera_looks_where_it_is_told():
    view = {"position": [3, 2, 1], "look_at": [0, 0.3, -2.5], "field_of_view": 90}
    camera = (
        load_script(script() | {"camera": view, "size": [400, 300]}).states()["expected"].camera
    )
    assert (*camera.project([0, 0.3, -2.5]), camera.fx) == pytest.approx((200, 150, 200), abs=0.01)


@pytest.mark.parametrize(
    ("steps", "things", "message"),
    [
        ([{"wait": 1}, {"walk_to": "gaol"}], {}, "step 2 (walk_to): there is no thing 'gaol'; did"),
        (
            [{"jump_ovr": "wall"}],
            {},
            "step 1: there is no action 'jump_ovr'; did you mean jump_over",
        ),
        (["walk_to goal"], {}, "step 1: a step is an action and"),
        ([{"push": "goal"}], {}, "step 1 (push): to: it is missing"),
        (
            [{"walk_to": [1, 2, 3]}],
            {},
            "step 1 (walk_to): it takes the name of a thing, or a place",
        ),
        ([{"walk_to": "goal", "sped": 1}], {}, "there is no key 'sped'; did you mean speed?"),
        ([{"walk_to": "goal", "speed": 0}], {}, "step 1 (walk_to): speed: Input should be greater"),
        ([{"walk_to": "goal", "speed": True}], {}, "speed: it cannot be true or false"),
        ([{"look_at": "goal", "walk_to": "goal"}], {}, "start each action with its own dash"),
        ([{"look_at": "goal"}], {"b": THINGS["agent"]}, "step 1 (look_at): say `who` does it"),
        ([{"vanish": "goal"}, {"walk_to": "goal"}], {}, "step 2 (walk_to): goal is not there"),
        ([{"lift": "wall"}, {"drop_in": "wall"}], {}, "step 2 (drop_in): wall is already there"),
        ([{"roll": "wall", "to": [0, 0]}], {}, "only a sphere rolls"),
        ([{"together": [{"walk_to": "goal"}] * 2}], {}, "step 1.2 (walk_to): agent is still busy"),
        ([{"walk_to": "goal"}], {"wall": {"kind": "platform"}}, "agent meets an edge on the way"),
        ([{"wait": 600}], {}, "step 1 (wait): a video's limits are"),
        ([], {"goal": {"color": None}}, "goal: color: it is empty; a colour that starts with #"),
        ([], {"goal": {"color": "blurple"}}, "goal: color: unknown color specifier"),
        ([], {"wall": {"shape": "cone"}}, "wall: kind wall takes no 'shape'"),
        ([], {"wal": {"size": 1}}, "wal: kind: Field required"),
    ],
)
def test_a_bad_script_gets_one_line_with_the_step_and_the_cause(steps, things, message):
    with pytest.raises(InputError) as caught:
        acted(*steps, **things)
    assert str(caught.value).startswith("script: expected: ")
    assert message in str(caught.value)


def test_a_damaged_script_is_read_or_refused(tmp_path):
    rng = np.random.default_rng(0)
    steps = {"together": [{"swing": "wall", "lean": 9}]}, {"push": "goal", "to": [0, 0], "speed": 9}
    whole = script(*steps, {"jump_to": [1, 1]}, gap={"kind": "pit", "at": [-2, 0], "width": 0.3})
    whole |= {"camera": {"position": [0, 1, 2], "look_at": [0, 0, 0]}, "size": [64, 64]}
    contents = [yaml.safe_dump(spoiled(rng, whole)).encode() for _ in range(ROUNDS)]
    assert count_refusals(load_script, tmp_path / "a.yaml", contents) > ROUNDS / 2


def test_benchmark_reads_the_states_and_they_need_no_mujoco(run, tmp_path):
    code = "import sys; sys.modules['mujoco'] = None; from derender.cli import main; main()"
    for words in (["script", EXAMPLE], ["generate", "--kind", "flat", "--count", "1"]):
        line = [sys.executable, "-c", code, *words, "--out", tmp_path / "data", "--no-video"]
        subprocess.run(line, check=True)
    run("benchmark", tmp_path / "data", "--model", "bipack", "--out", tmp_path / "out")
    _, ratings, *_ = (tmp_path / "out" / "ratings.jsonl").read_text().strip().splitlines()
    _, expected, surprising, *_ = json.loads(ratings)
    assert surprising > 2 * expected
    assert "pass --overwrite" in run("script", EXAMPLE, "--out", tmp_path / "data", status=1).stderr


def test_a_scripted_video_derenders_to_its_state(derenderer, tmp_path):
    steps = {"jump_over": "wall", "speed": 1.5}, {"walk_to": [-0.9, -2], "speed": 1.5}
    clip = load_script(script(*steps) | {"size": [420, 280]}).write(tmp_path) / "expected"
    truth, state = load_state(clip), derenderer(clip / "scene_c.mp4")
    for true, found in zip(truth.frames[-1].entities, state.frames[-1].entities, strict=True):
        assert found.label == true.label
        assert np.linalg.norm(np.subtract(found.center, true.center)) < 0.04


def typed(tmp_path, thing="", top="", steps=""):
    (tmp_path / "a.yaml").write_text(
        f"version: '1'\n{top}\nthings:\n  a: {{kind: Agent, at: [1, -2]}}\n  {thing}\n"
        f"expected:\n  things:\n  steps: {steps}\n"
    )
    return load_script(tmp_path / "a.yaml")


@pytest.mark.parametrize("name", ["no", "true", "0010_02", "007", "1e3", "2024-01-05"])
def test_a_name_is_what_was_typed(tmp_path, name):
    thing = f"{name}: {{kind: object, at: [0, -2]}}"
    trial = typed(tmp_path, thing, f"name: {name}\ntype: 2.10", f"[walk_to: {name}]")
    assert trial.folder.as_posix() == f"type_2.10/test_set/{name}"
    assert trial.states()["expected"].ids == ["a", name]


@pytest.mark.parametrize("color", ["[1.0, 0, 0]", "[1, 0, 0]", "255,0,0", "Red", "[255, 0, 0]"])
def test_numbers_are_what_was_typed(tmp_path, color):
    keys = "kind: object", "at: 0,-2", "heading: 045", "size: 1e-1", f"color: {color}"
    trial = typed(tmp_path, "\n    ".join(["b:", *keys]), steps="\n  - walk_to: 1, -3")
    agent, thing = trial.states()["expected"].frames[-1].entities
    assert (thing.size, thing.color, agent.center[::2]) == ((0.1,) * 3, (255, 0, 0), (1, -3))
    assert thing.box.world_from_box[:, 2] == pytest.approx((0.5**0.5, 0, 0.5**0.5), abs=1e-5)


def test_a_refusal_says_what_to_type_or_names_the_limit(tmp_path):
    with pytest.raises(InputError, match=r"name: use up to 60 letters.* as in v1_2"):
        typed(tmp_path, top="name: v1.2")
    crowd = "\n  ".join(f"t{n}: {{kind: object, at: [0, -2]}}" for n in range(199))
    with pytest.raises(InputError, match="with 200 things, a video's limit is 60 seconds"):
        typed(tmp_path, crowd, steps="[wait: 590]")
