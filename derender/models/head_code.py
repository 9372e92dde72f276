"""What the head's outputs mean: boxes and cameras to numbers near 1, and back.

| Outputs | Meaning |
|---|---|
| 0, 1 | The centre's pixel, from the middle of the mask, in mask diagonals |
| 2 | Depth, as the log of the mask's diagonal in metres at that depth |
| 3-5, 6-8 | Log size; rotation vector |
| 9-11, 12-14 | The camera's position; its Euler angles |
| 15, 16 | Log focal length; the centre's height above the ground |
| 17-23 | Logits of each rig, and of none |
| 24-69 | The description of the mask, which `description` explains |
"""

from __future__ import annotations

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.box import SYMMETRIES
from derender.geometry.camera import focal_length
from derender.geometry.rigs import PIT_GROUND, RIGS
from derender.geometry.rotation import (
    Array,
    euler_from_matrix,
    matrix_between,
    matrix_from_vector,
    vector_from_matrix,
)
from derender.models.description import (
    CLEARANCE,
    OUTPUT_COUNT,
    SUPPORT,
    SUPPORTS,
    Description,
    anchor_of,
)
from derender.models.specs import HeadSpec

PAPER_OUTPUTS, EXTRA_OUTPUTS = 15, 18 + len(RIGS)
CENTER, SHAPE, POSE, RIG = slice(0, 3), slice(3, 9), slice(9, 15), slice(17, EXTRA_OUTPUTS)
DEPTH, FOCAL, HEIGHT = 2, 15, 16

_USUAL_POSE = np.array([0.5, 1.5, 0.9, 20, 10, 0])  # Heading counts from 180.
_POSE_UNIT = np.array([1, 1, 1, 8, 15, 5])
_USUAL_SIZE, _USUAL_DIAGONAL = 0.2, 0.33


def output_count(spec: HeadSpec) -> int:
    return (EXTRA_OUTPUTS if spec.extra_outputs else PAPER_OUTPUTS) + OUTPUT_COUNT * spec.describes


def centered(camera: Camera, size: tuple[int, int]) -> Camera:
    """The camera aimed at the middle of the image: the head has no principal point."""
    aim = camera.rays(np.divide(size, 2))
    turn = matrix_between(camera.world_from_camera[:, 2], aim)
    euler = euler_from_matrix(turn @ camera.world_from_camera)
    return Camera.from_euler(camera.position, euler, size, camera.fx)


def encode(
    box: Box, mask_box: Array, camera: Camera, size: tuple[int, int], ground: float
) -> Array:
    """Targets (24, 18): a row for each way to name the box's axes; column 17 is the rig's index."""
    row = np.zeros(18)
    row[17] = next(
        (
            index
            for index, rig in enumerate(RIGS.values())
            if np.abs(rig.camera(size).project(box.center) - camera.project(box.center)).max() < 1
        ),
        len(RIGS),
    )
    camera = centered(camera, size)
    middle, diagonal = anchor_of(mask_box)
    depth = max(camera.to_camera(box.center)[2], 0.2)
    row[:2] = np.clip((camera.project(box.center) - middle) / diagonal, -3, 3)
    row[DEPTH] = np.log(depth * diagonal / camera.fx / _USUAL_DIAGONAL)
    euler = camera.euler
    euler[1] = euler[1] % 360 - 180
    row[POSE] = (np.concatenate([camera.position, euler]) - _USUAL_POSE) / _POSE_UNIT
    row[FOCAL], row[HEIGHT] = np.log(camera.fx / focal_length(size[0])), box.center[1] - ground
    rows = np.tile(row, (len(SYMMETRIES), 1))
    sizes = np.log(np.maximum(box.size @ np.abs(SYMMETRIES), 1e-3) / _USUAL_SIZE)
    turns = vector_from_matrix(box.world_from_box @ SYMMETRIES)
    rows[:, SHAPE] = np.hstack([sizes, turns])
    return rows


def decode_camera(outputs: Array, size: tuple[int, int], rigs: bool = True) -> Camera:
    """One camera from the rows (n, 15 or more) of any number of entities and frames."""
    row, focal = np.median(outputs, axis=0), None
    if len(row) > PAPER_OUTPUTS:
        focal = focal_length(size[0]) * np.exp(np.clip(row[FOCAL], -1, 1))
        if rigs and (index := row[RIG].argmax()) < len(RIGS):
            rig = list(RIGS.values())[index]
            return rig.camera(size).model_copy(update={"source": f"head:{rig.name}"})
    pose = row[POSE] * _POSE_UNIT + _USUAL_POSE + (0, 0, 0, 0, 180, 0)
    return Camera.from_euler(pose[:3], pose[3:], size, focal, "head")


def _described_box(description: Description, camera: Camera, depth: float) -> Box:
    """On the floor, or at its described height. Where neither is in reach, it is at `depth`."""
    is_raised = SUPPORTS[description.outputs[SUPPORT].argmax()] != "floor"
    clearance = np.expm1(description.measures[CLEARANCE].clip(0, 5)) * is_raised
    return description.box(
        camera, np.nan_to_num(description.depth_on(camera, 0, clearance), nan=depth)
    )


def decode_box(row: Array, mask_box: Array, camera: Camera) -> Box:
    """From the paper's outputs; or off AGENT's rigs from the description, if there is one."""
    middle, diagonal = anchor_of(mask_box)
    pixel = middle + row[:2] * diagonal
    depth = np.exp(np.clip(row[DEPTH], -5, 5)) * _USUAL_DIAGONAL * camera.fx / diagonal
    if len(row) > EXTRA_OUTPUTS and row[RIG].argmax() == len(RIGS):
        return _described_box(Description(row[EXTRA_OUTPUTS:], mask_box), camera, depth)
    if len(row) > PAPER_OUTPUTS:
        # Well below the camera, height above the ground fixes depth better than size does.
        points = [camera.cast(pixel, ground + row[HEIGHT]) for ground in (0, PIT_GROUND)]
        by_height = min(camera.to_camera(points)[:, 2], key=lambda own: abs(own - depth))
        if 0 < row[HEIGHT] < 0.45 and abs(by_height / depth - 1) < 0.2:
            depth = by_height
    size = _USUAL_SIZE * np.exp(np.clip(row[3:6], -5, 5))
    axes = matrix_from_vector(row[6:9])
    return Box(camera.position + camera.rays(pixel) * depth, size, axes)
