"""Phase two: train the head on true masks, and on those that the frozen Mask R-CNN predicts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from derender.data.frames import Splits
from derender.errors import InputError
from derender.geometry import box_iou
from derender.geometry.rotation import Array
from derender.io.resources import HEAD_FILE, weight_paths
from derender.models import description
from derender.models import head_code as code
from derender.models.graph_files import write_graphs
from derender.models.head import Head
from derender.models.head_inputs import HeadInput, stack_inputs
from derender.models.networks import load_segmenter
from derender.models.weights import continue_from, place
from derender.training import head_examples as labels
from derender.training.batches import Batches
from derender.training.config import HeadPhase
from derender.training.head_examples import UNKNOWN, Example, example_of
from derender.training.head_losses import box_losses, description_losses
from derender.training.loop import train
from derender.training.run import Run

_MOST_MASKS = 6  # Of one frame in one step, so that crowded frames do not take most of the time.
_HARD_PRIORITY = 5.0  # How many times likelier a hard mask is to be among those.
#: The weights of the paper's outputs in a head that also describes masks. Off AGENT's rigs the
#: world's axes are arbitrary, and in a mirrored frame only the label "no rig" still holds.
_RIG_WEIGHT, _OFF_RIG_WEIGHT, _MIRRORED_WEIGHT = 3.0, 0.25, 1e-6
_INTERVAL_90 = np.log(10)  # In scales of a Laplace distribution.


class _HeadWithLoss(Head):
    def forward(self, *arguments: Tensor) -> Any:
        """In training, the last four arguments are the labels and the result is the losses."""
        if not self.training:
            return super().forward(*arguments)
        *inputs, targets, weights, measures, classes = arguments
        outputs = super().forward(*inputs)
        losses = box_losses(outputs[:, : code.EXTRA_OUTPUTS], targets, weights)
        if self.spec.describes:
            losses |= description_losses(outputs[:, code.EXTRA_OUTPUTS :], measures, classes)
        return losses


def _recolored(rng: np.random.Generator, images: Tensor) -> Tensor:
    """Geometry does not depend on colour, so channels are shuffled and contrast is varied."""
    gains = torch.from_numpy(rng.uniform(0.7, 1.25, (len(images), 1, 1, 3))).float()
    colors = 128 + gains * (images[..., rng.permutation(3).tolist()] - 128.0)
    return torch.cat([colors.clamp(0, 255), images[..., 3:]], -1)


class _HeadBatches(Batches):
    def __init__(self, examples: list[Example], phase: HeadPhase, seed: int) -> None:
        super().__init__(len(examples), phase.micro_batch, seed)
        self.examples, self.describes = examples, phase.network.describes

    def _drawn(self, example: Example, rng: np.random.Generator) -> tuple[HeadInput, list[Array]]:
        """Some of a frame's masks and their labels. Off a rig, they are mirrored at even odds."""
        rates = np.where(example.are_hard, _HARD_PRIORITY, 1.0)
        rows = rng.exponential(1 / rates).argsort()[:_MOST_MASKS]
        seen, measures, weight = example.seen[rows], example.measures[rows], 1.0
        if self.describes:
            weight = _RIG_WEIGHT if example.is_on_rig else _OFF_RIG_WEIGHT
            if not example.is_on_rig and rng.random() < 0.5:
                seen, weight = seen.mirrored(), _MIRRORED_WEIGHT
                measures = measures * np.array([*description.MIRRORED_MEASURES, 1, -1], "f4")
        weights = np.float32(weight) * (rows < len(example.boxes))
        return seen, [example.targets[rows], weights, measures, example.classes[rows]]

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        inputs, wanted = zip(*(self._drawn(self.examples[row], rng) for row in rows), strict=True)
        arrays = [*stack_inputs(inputs), *map(np.concatenate, zip(*wanted, strict=True))]
        contexts, frames, crops, *rest = map(torch.from_numpy, arrays)
        return _recolored(rng, contexts), frames, _recolored(rng, crops), *rest


class _BoxLayersWithLoss(Head):
    def forward(self, *arguments: Tensor) -> Any:
        """In training, the arguments are what `_FeatureBatches` builds."""
        if not self.training:
            return super().forward(*arguments)
        features, classes, targets, weights = arguments
        return box_losses(self.box_outputs(features, classes), targets, weights)


class _FeatureBatches(Batches):
    """A frozen trunk's features of each true entity."""

    def __init__(self, examples: list[Example], head: Head, size: int, seed: int) -> None:
        super().__init__(len(examples), size, seed)
        self.rows, device = [], head.output.weight.device
        for example in examples:
            seen = example.seen[rows := np.arange(len(example.boxes))]
            *inputs, classes = map(torch.from_numpy, stack_inputs([seen]))
            with torch.no_grad():
                features = head.features(*(each.to(device) for each in inputs)).cpu()
            weights = torch.full((len(rows),), 1.0 if example.is_on_rig else _OFF_RIG_WEIGHT)
            self.rows.append((features, classes, torch.from_numpy(example.targets[rows]), weights))

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        return tuple(map(torch.cat, zip(*(self.rows[row] for row in rows), strict=True)))


def _prepared(phase: HeadPhase, examples: list[Example], run: Run) -> tuple[Head, Batches]:
    """The module that returns the phase's losses, and its batches."""
    if not phase.box_layers_only:
        if phase.network.describes:  # A frame with several hard masks counts twice.
            examples = examples + [e for e in examples if e.are_hard.sum() > 1 and not e.is_on_rig]
        return _HeadWithLoss(phase.network), _HeadBatches(examples, phase, run.seed)
    assert run.start
    head = _BoxLayersWithLoss(phase.network)
    continue_from(weight_paths(run.start)["head"], "head", head)
    for frozen in filter(None, (head.trunk, head.describer)):
        frozen.requires_grad_(False)
    return head, _FeatureBatches(
        examples, place(head, run.device).eval(), phase.micro_batch, run.seed
    )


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


def train_head(phase: HeadPhase, splits: Splits, maskrcnn: Path, run: Run) -> None:
    run.snapshot_path("head")
    if phase.box_layers_only and not run.start:
        raise InputError(
            "box_layers_only", "it needs trained weights to start from: pass --weights"
        )
    segmenter = load_segmenter(maskrcnn, str(run.device))[0]

    rng = np.random.default_rng(run.seed)

    def examples(split: str, count: int, predicted: int | None = None) -> list[Example]:
        frames, made = run.frames(getattr(splits, split), count), []
        real = rng.permutation(len(frames)) < (predicted or count)
        for number, frame in enumerate(frames):
            if number % 500 == 0:
                run.report(0, f"predicting masks: {number} of {len(frames)} {split} frames")
            made.append(example_of(segmenter if real[number] else rng, frame, phase.network))
        return made

    held_out = examples("validation", phase.validation_frames)
    training = examples("train", phase.train_frames, phase.predicted_frames)
    usable = [example for example in training if example.boxes]
    if not usable:
        raise InputError(maskrcnn, "it finds no entity in the training frames; train it for longer")
    head, batches = _prepared(phase, usable, run)
    train("head", head, phase, batches, lambda: validate(head, held_out), run)
    if run.rank == 0:
        write_graphs(run.out / HEAD_FILE, "head")
