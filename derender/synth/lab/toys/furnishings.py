"""Furniture, one unit wide. Each returns the height of its highest surface to stand things on."""

from __future__ import annotations

import numpy as np

from derender.synth.lab.toys.kit import Kit


def _top_on_legs(kit: Kit, height: float, depth: float) -> None:
    leg, thickness = kit.rng.uniform((0.04, 0.03), (0.12, 0.1))
    shape, color = kit.any_of("cube", "cylinder"), kit.accent()
    kit.add("cube", (0, height - thickness / 2, 0), (1, thickness, depth))
    for z in np.array((0.5, -0.5)) * (depth - 1.5 * leg):
        x = 0.5 - 0.75 * leg
        kit.limb(shape, ((x, 0, z), (x, height - thickness, z)), leg, color, pair=True)


def table(kit: Kit) -> float:
    height, depth = kit.rng.uniform((0.3, 0.45), (0.75, 1))
    if kit.rng.random() < 0.75:
        _top_on_legs(kit, height, depth)
        return height
    stand = kit.accent()
    kit.add("cylinder", (0, height - 0.025, 0), (1, 0.05, 1))
    kit.add("cylinder", (0, height / 2 - 0.02, 0), (0.12, height - 0.04, 0.12), stand)
    kit.add("cylinder", (0, 0.02, 0), (0.5, 0.04, 0.5), stand)
    return height


def chair(kit: Kit) -> float:
    seat, back, rail = kit.rng.uniform((0.55, 0.6, 0.25), (0.95, 1.1, 1))
    _top_on_legs(kit, seat, 0.95)
    kit.add("cube", (0.45, seat + back / 2, -0.43), (0.08, back, 0.08), pair=True)
    kit.add(
        "cube", (0, seat + back * (1 - rail / 2), -0.43), (0.9, back * rail, 0.06), kit.accent()
    )
    return seat


def shelves(kit: Kit) -> float:
    height, depth, board = kit.rng.uniform((0.5, 0.3, 0.03), (1.2, 0.5, 0.06))
    kit.add("cube", (0.5, height / 2, 0), (board, height, depth), pair=True)
    color = kit.accent()
    for y in np.linspace(0.08, height - board / 2, kit.rng.integers(2, 5)):
        kit.add("cube", (0, y, 0), (1 - board, board, depth), color)
    if kit.rng.random() < 0.5:
        kit.add("cube", (0, height / 2, -depth / 2), (1, height, 0.02), kit.accent())
    return height
