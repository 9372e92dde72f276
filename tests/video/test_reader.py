import os
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from benchmarks.recode import add_silence, encode
from derender import InputError
from derender.video import reader
from derender.video.reader import Video
from tests.builders import save_video

COLOR = (0, 188, 212)
NOISE = list(np.random.default_rng(0).integers(256, size=(40, 48, 64, 3), dtype=np.uint8))
CONTAINERS = {
    "a.mp4": {},
    "index-first.mp4": {"muxer": {"movflags": "faststart"}},
    "fragments.mp4": {"muxer": {"movflags": "empty_moov", "frag_duration": "200000"}},
    "sound.mov": {"sound": 3},
    "a.mkv": {},
    "sound.mkv": {"sound": 3},
    "a.webm": {},
    "live.webm": {"muxer": {"live": "1"}},
    "a.avi": {},
    "a.gif": {"pixels": "rgb8"},
}


def flat(color=COLOR, size=(64, 48)):
    return np.full((size[1], size[0], 3), color, np.uint8)


def refusal(path):
    with pytest.raises(InputError) as error:
        list(Video(path).frames())
    assert str(path) in str(error.value)
    return error.value.cause


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("a.MP4", (64, 48), {}),
        ("a.mp4", (64, 48), {"bt709": True}),
        ("a.mp4", (64, 48), {"full_range": True}),
        ("a.mp4", (128, 48), {"squeeze": 2}),
        ("a.mkv", (64, 48), {"pixels": "yuv420p10le"}),
        ("a.mov", (65, 47), {"pixels": "yuv444p"}),
        ("a.webm", (64, 48), {"bt709": True}),
        ("a.avi", (64, 48), {}),
    ],
)
def test_every_encoding_gives_the_same_rgb(tmp_path, name, size, options):
    video = Video(encode(tmp_path / name, [flat(size=size)] * 5, **options))
    frames = list(video.frames())
    assert (len(frames), video.size) == (5, size)
    assert frames[2].image[20, 20].tolist() == pytest.approx(COLOR, abs=4)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_metadata_is_applied(tmp_path, turns, mirrored):
    stored = flat(0)
    stored[:16, :16] = 255
    with av.open(str(tmp_path / "a.mov"), "w") as container:
        stream = container.add_stream("libx264", width=64, height=48)
        stream.set_display_rotation(90 * turns, hflip=mirrored)  # Anticlockwise, then mirrored.
        container.mux(stream.encode(av.VideoFrame.from_ndarray(stored)) + stream.encode())
    (frame,) = Video(tmp_path / "a.mov").frames()
    shown = np.rot90(stored, turns)[:, :: -1 if mirrored else 1]
    assert np.array_equal(frame.image > 128, shown > 128)


def test_odd_names_and_tags_do_not_matter(tmp_path):
    data = encode(tmp_path / "a.avi", NOISE[:2]).read_bytes()
    assert b"Lavf" in data
    (path := tmp_path / "http: 100%d é.avi").write_bytes(data.replace(b"Lavf", b"L\xe9vf"))
    assert len(list(Video(path).frames())) == 2


def test_a_photo_is_turned_upright(tmp_path):
    (tags := Image.Exif())[0x0112] = 6
    Image.fromarray(flat()).save(tmp_path / "a.jpg", exif=tags)
    assert Video(tmp_path / "a.jpg").size == (48, 64)


def test_each_frame_keeps_its_own_time(tmp_path):
    video = Video(encode(tmp_path / "a.mkv", NOISE[:4], rate=25, stamps=(5, 6, 10, 30)))
    assert [frame.time for frame in video.frames()] == pytest.approx([0, 0.04, 0.2, 1])
    assert [frame.index for frame in video.frames({1, 3})] == [1, 3]
    ntsc = Video(encode(tmp_path / "a.mp4", NOISE, rate=Fraction(30000, 1001)))
    assert [frame.time for frame in ntsc.frames()] == pytest.approx(np.arange(40) * 1001 / 30000)


def test_the_tick_of_a_variable_rate_clock_is_not_its_rate(tmp_path):
    video = Video(encode(tmp_path / "a.webm", NOISE[:5], rate=1000, stamps=(0, 31, 70, 99, 200)))
    assert (video.expected_frames, video.fps) == (5, 20)


