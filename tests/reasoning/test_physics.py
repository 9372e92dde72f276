import json

import numpy as np
import pytest

from derender import load_script, load_state
from derender.reasoning import load_model
from derender.reasoning.physics.model import surprise_by_frame
from derender.synth.dataset import DatasetSpec
from derender.synth.truth import state_of, true_entities
from tests.builders import shoot
from tests.reasoning.scenery import joined, roughened, scripted, thing

MODEL = load_model("physics")
KINDS = "permanence", "appearance", "continuity", "solidity", "support", "constancy", "contact"
CAMERA = {"position": [0, 1, 0], "look_at": [0, 0.2, -3]}
BALL = {"ball": thing("object", 1.2, -3, shape="sphere", color="red")}
SCREEN = {"screen": thing("screen", 0, -2.7)}


def roll(x, z=-3):
    return {"roll": "ball", "to": [x, z], "speed": 1.2}


@pytest.mark.parametrize("index", range(14))
def test_each_generated_violation_is_named_and_shows_through_noise(index):
    scenes = DatasetSpec(kind="physics-trials", split="test", seed=7).trial(index).values()
    states, rng = [state_of(own, true_entities(own)) for own in scenes], np.random.default_rng(0)
    for own in (states, [roughened(state, rng) for state in states]):
        possible, impossible = (MODEL.explain([], state) for state in own)
        assert impossible.surprise > possible.surprise + 3
        assert impossible.violation.kind == KINDS[index % 7]


@pytest.mark.parametrize("camera", [CAMERA, {"view": "side", "look_at": [0, 0], "width": 3.4}])
@pytest.mark.parametrize(
    ("things", "steps", "kind"),
    [
        ({}, [roll(0), {"vanish": "ball"}], "permanence"),
        ({}, [roll(0.5), {"vanish": "ball"}, {"appear": "ball", "at": [-0.5, -3]}], "continuity"),
        ({"wall": thing("wall", 0, -3)}, [roll(-1)], "solidity"),
        ({}, [{"lift": "ball", "height": 0.5, "speed": 0.5}], "support"),
        ({}, [roll(0), {"change": "ball", "color": "blue"}], "constancy"),
        ({}, [{"wait": 1}, roll(0)], "contact"),
        ({}, [roll(0), roll(1)], "contact"),
        (SCREEN, [roll(0), {"vanish": "ball"}, {"lift": "screen"}], "permanence"),
        (SCREEN, [roll(0), {"vanish": "ball"}], None),
        (SCREEN, [roll(0), {"lift": "screen"}, {"lift": "screen", "height": -2}], None),
        (SCREEN | {"ball": BALL["ball"] | {"at": [0, -3]}}, [{"lift": "screen"}], None),
        ({"ball": BALL["ball"] | {"at": [2.5, -3]}}, [roll(-2.5), {"vanish": "ball"}], None),
        ({"wall": thing("wall", 0, -3)}, [roll(0.15), roll(1)], None),
        ({}, [{"bounce": "ball", "to": [0, -3]}], None),
        ({"a": thing("agent", 1.5, -3)}, [{"wait": 1}, {"push": "ball", "to": [0.5, -3]}], None),
        ({"a": thing("agent", 0, -3)}, [{"wait": 1}, {"jump_to": [-1, -3]}], None),
    ],
)
def test_what_is_surprising_and_what_is_not(camera, things, steps, kind):
    (state,) = scripted(BALL | things, camera, a=[*steps, {"wait": 1}])
    rating = MODEL.explain([], state)
    assert (rating.violation.kind if rating.surprise > 2 else None) == kind


@pytest.mark.parametrize(("camera", "surprise"), [(CAMERA, 10 * 2**0.5), ("side", 0)])
def test_only_flat_things_may_overlap(camera, surprise):
    """Each of the two breaks solidity, at 10 nats."""
    (state,) = scripted(BALL | {"box": thing("object", 0, -3, size=0.15)}, camera, a=[roll(-1)])
    assert MODEL([], state) == pytest.approx(surprise, abs=1)


def test_one_and_one_behind_a_screen_make_two():
    things = BALL | SCREEN | {"twin": BALL["ball"] | {"at": [2.5, -3]}}
    hide, reveal = [roll(-0.1), roll(0.1) | {"roll": "twin"}], [{"lift": "screen"}, {"wait": 1}]
    two, one = scripted(things, CAMERA, a=hide + reveal, b=[*hide, {"vanish": "ball"}, *reveal])
    assert MODEL([], two) < 1 < 7 < MODEL([], one)


def test_a_hidden_things_true_place_is_not_read():
    stays, goes = scripted(
        BALL | SCREEN,
        CAMERA,
        a=[roll(0), {"wait": 1}],
        b=[roll(0), {"vanish": "ball"}, {"wait": 1}],
    )
    assert MODEL([], stays) == MODEL([], goes)


