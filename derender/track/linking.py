"""Which tracklets are one thing. All are assigned at once, by their courses and their looks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.track.appearance import Appearance
from derender.track.color import SAME_COLOR
from derender.track.matching import best_pairs
from derender.track.outlines import middles
from derender.track.tracklets import Tracklet

_SURE = 0.8  # The score that a tracklet must once have had, to be linked.
_COURSE_SECONDS = 0.12  # Over which a course is measured.
_AT_ONCE_SECONDS = 0.2  # What is back in its place so soon may have changed its colour.
_BOTH_SECONDS = 0.15  # For so long, two tracklets of one thing may both be seen.
# Merits: of being alike; of being on or short of its course; of keeping its speed and its way.
_ALIKE, _ON_COURSE, _STEADY = 1.2, 1.0, 1.0


@dataclass(frozen=True, eq=False)
class End:
    """The first or the last of a tracklet. Its course is from where most of it showed."""

    seen: float  # When it is first or last seen at all.
    time: float
    place: Array
    velocity: Array
    span: float
    appearance: Appearance
    is_structure: bool

    @classmethod
    def of(cls, tracklet: Tracklet, times: Array, way: int) -> End:
        """The first for `way` 1, and the last for -1."""
        glimpses = sorted(tracklet.glimpses.items())
        # A glimpse holds until the next, so a thing that stands has a course of nothing.
        stops = [frame - 1 for frame, _ in glimpses[1:]] + [len(times) - 1]
        shown = {
            n: g
            for (start, g), stop in zip(glimpses, stops, strict=True)
            if g
            for n in (start, stop)
        }
        frames = np.array(sorted(shown))[::way]
        outlines = np.array([shown[frame].outline for frame in frames])
        places, spans = middles(outlines)
        sizes = np.ptp(outlines[..., :2], axis=1).prod(axis=1)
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
        span = float(np.median(spans[full][: other + 1]))
        return cls(
            times[frames[0]], when[0], places[0], velocity, span, appearance, tracklet.is_structure
        )


def merit_of(last: End, first: End) -> float:
    """Positive if they may be one thing."""
    if first.time <= last.time:
        return 0.0
    offset, span = first.place - last.place, max(last.span, first.span)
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
    grown = max(abs(np.log(first.span / last.span)) - 0.5, 0)
    if gap < _AT_ONCE_SECONDS and late < 0.5 and not grown:
        unlike = min(unlike, _ALIKE + _ON_COURSE / 2)
    merit = _ON_COURSE * np.exp(-(far**2)) + _STEADY * np.exp(-(late**2) - turn**2)
    merit += _ALIKE - unlike - 0.1 * min(far, 4) - 2 * grown
    # Walls are often alike, and do not wander.
    return float(merit - 0.8 * (structures == 1) - 1.5 * (structures > 0 and gap > 1 and far > 0.5))


def links(
    lasts: Sequence[End], firsts: Sequence[End], merit: Callable[[End, End], float] = merit_of
) -> list[tuple[int, int]]:
    """Which of `firsts` carries on which of `lasts`: the latest first, so that chains join up."""
    merits = [[merit(last, first) for first in firsts] for last in lasts]
    pairs = best_pairs(np.reshape(merits, (len(lasts), len(firsts))))
    return sorted(pairs, key=lambda pair: -firsts[pair[1]].time)


def linked(tracklets: Sequence[Tracklet], times: Array) -> list[Tracklet]:
    """Each that is lost takes in the one, if any, that best carries it on."""
    sure = [
        each
        for each in tracklets
        if not each.is_ground and any(each.glimpses.values())
        if max(found[0].score for found in each.sightings.values()) > _SURE
    ]
    lost = [each for each in sure if each.place.lost]
    lasts, firsts = [End.of(t, times, -1) for t in lost], [End.of(t, times, 1) for t in sure]
    for row, column in (pairs := links(lasts, firsts)):
        lost[row].take_in(sure[column])
    later = {sure[column] for _, column in pairs}
    return [each for each in tracklets if each not in later]
