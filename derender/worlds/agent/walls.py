"""The ends of walls that are out of view."""

from __future__ import annotations

import math

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.structures import LONGEST_WALL


def reach_out_of_view(
    box: Box, camera: Camera, size: tuple[int, int], lane: float, far: float | None
) -> Box:
    """A box whose near end is out of view reaches at least to where it leaves the picture.

    How much further the fit went is chance. It is taken to reach as far past the agent's lane as
    before it; and a wall, whose `far` end is given, to be between what is seen and the longest.
    """
    backs = np.linspace(0, box.size[2], 400)  # From the near end.
    corners = camera.project(box.corners[1::2] - backs[:, None, None] * (0, 0, 1))
    margin = 2 + 0.01 * size[0]  # The fit of an end that is out of view stops near the border.
    inside: Array = np.all((corners > margin) & (corners < np.subtract(size, margin)), axis=2)
    shown = inside.sum(axis=1) > 0
    if shown[0] or box.world_from_box[2, 2] < 0.9999:
        return box
    low, high = box.center - box.size / 2, box.center + box.size / 2
    least = high[2] - backs[shown.argmax()]
    likely = -np.inf if far is None else far + math.sqrt(max(least - far, 0) * LONGEST_WALL)
    return Box.between(low, (high[0], high[1], max(least, 2 * lane - low[2], likely)))
