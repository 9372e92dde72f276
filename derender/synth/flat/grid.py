"""Grid worlds, whose agents step from cell to cell."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import find_objects, label

from derender.geometry.rotation import Array
from derender.synth.flat.paths import route
from derender.synth.flat.sheet import Sheet


def _runs(row: Array) -> Iterator[tuple[int, int]]:
    return ((run.start, run.stop) for (run,) in find_objects(label(row)[0]))


def _fences(sheet: Sheet, free: Array, lines: tuple[Array, Array]) -> None:
    """Walls along the grid's lines, with gaps. `free` has a row for each line and each cell."""
    rng = sheet.rng
    thickness, framed = sheet.unit * rng.uniform(0.07, 0.22), rng.random() < 0.6
    for axis, view in enumerate((free.T, free)):
        across, along = lines[axis], lines[1 - axis]
        inner = rng.choice(np.arange(1, len(across) - 1), rng.integers(2), replace=False)
        for line in [*inner, *([0, len(across) - 1] * framed)]:
            closed = np.ones(len(along) - 1, bool)
            if line in inner:
                closed[rng.integers(len(closed), size=rng.integers(1, 4))] = False
            view[2 * line, 1::2] &= ~closed
            for first, last in _runs(closed):
                ends = along[first] - thickness / 2, along[last] + thickness / 2
                a, b = (np.roll((across[line], end), axis) for end in ends)
                sheet.wall(a, b, thickness)


def _blocks(sheet: Sheet, free: Array, lines: tuple[Array, Array]) -> None:
    """Walls that fill whole cells, and never touch each other."""
    rng, cells, side = sheet.rng, free[1::2, 1::2], lines[0][1] - lines[0][0]
    for _ in range(rng.integers(1, 5)):
        axis, (y, x) = rng.integers(2), rng.integers(cells.shape)
        width, height = np.roll([int(rng.integers(1, max(cells.shape[1 - axis] - 2, 2))), 1], axis)
        block = cells[y : y + height, x : x + width]
        if cells[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1].all():
            block[:] = False
            a = np.array([lines[0][x], lines[1][y]]) + np.roll((0, side / 2), axis)
            sheet.wall(a, a + np.roll((block.size * side, 0), axis), side)


def grid_world(sheet: Sheet) -> None:
    rng = sheet.rng
    side = min(sheet.unit * rng.uniform(1.3, 1.8), sheet.area.min() / 4.3)
    sheet.unit = side * rng.uniform(0.55, 0.8)
    counts = np.maximum((sheet.area - 8) // side - rng.integers(3, size=2) // 2, 4).astype(int)
    origin = (sheet.area - counts * side) / 2
    xs, ys = (origin[k] + side * np.arange(counts[k] + 1) for k in (0, 1))
    sheet.grid = xs, ys
    free = np.pad(np.ones(2 * counts[::-1] - 1, bool), 1)
    free[::2, ::2] = False
    (_fences if rng.random() < 0.6 else _blocks)(sheet, free, sheet.grid)

    cells = [2 * cell[::-1] + 1 for cell in rng.permutation(np.argwhere(free[1::2, 1::2]))]
    goals = [cells.pop() for _ in range(rng.integers(1, 5))]
    for sprite, cell in zip(sheet.sprites(len(goals), False, vary=0.1), goals, strict=True):
        sheet.thing(sprite, origin + cell * side / 2, False)
    beat = int(rng.integers(7, 20))
    sliding = int(rng.choice([1, 1, beat // 2, beat]))  # In one frame, it jumps.
    for number, sprite in enumerate(sheet.sprites(rng.choice([1, 2, 2, 3]), True)):
        way = route(free, cells.pop(), goals[number % len(goals)], False)[::2]
        if len(way) > 2 and (number or rng.random() < 0.6):  # It stops beside its goal.
            way = way[:-1]
        places = origin + way * side / 2
        agent = sheet.thing(sprite, places[0], True)
        for step, place in enumerate(places[1:], 1):
            agent.wait(step * beat)
            agent.go(np.linspace(agent.place, place, sliding + 1)[1:])
