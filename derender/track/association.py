"""Assigning a keyframe's detections to tracklets by the Hungarian algorithm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.state.labels import OBSTACLE
from derender.track.color import ALIKE, SAME_COLOR, SAME_PAINT, grow, unlikeness
from derender.track.detecting import Detection
from derender.track.patch import Grid
from derender.track.tracklets import Tracklet

_LEAST_OVERLAP = 0.3  # The IoU of a match.
_ANOTHER = 1.2 * ALIKE  # A thing that was followed onto something so strange has strayed.
_SAME_ID = 0.5  # What one value in the user's id images adds to that.
_STRAYED = 2.0  # Spans: how far from a thing its following may have ended.
_LIKENESS = 0.6  # The weight of looking alike, against that of overlapping.
_RESIZED = 0.5  # The log of the ratio of two areas that hardly look alike.
WITHIN = 0.6  # The share of a mask that another must cover to contain it.
_SURE_PIECE = 0.5  # The score from which an obstacle may be a piece of a structure.


def best_pairs(merits: Array) -> Iterator[tuple[int, int]]:
    """The assignment of rows to columns with the greatest total merit, among positive merits."""
    best = zip(*scipy.optimize.linear_sum_assignment(merits.clip(0), maximize=True), strict=True)
    return ((row, column) for row, column in best if merits[row, column] > 0)


def adjoining(masks: Sequence[Array], colors: Sequence[Array]) -> Array:
    """(n, n): whether two masks touch and have one paint."""
    near, paints = np.array([grow(mask, 1).ravel() for mask in masks], np.float32), np.array(colors)
    return (near @ near.T > 0) & (unlikeness(paints[:, None], paints) < SAME_PAINT)


def _merit(thing: Tracklet, detection: Detection) -> float:
    """Overlap counts for more the more alike they look, and confident matches count for most.

    A thing that has moved may have been followed wrongly, so a likeness near it also has a merit.
    """
    ours, theirs = thing.state.patch, detection.patch
    has_moved = thing.state.index > thing.last_sighted
    if not ours.nears(theirs.box, _STRAYED * thing.span * has_moved):
        return 0.0
    unlike = thing.appearance.unlikeness(detection.appearance)
    likeness = np.exp(-((unlike / SAME_COLOR) ** 2))
    overlap = ours.overlap(theirs) + _SAME_ID * (0 != detection.given_id == thing.given_id)
    has_strayed = has_moved and thing.strangeness(detection.appearance, theirs.area) > _ANOTHER
    merit = max(overlap - _LEAST_OVERLAP, 0) * (0.1 + likeness) * (not has_strayed)
    resemblance = likeness * np.exp(-((np.log(theirs.area / thing.area) / _RESIZED) ** 2))
    merit += _LIKENESS * max(resemblance - 0.5, 0) * has_moved
    return merit * (0.2 + thing.confidence) * (0.2 + detection.score)


def _is_piece(detection: Detection, thing: Tracklet) -> bool:
    """Whether a detection is a part of a structure, or the whole of one that was seen in part."""
    patch = thing.state.patch
    return bool(
        thing.is_structure
        and thing.confidence > _SURE_PIECE < detection.score
        and patch.shared(detection.patch) > WITHIN * min(patch.area, detection.patch.area)
        and thing.appearance.unlikeness(detection.appearance) < ALIKE
        and (detection.is_structure or unlikeness(thing.color, detection.color) < ALIKE / 4)
    )


def _structures(detections: list[Detection], grid: Grid) -> list[list[Detection]]:
    """Group obstacles that touch and have one paint, as a door's three pieces do."""
    if not detections:
        return []
    pieces = np.array([e.label == OBSTACLE and e.score > _SURE_PIECE for e in detections])
    linked = adjoining([e.patch.covers(grid) for e in detections], [e.color for e in detections])
    count, groups = scipy.sparse.csgraph.connected_components(linked & pieces & pieces[:, None])
    return [[detections[row] for row in np.flatnonzero(groups == n)] for n in range(count)]


def associate(
    things: Sequence[Tracklet], detections: Sequence[Detection], grid: Grid
) -> tuple[dict[Tracklet, list[Detection]], list[list[Detection]]]:
    """Return the detections of each known thing, and those of each new one, the surest first."""
    merits = [[_merit(thing, each) for each in detections] for thing in things]
    pairs = dict(best_pairs(np.reshape(merits, (len(things), len(detections)))))
    known, new = {things[row]: [detections[column]] for row, column in pairs.items()}, []
    for detection in (e for column, e in enumerate(detections) if column not in pairs.values()):
        if wholes := [thing for thing in things if _is_piece(detection, thing)]:
            whole = max(wholes, key=lambda thing: thing.state.patch.shared(detection.patch))
            known.setdefault(whole, []).append(detection)
        else:
            new.append(detection)
    return known, sorted(_structures(new, grid), key=lambda pieces: -pieces[0].score)
