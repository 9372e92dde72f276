"""A state's video as JPEG pictures, so that the page shows any input, exact to the frame."""

from __future__ import annotations

import threading
from collections.abc import Iterator

import cv2

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.review.study import Entry
from derender.viz.footage import pictures

_LONGEST, _THUMBNAIL = 1280, 192  # Pixels.
_KEPT_BYTES = 100e6
_LEAD_IN = 60  # Frames that are kept from before one that is asked for, for stepping back.


def _jpeg(image: Array) -> bytes:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def _pictures(entry: Entry, longest: int, rows: range) -> Iterator[tuple[int, Array]]:
    if not (footage := entry.footage):
        raise InputError(entry.listed.file.name, "its video was not found, or has been replaced")
    video = entry.header.video
    scale = min(longest / max(video.size), 1)
    size = max(round(video.width * scale), 1), max(round(video.height * scale), 1)
    return pictures(footage, entry.listed.frames, size, rows, video.start)


def thumbnail(entry: Entry) -> bytes:
    """From early in its first scene, which is quick to reach."""
    first = next(iter(entry.header.scenes or ()), None)
    row = min(first.start + 10, first.stop - 1) if first else 0
    return _jpeg(next(_pictures(entry, _THUMBNAIL, range(row, row + 1)))[1])


class Player:
    """It decodes onward from where it is, and keeps the latest pictures."""

    def __init__(self, entry: Entry) -> None:
        self._entry, self._lock = entry, threading.Lock()
        self._kept: dict[int, bytes] = {}
        self._coming: Iterator[tuple[int, Array]] = iter(())
        self._next, self._bytes = -_LEAD_IN * 10, 0

    def picture(self, row: int) -> bytes:
        with self._lock:
            if row not in self._kept and not 0 <= row - self._next < 5 * _LEAD_IN:
                rows = range(max(row - _LEAD_IN, 0), self._entry.listed.frames)
                self._coming = _pictures(self._entry, _LONGEST, rows)
            while row not in self._kept:
                if (found := next(self._coming, None)) is None:
                    self._next = -_LEAD_IN * 10
                    raise InputError(self._entry.listed.video, f"it has no frame {row}")
                self._keep(found[0], _jpeg(found[1]))
            return self._kept[row]

    def _keep(self, row: int, data: bytes) -> None:
        self._bytes += len(data) - len(self._kept.pop(row, b""))
        self._kept[row], self._next = data, row + 1
        while self._bytes > _KEPT_BYTES:
            self._bytes -= len(self._kept.pop(next(iter(self._kept))))
