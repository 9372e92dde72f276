"""Where local workers come from. This module is light, so that they can warm up early."""

from __future__ import annotations

import multiprocessing
import os
import sys
from multiprocessing.context import BaseContext

_PRELOADED = ["derender.pipeline", "derender.batch.workers", "derender.models.onnx_segmenter"]
# Read when NumPy is imported. Its matrices here are small, and more threads would only spin.
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"


def warm_context() -> BaseContext:
    """Starts a process that imports the pipeline once, and from which each worker is forked."""
    os.environ.setdefault(_BLAS_THREADS, "1")
    if sys.platform != "linux":  # Elsewhere, forking is not safe.
        return multiprocessing.get_context("spawn")
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(_PRELOADED)
    forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")
