"""`segmenter.MaskRCNN.detect` on ONNX Runtime, for CPUs. A test holds the two to one answer."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from derender.files import validate
from derender.geometry.rotation import Array
from derender.models import onnx_graphs, specs
from derender.models.detections import Detections
from derender.models.framing import color_planes, letterbox, mask_windows, unletterbox
from derender.models.weight_files import misfit, read_weights
from derender.resources import usable_cores
from derender.state.labels import AGENT

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or it makes a device id, and goes online.
import onnxruntime

_RAMP = np.linspace(-1, 1, specs.MASK_SIDE // 2, dtype=np.float32)
_RAMPS = np.stack(np.meshgrid(_RAMP, _RAMP, indexing="ij"))[None]


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(wanted) if wanted.isdecimal() else min(usable_cores(), 8)
    options.log_severity_level = 4
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Leave cores to decode.
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _decode(boxes: Array, deltas: Array, size: tuple[int, int]) -> Array:
    extent = boxes[:, 2:] - boxes[:, :2]
    middle = boxes[:, :2] + extent * (0.5 + deltas[:, :2])
    half = extent * np.exp(np.minimum(deltas[:, 2:], np.log(1000 / 16))) / 2
    return np.hstack([middle - half, middle + half]).clip(0, np.tile(size, 2)).astype(np.float32)


def _suppress(boxes: Array, scores: Array, groups: Array, overlap: float, least: float) -> Array:
    """Rows by falling score, without those that overlap a better one of their group."""
    rectangles = np.hstack([boxes[:, :2] + 1e4 * groups[:, None], boxes[:, 2:] - boxes[:, :2]])
    return np.array(cv2.dnn.NMSBoxes(rectangles.tolist(), scores.tolist(), least, overlap), int)


class OnnxSegmenter:
    def __init__(self, path: Path) -> None:
        weights, spec = read_weights(path, "maskrcnn")
        self.spec = validate(specs.SegmenterSpec, spec, path)
        onnxruntime.disable_telemetry_events()
        try:
            self._features = _session(onnx_graphs.features_graph(weights, self.spec))
            self._boxes = _session(onnx_graphs.boxes_graph(weights))
            self._masks = _session(onnx_graphs.masks_graph(weights))
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise misfit(path, "maskrcnn") from error

    def _propose(self, outputs: list[Array], size: tuple[int, int]) -> Array:
        found = []
        for level, sides in enumerate(self.spec.anchor_sides):
            logits, deltas = (maps[0].transpose(1, 2, 0) for maps in outputs[2 * level :][:2])
            best = np.argsort(-logits, axis=None)[: 3 * self.spec.proposals]
            row, column, kind = np.unravel_index(best, logits.shape)
            tall = np.sqrt(specs.ANCHOR_RATIOS)[:, None]
            half = np.stack([sides / tall, sides * tall], axis=-1).reshape(-1, 2)[kind] / 2
            middle = np.column_stack([column, row]) * (8 << level)
            anchors = np.hstack([middle - half.round(), middle + half.round()])
            boxes = _decode(anchors, deltas.reshape(-1, 4)[best], size)
            found.append(np.column_stack([boxes, logits.ravel()[best], np.full(len(best), level)]))
        rows = np.concatenate(found)
        rows = rows[(rows[:, 2:4] - rows[:, :2]).min(axis=1) >= 1e-3]
        kept = _suppress(rows[:, :4], rows[:, 4] + 100, rows[:, 5], 0.7, 0)
        return rows[kept[: self.spec.proposals], :4].astype(np.float32)

    @staticmethod
    def _on_boxes(
        session: onnxruntime.InferenceSession, maps: dict[str, Array], boxes: Array
    ) -> list[Array]:
        """Each box is pooled from the level that suits its size."""
        side = np.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(axis=1)).clip(1)
        levels = np.floor(1 + np.log2(side / specs.POOLED_SIDE) + 1e-6).clip(0, 2)
        outputs = session.run(None, maps | {f"boxes{k}": boxes[levels == k] for k in range(3)})
        return [output[levels.argsort(kind="stable").argsort()] for output in outputs]

    def _detect(self, image: Array, threshold: float) -> Detections:
        canvas, inner = letterbox([image], self.spec.width)
        planes = canvas.transpose(0, 3, 1, 2).astype(np.float32, order="C")
        colors = np.stack(color_planes(*planes[0]))[None]
        mean, deviation = np.array([specs.PIXEL_MEAN, specs.PIXEL_DEVIATION], np.float32)[
            ..., None, None
        ]
        outputs = self._features.run(None, {"image": (planes - mean) / deviation, "colors": colors})
        maps = {f"level{k}": outputs[k] for k in range(3)}
        boxes = self._propose(outputs[3:], inner)
        for least in (min(threshold, 0.1), threshold):
            if not len(boxes):
                break
            odds, deltas = self._on_boxes(self._boxes, maps, boxes)
            boxes, odds = _decode(boxes, deltas / (10, 10, 5, 5), inner), odds[:, 1:]
            scores = odds.sum(axis=1) * ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > 1)
            groups = np.arange(1, len(boxes) + 1) * (odds.argmax(axis=1) >= AGENT)
            rows = _suppress(boxes, scores, groups, specs.SAME_IF_SMALL, least)
            rows = rows[_suppress(boxes[rows], scores[rows], 0 * rows, specs.SAME_ANYWAY, least)]
            boxes, odds = boxes[rows[: specs.MAX_INSTANCES]], odds[rows[: specs.MAX_INSTANCES]]
        if not len(boxes):
            return Detections.empty((image.shape[1], image.shape[0]))
        windows = np.hstack(mask_windows(boxes))
        maps |= {"colors": colors, "ramps": _RAMPS.repeat(len(boxes), axis=0)}
        (grids,) = self._on_boxes(self._masks, maps, windows)
        return unletterbox(image, inner, windows, odds, grids[:, 0])

    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        return [self._detect(image, threshold) for image in images]
