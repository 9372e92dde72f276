"""The head's description of a mask: what it is, its box with an uncertainty, and its support.

A description does not depend on the camera. Lengths are in diagonals of the mask's bounding
rectangle at the thing's depth, and directions are in the *view frame*: a level frame whose z points
away from the camera, through the thing.

A box's size and rotation are given together as the matrix logarithm `R diag(log size) R'`. It is
the same for all 24 ways of naming the box's axes, it ignores the heading of a round thing, and it
can be averaged over frames. `proportions_of` lists its six independent terms.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import SHAPES
from derender.state.passes import CLUTTER

SHAPE_NAMES = (*SHAPES, "other")
SUPPORTS = ("floor", "thing", "air")
KINDS = ("thing", "part", "several", *CLUTTER)
VIEWS = ("3d", "above", "side")  # The last two are of flat animations.

#: The measures. OFFSET is the centre's pixel from the mask's middle. ELEVATION is the angle in
#: radians at which the camera looks down on it. CLEARANCE is log(1 + its height above the floor).
OFFSET, PROPORTIONS, ELEVATION, CLEARANCE = slice(0, 2), slice(2, 8), 8, 9
WIDTH, ASPECT = 2, 3  # The first two of the proportions.
MEASURE_COUNT = 10
#: The outputs: the measures, the log of each one's Laplace scale, the cosine and sine of four times
#: the heading, and logits.
MEASURES, LOG_SCALES, TURN = slice(0, 10), slice(10, 20), slice(20, 22)
SHAPE, SUPPORT, KIND, UPRIGHT, FACE = slice(22, 30), slice(30, 33), slice(33, 41), 41, 42
VIEW, OUTPUT_COUNT = slice(43, 46), 46
#: What mirroring the picture does to the measures.
MIRRORED_MEASURES = np.array([-1, 1, 1, 1, 1, -1, -1, 1, 1, 1])

_DEPTH_RANGE = 0.1, 40.0  # Metres. A level that is met only outside this carries nothing.
_SURELY = 9.0  # Log odds.
_SIDE_RANGE = 0.01, 8.0  # Mask diagonals. Sides beyond these are not told apart.
#: From the matrix logarithm's terms xx, yy, zz, xz, xy and yz to the proportions.
_TERMS = [0, 1, 2, 0, 0, 1], [0, 1, 2, 2, 1, 2]
_FROM_TERMS = scipy.linalg.block_diag([[0.5, 0, 0.5], [-0.5, 1, -0.5], [1, 0, -1]], 2 * np.eye(3))


def anchor_of(mask_box: Array) -> tuple[Array, float]:
    """The middle and the diagonal of a bounding rectangle, in pixels."""
    return (mask_box[:2] + mask_box[2:]) / 2, float(np.hypot(*(mask_box[2:] - mask_box[:2])))


def elevation_of(rays: Array) -> Array:
    """Radians below the horizontal."""
    return np.arctan2(-rays[..., 1], np.hypot(rays[..., 0], rays[..., 2]))


def view_heading(camera: Camera, pixel: Array) -> float:
    """The view frame's heading in degrees. It tends to the camera's as the view gets steeper."""
    ray = camera.rays(pixel)
    right, up, forward = ray @ camera.world_from_camera
    aside = np.arctan2(right, np.hypot(up, forward)) * np.cos(elevation_of(ray))
    x, _, z = camera.world_from_camera[:, 0]
    return float(np.degrees(np.arctan2(-z, x) + aside))


def proportions_of(sides: Array) -> Array:
    """Six numbers for each box, from its three sides as the columns of (..., 3, 3).

    For an upright box they are the logs of its mean width and of its height over that; the log of
    its width over its depth, times the cosine and minus the sine of twice its heading; and two
    zeros, which are otherwise its tilt.
    """
    lengths = np.linalg.norm(sides, axis=-2, keepdims=True).clip(1e-9)
    logarithm = (sides * np.log(lengths.clip(*_SIDE_RANGE)) / lengths**2) @ sides.swapaxes(-1, -2)
    return logarithm[..., _TERMS[0], _TERMS[1]] @ _FROM_TERMS.T


def measures_of(box: Box, mask_box: Array, camera: Camera, height: float) -> Array:
    """The true measures of a box whose lowest point is `height` metres above the floor."""
    middle, diagonal = anchor_of(mask_box)
    pixel, depth = camera.project_with_depth(box.center)
    unit = max(float(depth), 0.2) * diagonal / camera.fx
    sides = matrix_from_euler(0, -view_heading(camera, middle)) @ box.frame[:, :3] / unit
    offset, elevation = ((pixel - middle) / diagonal).clip(-3, 3), elevation_of(camera.rays(middle))
    return np.array([*offset, *proportions_of(sides), elevation, np.log1p(max(height, 0) / unit)])


@dataclass(frozen=True, eq=False)
class Description:
    """The head's outputs for one mask in one frame."""

    outputs: Array
    mask_box: Array
    frame: int = 0
    #: That of the mask, once the thing has been tracked.
    outline: Array = field(default_factory=lambda: np.zeros((0, 5)))

    @property
    def measures(self) -> Array:
        return self.outputs[MEASURES]

    @property
    def scales(self) -> Array:
        """The expected absolute error of each measure."""
        return np.exp(self.outputs[LOG_SCALES])

    @property
    def center_pixel(self) -> Array:
        middle, diagonal = anchor_of(self.mask_box)
        return middle + diagonal * self.measures[OFFSET]

    def log_probabilities(self, logits: slice) -> Array:
        """Of the classes of `SHAPE`, `SUPPORT`, `KIND` or `VIEW`."""
        return self.outputs[logits] - np.logaddexp.reduce(self.outputs[logits])

    def as_upright(self, is_upright: bool = True) -> Description:
        """The same, for a thing that is taken to be upright, or not to be."""
        outputs = self.outputs.copy()
        outputs[UPRIGHT] = _SURELY if is_upright else -_SURELY
        return replace(self, outputs=outputs)

    def box(self, camera: Camera, depth: float) -> Box:
        """The box that it describes, with its centre at this z-depth."""
        middle, diagonal = anchor_of(self.mask_box)
        logarithm = np.zeros((3, 3))
        logarithm[_TERMS] = np.linalg.solve(_FROM_TERMS, self.measures[PROPORTIONS])
        if self.outputs[UPRIGHT] > 0:
            # Twice the heading says little of a nearly square footprint, but four times it does.
            oblong = complex(logarithm[0, 0] - logarithm[2, 2], -2 * logarithm[0, 2])
            heading = np.angle(complex(*self.outputs[TURN]) + oblong**2) / 4
            axes = matrix_from_euler(0, np.degrees(heading))
            logs = np.diag(axes.T @ (logarithm + np.triu(logarithm, 1).T) @ axes)
        else:
            logs, axes = np.linalg.eigh(logarithm, "U")
            axes = axes * np.linalg.det(axes)
        size = np.exp(logs.clip(-5, 3)) * depth * diagonal / camera.fx
        center = camera.position + camera.rays(self.center_pixel) * depth
        return Box(center, size, matrix_from_euler(0, view_heading(camera, middle)) @ axes)

    def depth_on(self, camera: Camera, level: float, clearance: float = 0.0) -> float:
        """The z-depth at which its box is `clearance` mask diagonals above a level; or NaN."""
        lowest = self.box(camera, 1).corners[:, 1].min()
        drop = camera.position[1] - lowest + clearance * anchor_of(self.mask_box)[1] / camera.fx
        depth = (camera.position[1] - level) / drop if drop else np.nan
        return float(depth) if _DEPTH_RANGE[0] < depth < _DEPTH_RANGE[1] else np.nan
