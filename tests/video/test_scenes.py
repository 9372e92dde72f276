"""Cuts, flashes, cards and counters in drawn animations, and files of unusual forms."""

import av
import cv2
import numpy as np
import pytest

from benchmarks.degrade import with_cursor
from derender import InputError
from derender.video.arrays import ArrayVideo
from derender.video.cleaning import Cleaned
from derender.video.reader import Video
from tests import drawn
from tests.builders import codes
from tests.drawn import BLACK, WHITE, bar, fill, paper, ring
from tests.video.test_edited import encode


def spans(images, fps=30):
    return [(s.start, s.stop) for s in Cleaned(ArrayVideo(list(images), fps)).scenes]


def counted(images, place=(250, 290), ink=(200, 0, 0), text="frame {}"):
    return [
        cv2.putText(image.copy(), text.format(number), place, 0, 1, ink, 2, cv2.LINE_AA)
        for number, image in enumerate(images)
    ]


@pytest.mark.parametrize("shares", [(1, 1), (0.85, 0.85, 0.85), (0.4, 0.8, 1, 0.7, 0.3)])
@pytest.mark.parametrize("clip", [drawn.jump, drawn.launch, drawn.crossing])
def test_a_white_flash_divides_nothing(clip, shares):
    images = list(clip())
    for number, share in enumerate(shares, 30):
        images[number] = cv2.addWeighted(images[number], 1 - share, paper(), share, 0)
    assert spans(images) == [(0, len(images))]


def test_things_are_followed_through_a_flash(derenderer):
    images = list(drawn.jump())
    images[12:15] = [paper()] * 3
    state = derenderer(images, fps=30)
    assert len({tuple(entity.id for entity in frame.entities) for frame in state.frames}) == 1


def test_a_flash_or_a_black_frame_between_trials_divides_them():
    trial = list(drawn.jump())
    assert spans([*trial, paper(), paper(), *trial]) == [(0, 70), (72, 142)]
    assert spans([*trial[:30], paper(BLACK), *trial[31:]]) == [(0, 30), (31, 70)]


@pytest.mark.parametrize("count", [1, 40])
@pytest.mark.parametrize(
    ("clip", "ground", "ink"), [(drawn.launch, WHITE, BLACK), (drawn.crossing, BLACK, WHITE)]
)
def test_a_prompt_on_the_actions_own_background_is_a_card(clip, ground, ink, count):
    images = list(clip())
    prompt = cv2.putText(paper(ground), "Did it? Press F or J", (40, 110), 0, 0.9, ink, 2)
    assert spans(images + [prompt] * count) == [(0, len(images))]


