"""A row for each entity in each scene: how it moves, and what the scene's pictures are like."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from derender.io.files import digest
from derender.measures.events import Event, scene_events
from derender.measures.motion import frames_in, path_of
from derender.measures.picture import PICTURE_COLUMNS, picture_measures
from derender.measures.thresholds import Thresholds
from derender.measures.tracks import Scene, Track, scenes_of
from derender.state import VideoState
from derender.state.labels import category_of
from derender.viz.draw import is_in_metres

#: With their units. "m" is a convention where the row's `scale` says so.
ENTITY_MEASURES = {
    "size": "m",
    "path_length": "m",
    "mean_speed": "m/s",
    "peak_speed": "m/s",
    "jump_height": "m",
    "time_moving": "s",
    "time_in_air": "s",
    "time_hidden": "s",
}
SCENE_MEASURES = {"duration": "s"} | PICTURE_COLUMNS
SUMMARY_COLUMNS = (
    "scene",
    "entity",
    "category",
    *ENTITY_MEASURES,
    "scale",
    *SCENE_MEASURES,
    "look",
)
METRES = "metres"
_PEAK_SECONDS = 0.1


def _motion(scene: Scene, track: Track, events: list[Event]) -> tuple[float, float, float, float]:
    """Its path's length, the part of that in its moves, its peak speed and its highest jump."""
    path, times, heights = path_of(track), track.edges[:-1], track.centers[:, 1]
    in_moves = jump = peak = 0.0
    for event in events:
        start, stop = (frame - scene.start - track.start for frame in (event.start, event.stop))
        if event.type == "move" and 0 <= start < len(path):
            in_moves += path[stop - 1] - path[max(start - 1, 0)]
        if event.type == "air" and 0 < start < len(path):
            jump = max(jump, heights[start:stop].max() - heights[max(start - 2, 0) : start].min())
    if len(path) > 1:
        steps = max(frames_in(_PEAK_SECONDS, track.edges), 1)
        peak = ((path[steps:] - path[:-steps]) / (times[steps:] - times[:-steps]).clip(1e-6)).max()
    return path[-1], in_moves, peak, jump


def _entity_measures(scene: Scene, tracks: list[Track], events: list[Event]) -> dict[str, float]:
    lengths, in_moves, peaks, jumps = np.transpose([_motion(scene, t, events) for t in tracks])
    moving, flying, hidden = (
        sum(event.duration for event in events if event.type == kind)
        for kind in ("move", "air", "hidden")
    )
    speeds = in_moves.sum() / moving if moving else 0, peaks.max()
    values = tracks[0].size, lengths.sum(), *speeds, jumps.max(), moving, flying, hidden
    return {name: round(float(v), 5) for name, v in zip(ENTITY_MEASURES, values, strict=True)}


def _scale(state: VideoState, scene: Scene) -> str:
    """Scenes have the same text if they share a scale. An estimated camera has one of its own."""
    source = scene.camera.source
    is_fitted = source == "estimate" or (source == "convention" and state.quality is not None)
    if is_in_metres(state) if is_fitted else not scene.is_flat:
        return METRES
    return f"convention {digest([], scene.camera.model_dump_json())[:6]}"


def summary_rows(
    state: VideoState, limits: Thresholds, video: Path | None = None
) -> Iterator[dict[str, Any]]:
    """The values of `SUMMARY_COLUMNS`. Without the video, those of its pictures are None."""
    scenes = list(scenes_of(state))
    pictures = picture_measures(video, state, scenes) if video else {}
    for scene in scenes:
        events: dict[str, list[Event]] = {name: [] for name in scene.by_id}
        for event in scene_events(scene, limits):
            events[event.entity].append(event)
        shared = {
            "scale": _scale(state, scene),
            "duration": round(float(np.ptp(scene.edges)), 5),
        } | pictures.get(scene.number, dict.fromkeys(PICTURE_COLUMNS))
        for name, tracks in scene.by_id.items():
            own: dict[str, Any] = {
                "scene": scene.number,
                "entity": name,
                "category": category_of(tracks[0].label),
            }
            own |= _entity_measures(scene, tracks, events[name])
            yield own | shared | {"look": tracks[0].entities[0].described}
