"""One video as cameras, editors and screen recorders spoil it. The tests use these too.

Each form keeps the number of frames, and expects the video to start with some black ones.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import cv2
import numpy as np

Images = Sequence[np.ndarray]
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
WINDOW_CORNER = 30, 56  # Of the picture, in the form "window".
_ARROW = np.array([(0, 0), (0, 16), (4, 12), (7, 18), (9, 17), (7, 11), (11, 11)]) / 18


def lead_in(images: Images) -> int:
    return next(number for number, image in enumerate(images) if image.max() > 20)


def noisy(images: Images, sigma: float = 8) -> Iterator[np.ndarray]:
    """`sigma` is in grey levels, for each channel of each pixel."""
    rng, (height, width) = np.random.default_rng(0), images[0].shape[:2]
    grain = rng.normal(0, sigma, (2 * height, 2 * width, 3)).round().astype(np.int16)
    for image in images:
        top, left = rng.integers((height, width))
        yield cv2.add(image, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)


def _flickering(images: Images) -> Iterator[np.ndarray]:
    for number, image in enumerate(images):
        yield cv2.addWeighted(image, 1, image, 0, 13 * np.sin(1.3 * number))


def _grey(images: Images) -> Iterator[np.ndarray]:
    for image in images:
        yield cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _faded_in(images: Images) -> Iterator[np.ndarray]:
    """From white."""
    shares = ((np.arange(len(images)) - lead_in(images)) / min(20, len(images) / 4)).clip(0, 1)
    for image, share in zip(images, shares, strict=True):
        yield cv2.addWeighted(image, share, image, 0, 255 * (1 - share))


def _faded_out(images: Images) -> Iterator[np.ndarray]:
    shares = (np.arange(len(images))[::-1] / min(50, len(images) / 3)).clip(0, 1)
    for image, share in zip(images, shares, strict=True):
        yield cv2.convertScaleAbs(image, alpha=share)


def lettered(image: np.ndarray, text: str, place, height: float, ink=_WHITE) -> np.ndarray:
    """`place` and `height` are shares of the picture."""
    corner, scale = np.multiply(place, image.shape[1::-1]).astype(int), height * len(image) / 22
    return cv2.putText(
        image.copy(), text, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, ink, round(2 * scale) + 1, 16
    )


def _titled(images: Images) -> list[np.ndarray]:
    count = lead_in(images)
    return [lettered(images[0], "Trial 1", (0.33, 0.55), 0.09)] * count + list(images[count:])


def _ended(images: Images) -> list[np.ndarray]:
    card, count = np.full_like(images[0], (30, 70, 150)), min(20, len(images) // 8)
    return [*images[:-count], *[lettered(card, "Thank you", (0.25, 0.5), 0.1)] * count]


def _captioned(images: Images) -> Iterator[np.ndarray]:
    for image in images:
        height, width = image.shape[:2]
        shaded = image.copy()
        shaded[int(0.89 * height) : int(0.97 * height), int(0.32 * width) : int(0.72 * width)] //= 3
        yield lettered(shaded, "Familiarization 1", (0.33, 0.95), 0.045, (255, 255, 0))


def with_logo(images: Images, place=(0.92, 0.11), ink=(220, 40, 50)) -> Iterator[np.ndarray]:
    middle, radius = np.multiply(place, images[0].shape[1::-1]).astype(int), len(images[0]) // 18
    for image in images:
        marked = cv2.circle(image.copy(), middle, radius, ink, -1, cv2.LINE_AA)
        yield lettered(marked, "U", np.add(place, (-0.016, 0.024)), 0.05)


def with_cursor(images: Images, shape=_ARROW, inks=(_WHITE, _BLACK)) -> Iterator[np.ndarray]:
    """It wanders over the floor."""
    size = np.array(images[0].shape[1::-1])
    for share, image in zip(np.linspace(0, 1, len(images)), images, strict=True):
        tip = size * (0.11 + 0.7 * share, 0.82 - 0.2 * share + 0.04 * np.sin(9 * share))
        outline = [(tip + shape * size[1] / 18).round().astype(np.int32)]
        marked = cv2.fillPoly(image.copy(), outline, inks[0], cv2.LINE_AA)
        yield cv2.polylines(marked, outline, True, inks[1], 1, cv2.LINE_AA)


def _in_a_window(images: Images) -> Iterator[np.ndarray]:
    left, top = WINDOW_CORNER
    for image in images:
        framed = cv2.copyMakeBorder(image, top, 24, left, 30, cv2.BORDER_CONSTANT, value=(221,) * 3)
        framed[:28] = 48, 80, 160
        yield framed


def _barrelled(images: Images, k1: float = 0.1) -> Iterator[np.ndarray]:
    """As FFmpeg's lenscorrection bends it: the corners are black."""
    size = np.array(images[0].shape[1::-1])
    away = np.dstack(np.meshgrid(*map(np.arange, size))) + 0.5 - size / 2
    square = (away**2).sum(axis=2, keepdims=True) / (size**2 / 4).sum()
    sources = (away * (1 + k1 * square) + size / 2 - 0.5).astype(np.float32)
    return (cv2.remap(image, sources, None, cv2.INTER_LINEAR) for image in images)


DEGRADED: dict[str, Callable[[Images], Iterable[np.ndarray]]] = {
    "noise": noisy,
    "flicker": _flickering,
    "grey": _grey,
    "fade-in": _faded_in,
    "fade-out": _faded_out,
    "title": _titled,
    "end-card": _ended,
    "caption": _captioned,
    "logo": with_logo,
    "cursor": with_cursor,
    "triangle-cursor": partial(with_cursor, shape=np.array([(0, 0), (-0.4, 0.75), (0.4, 0.75)])),
    "window": _in_a_window,
    "barrel": _barrelled,
}
