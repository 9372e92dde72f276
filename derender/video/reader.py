"""Streaming RGB frames from a video, an image or a folder of frames."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Protocol, TypeVar

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.footage import IMAGE_SUFFIXES
from derender.io.resources import thread_count
from derender.state.images import read_image
from derender.state.layout import FPS
from derender.video.bands import YUV, Bands
from derender.video.decoding import decode, measure
from derender.video.sources import frame_files, skipped_after

MAX_FRAMES = 100_000
_Item = TypeVar("_Item")
_READ_AHEAD = 4
_RATES = 0.1, 10_000


@dataclass(frozen=True, eq=False)
class Frame:
    index: int
    time: float  # Seconds after the first frame.
    image: Array  # RGB (h, w, 3), upright. Frames that repeat may share one, so never change it.
    changed: Array | None = None  # If known: whether each row differs from the last one given.


class Source(Protocol):
    """Frames as the user has them. They can be read any number of times."""

    path: Path
    size: tuple[int, int]
    fps: float
    expected_frames: int
    warnings: list[str]

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]: ...

    def changes(self) -> Iterator[Frame]:
        """Every frame, with what has `changed` if that is known sooner than its RGB."""


class Footage(Protocol):
    """Frames that are ready to be observed: only those of `scenes` are given."""

    size: tuple[int, int]
    fps: float
    scenes: list[range]

    def locate(self, pixels: Array) -> Array:
        """Where pixels (..., 2) of the user's frames are in these."""

    def carry(self, labels: Array) -> Array:
        """An image of integers, from the user's frames to these."""

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]: ...


def read_ahead(items: Iterator[_Item], batch: int = _READ_AHEAD) -> Generator[_Item]:
    """Yield the same items. If there is a core to spare, a thread prepares the next batch."""
    if thread_count() == 1:
        yield from items
        return

    def some() -> list[_Item]:
        return list(itertools.islice(items, batch))

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(some)
        while ready := coming.result():
            coming = thread.submit(some)
            yield from ready


def checked_rate(fps: float | None) -> float | None:
    if fps is not None and not (isinstance(fps, Real) and _RATES[0] <= fps <= _RATES[1]):
        raise InputError("fps", f"expected {_RATES[0]} to {_RATES[1]} frames a second, not {fps!r}")
    return fps and float(fps)


class Video:
    """A file or a folder. `fps` overrules a file's timestamps; images count as AGENT's 35."""

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self._rate = checked_rate(fps)
        if not (path.is_file() or path.is_dir()):
            raise InputError(path, "not a file" if path.exists() else "no such file or folder")
        if path.is_file() and not path.stat().st_size:
            raise InputError(path, "the file is empty")
        self.path = path
        self.files = frame_files(path) if path.is_dir() else [path]
        if not self.files:
            raise InputError(path, "not a folder of numbered frames")
        self._still = self.files[0].suffix.lower() in IMAGE_SUFFIXES
        measured = (len(self.files), FPS) if self._still else measure(path, MAX_FRAMES)
        self.expected_frames, self.fps = measured[0], self._rate or measured[1]
        if self.expected_frames > MAX_FRAMES:
            raise InputError(path, f"longer than the limit of {MAX_FRAMES} frames")
        gap = skipped_after(self.files) if path.is_dir() else None
        self.warnings = [f"frames seem to be missing after {gap.name}"] if gap else []
        self.size = (0, 0)
        with closing(self._decode({0})) as frames:
            if (first := next(frames, None)) is None:
                raise InputError(path, "it has no frames")
        self.size = first.image.shape[1], first.image.shape[0]

    def _from_images(self, wanted: Collection[int] | None) -> Iterator[Frame]:
        for index, path in enumerate(self.files):
            if wanted is None or index in wanted:
                yield Frame(index, index / self.fps, read_image(path))

    def _decode(
        self, wanted: Collection[int] | None, bands: Bands | None = None
    ) -> Generator[Frame]:
        if self._still:
            frames = self._from_images(wanted)
        else:
            frames = (
                Frame(index, index / self._rate if self._rate else time, image, changed)
                for index, time, image, changed in decode(self.path, self.fps, wanted, bands)
            )
        for frame in frames if wanted is None else itertools.islice(frames, len(wanted)):
            if self.size not in ((0, 0), frame.image.shape[1::-1]):
                raise InputError(self.path, f"the picture changes size at frame {frame.index}")
            yield frame

    def frames(self, wanted: Collection[int] | None = None) -> Generator[Frame]:
        """Every frame, or those whose index is in `wanted`."""
        return read_ahead(self._decode(wanted))

    def changes(self) -> Generator[Frame]:
        return read_ahead(self._decode(None, Bands(YUV)))
