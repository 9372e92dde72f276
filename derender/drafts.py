"""Drafts: outputs that are still being written, hidden beside the place that they will take."""

from __future__ import annotations

import errno
import hashlib
import logging
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from derender.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_drafts: list[Path] = []


def _discard(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)


def discard_drafts() -> None:
    """Remove what this process is still writing, before it exits without unwinding."""
    for draft in _drafts[::-1]:
        _discard(draft)


def _prefix(path: Path) -> str:
    return f".partial-{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}-"


def _make_parent(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise InputError(error.filename, "it is a file, not a folder") from error


@contextmanager
def _kept_track_of(draft: Path, shown: Path) -> Iterator[None]:
    """Discards `draft` at the end. Errors name `shown`, the path that the user knows."""
    _drafts.append(draft)
    try:
        yield
    except OSError as error:
        # A failed write names no file.
        name = Path(error.filename or draft) if error.filename or error.errno in _NO_ROOM else None
        if name and name.is_relative_to(draft):
            raise OSError(
                error.errno, error.strerror, str(shown / name.relative_to(draft))
            ) from error
        raise
    finally:
        _discard(draft)
        _drafts.remove(draft)


@contextmanager
def draft_of(path: Path, shown: Path | None = None) -> Iterator[Path]:
    """Yield an unused, hidden name beside `path`. What is left under it at the end is removed."""
    _make_parent(path)
    draft = path.with_name(f"{_prefix(path)}{uuid.uuid4().hex[:8]}{path.suffix}")
    with _kept_track_of(draft, shown or path):
        yield draft


def _lock(file: BinaryIO, path: Path) -> bool:
    """Wait for the file's lock. False where there are none: Windows and some network disks."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            logging.getLogger(__name__).warning(
                "waiting for another run, which is writing %r", str(path)
            )
            fcntl.flock(file, fcntl.LOCK_EX)
    except OSError:
        return False
    return True


def _lock_path(path: Path) -> Path:
    return path.with_name(f"{_prefix(path)}lock")


def is_claimed(path: Path) -> bool:
    """Whether a run is writing `path`, or was killed while it did."""
    return _lock_path(path).exists()


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Be the only run that writes `path`, and remove the drafts of any that was killed outright.

    The lock is the system's, so it ends with its process. Its file is removed by its holder, which
    `filelock` does not allow, so whoever waited on it must try again.
    """
    _make_parent(path)
    lock = _lock_path(path)
    while True:
        try:
            file = lock.open("ab")
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        with file:
            if not _lock(file, path):
                break
            try:
                if not os.path.samestat(os.fstat(file.fileno()), lock.stat()):
                    continue
            except OSError:
                continue
            with _kept_track_of(lock, path):
                for draft in set(path.parent.glob(f"{_prefix(path)}*")) - {lock}:
                    _discard(draft)
                yield
            return
    with suppress(OSError):
        lock.unlink()
    yield  # With no lock, another run's drafts may be live.


def swap_in(draft: Path, folder: Path, new: Iterable[Path], old: Iterable[Path]) -> None:
    """Take the paths `old` out of `folder`, then move the paths `new` in from the same places
    under `draft`, each in order. If that fails or is interrupted, all are put back."""
    moves = [(path, draft / f".old-{n}") for n, path in enumerate(old) if os.path.lexists(path)]
    moves += [(draft / path.relative_to(folder), path) for path in new]
    made = []
    try:
        for source, place in moves:
            _make_parent(place)
            made.append((source, place))
            os.replace(source, place)
    except BaseException:
        for source, place in reversed(made):
            if not os.path.lexists(source):
                os.replace(place, source)
        raise
