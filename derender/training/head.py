"""Phase two: train the head on the masks that the frozen Mask R-CNN predicts."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from derender.data.frames import LabelledFrame, Splits
from derender.errors import InputError
from derender.geometry import Box, box_iou
from derender.geometry.rigs import RIGS
from derender.geometry.rotation import Array
from derender.io.resources import HEAD_FILE
from derender.models import head_code as code
from derender.models.detections import Detections, Segmenter, mask_box, mask_iou, resize
from derender.models.framing import mask_windows
from derender.models.graph_files import write_graphs
from derender.models.head import Head
from derender.models.head_inputs import HeadInput, head_input, stack_inputs
from derender.models.networks import load_segmenter
from derender.models.specs import MASK_SIDE
from derender.state import Entity
from derender.state.labels import CLASS_COUNT
from derender.training.batches import Batches
from derender.training.config import HeadPhase
from derender.training.loop import train
from derender.training.run import Run

# Under a known camera, height fixes depth: 1 cm of it moves a box by about 3.
_HEIGHT_WEIGHT, _HEIGHT_WEIGHT_ON_RIG = 4.0, 20.0


@dataclass(frozen=True)
class Example:
    """The predicted masks of one frame that match a true entity."""

    seen: HeadInput
    boxes: list[Box]
    targets: Array  # (n, 24, 18)
    size: tuple[int, int]
    missed: int


def _jittered(rng: np.random.Generator, entities: list[Entity], masks: Array) -> Detections:
    """True masks as the segmenter would give them: on its grid, and about half a pixel off."""
    size = masks.shape[2], masks.shape[1]
    windows = np.hstack(mask_windows(np.reshape([mask_box(mask) for mask in masks], (-1, 4))))
    grids = np.zeros((len(masks), MASK_SIDE, MASK_SIDE), np.float32)
    for grid, mask, (left, top, right, bottom) in zip(grids, masks, windows, strict=True):
        cell = np.array([right - left, bottom - top]) / (2 * MASK_SIDE)
        matrix = np.column_stack([np.diag(cell), (left, top) + cell / 2 - 0.5])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        fine = cv2.warpAffine(mask.astype(np.float32), matrix, (2 * MASK_SIDE,) * 2, flags=flags)
        grid[:] = resize(fine, grid.shape)
    extents = np.tile(windows[:, 2:] - windows[:, :2], 2)
    windows += rng.normal(size=windows.shape) * (0.2 * size[0] / 420 + 0.004 * extents)
    odds = np.eye(CLASS_COUNT)[np.array([entity.label - 1 for entity in entities], int)]
    return Detections(size, windows, odds, grids)


def _example(source: Segmenter | np.random.Generator, frame: LabelledFrame, side: int) -> Example:
    """With the masks that a segmenter predicts, or else with true ones."""
    image = frame.image()
    entities, masks = frame.instances()
    if isinstance(source, np.random.Generator):
        found, matched = _jittered(source, entities, masks), np.arange(len(entities))
    else:
        found = source.detect([image], 0.3)[0]
        overlap = mask_iou(masks, found.masks())
        matched = np.flatnonzero(overlap.max(axis=1, initial=0) > 0.4)
        found = found[[int(overlap[i].argmax()) for i in matched]]
    seen = head_input(image, found, side)
    boxes = [entities[i].box for i in matched]
    targets = [
        code.encode(box, extent, frame.camera, found.size, frame.ground)
        for box, extent in zip(boxes, seen.boxes, strict=True)
    ]
    return Example(
        seen, boxes, np.array(targets, np.float32), found.size, len(entities) - len(boxes)
    )


def head_losses(outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """L1 losses. Size and rotation are scored against the nearest of a box's 24 descriptions."""
    count = min(outputs.shape[1], code.RIG.start)
    errors = (outputs[:, None, :count] - targets[..., :count]).abs()
    shape, plain = errors[..., code.SHAPE].sum(2).amin(1), errors[:, 0]
    losses = {
        "loss_center": 2 * plain[:, code.CENTER].sum(1).mean(),
        "loss_shape": 0.7 * shape.mean(),
        "loss_camera": 0.5 * plain[:, code.POSE].sum(1).mean(),
    }
    if outputs.shape[1] > code.PAPER_OUTPUTS:
        rig = targets[:, 0, code.RIG.start].long()
        losses["loss_camera"] = losses["loss_camera"] + plain[:, code.FOCAL].mean()
        weights = torch.where(rig < len(RIGS), _HEIGHT_WEIGHT_ON_RIG, _HEIGHT_WEIGHT)
        losses["loss_height"] = (weights * plain[:, code.HEIGHT]).mean()
        losses["loss_rig"] = nn.functional.cross_entropy(outputs[:, code.RIG], rig)
    return losses


