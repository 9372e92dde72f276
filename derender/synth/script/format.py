"""Script format 1. docs/scenes.md describes it."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from PIL import ImageColor
from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from derender.geometry.rigs import RIGS
from derender.io.files import Strict
from derender.state.images import MAX_SIDE, MIN_SIDE
from derender.synth.scene import MAX_THINGS, Face
from derender.synth.sets import LookName

MAX_STEPS = 1000


def _no_yes(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it cannot be true or false")
    return value


def _rgb(value: Any) -> Any:
    if value is None:
        raise ValueError('it is empty; a colour that starts with # needs quotes, as in "#ff5722"')
    return ImageColor.getcolor(value, "RGB") if isinstance(value, str) else value


Number = Annotated[float, BeforeValidator(_no_yes)]
Metres = Annotated[Number, Field(ge=-30, le=30)]
Length = Annotated[Number, Field(ge=0.001, le=30)]
Speed = Annotated[Number, Field(ge=0.02, le=50)]  # Metres a second.
Seconds = Annotated[Number, Field(ge=0, le=600)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Channel = Annotated[int, BeforeValidator(_no_yes), Field(ge=0, le=255)]
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE, multiple_of=2)]
Place = tuple[Metres, Metres]
Name = Annotated[str, Field(pattern=r"^\w[\w -]{0,59}$")]

Kind = Literal["agent", "object", "wall", "door", "platform", "ramp", "screen", "pit", "bridge"]
Shape = Literal["cube", "sphere", "cone", "cylinder", "pyramid", "octahedron", "bowl"]


class Thing(Strict):
    kind: Kind
    at: Place
    size: tuple[Length, Length, Length] | None = None
    heading: Degrees = 0
    shape: Shape = "cube"
    color: Annotated[tuple[Channel, Channel, Channel] | None, BeforeValidator(_rgb)] = None
    face: Face = "eyes"
    transparent: bool = False
    above: Annotated[float, Field(ge=0, le=30)] = 0
    width: Length = 0.7  # Of a doorway, a pit's gap or a bridge.

    @field_validator("size", mode="before")
    @classmethod
    def _one_number_is_every_side(cls, value: Any) -> Any:
        return (value,) * 3 if isinstance(value, int | float) else value


class View(Strict):
    position: tuple[Metres, Length, Metres]
    look_at: tuple[Metres, Metres, Metres]
    field_of_view: float = Field(default=53, ge=5, le=140)


class Video(Strict):
    """`things` changes the script's own, key by key; null takes one away."""

    things: dict[Name, dict[str, Any] | None] = Field(default={}, max_length=MAX_THINGS)
    camera: Any = None
    steps: list[Any] = Field(default=[], max_length=MAX_STEPS)


class Trial(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    version: Literal[1]
    name: Name | None = None
    type: Annotated[str, Field(pattern=r"^[0-9]{1,3}\.[0-9]{1,3}$")] = "0.0"
    split: Literal["train", "validation", "test"] = "test"
    camera: Any = "one_goal"
    size: tuple[Side, Side] | None = None
    look: LookName = "agent"
    seed: int = Field(default=0, ge=0)
    things: dict[Name, dict[str, Any]] = Field(default={}, max_length=MAX_THINGS)
    familiarization: list[Video] = Field(default=[], max_length=100)
    expected: Video | None = None
    surprising: Video | None = None

    @field_validator("familiarization", mode="before")
    @classmethod
    def _one_video_needs_no_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, dict) else value


RIG_NAMES = [name for name, rig in RIGS.items() if not rig.ground]
