"""The states in a folder, as they are on disk now, and how each was made."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

import numpy as np

from derender.batch.plan import Job
from derender.batch.recipe import Recipe
from derender.errors import InputError
from derender.evaluation.verdicts import Verdict
from derender.geometry.camera import PartialCamera
from derender.io.files import digest, validate
from derender.io.hints import matches
from derender.state import VideoState
from derender.state.acceptance import ACCEPTED_NAME
from derender.state.folders import StateFile, json_files
from derender.state.layout import PROCESSED_NAME, STATE_NAME
from derender.state.load import Header, NotAState, load_header
from derender.state.types import FileFormat
from derender.viz.footage import find_footage

_PITCH, _FOCAL = 2.0, 0.08  # Degrees, and a log, within which two estimates are of one camera.


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return 0, 0


@dataclass(frozen=True, eq=False)
class Entry:
    """One state file. `header` has no frames."""

    listed: Verdict
    header: VideoState
    stamp: tuple[int, int]

    @property
    def path(self) -> Path:
        return self.listed.file.path

    @cached_property
    def id(self) -> str:
        """What the page calls it, so that no request holds a path."""
        return digest([], self.listed.file.name)

    @cached_property
    def footage(self) -> Path | None:
        found = find_footage(self.path, self.header)
        return found and found.parent.resolve() / found.name

    @property
    def job(self) -> Job:
        """That of its whole video."""
        if not self.footage:
            cause = "its video was not found, so it cannot be corrected; derender that again"
            raise InputError(self.listed.file.name, cause)
        path = self.path
        if self.header.video.scene and path.name in (STATE_NAME, PROCESSED_NAME):
            path = path.parent.parent / path.name
        elif self.header.video.scene:
            path = path.with_suffix("").with_suffix(".json")
        return Job(self.footage, path)

    @property
    def file_format(self) -> FileFormat:
        with self.path.open("rb") as stream:
            start = stream.read(1 << 16)
        if start.startswith(b"{"):
            return "state"
        return "processed" if b'"dimension_width"' in start else "agent"

    def recipe(self, out: Path) -> Recipe:
        """A state of an earlier release has no options, but does hold a camera that was given."""
        camera, options = self.header.camera, self.header.video.options
        if options is None and camera.source == "given":
            options = {"camera": PartialCamera.of(camera).model_dump(exclude_none=True)}
        return validate(Recipe, options or {}, self.path).from_folder(out)

    def has_camera_of(self, other: Entry) -> bool:
        a, b = self.header, other.header
        return bool(
            a.video.size == b.video.size
            and np.abs((a.camera.euler - b.camera.euler + 180) % 360 - 180).max() < _PITCH
            and (a.camera.source == "convention" or abs(np.log(a.camera.fx / b.camera.fx)) < _FOCAL)
        )


class Study:
    def __init__(self, out: Path) -> None:
        self.out, self._lock = out.absolute(), threading.Lock()
        self._read: dict[Path, tuple[object, Entry | InputError]] = {}
        self.unread = 0

    def _entry(self, path: Path) -> Entry | InputError:
        name, stamp = path.relative_to(self.out).as_posix(), _stamp(path)
        try:
            header = load_header(path)
            file = StateFile(path, name.encode(errors="replace").decode())
            return Entry(Verdict.of(file, header), header.state, stamp)
        except InputError as error:
            return error

    def refresh(self, seconds: float = np.inf) -> None:
        """Read the files that have changed, for at most so long. `unread` counts the rest."""
        with self._lock:
            deadline, unread = time.monotonic() + seconds, 0
            read: dict[Path, tuple[object, Entry | InputError]] = {}
            for path in json_files(self.out, lambda _: None):
                version = _stamp(path), _stamp(path.parent / ACCEPTED_NAME)
                known = self._read.get(path)
                if (not known or known[0] != version) and time.monotonic() < deadline:
                    known = version, self._renewed(path, known and known[1])
                read |= {path: known} if known else {}
                unread += not known or known[0] != version
            self._read, self.unread = read, unread

    def _renewed(self, path: Path, old: Entry | InputError | None) -> Entry | InputError:
        """When only an acceptance has changed, the state need not be parsed again."""
        if not (isinstance(old, Entry) and old.stamp == _stamp(path)):
            return self._entry(path)
        header = Header(old.header, old.listed.frames)
        return Entry(Verdict.of(old.listed.file, header), old.header, old.stamp)

    @property
    def entries(self) -> list[Entry]:
        """The worst first."""
        found = (each for _, each in self._read.values() if isinstance(each, Entry))
        return sorted(found, key=lambda each: each.listed.rank)

    @property
    def failures(self) -> list[str]:
        found = (each for _, each in self._read.values() if isinstance(each, InputError))
        return [str(each) for each in found if not isinstance(each, NotAState)]

    def __getitem__(self, name: str) -> Entry:
        """By its id, and as its file is now."""
        for path, (_, each) in self._read.items():
            is_it = isinstance(each, Entry) and each.id == name
            if is_it and isinstance(now := self._renewed(path, each), Entry):
                return now
        raise InputError("this state", "it is no longer in the folder")

    def pattern_for(self, source: Path, known: list[str]) -> str:
        """A key of a hints file that stands for this video alone: one of `known`, or a new one."""
        others = {each.footage for each in self.entries if each.footage} - {source}
        ends = (PurePath(*source.parts[-n:]).as_posix() for n in range(1, len(source.parts) + 1))
        return next(
            pattern
            for pattern in (*(each for each in known if not {*each} & {*"*?"}), *ends)
            if matches(source, pattern) and not any(matches(each, pattern) for each in others)
        )
