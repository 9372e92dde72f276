"""Streaming RGB frames from a video, an image or a folder of frames."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.layout import FPS
from derender.state.passes import read_image
from derender.video.sources import IMAGE_SUFFIXES, frame_files

MIN_SIDE, MAX_SIDE = 32, 4096
MAX_FRAMES = 100_000
_READ_AHEAD = 4


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    time: float  # Seconds after the first frame.
    image: Array  # RGB (h, w, 3), upright.


class Video:
    """Can be read any number of times. Frame folders and images count as AGENT's 35 frames/s."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(path, "no such file or folder")
        self.path, self.fps, self.expected_frames = path, FPS, 0
        self.files = frame_files(path) if path.is_dir() else [path]
        if not self.files:
            raise InputError(path, "not a folder of numbered frames")
        self.size = (0, 0)
        with closing(self._decode({0})) as frames:
            if (first := next(frames, None)) is None:
                raise InputError(path, "it has no frames")
        self.size = first.image.shape[1], first.image.shape[0]
        self._check_size(*self.size)

    def _check_size(self, width: int, height: int) -> None:
        if not MIN_SIDE <= min(width, height) <= max(width, height) <= MAX_SIDE:
            limits = f"{MIN_SIDE} to {MAX_SIDE} pixels a side"
            raise InputError(self.path, f"{width}x{height} is outside the limits of {limits}")

    def _from_images(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        self.expected_frames = len(self.files)
        for index, path in enumerate(self.files):
            if wanted is None or index in wanted:
                yield Frame(index, index / FPS, read_image(path))

    def _from_container(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        # A playlist in disguise must not make FFmpeg open anything but files.
        with av.open(str(self.path.absolute()), options={"protocol_whitelist": "file"}) as source:
            if not source.streams.video:
                raise InputError(self.path, "it has no video stream")
            stream = source.streams.video[0]
            if stream.width:
                self._check_size(stream.width, stream.height)
            self.fps = float(stream.average_rate or stream.guessed_rate or FPS)
            self.expected_frames = stream.frames
            start, index, time = None, -1, 0.0
            for packet in source.demux(stream):
                if packet.is_corrupt:
                    raise InputError(self.path, f"damaged or cut short after frame {index}")
                for frame in packet.decode():
                    index += 1
                    stamp = index / self.fps if frame.time is None else frame.time
                    start = stamp if start is None else start
                    time = stamp - start
                    if wanted is None or index in wanted:
                        image = np.rot90(
                            frame.to_ndarray(format="rgb24"), round(frame.rotation / 90)
                        )
                        yield Frame(index, time, np.ascontiguousarray(image))
            promised = float(stream.duration * stream.time_base) if stream.duration else 0  # type: ignore[operator]
            if index + 1 < stream.frames and time + max(0.25, 3 / self.fps) < promised:
                raise InputError(self.path, f"cut short at {time:.1f} s of {promised:.1f} s")

    def _decode(self, wanted: Collection[int] | None) -> Generator[Frame]:
        still = self.files[0].suffix.lower() in IMAGE_SUFFIXES
        frames = self._from_images(wanted) if still else self._from_container(wanted)
        try:
            for frame in frames if wanted is None else itertools.islice(frames, len(wanted)):
                if max(frame.index + 1, self.expected_frames) > MAX_FRAMES:
                    raise InputError(self.path, f"longer than the limit of {MAX_FRAMES} frames")
                if self.size not in ((0, 0), frame.image.shape[1::-1]):
                    raise InputError(self.path, f"the picture changes size at frame {frame.index}")
                yield frame
        except av.FFmpegError as error:
            raise InputError(self.path, f"not a readable video: {error.strerror}") from error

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
