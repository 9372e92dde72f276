from functools import cache

import numpy as np
import pytest

from derender import box_iou, load_state
from derender.data.burnt_in import add_cursor, add_text
from derender.state.layout import find_clips
from derender.synth.dataset import DatasetSpec, generate
from derender.synth.filming import film, shoot

SPEC = DatasetSpec(kind="lab", size="small")


@cache
def scenes():
    return [SPEC.scene(index)[0] for index in range(150)]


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
    for clip, scene in zip(find_clips(tmp_path), scenes()[:4], strict=True):
        state = load_state(clip.folder)
        last = {entity.id: entity for entity in state.frames[-1].entities}
        for body in scene.bodies:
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
