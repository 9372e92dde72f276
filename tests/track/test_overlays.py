"""What is drawn over a stimulus, or carried in it."""

import cv2
import numpy as np
import pytest

from derender.state.labels import AGENT
from tests import drawn
from tests.builders import save_video

PATH = drawn.along(60, (0, 40, 200), (25, 150, 50), (35, 230, 50), (59, 330, 190))
GREEN, ARROW = (40, 160, 70), [(0, 0), (0, 17), (4, 13), (7, 19), (10, 18), (7, 12), (12, 12)]


def trail(image, frame):
    cv2.polylines(image, [PATH[: frame + 1].astype(np.int32)], False, GREEN, 3, cv2.LINE_AA)


def pointer(image, frame):
    arrow = [np.int32(np.add(ARROW, (300 - 3 * frame, 250 - 40 * np.sin(frame / 9))))]
    cv2.polylines(cv2.fillPoly(image, arrow, drawn.WHITE), arrow, True, drawn.BLACK, 1, cv2.LINE_AA)


def flare(image, frame):
    away = np.hypot(*(np.indices(image.shape[:2])[::-1].T - PATH[45]).T)[..., None]
    glow = np.exp(-((away / 35) ** 2) - ((frame - 45) / 5) ** 2)
    image[:] = image + glow * (np.array([255, 120, 0]) - image)


@pytest.mark.parametrize("overlay", [trail, pointer, flare])
def test_an_overlay_is_no_entity_and_no_part_of_one(derenderer, tmp_path, overlay):
    images = []
    for frame, place in enumerate(PATH):
        overlay(
            image := drawn.fill(drawn.paper(), drawn.ring((365, 215), 16), (120, 40, 170)), frame
        )
        images.append(drawn.fill(image, drawn.ring(place, 15), GREEN))
    state = derenderer(save_video(tmp_path / "a.mp4", images))
    assert len(state.ids) == 2
    for frame in range(3, 60, 7):
        things = [each for each in state.frames[frame].entities if each.label <= AGENT]
        box = min((each.box2d for each in things), key=lambda box: box[0])
        assert box == pytest.approx([*PATH[frame] - 15, *PATH[frame] + 15], abs=5)


def test_a_carried_ball_is_an_entity_of_its_own(derenderer, tmp_path):
    images = [
        drawn.fill(
            drawn.fill(drawn.paper(), drawn.ring(place, 24, 3), GREEN),
            drawn.ring(place + (19, -4), 11),
            (240, 90, 90),
        )
        for place in PATH
    ]
    state = derenderer(save_video(tmp_path / "a.mp4", images))
    _, ball = sorted(entity.box2d for entity in state.frames[30].entities)
    assert ball == pytest.approx([*PATH[30] + (8, -15), *PATH[30] + (30, 7)], abs=2)