def test_the_command_needs_no_agent_and_gives_a_timeline(command, tmp_path):
    possible, impossible = load_script("examples/solidity.yaml").states().values()
    (both := joined(impossible, possible, impossible)).save(path := tmp_path / "a.json")
    options = "--model", "physics", "--test", path, "--plot", tmp_path / "a.svg"
    (row,) = json.loads(command("surprise", *options, "--json").out)
    shown = [f.index for f in both.frames if f.entities and f.entities[0].visible]
    again = shown[np.flatnonzero(np.diff(shown) > 5)[-1] + 1]
    assert row["violation"] == {"entity": "ball", "frame": again, "kind": "solidity"}
    assert (len(row["timeline"]), np.argmax(row["timeline"])) == (len(both.frames), again)
    assert "solidity: ball" in (tmp_path / "a.svg").read_text()
    assert (np.array(surprise_by_frame(both)) > 5).sum() == 2


def test_a_users_model_gets_a_state_with_no_agent(command, tmp_path):
    (tmp_path / "m.py").write_text("def rate(shown, test):\n    return len(test.ids)\n")
    script = load_script("examples/solidity.yaml")
    folder, model = script.write(tmp_path / "data", video=False), f"{tmp_path}/m.py:rate"
    printed = command("surprise", "--model", model, "--test", folder / "expected", "--json")
    assert json.loads(printed.out)[0]["surprise"] == 3
    options = "--model", "physics", "--model", model, "--out", tmp_path / "out", "--json"
    summaries = json.loads(command("benchmark", tmp_path / "data", *options).out)
    assert [own["all"]["accuracy"] for own in summaries.values()] == [1, 0]


def test_shortcuts_count_things_and_look_for_jumps():
    skips = [{"vanish": "ball"}, {"appear": "ball", "at": [0.2, -3]}]
    still, gone, jumped = scripted(
        BALL | SCREEN,
        CAMERA,
        a=[],
        b=[{"wait": 1}, skips[0]],
        c=[skips[0], skips[1] | {"at": [-1, -3]}],
    )
    assert [load_model("counts")([], own) for own in (still, gone, jumped)] == [0, 1, 0]
    assert [load_model("jumps")([], own) for own in (still, gone, jumped)] == [0, 0, 2.2]


def test_other_labs_possible_events_are_no_surprise(real):
    for name in ("physics/screen", "physics/several", "maze/expected", "infants/inefficient"):
        assert max(surprise_by_frame(load_state(real / f"{name}.truth.json"))) < 1, name


@pytest.mark.parametrize(("speed", "thickness"), [(0.4, 0.1), (0.4, 0.03), (1.2, 0.3)])
@pytest.mark.parametrize("margin", [0, 0.03, 0.1])
def test_solidity_holds_while_a_thing_is_out_of_sight_in_a_wall(speed, thickness, margin):
    wall = {"wall": thing("wall", 0, -3, size=[thickness, 0.5, 2])}
    (state,) = scripted(BALL | wall, CAMERA, a=[roll(-1) | {"speed": speed}])
    lists = (
        [e for e in frame.entities if e.id != "ball" or abs(e.center[0]) > thickness / 2 + margin]
        for frame in state.frames
    )
    rating = MODEL.explain([], state.with_entities(lists))
    assert (rating.violation.kind, rating.surprise > 3) == ("solidity", True)


@pytest.mark.parametrize(("changes", "kind"), [(False, None), (True, "constancy")])
def test_a_toy_keeps_its_outline_behind_a_screen_though_it_may_turn_round(changes, kind):
    boot = np.array([(0, 0), (10, 0), (10, 30), (40, 30), (40, 40), (0, 40)])
    later = np.array([(0, 0), (26, 0), (26, 26), (0, 26)]) if changes else boot * (-1.2, 1.2)
    (state,) = scripted(BALL | SCREEN, CAMERA, a=[roll(-1.2)])

    def as_toy(entity):
        outline = [[*map(tuple, (boot if entity.center[0] > 0 else later) + 100.0)]]
        return entity.model_copy(update={"shape": None, "outline": outline})

    lists = ([as_toy(e) if e.id == "ball" else e for e in f.entities] for f in state.frames)
    rating = MODEL.explain([], state.with_entities(lists))
    assert (rating.violation.kind if rating.surprise > 2 else None) == kind


def test_a_change_of_shape_behind_a_screen_is_seen_in_pixels(derenderer, renderer, tmp_path):
    trial = DatasetSpec(kind="physics-trials", split="test", size="small", seed=1).trial(19)
    rating = MODEL.explain([], derenderer(shoot(tmp_path / "a.mp4", renderer, trial["surprising"])))
    assert (rating.violation.kind, rating.surprise) == ("constancy", pytest.approx(6, abs=1))
