import json
import subprocess
import sys

import numpy as np
import pytest

from derender import Box, Camera, load_state
from derender.evaluation.alignment import FIGURES, Similarity, aligned_figures, score_aligned
from derender.geometry.rotation import as_tuple, matrix_from_euler, quaternion_from_matrix
from tests.builders import WALL, cube, state_of

ROWS = [("agent", 9, cube(0.8)), ("goal", 3, cube(-1.2)), ("wall", 10, WALL)]


def elsewhere(state, similarity, spoil=lambda entity: entity.box):
    """The same pictures, in another frame and scale."""
    own = similarity.carry(Box(state.camera.position, np.ones(3), state.camera.world_from_camera))
    pose = {
        "position": as_tuple(own.center),
        "rotation": as_tuple(quaternion_from_matrix(own.world_from_box)),
    }
    camera = Camera(**state.camera.model_dump() | pose)
    frames = [
        [(e.id, e.label, similarity.carry(spoil(e)), e.visible) for e in frame.entities]
        for frame in state.frames
    ]
    return state_of(*frames, camera=camera).model_copy(update={"video": state.video})


def figures(state, truth):
    return aligned_figures([score_aligned(state, truth)])


@pytest.mark.parametrize("seed", range(6))
def test_any_frame_and_scale_is_undone(seed):
    rng, truth = np.random.default_rng(seed), state_of(ROWS)
    moved = Similarity(rng.uniform(-180, 180), np.exp(rng.uniform(-2, 2)), rng.normal(0, 5, 3))
    score = score_aligned(elsewhere(truth, moved), truth)
    assert score.ious == pytest.approx([1, 1, 1], abs=0.005)
    assert score.similarity.scale * moved.scale == pytest.approx(1, abs=1e-3)


def test_misses_roles_and_extras_are_counted():
    truth = state_of(ROWS)
    state = state_of([("a", 1, cube(0.8)), ("b", 11, WALL), ("c", 10, cube(1, z=-5))])
    wanted = {"count": 3, "found": 2 / 3, "role": 1 / 3, "iou": 2 / 3, "error": 0, "extra": 1 / 3}
    assert figures(state, truth) == pytest.approx(wanted | {"same": 2 / 3}, abs=1e-3)
    assert figures(state, truth.model_copy(update={"partial": True}))["extra"] == 0
    assert figures(None, truth) == dict.fromkeys(FIGURES, 0) | {"count": 3, "error": None}
    assert figures(state, state_of([]))["iou"] is None


def test_the_command_compares_two_runs(run, tmp_path):
    first = state_of(ROWS)
    for name in ("a.json", "b.json"):
        first.save(tmp_path / "first" / name)
    elsewhere(first, Similarity(70, 2, np.ones(3))).save(tmp_path / "second" / "a.json")
    line = "evaluate", tmp_path / "second", tmp_path / "first", "--align"
    summary = json.loads(run(*line, "--json", status=1).stdout)
    assert (summary["found"], summary["videos"]["b.json"]["found"]) == (0.5, 0)
    alignment = summary["videos"]["a.json"]["alignment"]
    assert (alignment["turn"], alignment["scale"]) == pytest.approx((-70, 0.5), abs=0.01)
    assert "| all " in run(*line, status=1).stdout


@pytest.mark.parametrize("name", ["infants/efficient", "maze/expected", "physics/several"])
def test_the_figures_are_the_reference_scorers(real, tmp_path, name):
    if not (reference := real.parent / "score_footage.py").exists():
        pytest.skip("the reference scorer is not beside the footage")
    rng, truth = np.random.default_rng(0), load_state(path := real / f"{name}.truth.json")

    def spoil(entity):
        box, far = entity.box, 6 if rng.random() < 0.15 else 0.08
        center = box.center + rng.normal(0, far * box.size.min(), 3)
        axes = matrix_from_euler(0, rng.normal(0, 5)) @ box.world_from_box
        return Box(center, box.size * rng.uniform(0.85, 1.15, 3), axes)

    state = elsewhere(truth, Similarity(140, 0.4, np.array([1, 0, 2])), spoil)
    state = state.with_entities(
        [e.model_copy(update={"label": 2}) if rng.random() < 0.2 else e for e in frame.entities]
        for frame in state.frames
    )
    state.save(tmp_path / "a.json")
    wanted = json.loads(
        subprocess.check_output([sys.executable, reference, tmp_path / "a.json", path])
    )
    ours = figures(state, truth)
    assert 0 < wanted["iou"] < wanted["found"] < 1
    assert {key: ours[key] for key in wanted} == pytest.approx(wanted, abs=0.001)
