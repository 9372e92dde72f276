"""Writing the graphs that let a file of weights run on a CPU without torch."""

from __future__ import annotations

import logging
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


def _graphs(
    path: Path, spec: Spec, images: list[Array], others: Iterable[Spec]
) -> dict[str, dict[str, bytes]]:
    graphs = {shape_key(own): graphs_of(own) for own in (spec, *others)}
    if isinstance(spec, SegmenterSpec) and len(images) >= _FEWEST_FRAMES:
        network = load_network(path, "maskrcnn", SegmenterSpec, MaskRCNN)
        samples = (inputs_of(image, spec.width)[0] for image in images)
        graphs[digest([path])] = {"features": int8_features(network, samples)}
    return graphs


def write_graphs(
    path: Path, kind: str, images: Iterable[Array] = (), other_shapes: Iterable[Spec] = ()
) -> None:
    """Beside the weights at `path`. Enough `images` calibrate a segmenter for int8.

    The weights are of use without them, so a failure to export is only a warning.
    """
    described = read_header(path, kind).get("spec")
    spec: Spec = (
        validate(HeadSpec, described, path)
        if kind == "head"
        else validate(SegmenterSpec, described, path)
    )
    if isinstance(spec, SegmenterSpec) and spec.library != "torchvision":
        return
    try:
        graphs = _graphs(path, spec, list(images), other_shapes)
    except Exception as error:  # Torch's exporter changes from release to release.
        message = "warning: %s is saved, but could not be exported for ONNX Runtime: %r"
        logging.getLogger(__name__).warning(message, path, error)
        return
    tensors = {
        f"{key}/{name}": torch.frombuffer(bytearray(graph), dtype=torch.uint8)
        for key, own in graphs.items()
        for name, graph in own.items()
    }
    write_tensors(graphs_path(path), KIND, tensors, {})
