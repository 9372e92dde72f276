"""Changes to a study: each is saved, then fitted, and taken back if it cannot be honoured."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from derender.batch.plan import Job
from derender.errors import InputError
from derender.io.atomic import write_text
from derender.io.files import MAX_TEXT_MIB, digest, read_json, validate
from derender.io.hints import VideoHints
from derender.review.edits import Edit, Editor
from derender.review.hints_file import HintsFile, Stale
from derender.review.refitting import Refitter
from derender.review.study import Entry, Study
from derender.state import load_state
from derender.state.acceptance import set_accepted

JOURNAL_NAME = ".derender-unfitted.json"


class Change(BaseModel):
    """Of the hints under one key of the hints file. `state` is the id of one of its states."""

    state: str
    pattern: str
    old: VideoHints
    new: VideoHints

    def reversed(self) -> Change:
        return self.model_copy(update={"old": self.new, "new": self.old})


class _Journal(BaseModel):
    """The changes that are saved and not yet fitted, for a server that is killed in between."""

    version: Literal[1] = 1
    changes: list[Change] = []


class Desk:
    """`notices` are what went wrong in the background, and `waiting` counts the work left there."""

    def __init__(self, out: Path) -> None:
        self.study, self.file = Study(out), HintsFile(out.absolute())
        self.refitter, self._lock = Refitter(self.study), threading.RLock()
        self.notices: list[str] = []
        self.waiting = 0
        self._journal, self._unfitted = out / JOURNAL_NAME, dict[str, Change]()
        #: By pattern: the changes that can be undone, and those that can be done again.
        self.history: dict[str, tuple[list[Change], list[Change]]] = defaultdict(lambda: ([], []))

    def hints_of(self, entry: Entry) -> tuple[str, VideoHints]:
        """Its key in the hints file, and what is under that."""
        videos = self.file.read().videos
        pattern = self.study.pattern_for(entry.job.source, list(videos))
        return pattern, videos.get(pattern, VideoHints())

    @staticmethod
    def revision(entry: Entry) -> str:
        return digest([], repr(entry.stamp))

    def _note(self, pattern: str, change: Change | None) -> None:
        with self._lock:
            changes = self._unfitted | {pattern: change}
            self._unfitted = {key: each for key, each in changes.items() if each}
            if self._unfitted:
                journal = _Journal(changes=list(self._unfitted.values()))
                write_text(self._journal, journal.model_dump_json(exclude_none=True))
            else:
                self._journal.unlink(missing_ok=True)

    def _save(self, change: Change) -> None:
        with self._lock:
            if change.pattern in self._unfitted:
                raise Stale(change.pattern, "another change to it is still being fitted")
            self._note(change.pattern, change)
            try:
                if change.new != change.old:
                    self.file.replace(change.pattern, change.old, change.new)
            except BaseException:
                self._note(change.pattern, None)
                raise

    def _fit(self, change: Change) -> list[str]:
        try:
            remarks = self.refitter.refit(self.study[change.state])
        except InputError:
            with suppress(Stale):
                self.file.replace(change.pattern, change.new, change.old)
            raise
        finally:
            self._note(change.pattern, None)
        self.study.refresh(1)
        return remarks

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.notices.append(str(error))
        finally:
            with self._lock:
                self.waiting -= 1

    def _later(self, work: Callable[[], object]) -> None:
        with self._lock:
            self.waiting += 1
        self.refitter.background.submit(self._noticing()(work))

    def _done(self, change: Change) -> list[str]:
        remarks = self._fit(change)
        if change.new != change.old:
            self.history[change.pattern] = [*self.history[change.pattern][0], change], []
        return remarks

    def _keep_up(self, entry: Entry) -> None:
        """A hint for one video may change the camera that it shares with others."""
        for each in self.refitter.siblings(entry):
            self._later(partial(self.refitter.refit, each))

    def _current(self, name: str, revision: str) -> Entry:
        if self.revision(entry := self.study[name]) != revision:
            raise Stale(entry.listed.file.name, "it was changed elsewhere, and is shown anew")
        return entry

    def edit(self, name: str, revision: str, edit: Edit) -> list[str]:
        with self._lock:
            pattern, old = self.hints_of(entry := self._current(name, revision))
            new = Editor(load_state(entry.path), old).after(edit)
            self._save(change := Change(state=name, pattern=pattern, old=old, new=new))
        remarks = self._done(change)
        self._keep_up(entry)
        return remarks

    def step(self, name: str, revision: str, back: bool) -> list[str]:
        """Undo, or redo."""
        with self._lock:
            entry = self._current(name, revision)
            source, target = self.history[self.hints_of(entry)[0]][:: 1 if back else -1]
            if not source:
                raise InputError("undo" if back else "redo", "there is no change for it")
            self._save(change := source[-1].reversed() if back else source[-1])
        remarks = self._fit(change)
        target.append(source.pop())
        self._keep_up(entry)
        return remarks

    def alike(self, entry: Entry) -> list[Entry]:
        """One state of each other video that has its camera."""
        found = {e.footage: e for e in self.study.entries if e.footage and entry.has_camera_of(e)}
        return [each for footage, each in found.items() if footage != entry.footage]

    def share(self, name: str, hint: VideoHints) -> int:
        """Give a hint to the videos with this one's camera. Each is fitted in the background."""
        for entry in (others := self.alike(self.study[name])):
            pattern, old = self.hints_of(entry)
            self._save(change := Change(state=entry.id, pattern=pattern, old=old, new=old | hint))
            self._later(partial(self._done, change))
        self._keep_up(self.study[name])
        return len(others)

    def accept(self, name: str, revision: str, accepted: bool) -> None:
        set_accepted(self._current(name, revision).path, accepted)

    def begin(self, jobs: Sequence[Job]) -> None:
        """Finish what a killed server left, and derender some videos."""
        path = self._journal
        left = validate(_Journal, read_json(path, MAX_TEXT_MIB) if path.exists() else {}, path)
        self._unfitted = {change.pattern: change for change in left.changes}
        if left.changes or jobs:
            self._later(self.study.refresh)
        for change in left.changes:
            self._later(partial(self._done, change))
        for number, job in enumerate(jobs, 1):
            label = f"Derendering {job.source.name}, {number} of {len(jobs)}"
            self._later(partial(self.refitter.derender, job, label))
