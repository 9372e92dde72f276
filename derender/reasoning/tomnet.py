"""ToMnet-G: a neural network that predicts the agent's path (after Shu et al., 2021)."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import nn

from derender.io.files import Strict
from derender.models.weights import load_network, save_network
from derender.reasoning.episode import Episode, resample
from derender.reasoning.minds import Rating
from derender.reasoning.rater import Example, Rater
from derender.reasoning.scope import change, interference, pushed, walls_from_above
from derender.reasoning.timeline import shared_out
from derender.reasoning.tomnet_first import FirstNetwork
from derender.reasoning.tomnet_inputs import encode, varied
from derender.reasoning.tomnet_network import Network

_KIND = "tomnet"
_PASSES = 100  # Over the training trials, unless the steps are given.
_BATCH, _LEARNING_RATE = 64, 4e-3


class _Spec(Strict):
    design: Literal[1, 2] = 1


class ToMnetG(Rater):
    limits = (pushed, interference, change, walls_from_above)

    def __init__(self, network: Network | FirstNetwork) -> None:
        self._network = network.eval()

    @classmethod
    def load(cls, path: Path) -> ToMnetG:
        def build(spec: _Spec) -> Network | FirstNetwork:
            return FirstNetwork() if spec.design == 1 else Network()

        return cls(load_network(path, _KIND, _Spec, build))

    def save(self, path: Path) -> None:
        spec = _Spec(design=2 if isinstance(self._network, Network) else 1)
        save_network(path, _KIND, self._network, spec, int8=False)

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        seed: int = 0,
        steps: int | None = None,
        minutes: float | None = None,
        report: Callable[[float, float], None] = lambda *_: None,
    ) -> ToMnetG:
        """Mean squared error of whole rollouts. `report` hears the progress and the recent loss."""
        torch.manual_seed(seed)
        steps = steps or max(_PASSES * len(examples) // _BATCH, 1)
        shown, tests = encode(examples)
        network, began, loss = Network(), time.monotonic(), 0.0
        optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, fused=True)
        for step in range(steps):
            progress = max(step / steps, (time.monotonic() - began) / 60 / (minutes or np.inf))
            if progress >= 1:
                break
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min((1 - progress) / 0.7, 1)
            rows = torch.randint(len(examples), (_BATCH,))
            batch = varied(shown.chosen(rows), tests.chosen(rows))
            error = nn.functional.mse_loss(network(*batch), batch[1].paths)
            optimizer.zero_grad()
            error.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.1, foreach=True)
            optimizer.step()
            loss += (error.item() - loss) / min(step + 1, 200)
            report(progress, loss)
        return cls(network)

    @torch.inference_mode()
    def _rate(self, familiarization: Sequence[Episode], test: Episode) -> Rating:
        paths = self._network.predict(familiarization, test)
        misses = paths - resample(test.path, paths.shape[1])
        surprise = float(np.linalg.norm(misses, axis=2).mean())
        return Rating(surprise, list(paths), course=shared_out(surprise, test, list(paths)))
