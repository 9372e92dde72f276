"""The distinct routes to each goal, and what each costs under every setting of an agent's costs.

Dijkstra's search of a roadmap gives the best path through each move. Two paths take the same
route if they jump the same barriers, and pass the others on the same sides.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.episode import RADIUS, Episode, resample
from derender.reasoning.flat import endless
from derender.reasoning.roadmap import GRAVITY, Roadmap, build_roadmap
from derender.reasoning.terrain import PADDING, Terrain, survey
from derender.state.labels import AGENT

#: The weight of vertical force, that of horizontal force being 1; and the friction coefficient.
SETTINGS = np.array(list(itertools.product((0.1, 0.2, 0.3, 0.5, 1, 10), (0, 0.05, 0.1, 0.15, 0.2))))
_DRAG = 1.0  # Force for each m/s and kilogram, so that walking costs something with no friction.
_SEARCHES = (0.15, 30.0)  # What a unit of lift costs in metres: to a jumper, and to a walker.
_ROUTES = 5  # From each search, for each goal.
_NO_WAY = 20.0  # The lift that is charged for going straight to a goal that has no route.
_MOST_BYSTANDERS = 4
_ALONG = np.linspace(0, 1, 21)[:, None]

_Route = tuple[int, Array, float, float]  # Its option, path, length and lift.


@dataclass(frozen=True, eq=False)
class Plans:
    """Option 0 is to stay, and has route 0. Option g + 1 is to go to goal g."""

    paths: list[Array]  # For each route.
    options: Array  # (routes,)
    lengths: Array
    lifts: Array

    @classmethod
    def of(cls, routes: Sequence[_Route]) -> Plans:
        options, paths, lengths, lifts = zip(*routes, strict=True)
        return cls(list(paths), *map(np.array, (options, lengths, lifts)))

    def costs(self, speed: float) -> Array:
        """(settings, routes): the weighted force, summed over time, for each kilogram."""
        vertical, friction = SETTINGS.T[..., None]
        # Friction is charged for a jump too, as the push that starts it; or hopping would be free.
        return (_DRAG + friction * GRAVITY / speed) * self.lengths + vertical * self.lifts

    def best(self, speed: float) -> tuple[Array, Array]:
        """(settings, options): each option's least cost, and the route that has it."""
        own = self.options == np.arange(self.options.max() + 1)[:, None]
        costs = np.where(own, self.costs(speed)[:, None], np.inf)
        return costs.min(axis=2), costs.argmin(axis=2)


@dataclass(frozen=True, eq=False)
class _Tree:
    """The best paths between a root and every node."""

    costs: Array
    chains: list[list[int]]  # Their moves, from the root outwards.
    sums: Array  # Of their moves' marks.

    @classmethod
    def grown(cls, moves: Array, costs: Array, marks: Array, root: int, count: int) -> _Tree:
        """A move of infinite cost is never taken."""
        rows = np.flatnonzero(np.isfinite(costs))
        graph = csr_array((costs[rows], tuple(moves[rows].T)), (count, count))
        totals, parents = dijkstra(graph, indices=root, return_predecessors=True)
        numbers = np.zeros((count, count), int)
        numbers[tuple(moves[rows].T)] = rows
        chains: list[list[int]] = [[] for _ in range(count)]
        sums = np.zeros((count, marks.shape[1]), int)
        for node in totals.argsort():
            if (parent := parents[node]) >= 0:
                move = numbers[parent, node]
                chains[node], sums[node] = [*chains[parent], move], sums[parent] + marks[move]
        return cls(totals, chains, sums)


