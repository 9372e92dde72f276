"""Finding the video that a state was made from, and the picture of each of its frames."""

from __future__ import annotations

import glob
import itertools
import operator
import os
from collections.abc import Collection, Iterator
from pathlib import Path, PurePath

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.footage import footage_digest
from derender.models.detections import resize
from derender.state import VideoState
from derender.state.layout import IMAGES_NAME, STATE_NAME, VIDEO_NAME, Clip
from derender.state.padding import PAD
from derender.video.reader import Video
from derender.video.sources import VIDEO_SUFFIXES, find_sources


def is_footage_of(path: Path, state: VideoState) -> bool:
    """Whether a video has the content that a state was made from, if the state says."""
    known = state.video.digest
    return footage_digest(path) == known if known else os.path.exists(path)


def find_footage(path: Path, state: VideoState) -> Path | None:
    """The video of a state file, but not one that has taken its place.

    It is where the state says, perhaps under a new name; or beside the file, as AGENT's are.
    """
    folder, video = path if path.is_dir() else path.parent, state.video
    if video.path and is_footage_of(recorded := folder / video.path, state):
        return recorded
    named = folder / Path(video.source).name
    if path.is_dir() or path.name == STATE_NAME:
        places = [*filter(None, [Clip(folder).footage])]
    else:
        places = [named] if named.suffix.lower() in VIDEO_SUFFIXES and os.path.isfile(named) else []
    if video.path and video.digest and recorded.suffix:
        places += sorted(recorded.parent.glob(f"*{glob.escape(recorded.suffix)}"))
    return next((place for place in places if is_footage_of(place, state)), None)


def shared_end(one: PurePath, other: PurePath) -> int:
    """How many of their last parts are the same."""
    same = map(operator.eq, one.parts[::-1], other.parts[::-1])
    return sum(itertools.takewhile(bool, same))


class MovedFootage:
    """The inputs under a folder, which may not be where they were derendered from."""

    def __init__(self, root: Path) -> None:
        self._by_name: dict[str, list[Path]] = {}
        for source in find_sources(root.absolute()):
            self._by_name.setdefault(source.name, []).append(source)

    def find(self, name: str, state: VideoState) -> Path | None:
        """For the state file at `name` in its run: the video that has its digest.

        For an older state, of several videos of the right name, the one with the most folders in
        common with where it was, or with the file; none if that ties.
        """
        source = Path(state.video.source).name
        if state.video.digest:
            likeliest = itertools.chain(self._by_name.get(source, ()), *self._by_name.values())
            return next((path for path in likeliest if is_footage_of(path, state)), None)
        places = [Path(name).parent / source, Path(state.video.path or source)]

        scores = {
            path: max(shared_end(path, place) for place in places)
            for path in self._by_name.get(source, ())
        }
        most = max(scores.values(), default=0)
        best = [path for path, score in scores.items() if score == most]
        # AGENT's videos all have one name, so that alone says nothing.
        named_alone = most == 1 and source in (VIDEO_NAME, IMAGES_NAME) and "/" in name
        return best[0] if len(best) == 1 and not named_alone else None


def pictures(
    path: Path,
    count: int,
    size: tuple[int, int],
    rows: Collection[int] | None = None,
    start: int | None = None,
) -> Iterator[tuple[int, Array]]:
    """(row, RGB at `size`) for a state of `count` frames, which begins at the video's frame
    `start`. If that is not known, it has all the frames, or all but AGENT's padding."""
    video = Video(path)

    def fits(found: int) -> bool:
        whole = found - count in (0, 3 * PAD)
        return whole if start is None else found == count or found >= start + count

    if not fits(found := video.expected_frames):  # An edit list may hide some.
        found = sum(1 for _ in video.frames())
    if not fits(found):
        raise InputError(path, f"{found} frames, but the state has {count}")
    first = (2 * PAD if start is None else start) * (found > count)
    frames = video.frames({first + row for row in (range(count) if rows is None else rows)})
    return ((frame.index - first, resize(frame.image, size)) for frame in frames)


def backgrounds(
    path: Path | None, count: int, size: tuple[int, int], rows: Collection[int], start: int | None
) -> tuple[dict[int, Array], str]:
    """`pictures` by row; or grey ones, and a sentence that says why."""
    images = {row: np.full((size[1], size[0], 3), 40, np.uint8) for row in rows}
    if path is None:
        return images, "The video was not found, or has been replaced."
    try:
        return images | dict(pictures(path, count, size, rows, start)), ""
    except (InputError, OSError) as error:
        return images, f"The video could not be read: {error}."
