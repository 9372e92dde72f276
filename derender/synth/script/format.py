"""Script format 1. docs/scenes.md describes it."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

from PIL import ImageColor
from pydantic import AfterValidator, BeforeValidator, Field

from derender.geometry.flat import FlatView
from derender.geometry.rigs import RIGS
from derender.io.fields import ANY_CASE, AS_LIST, AS_NUMBERS, AS_TYPED, Version, as_numbers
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
    if isinstance(value, str) and not re.fullmatch(r"[0-9., ()\[\]]+", value):
        return ImageColor.getcolor(value, "RGB")
    value = [*map(float, as_numbers(value))] if isinstance(value, str) else value
    # Channels that are all 1 or less are shares, as in Blender and matplotlib.
    if isinstance(value, list | tuple) and all(
        isinstance(c, int | float) and 0 <= _no_yes(c) <= 1 for c in value
    ):
        return [round(255 * channel) for channel in value]
    return value


def _one_number_is_every_side(value: Any) -> Any:
    sides = [value] if isinstance(value, int | float) else as_numbers(value)
    return sides * 3 if isinstance(sides, list) and len(sides) == 1 else sides


def _like(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


Number = Annotated[float, BeforeValidator(_no_yes)]
Metres = Annotated[Number, Field(ge=-30, le=30)]
Length = Annotated[Number, Field(ge=0.001, le=30)]
Speed = Annotated[Number, Field(ge=0.02, le=50)]  # Metres a second.
Seconds = Annotated[Number, Field(ge=0, le=600)]
Degrees = Annotated[float, Field(ge=-360, le=360)]
Channel = Annotated[int, BeforeValidator(_no_yes), Field(ge=0, le=255)]
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE, multiple_of=2)]
Place = Annotated[tuple[Metres, Metres], AS_NUMBERS]
Size = Annotated[tuple[Length, Length, Length], BeforeValidator(_one_number_is_every_side)]
Color = Annotated[tuple[Channel, Channel, Channel] | None, BeforeValidator(_rgb)]
Text = Annotated[str, AS_TYPED]
Name = Annotated[
    Text, _like(r"\w[\w -]{0,59}", "use up to 60 letters, digits, spaces, _ and -, as in v1_2")
]
TypeName = Annotated[
    Text, _like(r"[0-9]{1,3}\.[0-9]{1,3}", "use two numbers with a dot between them, as in 2.1")
]

Kind = Literal["agent", "object", "wall", "door", "platform", "ramp", "screen", "pit", "bridge"]
Shape = Literal["cube", "sphere", "cone", "cylinder", "pyramid", "octahedron", "bowl"]


class Thing(Strict):
    kind: Annotated[Kind, ANY_CASE]
    at: Place
    size: Size | None = None
    heading: Degrees = 0
    shape: Annotated[Shape, ANY_CASE] = "cube"
    color: Color = None
    face: Annotated[Face, ANY_CASE] = "eyes"
    transparent: bool = False
    above: Annotated[float, Field(ge=0, le=30)] = 0
    width: Length = 0.7  # Of a doorway, a pit's gap or a bridge.


class View(Strict):
    position: Annotated[tuple[Metres, Length, Metres], AS_NUMBERS]
    look_at: Annotated[tuple[Metres, Metres, Metres], AS_NUMBERS]
    field_of_view: float = Field(default=53, ge=5, le=140)


class Drawing(Strict):
    """A flat picture. By default it is just wide enough for all of the trial's videos."""

    view: Annotated[FlatView, ANY_CASE]
    look_at: Place | None = None
    width: Length | None = None


class Video(Strict):
    """`things` changes the script's own, key by key; null takes one away."""

    things: dict[Name, dict[str, Any] | None] = Field(default={}, max_length=MAX_THINGS)
    camera: Any = None
    steps: list[Any] = Field(default=[], max_length=MAX_STEPS)


class Trial(Strict):
    version: Version
    name: Name | None = None
    type: TypeName = "0.0"
    split: Annotated[Literal["train", "validation", "test"], ANY_CASE] = "test"
    camera: Any = "one_goal"
    size: Annotated[tuple[Side, Side] | None, AS_NUMBERS] = None
    look: Annotated[LookName, ANY_CASE] = "agent"
    seed: int = Field(default=0, ge=0)
    things: dict[Name, dict[str, Any]] = Field(default={}, max_length=MAX_THINGS)
    familiarization: Annotated[list[Video], AS_LIST] = Field(default=[], max_length=100)
    expected: Video | None = None
    surprising: Video | None = None


RIG_NAMES = [name for name, rig in RIGS.items() if not rig.ground]
