"""Loading the two networks from a folder of weights. Torch is imported only if it is needed."""

from __future__ import annotations

import ctypes
import importlib.util
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from derender.errors import DETECTRON2_HINT, InputError, needs_extra
from derender.io.files import validate
from derender.io.resources import CHECKPOINTS, HEAD_FILE, release_memory, weight_paths
from derender.models.detections import Segmenter
from derender.models.sam_files import DEFAULT_SEGMENTER, sam_folder
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.models.weight_files import check_folder, read_header

if TYPE_CHECKING:
    from derender.models.detectron import DetectronMaskRCNN
    from derender.models.head import Head
    from derender.models.onnx_head import OnnxHead
    from derender.models.segmenter import MaskRCNN


def has_cuda() -> bool:
    """Whether torch is installed, and there is a GPU that it can use."""
    if importlib.util.find_spec("torch") is None:
        return False
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    from derender.models.weights import choose_device

    return choose_device().type == "cuda"


def is_cpu(device: str) -> bool:
    """The scene fit runs the networks seldom, so "auto" leaves every core a worker of its own."""
    return device in ("cpu", "auto")


def segmenter_type(spec: SegmenterSpec, source: str | Path) -> type[MaskRCNN | DetectronMaskRCNN]:
    """The torch module that `source`, a config or a weight file, asks for."""
    if spec.library == "torchvision":
        from derender.models.segmenter import MaskRCNN

        return MaskRCNN
    if importlib.util.find_spec("detectron2") is None:
        raise InputError(source, DETECTRON2_HINT)
    from derender.models.detectron import DetectronMaskRCNN

    return DetectronMaskRCNN


def load_segmenter(path: Path, device: str) -> tuple[Segmenter, int]:
    """The segmenter, and how many frames it takes at once."""
    spec = validate(SegmenterSpec, read_header(path, "maskrcnn").get("spec"), path)
    on_cpu = is_cpu(device)
    if on_cpu and spec.library == "torchvision":
        from derender.models.onnx_segmenter import OnnxSegmenter

        segmenter = OnnxSegmenter(path)
        return segmenter, segmenter.batch
    with needs_extra("torch", f"--device {device}"):
        build = segmenter_type(spec, path)
        from derender.models.weights import choose_device, load_network, place

    network: Any = load_network(path, "maskrcnn", SegmenterSpec, build)
    return place(network, choose_device("cpu" if on_cpu else device)), 1 if on_cpu else 16


class Networks:
    def __init__(
        self, folder: Path, device: str = "auto", segmenter: str = DEFAULT_SEGMENTER
    ) -> None:
        check_folder(folder)
        self._paths, self.device, self._named = weight_paths(folder), device, segmenter
        self.segmenter, self.batch = load_segmenter(self._paths["maskrcnn"], device)
        if sam := sam_folder(segmenter):
            with needs_extra("sam", segmenter):
                from derender.models.sam import SamSegmenter
                from derender.models.sam_network import SamNetwork

            self.segmenter = SamSegmenter(self.segmenter, SamNetwork(sam, device))

    @cached_property
    def for_every_frame(self) -> Networks:
        """When the networks are all of the work, "auto" takes a GPU."""
        if self.device == "auto" and has_cuda():
            return Networks(self._paths["maskrcnn"].parent, "cuda", self._named)
        return self

    @cached_property
    def head(self) -> Head | OnnxHead:
        """Loaded on first use."""
        return self._load_head(self._paths["head"])

    @cached_property
    def describer(self) -> Head | OnnxHead:
        """The head for the scene fit: the shipped one, if these weights' cannot describe masks."""
        path = self._paths["head"]
        spec = validate(HeadSpec, read_header(path, "head").get("spec"), path)
        return self.head if spec.describes else self._load_head(CHECKPOINTS / HEAD_FILE)

    def _load_head(self, path: Path) -> Head | OnnxHead:
        if is_cpu(self.device):
            from derender.models.onnx_head import OnnxHead

            head = OnnxHead(path)
            release_memory()  # Loading takes three times what stays.
            return head
        from derender.models.head import Head
        from derender.models.weights import choose_device, load_network, place

        return place(load_network(path, "head", HeadSpec, Head), choose_device(self.device))
