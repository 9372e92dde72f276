"""The head's losses: for the paper's box and camera, and for its description of a mask."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional as F

from derender.geometry.rigs import RIGS
from derender.models import description
from derender.models import head_code as code
from derender.training import head_examples as labels
from derender.training.head_examples import UNKNOWN

# Under a known camera, height fixes depth: 1 cm of it moves a box by about 3.
_HEIGHT_WEIGHT, _HEIGHT_WEIGHT_ON_RIG = 4.0, 20.0
#: Of each of the description's measures.
_MEASURE_WEIGHTS = (0.7, 0.7, 0.7, 0.7, 0.4, 0.4, 0.2, 0.2, 0.5, 0.3)
_CLASS_WEIGHTS = {"kind": 0.5, "shape": 1, "support": 1, "upright": 0.4, "face": 0.6, "view": 0.5}
_SCALE_WEIGHT = 0.1
_LEAST_SCALE = 0.01  # A measure that is surer than this gains no more weight.


def box_losses(outputs: Tensor, targets: Tensor, weights: Tensor) -> dict[str, Tensor]:
    """L1 losses, with a weight for each mask.

    The loss of size and rotation is minimised over the 24 rotations that map a box onto itself.
    """
    count = min(outputs.shape[1], code.RIG.start)
    errors = (outputs[:, None, :count] - targets[..., :count]).abs() * weights[:, None, None]
    shape, plain = errors[..., code.SHAPE].sum(2).amin(1), errors[:, 0]
    losses = {
        "loss_center": 2 * plain[:, code.CENTER].sum(1).mean(),
        "loss_shape": 0.7 * shape.mean(),
        "loss_camera": 0.5 * plain[:, code.POSE].sum(1).mean(),
    }
    if outputs.shape[1] > code.PAPER_OUTPUTS:
        rig = targets[:, 0, code.RIG.start].long()
        losses["loss_camera"] = losses["loss_camera"] + plain[:, code.FOCAL].mean()
        by_rig = torch.where(rig < len(RIGS), _HEIGHT_WEIGHT_ON_RIG, _HEIGHT_WEIGHT)
        losses["loss_height"] = (by_rig * plain[:, code.HEIGHT]).mean()
        entropies = F.cross_entropy(outputs[:, code.RIG], rig, reduction="none")
        losses["loss_rig"] = (entropies * (weights > 0)).mean()
    return losses


def description_losses(outputs: Tensor, measures: Tensor, classes: Tensor) -> dict[str, Tensor]:
    """Each measure has a Laplace distribution, whose scale is fitted by maximum likelihood.

    Its mean has an L1 loss that is divided by the square root of that scale, so that hard masks
    neither swamp the easy ones nor are ignored (beta-NLL, with beta a half).
    """
    is_thing = classes[:, labels.SUPPORT, None] != UNKNOWN
    errors = (outputs[:, description.MEASURES] - measures[:, description.MEASURES]).abs()
    logs = outputs[:, description.LOG_SCALES].clamp(-7, 3)
    weights = (
        torch.tensor(_MEASURE_WEIGHTS).to(outputs, non_blocking=True)
        / (logs.detach().exp() + _LEAST_SCALE).sqrt()
    )
    likelihoods = errors.detach() / logs.exp() + logs
    turns = (outputs[:, description.TURN] - measures[:, description.MEASURE_COUNT :]).square()
    losses = {
        "loss_box": (weights * errors * is_thing).sum(1).mean(),
        "loss_scales": _SCALE_WEIGHT * (likelihoods * is_thing).sum(1).mean(),
        "loss_turn": (turns.sum(1) * (classes[:, labels.TURNS] == 1)).mean(),
    }
    logits = {
        "kind": outputs[:, description.KIND],
        "shape": outputs[:, description.SHAPE],
        "support": outputs[:, description.SUPPORT],
        "upright": F.pad(outputs[:, description.UPRIGHT, None], (1, 0)),
        "face": F.pad(outputs[:, description.FACE, None], (1, 0)),
        "view": outputs[:, description.VIEW],
    }
    for column, (name, scores) in enumerate(logits.items()):
        entropies = F.cross_entropy(scores, classes[:, column], reduction="none")
        losses[f"loss_{name}_class"] = _CLASS_WEIGHTS[name] * entropies.mean()
    return losses
