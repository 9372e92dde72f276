"""Hints, one camera for several videos, and frames as arrays."""

from dataclasses import replace

import numpy as np
import pytest

from derender import Camera, Derenderer, InputError, load_state
from derender.cli.hints import hints_of
from derender.io.hints import load_hints
from derender.models.detections import Detections
from derender.state.images import write_image
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.synth.scene import Surface
from tests.builders import LANE, SIZE, centers, goal, named, save_video, scene_of, walk, wall

CAMERA = Camera.from_euler((0.3, 1.7, 0.4), (29, 192, 0), SIZE, 520)
GOAL = np.array([-1.3, 0.1, LANE])


def pixel(scene, point):
    return scene.camera.project(np.array(point)).tolist()


def filmed(renderer, scene):
    return [shot.color.copy() for shot in film(renderer, scene)]


def in_a_lab(*bodies):
    scene = scene_of(*bodies, camera=CAMERA)
    floor = Surface("chequer", (170, 165, 150), 0.5, 0.9, 0, (110, 110, 105))
    return replace(scene, look=replace(scene.look, floor=floor))


@pytest.fixture(scope="module")
def scene():
    return scene_of(walk(Step(0.45, LANE + 0.3), wait=3), goal(), wall())


@pytest.fixture(scope="module")
def images(renderer, scene):
    return filmed(renderer, scene)


@pytest.fixture(scope="module")
def plain(derenderer, images):
    return derenderer(images)


@pytest.fixture
def blind(monkeypatch):
    """Its segmenter finds nothing."""
    derenderer = Derenderer.load(device="cpu")
    nothing = [Detections.empty(SIZE)]
    monkeypatch.setattr(derenderer._networks.segmenter, "detect", lambda *_: nothing)
    return derenderer


def test_a_stack_or_a_generator_gives_the_state_of_a_list(derenderer, images, plain):
    assert derenderer(np.array(images)) == plain
    slow = derenderer((image for image in images), fps=17.5)
    assert (slow.video.fps, slow.frames[7].time) == (17.5, 0.4)
    assert centers(slow) == pytest.approx(centers(plain), abs=0.02)


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([], "there are none"),
        (np.zeros((2, 40, 40, 3)), "float64; expected uint8"),
        (np.zeros((2, 3, 40, 40), np.uint8), r"shape \(3, 40, 40\)"),
        ([np.zeros((40, n, 3), np.uint8) for n in (40, 50)], "changes size at frame 1"),
        (7, "not int"),
    ],
)
def test_arrays_that_are_no_video_are_refused(derenderer, frames, cause):
    with pytest.raises(InputError, match=cause):
        derenderer(frames)


def test_pointing_names_a_thing_and_sets_its_role(derenderer, scene, images, plain):
    things = [
        {"at": pixel(scene, GOAL), "name": "watcher", "role": "agent"},
        {"at": pixel(scene, centers(plain)[-1]), "frame": len(images) - 1, "role": "object"},
        {"at": pixel(scene, (-0.1, 0.3, -2.0)), "name": "fence"},
    ]
    state = derenderer(images, hints={"things": things})
    labels = {entity.id: entity.label for entity in state.frames[0].entities}
    assert (labels["watcher"], labels["fence"], labels["goal"] < 9) == (9, 10, True)
    assert centers(state, "watcher")[0] == pytest.approx(GOAL, abs=0.03)
    assert centers(state, "goal") == pytest.approx(centers(plain), abs=0.05)


def test_pointing_finds_what_the_segmenter_misses(blind, scene, images, plain):
    things = [
        {"at": pixel(scene, centers(plain)[0] + (0, 0.09, 0)), "role": "agent"},
        {"at": pixel(scene, GOAL)},
    ]
    state = blind(images, camera=scene.camera, hints={"things": things})
    assert state.ids == ["agent", "goal"]
    for name in state.ids:
        assert centers(state, name) == pytest.approx(centers(plain, name), abs=0.06)


def test_an_ignored_region_gives_no_entity_and_no_doubt(derenderer, scene, images):
    x, y = pixel(scene, GOAL)
    state = derenderer(images, hints={"ignore": [[x - 22, y - 22, x + 22, y + 22]]})
    assert (state.ids, state.quality.verdict) == (["agent", "barrier"], "good")


