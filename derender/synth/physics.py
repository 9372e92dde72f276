"""Rigid bodies under gravity, simulated by MuJoCo in our own axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array, quaternion_from_matrix
from derender.state.layout import FPS
from derender.synth.meshes import hull_points
from derender.synth.scene import Body

GRAVITY = 9.81
_STEPS = 20  # A frame.
_STIFFNESS = 6e4  # Of contacts, per unit of mass.
_STILL = 2e-3  # A move of less than this share of a thing's size is not recorded.
_REST = 10  # Frames without a move that end a simulation.
_LYING = (math.sqrt(0.5), math.sqrt(0.5), 0, 0)  # Turns MuJoCo's z to our y, for cylinders.


@dataclass(frozen=True)
class Rigid:
    """A body at its first pose, with its velocities in metres and radians a second."""

    body: Body
    velocity: Array = field(default_factory=lambda: np.zeros(3))
    spin: Array = field(default_factory=lambda: np.zeros(3))
    friction: float = 0.6
    damping: float = 0.6  # The damping ratio of its contacts: at 0.1 it bounces well.
    rolling: float = 0.05  # Rolling resistance, as a share of its radius.
    density: float = 500.0


def _pose(box: Box) -> dict[str, Array]:
    return {"pos": box.center, "quat": np.roll(quaternion_from_matrix(box.world_from_box), 1)}


def _collider(spec: Any, body: Body) -> dict[str, Any]:
    """The fields of a geom: a primitive if there is one, or else the convex hull."""
    from derender.synth.engine import mujoco

    half, kinds = body.last.size / 2, mujoco.mjtGeom
    shape = None if body.parts else body.shape
    if shape == "cube":
        return {"type": kinds.mjGEOM_BOX, "size": half}
    if shape == "sphere" and not np.ptp(half):
        return {"type": kinds.mjGEOM_SPHERE, "size": half}
    if shape == "cylinder" and half[0] == half[2]:
        return {"type": kinds.mjGEOM_CYLINDER, "size": half, "quat": _LYING}
    solids = body.solids(Box(np.zeros(3), body.last.size))
    points = np.concatenate([box.place(hull_points(part.shape, 12)) for part, box in solids])
    spec.add_mesh(name=body.name, uservert=points.ravel())
    return {"type": kinds.mjGEOM_MESH, "meshname": body.name}


def _model(rigids: Sequence[Rigid], fixed: Sequence[Box]) -> Any:
    from derender.synth.engine import mujoco

    spec, kinds = mujoco.MjSpec(), mujoco.mjtGeom
    spec.option.timestep, spec.option.gravity = 1 / FPS / _STEPS, (0, -GRAVITY, 0)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    up = np.multiply(_LYING, (1, -1, 1, 1))
    spec.worldbody.add_geom(type=kinds.mjGEOM_PLANE, size=(0, 0, 1), quat=up)
    for box in fixed:
        spec.worldbody.add_geom(type=kinds.mjGEOM_BOX, size=box.size / 2, **_pose(box))
    for rigid in rigids:
        link = spec.worldbody.add_body(**_pose(rigid.body.last))
        link.add_freejoint()
        resistance = rigid.rolling * rigid.body.last.size.min() / 2
        link.add_geom(
            **_collider(spec, rigid.body),
            density=rigid.density,
            priority=1,
            condim=3 if rigid.body.shape == "cube" and not rigid.body.parts else 6,
            friction=(rigid.friction, resistance, resistance),
            solref=(-_STIFFNESS, -2 * rigid.damping * math.sqrt(_STIFFNESS)),
        )
    return spec.compile()


def simulate(rigids: Sequence[Rigid], fixed: Sequence[Box], frames: int) -> list[Body]:
    """Their bodies with up to `frames` poses, on the floor and among `fixed` boxes."""
    from derender.synth.engine import mujoco

    model = _model(rigids, fixed)
    data = mujoco.MjData(model)
    paths = [[rigid.body.last] for rigid in rigids]
    data.qvel = np.ravel([(r.velocity, r.spin @ r.body.last.world_from_box) for r in rigids])
    for frame in range(1, frames):
        mujoco.mj_step(model, data, _STEPS)
        mujoco.mj_kinematics(model, data)
        for path, center, axes in zip(paths, data.xpos[1:], data.xmat[1:], strict=True):
            last, turned = path[-1], axes.reshape(3, 3)
            shift = np.abs(center - last.center).max() / last.size.max()
            if shift + np.abs(turned - last.world_from_box).max() > _STILL:
                path += [last] * (frame - len(path)) + [Box(center, last.size, turned)]
        if frame > max(map(len, paths)) + _REST:
            break
    return [replace(rigid.body, poses=path) for rigid, path in zip(rigids, paths, strict=True)]
