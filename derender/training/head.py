"""Phase two: train the head on true masks, and on those that the frozen Mask R-CNN predicts."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from derender.data.frames import LabelledFrame, Splits
from derender.errors import InputError
from derender.geometry import box_iou
from derender.geometry.rotation import Array
from derender.io.resources import HEAD_FILE
from derender.models import description
from derender.models import head_code as code
from derender.models.detections import Segmenter
from derender.models.graph_files import write_graphs
from derender.models.head import Head
from derender.models.head_inputs import HeadInput, stack_inputs
from derender.models.networks import load_segmenter
from derender.models.specs import HeadSpec
from derender.training import head_examples as labels
from derender.training.batches import Batches
from derender.training.config import HeadPhase
from derender.training.head_examples import UNKNOWN, Example, example_of
from derender.training.head_losses import box_losses, description_losses
from derender.training.loop import train
from derender.training.run import Run

_MASKS_A_FRAME = 4  # A step takes this many on average, so that its tensors keep their shapes.
_CROWDED = 6  # A frame with more masks than this is drawn from as if it had this many.
_HARD_PRIORITY = 5.0  # How many times likelier a hard mask is to be drawn.
#: The weights of the paper's outputs in a head that also describes masks. Off AGENT's rigs the
#: world's axes are arbitrary, and in a mirrored frame only the label "no rig" still holds.
_RIG_WEIGHT, _OFF_RIG_WEIGHT, _MIRRORED_WEIGHT = 3.0, 0.25, 1e-6
_MOST_NOISE = 8.0  # Grey levels.
_INTERVAL_90 = np.log(10)  # In scales of a Laplace distribution.


def _recolored(images: Tensor) -> Tensor:
    """Geometry does not depend on colour, so channels are shuffled, scaled and given noise."""
    random = partial(torch.rand, device=images.device)
    count, colors = len(images), images[..., :3] - 128.0
    colors = colors.take_along_dim(random(count, 1, 1, 3).argsort(3), 3)
    gains = 0.7 + 0.3 * random(count, 1, 1, 3) + 0.3 * random(count, 1, 1, 1)
    noise = _MOST_NOISE * random(count, 1, 1, 1) ** 3 * torch.randn_like(colors)
    return torch.cat([(128 + gains * colors + noise).clamp(0, 255), images[..., 3:]], -1)


class _HeadWithLoss(Head):
    def forward(self, *arguments: Tensor) -> Any:
        """In training, the last four arguments are the labels and the result is the losses."""
        if not self.training:
            return super().forward(*arguments)
        contexts, frames, crops, *inputs, targets, weights, measures, classes = arguments
        outputs = super().forward(_recolored(contexts), frames, _recolored(crops), *inputs)
        losses = box_losses(outputs[:, : code.EXTRA_OUTPUTS], targets, weights)
        if self.spec.describes:
            losses |= description_losses(outputs[:, code.EXTRA_OUTPUTS :], measures, classes)
        return losses


class _HeadBatches(Batches):
    def __init__(self, examples: list[Example], phase: HeadPhase, seed: int) -> None:
        super().__init__(len(examples), phase.micro_batch, seed)
        self.examples, self.describes = examples, phase.network.describes

    def _drawn(
        self, example: Example, rows: Array, rng: np.random.Generator
    ) -> tuple[HeadInput, list[Array]]:
        """Some of a frame's masks and their labels. Off a rig, they are mirrored at even odds."""
        seen, measures, weight = example.seen[rows], example.measures[rows], 1.0
        if self.describes:
            weight = _RIG_WEIGHT if example.is_on_rig else _OFF_RIG_WEIGHT
            if not example.is_on_rig and rng.random() < 0.5:
                seen, weight = seen.mirrored(), _MIRRORED_WEIGHT
                measures = measures * np.array([*description.MIRRORED_MEASURES, 1, -1], "f4")
        weights = np.float32(weight) * (example.classes[rows, labels.SUPPORT] != UNKNOWN)
        return seen, [example.targets[rows], weights, measures, example.classes[rows]]

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        examples = [self.examples[row] for row in rows]
        counts = np.array([len(example.classes) for example in examples])
        rates = np.where(np.concatenate([each.are_hard for each in examples]), _HARD_PRIORITY, 1.0)
        rates /= np.repeat(counts.clip(_CROWDED), counts)
        chosen = np.sort(
            np.resize(rng.exponential(1 / rates).argsort(), _MASKS_A_FRAME * len(rows))
        )
        ends = counts.cumsum()
        groups = zip(
            examples, np.split(chosen, chosen.searchsorted(ends[:-1])), ends - counts, strict=True
        )
        drawn = (self._drawn(example, masks - first, rng) for example, masks, first in groups)
        inputs, wanted = zip(*drawn, strict=True)
        arrays = [*stack_inputs(inputs), *map(np.concatenate, zip(*wanted, strict=True))]
        return tuple(map(torch.from_numpy, arrays))


