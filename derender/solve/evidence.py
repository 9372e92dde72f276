"""The second pass over a video: the agent's outlines, and a plate for everything else."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.solve.follow import Follower, Glimpse
from derender.solve.plates import Exposure, Plate
from derender.solve.scan import Footage, Scan
from derender.solve.tracks import Cast, Track
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that the fit needs of the pixels. None of it depends on the camera."""

    size: tuple[int, int]
    glimpses: dict[int, Glimpse]  # By frame, for those that do not repeat another.
    plates: dict[Track, Plate]
    room: Plate
    rounded: Array  # The pixels of goals and occluders, whose edges say nothing of the axes.
    stills: list[Array]  # A few whole frames.


def _room_exposure(scan: Scan, cast: Cast) -> Exposure:
    """From keyframes with as many obstacles and as few occluders as any."""

    def merit(key_number: int) -> int:
        key = scan.keyframes[key_number]
        there = sum(
            key in track.rows
            for track in cast.things
            if track.kind == OBSTACLE and not track.like_floor
        )
        return there - 9 * (OCCLUDER in key.detections.labels)

    merits = np.array([merit(number) for number in range(len(scan.keyframes))])
    best = np.flatnonzero(merits == merits.max())
    keys = [scan.keyframes[number] for number in sorted({best[0], best[len(best) // 2], best[-1]})]
    return Exposure(keys, np.zeros(2, int), np.array(scan.size))


def gather(
    video: Footage, scan: Scan, cast: Cast, snap: bool, progress: Callable[[int], None]
) -> Evidence:
    follower = Follower(cast, scan.size, snap) if cast.agent else None
    exposures = {track: Exposure.around(track, scan.size) for track in cast.things}
    whole = _room_exposure(scan, cast)
    keys = {key.index for key in scan.keyframes}
    glimpses: dict[int, Glimpse] = {}
    stills = []
    for frame in video.frames(keys | scan.distinct if follower else keys):
        progress(frame.index)
        glimpse = follower.look(frame.index, frame.image) if follower else None
        if glimpse:
            glimpses.setdefault(scan.shown[frame.index], glimpse)
        for exposure in (whole, *exposures.values()):
            exposure.add(frame.index, frame.image, glimpse.outline[:, :2] if glimpse else None)
        stills += [frame.image for key in whole.keys if key.index == frame.index]
    plates = {track: exposure.plate(track, cast.things) for track, exposure in exposures.items()}
    if snap:
        plates = {track: p if track.is_ground else p.sharpened() for track, p in plates.items()}
    rounded: Array = np.zeros(scan.keyframes[0].thumbnail.shape[:2], np.uint8)
    for track in cast.things:
        rounded[track.footprint] |= track.kind in (AGENT, OCCLUDER)
    rounded = cv2.resize(rounded, scan.size, interpolation=cv2.INTER_NEAREST) > 0
    room = whole.plate(None, cast.things)
    return Evidence(scan.size, dict(sorted(glimpses.items())), plates, room, rounded, stills)
