"""A scene's frames in turn. MuJoCo is imported only once something is to be drawn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from derender.geometry import Box
from derender.geometry.camera import NEAR
from derender.geometry.rotation import Array
from derender.state.passes import encode_depth, id_color
from derender.synth.blur import exposure
from derender.synth.scene import Scene, Window

if TYPE_CHECKING:
    from derender.synth.renderer import Renderer

_ID_COLORS = id_color(np.arange(256))
_FACE = 0.6  # The share of its width by which a face can enlarge an agent.


@cache
def shared_renderer(shadow_side: int = 2048) -> Renderer:
    from derender.synth.renderer import Renderer

    return Renderer(shadow_side)


@dataclass
class Shot:
    frame: int
    color: Array
    ids: Array
    depth: Array
    clutter: Array | None = None  # An index into `CLUTTER` for each pixel.

    def picture(self, kind: str) -> Array:
        """AGENT's "img", "id" or "depth" image; or the "clutter" image."""
        if kind == "clutter" and self.clutter is not None:
            return np.dstack([self.clutter] * 3)
        if kind == "depth":
            return encode_depth(self.depth)
        return self.color if kind == "img" else _ID_COLORS[self.ids]


def _changed_window(scene: Scene, first: int, last: int) -> Window | None:
    """The pixels that can differ among these frames: what moved, its shadow and reflection."""
    sun, points = np.array(scene.look.sun), []
    for body in scene.bodies:
        poses = {body.pose(frame) for frame in range(max(first, 0), last + 1)}
        for box in filter(None, poses) if len(poses) > 1 else ():
            corners = Box(
                box.center, box.size + _FACE * box.size[::2].min(), box.world_from_box
            ).corners
            if body.pole:
                corners = np.concatenate([corners, body.pole.within(box).corners])
            points += [corners, corners - sun * corners[:, 1:2] / sun[1]]
    if not points:
        return None
    reached = np.concatenate(points)
    if scene.look.mirror:
        reached = np.concatenate([reached, reached * (1, -1, 1)])
    if scene.camera.to_camera(reached)[:, 2].min() < NEAR:
        return 0, 0, *scene.size
    pixels, margin = scene.camera.project(reached), 3 + 3 * scene.shadow_blur
    left, top = np.clip(pixels.min(axis=0) - margin, 0, scene.size).astype(int).tolist()
    right, bottom = np.clip(pixels.max(axis=0) + margin, 0, scene.size).astype(int).tolist()
    return (left, top, right, bottom) if left < right and top < bottom else None


def _blur(renderer: Renderer, scene: Scene, frame: int, window: Window, color: Array) -> None:
    """Redraws the part of a window's picture in which things move fast."""
    if (stills := exposure(scene, frame)) and (
        moving := _changed_window(scene, frame - 1, frame + 1)
    ):
        left, top = map(max, window[:2], moving[:2])
        right, bottom = map(min, window[2:], moving[2:])
        if left < right and top < bottom:
            pictures = [renderer.color(still, 0, (left, top, right, bottom)) for still in stills]
            area = np.s_[top - window[1] : bottom - window[1], left - window[0] : right - window[0]]
            color[area] = np.mean(pictures, axis=0, dtype=np.float32).round()


def shoot(renderer: Renderer, scene: Scene, frame: int, window: Window | None = None) -> Shot:
    """Ids and depth are those of the middle of the exposure."""
    window = window or (0, 0, *scene.size)
    color = renderer.color(scene, frame, window)
    _blur(renderer, scene, frame, window, color)
    return Shot(frame, color, *renderer.ids_and_depth(scene, frame, window))


def film(renderer: Renderer, scene: Scene) -> Iterator[Shot]:
    """Every frame in turn, redrawing only what changed. Each overwrites the one before."""
    shot, blurred = shoot(renderer, scene, 0), scene.shutter > 0
    yield shot
    for frame in range(1, scene.frame_count):
        shot.frame = frame
        if window := _changed_window(scene, frame - 1 - blurred, frame + blurred):
            patch = shoot(renderer, scene, frame, window)
            area = np.s_[window[1] : window[3], window[0] : window[2]]
            shot.color[area], shot.ids[area], shot.depth[area] = patch.color, patch.ids, patch.depth
        yield shot
