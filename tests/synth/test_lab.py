from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from derender import box_iou, load_state
from derender.state.layout import FPS, find_clips
from derender.synth.dataset import DatasetSpec, generate
from derender.synth.filming import film, shoot
from derender.synth.lab.cast import any_toy, moved, solid
from derender.synth.lab.sampler import FAMILIES
from derender.synth.meshes import hull_points
from derender.synth.physics import Rigid, simulate
from derender.synth.truth import state_of, true_entities
from derender.video.burnt_in import add_cursor, add_text

SPEC = DatasetSpec(kind="lab", size="small")


@cache
def scenes():
    seeds = ([0, 0, index, 2] for index in range(150))
    return [FAMILIES["plain"](np.random.default_rng(seed), False) for seed in seeds]


@cache
def varied():
    return [FAMILIES["varied"](np.random.default_rng(n), False) for n in range(60)]


def tagged(tag, value=True):
    return [scene for scene in varied() if scene.tags.get(tag) == value]


def points(body, box):
    return np.concatenate([own.place(hull_points(part.shape)) for part, own in body.solids(box)])


def path(body):
    return np.array([pose.center for pose in body.poses if pose])


def test_the_casts_rooms_and_cameras_cover_their_ranges():
    counts = [np.bincount([max(b.label, 8) for b in s.bodies], minlength=12)[8:] for s in scenes()]
    objects, agents, _, screens = np.transpose(counts)
    assert (set(agents), objects.max(), screens.max()) == ({0, 1, 2, 3}, 10, 2)
    cast = [body for scene in scenes() for body in scene.bodies if body.label == 9]
    sizes = np.array([body.last.size for body in cast])
    assert 0.1 <= sizes.min() < 0.12 and 0.55 < sizes.max() <= 0.6
    assert {body.face for body in cast} == {"none", "eyes", "smile"}
    looks = [scene.look for scene in scenes()]
    assert len({(look.shadows, look.softness > 0) for look in looks}) == 3
    assert {look.room.walls for look in looks} == {"none", "back", "three"}
    patterns = {surface.pattern for look in looks for surface in (look.floor, look.wall)}
    assert {"plain", "chequer", "wood"} < patterns and not {"spots", "stripes"} & patterns
    views = [np.degrees(2 * np.arctan(s.size[0] / 2 / s.camera.fx)) for s in scenes()]
    assert 25 <= min(views) < 30 and 70 < max(views) <= 75
    pitches = [scene.camera.euler[0] for scene in scenes()]
    assert min(pitches) < 4 and max(pitches) > 70
    assert any(abs(scene.camera.cx / scene.size[0] - 0.5) > 0.2 for scene in scenes())


def test_things_move_in_every_way():
    seen = set()
    for scene in scenes():
        for body in scene.bodies:
            kind, places = max(body.label, 8), path(body)
            inside = (np.abs(scene.camera.project(places) / scene.size - 0.5) < 0.5).all(axis=1)
            tilts = any(pose and pose.world_from_box[1, 1] < 0.5 for pose in body.poses)
            acts = {
                "rises": np.ptp(places[:, 1]) > 0.05 and not tilts,
                "tilts": tilts,
                "slides": np.ptp(places[:, 0]) > 0.2 and np.ptp(places[:, 1]) < 1e-6 and not tilts,
                "enters": inside[-1] and not inside[0],
                "leaves": inside[0] and not inside[-1],
            }
            seen |= {(kind, act) for act, done in acts.items() if done}
    assert {(8, act) for act in ("rises", "tilts", "slides", "enters", "leaves")} <= seen
    assert {(9, "rises"), (9, "leaves"), (10, "rises"), (11, "tilts"), (11, "slides")} <= seen


def test_things_stay_above_the_floor_and_out_of_each_other():
    deep = total = 0
    for scene in scenes()[:60]:
        for frame in range(0, scene.frame_count, 20):
            posed = scene.posed(frame)
            small = [(body, box) for body, box in posed if body.label <= 9]
            assert all(box.center[1] > 0.4 * box.size[1] for _, box in small)
            for body, box in small:
                total += 1
                deep += any(box_iou(box, b) > 0.1 for other, b in posed if other is not body)
    assert deep / total < 0.005


@pytest.mark.parametrize("effect", ["softness", "mirror"])
def test_redrawing_what_changed_leaves_no_trail(renderer, effect):
    scene = min(
        (s for s in scenes() if getattr(s.look, effect) and s.frame_count > 60),
        key=lambda s: s.frame_count,
    )
    *_, last = film(renderer, scene)
    whole = shoot(renderer, scene, last.frame)
    assert np.mean(np.abs(whole.color.astype(int) - last.color) > 20) < 0.002
    assert np.mean(whole.ids != last.ids) < 0.001


