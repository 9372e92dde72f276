import json
import os
import tracemalloc
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from derender import InputError, box_iou, load_camera, load_state
from derender.geometry.rotation import matrix_from_euler
from derender.io.atomic import atomic_path
from derender.io.files import MAX_JSON_DEPTH, read_json
from derender.state.agent_writer import agent_records
from derender.state.images import read_image
from derender.state.padding import has_padding, strip_padding
from derender.state.types import state_schema
from tests.builders import WALL, add_padding, cube, decode_depth, state_of
from tests.fuzz import ROUNDS, count_refusals, mangled, spoiled

HERE = Path(__file__).parent
MINIMAL = json.loads((HERE / "version_1.json").read_text())


def written(tmp_path, data):
    path = tmp_path / "state.json"
    path.write_text(json.dumps(data))
    return path


def faces(center, size, axes=None):
    axes = np.eye(3) if axes is None else axes
    sides = {"center": center}
    for k, names in enumerate((("left", "right"), ("bottom", "top"), ("back", "front"))):
        for sign, name in zip((-1, 1), names, strict=True):
            sides[name] = (center + sign * axes[:, k] * size[k] / 2).tolist()
    return sides


def agent_frame():
    xyz = {"x": 0, "y": 0, "z": 0}
    return {
        "camera": {
            "position": {"x": 1, "y": 1.45, "z": 0.69},
            "rotation": {"x": 23.06, "y": -154.898, "z": 0},
            "screen_width": 1080,
            "screen_height": 720,
        },
        "goal_2": {
            "position": [1, 0, -2],
            "color": {"r": 0, "g": 188 / 255, "b": 212 / 255, "a": 1},
            "bounding_box": faces([1, 0.15, -2], (0.2, 0.3, 0.2)),
        },
        "obstacle_1": {"bounding_box": faces([0, 0.2, -2], (0.1, 0.4, 2))},
        "occluder": {
            "position": xyz,
            "rotation": xyz,
            "bounding_box": faces([0, 1, 0], (0.5, 1.2, 0.01), matrix_from_euler(30, 15)),
        },
    }


def test_version_1_opens_whole_and_saves_whole(tmp_path):
    load_state(HERE / "version_1.json").save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text()) == MINIMAL | {"warnings": []}


def test_the_published_schema_is_current_and_strict():
    schema = json.loads((HERE.parent.parent / "docs" / "state.schema.json").read_text())
    assert schema == state_schema()
    jsonschema.validate(MINIMAL, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({key: MINIMAL[key] for key in MINIMAL if key != "camera"}, schema)


def test_agents_file_is_read_from_its_bounding_boxes(tmp_path):
    state = load_state(written(tmp_path, [agent_frame()]))
    goal, wall, occluder = state.frames[0].entities
    assert (goal.label, wall.label, occluder.label) == (7, 10, 11)
    assert (goal.center, goal.size) == ((1, 0.15, -2), (0.2, 0.3, 0.2))
    assert occluder.box.world_from_box == pytest.approx(matrix_from_euler(30, 15), abs=1e-5)
    assert state.camera.fx == pytest.approx(1083.1, abs=0.05)


def test_agents_format_round_trips(tmp_path):
    state = state_of([("agent", 9, cube()), ("goal", 4, cube(1)), ("barrier", 10, WALL, False)])
    again = load_state(written(tmp_path, agent_records(state)))
    for old, new in zip(state.frames[0].entities, again.frames[0].entities, strict=True):
        assert (old.id, old.label, old.visible) == (new.id, new.label, new.visible)
        assert box_iou(old.box, new.box) > 0.9999


def test_padding_is_105_frames():
    state = state_of(*[[("agent", 9, cube(x))] for x in (1, 2, 3)])
    padded = add_padding(state)
    assert (len(padded.frames), has_padding(padded), has_padding(state)) == (108, True, False)
    assert strip_padding(padded) == state


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_camera_file_from_windows_is_read(tmp_path, encoding):
    text = json.dumps(MINIMAL["camera"], indent=1).replace("\n", "\r\n")
    (tmp_path / "camera.json").write_bytes(text.encode(encoding))
    assert load_camera(tmp_path / "camera.json").fx == 1083.1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 10**5, "nested deeper than the limit of 200"),
        ("[]", "empty"),
        ("{}", "not a state"),
        (json.dumps(MINIMAL | {"version": 2}), "version 2"),
        (json.dumps(MINIMAL).replace("1083.1", "NaN"), "camera.fx"),
        (json.dumps([agent_frame() | {"lamp": {}}]), "frame 0: lamp"),
    ],
    ids=range(7),
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        load_state(tmp_path / "bad.json")


