"""Taking a camera's usual values as exact, where the picture allows it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.fit.camera import CENTER, CX, CY, ROLL
from derender.fit.lines import Segments
from derender.fit.problem import Joint, fit_together
from derender.geometry.rotation import Array

log = logging.getLogger(__name__)

# The log odds that the principal point is the picture's middle; that there is no roll; and that
# other values are the world's own.
_CENTERED, _LEVEL, _USUAL_CAMERA = 3.0, 1.5, 2.0
_CAUTION = 0.35  # The factors' noises are set high, so true variances are this share of theirs.
_HALF_CENTERED = -1.0  # That a cropped picture is cropped evenly along one side.
_WIDEST = np.array([np.inf, 15, 20, *[np.inf] * 4])  # Angles cannot be vaguer than this.


def _pinning(joint: Joint, which: list[int], target: Array, caution: float) -> float:
    """The log odds by which the picture favours some values being exactly `target`."""
    camera, covariance = joint.camera, caution * joint.covariance[np.ix_(which, which)]
    miss, prior = (
        camera.values[which] - target,
        (target - camera.usual[which]) / camera.spreads[which],
    )
    narrowing = (
        np.log(camera.spreads[which].clip(0, _WIDEST[which])).sum()
        - np.linalg.slogdet(covariance)[1] / 2
    )
    return float(narrowing - miss @ np.linalg.solve(covariance, miss) / 2 + prior @ prior / 2)


def tidied(joint: Joint, lines: Segments, usuals: Sequence[tuple[list[int], Array]]) -> Joint:
    """With the camera's usual values taken as exact, one at a time, where the picture allows."""
    usual = joint.camera.usual
    guesses = [
        ([CX, CY], usual[CENTER], _CENTERED, _CAUTION),
        ([ROLL], usual[[ROLL]], _LEVEL, _CAUTION),
        *((which, target, _USUAL_CAMERA, 1.0) for which, target in usuals),
        ([CX], usual[[CX]], _HALF_CENTERED, _CAUTION),
        ([CY], usual[[CY]], _HALF_CENTERED, _CAUTION),
    ]
    for which, target, odds, caution in guesses:
        if not joint.camera.spreads[which].all():
            continue
        odds += _pinning(joint, which, target, caution)
        log.debug(
            "%s as %s: log odds %.1f", joint.camera.values[which].round(2), target.round(2), odds
        )
        if odds > 0:
            # A tight prior, rather than a jump, lets the bodies come along.
            usual, spreads = joint.camera.usual.copy(), joint.camera.spreads.copy()
            usual[which], spreads[which] = target, 1e-4 * spreads[which]
            held = replace(joint.camera, usual=usual, spreads=spreads)
            joint = fit_together(held, joint.figures, lines, (0.02, 0))
            joint = replace(joint, camera=joint.camera.pinned(which, target))
    return joint