@pytest.mark.parametrize("mode", ["colour", "index"])
def test_id_images_take_the_segmenters_place(blind, renderer, scene, images, plain, tmp_path, mode):
    for number, shot in enumerate(film(renderer, scene)):
        ids = shot.ids.astype(np.uint8)
        picture = ids if mode == "index" else ids[..., None] * np.uint8([70, 30, 50])
        write_image(tmp_path / f"mask{number}.png", picture)
    things = [{"at": pixel(scene, centers(plain)[0]), "role": "agent"}]
    state = blind(images, hints={"id_images": tmp_path, "things": things})
    assert state.ids == plain.ids
    for name in state.ids:
        assert centers(state, name) == pytest.approx(centers(plain, name), abs=0.04)
    with pytest.raises(InputError, match=f"{len(images)} id images for 5 frames"):
        blind(images[:5], hints={"id_images": tmp_path})


@pytest.mark.parametrize(
    ("hints", "cause"),
    [
        ({"things": [{"at": [900, 9], "name": "ball"}]}, "ball at 900,9.* outside the picture"),
        ({"things": [{"at": [9, 9], "frame": 99}]}, "in frame 99.* shows no scene"),
        ({"things": [{"at": [300, 260]}]}, "at 300,260"),
        ({"ignore": [[500, 0, 600, 9]]}, "ignore 500,0,600,9.* outside the picture"),
        ({"size": {"of": "ball", "width": 1}}, "ball is 1 m wide.* agent, goal, barrier"),
        ({"videos": {"other.mp4": {"ignore": [[0, 0, 9, 9]]}}}, "no input matches 'other.mp4'"),
    ],
)
def test_a_hint_that_cannot_be_honoured_is_named(derenderer, images, hints, cause):
    with pytest.raises(InputError, match=cause):
        derenderer.together([images[:2]], hints=hints)


def test_flags_and_a_file_say_the_same(tmp_path):
    (path := tmp_path / "hints.yaml").write_text(
        "things:\n  - {at: [310, 220.5], frame: 4, name: 7, role: agent}\n"
        "ignore: [[0, 0, 40, 30]]\nsize: {of: 7, width: 1e-1}\n"
    )
    flags = ["310, 220.5,frame=4,name=7,role=agent"], ["0,0,40,30"], "7,width=0.1", None
    assert hints_of(None, *flags) == load_hints(path)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((["310"], [], None), "--point 310: expected X,Y"),
        ((["3,2,role=hero"], [], None), "--point 3,2,role=hero: role"),
        (([], ["9,9,5,5"], None), "--ignore 9,9,5,5: .* is empty"),
        (([], [], "agent,width=12cm"), "'12cm' is not a number"),
    ],
)
def test_a_mistyped_flag_is_named(flags, cause):
    with pytest.raises(InputError, match=cause):
        hints_of(None, *flags, None)


def test_videos_share_a_camera_an_origin_and_a_known_scale(run, renderer, tmp_path):
    starts = {"a": Step(0.5, LANE + 0.4), "b": Step(0.7, LANE - 0.5)}
    scenes = {"a": in_a_lab(walk(starts["a"]), goal(), wall())}
    scenes["b"] = in_a_lab(walk(starts["b"]), goal(-0.6, LANE + 0.6), wall())
    paths = [save_video(tmp_path / f"{k}.mp4", filmed(renderer, own)) for k, own in scenes.items()]
    line = "video", *paths, "--out", tmp_path, "--same-camera", "--size", "barrier,height=0.9"
    run(*line)
    a, b = (load_state(path.with_suffix(".json")) for path in paths)
    assert a.camera == b.camera
    assert centers(a)[0] == pytest.approx(centers(b)[0], abs=0.04)
    assert centers(a, "barrier")[0] == pytest.approx(centers(b, "barrier")[0], abs=0.04)
    # The wall is 0.45 m high, so the hint doubles every length.
    apart = np.linalg.norm(centers(a, "goal")[0] - centers(b, "goal")[0])
    assert apart == pytest.approx(2 * np.hypot(0.7, 0.6), rel=0.05)
    assert named(b.frames[0], "agent").size == pytest.approx([0.4] * 3, rel=0.06)
    assert "2 skipped" in run(*line).stderr
