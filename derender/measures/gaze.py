"""Which entity each gaze sample is on, and how long each entity is looked at."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.measures.areas import Display, areas_of
from derender.measures.tracks import frame_edges, joined, scenes_of
from derender.state import VideoState
from derender.state.labels import AGENT

SAMPLE_COLUMNS = ("time", "frame", "x", "y", "entity", "status")
DWELL_COLUMNS = ("entity", "dwell", "share", "first_look", "looks", "shown", "tracked", "scene")
_LATE = 1.5  # Usual intervals. A sample that comes later than this follows a gap...
_UNEVEN = 0.075  # ...unless it is within so many seconds, and none between is marked as lost.
_BLINK = 0.15  # Seconds away that do not end a look.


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


class Stimulus:
    """A state's areas of interest on a display. It keeps nothing else of the state's frames."""

    def __init__(self, state: VideoState, display: Display) -> None:
        self.ids, self.edges, self.first = state.ids, frame_edges(state), state.video.start or 0
        self.bounds, self._margin = display.bounds(state.video.size), display.margin
        corner, scale = display.placement(state.video.size)
        placed = lru_cache(256)(lambda area: shapely.transform(area, lambda p: p * scale + corner))
        self._scenes = [(s.number, s.start, s.stop, list(s.by_id)) for s in scenes_of(state)]
        self._numbers = {name: number for number, name in enumerate(self.ids)}
        self._areas = [
            [
                (self._numbers[entity.id], entity.label > AGENT, placed(areas[entity.id]))
                for entity in frame.entities
                if entity.id in areas
            ]
            for frame, areas in zip(state.frames, areas_of(state), strict=True)
        ]

    def _entities(self, row: int, points: Array) -> Array:
        """Of the grown areas that hold each point, the nearest. Agents and objects come first."""
        numbers, is_large, areas = zip(*self._areas[row], strict=True)
        distances = shapely.distance(shapely.points(points)[:, None], np.array(areas))
        costs = np.where(
            distances <= self._margin, distances + (self._margin + 1) * np.array(is_large), np.inf
        )
        return np.where(costs.min(axis=1) < np.inf, np.take(numbers, costs.argmin(axis=1)), -1)

    def looks(self, times: Array, points: Array) -> Looks:
        order = np.argsort(times, kind="stable")
        times, points = times[order], points[order]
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
        """The values of `SAMPLE_COLUMNS`."""
        columns = looks.times.round(6), looks.rows, *looks.points.round(2).T, looks.entities
        for time, row, x, y, entity, status in zip(*columns, looks.status, strict=True):
            point = (None, None) if np.isnan(x) else (float(x), float(y))
            frame, name = int(row) + self.first, self.ids[entity] if entity >= 0 else None
            values = float(time), frame if row >= 0 else None, *point, name, str(status)
            yield dict(zip(SAMPLE_COLUMNS, values, strict=True))

    def dwell_rows(self, looks: Looks) -> Iterator[dict[str, Any]]:
        """The values of `DWELL_COLUMNS`, for each entity of each scene."""
        durations, shown = looks.durations, np.zeros(len(self.ids))
        edges = np.append(looks.times, looks.times[-1])
        for scene, start, stop, names in self._scenes:
            inside, shown[:] = (start <= looks.rows) & (looks.rows < stop), 0
            for row in range(start, stop):
                shown[[own[0] for own in self._areas[row]]] += self.edges[row + 1] - self.edges[row]
            tracked = round(float(durations[inside].sum()), 6)
            for name in names:
                on = inside & (looks.entities == self._numbers[name])
                dwell, runs = (
                    round(float(durations[on].sum()), 6),
                    joined(runs_of(on), edges, _BLINK),
                )
                share = round(dwell / tracked, 4) if tracked else None
                first = round(float(looks.times[runs[0][0]]), 6) if runs else None
                seconds = round(float(shown[self._numbers[name]]), 6)
                values = name, dwell, share, first, len(runs), seconds, tracked, scene
                yield dict(zip(DWELL_COLUMNS, values, strict=True))
