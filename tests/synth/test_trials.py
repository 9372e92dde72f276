"""Each type's defining constraint, measured on the scenes' geometry alone."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from derender.geometry.box import first_hit
from derender.geometry.structures import surface_below
from derender.synth.sightlines import sightlines
from derender.synth.trials import TYPE_CYCLES, sample_trial

TYPES = TYPE_CYCLES["even-trials"]


@cache
def trials(name):
    """Each is the familiarization scenes, the expected one and the surprising one."""
    drawn = [
        sample_trial(np.random.default_rng([i, *name.encode()]), name, False) for i in range(14)
    ]
    return [(shown, a, b) for *shown, a, b in map(dict.values, drawn)]


def path(scene):
    return np.array([pose.center for pose in scene.bodies[0].poses])


def goals(scene):
    return {body.label: body.last.center for body in scene.bodies if body.label < 9}


def obstacles(scene):
    return [body.poses[-1] for body in scene.bodies if body.label == 10]


def reached(scene):
    near = [k for k, at in goals(scene).items() if np.linalg.norm(path(scene)[-1] - at) < 0.3]
    return near[0] if near else None


def length(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()


def collides(points, boxes, margin=0.04):
    return any(
        (np.abs((points - box.center) @ box.world_from_box) < box.size / 2 + margin).all(1).any()
        for box in boxes
    )


def hardship(scene, label):
    """Along the straight way to a goal: its length, the highest rise, and the width of any gap."""
    start, end = path(scene)[0], goals(scene)[label]
    line = np.linspace(start, end, 400) * (1, 0, 1) + (0, 9, 0)
    solid = [b.last for b in scene.bodies if b.label == 10 and "door" not in b.name]
    rise = surface_below(solid, line) - scene.ground
    rise *= not any(
        "bridge" in b.name and b.last.center[0] * end[0] > 0 for b in scene.bodies
    )  # Doors and bridges cost nothing.
    distance = abs(end[0] - start[0])
    for body in scene.bodies:  # A wall costs no more than the way round its nearer end.
        (x, _, z), depth = body.last.center, body.last.size[2]
        if body.name in ("barrier_1", "barrier_2") and x * end[0] > 0:
            rise = rise.clip(max=depth / 2 - abs(z - (start[2] + end[2]) / 2))
    return distance + rise.max() + distance * np.mean(rise < -1)


def test_the_proportions_are_agents():
    counts = Counter(TYPE_CYCLES["trials"] * 40)
    assert [counts[t] for t in TYPES] == [
        120,
        160,
        120,
        160,
        80,
        80,
        80,
        160,
        80,
        160,
        240,
        240,
        240,
    ]


@pytest.mark.parametrize("name", [*TYPES, "5.1", "5.2", "5.3"])
def test_only_type_2_5_goes_through_anything(name):
    for shown, expected, surprising in trials(name):
        assert reached(expected)
        assert reached(surprising)
        assert not any(collides(path(s), obstacles(s)) for s in (*shown, expected))
        assert collides(path(surprising), obstacles(surprising), 0) == (name == "2.5")


@pytest.mark.parametrize("name", TYPES[:4])
def test_goal_preferences(name):
    swaps = set()
    for (shown,), expected, surprising in trials(name):
        a, b = reached(shown), reached(surprising)
        assert reached(expected) == a != b
        assert (a <= 4) != (b <= 4)
        before, after = (hardship(s, a) - hardship(s, b) for s in (shown, expected))
        assert abs(before) < 0.02 if name in ("1.1", "1.2") else before > 0.08
        assert abs(after) < 0.02 if name in ("1.1", "1.3") else after < -0.08
        swaps.add(goals(shown)[a][0] * goals(expected)[a][0] < 0)
    assert swaps == {True, False}


@pytest.mark.parametrize("name", TYPES[4:9])
def test_action_efficiency(name):
    for (shown,), expected, surprising in trials(name):
        old, new = length(path(shown)), length(path(expected))
        straight = np.ptp(path(surprising)[:, 1]) < 0.01 and name == "2.5"
        assert straight or length(path(surprising)) == pytest.approx(old, abs=0.03)
        assert new > length(path(surprising)) - 0.3 if name == "2.5" else new < old - 0.05
        assert (name == "2.1") == all(box.size[0] > 10 for box in obstacles(expected))


@pytest.mark.parametrize("name", ["3.1", "3.2"])
def test_unobserved_constraints(name):
    for (shown,), expected, surprising in trials(name):
        assert np.array_equal(path(expected), path(surprising))
        assert length(path(shown)) == pytest.approx(length(path(expected)), abs=0.03)
        assert shown.bodies[-1].poses[0] is shown.bodies[-1].poses[-1]
        assert bool(obstacles(surprising)) == (name == "3.2")
        for scene in (expected, surprising):
            seen = zip(scene.bodies, sightlines(scene), strict=True)
            assert all(not v[0] and v[-1] for body, v in seen if body.label == 10)
        straight = np.linspace(*path(expected)[[0, -1]], 200)
        assert collides(straight, obstacles(expected))
        assert sum(b.volume for b in obstacles(surprising)) < obstacles(expected)[0].volume


@pytest.mark.parametrize("name", ["4.1", "4.2"])
def test_cost_reward_trade_offs(name):
    for shown, expected, surprising in trials(name):
        a, b = reached(expected), reached(surprising)
        cost = {(k, bool(reached(s))): hardship(s, k) for s in shown for k in goals(s)}
        assert cost[b, True] + 0.1 < cost[a, True] < cost[a, False] - 0.1
        assert cost[b, False] == pytest.approx(cost[a, True], abs=0.02)
        gap = hardship(expected, b) - hardship(expected, a)
        assert abs(gap) < 0.02 if name == "4.1" else gap > 0.08


@pytest.mark.parametrize(("name", "first", "last"), [("5.1", 1, 1), ("5.2", 0, 0), ("5.3", 1, 0)])
def test_perceptual_access(name, first, last):
    for (shown,), expected, surprising in trials(name):
        assert reached(shown) == reached(expected) != reached(surprising)
        other, sees = goals(shown)[reached(surprising)], []
        for frame, place in enumerate(path(shown)):
            walls = [b.pose(frame) for b in shown.bodies if b.label == 10 and not b.transparent]
            sees.append(first_hit([w for w in walls if w], place, other - place) > 1)
        assert (sees[0], sees[-1], any(sees)) == (first, last, first)


def test_length_does_not_give_the_answer_away():
    longer = {
        name: np.mean([np.sign(b.frame_count - a.frame_count) for _, a, b in trials(name)])
        for name in TYPES
    }
    assert abs(np.mean(list(longer.values()))) < 0.2
    assert max(map(abs, longer.values())) < 0.8


def test_a_trial_mixes_kinds_of_obstacle():
    def kinds(scene):
        words = "door", "ramp", "bridge", "pit_side"
        return {word for word in words for body in scene.bodies if word in body.name}

    drawn = [trial for name in ("1.2", "1.4", "4.2") for trial in trials(name)]
    assert any({"door", "ramp"} <= kinds(expected) for _, expected, _ in drawn)
    assert any("bridge" in kinds(expected) for _, expected, _ in drawn)
    assert any(kinds(expected) - kinds(shown[0]) for shown, expected, _ in drawn)
    walls = [b.last for shown, *_ in trials("4.1") for b in shown[0].bodies if b.name == "barrier"]
    assert [wall.size[2] for wall in walls] == pytest.approx([4] * len(walls))
    assert walls


@pytest.mark.parametrize("name", TYPES)
def test_hard_trials_are_possible_and_counterbalanced(name):
    signs = []
    for quarter in range(4):
        scenes = sample_trial(
            np.random.default_rng([quarter, *name.encode()]), name, False, quarter
        )
        *shown, a, b = scenes.values()
        assert not any(collides(path(s), obstacles(s)) for s in (*shown, a))
        measures = {
            "2": [length(path(s)) for s in (a, b)],
            "3": [sum(box.volume for box in obstacles(s)) for s in (a, b)],
        }
        distances = [np.linalg.norm(goals(s)[reached(s)] - path(s)[0]) for s in (a, b)]
        signs.append(np.sign(np.subtract(*measures.get(name[0], distances))))
    assert sorted(signs) == [-1, -1, 1, 1]
