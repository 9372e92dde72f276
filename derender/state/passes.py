"""Image files, and ThreeDWorld's id and depth images."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps, UnidentifiedImageError

from derender.errors import InputError
from derender.geometry.rotation import Array

MIN_SIDE, MAX_SIDE = 32, 4096
_LIMITS = f"{MIN_SIDE} to {MAX_SIDE} pixels a side"
DEPTH_RANGE = 99.9
#: An entity is visible when it covers this share of the image: 12 pixels at 420x280.
VISIBLE_SHARE = 1e-4


@contextmanager
def open_image(path: Path) -> Iterator[Image.Image]:
    """Only its header is read until its pixels are asked for."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Of a size that is refused anyway.
            image = Image.open(path, formats=("PNG", "JPEG", "BMP", "WEBP", "TIFF"))
        with image:
            yield image
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError(path, "not a PNG, JPEG, BMP, WebP or TIFF image") from error
    except Image.DecompressionBombError as error:
        raise InputError(path, f"outside the limits of {_LIMITS}") from error
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"damaged or cut short: {error}"
        raise InputError(path, cause) from error


def check_size(path: Path, width: int, height: int) -> None:
    if not MIN_SIDE <= min(width, height) <= max(width, height) <= MAX_SIDE:
        raise InputError(path, f"{width}x{height} is outside the limits of {_LIMITS}")


def read_image(path: Path) -> Array:
    """RGB (h, w, 3), upright."""
    with open_image(path) as image:
        check_size(path, *image.size)
        if getattr(image, "is_animated", False) and image.format != "MPO":  # That is a preview.
            raise InputError(path, "it holds several frames; convert it to a video or a folder")
        ImageOps.exif_transpose(image, in_place=True)
        return np.array(image.convert("RGB"))


def write_image(path: Path, image: Array) -> None:
    cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tofile(path)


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


def decode_depth(image: Array) -> Array:
    """z-depth in metres."""
    return image @ np.array([65536.0, 256.0, 1.0]) / 256**3 * DEPTH_RANGE
