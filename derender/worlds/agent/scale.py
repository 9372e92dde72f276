"""The scale of a scene whose camera is estimated, from the usual sizes of AGENT's things."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from derender.fit.body import Body
from derender.state.labels import AGENT
from derender.worlds.priors import USUAL_WIDTH, Priors

_TRIALS = np.linspace(-0.35, 0.35, 701)
_USUAL_PLATFORM = 0.7


def _yardsticks(bodies: Sequence[Body], priors: Priors) -> Iterator[tuple[float, ...]]:
    """A length over its usual one, the error of measuring it, and how much such things vary."""
    for body in bodies:
        width, height, depth = body.rest.size
        if body.label == AGENT:
            yield width / USUAL_WIDTH, 0.015, 0.04
        elif body.label < AGENT and body.supports[0] != "air":
            plain = body.shape in ("cube", "sphere", "cylinder")
            yield (
                (width + height * plain) / (1 + plain) / USUAL_WIDTH,
                0.015 if plain else 0.04,
                0.09,
            )
        elif body.name.startswith("ramp_platform") and max(width, depth) < 1.2:
            yield (width + depth) / 2 / _USUAL_PLATFORM, 0.01, 0.07
        elif body.name.startswith("ramp_slope"):
            yield height / priors.slope_length.value, 0.015, 0.09
        elif body.name.endswith("door_3"):
            yield depth / priors.doorway.value, 0.02, 0.09


def oversize(bodies: Sequence[Body], priors: Priors) -> float:
    """How much too large the whole scene has come out. Things keep the sizes that they have
    relative to each other."""
    ratios, errors, spreads = np.array([(1, 0.2, 0.2), *_yardsticks(bodies, priors)]).T
    misses = np.log(ratios) - _TRIALS[:, None]
    # Either the scene's things are all of their usual sizes, or they vary; any may be misread.
    odds = sum(
        (np.exp(-((misses / width) ** 2) / 2) / width + 0.1).prod(axis=1)
        for width in (errors, np.hypot(errors, spreads))
    )
    return float(np.exp(np.average(_TRIALS, weights=odds)))
