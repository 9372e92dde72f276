"""ResNet trunks whose batch norms are folded into the convolutions.

Fine-tuning keeps ImageNet's statistics frozen, since colour is a goal's identity and batches are
small. A frozen norm is only a scale and a bias, so folding it costs nothing and saves time.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from derender.errors import InputError
from derender.models.specs import BLOCKS, PIXEL_DEVIATION, PIXEL_MEAN


def normalize(images: Tensor) -> Tensor:
    """uint8 RGB (n, h, w, 3) to ImageNet's range, as (n, 3, h, w) with channels last."""
    mean, deviation = (
        torch.tensor(each).to(images.device, non_blocking=True)
        for each in (PIXEL_MEAN, PIXEL_DEVIATION)
    )
    return ((images - mean) / deviation).permute(0, 3, 1, 2)


class _Block(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, bottleneck: bool) -> None:
        super().__init__()
        convs = [nn.Conv2d(inputs, width, 3, stride, 1), nn.Conv2d(width, width, 3, 1, 1)]
        if bottleneck:
            middle = nn.Conv2d(width, width, 3, stride, 1)
            convs = [nn.Conv2d(inputs, width, 1), middle, nn.Conv2d(width, 4 * width, 1)]
        self.convs, self.outputs = nn.ModuleList(convs), convs[-1].out_channels
        same = stride == 1 and inputs == self.outputs
        self.shortcut = nn.Identity() if same else nn.Conv2d(inputs, self.outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        *inner, last = self.convs
        y = x
        for conv in inner:
            y = conv(y).relu_()
        return last(y).add_(self.shortcut(x)).relu_()

    def bypass(self) -> None:
        for parameter in self.convs[-1].parameters():
            nn.init.zeros_(parameter)


class ResNet(nn.Module):
    """Returns the output of each stage, at strides 4, 8, 16 and 32."""

    def __init__(self, depth: int, stages: int = 4) -> None:
        super().__init__()
        self.depth, self.widths = depth, []
        self.stem = nn.Conv2d(3, 64, 7, 2, 3)
        self.stages = nn.ModuleList()
        inputs = 64
        for stage, count in enumerate(BLOCKS[depth][:stages]):
            blocks = []
            for stride in [2 if stage else 1] + [1] * (count - 1):
                blocks.append(_Block(inputs, 64 << stage, stride, depth == 50))
                inputs = blocks[-1].outputs
            self.stages.append(nn.Sequential(*blocks))
            self.widths.append(inputs)

    def forward(self, x: Tensor, added: Tensor | None = None) -> list[Tensor]:
        """`added` joins the first stage's output, so that stage can stay frozen."""
        first, *rest = self.stages
        x = first(nn.functional.max_pool2d(self.stem(x), 3, 2, 1).relu_())
        x = x if added is None else x + added
        return [x] + [x := stage(x) for stage in rest]

    @torch.no_grad()
    def load_imagenet(self, name: str) -> None:
        """Copy a timm ResNet. Blocks that it lacks start as the identity: 18 can start 34."""
        import timm

        try:
            source: Any = timm.create_model(name, pretrained=True).eval()
        except Exception as error:  # An unknown name, or any failure of a download.
            raise InputError("imagenet", f"cannot load {name}: {error}") from error
        try:
            self._copy_from(source)
        except (AttributeError, RuntimeError) as error:
            raise InputError("imagenet", f"{name} does not fit a ResNet-{self.depth}") from error

    def _copy_from(self, source: Any) -> None:
        def copy(target: nn.Module, conv: str, norm: str) -> None:
            pair = source.get_submodule(conv), source.get_submodule(norm)
            target.load_state_dict(fuse_conv_bn_eval(*pair).state_dict())

        copy(self.stem, "conv1", "bn1")
        for number, stage in enumerate(self.stages, 1):
            for index, block in enumerate(stage.children()):
                assert isinstance(block, _Block)
                at = f"layer{number}.{index}"
                if index >= len(source.get_submodule(f"layer{number}")):
                    block.bypass()
                    continue
                for k, conv in enumerate(block.convs, 1):
                    copy(conv, f"{at}.conv{k}", f"{at}.bn{k}")
                if isinstance(block.shortcut, nn.Conv2d):
                    copy(block.shortcut, f"{at}.downsample.0", f"{at}.downsample.1")

    def bypass(self, tensors: Sequence[str]) -> None:
        """Blocks that are added to a trained trunk start as the identity, so nothing is lost."""
        for name, block in self.named_modules():
            is_added = isinstance(block, _Block) and f"{name}.convs.0.weight" in tensors
            if is_added and isinstance(block.shortcut, nn.Identity):
                block.bypass()

    def freeze(self, stages: int) -> None:
        """Stop training the first `stages` stages, and the stem with them."""
        for module in [self.stem, *self.stages[:stages]] if stages else []:
            module.requires_grad_(False)
