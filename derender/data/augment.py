"""Augmentation for the segmenter. Hue is left nearly alone, because it is a goal's label."""

from __future__ import annotations

import math
import os
from functools import cache

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import mask_box, resize
from derender.video.burnt_in import add_cursor, add_text

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # Or importing it goes online.
import albumentations as A

#: A close view makes things large and soft, as they are in many small published clips.
_USUAL_ZOOMS, _CLOSE_ZOOMS, _CLOSE_ODDS = (0.85, 1.15), (1.15, 2.0), 0.25


@cache
def _pipeline() -> A.Compose:
    resampling = {"downscale": cv2.INTER_AREA, "upscale": cv2.INTER_LINEAR}
    return A.Compose(
        [
            A.Downscale((0.6, 0.9), resampling, p=0.25),
            A.ColorJitter((0.88, 1.15), (0.88, 1.15), (0.85, 1.25), (-0.005, 0.005), p=0.5),
            A.Sharpen((0.1, 0.3), (1.0, 1.0), p=0.1),
            A.RandomGamma((70, 140), p=0.08),  # With the next, flicker and fades.
            A.RandomBrightnessContrast(0.12, 0.25, p=0.08),
            A.ToGray(p=0.04),
            A.GaussNoise((0.005, 0.025), per_channel=False, p=0.08),
            A.GaussNoise((0.01, 0.07), p=0.06),
            A.HorizontalFlip(p=0.5),
        ],
        strict=True,
    )


def augment(
    rng: np.random.Generator, image: Array, ids: Array, width: int, window: tuple[int, int]
) -> tuple[Array, Array]:
    """Rescale an image and its id image to about `width`, then cut a `window` around an entity.

    Everything random comes from `rng`, so samples differ between epochs and workers, and repeat on
    resuming.
    """
    zoom = rng.uniform(*_CLOSE_ZOOMS if rng.random() < _CLOSE_ODDS else _USUAL_ZOOMS)
    scale = zoom * width / math.sqrt(1.5 * image.shape[0] * image.shape[1])
    size = round(image.shape[1] * scale), round(image.shape[0] * scale)
    focus = np.array(size) / 2
    if count := ids.max():
        focus = mask_box(ids == 1 + rng.integers(count)).reshape(2, 2).mean(axis=0) * scale
    ids = cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT)
    spare = np.subtract(size, window)
    corner = np.clip(focus - rng.uniform(0.25, 0.75, 2) * window, 0, spare.clip(0))
    left, top = corner.astype(int)
    # Like the segmenter itself, pad with black at the right and bottom.
    padding = 0, max(-spare[1], 0), 0, max(-spare[0], 0), cv2.BORDER_CONSTANT
    image, ids = (
        cv2.copyMakeBorder(each[top : top + window[1], left : left + window[0]], *padding)
        for each in (resize(image, size), ids)
    )
    _pipeline().set_random_seed(int(rng.integers(2**31)))
    result = _pipeline()(image=image, mask=ids)
    image, ids = (np.ascontiguousarray(result[key]) for key in ("image", "mask"))
    if rng.random() < 0.15:
        add_text(rng, image, ids)
    if rng.random() < 0.12:
        add_cursor(rng, image)
    return image, ids
