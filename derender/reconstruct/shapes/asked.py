"""A structure of the kind that the user asks for, whether or not the picture suggests it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from derender.fit.camera import CameraModel
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.obstacles import Reader, Reading, Structure
from derender.reconstruct.shapes.parts import parts_of, whole_of
from derender.reconstruct.shapes.structures import DEPTH, HEADING, HEIGHT, WIDTH
from derender.track.types import Track
from derender.worlds.priors import Priors

_PLACES, _OPENINGS = (-0.2, 0.0, 0.2), (0.25, 0.45)  # Of a doorway, as shares of its wall's length.


def _doorways(reader: Reader, wall: Reading) -> Iterator[Reading]:
    values, is_square = wall.model.values[0, 0], not wall.model.spreads[0, 0, HEADING]
    values = structures.turned(values, int(values[WIDTH] > values[DEPTH]))
    clearance = reader.priors.clearance.value * values[HEIGHT]
    for place, opening in itertools.product(_PLACES, _OPENINGS):
        ends = (place + opening * np.array([-0.5, 0.5])) * values[DEPTH]
        model = structures.door(np.array([[*values, *ends, clearance]]), is_square, reader.priors)
        yield reader.settled("door", wall.part, model, 0)


def fit_asked(camera: CameraModel, track: Track, priors: Priors, shape: str) -> list[Structure]:
    """A "block", a "ramp" or a "doorway"; or nothing, if none can be made of it."""
    reader = Reader(camera, priors)
    readings = [block := reader.block(whole_of(track))]
    if shape == "ramp":
        parts = list(parts_of(track).values())[:3]
        readings = list(reader.ramps(block, [reader.block(p) for p in parts if parts[1:]], 0))
    elif shape == "doorway":
        found = reader.door(block)
        readings = [found] if found else list(_doorways(reader, block))
    return [reader.finished(max(readings, key=lambda each: each.merit))] if readings else []
