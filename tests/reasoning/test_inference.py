import csv
import shutil

import numpy as np
import pytest

from derender import infer, load_script
from derender.reasoning import load_model
from derender.synth.dataset import DatasetSpec
from derender.synth.truth import state_of, true_entities
from tests.reasoning.scenery import elsewhere, joined, scripted, thing

ABOVE = {"view": "above", "look_at": [0, -3], "width": 4}
TRAVELLER = {
    "red": thing("agent", -1.2, -3, color="red"),
    "ball": thing("object", 1.2, -3, shape="sphere", color="gold"),
}
DOORWAY = TRAVELLER | {
    "far": thing("wall", 0.35, -3.7, size=[0.08, 0.3, 0.9]),
    "near": thing("wall", 0.35, -2.3, size=[0.08, 0.3, 0.9]),
}
SETS_OUT, ARRIVES = {"walk_to": [-0.8, -3], "who": "red"}, {"walk_to": "ball", "who": "red"}


def series(rows, quantity, about, agent=None):
    own = (row for row in rows if (row["quantity"], row["about"]) == (quantity, about))
    return np.array([row["value"] for row in own if agent in (None, row["agent"])], float)


def favor(state, agent="blue", other="red"):
    rows = infer(state)
    return series(rows, "helps", other, agent)[-1] - series(rows, "hinders", other, agent)[-1]


def blue(x, z):
    return {"blue": thing("agent", x, z, color="blue")}


def box(z):
    return {"box": thing("object", 0.15, z, shape="cube", size=0.26, color="gray")}


def push(name, x, z):
    return {"push": name, "who": "blue", "to": [x, z]}


def walk(x, z, who="blue"):
    return {"walk_to": [x, z], "who": who}


def test_the_believed_place_parts_from_the_true_one():
    _, expected, _ = load_script("examples/false_belief.yaml").states().values()
    rows = infer(expected)
    assert series(rows, "believed_x", "ball") == pytest.approx(0.7, abs=0.02)
    assert next(e for e in expected.frames[-1].entities if e.id == "ball").center[0] < -0.6
    assert series(rows, "sees", "ball")[[0, -1]].tolist() == [1, 0]
    assert series(rows, "knows", "ball").min() == 1


def test_an_agent_believes_what_it_sees_in_every_frame():
    (state,) = scripted(TRAVELLER, a=[{"roll": "ball", "to": [0.2, -3.5]}])
    true = [e.center[0] for frame in state.frames for e in frame.entities if e.id == "ball"]
    assert series(infer(state), "believed_x", "ball") == pytest.approx(true, abs=1e-3)


