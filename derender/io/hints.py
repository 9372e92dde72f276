"""What a user tells the derenderer about a video. docs/corrections.md describes the format.

A new key is a new field. Hints are merged field by field: tuples add up, and others are replaced.
"""

from __future__ import annotations

import glob
import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from derender.errors import InputError
from derender.io.fields import ANY_CASE, AS_LIST, AS_NUMBERS, AS_PATH, AS_TYPED, UserPath, Version
from derender.io.files import Strict, read_json, validate
from derender.io.yaml_files import read_yaml

_MOST = 200  # Hints of a kind, for one video.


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


Role = Literal["agent", "object", "obstacle", "screen"]
Pixels = Annotated[float, Field(ge=0, le=2**20)]
Metres = Annotated[float, Field(ge=1e-4, le=1e3)]
Name = Annotated[str, Field(min_length=1, max_length=80), AS_TYPED, AfterValidator(_one_line)]
Pattern = Annotated[str, Field(min_length=1, max_length=4096), AS_PATH]
Region = Annotated[tuple[Pixels, Pixels, Pixels, Pixels], AS_NUMBERS, AfterValidator(_with_area)]


class Point(Strict):
    """A pixel of a thing, in one frame."""

    at: Annotated[tuple[Pixels, Pixels], AS_NUMBERS]
    frame: Annotated[int, Field(ge=0)] | None = None  # By default, the first that shows a scene.
    name: Name | None = None
    role: Annotated[Role | None, ANY_CASE] = None

    def __str__(self) -> str:
        when = "" if self.frame is None else f" in frame {self.frame}"
        what = self.name or self.role or "a thing"
        return f"the hint for {what} at {self.at[0]:g},{self.at[1]:g}{when}"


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

    @property
    def need_the_fit(self) -> bool:
        return any(getattr(self, name) for name in VideoHints.model_fields if name != "crop")

    def __or__(self, other: VideoHints) -> VideoHints:
        """Both. Where there can be only one value, it is the other's."""
        merged = {}
        for name, field in VideoHints.model_fields.items():
            ours, theirs = getattr(self, name), getattr(other, name)
            merged[name] = ours + theirs if field.default == () else theirs or ours
        return validate(VideoHints, merged, "hints")

    def from_folder(self, folder: Path) -> Self:
        """With a relative path taken from there."""
        return self.model_copy(update={"id_images": self.id_images and folder / self.id_images})


class Hints(VideoHints):
    """Hints for every video, and under `videos` for those whose path matches a pattern."""

    version: Version = 1
    videos: dict[Pattern, Annotated[VideoHints, BeforeValidator(lambda own: own or {})]] = Field(
        default={}
    )

    def plus(self, flags: VideoHints) -> Self:
        """With more hints for every video."""
        return self.model_copy(update=dict(self | flags))

    def for_video(self, path: PurePath) -> VideoHints:
        hints = VideoHints() | self
        for pattern, own in self.videos.items():
            hints = hints | own if _matches(path, pattern) else hints
        if not hints.id_images:
            return hints
        folder = str(hints.id_images).replace("{stem}", path.stem)
        if "{folder}" in folder:
            folder = f"{path.parent}{folder.split('{folder}')[-1]}"
        return hints.model_copy(update={"id_images": Path(folder)})

    def singles_out(self, path: PurePath) -> bool:
        return any(_matches(path, pattern) for pattern in self.videos)

    def check_used(self, paths: Sequence[Path], source: str | Path) -> None:
        for pattern in self.videos:
            if not any(_matches(path, pattern) for path in paths):
                raise InputError(source, f"videos: no input matches {pattern!r}")

    def check_near(self, path: Path) -> None:
        """A program may take a study's videos one by one, so a pattern may be for a neighbour."""
        for pattern in self.videos:
            if not (_matches(path, pattern) or _matches_near(path, pattern)):
                cause = f"neither {path.name} nor any file near it matches {pattern!r}"
                raise InputError("hints", f"videos: {cause}")


def _matches(path: PurePath, pattern: str) -> bool:
    """A name may hold brackets, which a pattern would read as a choice."""
    parts, path = PurePath(pattern).parts, PurePath(os.path.abspath(path))
    return bool(parts) and (path.parts[-len(parts) :] == parts or path.match(pattern))


def _matches_near(path: Path, pattern: str) -> bool:
    """In the video's folder, in one beside or above that, or in the working folder."""
    parents, depth = Path(os.path.abspath(path)).parents, len(PurePath(pattern).parts)
    folders = [os.curdir, *(glob.escape(str(own)) for own in parents[: depth + 1])]
    return any(
        next(glob.iglob(os.path.join(folder, between, own)), None)
        for folder in folders
        for between in ("", "*")
        for own in (pattern, glob.escape(pattern))
    )


HintsOption = Hints | Mapping[str, Any] | str | Path | None


def load_hints(source: HintsOption) -> Hints:
    """From a YAML or JSON file, or from the same data as a dict."""
    if not isinstance(source, str | Path):
        return validate(Hints, {} if source is None else source, "hints")
    path = Path(source).expanduser()
    data = read_json(path) if path.suffix.lower() == ".json" else read_yaml(path)
    if data is None:
        raise InputError(path, "it holds no hints")
    hints, folder = validate(Hints, data, path), path.absolute().parent
    videos = {pattern: own.from_folder(folder) for pattern, own in hints.videos.items()}
    return hints.from_folder(folder).model_copy(update={"videos": videos})
