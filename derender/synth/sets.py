"""A room and a named look for things that are already placed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rigs import BACK_WALL_Z
from derender.geometry.rotation import as_tuple, matrix_from_euler
from derender.synth.lab.setting import any_sky, sample_lab_look
from derender.synth.looks import in_playroom, sample_look
from derender.synth.scene import Body, Look, Room, Scene, Surface

LookName = Literal["agent", "plain", "wide", "lab", "playroom"]

_SKY = (170, 175, 182)


def room_around(camera: Camera, boxes: Sequence[Box]) -> Room:
    """AGENT's room if the camera and the boxes fit it; otherwise one with its wall behind them."""
    eye, (right, _, forward) = np.array(camera.position), camera.world_from_camera.T
    corners = np.concatenate([box.corners for box in boxes] or [eye[None] + 3 * forward])[:, ::2]
    usual = Room(sky=_SKY)
    inside = np.abs(np.vstack([corners, eye[::2]]) - usual.middle).max() < 5
    if inside and right[0] < -0.7 and min(corners[:, 1].min() + 0.05, eye[2]) > BACK_WALL_Z:
        return usual
    heading = 90 * round(np.degrees(np.arctan2(right[2], -right[0])) / 90)
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    radius = max(float(np.linalg.norm(corners - middle, axis=1).max()), 0.5)
    away = float(np.linalg.norm(eye[::2] - middle))
    behind = np.vstack([corners, eye[::2]]) - middle
    back = max(-(behind @ matrix_from_euler(0, heading)[::2, 2]).min(), 0) + 0.5 * radius + 0.5
    side = max(20, 3 * radius, 3 * away)
    return Room(
        as_tuple(middle), heading, back, away + radius + 5, side, "back", 2 * radius + 1, _SKY
    )


def _look(name: LookName, rng: np.random.Generator, room: Room, unit: float) -> Look:
    if name == "lab":
        walls: Literal["none", "back"] = "none" if rng.random() < 0.4 else "back"
        room = replace(room, walls=walls, sky=any_sky(rng), back=room.back + 30 * (walls == "none"))
        return sample_lab_look(rng, room, unit)
    look = sample_look(rng, wide=name == "wide")
    if name == "plain":
        floor, wall = (Surface("plain", (grey,) * 3, 0, 1, 1) for grey in (200, 165))
        look = replace(look, floor=floor, wall=wall)
    return replace(look, room=room, sun=as_tuple(matrix_from_euler(0, room.heading) @ look.sun))


def dress(
    camera: Camera,
    size: tuple[int, int],
    bodies: list[Body],
    frame_count: int,
    look: LookName,
    seed: int,
    shown: Sequence[Box],
) -> Scene:
    """The scene of these bodies, in a room that keeps the boxes `shown` in view."""
    rng = np.random.default_rng(seed)
    unit = min((float(np.median(box.size)) for box in shown if box.volume), default=0.2)
    slabs = [body.last.corners[:, 1].max() for body in bodies if body.color is None]
    chosen = _look(look, rng, room_around(camera, shown), unit)
    scene = Scene(camera, size, bodies, frame_count, chosen, float(max(slabs, default=0)))
    return in_playroom(rng, scene) if look == "playroom" else scene
