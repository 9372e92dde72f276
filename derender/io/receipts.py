"""No command replaces a file that it did not write, unless it is told to overwrite.

A hidden file in each output's folder holds the receipts: a line with the command, the output's name
and a digest of what was written. So an output that has been edited since is kept too.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from derender.errors import InputError
from derender.io.files import digest, read_text

RECEIPTS_NAME = ".derender-receipts"


def content_digest(path: Path) -> str:
    """Of a file, or of the files in a folder. It is empty if there is none that can be read."""
    try:
        return digest(sorted(path.glob("[!.]*")) if path.is_dir() else [path])
    except InputError:
        return ""


def holds_anything(path: Path) -> bool:
    return any(path.glob("[!.]*")) if path.is_dir() else path.exists() and path.stat().st_size > 0


def _receipt(command: str, path: Path) -> str:
    return json.dumps([command, path.name, content_digest(path)])


def _was_written(command: str, path: Path) -> bool:
    receipts = path.parent / RECEIPTS_NAME
    return receipts.exists() and _receipt(command, path) in read_text(receipts).splitlines()


def _version(path: Path) -> tuple[int, int] | None:
    """It changes when the file is replaced, even by the same bytes."""
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


@contextmanager
def replacing(command: str, overwrite: bool, *outputs: Path | None) -> Iterator[None]:
    """Put this round a command's work. It refuses at once, and keeps receipts at the end."""
    before = {path: _version(path) for path in outputs if path}
    for path in () if overwrite else before:
        if holds_anything(path) and not _was_written(command, path):
            cause = f"it is not as `derender {command}` wrote it, and would be lost"
            raise InputError(path, f"{cause}; pass --overwrite, or choose another name")
    try:
        yield
    finally:
        for path, version in before.items():
            if _version(path) not in (None, version):
                # Lines are only added, so runs may overlap. With no receipt, the next run asks.
                with suppress(OSError), (path.parent / RECEIPTS_NAME).open("a") as receipts:
                    receipts.write(_receipt(command, path) + "\n")
