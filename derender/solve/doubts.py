"""Warnings, for a fit that is poor and for a video that is not of this kind."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from derender.geometry import Box, Camera
from derender.solve.agent import Motion
from derender.solve.bodies import Body
from derender.solve.color import differs
from derender.solve.scan import Keyframe, Scan
from derender.solve.solids import USUAL_WIDTH, WIDTH


def _has_shifted(first: Keyframe, other: Keyframe) -> bool:
    """Whether the two differ nearly everywhere, or as one picture and the same picture moved."""
    a, b = (
        cv2.cvtColor(key.thumbnail, cv2.COLOR_RGB2GRAY).astype(np.float32) for key in (first, other)
    )
    shift, agreement = cv2.phaseCorrelate(a, b, cv2.createHanningWindow(a.shape[::-1], cv2.CV_32F))
    changed = differs(first.thumbnail, other.thumbnail, 5).mean()
    return bool(
        changed > 0.5 if agreement < 0.15 else changed > 0.1 and np.linalg.norm(shift) > 0.7
    )


def doubts(
    scan: Scan,
    camera: Camera,
    bodies: Sequence[Body],
    names: Mapping[Box, str],
    motion: Motion | None,
) -> list[str]:
    warnings = []
    pairs = list(itertools.pairwise(scan.keyframes[:: len(scan.keyframes) // 8 + 1]))
    if pairs and np.mean([_has_shifted(*pair) for pair in pairs]) > 0.35:
        warnings.append("the camera seems to move, and the fit assumes that it does not")
    if motion is None:
        warnings.append("no agent was found" if names else "no entities were found")
    elif abs(motion.poses[0, WIDTH] - np.log(USUAL_WIDTH)) > 0.25:
        width = np.exp(motion.poses[0, WIDTH])
        warnings.append(f"the agent comes out {width:.2f} m wide, so the camera may be wrong")
    elif not any(support not in ("air", None) for support in motion.supports):
        warnings.append("the agent never touches anything, so the camera may be wrong")
    poor = [names[box] for body in bodies if body.poor for box in body.boxes]
    if poor := ["agent"] * bool(motion and motion.poor) + poor:
        warnings.append(f"the fit is poor for {', '.join(poor)}")
    if camera.source == "estimate":
        warnings.append(
            "the camera is estimated, so the horizontal origin and the scale are conventions"
        )
    return warnings
