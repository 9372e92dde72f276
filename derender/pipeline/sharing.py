"""Checking that scenes which are said to have one camera do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.camera import FOCAL, PITCH, ROLL
from derender.geometry.rotation import Array
from derender.reconstruct.camera.viewpoint import Wishes
from derender.reconstruct.take import Take
from derender.track.rooms import same_paints, same_view
from derender.track.types import Crop, Observations

_COMPARED = [PITCH, ROLL, FOCAL]
_SLACK = np.array([1.5, 1.5, 0.06])  # Degrees, and the log of the focal length; besides 2 sigmas.
_FOOT = 0.008  # Of the picture's longer side.


@dataclass(frozen=True, eq=False)
class View:
    """What a scene shows of its camera."""

    room: Crop
    feet: Array  # Where a back wall may meet the floor.
    source: str
    values: Array
    variances: Array

    @classmethod
    def of(cls, take: Take, wishes: Wishes) -> View:
        own, scene = take.viewpoint(wishes), take.scene
        values, variances = own.camera.values[_COMPARED], np.diag(own.covariance)[_COMPARED]
        return cls(scene.background, scene.lines.feet, own.source, values, variances)

    def _has_foot(self, scene: Observations) -> bool:
        """Whether one of the scene's lies along one of these, or either has none."""
        ends, ways = scene.lines.feet[:, None], self.feet[:, 1] - self.feet[:, 0]
        normals = ways[:, ::-1] * (1, -1) / np.linalg.norm(ways, axis=1, keepdims=True)
        misses = np.abs(((ends - self.feet[:, :1]) * normals[:, None]).sum(axis=-1)).max(axis=-1)
        return not misses.size or bool(misses.min() < _FOOT * max(scene.size))

    def is_that_of(self, take: Take, wishes: Wishes) -> bool:
        """One room must look the same. Another must give about the same camera by itself."""
        if self._has_foot(scene := take.scene) and same_view(self.room, scene.background):
            return True
        other = View.of(take, wishes)
        if "estimate" not in (self.source, other.source):
            return self.source == other.source
        if same_paints(self.room, other.room) or not self._has_foot(scene):
            return False
        limits = _SLACK + 2 * np.sqrt(self.variances + other.variances)
        return bool((np.abs(self.values - other.values) < limits).all())


def commonest_view(takes: Sequence[Take], wishes: Wishes) -> tuple[View, list[Take]]:
    """The view that most videos have, and its takes."""
    groups: dict[View, list[Take]] = {}
    for take in takes:
        known = (view for view in groups if view.is_that_of(take, wishes))
        groups.setdefault(next(known, None) or View.of(take, wishes), []).append(take)
    return max(groups.items(), key=lambda own: (len({t.video for t in own[1]}), len(own[1])))
