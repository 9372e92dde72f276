"""Changes of light that affect the whole picture: flicker, a camera's exposure, and fades."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from derender.geometry.rotation import Array

_EXPLAINED = 3.0  # Grey levels, in a thumbnail.
_STALE = 0.88  # A picture that explains less than this share of another is too old to compare.
_COMMON_GAIN = 150.0  # A channel with less variance than this mostly takes the others' gain.
_FEW = 0.1  # With no more of its values changed, a frame has the light of the last.
_UNNOTICED = 1.5  # Grey levels. A smaller change is left alone.


@dataclass(frozen=True, eq=False)
class Light:
    """A frame is `gain` times the scene in its usual light, plus `offset`, channel by channel."""

    gain: Array = field(default_factory=lambda: np.ones(3, np.float32))
    offset: Array = field(default_factory=lambda: np.zeros(3, np.float32))

    @cached_property
    def strength(self) -> float:
        return float(self.gain.mean())

    def cast_on(self, colors: Array) -> Array:
        return (colors * self.gain + self.offset).clip(0, 255)

    def undone(self, colors: Array) -> Array:
        return (colors - self.offset) / self.gain.clip(0.02)

    def removed(self, image: Array) -> Array:
        """The picture as it would be in the usual light."""
        if self is USUAL:
            return image
        table = self.undone(np.arange(256.0)[:, None, None]).round().clip(0, 255)
        return cv2.LUT(image, table.astype(np.uint8))


USUAL = Light()


def _misses(light: Light, scene: Array, frame: Array) -> Array:
    red, green, blue = np.abs(light.cast_on(scene) - frame).T
    return np.maximum(np.maximum(red, green), blue)


def fit_light(scene: Array, frame: Array, start: Light = USUAL, rigid: bool = False) -> Light:
    """From the colours (n, 3) of one picture to another's, whatever has moved between them.

    With `rigid`, the channels share one gain, so that it cannot repaint a wall and a floor apart.
    """
    light = start
    inside = ((frame > 2) & (frame < 253)).all(axis=1) + np.float32(1e-3)
    for _ in range(5):
        misses = _misses(light, scene, frame)
        scale = max(float(np.median(misses)), _EXPLAINED / 3)
        weights = inside / (1 + (misses / (2 * scale)) ** 2) ** 2
        weights /= weights.sum()
        x, y = scene - weights @ scene, frame - weights @ frame
        shared, spread = weights @ (x * y), weights @ (x * x)
        gain: Array = np.full(3, (shared.sum() + light.strength) / (spread.sum() + 1), np.float32)
        if not rigid:
            gain = (shared + _COMMON_GAIN * gain) / (spread + _COMMON_GAIN)
        light = Light(gain, weights @ frame - gain * (weights @ scene))
    return light


def colors_of(thumbnail: Array) -> Array:
    return thumbnail[::2, ::2].reshape(-1, 3).astype(np.float32)


def _followed(thumbnails: Sequence[Array], order: range) -> dict[int, Light]:
    """Each frame's light, against that of the first in `order`."""
    lights = {order[0]: USUAL}
    light, scene = USUAL, colors_of(checked := thumbnails[order[0]])
    for number in order[1:]:
        thumbnail, lights[number] = thumbnails[number], light
        if np.count_nonzero(thumbnail != checked) < _FEW * thumbnail.size:
            continue
        frame = colors_of(checked := thumbnail)
        share = (_misses(light, scene, frame) < _UNNOTICED).mean()
        if share < _STALE:
            fitted = fit_light(scene, frame, light)
            before, after = (
                (_misses(own, scene, frame) < _EXPLAINED).mean() for own in (light, fitted)
            )
            change = np.median(_misses(fitted, scene, light.cast_on(scene)))
            if after > 0.5 and after >= before - 0.02 and change > _UNNOTICED / 2:
                light = fitted
            if max(before, after) < _STALE and light.strength > 0.2:
                scene = light.undone(frame)
        lights[number] = light
    return lights


def lights_of(thumbnails: Sequence[Array], frames: range, clearest: int) -> list[Light]:
    """For each frame of a scene. The usual light is the median of the frames that are not faded."""
    found = _followed(thumbnails, range(clearest, frames.stop))
    found |= _followed(thumbnails, range(clearest, frames.start - 1, -1))
    lights = [found[number] for number in frames]
    strengths = np.array([light.strength for light in lights])
    least = 0.85 * np.quantile(strengths, 0.9)
    full = [own for own in lights if own.strength >= least]
    scene = colors_of(thumbnails[clearest])[::16]
    sums = {own: float(own.cast_on(scene).sum()) for own in set(full)}
    usual = sorted(full, key=sums.__getitem__)[len(full) // 2]
    results = {}
    for light in set(lights):
        gain = light.gain / usual.gain.clip(0.02)
        slight = np.quantile(_misses(light, scene, usual.cast_on(scene)), 0.9) < _UNNOTICED
        results[light] = USUAL if slight else Light(gain, light.offset - gain * usual.offset)
    return [results[light] for light in lights]
