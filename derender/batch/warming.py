"""Readying a process to derender. This module is light, so that it can come before NumPy."""

from __future__ import annotations

import atexit
import ctypes
import gc
import multiprocessing
import os
import sys
import tempfile
from contextlib import suppress
from multiprocessing.context import BaseContext

# Read on import. Matrices and crops here are small, and more threads would only spin.
_ONE_THREAD = "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"
#: glibc's options. Up to M_MMAP_THRESHOLD, blocks come from the heap, as frames then do. With one
#: arena, what the decoder's thread frees serves the others.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC = {_M_MMAP_THRESHOLD: 32 << 20, _M_TRIM_THRESHOLD: 64 << 20, _M_ARENA_MAX: 1}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_LONGEST_TMPDIR = 70  # Bytes. A socket's whole path may have 103, and Python adds 32.


def tune_process() -> None:
    """For a process that is ours alone. Otherwise the kernel clears new pages for every frame."""
    for name in _ONE_THREAD:
        os.environ.setdefault(name, "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python spends a quarter of a second on a last collection.
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        for option, value in _MALLOC.items():
            libc.mallopt(option, value)


def shorten_socket_paths() -> None:
    """Processes talk through sockets in the temporary folder, whose path is long on clusters."""
    from multiprocessing import util

    if os.name == "posix" and len(os.fsencode(usual := tempfile.gettempdir())) > _LONGEST_TMPDIR:
        tempfile.tempdir = "/tmp"
        with suppress(OSError):
            util.get_temp_dir()  # It is made once, and children inherit it.
        tempfile.tempdir = usual


def warm_context() -> BaseContext:
    """Starts a process that imports the pipeline once, and from which each worker is forked."""
    if sys.platform == "linux":  # Elsewhere, forking is not safe.
        from multiprocessing import forkserver

        shorten_socket_paths()
        forkserver.set_forkserver_preload(["derender.batch.preload"])
        with suppress(OSError):  # No folder takes its socket.
            forkserver.ensure_running()
            return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")
