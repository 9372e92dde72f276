"""All the files of one video: whether they stay, and replacing them together.

Each state lists digests of its side files, so the files of two runs are never taken for a set.
"""

from __future__ import annotations

import itertools
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from derender.batch.extras import draw_overlay_of, extra_paths, write_masks
from derender.batch.plan import Job, scene_path
from derender.errors import InputError
from derender.io.atomic import swap_in, write_text
from derender.io.files import MAX_STATE_MIB, read_json
from derender.io.receipts import STATE_COMMAND, content_digest, has_receipt, write_receipt
from derender.state import VideoState
from derender.state.acceptance import carry_acceptance, is_accepted
from derender.state.agent_writer import like_the_dataset, with_id_colors, with_notes
from derender.state.load import format_of, load_header, load_state
from derender.state.overwriting import check_output, holds_anything
from derender.state.padding import has_padding, strip_padding
from derender.state.scenes import split_scenes
from derender.state.types import FileFormat

Headers = dict[Path, VideoState]  # States without their frames, by file.


def _header(path: Path) -> VideoState | None:
    with suppress(InputError):
        return load_header(path).state if path.is_file() else None
    return None


def _earlier(target: Path) -> Iterator[tuple[Path, VideoState]]:
    """The states that `video` has written for this target: a whole one, or one for each scene."""
    if (whole := _header(target)) and whole.provenance and not whole.video.scene:
        yield target, whole
    count = 0
    for number in itertools.count(1):
        if header := _header(path := scene_path(target, number)):
            count = max(count, header.video.scene_count or 0)
            yield from [(path, header)] if header.provenance and header.video.scene else ()
        elif number >= min(count, 100_000) and not path.exists():
            return