def read_and_use(path):
    state = load_state(path)
    for file_format in ("state", "agent", "processed"):
        state.save(path.with_name("again.json"), file_format)
    state.save_csv(path.with_name("again.csv"))
    return state.to_arrays()


@pytest.mark.parametrize(
    ("read", "good"),
    [
        (read_and_use, MINIMAL),
        (read_and_use, [agent_frame()]),
        (read_and_use, agent_records(state_of([("goal", 4, cube())]), processed=True)),
        (load_camera, MINIMAL["camera"]),
    ],
    ids=["ours", "agent", "processed", "camera"],
)
@pytest.mark.filterwarnings("error")
def test_any_damage_is_read_or_refused(tmp_path, monkeypatch, read, good):
    monkeypatch.setattr("os.fsync", lambda _: None)
    rng, text = np.random.default_rng(0), json.dumps(good).encode()
    contents = [json.dumps(spoiled(rng, good)).encode() for _ in range(ROUNDS)]
    contents += [mangled(rng, text, ["\\ud800", "e999", "-", "0"]) for _ in range(ROUNDS)]
    assert count_refusals(read, tmp_path / "state.json", contents) > ROUNDS // 2


def test_json_is_read_whole_up_to_its_limits_and_refused_past_them(tmp_path):
    def nested(depth):
        return json.loads("[" * depth + "1" + "]" * depth)

    state = load_state(written(tmp_path, MINIMAL | {"mine": nested(MAX_JSON_DEPTH - 1)}))
    state.save(tmp_path / "again.json")
    assert load_state(tmp_path / "again.json") == state
    with pytest.raises(InputError, match="limit of 200"):
        load_state(path := written(tmp_path, MINIMAL | {"mine": nested(MAX_JSON_DEPTH)}))
    os.truncate(path, 512 * 2**20 + 1)
    with pytest.raises(InputError, match="limit of 512 MiB"):
        load_state(path)


@pytest.mark.parametrize(
    ("read", "start", "item", "cause"),
    [
        (load_camera, "[", "[0],", "limit of 1 MiB"),
        (load_state, "[", "[0],", "more lists and objects than the limit"),
        (load_state, json.dumps(MINIMAL)[:-1] + ', "warnings": [', "0,", "warnings.0"),
        (read_json, "[", "0,", "limit of 1 MiB"),
    ],
    ids=["camera", "lists", "errors", "settings"],
)
def test_a_file_that_would_fill_the_memory_is_refused(tmp_path, read, start, item, cause):
    (path := tmp_path / "a.json").write_text(start + item * 2_000_000 + "0]" + "}" * ("{" in start))
    tracemalloc.start()
    with pytest.raises(InputError, match=cause):
        read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * path.stat().st_size


def test_a_long_state_still_serves_as_a_camera_file(tmp_path):
    state_of(*[[("agent", 9, cube())]] * 7000).save(path := tmp_path / "a.json")
    assert path.stat().st_size > 2**20
    assert load_camera(path).source == "rig:one_goal"


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    path = written(tmp_path, "old")
    with pytest.raises(OSError, match="full"), atomic_path(path) as pending:
        pending.write_text("half")
        raise OSError("full")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("state.json", '"old"')]


def test_a_real_depth_image_decodes_to_a_room(real):
    assert 0.5 < np.median(decode_depth(read_image(real / "tdw" / "depth_0000.png"))) < 20
