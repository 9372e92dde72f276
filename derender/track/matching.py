"""Which detections of a keyframe are which of the things seen so far."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.state.labels import AGENT, OBSTACLE
from derender.track.color import ALIKE, SAME_COLOR, SAME_PAINT, color_distance, grow, unlikeness
from derender.track.patch import Patch
from derender.track.tracklets import Detection, Tracklet
from derender.track.types import Keyframe

_LEAST_OVERLAP = 0.3  # IoU with where a thing was followed to; twice this, whatever the colour.
_PART = 0.6  # The share of a detection that must be inside a thing to be a piece of it.
_LEAST_NEW_SCORE, _SURE = 0.5, 0.9
_JUST_LOST = 0.2  # Seconds. What was lost before that is left to `linking`.
_FLOOR_COLOR = 0.035
_GREY = 3  # Grey levels between a colour's channels.
_GROUND_SHARE = 0.06  # Of the picture: what is larger, and looks like the floor, is the floor.


@dataclass
class Matching:
    known: dict[Tracklet, list[Detection]] = field(default_factory=dict)
    #: Things whose detection also covers another, so that its mask says little of either.
    merged: set[Tracklet] = field(default_factory=set)
    #: Things that were followed onto another, whose detection has no room for them.
    stuck: set[Tracklet] = field(default_factory=set)
    new: list[list[Detection]] = field(default_factory=list)

    @property
    def everything(self) -> list[Detection]:
        return [one for found in (*self.known.values(), *self.new) for one in found]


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
        detection.is_structure
        and detection.patch.area > _GROUND_SHARE * whole[2:].prod()
        and (np.abs(box - whole) < 0.03 * whole[2]).any()
        and unlikeness(detection.color, floor_color(key.thumbnail)) < _FLOOR_COLOR
    )


def best_pairs(merits: Array) -> Iterator[tuple[int, int]]:
    best = zip(*scipy.optimize.linear_sum_assignment(merits.clip(0), maximize=True), strict=True)
    return ((row, column) for row, column in best if merits[row, column] > 0)


def _stray_merit(thing: Tracklet, detection: Detection, index: int) -> float:
    """Positive if a detection may be a thing that was being followed until just now."""
    key, (last, *_) = next(reversed(thing.sightings.items()))
    guesses = thing.place.patch.middle, last.patch.middle + thing.course * (index - key.index)
    miss = min(float(np.hypot(*(detection.patch.middle - guess))) for guess in guesses)
    far = miss / (thing.span + 0.5 * float(np.hypot(*thing.course)) * (index - key.index))
    unlike = thing.appearance.unlikeness(detection.appearance) / SAME_COLOR
    return 1.6 - far - unlike - max(abs(np.log(detection.patch.span / thing.span)) - 0.3, 0)


def _is_stuck(thing: Tracklet, known: Mapping[Tracklet, list[Detection]]) -> bool:
    patch = thing.place.patch
    return thing not in known and any(
        found.patch.shared(patch) > _PART * patch.area
        and found.patch.area < host.area + thing.area / 3
        and not host.is_structure
        for host, (found, *_) in known.items()
    )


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
    count, groups = scipy.sparse.csgraph.connected_components(linked & obstacle & obstacle[:, None])
    for group in range(count):
        yield [one for one, own in zip(detections, groups, strict=True) if own == group]


def _is_another(one: Detection, host: Patch, color: Array, large: bool) -> bool:
    """Whether a detection inside a thing's mask is a small thing on it or before it."""
    share = one.patch.area / host.area
    if large:
        vote = one.votes[:AGENT].sum()
        small = vote > 0.95 or (vote > 0.7 and unlikeness(color, one.color) > SAME_COLOR / 3)
        return bool(small and share < 0.5)
    unlike = unlikeness(color, one.color) > ALIKE
    return bool(unlike and one.score > _SURE and 0.2 < share < 0.8)


def _without_twins(detections: list[Detection]) -> list[Detection]:
    """A small thing's part, such as an eye, may be detected beside the whole."""
    kept: list[Detection] = []
    for one in sorted(detections, key=lambda one: -one.patch.area * one.score**4):
        rivals = (o for o in kept if o.label != OBSTACLE or not one.is_structure)
        if not any(
            other.patch.shared(one.patch) > _PART * one.patch.area
            and not _is_another(one, other.patch, other.color, other.is_structure)
            and (not other.is_structure or unlikeness(other.color, one.color) < SAME_COLOR)
            for other in rivals
        ):
            kept.append(one)
    return kept


def match(
    things: Sequence[Tracklet], detections: list[Detection], key: Keyframe, fps: float
) -> Matching:
    """By place first; then things that following has strayed from. The rest are new."""
    result, shown = Matching(), [thing for thing in things if not thing.place.lost]
    shape = len(shown), len(detections)
    shared = np.reshape([[t.place.patch.shared(i.patch) for i in detections] for t in shown], shape)
    unlike = np.reshape(
        [[t.appearance.unlikeness(i.appearance) for i in detections] for t in shown], shape
    )
    areas = np.array([one.patch.area for one in detections])
    own_areas = np.array([thing.place.patch.area for thing in shown])[:, None]
    overlap, alike = shared / (own_areas + areas - shared), unlike < ALIKE
    small = np.array([not thing.is_structure for thing in shown], bool)
    spare = set(range(len(detections)))
    least = np.where(alike, _LEAST_OVERLAP, np.where(small[:, None], 2 * _LEAST_OVERLAP, 1))
    for row, column in best_pairs(overlap - least):
        result.known[shown[row]] = [detections[column]]
        spare.remove(column)
        if small[row] and (small & (shared[:, column] > _PART * own_areas[:, 0])).sum() > 1:
            result.merged.add(shown[row])
    for column in sorted(spare):
        inside = (shared[:, column] > _PART * areas[column]) & (alike[:, column] | small)
        inside |= (shared[:, column] > _PART * own_areas[:, 0]) & alike[:, column] & ~small
        walls = ~small & alike[:, column] & (shared[:, column] > 0)
        inside |= walls & (shared[walls, column].sum() > _PART * areas[column])
        inside &= np.array(
            [
                not _is_another(detections[column], t.place.patch, t.color, t.is_structure)
                for t in shown
            ],
            bool,
        )
        if inside.any():
            spare.remove(column)
            thing = shown[(shared[:, column] * inside).argmax()]
            if thing.is_structure or thing not in result.known:
                result.known.setdefault(thing, []).append(detections[column])
    rest = _without_twins([detections[column] for column in sorted(spare)])
    adrift = [
        thing
        for thing in things
        if thing not in result.known
        and (thing.place.lost or thing.place.index > next(reversed(thing.sightings)).index)
        and (not thing.place.lost or key.index - max(thing.glimpses) < _JUST_LOST * fps)
    ]
    merits = [[_stray_merit(thing, one, key.index) for one in rest] for thing in adrift]
    found = dict(best_pairs(np.reshape(merits, (len(adrift), len(rest)))))
    result.known |= {adrift[row]: [rest[column]] for row, column in found.items()}
    result.stuck = {thing for thing in adrift if _is_stuck(thing, result.known)}
    rest = [one for column, one in enumerate(rest) if column not in found.values()]
    # An unsure detection beside a moving thing may be its blur. If not, it is found once they part.
    stirring = [t.place.patch for t in shown if not t.is_structure and t.place.index == key.index]
    new = [
        one
        for one in rest
        if one.score
        > (_SURE if any(p.nears(one.patch.box) for p in stirring) else _LEAST_NEW_SCORE)
    ]
    result.new = list(_touching(new, key))
    return result
