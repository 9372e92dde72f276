"""Rating a video by how far its things break the laws of physics."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.minds import Rating, Violation
from derender.reasoning.physics.events import Event
from derender.reasoning.physics.laws import seen_events
from derender.reasoning.physics.sight import Footage, sightings_in
from derender.reasoning.physics.unseen import unseen_events
from derender.reasoning.rater import BuiltIn
from derender.reasoning.scenes import scene_rows
from derender.state import VideoState

_NOTHING = "no agent or object is seen in it, and walls and screens may move as they like"


def _events(state: VideoState, rows: range, seed: int) -> list[Event]:
    """Those of one scene. Their rows count from its first frame."""
    footage = Footage(state.model_copy(update={"frames": state.frames[rows.start : rows.stop]}))
    sightings = sightings_in(footage)
    events = [event for seen in sightings for event in seen_events(seen)]
    return events + [*unseen_events(sightings, np.random.default_rng(seed))]


def _timeline(events: Sequence[Event], count: int) -> Array:
    """An event shows from the frame in which it begins to that in which it is at its worst."""
    timeline = np.zeros(count)
    for event in (own for own in events if own.surprises.any()):
        rows = np.arange(event.rows[0], event.rows[event.surprises.argmax()] + 1)
        timeline[rows] = np.maximum(timeline[rows], np.interp(rows, event.rows, event.surprises))
    return timeline


def surprise_by_frame(state: VideoState, seed: int = 0) -> list[float]:
    """The physics model's surprise in each frame of a state, in all its scenes: from 0 to 10."""
    timeline = np.zeros(len(state.frames))
    for rows in scene_rows(state):
        timeline[rows] = _timeline(_events(state, rows, seed), len(rows))
    return timeline.round(3).tolist()


class Physics(BuiltIn):
    """It learns nothing from a familiarization, and has nothing to train."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def explain(
        self, familiarization: Sequence[VideoState], test: VideoState, agent: str | None = None
    ) -> Rating:
        """The root of the sum of squares, over things and kinds, so that the worst counts most."""
        timeline, scenes = np.zeros(len(test.frames)), scene_rows(test)
        if not (events := _events(test, rows := scenes[-1], self.seed) if scenes else []):
            return Rating(0.0, timeline=timeline, out_of_scope=_NOTHING)
        timeline[rows] = _timeline(events, len(rows))
        events.sort(key=lambda event: event.surprises.max())
        worst = {(event.entity, event.kind): event.surprises.max() for event in events}
        top, violation = events[-1], None
        if top.surprises.any():
            frame = test.frames[rows[top.rows[top.surprises.argmax()]]]
            violation = Violation(top.entity, frame.index, top.kind)
        return Rating(
            float(np.linalg.norm([*worst.values()])), timeline=timeline, violation=violation
        )
