"""Frames that a program holds as NumPy arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.images import check_size, flattened
from derender.state.layout import FPS
from derender.video.reader import MAX_FRAMES, Frame, checked_rate
from derender.video.spool import Spool

_NAME = Path("frames")


def _as_rgb(frame: object, number: int) -> Array:
    image = np.asarray(frame)
    if image.dtype != np.uint8:
        raise InputError(_NAME, f"frame {number} holds {image.dtype}; expected uint8, 0 to 255")
    if image.ndim != 2 and (image.ndim != 3 or image.shape[2] not in (1, 3, 4)):
        cause = f"frame {number} has shape {image.shape}; expected (height, width, 3), as RGB"
        raise InputError(_NAME, cause)
    check_size(_NAME, *image.shape[1::-1])
    image = flattened(image) if image.shape[2:] == (4,) else np.atleast_3d(image)
    return np.ascontiguousarray(np.broadcast_to(image, (*image.shape[:2], 3)))


class ArrayVideo:
    """One picture, a stack or list of them, or an iterable, which is read once and spooled."""

    path = _NAME

    def __init__(self, frames: Array | Iterable[Array], fps: float | None = None) -> None:
        self.fps, self.warnings = checked_rate(fps) or FPS, list[str]()
        if isinstance(frames, np.ndarray) and (frames.ndim < 3 or frames.shape[2] <= 4):
            frames = [frames]
        if not isinstance(frames, Iterable):
            raise InputError(_NAME, f"expected a path or arrays, not {type(frames).__name__}")
        spool = None if isinstance(frames, Sequence | np.ndarray) else Spool()
        self.size, self.expected_frames = (0, 0), 0
        for number, frame in enumerate(frames):
            image = _as_rgb(frame, number)
            if number and image.shape[1::-1] != self.size:
                raise InputError(_NAME, f"the picture changes size at frame {number}")
            if number == MAX_FRAMES:
                raise InputError(_NAME, f"longer than the limit of {MAX_FRAMES} frames")
            self.size, self.expected_frames = (image.shape[1], image.shape[0]), number + 1
            if spool is not None:
                spool.append(image)
        if not self.expected_frames:
            raise InputError(_NAME, "there are none")
        self._frames = frames if isinstance(frames, Sequence | np.ndarray) else spool or ()

    def frames(self, wanted: Collection[int] | None = None) -> Iterator[Frame]:
        for index in range(self.expected_frames) if wanted is None else sorted(wanted):
            yield Frame(index, index / self.fps, _as_rgb(self._frames[index], index))

    def changes(self) -> Iterator[Frame]:
        return self.frames()