def _description_figures(outputs: Array, measures: Array, classes: Array) -> dict[str, float]:
    """The mean error of the proportions, how often a 90% interval holds, and the accuracies."""
    things = classes[:, labels.SUPPORT] != UNKNOWN
    errors = np.abs(outputs[:, description.MEASURES] - measures[:, description.MEASURES])[things]
    scales = np.exp(outputs[things, description.LOG_SCALES])
    figures = {
        "proportion_error": errors[:, description.PROPORTIONS].mean(),
        "elevation_error": np.degrees(errors[:, description.ELEVATION].mean()),
        "in_90_interval": (errors < _INTERVAL_90 * scales).mean(),
    }
    answers = {
        "kind": outputs[:, description.KIND].argmax(axis=1),
        "shape": outputs[:, description.SHAPE].argmax(axis=1),
        "support": outputs[:, description.SUPPORT].argmax(axis=1),
        "upright": outputs[:, description.UPRIGHT] > 0,
        "face": outputs[:, description.FACE] > 0,
        "view": outputs[:, description.VIEW].argmax(axis=1),
    }
    for (name, answer), true in zip(answers.items(), classes.T, strict=False):
        figures[name] = (answer == true).sum() / max((true != UNKNOWN).sum(), 1)
    return {name: float(value) for name, value in figures.items()}


def validate(head: Head, examples: list[Example]) -> dict[str, float]:
    """Mean 3D IoU, each frame with its own predicted camera; a missed entity counts as 0."""
    ious = [0.0] * sum(example.missed for example in examples)
    examples = [example for example in examples if example.boxes]
    outputs = [head.predict([example.seen])[0] for example in examples]
    for example, rows in zip(examples, outputs, strict=True):
        if example.is_flat:
            continue
        camera = code.decode_camera(rows[: len(example.boxes)], example.size)
        for row, extent, box in zip(rows, example.seen.boxes, example.boxes, strict=False):
            ious.append(box_iou(code.decode_box(row, extent, camera), box))
    figures = {"iou": float(np.mean(ious or [0]))}
    if head.spec.describes and examples:
        figures |= _description_figures(
            np.concatenate(outputs)[:, code.EXTRA_OUTPUTS :],
            np.concatenate([example.measures for example in examples]),
            np.concatenate([example.classes for example in examples]),
        )
    return figures


@cache
def _segmenter(path: Path, device: str) -> Segmenter:
    return load_segmenter(path, device)[0]


def _example(
    maskrcnn: Path,
    device: str,
    spec: HeadSpec,
    predicted_share: float,
    frame: LabelledFrame,
    rng: np.random.Generator,
) -> Example:
    is_predicted = rng.random() < predicted_share
    return example_of(_segmenter(maskrcnn, device) if is_predicted else rng, frame, spec)


def train_head(phase: HeadPhase, splits: Splits, maskrcnn: Path, run: Run) -> None:
    run.snapshot_path("head")
    workers, count = phase.loader_workers, phase.train_frames
    device = "cpu" if workers else str(run.device)
    _segmenter.cache_clear()
    _segmenter(maskrcnn, device)  # A fault in that file is reported before any frame is read.
    prepare = partial(_example, maskrcnn, device, phase.network)
    held_out = run.examples(
        partial(prepare, 1), splits.validation, phase.validation_frames, workers
    )
    share = (phase.predicted_frames or count) / count
    examples = run.examples(partial(prepare, share), splits.train, count, workers)
    if not (usable := [example for example in examples if example.boxes]):
        raise InputError(
            maskrcnn, "this Mask R-CNN finds no entity in the training frames; train it for longer"
        )
    head, batches = _HeadWithLoss(phase.network), _HeadBatches(usable, phase, run.seed)
    train("head", head, phase, batches, lambda: validate(head, held_out), run)
    if run.rank == 0:
        write_graphs(run.out / HEAD_FILE, "head")