class _HeadWithLoss(Head):
    def forward(self, *arguments: Tensor) -> Any:
        """In training, the last argument is the targets and the result is the losses."""
        if self.training:
            return head_losses(super().forward(*arguments[:-1]).float(), arguments[-1])
        return super().forward(*arguments)


def _recolored(rng: np.random.Generator, images: Tensor) -> Tensor:
    """Geometry does not depend on colour, so channels are shuffled and contrast is varied."""
    gains = torch.from_numpy(rng.uniform(0.7, 1.25, (len(images), 1, 1, 3))).float()
    return (128 + gains * (images[..., rng.permutation(3).tolist()] - 128.0)).clamp(0, 255)


class _HeadBatches(Batches):
    def __init__(self, examples: list[Example], size: int, seed: int) -> None:
        super().__init__(len(examples), size, seed)
        self.examples = examples

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        chosen = [self.examples[row] for row in rows]
        targets = torch.from_numpy(np.concatenate([example.targets for example in chosen]))
        arrays = stack_inputs([example.seen for example in chosen])
        contexts, frames, crops, *rest = map(torch.from_numpy, arrays)
        return _recolored(rng, contexts), frames, _recolored(rng, crops), *rest, targets


def _validate(head: Head, examples: list[Example]) -> dict[str, float]:
    """Mean 3D IoU, each frame with its own predicted camera; a missed entity counts as 0."""
    ious = [0.0] * sum(example.missed for example in examples)
    for example in examples:
        if example.boxes:
            rows = head.predict([example.seen])[0]
            camera = code.decode_camera(rows, example.size)
            for row, extent, box in zip(rows, example.seen.boxes, example.boxes, strict=True):
                ious.append(box_iou(code.decode_box(row, extent, camera), box))
    return {"iou": float(np.mean(ious or [0]))}


def train_head(phase: HeadPhase, splits: Splits, maskrcnn: Path, run: Run) -> None:
    run.snapshot_path("head")
    segmenter = load_segmenter(maskrcnn, str(run.device))[0]

    rng = np.random.default_rng(run.seed)

    def examples(split: str, count: int, predicted: int | None = None) -> list[Example]:
        frames, made = run.frames(getattr(splits, split), count), []
        real = rng.permutation(len(frames)) < (predicted or count)
        for number, frame in enumerate(frames):
            if number % 500 == 0:
                run.report(0, f"predicting masks: {number} of {len(frames)} {split} frames")
            made.append(_example(segmenter if real[number] else rng, frame, phase.network.crop))
        return made

    held_out = examples("validation", phase.validation_frames)
    training = examples("train", phase.train_frames, phase.predicted_frames)
    usable = [example for example in training if example.boxes]
    if not usable:
        raise InputError(maskrcnn, "it finds no entity in the training frames; train it for longer")
    head = _HeadWithLoss(phase.network)
    batches = _HeadBatches(usable, phase.micro_batch, run.seed)
    train("head", head, phase, batches, lambda: _validate(head, held_out), run)
    if run.rank == 0:
        write_graphs(run.out / HEAD_FILE, "head")
