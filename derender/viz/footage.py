"""Finding the video that a state was made from, and the picture of each of its frames."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.models.detections import resize
from derender.state import VideoState
from derender.state.layout import STATE_NAME, Clip
from derender.state.padding import PAD
from derender.video.reader import Video
from derender.video.sources import VIDEO_SUFFIXES


def find_footage(path: Path, state: VideoState) -> Path | None:
    """In the folder of a state file: AGENT's footage, or the video that the state names."""
    if path.is_dir() or path.name == STATE_NAME:
        return Clip(path if path.is_dir() else path.parent).footage
    named = path.parent / Path(state.video.source).name
    return named if named.suffix.lower() in VIDEO_SUFFIXES and named.is_file() else None


def pictures(
    path: Path, count: int, size: tuple[int, int], rows: Collection[int] | None = None
) -> Iterator[tuple[int, Array]]:
    """(row, RGB at `size`) for a state of `count` frames, which may lack the video's padding."""
    video = Video(path)
    found = video.expected_frames
    if found - count not in (0, 3 * PAD):  # An edit list may hide some.
        found = sum(1 for _ in video.frames())
    if found - count not in (0, 3 * PAD):
        raise InputError(path, f"{found} frames, but the state has {count}")
    start = 2 * PAD * (found > count)
    frames = video.frames({start + row for row in (range(count) if rows is None else rows)})
    return ((frame.index - start, resize(frame.image, size)) for frame in frames)
