from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from derender import InputError
from derender.video.reader import Video
from tests.builders import save_video

COLOR = (0, 188, 212)


def flat(color=COLOR, size=(64, 48)):
    return np.full((size[1], size[0], 3), color, np.uint8)


def encode(path, codec, pixels, stamps=range(5), colorspace=None, full=False, size=(64, 48)):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=25)
        (stream.width, stream.height), stream.pix_fmt = size, pixels
        if colorspace:
            stream.codec_context.colorspace = 1
        stream.codec_context.color_range = 2 if full else 1
        for stamp in stamps:
            frame = av.VideoFrame.from_ndarray(flat(size=size), format="rgb24").reformat(
                format=pixels, dst_colorspace=colorspace, dst_color_range="JPEG" if full else "MPEG"
            )
            frame.pts, frame.time_base = stamp, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "options"),
    [
        ("a.MP4", "libx264", "yuv420p", {}),
        ("a.mp4", "libx264", "yuv420p", {"colorspace": "ITU709"}),
        ("a.mp4", "libx264", "yuv420p", {"full": True}),
        ("a.mkv", "libx264", "yuv420p10le", {}),
        ("a.mov", "libx264", "yuv444p", {"size": (65, 47)}),
        ("a.webm", "libvpx-vp9", "yuv420p", {}),
        ("a.avi", "mpeg4", "yuv420p", {}),
    ],
)
def test_every_encoding_gives_the_same_rgb(tmp_path, name, codec, pixels, options):
    frames = list(Video(encode(tmp_path / name, codec, pixels, **options)).frames())
    assert len(frames) == 5
    assert frames[2].image[20, 20].tolist() == pytest.approx(COLOR, abs=4)


def test_each_frame_keeps_its_own_time(tmp_path):
    video = Video(encode(tmp_path / "a.mkv", "libx264", "yuv420p", stamps=(5, 6, 10, 30)))
    assert [frame.time for frame in video.frames()] == pytest.approx([0, 0.04, 0.2, 1])
    assert [frame.index for frame in video.frames({1, 3})] == [1, 3]


def test_a_frame_folder_is_read_in_numeric_order_without_its_side_files(tmp_path):
    for number in (10, 2, 1):
        Image.fromarray(flat(number)).convert("RGBA").save(tmp_path / f"img_image-{number}.png")
        Image.fromarray(flat(99)).save(tmp_path / f"id_image-{number}.png")
    assert [frame.image[0, 0].tolist() for frame in Video(tmp_path).frames()] == [
        [number] * 3 for number in (1, 2, 10)
    ]


@pytest.mark.parametrize("keep", [0, 0.001, 0.6])
def test_a_file_cut_short_is_refused(tmp_path, sample, keep):
    data = sample.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[: int(len(data) * keep)])
    with pytest.raises(InputError, match=r"cut\.mp4"):
        list(Video(tmp_path / "cut.mp4").frames())


def test_a_size_past_the_limits_is_refused(tmp_path):
    with pytest.raises(InputError, match="4098x32 is outside the limits"):
        Video(save_video(tmp_path / "wide.mp4", [flat(size=(4098, 32))]))
