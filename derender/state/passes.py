"""ThreeDWorld's id and depth images."""

from __future__ import annotations

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.errors import InputError
from derender.geometry.rotation import Array

DEPTH_RANGE = 99.9
#: An entity is visible when it covers this share of the image: 12 pixels at 420x280.
VISIBLE_SHARE = 1e-4


def read_image(path: Path) -> Array:
    """RGB (h, w, 3)."""
    try:
        raw = np.fromfile(path, np.uint8)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    image = cv2.imdecode(raw, cv2.IMREAD_COLOR_RGB) if raw.size else None
    if image is None:
        raise InputError(path, "not an image")
    return image


def write_image(path: Path, image: Array) -> None:
    cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tofile(path)


def mask_of(id_image: Array, color: ArrayLike) -> Array:
    """The pixels of the entity whose `segmentation_color` this is."""
    exact = np.asarray(color, np.uint8)
    return cv2.inRange(id_image, exact, exact) > 0


def encode_depth(metres: Array) -> Array:
    code = np.clip(metres.astype(float) / DEPTH_RANGE * 256**3, 0, 256**3 - 1).astype(np.uint32)
    return np.stack([code >> 16, code >> 8, code], axis=-1).astype(np.uint8)


def decode_depth(image: Array) -> Array:
    """z-depth in metres."""
    return image @ np.array([65536.0, 256.0, 1.0]) / 256**3 * DEPTH_RANGE
