"""Who has which part of the floor when, so that things do not pass through each other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.synth.scene import Body

_STRIDE = 3  # Frames between the poses that are compared.


def _rim(box: Box) -> Array:
    """Points (n, 2) over a box's footprint."""
    grid = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 9)] * 2), -1).reshape(-1, 2)
    return box.place(np.insert(grid, 1, 0, axis=1))[:, ::2]


def _gap(box: Box, places: Array) -> Array:
    """The level distance from an upright box's footprint to each of `places` (..., 2)."""
    local = (places - box.center[::2]) @ box.world_from_box[::2, ::2]
    return np.linalg.norm((np.abs(local) - box.size[::2] / 2).clip(0), axis=-1)


class Bookings:
    """Furniture keeps its footprint throughout. Agents and objects count as balls."""

    def __init__(self, frames: int) -> None:
        self._frames = range(0, frames, _STRIDE)
        self._furniture: list[Box] = []
        self._paths: dict[str, tuple[Array, float]] = {}

    def add_furniture(self, boxes: Sequence[Box], margin: float) -> bool:
        """Unless it comes within `margin` of what is there already."""
        pairs = [pair for a in boxes for b in self._furniture for pair in ((a, b), (b, a))]
        if any(_gap(a, _rim(b)).min() < margin for a, b in pairs):
            return False
        paths = self._paths.values()
        if any((_gap(box, path[:, ::2]) < radius).any() for box in boxes for path, radius in paths):
            return False
        self._furniture += boxes
        return True

    def _path(self, body: Body) -> tuple[Array, float]:
        poses = (body.pose(frame) for frame in self._frames)
        path = np.array([pose.center if pose else (np.nan,) * 3 for pose in poses])
        size = body.last.size[::2]
        return path, float(np.hypot(*size) if body.shape in ("cube", "pyramid") else size.max()) / 2

    def reserve(self, *bodies: Body) -> None:
        """Take the paths of bodies that may tumble, whatever they meet."""
        for body in bodies:
            self._paths[body.name] = self._path(body)[0], float(np.linalg.norm(body.last.size)) / 2

    def book(self, *bodies: Body) -> bool:
        """Take these bodies' paths in place of their old ones, unless they meet anything else."""
        paths = {body.name: self._path(body) for body in bodies}
        others = [own for name, own in self._paths.items() if name not in paths]
        for body, (path, radius) in zip(bodies, paths.values(), strict=True):
            bottom = path[:, 1] - body.last.size[1] / 2
            for box in self._furniture:
                if ((_gap(box, path[:, ::2]) < radius) & (bottom < box.size[1] - 1e-3)).any():
                    return False
            if any(
                (np.linalg.norm((path - p)[:, ::2], axis=1) < radius + r).any() for p, r in others
            ):
                return False
        self._paths |= paths
        return True
