"""What happens in animations that are seen from the side."""

from __future__ import annotations

import numpy as np

from derender.geometry.rotation import Array
from derender.state.layout import FPS
from derender.synth.flat import above
from derender.synth.flat.paths import arc, paced
from derender.synth.flat.pen import Sprite
from derender.synth.flat.sheet import Actor, Sheet

_GRAVITY = 9.81 / 0.2 / FPS**2  # In agents' widths a frame squared.


def _floor(sheet: Sheet) -> float:
    assert sheet.ground is not None
    return sheet.ground


def _standing(sheet: Sheet, sprite: Sprite, x: float, level: float = 0.0) -> Array:
    return np.array([x, _floor(sheet) - level - sprite.size[1] / 2])


def _block(sheet: Sheet, x: float, width: float, height: float) -> None:
    sheet.wall((x, _floor(sheet)), (x, _floor(sheet) - height), width)


def _leap(sheet: Sheet, actor: Actor, end: Array, height: float, slowness: float) -> None:
    frames = slowness * np.sqrt(8 * height / (_GRAVITY * sheet.unit))
    actor.go(arc(actor.place, end, height, max(round(frames), 3)))


def _walk(sheet: Sheet, actor: Actor, x: float) -> None:
    speed = sheet.area[0] * sheet.rng.uniform(0.005, 0.009)
    actor.go(
        paced([actor.place, np.array([x, actor.place[1]])], speed, bool(sheet.rng.integers(2)))
    )


def _screen(sheet: Sheet, odds: float) -> None:
    """It stands on the floor, and may rise."""
    if (rng := sheet.rng).random() < odds:
        width, height = sheet.unit * rng.uniform((1.5, 1.7), 3.5)
        place = sheet.area[0] * rng.uniform(0.35, 0.65), _floor(sheet) - height / 2
        screen = sheet.screen(place, (width, height))
        if rng.random() < 0.4:
            screen.wait(int(sheet.frames * rng.uniform(0.4, 0.7)))
            screen.go(np.linspace(screen.place, screen.place - (0, height), 20))


def _mirror(sheet: Sheet) -> None:
    if sheet.rng.integers(2):
        for actor in sheet.actors:
            actor.track = actor.track * (-1, 1, -1) + (sheet.area[0], 0, 0)


def jump(sheet: Sheet) -> None:
    """After Gergely: an agent jumps to reach another thing, over a wall or over nothing."""
    rng, unit = sheet.rng, sheet.unit
    start, middle, end = sheet.area[0] * rng.uniform((0.07, 0.42, 0.84), (0.16, 0.52, 0.93))
    width, height = (
        unit * rng.uniform(0.15, 1.1),
        min(unit * rng.uniform(0.7, 2.5), _floor(sheet) / 2.5),
    )
    if rng.random() < 0.8:
        _block(sheet, middle, width, height)
    shape = "disc" if rng.random() < 0.4 else None
    (own,), (other,) = sheet.sprites(1, True, shape), sheet.sprites(1, False, shape, 0.35)
    goal = sheet.thing(other, _standing(sheet, other, end), False)
    agent = sheet.thing(own, _standing(sheet, own, start), True)
    reach = width / 2 + 1.4 * unit
    agent.wait(int(rng.integers(3, 15)))
    _walk(sheet, agent, max(middle - reach, start))
    landing = _standing(sheet, own, min(middle + reach, end - agent.radius - goal.radius))
    _leap(sheet, agent, landing, 1.4 * height + 0.3 * unit, rng.uniform(1, 1.7))
    _walk(sheet, agent, end - agent.radius - goal.radius)
    _screen(sheet, 0.15)
    _mirror(sheet)


def climb(sheet: Sheet) -> None:
    """An agent hops up steps to an object, while others may watch."""
    rng, unit, count = sheet.rng, sheet.unit, int(sheet.rng.integers(1, 4))
    width = sheet.area[0] * rng.uniform(0.35, 0.45) / count
    rise = min(unit * rng.uniform(0.6, 1.3), _floor(sheet) / (count + 3))
    xs = sheet.area[0] * 0.5 + width * (np.arange(count) + 0.5)
    for number, x in enumerate(xs, 1):
        _block(sheet, x, width * (0.8 if count > 1 else 1), rise * number)
    (prize,) = sheet.sprites(1, False)
    goal = sheet.thing(prize, _standing(sheet, prize, xs[-1] + width / 4, rise * count), False)
    own, *watchers = sheet.sprites(int(rng.integers(1, 3)), True)
    for sprite in watchers:
        watcher = sheet.thing(sprite, _standing(sheet, sprite, 0.7 * unit), True)
        for start in sorted(rng.integers(sheet.frames - 20, size=2)):
            watcher.wait(start)
            _leap(sheet, watcher, watcher.place, 0.7 * unit, 1.2)
    agent = sheet.thing(own, _standing(sheet, own, sheet.area[0] * 0.25), True)
    agent.wait(int(rng.integers(3, 15)))
    _walk(sheet, agent, sheet.area[0] * 0.5 - unit)
    for number, x in enumerate(xs, 1):
        x = max(min(x, goal.place[0] - goal.radius - agent.radius), x - 0.4 * width)
        _leap(sheet, agent, _standing(sheet, own, x, rise * number), rise, 1.3)
        agent.wait(len(agent.track) + 6)
    _mirror(sheet)


def bounce(sheet: Sheet) -> None:
    """Objects fall, bounce and come to rest."""
    rng, slowness = sheet.rng, sheet.rng.uniform(1, 1.8)
    sprites = sheet.sprites(int(rng.integers(1, 5)), False, "disc" if rng.random() < 0.5 else None)
    for sprite in sprites:
        rest = _standing(sheet, sprite, sheet.area[0] * rng.uniform(0.1, 0.9))
        height, kept = rest[1] * rng.uniform(0.5, 1.2), rng.uniform(0.35, 0.7)
        actor = sheet.thing(sprite, rest, False)
        while height > 0.05 * sheet.unit:
            _leap(sheet, actor, rest, height, slowness)
            height *= kept
        actor.track = actor.track[actor.track[:, 1].argmin() :]
        travel = (sheet.area[0] * rng.uniform(0.1, 0.9) - rest[0]) * (rng.random() < 0.7)
        actor.track[:, 0] += travel * (1 - np.linspace(1, 0, len(actor.track)) ** 2)
        if sprite.solid == "sphere":
            actor.track[:, 2] = np.degrees((actor.track[:, 0] - rest[0]) / actor.radius)
    _screen(sheet, 0.3)


def stroll(sheet: Sheet) -> None:
    """Agents walk to and fro, past objects and each other."""
    rng = sheet.rng
    places = list(rng.permutation(np.linspace(0.08, 0.92, 6)) * sheet.area[0])
    for alive in (False, True):
        for sprite in sheet.sprites(int(rng.integers(1, 4)), alive):
            actor = sheet.thing(sprite, _standing(sheet, sprite, places.pop()), alive)
            while alive and len(actor.track) < sheet.frames:
                actor.wait(len(actor.track) + int(rng.integers(3, 25)))
                _walk(sheet, actor, sheet.area[0] * rng.uniform(0.05, 0.95))
    _screen(sheet, 0.5)


def launch(sheet: Sheet) -> None:
    above.launch(sheet)
    _screen(sheet, 0.35)
