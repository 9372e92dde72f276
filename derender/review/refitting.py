"""Fitting one video at a time, just as `derender video` does, but from what was seen before."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from derender.batch.outputs import Outputs
from derender.batch.plan import Job
from derender.batch.recipe import Recipe
from derender.batch.sharing import with_shared_camera
from derender.batch.work import KEPT, Approval, Settings, derenderer_of, run_job
from derender.errors import InputError
from derender.review.study import Entry, Study
from derender.state.load import format_of

_KEPT_VIDEOS = 10  # More than those to which a shared camera is fitted.


class Refitter:
    """`activity` says what it is doing, and `share` how far that has got."""

    def __init__(self, study: Study) -> None:
        self._study, self._lock = study, threading.Lock()
        self._shared: tuple[object, Settings] | None = None
        self._wanted, self._prepared = "", dict[str, None]()
        self.background = ThreadPoolExecutor(1)
        self.activity, self.share = "", 0.0

    @contextmanager
    def _working(self, activity: str) -> Iterator[None]:
        with self._lock:
            self.activity, self.share = activity, 0.0
            try:
                yield
            finally:
                self.activity = ""

    def _hear(self, share: float) -> None:
        self.share = share

    def siblings(self, entry: Entry) -> list[Entry]:
        """One state of each video that was fitted to one camera with it, its own too."""
        group = (entry.header.video.options or {}).get("same_camera")
        found = [
            e
            for e in self._study.entries
            if (e.header.video.options or {}).get("same_camera") == group
        ]
        return list({e.source: e for e in found if group and e.footage}.values())

    def _settings(self, recipe: Recipe, out: Path, jobs: Sequence[Job]) -> Settings:
        settings = recipe.settings(out)
        derenderer_of(settings).memory.most = _KEPT_VIDEOS
        if not recipe.same_camera:
            return settings
        key = recipe, settings.options, {job.source: job.source.stat().st_mtime_ns for job in jobs}
        if not self._shared or self._shared[0] != key:
            self._shared = key, with_shared_camera(jobs, jobs, replace(settings, overwrite=True))
        return replace(self._shared[1], overwrite=False)

    def _settings_of(self, entry: Entry) -> Settings:
        """An overlay is slow to draw, and is left for the next `derender video --overlay`."""
        jobs = [each.job for each in self.siblings(entry)]
        return replace(
            self._settings(entry.recipe, entry.out, jobs),
            file_format=format_of(entry.path),
            extras=frozenset(entry.header.side_files or ()) - {"overlay"},
            split=bool(entry.header.video.scene),
        )

    def _run(self, job: Job, settings: Settings, approval: Approval | None = None) -> list[str]:
        result = run_job(job, settings, self._hear, approval)
        if result.status == "failed" or any(each.endswith(KEPT) for each in result.messages):
            cause = result.messages[0].removeprefix(f"{job.source}: ")
            raise InputError(job.source.name, cause.replace(KEPT, "so it is kept as it is"))
        return [each for each in result.messages if each.startswith("removed ")]

    def refit(self, entry: Entry, approval: Approval | None = None) -> list[str]:
        """Write its video's files as the hints now have them. Returns what the user should know.

        An accepted state is replaced only by a change made to it, which comes with an `approval`.
        """
        with self._working(f"Fitting {entry.listed.file.name}"):
            settings = replace(self._settings_of(entry), reopens=bool(approval))
            return self._run(entry.job, settings, approval)

    def derender(self, job: Job, label: str) -> None:
        """With the options of its state, if it has one."""
        outputs = Outputs(job)
        known = (e for e in self._study.entries if e.path in outputs.states)
        with self._working(label):
            entry = next(known, None)
            if entry and job.is_video_of(entry.path, entry.header.video):
                settings = self._settings_of(entry)
            else:
                settings = self._settings(Recipe(), job.out, [job])
            if (result := run_job(job, settings, self._hear)).status == "failed":
                raise InputError(
                    job.source.name, result.messages[0].removeprefix(f"{job.source}: ")
                )

    def _prepare(self, entry: Entry) -> None:
        if self._wanted != entry.id or entry.pictures_id in self._prepared:
            return
        with (
            suppress(InputError),
            self._working(f"Getting ready to correct {entry.listed.file.name}"),
        ):
            settings = self._settings_of(entry)
            derenderer_of(settings).run(
                entry.job.source, settings.options, True, None, self._hear, settings.shared
            )
            self._prepared = dict.fromkeys(
                [*self._prepared, entry.pictures_id][-_KEPT_VIDEOS // 2 :]
            )

    def prepare(self, entry: Entry) -> None:
        """Watch its video in the background, unless another is wanted first."""
        self._wanted = entry.id
        self.background.submit(self._prepare, entry)