@pytest.mark.parametrize(("blank", "wall", "floor"), [(0, 48, 70), (0, 30, 48), (255, 213, 195)])
def test_a_cursor_does_not_join_a_blank_screen_to_a_room_of_little_contrast(blank, wall, floor):
    room = np.full((320, 520, 3), wall, np.uint8)
    room[160:] = floor
    room += (np.arange(520) // 20 % 3 * 6).astype(np.uint8)[:, None]
    shown = [cv2.circle(room.copy(), (60 + 3 * n, 150), 12, (200, 0, 200), -1) for n in range(60)]
    assert spans(with_cursor([np.full_like(room, blank)] * 20 + shown)) == [(20, 80)]


def test_one_odd_last_frame_is_a_card():
    images = list(drawn.jump())
    assert spans([*images, images[0]]) == [(0, 70)]


def test_a_tower_that_is_set_up_again_is_a_cut_though_its_caption_also_changes():
    def tower(share, caption):
        image = cv2.putText(paper(), caption, (5, 290), 0, 1, BLACK, 2)
        for level, color in enumerate([(0, 150, 0), (220, 200, 0), (0, 0, 200), (200, 0, 0)]):
            x, y = 170 + 45 * level * share * (-1) ** level / 2, 200 - 50 * level * (1 - share)
            fill(image, bar(x, y, x + 50, y + 50), color)
        return image

    shares = np.interp(np.arange(60), (15, 40), (0, 1))
    images = [tower(s, "AB") for s in shares] + [tower(0, "do(X)")] * 20
    assert spans(images + [tower(s, "CD") for s in shares]) == [(0, 60), (60, 140)]


@pytest.mark.parametrize("navy", [False, True])
def test_a_small_agent_that_is_put_back_is_a_cut_beside_a_large_wall_or_a_dark_one(navy):
    def frame(x, has_wall):
        image = fill(paper((220, 180, 110)), bar(0, 0, 400, 140), (50, 50, 55))
        if has_wall:
            fill(image, bar(280, 100, 380, 280), (56, 131, 74))
        return fill(image, bar(x, 150, x + 16, 166), (25, 25, 120) if navy else (237, 12, 239))

    trial = [frame(x, not navy and x < 190) for x in np.interp(range(60), (15, 45), (200, 40))]
    assert spans(trial + trial) == [(0, 60), (60, 120)]


@pytest.mark.parametrize("mixed", [0, 16])
def test_two_trials_with_the_colours_dealt_anew_are_two_scenes(mixed):
    first = list(drawn.launch())
    second = [np.ascontiguousarray(image[..., [1, 0, 2]]) for image in first]
    shares = np.linspace(0, 1, mixed + 2)[1:-1]
    between = [cv2.addWeighted(first[-1], 1 - k, second[0], k, 0) for k in shares]
    expected = [(0, 50), (50 + mixed, 100 + mixed)]
    assert np.array(spans(first + between + second)) == pytest.approx(np.array(expected), abs=4)


def test_steps_in_a_grid_are_no_cuts_with_a_counter_running():
    images = counted(np.repeat(list(drawn.grid_world()), 40, axis=0), (310, 280), BLACK, "{:04}")
    assert spans(images) == [(0, len(images))]


def test_a_frame_counter_is_no_entity(derenderer):
    state = derenderer(counted(drawn.launch()), fps=30)
    assert (len(state.ids), len(state.scenes), codes(state)) == (2, 1, set())


def test_a_thing_that_spins_in_a_corner_is_no_counter():
    images = [fill(paper(), ring((40, 40), 18, 3, 25 * number), BLACK) for number in range(60)]
    assert Cleaned(ArrayVideo(images)).ignored is None


def test_bottom_up_mjpeg_is_read_as_any_other(tmp_path):
    images = [fill(paper(), ring((40 + 20 * n, 40), 20), BLACK)[:288] for n in range(8)]
    # FFmpeg turns over a picture that has this comment, by giving its planes a negative stride.
    comment = b"Metasoft MJPEG Codec\0"
    comment = b"\xff\xfe\0" + bytes([len(comment) + 2]) + comment
    with av.open(str(path := tmp_path / "a.avi"), "w") as container:
        stream = container.add_stream("mjpeg", 10, width=400, height=288, pix_fmt="yuvj420p")
        for number, image in enumerate(images):
            data = cv2.imencode(".jpg", image[::-1])[1].tobytes()
            packet = av.Packet(data[:2] + comment + data[2:])
            packet.stream, packet.pts, packet.dts = stream, number, number
            container.mux(packet)
    for frame, image in zip(Cleaned(Video(path)).frames(), images, strict=True):
        assert cv2.absdiff(frame.image, image).max() < 40


@pytest.mark.parametrize(("code", "name"), [(8, "YCgCo"), (14, "ICtCp")])
def test_a_colour_matrix_that_cannot_be_read_is_named(tmp_path, code, name):
    path = encode(tmp_path / "a.mkv", "ffv1", "yuv444p", [paper()], "rgb24", colorspace=code)
    with pytest.raises(InputError, match=f"colour matrix, {name}"):
        list(Video(path).frames())


def test_real_clips_have_their_number_of_trials(real):
    for name, count in (("cube_tower_falls_twice.gif", 2), ("chase_eight_dots.mp4", 1)):
        assert len(Cleaned(Video(real / "stimuli" / name)).scenes) == count
