"""Which inputs there are, and the file that each one's state goes to."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from derender.errors import InputError
from derender.io.footage import footage_digest
from derender.state.layout import IMAGES_NAME, PROCESSED_NAME, STATE_NAME, VIDEO_NAME
from derender.state.records import VideoInfo
from derender.state.types import FileFormat
from derender.video.sources import find_others, find_sources


@dataclass(frozen=True)
class Job:
    source: Path
    target: Path
    out: Path  # The study's folder, which holds the target.

    @property
    def digest(self) -> str | None:
        return footage_digest(self.source)

    def is_at_path_of(self, state: Path, video: VideoInfo) -> bool:
        """Whether the source is where a state says that its video is, or the state does not say."""
        with suppress(OSError):
            return not video.path or self.source.samefile(state.parent / video.path)
        return False

    def is_video_of(self, state: Path, video: VideoInfo) -> bool:
        """By content. An older state has no digest, and is of whatever is at its video's path."""
        known = video.digest or (video.path and footage_digest(state.parent / video.path))
        return not known or known == self.digest

    def located(self, state: Path, video: VideoInfo) -> VideoInfo:
        """With the source's name and digest, and where it and the study are from a state's file."""
        path = str(self.source.parent.resolve() / self.source.name)
        with suppress(ValueError):  # There is no way between two drives of Windows.
            path = os.path.relpath(path, state.parent.resolve())
        places = {"source": self.source.name, "path": path}
        places["folder"] = str(state.parent.relative_to(self.out))
        texts = {k: Path(v).as_posix().encode(errors="replace").decode() for k, v in places.items()}
        return video.model_copy(update=texts | {"digest": self.digest})


def scene_path(target: Path, number: int) -> Path:
    """Where `--split` puts a scene. AGENT's files keep their names, in a folder for each."""
    if target.name in (STATE_NAME, PROCESSED_NAME):
        return target.parent / f"scene-{number:02}" / target.name
    return target.with_suffix(f".scene-{number:02}.json")


def target_of(state: Path, video: VideoInfo) -> Path:
    """The target of the job that wrote a state, which may be of one scene."""
    if not video.scene:
        return state
    if state.name in (STATE_NAME, PROCESSED_NAME):
        return state.parent.parent / state.name
    return state.with_suffix("").with_suffix(".json")


def _names(source: Path, below: Path, common: Path, file_format: FileFormat) -> list[Path]:
    """Possible outputs, each less likely than the last to be another input's too."""
    folder = source.is_dir()
    plain = below.name + ".json" if folder else below.stem + ".json"
    if file_format != "state" and source.name in (VIDEO_NAME, IMAGES_NAME):
        plain = STATE_NAME if file_format == "agent" else PROCESSED_NAME
    deep = source.relative_to(common)
    return [
        below.with_name(plain),
        deep.with_name(plain),
        deep.with_name(deep.name + (".frames.json" if folder else ".json")),
    ]


def plan_jobs(
    inputs: Sequence[Path], out: Path, file_format: FileFormat = "state"
) -> tuple[list[Job], list[InputError]]:
    """A file gives `out/<stem>.json` and a tree is mirrored; also returns the unusable inputs.

    Inputs that would share an output keep the folders that tell them apart, then their suffix.
    """
    found: dict[Path, Path] = {}
    errors = []
    for given in inputs:
        root = Path(os.path.abspath(given))
        sources = list(find_sources(root)) if root.is_dir() else [root] * root.exists()
        if not sources:
            cause = (
                "this folder has no videos or images" if root.exists() else "no such file or folder"
            )
            errors.append(InputError(given, cause))
        for source in sources:
            found.setdefault(
                source, Path(root.name) if source == root else source.relative_to(root)
            )
    options: dict[Path, list[Path]] = {}
    namesakes: dict[str, list[Path]] = {}
    for source in found:
        namesakes.setdefault(source.stem.casefold(), []).append(source)
    for sources in namesakes.values():
        common = Path(os.path.commonpath([source.parent for source in sources]))
        options |= {s: _names(s, found[s], common, file_format) for s in sources}
    while True:
        # Some file systems ignore case.
        uses = Counter(str(names[0]).casefold() for names in options.values())
        clashing = [names for names in options.values() if uses[str(names[0]).casefold()] > 1]
        if not clashing:
            break
        for number, names in enumerate(clashing, 1):
            names[:] = names[1:] or [names[0].with_suffix(f".{number}.json")]
    out = out.absolute()
    return [Job(source, out / options[source][0], out) for source in found], errors


def passed_over(inputs: Sequence[Path], out: Path) -> list[Path]:
    """The files in the input folders that are not taken for footage, outputs aside."""
    out = Path(os.path.abspath(out))
    found = (
        p for root in inputs if root.is_dir() for p in find_others(Path(os.path.abspath(root)))
    )
    return [
        path
        for path in dict.fromkeys(found)
        if not (path.is_relative_to(out) and path.suffix in (".json", ".csv"))
    ]
