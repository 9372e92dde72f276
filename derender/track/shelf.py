"""Keeping arrays for later, such as the crops of a video's scenes, however many there are."""

from __future__ import annotations

import tempfile
import threading
import weakref
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO, Any

import numpy as np

from derender.geometry.rotation import Array

_RECENT = 8  # Arrays that have been read back, and are kept.


class Shelf:
    """Arrays past the first `room` bytes go to a temporary file."""

    def __init__(self, room: float) -> None:
        self._room, self._lock = room, threading.Lock()

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def keep(self, array: Array) -> Array | Slot:
        """A broadcast array takes no room."""
        if 0 in array.strides:
            return array
        self._room -= array.nbytes
        if self._room >= 0:
            return array
        with self._lock:
            slot = Slot(self, self._file.seek(0, 2), array.nbytes, array.dtype, array.shape)
            self._file.write(array.tobytes())
        return slot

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
        return _array_in(self).__reduce__()


@lru_cache(_RECENT)
def _array_in(slot: Slot) -> Array:
    return np.frombuffer(slot.shelf.read(slot.start, slot.size), slot.dtype).reshape(slot.shape)


def array_of(kept: Array | Slot) -> Array:
    return _array_in(kept) if isinstance(kept, Slot) else kept


class Shelved:
    """A dataclass's field that reads as an array, though it may be given a slot."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: Array | Slot) -> None:
        vars(instance)[self._name] = value

    def __get__(self, instance: object, owner: type | None = None) -> Array:
        if instance is None:
            raise AttributeError(self._name)  # So the field has no default.
        return array_of(vars(instance)[self._name])
