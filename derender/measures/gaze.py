"""Which entity each gaze sample is on."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely

from derender.geometry.rotation import Array
from derender.measures.areas import Display, areas_of
from derender.measures.events import events_of
from derender.measures.tracks import frame_edges, scenes_of
from derender.state import VideoState
from derender.state.labels import AGENT

SAMPLE_COLUMNS = ("time", "frame", "x", "y", "entity", "status")
_LATE = 1.5  # Usual intervals. A sample that comes later than this follows a gap...
_UNEVEN = 0.075  # ...unless it is within so many seconds, and none between is marked as lost.


@dataclass(frozen=True, eq=False)
class Looks:
    """A trial's samples, in order of time."""

    times: Array
    points: Array
    rows: Array  # The state's frame, or -1.
    entities: Array  # A place in the stimulus's `ids`, or -1.
    status: Array

    @property
    def durations(self) -> Array:
        """Until the next sample that is tracked; before a gap, the usual interval. 0 if lost."""
        tracked, durations = (
            np.flatnonzero(np.isfinite(self.points[:, 0])),
            np.zeros(len(self.times)),
        )
        steps = np.diff(self.times[tracked], append=np.inf)
        usual = steps[:-1][steps[:-1] > 0]
        interval = float(np.median(usual)) if len(usual) else 0.0
        is_whole = np.diff(tracked, append=-1) == 1
        durations[tracked] = np.where(
            steps <= np.maximum(_LATE * interval, _UNEVEN * is_whole), steps, interval
        )
        return durations


class Cast(NamedTuple):
    """The frames of a scene, and the look of each of its entities."""

    number: int
    start: int
    stop: int
    looks: dict[str, str]


class Stimulus:
    """A state's areas of interest on a display. It keeps nothing else of the state's frames.

    `onset` is that of its first event of the type `lock`, and `shows` is (frames, ids) booleans.
    """

    def __init__(self, state: VideoState, display: Display, lock: str | None = None) -> None:
        events = events_of(state) if lock else ()
        self.onset = next((event.onset for event in events if event.type == lock), None)
        self.ids, self.edges, self.first = state.ids, frame_edges(state), state.video.start or 0
        self.bounds, self._margin = display.bounds(state.video.size), display.margin
        corner, scale = display.placement(state.video.size)
        placed = lru_cache(256)(lambda area: shapely.transform(area, lambda p: p * scale + corner))
        self.scenes = [Cast(s.number, s.start, s.stop, s.looks) for s in scenes_of(state)]
        self._numbers = {name: number for number, name in enumerate(self.ids)}
        self._areas = [
            [
                (self._numbers[entity.id], entity.label > AGENT, placed(areas[entity.id]))
                for entity in frame.entities
                if entity.id in areas
            ]
            for frame, areas in zip(state.frames, areas_of(state), strict=True)
        ]
        self.shows = np.zeros((len(self._areas), len(self.ids)), bool)
        for row, areas in zip(self.shows, self._areas, strict=True):
            row[[own[0] for own in areas]] = True

    def _entities(self, row: int, points: Array) -> Array:
        """Of the grown areas that hold each point, the nearest. Agents and objects come first."""
        numbers, is_large, areas = zip(*self._areas[row], strict=True)
        distances = shapely.distance(shapely.points(points)[:, None], np.array(areas))
        costs = np.where(
            distances <= self._margin, distances + (self._margin + 1) * np.array(is_large), np.inf
        )
        return np.where(costs.min(axis=1) < np.inf, np.take(numbers, costs.argmin(axis=1)), -1)

    def looks(self, times: Array, points: Array) -> Looks:
        """The samples must be in order of time."""
        rows = np.searchsorted(self.edges, times + 1e-6, "right") - 1  # Times are rounded.
        rows[rows == len(self._areas)] = -1
        on_screen = ((points >= self.bounds[0]) & (points <= self.bounds[1])).all(axis=1)
        entities, usable = np.full(len(times), -1), np.flatnonzero(on_screen & (rows >= 0))
        for own in np.split(usable, np.flatnonzero(np.diff(rows[usable])) + 1):
            if len(own) and self._areas[row := rows[own[0]]]:
                entities[own] = self._entities(row, points[own])
        cases = [rows < 0, np.isnan(points[:, 0]), ~on_screen, entities < 0]
        status = np.select(cases, ["no_video", "lost", "off_screen", "background"], "entity")
        return Looks(times, points, rows, entities, status)

    def sample_rows(self, looks: Looks) -> Iterator[dict[str, Any]]:
        """The values of `SAMPLE_COLUMNS`, and `look`."""
        by_row = {row: s.looks for s in self.scenes for row in range(s.start, s.stop)}
        columns = looks.times.round(6), looks.rows, *looks.points.round(2).T, looks.entities
        for time, row, x, y, entity, status in zip(
            *(column.tolist() for column in (*columns, looks.status)), strict=True
        ):
            name, is_lost = self.ids[entity] if entity >= 0 else None, math.isnan(x)
            yield {
                "time": time,
                "frame": row + self.first if row >= 0 else None,
                "x": None if is_lost else x,
                "y": None if is_lost else y,
                "entity": name,
                "status": status,
                "look": name and by_row.get(row, {}).get(name),
            }
