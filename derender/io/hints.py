"""What a user tells the derenderer about a video. docs/corrections.md describes the format.

A new key is a new field. Hints are merged field by field: tuples add up, and others are replaced.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from derender.errors import InputError
from derender.geometry.shapes import SHAPES
from derender.io.fields import (
    ANY_CASE,
    AS_LIST,
    AS_NUMBERS,
    AS_PATH,
    AS_TYPED,
    UserPath,
    Version,
    as_numbers,
)
from derender.io.files import Strict, read_json, validate
from derender.io.patterns import keys_for, matches_near, split_key
from derender.io.yaml_files import read_yaml

_MOST = 200  # Hints of a kind, for one video.
STUDY_HINTS = "hints.yaml"  # In a folder of states.
STRUCTURES = ("ramp", "doorway")
HINT_SHAPES = (*SHAPES, "box", *STRUCTURES, "other")
_SYNONYMS = {"ball": "sphere", "block": "box", "door": "doorway"}


def _one_line(name: str) -> str:
    if min(name) < " ":
        raise ValueError("a name cannot hold a tab or a line break")
    return name


def _with_area(region: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if region[0] >= region[2] or region[1] >= region[3]:
        numbers = "{:g},{:g},{:g},{:g}".format(*region)
        raise ValueError(f"the region {numbers} is empty: give left, top, right, bottom")
    return region


def _as_regions(value: Any) -> Any:
    """One region needs no list round it."""
    is_flat = isinstance(value, list | tuple) and value and isinstance(value[0], int | float)
    return [value] if is_flat or isinstance(value, str) else value


def _known_shape(word: str) -> str:
    if (shape := _SYNONYMS.get(word, word)) not in HINT_SHAPES:
        raise ValueError(f"expected one of {', '.join(HINT_SHAPES)}")
    return shape


def _as_extents(value: Any) -> Any:
    """One number is a width, and three are a width, a height and a depth."""
    value = [value] if isinstance(value, int | float) else as_numbers(value)
    if not isinstance(value, list | tuple):
        return value
    if len(value) not in (1, 3):
        raise ValueError("give a width, or [width, height, depth], or some of them by name")
    return dict(zip(("width", "height", "depth"), value, strict=False))


Role = Literal["agent", "object", "obstacle", "screen"]
World = Literal["auto", "agent", "generic", "above", "side"]
Pixels = Annotated[float, Field(ge=0, le=2**20)]
Metres = Annotated[float, Field(ge=1e-4, le=1e3)]
Name = Annotated[str, Field(min_length=1, max_length=80), AS_TYPED, AfterValidator(_one_line)]
Pattern = Annotated[str, Field(min_length=1, max_length=4096), AS_PATH]
Region = Annotated[tuple[Pixels, Pixels, Pixels, Pixels], AS_NUMBERS, AfterValidator(_with_area)]


class Extents(Strict):
    """Some of a thing's lengths. Its width is the longer of its two level sides."""

    width: Metres | None = None
    height: Metres | None = None
    depth: Metres | None = None

    @model_validator(mode="after")
    def _gives_a_length(self) -> Self:
        if not (self.width or self.height or self.depth):
            raise ValueError("give its width, its height or its depth")
        return self


class Point(Strict):
    """A thing in one frame, by a pixel of it, a box round it or its mask; and what it is."""

    at: Annotated[tuple[Pixels, Pixels], AS_NUMBERS] | None = None
    box: Region | None = None
    mask: UserPath | None = None
    frame: Annotated[int, Field(ge=0)] | None = None  # By default, the first that shows a scene.
    id: Name | None = None  # What it is called without hints. It picks among the things there.
    name: Name | None = None
    role: Annotated[Role | None, ANY_CASE] = None
    shape: Annotated[str, AfterValidator(_known_shape), ANY_CASE] | None = None
    size: Annotated[Extents | None, BeforeValidator(_as_extents)] = None
    support: Name | None = None  # "floor", "air", or another thing's name.
    until: Annotated[int, Field(ge=0)] | None = None  # The last frame that has that support.
    still: bool | None = None
    remove: bool | None = None
    note: Annotated[str, Field(max_length=400), AS_TYPED] | None = None  # For people only.

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        if not (self.at or self.box or self.mask):
            raise ValueError("give the thing's position with `at`, `box` or `mask`")
        if self.is_small and self.shape in STRUCTURES:
            raise ValueError(f"a {self.shape} is an obstacle, and cannot be an {self.role}")
        if self.until is not None and (not self.support or self.until < (self.frame or 0)):
            raise ValueError("`until` needs a `support`, and cannot come before `frame`")
        return self

    @property
    def is_small(self) -> bool:
        return self.role in ("agent", "object")

    def __str__(self) -> str:
        when = "" if self.frame is None else f" in frame {self.frame}"
        where = ",".join(f"{each:g}" for each in self.at or self.box or ()) or self.mask
        return f"the hint for {self.name or self.id or self.role or 'a thing'} at {where}{when}"


