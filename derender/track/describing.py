"""Asking the head about each thing, in a few of the keyframes that show it best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from derender.geometry.rotation import Array
from derender.models.description import SHAPE, SHAPE_NAMES, Description
from derender.models.head_code import EXTRA_OUTPUTS
from derender.models.head_inputs import HeadInput, HeadNetwork, head_input
from derender.track import outlines
from derender.track.detecting import Detection, box_of, joined
from derender.track.history import History
from derender.track.keyframes import spread
from derender.track.patch import Grid, step_for
from derender.track.pictures import KeyframePictures
from derender.track.types import Keyframe

_MOVING_VIEWS = 4  # Keyframes in which a moving thing is described, besides that of its rest.
_LEAST_SHAPE_VIEWS = 2  # The head is not trusted with a shape that it has seen less often.
_MASK_MARGIN = 0.08  # Of a mask's window, as a share of its extent.


def _whole_views(history: History) -> list[Keyframe]:
    """The keyframes in which it is detected, and hardly cut."""
    whole = outlines.are_whole(history.outlines)
    return [key for key in history.sightings if whole[history.rows[key.index]]]


def views_of(history: History) -> list[Keyframe]:
    """The keyframe of its rest comes first. A moving thing has more, in which it is whole."""
    rest = history.clearest[len(history.clearest) // 2]
    if not history.moves:
        return [rest]
    keys = [key for key in _whole_views(history) if key is not rest]
    keys = list({history.rows[key.index]: key for key in keys}.values())
    return [rest, *(keys[number] for number in spread(len(keys), _MOVING_VIEWS))]


def _head_input(
    head: HeadNetwork, key: Keyframe, image: Array, masks: list[list[Detection]]
) -> HeadInput:
    found, first = key.detections, len(key.detections)
    for pieces in masks:
        sides = (box := box_of(pieces))[2:] - box[:2]
        grid = Grid.around(box, _MASK_MARGIN * sides + 2, found.size, step_for(sides.prod()))
        found = found.plus(grid.window, joined(pieces, grid) + 1e-6, pieces[0].votes)
    return head_input(image, found, head.spec, range(first, len(found)))


def describe(
    head: HeadNetwork, views: Mapping[History, Sequence[Keyframe]], pictures: KeyframePictures
) -> dict[History, list[Description]]:
    """Describe each thing in some keyframes in which it is detected, in one batch."""
    inputs, owners = [], []
    for key, image in pictures.of({key for keys in views.values() for key in keys}):
        histories = [history for history, keys in views.items() if key in keys]
        inputs.append(_head_input(head, key, image, [each.sightings[key] for each in histories]))
        owners += [(history, key) for history in histories]
    if not inputs:
        return {}
    seen = HeadInput.joined(inputs)
    outputs = head.predict([seen])[0][:, EXTRA_OUTPUTS:].astype(np.float32)
    rows = dict(zip(owners, zip(outputs, seen.boxes, strict=True), strict=True))
    return {
        each: [
            Description(*rows[each, k], k.index, each.outlines[each.rows[k.index]]) for k in keys
        ]
        for each, keys in views.items()
    }


def shape_probabilities(
    head: HeadNetwork, histories: Sequence[History], pictures: KeyframePictures
) -> Array:
    """The mean over one thing's best views, for each of `SHAPE_NAMES`; uniform if it has few."""
    views = {}
    for history in histories:
        keys = _whole_views(history)
        views[history] = [keys[number] for number in spread(len(keys), _MOVING_VIEWS)]
    if sum(map(len, views.values())) < _LEAST_SHAPE_VIEWS:
        return np.full(len(SHAPE_NAMES), 1 / len(SHAPE_NAMES))
    described = (each for own in describe(head, views, pictures).values() for each in own)
    return np.asarray(
        np.mean([np.exp(each.log_probabilities(SHAPE)) for each in described], axis=0)
    )
