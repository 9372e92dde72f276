"""Reading and writing image files, within the limits on size."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from derender.errors import InputError
from derender.geometry.rotation import Array

MIN_SIDE, MAX_SIDE = 32, 4096
_LIMITS = f"{MIN_SIDE} to {MAX_SIDE} pixels a side"
_BACKDROP = (128, 128, 128, 255)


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


def flattened(image: Array) -> Array:
    """RGBA as RGB, over grey: what is transparent is not there."""
    if cv2.extractChannel(image, 3).min() == 255:
        return cv2.cvtColor(image, cv2.COLOR_RGBA2RGB)
    front = Image.fromarray(np.ascontiguousarray(image))
    back = Image.new("RGBA", front.size, _BACKDROP)
    return np.array(Image.alpha_composite(back, front).convert("RGB"))


def read_image(path: Path) -> Array:
    """RGB (h, w, 3), upright."""
    with open_image(path) as image:
        check_size(path, *image.size)
        if getattr(image, "is_animated", False) and image.format != "MPO":  # That is a preview.
            raise InputError(path, "it holds several frames; convert it to a video or a folder")
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode[0] in "IF":  # Pillow would clip 16-bit and floating-point grey.
            shares = np.array(image, np.float32) / (1 if image.mode == "F" else 65535)
            return np.dstack([(255 * shares.clip(0, 1)).round().astype(np.uint8)] * 3)
        if image.has_transparency_data:
            return flattened(np.array(image.convert("RGBA")))
        return np.array(image.convert("RGB"))


def write_image(path: Path, image: Array) -> None:
    path.write_bytes(cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes())
