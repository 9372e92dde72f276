"""Where the shipped weights and configs are, what code this is, and how many cores there are."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

from derender.io.files import digest


def _shipped(name: str) -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


CHECKPOINTS = _shipped("checkpoints")
CONFIGS = _shipped("configs")
SEGMENTER_FILE = "maskrcnn.safetensors"
HEAD_FILE = "head.safetensors"


def usable_cores() -> int:
    """Those that a batch system has granted, where the platform says."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """The threads that this process may keep busy: OMP_NUM_THREADS, or one for each core."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(wanted), 1) if wanted.isdecimal() else usable_cores()


def release_memory() -> None:
    """glibc keeps the gaps that frames leave in its heap, which Python's objects cannot use."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


def weight_paths(folder: Path) -> dict[str, Path]:
    """By kind. A folder with only a segmenter goes with the shipped head."""
    with_head = folder if (folder / HEAD_FILE).exists() else CHECKPOINTS
    return {"maskrcnn": folder / SEGMENTER_FILE, "head": with_head / HEAD_FILE}


def weights_digest(folder: Path) -> str:
    """Names the pair of weight files in a folder by their content."""
    return digest(weight_paths(folder).values())


@cache
def code_digest() -> str:
    """Names the package's source by its content, so that no result outlives a change to it."""
    return digest(sorted(Path(__file__).parents[1].rglob("[!.]*.py")))
