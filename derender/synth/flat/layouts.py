"""Flat scenes in which it is hard to say what is a wall: tiles, counters, gates and jars."""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np

from derender.geometry.rotation import Array
from derender.state.labels import OBSTACLE
from derender.synth.flat import above, mechanics
from derender.synth.flat.paths import paced, route
from derender.synth.flat.pen import Pen, rectangle
from derender.synth.flat.sheet import Actor, Sheet
from derender.synth.flat.sprites import bar_sprite
from derender.synth.flat.style import BLACK, grey, mix
from derender.synth.textures import any_color


def _square(middle: Array, side: float) -> Array:
    return rectangle(*middle - side / 2, *middle + side / 2)


def _frame(sheet: Sheet, corners: Array, thickness: float, sides: range = range(4)) -> None:
    """Walls along a rectangle's top, right, bottom and left, which overlap at its corners."""
    for side in sides:
        a, b = corners[side], corners[(side + 1) % 4]
        cap = np.sign(b - a) * thickness / 2
        sheet.wall(a - cap, b + cap, thickness)


def gated_arena(sheet: Sheet) -> None:
    """Billiards, perhaps with a door of another colour beside the gate, and buttons."""
    rng = sheet.rng
    if rng.random() < 0.6:  # Most are drawn in black on white.
        sheet.style = replace(sheet.style, paper=grey(rng.uniform(235, 255)), ink=BLACK)
        sheet.wall_color = BLACK
    mechanics.billiards(sheet)
    for gate, _ in sheet.marks[: rng.integers(2)]:
        size, middle = np.ptp(gate, axis=0), gate.mean(axis=0)
        across = np.eye(2)[size.argmin()]
        place = middle + across * np.sign(sheet.area / 2 - middle) * size.min()
        place += (1 - across) * size.max() * rng.choice((-1, 0, 1))
        sheet.add(OBSTACLE, bar_sprite(tuple(size), sheet.style.paint(rng), None, 0), place)
        button = bar_sprite((size.min() * rng.uniform(1, 1.5),) * 2, any_color(rng), None, 0)
        for way in (-1, 1)[: rng.integers(3)]:
            sheet.thing(button, middle + (1 - across) * size.max() * way, False)


def rooms(sheet: Sheet) -> None:
    """Thin walls round the action and across it, with landmark squares in the corners."""
    rng, thickness = sheet.rng, max(sheet.unit * sheet.rng.uniform(0.05, 0.4), 2)
    half = np.minimum(sheet.area, sheet.area.min() * rng.uniform(1, 1.5)) * rng.uniform(0.33, 0.48)
    middle, side = sheet.area / 2, half.min() * rng.uniform(0.3, 0.55)
    _frame(sheet, rectangle(*middle - half, *middle + half), thickness)
    for axis in np.eye(2)[: rng.integers(3)]:
        ends = middle + np.outer((rng.choice((-1, 1)), rng.uniform(-0.3, 0.3)), axis * half)
        sheet.wall(ends[0], ends[1], thickness)
    for corner in rectangle(-1, -1, 1, 1)[: rng.choice((0, 4, 4))]:
        sheet.marks.append((_square(middle + corner * (half - side / 2), side), any_color(rng)))
    sheet.behind = tuple(color for _, color in sheet.marks)
    sheet.unit = min(sheet.unit, half.min() / 3)
    discs = [
        sheet.thing(sprite, middle + rng.uniform(-1, 1, 2) * (half - sheet.unit), True)
        for sprite in sheet.sprites(int(rng.integers(2, 7)), True)
    ]
    mechanics.simulate(sheet, discs, rng.normal(0, 0.004 * sheet.area.max(), (len(discs), 2)), 0, 1)


def _cells(sheet: Sheet, counts: Array, margin: float) -> tuple[Array, float]:
    """Lay out a grid. Returns the middles (rows, columns, 2) of its cells, and their side."""
    side = float((sheet.area * (1 - margin) / counts).min())
    sheet.unit = side * sheet.rng.uniform(0.55, 0.95)
    steps = np.indices(counts[::-1].tolist())[::-1].transpose(1, 2, 0) + 0.5
    return sheet.area / 2 + (steps - counts / 2) * side, side


def _walk_cells(sheet: Sheet, middles: Array, free: Array) -> list[Actor]:
    rng, cells, agents = sheet.rng, np.argwhere(free)[:, ::-1], []
    beat = int(rng.integers(4, 14))
    sliding = int(rng.choice([1, beat]))
    for sprite in sheet.sprites(int(rng.integers(1, 3)), True):
        stops = itertools.pairwise(rng.permutation(cells)[:3])
        x, y = np.vstack([route(free, a, b, False) for a, b in stops]).T
        agents.append(agent := sheet.thing(sprite, middles[y[0], x[0]], True))
        for step, place in enumerate(middles[y, x][1:], 1):
            agent.wait(step * beat)
            agent.go(np.linspace(agent.place, place, sliding + 1)[1:])
    return agents


