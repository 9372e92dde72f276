"""Phase one: fine-tune Mask R-CNN on true masks."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from derender.data.augment import augment
from derender.data.frames import LabelledFrame, Splits
from derender.evaluation.mask_ap import mask_ap
from derender.io.resources import SEGMENTER_FILE
from derender.models.detections import mask_box
from derender.models.graph_files import CALIBRATION_FRAMES, write_graphs
from derender.models.networks import segmenter_type
from derender.training.batches import Batches
from derender.training.config import SegmenterPhase
from derender.training.loop import train
from derender.training.run import Run


class SegmenterBatches(Batches):
    def __init__(self, frames: list[LabelledFrame], phase: SegmenterPhase, seed: int) -> None:
        super().__init__(len(frames), phase.micro_batch, seed)
        self.frames, self.phase = frames, phase

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        # A step has one window, so that its processes take equally long.
        step = number * self.size // self.phase.batch
        window = self.phase.windows[step % len(self.phase.windows)]
        images, targets = [], []
        for row in rows:
            entities, masks = self.frames[row].instances()
            width = self.phase.network.width
            image, masks = augment(rng, self.frames[row].image(), masks, width, window)
            kept = np.flatnonzero(masks.sum(axis=(1, 2)) >= 4)
            boxes = np.array([mask_box(masks[i]) for i in kept], np.float32).reshape(-1, 4)
            images.append(image)
            targets.append(
                {
                    "boxes": torch.from_numpy(boxes),
                    "labels": torch.tensor([entities[i].label for i in kept], dtype=torch.int64),
                    "masks": torch.from_numpy(masks[kept]),
                }
            )
        return torch.from_numpy(np.stack(images)), targets


def train_maskrcnn(phase: SegmenterPhase, splits: Splits, run: Run) -> None:
    run.snapshot_path("maskrcnn")
    network = segmenter_type(phase.network, "the config")(phase.network)
    frames = run.frames(splits.train, phase.train_frames)
    held_out = run.frames(splits.validation, phase.validation_frames)
    batches = SegmenterBatches(frames, phase, run.seed)
    train("maskrcnn", network, phase, batches, lambda: mask_ap(network, held_out), run)
    if run.rank == 0:
        some = held_out[:: len(held_out) // CALIBRATION_FRAMES + 1]
        write_graphs(run.out / SEGMENTER_FILE, "maskrcnn", (frame.image() for frame in some))
