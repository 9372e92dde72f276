"""Loading the two networks from a folder of weights. Torch is imported only if it is needed."""

from __future__ import annotations

import ctypes
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from derender.models.detections import Segmenter
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.resources import HEAD_FILE, SEGMENTER_FILE

if TYPE_CHECKING:
    from derender.models.head import Head


def _has_cuda() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()


def load_segmenter(path: Path, device: str) -> tuple[Segmenter, int]:
    """The segmenter, and how many frames it takes at once. "auto" is CUDA, or else the CPU."""
    if device == "cpu" or (device == "auto" and not _has_cuda()):
        from derender.models.onnx_segmenter import OnnxSegmenter

        return OnnxSegmenter(path), 1
    from derender.models.segmenter import MaskRCNN
    from derender.models.weights import choose_device, load_network, place

    return place(load_network(path, "maskrcnn", SegmenterSpec, MaskRCNN), choose_device(device)), 16


class Networks:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.folder, self.device = folder, device
        self.segmenter, self.batch = load_segmenter(folder / SEGMENTER_FILE, device)

    @cached_property
    def head(self) -> Head:
        """Loaded on first use: the scene fit needs it only when no rig fits."""
        from derender.models.head import Head
        from derender.models.weights import choose_device, load_network, place

        head = load_network(self.folder / HEAD_FILE, "head", HeadSpec, Head)
        return place(head, choose_device(self.device))
