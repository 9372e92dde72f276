"""Knowing a video by its content, whatever it is called and wherever it is."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from derender.errors import InputError
from derender.io.files import digest

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff"}


@lru_cache(maxsize=1 << 16)
def _digest(path: Path, _version: int) -> str:
    return digest(_files(path))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(each for each in path.glob("[!.]*") if each.suffix.lower() in IMAGE_SUFFIXES)


def footage_digest(path: Path) -> str | None:
    """The digest of a file, or of a folder's images; None if it cannot be read.

    It is computed again only after a file has changed.
    """
    try:
        stats = [each.stat() for each in _files(path)]
        version = hash(tuple((s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats))
        return _digest(path.absolute(), version) if stats else None
    except (OSError, InputError):
        return None
