"""Hints that edit tracks, force repairs and find missed things, against the scenes as built."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from derender import Box, Derenderer, InputError
from derender.models.detections import Detections, mask_box
from derender.state.images import write_image
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.synth.scene import Body
from tests.builders import LANE, SIZE, centers, cube, goal, named, save_video, scene_of, walk, wall

GOAL, FLOATING = (-1.3, 0.1, LANE), cube(0.6, 0.55, LANE + 0.5, 0.13)


@pytest.fixture(scope="module")
def remembering():
    derenderer = Derenderer.load(device="cpu")
    derenderer.memory.most = 3
    return derenderer


@pytest.fixture(scope="module")
def scene():
    ball = Body("ball", 2, "sphere", (148, 252, 19), [FLOATING], face="none")
    return scene_of(walk(Step(0.3, LANE), wait=3), goal(), wall(), ball)


@pytest.fixture(scope="module")
def shots(renderer, scene):
    return [replace(s, color=s.color.copy(), ids=s.ids.copy()) for s in film(renderer, scene)]


@pytest.fixture(scope="module")
def hinted(remembering, shots, tmp_path_factory):
    path = save_video(tmp_path_factory.mktemp("3d") / "a.mp4", (shot.color for shot in shots))
    return lambda *things: remembering(path, hints={"things": things})


def at(scene, point, **more):
    return {"at": scene.camera.project(np.array(point)).tolist(), **more}


def on_agent(scene, frame, **more):
    return at(scene, scene.bodies[0].pose(frame).center + (0, 0.09, 0), frame=frame, **more)


def test_what_the_fit_bears_out_changes_nothing_and_reads_no_pixels(
    hinted, scene, remembering, monkeypatch
):
    plain = hinted()
    monkeypatch.setattr(remembering._networks.segmenter, "detect", None)
    told = {"role": "object", "shape": "cube", "support": "floor", "still": True}
    assert hinted(at(scene, GOAL, **told), on_agent(scene, 9, role="agent", still=False)) == plain


def test_a_shape_a_size_and_a_support_are_what_was_said(hinted, scene):
    ball = at(
        scene, FLOATING.center, name="ball", role="object", shape="ball", support="air", size=0.13
    )
    cup = at(scene, GOAL, name="cup", shape="cylinder", size={"height": 0.25})
    door = at(scene, (-0.1, 0.3, -2.0), shape="doorway")
    state = hinted(ball, cup, door)
    ball, cup = (named(state.frames[0], name) for name in ("ball", "cup"))
    assert (ball.support, cup.shape, cup.support) == ("air", "cylinder", "floor")
    assert ball.center == pytest.approx(FLOATING.center, abs=0.1)
    assert (cup.size[1], cup.center[1]) == pytest.approx((0.25, 0.125), abs=1e-3)
    assert sum("with_door" in name for name in state.ids) == 3


def test_a_support_moves_a_thing_along_its_ray(hinted, scene):
    ball = named(hinted(at(scene, FLOATING.center, name="b", support="floor")).frames[0], "b")
    assert ball.center[1] == pytest.approx(ball.size[1] / 2, abs=0.005)
    pixels = scene.camera.project([ball.center, FLOATING.center])
    assert pixels[0] == pytest.approx(pixels[1], abs=1.5)


def test_a_removed_thing_leaves_no_entity_and_no_finding(hinted, scene):
    state, plain = hinted(at(scene, FLOATING.center, remove=True)), hinted()
    x, y = scene.camera.project(FLOATING.center).astype(int)
    others = [each for each in plain.frames[0].entities if not plain.masks(0)[each.id][y, x]]
    assert (len(others), state.quality.verdict) == (3, "good")
    assert state.frames[0].entities == others


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({"role": "agent"}, {"role": "object"}, "same thing has the role agent"),
        ({"name": "a"}, {"name": "b"}, "names the same thing a"),
        ({"support": "table"}, {}, "support cannot be table; there are: floor, air, .*agent"),
        ({"support": "agent"}, {}, "it is not over agent"),
    ],
)
def test_what_cannot_be_is_refused_with_its_cause(hinted, scene, first, second, cause):
    with pytest.raises(InputError, match=cause):
        hinted(at(scene, GOAL, **first), at(scene, GOAL, **second))


def test_two_things_that_are_apart_cannot_have_one_name(hinted, scene):
    with pytest.raises(InputError, match="gives that name to another thing"):
        hinted(at(scene, GOAL, name="a"), on_agent(scene, 0, name="a"))


@pytest.mark.parametrize("way", ["box", "mask"])
def test_one_box_or_mask_finds_a_patterned_thing(scene, shots, way, tmp_path, monkeypatch):
    def agent_in(shot, frame):
        x, y = map(int, on_agent(scene, frame)["at"])
        return shot.ids == shot.ids[y, x]

    images = []
    for frame, shot in enumerate(shots):
        mask, image = agent_in(shot, frame), shot.color.copy()
        stripes = (np.arange(SIZE[0]) - int(mask_box(mask)[0])) // 4 % 2 > 0
        image[mask & stripes] = (250, 220, 10)
        images.append(image)
    blind = Derenderer.load(device="cpu")
    monkeypatch.setattr(blind._networks.segmenter, "detect", lambda *_: [Detections.empty(SIZE)])
    monkeypatch.setattr("derender.track.detecting._regions", lambda *_: ())
    write_image(tmp_path / "mask.png", 255 * (mask := agent_in(shots[8], 8)).astype(np.uint8))
    place = {"box": (mask_box(mask) + (-3, -3, 3, 3)).tolist(), "mask": tmp_path / "mask.png"}
    hint = {way: place[way], "frame": 8, "role": "agent", "shape": "cube"}
    state = blind(images, camera=scene.camera, hints={"things": [hint]})
    truth = [scene.bodies[0].pose(frame).center for frame in range(len(shots))]
    assert centers(state) == pytest.approx(np.array(truth), abs=0.08)


def test_a_box_takes_a_thing_out_of_the_mask_of_its_platform(renderer, tmp_path):
    platform = Box.between((-0.6, 0, -2.9), (0.1, 0.25, -2.2))
    cone = Body("cone", 3, "cone", (255, 87, 34), [cube(-0.25, 0.35, -2.55)], face="none")
    scene = scene_of(cone, wall([platform]))
    shot = next(iter(film(renderer, scene)))
    x, y = scene.camera.project(cone.poses[0].center).astype(int)
    own, under = shot.ids == shot.ids[y, x], shot.ids == shot.ids[y + 28, x]
    write_image(tmp_path / "id_0.png", (own | under).astype(np.uint8))
    things = [{"box": mask_box(own).tolist(), "name": "cone", "role": "object"}]
    hints = {"id_images": tmp_path, "things": things}
    state = Derenderer.load(device="cpu")([shot.color], camera=scene.camera, hints=hints)
    found, base = state.frames[0].entities
    assert (found.id, found.support) == ("cone", base.id)
    assert [found.center, base.center] == pytest.approx(
        np.array([cone.poses[0].center, platform.center]), abs=0.06
    )


def place(row, frame):
    return 40 + 6 * (frame - 25 * (row and frame > 20)), 70 + 100 * row


@pytest.fixture(scope="module")
def flat(remembering, tmp_path_factory):
    """Two discs in two rows. The lower is not drawn for a while, and starts again in green."""
    images = np.full((40, 240, 340, 3), 255, np.uint8)
    for frame, image in enumerate(images):
        cv2.circle(image, place(0, frame), 14, (220, 30, 30), -1, cv2.LINE_AA)
        if not 15 <= frame < 25:
            color = (30, 30, 220) if frame < 20 else (30, 170, 30)
            cv2.circle(image, place(1, frame), 14, color, -1, cv2.LINE_AA)
    path = save_video(tmp_path_factory.mktemp("flat") / "a.mp4", images, fps=10)
    return lambda *things, **more: remembering(path, hints={"things": things, **more})


def disc(row, frame, name):
    return {"at": place(row, frame), "frame": frame, "name": name}


def who(state, row, frame):
    x, y = place(row, frame)
    return [name for name, mask in state.masks(frame).items() if mask[y, x]]


def test_one_name_at_two_frames_is_one_thing(flat):
    assert who(plain := flat(), 1, 5) != who(plain, 1, 35)
    state = flat(disc(1, 5, "one"), disc(1, 35, "one"))
    assert who(state, 1, 0) == who(state, 1, 39) == ["one"] and len(state.ids) == 2


def test_two_names_on_one_track_are_two_things(flat):
    state = flat(disc(0, 9, "early"), disc(0, 10, "late"))
    assert [who(state, 0, n) for n in (0, 9, 10, 39)] == [["early"]] * 2 + [["late"]] * 2


def test_two_things_swap_names_from_a_frame_on(flat):
    state = flat(disc(0, 5, "a"), disc(1, 5, "b"), disc(0, 6, "b"), disc(1, 6, "a"))
    assert [who(state, row, n) for n in (2, 12) for row in (0, 1)] == [["a"], ["b"], ["b"], ["a"]]


def test_a_flat_video_takes_a_world_a_shape_and_a_size(flat):
    state = flat(disc(0, 5, "a") | {"shape": "box", "size": 0.5}, world="side")
    thing = named(state.frames[5], "a")
    assert (state.world, thing.shape, max(thing.size)) == ("side", "cube", pytest.approx(0.5, 0.03))
    assert centers(state, "a")[28, 0] - centers(state, "a")[0, 0] == pytest.approx(2.9, abs=0.2)
