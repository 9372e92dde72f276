import numpy as np
import pytest
from rerun.chunk import RrdReader
from scipy.spatial.transform import Rotation

from derender import Box, load_state
from derender.geometry.box import UNIT_CORNERS
from derender.geometry.rotation import matrix_from_euler
from derender.viz.recording import save_recording
from tests.builders import CLIP, state_of


def logged(path):
    """The rows of each (entity, component)."""
    columns = {}
    for chunk in RrdReader(path).stream():
        batch = chunk.to_record_batch()
        for name in (name for name in batch.schema.names if ":" in name):
            columns.setdefault((chunk.entity_path, name), []).extend(batch[name].to_pylist())
    return columns


def test_a_recording_has_the_video_the_boxes_the_paths_and_the_truth(run, dataset, tmp_path):
    clip = dataset / CLIP
    run("view", clip / "scene_c.mp4", "--truth", clip, "--save", tmp_path / "a.rrd")
    columns = logged(tmp_path / "a.rrd")
    assert len(columns["/world/camera/video", "EncodedImage:blob"]) == len(load_state(clip).frames)
    for name in ("state", "truth"):
        assert columns[f"/world/{name}/boxes", "Boxes3D:labels"][0] == [
            "agent",
            "goal [3]",
            "barrier",
        ]
        ((path,),) = columns[f"/world/{name}/paths/agent", "LineStrips3D:strips"]
        assert [*path[0], *path[-1]] == pytest.approx([0.9, 0.1, 2.41, 0.45, 0.1, 2.41], abs=0.02)


def test_reruns_camera_sees_a_box_where_ours_does(tmp_path):
    box = Box((0.3, 0.4, -2.5), (0.1, 0.8, 1.5), matrix_from_euler(10, 40, 25))
    save_recording(tmp_path / "a.rrd", state := state_of([("a", 10, box)]), (), None)
    first = {name: np.array(rows[0][0]) for (_, name), rows in logged(tmp_path / "a.rrd").items()}
    corners = UNIT_CORNERS * (1, 1, -1) * 2 * first["Boxes3D:half_sizes"]
    corners = (
        Rotation.from_quat(first["Boxes3D:quaternions"]).apply(corners) + first["Boxes3D:centers"]
    )
    turn = Rotation.from_quat(first["Transform3D:quaternion"]).inv()
    seen = turn.apply(corners - first["Transform3D:translation"])
    pixels = seen @ first["Pinhole:image_from_camera"].reshape(3, 3)  # Stored by columns.
    assert pixels[:, :2] / pixels[:, 2:] == pytest.approx(
        state.camera.project(box.corners), abs=0.02
    )


def test_a_video_of_another_length_is_refused(run, dataset, sample, tmp_path):
    result = run("view", dataset / CLIP, "--video", sample, "--save", tmp_path / "a.rrd", status=1)
    assert "ramp.mp4: 195 frames, but the state has" in result.stderr
    assert not list(tmp_path.iterdir())
