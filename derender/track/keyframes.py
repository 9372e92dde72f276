"""The keyframes' pictures, for the crops that are made once every scene has been tracked."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from derender.geometry.rotation import Array
from derender.track.shelf import Shelf, Slot, array_of
from derender.video.reader import Footage


class KeyframePictures:
    """Up to `most` bytes of them are set aside on disk. Otherwise the video is read again."""

    def __init__(self, video: Footage, most: float) -> None:
        self._video, self._room, self._shelf = video, most, Shelf(0)
        self._kept: dict[int, Array | Slot] = {}

    def note(self, index: int, image: Array) -> None:
        self._room -= image.nbytes
        if self._room >= 0:
            try:
                self._kept[index] = self._shelf.keep(image)
            except OSError:  # A cluster's temporary folder may be small.
                self._room, self._kept = 0, {}

    def of(self, wanted: Collection[int]) -> Iterator[tuple[int, Array]]:
        """In order."""
        if self._kept.keys() >= {*wanted}:
            return ((index, array_of(self._kept[index])) for index in sorted(wanted))
        return ((frame.index, frame.image) for frame in self._video.frames(wanted))
