"""The scale of a scene whose camera is estimated, from the usual sizes of what is in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from derender.solve.agent import Motion
from derender.solve.bodies import Body
from derender.solve.doors import USUAL_DOORWAY
from derender.solve.obstacles import USUAL_PLATFORM, USUAL_SLOPE
from derender.solve.solids import USUAL_WIDTH, WIDTH
from derender.state.labels import AGENT

_TRIALS = np.linspace(-0.35, 0.35, 701)


def _yardsticks(bodies: Sequence[Body], motion: Motion | None) -> Iterator[tuple[float, ...]]:
    """A length over its usual one, the error of measuring it, and how much such things vary."""
    if motion:
        yield np.exp(motion.poses[0, WIDTH]) / USUAL_WIDTH, 0.015, 0.04
    for body in bodies:
        for name, (width, height, depth) in zip(
            body.names, (b.size for b in body.boxes), strict=True
        ):
            if body.label < AGENT and body.support != "air":
                plain = body.shape in ("cube", "sphere", "cylinder")
                yield (
                    (width + height * plain) / (1 + plain) / USUAL_WIDTH,
                    0.015 if plain else 0.04,
                    0.09,
                )
            elif name.startswith("ramp_platform") and max(width, depth) < 1.2:
                yield (width + depth) / 2 / USUAL_PLATFORM, 0.01, 0.07
            elif name.startswith("ramp_slope"):
                yield height / USUAL_SLOPE, 0.015, 0.09
            elif name.endswith("door_3"):
                yield depth / USUAL_DOORWAY, 0.02, 0.09


def oversize(bodies: Sequence[Body], motion: Motion | None) -> float:
    """How much too large the whole scene has come out. Things keep the sizes that they have
    relative to each other."""
    ratios, errors, spreads = np.array([(1, 0.2, 0.2), *_yardsticks(bodies, motion)]).T
    misses = np.log(ratios) - _TRIALS[:, None]
    # Either the scene's things are all of their usual sizes, or they vary; any may be misread.
    odds = sum(
        (np.exp(-((misses / width) ** 2) / 2) / width + 0.1).prod(axis=1)
        for width in (errors, np.hypot(errors, spreads))
    )
    return float(np.exp(np.average(_TRIALS, weights=odds)))
