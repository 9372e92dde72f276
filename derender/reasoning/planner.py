"""RRT* for an agent that walks, climbs and jumps, for every setting of its costs at once.

Sampling, steering and collision checks do not depend on the costs, so they are done once. The
tree is then rewired, until no parent improves, for each setting.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode
from derender.reasoning.world import CELL, GRAVITY, Terrain

#: The weight of vertical force, that of horizontal force being 1; and the friction coefficient.
SETTINGS = np.array(list(itertools.product((0.1, 0.2, 0.3, 0.5, 1, 10), (0, 0.05, 0.1, 0.15, 0.2))))
JUMP_SPEED = 1.3
_DRAG = 1.0  # Force for each m/s and kilogram, so that walking costs something with no friction.
_REACH = 1.7  # The longest move, and the radius within which parents are chosen.
_ROUNDS, _SAMPLES = 4, 36
_HIGHEST_STEP, _HIGHEST_JUMP = 0.14, 2.0
_ALONG = np.linspace(0, 1, round(_REACH / CELL) + 1)


@dataclass(frozen=True, eq=False)
class Plans:
    """Option 0 is to stay; option g + 1 is to go to goal g."""

    costs: Array  # (settings, options); infinite where there is no way.
    routes: Array  # (settings, options): places in `paths`.
    paths: list[Array]


def _arches(terrain: Terrain, starts: Array, ends: Array) -> Array:
    """For each move: 0 if it can be walked, else how high the least jump arches, or infinity."""
    line = starts[:, None] + _ALONG[:, None] * (ends - starts)[:, None]
    cells = terrain.cells(line[..., ::2])
    steps = np.abs(np.diff(terrain.standing[cells], axis=1))
    walkable = terrain.open[cells][:, 1:-1].all(axis=1) & (steps.max(axis=1) < _HIGHEST_STEP)
    inner = _ALONG[1:-1]
    needed = ((terrain.clearing[cells] - line[..., 1])[:, 1:-1] / (4 * inner * (1 - inner))).max(
        axis=1
    )
    flight = np.hypot(*(ends - starts).T[::2]) / JUMP_SPEED
    arches = np.maximum(needed, GRAVITY * flight**2 / 8) + 1e-3
    return np.where(walkable, 0, np.where(arches < _HIGHEST_JUMP, arches, np.inf))


def launch_velocity(start: Array, end: Array, arch: Array) -> Array:
    """The velocity (..., 3) of a jump from `start` that lands at `end`, `arch` above the chord."""
    seconds = np.sqrt(8 * arch / GRAVITY)[..., None]
    return (end - start) / seconds + np.array([0, GRAVITY / 2, 0]) * seconds


def _impulses(starts: Array, ends: Array, arches: Array, speed: float) -> Array:
    """Force summed over time, a kilogram (n, 3): against drag, against unit friction, upward."""
    length, jumps = np.hypot(*(ends - starts).T[::2]), arches > 0
    climb = GRAVITY * (ends - starts)[:, 1].clip(0) / speed
    launch = launch_velocity(starts, ends, arches + 1e-9)[:, 1].clip(0)
    # Friction is charged for a jump too, as the push that starts it; or hopping would be free.
    return np.column_stack(
        [_DRAG * length, GRAVITY * length / speed, np.where(jumps, launch, climb)]
    )


def _on_terrain(terrain: Terrain, places: Array) -> Array:
    return np.insert(places, 1, terrain.standing[terrain.cells(places)], axis=1)


def _grow(terrain: Terrain, ends: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """The nodes, `ends` first; the moves (n, 2) between them; and the moves' arches."""
    nodes, reached = ends, np.arange(len(ends)) == 0
    moves, arches = np.zeros((0, 2), int), np.zeros(0)
    extent = np.array(terrain.open.shape) * CELL
    crowding = uniform_filter(1.0 - terrain.open, 3, mode="nearest")
    corners = terrain.origin + CELL * np.argwhere(terrain.open & (abs(crowding - 1 / 9) < 0.01))
    for lap in range(_ROUNDS):
        # Most samples are near the way to a goal, or at the corner of something.
        aims = ends[rng.integers(1, len(ends), _SAMPLES), ::2]
        places = ends[0, ::2] + rng.random((_SAMPLES, 1)) * (aims - ends[0, ::2])
        places += rng.normal(size=places.shape) * rng.choice((0.02, 0.02, 0.3, 0.7), (_SAMPLES, 1))
        places[::6] = terrain.origin + rng.random(places[::6].shape) * extent
        if len(corners):
            places[1::4] = corners[rng.integers(len(corners), size=len(places[1::4]))]
        tree = nodes[reached][:, ::2]
        nearest = tree[np.linalg.norm(places[:, None] - tree, axis=2).argmin(axis=1)]
        distances = np.linalg.norm(places - nearest, axis=1, keepdims=True)
        places = nearest + (places - nearest) * np.minimum(0.95 * _REACH / (distances + 1e-9), 1)
        places = places.clip(terrain.origin, terrain.origin + extent)
        first = len(nodes) if lap else 0
        nodes = np.concatenate(
            [nodes, _on_terrain(terrain, places[terrain.open[terrain.cells(places)]])]
        )
        near = np.linalg.norm(nodes[:, None, ::2] - nodes[:, ::2], axis=2) < _REACH
        pairs = np.argwhere(np.tril(near, -1))
        pairs = pairs[pairs[:, 0] >= first]
        found = _arches(terrain, nodes[pairs[:, 0]], nodes[pairs[:, 1]])
        moves = np.concatenate([moves, pairs[np.isfinite(found)]])
        arches = np.concatenate([arches, found[np.isfinite(found)]])
        links = csr_array((np.ones(len(moves)), tuple(moves.T)), (len(nodes),) * 2)
        reached = np.isfinite(dijkstra(links, False, 0))
    return nodes, np.concatenate([moves, moves[:, ::-1]]), np.tile(arches, 2)


