"""Noticing a video that is no stimulus of the kind that can be derendered."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.fit.body import Body
from derender.state.records import Finding
from derender.track.outlines import middles
from derender.track.types import Observations, Track

_SHORTEST = 1.0  # Seconds. A single picture is taken as it is.
_FEW, _SURE = 4, 0.85  # Entities; and the score of a thing that is no fluke.
_PLAINLY = 0.98  # A score that hardly anything in a film of people has.
_UNSHAPELY = ("poor_outline", "unsupported_entity")


def _travels(track: Track) -> bool:
    places, extents = middles(track.outlines)
    return bool(
        track.moves and track.score > _SURE and np.ptp(places, axis=0).max() > np.median(extents)
    )


def is_no_stimulus(
    scene: Observations, bodies: Sequence[Body], findings: Sequence[Finding]
) -> bool:
    """A slide in which nothing happens; or a film in which no rigid thing goes anywhere,
    and hardly anything is plainly a thing."""
    tracks = [body.track for body in bodies if body.track]
    if scene.times[-1] - scene.times[0] < _SHORTEST or any(t.is_pointed_at for t in tracks):
        return False
    if scene.is_flat:
        changes = (t.moves or not t.seen.all() or len(t.outlines) > 2 for t in tracks)
        return not any(changes)
    # Toys in a heap may all be drawn badly, and are a stimulus still.
    if sum(1 + track.moves for track in tracks if track.score > _PLAINLY) > 1:
        return False
    doubted = {each.entity for each in findings if each.code in _UNSHAPELY}
    sound = [body for body in bodies if not (body.name in doubted or body.poor)]
    stirs = len(bodies) > _FEW and any(each.code == "unexplained_motion" for each in findings)
    goes = any(_travels(body.track) for body in sound if body.track)
    return not goes and (stirs or len(sound) < len(bodies) / 2)
