"""The 3D head: a ResNet and fully connected layers, from a mask to a box and a camera."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from derender.geometry.rotation import Array
from derender.models import description
from derender.models.head_code import EXTRA_OUTPUTS, PAPER_OUTPUTS, output_count
from derender.models.head_inputs import HeadInput, stack_inputs
from derender.models.precision import quick
from derender.models.resnet import ResNet, normalize
from derender.models.specs import HeadSpec
from derender.state.labels import CLASS_COUNT

_BUMPS = 12
_DESCRIBER_WIDTH, _DESCRIBER_BLOCKS = 384, 3
_MASK_CELLS = 16  # Along each side of the coarse copy of a mask that the describer reads directly.
_FIRST_LOG_SCALE = -1.5


def _residual_layers(width: int, count: int) -> nn.ModuleList:
    return nn.ModuleList(
        nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )
        for _ in range(count)
    )


def _averaging(length: int, cells: int) -> Tensor:
    """(cells, length): adaptive average pooling as a matrix, which is exported at any size."""
    places, edges = np.arange(length), np.arange(cells + 1)[:, None] * length / cells
    inside = (places >= np.floor(edges[:-1])) & (places < np.ceil(edges[1:]))
    return torch.tensor(inside / inside.sum(axis=1, keepdims=True), dtype=torch.float32)


def _masks_of(crops: Tensor) -> Tensor:
    return crops[..., 3:].permute(0, 3, 1, 2) / 255


class _Describer(nn.Module):
    """The layers that give `description`'s outputs, and the one that shows the trunk the masks."""

    def __init__(self, features: int, trunk_width: int) -> None:
        super().__init__()
        self.masks = nn.Conv2d(2, trunk_width, 8, 4, 2, bias=False)
        self.hidden = nn.Linear(features + _MASK_CELLS**2, _DESCRIBER_WIDTH)
        self.blocks = _residual_layers(_DESCRIBER_WIDTH, _DESCRIBER_BLOCKS)
        self.output = nn.Linear(_DESCRIBER_WIDTH, description.OUTPUT_COUNT)
        nn.init.zeros_(self.masks.weight)  # So a trained trunk starts as good as it was.
        nn.init.normal_(self.output.weight, std=0.005)
        nn.init.constant_(self.output.bias[description.LOG_SCALES], _FIRST_LOG_SCALE)

    def forward(self, features: Tensor, masks: Tensor) -> Tensor:
        coarse = nn.functional.avg_pool2d(masks[:, :1], int(masks.shape[2]) // _MASK_CELLS)
        x = self.hidden(torch.cat([features, coarse.flatten(1) - 0.25], 1))
        for block in self.blocks:
            x = x + block(x)
        return self.output(nn.functional.layer_norm(x, [_DESCRIBER_WIDTH]) * 0.5)


class Head(nn.Module):
    """One trunk reads each crop, and the whole frame once. `head_code` explains the outputs."""

    def __init__(self, spec: HeadSpec) -> None:
        super().__init__()
        self.spec = spec
        self.trunk = ResNet(spec.depth, spec.stages)
        self._cells = 2 ** (5 - spec.stages)  # Along each side of a crop.
        seen = self.trunk.widths[-1] * (self._cells**2 + 2 * 3)
        self.hidden = nn.Linear(seen + 7 * (_BUMPS + 1) + CLASS_COUNT, 256)
        self.blocks = _residual_layers(256, spec.blocks)
        self.output = nn.Linear(256, EXTRA_OUTPUTS if spec.extra_outputs else PAPER_OUTPUTS)
        nn.init.normal_(self.output.weight, std=0.01)
        features = self.hidden.in_features - CLASS_COUNT
        self.describer = _Describer(features, self.trunk.widths[0]) if spec.describes else None

    def _see(self, images: Tensor, cells: tuple[int, int], added: Tensor | None = None) -> Tensor:
        with quick(self):
            features = self.trunk(normalize(images), added)[-1]
        down, across = (
            _averaging(int(side), own).to(features.device, non_blocking=True)
            for side, own in zip(features.shape[2:], cells, strict=True)
        )
        flat = (down @ features.float() @ across.T).flatten(1)
        # Thousands of features share a layer with a hundred cues; this keeps them from drowning.
        return 0.15 * nn.functional.layer_norm(flat, [int(flat.shape[1])])

    def _features(
        self, contexts: Tensor, frame_of_entity: Tensor, crops: Tensor, cues: Tensor
    ) -> Tensor:
        """For each entity: the trunk's view of it and of its frame, and where its mask is."""
        centers = torch.linspace(0, 1, _BUMPS, device=cues.device)
        bumps = torch.exp(-(((cues[..., None] - centers) * _BUMPS * 0.8) ** 2)).flatten(1)
        added = self.describer.masks(_masks_of(crops)) if self.describer else None
        thing = self._see(crops[..., :3], (self._cells,) * 2, added)
        room = self._see(contexts, (2, 3))[frame_of_entity]
        return torch.cat([thing, room, bumps, 4 * cues - 2], 1)

    def _box_outputs(self, features: Tensor, labels: Tensor) -> Tensor:
        """The paper's outputs, and the extra ones."""
        x = self.hidden(
            torch.cat([features, 2 * nn.functional.one_hot(labels - 1, CLASS_COUNT)], 1)
        )
        for block in self.blocks:
            x = x + block(x)
        return self.output(x.relu())

    def forward(
        self, contexts: Tensor, frame_of_entity: Tensor, crops: Tensor, cues: Tensor, labels: Tensor
    ) -> Tensor:
        features = self._features(contexts, frame_of_entity, crops, cues)
        outputs = self._box_outputs(features, labels)
        if self.describer is None:
            return outputs
        return torch.cat([outputs, self.describer(features, _masks_of(crops))], 1)

    @torch.inference_mode()
    def predict(self, inputs: Sequence[HeadInput]) -> list[Array]:
        """For each frame, a row of outputs for each entity."""
        counts = [len(i.crops) for i in inputs]
        if not sum(counts):
            return [np.zeros((0, output_count(self.spec))) for _ in inputs]
        device = self.output.weight.device
        outputs = self(*(torch.from_numpy(own).to(device) for own in stack_inputs(inputs)))
        return [rows.numpy().astype(float) for rows in outputs.cpu().split(counts)]