class Outputs:
    """What is at a job's target and beside it, as a run with this `provenance` sees it.

    `extras` are the side files that the run asks for, and `inputs` are the files that it reads.
    """

    def __init__(
        self,
        job: Job,
        provenance: str = "",
        extras: Collection[str] = (),
        split: bool = False,
        inputs: Sequence[Path] = (),
    ) -> None:
        self._job, self._provenance, self._extras, self._split = job, provenance, extras, split
        self._inputs = [job.source, *inputs]
        self.states: Headers = dict(_earlier(job.target))

    def _paths(self, count: int) -> list[Path]:
        scenes = [scene_path(self._job.target, number + 1) for number in range(count)]
        return scenes if self._split else [self._job.target]

    def side_paths(self, path: Path) -> dict[str, Path]:
        """The scenes of a video share one overlay."""
        return extra_paths(path) | {"overlay": extra_paths(self._job.target)["overlay"]}

    def _is_current(self, path: Path) -> bool:
        state = self.states.get(path)
        return state is not None and str(state.provenance).partition(".")[0] == self._provenance

    def _vouched(self, path: Path) -> dict[str, str]:
        """The digests of the side files that are still as the state at `path` lists them."""
        listed = ((state := self.states.get(path)) and state.side_files) or {}
        return {
            flag: listed[flag]
            for flag, side in self.side_paths(path).items()
            if flag in listed and content_digest(side) == listed[flag]
        }

    def check_video(self) -> None:
        """Refuse the state of a namesake, or an accepted one of a video that has been replaced."""
        for path, state in self.states.items():
            if self._job.is_video_of(path, state.video):
                continue
            if not self._job.is_at_path_of(path, state.video):
                cause = f"this state belongs to another video, {state.video.path}"
                raise InputError(path, f"{cause}; choose another --out, or pass --overwrite")
            if is_accepted(path):
                cause = "this state was accepted, but its video has since been replaced"
                raise InputError(path, f"{cause}; pass --overwrite to derender the new one")

    def are_current(self) -> bool:
        first = self.states.get(scene_path(self._job.target, 1))
        paths = self._paths(min((first and first.video.scene_count) or 1, len(self.states) + 1))
        return set(paths) == set(self.states) and all(map(self._is_current, paths))

    def edited(self) -> list[Path]:
        return [path for path in self.states if not has_receipt(STATE_COMMAND, path)]

    def _missing(self, path: Path) -> list[str]:
        return [flag for flag in self._extras if not holds_anything(self.side_paths(path)[flag])]

    def _knows_its_video(self, path: Path) -> bool:
        video = self.states[path].video
        return bool(video.digest) and self._job.is_at_path_of(path, video)

    def lack_anything(self) -> bool:
        """Whether `complete` has something to do."""
        return any(map(self._missing, self.states)) or not all(
            map(self._knows_its_video, self.states)
        )

    def check(self, overwrite: bool, count: int = 1) -> None:
        """Refuse to replace what may be somebody's only copy. A user's side file is only kept."""
        for path in self._paths(count):
            check_output(STATE_COMMAND, path, overwrite, self._inputs)
            if not overwrite and path not in self.states and _header(path):
                raise InputError(
                    path, "a different state is already here; pass --overwrite to replace it"
                )
            self._check_sides(path, self._extras)

    def _check_sides(self, path: Path, flags: Collection[str]) -> None:
        for flag in flags:
            side = self.side_paths(path)[flag]
            check_output(STATE_COMMAND, side, True, self._inputs, is_folder=flag == "masks")

    def carried(self, pending: Path, path: Path) -> Path:
        return pending / path.relative_to(self._job.target.parent)

    def _with_sides(
        self, pending: Path, path: Path, state: VideoState, flags: Collection[str]
    ) -> VideoState:
        """Write its table and masks, and list them and any overlay in it."""
        sides = {flag: self.carried(pending, side) for flag, side in self.side_paths(path).items()}
        listed = state.side_files or {}
        state = with_id_colors(state) if "masks" in {*flags, *listed} else state
        if "masks" in flags:
            write_masks(sides["masks"], state)
        if "csv" in flags:
            state.save_csv(sides["csv"])
        listed = listed | {flag: content_digest(sides[flag]) for flag in flags}
        video = self._job.located(path, state.video)
        changes = {"side_files": dict(sorted(listed.items())) or None, "video": video}
        return state.model_copy(update=changes)

    def complete(self, pending: Path) -> None:
        """Keep the states, but draw the side files that they lack, and mend their video's path."""
        states, edited = {path: load_state(path) for path in self.states}, self.edited()
        missing = {path: self._missing(path) for path in states}
        sides = list({self.side_paths(p)[flag]: None for p in states for flag in missing[p]})
        for path, flags in missing.items():
            self._check_sides(path, flags)
        if (overlay := extra_paths(self._job.target)["overlay"]) in sides:
            draw_overlay_of(self.carried(pending, overlay), self._job.source, [*states.values()])
        for path, old in states.items():
            state, new = (
                self._with_sides(pending, path, old, missing[path]),
                self.carried(pending, path),
            )
            if format_of(path) == "state":
                state.save(new)
            else:  # Reading AGENT's formats and writing them again would round their numbers.
                write_text(
                    new, json.dumps(with_notes(read_json(path, MAX_STATE_MIB), state)) + "\n"
                )
            if path not in edited:
                write_receipt(STATE_COMMAND, new)
            carry_acceptance(path, path)
            self.states[path] = state.model_copy(update={"frames": []})
        swap_in(pending, self._job.target.parent, [*sides, *states], sides)

    def _write(self, pending: Path, path: Path, state: VideoState, form: FileFormat) -> VideoState:
        listed = self._vouched(path) if self._is_current(path) else {}
        state = state if form == "state" else like_the_dataset(state)
        state = state.model_copy(update={"side_files": listed})
        state = self._with_sides(pending, path, state, self._extras)
        state.save(self.carried(pending, path), form)
        write_receipt(STATE_COMMAND, self.carried(pending, path))
        carry_acceptance(path, path)
        return state.model_copy(update={"frames": []})

    def replace(
        self, pending: Path, state: VideoState, form: FileFormat, overwrite: bool
    ) -> list[str]:
        """Write everything under `pending`, where any overlay already is, and then move it into
        place. Returns remarks on the files of earlier runs."""
        video = self._job.located(self._paths(1)[0], state.video)
        state = state.model_copy(update={"video": video, "provenance": self._provenance})
        if form != "state" and has_padding(state) and len(state.scenes or ()) == 1:
            state = strip_padding(state)
        parts = split_scenes(state) if self._split else [state]
        self.check(overwrite, len(parts))
        paths = self._paths(len(parts))
        states = {
            p: self._write(pending, p, part, form) for p, part in zip(paths, parts, strict=True)
        }
        vouched = {p: [self.side_paths(p)[flag] for flag in self._vouched(p)] for p in self.states}
        ours = {side for own in vouched.values() for side in own}
        asked = dict.fromkeys(self.side_paths(p)[flag] for p in paths for flag in self._extras)
        sides = [side for side in asked if overwrite or side in ours or not holds_anything(side)]
        stale = [path for path in self.states if not (path in paths and self._is_current(path))]
        stale += [side for path in stale for side in vouched[path]]
        inputs = {each.resolve() for each in self._inputs}
        gone = [
            path
            for path in dict.fromkeys(stale)
            if path not in {*paths, *sides} and path.resolve() not in inputs
        ]
        # The states leave first and come last, so none is ever beside another run's files.
        old = [*paths, *gone, *sides] if gone or sides or self._split else []
        swap_in(pending, self._job.target.parent, [*sides, *paths[::-1]], old)
        self.states = states
        removed = [f"removed {path.name}, which an earlier run wrote" for path in gone]
        return removed + self.strays(extra_paths(self._job.target))

    def strays(self, flags: Collection[str]) -> list[str]:
        """Remarks on the side files that are not as their states list them, which are kept."""
        strays = {
            side: flag
            for path, state in self.states.items()
            for flag, side in self.side_paths(path).items()
            if flag in flags and holds_anything(side)
            if content_digest(side) != (state.side_files or {}).get(flag)
        }
        return [
            f"{side.name} was not written by this run, so it is kept; pass --{flag} "
            "--overwrite to replace it"
            for side, flag in strays.items()
        ]
