import numpy as np
import pytest
from matplotlib.colors import to_rgb

from derender.state.looks import color_name, is_automatic


@pytest.mark.parametrize("name", ["red", "yellow", "green", "cyan", "blue", "purple"])
def test_a_colour_keeps_its_name_in_light_and_shade(name):
    lit = (255 * light * (0.85 * np.array(to_rgb(name)) + 0.1) for light in (0.5, 0.75, 1))
    assert set(map(color_name, lit)) == {name}


@pytest.mark.parametrize("name", ["orange", "pink", "black", "grey", "white"])
def test_other_colours_have_their_names_in_css(name):
    assert color_name(255 * np.array(to_rgb(name))) == name


def test_a_users_name_is_no_automatic_id():
    assert all(map(is_automatic, ["goal", "agent_2_2", "barrier_1_with_door_3", "pit_side_0"]))
    assert not any(map(is_automatic, ["ball", "goalie", "agent_smith", "cup_2"]))
