"""Starts and checks for the two templates with slopes: AGENT's ramp, and the prism.

A prism is a trapezoid extruded in depth, which is a wedge or a hill. A ramp is a platform with a
board that leans on it. Both begin with a platform's values, and then a run and a thickness.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from derender.geometry import Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.models.description import Description
from derender.reconstruct.shapes import structures
from derender.reconstruct.shapes.structures import DEPTH, FAR_RUN, HEADING, HEIGHT, RUN, WIDTH
from derender.worlds.priors import Priors

#: Starts: the shares of the whole length that the near slope and the far one take.
RAMP_PROFILES = ((0.65, 0.0), (0.45, 0.0), (0.2, 0.0))
PRISM_PROFILES = ((0.98, 0.0), (0.5, 0.0), (0.35, 0.35))
_LEAST_PIECE = 0.08  # Of a prism's length. A shorter plateau or slope is left out.
_STEEPEST, _GENTLEST = 2.5, 0.125  # Rise over run. Beyond these, a face is a wall's or a top.
_LEAST_RAMP = 0.17  # Metres: of its run and of its platform's sides.


def profile_starts(
    blocks: Sequence[Array], profiles: Sequence[tuple[float, float]], priors: Priors
) -> Iterator[Array]:
    """A prism's values for each profile that fills a block, at each of four headings."""
    for block, quarters in itertools.product(blocks, range(4)):
        whole = structures.turned(block, quarters)
        along = matrix_from_euler(0, whole[HEADING])[::2, 0]
        for near, far in np.multiply(profiles, whole[WIDTH]):
            middle, plateau = whole[:2] + along * (near - far) / 2, whole[WIDTH] - near - far
            thickness = priors.slope_thickness.value
            yield np.array([*middle, plateau, *whole[DEPTH:], near, thickness, far])


def platform_starts(platforms: Sequence[Array], priors: Priors) -> Iterator[Array]:
    """A prism's values for a usual slope on each side of each platform."""
    for platform, quarters in itertools.product(platforms, range(4)):
        run = max(priors.slope_length.value**2 - platform[HEIGHT] ** 2, 0.2) ** 0.5
        yield np.append(
            structures.turned(platform, quarters), (run, priors.slope_thickness.value, 0)
        )


def described_starts(
    camera: Camera, slabs: Sequence[Description], priors: Priors
) -> Iterator[Array]:
    """The values of the wedge under each tilted slab that the head describes."""
    for description in slabs:
        if np.isnan(depth := description.depth_on(camera, 0)):
            continue
        slab = description.box(camera, depth)
        sides = slab.frame[:, np.argsort(slab.size)[1:]].T
        across, up = sides[np.argsort(np.abs(sides[:, 1]))]
        x, rise, z = up * np.copysign(1, up[1])
        top, heading = slab.center[::2] + (x / 2, z / 2), np.degrees(np.arctan2(-z, x))
        slope = np.hypot(x, z), priors.slope_thickness.value, 0
        yield np.array([*top, 0, np.linalg.norm(across), rise, heading, *slope])


def ramp_pieces(values: Array) -> tuple[int, ...]:
    """Both pieces; or none if its slope is hidden in the block, flat, or as narrow as a wall."""
    is_roomy = values[[RUN, WIDTH, DEPTH]].min() > _LEAST_RAMP
    is_sloped = _GENTLEST * values[RUN] < values[HEIGHT] < _STEEPEST * values[DEPTH]
    return (0, 1) if is_roomy and is_sloped else ()


def prism_pieces(values: Array) -> tuple[int, ...]:
    """Which of its plateau and its two slopes are long enough to be there; none if no slope is."""
    lengths = values[[WIDTH, RUN, FAR_RUN]]
    kept = lengths > _LEAST_PIECE * lengths.sum()
    kept[1:] &= lengths[1:] * _STEEPEST > values[HEIGHT]
    return tuple(np.flatnonzero(kept).tolist()) if kept[1:].any() else ()
