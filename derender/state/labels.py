"""AGENT's 11 classes and their base colours."""

from __future__ import annotations

from typing import Literal

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array

AGENT, OBSTACLE, OCCLUDER = 9, 10, 11
CLASS_COUNT = 11

Category = Literal["goal", "agent", "obstacle", "occluder"]

#: Row i is the colour of label i + 1.
GOAL_COLORS = np.array(
    [
        (216, 52, 95),
        (148, 252, 19),
        (255, 87, 34),
        (210, 230, 3),
        (88, 141, 168),
        (48, 71, 94),
        (0, 188, 212),
        (85, 34, 68),
    ]
)
AGENT_COLORS = np.array(
    [(240, 19, 77), (7, 121, 228), (52, 46, 173), (253, 46, 179), (237, 12, 239)]
)
OBSTACLE_COLOR = (56, 131, 74)
OCCLUDER_COLOR = (132, 131, 74)


def category_of(label: int) -> Category:
    named: dict[int, Category] = {AGENT: "agent", OBSTACLE: "obstacle", OCCLUDER: "occluder"}
    return named.get(label, "goal")


def is_slab(name: str) -> bool:
    """Whether an id is that of a side of a pit, or of its bridge."""
    return name.startswith(("pit_side", "pit_bridge"))


def slab_names(count: int, two_goals: bool) -> list[str]:
    """AGENT's names for a pit's sides, in order of x: 0 is the last, 1 the first, 2 between."""
    numbers = [*range(1, count), 0]
    return [f"pit_side_{'part_' * two_goals}{number}" for number in numbers]


def class_name(label: int) -> str:
    return f"goal {label}" if label < AGENT else category_of(label)


def base_color(label: int, seen: ArrayLike | None) -> tuple[int, ...]:
    """A class's colour before lighting. An agent's is the one nearest in hue to `seen`."""
    if label == AGENT:
        lit = np.asarray(AGENT_COLORS[0] if seen is None else seen)
        row = (AGENT_COLORS @ lit / np.linalg.norm(AGENT_COLORS, axis=1)).argmax()
        return tuple(AGENT_COLORS[row].tolist())
    named = {OBSTACLE: OBSTACLE_COLOR, OCCLUDER: OCCLUDER_COLOR}
    return named.get(label) or tuple(GOAL_COLORS[label - 1].tolist())


def to_lab(rgb: ArrayLike) -> Array:
    """CIELAB (n, 3) of RGB colours in 0 to 255."""
    unit = np.asarray(rgb, np.float32).reshape(-1, 1, 3) / 255
    return cv2.cvtColor(unit, cv2.COLOR_RGB2LAB)[:, 0]


def nearest_goal_label(rgb: ArrayLike) -> int:
    """The code, 1 to 8, nearest in CIELAB to a base colour in 0 to 255."""
    return int(np.linalg.norm(to_lab(GOAL_COLORS) - to_lab(rgb), axis=1).argmin()) + 1
