"""Finding the videos, images and frame folders among a user's paths."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from derender.errors import InputError
from derender.io.footage import IMAGE_SUFFIXES
from derender.state.images import open_image
from derender.state.layout import IMAGES_NAME, VIDEO_NAME, natural_key

VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".f4v", ".mkv", ".webm", ".avi", ".divx"),
    *(".mpg", ".mpeg", ".mpe", ".m1v", ".m2v", ".vob", ".ts", ".mts", ".m2t", ".m2ts", ".tod"),
    *(".wmv", ".asf", ".ogv", ".ogm", ".flv", ".mxf", ".dv", ".rm", ".rmvb", ".nut", ".ivf"),
    *(".y4m", ".h264", ".264", ".h265", ".265", ".hevc", ".gif", ".apng"),
}
OVERLAY_SUFFIX = ".overlay.mp4"
_SIDE_FILE = re.compile(r"\.|(id|depth)_(image-)?[0-9]+\.|(mask|depth)_scene")
_RECORD = re.compile(
    r"(new_)?state_info\.json|scene_config\.json|(train|validation|test)_set\.json|version\.txt"
    r"|.*\.truth\.json|ids\.json|Thumbs\.db|[Dd]esktop\.ini|Icon\r"
)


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


def _folders(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder to look in, with the names of its files and of what cannot be looked into."""
    for name, children, files in os.walk(root):
        folder = Path(name)
        twin = IMAGES_NAME if (folder / VIDEO_NAME).exists() else None  # The same frames again.
        kept = [Path(child) for child in children if not child.startswith(".") and child != twin]
        children[:] = map(str, sorted(kept, key=natural_key))
        closed = (
            child
            for child in children
            if (folder / child).is_symlink() or not os.access(folder / child, os.R_OK)
        )
        yield folder, [*files, *closed]


def find_sources(root: Path) -> Iterator[Path]:
    """Each input under a folder. AGENT's id and depth passes, and hidden files, are not inputs."""
    for folder, _ in _folders(root):
        yield from _media(folder, VIDEO_SUFFIXES)
        yield from [folder] if frame_files(folder) else _media(folder, IMAGE_SUFFIXES)


def find_others(root: Path) -> Iterator[Path]:
    """What is under a folder, and is neither an input nor a system's or a dataset's side file."""
    for folder, names in _folders(root):
        others = (
            folder / name
            for name in names
            if not (_SIDE_FILE.match(name) or _RECORD.fullmatch(name))
            and os.path.splitext(name)[1].lower() not in VIDEO_SUFFIXES | IMAGE_SUFFIXES
        )
        yield from sorted(others, key=natural_key)
