import numpy as np
import pytest
from scipy.integrate import solve_ivp

from derender import Box
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.structures import door_boxes, pit_box, pit_slabs, slope_box
from derender.reasoning.planner import SETTINGS, plan
from derender.reasoning.reading import episodes_of
from derender.reasoning.roadmap import launch_velocity
from derender.reasoning.solidity import breach
from derender.reasoning.terrain import survey
from tests.builders import cube, state_of
from tests.reasoning.scenery import START, leap, path, scene, wall

JUMPER, WALKER = 0, len(SETTINGS) - 5  # Rows with no friction.


def routes(boxes, ground=0.0, lift=0.0):
    """Paths in the state's frame, with their costs by setting. Each is checked for collisions."""
    rows = [("a", 9, cube(1.2, ground + 0.1)), ("g", 1, cube(-1.2, ground + lift + 0.1))]
    (episode,) = episodes_of(state_of(rows + [(str(n), 10, box) for n, box in enumerate(boxes)]))
    plans = plan(episode, survey(episode))
    paths = [episode.to_state.points(own) for own in plans.paths[1:]]
    for own in paths:
        assert np.linalg.norm(own[-1] - rows[1][2].center) < 0.25
        for box in boxes:
            assert not (np.abs((own - box.center) @ box.world_from_box) < box.size / 2).all(1).any()
    return paths, plans.costs(1.0)[:, 1:]


def best(boxes, setting, ground=0.0, lift=0.0):
    paths, costs = routes(boxes, ground, lift)
    return paths[costs[setting].argmin()], costs[setting].min()


def test_an_open_floor_costs_its_distance():
    way, cost = best([], JUMPER)
    assert cost == pytest.approx(2.4, abs=0.02)
    assert np.ptp(way, axis=0)[1:].max() < 0.05


def test_a_wall_is_jumped_or_walked_around_as_the_costs_say():
    over, around = best([wall(0.5)], JUMPER)[0], best([wall(0.5)], WALKER)
    assert 0.58 < over[:, 1].max() < 0.9
    assert around[0][:, 1].max() < 0.11
    assert around[1] == pytest.approx(2 * np.hypot(1.0, 1.6) + 0.4, rel=0.08)


def test_each_distinct_route_is_kept():
    def name(way):
        _, y, z = way[np.abs(way[:, 0]).argmin()]
        return "over" if y > 0.5 else "far" if z < -4 else "near" if z > -1 else "door"

    paths, _ = routes(door_boxes(wall(0.5), (-2.4, -1.7), 0.35))
    assert set(map(name, paths)) == {"over", "far", "near", "door"}


def test_bridges_and_ramps_are_walked():
    slabs = pit_slabs([(-0.5, 0.5)], 1.712)
    assert best(slabs, JUMPER, 1.712)[0][:, 1].max() > 2.1
    way = best([*slabs, pit_box((-0.5, 0.5), 1.712, (-2.4, -1.8))], WALKER, 1.712)[0]
    assert np.ptp(way[:, 1]) < 0.01
    assert np.abs(way[np.abs(way[:, 0]) < 0.4, 2] + 2.1).max() < 0.3
    platform = Box.between((-1.55, 0, -2.85), (-0.85, 0.2, -2.15))
    slope = slope_box(np.array([-0.85, 0.2, -2.5]), 0.98, 0.2, 0.7, 180, 0.05)
    assert best([platform, slope], WALKER, lift=0.2)[0][:, 1].max() < 0.32


@pytest.mark.parametrize("seed", range(6))
def test_no_route_passes_through_scattered_walls(seed):
    rng, boxes = np.random.default_rng(seed), []
    for _ in range(4):
        size = rng.uniform((0.03, 0.1, 0.3), (0.3, 0.9, 0.9))
        center = np.array([rng.uniform(-0.5, 0.5), size[1] / 2, rng.uniform(-3.3, -1.7)])
        boxes.append(Box(center, size, matrix_from_euler(0, rng.uniform(0, 180))))
    assert len(routes(boxes)[0]) > 1


def test_a_planned_jump_lands_where_gravity_takes_it():
    start, end = np.array([0.5, 0.1, -2.5]), np.array([-0.5, 0.4, -2.3])
    first = [*start, *launch_velocity(start, end, np.array(0.8))]
    flight = solve_ivp(lambda _, s: [*s[3:], 0, -9.81, 0], (0, 2), first, max_step=0.002).y[:3].T
    for x, place in ((0, (0, 0.25 + 0.8, -2.4)), (-0.5, end)):
        assert flight[np.abs(flight[:, 0] - x).argmin()] == pytest.approx(place, abs=0.01)


@pytest.mark.parametrize(
    ("points", "boxes", "expected"),
    [
        (leap(0.6), [wall(0.4)], 0),
        (leap(0.0), [wall(0.4)], 1),
        (leap(0.0), [wall(0.4, width=0.02)], 1),
        (leap(0.4), [wall(0.9)], 1),
        (leap(0.0), door_boxes(wall(0.5), (-2.85, -2.15), 0.35), 0),
        (leap(0.0), door_boxes(wall(0.5), (-2.85, -2.15), 0.08), 1),
        (path(START, (0, -1.88), (-1, -2.5)), [wall(0.4, 1)], 0),
    ],
)
def test_only_a_path_through_a_solid_is_a_breach(points, boxes, expected):
    (episode,) = episodes_of(scene(points, *boxes))
    assert breach(episode, survey(episode)) == expected
