"""A graph of the walks and jumps between places at obstacles' corners and on the straight ways."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from derender.geometry.rotation import Array
from derender.reasoning.episode import Episode
from derender.reasoning.terrain import Terrain, is_footing

GRAVITY = 9.81
JUMP_SPEED = 1.3  # Over the ground, at most.
_LONGEST_JUMP, _HIGHEST_JUMP, _HEADROOM = 1.9, 2.5, 0.1
_CLIMB = 4.0  # The impulse for each metre climbed, at which a ramp is no harder than a jump.
_BERTH, _INSET = 0.18, 0.1  # From an obstacle's side to a place beside it, and to one on it.
_FLAT_BERTH = 0.12  # From above, where a grid world's lanes are hardly wider than its agents.
_SPACING, _RUN_UP = 0.1, 0.65  # Of places to jump from; and how far from a barrier they can be.
_MOST_PLACES, _MOST_BARRIERS = 260, 60


@dataclass(frozen=True, eq=False)
class Roadmap:
    """Node 0 is the start, and the goals follow. A *barrier* is a patch that cannot be walked."""

    nodes: Array  # (n, 3)
    moves: Array  # (m, 2): from a node, to a node.
    lengths: Array  # Over the ground.
    arches: Array  # How high a jump rises above its chord; 0 for a walk.
    lifts: Array  # The upward impulse, for each kilogram.
    optional: Array  # Whether it jumps over something that it could walk under.
    jumped: Array  # (m, barriers)
    turns: Array  # (m, barriers): summed along a path, these tell on which side it passes each.


def launch_velocity(start: Array, end: Array, arch: Array) -> Array:
    """The velocity (..., 3) of a jump from `start` that lands at `end`, `arch` above the chord."""
    seconds = np.sqrt(8 * arch / GRAVITY)[..., None]
    return (end - start) / seconds + np.array([0, GRAVITY / 2, 0]) * seconds


def _corner_places(episode: Episode) -> Array:
    """Beside each box's corners; and at the ends and middle of each side of one to stand on."""
    places = [np.zeros((0, 2))]
    berth = _FLAT_BERTH if episode.world == "above" else _BERTH
    for box in episode.in_the_way:
        middle, sides, degrees = cv2.minAreaRect(box.corners[:, ::2].astype(np.float32))
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        offsets = [(berth, berth)]
        offsets += [(_BERTH, -_INSET), (-_INSET, _BERTH)] * is_footing(box, episode)
        offsets += [(_BERTH, -np.inf), (-np.inf, _BERTH)] * (len(offsets) > 1)
        for offset, signs in itertools.product(offsets, itertools.product((1, -1), repeat=2)):
            local = (np.divide(sides, 2) + offset).clip(0) * signs
            places.append((middle + local @ np.array([(cos, sin), (-sin, cos)]))[None])
    return np.unique(np.concatenate(places), axis=0)


