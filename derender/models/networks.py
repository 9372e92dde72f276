"""Loading the two networks from a folder of weights."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from derender.models.detections import Segmenter
from derender.models.head import Head
from derender.models.segmenter import MaskRCNN
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.models.weights import choose_device, load_network, place
from derender.resources import HEAD_FILE, SEGMENTER_FILE


def load_segmenter(path: Path) -> MaskRCNN:
    return load_network(path, "maskrcnn", SegmenterSpec, MaskRCNN)


class Networks:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.folder, self.device = folder, choose_device(device)
        self.segmenter: Segmenter = place(load_segmenter(folder / SEGMENTER_FILE), self.device)
        #: Frames that go through the networks together.
        self.batch = 2 if self.device.type == "cpu" else 16

    @cached_property
    def head(self) -> Head:
        """Loaded on first use: the scene fit needs it only when no rig fits."""
        return place(load_network(self.folder / HEAD_FILE, "head", HeadSpec, Head), self.device)
