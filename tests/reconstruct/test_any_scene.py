"""Casts, rooms and cameras that AGENT does not have, checked against the scenes that made them."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from derender import Box, Camera, InputError, box_iou, load_camera, load_state
from derender.evaluation.alignment import aligned_figures, score_aligned
from derender.geometry.distortion import Distortion
from derender.geometry.rotation import matrix_from_euler
from derender.state.labels import GOAL_COLORS
from derender.synth.filming import film
from derender.synth.motion import Step, tip
from derender.synth.scene import Body, Surface
from derender.synth.truth import state_of, true_entities
from tests.builders import (
    LANE,
    SIZE,
    centers,
    cube,
    goal,
    named,
    save_video,
    scene_of,
    shoot,
    walk,
    wall,
)

CAMERA = Camera.from_euler((0.3, 1.7, 0.4), (29, 192, 0), SIZE, 520).window(35, -12)
GREY = (150, 150, 155)


def in_a_lab(*bodies, camera=CAMERA, pattern="chequer"):
    scene = scene_of(*bodies, camera=camera)
    floor = Surface(pattern, (170, 165, 150), 0.5 * (pattern == "chequer"), 0.9, 0, (110, 110, 105))
    return replace(scene, look=replace(scene.look, floor=floor))


def gliding(name, label, color, start, stop, frames=60, shape="sphere"):
    places = np.linspace(start, stop, frames)
    return Body(name, label, shape, color, [cube(x, z=z) for x, z in places])


def images_of(renderer, scene):
    return [shot.color.copy() for shot in film(renderer, scene)]


@pytest.fixture
def see(derenderer, renderer, tmp_path):
    def derender(scene, **options):
        return derenderer(shoot(tmp_path / "a.mp4", renderer, scene), **options)

    return derender


def figures(state, scene):
    return aligned_figures([score_aligned(state, state_of(scene, true_entities(scene)))])


def follows(state, body):
    """The id of the entity that starts where a body does, and its largest error."""
    true = np.array([body.pose(frame.index).center for frame in state.frames])
    first = min(state.frames[0].entities, key=lambda e: np.linalg.norm(e.center - true[0]))
    return first.id, np.linalg.norm(centers(state, first.id) - true, axis=1).max()


def test_a_cropped_view_of_a_turned_grey_wall_needs_no_options(see):
    turned = Box((-0.7, 0.2, -2.9), (0.12, 0.4, 0.9), matrix_from_euler(0, 35))
    route = Step(0.1, -2.0), Step(-0.9, -2.1)
    scene = in_a_lab(walk(*route, shape="sphere"), goal(), replace(wall([turned]), color=GREY))
    state = see(scene)
    assert (state.world, state.camera.source) == ("generic", "estimate")
    assert (state.camera.cx, state.camera.cy) == pytest.approx((CAMERA.cx, CAMERA.cy), abs=15)
    found = figures(state, scene)
    assert (found["found"], found["role"]) == (1, 1)
    assert found["extra"] < 0.05
    assert found["iou"] > 0.75


def test_two_agents_of_one_colour_keep_their_ids_as_they_cross(see):
    first = walk(Step(-0.9, LANE))
    back = [pose.moved((0, 0, 0.32)) for pose in first.poses[::-1]]
    second = replace(first, name="other", poses=back)
    state = see(scene_of(first, second, goal()))
    assert state.ids == ["agent_1", "agent_2", "goal"]
    (one, error), (other, other_error) = follows(state, first), follows(state, second)
    assert one != other
    assert max(error, other_error) < 0.1


def test_things_that_only_roll_by_are_no_agents(see):
    ball = gliding("ball", 3, (255, 87, 34), (0.6, -2.2), (-1.4, -2.2))
    block = gliding("block", 7, (0, 188, 212), (-1.5, -3.1), (0.4, -3.1), shape="cube")
    state = see(in_a_lab(ball, block), camera=CAMERA)
    assert sorted(entity.label for entity in state.frames[30].entities) == [3, 7]
    assert max(follows(state, body)[1] for body in (ball, block)) < 0.05
    assert state.warnings == []


def test_twenty_things_move_at_once(see):
    camera, bodies = Camera.from_euler((0, 3.4, 0.8), (42, 180, 0), SIZE, 470), []
    for number in range(20):
        (row, column), code = divmod(number, 5), number % 8
        x, z, color = -1.3 + 0.62 * column, -2 - 0.55 * row, tuple(GOAL_COLORS[code].tolist())
        stop, shape = (x + 0.3 * (-1) ** row, z), ("sphere", "cube", "cylinder")[number % 3]
        bodies.append(gliding(f"thing_{number}", code + 1, color, (x, z), stop, 20, shape))
    state = see(in_a_lab(*bodies, camera=camera), camera=camera)
    ids, errors = zip(*(follows(state, body) for body in bodies), strict=True)
    assert len(state.ids) == len(set(ids)) == 20
    assert max(errors) < 0.1


def test_a_low_maze_is_read_as_walls_of_one_height(see):
    camera = Camera.from_euler((2.2, 2.9, -0.5), (42, 222, 0), SIZE, 430)
    bounds = [
        (-1.3, -4.2, 1.2, -4),
        (-1.3, -2, 1.2, -1.8),
        (-1.3, -4, -1.1, -2),
        (1, -4, 1.2, -2),
        (-0.5, -3.3, 0, -2.8),
    ]
    boxes = [Box.between((x0, 0, z0), (x1, 0.12, z1)) for x0, z0, x1, z1 in bounds]
    walls = [Body(f"wall_{n}", 10, "cube", (70, 50, 170), [box]) for n, box in enumerate(boxes)]
    (frame, *_) = see(in_a_lab(goal(0.5, -2.5), *walls, camera=camera), camera=camera).frames
    found = [entity.box for entity in frame.entities if entity.label == 10]
    assert len(found) == len(boxes)
    assert min(max(box_iou(own, box) for own in found) for box in boxes) > 0.6


def test_what_does_not_come_back_from_behind_a_screen_is_gone(see):
    board = Box((-0.4, 0.3, -2.1), (0.9, 0.6, 0.03))
    fall = [tip(board, np.eye(3)[2], lean, 1) for lean in np.linspace(0, 85, 25)]
    screen = Body("screen", 11, "cube", (40, 150, 160), [board] * 45 + fall + fall[-1:] * 8)
    ball = gliding("ball", 3, (255, 87, 34), (0.7, -2.5), (-0.5, -2.5), 32)
    state = see(in_a_lab(replace(ball, poses=[*ball.poses, None]), screen), camera=CAMERA)
    assert [bool(named(state.frames[n], "goal")) for n in (5, 38, -1)] == [True, True, False]
    assert not named(state.frames[38], "goal").visible
    assert follows(state, screen)[1] < 0.04
    assert named(state.frames[-1], "occluder").box.world_from_box[1, 1] < 0.2


def test_a_wall_that_lifts_is_followed_up(see):
    low = Box((-0.5, 0.15, -2.6), (0.15, 0.3, 1.0))
    poses = [low] * 30 + [low.moved((0, 0.02 * n, 0)) for n in range(20)]
    lifted = replace(wall(poses), color=(60, 70, 190))
    assert follows(see(in_a_lab(goal(), lifted), camera=CAMERA), lifted)[1] < 0.04


def test_a_given_camera_gives_true_metres_whatever_the_sizes(see):
    def tripled(body):
        return replace(
            body, poses=[Box(3 * b.center, 3 * b.size, b.world_from_box) for b in body.poses]
        )

    high = CAMERA.model_copy(update={"position": (0.9, 5.1, 5.0)})
    bodies = [
        tripled(walk(Step(0.3, LANE), Step(0.3, LANE + 0.4))),
        tripled(goal(-0.8)),
        replace(tripled(wall()), color=GREY),
    ]
    bodies = [replace(b, poses=[pose.moved((0, 0, 3.8)) for pose in b.poses]) for b in bodies]
    scene = in_a_lab(*bodies, camera=high)
    room = replace(scene.look.room, back=8, reach=8)
    state = see(replace(scene, look=replace(scene.look, room=room)), camera=high)
    assert sorted(state.ids) == ["agent", "barrier", "goal"]
    assert all(box_iou(named(state.frames[-1], b.name).box, b.last) > 0.7 for b in bodies)


@pytest.mark.parametrize(("side", "lift"), [(0.2, 1.35), (0.5, 1.35), (0.45, 0)])
def test_agents_cast_of_any_size_invents_no_pit_under_a_high_camera(see, side, lift):
    camera = Camera.from_euler((1, 1.45 + lift, 0.69), (23.06 + 12 * lift, -154.898, 0), SIZE)
    agent = replace(
        walk(), poses=[cube(0.5 - 0.03 * max(n - 5, 0), side / 2, LANE, side) for n in range(20)]
    )
    target = replace(goal(), poses=[cube(-1.2, side / 2, LANE, side)])
    state = see(scene_of(agent, target, camera=camera), camera=camera)
    assert state.ids == ["agent", "goal"]
    assert all(box_iou(named(state.frames[-1], b.name).box, b.last) > 0.7 for b in (agent, target))


def test_black_frames_divide_scenes_which_share_a_camera_if_they_can(
    derenderer, renderer, tmp_path
):
    black = [np.zeros((*SIZE[::-1], 3), np.uint8)]
    here, there = (
        images_of(renderer, scene_of(walk(Step(0.6, LANE)), goal(x))) for x in (-1.3, -0.5)
    )
    other = images_of(renderer, scene_of(walk(Step(0.6, LANE)), goal(), rig="two_goals"))
    state = derenderer(save_video(tmp_path / "a.mp4", here + black + there + black + other))
    count = len(here)
    assert [(s.start, s.stop) for s in state.scenes] == [
        (n * (count + 1), n * (count + 1) + count) for n in range(3)
    ]
    assert state.frames[count].entities == []
    places = [named(state.frames[scene.start], "goal").center[0] for scene in state.scenes]
    assert places == pytest.approx([-1.3, -0.5, goal().last.center[0]], abs=0.03)
    assert [s.camera and s.camera.source for s in state.scenes] == [None, None, "rig:two_goals"]
    assert state.camera_at(state.scenes[2].start).source == "rig:two_goals"
    state.save(tmp_path / "a.json")
    assert load_state(tmp_path / "a.json") == state


@pytest.mark.parametrize(
    "fields", [("fx",), ("cx", "cy"), ("position", "rotation"), ("position", "fy")]
)
def test_what_is_given_of_a_camera_is_kept(derenderer, renderer, tmp_path, fields):
    scene = in_a_lab(walk(wait=3), goal(), replace(wall(), color=GREY))
    (tmp_path / "c.json").write_text(CAMERA.model_dump_json(include=set(fields)))
    state = derenderer(
        shoot(tmp_path / "a.mp4", renderer, scene), camera=load_camera(tmp_path / "c.json")
    )
    assert all(getattr(state.camera, field) == getattr(CAMERA, field) for field in fields)
    assert state.camera.fx == pytest.approx(CAMERA.fx, rel=0.06)
    assert figures(state, scene)["iou"] > 0.7


def test_a_focal_length_that_is_a_rigs_is_kept_with_the_rig(see):
    state = see(scene_of(walk(wait=3), goal()), camera={"fx": 421.2})
    assert (state.camera.source, state.camera.fx) == ("rig:one_goal", 421.2)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "none of"),
        ({"distortion": [0.1]}, "give fx too"),
        ({"fx": -1}, "fx"),
        ({"fov": 50}, "fov"),
    ],
)
def test_a_camera_that_says_nothing_usable_is_refused(tmp_path, fields, cause):
    (tmp_path / "c.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=cause):
        load_camera(tmp_path / "c.json")


@pytest.mark.parametrize("given", [True, False])
def test_lens_distortion_is_given_or_measured(derenderer, renderer, tmp_path, given):
    scene = scene_of(walk(wait=3), goal(), wall())
    camera = scene.camera.model_copy(update={"distortion": (-0.2,)})
    lens = Distortion(camera.distortion, (camera.fx, camera.fy), (camera.cx, camera.cy))
    x, y = np.moveaxis(
        lens.straighten(np.dstack(np.meshgrid(*map(np.arange, SIZE))) + 0.5) - 0.5, -1, 0
    )
    images = [
        cv2.remap(i, np.float32(x), np.float32(y), cv2.INTER_CUBIC)
        for i in images_of(renderer, scene)
    ]
    state = derenderer(save_video(tmp_path / "a.mp4", images), camera=camera if given else "auto")
    assert state.camera.distortion[0] == pytest.approx(-0.2, abs=0.03)
    found = named(state.frames[0], "goal")
    assert found.center == pytest.approx(goal().last.center, abs=0.03)
    assert state.camera.project(found.center) == pytest.approx(
        camera.project(goal().last.center), abs=1
    )


def test_the_world_can_be_chosen_and_decisions_shown(run, renderer, tmp_path):
    path = shoot(tmp_path / "a.mp4", renderer, scene_of(walk(wait=3), goal(), wall()))
    told = run("video", path, "--out", tmp_path, "--verbose").stderr
    assert "rig one_goal" in told and "is an agent" in told
    assert load_state(tmp_path / "a.json").world == "agent"
    assert "is an agent" not in run("video", path, "--out", tmp_path, "--world", "generic").stderr
    state = load_state(tmp_path / "a.json")
    assert state.world == "generic"
    assert box_iou(named(state.frames[0], "barrier").box, wall().last) > 0.9
