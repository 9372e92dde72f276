"""What a segmenter finds in one frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from derender.geometry.rotation import Array
from derender.state.labels import AGENT, CLASS_COUNT


@dataclass(frozen=True, eq=False)
class Detections:
    """n instances, most confident first. Mask i is a grid of probabilities over `windows[i]`."""

    size: tuple[int, int]  # The frame's width and height.
    windows: Array  # (n, 4): left, top, right, bottom in pixels; may pass the frame's border.
    probabilities: Array  # (n, 11): column k is label k + 1; the rest of 1 is background.
    grids: Array  # (n, m, m)
    ids: Sequence[int] = ()  # Their values in the user's id image, if they come from one.

    def __post_init__(self) -> None:
        count = len(self.grids)
        if self.windows.shape != (count, 4) or self.probabilities.shape != (count, CLASS_COUNT):
            raise ValueError("windows, probabilities and grids must describe the same instances")

    @classmethod
    def empty(cls, size: tuple[int, int]) -> Detections:
        return cls(size, np.zeros((0, 4)), np.zeros((0, CLASS_COUNT)), np.zeros((0, 1, 1)))

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, rows: Array | list[int]) -> Detections:
        return Detections(self.size, self.windows[rows], self.probabilities[rows], self.grids[rows])

    def mirrored(self) -> Detections:
        """The same instances in the frame's left-right mirror image."""
        windows = self.windows[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (self.size[0], 0) * 2
        return Detections(self.size, windows, self.probabilities, self.grids[..., ::-1].copy())

    def plus(self, window: Array, grid: Array, probabilities: Array) -> Detections:
        """With one more, whose grid may have any size."""
        side = self.grids.shape[1] if len(self) else len(grid)
        grid = cv2.resize(grid, (side, side), interpolation=cv2.INTER_AREA)
        grids = np.concatenate([self.grids.reshape(-1, side, side), [grid / grid.max()]])
        votes = np.vstack([self.probabilities, probabilities])
        return Detections(self.size, np.vstack([self.windows, window]), votes, grids)

    @property
    def labels(self) -> Array:
        return self.probabilities.argmax(axis=1) + 1

    @property
    def scores(self) -> Array:
        """The probability that each is an entity of any class."""
        return self.probabilities.sum(axis=1).clip(0, 1)

    @property
    def thing_scores(self) -> Array:
        """The probability that each is an agent or an object."""
        return self.probabilities[:, :AGENT].sum(axis=1)

    def soft_mask(self, row: int, size: tuple[int, int] | None = None) -> Array:
        """Probabilities (h, w) over the whole frame, or over the frame resized to `size`."""
        size = size or self.size
        low, high = self.windows[row].reshape(2, 2) * size / self.size
        cell = (high - low) / self.grids.shape[1]
        # Cell 0 has its centre at low + cell / 2; OpenCV puts pixel 0's centre at 0, not 0.5.
        frame_from_grid = np.column_stack([np.diag(cell), low + cell / 2 - 0.5])
        return cv2.warpAffine(self.grids[row].astype(np.float32), frame_from_grid, size)

    def mask(self, row: int, size: tuple[int, int] | None = None) -> Array:
        """Booleans (h, w)."""
        return self.soft_mask(row, size) > 0.5

    def masks(self, size: tuple[int, int] | None = None) -> Array:
        """Booleans (n, h, w)."""
        width, height = size or self.size
        masks = [self.mask(row, size) for row in range(len(self))]
        return np.array(masks, bool).reshape(len(self), height, width)


class Segmenter(Protocol):
    def detect(self, images: Sequence[Array], threshold: float = 0.5) -> list[Detections]:
        """Instances with a score above `threshold`, for RGB images (h, w, 3) of one size."""


@runtime_checkable
class Promptable(Protocol):
    def outline(self, image: Array, boxes: ArrayLike = (), points: ArrayLike = ()) -> Detections:
        """One instance for each of `boxes` (n, 4) and then each of `points` (m, 2), in that order.

        Its score is the confidence in its mask: 0, with an empty mask, where nothing is seen.
        It is fast for the image that was last given to it or to `detect`.
        """


def mask_box(mask: Array) -> Array:
    """Left, top, right, bottom; one pixel at column 3 spans 3 to 4. Zeros for an empty mask."""
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(mask).view(np.uint8))
    return np.array([left, top, left + width, top + height], float)


def mask_iou(a: Array, b: Array) -> Array:
    """IoU (n, m) between boolean masks (n, h, w) and (m, h, w)."""
    shared = np.array([[np.count_nonzero(x & y) for y in b] for x in a]).reshape(len(a), len(b))
    areas = [np.array([np.count_nonzero(mask) for mask in masks]) for masks in (a, b)]
    return shared / np.maximum(np.add.outer(*areas) - shared, 1)


def resize(image: Array, size: tuple[int, int]) -> Array:
    while 2 * size[0] <= image.shape[1] and not (image.shape[0] % 2 or image.shape[1] % 2):
        half = image.shape[1] // 2, image.shape[0] // 2  # OpenCV is far faster at exact halves.
        image = cv2.resize(image, half, interpolation=cv2.INTER_AREA)
    shrinking = size[0] < image.shape[1]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)
