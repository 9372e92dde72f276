"""Telling a thing that grows or shrinks from one that comes nearer or goes away."""

from __future__ import annotations

import numpy as np
import scipy

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.reconstruct.motions.sightings import Sightings
from derender.reconstruct.shapes.solids import centers_of

_LAG = 0.1  # Seconds, each way, over which a change is measured.
_STEADY = 0.015  # A change of log size in that time. Less is noise.
_LEAST = 0.2  # The least change of log size, in all.
_IN_PLACE = 0.3  # The most that its place on the floor may account for, as a share of the change.
_VOTERS = 5  # Frames.
_LASTING = 0.25  # Seconds for which most of a change must stay.


def size_changes(camera: Camera, seen: Sightings, values: Array, on_floor: Array) -> Array:
    """For each outline, its size over the first's.

    `values` are solids of one size, and `on_floor` the scales that would put them on the floor.
    At one size, a thing that looks larger while its foot keeps its place would have to fly
    straight at the camera. That is less likely than growing.
    """
    times, known = seen.times, seen.whole & np.isfinite(on_floor)[seen.rows]
    if known.sum() < _VOTERS:
        return np.ones(len(values))
    # One misleading outline before it goes out of sight would seem to last until it is back.
    apparent, sizes = (
        scipy.ndimage.median_filter(logs[seen.rows[known]], _VOTERS, mode="mirror")
        for logs in (
            -np.log(camera.to_camera(centers_of(values))[:, 2].clip(1e-3)),
            np.log(on_floor),
        )
    )

    def at(logs: Array, when: Array) -> Array:
        return np.interp(when, times[known], logs)

    changes, rates = np.zeros(len(times)), at(sizes, times + _LAG) - at(sizes, times - _LAG)
    for start, stop in (*runs_of(rates > _STEADY), *runs_of(rates < -_STEADY)):
        ends = times[[start, stop - 1]]
        grown, looks = (np.diff(at(logs, ends)).item() for logs in (sizes, apparent))
        kept = np.diff(at(sizes, ends + (-_LASTING, _LASTING))).item()
        in_place = abs(grown - looks) < _IN_PLACE * abs(grown)
        if abs(grown) > _LEAST and in_place and kept / grown > 0.7:
            changes += at(sizes, times.clip(*ends)) - at(sizes, ends[:1])
    return np.exp(changes[seen.firsts])
