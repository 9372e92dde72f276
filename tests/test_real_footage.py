import json

import numpy as np
import pytest

from derender import Entity, box_iou, load_camera
from derender.video.reader import Video
from tests.builders import centers, codes, named


def test_the_ramp_clip(derenderer, real):
    truth = json.loads((real / "ramp" / "truth.json").read_text())
    camera = load_camera(real / "ramp" / "camera.json")
    state = derenderer(real / "ramp" / "ramp.gif", camera=camera)
    for true in (Entity(**record) for record in truth["static"]):
        found = named(state.frames[50], true.id)
        assert found.label == true.label
        assert not found.transparent
        assert box_iou(found.box, true.box) > 0.75
    assert np.median(np.linalg.norm(centers(state) - truth["agent_centers"], axis=1)) < 0.03


def test_the_cropped_ramp_clip_is_not_taken_for_a_rig(derenderer, real):
    state = derenderer(real / "ramp" / "ramp.gif")
    assert state.camera.source == "estimate"
    expected = [("agent", 9), ("goal", 5), ("ramp_platform", 10), ("ramp_slope", 10)]
    assert all([(e.id, e.label) for e in frame.entities] == expected for frame in state.frames)


def test_the_navigation_clips(derenderer, real):
    paths = sorted((real / "navigation").glob("*.gif"))
    assert paths
    for path in paths:
        state = derenderer(path)
        assert state.camera.source == "rig:two_goals"
        assert not any(frame.entities for frame in state.frames[:10])
        for frame in state.frames[10:]:
            assert [entity.id for entity in frame.entities] == ["agent", "goal_1", "goal_2"]
        x, _, z = named(state.frames[10], "agent").center
        # In two of the clips the agent is already off the centre line, which its pixels show.
        (frame,) = Video(path).frames({10})
        columns = np.nonzero((frame.image[..., 2] > 120) & (frame.image[..., 0] < 60))[1]
        assert abs(x - (159.5 - columns.mean()) * 5.2 / 321) < 0.02
        assert abs(z + 3.806) < 0.1


@pytest.mark.parametrize(("name", "things"), [("discs.mp4", 3), ("grid.gif", 4)])
def test_flat_clips_come_out_whole(derenderer, real, name, things):
    state = derenderer(real / "flat" / name)
    assert (state.world, len(state.scenes)) == ("above", 1)
    # A faceless disc that moves once may be an agent or an object, and the state says so.
    assert codes(state) <= ({"uncertain_role"} if name == "discs.mp4" else set())
    assert {sum(e.label <= 9 for e in frame.entities) for frame in state.frames} == {things}


def test_the_clips_that_a_release_once_got_wrong(derenderer, real):
    paths = sorted((real / "regressions").glob("*.gif"))
    assert paths
    for state in map(derenderer, paths):
        assert state.camera.source == "rig:two_goals"
        assert {tuple(e.id for e in frame.entities) for frame in state.frames[10:]} == {
            ("agent", "goal_1", "goal_2")
        }


@pytest.mark.parametrize(
    "name", ["hill_climber_meets_cone", "cube_slides_off_ramp", "ball_off_plank_into_cup"]
)
def test_a_slope_carries_what_is_on_it(derenderer, real, name):
    """The second labelled frame of each clip has one thing on a slope."""
    labels = json.loads((real / "stimuli" / f"{name}.boxes.json").read_text())
    state = derenderer(real / "stimuli" / f"{name}.mp4")
    entities = state.frames[labels["frames"][1]["index"]].entities
    slopes = [
        e.id for e in entities if e.label == 10 and np.abs(e.box.world_from_box[1]).max() < 0.99
    ]
    assert sum(entity.support in slopes for entity in entities) == 1


def test_a_ball_that_falls_above_the_horizon_does_not_set_the_cameras_height(derenderer, real):
    state = derenderer(real / "things" / "impossible.mp4")
    assert len(state.ids) == 4
    assert state.camera.position[1] > 0.5


@pytest.mark.parametrize("name", ["clevrer_01000", "clevrer_02000"])
def test_solids_that_slide_in_and_collide_are_objects(derenderer, real, name):
    state = derenderer(real / "collisions" / f"{name}.mp4")
    assert {entity.category for frame in state.frames for entity in frame.entities} == {"goal"}


@pytest.mark.parametrize("name", ["trial_08", "trial_14", "trial_18"])
def test_a_grid_world_has_two_agents_and_what_they_push_or_reach_is_not_one(derenderer, real, name):
    state = derenderer(real / "intentions" / f"{name}.gif")
    assert [each for each in state.ids if each.startswith("agent")] == ["agent_1", "agent_2"]
    assert sum(each.startswith("goal") for each in state.ids) >= 2  # The star, and a block.
