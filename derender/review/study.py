"""The states in a folder, as they are on disk now, and how each was made."""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

import numpy as np

from derender.batch.plan import Job, target_of
from derender.batch.recipe import Recipe
from derender.errors import InputError
from derender.evaluation.verdicts import Verdict
from derender.geometry.camera import PartialCamera
from derender.io.files import digest, validate
from derender.io.footage import footage_digest
from derender.io.hints import STUDY_HINTS, KnownSize, VideoHints
from derender.io.patterns import content_key, matches
from derender.state import VideoState
from derender.state.acceptance import ACCEPTED_NAME
from derender.state.folders import StateFile, json_files, study_of
from derender.state.load import Header, NotAState, load_header, load_state
from derender.viz.draw import is_in_metres
from derender.viz.footage import find_footage

_PITCH, _FOCAL = 2.0, 0.08  # Degrees, and a log, within which two estimates are of one camera.


def stamp_of(path: Path) -> tuple[int, int]:
    with suppress(OSError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return 0, 0


@dataclass(frozen=True, eq=False)
class Entry:
    """One state file. `header` has no frames, and `out` is the folder that holds its hints."""

    listed: Verdict
    header: VideoState
    stamp: tuple[int, int]
    out: Path

    @property
    def path(self) -> Path:
        return self.listed.file.path

    @cached_property
    def id(self) -> str:
        """What the page calls it, so that no request holds a path."""
        return digest([], self.listed.file.name)

    @cached_property
    def source(self) -> Path | None:
        """Where it says that its video is."""
        recorded = self.header.video.path
        return Path(os.path.normpath(self.path.parent.resolve() / recorded)) if recorded else None

    @property
    def footage(self) -> Path | None:
        """Its video, if that is to be found and has the content that it had."""
        found = find_footage(self.path, self.header)
        return found and found.parent.resolve() / found.name

    @property
    def pictures_id(self) -> str:
        """It changes whenever the state's frames may have other pictures."""
        video, version = self.header.video, self.source and stamp_of(self.source)
        return digest([], repr((self.path, video.digest, version, video.start, self.listed.frames)))

    @property
    def target(self) -> Path:
        """What the states of one video's scenes have in common."""
        return target_of(self.path, self.header.video)

    @property
    def job(self) -> Job:
        """That of its whole video."""
        if not (footage := self.footage):
            cause = "its video was not found, or has been replaced, so it cannot be corrected"
            raise InputError(self.listed.file.name, f"{cause}; run `derender video` on it again")
        return Job(footage, self.target, self.out)

    def _scale_as_size(self) -> KnownSize | None:
        """One length that gives its scale again, if that came from a size."""
        is_fitted = self.header.camera.source == "estimate" and self.header.quality
        if not (is_fitted and is_in_metres(self.header)):
            return None
        shown = (e for frame in load_state(self.path).frames for e in frame.entities if e.visible)
        return next((KnownSize(of=e.id, width=max(e.size[::2])) for e in shown), None)

    @property
    def recipe(self) -> Recipe:
        """States of the first two releases list no options, but show a given camera or size."""
        camera, options = self.header.camera, self.header.video.options
        if options is None and camera.source == "given":
            options = {"camera": PartialCamera.of(camera).model_dump(exclude_none=True)}
        elif options is None and "." not in (self.header.provenance or "."):
            options = {"flags": VideoHints(size=self._scale_as_size())}
        return validate(Recipe, options or {}, self.path).from_folder(self.out)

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

    def _out_of(self, path: Path, header: Header) -> Path:
        """The `--out` that a state was written to. For an older one, the nearest with hints."""
        within = (folder for folder in path.parents if folder.is_relative_to(self.out))
        hinted = (folder for folder in within if (folder / STUDY_HINTS).exists())
        return study_of(path, header.state.video) or next(hinted, self.out)

    def _entry(self, path: Path) -> Entry | InputError:
        name, stamp = path.relative_to(self.out).as_posix(), stamp_of(path)
        try:
            header = load_header(path)
            file = StateFile(path, name.encode(errors="replace").decode())
            return Entry(Verdict.of(file, header), header.state, stamp, self._out_of(path, header))
        except InputError as error:
            return error

    def refresh(self, seconds: float = np.inf) -> None:
        """Read the files that have changed, for at most so long. `unread` counts the rest."""
        with self._lock:
            deadline, unread = time.monotonic() + seconds, 0
            read: dict[Path, tuple[object, Entry | InputError]] = {}
            for path in json_files(self.out, lambda _: None):
                version = stamp_of(path), stamp_of(path.parent / ACCEPTED_NAME)
                known = self._read.get(path)
                if (not known or known[0] != version) and time.monotonic() < deadline:
                    known = version, self._renewed(path, known and known[1])
                read |= {path: known} if known else {}
                unread += not known or known[0] != version
            self._read, self.unread = read, unread

    def _renewed(self, path: Path, old: Entry | InputError | None) -> Entry | InputError:
        """When only an acceptance has changed, the state need not be parsed again."""
        if not (isinstance(old, Entry) and old.stamp == stamp_of(path)):
            return self._entry(path)
        header = Header(old.header, old.listed.frames)
        return Entry(Verdict.of(old.listed.file, header), old.header, old.stamp, old.out)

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

    def keys_of(self, entry: Entry, known: list[str]) -> tuple[str, list[str]]:
        """A key of a hints file that has this video's digest; and those of `known` that name it
        alone by its path."""
        source = entry.job.source
        others = {each.source for each in self.entries if each.source} - {source, entry.source}

        def is_its_own(pattern: str) -> bool:
            return matches(source, pattern) and not any(matches(each, pattern) for each in others)

        ends = (PurePath(*source.parts[-n:]).as_posix() for n in range(1, len(source.parts) + 1))
        new = f"{next(filter(is_its_own, ends))}@{footage_digest(source)}"
        named = [key for key in known if not {*key} & {*"*?"} and is_its_own(key)]
        return content_key(source, known) or new, named
