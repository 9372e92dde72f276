"""What generated scripts share: things that are easy to tell apart, and a room."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.random import Generator

from derender.state.labels import AGENT_COLORS, GOAL_COLORS

Data = dict[str, Any]
#: From a generator and the trial's number within its type, to a script.
Design = Callable[[Generator, int], Data]

MIDDLE = -3.0  # The z that everything happens around.
_SHAPES = ("sphere", "cube", "cone", "cylinder")


def at(x: float, z: float = 0.0) -> list[float]:
    """A place, `z` nearer to the camera than the middle."""
    return [float(x), MIDDLE + float(z)]


def any_agent(rng: Generator) -> Data:
    color = AGENT_COLORS[rng.integers(len(AGENT_COLORS))].tolist()
    return {"kind": "agent", "shape": str(rng.choice(_SHAPES[:3])), "color": color}


def two_objects(rng: Generator) -> list[Data]:
    """One of a warm colour and one of a cold one, in two shapes."""
    colors = GOAL_COLORS[rng.permutation([rng.integers(1, 4), rng.choice([4, 6])])].tolist()
    shapes = rng.choice(_SHAPES, 2, replace=False).tolist()
    return [{"kind": "object", "shape": s, "color": c} for s, c in zip(shapes, colors, strict=True)]


def move(name: str, thing: Data, to: list[float], speed: float) -> Data:
    return {"roll" if thing["shape"] == "sphere" else "slide": name, "to": to, "speed": speed}


def script(rng: Generator, height: float, away: float, things: Data, **videos: Any) -> Data:
    """Filmed from about this high and this far from the middle, in one of AGENT's rooms."""
    x, y, z = rng.uniform(-0.15, 0.15, 3) + (0, height, MIDDLE + away)
    camera = {"position": [x, y, z], "look_at": [0, 0.2, MIDDLE]}
    seed = int(rng.integers(2**31))
    return {"version": 1, "camera": camera, "seed": seed, "things": things, **videos}
