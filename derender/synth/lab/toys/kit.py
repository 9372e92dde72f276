"""Putting parts together."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from derender.geometry import Box
from derender.geometry.rotation import Array, as_tuple
from derender.synth.looks import dull_color
from derender.synth.meshes import hull_points
from derender.synth.scene import Color, Part, Triple
from derender.synth.textures import any_color

BLACK, WHITE = (22, 22, 24), (245, 245, 245)
ACROSS, ALONG = (0, 0, 90), (90, 0, 0)  # Rotations that lay a part's y axis along x, and along z.


class Kit:
    """Parts in the making. One that is given no colour takes `main`."""

    def __init__(self, rng: Generator, main: Color, face: bool = False) -> None:
        """With `face`, it gets an agent's large eyes."""
        self.rng, self.main, self.face = rng, main, face
        self._uniform = not face and rng.random() < 0.2
        self._parts: list[Part] = []
        self.has_eyes = False

    def accent(self) -> Color:
        choice = self.rng.random()
        if choice < 0.25:
            return self.main
        return dull_color(self.rng) if choice < 0.45 else any_color(self.rng)

    def any_of(self, *shapes: str) -> str:
        return shapes[self.rng.integers(len(shapes))]

    def add(
        self,
        shape: str,
        center: ArrayLike,
        size: ArrayLike,
        color: Color | None = None,
        rotation: Triple = (0, 0, 0),
        pair: bool = False,
    ) -> None:
        """A `pair` is mirrored in x."""
        color = self.main if self._uniform or color is None else color
        part = Part(shape, as_tuple(center), as_tuple(np.full(3, size)), color, rotation)
        (x, y, z), (pitch, heading, roll) = part.center, rotation
        mirrored = replace(part, center=(-x, y, z), rotation=(pitch, -heading, -roll))
        self._parts += [part, mirrored] if pair else [part]

    def limb(
        self,
        shape: str,
        ends: ArrayLike,
        width: float,
        color: Color | None = None,
        pair: bool = False,
    ) -> None:
        """A part whose y axis runs from one point to another."""
        start, end = np.asarray(ends, float)
        x, y, z = end - start
        rotation = math.degrees(math.atan2(math.hypot(x, z), y)), math.degrees(math.atan2(x, z)), 0
        length = math.hypot(x, y, z) + width * (shape == "sphere")
        self.add(shape, (start + end) / 2, (width, length, width), color, rotation, pair)

    def eyes(self, head: ArrayLike, width: float) -> None:
        """On the front of a head of this width."""
        center = head + width * np.array((0.2, 0.14, 0.43))
        self.has_eyes = True
        if self.face:
            self.add("sphere", center, 0.36 * width, WHITE, pair=True)
            center[2] += 0.12 * width
        self.add("sphere", center, (0.2 if self.face else 0.13) * width, BLACK, pair=True)

    def assembled(self) -> tuple[Array, tuple[Part, ...]]:
        """The size of the tight box, and the parts in its unit cube."""
        boxes = [Box(np.array(p.center), np.array(p.size), p.axes) for p in self._parts]
        pairs = list(zip(self._parts, boxes, strict=True))
        points = np.concatenate([box.place(hull_points(part.shape)) for part, box in pairs])
        whole = Box.between(points.min(axis=0), points.max(axis=0))
        return whole.size, tuple(
            replace(
                part,
                center=as_tuple((box.center - whole.center) / whole.size),
                size=as_tuple(box.size / part.spans(whole.size)),
            )
            for part, box in pairs
        )
