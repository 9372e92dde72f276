"""The camera: a pinhole, perhaps behind a lens that distorts."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from derender.geometry.distortion import Distortion
from derender.geometry.rotation import (
    Array,
    Number,
    Quaternion,
    Vector,
    as_tuple,
    euler_from_matrix,
    matrix_from_euler,
    matrix_from_quaternion,
    quaternion_from_matrix,
)

AGENT_FIELD_OF_VIEW = 53.0
NEAR = 0.05


def _from_opencv(value: Any) -> Any:
    """`cv2.calibrateCamera` gives a row or a column, and pads its rational model with zeros."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, list | tuple):
        return value
    flat = [item for own in value for item in (own if isinstance(own, list | tuple) else [own])]
    if any(flat[8:]):
        raise ValueError("only OpenCV's first 8 terms are modelled; calibrate without the others")
    return flat[:8]


Coefficients = Annotated[
    tuple[Annotated[float, Field(allow_inf_nan=False, ge=-1e3, le=1e3)], ...],
    Field(
        min_length=1,
        max_length=8,
        description="OpenCV's k1, k2, p1, p2, k3 to k6, or the first few",
    ),
    BeforeValidator(_from_opencv),
]


def focal_length(width: float, field_of_view: float = AGENT_FIELD_OF_VIEW) -> float:
    """Pixels, for a horizontal field of view in degrees."""
    return width / 2 / math.tan(math.radians(field_of_view) / 2)


@lru_cache(maxsize=256)
def _matrix(quaternion: Quaternion) -> Array:
    matrix = matrix_from_quaternion(quaternion)
    matrix.flags.writeable = False
    return matrix


class Camera(BaseModel):
    """Looks along its own +z, with +x to the right of the image and +y up.

    Pixel (0, 0) is the top-left corner of the image, so the centre of `image[2, 5]` is
    (u, v) = (5.5, 2.5).
    """

    model_config = ConfigDict(frozen=True)

    position: Vector
    rotation: Quaternion
    fx: Annotated[Number, Field(gt=0)]
    fy: Annotated[Number, Field(gt=0)]
    cx: Number
    cy: Number
    distortion: Coefficients | None = None
    source: str | None = None

    @classmethod
    def from_euler(
        cls,
        position: ArrayLike,
        euler: ArrayLike,
        size: tuple[int, int],
        focal: float | None = None,
        source: str | None = None,
    ) -> Camera:
        """A camera centred on an image of (width, height); AGENT's lens unless `focal` is given."""
        focal = round(float(focal or focal_length(size[0])), 4)
        rotation = quaternion_from_matrix(matrix_from_euler(*np.asarray(euler, float)))
        return cls(
            position=as_tuple(position),
            rotation=as_tuple(rotation, 8),
            fx=focal,
            fy=focal,
            cx=size[0] / 2,
            cy=size[1] / 2,
            source=source,
        )

    @property
    def world_from_camera(self) -> Array:
        """The 3x3 rotation, whose columns are the right, up and forward directions."""
        return _matrix(self.rotation)

    @property
    def euler(self) -> Array:
        return euler_from_matrix(self.world_from_camera)

    @property
    def _lens(self) -> Distortion:
        return Distortion(self.distortion or (), (self.fx, self.fy), (self.cx, self.cy))

    def to_camera(self, points: ArrayLike) -> Array:
        """World points (..., 3) in camera coordinates."""
        return (np.asarray(points, float) - self.position) @ self.world_from_camera

    def project(self, points: ArrayLike) -> Array:
        """World points (..., 3) to pixels (..., 2). Points behind `NEAR` are held at it."""
        return self.project_with_depth(points)[0]

    def project_with_depth(self, points: ArrayLike) -> tuple[Array, Array]:
        local = self.to_camera(points)
        depth, pixels = np.maximum(local[..., 2], NEAR), np.empty((*local.shape[:-1], 2))
        pixels[..., 0] = self.cx + self.fx * local[..., 0] / depth
        pixels[..., 1] = self.cy - self.fy * local[..., 1] / depth
        return self._lens.bend(pixels) if self.distortion else pixels, depth

    def rays(self, pixels: ArrayLike) -> Array:
        """World directions (..., 3) through pixels (..., 2), each of z-depth 1."""
        pixels = np.asarray(pixels, float)
        pixels = self._lens.straighten(pixels) if self.distortion else pixels
        flat = (pixels - (self.cx, self.cy)) / (self.fx, -self.fy)
        axes = self.world_from_camera.T
        return flat @ axes[:2] + axes[2]

    def cast(self, pixels: ArrayLike, level: float, axis: int = 1) -> Array:
        """Where pixels' rays meet the plane `point[axis] == level`; far away if they never do."""
        rays = self.rays(pixels)
        with np.errstate(divide="ignore", invalid="ignore"):
            depth = (level - self.position[axis]) / rays[..., axis : axis + 1]
        return np.asarray(self.position) + rays * np.where((depth > 0) & (depth < 1e3), depth, 1e3)

    def window(self, left: float, top: float, scale: float = 1.0) -> Camera:
        """The camera of this image cropped at (left, top) and then resized by `scale`."""
        return self.model_copy(
            update={
                "fx": self.fx * scale,
                "fy": self.fy * scale,
                "cx": (self.cx - left) * scale,
                "cy": (self.cy - top) * scale,
            }
        )


class PartialCamera(BaseModel):
    """What is known of a camera: any of its fields."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    position: Vector | None = None
    rotation: Quaternion | None = None
    fx: Annotated[Number, Field(gt=0)] | None = None
    fy: Annotated[Number, Field(gt=0)] | None = None
    cx: Number | None = None
    cy: Number | None = None
    distortion: Coefficients | None = None
    source: str | None = None

    @model_validator(mode="after")
    def _distortion_has_units(self) -> PartialCamera:
        if any(self.distortion or ()) and not (self.fx or self.fy):
            raise ValueError("distortion is in units of the focal length, so give fx too")
        return self

    @classmethod
    def of(cls, camera: Camera) -> PartialCamera:
        return cls(**dict(camera))

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None and name != "source"}

    def window(self, left: float, top: float) -> PartialCamera:
        """For this image cropped at (left, top)."""
        shifts = {"cx": left, "cy": top}
        moved = {
            name: self.given[name] - shift for name, shift in shifts.items() if name in self.given
        }
        return self.model_copy(update=moved)

    def whole(self) -> Camera | None:
        """The camera, if nothing is missing. One focal length stands for both."""
        given = {"fx": self.fy, "fy": self.fx} | self.given
        return (
            Camera.model_validate(given)
            if given["fx"] and {"position", "rotation", "cx", "cy"} <= {*given}
            else None
        )

    def agrees(self, camera: Camera) -> bool:
        """Whether a camera has these values, as nearly as they are usually written."""
        if self.rotation and abs(np.dot(self.rotation, camera.rotation)) < 0.99999 * math.hypot(
            *self.rotation
        ):
            return False
        others = {name: value for name, value in self.given.items() if name != "rotation"}
        return all(
            np.allclose(value, getattr(camera, name), 0.002, 0.002)
            for name, value in others.items()
        )
