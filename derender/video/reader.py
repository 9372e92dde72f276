"""Streaming RGB frames from a video, an image or a folder of frames."""

from __future__ import annotations

import errno
import itertools
from collections.abc import Collection, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.images import check_size, read_image
from derender.state.layout import FPS
from derender.video.containers import is_whole
from derender.video.sources import IMAGE_SUFFIXES, frame_files, skipped_after

MAX_FRAMES = 100_000
_READ_AHEAD = 4
# Before 19, PyAV refuses a title that is not UTF-8 unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}
# FFmpeg's names. Sound and pictures are opened only to say what they are.
_FORMATS = (
    "mov,matroska,avi,gif,apng,mpeg,mpegts,mpegvideo,h264,hevc,ogg,flv,asf,yuv4mpegpipe,"
    "mp3,wav,flac,aac,png_pipe,jpeg_pipe,bmp_pipe,webp_pipe,tiff_pipe"
)


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    time: float  # Seconds after the first frame.
    image: Array  # RGB (h, w, 3), upright.


class Video:
    """Can be read any number of times. Frame folders and images count as AGENT's 35 frames/s."""

    def __init__(self, path: Path) -> None:
        if not (path.is_file() or path.is_dir()):
            raise InputError(path, "not a file" if path.exists() else "no such file or folder")
        if path.is_file() and not path.stat().st_size:
            raise InputError(path, "the file is empty")
        self.path, self.fps, self.expected_frames = path, FPS, 0
        self.files = frame_files(path) if path.is_dir() else [path]
        if not self.files:
            raise InputError(path, "not a folder of numbered frames")
        self._still = self.files[0].suffix.lower() in IMAGE_SUFFIXES
        if not (self._still or is_whole(path)):
            raise InputError(path, "damaged or cut short")
        gap = skipped_after(self.files) if path.is_dir() else None
        self.warnings = [f"frames seem to be missing after {gap.name}"] if gap else []
        self.size = (0, 0)
        with closing(self._decode({0})) as frames:
            if (first := next(frames, None)) is None:
                raise InputError(path, "it has no frames")
        self.size = first.image.shape[1], first.image.shape[0]

    def _from_images(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        self.expected_frames = len(self.files)
        for index, path in enumerate(self.files):
            if wanted is None or index in wanted:
                yield Frame(index, index / FPS, read_image(path))

    def _picture_stream(self, source: InputContainer) -> av.VideoStream:
        if source.format.name.endswith("_pipe"):
            raise InputError(self.path, "it is a still image, but is not named as one")
        moving = [s for s in source.streams.video if Disposition.attached_pic not in s.disposition]
        if not moving:
            cause = "it has sound only" if source.streams.audio else "it has no video stream"
            raise InputError(self.path, cause)
        stream = moving[0]
        if (codec := stream.codec_context) is None:
            raise InputError(self.path, "its codec is unknown")
        if codec.width:
            check_size(self.path, codec.width, codec.height)
        self.fps = float(stream.average_rate or stream.guessed_rate or FPS)
        self.expected_frames = stream.frames or round((source.duration or 0) / 1e6 * self.fps)
        return stream

    def _upright(self, frame: av.VideoFrame, pixel_aspect: Fraction | None) -> Array:
        width = round(frame.width * (pixel_aspect or 1))
        check_size(self.path, width, frame.height)
        image = frame.to_ndarray(format="rgb24", width=width, height=frame.height)
        if (display := frame.side_data.get("DISPLAYMATRIX")) is None:
            return image
        # The matrix takes a stored pixel (x, y) to the shown (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(display), np.int32)[:5].tolist()
        if abs(a) < abs(b):
            image, a, d = image.swapaxes(0, 1), c, b
        return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])

    def _from_container(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        # Left to itself, FFmpeg would film a text file, and follow a playlist in disguise.
        options = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
        with av.open(str(self.path.absolute()), options=options, **_ANY_TAGS) as source:
            stream = self._picture_stream(source)
            start, index, time, aspect = None, -1, 0.0, stream.sample_aspect_ratio
            for packet in source.demux(stream):
                if packet.is_corrupt:
                    raise InputError(self.path, f"damaged or cut short after frame {index}")
                for frame in packet.decode():
                    index += 1
                    stamp = index / self.fps if frame.time is None else frame.time
                    start = stamp if start is None else start
                    time = stamp - start
                    if wanted is None or index in wanted:
                        yield Frame(index, time, self._upright(frame, aspect))
            # An mp4's count is that of its index. Other headers' counts may simply be wrong.
            promised = float(stream.duration * stream.time_base) if stream.duration else 0  # type: ignore[operator]
            short = index + 1 < stream.frames and time + max(0.25, 3 / self.fps) < promised
            if short and "mp4" in source.format.name:
                raise InputError(self.path, f"cut short at {time:.1f} s of {promised:.1f} s")

    def _decode(self, wanted: Collection[int] | None) -> Generator[Frame]:
        frames = self._from_images(wanted) if self._still else self._from_container(wanted)
        try:
            for frame in frames if wanted is None else itertools.islice(frames, len(wanted)):
                if max(frame.index + 1, self.expected_frames) > MAX_FRAMES:
                    raise InputError(self.path, f"longer than the limit of {MAX_FRAMES} frames")
                if self.size not in ((0, 0), frame.image.shape[1::-1]):
                    raise InputError(self.path, f"the picture changes size at frame {frame.index}")
                yield frame
        except av.FFmpegError as error:
            cause = "its format is unknown" if error.errno == errno.EINVAL else error.strerror
            raise InputError(self.path, f"not a readable video: {cause}") from error

    def frames(self, wanted: Collection[int] | None = None) -> Generator[Frame]:
        """Every frame, or those whose index is in `wanted`, decoded a little ahead on a thread."""
        with closing(self._decode(wanted)) as frames, ThreadPoolExecutor(1) as thread:

            def some() -> list[Frame]:
                return list(itertools.islice(frames, _READ_AHEAD))

            coming = thread.submit(some)
            while ready := coming.result():
                coming = thread.submit(some)
                yield from ready


def is_black(image: Array) -> bool:
    return bool(image[::8, ::8].max() < 12)