def _trace(terrain: Terrain, stops: Array, arches: Array) -> Array:
    pieces = []
    for start, end, arch in zip(stops[:-1], stops[1:], arches, strict=True):
        line = start + _ALONG[::2, None] * (end - start)
        line[:, 1] += 4 * arch * _ALONG[::2] * (1 - _ALONG[::2])
        pieces.append(line if arch else _on_terrain(terrain, line[:, ::2]))
    return np.concatenate(pieces)


def plan(episode: Episode, terrain: Terrain, start: Array, speed: float, seed: int) -> Plans:
    """The cheapest path from `start` to touching each goal, under each of `SETTINGS`."""
    ends = _on_terrain(terrain, np.array([start, *(goal.center for goal in episode.goals)])[:, ::2])
    nodes, moves, arches = _grow(terrain, ends, np.random.default_rng(seed))
    impulses = _impulses(nodes[moves[:, 0]], nodes[moves[:, 1]], arches, speed)
    arch_of = np.zeros((len(nodes),) * 2)
    arch_of[tuple(moves.T)] = arches
    graph = csr_array((np.arange(1.0, len(moves) + 1), tuple(moves.T)), arch_of.shape)
    impulses = impulses[graph.data.astype(int) - 1]
    costs = np.zeros((len(SETTINGS), len(ends)))
    routes, paths, known = costs.astype(int), [start[None]], {}
    lift = np.array([0, episode.size[1] / 2 - 0.9 * episode.radius, 0])
    for row, (vertical, friction) in enumerate(SETTINGS):
        graph.data = impulses @ (1, friction, vertical) + 1e-9
        totals, parents = dijkstra(graph, indices=0, return_predecessors=True)
        costs[row] = totals[: len(ends)]
        for option in np.flatnonzero(np.isfinite(costs[row]))[1:]:
            chain = [option]
            while chain[0]:
                chain.insert(0, parents[chain[0]])
            if (key := tuple(chain)) not in known:
                path = _trace(terrain, nodes[chain], arch_of[chain[:-1], chain[1:]]) + lift
                touch = episode.radius + episode.goals[option - 1].size[0] / 2
                apart = np.linalg.norm(path - path[-1], axis=1) > touch
                known[key] = len(paths)
                paths.append(path[: np.flatnonzero(apart).max(initial=0) + 2])
            routes[row, option] = known[key]
    return Plans(costs, routes, paths)
