"""Atomic writes. An unfinished output is hidden beside the place that it will take."""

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
_unfinished: list[Path] = []


def _discard(pending: Path) -> None:
    if pending.is_dir():
        shutil.rmtree(pending, ignore_errors=True)
    else:
        pending.unlink(missing_ok=True)


def discard_unfinished() -> None:
    """Remove what this process is still writing, before it exits without unwinding."""
    for pending in _unfinished[::-1]:
        _discard(pending)


def _prefix(path: Path) -> str:
    return f".partial-{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}-"


def _make_parent(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:
        raise InputError(error.filename, "it is a file, not a folder") from error


@contextmanager
def _kept_track_of(pending: Path, shown: Path) -> Iterator[None]:
    """Discards `pending` at the end. Errors name `shown`, the path that the user knows."""
    _unfinished.append(pending)
    try:
        yield
    except OSError as error:
        # A failed write names no file.
        name = (
            Path(error.filename or pending) if error.filename or error.errno in _NO_ROOM else None
        )
        if name and name.is_relative_to(pending):
            raise OSError(
                error.errno, error.strerror, str(shown / name.relative_to(pending))
            ) from error
        raise
    finally:
        _discard(pending)
        _unfinished.remove(pending)


@contextmanager
def unfinished(path: Path, shown: Path | None = None) -> Iterator[Path]:
    """Yield an unused, hidden name beside `path`. What is left under it at the end is removed."""
    _make_parent(path)
    pending = path.with_name(f"{_prefix(path)}{uuid.uuid4().hex[:8]}{path.suffix}")
    with _kept_track_of(pending, shown or path):
        yield pending


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _copy_mode(old: Path, new: Path) -> None:
    with suppress(OSError):  # There may be no old file, and some file systems have no modes.
        shutil.copymode(old, new)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a hidden sibling of `path`, which takes its place only if the block succeeds.

    The file keeps its mode. If it is a symbolic link, the link's target is replaced.
    """
    with unfinished(real := _followed(path), path) as pending:
        yield pending
        _copy_mode(real, pending)
        os.replace(pending, real)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield a new, empty folder, which replaces the folder `path` only if the block succeeds."""
    with atomic_path(path := path.resolve()) as pending:
        pending.mkdir()
        yield pending
        _copy_mode(path, pending)
        shutil.rmtree(path, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with (
        atomic_path(path) as pending,
        pending.open("w", encoding="utf-8", newline="") as stream,
    ):
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())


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
    """Be the only run that writes `path`, and remove what any that was killed left unfinished.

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
                for pending in set(path.parent.glob(f"{_prefix(path)}*")) - {lock}:
                    _discard(pending)
                yield
            return
    with suppress(OSError):
        lock.unlink()
    yield  # With no lock, another run's temporary files may be live.


def _move(source: Path, place: Path) -> None:
    try:
        os.replace(source, place)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        shutil.move(source, place)  # A link may lead to another file system.


def move_all(moves: Iterable[tuple[Path, Path]]) -> None:
    """Move each source to its place, in order. On a failure or an interrupt, all are put back."""
    made = []
    try:
        for source, place in moves:
            _make_parent(place)
            made.append((source, place))
            _move(source, place)
    except BaseException:
        for source, place in reversed(made):
            if not os.path.lexists(source):
                _move(place, source)
        raise


def swap_in(pending: Path, folder: Path, new: Iterable[Path], old: Iterable[Path]) -> None:
    """Take the paths `old` out of `folder`, then move the paths `new` in from the same places
    under `pending`. As with `atomic_path`, modes and symbolic links stay."""
    places = {path: _followed(path) for path in new}
    incoming = [(pending / path.relative_to(folder), place) for path, place in places.items()]
    for source, place in incoming:
        _copy_mode(place, source)
    leaving = [each for path in old if os.path.lexists(each := places.get(path, path))]
    move_all([*((path, pending / f".old-{n}") for n, path in enumerate(leaving)), *incoming])