@pytest.mark.parametrize("count", [7, 400, 10**6])
def test_a_wrong_frame_count_in_the_header_changes_nothing(tmp_path, count):
    data = bytearray((path := encode(tmp_path / "a.avi", NOISE)).read_bytes())
    for header, offset in ((b"avih", 24), (b"strh", 40)):
        assert struct.unpack_from("<I", data, data.index(header) + offset) == (40,)
        struct.pack_into("<I", data, data.index(header) + offset, count)
    path.write_bytes(data)
    assert [frame.index for frame in Video(path).frames()] == list(range(40))


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_a_frame_folder_is_read_in_numeric_order_without_its_side_files(tmp_path, suffix):
    for number in (10, 2, 1):
        image = Image.fromarray(flat(10 * number)).convert("RGBA" if suffix == ".png" else "RGB")
        image.save(tmp_path / f"img_image-{number}{suffix}")
        for kind in ("id", "depth"):
            Image.fromarray(flat(255)).save(tmp_path / f"{kind}_image-{number}.png")
    video = Video(tmp_path)
    assert [f.image[0, 0].tolist() for f in video.frames()] == [[10] * 3, [20] * 3, [100] * 3]
    assert video.warnings == [f"frames seem to be missing after img_image-2{suffix}"]


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_video_that_ends_early_is_never_passed_off_as_whole(tmp_path, name):
    data = (path := encode(tmp_path / name, NOISE, **CONTAINERS[name])).read_bytes()
    assert len(list(Video(path).frames())) == 40
    for share in np.random.default_rng(0).uniform(0, 0.97, 12):
        kept = data[: int(len(data) * share)]
        for rest in (b"", bytes(len(data) - len(kept))):  # A download may reserve its space.
            path.write_bytes(kept + rest)
            assert refusal(path)


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_a_frame_folder_with_a_broken_last_frame_is_refused(tmp_path, suffix, share):
    for number in range(3):
        Image.fromarray(NOISE[number]).save(path := tmp_path / f"{number}{suffix}")
    os.truncate(path, int(share * path.stat().st_size))
    with pytest.raises(InputError, match=path.name):
        list(Video(tmp_path).frames())


@pytest.mark.parametrize("suffix", ["mp4", "mov"])
def test_sound_alone_is_refused(tmp_path, suffix):
    with av.open(str(path := tmp_path / f"a.{suffix}"), "w") as container:
        add_silence(container, container.add_stream("aac", rate=48000, layout="mono"), 1)
    assert refusal(path) == "it has sound only"


def test_a_misnamed_file_is_refused_with_its_cause(tmp_path):
    video = encode(tmp_path / "a.mp4", NOISE[:2])
    Image.fromarray(flat()).save(tmp_path / "picture.mp4", "PNG")
    frames = list(map(Image.fromarray, NOISE[:2]))
    frames[0].save(tmp_path / "moving.webp", save_all=True, append_images=frames[1:])
    (tmp_path / "video.png").write_bytes(video.read_bytes())
    (tmp_path / "notes.txt").write_text("FFmpeg would film this.\n" * 200)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    (tmp_path / "empty.mp4").touch()
    os.mkfifo(tmp_path / "pipe.mp4")
    causes = {
        "picture.mp4": "it is a still image",
        "moving.webp": "it holds several frames",
        "video.png": "not a PNG",
        "notes.txt": "not a readable video",
        "list.mp4": "not a readable video",
        "empty.mp4": "the file is empty",
        "pipe.mp4": "not a file",
        "absent.mp4": "no such file",
    }
    assert {name: refusal(tmp_path / name)[: len(c)] for name, c in causes.items()} == causes


def test_a_size_past_the_limits_is_refused(tmp_path):
    wide = flat(size=(4098, 32))
    Image.fromarray(wide).save(tmp_path / "wide.png")
    for path in (tmp_path / "wide.png", save_video(tmp_path / "wide.mp4", [wide])):
        assert refusal(path).startswith("4098x32 is outside the limits")


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_length_past_the_limit_is_refused_on_opening(tmp_path, monkeypatch, name):
    monkeypatch.setattr(reader, "MAX_FRAMES", 30)
    with pytest.raises(InputError, match="limit of 30 frames"):
        Video(encode(tmp_path / name, NOISE))
