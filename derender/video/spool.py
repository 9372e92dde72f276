"""Keeping pictures for a later pass, without keeping them all in memory."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from tempfile import SpooledTemporaryFile

import numpy as np

from derender.geometry.rotation import Array

_IN_MEMORY = 8 << 20  # Bytes. More go to a temporary file.


class Spool(Sequence[Array]):
    """RGB pictures of one size, by number. One that repeats the last takes no space."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._starts: list[int] = []
        self._last, self.shape = b"", (0, 0, 3)

    def __len__(self) -> int:
        return len(self._starts)

    def append(self, image: Array) -> None:
        if (data := image.tobytes()) == self._last:
            self._starts.append(self._starts[-1])
            return
        self._starts.append(self._file.seek(0, 2))
        self._file.write(data)
        self._last, self.shape = data, image.shape

    def __getitem__(self, number: int) -> Array:  # type: ignore[override]
        self._file.seek(self._starts[number])
        return np.frombuffer(self._file.read(len(self._last)), np.uint8).reshape(self.shape)
