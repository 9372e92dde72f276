"""A user's id images: one for each frame, in which every thing has a value of its own."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.state.images import open_image
from derender.state.layout import natural_key
from derender.state.padding import PAD

_LOSSLESS = {".png", ".bmp", ".tif", ".tiff"}


def id_files(folder: Path) -> list[Path]:
    """In numeric order. Beside colour frames, as in AGENT, they are the ones named id_."""
    if not folder.is_dir():
        raise InputError(folder, "the id images' folder does not exist")
    paths = [p for p in folder.iterdir() if p.suffix.lower() in _LOSSLESS and p.name[0] != "."]
    if not paths:
        raise InputError(folder, "no id images in it: they must be PNG, BMP or TIFF files")
    return sorted([path for path in paths if path.name.startswith("id_")] or paths, key=natural_key)


class IdImages:
    """For a video of this many frames and of this size. They may lack AGENT's padding."""

    def __init__(self, folder: Path, count: int, size: tuple[int, int]) -> None:
        self._files, self._size = id_files(folder), size
        if count - len(self._files) not in (0, 3 * PAD):
            raise InputError(folder, f"{len(self._files)} id images for {count} frames")
        self._first = 2 * PAD * (count > len(self._files))

    def __getitem__(self, frame: int) -> Array:
        """Integers (h, w). Black, index 0 and what is transparent are 0."""
        path = self._files[int(np.clip(frame - self._first, 0, len(self._files) - 1))]
        return read_ids(path, self._size)


def read_ids(path: Path, size: tuple[int, int]) -> Array:
    with open_image(path) as image:
        if image.size != size:
            cause = "this id image is {}x{}, but the video is {}x{}"
            raise InputError(path, cause.format(*image.size, *size))
        if len(image.getbands()) == 1:
            return np.array(image).astype(np.int32)
        pixels = np.array(image.convert("RGBA"))
    return (pixels.view("<u4")[..., 0] & 0xFFFFFF).astype(np.int32) * (pixels[..., 3] > 127)
