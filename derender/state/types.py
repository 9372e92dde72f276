"""State format 1."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from derender.errors import InputError
from derender.files import write_text
from derender.geometry import Box, Camera
from derender.geometry.rotation import (
    Array,
    Number,
    Quaternion,
    Vector,
    as_tuple,
    matrix_from_quaternion,
    quaternion_from_matrix,
)
from derender.state.labels import CLASS_COUNT, Category, category_of
from derender.state.masks import MaskPainter
from derender.state.tabular import arrays_of, csv_of, rows_of

FORMAT = "derender.state"
VERSION = 1

FileFormat = Literal["state", "agent", "processed"]
Length = Annotated[Number, Field(ge=0)]
Channel = Annotated[int, Field(ge=0, le=255)]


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
    color: tuple[Channel, Channel, Channel] | None = None
    velocity: Vector | None = Field(default=None, description="Metres a second")
    heading: Number | None = Field(default=None, description="Degrees: 0 faces +z, 90 faces +x")
    sigma: tuple[Length, Length, Length] | None = Field(
        default=None, description="Standard deviation of the centre along each world axis"
    )
    support: str | None = Field(default=None, description='"floor", "air" or the id of an obstacle')
    transparent: bool | None = None

    @classmethod
    def from_box(cls, id: str, label: int, box: Box, visible: bool = True, **rest: Any) -> Entity:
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
    def box(self) -> Box:
        axes = matrix_from_quaternion(self.rotation)
        return Box(np.array(self.center), np.array(self.size), axes)


class FrameState(_Record):
    index: int = Field(ge=0)
    time: Number = Field(description="Seconds from the first frame")
    entities: list[Entity]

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

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class VideoState(_Record):
    """The camera of a video, and the entities in each of its frames."""

    format: Literal["derender.state"] = "derender.state"
    version: Literal[1] = 1
    video: VideoInfo
    camera: Camera
    weights: str | None = Field(
        default=None, description="A digest of the weights that made this state"
    )
    provenance: str | None = Field(
        default=None,
        description="A digest of the input, weights and options, which lets a rerun skip it",
    )
    warnings: list[str] = []
    frames: list[FrameState]

    @property
    def ids(self) -> list[str]:
        """Every entity's id, in the order in which they first appear."""
        return list(dict.fromkeys(e.id for frame in self.frames for e in frame.entities))

    def with_entities(self, entities: Iterable[list[Entity]]) -> VideoState:
        """A copy with other entities: a list for each frame."""
        pairs = zip(self.frames, entities, strict=True)
        frames = [frame.model_copy(update={"entities": own}) for frame, own in pairs]
        return self.model_copy(update={"frames": frames})

    def to_arrays(self) -> dict[str, Array]:
        """Arrays over T frames and N entities. What is absent or unknown is NaN, 0 or False.

        `id` (N,); `time` (T,); `present`, `visible`, `label` and `heading` (T, N); `center`,
        `size`, `velocity` and `sigma` (T, N, 3); `rotation` (T, N, 4).
        """
        return arrays_of(self)

    def to_table(self) -> list[dict[str, Any]]:
        """A row for each entity in each frame, as `pandas.DataFrame` takes them."""
        return rows_of(self)

    def masks(self, frame: int) -> dict[str, Array]:
        """By id, booleans (height, width): where each entity's shape shows in this frame."""
        entities = self.frames[frame].entities
        rows = MaskPainter(self.camera, self.video.size).paint(entities)
        return {entity.id: rows == row for row, entity in enumerate(entities)}

    def save_csv(self, path: str | Path) -> None:
        """Write `to_table`, atomically."""
        write_text(Path(path), csv_of(self))

    def save(self, path: str | Path, format: FileFormat = "state") -> None:
        """Write JSON, atomically: ours, AGENT's state_info.json, or its processed form."""
        if format == "state":
            text = self.model_dump_json(exclude_none=True)
        elif format in ("agent", "processed"):
            from derender.state.agent_writer import agent_records, like_the_dataset  # A cycle.

            text = json.dumps(agent_records(like_the_dataset(self), format == "processed"))
        else:
            raise InputError("format", f"expected 'state', 'agent' or 'processed', not {format!r}")
        write_text(Path(path), text + "\n")


def state_schema() -> dict[str, Any]:
    """The JSON Schema of a state file."""
    schema = VideoState.model_json_schema()
    schema["required"] = ["format", "version", *schema["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
