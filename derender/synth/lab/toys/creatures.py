"""Toy animals and figures."""

from __future__ import annotations

import numpy as np

from derender.synth.lab.toys.kit import ALONG, BLACK, Kit

_BEAK = (245, 140, 30)
_SKINS = ((240, 200, 170), (200, 150, 110), (120, 80, 55), (250, 210, 40))


def _head(kit: Kit, center: tuple[float, float, float], width: float) -> None:
    """With ears and a muzzle."""
    at, ears = np.array(center), kit.rng.uniform((0.25, 0.3, 0.12), (0.4, 0.8, 0.3))
    kit.add("sphere", at, width)
    ear = at + width * np.array((0.33, 0.42, 0))
    kit.add(kit.any_of("sphere", "cone"), ear, width * ears, kit.accent(), (0, 0, -20), pair=True)
    snout, muzzle = kit.rng.uniform(0.35, 0.8), at + width * np.array((0, -0.14, 0.42))
    kit.add("sphere", muzzle, width * np.array((0.45, 0.38, snout)), kit.accent())
    kit.add("sphere", muzzle + width * np.array((0, 0.04, snout / 2)), 0.14 * width, BLACK)
    kit.eyes(at, width)


def bear(kit: Kit) -> None:
    tall, head, limb, raised = kit.rng.uniform((1, 0.7, 0.28, 0.3), (1.4, 1, 0.42, 1.1))
    legs, paws = kit.rng.choice((0, 0.45)), kit.accent()  # It sits or stands.
    kit.add("sphere", (0, legs + tall / 2, 0), (1, tall, 0.9))
    kit.add("sphere", (0, legs + tall / 2, 0.2), (0.65, 0.7 * tall, 0.6), kit.accent())
    _head(kit, (0, legs + tall + 0.3 * head, 0.05), head)
    arm = (0.4, legs + 0.75 * tall, 0), (0.72, legs + raised * tall, 0.25)
    leg = (0.25, legs + 0.2, 0.1), (0.38, limb / 2, 0.1 if legs else 0.7)
    for ends in (arm, leg):
        kit.limb("sphere", ends, limb, paws, pair=True)


def quadruped(kit: Kit) -> None:
    """A dog, a horse or a giraffe."""
    length, legs, limb, head = kit.rng.uniform((1.4, 0.3, 0.18, 0.65), (2.2, 1.1, 0.38, 1))
    back, neck, paws = legs + 0.35, kit.rng.choice((0.4, 0.6, 1.3)), kit.accent()
    kit.add(kit.any_of("sphere", "sphere", "cube"), (0, back, 0), (0.9, 0.85, length))
    for z in (-0.3 * length, 0.3 * length):
        kit.limb("cylinder", ((0.26, back, z), (0.26, 0, z)), limb, paws, pair=True)
    top = 0, back + neck, 0.52 * length
    kit.limb("cylinder", ((0, back, 0.3 * length), top), 0.4, kit.accent())
    _head(kit, top, head)
    tail = (0, back, -0.45 * length), (0, back + kit.rng.uniform(-0.4, 0.6), -0.7 * length)
    kit.limb("sphere", tail, 0.16, kit.accent())


def duck(kit: Kit) -> None:
    length, head, neck = kit.rng.uniform((1.2, 0.55, 0.95), (1.6, 0.8, 1.3))
    top, feathers = (0, neck, 0.3 * length), kit.accent()
    kit.add("sphere", (0, 0.4, 0), (1, 0.8, length))
    kit.limb("cylinder", ((0, 0.5, 0.25 * length), top), 0.35, feathers)
    kit.add("sphere", top, head, feathers)
    beak = 0, neck - 0.08, 0.3 * length + 0.55 * head
    kit.add(kit.any_of("sphere", "cone"), beak, (0.35, 0.45, 0.16), _BEAK, ALONG)
    kit.add("sphere", (0.45, 0.48, -0.05), (0.22, 0.42, 0.6 * length), kit.accent(), pair=True)
    kit.limb("cone", ((0, 0.45, -0.3 * length), (0, 0.9, -0.62 * length)), 0.45)
    kit.eyes(top, head)


def figure(kit: Kit) -> None:
    """A person, a doll or a robot."""
    rng, limbs = kit.rng, kit.any_of("cylinder", "cube")
    legs, torso, head, limb, stride = rng.uniform(
        (0.5, 0.9, 0.6, 0.24, -0.3), (1.4, 1.3, 1, 0.4, 0.3)
    )
    skin = _SKINS[rng.integers(len(_SKINS))] if rng.random() < 0.7 else kit.accent()
    trousers, sleeves, top = kit.accent(), kit.accent(), legs + torso
    kit.add(limbs, (0, legs + torso / 2, 0), (0.9, torso, 0.55))
    if rng.random() < 0.25:
        kit.add("cone", (0, top / 2, 0), (1.3, top, 1.1), trousers)
    for side in (1, -1):
        leg = (0.23 * side, legs + 0.1, 0), (0.27 * side, 0, stride * side)
        kit.limb(limbs, leg, 1.1 * limb, trousers)
        hand = side * rng.uniform(0.6, 1), top - rng.uniform(-0.3, 1), rng.uniform(-0.2, 0.5)
        kit.limb(limbs, ((0.45 * side, top - 0.15, 0), hand), 0.8 * limb, sleeves)
        kit.add("sphere", hand, limb, skin)
    center = 0, top + 0.42 * head, 0
    kit.add(kit.any_of("sphere", "sphere", "cylinder", "cube"), center, 0.95 * head, skin)
    kit.eyes(center, head)
    if rng.random() < 0.7:
        hat = 0, top + 0.85 * head, -0.04
        kit.add(
            kit.any_of("sphere", "cone", "cylinder"), hat, (head, 0.5 * head, head), kit.accent()
        )
