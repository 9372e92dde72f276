"""Keeping arrays for later, such as frames and crops, without keeping them all in memory."""

from __future__ import annotations

import tempfile
import threading
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

import numpy as np

from derender.geometry.rotation import Array

_RECENT = 4  # Fields that have been read back from a shelf, and are kept.


class Shelf:
    """Arrays past the first `room` bytes go to a temporary file, while the disk takes them."""

    def __init__(self, room: float) -> None:
        self._room, self._lock = room, threading.Lock()
        self.is_full = False  # The file could not be written, so all else stays in memory.
        self.recent: dict[int, Array] = {}  # By their start in the file.

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def keep(self, array: Array) -> Array | Slot:
        """A broadcast array takes no room."""
        if 0 in array.strides:
            return array
        self._room -= array.nbytes
        if self._room >= 0 or self.is_full:
            return array
        with self._lock, suppress(OSError):  # A cluster's temporary folder may be small.
            slot = Slot(self, self._file.seek(0, 2), array.nbytes, array.dtype, array.shape)
            if self._file.write(np.ascontiguousarray(array).data) == slot.size:
                return slot
        self.is_full = True
        return array

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


@dataclass(frozen=True, eq=False)
class Slot:
    shelf: Shelf
    start: int
    size: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __reduce__(self) -> Any:
        """Another process gets the array itself."""
        return array_of(self).__reduce__()


def array_of(kept: Array | Slot) -> Array:
    if not isinstance(kept, Slot):
        return kept
    return np.frombuffer(kept.shelf.read(kept.start, kept.size), kept.dtype).reshape(kept.shape)


class Shelved:
    """A dataclass's field that reads as an array, though it may be given a slot."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: Array | Slot) -> None:
        vars(instance)[self._name] = value

    def __get__(self, instance: object, owner: type | None = None) -> Array:
        if instance is None:
            raise AttributeError(self._name)  # So the field has no default.
        kept = vars(instance)[self._name]
        if not isinstance(kept, Slot):
            return array_of(kept)
        recent = kept.shelf.recent
        if (array := recent.get(kept.start)) is None:
            array = array_of(kept)
            kept.shelf.recent = dict([*recent.items(), (kept.start, array)][-_RECENT:])
        return array
