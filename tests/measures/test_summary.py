import numpy as np
import pytest

from derender import compare, summarize
from tests.builders import SIZE, cube, doubted, save_video, state_of
from tests.measures.scenery import changed, journey

# The walks; and a parabola 0.4 long and 0.4 high, by the formula for its length.
PATH = 0.8 + 0.2 * np.sqrt(17) + 0.05 * np.arcsinh(4)


def estimated(state, fx):
    camera = state.camera.model_copy(update={"source": "estimate", "fx": fx})
    return state.model_copy(update={"camera": camera})


@pytest.mark.parametrize(("noise", "error"), [(0, 0.005), (0.002, 0.03)])
def test_a_journeys_measures(noise, error):
    agent, goal = summarize(journey(noise=noise))
    wanted = {"path_length": PATH, "jump_height": 0.4, "mean_speed": PATH / 60 * 35}
    wanted |= {"time_moving": 60 / 35, "time_in_air": 19 / 35, "duration": 90 / 35, "size": 0.2}
    assert {key: agent[key] for key in wanted} == pytest.approx(wanted, rel=error)
    assert agent["peak_speed"] == pytest.approx(35 * np.hypot(0.02, 0.064), rel=0.1)
    assert (agent["scale"], agent["luminance"], agent["time_hidden"]) == ("metres", None, 0)
    assert (goal["path_length"], goal["time_moving"]) == pytest.approx((0, 0), abs=0.01)


def test_no_path_is_counted_while_a_thing_is_gone():
    frames = [[("a", 1, cube(0))]] * 5 + [[]] * 5 + [[("a", 1, cube(1), False)]] * 7
    (row,) = summarize(state_of(*frames))
    assert (row["path_length"], row["time_hidden"]) == (0, 0.2)


def test_luminance_contrast_and_motion_energy(tmp_path):
    images = np.zeros((8, *SIZE[::-1], 3), np.uint8)
    images[:4, :140], images[4:] = 255, 188  # sRGB's 188 is half as bright as its 255.
    state = state_of(*[[("a", 1, cube())]] * 8)
    (row,) = summarize(state, videos=save_video(tmp_path / "a.mp4", images))
    found = row["luminance"], row["contrast"], row["motion_energy"]
    assert found == pytest.approx((0.5, 0.25, 0.5 / (7 / 35)), rel=0.03)


def test_two_conditions_are_set_side_by_side(tmp_path):
    for name, jump in {"a/1": 0.2, "a/2": 0.3, "b/1": 0.6}.items():
        doubted(journey(jump), *[{"code": "x"}] * (jump == 0.3)).save(tmp_path / f"{name}.json")
    rows = {(r["entity"], r["measure"]): r for r in compare(tmp_path / "a", tmp_path / "b")}
    wanted = {"a": 0.25, "b": 0.6, "difference": 0.35, "sd_a": 0.1 / 2**0.5, "n_a": 2}
    wanted |= {"sd_b": None, "doubted_a": 1, "unit": "m", "comparable": True}
    assert {key: rows["thing (agent)", "jump_height"][key] for key in wanted} == pytest.approx(
        wanted, abs=1e-5
    )
    assert (rows[None, "duration"]["n_a"], rows[None, "duration"]["difference"]) == (2, 0)


def test_an_estimated_camera_gives_metres_once_a_size_was_given():
    state, said = doubted(estimated(journey(), 400)), "the origin and the scale are conventions"
    assert summarize(state)[0]["scale"] == "metres"
    assert summarize(state.model_copy(update={"warnings": [said]}))[0]["scale"] != "metres"


@pytest.mark.parametrize(("fx", "shared"), [(400, True), (500, False)])
def test_it_says_when_lengths_are_a_convention_and_share_no_scale(caplog, fx, shared):
    rows = compare(estimated(journey(), 400), estimated(journey(), fx))
    assert {row["unit"]: row["comparable"] for row in rows} == {
        "a.u.": shared,
        "a.u./s": shared,
        "s": True,
    }
    assert "convention" in caplog.text
    assert ("do not share a scale" in caplog.text) != shared


def test_things_are_paired_by_the_users_name_or_else_by_look():
    def painted(state, ball, marker):
        state = changed(state, "agent", id=ball, color=(200, 30, 30), shape="sphere", label=1)
        return changed(state, "goal", id=marker, color=(90, 90, 90), shape="cylinder")

    def jumps(a, b):
        rows = (row for row in compare(a, b) if row["measure"] == "jump_height")
        return {row["entity"]: pytest.approx(row["difference"], abs=1e-3) for row in rows}

    low, high = journey(0.2), journey(0.5)
    wanted = {"red sphere": 0.3, "grey cylinder": 0}
    assert jumps(painted(low, "goal_1", "goal_2"), painted(high, "goal_2", "goal_1")) == wanted
    assert jumps(painted(low, "ball", "goal_2"), painted(high, "goal_1", "mat")) == wanted
    named = jumps(painted(low, "toy", "goal_2"), painted(high, "goal_1", "toy"))
    assert named["toy"] == -0.2
