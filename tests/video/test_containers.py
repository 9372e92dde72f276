from pathlib import Path

import av
import numpy as np
import pytest

from derender import InputError
from derender.video.reader import Video
from derender.video.sources import find_sources

LEVELS = list(range(20, 220, 10))
#: The name, then FFmpeg's format and codec, and whether the container can show a cut.
KINDS = [
    ("a.MTS", "mpegts", "libx264", False),
    ("a.m2ts", "mpegts", "libx264", False),
    ("a.ts", "mpegts", "mpeg2video", False),
    ("a.mpg", "mpeg", "mpeg1video", False),
    ("a.vob", "vob", "mpeg2video", False),
    ("a.h264", "h264", "libx264", False),
    ("a.nut", "nut", "mpeg4", False),
    ("a.wmv", "asf", "wmv2", True),
    ("a.ogv", "ogg", "libvpx", True),
    ("a.flv", "flv", "flv", True),
    ("a.3gp", "3gp", "h263", True),
    ("a.mxf", "mxf", "mpeg2video", True),
]


def write(path, kind, codec, *tracks):
    """Each track is a list of grey levels, under some noise."""
    noise = np.random.default_rng(0).integers(-20, 21, (len(LEVELS), 96, 128, 1)).repeat(3, 3)
    with av.open(str(path), "w", kind) as container:
        streams = [container.add_stream(codec, 25, width=128, height=96) for _ in tracks]
        for stream, levels in zip(streams, tracks, strict=True):
            for number, level in enumerate(levels):
                frame = av.VideoFrame.from_ndarray((noise[number] + level).astype(np.uint8))
                frame.pts = number
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
    return path


def levels_of(path):
    return [frame.image.mean() for frame in Video(path).frames()]


@pytest.mark.parametrize(("name", "kind", "codec", "shows_a_cut"), KINDS)
def test_every_ordinary_container_is_found_and_read(tmp_path, name, kind, codec, shows_a_cut):
    path = write(tmp_path / name, kind, codec, LEVELS)
    assert list(find_sources(tmp_path)) == [path]
    assert levels_of(path) == pytest.approx(LEVELS, abs=4)
    times = [frame.time for frame in Video(path).frames()]
    assert times == pytest.approx(np.arange(20) / 25, abs=0.041 if kind == "vob" else 1e-6)
    data = path.read_bytes()
    for share in (0.21, 0.43, 0.55) * shows_a_cut:
        kept = data[: int(len(data) * share)]
        for rest in (b"", bytes(len(data) - len(kept))):  # A download may reserve its space.
            path.write_bytes(kept + rest)
            with pytest.raises(InputError, match=r"cut short|not a readable"):
                Video(path)


def test_frames_that_theora_only_marks_as_repeats_are_all_there():
    video = Video(path := Path(__file__).with_name("repeats.ogv"))  # 20 black frames, 13 white.
    assert (video.expected_frames, video.fps) == (33, 25)
    assert levels_of(path) == pytest.approx([0] * 20 + [255] * 13, abs=3)
    assert [frame.time for frame in video.frames({19, 31})] == pytest.approx([0.76, 1.24])


@pytest.mark.parametrize("other", [[200], [200, 100, 50]], ids=["poster", "thumbnails"])
@pytest.mark.parametrize(("name", "kind"), [("a.mkv", "matroska"), ("a.mov", "mov")])
def test_the_moving_track_is_taken_wherever_it_is(tmp_path, name, kind, other):
    for tracks in ((other, LEVELS), (LEVELS, other)):
        path = write(tmp_path / name, kind, "mpeg4", *tracks)
        assert levels_of(path) == pytest.approx(LEVELS, abs=4)


@pytest.mark.parametrize("name", ["list.m3u8", "list.ts", "list.wmv"])
def test_a_playlist_is_never_followed(tmp_path, name):
    write(tmp_path / "a.ts", "mpegts", "libx264", LEVELS)
    (tmp_path / name).write_text(
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:0.8,\na.ts\n#EXT-X-ENDLIST\n"
    )
    with pytest.raises(InputError, match="not a readable video"):
        Video(tmp_path / name)
