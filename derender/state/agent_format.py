"""What the reader and the writer of AGENT's files both need to know."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array

#: Opposite face centres along an entity's own x, y and z.
FACES = (("left", "right"), ("bottom", "top"), ("back", "front"))

#: Where AGENT keeps a wall that has not dropped yet: its pivot, so a door's pieces lie around it.
PARKED, PARKING_REACH = (10.0, 10.0, 10.0), 2.5

#: The fields of our own format that the first frame's `camera` keeps, and those of its `video`.
NOTES = {"provenance", "side_files", "quality", "world"}
VIDEO_NOTES = {"source", "path", "digest", "folder", "options", "start", "scene", "scene_count"}


def is_unitys(orientation: Array) -> bool:
    """Whether processed angles were copied from a frozen rotation, and so are in Unity's order.

    Those about fixed axes keep y within 90 degrees of 0, and at 90 exactly they leave z at 0.
    With the headings that AGENT has, the two orders agree in every other case.
    """
    x, y, z = np.abs(orientation)
    return bool(y > 90 or (y == 90 and x == 0 and z != 0))
