from dataclasses import replace

import numpy as np
import pytest

from derender import Camera, InputError, load_state
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import angle_between
from derender.state.images import write_image
from derender.synth.sampler import Recipe, sample_scene
from derender.video.reader import Video
from tests.builders import SIZE, goal, named, save_video, scene_of, walk, wall


@pytest.fixture
def picture(renderer, tmp_path):
    def take(scene):
        write_image(tmp_path / "a.png", renderer.color(scene, 0, (0, 0, *scene.size)))
        return tmp_path / "a.png"

    return take


def scene_for(name):
    recipe = Recipe(name.removesuffix("_pit"), "flat_pit" if RIGS[name].ground else "none")
    return sample_scene(np.random.default_rng(3), recipe)


@pytest.mark.parametrize(
    "name", ["one_goal", "occluder", "two_goals", "one_goal_pit", "two_goals_pit"]
)
def test_each_rig_is_recognized(derenderer, picture, name):
    assert derenderer(picture(scene_for(name))).camera.source == f"rig:{name}"


@pytest.mark.parametrize("name", ["one_goal", "two_goals"])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("axis", range(1, 6), ids=["y", "z", "pitch", "heading", "roll"])
def test_a_camera_2_degrees_or_20_cm_off_a_rig_is_not_taken_for_it(
    derenderer, picture, name, sign, axis
):
    change = sign * np.eye(6)[axis] * (0.2 if axis < 3 else 2)
    rig, scene = RIGS[name], scene_for(name)
    camera = Camera.from_euler(rig.position + change[:3], rig.euler + change[3:], scene.size)
    assert derenderer(picture(replace(scene, camera=camera))).camera.source == "estimate"


def test_estimate_skips_the_rigs_and_finds_the_pose(derenderer, picture):
    scene = scene_of(walk(), goal(), wall())
    camera = derenderer(picture(scene), camera="estimate").camera
    assert camera.source == "estimate"
    assert angle_between(camera.world_from_camera, scene.camera.world_from_camera) < 1
    assert camera.fx == pytest.approx(scene.camera.fx, rel=0.05)
    assert camera.position[1] == pytest.approx(1.45, abs=0.08)


def test_a_given_camera_is_used_or_refused(derenderer, picture):
    path = picture(scene := scene_of(walk(), goal()))
    moved = scene.camera.model_copy(update={"position": (3, 1.45, 0.69)})
    state = derenderer(path, camera=moved)
    assert state.camera == moved.model_copy(update={"source": "given"})
    assert named(state.frames[0], "agent").center[0] == pytest.approx(2.9, abs=0.02)
    with pytest.raises(InputError, match="cannot fit 420x280"):
        derenderer(path, camera=RIGS["one_goal"].camera((1080, 720)))


def test_a_moving_camera_is_warned_of(derenderer, renderer, tmp_path):
    images = []
    for turn in np.linspace(0, 6, 12):
        camera = Camera.from_euler((1, 1.45, 0.69), (23, -155 + turn, 0), SIZE)
        images.append(renderer.color(scene_of(walk(), goal(), camera=camera), 0, (0, 0, *SIZE)))
    state = derenderer(save_video(tmp_path / "pan.mp4", images, fps=5))
    assert any("camera seems to move" in warning for warning in state.warnings)


@pytest.mark.parametrize(("level", "warning"), [(0, "black"), (120, "no entities")])
@pytest.mark.parametrize("refine", [True, False])
def test_a_video_of_nothing_gives_empty_frames(derenderer, tmp_path, level, warning, refine):
    path = save_video(tmp_path / "a.mp4", np.full((3, 64, 96, 3), level, np.uint8))
    state = derenderer(path, refine=refine)
    assert [frame.entities for frame in state.frames] == [[], [], []]
    assert (warning if refine else "no entities") in state.warnings[0]


@pytest.mark.parametrize("bars", [((20, 20), (0, 0)), ((0, 0), (38, 38))])
def test_black_bars_change_only_the_pixel_coordinates(derenderer, renderer, tmp_path, bars):
    scene = scene_of(walk(), goal(), wall())
    image = np.pad(renderer.color(scene, 0, (0, 0, *SIZE)), (*bars, (0, 0)))
    state = derenderer(save_video(tmp_path / "a.mp4", [image] * 2))
    assert state.camera.source == "rig:one_goal"
    assert (state.camera.cx, state.camera.cy) == (image.shape[1] / 2, image.shape[0] / 2)
    found = named(state.frames[0], "goal")
    assert found.center == pytest.approx(goal().poses[0].center, abs=0.02)
    assert found.box2d[:2] == pytest.approx(state.camera.project(found.box.corners).min(0), abs=0.1)


@pytest.mark.parametrize("seed", range(10))
def test_any_part_of_a_picture_gives_a_state(derenderer, sample, tmp_path, seed):
    rng = np.random.default_rng(seed)
    (frame,) = Video(sample).frames({120})
    image = np.rot90(frame.image[::3, ::3], seed % 4)
    (top, left), (height, width) = rng.integers(0, 120, 2), rng.integers(32, 200, 2)
    write_image(tmp_path / "a.png", np.ascontiguousarray(image[top:, left:][:height, :width]))
    state = derenderer(tmp_path / "a.png")
    assert state.warnings
    state.save(tmp_path / "a.json")
    assert load_state(tmp_path / "a.json") == state


def test_each_video_of_a_run_gets_its_own_camera(run, picture, tmp_path):
    for name in ("one_goal", "two_goals"):
        picture(scene_for(name)).rename(tmp_path / f"{name}.png")
    run("video", tmp_path, "--out", tmp_path / "out")
    states = map(load_state, sorted((tmp_path / "out").iterdir()))
    assert [(state.camera.source, state.camera.cx) for state in states] == [
        ("rig:one_goal", 210),
        ("rig:two_goals", 260),
    ]
