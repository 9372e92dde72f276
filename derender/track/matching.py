"""Which detections of a keyframe are which of the things seen so far."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

from derender.geometry.rotation import Array
from derender.state.labels import AGENT, OBSTACLE
from derender.track.color import SAME_COLOR, SAME_PAINT, color_distance, grow, unlikeness
from derender.track.patch import Patch
from derender.track.tracklets import Detection, Tracklet
from derender.track.types import Keyframe

_LEAST_OVERLAP = 0.3  # IoU with where a thing was followed to; twice this, whatever the colour.
_PART = 0.6  # The share of a detection that must be inside a thing to be a piece of it.
_LEAST_NEW_SCORE = 0.5
_SURE, _SURE_RETURN = 0.95, 0.6  # A score; and a merit, by which two tracks are one thing.
_FLOOR_COLOR = 0.035
_GREY = 3  # Grey levels between a colour's channels.
_GROUND_SHARE = 0.06  # Of the picture: what is larger, and looks like the floor, is the floor.


@dataclass
class Matching:
    known: dict[Tracklet, list[Detection]] = field(default_factory=dict)
    #: Things whose detection also covers another, so that its mask says little of either.
    merged: set[Tracklet] = field(default_factory=set)
    new: list[list[Detection]] = field(default_factory=list)


def floor_color(thumbnail: Array) -> Array:
    return np.median(thumbnail[len(thumbnail) // 2 :: 2, ::2].reshape(-1, 3), axis=0)


def is_floorlike(color: Array, floor: Array) -> bool:
    """It has the floor's hue; or where neither has any, its lightness too."""
    distance = unlikeness if max(np.ptp(color), np.ptp(floor)) < _GREY else color_distance
    return bool(distance(color, floor) < _FLOOR_COLOR)


def is_ground(detection: Detection, key: Keyframe) -> bool:
    """A slab beside a pit, or the floor taken for one. It runs out of the picture."""
    box, whole = detection.patch.box, key.grid.window
    return bool(
        detection.is_large
        and detection.patch.area > _GROUND_SHARE * whole[2:].prod()
        and (np.abs(box - whole) < 0.03 * whole[2]).any()
        and unlikeness(detection.color, floor_color(key.thumbnail)) < _FLOOR_COLOR
    )


def _pairs(merits: Array) -> Iterator[tuple[int, int]]:
    best = zip(*linear_sum_assignment(merits.clip(0), maximize=True), strict=True)
    return ((row, column) for row, column in best if merits[row, column] > 0)


def _return_merit(thing: Tracklet, detection: Detection, index: int, fps: float) -> float:
    """How like a thing that was lost a detection is; positive if it may be the same."""
    patch, last = detection.patch, thing.place
    frames = index - last.index
    # It may have gone on as it was going, or stopped.
    ahead = thing.course * frames
    offset = patch.middle - last.patch.middle
    share = np.clip(offset @ ahead / (ahead @ ahead + 1e-6), 0, 1.5)
    miss = float(np.hypot(*(offset - share * ahead)))
    span = max(own[0].patch.span for own in thing.sightings.values())
    far = miss / (span + 0.3 * float(np.hypot(*ahead)))
    unlike = float(unlikeness(thing.color, detection.color)) / SAME_COLOR
    if thing.is_large or detection.is_large:
        recent = frames < fps or far < 0.5
        return (1 - unlike - 0.3 * far - 0.4 * (thing.is_large != detection.is_large)) * recent
    grown = max(np.log(patch.span / span) - 0.3, 0)
    return 1.2 + 1.3 * np.exp(-(far**2)) - unlike - 0.1 * min(far, 4) - 2 * grown


def _seen_frames(thing: Tracklet) -> list[int]:
    return [frame for frame, glimpse in thing.glimpses.items() if glimpse]


def _is_sure(thing: Tracklet) -> bool:
    sure = sum(own[0].votes.sum() > _SURE for own in thing.sightings.values())
    return sure > 1 and not thing.is_large and not thing.is_ground


def rejoined(things: Sequence[Tracklet], fps: float) -> list[Tracklet]:
    """A thing that came back with only an eye showing was taken for a new one. Now it is known."""
    kept: list[Tracklet] = []
    for late in things:
        lost = [own for own in kept if own.place.lost and _is_sure(own)] if _is_sure(late) else []
        start = min(_seen_frames(late), default=0)
        lost = [own for own in lost if max(_seen_frames(own)) < start]
        first = next(
            own[0] for own in late.sightings.values() if not lost or own[0].votes.sum() > _SURE
        )
        merits = [_return_merit(own, first, start, fps) for own in lost]
        if max(merits, default=0) < _SURE_RETURN:
            kept.append(late)
            continue
        early = lost[int(np.argmax(merits))]
        early.glimpses = {n: own for n, own in early.glimpses.items() if n < start} | late.glimpses
        early.sightings |= late.sightings
        early.place = late.place
    return kept


