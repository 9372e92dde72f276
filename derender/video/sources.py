"""Finding the videos, images and frame folders among a user's paths."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from derender.errors import InputError
from derender.state.images import open_image
from derender.state.layout import IMAGES_NAME, VIDEO_NAME, natural_key

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".mpg", ".mpeg"}
IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff"}
OVERLAY_SUFFIX = ".overlay.mp4"
_SIDE_FILE = re.compile(r"\.|(id|depth)_(image-)?[0-9]+\.|(mask|depth)_scene")


def _media(folder: Path, suffixes: set[str]) -> list[Path]:
    paths = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in suffixes
        and not (_SIDE_FILE.match(path.name) or path.name.endswith(OVERLAY_SUFFIX) or path.is_dir())
    ]
    return sorted(paths, key=natural_key)


def _alike(*paths: Path) -> bool:
    """Whether images are of one size. A broken one stays, so that its sequence is refused."""
    sizes = set()
    for path in paths:
        with suppress(InputError), open_image(path) as image:
            sizes.add(image.size)
    return len(sizes) <= 1


def frame_files(folder: Path) -> list[Path]:
    """A folder's colour frames in numeric order, if its images are one numbered sequence."""
    images = _media(folder, IMAGE_SUFFIXES)
    patterns = {re.sub(r"[0-9]+", "#", path.stem) for path in images}
    numbered = len(patterns) == 1 and "#" in patterns.pop()
    return images if numbered and _alike(images[0], images[-1]) else []


def skipped_after(frames: list[Path]) -> Path | None:
    """The first frame whose number is further from the next one's than is usual."""
    numbers = [int(re.findall(r"[0-9]+", path.stem)[-1]) for path in frames]
    steps = [after - before for before, after in itertools.pairwise(numbers)]
    least = min(steps, default=0)
    return next((path for path, step in zip(frames, steps, strict=False) if step > least > 0), None)


def find_sources(root: Path) -> Iterator[Path]:
    """Each input under a folder. AGENT's id and depth passes, and hidden files, are not inputs."""
    for name, children, _ in os.walk(root):
        folder = Path(name)
        twin = IMAGES_NAME if (folder / VIDEO_NAME).exists() else None  # The same frames again.
        kept = [Path(child) for child in children if not child.startswith(".") and child != twin]
        children[:] = map(str, sorted(kept, key=natural_key))
        yield from _media(folder, VIDEO_SUFFIXES)
        yield from [folder] if frame_files(folder) else _media(folder, IMAGE_SUFFIXES)
