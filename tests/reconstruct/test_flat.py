"""Flat animations, checked against how they were drawn."""

import cv2
import numpy as np
import pytest
from matplotlib import cbook
from PIL import Image

from derender import InputError
from derender.geometry.flat import Plane, Rectangle
from derender.state.labels import AGENT, OBSTACLE
from derender.synth.dataset import DatasetSpec
from tests import drawn
from tests.builders import codes, named, save_video


@pytest.fixture
def see(derenderer, tmp_path):
    def derender(images, **options):
        return derenderer(save_video(tmp_path / "a.mp4", list(images)), **options)

    return derender


def things_of(frame):
    return [entity for entity in frame.entities if entity.label <= AGENT]


def wall_pixels(state, frame):
    masks, entities = state.masks(frame), state.frames[frame].entities
    return np.any([masks[each.id] for each in entities if each.label == OBSTACLE], axis=0)


def test_a_house_in_black_and_white_has_its_walls_its_door_and_its_turning_agent(see):
    state = see(images := list(drawn.house()))
    assert (state.world, state.quality.verdict, len(state.scenes)) == ("above", "good", 1)
    assert [entity.category for entity in things_of(state.frames[0])] == ["agent", "goal"]
    for frame, turn in ((0, 0), (69, -90)):
        agent = named(state.frames[frame], "agent")
        corners = drawn.ring(drawn.HOUSE_PATH[frame], 20, 3, turn)
        assert agent.box2d == pytest.approx([*corners.min(0), *corners.max(0)], abs=1.5)
        assert agent.heading == pytest.approx(turn, abs=6)
        inked = images[frame][..., 0] < 128
        walls = inked & ~np.any([state.masks(frame)[e.id] for e in things_of(state.frames[0])], 0)
        found = wall_pixels(state, frame)
        assert (walls & found).sum() / (walls | found).sum() > 0.7
    assert wall_pixels(state, 0)[140, 198] and not wall_pixels(state, 69)[140, 198]
    assert named(state.frames[0], "agent").size[0] == pytest.approx(0.2, abs=0.01)


def test_like_discs_keep_their_courses_through_each_other(see):
    state = see(drawn.crossing())
    assert (state.world, len(state.ids)) == ("above", 4)
    for path in drawn.CROSSING:
        places = [state.camera.project([e.center for e in f.entities]) for f in state.frames]
        own = state.frames[0].entities[np.linalg.norm(places[0] - path[0], axis=1).argmin()].id
        for frame in (20, 40, 59):
            found = state.camera.project(named(state.frames[frame], own).center)
            assert found == pytest.approx(path[frame], abs=1.5)


def test_two_squares_on_a_line_are_objects_seen_from_above(see):
    state = see(drawn.launch())
    assert state.world == "above"
    assert [(e.category, e.shape) for e in state.frames[25].entities] == [("goal", "cube")] * 2


def test_a_jump_is_seen_from_the_side(see):
    state = see(drawn.jump())
    assert (state.world, sorted(state.ids)) == ("side", ["agent", "barrier", "goal"])
    agents = [named(frame, "agent") for frame in state.frames]
    assert (agents[0].support, agents[35].support) == ("floor", "air")
    metres = 0.2 / 30
    assert agents[35].center[1] == pytest.approx((15 + 100) * metres, rel=0.05)
    assert named(state.frames[0], "barrier").size[:2] == pytest.approx(
        [16 * metres, 60 * metres], abs=0.025
    )
    assert not any("depth" in each or "camera" in each for each in state.warnings)


def test_steps_from_cell_to_cell_are_one_scene_and_the_grid_is_no_wall(see):
    state = see(drawn.grid_world(), fps=2)
    assert (state.world, state.quality.verdict, len(state.scenes)) == ("above", "good", 1)
    assert sorted(state.ids) == ["agent", "barrier_1", "barrier_2", "goal"]
    for frame, cell in zip(state.frames, drawn.STEPS, strict=True):
        place = state.camera.project(named(frame, "agent").center)
        assert place == pytest.approx(25 + 50 * np.array(cell), abs=1.5)
    star = drawn.fill(drawn.paper(), drawn.ring((275, 125), 20, 10, inner=0.45), drawn.BLACK)
    true, found = star[..., 0] < 128, state.masks(0)["goal"]
    assert (true & found).sum() / (true | found).sum() > 0.8


def test_hints_name_and_ignore_flat_things(see):
    things = [{"at": [50, 150], "name": "pusher", "role": "agent"}]
    hints = {"version": 1, "videos": {"*": {"things": things, "ignore": [[0, 0, 400, 40]]}}}
    images = [drawn.fill(each, drawn.ring((200, 20), 12), drawn.BLACK) for each in drawn.launch()]
    state = see(images, hints=hints)
    assert [(e.id, e.category) for e in state.frames[-1].entities] == [
        ("pusher", "agent"),
        ("goal_2", "goal"),
    ]


