"""One scene, in each form of file, gives one state."""

import numpy as np
import pytest

from benchmarks.recode import FORMS, offsets
from derender.synth.filming import film
from derender.synth.motion import Step
from tests.builders import LANE, goal, save_video, scene_of, walk, wall

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def images(renderer):
    scene = scene_of(walk(Step(0.45, LANE + 0.3), wait=3), goal(), wall())
    return [shot.color.copy() for shot in film(renderer, scene)]


@pytest.fixture(scope="module")
def clean(derenderer, images, tmp_path_factory):
    return derenderer(save_video(tmp_path_factory.mktemp("clean") / "a.mp4", images))


@pytest.mark.parametrize("name", FORMS)
def test_the_entities_and_their_centres_are_the_same(derenderer, images, clean, tmp_path, name):
    state = derenderer(FORMS[name](tmp_path / name, images))
    assert (state.ids, state.camera.source) == (["agent", "goal", "barrier"], "rig:one_goal")
    assert np.max(offsets(state, clean)) < (0.06 if name == "half-size.mp4" else 0.03)


def test_a_black_lead_in_gives_empty_frames(derenderer, images, tmp_path):
    state = derenderer(save_video(tmp_path / "a.mp4", [images[0] * 0] * 3 + images[:1]))
    assert [len(frame.entities) for frame in state.frames] == [0, 0, 0, 3]
