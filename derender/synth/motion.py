"""Scripted movement: an agent's waypoints, and things that drop, slide, roll, bounce or tip."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import shape_points
from derender.geometry.structures import surface_below
from derender.state.layout import FPS

DROP_FROM = 2.243
DROP_PER_FRAME = 0.1
WALK_PER_FRAME = 0.013
_TURN_PER_FRAME = 9.0
_GRAVITY = 9.81
_UP = np.array([0.0, 1.0, 0.0])


def flight_frames(height: float) -> int:
    """How long a thing that is thrown this high stays in the air."""
    return max(round(FPS * math.sqrt(8 * height / _GRAVITY)), 2)


@dataclass(frozen=True)
class Step:
    """Walk to (x, z); or jump there, rising `jump` above the straight line."""

    x: float
    z: float
    jump: float = 0.0


class Walker:
    """Collects an agent's poses, one a frame, as it is told what to do."""

    def __init__(
        self, shape: str, size: Array, start: Step, heading: float, floors: Sequence[Box]
    ) -> None:
        """`floors` are the boxes that it can stand on."""
        self.size, self.floors = size, floors
        self.points = shape_points(shape, 16) * size
        self.place, self.heading = np.array([start.x, start.z]), heading
        self.poses: list[Box] = []
        self.wait(1)

    def _level(self, places: Array) -> Array:
        above = np.stack([places[..., 0], np.full(places.shape[:-1], 99.0), places[..., 1]], -1)
        return surface_below(self.floors, above)

    def _resting(self, places: Array, axes: Array) -> Array:
        """Centre heights at which the agent just touches the plane of what is under it."""
        offsets = self.points @ axes.transpose(0, 2, 1)
        middle = self._level(places)[:, None]
        under = self._level(places[:, None] + offsets[..., [0, 2]])
        under = np.where(under - middle > 0.16, middle, under)  # Beside a wall, not on it.
        return (under - offsets[..., 1]).max(axis=1)

    def _add(self, places: Array, axes: Array, heights: Array | None = None) -> None:
        heights = self._resting(places, axes) if heights is None else heights
        for (x, z), y, matrix in zip(places, heights, axes, strict=True):
            self.poses.append(Box(np.array([x, y, z]), self.size, matrix))

    def _stand(self, pitch: Array, heading: Array) -> None:
        axes = matrix_from_euler(pitch, heading)
        self._add(np.tile(self.place, (len(axes), 1)), axes)

    def _heading_to(self, x: float, z: float) -> float:
        wanted = math.degrees(math.atan2(x - self.place[0], z - self.place[1]))
        return self.heading + (wanted - self.heading + 180) % 360 - 180

    def wait(self, frames: int) -> None:
        if not self.poses:
            self._stand(np.zeros(1), np.array([self.heading]))
        self.poses += [self.poses[-1]] * frames

    def look_at(self, target: Array) -> None:
        """Turn and tilt towards a point, hold, and stand straight again."""
        heading = self._heading_to(target[0], target[2])
        offset = target - self.poses[-1].center
        pitch = -min(1.5 * math.degrees(math.atan2(offset[1], math.hypot(*offset[::2]))), 30)
        t = np.linspace(0, 1, int(abs(heading - self.heading) / _TURN_PER_FRAME) + 4)[1:]
        self._stand(pitch * t, self.heading + (heading - self.heading) * t)
        self.heading = heading
        self.wait(10)
        self._stand(np.linspace(pitch, 0, 5)[1:], np.array(heading))

    def go(self, step: Step, speed: float) -> None:
        """`speed` is in metres a frame. A jump takes as long as gravity allows."""
        end = np.array([step.x, step.z])
        distance = float(np.linalg.norm(end - self.place))
        if distance < 1e-3 and not step.jump:
            return
        frames = flight_frames(step.jump) if step.jump else math.ceil(distance / speed)
        t = np.linspace(0, 1, frames + 1)
        places = self.place + t[:, None] * (end - self.place)
        turn = self._heading_to(*end) - self.heading if distance >= 1e-3 else 0
        limit = 1.5 * _TURN_PER_FRAME * np.arange(frames + 1)
        headings = self.heading + np.clip(turn, -limit, limit)
        if step.jump:
            axes = matrix_from_euler(0, headings)
            low, high = self._resting(places[[0, -1]], axes[[0, -1]])
            heights = low + (high - low) * t + 4 * step.jump * t * (1 - t)
            self._add(places[1:], axes[1:], heights[1:])
        else:
            reach = (end - self.place) / distance * 0.08
            rise = self._level(places + reach) - self._level(places - reach)
            pitch = -np.degrees(np.arctan2(np.where(np.abs(rise) > 0.25, 0, rise), 0.16))
            self._add(places[1:], matrix_from_euler(pitch, headings)[1:])
        self.place, self.heading = end, float(headings[-1])


def drop(box: Box, height: float) -> list[Box]:
    """Poses of a box that falls from `height` above its place."""
    return [box.moved((0, lift, 0)) for lift in np.arange(height, 0, -DROP_PER_FRAME)] + [box]


def fall(box: Box, height: float) -> list[Box]:
    """Poses after the first, of a box that gravity brings down by `height`."""
    t = np.linspace(0, 1, flight_frames(max(height, 0)) // 2 + 1)[1:]
    return [box.moved(-height * share**2 * _UP) for share in t]


def slide(box: Box, offset: Array, frames: int, rolls: bool = False) -> list[Box]:
    """Poses after the first, at a steady speed. A ball that `rolls` does not slip."""
    t = np.linspace(0, 1, frames + 1)[1:, None]
    turns = Rotation.from_rotvec(t * np.cross(_UP, offset) * rolls / (box.size[1] / 2))
    axes = turns.as_matrix() @ box.world_from_box
    return [Box(c, box.size, a) for c, a in zip(box.center + t * offset, axes, strict=True)]


def bounce(box: Box, offset: Array, height: float, count: int) -> list[Box]:
    """`count` hops, the first `height` high and each 0.6 of the one before."""
    hops = [(own, flight_frames(own)) for own in height * 0.6 ** np.arange(count)]
    phases = [(own, np.linspace(0, 1, frames + 1)[1:]) for own, frames in hops]
    lifts = np.concatenate([4 * own * t * (1 - t) for own, t in phases])
    along = np.linspace(0, 1, len(lifts) + 1)[1:]
    return [box.moved(t * offset + lift * _UP) for t, lift in zip(along, lifts, strict=True)]


def tip(box: Box, front: Array, degrees: float, side: float) -> Box:
    """Turn a box about a bottom edge, so that its top moves towards `front`, one of its own axes.

    The edge is the one at its front if `side` is positive, and otherwise the one at its back.
    """
    hinge = box.place((math.copysign(1, side) * front - _UP) / 2)
    axis = box.world_from_box @ np.cross(_UP, front)
    turn = Rotation.from_rotvec(axis * degrees, degrees=True).as_matrix()
    return Box(hinge + turn @ (box.center - hinge), box.size, turn @ box.world_from_box)
