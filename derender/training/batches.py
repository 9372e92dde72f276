"""Micro-batches that repeat exactly when a run resumes."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from torch.utils.data import Dataset

from derender.errors import InputError
from derender.geometry.rotation import Array


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> Array:
    return np.random.default_rng([seed, 0, epoch]).permutation(count)


class Batches(Dataset[Any]):
    """Micro-batch n is a function of the seed and n, whichever process or worker builds it."""

    def __init__(self, count: int, size: int, seed: int) -> None:
        self.count, self.size, self.seed = count, size, seed

    def build(self, number: int, rows: list[int], rng: np.random.Generator) -> tuple[Any, ...]:
        """The network's arguments for these samples, which make up micro-batch `number`."""
        raise NotImplementedError

    def __getitem__(self, number: int) -> Any:
        rows = []
        for place_in_run in range(number * self.size, (number + 1) * self.size):
            epoch, offset = divmod(place_in_run, self.count)
            rows.append(int(_shuffled(self.count, self.seed, epoch)[offset]))
        try:
            return self.build(number, rows, np.random.default_rng([self.seed, 1, number]))
        except InputError as error:  # Raised in a loader's worker, it would become a traceback.
            return error