def test_flat_videos_share_a_scale_and_take_no_camera(derenderer):
    lone = [
        drawn.fill(drawn.paper(), drawn.ring((40 + 8 * n, 99), 30), drawn.BLACK) for n in range(30)
    ]
    first, second = derenderer.together([list(drawn.launch()), lone], fps=25)
    assert first.camera == second.camera
    assert second.frames[0].entities[0].size[0] == pytest.approx(
        2 * first.frames[0].entities[0].size[0], rel=0.1
    )
    with pytest.raises(InputError, match="convention"):
        derenderer(lone, world="side", camera={"fx": 500})


def test_a_slide_or_a_film_of_a_person_has_no_entities(see):
    photo = np.array(Image.open(cbook.get_sample_data("grace_hopper.jpg")).resize((256, 300)))
    rows, columns = np.indices(photo.shape[:2], np.float32)
    nods = (np.sin(n / 5) * 4 * np.exp(-(((rows - 110) / 70) ** 2)) for n in range(45))
    film = [cv2.remap(photo, columns + nod.astype("f4"), rows, cv2.INTER_LINEAR) for nod in nods]
    for images in (drawn.slide(), film):
        state = see(images)
        assert (state.ids, codes(state)) == ([], {"no_stimulus"})
    assert see(drawn.slide(), world="above").ids


@pytest.mark.parametrize("floor", [None, 60.0, 250.0])
def test_a_rectangles_box_projects_onto_it(floor):
    plane, rng = Plane(drawn.SIZE, 0.006, floor), np.random.default_rng(0)
    for values in rng.uniform((0, 0, 5, 5, -180), (400, 300, 80, 80, 180), (20, 5)):
        corners = plane.camera.project(plane.box(rectangle := Rectangle(*values)).corners)
        assert np.linalg.norm(corners[:, None] - rectangle.corners, axis=2).min(axis=1).max() < 0.4


def test_what_comes_slowly_into_sight_is_one_thing(see):
    state = see(drawn.emerging())
    boxes = sorted(entity.box2d for entity in state.frames[-1].entities)
    assert np.allclose(boxes, [(168, 118, 232, 182), (290, 40, 350, 100)], atol=1.5)


@pytest.mark.parametrize("number", [7, 26])
def test_a_screen_that_faces_the_camera_is_not_flat(derenderer, renderer, tmp_path, number):
    scene = DatasetSpec(split="test", kind="physics-trials", size="small").trial(number)["expected"]
    frames = np.linspace(0, scene.frame_count - 1, 3).astype(int)
    images = (renderer.color(scene, frame, (0, 0, *scene.size)).copy() for frame in frames)
    assert derenderer(save_video(tmp_path / "a.mp4", images)).world == "generic"


def test_a_maze_in_perspective_is_not_flat_though_it_has_little_shade(see, renderer):
    scene = DatasetSpec(split="validation", kind="lab", seed=1, size="small").scene(13)[0]
    frames = np.linspace(0, scene.frame_count - 1, 3).astype(int)
    assert (
        see(renderer.color(scene, n, (0, 0, *scene.size)).copy() for n in frames).world == "generic"
    )


@pytest.mark.parametrize(
    ("odds", "world", "is_guess"), [(1, "auto", True), (6, "auto", False), (1, "above", False)]
)
def test_a_guess_of_flatness_is_a_finding(see, monkeypatch, odds, world, is_guess):
    monkeypatch.setattr("derender.pipeline.watching.flat_odds", lambda *_: odds)
    images = [
        cv2.circle(np.full((120, 160, 3), 255, np.uint8), (30 + 4 * n, 60), 10, (200, 0, 0), -1)
        for n in range(20)
    ]
    assert ("uncertain_world" in codes(see(images, world=world))) == is_guess


def test_sharp_corners_and_thin_strokes_are_kept_between_keyframes(see):
    places, images = drawn.along(40, (0, 60, 80), (39, 330, 80)), []
    for place in places:
        image = drawn.fill(drawn.paper(), drawn.ring(place, 28, 10, inner=0.4), (200, 30, 30))
        drawn.fill(image, drawn.ring(place + (0, 130), 20), drawn.BLACK)
        images.append(drawn.fill(image, drawn.ring(place + (0, 130), 18), drawn.WHITE))
    for frame, place in zip(see(images).frames, places, strict=True):
        shapes = drawn.ring(place, 28, 10, inner=0.4), drawn.ring(place + (0, 130), 20)
        boxes = sorted((each.box2d for each in frame.entities), key=lambda box: box[1])
        truth = [[*each.min(axis=0), *each.max(axis=0)] for each in shapes]
        assert np.array(boxes) == pytest.approx(np.array(truth), abs=2.5)
