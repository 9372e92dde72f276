import numpy as np
import pytest

from derender import Box, Camera, InputError, find_events
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.shapes import shape_points
from derender.measures.solids import separation
from derender.state.agent_reader import NO_VISIBILITY
from derender.state.records import SceneRange
from derender.state.scenes import split_scenes
from tests.builders import SIZE, add_padding, cube, state_of
from tests.measures.scenery import LEVEL, card, changed, journey

JOURNEY = [
    ("move", "agent", None, 10, 60),
    ("air", "agent", None, 31, 19),
    ("contact", "agent", "goal", 69, 21),
]


def told(state, **thresholds):
    return [
        (e["trial_type"], e["entity"], e["other"], e["frame"], round(35 * e["duration"]))
        for e in find_events(state, **thresholds)
    ]


def alone(boxes, *others):
    return state_of(*([("a", 1, box), *others] for box in boxes))


@pytest.mark.parametrize("scale", [0.01, 1, 50])
def test_a_journey_has_the_same_events_at_any_scale(scale):
    assert told(journey(scale=scale)) == JOURNEY


@pytest.mark.parametrize("seed", range(5))
def test_jitter_makes_no_events_and_hardly_shifts_them(seed):
    events = told(journey(noise=0.003, seed=seed))
    assert [event[:3] for event in events] == [event[:3] for event in JOURNEY]
    assert np.abs(np.subtract([e[3] for e in events], [e[3] for e in JOURNEY])).max() <= 2
    shaking = np.random.default_rng(seed).normal((0, 0.1, -2.5), 0.008, (200, 3))
    assert told(alone(cube(*place) for place in shaking)) == []


def test_thresholds_can_be_set():
    assert [event[0] for event in told(journey(), distance=10, height=3)] == ["contact"]
    assert len(told(journey(short=0.04))) == 2  # It stops a fifth of its width from the goal.
    assert told(journey(short=0.04), gap=0.25)[-1][:3] == ("contact", "agent", "goal")
    with pytest.raises(InputError, match="speed: expected 0 to"):
        find_events(journey(), speed=float("nan"))


def test_a_ball_that_stops_at_a_cones_base_has_reached_it():
    state = changed(changed(journey(), "agent", shape="sphere"), "goal", shape="cone")
    assert told(state) == JOURNEY


def test_a_thing_that_tilts_or_shrinks_where_it_stands_does_not_move():
    sides = np.interp(np.arange(40), (10, 20), (0.6, 0.2))
    assert told(alone(cube(y=side / 2, side=side) for side in sides)) == []
    turns = np.radians(np.interp(np.arange(40), (10, 14), (0, 45)))
    boxes = (
        Box((0, 0.1 * (np.sin(t) + np.cos(t)), -2.5), (0.2,) * 3, matrix_from_euler(np.degrees(t)))
        for t in turns
    )
    assert told(alone(boxes), distance=0.1) == []


def test_what_stands_on_something_is_not_in_the_air_and_what_floats_is():
    things = [
        ("platform", 10, Box.between((-0.3, 0, -3), (0.3, 0.4, -2))),
        ("lintel", 10, Box.between((0.3, 0.3, -3), (0.9, 0.4, -2))),
        ("goal", 1, cube(y=0.5)),
        ("ghost", 2, cube(x=-1, y=0.5)),
        ("pit_side_0", 10, Box.between((2, 0, -3), (3, 1.7, -2))),
        ("agent", 9, cube(2.5, 1.8)),
    ]
    assert told(state_of(*[things] * 10)) == [
        ("air", "ghost", None, 0, 10),
        ("contact", "goal", "platform", 0, 10),
    ]


def test_a_thing_that_halts_just_over_another_has_not_landed():
    falling = (cube(y=y) for y in np.interp(np.arange(30), (0, 15), (1, 0.36)))
    assert [event[0] for event in told(alone(falling, ("table", 10, cube())))] == ["move", "air"]


def test_bounces_between_two_frames_are_found():
    rises = 0.1 + 0.5 * np.abs(np.sin(np.pi * np.arange(1, 26) / 12.7))
    assert [e[3] for e in told(alone(cube(y=y) for y in [0.1, *rises])) if e[0] == "air"] == [1, 14]
    xs = -0.2 - 0.15 * np.abs(np.arange(21) - 10.3)
    events = told(alone((cube(x) for x in xs), ("wall", 10, cube())))
    assert events == [("move", "a", None, 0, 21), ("contact", "a", "wall", 10, 1)]


def test_hiding_appearing_and_vanishing():
    def frame(n):
        visible = not (10 <= n < 20 or n == 25) or n == 15
        return [("wall", 10, cube(1)), *[("a", 1, cube(), visible)] * (5 <= n < 30 or n >= 35)]

    assert told(state_of(*map(frame, range(40)))) == [
        ("appear", "a", None, 5, 0),
        ("hidden", "a", None, 10, 10),
        ("vanish", "a", None, 30, 0),
        ("appear", "a", None, 35, 0),
    ]


def test_a_file_without_visibility_gets_it_from_its_boxes():
    screen = ("occluder", 11, card(150, 50, 300, 160))
    state = state_of(*[[("goal", 1, cube(z=3)), screen]] * 5, camera=LEVEL)
    unjudged = state.model_copy(update={"warnings": [NO_VISIBILITY]})
    assert told(unjudged) == [("hidden", "goal", None, 0, 5)]


def test_times_count_from_the_videos_start_and_cuts_are_no_events():
    later = [(*event[:3], event[3] + 70) for event in JOURNEY]
    padded = add_padding(journey())
    listed = padded.model_copy(update={"scenes": [SceneRange(start=35, stop=195)]})
    for state in (padded, listed, split_scenes(listed)[0]):
        assert [event[:4] for event in told(state)] == later
        assert find_events(state)[0]["onset"] == pytest.approx(80 / 35, abs=1e-5)
    assert told(state_of()) == told(state_of([])) == told(alone([cube()])) == []


def test_seen_from_above_nothing_flies_and_outlines_say_what_touches():
    camera = Camera.from_euler((0, 500, 0), (90, 0, 0), SIZE, focal=50_000)  # 100 pixels a metre.
    small, large = cube(0, 0.05, 0, 0.1), cube(0.25, 0.2, 0, 0.4)
    things = [("small", 9, small), ("large", 1, large), ("screen", 11, cube(0, 0.6, 0))]
    state = state_of(*[things] * 5, camera=camera)
    state = changed(changed(state, "small", shape="sphere"), "large", shape="sphere")
    assert told(state) == [("contact", "small", "large", 0, 5)]
    state = changed(state, "small", outline=[[[205, 135], [215, 135], [205, 145]]])
    assert told(changed(state, "large", outline=[[[255, 120], [255, 160], [215, 160]]])) == []


def test_separation_is_the_distance_from_a_ball_to_a_box():
    rng = np.random.default_rng(0)
    for _ in range(100):
        box = Box(
            rng.normal(0, 1, 3), rng.uniform(0.01, 3, 3), matrix_from_euler(*rng.uniform(0, 360, 3))
        )
        center, radius = rng.normal(0, 1.5, 3), rng.uniform(0.05, 0.5)
        outside = (np.abs((center - box.center) @ box.world_from_box) - box.size / 2).clip(0)
        found = separation(center + 2 * radius * shape_points("sphere"), box.corners)
        wanted = max(np.linalg.norm(outside) - radius, 0)
        assert np.linalg.norm(found) == pytest.approx(wanted, abs=0.02 * radius)
