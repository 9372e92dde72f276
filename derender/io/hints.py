"""What a user tells the derenderer about a video. docs/corrections.md describes the format."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from derender.errors import InputError
from derender.io.files import Strict, read_json, validate
from derender.io.yaml_files import read_yaml

_MOST = 200  # Hints of a kind, for one video.

Role = Literal["agent", "object", "obstacle", "screen"]
Pixels = Annotated[float, Field(ge=0, le=2**20)]
Metres = Annotated[float, Field(ge=1e-4, le=1e3)]
Name = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f]+$")]


class Point(Strict, coerce_numbers_to_str=True):
    """A pixel of a thing, in one frame."""

    at: tuple[Pixels, Pixels]
    frame: Annotated[int, Field(ge=0)] | None = None  # By default, the first that shows a scene.
    name: Name | None = None
    role: Role | None = None

    def __str__(self) -> str:
        when = "" if self.frame is None else f" in frame {self.frame}"
        what = self.name or self.role or "a thing"
        return f"the hint for {what} at {self.at[0]:g},{self.at[1]:g}{when}"


class KnownSize(Strict, coerce_numbers_to_str=True):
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

    things: Annotated[tuple[Point, ...], Field(max_length=_MOST)] = ()
    ignore: Annotated[
        tuple[tuple[Pixels, Pixels, Pixels, Pixels], ...], Field(max_length=_MOST)
    ] = ()
    size: KnownSize | None = None
    id_images: Path | None = None

    @model_validator(mode="after")
    def _regions_have_area(self) -> Self:
        for left, top, right, bottom in self.ignore:
            if left >= right or top >= bottom:
                raise ValueError(
                    f"the region {left:g},{top:g},{right:g},{bottom:g} to ignore is empty: "
                    "give left, top, right, bottom"
                )
        return self

    @property
    def is_given(self) -> bool:
        return bool(self.things or self.ignore or self.size or self.id_images)

    def __or__(self, other: VideoHints) -> VideoHints:
        """Both, with the other's size and id images in place of these."""
        return VideoHints(
            things=self.things + other.things,
            ignore=self.ignore + other.ignore,
            size=other.size or self.size,
            id_images=other.id_images or self.id_images,
        )

    def from_folder(self, folder: Path) -> Self:
        """With a relative path taken from there."""
        return self.model_copy(update={"id_images": self.id_images and folder / self.id_images})


class Hints(VideoHints):
    """Hints for every video, and under `videos` for those whose path matches a pattern."""

    version: Literal[1] = 1
    videos: dict[Name, VideoHints] = Field(default_factory=dict)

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

    def check_used(self, paths: list[Path], source: str | Path) -> None:
        for pattern in self.videos:
            if not any(_matches(path, pattern) for path in paths):
                raise InputError(source, f"videos: no input matches {pattern!r}")


def _matches(path: PurePath, pattern: str) -> bool:
    """A name may hold brackets, which a pattern would read as a choice."""
    parts = PurePath(pattern).parts
    return bool(parts) and (path.parts[-len(parts) :] == parts or path.match(pattern))


HintsOption = Hints | Mapping[str, Any] | str | Path | None


def load_hints(source: HintsOption) -> Hints:
    """From a YAML or JSON file, or from the same data as a dict."""
    if not isinstance(source, str | Path):
        return validate(Hints, {} if source is None else source, "hints")
    path = Path(source)
    data = read_json(path) if path.suffix.lower() == ".json" else read_yaml(path)
    if data is None:
        raise InputError(path, "it holds no hints")
    hints, folder = validate(Hints, data, path), path.absolute().parent
    videos = {pattern: own.from_folder(folder) for pattern, own in hints.videos.items()}
    return hints.from_folder(folder).model_copy(update={"videos": videos})
