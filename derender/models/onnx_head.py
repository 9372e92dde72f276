"""`head.Head.predict` on ONNX Runtime, for CPUs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from derender.geometry.rotation import Array
from derender.io.files import validate
from derender.models.graphs import float_graphs, network_threads, open_session
from derender.models.head_code import output_count
from derender.models.head_inputs import HeadInput, stack_inputs
from derender.models.specs import HeadSpec
from derender.models.weight_files import read_weights

_BATCH = 32  # Crops at once. Each takes over a megabyte.


class OnnxHead:
    def __init__(self, path: Path) -> None:
        weights, spec = read_weights(path, "head")
        self.spec = validate(HeadSpec, spec, path)
        graphs = float_graphs(path, "head", self.spec)
        self._session = open_session(graphs, "head", weights, path, "head", network_threads())
        self._width = output_count(self.spec)

    def predict(self, inputs: Sequence[HeadInput]) -> list[Array]:
        return [self._outputs(each) for each in inputs]

    def _outputs(self, frame: HeadInput) -> Array:
        names, count = [own.name for own in self._session.get_inputs()], len(frame.crops)
        outputs = [np.zeros((0, self._width))]
        for rows in np.array_split(np.arange(count), -(-count // _BATCH)) if count else ():
            feeds = dict(zip(names, stack_inputs([frame[rows]]), strict=True))
            outputs += self._session.run(None, feeds)
        return np.concatenate(outputs)
