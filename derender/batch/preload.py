"""Workers are forked from a process that imports this, so they share what is slow to load."""

import scipy.ndimage
import scipy.optimize
import scipy.sparse.csgraph
import scipy.spatial  # noqa: F401

import derender.batch.workers
import derender.models.onnx_segmenter
import derender.pipeline.derenderer  # noqa: F401
from derender.compiled import load_kernels

load_kernels()
