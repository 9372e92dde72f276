import base64
import io
import shutil

import numpy as np
import pytest
from PIL import Image

from derender import load_state
from derender.viz.plan_view import PathPanel
from tests.builders import CLIP, add_padding, cube, state_of

YELLOW = (255, 220, 40)


def where(image, color, tolerance=30):
    """Columns and rows (n, 2)."""
    return np.argwhere((np.abs(np.subtract(image, color, dtype=int)) < tolerance).all(axis=2))[
        :, ::-1
    ]


def test_the_paths_of_two_agents_are_not_joined():
    frames = [[("a", 9, cube(0.1 * n, z=-2)), ("b", 9, cube(0.1 * n, z=-4))] for n in range(9)]
    panel = PathPanel(state_of(*frames), 300)
    lit = np.abs(panel.draw(8).astype(int) - panel.draw(0)).max(axis=2) > 60
    rows = np.flatnonzero(lit.any(axis=1))
    assert np.diff(rows).max() > 0.6 * np.ptp(rows)


def test_the_path_from_above_grows_as_the_camera_sees_it():
    path = [(1, -2), (0, -2), (0, -3), (-1, -3)]  # Right, away, right.
    panel = PathPanel(state_of(*[[("agent", 9, cube(x, z=z))] for x, z in path]), 300)
    spans = [where(panel.draw(row), YELLOW) for row in (1, 3)]  # 100 pixels a metre.
    assert [*spans[0].min(axis=0), *spans[0].max(axis=0)] == pytest.approx(
        [50, 190, 160, 210], abs=3
    )
    assert [*spans[1].min(axis=0), *spans[1].max(axis=0)] == pytest.approx(
        [50, 90, 260, 200], abs=3
    )


def test_a_plan_does_not_depend_on_the_frames_drawn_before_it():
    frames = [
        [("agent", 9, cube(0.2 * n, z=-2)), ("wall", 10, cube(n // 4 / 2, z=-3))] for n in range(9)
    ]
    panel = PathPanel(state := state_of(*frames), 300)
    for row in (0, 1, 2, 3, 4, 7, 5, 8, 2):
        difference = panel.draw(row).astype(int) - PathPanel(state, 300).draw(row)
        assert np.abs(difference).max() < 60


def test_the_plan_of_a_flat_animation_is_turned_as_its_picture_is():
    """From above, +x is right in the picture and +z is up."""
    state = state_of(*[[("agent", 9, cube(x, z=z))] for x, z in [(0, 0), (0, 1), (2, 1)]])
    panel = PathPanel(state.model_copy(update={"world": "above"}), 300)
    upward = where(panel.draw(1), YELLOW)
    assert [*upward.min(axis=0), *upward.max(axis=0)] == pytest.approx([40, 90, 60, 200], abs=3)


def test_the_report_shows_in_a_browser_with_no_other_file(run, dataset, page, tmp_path):
    name = "<img src=x onerror=alert(1)> é"
    truth = load_state(shutil.copytree(dataset / CLIP, tmp_path / "truth" / name))
    frames = [list(frame.entities) for frame in truth.frames]
    frames[9][0] = frames[9][0].model_copy(update={"center": (0, 0.1, -1.4)})
    add_padding(truth.with_entities(frames)).save(tmp_path / "states" / name / "scene_c.json")
    run("evaluate", tmp_path / "states", tmp_path / "truth", "--report", tmp_path / "r.html")

    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((tmp_path / "r.html").as_uri())
    assert events == [page.url]
    assert page.inner_text("h1") == f"Mean 3D IoU {1 - 1 / (3 * len(frames)):.3f}"
    assert page.inner_text("figcaption").startswith(f"IoU 0.67, frame 9 of {name}\nagent missed")
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 4
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    url = page.get_attribute("figure img", "src")
    image = np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))[:, :600]
    pink = where(image, (255, 90, 220), 70) * 280 / 400
    assert np.linalg.norm(pink - truth.camera.project((0, 0.1, -1.4)), axis=1).min() < 15
    assert image[390, 10].max() > 100  # The video is behind them.
