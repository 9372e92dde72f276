"""Impossible events are reported as shown and have findings; possible ones have none."""

from dataclasses import replace

import numpy as np
import pytest

from derender import Box, Camera
from derender.state.images import write_image
from derender.synth.motion import Step
from derender.synth.scene import Body
from tests import drawn
from tests.builders import LANE, SIZE, codes, cube, goal, named, scene_of, shoot, walk, wall
from tests.drawn import BLACK, along, bar, fill, paper, ring

EVENTS = {"hangs_in_air", "leaps_in_depth", "rebounds_from_nothing"}
RED = (220, 30, 30)


def as_role(role, at):
    return {"things": [{"at": [*map(float, at)], "frame": 0, "role": role}]}


def severity(state, code):
    return max(each.severity for each in state.quality.findings if each.code == code)


@pytest.fixture
def see(derenderer, renderer, tmp_path):
    def derender(*bodies, camera=None):
        path = shoot(tmp_path / "a.mp4", renderer, scene_of(*bodies, camera=camera))
        return derenderer(path, camera=camera or "auto")

    return derender


@pytest.mark.parametrize(
    ("role", "has_wall", "expected"),
    [
        ("object", False, {"rebounds_from_nothing"}),
        ("object", True, set()),
        ("agent", False, set()),
    ],
)
def test_only_an_object_needs_something_to_rebound_from(derenderer, role, has_wall, expected):
    path = along(50, (0, 60, 60), (25, 250, 150), (49, 68, 236))
    ground = fill(paper(), bar(264, 60, 276, 240), BLACK) if has_wall else paper()
    images = [fill(ground.copy(), ring(place, 14), RED) for place in path]
    state = derenderer(images, fps=30, world="above", hints=as_role(role, path[0]))
    assert codes(state) & EVENTS == expected
    assert all(abs(each.worst_frame - 25) <= 2 for each in state.quality.findings if expected)


def test_the_longer_a_flat_ball_hangs_the_more_severe_it_is(derenderer):
    def hanging(count):
        ground = fill(paper((190, 220, 250)), bar(0, 250, 400, 300), (60, 140, 60))
        path = along(30 + count, (0, 50, 235), (20, 150, 235), (30, 200, 120))
        images = [fill(ground.copy(), ring(place, 15), RED) for place in path]
        return severity(derenderer(images, fps=30, world="side"), "hangs_in_air")

    assert 1 <= hanging(40) < hanging(120) - 2
    assert not codes(derenderer(list(drawn.jump()), fps=30, world="side")) & EVENTS


def test_an_agent_that_hovers_has_a_finding(see):
    agent = walk(Step(0.4, LANE))
    rise = [agent.last.moved((0, min(0.05 * i, 0.5), 0)) for i in range(60)]
    state = see(replace(agent, poses=agent.poses + rise), goal())
    (found,) = (each for each in state.quality.findings if each.code in EVENTS)
    assert (found.code, found.entity) == ("hangs_in_air", "agent")
    assert min(found.frames) >= len(agent.poses)


def test_a_ball_that_leaps_along_its_ray_has_a_finding(see):
    camera = Camera.from_euler((0, 0.4, 0), (5, 180, 0), SIZE, 440)
    depths = np.interp(np.arange(70), (35, 38), (-3.4, -2.4))
    poses = [cube(0.5 - 0.014 * number, z=z) for number, z in enumerate(depths)]
    state = see(Body("goal", 3, "sphere", RED, poses), camera=camera)
    (found,) = (each for each in state.quality.findings if each.code == "leaps_in_depth")
    assert abs(found.worst_frame - 36) <= 3


def test_a_ball_that_is_seen_only_as_it_falls_lands_behind_what_hides_it(see):
    """It is large, so at the usual size it would be in front of the wall."""
    camera = Camera.from_euler((0, 0.8, 0), (2, 180, 0), SIZE, 400)
    heights = (2.6 - 2 * (np.arange(70) / 35) ** 2).clip(0.17)
    ball = Body("goal", 3, "sphere", RED, [cube(0, y, -3.9, 0.34) for y in heights])
    state = see(ball, wall([Box((0, 0.5, -3.3), (1.2, 1, 0.15))]), camera=camera)
    last = named(state.frames[-1], "goal")
    assert (last.visible, last.support) == (False, "floor")
    assert last.center == pytest.approx((0, 0.17, -3.9), abs=0.35)
    assert not codes(state) & EVENTS


def test_a_gap_in_a_folder_of_frames_is_a_finding(derenderer, tmp_path):
    for number, image in enumerate(drawn.launch()):
        if number not in range(10, 14):
            write_image(tmp_path / f"{number}.png", image)
    assert "missing_frames" in codes(derenderer(tmp_path, world="above"))
