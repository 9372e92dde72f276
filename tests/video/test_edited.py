"""Footage that a phone, an editor or an eye-tracker has changed is read rightly, or is marked."""

from dataclasses import replace

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from derender import InputError
from derender.synth.filming import film
from derender.synth.motion import Step
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Video
from tests.builders import LANE, SIZE, centers, codes, goal, named, scene_of, walk, wall

CAST = ["agent", "goal", "barrier"]
WIDTH, HEIGHT = SIZE
PAINTS = np.array([(139, 195, 74), (200, 20, 60), (60, 90, 200), (128, 128, 128)], np.uint8)


def filmed(renderer, *bodies, **options):
    return [shot.color.copy() for shot in film(renderer, scene_of(*bodies, **options))]


@pytest.fixture(scope="module")
def images(renderer):
    return filmed(renderer, walk(Step(0.3, LANE + 0.3), wait=8, speed=0.026), goal(), wall())


@pytest.fixture(scope="module")
def others(renderer, images):
    """Of another room."""
    shown = filmed(renderer, walk(Step(0.2, LANE), shape="cone", speed=0.02), goal(-0.8), seed=2)
    return shown[: len(images)]


@pytest.fixture(scope="module")
def clean(derenderer, images):
    return derenderer(images)


def encode(path, codec, form, pictures, given, **tags):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 35)
        codec = stream.codec_context
        codec.height, codec.width, codec.pix_fmt = *pictures[0].shape[:2], form
        for name, value in tags.items():
            setattr(stream.codec_context, name, value)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, given)))
        container.mux(stream.encode())
    return path


def as_pq(nits):
    share = (nits / 1e4) ** (2610 / 16384)
    return ((3424 / 4096 + 2413 / 128 * share) / (1 + 2392 / 128 * share)) ** (2523 / 32)


def as_hlg(nits):
    """BT.2100's inverse OOTF, and then its OETF."""
    luminance = (nits / 1000 @ (0.2627, 0.6780, 0.0593))[..., None]
    scene = nits / 1000 * luminance ** (1 / 1.2 - 1)
    high = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-6)) + 0.55991073
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), high)


@pytest.mark.parametrize(("code", "signal", "white"), [(16, as_pq, 0.58), (18, as_hlg, 0.75)])
def test_hdr_has_the_colours_of_the_clean_file(tmp_path, code, signal, white):
    assert signal(np.full(3, 203.0)) == pytest.approx(white, abs=0.005)  # As BT.2408 says.
    to_2020 = [(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)]
    picture = np.tile(PAINTS.repeat(16, axis=0), (32, 1, 1))
    values = 65535 * signal(203 * (picture / 255) ** 2.4 @ np.transpose(to_2020))
    tags = {"color_trc": code, "color_primaries": 9}
    path = encode(tmp_path / "a.mkv", "ffv1", "gbrp16le", [values.astype("u2")], "rgb48le", **tags)
    assert next(Video(path).frames()).image.astype(int) == pytest.approx(picture, abs=3)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "float.tif"])
def test_deep_grey_is_read_as_in_8_bits(tmp_path, name):
    grey = np.tile(np.arange(256), (32, 1))
    deep = (grey / 255).astype("f4") if name == "float.tif" else (grey * 257).astype("u2")
    Image.fromarray(deep).save(tmp_path / name)
    assert (next(Video(tmp_path / name).frames()).image == grey[..., None]).all()


@pytest.mark.parametrize("form", ["array", "png", "mov", "webm"])
def test_what_is_transparent_is_not_there(tmp_path, form):
    picture = np.full((64, 64, 4), (0, 0, 255, 255), np.uint8)
    picture[:, :32], picture[20:40, 8:24, 0] = 0, 255
    path, codecs = (
        tmp_path / f"a.{form}",
        {"mov": ("qtrle", "argb"), "webm": ("libvpx-vp9", "yuva420p")},
    )
    if form == "png":
        Image.fromarray(picture).save(path)
    elif form in codecs:
        encode(path, *codecs[form], [picture] * 2, "rgba")
    frames = list((ArrayVideo([picture]) if form == "array" else Video(path)).frames())
    assert frames[-1].time == pytest.approx((len(frames) - 1) / 35, abs=1e-3)
    assert np.ptp(frames[0].image[:, :28]) < 8
    assert frames[0].image[30, 50].tolist() == pytest.approx([0, 0, 255], abs=8)