def _places(episode: Episode, terrain: Terrain) -> Array:
    """The start and the goals, then the other places where the agent can stand, nearest first."""
    ends = np.array([episode.path[0], *(goal.center for goal in episode.goals)])[:, ::2]
    steps = [int(np.linalg.norm(end - ends[0]) / _SPACING) + 2 for end in ends[1:]]
    straight = np.concatenate(
        [np.linspace(ends[0], end, n)[1:-1] for end, n in zip(ends[1:], steps, strict=True)]
    )
    near = ndimage.maximum_filter(
        terrain.barred | (terrain.clearing > terrain.standing), int(2 * _RUN_UP / terrain.cell)
    )
    corners = _corner_places(episode)
    far = terrain.origin + terrain.cell * np.array(terrain.barred.shape)
    corners = corners[((corners > terrain.origin) & (corners < far)).all(axis=1)]
    detours = np.linalg.norm(corners[:, None] - ends, axis=2)
    detours = (detours[:, :1] + detours[:, 1:] - np.linalg.norm(ends[1:] - ends[0], axis=1)).min(1)
    corners, straight = (
        own[~terrain.barred[terrain.cells(own)]]
        for own in (corners[detours.argsort()], straight[near[terrain.cells(straight)]])
    )
    straight = straight[:: 2 * len(straight) // _MOST_PLACES + 1]
    return np.concatenate([ends, np.concatenate([straight, corners])[:_MOST_PLACES]])


def _barriers(terrain: Terrain) -> tuple[Array, Array]:
    """Each cell's barrier as a bit, or 0; and a place (barriers, 2) in each, the nearest first."""
    numbers = ndimage.label(terrain.barred, np.ones((3, 3)))[0]
    places = terrain.origin + terrain.cell * np.argwhere(terrain.barred)
    order = np.linalg.norm(places, axis=1).argsort()
    found, first = np.unique(numbers[terrain.barred][order], return_index=True)
    kept = first.argsort()[:_MOST_BARRIERS]
    bits = np.full(len(found) + 1, 1 << _MOST_BARRIERS)
    bits[0], bits[found[kept]] = 0, 1 << np.arange(len(kept))
    return bits[numbers], places[order[first[kept]]]


def build_roadmap(episode: Episode, terrain: Terrain) -> Roadmap:
    nodes = terrain.on_ground(_places(episode, terrain))
    bits, barriers = _barriers(terrain)
    pairs = np.column_stack(np.triu_indices(len(nodes), 1))
    starts, spans = nodes[pairs[:, 0]], nodes[pairs[:, 1]] - nodes[pairs[:, 0]]
    lengths = np.hypot(spans[:, 0], spans[:, 2])
    # Every pair's line is sampled a cell apart, all in one array in which `first` begins each.
    counts = (lengths / terrain.cell).astype(int) + 1
    first = counts.cumsum() - counts
    along = (np.arange(counts.sum()) - first.repeat(counts) + 0.5) / counts.repeat(counts)
    line = starts.repeat(counts, 0) + along[:, None] * spans.repeat(counts, 0)
    cells = terrain.cells(line[:, ::2])
    crossed = np.bitwise_or.reduceat(bits[cells], first)
    ground, clearing = terrain.standing[cells], terrain.clearing[cells]
    roofed = np.logical_or.reduceat(clearing > ground, first)
    arches = np.maximum.reduceat((clearing - line[:, 1]) / (4 * along * (1 - along)), first)
    arches = np.maximum(arches + _HEADROOM, GRAVITY * (lengths / JUMP_SPEED) ** 2 / 8)
    summits = np.maximum.reduceat(ground, first)

    walks = np.flatnonzero(crossed == 0)
    possible = (lengths < _LONGEST_JUMP) & (arches < _HIGHEST_JUMP)
    jumps = np.flatnonzero(((crossed > 0) | roofed) & possible)
    rows = np.tile(np.concatenate([walks, jumps]), 2)
    moves = pairs[rows]
    moves[len(rows) // 2 :] = moves[len(rows) // 2 :, ::-1].copy()
    jumping = np.tile(np.arange(len(rows) // 2) >= len(walks), 2)
    origins, targets = nodes[moves[:, 0]], nodes[moves[:, 1]]
    launches = launch_velocity(origins, targets, arches[rows].clip(1e-6))[:, 1].clip(0)
    climbs = _CLIMB * (np.maximum(summits[rows], targets[:, 1]) - origins[:, 1]).clip(0)
    offsets = nodes[:, None, ::2] - barriers
    bearings = np.arctan2(offsets[..., 1], offsets[..., 0]) / (2 * np.pi)
    return Roadmap(
        nodes,
        moves,
        lengths[rows],
        arches[rows] * jumping,
        np.where(jumping, launches, climbs),
        jumping & (crossed[rows] == 0),
        (crossed[rows, None] >> np.arange(len(barriers))) & 1,
        np.rint(bearings[moves[:, 1]] - bearings[moves[:, 0]]).astype(int),
    )
