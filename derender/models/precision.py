"""Training convolutions in bfloat16 on the GPUs and CPUs that have it, which halves their time."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import nn


def quick(module: nn.Module) -> AbstractContextManager[Any]:
    """Boxes and losses need float32, so a network takes this around its convolutions only."""
    if next(module.parameters()).is_cuda:
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        device, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=module.training and native)