def test_the_goal_is_inferred_from_the_frames_so_far_and_from_familiarization():
    things = {"agent": thing("agent", 0, -4), "cone": thing("object", -1, -2.5, color="green")}
    things["cube"] = thing("object", 1, -2.5, color="red")
    (state,) = scripted(things, a=[{"wait": 0.5}, {"walk_to": "cube"}])
    rows = infer(state)
    cube, cone = (series(rows, "goal", name) for name in ("cube", "cone"))
    assert len(cube) == len(state.frames)
    assert cube + cone == pytest.approx(1, abs=1e-3)
    assert (cube[0], cube[-1]) == pytest.approx((0.5, 1), abs=0.03)
    # The larger of two uniform rewards has a mean of two thirds of the most.
    assert series(rows, "reward", "cube")[-1] == pytest.approx(67, abs=3)
    half = state.model_copy(update={"frames": state.frames[: len(cube) // 2], "scenes": None})
    assert series(infer(half), "goal", "cube")[:-8] == pytest.approx(
        cube[: len(cube) // 2 - 8], abs=0.03
    )
    assert series(infer(state, familiarization=state), "goal", "cube")[0] > 0.9
    second = [row for row in infer(joined(state, state)) if row["scene"] == 2]
    assert series(second, "goal", "cube")[0] > 0.9


@pytest.mark.parametrize("camera", ["two_goals", ABOVE])
@pytest.mark.parametrize(
    ("things", "steps", "sign"),
    [
        (DOORWAY | blue(-0.1, -3.8) | box(-3), [push("box", 0.15, -2.3), ARRIVES], 1),
        (DOORWAY | blue(-0.3, -2) | box(-2.4), [push("box", 0.15, -3), walk(-0.3, -3, "red")], -1),
        (DOORWAY | blue(0.35, -3), [walk(0.1, -3), walk(0, -2.4), ARRIVES], 1),
        (DOORWAY | blue(0, -2.2), [walk(0.1, -3), walk(0.35, -3), walk(0, -3, "red")], -1),
        (TRAVELLER | blue(-1.3, -2.4), [push("red", 0.1, -3), ARRIVES], 1),
        (TRAVELLER | blue(0.6, -2.4), [walk(0, -3, "red"), push("red", -0.8, -3), ARRIVES], -1),
        # It blocks the doorway too late.
        (DOORWAY | blue(-0.3, -2) | box(-2.4), [ARRIVES, push("box", 0.15, -3)], -1),
    ],
)
def test_helping_and_hindering(camera, things, steps, sign):
    (state,) = scripted(things, camera, a=[SETS_OUT, *steps])
    assert sign * favor(state) > 0.5
    assert abs(favor(state, "red", "blue")) < 0.5
    if camera != ABOVE:
        assert sign * favor(elsewhere(state, np.random.default_rng(0))) > 0.5


def test_from_the_side_a_push_towards_the_goal_helps():
    camera = {"view": "side", "look_at": [0, 0], "width": 4}
    helps = scripted(TRAVELLER | blue(-1.7, -3), camera, a=[SETS_OUT, push("red", 0.3, -3)])
    hinders = scripted(TRAVELLER | blue(0.5, -3), camera, a=[SETS_OUT, push("red", -1.5, -3)])
    assert favor(*helps) > 0.5
    assert favor(*hinders) < -0.5


def test_an_effect_on_the_way_to_ones_own_goal_counts_for_little():
    things = DOORWAY | blue(0.1, -3) | {"cone": thing("object", 0, -1.6, color="green")}
    (passing,) = scripted(things, a=[SETS_OUT, {"walk_to": "cone", "who": "blue"}, ARRIVES])
    (yielding,) = scripted(things, a=[SETS_OUT, walk(0, -3.55), ARRIVES])
    assert abs(favor(passing)) < 0.3
    assert favor(yielding) > 0.4


@pytest.mark.parametrize("name", ["bipack", "popki"])
def test_an_agent_is_expected_to_approach_its_helper(name):
    spec = DatasetSpec(kind="social-trials", split="test", seed=7)
    trials = [[state_of(s, true_entities(s)) for s in spec.trial(5 * n).values()] for n in range(4)]
    trials.append(load_script("examples/helper_hinderer.yaml").states().values())
    for *shown, expected, surprising in trials:
        ratings = [load_model(name).explain(shown, test) for test in (expected, surprising)]
        assert ratings[1].surprise > 2 * ratings[0].surprise
        assert not any(rating.out_of_scope for rating in ratings)


def test_what_stays_out_of_scope():
    *shown, expected, _ = load_script("examples/helper_hinderer.yaml").states().values()
    assert "helps or hinders" in load_model("tomnet").explain(shown, expected).out_of_scope
    (pushed,) = scripted(TRAVELLER | blue(-1.7, -3), a=[push("red", 0.3, -3)])
    assert "pushed" in load_model("bipack").explain([pushed], pushed, "red").out_of_scope


def test_the_command_writes_the_functions_rows_and_a_figure(command, tmp_path):
    state, *_ = load_script("examples/helper_hinderer.yaml").states().values()
    state.save(path := tmp_path / "a.json")
    scripted({"ball": TRAVELLER["ball"]}, a=[{"wait": 1}])[0].save(tmp_path / "b.json")
    out, figure = tmp_path / "a.csv", tmp_path / "a.svg"
    printed = command("infer", tmp_path, "--out", out, "--plot", figure)
    assert "b.json: nothing is inferred" in printed.err
    assert "P(helps)" in figure.read_text()
    written = list(csv.DictReader(out.read_text().splitlines()))
    assert ",".join(written[0]) == "state,scene,frame,time,agent,quantity,about,value"
    assert [float(row["value"]) for row in written] == [row["value"] for row in infer(path)]
    assert {row["quantity"] for row in written} == {
        *("goal", "sees", "knows", "helps", "hinders", "reward"),
        *("believed_x", "believed_y", "believed_z"),
    }


def test_a_folder_of_videos_is_derendered_and_its_truths_are_not_read(sample, tmp_path):
    for path in (sample, sample.with_suffix(".truth.json")):
        shutil.copy(path, tmp_path)
    assert {row["state"] for row in infer(tmp_path)} == {str(tmp_path / "ramp.mp4")}


def test_a_real_helper_and_hinderer_are_told_apart_from_their_videos(real):
    """People rate these two at 96 and 2.5 of 100. Blue starts below red, and is listed first."""
    for name, quantity in (("trial_18.gif", "helps"), ("trial_06.gif", "hinders")):
        rows = infer(real / "intentions" / name)
        assert series(rows, quantity, "agent_2", "agent_1")[-1] > 0.5
