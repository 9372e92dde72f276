"""Filming a script as a flat animation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.geometry import Box
from derender.geometry.flat import FlatView, Plane
from derender.geometry.rotation import Array
from derender.state.labels import AGENT, category_of
from derender.synth.flat.figures import drawn_flat, rectangle_of
from derender.synth.flat.scene import FlatScene
from derender.synth.scene import Body
from derender.synth.script.format import Drawing, Thing
from derender.synth.stage import StepError

_MARGIN = 0.3  # Metres around everything, where the script does not say how wide the picture is.
_GROUND = 0.16  # The share of a side view that is below the floor.
_LINTEL = "_with_door_3"  # From above, it would close its doorway.
_UNDRAWN = {"above": ("pit", "bridge", "platform", "ramp"), "side": ("pit", "bridge", "door")}


def check_drawable(things: dict[str, Thing], view: FlatView) -> None:
    for name, thing in things.items():
        if thing.kind in _UNDRAWN[view]:
            raise StepError(f"{name}: kind {thing.kind} cannot be drawn with the camera `{view}`")


def _corners(bodies: Sequence[Body]) -> Array:
    """Of every pose; but a wall or a screen may drop in from out of the picture, and lift out."""
    boxes = []
    for body in bodies:
        poses = [pose for pose in dict.fromkeys(body.poses) if pose]
        lowest = min(pose.center[1] for pose in poses)
        boxes += [pose for pose in poses if body.label <= AGENT or pose.center[1] < lowest + 1e-6]
    return np.concatenate([box.corners for box in boxes])


def framing(drawing: Drawing, size: tuple[int, int], bodies: Sequence[Body]) -> tuple[Plane, Array]:
    """The picture's plane, and the point of the floor that is at its origin."""
    corners, side = _corners(bodies), drawing.view == "side"
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2 * (1, 0, 1)
    middle = middle if drawing.look_at is None else np.insert(drawing.look_at, 1, 0)
    x, y, z = np.abs(corners - middle).max(axis=0) + _MARGIN
    needed = max(2 * x / size[0], (y / (1 - _GROUND) if side else 2 * z) / size[1])
    metres = drawing.width / size[0] if drawing.width else float(needed)
    return Plane(size, metres, round((1 - _GROUND) * size[1]) if side else None), middle


def flattened(bodies: Sequence[Body], frame_count: int, plane: Plane, middle: Array) -> FlatScene:
    """What does not show in the picture gives way to the conventions of a flat world."""

    def flat(body: Body) -> Body:
        def pose(box: Box) -> Box:
            into = plane.camera.world_from_camera[:, 2]
            box = box.moved(-middle - into * ((box.center - middle) @ into))
            shown = rectangle_of(plane.camera, plane.view, body.label, box)
            return plane.box(shown, category_of(body.label))

        poses = {box: box and pose(box) for box in set(body.poses)}
        return replace(body, poses=[poses[box] for box in body.poses])

    kept = [flat(body) for body in bodies if not body.name.endswith(_LINTEL)]
    return drawn_flat(plane.camera, plane.size, kept, frame_count, plane.view)
