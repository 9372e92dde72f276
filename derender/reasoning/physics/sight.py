"""What the camera saw of each thing, and where it could have seen one."""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from derender.geometry import Box
from derender.geometry.box import first_hit
from derender.geometry.rotation import Array
from derender.reasoning.looks import Look
from derender.reasoning.physics.silhouettes import silhouettes_of
from derender.state import Entity, VideoState
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

_GLIMPSE = 0.12  # Seconds. A shorter sighting is noise, and so is a shorter loss.
_SURE_AFTER = 0.5  # Seconds in sight, after which a thing is surely no false detection.
_SMOOTHING = 0.06  # Seconds.
_JUMP = 1.5  # In a thing's widths, from where it was heading: the sighting ends there.
_PEEP = 0.15  # The share of its width by which a thing's centre must clear a cover, to be noticed.
_BEHIND = 2.0  # A standing screen hides what is in line with it, up to this share of its distance.


def is_solid(entity: Entity) -> bool:
    """Whether it fills its box. A thing may be in a bowl, or under a table of no known shape."""
    return entity.shape != "bowl" and not (entity.shape is None and entity.outline)


class Footage:
    """One scene. Its boxes are made once for each pose."""

    def __init__(self, state: VideoState) -> None:
        self.frames, self.world, self.size = state.frames, state.world, state.video.size
        self.camera = state.camera_at(state.frames[0].index)
        self.times = np.array([frame.time for frame in state.frames])
        span = (self.times[-1] - self.times[0]) / max(len(self.times) - 1, 1)
        self.period = float(span) if span > 0 else 1 / state.video.fps
        self._boxes: dict[tuple[object, ...], Box] = {}

    def count(self, seconds: float) -> int:
        """As frames, and at least one."""
        return max(round(seconds / self.period), 1)

    def box(self, entity: Entity, margin: float = 0.0) -> Box:
        if (key := (entity.center, entity.size, entity.rotation, margin)) not in self._boxes:
            own = entity.box
            self._boxes[key] = Box(own.center, own.size + 2 * margin, own.world_from_box)
        return self._boxes[key]

    def walls(self, row: int, margin: float = 0.0) -> list[Box]:
        entities = filter(is_solid, self.frames[row].entities)
        return [self.box(entity, margin) for entity in entities if entity.label == OBSTACLE]

    def in_picture(self, points: Array, inset: float) -> Array:
        pixels, depths = self.camera.project_with_depth(points)
        margin = (inset * self.camera.fx / depths)[..., None]
        return np.asarray(((pixels > margin) & (pixels < self.size - margin)).all(axis=-1))

    def in_view(self, row: int, points: Array, width: float, merged: Container[str]) -> Array:
        """Whether a thing of this width would plainly show at each of these points.

        Depths may be wrong, so for a standing screen it is the picture that counts. It cannot hide
        inside another thing, unless it was `merged` with that when it was lost.
        """
        eye, clear = self.camera.position, self.in_picture(points, _PEEP * width)
        for entity in (e for e in self.frames[row].entities if not e.transparent):
            if entity.label <= AGENT and not entity.visible:
                continue
            box = self.box(entity, _PEEP * width)
            stands = entity.label == OCCLUDER and np.abs(box.frame[1, :3]).sum() > 1.5 * width
            hides = first_hit([box], eye, points - eye) < (_BEHIND if stands else 1)
            if entity.label <= AGENT and is_solid(entity) and entity.id not in merged:
                hides &= (
                    np.linalg.norm(points - box.center, axis=1) > (width + min(entity.size)) / 2
                )
            clear &= ~hides
        return clear


@dataclass(frozen=True, eq=False)
class Sighting:
    """An agent or an object, over frames in which it stays in sight and does not jump."""

    footage: Footage
    start: int
    entities: list[Entity]
    centers: Array  # (frames, 3), without stray points.
    certainty: float  # From 0 to 1: that there is such a thing at all.

    @property
    def stop(self) -> int:
        return self.start + len(self.entities)

    @cached_property
    def look(self) -> Look:
        return Look.of(self.entities)

    @property
    def width(self) -> float:
        return max(self.look.size, 1e-6)

    @property
    def is_agent(self) -> bool:
        return self.look.label == AGENT

    @cached_property
    def velocities(self) -> Array:
        if len(self.centers) < 2:
            return 0 * self.centers
        steps = np.gradient(self.centers, self.footage.period, axis=0)
        return gaussian_filter1d(steps, _SMOOTHING / self.footage.period, axis=0, mode="reflect")

    @cached_property
    def depths(self) -> Array:
        return self.footage.camera.project_with_depth(self.centers)[1]

    @cached_property
    def picture(self) -> Array:
        """(frames, 2): where it is in the picture, in its own usual widths there."""
        camera = self.footage.camera
        return camera.project(self.centers) * np.median(self.depths) / camera.fx / self.width

    @cached_property
    def silhouettes(self) -> list[Array]:
        """Of a thing with no known shape, in some of the frames that show the most of it."""
        return silhouettes_of([e.outline for e in self.entities if e.outline and not e.shape])

    @cached_property
    def clearances(self) -> Array:
        """Of its base, over the floor."""
        halves = [np.abs(self.footage.box(e).frame[1, :3]).sum() / 2 for e in self.entities]
        return (self.centers[:, 1] - halves) * (self.footage.world != "above")


def _runs(rows: list[int], gap: int) -> Iterator[list[int]]:
    breaks = np.flatnonzero(np.diff(rows) > gap + 1) + 1
    return (rows[a:b] for a, b in itertools.pairwise([0, *breaks, len(rows)]))


def _without_jumps(whole: Sighting) -> Iterator[Sighting]:
    steps = np.diff(whole.picture, axis=0)
    usual = median_filter(steps, (5, 1), mode="mirror") if len(steps) > 2 else steps
    breaks = np.flatnonzero(np.linalg.norm(steps - usual, axis=1) > _JUMP) + 1
    for a, b in itertools.pairwise([0, *breaks.tolist(), len(whole.entities)]):
        yield Sighting(
            whole.footage, whole.start + a, whole.entities[a:b], whole.centers[a:b], whole.certainty
        )


def sightings_in(footage: Footage) -> list[Sighting]:
    """In the order in which they start. Where a state says that a hidden thing is, is not read."""
    seen: dict[str, dict[int, Entity]] = {}
    for row, frame in enumerate(footage.frames):
        for entity in (e for e in frame.entities if e.visible and e.label <= AGENT):
            seen.setdefault(entity.id, {})[row] = entity
    found: list[Sighting] = []
    glimpse = int(_GLIMPSE / footage.period)
    for by_row in seen.values():
        certainty = min(len(by_row) / footage.count(_SURE_AFTER), 1)
        for rows in _runs(list(by_row), glimpse):
            every = np.arange(rows[0], rows[-1] + 1)
            entities = [by_row[rows[n]] for n in np.searchsorted(rows, every)]
            axes = np.transpose([by_row[row].center for row in rows])
            centers = np.column_stack([np.interp(every, rows, axis) for axis in axes])
            centers = median_filter(centers, (glimpse | 1, 1), mode="nearest")
            found += _without_jumps(Sighting(footage, rows[0], entities, centers, certainty))
    return sorted((own for own in found if len(own.entities) >= glimpse), key=lambda s: s.start)