def counters(sheet: Sheet) -> None:
    """A room whose walls are a ring of tiles, on which objects lie and are put down."""
    rng, rows = sheet.rng, int(sheet.rng.integers(5, 10))
    counts = np.array([round(rows * sheet.area[0] / sheet.area[1]), rows])
    middles, side = _cells(sheet, counts, 0)
    free = np.pad(np.ones(counts[::-1] - 2, bool), 1)
    free[: rng.integers(rows - 2), counts[0] // 2] = False
    color = mix(sheet.style.paint(rng), sheet.style.paper, rng.uniform(0, 0.5))
    tile = bar_sprite((side - rng.choice((0, 1, 2)),) * 2, color, None, 0)
    for middle in middles[~free]:
        sheet.marks.append((_square(middle, side), mix(color, sheet.style.ink, 0.4)))
        sheet.add(OBSTACLE, tile, middle)
    if rng.random() < 0.5:
        sheet.grid = middles[0, 1:, 0] - side / 2, middles[1:, 0, 1] - side / 2
        sheet.unit = side * rng.uniform(0.45, 0.8)
    agent = _walk_cells(sheet, middles, free)[0]
    for sprite in sheet.sprites(int(rng.integers(5)), False, vary=0.1):
        item = sheet.thing(sprite, rng.choice(middles[~free]), False)
        if rng.random() < 0.4:
            start, stop = np.sort(rng.integers(len(agent.track), size=2))
            item.wait(start)
            item.go(np.vstack([agent.track[start:stop, :2], rng.choice(middles[~free])]))


def tiled_floor(sheet: Sheet) -> None:
    """Tiles in a few bold colours, which are walked over. Some cells may hold a block."""
    rng, style = sheet.rng, sheet.style
    middles, side = _cells(sheet, rng.integers((5, 3), (11, 8)), rng.uniform(0, 0.25))
    colors = [style.tint(rng), *(style.paint(rng) for _ in range(3))]
    size, odds = side * rng.choice((1, 0.97, 0.93)), np.array([6, rng.uniform(1, 3), 0.4, 0.4])
    for middle in middles.reshape(-1, 2):
        sheet.marks.append((_square(middle, size), colors[rng.choice(4, p=odds / odds.sum())]))
    free = rng.random(middles.shape[:2]) > 0.15 * (rng.random() < 0.3)
    for middle in middles[~free]:
        sheet.add(OBSTACLE, bar_sprite((size, size), style.ink, None, 0), middle)
    _walk_cells(sheet, middles, free)


def fenced_blocks(sheet: Sheet) -> None:
    """A ruled grid with a few fences, and blocks that are smaller than their cells."""
    rng = sheet.rng
    middles, side = _cells(sheet, rng.integers((5, 4), (9, 7)), 0.03)
    xs, ys = (
        np.append(each - side / 2, each[-1] + side / 2)
        for each in (middles[0, :, 0], middles[:, 0, 1])
    )
    sheet.grid, thickness = (xs, ys), side * rng.uniform(0.07, 0.14)
    _frame(sheet, rectangle(xs[0], ys[0], xs[-1], ys[-1]), thickness, range(rng.choice((0, 3, 4))))
    free = rng.random(middles.shape[:2]) > 0.08
    block = bar_sprite((side * rng.uniform(0.7, 0.9),) * 2, sheet.style.ink, None, 0)
    for middle in middles[~free]:
        sheet.add(OBSTACLE, block, middle)
    paths = np.vstack([agent.track[:, :2] for agent in _walk_cells(sheet, middles, free)])
    for _ in range(6):
        start, axis = np.array([rng.choice(xs[1:-1]), rng.choice(ys[1:-1])]), rng.integers(2)
        ends = np.linspace(start, start + np.eye(2)[axis] * side * rng.integers(1, 4), 9)
        if np.abs(paths[:, None] - ends[1:-1]).max(axis=2).min() > 0.6 * side:
            sheet.wall(ends[0], ends[-1], thickness)


def _jar(sheet: Sheet, floor: float) -> None:
    rng = sheet.rng
    x, (half, tall) = sheet.area[0] * rng.uniform(0.2, 0.8), sheet.unit * rng.uniform(0.8, 2, 2)
    flare, first = rng.choice((1, 1.25)), len(sheet.actors)
    corners = np.array([(-flare, -1.5), (-1, 0), (1, 0), (flare, -1.5)]) * (half, tall) + (x, floor)
    for a, b in itertools.pairwise(corners):
        sheet.wall(a, b, sheet.unit * 0.15 * (flare > 1))
    color, thinning = sheet.style.paint(rng), rng.choice((1, 0.5))
    color = mix(color, sheet.style.paper, rng.uniform(0, 0.5))
    for wall in sheet.actors[first:]:
        size = np.array(wall.sprite.size)
        size[size.argmin()] *= thinning
        wall.sprite = bar_sprite(tuple(size), color, None, 0)
    if rng.random() < 0.4:
        sheet.marks.append((corners, sheet.style.tint(rng)))


def puzzle(sheet: Sheet) -> None:
    """Falling balls among bars, with hairline walls at the picture's edge, a jar or a wedge."""
    rng, (width, height) = sheet.rng, sheet.area
    sheet.ground, thickness = height, rng.uniform(2, 5) * (rng.random() < 0.6)
    if thickness:
        corners = rectangle(0, 0, width - thickness, height - thickness) + thickness / 2
        _frame(sheet, corners, thickness, range(rng.choice((0, 1, 1)), 4))
    if rng.random() < 0.7:
        _jar(sheet, height - thickness - 1)
    slope, run = None, width * rng.uniform(0.2, 0.4)
    if rng.random() < 0.3:  # Balls roll on a thin bar, which is then drawn as a wedge.
        slope = sheet.wall((0, height - run * rng.uniform(0.4, 0.9)), (run, height), 0)
    mechanics.bars(sheet)
    if slope:
        rise, pen = 2 * (height - slope.place[1]), Pen(run, sheet.style.ink, 0)
        pen.fill([(-1, -rise / run), (1, rise / run), (-1, rise / run)], slope.sprite.color)
        slope.sprite = replace(pen.sprite(slope.sprite.color), size=(run, rise))
        slope.track[:, 2] = 0


def free_fall(sheet: Sheet) -> None:
    """Balls fall or are thrown, with no ground in view, and may pass behind a large screen."""
    rng, times = sheet.rng, np.arange(sheet.frames)[:, None]
    sheet.ground, pull = sheet.area[1], 2 * sheet.area[1] / rng.uniform(25, 110) ** 2
    for sprite in sheet.sprites(int(rng.integers(1, 3)), False, "disc"):
        ball = sheet.thing(sprite, sheet.area * rng.uniform((0.3, 0.05), (0.7, 0.2)), False)
        speed = rng.normal(0, 0.2, 2) * np.sqrt(pull * sheet.area[1])
        ball.go(ball.place + speed * times + np.array([0, pull / 2]) * times**2)
    if rng.random() < 0.7:
        sheet.screen(sheet.area / 2, tuple(sheet.area * rng.uniform(0.25, 0.55, 2)))


def behind_bar(sheet: Sheet) -> None:
    """Objects drift behind a bar that may span the picture."""
    above.drift(sheet)
    size = sheet.area * sheet.rng.choice((1, 1, 0.7))
    size[sheet.rng.choice((0, 0, 1))] = sheet.unit * sheet.rng.uniform(1.2, 3)
    sheet.screen(sheet.area / 2, tuple(size))


def keyframed_bounce(sheet: Sheet) -> None:
    """A ball bounces in a landscape, along eased arcs that are not parabolas."""
    rng, sheet.is_painted = sheet.rng, True
    sheet.ground, power = sheet.area[1] * rng.uniform(0.7, 0.9), rng.uniform(1.7, 5)
    (sprite,), *others = (sheet.sprites(1, n > 0, "disc") for n in range(rng.integers(1, 3)))
    rest, height = sheet.ground - sprite.size[1] / 2, sheet.ground * rng.uniform(0.3, 0.8)
    arcs = [height * (1 - np.linspace(0, 1, rng.integers(15, 40)) ** power)]
    while (height := height * rng.uniform(0.3, 0.6)) > 0.1 * sheet.unit:
        arcs.append(height * (1 - np.abs(np.linspace(-1, 1, rng.integers(12, 40))) ** power))
    rows = rest - np.concatenate(arcs)
    first, last = rng.uniform(0.2, 0.8, 2)
    places = np.column_stack([np.linspace(first, last, len(rows)), rows])
    sheet.thing(sprite, (places := places * (sheet.area[0], 1))[0], False).go(places)
    for (other,) in others:
        foot = sheet.ground - sheet.unit * rng.uniform(0, 0.6)
        sheet.thing(other, (sheet.area[0] * rng.random(), foot - other.size[1] / 2), True)


def dodge(sheet: Sheet) -> None:
    """Things stand in a row. One travels along it, and another steps out of its way."""
    rng, row = sheet.rng, sheet.area[1] * sheet.rng.uniform(0.35, 0.7)
    columns = np.array([0.15, 0.5, 0.85])[:: rng.choice((-1, 1))] * sheet.area[0]
    mover, dodger, last = (
        sheet.thing(sprite, (x, row), True)
        for sprite, x in zip(sheet.sprites(3, True, "disc"), columns, strict=True)
    )
    end = last.place + np.sign(mover.place - last.place) * sheet.unit
    mover.go(paced([mover.place, end], sheet.area[0] * rng.uniform(0.005, 0.01)))
    dodger.wait(len(mover.track) // 5)
    aside = np.array([0, sheet.unit * rng.uniform(1.2, 2.5) * rng.choice((-1, 1))])
    dodger.go(paced([dodger.place, dodger.place + aside], sheet.unit / 8, bool(rng.integers(2))))
