"""ThreeDWorld's id and depth images."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array

DEPTH_RANGE = 99.9
#: An entity is visible when it covers this share of the image: 12 pixels at 420x280.
VISIBLE_SHARE = 1e-4
#: The values of a clutter image, which says what each pixel of no entity shows. A reflection counts
#: as a shadow, a pointer as text, and trails and flares are effects.
CLUTTER = ("scenery", "shadow", "mark", "text", "effect")


def id_color(number: ArrayLike) -> Array:
    """Black for 0, the room; for 1 to 255, distinct, and arbitrary as ThreeDWorld's are."""
    return (np.multiply.outer(number, (97, 57, 151)) % 256).astype(np.uint8)


def mask_of(id_image: Array, color: ArrayLike) -> Array:
    """The pixels of the entity whose `segmentation_color` this is."""
    exact = np.asarray(color, np.uint8)
    return cv2.inRange(id_image, exact, exact) > 0


def encode_depth(metres: Array) -> Array:
    code = np.clip(metres.astype(float) / DEPTH_RANGE * 256**3, 0, 256**3 - 1).astype(np.uint32)
    return np.stack([code >> 16, code >> 8, code], axis=-1).astype(np.uint8)
