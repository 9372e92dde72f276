"""The mask of a thing that the user points at, and that no track holds."""

from __future__ import annotations

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.models.detections import Detections, Promptable, Segmenter, mask_box
from derender.state.labels import AGENT
from derender.track.color import (
    SAME_COLOR,
    grow,
    sharpen,
    unlikeness,
)
from derender.track.given_masks import guessed_votes
from derender.track.patch import Patch
from derender.track.pointing import Pointer, box_overlap

_HUNCH = 0.1  # Where the user says that there is a thing, any score will do.
_BOXED = 0.7  # The IoU of a box with the detection that it is round.
_ALIKE = 0.06, 0.035, 0.02  # Unlikenesses to the pixel's colour, up to which a thing is grown.
_LARGEST = 0.3  # Of the picture. What is larger is the floor or a wall.
_LEAST_AREA = 9  # Pixels.
_FILLED, _STANDS_OUT = 0.3, 12  # The IoU of a cut-out's box with the user's; grey levels.
_CUT_AT = 160  # Pixels across, to which a larger box is shrunk for GrabCut.


def _grown(image: Array, pixel: Array) -> Array | None:
    """The patch of one paint around a pixel, unless it runs on into the room."""
    x, y = pixel.astype(int)
    smooth = cv2.medianBlur(image, 3)
    distances = unlikeness(smooth, smooth[y, x])
    for limit in _ALIKE:
        parts = cv2.connectedComponents((distances < limit).view(np.uint8), connectivity=4)[1]
        mask = parts == parts[y, x]
        *_, width, height = cv2.boundingRect(mask.view(np.uint8))
        if mask.mean() < _LARGEST and width < image.shape[1] and height < image.shape[0]:
            return _sharpened(image, mask)
    return None


def _window(box: Array, margin: float, image: Array) -> tuple[Array, tuple[slice, slice]]:
    window = (box + margin * np.array([-1, -1, 1, 1])).clip(0, image.shape[1::-1] * 2).astype(int)
    return window, np.s_[window[1] : window[3], window[0] : window[2]]


def _sharpened(image: Array, mask: Array) -> Array:
    box, mask = mask_box(mask), mask.copy()
    _, area = _window(box, 0.5 * (box[2:] - box[:2]).max() + 8, image)
    soft = sharpen(image[area], mask[area].astype(np.float32), np.zeros_like(mask[area]))
    mask[area] = soft > 0.5 if soft.max() > 0.5 else mask[area]
    return mask


def _cut_out(image: Array, box: Array) -> Array | None:
    """By GrabCut: the colours that are in the box, and not around it."""
    span = (box[2:] - box[:2]).max()
    window, area = _window(box, 0.3 * span + 6, image)
    scale, size = min(_CUT_AT / span, 1), image[area].shape[1::-1]
    small = cv2.resize(image[area], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, inside = _window((box - np.tile(window[:2], 2)) * scale, 1, small)
    labels = np.full(small.shape[:2], cv2.GC_BGD, np.uint8)
    labels[inside] = cv2.GC_PR_FGD
    if min(np.count_nonzero(labels), np.count_nonzero(labels == 0)) < _LEAST_AREA:
        return None
    cv2.setRNGSeed(0)
    cv2.grabCut(
        small, labels, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 4, cv2.GC_INIT_WITH_MASK
    )
    own = (labels & 1) > 0
    contrast = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    if not own.any() or np.median(contrast[own & ~grow(own, -1)]) < _STANDS_OUT / 2:
        return None
    mask = np.zeros(image.shape[:2], bool)
    mask[area] = cv2.resize(own.astype(np.float32), size) > 0.5
    return mask if box_overlap(mask_box(mask), box) > _FILLED else None


def _detected(pointer: Pointer, image: Array, found: Detections) -> int | None:
    """The detection in its box; or the smallest at its pixel, unless that is only behind."""
    masks, (x, y) = found.masks(), pointer.pixel.astype(int)
    if pointer.box is not None:
        overlaps = [box_overlap(mask_box(mask), pointer.box) for mask in masks]
        return int(np.argmax(overlaps)) if max(overlaps, default=0) > _BOXED else None
    for row in sorted(np.flatnonzero(masks[:, y, x]), key=lambda row: masks[row].sum()):
        alike = unlikeness(image[y, x], np.median(image[masks[row]], axis=0)) < 2 * SAME_COLOR
        if alike or found.labels[row] <= AGENT:
            return int(row)
    return None


def first_mask(pointer: Pointer, image: Array, segmenter: Segmenter) -> tuple[Array, Array] | None:
    """Its mask and its votes: the user's, the segmenter's, SAM's, or one made from colours."""
    (found,) = segmenter.detect([image], _HUNCH)
    row, mask, box = _detected(pointer, image, found), pointer.mask, pointer.box
    if mask is None and row is not None:
        mask = _sharpened(image, found.masks()[row])
    elif mask is None and isinstance(segmenter, Promptable):
        prompts = ((), [pointer.pixel]) if box is None else ([box], ())
        mask = segmenter.outline(image, *prompts).masks()[0]
    if mask is None or not mask.any():
        mask = _grown(image, pointer.pixel) if box is None else _cut_out(image, box)
    if mask is None or np.count_nonzero(mask) < _LEAST_AREA:
        return None
    votes = (
        guessed_votes(Patch.of(np.array([0, 0, *mask.shape[::-1]]), mask), image)
        if row is None
        else found.probabilities[row]
    )
    return mask, votes / votes.sum()
