"""Whole videos through the shipped weights, checked against the scenes that made them."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.recode import FORMS
from derender import Box, Camera, box_iou
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import matrix_from_euler
from derender.geometry.structures import door_boxes, occluder_box, slope_box
from derender.state.images import write_image
from derender.state.layout import Clip
from derender.synth.clips import write_clip
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import film
from derender.synth.motion import Step, drop
from derender.synth.sampler import Recipe, sample_scene
from derender.synth.scene import Body
from tests.builders import LANE, SIZE, WALL, centers, cube, goal, named, scene_of, shoot, walk, wall


@pytest.fixture
def see(derenderer, renderer, tmp_path):
    def derender(*bodies, **options):
        return derenderer(shoot(tmp_path / "a.mp4", renderer, scene_of(*bodies, **options)))

    return derender


def errors(state, body):
    true = [body.pose(frame.index).center for frame in state.frames]
    return np.linalg.norm(centers(state, body.name) - true, axis=1)


def test_a_jump_over_nothing_survives(see):
    agent = walk(Step(0.4, LANE), Step(-0.6, LANE - 0.3, 0.6), Step(-1, LANE - 0.3))
    state = see(agent, goal())
    assert {entity.id for frame in state.frames for entity in frame.entities} == {"agent", "goal"}
    assert errors(state, agent).max() < 0.05
    apex = named(state.frames[centers(state)[:, 1].argmax()], "agent")
    assert apex.support == "air"
    walking = named(state.frames[10], "agent")
    assert walking.velocity == pytest.approx((-1.95, 0, 0), abs=0.2)
    assert walking.heading == pytest.approx(-90, abs=10)
    assert state.warnings == []


def test_a_pass_through_a_wall_survives(see):
    agent = walk(Step(-1, LANE), shape="sphere")
    state = see(agent, goal(), wall())
    path = centers(state)
    assert (np.abs(path - WALL.center) < WALL.size / 2).all(axis=1).sum() >= 3
    assert path[:, 1].max() < 0.15
    assert box_iou(named(state.frames[0], "barrier").box, WALL) > 0.9


def test_a_dropping_wall_is_absent_before_and_followed_down(see):
    falling = wall(drop(WALL, 1.9), start=12)
    state = see(walk(wait=50), goal(), falling)
    assert not any(named(frame, "barrier") for frame in state.frames[:12])
    for frame in state.frames[23:]:
        true = falling.pose(frame.index).center
        assert named(frame, "barrier").center == pytest.approx(true, abs=0.04)


@pytest.mark.parametrize("start", [9, 33])
def test_a_goal_that_appears_is_caught_in_its_frame(see, start):
    state = see(walk(Step(0.2, LANE), speed=0.015), goal(start=start))
    assert [bool(named(f, "goal")) for f in state.frames] == [
        f.index >= start for f in state.frames
    ]


def test_what_an_occluder_hides_is_there_all_along(see):
    camera, hidden = RIGS["occluder"].camera(SIZE), Box.between((-0.2, 0, -2.8), (-0.1, 0.3, -2))
    heading = camera.euler[1]
    foot = (camera.position + matrix_from_euler(0, heading)[:, 2]) * (1, 0, 1)
    agent = walk(Step(0.3, LANE), Step(0.2, -1.8), Step(-0.5, -1.8), Step(-1.1, LANE))
    leans = 90 * np.linspace(0, 1, 20) ** 2.5
    fall = [occluder_box(foot, 0.3, 1.2, heading + 180, lean) for lean in leans]
    poses = fall[:1] * len(agent.poses) + fall + fall[-1:] * 8
    board = Body("occluder", 11, "cube", (132, 131, 74), poses)
    state = see(agent, goal(), wall([hidden]), board, rig="occluder")
    first, last = (named(state.frames[i], "barrier") for i in (0, -1))
    assert (first.visible, last.visible) == (False, True)
    assert box_iou(first.box, hidden) > 0.8
    assert sum(not named(frame, "agent").visible for frame in state.frames) > 5
    assert errors(state, agent).max() < 0.4
    assert box_iou(named(state.frames[0], "occluder").box, fall[0]) > 0.5
    assert errors(state, board)[: len(agent.poses) + 10].max() < 0.05
    assert not named(state.frames[-1], "occluder").visible


def test_a_doorway_is_open(see):
    pieces = door_boxes(Box.between((-0.2, 0, -3.5), (-0.08, 0.7, -1.5)), (-2.75, -2.1), 0.5)
    state = see(walk(Step(0.6, LANE)), goal(), *(wall([piece]) for piece in pieces))
    for number, piece in enumerate(pieces, 1):
        assert box_iou(named(state.frames[0], f"barrier_with_door_{number}").box, piece) > 0.8


def test_a_goal_that_is_pushed_keeps_its_id(see):
    poses = [cube(-1.3 - 0.04 * np.clip(i - 30, 0, 10), z=LANE) for i in range(75)]
    pushed = replace(goal(), poses=poses)
    state = see(walk(Step(0.2, LANE)), pushed)
    assert {entity.id for frame in state.frames for entity in frame.entities} == {"agent", "goal"}
    assert errors(state, pushed)[[0, -1]].max() < 0.03


def test_an_agent_that_hovers_is_not_put_on_the_floor(see):
    agent = walk(Step(0.4, LANE))
    rise = [agent.last.moved((0, min(0.05 * i, 0.7), 0)) for i in range(30)]
    agent = replace(agent, poses=agent.poses + rise)
    last = named(see(agent, goal()).frames[-1], "agent")
    assert last.support == "air"
    assert last.center == pytest.approx(agent.poses[-1].center, abs=0.1)


@pytest.mark.parametrize("clear", [True, False])
def test_a_wall_that_can_be_seen_through_is_marked(see, clear):
    tall = wall([Box.between((-0.5, 0, -3.1), (-0.35, 0.9, -0.9))])
    tall = replace(tall, transparent=clear)
    state = see(walk(Step(0.6, LANE)), goal(-1.0), tall)
    assert named(state.frames[0], "barrier").transparent is clear
    if clear:
        behind = named(state.frames[0], "goal")
        assert (behind.label, behind.visible) == (3, True)
        assert box_iou(behind.box, goal(-1.0).poses[0]) > 0.6


def test_a_jumps_first_frames_are_not_a_dash_along_the_floor(derenderer, renderer, tmp_path):
    agent = walk(Step(0.3, LANE), Step(-0.6, LANE, 0.5), Step(-0.9, LANE), speed=0.033)
    images = [shot.color.copy() for shot in film(renderer, scene_of(agent, goal()))]
    state = derenderer(FORMS["half-size.mp4"](tmp_path / "a.mp4", images))
    assert errors(state, agent).max() < 0.06


@pytest.mark.parametrize(
    "box",
    [
        Box.between((-2.07, 0, LANE - 1.55), (-1.77, 0.64, LANE + 1.55)),
        Box((-0.12, 0.2, -1.917), (0.1, 0.4, 4)),
    ],
    ids=["at the side", "at the bottom"],
)
def test_a_wall_that_leaves_the_picture_goes_on(see, box):
    barrier = named(see(walk(), goal(), wall([box])).frames[0], "barrier")
    assert barrier.size[:2] == pytest.approx(box.size[:2], abs=0.02)
    assert box_iou(barrier.box, box) > 0.75


@pytest.mark.parametrize("start", range(10, 15))
def test_a_goal_stays_put_while_a_wall_falls_past_it(see, start):
    low = Box.between((-0.3, 0, -3.9), (0.2, 0.1, -0.95))
    target = goal(z=-2.8)
    state = see(walk(wait=40), target, wall(drop(low, 1.9), start))
    assert errors(state, target).max() < 0.03


@pytest.mark.parametrize(
    ("recipe", "seed"), [(("one_goal", "pit_behind"), 3), (("two_goals", "pit"), 0)]
)
def test_a_pits_slabs_get_agents_names_and_places(derenderer, renderer, tmp_path, recipe, seed):
    scene = sample_scene(np.random.default_rng(seed), Recipe(*recipe))
    write_image(tmp_path / "a.png", renderer.color(scene, 0, (0, 0, *scene.size)))
    (frame,) = derenderer(tmp_path / "a.png").frames
    slabs = [body for body in scene.bodies if "pit_side" in body.name]
    assert len(slabs) > 1
    assert all(box_iou(named(frame, body.name).box, body.last) > 0.95 for body in slabs)


@pytest.mark.parametrize("rise", [0.2, 0.8])
def test_a_ramp_that_faces_the_camera_is_a_ramp(see, rise):
    platform = Box((-0.9, rise / 2, -3.4), (0.7, rise, 0.7))
    slope = slope_box(np.array([-0.9, rise, -3.05]), (1 - rise**2) ** 0.5, rise, 0.7, 90, 0.05)
    pieces = {"ramp_platform": platform, "ramp_slope": slope}
    bodies = [Body(name, 10, "cube", (56, 131, 74), [box]) for name, box in pieces.items()]
    frame = see(walk(), *bodies, rig="two_goals").frames[0]
    assert all(box_iou(named(frame, name).box, box) > 0.7 for name, box in pieces.items())


def test_a_goal_that_a_tall_wall_drops_in_front_of_stays_hidden(see):
    tall = Box.between((-0.75, 0, -3.2), (-0.55, 0.9, -1.2))
    state = see(walk(wait=55), goal(), wall(drop(tall, 1.9), start=20))
    assert errors(state, goal()).max() < 0.03
    assert [named(state.frames[n], "goal").visible for n in (0, -1)] == [True, False]
    assert box_iou(named(state.frames[-1], "barrier").box, tall) > 0.9


def test_the_back_wall_in_a_pit_is_no_bridge(derenderer, renderer, tmp_path):
    scene = DatasetSpec(split="test").scene(5)[0]
    write_image(tmp_path / "a.png", renderer.color(scene, 0, (0, 0, *scene.size)))
    assert sorted(derenderer(tmp_path / "a.png").ids) == sorted(b.name for b in scene.bodies)


def test_a_doorway_that_drops_in_is_three_pieces(derenderer, renderer, tmp_path):
    scene = replace(DatasetSpec(split="test").scene(4)[0], frame_count=80)
    state = derenderer(shoot(tmp_path / "a.mp4", renderer, scene))
    assert sorted(state.ids) == sorted(body.name for body in scene.bodies)


def test_a_thing_that_leaves_a_top_seen_edge_on_hangs_in_the_air(see):
    """Twice as large and twice as far, it would be on the floor throughout."""
    block = wall([Box((-0.85, 0.21, -3), (1.3, 0.42, 0.55))])
    xs = [*np.linspace(-1.2, 0.4, 60), *[0.4] * 50]
    thing = Body("goal", 4, "cylinder", (200, 220, 0), [cube(x, 0.52, -3) for x in xs])
    state = see(block, thing, camera=Camera.from_euler((0, 0.8, 0), (11, 180, 0), SIZE, 440))
    (base,) = (entity.id for entity in state.frames[0].entities if entity.id != "goal")
    assert [named(state.frames[n], "goal").support for n in (10, -1)] == [base, "air"]


def test_an_agent_whose_eyes_come_out_first_from_behind_a_wall_stays_one(
    derenderer, renderer, tmp_path
):
    spec = DatasetSpec(kind="belief-trials", split="test", size="small")
    write_clip(clip := Clip(tmp_path), renderer, spec.trial(8)["Familiarization_video_1"], False)
    assert sorted(derenderer(clip.video_path).ids) == ["agent", "barrier", "goal"]


def test_a_doorway_that_a_toppling_occluder_reveals_is_not_that_occluder(
    derenderer, renderer, tmp_path
):
    scene = DatasetSpec(split="test").scene(31)[0]
    write_clip(clip := Clip(tmp_path), renderer, scene, False)
    assert sorted(derenderer(clip.video_path).ids) == sorted(body.name for body in scene.bodies)
