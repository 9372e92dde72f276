"""The pictures of a scene's keyframes, for the crops that are made once it has been tracked."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from derender.geometry.rotation import Array
from derender.track.types import Keyframe
from derender.video.reader import Footage
from derender.video.shelf import Shelf, Slot, array_of

_IN_MEMORY, _MOST_BYTES = 8e6, 500e6


class KeyframePictures:
    """They are kept in memory, then on disk. If they are too many, the video is read again."""

    def __init__(self, video: Footage, start: int) -> None:
        """`start` is the scene's first frame in the video."""
        self._video, self._start = video, start
        self._room, self._shelf = _MOST_BYTES, Shelf(_IN_MEMORY)
        self._kept: dict[Keyframe, Array | Slot] = {}

    def add(self, key: Keyframe, image: Array) -> None:
        self._room -= image.nbytes
        if self._room >= 0 and not self._shelf.is_full:
            self._kept[key] = self._shelf.keep(image)

    def of(self, wanted: Collection[Keyframe]) -> Iterator[tuple[Keyframe, Array]]:
        """In the order of their frames."""
        keys = sorted({*wanted}, key=lambda key: key.index)
        if self._kept.keys() >= {*keys}:
            return ((key, array_of(self._kept[key])) for key in keys)
        frames = self._video.frames({self._start + key.index for key in keys})
        return zip(keys, (frame.image for frame in frames), strict=True)
