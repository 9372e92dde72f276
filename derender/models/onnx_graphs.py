"""The layers of `segmenter.MaskRCNN` as three ONNX graphs, built straight from its weights.

Exporting them would need torch, and importing that takes longer than derendering a video does.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from derender.geometry.rotation import Array
from derender.models.specs import BLOCKS, MASK_SIDE, SegmenterSpec


class _Graph:
    """Values are names; each method adds a node and returns the name of its output."""

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: dict[str, Array] = {}

    def constant(self, value: Array) -> str:
        self.constants[name := f"c{len(self.constants)}"] = value
        return name

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"v{len(self.nodes)}"], **attributes))
        return f"v{len(self.nodes) - 1}"

    def layer(self, kind: str, x: str, name: str, relu: bool = True, **attributes: Any) -> str:
        parameters = (self.constant(self.weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        y = self.op(kind, x, *parameters, **attributes)
        return self.op("Relu", y) if relu else y

    def conv(self, x: str, name: str, stride: int = 1, dilation: int = 1, relu: bool = True) -> str:
        pad = self.weights[f"{name}.weight"].shape[-1] // 2 * dilation
        shape = {"strides": [stride] * 2, "dilations": [dilation] * 2, "pads": [pad] * 4}
        return self.layer("Conv", x, name, relu, **shape)

    def align(self, x: str, boxes: str, side: int, scale: float, mode: str) -> str:
        count = self.op("Shape", boxes, end=1)
        image = self.op(
            "ConstantOfShape", count, value=numpy_helper.from_array(np.zeros(1, np.int64))
        )
        shape = {"output_height": side, "output_width": side, "sampling_ratio": 2}
        return self.op(
            "RoiAlign",
            x,
            boxes,
            image,
            spatial_scale=scale,
            coordinate_transformation_mode=mode,
            **shape,
        )

    def pool(self, side: int) -> str:
        """The boxes of level 0, then those of 1 and of 2, each pooled from its own level."""
        each = [
            self.align(f"level{k}", f"boxes{k}", side, 0.25 / 2**k, "output_half_pixel")
            for k in range(3)
        ]
        return self.op("Concat", *each, axis=0)

    def finish(self, inputs: Sequence[str], outputs: Sequence[str]) -> bytes:
        def declared(name: str) -> Any:
            return helper.make_tensor_value_info(
                name, TensorProto.FLOAT, [None] * (2 if "boxes" in name else 4)
            )

        graph = helper.make_graph(
            self.nodes,
            "derender",
            [declared(name) for name in inputs],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            [numpy_helper.from_array(value, name) for name, value in self.constants.items()],
        )
        return helper.make_model(
            graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]
        ).SerializeToString()


_POOLED = [f"{kind}{k}" for kind in ("level", "boxes") for k in range(3)]


def _trunk(g: _Graph, spec: SegmenterSpec) -> list[str]:
    x = g.conv("image", "trunk.stem", 2)
    x, stages = g.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4), []
    for stage, count in enumerate(BLOCKS[spec.depth][: spec.stages]):
        for block in range(count):
            at, stride = f"trunk.stages.{stage}.{block}", 2 if stage and not block else 1
            y, strides = x, (1, stride, 1) if spec.depth == 50 else (stride, 1)
            for k, own in enumerate(strides):
                y = g.conv(y, f"{at}.convs.{k}", own, relu=k < len(strides) - 1)
            if f"{at}.shortcut.weight" in g.weights:
                x = g.conv(x, f"{at}.shortcut", stride, relu=False)
            x = g.op("Relu", g.op("Add", y, x))
        stages.append(x)
    return stages


def features_graph(weights: dict[str, Array], spec: SegmenterSpec) -> bytes:
    """From an image and its colours to levels 0 to 2, then the anchors' logits and deltas."""
    g = _Graph(weights)
    maps = [g.conv(x, f"pyramid.lateral.{k}", relu=False) for k, x in enumerate(_trunk(g, spec))]
    if len(maps) == 3:
        maps.append(g.conv(maps[2], "pyramid.down.0", 2))
    context = g.conv(g.conv(maps[3], "pyramid.context.0.0"), "pyramid.context.1.0", dilation=2)
    whole = g.conv(g.op("GlobalAveragePool", context), "pyramid.whole", relu=False)
    maps[3] = g.op("Add", g.op("Add", maps[3], context), whole)
    double = g.constant(np.array([1, 1, 2, 2], np.float32))
    for k in (2, 1, 0):
        larger = g.op(
            "Resize",
            maps[k + 1],
            "",
            double,
            coordinate_transformation_mode="asymmetric",
            nearest_mode="floor",
        )
        maps[k] = g.op("Add", maps[k], larger)
    colors, levels, proposals = "colors", [], []
    for k, shrink in enumerate((4, 2, 2, 2)):
        colors = g.op("AveragePool", colors, kernel_shape=[shrink] * 2, strides=[shrink] * 2)
        levels.append(g.op("Concat", g.conv(maps[k], f"pyramid.output.{k}.0"), colors, axis=1))
    for level in levels[1:]:
        x = g.conv(level, "rpn.head.conv.0.0")
        proposals += [
            g.conv(x, f"rpn.head.{name}", relu=False) for name in ("cls_logits", "bbox_pred")
        ]
    return g.finish(["image", "colors"], levels[:3] + proposals)


def boxes_graph(weights: dict[str, Array]) -> bytes:
    """To each box's class probabilities, the background first, and its deltas."""
    g = _Graph(weights)
    x = g.op("Flatten", g.pool(7))
    for name in ("fc6", "fc7"):
        x = g.layer("Gemm", x, f"boxes.box_head.{name}", transB=1)
    logits, deltas = (
        g.layer("Gemm", x, f"boxes.box_predictor.{name}", False, transB=1)
        for name in ("label", "box")
    )
    return g.finish(_POOLED, [g.op("Softmax", logits), deltas])


def masks_graph(weights: dict[str, Array]) -> bytes:
    """To each box's grid of probabilities. `ramps` (n, 2, h, w) says where each cell is."""
    g = _Graph(weights)
    x = g.conv(g.op("Concat", g.pool(MASK_SIDE // 2), "ramps", axis=1), "mask.first.0")
    half = g.constant(np.array(0.5, np.float32))
    for k, dilation in enumerate((2, 3, 1)):
        x = g.op("Add", x, g.op("Mul", g.conv(x, f"mask.rest.{k}.0", dilation=dilation), half))
    boxes = g.op("Concat", *_POOLED[3:], axis=0)
    colors = g.align("colors", boxes, MASK_SIDE, 1.0, "half_pixel")
    x = g.op("Concat", g.layer("ConvTranspose", x, "mask.up", strides=[2, 2]), colors, axis=1)
    logits = g.conv(g.conv(x, "mask.fine.0.0"), "mask.fine.1", relu=False)
    return g.finish([*_POOLED, "colors", "ramps"], [g.op("Sigmoid", logits)])
