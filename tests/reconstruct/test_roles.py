"""Roles and casts, from bodies that are made by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from derender import Box, Camera
from derender.geometry.flat import Plane, Rectangle
from derender.reconstruct.agency import agent_odds
from derender.reconstruct.cast import _identities
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.roles import Course, obstacle_odds, obstacle_odds_in

TIMES = np.arange(40) / 25
LONG = np.arange(100) / 25
ROOM = Camera.from_euler((0, 2, -4), (25, 0, 0), (640, 480))
ABOVE, SIDE = (Plane((640, 480), 0.006, floor) for floor in (None, 480))


def course(x, y, z, face=0.1, is_flat=False, color=None):
    """A ball that is 0.2 wide. Unless a colour is given, each place to start has its own."""
    path = np.column_stack(np.broadcast_arrays(x, y, z))
    boxes = np.tile(0.2 * np.eye(3, 4), (len(path), 1, 1))
    boxes[..., 3] = path
    color = color or 128 + 120 * np.sin(50 * path[0].sum() + np.array([0, 2, 4]))
    return Course(boxes, np.ones(len(path)), "sphere", np.array(color), face, 0.0, is_flat)


def are_agents(things, camera=ROOM, times=LONG):
    return [odds > 0 for odds in agent_odds(things, [], camera, times)]


@pytest.mark.parametrize(("falling", "is_agent"), [(0, True), (2, False)])
def test_what_swerves_among_things_that_fall_was_thrown_in_with_them(falling, is_agent):
    swerving = course(TIMES, 0.1, np.abs(TIMES - 0.8), face=0.65)  # As a faceless cube may get.
    others = [course(-2 - n, (1 - TIMES).clip(0.1), 0) for n in range(falling)]
    assert are_agents([swerving, *others], times=TIMES)[0] == is_agent


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_thing_that_slides_in_and_collides_is_an_object(is_flat):
    first = course((LONG - 2.2).clip(max=-0.2), 0.1, 0, is_flat=is_flat)
    struck = course(1 - np.exp(-(LONG - 2).clip(0)), 0.1, 0, is_flat=is_flat)
    assert are_agents([first, struck], ABOVE.camera if is_flat else ROOM) == [False, False]


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_still_thing_is_an_agent_if_it_has_a_face(is_flat):
    things = [course(x, 0.1, 0, face, is_flat) for x, face in ((-1, 0.85), (1, 0.25))]
    assert are_agents(things, ABOVE.camera if is_flat else ROOM) == [True, False]


def test_a_faceless_thing_that_goes_round_to_another_is_an_agent():
    x, z = (np.interp(LONG, (0.5, 1.8, 3.2), stops) for stops in ((-1.2, 0, 0.95), (0, 0.9, 0.1)))
    assert are_agents([course(x, 0.1, z), course(1.2, 0.1, 0)]) == [True, False]


def test_a_pendulum_is_an_object():
    angles = 0.5 * np.cos(3 * LONG)
    assert are_agents([course(1.5 * np.sin(angles), 1.8 - 1.5 * np.cos(angles), 0)]) == [False]


def test_a_ball_that_rebounds_from_the_sides_of_the_picture_is_an_object():
    x, z = np.abs((1.7 * LONG) % 7 - 3.5) - 1.75, np.abs((1.3 * LONG + 1) % 5 - 2.5) - 1.25
    assert are_agents([course(x, 0.1, z, is_flat=True)], ABOVE.camera) == [False]


def test_a_dot_that_goes_straight_is_an_agent_among_like_ones_that_steer():
    def dot(x, z):
        return course(x, 0.1, z, is_flat=True, color=(255, 255, 255))

    straight = dot(0.7 * LONG - 1.4, 1.2)
    headings = [n + 1.3 * np.sin((2 + n / 3) * LONG) + LONG for n in range(5)]
    steering = [
        dot(0.03 * np.cos(each).cumsum() + n / 2 - 1, 0.03 * np.sin(each).cumsum() - 0.4)
        for n, each in enumerate(headings)
    ]
    assert are_agents([straight], ABOVE.camera) == [False]
    assert all(are_agents([straight, *steering], ABOVE.camera))


def boxed(poses, color=(90, 160, 90), structure_vote=0.15, cutout=None):
    seen = {"rows": np.zeros(len(poses), int), "seen": True, "outlines": np.ones((1, 40, 5))}
    votes = {"structure_vote": structure_vote, "agent_vote": 0.05}
    track = SimpleNamespace(role="", cutout=cutout, color=color, **votes, **seen)
    body = SimpleNamespace(shape="cube", rest=poses[0], poses=poses, start=0)
    return Hypothesis(track, [body], "slide" if len(poses) > 1 else "still")


def block(size, color=(90, 160, 90), structure_vote=0.15, slides=False):
    places = np.linspace(0, 0.8, 20) if slides else [0]
    return boxed([Box((x, size[1] / 2, 0), size) for x in places], color, structure_vote)


def test_a_small_block_with_the_paint_and_height_of_a_wall_is_an_obstacle():
    wall, small = block((2, 0.12, 0.2), structure_vote=1), (0.2, 0.12, 0.2)
    others = block(small), block(small, (200, 40, 40)), block((0.2, 0.2, 0.2))
    odds = obstacle_odds_in([wall, *others])
    assert [odds[each] > 0 for each in others] == [True, False, False]
    assert max(obstacle_odds_in(others).values()) < 0


@pytest.mark.parametrize(("thickness", "is_screen"), [(0.015, True), (0.3, False)])
def test_a_thin_board_that_slides_is_no_object(thickness, is_screen):
    board = block((0.42, 0.38, thickness), structure_vote=0.85, slides=True)
    assert (obstacle_odds_in([board])[board] > 0) == is_screen


@pytest.mark.parametrize(("plane", "is_door"), [(ABOVE, True), (SIDE, False)])
def test_a_bar_that_swings_is_a_door_and_one_that_topples_is_an_object(plane, is_door):
    bars = [
        Rectangle(300 + 60 * np.sin(turn), 480 - 60 * np.cos(turn), 10, 120, np.degrees(turn))
        for turn in np.linspace(0, np.pi / 2, 20)
    ]
    bar = boxed([plane.box(each) for each in bars], structure_vote=1, cutout=True)
    assert (obstacle_odds(bar) > 0) == is_door


@pytest.mark.parametrize(("second_trial", "count"), [((5, -4), 2), ((-4, -4), 2), ((-4, 5), 4)])
def test_colours_carry_a_cast_across_trials_unless_the_roles_are_dealt_anew(second_trial, count):
    looks = [course(TIMES, 0.1, 0, color=color) for color in ((200, 40, 40), (40, 40, 200))]
    trials = [
        [SimpleNamespace(course=c, agent_odds=odds) for c, odds in zip(looks, trial, strict=True)]
        for trial in ((5, -4), second_trial)
    ]
    assert len(_identities(trials, [])) == count
