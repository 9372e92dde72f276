"""State format 1."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from derender.geometry import Box, Camera
from derender.geometry.rotation import (
    Number,
    Quaternion,
    Vector,
    as_tuple,
    matrix_from_quaternion,
    quaternion_from_matrix,
)
from derender.state.labels import CLASS_COUNT, Category, category_of
from derender.state.looks import look_of

FORMAT = "derender.state"
VERSION = 1
FLAT_WORLDS = ("above", "side")

Length = Annotated[Number, Field(ge=0)]
Channel = Annotated[int, Field(ge=0, le=255)]
Item = TypeVar("Item")
# An error for each of a million items would take gigabytes.
Items = Annotated[list[Item], Field(fail_fast=True)]


class _Record(BaseModel):
    # Fields that this version does not know are kept, so saving a loaded state loses nothing.
    model_config = ConfigDict(frozen=True, extra="allow")


class Entity(_Record):
    """One agent, goal, obstacle or occluder in one frame. Lengths are in metres."""

    id: str = Field(min_length=1, description="Stable through the video")
    label: int = Field(
        ge=1, le=CLASS_COUNT, description="1-8 goals, 9 agent, 10 obstacle, 11 occluder"
    )
    center: Vector
    size: tuple[Length, Length, Length] = Field(description="Full extents along its own axes")
    rotation: Quaternion = Field(description="[x, y, z, w], local to world")
    visible: bool
    category: Category | None = None
    shape: str | None = None
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    box2d: tuple[Number, Number, Number, Number] | None = Field(
        default=None, description="Left, top, right, bottom in pixels"
    )
    outline: Items[Items[tuple[Number, Number]]] | None = Field(
        default=None,
        description="Polygons around the visible part, in pixels, for a flat thing or one with "
        "no shape",
    )
    color: tuple[Channel, Channel, Channel] | None = None
    velocity: Vector | None = Field(default=None, description="Metres per second")
    heading: Number | None = Field(default=None, description="Degrees: 0 faces +z, 90 faces +x")
    sigma: tuple[Length, Length, Length] | None = Field(
        default=None, description="Standard deviation of the centre along each world axis"
    )
    support: str | None = Field(default=None, description='"floor", "air" or the id of an entity')
    transparent: bool | None = None
    look: str | None = Field(
        default=None,
        description='Colour and shape, such as "red sphere"; the same for matching things in '
        "every video",
    )

    @classmethod
    def from_box(cls, id: str, label: int, box: Box, visible: bool = True, **rest: Any) -> Entity:
        if rest.get("color"):
            rest.setdefault("look", look_of(rest["color"], rest.get("shape"), label))
        return cls(
            id=id,
            label=label,
            center=as_tuple(box.center, 5),
            size=as_tuple(box.size, 5),
            rotation=as_tuple(quaternion_from_matrix(box.world_from_box)),
            visible=visible,
            category=category_of(label),
            **rest,
        )

    @property
    def described(self) -> str:
        """Its `look`; or if its state has none, what its colour and its shape give."""
        return self.look or look_of(self.color, self.shape, self.label)

    @property
    def box(self) -> Box:
        axes = matrix_from_quaternion(self.rotation)
        return Box(np.array(self.center), np.array(self.size), axes)


class FrameState(_Record):
    index: int = Field(ge=0)
    time: Number = Field(description="Seconds from the first frame")
    entities: Items[Entity]

    @model_validator(mode="after")
    def _ids_are_unique(self) -> FrameState:
        if len({entity.id for entity in self.entities}) < len(self.entities):
            raise ValueError("two entities share an id")
        return self


class VideoInfo(_Record):
    source: str
    width: int = Field(gt=0, le=2**20)
    height: int = Field(gt=0, le=2**20)
    fps: Annotated[Number, Field(gt=0)]
    path: str | None = Field(
        default=None, description="The video's path, relative to the folder of the state file"
    )
    digest: str | None = Field(
        default=None,
        description="A digest of the video's content, which identifies it after a move",
    )
    folder: str | None = Field(
        default=None, description="The folder of the state file, relative to the --out of its study"
    )
    start: int | None = Field(
        default=None, ge=0, description="The frame of the video that is this state's frame 0"
    )
    scene: int | None = Field(
        default=None, ge=1, description="Which of the video's scenes this state is, from 1"
    )
    scene_count: int | None = Field(
        default=None, ge=1, description="The number of scenes in the video"
    )
    options: dict[str, Any] | None = Field(
        default=None,
        description="The options given to `derender video`, with paths relative to its --out",
    )

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class SceneRange(_Record):
    """The frames that show one scene. `stop` is not among them."""

    start: int = Field(ge=0)
    stop: int = Field(ge=0)
    camera: Camera | None = Field(
        default=None, description="The scene's camera, if it differs from the state's"
    )


class Finding(_Record):
    """One reason to doubt a state."""

    code: str = Field(description="Stable from release to release")
    message: str = Field(description="What may be wrong, and what to do about it")
    frames: Items[int] = Field(description="The indices of the frames that it concerns")
    severity: Length | None = Field(
        default=None, description="How many times over its limit the measure is: 1 or more"
    )
    worst_frame: int | None = Field(
        default=None, description="The frame that shows the problem best"
    )
    box2d: tuple[Number, Number, Number, Number] | None = Field(
        default=None, description="Where to look in that frame: left, top, right, bottom"
    )
    entity: str | None = Field(default=None, description="The id of the entity in doubt")


class Quality(_Record):
    """What checking a state against its picture found."""

    verdict: Literal["good", "check"]
    findings: Items[Finding] = Field(default=[], description="The most severe first")


class StateRecord(_Record):
    """The fields of a `VideoState`."""

    format: Literal["derender.state"] = "derender.state"
    version: Literal[1] = 1
    video: VideoInfo
    camera: Camera
    weights: str | None = Field(
        default=None, description="A digest of the weights that made this state"
    )
    provenance: str | None = Field(
        default=None,
        description="A digest of the input, code, weights and options, which lets a rerun skip it",
    )
    side_files: dict[str, str] | None = Field(
        default=None, description='Digests of the "overlay", "csv" and "masks" written with it'
    )
    world: str | None = Field(
        default=None,
        description='Which priors were used: "agent" or "generic"; or if flat, "above" or "side"',
    )
    scenes: Items[SceneRange] | None = Field(
        default=None, description="Frames outside them have no entities"
    )
    quality: Quality | None = Field(default=None, description="Absent if it was never checked")
    warnings: Items[str] = []
    frames: Items[FrameState]

    @property
    def ids(self) -> list[str]:
        """Every entity's id, in the order in which they first appear."""
        return list(dict.fromkeys(e.id for frame in self.frames for e in frame.entities))

    def camera_at(self, frame: int) -> Camera:
        """That of the frame's scene."""
        own = (scene.camera for scene in self.scenes or () if scene.start <= frame < scene.stop)
        return next(own, None) or self.camera

    def with_entities(self, entities: Iterable[list[Entity]]) -> Self:
        """A copy with other entities: a list for each frame."""
        pairs = zip(self.frames, entities, strict=True)
        frames = [frame.model_copy(update={"entities": own}) for frame, own in pairs]
        return self.model_copy(update={"frames": frames})


AnyState = TypeVar("AnyState", bound=StateRecord)
