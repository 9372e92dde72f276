"""How a flat animation is inked."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from derender.scene import Color
from derender.state.labels import to_lab
from derender.synth.scene import as_color
from derender.synth.textures import any_color

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
_LEAST_CONTRAST = 28  # In CIELAB.
_PRIMARIES = (
    (255, 0, 0), (0, 170, 0), (0, 0, 255), (255, 200, 0), (0, 170, 255), (255, 130, 0),
    (160, 40, 200), (255, 100, 180), (140, 80, 30), (128, 128, 128), BLACK, WHITE,
)  # fmt: skip


def grey(level: float) -> Color:
    return as_color(np.full(3, level))


def mix(a: Color, b: Color, share: float) -> Color:
    return as_color(np.multiply(a, 1 - share) + np.multiply(b, share))


@dataclass(frozen=True)
class Style:
    paper: Color
    ink: Color
    mono: bool  # Black, white and greys only.
    stroke: float = 0.0  # The width of outlines, as a share of a thing's; 0 draws none.
    shading: float = 0.0  # How much things darken towards the rim, as balls do.
    shadow: float = 0.0  # The darkness of drop shadows.

    def paint(self, rng: Generator, *behind: Color) -> Color:
        """A colour that shows against the paper, and against those `behind`."""
        for _ in range(30):
            if self.mono:
                color = self.ink if rng.random() < 0.65 else grey(rng.uniform(0, 255))
            else:
                usual = _PRIMARIES[rng.integers(len(_PRIMARIES))]
                color = usual if rng.random() < 0.4 else any_color(rng)
            apart = np.linalg.norm(to_lab([self.paper, *behind]) - to_lab(color), axis=1)
            if apart.min() > _LEAST_CONTRAST:
                return color
        return self.ink

    def tint(self, rng: Generator) -> Color:
        """A colour for scenery, near the paper's."""
        return mix(self.paper, self.ink if self.mono else any_color(rng), rng.uniform(0.08, 0.3))


def sample_style(rng: Generator) -> Style:
    mono = bool(rng.random() < 0.25)
    papers = [WHITE, BLACK, grey(rng.uniform(90, 240))]
    if not mono:
        papers += [WHITE, mix(any_color(rng), WHITE, rng.uniform(0.4, 0.9)), any_color(rng, 0.1)]
        papers += [mix(any_color(rng), WHITE, 0.6)]
    paper = papers[rng.integers(len(papers))]
    return Style(
        paper,
        grey(rng.choice([0, 0, 40])) if to_lab(paper)[0, 0] > 42 else WHITE,
        mono,
        stroke=rng.uniform(0.025, 0.08) * (rng.random() < 0.4),
        shading=rng.uniform(0.2, 0.6) * (rng.random() < 0.2),
        shadow=rng.uniform(0.15, 0.45) * (rng.random() < 0.15),
    )
