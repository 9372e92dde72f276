"""Thin, holed and knobbly things."""

from __future__ import annotations

import numpy as np

from derender.synth.lab.toys.kit import ACROSS, ALONG, Kit


def ring(kit: Kit) -> None:
    """It lies or stands."""
    shape, thickness = (("torus", 0.3), ("hoop", 0.14))[kit.rng.integers(2)]
    kit.add(shape, (0, 0, 0), (1, thickness, 1), rotation=(90 * (kit.rng.random() < 0.3), 0, 0))


def knot(kit: Kit) -> None:
    for _ in range(kit.rng.integers(2, 5)):
        pitch, heading = kit.rng.uniform(0, 180, 2)
        kit.add("hoop", kit.rng.uniform(-0.25, 0.25, 3), (1, 0.14, 1), None, (pitch, heading, 0))


def gear(kit: Kit) -> None:
    height = kit.rng.uniform(0.12, 0.35)
    kit.add("torus", (0, 0, 0), (1, height, 1))
    for angle in np.linspace(0, 2 * np.pi, kit.rng.integers(6, 12), endpoint=False):
        way = np.array((np.sin(angle), 0, np.cos(angle)))
        kit.limb("cube", (0.42 * way, 0.62 * way), 0.14)


def mug(kit: Kit) -> None:
    height = kit.rng.uniform(0.7, 1.5)
    kit.add("tube", (0, height / 2, 0), (1, height, 1))
    kit.add("cylinder", (0, 0.05, 0), (0.9, 0.1, 0.9), kit.accent())
    if kit.rng.random() < 0.75:
        kit.add("hoop", (0, height / 2, 0.65), (0.7 * height, 0.14, 0.6), kit.accent(), ACROSS)


def teapot(kit: Kit) -> None:
    height, trim = kit.rng.uniform(0.7, 1.1), kit.accent()
    kit.add("sphere", (0, height / 2, 0), (1, height, 1))
    kit.add("sphere", (0, height, 0), 0.2, trim)
    kit.add("hoop", (0, height / 2, -0.55), (0.55, 0.1, 0.55), trim, ACROSS)
    kit.limb("cone", ((0, 0.3 * height, 0.3), (0, 0.9 * height, 0.9)), 0.3, trim)


def bottle(kit: Kit) -> None:
    height, neck = kit.rng.uniform((1.2, 0.4), (2.2, 1))
    kit.add("cylinder", (0, height / 2, 0), (1, height, 1))
    kit.add("cylinder", (0, height / 2, 0), (1.03, height / 2, 1.03), kit.accent())
    kit.add("sphere", (0, height, 0), 1)
    kit.add("cylinder", (0, height + 0.3 + neck / 2, 0), (0.4, neck, 0.4), kit.accent())


def plate(kit: Kit) -> None:
    kit.add("cylinder", (0, 0, 0), (0.9, 0.05, 0.9))
    kit.add("torus", (0, 0.03, 0), (1, 0.08, 1), kit.accent())


def open_box(kit: Kit) -> None:
    height, length, wall = kit.rng.uniform((0.35, 0.8, 0.04), (1, 1.6, 0.12))
    ends = kit.accent()
    kit.add("cube", (0, wall / 2, 0), (1, wall, length), kit.accent())
    kit.add("cube", (0.5, height / 2, 0), (wall, height, length), pair=True)
    for way in (0.5, -0.5):
        kit.add("cube", (0, height / 2, way * (length + wall)), (1 + wall, height, wall), ends)


def cage(kit: Kit) -> None:
    """The edges of a cube."""
    bar = kit.rng.uniform(0.12, 0.4)
    for way in (0.5, -0.5):
        kit.add("cube", (0.5, 0, way), (bar, 1 + bar, bar), pair=True)
        kit.add("cube", (0.5, way, 0), (bar, bar, 1), pair=True)
        for z in (0.5, -0.5):
            kit.add("cube", (0, way, z), (1, bar, bar))


def tool(kit: Kit) -> None:
    """A rod, a hammer or a dumbbell, lying down."""
    width, head = kit.rng.uniform((0.06, 0.2), (0.14, 0.4))
    kit.add(kit.any_of("cylinder", "cube"), (0, 0, 0), (width, 1, width), rotation=ALONG)
    shape, color, ends = kit.any_of("sphere", "cylinder", "cube"), kit.accent(), kit.rng.integers(3)
    for z in (0.5, -0.5)[:ends]:
        kit.add(shape, (0, 0, z), (head, 0.25, head if ends == 2 else width), color, ALONG)


def headphones(kit: Kit) -> None:
    arc = [(np.cos(angle), 0, np.sin(angle)) for angle in np.linspace(0, np.pi / 2, 4)]
    for step in range(3):
        kit.limb("cylinder", arc[step : step + 2], 0.2, pair=True)
    kit.add("sphere", (0.85, 0, -0.3), (0.5, 0.7, 0.85), kit.accent(), pair=True)


def plant(kit: Kit) -> None:
    kit.add(kit.any_of("cylinder", "bowl", "cube"), (0, 0.25, 0), (0.7, 0.5, 0.7), kit.accent())
    kit.add("cylinder", (0, 0.7, 0), (0.14, 0.7, 0.14), kit.accent())
    shape = kit.any_of("sphere", "cone")
    for _ in range(kit.rng.integers(1, 5)):
        kit.add(shape, kit.rng.normal((0, 1.2, 0), 0.13), kit.rng.uniform(0.6, 1))


def cluster(kit: Kit) -> None:
    """Limbs at any angles about a core, for the shapes that have no name."""
    kit.add(kit.any_of("sphere", "cube", "cylinder"), (0, 0, 0), kit.rng.uniform(0.5, 1, 3))
    for _ in range(kit.rng.integers(2, 7)):
        shape = kit.any_of("sphere", "cube", "cylinder", "cone")
        ends = np.zeros(3), kit.rng.uniform(-0.7, 0.7, 3)
        kit.limb(shape, ends, kit.rng.uniform(0.15, 0.5), kit.accent())
