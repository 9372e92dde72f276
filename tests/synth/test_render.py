import json

import numpy as np
import pytest

from derender import Box, Camera, InputError, box_iou, load_state, render
from derender.geometry.rotation import matrix_from_euler
from derender.models.detections import mask_iou
from derender.state.images import read_image
from derender.state.passes import mask_of
from derender.video.reader import Video
from tests.builders import WALL, cube, decode_depth, named, state_of

THINGS = [("agent", 9, cube(0.8)), ("goal", 5, cube(-1.2)), ("barrier", 10, WALL)]


def resized(state, width, height, **more):
    video = state.video.model_copy(update={"width": width, "height": height, **more})
    return state.model_copy(update={"video": video})


def drawn_masks(folder, frame):
    colors = json.loads((folder / "ids.json").read_text())["colors"]
    ids = read_image(folder / f"id_image-{frame}.png")
    return {name: mask_of(ids, color) for name, color in colors.items()}


def test_a_state_with_only_the_required_fields_is_drawn(run, tmp_path):
    state = resized(state_of([], THINGS, THINGS[:2], THINGS), 421, 279, fps=12.5)
    data = json.loads(state.model_dump_json(exclude_none=True).replace('"category"', '"note"'))
    (tmp_path / "a.json").write_text(json.dumps(data))
    run("render", tmp_path / "a.json", "--out", tmp_path / "a.mp4", "--masks", "--depth")
    video = Video(tmp_path / "a.mp4")
    images = [frame.image for frame in video.frames()]
    assert (video.size, video.fps, len(images)) == ((421, 279), 12.5, 4)
    assert images[0].max() < 4
    masks = [drawn_masks(tmp_path / "a.masks", frame) for frame in range(4)]
    assert [own["barrier"].any() for own in masks] == [False, True, False, True]
    for name, wanted in state.masks(3).items():
        assert mask_iou(masks[3][name][None], wanted[None]) > 0.9
    assert np.median(images[3][masks[3]["barrier"]], axis=0).argmax() == 1
    pixels = np.argwhere(masks[3]["barrier"])
    enter, _ = WALL.span(state.camera.position, state.camera.rays(pixels[:, ::-1] + 0.5))
    depth = decode_depth(read_image(tmp_path / "a.depth" / "depth_image-3.png"))
    assert np.median(np.abs(depth[tuple(pixels.T)] - enter)) < 0.002


@pytest.mark.parametrize("seed", range(8))
def test_the_room_hides_nothing_from_any_camera(tmp_path, seed):
    rng = np.random.default_rng(seed)
    middle, unit = rng.uniform(-20, 20, 3) * (1, 0, 1), rng.choice((0.1, 0.4, 2))
    euler, size = (
        (rng.uniform(3, 89), rng.uniform(0, 360), 0),
        ((1300, 800) if seed == 0 else (300, 200)),
    )
    position = middle + (0, unit, 0) - 14 * unit * matrix_from_euler(*euler)[:, 2]
    places = middle + unit * np.array([(-2, 0.5, 0), (2, 0.5, 2), (0, 0.5, -3)])
    rows = [(f"thing {n}", 1 + n, Box(place, [unit] * 3)) for n, place in enumerate(places)]
    state = resized(state_of(rows, camera=Camera.from_euler(position, euler, size)), *size)
    look = ("agent", "plain", "wide", "lab", "playroom")[seed % 5]
    render(state, tmp_path / "a.mp4", look=look, seed=seed, masks=True)
    masks = drawn_masks(tmp_path / "a.masks", 0)
    for name, wanted in state.masks(0).items():
        assert mask_iou(masks[name][None], wanted[None]) > 0.9


def test_a_derendered_video_is_filmed_again_with_another_wall(derenderer, dataset, tmp_path):
    (source,) = dataset.rglob("scene_c.mp4")
    state = derenderer(source)

    def raised(entity):
        (x, _, z), (width, _, depth) = entity.center, entity.size
        changes = {"center": (x, 0.15, z), "size": (width, 0.3, depth)}
        return entity.model_copy(update=changes) if entity.label == 10 else entity

    changed = state.with_entities(list(map(raised, frame.entities)) for frame in state.frames)
    render(changed, tmp_path / "clip", format="agent")
    truth, again = load_state(tmp_path / "clip"), derenderer(tmp_path / "clip" / "scene_c.mp4")
    assert len(truth.frames) + 105 == len(again.frames) == len(state.frames)
    for true in truth.frames[-1].entities:
        found = named(again.frames[-1], true.id)
        assert (found.label, box_iou(found.box, true.box) > 0.75) == (true.label, True)
    assert named(again.frames[-1], "barrier").size[1] == pytest.approx(0.3, abs=0.02)


def test_nothing_of_the_users_is_replaced(tmp_path):
    state = state_of(THINGS)
    render(state, clip := tmp_path / "clip", format="agent", masks=True)
    with pytest.raises(InputError, match="pass --overwrite"):
        render(state, clip, format="agent")
    render(state, clip, format="agent", overwrite=True)
    assert not (clip / "images_c").exists()
    (clip / "scene_config.json").write_text("{}")  # As in a dataset that was not rendered here.
    with pytest.raises(InputError, match=r"state_info\.json: `derender render` did not write it"):
        render(state, clip, format="agent", overwrite=True)
    (tmp_path / "a.depth").mkdir()
    (tmp_path / "a.depth" / "notes.txt").touch()
    with pytest.raises(InputError, match=r"a\.depth.notes\.txt: .* would be lost"):
        render(state, tmp_path / "a.mp4", depth=True)


@pytest.mark.parametrize(
    ("state", "out", "cause"),
    [
        (state_of(THINGS), "a.gif", r"ends in \.mp4"),
        (state_of(), "a.mp4", "0 frames"),
        (resized(state_of(THINGS), 5000, 280), "a.mp4", "outside the limits"),
        (resized(state_of(THINGS), 420, 280, fps=1e-6), "a.mp4", "video.fps"),
        (state_of([("goal", 1, cube(z=-500))]), "a.mp4", "501 m from the camera"),
        (state_of([(str(n), 1, cube()) for n in range(251)]), "a.mp4", "the limit is 250"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, state, out, cause):
    with pytest.raises(InputError, match=cause):
        render(state, tmp_path / out)
    assert not list(tmp_path.iterdir())