def test_the_written_state_keeps_the_lens_the_labels_and_the_paths(tmp_path):
    assert all(generate(tmp_path, SPEC.model_copy(update={"video": False}), 4))
    for index, clip in enumerate(find_clips(tmp_path)):
        scene, _ = SPEC.scene(index)
        state = load_state(clip.folder)
        last = {entity.id: entity for entity in state.frames[-1].entities}
        for body, _ in scene.posed(scene.frame_count - 1):
            assert last[body.name].label == body.label
            pixel = state.camera.project(last[body.name].center)
            assert pixel == pytest.approx(scene.camera.project(body.last.center), abs=0.1)


def test_what_is_burnt_in_shows_and_adds_no_entity():
    rng, changed = np.random.default_rng(0), []
    for _ in range(40):
        text, cursor = np.full((2, 96, 128, 3), 128, np.uint8)
        add_text(rng, text, ids := np.ones((96, 128), np.uint8))
        add_cursor(rng, cursor)
        changed.append([(text != 128).any(), (cursor != 128).any(), ids.min() == 0])
        assert ids.max() == 1
    shares = np.mean(changed, axis=0)
    assert shares[:2].min() > 0.9 and 0.1 < shares[2] < 0.5


def test_every_varied_scene_is_short_and_has_a_feature():
    assert all(s.frame_count <= 150 and len(s.tags) > 2 for s in varied())
    simulations = {"drop", "throw", "launch", "knock", "dominoes"}
    assert {s.tags.get("simulation") for s in varied()} == {None, *simulations}
    features = {"toys", "patterns", "furniture", "stack", "poles", "twins", "change", "blur"}
    assert {tag for s in varied() for tag in s.tags} >= {"mirror", *features}


def test_a_toys_box_is_tight():
    for seed in range(80):
        toy = any_toy(np.random.default_rng(seed), "toy", 0.2)
        local = (points(toy, toy.last) - toy.last.center) @ toy.last.world_from_box / toy.last.size
        assert np.r_[-local.min(axis=0), local.max(axis=0)] == pytest.approx(0.5, abs=1e-3)


def test_a_dropped_ball_falls_as_gravity_says_and_bounces_lower():
    ball = moved(solid(np.random.default_rng(0), "ball", "sphere", np.full(3, 0.2)), (0, 1, 0))
    heights = path(simulate([Rigid(ball, damping=0.1)], [], 60)[0])[:, 1] - 0.1
    assert heights[:12] == pytest.approx(1 - 9.81 / 2 * (np.arange(12) / FPS) ** 2, abs=0.005)
    assert 0.2 < heights[18:].max() < 0.8


def test_dominoes_fall_and_nothing_ends_under_the_floor():
    for scene in tagged("simulation", "dominoes"):
        assert sum(body.last.world_from_box[1, 1] < 0.8 for body in scene.bodies) >= 3
    for body in (body for scene in varied() for body in scene.bodies):
        assert points(body, body.last)[:, 1].min() > -0.1 * body.last.size.max()


def test_a_thing_that_changes_stays_one_entity():
    for tag, field in (("size", "size"), ("color", "color")):
        scene = tagged("change", tag)[0]
        frames = state_of(scene, true_entities(scene)).frames
        first, last = ({e.id: getattr(e, field) for e in frames[i].entities} for i in (0, -1))
        assert sum(first[name] != last[name] for name in first) == 1


def test_blur_and_poles_show_in_the_picture_but_not_in_the_masks(renderer):
    fast = replace(tagged("simulation", "drop")[0], shutter=1.0)
    blurred, sharp = (shoot(renderer, s, 10) for s in (fast, replace(fast, shutter=0.0)))
    assert (blurred.color != sharp.color).any() and (blurred.ids == sharp.ids).all()
    scene = tagged("poles")[0]
    bare = replace(scene, bodies=[replace(body, pole=None) for body in scene.bodies])
    carried, floating = (shoot(renderer, s, scene.frame_count // 2) for s in (scene, bare))
    assert (carried.depth != floating.depth).any()
    assert not carried.ids[np.abs(carried.depth - floating.depth) > 1e-3].any()


def test_redrawing_what_changed_leaves_no_blur_behind(renderer):
    scene = replace(tagged("simulation", "launch")[0], shutter=1.0, frame_count=25)
    *_, last = film(renderer, scene)
    whole = shoot(renderer, scene, last.frame)
    assert np.mean(np.abs(whole.color.astype(int) - last.color) > 20) < 0.002
