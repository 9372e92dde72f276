"""AGENT's names, parked walls and frozen fields, written and read."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from derender import Box, InputError, box_iou, load_state
from derender.geometry.structures import pit_slabs, slope_box
from tests.builders import WALL, cube, named, state_of

GOALS = [("goal_1", 1, cube(1.66)), ("goal_2", 5, cube(-1.66))]
CAMERA = {
    "position": {"x": 0, "y": 1.678, "z": 1.168},
    "rotation": {"x": 14.451, "y": 180, "z": 0},
    "screen_width": 1040,
    "screen_height": 640,
}


def saved(state, folder, file_format="agent"):
    state.save(folder / "a.json", file_format)
    return json.loads((folder / "a.json").read_text())


@pytest.mark.parametrize("file_format", ["agent", "processed"])
def test_a_wall_waits_at_ten_and_reads_back_as_absent(tmp_path, file_format):
    first, second = saved(state_of([], [("barrier", 10, WALL)]), tmp_path, file_format)
    record = first["barrier"]
    assert record.get("center", record.get("position")) == [10, 10, 10]
    assert second["barrier"]["velocity"] == [0, 0, 0]
    frames = load_state(tmp_path / "a.json").frames
    assert [len(frame.entities) for frame in frames] == [0, 1]


def test_two_goal_scenes_freeze_goals_plain_walls_and_ramps(tmp_path):
    things = [(name, 10, WALL) for name in ("barrier_1", "barrier_2_with_door_1", "ramp_slope_2")]
    state = state_of([("agent", 9, cube()), *GOALS], [("agent", 9, cube(1)), *GOALS, *things])
    first, second = saved(state, tmp_path)
    frozen = {name for name, record in second.items() if isinstance(record["rotation"], dict)}
    assert frozen == {"goal_1", "goal_2", "barrier_1", "ramp_slope_2", "camera"}
    assert second["barrier_1"]["position"] == first["barrier_1"]["position"]
    for frame in (first, second):  # As the dataset has them.
        for record in frame.values():
            record.pop("visibility", None), record.pop("object_label", None)
    (tmp_path / "a.json").write_text(json.dumps([first, second]))
    frames = load_state(tmp_path / "a.json").frames
    assert named(frames[0], "barrier_1") is None
    assert box_iou(named(frames[1], "barrier_1").box, WALL) > 0.999


@pytest.mark.parametrize(
    ("goals", "gaps", "names"),
    [
        (GOALS[:1], [(-0.4, 0.2)], ["pit_side_1", "pit_side_0"]),
        (GOALS[:1], [], ["pit_side_0"]),
        (GOALS, [(0.6, 1)], ["pit_side_part_1", "pit_side_part_0"]),
        (GOALS, [(-1, -0.6), (0.6, 1)], ["pit_side_part_1", "pit_side_part_2", "pit_side_part_0"]),
    ],
)
def test_an_older_states_slabs_take_agents_names(tmp_path, goals, gaps, names):
    slabs = [(f"pit_side_{n}", 10, box) for n, box in enumerate(pit_slabs(gaps, 1.712), 1)]
    (frame,) = saved(state_of(goals + slabs), tmp_path)
    written = [name for name in frame if name.startswith("pit")]
    assert sorted(written, key=lambda name: frame[name]["position"][0]) == names


@pytest.mark.parametrize("heading", [0, 90, 180, 270, -90])
def test_a_frozen_slope_is_read_in_unitys_order(tmp_path, heading):
    sizes = {"dimension_width": 0.05, "dimension_height": 1, "dimension_depth": 0.7}
    slope = {"center": [-1.2, 0.23, -3.8], "orientation": {"x": 0, "y": heading, "z": -60}, **sizes}
    (tmp_path / "a.json").write_text(json.dumps([{"ramp_slope_2": slope, "camera": CAMERA}]))
    axes = Rotation.from_euler("YXZ", [heading, 0, -60], degrees=True).as_matrix()
    (read,) = load_state(tmp_path / "a.json").frames[0].entities
    assert box_iou(read.box, Box(slope["center"], (0.05, 1, 0.7), axes)) > 0.999


def test_the_processed_form_keeps_a_slope_at_any_heading(tmp_path):
    for heading in (180, 0, 90, 270, 89.8, 90.2, *np.random.default_rng(0).uniform(0, 360, 20)):
        slope = slope_box(np.array([-1.67, 0.5, -3.8]), 0.75**0.5, 0.5, 0.7, heading, 0.05)
        (frame,) = saved(state_of([*GOALS, ("ramp_slope_2", 10, slope)]), tmp_path, "processed")
        assert box_iou(load_state(tmp_path / "a.json").frames[0].entities[2].box, slope) > 0.99
        if heading == 180:
            x, y, z = frame["ramp_slope_2"]["orientation"].values()
            assert (x, abs(y), z) == (0, 180, -60)


def test_a_users_ids_keep_their_labels(tmp_path):
    rows = [("pitcher", 3, cube()), ("ramp", 9, cube(1)), ("agent_b", 11, WALL)]
    for file_format in ("agent", "processed"):
        saved(state_of(rows), tmp_path, file_format)
        assert [e.label for e in load_state(tmp_path / "a.json").frames[0].entities] == [3, 9, 11]
    with pytest.raises(InputError, match="reserve this id"):
        saved(state_of([("camera", 1, cube())]), tmp_path)
