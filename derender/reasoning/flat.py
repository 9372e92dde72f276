"""What a flat animation's conventions mean for an agent's ways."""

from __future__ import annotations

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.state import VideoState

_ENDLESS = 12.0  # Metres, for an agent 0.2 m wide: too far to jump over, or to go round.
_FENCE, _ROOM = 0.2, 0.15  # Its thickness, and how far it keeps from the agent and the goals.


def endless(box: Box, world: str | None, scale: float) -> Box:
    """A wall has no end in the direction that the picture does not show."""
    if world not in ("above", "side"):
        return box
    axis = 1 if world == "above" else 2
    size, center = box.size.copy(), box.center.copy()
    size[np.abs(box.world_from_box[axis]).argmax()] = _ENDLESS * scale
    center[axis] = _ENDLESS * scale / 2 * (world == "above")
    return Box(center, size, box.world_from_box)


def fence(state: VideoState, places: Array, scale: float) -> list[Box]:
    """From above, walls round the picture and these places (n, 3), since no way leads outside."""
    if state.world != "above":
        return []
    camera, (width, height) = state.camera, state.video.size
    shown = camera.cast([(0, 0), (width, 0), (0, height), (width, height)], 0)
    points = np.concatenate([shown, places - _ROOM * scale, places + _ROOM * scale])
    (left, _, near), (right, _, far), thick = points.min(axis=0), points.max(axis=0), _FENCE * scale
    spans = [
        ((left - thick, near), (left, far)),
        ((right, near), (right + thick, far)),
        ((left, near - thick), (right, near)),
        ((left, far), (right, far + thick)),
    ]
    return [Box.between((a, 0, b), (c, _ENDLESS * scale, d)) for (a, b), (c, d) in spans]
