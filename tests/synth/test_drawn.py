"""Scripts and states as flat animations."""

import numpy as np
import pytest

from derender import InputError, load_script, load_state, render
from derender.state.padding import PAD
from derender.video.reader import Video


def picture(path, index):
    return next(iter(Video(path).frames({index}))).image


def drawn(things, camera, steps=()):
    script = {"version": 1, "size": [300, 200], "camera": camera, "things": things}
    return load_script(script | {"expected": {"steps": list(steps)}})


@pytest.mark.parametrize(("view", "top", "share"), [("side", 128, 0.5), ("above", 30, np.pi / 4)])
def test_a_script_is_drawn_where_its_state_says(tmp_path, view, top, share):
    cone = {"kind": "object", "shape": "cone", "color": "red", "size": 0.4, "at": [1.5, -2]}
    script = drawn({"cone": cone}, {"view": view, "look_at": [1, -2.5], "width": 3})
    folder = script.write(tmp_path) / "expected"
    state, image = load_state(folder), picture(folder / "scene_c.mp4", 2 * PAD)
    rows, columns = np.nonzero(image[..., 1] < 110)
    assert state.world == view
    assert (columns.mean(), rows.min()) == pytest.approx((199.5, top), abs=2)
    assert len(rows) == pytest.approx(share * 40**2, rel=0.08)
    assert state.camera.project(state.frames[0].entities[0].center) == pytest.approx(
        (200, top + 20), abs=0.1
    )


def test_a_flat_state_is_rendered_with_its_outlines_on_paper_that_shows_them(tmp_path):
    box = {"kind": "object", "color": "white", "size": 0.6, "at": [0, 0]}
    camera, steps = (
        {"view": "above", "look_at": [0, 0], "width": 3},
        [{"slide": "box", "to": [1, 0], "speed": 9}],
    )
    state = drawn({"box": box}, camera, steps).states()["expected"]
    corner = [[(120, 70), (180, 70), (180, 90), (140, 90), (140, 130), (120, 130)]]
    state = state.with_entities(
        [
            e.model_copy(update={"shape": None, "outline": None if f.index else corner})
            for e in f.entities
        ]
        for f in state.frames
    )
    render(state, tmp_path / "a.mp4")
    wanted = np.zeros((200, 300), bool)
    wanted[70:90, 220:280] = wanted[70:130, 220:240] = True
    assert ((picture(tmp_path / "a.mp4", len(state.frames) - 1)[..., 0] > 128) != wanted).sum() < 30
    with pytest.raises(InputError, match="no depth"):
        render(state, tmp_path / "b.mp4", depth=True)


def test_what_a_view_cannot_show_is_refused():
    with pytest.raises(
        InputError, match="step: kind platform cannot be drawn with the camera `above`"
    ):
        drawn({"step": {"kind": "platform", "at": [0, 0]}}, "above")


def test_a_thing_changes_and_falls():
    things = {"ball": {"kind": "object", "shape": "sphere", "above": 1.2, "at": [0, -2.5]}}
    steps = [{"change": "ball", "size": 0.4, "shape": "cube", "color": "cyan"}, {"fall": "ball"}]
    frames = drawn(things, "one_goal", steps).states()["expected"].frames
    (first,), (last,) = frames[0].entities, frames[-1].entities
    assert (first.shape, last.shape, last.size, last.label) == ("sphere", "cube", (0.4,) * 3, 7)
    heights = np.array([frame.entities[0].center[1] for frame in frames])
    assert heights[-1] == pytest.approx(0.2)
    assert (np.diff(heights) < 0).sum() / 35 == pytest.approx(np.sqrt(2 * 1.2 / 9.81), abs=0.03)