def test_repeated_frames_leave_the_speeds_and_the_frames_of_hints(derenderer, images, clean):
    rows = np.arange(len(images) * 60 // 35) * 35 // 60
    x, y = clean.camera.project(centers(clean)[rows[40]])
    hints = {"things": [{"at": [x, y], "frame": 40, "name": "walker"}]}
    state = derenderer([images[row] for row in rows], fps=60, hints=hints)
    assert [frame.time for frame in state.frames] == pytest.approx(
        np.arange(len(rows)) / 60, abs=1e-5
    )
    assert centers(state, "walker") == pytest.approx(centers(clean)[rows], abs=0.02)
    speeds = [np.linalg.norm(named(f, "walker").velocity) for f in state.frames]
    assert max(speeds) == pytest.approx(0.026 * 35, rel=0.12)


def test_steps_with_pauses_between_them_are_no_repeats(images):
    rows = np.cumsum([1, 1, 1, 1, 0, 0, 0] * 6) + 8
    assert np.isfinite(Cleaned(ArrayVideo([images[row] for row in rows])).taken).all()


@pytest.mark.parametrize("world", ["auto", "generic"])
def test_a_stretched_picture_is_marked(derenderer, renderer, images, clean, world):
    if world == "generic":
        ball = replace(goal(0.4, -1.4), shape="sphere")
        images = filmed(renderer, walk(shape="sphere", wait=1), ball)[:2]
        assert "stretched_picture" not in codes(derenderer(images, world=world))
    wide = [cv2.resize(image, (500, HEIGHT)) for image in images[::4]]
    assert "stretched_picture" in codes(derenderer(wide, world=world)) - codes(clean)


def test_an_eye_trackers_marker_is_no_entity_and_no_cut(derenderer, images):
    places = [(60, 200), (330, 230), (120, 240), (300, 40), (200, 220), (70, 60)]
    marked = [
        cv2.circle(image.copy(), places[n // 7 % 6], 10, (255, 0, 0), -1, cv2.LINE_AA)
        for n, image in enumerate(images)
    ]
    state = derenderer(marked)
    assert (state.ids, len(state.scenes)) == (CAST, 1)


def with_inset(image, other):
    image = image.copy()
    image[8:88, 290:410] = cv2.resize(other, (120, 80), interpolation=cv2.INTER_AREA)
    return image


@pytest.mark.parametrize(
    ("join", "last"),
    [
        (lambda a, b: np.hstack([a, b]), (WIDTH, 0, 2 * WIDTH, HEIGHT)),
        (lambda a, b: np.hstack([a, a[:, ::-1]]), (WIDTH, 0, 2 * WIDTH, HEIGHT)),
        (lambda a, b: np.vstack([a, b]), (0, HEIGHT, WIDTH, 2 * HEIGHT)),
        (with_inset, (290, 8, 410, 88)),
    ],
    ids=["pair", "mirrored", "stacked", "inset"],
)
def test_panels_are_found(images, others, join, last):
    panels = Cleaned(ArrayVideo([*map(join, images[::3], others[::3])])).panels
    assert (len(panels), panels[-1]) == (2, pytest.approx(last, abs=3))


def test_a_finding_names_the_panels_and_crop_picks_one(derenderer, images, others, clean):
    pair = [np.hstack(two) for two in zip(others, images, strict=True)]
    worst = derenderer(pair[::12]).quality.findings
    assert (
        "at 0,0,420,280 and 420,0,840,280" in {f.code: f.message for f in worst}["several_pictures"]
    )
    state = derenderer(pair, crop=(WIDTH, 0, 2 * WIDTH, HEIGHT))
    assert (state.ids, codes(state), state.video.width) == (CAST, set(), 2 * WIDTH)
    assert centers(state) == pytest.approx(centers(clean), abs=0.005)
    ours, theirs = (named(own.frames[0], "goal").box2d for own in (state, clean))
    assert ours == pytest.approx(np.add(theirs, (WIDTH, 0, WIDTH, 0)), abs=1)
    assert state.camera.cx == clean.camera.cx + WIDTH
    with pytest.raises(InputError, match="crop 0,0,900,280: it must be within 840x280"):
        derenderer(pair, hints={"crop": "0,0,900,280"})


def test_a_blurred_fill_is_a_border(images):
    def filled(image):
        fill = cv2.GaussianBlur(cv2.resize(image, (1020, 680))[:, 300:720], (0, 0), 12)
        return np.vstack([fill[:200], image, fill[-200:]])

    picture = Cleaned(ArrayVideo([*map(filled, images[::8])]))
    assert (*picture.corner, *picture.size) == pytest.approx((0, 200, *SIZE), abs=1)


def curtained(a, b, x):
    image, cut = (a if x < WIDTH / 2 else b).copy(), min(x, WIDTH - x) + 12
    image[:, :cut] = image[:, -cut:] = (128, 16, 32)
    return image


@pytest.mark.parametrize(
    "mix",
    [
        lambda a, b, x: np.hstack([b[:, :x], a[:, x:]]),
        lambda a, b, x: np.hstack([a[:, x:], b[:, :x]]),
        curtained,
    ],
    ids=["wipe", "push", "curtains"],
)
def test_a_sweep_divides_two_scenes_with_empty_frames(images, others, mix):
    between = [mix(images[-1], others[0], x) for x in range(20, WIDTH, 20)]
    first, second = Cleaned(ArrayVideo(images + between + others)).scenes
    assert len(images) - 5 <= first.stop <= len(images)
    assert 0 <= second.start - len(images + between) <= 5


def test_two_large_screens_that_move_at_once_are_no_wipe():
    tiles = np.random.default_rng(0).integers(90, 200, (20, 30, 3), np.uint8)
    room, pictures = cv2.resize(tiles, (360, 240), interpolation=cv2.INTER_NEAREST), []
    for top in np.interp(np.arange(60), (15, 40), (0, 150)).astype(int):
        pictures.append(picture := room.copy())
        picture[top : top + 70, :180], picture[170 - top : 240 - top, 180:] = PAINTS[1:3]
    assert Cleaned(ArrayVideo(pictures)).scenes == [range(60)]
