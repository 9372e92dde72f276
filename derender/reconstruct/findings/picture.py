"""Findings from selection and from the cost: close decisions, and outlines that are drawn badly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from derender.fit.body import Body
from derender.fit.outline import OTHER_SHAPES
from derender.geometry import Camera
from derender.reconstruct.cost import outline_misses, views_of
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.findings.codes import finding
from derender.state.records import Finding
from derender.track.outlines import KIND, ON_EDGE, middles
from derender.track.pointing import box_at
from derender.track.types import Observations, Track

_TRAVEL = 2.0  # In a track's spans. What goes less far may be text that changes.
_CLOSE_ODDS = 0.5  # Log odds. A track that is nearer to even than this may be judged wrongly.
_CLOSE_LINK = 0.3  # The same, for the margin of a link between two tracklets.
_MISS, _MISS_OF_TOY = 0.1, 0.25  # Shares of its extent, by which an outline may miss its drawing...
_MISSING, _LASTING = 0.25, 0.2  # ...in this share of its points, and in this share of its views.


def _about(
    code: str,
    scene: Observations,
    track: Track,
    severity: float,
    name: str | None,
    frame: int | None = None,
) -> Finding:
    frame = track.crop_frame if frame is None else frame
    frames = scene.start + np.flatnonzero(track.seen)
    return finding(code, frames, severity, name, scene.start + frame, box_at(track, frame))


def _poor_outline(
    scene: Observations, drawing: Drawing, own: Sequence[Body], others: Sequence[Body]
) -> Iterator[Finding]:
    """`own` are the bodies of one track."""
    track, limit = own[0].track, _MISS_OF_TOY if own[0].shape in OTHER_SHAPES else _MISS
    assert track
    shares = {}
    for frame, outline in views_of(track):
        if (on_edge := outline[:, KIND] == ON_EDGE).any():
            misses = np.abs(outline_misses(drawing, own, others, frame, outline)[on_edge]) - 1
            shares[frame] = np.quantile(misses, 1 - _MISSING) / middles(outline)[1] / limit
    usual = np.quantile([*shares.values()] or 0, 1 - _LASTING)
    if usual > 1 or any(body.poor for body in own):
        worst = max(shares, key=shares.__getitem__, default=None)
        yield _about("poor_outline", scene, track, usual, own[0].name, worst)


def _travels(track: Track) -> bool:
    places, spans = middles(track.outlines)
    return bool(np.ptp(places, axis=0).max() > _TRAVEL * np.median(spans))


def check_picture(scene: Observations, camera: Camera, bodies: Sequence[Body]) -> Iterator[Finding]:
    """The camera and the bodies are in the fit's frame."""
    drawing = Drawing(camera, scene.size)
    for track in scene.tracks + scene.doubtful:
        own = [body for body in bodies if body.track is track]
        odds = np.inf if track.is_pointed_at else track.odds
        if not own:
            is_close = odds > -_CLOSE_ODDS and not (track.floorlike or track.cutout)
            # In a drawing, no shadow or reflection can account for what travels.
            moves = (track.moves and odds > -_CLOSE_ODDS) or (track.cutout and _travels(track))
            if is_close or moves:
                code = "unexplained_motion" if moves else "unexplained_detection"
                yield _about(code, scene, track, 1 + odds + _CLOSE_ODDS, None)
            continue
        if odds < _CLOSE_ODDS:
            yield _about("unsupported_entity", scene, track, 1 + _CLOSE_ODDS - odds, own[0].name)
        if close := [n for n, margin in track.links if margin < _CLOSE_LINK and track.seen[n]]:
            yield _about("uncertain_identity", scene, track, len(close), own[0].name, close[0])
        if not scene.is_flat:
            yield from _poor_outline(scene, drawing, own, [b for b in bodies if b not in own])
