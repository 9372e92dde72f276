"""What happens out of sight: which sightings are of one thing, and what is left unexplained."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from derender.geometry.box import first_hit
from derender.reasoning.looks import Look
from derender.reasoning.physics.beliefs import Belief
from derender.reasoning.physics.events import IMPOSSIBLE, ORDINARY, Event, Kind, change_cost
from derender.reasoning.physics.sight import Sighting

_COINCIDENCE = 6.0  # That one thing stays in hiding, and another comes out.
_LOOKED_AT = 0.5  # Seconds at the end of a sighting, and at the start of the next.
_NEVER = 1e3

Link = tuple[float, float]  # The costs of getting there, and of the change of looks.


def _change(before: Sighting, after: Sighting) -> float:
    count = before.footage.count(_LOOKED_AT)
    looks = Look.of(before.entities[-count:]), Look.of(after.entities[:count])
    depths = np.median(before.depths[-count:]), np.median(after.depths[:count])
    return change_cost(*looks, depths)


def _links(belief: Belief, starts: Sequence[Sighting]) -> dict[Sighting, Link]:
    """With each later sighting. One of the same id that is no surprise ends the search."""
    links: dict[Sighting, Link] = {}
    for again in (own for own in starts if own.start >= belief.seen.stop):
        belief.advance(again.start - 1)
        links[again] = link = belief.cost_of(again), _change(belief.seen, again)
        if again.look.id == belief.seen.look.id and sum(link) < ORDINARY:
            return {again: link}
    belief.advance(belief.last_row)
    return links


def _link_events(before: Sighting, after: Sighting, link: Link) -> Iterator[Event]:
    start, end = before.centers[-1], after.centers[0]
    walled = first_hit(before.footage.walls(after.start), start, end - start) < 1
    kinds: tuple[Kind, Kind] = "solidity" if walled else "continuity", "constancy"
    for kind, cost in zip(kinds, link, strict=True):
        certainty = min(before.certainty, after.certainty)
        yield Event(before.look.id, kind, np.array([after.start]), np.array([cost]), certainty)


def unseen_events(sightings: Sequence[Sighting], rng: np.random.Generator) -> Iterator[Event]:
    """Each end of a sighting is joined to a later start, or the thing stays hidden; and each start
    that is not joined came out of hiding, or into the picture. The least surprising account holds.
    """
    starts, links = [own for own in sightings if own.start], {}
    for seen in (own for own in sightings if own.stop < len(own.footage.frames)):
        own = _links(belief := Belief(seen, rng), starts)
        if (
            len(own) == 1
            and belief.row < (again := next(iter(own))).start
            and sum(own[again]) < ORDINARY
        ):
            starts.remove(again)
        else:
            links[belief] = own
    origins = [Belief(seen, rng, backward=True) for seen in starts]
    for origin in origins:
        origin.advance(0)
    ends, entered = list(links), [origin.is_outside for origin in origins]
    # Joining saves what an end and a start cost when they are apart.
    savings = np.zeros((len(ends), len(origins)))
    for (row, end), (column, origin) in itertools.product(enumerate(ends), enumerate(origins)):
        apart = sum(min(own.costs[-1], IMPOSSIBLE) for own in (end, origin))
        apart += _COINCIDENCE * (not (entered[column] or end.is_outside))
        savings[row, column] = max(apart - sum(links[end].get(origin.seen, (_NEVER,))), 0)
    joined = [pair for pair in zip(*linear_sum_assignment(-savings), strict=True) if savings[pair]]
    for row, column in joined:
        yield from _link_events(ends[row].seen, starts[column], links[ends[row]][starts[column]])
    hiding = [end for row, end in enumerate(ends) if row not in dict(joined)]
    for end in hiding:
        seen = end.seen
        yield Event(
            seen.look.id, "permanence", np.array(end.rows), np.array(end.costs), seen.certainty
        )
    for column in set(range(len(origins))) - {column for _, column in joined}:
        seen, cost = starts[column], origins[column].costs[-1]
        rivals = [end for end in hiding if end.seen.stop <= seen.start and not end.is_outside]
        coincides = bool(rivals) and not entered[column] and cost < _COINCIDENCE
        kind: Kind = "appearance"
        if coincides:
            alike = min(_change(end.seen, seen) for end in rivals) < ORDINARY
            kind, cost = "continuity" if alike else "constancy", _COINCIDENCE
        yield Event(seen.look.id, kind, np.array([seen.start]), np.array([cost]), seen.certainty)
