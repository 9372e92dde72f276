"""What happens in animations that are seen from above."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

from derender.geometry.flat import turned
from derender.geometry.rotation import Array
from derender.state.labels import AGENT
from derender.synth.flat.paths import facing, folded, paced, route, wander
from derender.synth.flat.pen import oval, rectangle
from derender.synth.flat.sheet import Actor, Sheet
from derender.synth.textures import any_color

_DOOR_FRAMES = 24


def _speed(sheet: Sheet) -> float:
    return float(sheet.area.max() * sheet.rng.uniform(0.004, 0.011))


def _scatter(
    sheet: Sheet, count: int, agents: bool, shape: str | None = None, vary: float | None = None
) -> list[Actor]:
    rng, sprites = sheet.rng, sheet.sprites(count, agents, shape, vary)
    turns = rng.uniform(0, 360, count) * (not agents and rng.random() < 0.3)
    return [
        sheet.thing(s, sheet.any_place(), agents, t) for s, t in zip(sprites, turns, strict=True)
    ]


def _face_forward(sheet: Sheet, odds: float) -> None:
    if sheet.rng.random() < odds:
        for actor in (actor for actor in sheet.actors if actor.label == AGENT):
            actor.track[:, 2] = facing(actor.track[:, :2])


def _screen(sheet: Sheet, odds: float) -> None:
    """It lies over a place that something passes."""
    rng, movers = sheet.rng, [actor for actor in sheet.actors if actor.label <= AGENT]
    track = max((actor.track for actor in movers), key=lambda track: np.ptp(track[:, :2], 0).sum())
    if rng.random() < odds:
        width, height = sheet.unit * rng.uniform(1.4, 3.5, 2)
        sheet.screen(track[int(len(track) * rng.uniform(0.3, 0.7)), :2], (width, height))


def _walk(sheet: Sheet, actor: Actor, target: Array, stop: float, ignored: Actor | None) -> None:
    """Round whatever stands still, until it is `stop` from the target."""
    step = sheet.unit / 4
    solid = [other for other in sheet.actors if other.label != AGENT and other is not ignored]
    clear = sheet.clearance(solid, step)
    free = clear >= min(max(actor.sprite.size) / 2 + step, clear.max())
    way = (route(free, actor.place / step - 0.5, target / step - 0.5, True) + 0.5) * step
    way = np.vstack([actor.place, gaussian_filter1d(way, 1.5, axis=0, mode="nearest")[1:]])
    places = paced(way, _speed(sheet), bool(sheet.rng.integers(2)))
    actor.go(places[np.minimum.accumulate(np.hypot(*(places - target).T)) >= stop])


def _enclosure(sheet: Sheet) -> Array:
    """Four walls with a gap, which may have a door. Returns its middle."""
    rng, unit = sheet.rng, sheet.unit
    size = np.minimum(
        np.maximum(sheet.area * rng.uniform(0.3, 0.55, 2), 4 * unit), sheet.area - unit
    )
    middle = rng.uniform(size / 2 + unit / 4, sheet.area - size / 2 - unit / 4)
    corners = rectangle(-0.5, -0.5, 0.5, 0.5) * size + middle
    sides = [(corners[k], corners[(k + 1) % 4]) for k in range(4)]
    sides.sort(key=lambda ends: float(np.hypot(*(sum(ends) / 2 - sheet.area / 2))))
    thickness = max(unit * rng.choice([0.06, 0.12, 0.2, 0.35]), 2)
    for a, b in sides[1:]:
        cap = np.sign(b - a) * thickness / 2
        sheet.wall(a - cap, b + cap, thickness)
    a, b = sides[0]
    along, length = np.sign(b - a), float(np.abs(b - a).sum())
    gap = min(unit * rng.uniform(2.3, 3), 0.8 * length)
    hinge = a + along * (length - gap) * rng.uniform(0.3, 0.7)
    sheet.wall(a, hinge, thickness)
    sheet.wall(hinge + along * gap, b, thickness)
    if rng.random() < 0.7:
        door = sheet.wall(hinge, hinge + along * gap, thickness)
        opened, shut = np.linspace(0, 1, _DOOR_FRAMES), door.place
        door.wait(int(rng.integers(3, 12)))
        if rng.random() < 0.65:
            angles = -opened * rng.uniform(80, 125)
            places = np.array([hinge + turned(angle) @ (shut - hinge) for angle in angles])
            door.go(places, door.track[0, 2] + angles)
        else:
            door.go(shut - opened[:, None] * along * gap * 0.95)
    return middle


def house(sheet: Sheet) -> None:
    """After Heider and Simmel: agents go in and out of an enclosure, and up to each other."""
    rng, middle = sheet.rng, _enclosure(sheet)
    _scatter(sheet, rng.choice(3, p=(0.6, 0.25, 0.15)), False)
    agents = _scatter(
        sheet, int(rng.integers(2, 4)), True, "triangle" if rng.random() < 0.3 else None, 0.3
    )
    for number, agent in enumerate(agents):
        agent.wait(_DOOR_FRAMES + int(rng.integers(5, 25)))
        target = agents[number - 1].place if number else middle
        _walk(sheet, agent, target, sheet.unit * (number > 0), None)
        agent.wait(len(agent.track) + int(rng.integers(15)))
        _walk(sheet, agent, sheet.any_place(), 0, None)
    _face_forward(sheet, 0.7)


def fetch(sheet: Sheet) -> None:
    """Agents go round walls to objects, and may push them on."""
    rng, unit = sheet.rng, sheet.unit
    thickness, askew = unit * rng.choice([0.08, 0.2, 0.5, 0.9]), rng.random() < 0.3
    for _ in range(rng.integers(5)):
        axis = turned(rng.uniform(0, 180))[0] if askew else np.eye(2)[rng.integers(2)]
        middle, reach = sheet.any_place(), axis * sheet.area.min() * rng.uniform(0.12, 0.3)
        sheet.wall(middle - reach, middle + reach, thickness)
    goals = _scatter(sheet, int(rng.integers(1, 6)), False)
    for agent, goal in zip(_scatter(sheet, rng.choice([1, 1, 2]), True), goals * 2, strict=False):
        agent.wait(int(rng.integers(3, 25)))
        _walk(sheet, agent, goal.place, agent.radius + goal.radius, goal)
        others = [actor for actor in sheet.actors if actor not in (agent, goal)]
        shift = goal.place - agent.place
        x, y = ((goal.place + shift) / (step := unit / 4)).astype(int)
        clear = sheet.clearance(others, step)
        room = 0 <= x < clear.shape[1] and 0 <= y < clear.shape[0] and clear[y, x] > unit
        if room and len(goal.track) == 1 and np.hypot(*shift) < 1.5 * unit and rng.random() < 0.6:
            goal.wait(len(agent.track))
            for actor in (agent, goal):
                actor.go(actor.place + np.linspace(0, shift, 20))
    _face_forward(sheet, 0.35)
    _screen(sheet, 0.2)


def landmarks(sheet: Sheet) -> None:
    """As `fetch`, over large squares and discs on the floor that are as bright as the things."""
    rng, half = sheet.rng, sheet.unit * sheet.rng.uniform(0.9, 1.8)
    corners = rectangle(half, half, *(sheet.area - half))
    for x, y in corners if rng.random() < 0.5 else rng.uniform(half, sheet.area - half, (3, 2)):
        square = rectangle(x - half, y - half, x + half, y + half)
        sheet.marks.append((square if rng.random() < 0.8 else oval(x, y, half), any_color(rng)))
    sheet.behind = tuple(color for _, color in sheet.marks)
    fetch(sheet)


def chase(sheet: Sheet) -> None:
    """One agent follows another, among some that wander."""
    rng, speed, margin = sheet.rng, _speed(sheet), 0.7 * sheet.unit
    wolf, *others = _scatter(sheet, rng.choice([2, 2, 3, 4, 4, 5, 7]), True)
    for actor in others:
        path = wander(rng, actor.place, speed, sheet.frames, 0.25)
        actor.go(folded(path, margin, sheet.area - margin))
    for prey in others[0].track[:, :2]:
        distance = np.hypot(*(offset := prey - wolf.place))
        stride = np.clip(distance - sheet.unit, 0, 0.85 * speed)
        wolf.go((wolf.place + offset * stride / max(distance, 1))[None])
    _face_forward(sheet, 0.5)
    _screen(sheet, 0.3)


def swarm(sheet: Sheet) -> None:
    """As `chase`, with things that are only a few pixels wide."""
    sheet.unit = max(sheet.unit * sheet.rng.uniform(0.2, 0.45), 5)
    chase(sheet)


def carry(sheet: Sheet) -> None:
    """Agents take objects along, which touch or overlap them. Some hold them from the start."""
    rng = sheet.rng
    for agent in _scatter(sheet, int(rng.integers(1, 3)), True, None, 0.3):
        (sprite,) = sheet.sprites(1, False, None, 0.5)
        offset = turned(rng.uniform(0, 360))[0] * (
            agent.radius + rng.uniform(0.3, 1) * sprite.size[0] / 2
        )
        is_held = rng.random() < 0.6
        load = sheet.thing(sprite, agent.place + offset if is_held else sheet.any_place(), False)
        agent.go(paced([agent.place, load.place - offset], _speed(sheet)))
        load.wait(len(agent.track))
        path = wander(rng, agent.place, _speed(sheet), sheet.frames, 0.1)
        agent.go(path := folded(path, sheet.unit, sheet.area - sheet.unit))
        load.go(path + offset)


def drift(sheet: Sheet) -> None:
    """Objects glide and spin, cross each other, and bounce off the border or leave."""
    rng, margin = sheet.rng, sheet.unit / 2
    bounded, spin = rng.random() < 0.75, rng.uniform(1, 6) * rng.integers(2)
    for number, actor in enumerate(_scatter(sheet, int(rng.integers(2, 9)), False)):
        if number == 0 or rng.random() < 0.8:
            path = wander(
                rng, actor.place, _speed(sheet) * (1 if bounded else 0.4), sheet.frames, 0
            )
            turns = actor.track[0, 2] + np.arange(sheet.frames) * rng.normal(0, spin)
            actor.go(folded(path, margin, sheet.area - margin) if bounded else path, turns)
    _screen(sheet, 0.4)


def launch(sheet: Sheet) -> None:
    """After Michotte: each object stops where it hits the next. Also seen from the side."""
    rng, side = sheet.rng, sheet.ground is not None
    shape = str(rng.choice(["disc", "square"])) if rng.random() < 0.8 else None
    sprites = sheet.sprites(rng.choice([2, 2, 3]), False, shape, 0.15)
    askew = rng.uniform(-30, 30) * (not side and shape == "disc" and rng.random() < 0.5)
    along = turned(askew + 180 * rng.integers(2))[:, 0]
    middle = sheet.area * (0.5, rng.uniform(0.35, 0.65))
    stops = np.linspace(-0.4, 0.4, len(sprites) + 1) * sheet.area[0]
    speed, clock = 1.3 * _speed(sheet), int(rng.integers(5, 20))
    for number, sprite in enumerate(sprites):
        if sheet.ground is not None:
            middle[1] = sheet.ground - sprite.size[1] / 2
        actor = sheet.thing(sprite, middle + along * stops[number], False)
        gap = actor.radius + sum(after.size[0] / 2 for after in sprites[number + 1 :][:1])
        places = paced(
            [actor.place, middle + along * max(stops[number + 1] - gap, stops[number])], speed
        )
        rolled = np.degrees((places[:, 0] - actor.place[0]) / actor.radius)
        actor.wait(clock)
        actor.go(places, rolled * (side and sprite.solid == "sphere"))
        clock = len(actor.track) + int(rng.choice([0, 0, 0, 10]))
    if not side:
        _screen(sheet, 0.25)
