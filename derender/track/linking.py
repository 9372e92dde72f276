"""Which tracklets are one thing. All are assigned at once, by their courses and their looks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.track.appearance import Appearance
from derender.track.association import best_pairs
from derender.track.color import ALIKE, SAME_COLOR
from derender.track.outlines import middles
from derender.track.tracklets import Tracklet

_COURSE_SECONDS = 0.12  # Over which a course is measured.
_AT_ONCE_SECONDS = 0.2  # What is back in its place so soon may have changed its colour.
_BOTH_SECONDS = 0.15  # For so long, two tracklets of one thing may both be seen.
# Merits: of being alike; of being on or short of its course; of keeping its speed and its way.
_ALIKE, _ON_COURSE, _STEADY = 1.2, 1.0, 1.0
_HANDOVER, _SAME_MASK = 3.0, 0.4  # The merit of two tracklets whose masks have had this IoU.
_SAME_ID = 3.0  # That of having one value in the user's id images.


@dataclass(frozen=True, eq=False)
class End:
    """The first or the last of a tracklet. Its course is from where most of it showed."""

    seen: float  # When it is first or last seen at all.
    time: float
    place: Array
    velocity: Array
    sides: Array  # Of its box.
    appearance: Appearance
    is_structure: bool
    given_id: int

    @classmethod
    def of(cls, tracklet: Tracklet, times: Array, way: int) -> End:
        """The first for `way` 1, and the last for -1."""
        # What is followed on after its last detection may have strayed, unless it is then lost.
        end = len(times) - 1 if way > 0 or tracklet.state.lost else tracklet.last_sighted
        known = sorted(pair for pair in tracklet.observations.items() if pair[0] <= end)
        # An observation holds until the next, so a thing that stands has a course of nothing.
        stops = [frame - 1 for frame, _ in known[1:]] + [end]
        shown = {
            frame: seen
            for (start, seen), stop in zip(known, stops, strict=True)
            if seen
            for frame in (start, stop)
        }
        frames = np.array(sorted(shown))[::way]
        outlines = np.array([shown[frame].outline for frame in frames])
        places, extents = middles(outlines)[0], np.ptp(outlines[..., :2], axis=1) + 1
        sizes = extents.prod(axis=1)
        # A sliver may show for long before enough of it does to be detected.
        detected = times[[key.index for key in tracklet.sightings][::way][0]]
        is_near = way * (times[frames] - times[frames[0]]) < 1
        is_near |= way * (times[frames] - detected) < 0.5
        full = sizes >= 0.75 * np.quantile(sizes[is_near], 0.8)
        when, places = times[frames[full]], places[full]
        other = int(np.searchsorted(np.abs(when - when[0]), _COURSE_SECONDS).clip(0, len(when) - 1))
        velocity = (places[other] - places[0]) / (when[other] - when[0] or 1)
        found = [each[0] for each in tracklet.sightings.values()][::way][:5]
        appearance = Appearance.pooled([each.appearance for each in found])
        sides = np.median(extents[full][: other + 1], axis=0)
        return cls(
            times[frames[0]],
            when[0],
            places[0],
            velocity,
            sides,
            appearance,
            tracklet.is_structure,
            found[0].given_id,
        )


def _merit(last: End, first: End) -> float:
    """Positive if they may be one thing."""
    if first.time <= last.time:
        return 0.0
    offset, span = first.place - last.place, max(*last.sides, *first.sides)
    ahead = last.velocity * (first.time - last.time)
    # It may have gone on as it was going, or stopped.
    share = np.clip(offset @ ahead / (ahead @ ahead + 1e-6), 0, 1.5)
    leeway = span + 0.3 * np.hypot(*ahead)
    far, late = (np.hypot(*(offset - part * ahead)) / leeway for part in (share, 1))
    unlike = last.appearance.unlikeness(first.appearance) / SAME_COLOR
    structures = last.is_structure + first.is_structure
    # A small thing that keeps its course behind a post may show on both sides of it for longer.
    is_passing = late <= 0.5 and unlike < _ALIKE and not structures
    if (gap := first.seen - last.seen) < -_BOTH_SECONDS and not is_passing:
        return 0.0
    turn = np.hypot(*(first.velocity - last.velocity)) / (np.hypot(*last.velocity) + span)
    grown = max(abs(np.log(first.sides.max() / last.sides.max())) - 0.5, 0)
    reshaped = min(np.abs(np.log(first.sides / last.sides)).mean(), 1)
    if gap < _AT_ONCE_SECONDS and late < 0.5 and not (grown or structures):
        unlike = min(unlike, _ALIKE + _ON_COURSE / 2)
    merit = _ON_COURSE * np.exp(-(far**2)) + _STEADY * np.exp(-(late**2) - turn**2)
    merit += _ALIKE - unlike - 0.1 * min(far, 4) - 2 * grown - 0.7 * reshaped
    merit += _SAME_ID * (0 != last.given_id == first.given_id)
    merit -= 3 * max(unlike - 1, 0) * (structures > 0)  # A structure never changes its paint.
    # Walls are often alike, and do not wander.
    return float(merit - 0.8 * (structures == 1) - 1.5 * (structures > 0 and gap > 1 and far > 0.5))


def _hands_over(earlier: Tracklet, later: Tracklet) -> bool:
    """Whether both followed one thing, from when the later started until the earlier ended."""
    frames = next(iter(later.sightings)).index, earlier.last_sighted
    if not next(iter(earlier.sightings)).index < frames[0] <= frames[1] < later.last_sighted:
        return False
    pairs = ((earlier.at(frame), later.at(frame)) for frame in frames)
    is_alike = earlier.appearance.unlikeness(later.appearance) < ALIKE
    return is_alike and all(a and b and a.patch().overlap(b.patch()) > _SAME_MASK for a, b in pairs)


def linked(tracklets: Sequence[Tracklet], times: Array) -> list[Tracklet]:
    """Continue each tracklet that has ended with the later one, if any, that fits it best.

    Merits are scaled by both tracklets' scores, so a weak one cannot take a sure one's place.
    """
    shown = [each for each in tracklets if any(each.observations.values())]
    starts = {each: min(n for n, seen in each.observations.items() if seen) for each in shown}
    scores = {each: max(one[0].score for one in each.sightings.values()) for each in shown}
    later = [each for each in shown if next(iter(each.sightings)).index > 0]
    ended = [t for t in shown if t.state.lost or starts[t] <= t.last_sighted < t.state.index]
    lasts, firsts = [End.of(t, times, -1) for t in ended], [End.of(t, times, 1) for t in later]
    merits = [[_merit(last, first) for first in firsts] for last in lasts]
    weights = np.outer([scores[each] for each in ended], [scores[each] for each in later])
    handovers = np.reshape(
        [[_hands_over(one, other) for other in later] for one in ended], weights.shape
    )
    table = np.where(handovers, _HANDOVER, np.reshape(merits, weights.shape)) * weights
    pairs = list(best_pairs(table))
    for row, column in pairs:  # Its margin is what the best assignment without it would lose.
        rival = table.copy()
        rival[row, column] = 0
        margin = sum(table[pair] for pair in pairs) - sum(rival[p] for p in best_pairs(rival))
        later[column].links.append((starts[later[column]], margin / weights[row, column]))
    for row, column in sorted(pairs, key=lambda pair: -firsts[pair[1]].time):  # So chains join up.
        ended[row].take_in(later[column], ended[row].last_sighted * handovers[row, column])
    taken = {later[column] for _, column in pairs}
    return [each for each in shown if each not in taken]
