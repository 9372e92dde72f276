"""Writing the graphs that let a file of weights run on a CPU without torch."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import torch

from derender.geometry.rotation import Array
from derender.io.files import digest, validate
from derender.models.export import graphs_of, int8_features
from derender.models.graphs import KIND, Spec, graphs_path, shape_key
from derender.models.onnx_segmenter import inputs_of
from derender.models.segmenter import MaskRCNN
from derender.models.specs import HeadSpec, SegmenterSpec
from derender.models.weight_files import read_header
from derender.models.weights import load_network, write_tensors

CALIBRATION_FRAMES = 64
_FEWEST_FRAMES = 16  # Fewer may not show how large its values get.


def write_graphs(
    path: Path, kind: str, images: Iterable[Array] = (), other_shapes: Iterable[Spec] = ()
) -> None:
    """Beside the weights at `path`. Enough `images` calibrate a segmenter for int8."""
    described = read_header(path, kind).get("spec")
    spec: Spec = (
        validate(HeadSpec, described, path)
        if kind == "head"
        else validate(SegmenterSpec, described, path)
    )
    if isinstance(spec, SegmenterSpec) and spec.library != "torchvision":
        return
    graphs = {shape_key(own): graphs_of(own) for own in (spec, *other_shapes)}
    if isinstance(spec, SegmenterSpec) and len(images := list(images)) >= _FEWEST_FRAMES:
        network = load_network(path, kind, SegmenterSpec, MaskRCNN)
        samples = (inputs_of(image, spec.width)[0] for image in images)
        graphs[digest([path])] = {"features": int8_features(network, samples)}
    tensors = {
        f"{key}/{name}": torch.frombuffer(bytearray(graph), dtype=torch.uint8)
        for key, own in graphs.items()
        for name, graph in own.items()
    }
    write_tensors(graphs_path(path), KIND, tensors, {})
