"""What happens out of sight: which sightings are of one thing, and what is left unexplained."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender.geometry.box import first_hit
from derender.reasoning.looks import Look
from derender.reasoning.physics.beliefs import Belief
from derender.reasoning.physics.events import (
    IMPOSSIBLE,
    ORDINARY,
    Event,
    Kind,
    change_cost,
    outline_cost,
)
from derender.reasoning.physics.sight import Sighting
from derender.reasoning.physics.silhouettes import least_unlikeness

_COINCIDENCE = 6.0  # That one thing stays in hiding, and another comes out.
_LOOKED_AT = 0.5  # Seconds at the end of a sighting, and at the start of the next.

Link = tuple[float, float]  # The costs of getting there, and of the change of looks.


def _change(before: Sighting, after: Sighting) -> float:
    count = before.footage.count(_LOOKED_AT)
    looks = Look.of(before.entities[-count:]), Look.of(after.entities[:count])
    depths = np.median(before.depths[-count:]), np.median(after.depths[:count])
    cost = change_cost(*looks, depths)
    if before.silhouettes and after.silhouettes:
        return max(cost, outline_cost(least_unlikeness(before.silhouettes, after.silhouettes)))
    is_toy = [bool(own.silhouettes) for own in (before, after)]
    return max(cost, outline_cost(1) * any(is_toy) * any(look.shape for look in looks))


def _links(belief: Belief, starts: list[Sighting]) -> dict[Sighting, Link] | None:
    """With each later start. If its own id comes back as expected, that start is taken out, and
    there is nothing to explain."""
    links: dict[Sighting, Link] = {}
    for again in [own for own in starts if own.start >= belief.seen.stop]:
        belief.advance(again.start - 1)
        links[again] = link = belief.cost_of(again), _change(belief.seen, again)
        if again.look.id == belief.seen.look.id and sum(link) < ORDINARY:
            starts.remove(again)
            return None
    belief.advance(belief.last_row)
    return links


def _saving(end: Belief, origin: Belief, link: Link | None) -> float:
    """How much less surprising they are as one thing than as two."""
    if link is None:
        return 0
    apart = sum(min(own.costs[-1], IMPOSSIBLE) for own in (end, origin))
    if end.is_outside or origin.is_outside:
        return max(apart - sum(link), 0)
    return max(apart + _COINCIDENCE - min(sum(link), IMPOSSIBLE), 0)


def _kind_of_leap(before: Sighting, after: Sighting) -> Kind:
    start, end = before.centers[-1], after.centers[0]
    walled = first_hit(before.footage.walls(after.start), start, end - start) < 1
    return "solidity" if walled else "continuity"


def _newcomer(origin: Belief, hiding: Sequence[Belief]) -> Event:
    seen, cost = origin.seen, origin.costs[-1]
    rivals = [end for end in hiding if end.seen.stop <= seen.start and not end.is_outside]
    kind: Kind = "appearance"
    if rivals and not origin.is_outside and cost < _COINCIDENCE:
        changes = {end.seen: _change(end.seen, seen) for end in rivals}
        likest, cost = min(changes, key=changes.__getitem__), _COINCIDENCE
        kind = _kind_of_leap(likest, seen) if changes[likest] < ORDINARY else "constancy"
    return Event(seen.look.id, kind, np.array([seen.start]), np.array([cost]), seen.certainty)


def _link_events(before: Sighting, after: Sighting, link: Link) -> Iterator[Event]:
    kinds: tuple[Kind, Kind] = _kind_of_leap(before, after), "constancy"
    for kind, cost in zip(kinds, link, strict=True):
        certainty = min(before.certainty, after.certainty)
        yield Event(before.look.id, kind, np.array([after.start]), np.array([cost]), certainty)


def unseen_events(sightings: Sequence[Sighting], rng: np.random.Generator) -> Iterator[Event]:
    """Each end of a sighting is joined to a later start, or the thing stays hidden; and each start
    that is not joined came out of hiding, or into the picture. The least surprising account holds.
    """
    starts, links = [own for own in sightings if own.start], {}
    for seen in (own for own in sightings if own.stop < len(own.footage.frames)):
        if (own := _links(belief := Belief(seen, rng), starts)) is not None:
            links[belief] = own
    ends, origins = list(links), [Belief(seen, rng, backward=True) for seen in starts]
    for origin in origins:
        origin.advance(0)
    table = [[_saving(end, own, links[end].get(own.seen)) for own in origins] for end in ends]
    savings = np.reshape(table, (len(ends), len(origins)))
    pairs = zip(*linear_sum_assignment(savings, maximize=True), strict=True)
    joined = {ends[row]: origins[column] for row, column in pairs if savings[row, column]}
    for end, origin in joined.items():
        yield from _link_events(end.seen, origin.seen, links[end][origin.seen])
    for end in (hiding := [end for end in ends if end not in joined]):
        rows, costs = np.array(end.rows), np.array(end.costs)
        yield Event(end.seen.look.id, "permanence", rows, costs, end.seen.certainty)
    yield from (_newcomer(own, hiding) for own in origins if own not in joined.values())
