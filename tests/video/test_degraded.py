"""Footage as people really have it gives the state of the clean file."""

import itertools

import cv2
import numpy as np
import pytest

from benchmarks.degrade import DEGRADED, noisy, with_cursor, with_logo
from benchmarks.recode import offsets
from derender.state.images import write_image
from derender.state.scenes import split_scenes
from derender.synth.dataset import DatasetSpec
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from tests.builders import LANE, centers, codes, goal, save_video, scene_of, walk, wall

pytestmark = pytest.mark.slow

LEAD_IN = 8
CAST = ["agent", "goal", "barrier"]


def filmed(renderer, *bodies, **options):
    return [shot.color.copy() for shot in film(renderer, scene_of(*bodies, **options))]


@pytest.fixture(scope="module")
def images(renderer):
    shown = filmed(renderer, walk(Step(0.4, LANE + 0.4), wait=12, speed=0.03), goal(), wall())
    return [shown[0] * 0] * LEAD_IN + shown


@pytest.fixture(scope="module")
def see(derenderer, tmp_path_factory):
    path = tmp_path_factory.mktemp("degraded") / "a.mp4"
    return lambda frames, **options: derenderer(save_video(path, frames), **options)


@pytest.fixture(scope="module")
def clean(see, images):
    return see(images)


def spans(state):
    return [(scene.start, scene.stop) for scene in state.scenes]


@pytest.mark.parametrize("name", DEGRADED)
def test_the_entities_and_their_centres_are_the_same(see, images, clean, name):
    state = see(DEGRADED[name](images))
    assert (state.ids, len(state.scenes)) == (CAST, 1)
    gaps = offsets(state, clean, colors=name != "grey")
    assert np.nanmax(gaps) < 0.03
    assert np.isfinite(gaps[LEAD_IN:]).mean() > 0.8
    assert not any(frame.entities for frame in state.frames[:LEAD_IN])
    assert codes(state) == ({"colors_guessed"} if name == "grey" else set())
    if name in ("fade-out", "end-card"):
        assert not state.frames[-1].entities


@pytest.mark.parametrize("sigma", [3, 16])
def test_noise_of_any_strength_leaves_the_obstacles(see, images, clean, sigma):
    assert np.nanmax(offsets(see(noisy(images, sigma)), clean)) < 0.03


@pytest.mark.parametrize(
    "mark",
    [
        lambda images: with_logo(images, (0.1, 0.86), (40, 160, 70)),
        lambda images: [*images[:LEAD_IN], *with_logo(images[LEAD_IN:])],
        lambda images: with_cursor(images, inks=((0, 0, 0), (255, 255, 255))),
    ],
    ids=["logo on the floor", "logo over the scene alone", "black cursor"],
)
def test_what_is_burnt_in_is_no_entity(see, images, mark):
    assert see(mark(images)).ids == CAST


def test_a_white_cursor_on_a_dim_floor_is_no_entity(see, images):
    dim = [image // 3 for image in images]
    state = see(DEGRADED["triangle-cursor"](dim))
    assert state.ids == see(dim).ids


def test_a_window_frame_does_not_make_a_very_dark_room_flat(see, renderer):
    scene = DatasetSpec(split="test").scene(12)[0]
    shown = [shot.color.copy() for shot in itertools.islice(film(renderer, scene), 40)]
    assert shown[0].mean() < 70
    state = see(DEGRADED["window"]([shown[0] * 0] * LEAD_IN + shown))
    assert (state.world, spans(state)) == ("agent", [(LEAD_IN, LEAD_IN + len(shown))])


def test_a_trial_that_is_shown_twice_is_two_scenes(see, images, clean):
    shown, count = images[LEAD_IN:], len(images) - LEAD_IN
    state = see(shown * 2)
    assert spans(state) == [(0, count), (count, 2 * count)]
    for part in split_scenes(state):
        assert centers(part) == pytest.approx(centers(split_scenes(clean)[0]), abs=0.03)


@pytest.mark.parametrize("mixed", [0, 12], ids=["cut", "dissolve"])
def test_another_room_is_another_scene(see, images, renderer, mixed):
    first = images[LEAD_IN:]
    second = filmed(renderer, walk(Step(0.4, LANE), shape="cone"), goal(-0.8), seed=2)
    shares = np.linspace(0, 1, mixed + 2)[1:-1]
    between = [(first[-1] * (1 - k) + second[0] * k).round().astype(np.uint8) for k in shares]
    state = see(first + between + second)
    assert np.array(spans(state)) == pytest.approx(
        np.cumsum([0, len(first), mixed, len(second)]).reshape(2, 2), abs=mixed / 3
    )
    assert [part.ids for part in split_scenes(state)] == [CAST, CAST[:2]]


def test_a_folder_of_frames_takes_the_rate_that_is_given(derenderer, images, clean, tmp_path):
    for number, image in enumerate(images[::4]):
        write_image(tmp_path / f"{number:04}.png", image)
    state = derenderer(tmp_path, fps=35 / 4)
    assert (state.video.fps, state.frames[7].time) == (8.75, 0.8)
    ours, theirs = (own.to_arrays()["velocity"][row, 0] for own, row in ((state, 8), (clean, 32)))
    assert np.linalg.norm(theirs) > 0.9
    assert ours == pytest.approx(theirs, abs=0.25)


def test_the_joints_of_a_plain_wall_and_floor_are_no_border():
    image = np.full((280, 420, 3), 48, np.uint8)
    image[140:], image[8], image[260] = (178, 147, 95), 34, (160, 130, 80)
    assert Cleaned(ArrayVideo([image])).size == (420, 280)


def test_a_lenss_black_rim_is_no_border(images):
    large = cv2.resize(images[-1], (1080, 720))
    assert Cleaned(ArrayVideo(list(DEGRADED["barrel"]([large])))).size == (1080, 720)
