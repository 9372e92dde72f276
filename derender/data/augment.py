"""Augmentation for the segmenter. Hue is left nearly alone, because it is a goal's label."""

from __future__ import annotations

import math
import os

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import mask_box, resize
from derender.video.burnt_in import add_cursor, add_text

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # Or importing it goes online.
import albumentations as A


def _pipeline(size: tuple[int, int], left: int, top: int, seed: int) -> A.Compose:
    resampling = {"downscale": cv2.INTER_AREA, "upscale": cv2.INTER_LINEAR}
    return A.Compose(
        [
            A.Crop(left, top, left + size[0], top + size[1]),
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
        seed=seed,
    )


def augment(
    rng: np.random.Generator, image: Array, masks: Array, width: int, window: tuple[int, int]
) -> tuple[Array, Array]:
    """Rescale to about `width`, then cut a `window` around a random entity.

    Returns the image and masks (n, h, w), some of which may now be empty. Everything random
    comes from `rng`, so samples differ between epochs and workers, and repeat on resuming.
    """
    scale = rng.uniform(0.85, 1.15) * width / math.sqrt(1.5 * image.shape[0] * image.shape[1])
    size = round(image.shape[1] * scale), round(image.shape[0] * scale)
    ids: Array = np.zeros(image.shape[:2], np.uint8)
    for number, mask in enumerate(masks, 1):
        ids[mask] = number
    ids = cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT)
    focus = np.array(size) / 2
    if len(masks):
        focus = mask_box(masks[rng.integers(len(masks))]).reshape(2, 2).mean(axis=0) * scale
    spare = np.subtract(size, window)
    corner = np.clip(focus - rng.uniform(0.25, 0.75, 2) * window, 0, spare.clip(0))
    # Like the segmenter itself, pad with black at the right and bottom.
    padding = [(0, max(-extra, 0)) for extra in spare[::-1]]
    result = _pipeline(window, int(corner[0]), int(corner[1]), int(rng.integers(2**31)))(
        image=np.pad(resize(image, size), [*padding, (0, 0)]), mask=np.pad(ids, padding)
    )
    image, ids = (np.ascontiguousarray(result[key]) for key in ("image", "mask"))
    if rng.random() < 0.15:
        add_text(rng, image, ids)
    if rng.random() < 0.12:
        add_cursor(rng, image)
    return image, ids == np.arange(1, len(masks) + 1)[:, None, None]
