"""A first look at a whole video, from which its border, noise, light and scenes are read."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.video.reader import Frame
from derender.video.spool import Spool

_THUMBNAIL = 96  # Pixels along its longer side.
_STRIP = 8  # Its rows that are made together.
_SAMPLES = 40  # The pixels whose noise is measured, along the shorter side.
_AVERAGED = 16  # About this many frames go into the mean.


@dataclass(frozen=True, eq=False)
class Survey:
    times: Array
    thumbnails: Spool  # Of every frame. Each pixel is a mean of many, so it has little noise.
    noises: Array  # For each frame, in grey levels: the standard deviation of a pixel over time.
    mean: Array  # Of some frames, at full size.
    activity: Array  # For each of a thumbnail's pixels, how much it changes in all.


def _shrunk(image: Array, width: int, height: int) -> Array:
    if 4 * width < image.shape[1]:
        image = cv2.resize(image, (4 * width, 4 * height))
        image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def _thumbnail(image: Array, changed: Array | None = None, before: Array | None = None) -> Array:
    """Made in strips. One in which no row has `changed` is taken from the thumbnail `before`."""
    scale = min(_THUMBNAIL / max(image.shape[:2]), 1)
    width, height = (max(round(side * scale), 2) for side in image.shape[1::-1])
    strips = []
    for top, bottom in itertools.pairwise([*range(0, height, _STRIP), height]):
        rows = slice(top * len(image) // height, -(-bottom * len(image) // height))
        if changed is None or before is None or changed[rows].any():
            strips.append(_shrunk(image[rows], width, bottom - top))
        else:
            strips.append(before[top:bottom])
    return np.concatenate(strips)


def _noise(samples: Array, before: Array) -> float:
    """A change that neighbouring samples share is light, and a rare one is motion."""
    spread = np.abs(np.diff(samples - before, axis=1)).ravel()
    if np.count_nonzero(spread) < len(spread) / 4:
        return 0.0
    # The lowest 80% of a half-normal have a mean of 0.56 sigma; four pixels make each value.
    most = int(0.8 * len(spread))
    return float(np.partition(spread, most)[:most].mean() / 0.56 / 2)


def survey(frames: Iterable[Frame], expected: int, ignored: Array | None = None) -> Survey:
    """`expected` is about how many frames there are. Miniatures are plain where `ignored`."""
    times, noises, thumbnails = list[float](), list[float](), Spool()
    stride, last, plain = max(expected // _AVERAGED, 1), None, None
    hidden = None if ignored is None else _thumbnail(ignored * np.uint8(255)) > 0
    for frame in frames:
        image, noise = frame.image, 0.0
        if image is not last:
            step = max(min(image.shape[:2]) // _SAMPLES, 1)
            small = plain = _thumbnail(image, frame.changed, plain)
            samples = image[::step, ::step].astype(np.int16)
            if hidden is not None:
                small = plain.copy()
                small[hidden] = 0 if hidden.all() else small[~hidden].mean(axis=0)
            if last is None:
                total = np.zeros(image.shape, np.uint16)
                activity, before = np.zeros(small.shape, np.float32), (small, samples)
            change = cv2.absdiff(small, before[0])
            cv2.accumulate(cv2.threshold(change, 8, 0, cv2.THRESH_TOZERO)[1], activity)
            noise, before, last = _noise(samples, before[1]), (small, samples), image
        if len(times) % stride == 0:
            np.add(total, image, out=total)
        times.append(frame.time)
        noises.append(noise)
        thumbnails.append(small)
    mean = cv2.convertScaleAbs(total, alpha=1 / len(times[::stride]))
    return Survey(np.array(times), thumbnails, np.array(noises), mean, activity.sum(axis=2))
