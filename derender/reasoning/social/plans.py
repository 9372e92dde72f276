"""What one agent could do that bears on another: move a thing, push it, or stand somewhere."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from derender.geometry.rotation import Array
from derender.reasoning.episode import AGENT_WIDTH, RADIUS
from derender.reasoning.social.stage import Stage
from derender.reasoning.social.ways import Arrangement, Ways, rearranged

_SHIFTS = 0.35, 0.7  # Metres by which a thing may be moved.
_MOST_THINGS, _MOST_POSTS = 5, 16  # The nearest things; and places to stand.
_ASIDE = 0.5  # Metres by which the actor may step out of the way.
_POST_SPACING = 1.5 * AGENT_WIDTH


@dataclass(frozen=True, eq=False)
class Plan:
    """The actor goes to a stance, and then moves `thing` by `shift`."""

    thing: int | None  # None if it only stands there.
    stance: Array  # From the thing's centre; or, with no thing, a place.
    shift: Array
    outcome: Arrangement


def _moves(stage: Stage, ways: Ways, things: Arrangement, actor: int, other: int) -> Iterator[Plan]:
    """Each push and pull that no wall prevents. No agent is pulled, or pushed but `other`."""
    boxes = {thing: box for thing, box in enumerate(things) if box}
    own = boxes[actor]
    movable = [thing for thing in boxes if thing == other or thing not in stage.agents]
    movable.sort(key=lambda thing: np.linalg.norm(boxes[thing].center - own.center))
    for thing, direction, distance in itertools.product(
        movable[:_MOST_THINGS], ways.directions, _SHIFTS
    ):
        box, shift = boxes[thing], distance * direction
        reach = np.abs(direction @ box.world_from_box) @ box.size / 2 + RADIUS
        moved = box.moved(shift)
        for stance in (-reach * direction, reach * direction)[: 1 + (thing != other)]:
            swept = np.linspace(box.center + stance, box.center + stance + shift, 8)
            if not ways.barred[ways.node(np.vstack([swept, swept - stance]))].any():
                ended = own.moved((swept[-1] - own.center) * (1, 0, 1))
                yield Plan(thing, stance, shift, rearranged(things, {thing: moved, actor: ended}))


def _posts(ways: Ways, things: Arrangement, actor: int, other: int) -> Iterator[Plan]:
    """Standing at places along the other's cheapest way to each destination; or aside."""
    own, before = things[actor], ways.search(other, things)[1]
    assert own
    posts: list[Array] = []
    for node in np.delete(ways.destinations(things), [actor, other]):
        while (node := before[node]) >= 0 and len(posts) < _MOST_POSTS:
            taken = np.array([*posts, *(box.center for box in things if box)])
            apart = np.linalg.norm((taken - ways.nodes[node])[:, ::2], axis=1)
            if apart.min() > _POST_SPACING and not ways.barred[node]:
                posts.append(ways.nodes[node])
    asides = own.center + _ASIDE * ways.directions
    for post in (*posts, *asides[~ways.barred[ways.node(asides)]]):
        ended = own.moved((post - own.center) * (1, 0, 1))
        yield Plan(None, post, np.zeros(3), rearranged(things, {actor: ended}))


def plans_of(stage: Stage, ways: Ways, moment: int, actor: int, other: int) -> list[Plan]:
    things = stage.boxes[moment]
    return [*_moves(stage, ways, things, actor, other), *_posts(ways, things, actor, other)]
