"""The cost of going anywhere on a stage, for any arrangement of its movable things.

Dijkstra's search runs on a grid over the planner's terrain. An obstacle is charged for when a way
leaves it, so a thing that blocks the way to others can itself be reached for nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reasoning.social.stage import Stage
from derender.reasoning.terrain import PADDING

Arrangement = Sequence[Box | None]  # A box for each thing of a stage.

_FINEST_CELL, _MOST_NODES = 0.05, 3000  # Metres, unless there would be more than this many.
_MARGIN = 0.8  # Metres of ground around everything.
_NEAR = 0.3  # Metres from the centre of a destination, within which it is reached.
_OVER = 3.0  # Metres of walking that are as costly as getting over a thing or a wall...
_THROUGH = 20.0  # ...and as getting through a wall that is seen from above.
_STRAIGHT = (0, 1), (1, 0), (0, -1), (-1, 0)
_DIAGONAL = (1, 1), (1, -1), (-1, -1), (-1, 1)


def rearranged(things: Arrangement, changes: Mapping[int, Box | None]) -> Arrangement:
    return [changes.get(thing, box) for thing, box in enumerate(things)]


class Ways:
    """Costs are in metres of walking. Searches are remembered, since most arrangements recur."""

    def __init__(self, stage: Stage) -> None:
        places = stage.places[..., ::2]
        low, high = np.nanmin(places, (0, 1)) - _MARGIN, np.nanmax(places, (0, 1)) + _MARGIN
        moves: Sequence[tuple[int, int]] = _STRAIGHT if stage.is_stepwise else _STRAIGHT + _DIAGONAL
        if stage.world == "side":
            low[1] = high[1] = np.nanmedian(places[:, stage.agents, 1])
            moves = _STRAIGHT[1::2]
        self._cell = max(_FINEST_CELL, float(np.prod(high - low) / _MOST_NODES) ** 0.5)
        self._low, self._shape = low, ((high - low) // self._cell).astype(int) + 1
        cells = np.argwhere(np.ones(self._shape))
        self.nodes = stage.terrain.on_ground(low + self._cell * cells)
        self.barred = stage.terrain.barred[stage.terrain.cells(self.nodes[:, ::2])]
        #: (n, 3): the unit directions in which an agent can step.
        self.directions = np.insert(moves / np.linalg.norm(moves, axis=1)[:, None], 1, 0, axis=1)
        #: (n, 3): the edge of the ground in each of those directions.
        self.outskirts = np.insert((low + high) / 2 + (high - low) / 2 * moves, 1, 0, axis=1)

        ends = cells[:, None] + moves
        self._tails, move = np.nonzero(((ends >= 0) & (ends < self._shape)).all(axis=2))
        self._heads = np.ravel_multi_index(ends[self._tails, move].T, self._shape).astype(np.int32)
        self._first_edges = np.searchsorted(self._tails, np.arange(len(cells) + 1)).astype(np.int32)
        self._lengths = self._cell * np.linalg.norm(moves, axis=1)[move]
        self._lengths[self._exits(self.barred)] += _THROUGH if stage.world == "above" else _OVER
        self._footprints: dict[Box, tuple[Array, Array]] = {}
        self._searches: dict[tuple[object, ...], tuple[Array, Array]] = {}

    def node(self, places: Array) -> Array:
        """The nearest to each place (..., 3)."""
        cells = np.nan_to_num((places[..., ::2] - self._low) / self._cell).round().astype(int)
        return np.asarray(
            np.ravel_multi_index(tuple(np.moveaxis(cells, -1, 0)), self._shape, "clip")
        )

    def _exits(self, inside: Array) -> Array:
        return np.flatnonzero(inside[self._tails] & ~inside[self._heads])

    def _footprint(self, box: Box) -> tuple[Array, Array]:
        """The nodes at which an agent would overlap the box, and the edges that leave them."""
        if box not in self._footprints:
            local = np.abs((self.nodes - box.center) @ box.world_from_box)
            inside = (local < box.size / 2 + PADDING).all(axis=1)
            self._footprints[box] = inside, self._exits(inside)
        return self._footprints[box]

    def search(self, agent: int, things: Arrangement) -> tuple[Array, Array]:
        """For each node, the agent's cost of going there, and the node before it on the way."""
        if (key := (agent, *things)) not in self._searches:
            costs, taken = self._lengths.copy(), self.barred.copy()
            for box in (box for thing, box in enumerate(things) if box and thing != agent):
                inside, exits = self._footprint(box)
                costs[exits] += _OVER
                taken |= inside
            own = things[agent]
            assert own, "an absent agent has no ways"
            apart = np.linalg.norm((self.nodes - own.center)[:, ::2], axis=1)
            start = (apart + _OVER * taken).argmin()  # It may be pressed against something.
            graph = csr_array((costs, self._heads, self._first_edges), (len(apart),) * 2)
            self._searches[key] = dijkstra(graph, indices=start, return_predecessors=True)
        return self._searches[key]

    def destinations(self, things: Arrangement) -> Array:
        """The nodes that an agent may be heading for: each thing's, and then the outskirts'."""
        centers = [box.center if box else np.zeros(3) for box in things]
        return self.node(np.vstack([centers, self.outskirts]))

    def costs(self, agent: int, things: Arrangement) -> Array:
        """The agent's cost of coming within reach of each of the `destinations`."""
        return np.asarray(
            (self.search(agent, things)[0][self.destinations(things)] - _NEAR).clip(0)
        )
