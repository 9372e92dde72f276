"""Offline association: which tracklets are one thing.

The classifier `links` gives the log odds that one tracklet continues another, from their courses
and their looks. The Hungarian algorithm then assigns all of a scene's tracklets at once.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.models.classifier import Features, shipped_classifier
from derender.track.appearance import Appearance
from derender.track.association import best_pairs
from derender.track.color import SAME_COLOR
from derender.track.outlines import middles
from derender.track.tracklets import Tracklet

_COURSE_SECONDS = 0.12  # Over which a course is measured.
_SAME_ID = 6.0  # The log odds gained by having one value in the user's id images.

#: From an earlier tracklet, a later one and their features: the log odds that they are one thing.
LinkJudge = Callable[[Tracklet, Tracklet, Features], float]


@dataclass(frozen=True, eq=False)
class End:
    """The first or the last of a tracklet. Its course is from where most of it showed."""

    seen: float  # When it is first or last seen at all.
    time: float
    place: Array
    velocity: Array
    sides: Array  # Of its box.
    appearance: Appearance
    tracklet: Tracklet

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
        return cls(times[frames[0]], when[0], places[0], velocity, sides, appearance, tracklet)


def _shared_mask(earlier: Tracklet, later: Tracklet) -> float:
    """The least IoU of their masks, from the later one's first detection to the earlier's last.

    If there is no such stretch, the later one may still have been followed back to the other.
    """
    if later.first_sighted <= earlier.first_sighted or later.last_sighted <= earlier.last_sighted:
        return 0.0
    frames = {min(later.first_sighted, earlier.last_sighted), earlier.last_sighted}
    pairs = ((earlier.at(frame), later.at(frame)) for frame in frames)
    return min(a.patch().overlap(b.patch()) if a and b and a.nears(b, 1) else 0 for a, b in pairs)


def _pair_features(last: End, first: End, shared: float, is_flat: bool) -> Features:
    """Distances are in the thing's spans. `shared` is their `_shared_mask`."""
    offset, span = first.place - last.place, max(*last.sides, *first.sides)
    ahead, gap = last.velocity * max(first.time - last.time, 0), first.seen - last.seen
    leeway = span + 0.3 * np.hypot(*ahead)
    # It may have gone on as it was going, or stopped.
    share = np.clip(offset @ ahead / (ahead @ ahead + 1e-6), 0, 1.5)
    aside, late = (np.hypot(*(offset - part * ahead)) / leeway for part in (share, 1))
    turn = np.hypot(*(first.velocity - last.velocity)) / (np.hypot(*last.velocity) + span)
    unlike = last.appearance.unlikeness(first.appearance) / SAME_COLOR
    return {
        "distance": np.log1p(np.hypot(*offset) / span),
        "off_course": np.log1p(aside),
        "off_time": np.log1p(late),
        "on_course": np.exp(-(late**2) - turn**2),
        "hidden_seconds": np.log1p(4 * max(gap, 0)),
        "both_seen_seconds": np.log1p(4 * max(-gap, 0)) * (1 - shared),
        "shared_mask": shared,
        "unlike": np.log(0.2 + unlike),
        "resized": abs(np.log(first.sides.max() / last.sides.max())),
        "reshaped": np.abs(np.log(first.sides / last.sides)).mean(),
        "plainness": min(last.appearance.plainness, first.appearance.plainness),
        "structures": last.tracklet.is_structure + first.tracklet.is_structure,
        "one_structure": last.tracklet.is_structure != first.tracklet.is_structure,
        "flat": is_flat,
    }


def _possible_links(
    lasts: Sequence[End], firsts: Sequence[End], is_flat: bool
) -> dict[tuple[int, int], Features]:
    """The features of each pair that is in order, and how it compares with its rivals."""
    links = {}
    for (row, last), (column, first) in itertools.product(enumerate(lasts), enumerate(firsts)):
        shared = _shared_mask(last.tracklet, first.tracklet)
        if last.tracklet is not first.tracklet and (shared or first.time > last.time):
            links[row, column] = _pair_features(last, first, shared, is_flat)
    for name in ("unlike", "off_time", "hidden_seconds"):
        table = np.full((len(lasts), len(firsts)), np.inf)
        for pair, features in links.items():
            table[pair] = features[name]
        by_row, by_column = (table.min(axis, initial=np.inf) for axis in (1, 0))
        for (row, column), features in links.items():
            features[f"excess_{name}"] = 2 * features[name] - by_row[row] - by_column[column]
    return links


def trained_link_judge(_: Tracklet, __: Tracklet, features: Features) -> float:
    return shipped_classifier("links").log_odds(features)


def linked(
    tracklets: Sequence[Tracklet],
    times: Array,
    is_flat: bool = False,
    judge: LinkJudge = trained_link_judge,
) -> list[Tracklet]:
    """Continue each tracklet that has ended with the later one, if any, that fits it best.

    Log odds are scaled by both tracklets' scores, so a weak one cannot take a sure one's place.
    """
    shown = [each for each in tracklets if any(each.observations.values())]
    starts = {each: min(n for n, seen in each.observations.items() if seen) for each in shown}
    scores = {each: max(one[0].score for one in each.sightings.values()) for each in shown}
    later = [each for each in shown if each.first_sighted > 0]
    ended = [t for t in shown if t.state.lost or starts[t] <= t.last_sighted < t.state.index]
    lasts, firsts = [End.of(t, times, -1) for t in ended], [End.of(t, times, 1) for t in later]
    weights = np.outer([scores[each] for each in ended], [scores[each] for each in later])
    table, possible = np.zeros(weights.shape), _possible_links(lasts, firsts, is_flat)
    for (row, column), features in possible.items():
        one, other = ended[row], later[column]
        odds = judge(one, other, features) + _SAME_ID * (0 != one.given_id == other.given_id)
        table[row, column] = weights[row, column] * odds
    pairs = list(best_pairs(table))
    for row, column in pairs:  # Its margin is what the best assignment without it would lose.
        rival = table.copy()
        rival[row, column] = 0
        margin = sum(table[pair] for pair in pairs) - sum(rival[p] for p in best_pairs(rival))
        later[column].links.append((starts[later[column]], margin / weights[row, column]))
    for row, column in sorted(pairs, key=lambda pair: -firsts[pair[1]].time):  # So chains join up.
        hands_over = possible[row, column]["shared_mask"] > 0
        ended[row].take_in(later[column], ended[row].last_sighted * hands_over)
    taken = {later[column] for _, column in pairs}
    return [each for each in shown if each not in taken]
