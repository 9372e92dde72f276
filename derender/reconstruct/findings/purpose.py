"""Noticing a video that is no stimulus of the kind that can be derendered."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.fit.body import Body
from derender.track.outlines import middles
from derender.track.types import Observations, Track

_SHORTEST = 1.0  # Seconds. A single picture is taken as it is.
_PLAIN_ODDS = 4.0  # The log odds of a track that is plainly a thing.
_CLUTTER = 60  # Further tracklets for each such track, and one more.


def _travels(track: Track) -> bool:
    places, extents = middles(track.outlines)
    return bool(track.moves and np.ptp(places, axis=0).max() > 2 * np.median(extents))


def is_no_stimulus(scene: Observations, bodies: Sequence[Body]) -> bool:
    """Whether it is a slide in which nothing happens, or a film of something that is not rigid.

    In such a film no thing goes anywhere, and the tracker finds many scraps for each plain thing.
    """
    tracks = [body.track for body in bodies if body.track]
    if scene.times[-1] - scene.times[0] < _SHORTEST or any(t.is_pointed_at for t in tracks):
        return False
    if scene.is_flat:
        return not any(track.moves or not track.seen.all() for track in (*tracks, *scene.doubtful))
    is_cluttered = scene.rejected > _CLUTTER * (1 + sum(t.odds > _PLAIN_ODDS for t in tracks))
    return is_cluttered and not any(t.odds >= _PLAIN_ODDS / 2 and _travels(t) for t in scene.tracks)
