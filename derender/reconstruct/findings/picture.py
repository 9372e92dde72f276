"""Checking a result against its picture: what was detected, and what changed."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.reconstruct.findings.codes import finding
from derender.reconstruct.findings.comparison import Comparison, comparisons, resized
from derender.state import Entity
from derender.state.labels import AGENT, is_slab
from derender.state.records import Finding
from derender.track.color import differs, grow, is_no_shadow, unlikeness
from derender.track.matching import floor_color
from derender.track.types import Observations

_LEAST_AREA = 14  # Pixels of a drawing.
_SURE = 0.85  # The score of a detection that must be explained.
_EXPLAINED = 0.5  # The share of it that entities must cover.
_SUPPORTED = 0.35  # The share of an entity that detections must cover.
_OUTLINED = 0.8  # The agreement of the two, to within a pixel.
_FILLED = 0.45  # The share of its box's picture that a thing of no plain shape may fill.
_LASTING = 0.2  # The share of the keyframes in which a fault must show.
_FEWEST = 3  # The same, as a count, in a flat scene.
_FLOOR = 0.05  # An unlikeness to the floor's colour.
_CHANGE = 30  # Grey levels.
_LEAST_CHANGE = 6  # Pixels of a thumbnail.
_SLIVER = 30  # So many more beside an entity, which may be a little out of place.


@dataclass(frozen=True, eq=False)
class _Fault:
    """In one keyframe."""

    comparison: Comparison
    mask: Array
    severity: float


def _lasting(
    code: str, faults: Sequence[_Fault], chances: int, entity: str | None = None
) -> Iterator[Finding]:
    """A finding, if the fault shows in enough of the keyframes in which it could."""
    frames = sorted({fault.comparison.frame for fault in faults})
    needed = min(max(_LASTING * chances, 2), chances)
    if faults and len(frames) >= needed:
        worst = max(faults, key=lambda fault: fault.severity)
        severity = float(np.median([fault.severity for fault in faults])) * len(frames) / chances
        box = worst.comparison.box(worst.mask)
        yield finding(code, frames, 1 + 3 * severity, entity, worst.comparison.frame, box)


def _is_floor(comparison: Comparison, mask: Array) -> bool:
    """The segmenter takes a pit's sides for obstacles, and at times a floor or a shadow."""
    picture = comparison.keyframe.thumbnail
    own = picture[resized(mask, (picture.shape[1], picture.shape[0]))]
    return bool(len(own) and unlikeness(np.median(own, axis=0), floor_color(picture)) < _FLOOR)


def _unexplained(comparison: Comparison) -> Iterator[_Fault]:
    found = comparison.keyframe.detections
    for row in np.flatnonzero(found.scores > _SURE):
        mask = comparison.masks[row] & ~comparison.ignored
        is_small = found.probabilities[row, :AGENT].sum() > _SURE
        if (area := np.count_nonzero(mask)) < _LEAST_AREA:
            continue
        covered = np.count_nonzero(mask & comparison.near_any) / area
        if is_small and covered > _EXPLAINED:  # By what is behind it, perhaps.
            own = (
                np.bincount(comparison.rows[mask] + 1)[1:].argmax()
                if comparison.rows[mask].max() >= 0
                else -1
            )
            if np.count_nonzero(comparison.rows == own) > 4 * area:
                covered = np.count_nonzero(mask & comparison.near_small) / area
        if covered < _EXPLAINED and (is_small or not _is_floor(comparison, mask)):
            yield _Fault(comparison, mask, 1 - covered)


def _moved(before: Comparison, after: Comparison) -> Iterator[_Fault]:
    a, b = (cv2.blur(own.keyframe.thumbnail, (2, 2)) for own in (before, after))
    changed = differs(a, b, _CHANGE)
    known = grow(before.near_any | after.near_any, 3) | before.ignored | after.ignored
    changed &= ~(known := resized(known, (a.shape[1], a.shape[0])))
    if np.count_nonzero(changed) < _LEAST_CHANGE:
        return
    changed[changed] = is_no_shadow(a[changed], b[changed])
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(changed.view(np.uint8))
    beside = np.isin(np.arange(len(boxes)), parts[grow(known, 1)])
    areas = (boxes[:, cv2.CC_STAT_AREA] - _SLIVER * beside)[1:]
    if areas.max(initial=0) >= _LEAST_CHANGE:
        yield _Fault(after, parts == areas.argmax() + 1, 1)


def _agreement(comparison: Comparison, drawn: Array) -> tuple[float, float]:
    """The share of an entity that is detected; and of its detections, the share that is drawn."""
    shared = np.array([np.count_nonzero(mask & drawn) for mask in comparison.masks])
    areas = np.array([np.count_nonzero(mask) for mask in comparison.masks])
    area = np.count_nonzero(drawn)
    # A far larger detection is of what is behind it.
    own = (shared > 0.15 * np.minimum(areas, area)) & (areas < 30 * area)
    if not own.any():
        return 0, 0
    detected = grow(comparison.masks[own].any(axis=0), 1)
    best = comparison.masks[(shared / (areas + area - shared)).argmax()]
    return (
        np.count_nonzero(drawn & detected) / area,
        np.count_nonzero(best & comparison.near_any) / np.count_nonzero(best),
    )


def _entity_findings(shown: Sequence[Comparison]) -> Iterator[Finding]:
    chances: dict[str, int] = defaultdict(int)
    unsupported, poor = defaultdict(list), defaultdict(list)
    for comparison in shown:
        for row, entity in enumerate(comparison.entities):
            drawn = (comparison.rows == row) & ~comparison.ignored
            if is_slab(entity.id) or np.count_nonzero(drawn) < _LEAST_AREA:
                continue
            chances[entity.id] += 1
            detected, explained = _agreement(comparison, drawn)
            detected /= 1 if entity.shape else _FILLED
            if detected < _SUPPORTED:
                unsupported[entity.id].append(_Fault(comparison, drawn, 1 - detected))
            elif (worse := min(detected, explained)) < _OUTLINED:
                poor[entity.id].append(_Fault(comparison, drawn, 1 - worse))
    for name, count in chances.items():
        yield from _lasting("unsupported_entity", unsupported[name], count, name)
        yield from _lasting("poor_outline", poor[name], count, name)


def check_picture(
    scene: Observations, camera: Camera, entities: Sequence[Sequence[Entity]]
) -> Iterator[Finding]:
    """`entities` has a list for each of the scene's frames, and may come from anywhere."""
    if scene.is_flat:  # Its figures were compared with their sprites as they were followed.
        if len(frames := {scene.start + frame for frame, _ in scene.unexplained}) > _FEWEST:
            frame, box = scene.unexplained[len(scene.unexplained) // 2]
            yield finding("unexplained_motion", sorted(frames), 2, None, scene.start + frame, box)
        return
    shown = list(comparisons(scene, camera, entities))
    missed = [fault for comparison in shown for fault in _unexplained(comparison)]
    yield from _lasting("unexplained_detection", missed, len(shown))
    if not scene.shifts:
        changes = [fault for pair in itertools.pairwise(shown) for fault in _moved(*pair)]
        yield from _lasting("unexplained_motion", changes, len(shown) - 1)
    yield from _entity_findings(shown)
