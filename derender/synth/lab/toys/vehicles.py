"""Toy vehicles."""

from __future__ import annotations

import numpy as np

from derender.synth.lab.toys.kit import ACROSS, ALONG, BLACK, Kit

_GLASS = ((150, 200, 230), (40, 50, 70), (215, 230, 240))


def _chassis(kit: Kit, length: float, height: float, axles: int) -> float:
    """A body of width 1 on wheels. Returns the height of its top."""
    rng = kit.rng
    wheel, tread, hub = rng.uniform(0.35, 0.7), rng.uniform(0.12, 0.28), kit.accent()
    tyre = BLACK if rng.random() < 0.7 else kit.accent()
    for z in np.linspace(-1, 1, axles) * (length - 1.2 * wheel) / 2:
        center = 0.42 + tread / 2, wheel / 2, z
        kit.add("cylinder", center, (wheel, tread, wheel), tyre, ACROSS, pair=True)
        kit.add("cylinder", center, (wheel / 2, 1.2 * tread, wheel / 2), hub, ACROSS, pair=True)
    kit.add("cube", (0, 0.4 * wheel + height / 2, 0), (1, height, length))
    if kit.face:
        kit.eyes((0, 0.4 * wheel + 0.7 * height, length / 2 - 0.5), 1.15)
    elif rng.random() < 0.5:
        kit.add("sphere", (0.32, 0.4 * wheel + height / 2, length / 2), 0.2, hub, pair=True)
    return 0.4 * wheel + height


def _cabin(kit: Kit, floor: float, z: float, length: float) -> None:
    height, color = kit.rng.uniform(0.3, 0.65), kit.accent()
    glass, center = _GLASS[kit.rng.integers(len(_GLASS))], (0, floor + height / 2, z)
    if kit.rng.random() < 0.25:
        kit.add("sphere", (0, floor, z), (0.95, 2 * height, 1.2 * length), glass)
        return
    kit.add("cube", center, (0.88, height, length), color)
    if kit.rng.random() < 0.7:
        kit.add("cube", center, (0.9, 0.6 * height, 0.8 * length), glass)
        kit.add("cube", center, (0.74, 0.6 * height, length + 0.02), glass)


def car(kit: Kit) -> None:
    length = kit.rng.uniform(1.5, 2.4)
    top = _chassis(kit, length, kit.rng.uniform(0.3, 0.55), 2)
    _cabin(kit, top, -length * kit.rng.uniform(0, 0.12), length * kit.rng.uniform(0.4, 0.7))


def truck(kit: Kit) -> None:
    length, load = kit.rng.uniform((2, 0.25), (2.8, 1.1))
    top = _chassis(kit, length, kit.rng.uniform(0.2, 0.4), int(kit.rng.integers(2, 4)))
    _cabin(kit, top, 0.34 * length, 0.28 * length)
    center, size = (0, top + load / 2, -0.17 * length), (1, 0.64 * length, load)
    kit.add(kit.any_of("cube", "cube", "cylinder"), center, size, kit.accent(), ALONG)


def engine(kit: Kit) -> None:
    top = _chassis(kit, 2.2, 0.25, 3)
    _cabin(kit, top + 0.4, -0.7, 0.75)
    kit.add("cube", (0, top + 0.2, -0.7), (0.88, 0.4, 0.75))
    kit.add("cylinder", (0, top + 0.33, 0.35), (0.75, 1.4, 0.75), kit.accent(), ALONG)
    kit.add("cylinder", (0, top + 0.85, 0.7), (0.28, 0.55, 0.28), kit.accent())


def aeroplane(kit: Kit) -> None:
    length, span, chord = kit.rng.uniform((2, 1.8, 0.4), (3, 3, 0.7))
    wings = kit.accent()
    kit.add("sphere", (0, 0.35, 0), (0.7, 0.7, length))
    kit.add("cube", (0, 0.35, 0.15), (span, 0.08, chord), wings)
    kit.add("cube", (0, 0.4, -0.42 * length), (0.4 * span, 0.06, 0.3), wings)
    kit.add("cube", (0, 0.65, -0.42 * length), (0.06, 0.55, 0.3), kit.accent())
    kit.add("sphere", (0, 0.62, 0.4), (0.35, 0.35, 0.6), _GLASS[0])