def adjoining(masks: Sequence[Array], colors: Sequence[Array]) -> Array:
    """(n, n): whether two masks touch and have one paint."""
    near, paints = np.array([grow(mask, 1).ravel() for mask in masks], np.float32), np.array(colors)
    return (near @ near.T > 0) & (unlikeness(paints[:, None], paints) < SAME_PAINT)


def _touching(detections: list[Detection], key: Keyframe) -> Iterator[list[Detection]]:
    """A door's three pieces, or a ramp's two, are one thing."""
    if not detections:
        return
    obstacle = np.array([one.label == OBSTACLE and not is_ground(one, key) for one in detections])
    linked = adjoining(
        [o.patch.covers(key.grid) for o in detections], [o.color for o in detections]
    )
    count, groups = connected_components(linked & obstacle & obstacle[:, None])
    for group in range(count):
        yield [one for one, own in zip(detections, groups, strict=True) if own == group]


def _is_another(one: Detection, host: Patch, color: Array, large: bool) -> bool:
    """Whether a detection inside a thing's mask is a small thing on it or before it."""
    share = one.patch.area / host.area
    if large:
        vote = one.votes[:AGENT].sum()
        small = vote > 0.95 or (vote > 0.7 and unlikeness(color, one.color) > SAME_COLOR / 3)
        return bool(small and share < 0.5)
    unlike = unlikeness(color, one.color) > 1.5 * SAME_COLOR
    return bool(unlike and one.votes.sum() > 0.9 and 0.2 < share < 0.8)


def _without_twins(detections: list[Detection]) -> list[Detection]:
    """A small thing's part, such as an eye, may be detected beside the whole."""
    kept: list[Detection] = []
    for one in sorted(detections, key=lambda one: -one.patch.area * one.votes.sum() ** 4):
        rivals = (o for o in kept if o.label != OBSTACLE or not one.is_large)
        if not any(
            other.patch.shared(one.patch) > _PART * one.patch.area
            and not _is_another(one, other.patch, other.color, other.is_large)
            and (not other.is_large or unlikeness(other.color, one.color) < SAME_COLOR)
            for other in rivals
        ):
            kept.append(one)
    return kept


def match(
    things: Sequence[Tracklet], detections: list[Detection], key: Keyframe, fps: float
) -> Matching:
    """By place first; then things that were lost, by colour and course. The rest are new."""
    result, shown = Matching(), [thing for thing in things if not thing.place.lost]
    shape = len(shown), len(detections)
    shared = np.reshape([[t.place.patch.shared(i.patch) for i in detections] for t in shown], shape)
    unlike = np.reshape([[unlikeness(t.color, i.color) for i in detections] for t in shown], shape)
    areas = np.array([one.patch.area for one in detections])
    own_areas = np.array([thing.place.patch.area for thing in shown])[:, None]
    overlap, alike = shared / (own_areas + areas - shared), unlike < 1.5 * SAME_COLOR
    small = np.array([not thing.is_large for thing in shown], bool)
    spare = set(range(len(detections)))
    least = np.where(alike, _LEAST_OVERLAP, np.where(small[:, None], 2 * _LEAST_OVERLAP, 1))
    for row, column in _pairs(overlap - least):
        result.known[shown[row]] = [detections[column]]
        spare.remove(column)
        if small[row] and (small & (shared[:, column] > _PART * own_areas[:, 0])).sum() > 1:
            result.merged.add(shown[row])
    for column in sorted(spare):
        inside = (shared[:, column] > _PART * areas[column]) & (alike[:, column] | small)
        inside |= (shared[:, column] > _PART * own_areas[:, 0]) & alike[:, column]
        walls = ~small & alike[:, column] & (shared[:, column] > 0)
        inside |= walls & (shared[walls, column].sum() > _PART * areas[column])
        inside &= np.array(
            [
                not _is_another(detections[column], t.place.patch, t.color, t.is_large)
                for t in shown
            ],
            bool,
        )
        if inside.any():
            spare.remove(column)
            thing = shown[(shared[:, column] * inside).argmax()]
            if thing.is_large or thing not in result.known:
                result.known.setdefault(thing, []).append(detections[column])
    rest = _without_twins([detections[column] for column in sorted(spare)])
    adrift = [
        thing
        for thing in things
        if thing not in result.known
        and (thing.place.lost or thing.place.index > next(reversed(thing.sightings)).index)
    ]
    merits = [[_return_merit(thing, one, key.index, fps) for one in rest] for thing in adrift]
    found = dict(_pairs(np.reshape(merits, (len(adrift), len(rest)))))
    result.known |= {adrift[row]: [rest[column]] for row, column in found.items()}
    rest = [one for column, one in enumerate(rest) if column not in found.values()]
    result.new = list(_touching([one for one in rest if one.votes.sum() > _LEAST_NEW_SCORE], key))
    return result