def _routes(roadmap: Roadmap, options: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
    """Each option, with the moves of the cheapest path of each of its cheaper routes."""
    moves, count = roadmap.moves, len(roadmap.nodes)
    marks = np.column_stack([roadmap.turns, roadmap.jumped, roadmap.optional])
    barriers = roadmap.turns.shape[1]
    hashes = np.random.default_rng(0).integers(1 << 40, size=barriers + 1)
    for weight in _SEARCHES:
        costs = roadmap.lengths + weight * roadmap.lifts + 1e-4
        needed = np.where(roadmap.optional, np.inf, costs)
        out = _Tree.grown(moves, needed, marks, 0, count)
        for option in options:
            back = _Tree.grown(moves[:, ::-1], needed, marks, option, count)
            totals = out.costs[moves[:, 0]] + costs + back.costs[moves[:, 1]]
            order = totals.argsort()[: np.isfinite(totals).sum()]
            sums = out.sums[moves[order, 0]] + marks[order] + back.sums[moves[order, 1]]
            sides = np.where(sums[:, barriers:-1] > 0, 99, sums[:, :barriers])
            names = np.column_stack([sides, sums[:, -1]]) @ hashes
            for move in order[np.sort(np.unique(names, return_index=True)[1])[:_ROUTES]]:
                chain = [*out.chains[moves[move, 0]], move, *back.chains[moves[move, 1]][::-1]]
                if len({0, *moves[chain, 1]}) > len(chain):  # It passes no place twice.
                    yield option, chain


def _trace(terrain: Terrain, roadmap: Roadmap, chain: list[int]) -> Array:
    pieces = []
    for (start, end), arch in zip(
        roadmap.nodes[roadmap.moves[chain]], roadmap.arches[chain], strict=True
    ):
        line = start + _ALONG * (end - start)
        line[:, 1:2] += 4 * arch * _ALONG * (1 - _ALONG)
        pieces.append(line if arch else terrain.on_ground(line[:, ::2]))
    return np.concatenate(pieces)


def _alike(first: Array, second: Array) -> bool:
    """Whether two paths are too near to be told apart. Jumps are told apart less finely."""
    apart = np.linalg.norm(resample(first, 30) - resample(second, 30), axis=1).max()
    return bool(apart < RADIUS + 0.4 * min(np.ptp(first[:, 1]), np.ptp(second[:, 1])))


def _routes_to(episode: Episode, terrain: Terrain, options: Sequence[int]) -> list[_Route]:
    """The distinct routes for these options. An unreachable goal gets a costly straight one."""
    roadmap, found = build_roadmap(episode, terrain), list[_Route]()
    raised = np.array([0, episode.size[1] / 2 - PADDING, 0])

    def add(option: int, path: Array, length: float, lift: float) -> None:
        path, touch = resample(path + raised, 120), RADIUS + episode.goals[option - 1].size[0] / 2
        apart = np.linalg.norm(path - path[-1], axis=1) > touch
        path = path[: np.flatnonzero(apart).max(initial=0) + 2]
        if not any(own == option and _alike(path, other) for own, other, *_ in found):
            found.append((option, path, length, lift))

    for option, chain in dict.fromkeys((o, tuple(c)) for o, c in _routes(roadmap, options)):
        rows = list(chain)
        path = _trace(terrain, roadmap, rows)
        add(option, path, roadmap.lengths[rows].sum(), roadmap.lifts[rows].sum())
    for option in sorted({*options} - {own for own, *_ in found}):
        ends = roadmap.nodes[[0, option]]
        add(option, ends, float(np.linalg.norm(ends[1] - ends[0])), _NO_WAY)
    return found


def _bystanders(episode: Episode) -> dict[int, Box]:
    """By option, the other agents that stand on the straight way to some other goal."""
    ways = np.array([goal.center for goal in episode.goals]) - episode.path[0]
    found = {}
    for option, (goal, offset) in enumerate(zip(episode.goals, ways, strict=True), 1):
        along = ways @ offset / (ways**2).sum(axis=1).clip(1e-9)
        aside = np.linalg.norm(along[:, None] * ways - offset, axis=1)
        between = (along > 0) & (along < 0.95) & (aside < RADIUS + goal.size[::2].max() / 2)
        if goal.look.label == AGENT and between.any() and episode.world != "side":
            found[option] = endless(Box(goal.center, goal.size), episode.world, 1)
    return dict(itertools.islice(found.items(), _MOST_BYSTANDERS))


def plan(episode: Episode, terrain: Terrain) -> Plans:
    """The routes from the first point of the episode's path to touching each goal.

    Another agent is an obstacle on every way but the one to itself.
    """
    bystanders, found = _bystanders(episode), [(0, episode.path[:1], 0.0, 0.0)]
    rest = [option for option in range(1, len(episode.goals) + 1) if option not in bystanders]
    for sought in (rest, *([option] for option in bystanders)):
        others = [box for option, box in bystanders.items() if option not in sought]
        crowded = replace(episode, hindrances=episode.hindrances + others)
        found += _routes_to(crowded, survey(crowded) if bystanders else terrain, sought)
    return Plans.of(found)
