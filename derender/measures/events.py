"""A state's events, and their rows in a BIDS events.tsv."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from derender.geometry.runs import Run, runs_of
from derender.measures.contact import REACH, contacts, flights
from derender.measures.motion import moves
from derender.measures.solids import Pair, Solid, pairs_of
from derender.measures.thresholds import Thresholds
from derender.measures.tracks import Scene, Track, joined, scenes_of
from derender.state import VideoState
from derender.state.labels import AGENT, OBSTACLE, is_slab

TYPES = {
    "appear": "The entity enters the scene. In the previous frame it was neither visible "
    "nor hidden",
    "move": "The entity changes position",
    "air": "Nothing holds the entity up",
    "contact": "The entity touches the other. The floor does not count",
    "hidden": "The entity is there, but behind something or out of the picture",
    "vanish": "The entity is no longer there",
}
_MEANINGS = {
    "onset": "When the event's first frame begins, from the video's start",
    "duration": "Until the first frame after the event; 0 for appear and vanish",
    "trial_type": "What happens",
    "entity": "The id of the entity that the event concerns",
    "other": "For a contact, the id of the entity that is touched",
    "frame": "The event's first frame in the video, from 0",
    "scene": "The number of the scene in its video, from 1",
    "state": "The state file that the event is from",
    "verdict": "That state's verdict: good, check, unchecked or reviewed",
    "look": "The entity's colour and shape, which identify it across videos",
}
EVENT_COLUMNS = tuple(_MEANINGS)[:6]


class Event(NamedTuple):
    type: str  # One of `TYPES`.
    entity: str
    other: str | None
    scene: int
    start: int  # The state's frames. `stop` is not among them.
    stop: int
    onset: float  # Seconds from the video's start.
    duration: float


def _lasting(runs: list[Run], track: Track, limits: Thresholds) -> list[Run]:
    return [run for run in runs if np.ptp(track.edges[list(run)]) >= limits.brief]


def _own_runs(
    scene: Scene, solid: Solid, pairs: list[Pair], limits: Thresholds
) -> dict[str, list[Run]]:
    """By type, in the track's rows."""
    track, count = solid.track, len(solid.track.entities)
    moving, moved = np.zeros(count, bool), moves(track, solid.low[:, 1], limits)
    for start, stop in moved:
        moving[start:stop] = True
    hidden = runs_of(np.array([not entity.visible for entity in track.entities]))
    from_above = scene.is_flat and scene.camera.world_from_camera[1, 2] < -0.5
    flown = [] if from_above else flights(solid, pairs, moving, limits)
    return {
        "appear": [(0, 0)] * (track.start > 0),
        "move": moved,
        "air": _lasting(flown, track, limits),
        "hidden": _lasting(joined(hidden, track.edges, limits.brief), track, limits),
        "vanish": [(count, count)] * (scene.start + track.stop < scene.stop),
    }


def _contacts(pair: Pair, limits: Thresholds) -> list[Run]:
    """A pit's sides are floor, and obstacles that never part are pieces of one structure."""
    a, b = pair.tracks
    runs = [] if is_slab(a.id) or is_slab(b.id) else contacts(pair, limits)
    shift = np.ptp(a.centers[pair.rows(a)] - b.centers[pair.rows(b)], axis=0)
    are_joined = runs == [(0, len(pair.gaps))] or np.linalg.norm(shift) < pair.size / 2
    return [] if min(a.label, b.label) >= OBSTACLE and are_joined else runs


def _actor_first(pair: Pair, row: int) -> list[Track]:
    """The one that was faster as they met; if neither moved, an agent, or else the smaller."""

    def rank(track: Track) -> tuple[float, bool, int, float]:
        own = pair.rows(track).start + row
        way = np.linalg.norm(track.centers[own] - track.centers[max(own - 3, 0)]) / pair.size
        return -round(way, 1), track.label != AGENT, max(track.label, AGENT), track.size

    return sorted(pair.tracks, key=rank)


def scene_events(scene: Scene, limits: Thresholds) -> list[Event]:
    """In order of onset."""

    def event(kind: str, name: str, other: str | None, first: int, run: Run) -> Event:
        onset, end = scene.edges[np.add(run, first)].tolist()
        start, stop = (scene.start + first + row for row in run)
        seconds = round(onset, 6), round(end - onset, 5)
        return Event(kind, name, other, scene.number, start, stop, *seconds)

    solids = [Solid(scene, track) for track in scene.tracks]
    near: dict[Track, list[Pair]] = {track: [] for track in scene.tracks}
    events = []
    for pair in pairs_of(scene, solids, max(REACH * limits.gap, limits.height)):
        for track in pair.tracks:
            near[track].append(pair)
        for run in _contacts(pair, limits):
            actor, other = _actor_first(pair, run[0])
            events.append(event("contact", actor.id, other.id, pair.start, run))
    for solid in solids:
        track = solid.track
        for kind, runs in _own_runs(scene, solid, near[track], limits).items():
            events += [event(kind, track.id, None, track.start, run) for run in runs]
    return sorted(events, key=lambda e: (e.start, list(TYPES).index(e.type), e.entity))


def events_of(state: VideoState, limits: Thresholds | None = None) -> list[Event]:
    """In order of onset."""
    events = (e for scene in scenes_of(state) for e in scene_events(scene, limits or Thresholds()))
    return sorted(events, key=lambda event: event.start)


def event_rows(state: VideoState, limits: Thresholds) -> Iterator[dict[str, Any]]:
    """The values of `EVENT_COLUMNS`, the scene and the look."""
    looks = {scene.number: scene.looks for scene in scenes_of(state)}
    for e in events_of(state, limits):
        values = e.onset, e.duration, e.type, e.entity, e.other, e.start + (state.video.start or 0)
        row = dict(zip(EVENT_COLUMNS, values, strict=True))
        yield row | {"scene": e.scene, "look": looks[e.scene][e.entity]}


def sidecar(limits: Thresholds) -> dict[str, Any]:
    """BIDS's description of each column. That of `trial_type` also states the thresholds."""
    columns: dict[str, Any] = {name: {"Description": text} for name, text in _MEANINGS.items()}
    columns["trial_type"] = {
        "Description": f"The type of event, as found by derender events with {limits}",
        "Levels": TYPES,
    }
    for name in ("onset", "duration"):
        columns[name]["Units"] = "s"
    return columns
