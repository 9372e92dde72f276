"""What other renderers and codecs do to a picture, applied to training frames."""

from __future__ import annotations

from fractions import Fraction

import av
import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from derender.geometry.rotation import Array


def h264(image: Array, quantizer: int) -> Array:
    encoder = av.CodecContext.create("libx264", "w")
    encoder.height, encoder.width = image.shape[:2]
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuv420p", Fraction(1, 35), 1
    encoder.options = {"qp": str(quantizer), "profile": "baseline", "preset": "superfast"}
    packets = encoder.encode(av.VideoFrame.from_ndarray(image, "rgb24")) + encoder.encode(None)
    decoder = av.CodecContext.create("h264", "r")
    frames = [frame for packet in (*packets, None) for frame in decoder.decode(packet)]
    return frames[0].to_ndarray(format="rgb24")


def gif(image: Array, colors: int) -> Array:
    picture = Image.fromarray(image)
    palette = picture.reduce(2).quantize(colors, Image.Quantize.FASTOCTREE)
    return np.array(picture.quantize(palette=palette).convert("RGB"))


def _field(rng: Generator, image: Array, cells: int) -> Array:
    values = rng.random((cells, cells), np.float32)
    return cv2.resize(values, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def degrade(rng: Generator, image: Array, glossy: Array, floor: tuple[int, int, int]) -> Array:
    """Add uneven light, a reflection of the floor on `glossy` pixels, blur and codec artefacts."""
    picture = image.astype(np.float32)
    if rng.random() < 0.6:
        sheen = _field(rng, image, 7) ** 2 * glossy[..., None] * np.float32(rng.uniform(0.1, 0.4))
        picture += sheen * (np.array(floor, np.float32) - picture)
    picture *= 1 + np.float32(max(rng.uniform(-0.2, 0.3), 0)) * (_field(rng, image, 4) - 0.55)
    image = np.clip(picture, 0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.0))
    choice = rng.random()
    if choice < 0.55:
        return h264(image, int(rng.integers(20, 36)))
    return gif(image, int(rng.integers(96, 256))) if choice < 0.75 else image
