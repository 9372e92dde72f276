"""Signs of agency, and of being a stimulus at all, from bodies that are made by hand."""

from types import SimpleNamespace

import numpy as np
import pytest

from derender import Box
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.roles import Course, obstacle_odds_in, signs_of

TIMES = np.arange(40) / 25


def course(x, y, z):
    frames = np.tile(0.2 * np.eye(3, 4), (len(TIMES), 1, 1))
    frames[..., 3] = np.column_stack(np.broadcast_arrays(x, y, z))
    return Course(frames, TIMES >= 0, TIMES < 0, 0.2)


@pytest.mark.parametrize(("falling", "is_agent"), [(0, True), (2, False)])
def test_what_swerves_among_things_that_fall_was_thrown_in_with_them(falling, is_agent):
    seen = {"eyes": np.zeros((1, 3)), "outlines": np.ones((1, 40, 5)), "cutout": None}
    track = SimpleNamespace(agent_vote=0.5, face_vote=0.5, **seen)
    swerving = course(TIMES, 0.1, np.abs(TIMES - 0.8))
    others = [course(-2 - n, (1 - TIMES).clip(0.1), 0) for n in range(falling)]
    signs = signs_of(SimpleNamespace(track=track, motion="upright"), swerving, others, [], TIMES)
    assert (signs.odds > 0) == is_agent


def block(size, color=(90, 160, 90), structure_vote=0.15, motion="still"):
    track = SimpleNamespace(role="", cutout=None, color=color, structure_vote=structure_vote)
    rest = Box((0, size[1] / 2, 0), size)
    return Hypothesis(track, [SimpleNamespace(shape="cube", rest=rest, supports=["floor"])], motion)


def test_a_small_block_with_the_paint_and_height_of_a_wall_is_an_obstacle():
    wall, small = block((2, 0.12, 0.2), structure_vote=1), (0.2, 0.12, 0.2)
    others = block(small), block(small, (200, 40, 40)), block((0.2, 0.2, 0.2))
    odds = obstacle_odds_in([wall, *others])
    assert [odds[each] > 0 for each in others] == [True, False, False]
    assert max(obstacle_odds_in(others).values()) < 0


@pytest.mark.parametrize(("thickness", "is_screen"), [(0.015, True), (0.3, False)])
def test_a_thin_board_that_slides_is_no_object(thickness, is_screen):
    board = block((0.42, 0.38, thickness), structure_vote=0.85, motion="slide")
    assert (obstacle_odds_in([board])[board] > 0) == is_screen
