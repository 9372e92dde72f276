"""Things that are no plain, upright solids, checked against the scenes that made them."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from derender import Box, box_iou
from derender.evaluation.alignment import aligned_figures, score_aligned
from derender.models.detections import Detections, mask_box
from derender.reconstruct.motions.trajectory import size_changes
from derender.reconstruct.shapes.poses import scaled, values_of
from derender.state.labels import AGENT, OBSTACLE
from derender.state.layout import Clip
from derender.state.masks import MaskPainter
from derender.state.padding import PAD
from derender.synth.clips import write_scene
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import film
from derender.synth.truth import state_of, true_entities
from tests import things
from tests.builders import SIZE, centers, named, save_video, shoot


@pytest.fixture
def see(derenderer, renderer, tmp_path):
    def derender(scene):
        return derenderer(shoot(tmp_path / "a.mp4", renderer, scene), camera=scene.camera)

    return derender


def figures(state, scene):
    return aligned_figures([score_aligned(state, state_of(scene, true_entities(scene)))])


def partner(state, body, frame=0):
    """The entity that is nearest to a body."""
    true = body.pose(frame).center
    return min(state.frames[frame].entities, key=lambda e: np.linalg.norm(e.center - true))


def last_iou(state, body):
    return box_iou(named(state.frames[-1], partner(state, body).id).box, body.last)


def test_cubes_stand_on_cubes(see):
    state = see(scene := things.stack())
    low, middle, top = (partner(state, body) for body in scene.bodies[:3])
    assert [low.support, middle.support, top.support] == ["floor", low.id, middle.id]
    assert min(last_iou(state, body) for body in scene.bodies) > 0.7


@pytest.mark.parametrize("make", [things.knocked_over, things.dropped])
def test_a_box_that_falls_turns_over_and_is_an_object(see, make):
    state = see(scene := make())
    assert len(state.ids) == 2
    assert all(entity.label < AGENT for entity in state.frames[-1].entities)
    box = scene.bodies[0]
    ious = [box_iou(partner(state, box, n).box, box.pose(n)) for n in range(len(state.frames))]
    assert ious[8] > 0.5
    assert np.mean(ious) > 0.65 and min(ious) > 0.3
    assert last_iou(state, box) > 0.7


def test_a_toy_or_a_patterned_ball_is_one_entity(see):
    state = see(scene := things.toys())
    car, bear, ball = scene.bodies
    assert len(state.ids) == 3
    assert (partner(state, car).shape, partner(state, ball).shape) == (None, "sphere")
    assert last_iou(state, car) > 0.45
    assert last_iou(state, ball) > 0.8
    for toy in (car, bear):  # Wheels, a cabin, a neck and arms make their outlines concave.
        outline = shapely.Polygon(max(partner(state, toy).outline, key=len))
        assert outline.area < 0.93 * outline.convex_hull.area


def test_balls_that_go_in_step_and_overlap_in_the_picture_are_two(see):
    xs = np.linspace(0.5, -0.6, 40)
    pair = things.ball("near", things.RED, xs), things.ball("far", things.BLUE, xs - 0.1, -2.7)
    state = see(things.filmed(*pair))
    assert len(state.ids) == 2
    assert min(last_iou(state, body) for body in pair) > 0.7


def test_a_table_is_one_obstacle_and_carries_a_cube(see):
    state = see(scene := things.table())
    table, cube = (partner(state, body) for body in scene.bodies[:2])
    assert len(state.ids) == 3
    assert (table.label, cube.support) == (OBSTACLE, table.id)
    assert box_iou(table.box, scene.bodies[0].last) > 0.5


@pytest.mark.parametrize("make", [things.twins, things.shelter])
def test_two_behind_a_screen_are_hidden_and_come_out_as_themselves(see, make):
    state = see(scene := make())
    assert len(state.ids) == 3
    for body in scene.bodies[:2]:
        assert last_iou(state, body) > 0.7
        hidden = named(state.frames[35 if make is things.twins else 42], partner(state, body).id)
        assert (hidden.visible, hidden.box2d) == (False, None)


def test_what_shrinks_stays_where_it_is(see):
    state = see(things.shrinking())
    assert np.ptp(centers(state)[:, ::2], axis=0).max() < 0.03
    sizes = [named(state.frames[n], "agent").size[0] for n in (0, -1)]
    assert sizes == pytest.approx([0.34, 0.17], abs=0.02)


@pytest.mark.parametrize("make", [things.recoloured, things.streak, things.glossy])
def test_a_new_colour_a_blur_or_a_reflection_is_no_new_entity(see, make):
    state = see(scene := make())
    assert len(state.ids) == len(scene.numbers)
    found = figures(state, scene)
    assert (found["role"], found["same"]) == pytest.approx((1, 1), abs=0.05)
    assert found["iou"] > 0.7


def test_a_ball_that_leaves_the_picture_stays_just_outside(see):
    state = see(scene := things.leaving())
    ball = named(state.frames[-1], partner(state, scene.bodies[0]).id)
    assert not ball.visible
    assert SIZE[0] < scene.camera.project(ball.center)[0] < SIZE[0] + 60


def test_a_mirrored_copy_has_the_same_roles(derenderer, renderer, tmp_path):
    images = [shot.color.copy() for shot in film(renderer, things.glossy())]
    roles = [
        sorted(entity.category for entity in derenderer(save_video(path, each)).frames[-1].entities)
        for path, each in (
            (tmp_path / "a.mp4", images),
            (tmp_path / "b.mp4", [i[:, ::-1].copy() for i in images]),
        )
    ]
    assert roles == [["agent", "goal", "obstacle"]] * 2


def test_box2d_is_around_what_shows(see):
    state = see(scene := things.twins())
    painter, misses = MaskPainter(scene.camera, SIZE), []
    for frame, entities in list(enumerate(true_entities(scene)))[::3]:
        rows = painter.paint(entities)
        for row, body in enumerate(scene.bodies):
            if (rows == row).sum() > 150:
                found = named(state.frames[frame], partner(state, body).id)
                misses.append(np.abs(found.box2d - mask_box(rows == row)).max())
    assert len(misses) > 40
    assert np.quantile(misses, 0.9) < 2 and max(misses) < 3


def test_what_moves_is_found_though_the_segmenter_is_blind_to_it(see, derenderer, monkeypatch):
    segmenter = derenderer._networks.segmenter
    detect = segmenter.detect

    def blind(images, threshold) -> list[Detections]:
        return [
            found[[not image[m].mean(axis=0)[1] < 45 for m in found.masks()]]
            for image, found in zip(images, detect(images, threshold), strict=True)
        ]

    monkeypatch.setattr(segmenter, "detect", blind)
    xs = np.interp(np.arange(140), (0, 139), (1.2, -1.3))
    state = see(scene := things.filmed(things.ball("ball", things.RED, xs), things.goal(0, -3.2)))
    assert len(state.ids) == 2
    assert box_iou(partner(state, scene.bodies[0], 100).box, scene.bodies[0].pose(100)) > 0.7


def test_a_body_under_the_floor_is_reported_by_name(see, monkeypatch):
    def sunk(bodies, *_):
        ball, *rest = sorted(bodies, key=lambda body: body.shape != "sphere")
        poses = [pose.moved((0, -0.1, 0)) for pose in ball.poses]
        return [replace(ball, poses=poses), *rest]

    monkeypatch.setattr("derender.reconstruct.scenes.with_presence", sunk)
    state = see(things.leaving())
    (ball,) = (entity.id for entity in state.frames[0].entities if entity.shape == "sphere")
    assert [each.entity for each in state.quality.findings if each.code == "under_floor"] == [ball]


def test_what_slides_off_a_platform_and_stays_up_is_not_put_on_the_floor_behind(see):
    state = see(scene := things.hanging())
    block = scene.bodies[0]
    end = named(state.frames[-1], partner(state, block).id)
    assert end.support == "air"
    assert end.center == pytest.approx(block.last.center, abs=0.12)


def test_a_size_is_that_of_the_frame_in_which_it_is_given(derenderer, renderer, tmp_path):
    scene = things.shrinking()
    path, sizes = shoot(tmp_path / "a.mp4", renderer, scene), {}
    for frame in (0, 59):
        box = scene.bodies[0].pose(frame)
        hint = {"at": scene.camera.project(box.center).tolist(), "frame": frame, "name": "ball"}
        state = derenderer(path, hints={"things": [hint | {"size": box.size[0]}]})
        sizes[frame] = [named(state.frames[n], "ball").size[0] for n in (0, 59)]
    assert sizes == dict.fromkeys((0, 59), pytest.approx([0.34, 0.17], abs=0.02))


@pytest.mark.parametrize("turn", [0, -70])
def test_a_screen_that_rises_keeps_its_size_and_may_turn_flat(see, turn):
    state = see(scene := things.raised_screen(turn))
    screen = scene.bodies[0]
    found = named(state.frames[-1], partner(state, screen).id)
    assert found.center == pytest.approx(screen.last.center, abs=0.05)
    assert sorted(found.size)[1:] == pytest.approx([0.4, 0.5], abs=0.04)
    normal = found.box.world_from_box[:, np.argmin(found.size)]
    assert abs(normal @ screen.last.world_from_box[:, 2]) > np.cos(np.radians(10))


@pytest.mark.parametrize(
    ("seed", "number", "name"),
    [(2, 23, "object_1"), (0, 37, "agent_1")],
    ids=["a toy far below a screen of its hue", "a cone that passes before a block"],
)
def test_what_is_on_the_floor_is_no_reflection_and_not_aloft(
    derenderer, tmp_path, seed, number, name
):
    scene = DatasetSpec(split="validation", kind="lab", seed=seed, size="small").scene(number)[0]
    write_scene(clip := Clip(tmp_path), scene, False)
    true = next(body for body in scene.bodies if body.name == name).pose(0)
    entities = derenderer(clip.video_path, camera=scene.camera).frames[2 * PAD].entities
    assert max(box_iou(entity.box, true) for entity in entities) > 0.2


@pytest.mark.parametrize(("smaller", "last"), [(1, 1), (30, 0.7)])
def test_one_small_outline_before_a_thing_hides_is_no_change_of_size(smaller, last):
    frames = np.arange(100)
    whole = (frames < 39 + smaller) | (frames > 90) & (smaller == 1)
    scales = np.where((frames >= 39) & (frames < 39 + smaller), 0.7, 1.0)
    values = values_of(Box((0, 0.1, -2.5), np.full(3, 0.2)))
    values = scaled(np.tile(values, (100, 1)), things.CAMERA, 1 / scales)
    seen = SimpleNamespace(times=frames / 35, whole=whole, rows=frames, firsts=frames)
    changes = size_changes(things.CAMERA, seen, values, scales, np.zeros(100))
    assert changes[[0, 60]] == pytest.approx([1, last], abs=0.01)
