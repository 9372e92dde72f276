import numpy as np
import pybullet
import pytest

from derender import Box, InputError
from derender.geometry.structures import door_boxes, pit_box, pit_slabs, slope_box
from derender.reasoning.dtw import warped_distances
from derender.reasoning.episode import episode_of, fill_hidden
from derender.reasoning.human import human_margins
from derender.reasoning.planner import SETTINGS, launch_velocity, plan
from derender.reasoning.scores import Pair, summarize, wilson
from derender.reasoning.world import World, survey
from tests.builders import cube, state_of

LONG_WALL = Box.between((-0.1, 0, -4), (0.1, 0.5, -1))
JUMPER, WALKER = 0, len(SETTINGS) - 5  # Rows with no friction.


def planned(boxes, setting, ground=0.0, lift=0.0):
    rows = [("a", 9, cube(1.2, ground + 0.1)), ("g", 1, cube(-1.2, ground + lift + 0.1))]
    episode = episode_of(state_of(rows + [(str(n), 10, box) for n, box in enumerate(boxes)]))
    plans = plan(episode, survey(episode), episode.path[0], 1.0, 0)
    path = plans.paths[plans.routes[setting, 1]]
    assert np.linalg.norm(path[-1] - episode.goals[0].center) < 0.25
    for box in boxes:
        assert not (np.abs((path - box.center) @ box.world_from_box) < box.size / 2).all(1).any()
    return path, plans.costs[setting, 1]


def test_an_open_floor_costs_its_distance():
    path, cost = planned([], JUMPER)
    assert cost == pytest.approx(2.4, abs=0.02)
    assert np.ptp(path, axis=0)[1:].max() < 0.05


def test_a_wall_is_jumped_or_walked_around_as_the_costs_say():
    over, around = planned([LONG_WALL], JUMPER)[0], planned([LONG_WALL], WALKER)
    assert 0.58 < over[:, 1].max() < 0.85
    assert around[0][:, 1].max() < 0.11
    assert around[1] == pytest.approx(2 * np.hypot(1.0, 1.6) + 0.4, rel=0.06)


def test_doors_bridges_and_ramps_are_walked():
    assert planned(door_boxes(LONG_WALL, (-2.7, -2), 0.35), JUMPER)[0][:, 1].max() < 0.11
    slabs = pit_slabs([(-0.5, 0.5)], 1.712)
    assert planned(slabs, JUMPER, 1.712)[0][:, 1].max() > 2.1
    assert (
        np.ptp(planned([*slabs, pit_box((-0.5, 0.5), 1.712, (-2.4, -1.8))], WALKER, 1.712)[0][:, 1])
        < 0.01
    )
    platform = Box.between((-1.55, 0, -2.85), (-0.85, 0.2, -2.15))
    slope = slope_box(np.array([-0.85, 0.2, -2.5]), 0.98, 0.2, 0.7, 180, 0.05)
    assert planned([platform, slope], WALKER, lift=0.2)[0][:, 1].max() < 0.32


def test_a_planned_jump_lands_where_pybullet_takes_it():
    start, end, world = np.array([0.5, 0.1, -2.5]), np.array([-0.5, 0.1, -2.3]), World([LONG_WALL])
    at = {"physicsClientId": world.client}
    sphere = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=0.1, **at)
    ball = pybullet.createMultiBody(1, sphere, basePosition=start, **at)
    pybullet.changeDynamics(ball, -1, linearDamping=0, **at)
    pybullet.resetBaseVelocity(ball, launch_velocity(start, end, np.array(0.8)), **at)
    places = []
    for _ in range(round(240 * np.sqrt(8 * 0.8 / 9.81))):
        pybullet.stepSimulation(**at)
        places.append(pybullet.getBasePositionAndOrientation(ball, **at)[0])
    assert np.max(places, axis=0)[1] == pytest.approx(0.9, abs=0.02)
    assert places[-1] == pytest.approx(end, abs=0.03)


def test_warping_matches_the_textbook_recursion():
    rng = np.random.default_rng(0)
    for _ in range(20):
        a, b = rng.random((rng.integers(1, 9), 3)), rng.random((rng.integers(1, 9), 3))
        table = np.full((len(a) + 1, len(b) + 1), np.inf)
        table[0, 0] = 0
        for i, j in np.ndindex(len(a), len(b)):
            best = min(table[i, j], table[i + 1, j], table[i, j + 1])
            table[i + 1, j + 1] = best + np.linalg.norm(a[i] - b[j])
        assert warped_distances(a[None], b)[0] == pytest.approx(table[-1, -1])


def test_a_hidden_arc_is_filled_in():
    times = np.linspace(0, 1, 36)
    arc, hidden = (
        np.column_stack([times, 3 * times * (1 - times), times**2]),
        abs(times - 0.5) < 0.25,
    )
    assert fill_hidden(times, arc * ~hidden[:, None], hidden) == pytest.approx(arc, abs=0.01)


def test_wilsons_interval():
    assert wilson(0.81, 100) == pytest.approx((0.7222, 0.8749), abs=1e-3)


def test_margins_share_one_scale_and_a_tie_is_wrong():
    pairs = [Pair("a", "5.1", [(0, 6)]), Pair("b", "5.2", [(2, 4)]), Pair("c", "5.3", [(3, 3)])]
    summary = summarize(pairs, {"a": 30, "b": 10, "c": 0})
    margins = [row["margin"] for row in summary["by_type"].values()]
    assert margins == pytest.approx(np.array([6, 2, 0]) / np.std([0, 6, 2, 4, 3, 3]), abs=1e-3)
    assert summary["all"]["accuracy"] == pytest.approx(2 / 3, abs=1e-3)
    assert summary["human"] == {"pairs": 3, "correlation": 1}


def test_human_ratings_are_averaged_and_checked(tmp_path):
    path = tmp_path / "people.csv"
    rows = (
        "Trial;Video;Rating\r\nt/0;expected;10\r\n\r\nt/0;expected;20,0\r\nt\\0;Surprising;90\r\n"
    )
    path.write_bytes(rows.encode("utf-8-sig"))
    assert human_margins(path, ["t/0", "t/1"]) == {"t/0": 75}
    for bad in ("t/9;expected;1", "t/0;other;1", "t/0;expected;nan", "t/0;expected"):
        path.write_bytes((rows + bad).encode())
        with pytest.raises(InputError, match=r"people\.csv: line 6"):
            human_margins(path, ["t/0"])
