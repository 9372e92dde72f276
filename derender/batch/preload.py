"""Workers are forked from a process that imports this, so they share what is slow to load."""

import gc
import importlib
import os
from collections.abc import Callable
from functools import partial

from derender.batch.warming import tune_process
from derender.compiled import load_kernels

_MODULES = (
    *("derender.batch.workers", "derender.models.onnx_segmenter", "derender.pipeline.derenderer"),
    *("scipy.ndimage", "scipy.optimize", "scipy.sparse.csgraph", "scipy.spatial"),
)

tune_process()
parent = os.getppid()
steps: list[Callable[[], object]] = [partial(importlib.import_module, name) for name in _MODULES]
for load in (*steps, load_kernels):
    if os.getppid() == parent:  # Or the command has ended, with nothing for workers to do.
        load()
gc.freeze()  # Or each worker's collector would copy every page that holds an object.
