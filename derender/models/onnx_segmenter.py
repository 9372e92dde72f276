"""`segmenter.MaskRCNN.detect` on ONNX Runtime, for CPUs. A test holds the two to one answer."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.io.files import digest, validate
from derender.models import specs
from derender.models.detections import Detections
from derender.models.framing import color_planes, letterbox, mask_windows, unletterbox
from derender.models.graphs import float_graphs, graphs_path, network_threads, open_session, stored
from derender.models.weight_files import read_weights
from derender.state.labels import AGENT

_MEAN, _DEVIATION = np.array([specs.PIXEL_MEAN, specs.PIXEL_DEVIATION], "f4")[..., None, None]


def inputs_of(image: Array, width: int) -> tuple[dict[str, Array], tuple[int, int]]:
    """Those of the graph "features"; and the size of the picture within them."""
    canvas, inner = letterbox([image], width)
    planes = canvas.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    colors = np.stack(color_planes(*planes[0]))[None]
    return {"image": (planes - _MEAN) / _DEVIATION, "colors": colors}, inner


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
    def __init__(self, path: Path, int8: bool = True) -> None:
        """With `int8`, the trunk runs in it if these weights have been calibrated."""
        weights, spec = read_weights(path, "maskrcnn")
        self.spec = validate(specs.SegmenterSpec, spec, path)
        graphs = float_graphs(path, "maskrcnn", self.spec)
        graphs |= stored(graphs_path(path), digest([path])) if int8 else {}
        self.batch = network_threads()  # Images that are segmented at once, a thread for each.
        self._features, self._boxes, self._masks = (
            open_session(graphs, name, weights, path, "maskrcnn")
            for name in ("features", "boxes", "masks")
        )

    def _propose(self, outputs: list[Array], size: tuple[int, int]) -> Array:
        found = []
        for level, sides in enumerate(self.spec.anchor_sides):
            logits, deltas = (maps[0].transpose(1, 2, 0) for maps in outputs[level::3])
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
    def _on_boxes(session: Any, maps: dict[str, Array], boxes: Array) -> list[Array]:
        """Each box is pooled from the level that suits its size."""
        side = np.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(axis=1)).clip(1)
        levels = np.floor(1 + np.log2(side / specs.POOLED_SIDE) + 1e-6).clip(0, 2)
        boxes = np.pad(boxes, ((0, 0), (1, 0)))  # Each is in image 0.
        outputs = session.run(None, maps | {f"boxes{k}": boxes[levels == k] for k in range(3)})
        return [output[levels.argsort(kind="stable").argsort()] for output in outputs]

    def _detect(self, image: Array, threshold: float) -> Detections:
        inputs, inner = inputs_of(image, self.spec.width)
        outputs = self._features.run(None, inputs)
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
        (grids,) = self._on_boxes(self._masks, maps | {"colors": inputs["colors"]}, windows)
        return unletterbox(image, inner, windows, odds, grids)

    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        with ThreadPoolExecutor(self.batch) as threads:
            return list(threads.map(lambda image: self._detect(image, threshold), images))
