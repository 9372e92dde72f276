"""Asking the head about each thing, in a few of the keyframes that show it best."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from derender.geometry.rotation import Array
from derender.models.description import Description
from derender.models.head_code import EXTRA_OUTPUTS
from derender.models.head_inputs import HeadInput, HeadNetwork, head_input
from derender.track import outlines
from derender.track.history import History, spread
from derender.track.patch import Grid
from derender.track.tracklets import box_of, joined, step_for
from derender.track.types import UNSEEN, Keyframe

_MOVING_VIEWS = 4  # Keyframes in which a moving thing is described, besides that of its rest.
_MASK_MARGIN = 0.08  # Of a mask's window, as a share of its extent.


def _keyframes_of(history: History) -> list[Keyframe]:
    """The keyframe of its rest comes first. A moving thing has more, in which it is whole."""
    rest = history.clearest[len(history.clearest) // 2]
    if not history.moves:
        return [rest]
    whole, rows = outlines.are_whole(history.outlines), history.rows
    keys = [k for k in history.sightings if rows[k.index] != UNSEEN and whole[rows[k.index]]]
    keys = list({rows[key.index]: key for key in keys if key is not rest}.values())
    return [rest, *(keys[number] for number in spread(len(keys), _MOVING_VIEWS))]


class Describer:
    """Collects crops as the keyframes' pictures go by, then runs the head on all of them."""

    def __init__(self, head: HeadNetwork, histories: Sequence[History]) -> None:
        self._head, self._chosen = head, {each: _keyframes_of(each) for each in histories}
        self._inputs: list[HeadInput] = []
        self._owners: list[tuple[History, Keyframe]] = []

    @property
    def keyframes(self) -> list[Keyframe]:
        return [key for keys in self._chosen.values() for key in keys]

    def add(self, index: int, image: Array) -> None:
        """Crop the things that are described in this frame of the scene."""
        owners = [(h, k) for h, keys in self._chosen.items() for k in keys if k.index == index]
        if not owners:
            return
        found = owners[0][1].detections
        first = len(found)
        for history, key in owners:
            box = box_of(pieces := history.sightings[key])
            sides = box[2:] - box[:2]
            grid = Grid.around(box, _MASK_MARGIN * sides + 2, found.size, step_for(sides.prod()))
            found = found.plus(grid.window, joined(pieces, grid) + 1e-6, pieces[0].votes)
        self._inputs.append(head_input(image, found, self._head.spec, range(first, len(found))))
        self._owners += owners

    def descriptions(self) -> dict[History, list[Description]]:
        """Each thing's, in the order of its keyframes. All share the first one's context."""
        described: dict[History, list[Description]] = defaultdict(list)
        if self._inputs:
            seen = HeadInput.joined(self._inputs)
            outputs = self._head.predict([seen])[0][:, EXTRA_OUTPUTS:].astype(np.float32)
            rows = dict(zip(self._owners, zip(outputs, seen.boxes, strict=True), strict=True))
            for history, keys in self._chosen.items():
                for key in keys:
                    outline = history.outlines[history.rows[key.index]]
                    described[history].append(Description(*rows[history, key], key.index, outline))
        return described
