"""Changes to a study: each is saved, then fitted, and taken back if it does not take effect."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from derender.batch.plan import Job
from derender.batch.study import follow_videos
from derender.batch.work import Approval
from derender.errors import InputError
from derender.io.atomic import write_text
from derender.io.files import MAX_TEXT_MIB, digest, read_json, validate
from derender.io.hints import VideoHints
from derender.review.changes import Change, changes_to, merged
from derender.review.edits import Edit, Editor
from derender.review.effects import Effect
from derender.review.hints_file import HintsFile, Stale
from derender.review.refitting import Refitter
from derender.review.study import Entry, Study
from derender.state import VideoState, load_state
from derender.state.acceptance import is_accepted, set_accepted
from derender.state.agent_writer import like_the_dataset
from derender.state.load import format_of

JOURNAL_NAME = ".derender-unfitted.json"

Action = list[Change]  # What one Undo takes back.


class _Journal(BaseModel):
    """The changes that are saved and not yet fitted, for a server that is killed in between."""

    version: Literal[1] = 1
    changes: list[Change] = []


@dataclass(frozen=True)
class Outcome:
    """What the user should know of a change, and the id of the thing that it was about."""

    remarks: list[str] = field(default_factory=list)
    subject: str | None = None


class Desk:
    """`notices` are what went wrong in the background, and `waiting` counts the work left there."""

    def __init__(self, out: Path) -> None:
        self.study = Study(out)
        self.refitter, self._lock = Refitter(self.study), threading.RLock()
        self.notices: list[str] = []
        self.waiting = 0
        self._journal, self._unfitted = out / JOURNAL_NAME, list[Change]()
        self._history: dict[Path, tuple[list[Action], list[Action]]] = defaultdict(lambda: ([], []))

    def history_of(self, entry: Entry) -> tuple[list[Action], list[Action]]:
        """Its video's actions that can be undone, and those that can be done again."""
        return self._history[entry.target]

    def hints_of(self, entry: Entry) -> dict[str, VideoHints]:
        """By key, those that are for its video alone. New ones go under the last key."""
        videos = HintsFile(entry.out).read().videos
        bound, named = self.study.keys_of(entry, list(videos))
        return {key: videos.get(key, VideoHints()) for key in (*named, bound)}

    @staticmethod
    def revision(entry: Entry) -> str:
        return digest([], repr(entry.stamp))

    def _note(self, saved: Action, settled: Action) -> None:
        with self._lock:
            self._unfitted = [each for each in self._unfitted if each not in settled] + saved
            if self._unfitted:
                journal = _Journal(changes=self._unfitted)
                write_text(self._journal, journal.model_dump_json(exclude_none=True))
            else:
                self._journal.unlink(missing_ok=True)

    def _save(self, entry: Entry, action: Action) -> None:
        with self._lock:
            if {each.pattern for each in action} & {each.pattern for each in self._unfitted}:
                raise Stale(
                    entry.listed.file.name, "another change to this video is still being fitted"
                )
            self._note(action, [])
            try:
                HintsFile(entry.out).apply(action)
            except BaseException:
                self._note([], action)
                raise

    def _fit(self, entry: Entry, action: Action, approval: Approval | None = None) -> list[str]:
        try:
            remarks = self.refitter.refit(entry, approval)
        except InputError:
            with suppress(Stale):
                HintsFile(entry.out).apply([each.reversed() for each in action])
            raise
        finally:
            self._note([], action)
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

    def _done(self, entry: Entry, action: Action, approval: Approval | None = None) -> list[str]:
        remarks = self._fit(entry, action, approval)
        if action:
            self._history[entry.target] = [*self.history_of(entry)[0], action], []
        return remarks

    def _keep_up(self, entry: Entry) -> None:
        """A hint for one video may change the camera that it shares with others."""
        for each in self.refitter.siblings(entry):
            self._later(partial(self.refitter.refit, each))

    def _current(self, name: str, revision: str) -> Entry:
        if self.revision(entry := self.study[name]) != revision:
            raise Stale(
                entry.listed.file.name, "this state was changed elsewhere, and has been reloaded"
            )
        return entry

    def _keep_ids(self, entry: Entry, names: dict[str, str], frame: int) -> None:
        """Give things that an action has renumbered their ids back, as a part of that action."""
        layers, history = self.hints_of(entry), self.history_of(entry)[0]
        new = Editor(load_state(entry.path), merged(layers)).with_names(names, frame)
        self._save(entry, action := changes_to(entry.id, layers, new))
        self._fit(entry, action, lambda _: None)
        history[-1] = history[-1] + action

    def edit(self, name: str, revision: str, edit: Edit) -> Outcome:
        with self._lock:
            layers = self.hints_of(entry := self._current(name, revision))
            before, was_accepted = load_state(entry.path), is_accepted(entry.path)
            action = changes_to(name, layers, Editor(before, merged(layers)).after(edit))
            if not action and edit.action != "refit":
                raise InputError(
                    edit.entity or entry.listed.file.name, "the video already has this hint"
                )
            self._save(entry, action)
        is_ours, effects = format_of(entry.path) == "state", list[Effect]()

        def approve(after: VideoState) -> None:
            effects.append(Effect(edit, before, after if is_ours else like_the_dataset(after)))
            effects[-1].check()

        remarks = self._done(entry, action, approve)
        if effects and (names := effects[-1].renumbered):
            with suppress(InputError):  # The remarks then say which have new ids.
                self._keep_ids(entry, names, edit.frame)
                effects.append(Effect(edit, before, load_state(entry.path)))
        self._keep_up(entry)
        if was_accepted and not is_accepted(entry.path):
            remarks.append("it is no longer accepted")
        if not effects:
            return Outcome(["the result was up to date", *remarks])
        return Outcome([*effects[-1].side_effects(), *remarks], effects[-1].subject)

    def step(self, name: str, revision: str, back: bool) -> Outcome:
        """Undo, or redo. Hints that were written by hand in the meantime stay."""
        with self._lock:
            entry = self._current(name, revision)
            source, target = self.history_of(entry)[:: 1 if back else -1]
            if not source:
                raise InputError("undo" if back else "redo", "there is no change for it")
            videos, action = dict(HintsFile(entry.out).read().videos), Action()
            for wanted in [each.reversed() for each in source[-1][::-1]] if back else source[-1]:
                if not (change := wanted.onto(videos.get(wanted.pattern, VideoHints()))):
                    source.pop()
                    cause = "that change has since been edited by hand, so it is skipped"
                    raise Stale("undo" if back else "redo", cause)
                action.append(change)
                videos[change.pattern] = change.new
            self._save(entry, action)
        remarks = self._fit(entry, action, lambda _: None)
        target.append(source.pop())
        self._keep_up(entry)
        return Outcome(remarks)

    def alike(self, entry: Entry) -> list[Entry]:
        """One state of each other video that has its camera."""
        found = {e.source: e for e in self.study.entries if e.source and entry.has_camera_of(e)}
        return [each for source, each in found.items() if source != entry.source]

    def _give(self, entry: Entry, hint: VideoHints) -> None:
        layers = self.hints_of(entry)
        self._save(entry, action := changes_to(entry.id, layers, merged(layers) | hint))
        self._later(partial(self._done, entry, action))

    def share(self, name: str, hint: VideoHints) -> Outcome:
        """Give a hint to the videos with this one's camera. Each is fitted in the background."""
        others = self.alike(self.study[name])
        open_ones = [each for each in others if each.footage and not is_accepted(each.path)]
        for entry in open_ones:
            self._give(entry, hint)
        self._keep_up(self.study[name])
        remarks = [f"the hint is saved for {len(open_ones)} more, which are being fitted"]
        if left := len(others) - len(open_ones):
            remarks.append(f"{left} that are accepted, or whose videos are missing, are unchanged")
        return Outcome(remarks)

    def accept(self, name: str, revision: str, accepted: bool) -> None:
        set_accepted(self._current(name, revision).path, accepted)

    def _finish(self, action: Action) -> None:
        try:
            entry = self.study[action[0].state]
        except InputError:
            self._note([], action)
            raise
        self._done(entry, action, lambda _: None)

    def begin(self, jobs: Sequence[Job]) -> None:
        """Finish what a killed server left, and derender some videos."""
        path = self._journal
        left = validate(_Journal, read_json(path, MAX_TEXT_MIB) if path.exists() else {}, path)
        self._unfitted = left.changes
        if jobs:
            self._later(partial(follow_videos, jobs))
        if left.changes or jobs:
            self._later(self.study.refresh)
        for state in dict.fromkeys(change.state for change in left.changes):
            self._later(partial(self._finish, [c for c in left.changes if c.state == state]))
        for number, job in enumerate(jobs, 1):
            label = f"Derendering {job.source.name}, {number} of {len(jobs)}"
            self._later(partial(self.refitter.derender, job, label))
