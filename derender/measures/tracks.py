"""A state as scenes, and each entity of a scene as arrays over its frames."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.runs import Run, runs_of
from derender.geometry.visibility import visible_pixels
from derender.state import Entity, FrameState, VideoState
from derender.state.agent_reader import NO_VISIBILITY
from derender.state.passes import VISIBLE_SHARE

_FLAT_WORLDS = "above", "side"
_FLAT_FOCAL = 20  # Picture widths. It tells a flat animation in a file that names no world.
_LEAST_SIZE = 1e-6


def joined(runs: list[Run], edges: Array, seconds: float) -> list[Run]:
    """With the breaks closed that are shorter than this."""
    whole = runs[:1]
    for start, stop in runs[1:]:
        if edges[start] - edges[whole[-1][1]] < seconds:
            start = whole.pop()[0]
        whole.append((start, stop))
    return whole


def frame_edges(state: VideoState) -> Array:
    """When each frame begins, and when the last ends, in seconds from the video's start."""
    times = [frame.time for frame in state.frames] or [0.0]
    edges = np.append(times, times[-1] + 1 / state.video.fps)[: len(state.frames) + 1]
    return np.maximum.accumulate(edges) + (state.video.start or 0) / state.video.fps


@dataclass(frozen=True, eq=False)
class Track:
    """An entity from the row of its scene at which it appears, for as long as it stays."""

    start: int
    entities: list[Entity]
    edges: Array  # One more than the entities.
    camera: Camera

    @property
    def id(self) -> str:
        return self.entities[0].id

    @property
    def label(self) -> int:
        return self.entities[0].label

    @property
    def stop(self) -> int:
        return self.start + len(self.entities)

    @cached_property
    def centers(self) -> Array:
        return np.array([entity.center for entity in self.entities])

    @cached_property
    def size(self) -> float:
        """The middle one of its three extents, so neither a wall's length nor its thickness."""
        sizes = np.median([entity.size for entity in self.entities], axis=0)
        return max(float(np.median(sizes)), _LEAST_SIZE)


@dataclass(frozen=True, eq=False)
class Scene:
    number: int  # In its video, from 1.
    start: int  # The state's frame that is its row 0.
    edges: Array
    camera: Camera
    is_flat: bool
    tracks: list[Track]

    @property
    def stop(self) -> int:
        return self.start + len(self.edges) - 1

    @property
    def by_id(self) -> dict[str, list[Track]]:
        """An entity that vanishes and comes back has several tracks."""
        tracks: dict[str, list[Track]] = {}
        for track in self.tracks:
            tracks.setdefault(track.id, []).append(track)
        return tracks

    @property
    def looks(self) -> dict[str, str]:
        return {name: tracks[0].entities[0].described for name, tracks in self.by_id.items()}


def _judged(frame: FrameState, state: VideoState) -> list[Entity]:
    """With visibility from their boxes."""
    boxes, size = [entity.box for entity in frame.entities], state.video.size
    areas = (
        visible_pixels(state.camera, size, box, [other for other in boxes if other is not box])
        for box in boxes
    )
    return [
        entity.model_copy(update={"visible": area >= VISIBLE_SHARE * size[0] * size[1]})
        for entity, area in zip(frame.entities, areas, strict=True)
    ]


def _tracks(frames: list[list[Entity]], edges: Array, camera: Camera) -> Iterator[Track]:
    rows: dict[str, list[tuple[int, Entity]]] = {}
    for row, entities in enumerate(frames):
        for entity in entities:
            rows.setdefault(entity.id, []).append((row, entity))
    for own in rows.values():
        # Rows that follow each other are equally far from their places in the list.
        for _, run in itertools.groupby(enumerate(own), lambda pair: pair[1][0] - pair[0]):
            numbers, stay = zip(*(pair for _, pair in run), strict=True)
            yield Track(numbers[0], list(stay), edges[numbers[0] : numbers[-1] + 2], camera)


def _ranges(state: VideoState) -> list[Run]:
    """In a state that lists no scenes, one ends where several things go at once and leave none."""
    if state.scenes:
        return [(own.start, min(own.stop, len(state.frames))) for own in state.scenes]
    counts = np.array([len(frame.entities) for frame in state.frames], int)
    inside = np.ones(len(counts), bool)
    for start, stop in runs_of(counts == 0):
        inside[start:stop] = counts[max(start - 1, 0) : stop + 1].max() == 1
    return runs_of(inside)


def scenes_of(state: VideoState) -> Iterator[Scene]:
    edges, unjudged = frame_edges(state), NO_VISIBILITY in state.warnings
    for number, (start, stop) in enumerate(_ranges(state), state.video.scene or 1):
        if start < stop:
            frames = [
                _judged(f, state) if unjudged else f.entities for f in state.frames[start:stop]
            ]
            camera, own = state.camera_at(start), edges[start : stop + 1]
            is_flat = state.world in _FLAT_WORLDS or camera.fx > _FLAT_FOCAL * state.video.width
            yield Scene(number, start, own, camera, is_flat, list(_tracks(frames, own, camera)))