class KnownSize(Strict):
    """One length of an entity. Its width is the longer of its two level sides."""

    of: Name
    height: Metres | None = None
    width: Metres | None = None

    @model_validator(mode="after")
    def _gives_one_length(self) -> Self:
        if (self.height is None) == (self.width is None):
            raise ValueError("give either its height or its width")
        return self

    @property
    def metres(self) -> float:
        return self.height or self.width or 0.0

    def __str__(self) -> str:
        return f"the hint that {self.of} is {self.metres:g} m {'high' if self.height else 'wide'}"


class VideoHints(Strict):
    """The hints for one video. Pixels are those of the file, from its top-left corner."""

    things: Annotated[tuple[Point, ...], Field(max_length=_MOST), AS_LIST] = ()
    ignore: Annotated[
        tuple[Region, ...], Field(max_length=_MOST), BeforeValidator(_as_regions)
    ] = ()
    crop: Region | None = None
    size: KnownSize | None = None
    id_images: UserPath | None = None
    world: Annotated[World | None, ANY_CASE] = None

    @property
    def need_the_fit(self) -> bool:
        return any(getattr(self, name) for name in VideoHints.model_fields if name != "crop")

    def __or__(self, other: VideoHints) -> VideoHints:
        """Both. Where there can be only one value, it is the other's."""
        merged = {}
        for name, field in VideoHints.model_fields.items():
            ours, theirs = getattr(self, name), getattr(other, name)
            is_list = field.default == ()
            merged[name] = tuple(dict.fromkeys(ours + theirs)) if is_list else theirs or ours
        return validate(VideoHints, merged, "hints")

    def with_paths(self, change: Callable[[Path], Path]) -> Self:
        things = tuple(
            each.model_copy(update={"mask": each.mask and change(each.mask)})
            for each in self.things
        )
        id_images = self.id_images and change(self.id_images)
        return self.model_copy(update={"id_images": id_images, "things": things})


class Hints(VideoHints):
    """Hints for every video, and under `videos` for those whose path matches a pattern."""

    version: Version = 1
    videos: dict[Pattern, Annotated[VideoHints, BeforeValidator(lambda own: own or {})]] = Field(
        default={}
    )

    def plus(self, flags: VideoHints) -> Self:
        """With more hints for every video."""
        return self.model_copy(update=dict(self | flags))

    def over(self, others: Hints) -> Self:
        """Added to those of another file."""
        videos = {key: others.videos.get(key, own) | own for key, own in self.videos.items()}
        both = dict(others | self) | {"videos": others.videos | videos}
        return self.model_copy(update=both)

    def for_video(self, path: Path) -> VideoHints:
        hints = VideoHints() | self
        for key in keys_for(path, self.videos):
            hints |= self.videos[key]
        if not hints.id_images:
            return hints
        folder = str(hints.id_images).replace("{stem}", path.stem)
        if "{folder}" in folder:
            folder = f"{path.parent}{folder.split('{folder}')[-1]}"
        return hints.model_copy(update={"id_images": Path(folder)})

    def singles_out(self, path: Path) -> bool:
        return bool(keys_for(path, self.videos))

    def check_used(self, paths: Sequence[Path], source: str | Path) -> None:
        used = {key for path in paths for key in keys_for(path, self.videos)}
        if unused := [key for key in self.videos if key not in used]:
            raise InputError(source, f"videos: no input matches {unused[0]!r}")

    def check_near(self, path: Path) -> None:
        """A program may take a study's videos one by one, so a pattern may be for a neighbour."""
        used = keys_for(path, self.videos)
        for pattern, digest in map(split_key, self.videos):
            if not (digest or pattern in used or matches_near(path, pattern)):
                cause = f"neither {path.name} nor any file near it matches {pattern!r}"
                raise InputError("hints", f"videos: {cause}")


HintsOption = Hints | Mapping[str, Any] | str | Path | None


def load_hints(source: HintsOption, may_be_empty: bool = False) -> Hints:
    """From a YAML or JSON file, or from the same data as a dict."""
    if not isinstance(source, str | Path):
        return validate(Hints, {} if source is None else source, "hints")
    path = Path(source).expanduser()
    data = read_json(path) if path.suffix.lower() == ".json" else read_yaml(path)
    if data is None and not may_be_empty:
        raise InputError(path, "it holds no hints")
    hints, folder = validate(Hints, {} if data is None else data, path), path.absolute().parent
    videos = {pattern: own.with_paths(folder.joinpath) for pattern, own in hints.videos.items()}
    return hints.with_paths(folder.joinpath).model_copy(update={"videos": videos})
