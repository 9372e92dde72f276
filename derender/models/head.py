"""The 3D head: a ResNet and fully connected layers, from a mask to a box and a camera."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from derender.geometry.rotation import Array
from derender.models.head_code import EXTRA_OUTPUTS, PAPER_OUTPUTS
from derender.models.head_inputs import HeadInput, stack_inputs
from derender.models.precision import quick
from derender.models.resnet import ResNet, normalize
from derender.models.specs import HeadSpec
from derender.state.labels import CLASS_COUNT

_BUMPS = 12


def _averaging(length: int, cells: int) -> Tensor:
    """(cells, length): adaptive average pooling as a matrix, which is exported at any size."""
    places, edges = np.arange(length), np.arange(cells + 1)[:, None] * length / cells
    inside = (places >= np.floor(edges[:-1])) & (places < np.ceil(edges[1:]))
    return torch.tensor(inside / inside.sum(axis=1, keepdims=True), dtype=torch.float32)


class Head(nn.Module):
    """One trunk reads each crop, and the whole frame once. `head_code` explains the outputs."""

    def __init__(self, spec: HeadSpec) -> None:
        super().__init__()
        self.spec = spec
        self.trunk = ResNet(spec.depth, spec.stages)
        self._cells = 2 ** (5 - spec.stages)  # Along each side of a crop.
        seen = self.trunk.widths[-1] * (self._cells**2 + 2 * 3)
        self.hidden = nn.Linear(seen + 7 * (_BUMPS + 1) + CLASS_COUNT, 256)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(256), nn.Linear(256, 512), nn.GELU(), nn.Linear(512, 256))
            for _ in range(spec.blocks)
        )
        self.output = nn.Linear(256, EXTRA_OUTPUTS if spec.extra_outputs else PAPER_OUTPUTS)
        nn.init.normal_(self.output.weight, std=0.01)

    def _see(self, images: Tensor, cells: tuple[int, int]) -> Tensor:
        with quick(self):
            features = self.trunk(normalize(images))[-1]
        down, across = (
            _averaging(int(side), own).to(features.device)
            for side, own in zip(features.shape[2:], cells, strict=True)
        )
        flat = (down @ features.float() @ across.T).flatten(1)
        # Thousands of features share a layer with a hundred cues; this keeps them from drowning.
        return 0.15 * nn.functional.layer_norm(flat, [int(flat.shape[1])])

    def forward(
        self, contexts: Tensor, frame_of_entity: Tensor, crops: Tensor, cues: Tensor, labels: Tensor
    ) -> Tensor:
        centers = torch.linspace(0, 1, _BUMPS, device=cues.device)
        bumps = torch.exp(-(((cues[..., None] - centers) * _BUMPS * 0.8) ** 2)).flatten(1)
        label = nn.functional.one_hot(labels - 1, CLASS_COUNT)
        seen = [self._see(crops, (self._cells,) * 2), self._see(contexts, (2, 3))[frame_of_entity]]
        joined = torch.cat([*seen, bumps, 4 * cues - 2, 2 * label], 1)
        x = self.hidden(joined)
        for block in self.blocks:
            x = x + block(x)
        return self.output(x.relu())

    @torch.inference_mode()
    def predict(self, inputs: Sequence[HeadInput]) -> list[Array]:
        """For each frame, a row of outputs for each entity."""
        counts = [len(i.crops) for i in inputs]
        if not sum(counts):
            return [np.zeros((0, self.output.out_features)) for _ in inputs]
        device = self.output.weight.device
        outputs = self(*(torch.from_numpy(own).to(device) for own in stack_inputs(inputs)))
        return [rows.numpy().astype(float) for rows in outputs.cpu().split(counts)]
