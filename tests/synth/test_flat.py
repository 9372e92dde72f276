from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from derender import InputError
from derender.data.frames import filmed_clips, sample_frames
from derender.state import load_state
from derender.state.labels import AGENT, OCCLUDER
from derender.state.padding import PAD
from derender.synth.dataset import DatasetSpec, generate
from derender.synth.flat.mechanics import bars
from derender.synth.flat.painter import Painter
from derender.synth.flat.sampler import RICH_STORIES, STORIES, sample_flat_scene
from derender.synth.flat.scene import FlatScene
from derender.video.reader import Video

SPEC = DatasetSpec(kind="flat", size="small")


def _scene(index: int, spec: DatasetSpec = SPEC) -> FlatScene:
    scene, _ = spec.scene(index)
    assert isinstance(scene, FlatScene)
    return scene


@pytest.mark.parametrize("index", range(len(STORIES)))
def test_boxes_project_onto_the_drawing(index: int) -> None:
    scene = _scene(index)
    frame = scene.frame_count // 2
    ids, actors = Painter(scene).shoot(frame).ids, {actor.name: actor for actor in scene.actors}
    for body, box in scene.posed(frame):
        corners = scene.camera.project(box.corners)
        apart = np.linalg.norm(corners[:, None] - actors[body.name].corners(frame), axis=2)
        assert apart.min(axis=1).max() < 0.3
        pixels = np.argwhere(ids == scene.numbers[body.name])[:, ::-1] + 0.5
        enter, leave = box.span(scene.camera.position, scene.camera.rays(pixels))
        assert np.count_nonzero(enter > leave) <= 0.02 * len(pixels) + 2
        if body.label == OCCLUDER and corners.min() > 0 and (corners < scene.size).all():
            assert np.allclose(pixels.mean(axis=0), corners.mean(axis=0), atol=0.6)


@pytest.mark.parametrize("index", range(len(STORIES)))
def test_the_conventions_hold_and_something_moves(index: int) -> None:
    scene = _scene(index)
    forward = {"above": (0, -1, 0), "side": (0, 0, 1)}[str(scene.tags["view"])]
    assert np.allclose(scene.camera.world_from_camera[:, 2], forward, atol=1e-6)
    if widths := [body.last.size[0] for body in scene.bodies if body.label == AGENT]:
        assert np.median(widths) == pytest.approx(0.2)
    for body in (body for body in scene.bodies if body.label != OCCLUDER):
        lowest = min(box.center[1] - box.size[1] / 2 for box in body.poses if box)
        assert lowest > -1e-6
        assert lowest < 1e-6 or scene.tags["story"] == "climb"
    assert any(len(set(body.poses)) > 1 for body in scene.bodies)


def test_a_scene_depends_on_its_seed_and_split_alone() -> None:
    def picture(**changes: object) -> bytes:
        return Painter(_scene(2, SPEC.model_copy(update=changes))).shoot(20).color.tobytes()

    assert picture() == picture(frames=3)
    assert len({picture(), picture(seed=1), picture(split="test")}) == 3


def test_samples_resume_and_load_for_training(tmp_path: Path) -> None:
    spec = SPEC.model_copy(update={"frames": 2, "style": "wide"})
    assert all(generate(tmp_path, spec, 2))
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.png")}
    assert all(generate(tmp_path, spec, 3))
    assert all(path.stat().st_mtime_ns == time for path, time in written.items())
    frames = list(sample_frames(filmed_clips(tmp_path, "train"), None, tmp_path))
    assert len(frames) == 6
    for frame in frames:
        entities, masks = frame.instances()
        assert entities == [entity for entity in frame.entities if entity.visible] != []
        for entity, mask in zip(entities, masks, strict=True):
            corners = frame.camera.project(entity.box.corners)
            pixels = np.argwhere(mask)[:, ::-1] + 0.5
            assert (pixels > corners.min(axis=0) - 0.5).all()
            assert (pixels < corners.max(axis=0) + 0.5).all()


def test_a_video_has_the_states_that_no_video_writes(tmp_path: Path) -> None:
    for name, video in (("video", True), ("states", False)):
        spec = SPEC.model_copy(update={"images": False, "video": video})
        assert all(generate(tmp_path / name, spec, 1))
    (clip,) = filmed_clips(tmp_path / "video")
    (bare,) = (tmp_path / "states").rglob(clip.state_path.name)
    assert bare.read_bytes() == clip.state_path.read_bytes()
    assert Video(clip.video_path).expected_frames == len(load_state(bare).frames) + 3 * PAD


def test_billiard_balls_keep_their_energy_and_stay_out_of_walls() -> None:
    scenes = [_scene(index, SPEC.model_copy(update={"split": "test"})) for index in range(52, 72)]
    tables = [scene for scene in scenes if scene.tags["story"] == "billiards"]
    assert len(tables) > 2
    for scene in tables:
        balls = [actor for actor in scene.actors if actor.label < AGENT]
        walls = [actor.rectangle(0) for actor in scene.actors if actor.label > AGENT]
        energy = sum((np.diff(ball.track[:, :2], axis=0) ** 2).sum(axis=1) for ball in balls)
        assert np.median(energy[-40:]) == pytest.approx(np.median(energy[1:40]), rel=0.02)
        assert not any(wall.holds(ball.track[1:, :2]).any() for wall in walls for ball in balls)


def test_art_becomes_things_and_a_folder_without_any_is_refused(tmp_path: Path) -> None:
    (empty := tmp_path / "empty").mkdir()
    picture = Image.new("RGBA", (40, 40))
    ImageDraw.Draw(picture).ellipse((0, 0, 39, 39), (12, 200, 99))
    picture.save(tmp_path / "disc.png")
    rich = range(len(STORIES), len(STORIES) + len(RICH_STORIES))
    scenes = [_scene(index, SPEC.model_copy(update={"art": (tmp_path,)})) for index in rich]
    assert (12, 200, 99) in {body.color for scene in scenes for body in scene.bodies}
    with pytest.raises(InputError, match="holds no PNG"):
        [_scene(index, SPEC.model_copy(update={"art": (empty,)})) for index in rich]


def test_bars_with_no_ground_stand_on_the_pictures_lower_edge():
    index = [story for story, _ in RICH_STORIES].index(bars)
    scenes = [
        sample_flat_scene(np.random.default_rng(seed), False, index, True) for seed in range(12)
    ]
    lowest = [scene.camera.project(np.array([0.0, 0, 0]))[1] / scene.size[1] for scene in scenes]
    assert {scene.tags["view"] for scene in scenes} == {"side"}
    assert min(lowest) < 0.95 < max(lowest)
