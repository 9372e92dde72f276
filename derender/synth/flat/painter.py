"""The frames of a flat animation, anti-aliased, with their id images."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from derender.geometry.flat import DISTANCE, Rectangle, turned
from derender.geometry.rotation import Array
from derender.synth.filming import Shot
from derender.synth.flat.pen import OVERSAMPLING, Sprite
from derender.synth.flat.scene import FlatScene

_SHADOW = 3  # A drop shadow's offset, in pixels.
_MARGIN = 3 * _SHADOW

Patch = tuple[tuple[slice, slice], Array, Array, Array]  # Where; colour; what shows through; mask.


class Painter:
    def __init__(self, scene: FlatScene) -> None:
        self._scene = scene
        self._patch = lru_cache(2 * len(scene.actors))(self._warp)
        self._panel = lru_cache(1)(scene.panel.draw) if scene.panel else None

    def _warp(self, sprite: Sprite, rectangle: Rectangle) -> Patch | None:
        x, y, *sides, turn = rectangle
        axes = turned(turn)
        reach = np.abs(axes) @ sides / 2 + _MARGIN
        low, high = np.clip([(x, y) - reach, (x, y) + reach], 0, self._scene.size).astype(int)
        if (high <= low).any() or not min(sides):
            return None
        texels = np.array(sprite.pixels.shape[1::-1])
        linear = OVERSAMPLING * axes * sides / texels
        shift = OVERSAMPLING * ((x, y) - low) - 0.5 - linear @ (texels - 1) / 2
        size = (high - low).tolist()
        fine = cv2.warpAffine(
            sprite.pixels, np.column_stack([linear, shift]), [OVERSAMPLING * n for n in size]
        )
        pixels = cv2.resize(fine, size, interpolation=cv2.INTER_AREA)
        through = 1 - (alpha := pixels[..., 3])
        if self._scene.shadow:
            cast = np.pad(alpha, (_SHADOW, 0))[:-_SHADOW, :-_SHADOW]
            through *= 1 - self._scene.shadow * cv2.GaussianBlur(cast, (0, 0), _SHADOW / 2)
        area = slice(low[1], high[1]), slice(low[0], high[0])
        return area, pixels[..., :3] + 0.5, through[..., None], alpha >= 0.5

    def shoot(self, frame: int) -> Shot:
        scene, numbers = self._scene, self._scene.numbers
        color, ids = scene.backdrop.copy(), np.zeros(scene.size[::-1], np.uint8)
        for actor in scene.actors:
            rectangle = actor.rectangle(frame)
            if patch := rectangle and self._patch(actor.sprite, rectangle):
                area, own, through, mask = patch
                color[area] = np.minimum(own + through * color[area], 255)
                ids[area][mask] = numbers[actor.name]
        if scene.panel and self._panel:
            area = np.s_[scene.panel.top :, scene.panel.left :]
            color[area], ids[area] = self._panel(scene.size, frame // scene.panel.beat), 0
        return Shot(frame, color, ids, np.broadcast_to(DISTANCE, ids.shape))

    def film(self) -> Iterator[Shot]:
        return map(self.shoot, range(self._scene.frame_count))
