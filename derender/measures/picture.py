"""The luminance, contrast and motion energy of each scene of a video."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from derender.measures.tracks import Scene
from derender.state import VideoState
from derender.viz.footage import pictures

PICTURE_COLUMNS = {"luminance": "", "contrast": "", "motion_energy": "1/s"}  # With their units.
_WIDTH = 320  # Pictures are compared at one size, at which a codec's noise is averaged away.
_CODES = np.arange(256) / 255
_LINEAR = np.where(_CODES <= 0.04045, _CODES / 12.92, ((_CODES + 0.055) / 1.055) ** 2.4)  # sRGB's.
_WEIGHTS = np.array([[0.2126, 0.7152, 0.0722]])


def picture_measures(
    video: Path, state: VideoState, scenes: Sequence[Scene]
) -> dict[int, dict[str, Any]]:
    """By the scene's number: the means over its frames, of relative luminance from 0 to 1."""
    size = _WIDTH, max(round(_WIDTH * state.video.height / state.video.width), 1)
    values, before = np.zeros((len(state.frames), 3)), None
    for row, image in pictures(video, len(state.frames), size, start=state.video.start):
        light = cv2.transform(_LINEAR[image], _WEIGHTS)
        values[row] = light.mean(), light.std(), 0 if before is None else abs(light - before).mean()
        before = light
    measures = {}
    for scene in scenes:
        own, seconds = values[scene.start : scene.stop], scene.edges[-2] - scene.edges[0]
        means = *own[:, :2].mean(axis=0), own[1:, 2].sum() / max(seconds, 1e-6)
        measures[scene.number] = dict(
            zip(PICTURE_COLUMNS, np.round(means, 6).tolist(), strict=True)
        )
    return measures
