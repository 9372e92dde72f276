"""Both networks as ONNX graphs, from torch's exporter. They name their weights, and hold none."""

from __future__ import annotations

import io
import logging
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torchvision.ops import roi_align

from derender.geometry.rotation import Array
from derender.models.head import Head
from derender.models.segmenter import MaskRCNN
from derender.models.specs import MASK_SIDE, HeadSpec, SegmenterSpec
from derender.models.weight_files import reference

_OPSET = 17
_PREFIX = "network."


def _pooled(levels: tuple[Tensor, ...], boxes: tuple[Tensor, ...], side: int) -> Tensor:
    """What `PyramidPool` gives, for boxes (n, 5) that are sorted by their level."""
    pairs = enumerate(zip(levels, boxes, strict=True))
    return torch.cat([roi_align(maps, own, side, 0.25 / 2**k, 2) for k, (maps, own) in pairs])


class _Part(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network


class _Features(_Part):
    def forward(self, image: Tensor, colors: Tensor) -> list[Tensor]:
        """Levels 0 to 2, then the anchors' logits at levels 1 to 3, then their deltas."""
        levels = self.network.pyramid(self.network.trunk(image), colors)
        logits, deltas = self.network.rpn.head(levels[1:])
        return [*levels[:3], *logits, *deltas]


class _Boxes(_Part):
    def forward(self, *inputs: Tensor) -> list[Tensor]:
        """Each box's class probabilities, the background first, and its deltas."""
        logits, deltas = self.network.box_outputs(_pooled(inputs[:3], inputs[3:], 7))
        return [logits.softmax(1), deltas]


class _Masks(_Part):
    def forward(self, colors: Tensor, *inputs: Tensor) -> list[Tensor]:
        pooled = _pooled(inputs[:3], inputs[3:], MASK_SIDE // 2)
        fine = roi_align(colors, torch.cat(inputs[3:]), MASK_SIDE, 1, 2, aligned=True)
        return [self.network.mask(pooled, fine).sigmoid()]


class _Whole(_Part):
    def forward(self, *inputs: Tensor) -> list[Tensor]:
        return [self.network(*inputs)]


def _named(model: onnx.ModelProto, weights: Mapping[str, Any]) -> bytes:
    """With each weight given by reference, which ONNX Runtime resolves by its name."""
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            onnx.external_data_helper.set_external_data(tensor, reference(tensor.name))
            tensor.ClearField("raw_data")
    return model.SerializeToString()


def _exported(part: _Part, inputs: dict[str, Tensor], axes: dict[str, list[int]]) -> Any:
    """`axes` are those of each input that vary."""
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of tracing, whose results the tests compare with torch's.
        torch.onnx.export(
            part.eval(),
            tuple(inputs.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=_OPSET,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,  # Or weights that happen to be equal become one.
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    del model.graph.input[len(inputs) :]
    for tensor in model.graph.initializer:
        tensor.name = tensor.name.removeprefix(_PREFIX)
    for node in model.graph.node:
        node.input[:] = [name.removeprefix(_PREFIX) for name in node.input]
    return model


def _features(network: MaskRCNN) -> onnx.ModelProto:
    inputs = {name: torch.zeros(1, 3, 64, 96) for name in ("image", "colors")}
    return _exported(_Features(network), inputs, {name: [2, 3] for name in inputs})


def _segmenter_graphs(network: MaskRCNN) -> dict[str, onnx.ModelProto]:
    channels, colors = network.spec.channels, {"colors": torch.zeros(1, 3, 64, 96)}
    pooled = {f"level{k}": torch.zeros(1, channels, 16 >> k, 24 >> k) for k in range(3)}
    pooled |= {f"boxes{k}": torch.tensor([[0.0, 1, 1, 9, 9]]) for k in range(3)}
    axes = {name: [0] if "boxes" in name else [2, 3] for name in pooled}
    return {
        "features": _features(network),
        "boxes": _exported(_Boxes(network), pooled, axes),
        "masks": _exported(_Masks(network), colors | pooled, axes | {"colors": [2, 3]}),
    }


def _head_graph(network: Head) -> onnx.ModelProto:
    side = network.spec.crop
    inputs = {
        "contexts": torch.zeros(2, side, side * 3 // 2, 3, dtype=torch.uint8),
        "frames": torch.zeros(3, dtype=torch.int64),
        "crops": torch.zeros(3, side, side, 5 if network.spec.describes else 3, dtype=torch.uint8),
        "cues": torch.zeros(3, 7),
        "labels": torch.ones(3, dtype=torch.int64),
    }
    return _exported(_Whole(network), inputs, {name: [0] for name in inputs})


def graphs_of(spec: SegmenterSpec | HeadSpec) -> dict[str, bytes]:
    """By name. They serve any weights of this shape."""
    with torch.random.fork_rng([]):
        network = Head(spec) if isinstance(spec, HeadSpec) else MaskRCNN(spec)
    models = (
        {"head": _head_graph(network)} if isinstance(network, Head) else _segmenter_graphs(network)
    )
    return {name: _named(model, network.state_dict()) for name, model in models.items()}


def int8_features(network: MaskRCNN, samples: Iterable[dict[str, Array]]) -> bytes:
    """The graph "features" with its trunk in int8, for the ranges that some inputs give it.

    The stem and the pyramid are no faster in int8, and stay in float32.
    """
    from onnxruntime import quantization

    class Reader(quantization.CalibrationDataReader):
        inputs = iter(samples)

        def get_next(self) -> dict[str, Array] | None:
            return next(self.inputs, None)

    model = _features(network)
    logging.disable(logging.WARNING)  # It advises steps that this graph does not need.
    try:
        with tempfile.TemporaryDirectory() as folder:
            onnx.save(model, source := Path(folder) / "float32.onnx")
            quantization.quantize_static(
                source,
                path := Path(folder) / "int8.onnx",
                Reader(),
                nodes_to_quantize=[
                    node.name for node in model.graph.node if "/trunk/stages" in node.name
                ],
                per_channel=True,
                reduce_range=True,  # Without VNNI, x86 would saturate on all eight bits.
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"AddQDQPairToWeight": True},
            )
            return _named(onnx.load(path), network.state_dict())
    finally:
        logging.disable(logging.NOTSET)
