"""Phase one: fine-tune Mask R-CNN on true masks."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch

from derender.data.augment import augment
from derender.data.frames import LabelledFrame, Splits
from derender.evaluation.mask_ap import mask_ap
from derender.geometry.rotation import Array
from derender.io.resources import SEGMENTER_FILE
from derender.models.detections import mask_box
from derender.models.graph_files import CALIBRATION_FRAMES, write_graphs
from derender.models.networks import segmenter_type
from derender.state.images import read_image
from derender.training.batches import Batches
from derender.training.config import SegmenterPhase
from derender.training.loop import train
from derender.training.run import Run

_FEWEST_PIXELS = 4  # An instance that has fewer in the window is left out.


class SegmenterExample(NamedTuple):
    path: Path  # Of the colour image.
    labels: Array
    ids: Array  # As a PNG: 1 + the index of each pixel's instance, or 0.


def segmenter_example(frame: LabelledFrame, _: np.random.Generator) -> SegmenterExample:
    entities, masks = frame.instances()
    ids = np.zeros(frame.size[::-1], np.uint8)
    for number, mask in enumerate(masks, 1):
        ids[mask] = number
    labels = np.array([entity.label for entity in entities], int)
    return SegmenterExample(frame.path, labels, cv2.imencode(".png", ids)[1])


class SegmenterBatches(Batches):
    """Images, and the fields of their `segmenter_losses.Targets`."""

    def __init__(self, examples: list[SegmenterExample], phase: SegmenterPhase, seed: int) -> None:
        super().__init__(len(examples), phase.micro_batch, seed)
        self.examples, self.phase = examples, phase

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        # A step has one window, so that its processes take equally long.
        step = number * self.size // self.phase.batch
        window = self.phase.windows[step % len(self.phase.windows)]
        examples = [self.examples[row] for row in rows]
        most = max(1, *(len(example.labels) for example in examples))
        images = np.empty((len(rows), *window[::-1], 3), np.uint8)
        ids, labels = np.empty_like(images[..., 0]), np.zeros((len(rows), most), np.int64)
        boxes = np.tile(np.array([0, 0, *window], np.float32), (len(rows), most, 1))
        for row, example in enumerate(examples):
            pair = (
                read_image(example.path),
                np.asarray(cv2.imdecode(example.ids, cv2.IMREAD_GRAYSCALE)),
            )
            images[row], ids[row] = augment(rng, *pair, self.phase.network.width, window)
            for index, label in enumerate(example.labels):
                if np.count_nonzero(mask := ids[row] == index + 1) >= _FEWEST_PIXELS:
                    boxes[row, index], labels[row, index] = mask_box(mask), label
        return tuple(map(torch.from_numpy, (images, boxes, labels, ids)))


def train_maskrcnn(phase: SegmenterPhase, splits: Splits, run: Run) -> None:
    run.snapshot_path("maskrcnn")
    network = segmenter_type(phase.network, "the config")(phase.network)
    examples = run.examples(
        segmenter_example, splits.train, phase.train_frames, phase.loader_workers
    )
    held_out = run.frames(splits.validation, phase.validation_frames)
    batches = SegmenterBatches(examples, phase, run.seed)
    train("maskrcnn", network, phase, batches, lambda: mask_ap(network, held_out), run)
    if run.rank == 0:
        some = held_out[:: len(held_out) // CALIBRATION_FRAMES + 1]
        write_graphs(run.out / SEGMENTER_FILE, "maskrcnn", (frame.image() for frame in some))
