"""Whether a scene looks like one of AGENT's, and which rigs could have filmed it."""

from __future__ import annotations

import itertools
import math

import numpy as np

from derender.geometry.rigs import BACK_WALL_Z, RIGS, Rig
from derender.state import labels
from derender.track.color import color_distance
from derender.track.types import Observations

# Where a rig must put the foot of the back wall: within this many metres, and degrees of square.
_WALL_DISTANCE, _WALL_ANGLE = 0.12, 1.0
_HUE, _VIVID = 0.125, 0.18  # The distance between chromaticities that lighting explains; of agents.
_MOST_SMALL = 3


def possible_rig(scene: Observations) -> Rig | None:
    """The rig that puts the foot of the back wall where AGENT's is."""
    for foot, rig in itertools.product(scene.lines.feet, RIGS.values()):
        (x0, _, z0), (x1, _, z1) = rig.camera(scene.size).cast(foot, rig.ground)
        square = abs(z1 - z0) < math.tan(math.radians(_WALL_ANGLE)) * abs(x1 - x0)
        if square and abs((z0 + z1) / 2 - BACK_WALL_Z) < _WALL_DISTANCE:
            return rig
    return None


def has_pits(scene: Observations) -> bool:
    """The segmenter takes the ground for an obstacle."""
    return bool(len(scene.slabs))


def looks_like_agent(scene: Observations) -> bool:
    """It has AGENT's cast, in AGENT's colours, before a wall."""
    small = [track for track in scene.tracks if not track.is_structure]
    large = [t for t in scene.tracks if t.is_structure and not t.floorlike]
    paints = np.array([labels.OBSTACLE_COLOR, labels.OCCLUDER_COLOR])
    painted = [color_distance(t.color, paints[int(t.screen_vote > 0.5)]) < _HUE for t in large]
    agents = [
        color_distance(t.color, labels.AGENT_COLORS).min() < _VIVID and t.agent_vote > 0.5
        for t in small
    ]
    coded = [color_distance(t.color, labels.GOAL_COLORS).min() < _HUE for t in small]
    cast = len(scene.lines.feet) and any(agents) and 2 <= len(small) <= _MOST_SMALL
    return bool(cast and all(painted) and (any(painted) or np.logical_or(agents, coded).all()))
