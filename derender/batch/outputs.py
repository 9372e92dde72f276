"""All the files of one video: whether they are current, and replacing them together.

Each state lists digests of its side files, so the files of two runs are never taken for a set.
Its provenance ends in a digest of its own text, so an edit to it shows too.
"""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from derender.batch.extras import check_replaceable, extra_paths, write_masks
from derender.errors import InputError
from derender.io.atomic import swap_in, write_text
from derender.io.files import MAX_STATE_MIB, digest, read_json, read_text
from derender.io.receipts import content_digest, holds_anything
from derender.state import VideoState
from derender.state.agent_writer import like_the_dataset, with_id_colors
from derender.state.layout import PROCESSED_NAME, STATE_NAME
from derender.state.load import load_header
from derender.state.padding import has_padding, strip_padding
from derender.state.records import FORMAT
from derender.state.scenes import split_scenes
from derender.state.types import FileFormat

_SEALED = re.compile(r'("provenance": ?"\w+)\.(\w+)"')


def scene_path(target: Path, number: int) -> Path:
    """Where `--split` puts a scene. AGENT's files keep their names, in a folder for each."""
    if target.name in (STATE_NAME, PROCESSED_NAME):
        return target.parent / f"scene-{number:02}" / target.name
    return target.with_suffix(f".scene-{number:02}.json")


def _header(path: Path) -> VideoState | None:
    with suppress(InputError):
        return load_header(path).state if path.is_file() else None
    return None


def _seal(path: Path) -> None:
    text = read_text(path, MAX_STATE_MIB)
    write_text(path, re.sub(r'("provenance": ?"\w+)"', rf'\1.{digest([], text)}"', text, count=1))


def _is_edited(path: Path, state: VideoState) -> bool:
    """The states of earlier releases have no seal."""
    if not (seal := (state.provenance or "").partition(".")[2]):
        return False
    return seal != digest([], _SEALED.sub(r'\1"', read_text(path, MAX_STATE_MIB), 1))


def _check_foreign(path: Path, overwrite: bool) -> None:
    """Of a file that is no whole state of `video`'s. AGENT's own are kept, whatever is asked."""
    try:
        camera = read_json(path, MAX_STATE_MIB)[0]["camera"]
    except InputError as error:
        text = read_text(path, MAX_STATE_MIB) if "EOF" in error.cause else "?"
        if not text or FORMAT in text[:50] or _SEALED.search(text):  # A copy that was cut short.
            return
    except (LookupError, TypeError):
        pass
    else:
        if isinstance(camera, dict) and not {"provenance", "video"} & camera.keys():
            cause = "it is a dataset's own state, or another that `video` did not write"
            raise InputError(path, f"{cause}; move it, or choose another --out")
    if not overwrite:
        cause = "it was saved from Python" if _header(path) else "it is not as `video` wrote it"
        raise InputError(path, f"{cause}; pass --overwrite to replace it")


def _from_here(source: Path, state: Path) -> str:
    """The way to a video from the folder of its state."""
    path = str(source.parent.resolve() / source.name)
    with suppress(ValueError):  # There is none between two drives of Windows.
        path = os.path.relpath(path, state.parent.resolve())
    return Path(path).as_posix().encode(errors="replace").decode()


class Outputs:
    """What is at `target` and beside it, as a run with this `provenance` sees it."""

    def __init__(self, target: Path, provenance: str, extras: Collection[str], split: bool) -> None:
        self._target, self._provenance = target, provenance
        self._extras, self._split = extras, split
        self._found = dict(self._earlier())

    def _earlier(self) -> Iterator[tuple[Path, VideoState]]:
        if whole := _header(self._target):
            yield self._target, whole
        count = 0
        for number in itertools.count(1):
            if header := _header(path := scene_path(self._target, number)):
                count = max(count, header.video.scene_count or 0)
                yield path, header
            elif number >= min(count, 100_000) and not path.exists():
                return

    def _paths(self, count: int) -> list[Path]:
        scenes = [scene_path(self._target, number + 1) for number in range(count)]
        return scenes if self._split else [self._target]

    def _side_paths(self, path: Path) -> dict[str, Path]:
        """The scenes of a video share one overlay."""
        return extra_paths(path) | {"overlay": extra_paths(self._target)["overlay"]}

    def _own(self, path: Path) -> VideoState | None:
        """The state there, if a run of `video` made it from this input or one of its name."""
        state = self._found.get(path)
        fits = state and state.provenance and (path == self._target) == (not state.video.scene)
        return state if fits else None

    def _is_current(self, path: Path) -> bool:
        state = self._own(path)
        return state is not None and str(state.provenance).partition(".")[0] == self._provenance

    def _vouched(self, path: Path, flags: Collection[str] | None = None) -> dict[str, str]:
        """The digests of the side files that are still as the state at `path` lists them."""
        listed = ((state := self._own(path)) and state.side_files) or {}
        return {
            flag: listed[flag]
            for flag, side in self._side_paths(path).items()
            if flag in listed and (flags is None or flag in flags)
            if content_digest(side) == listed[flag]
        }

    def _own_paths(self) -> list[Path]:
        return [path for path in self._found if self._own(path)]

    def kept(self) -> tuple[dict[Path, VideoState], list[str]] | None:
        """What `replace` would return, if there is nothing to do or a state has been edited."""
        own = {path: self._found[path] for path in self._own_paths()}
        if edited := [path for path, state in own.items() if _is_edited(path, state)]:
            advice = "was edited, so the video's files are kept; pass --overwrite to replace them"
            return own, [f"{path.name} {advice}" for path in edited]
        first = self._own(scene_path(self._target, 1))
        paths = self._paths(min((first and first.video.scene_count) or 1, len(self._found) + 1))
        sides = [self._side_paths(path)[flag] for path in paths for flag in self._extras]
        if set(paths) == set(own) and all(map(self._is_current, paths)):
            return (
                (own, self._strays(own, self._extras)) if all(map(holds_anything, sides)) else None
            )
        return None

    def check(self, overwrite: bool, count: int = 1) -> None:
        """Refuse to replace what may be somebody's only copy."""
        for path in self._paths(count):
            sides = {f: side for f, side in self._side_paths(path).items() if f in self._extras}
            if path.is_file() and not self._own(path):
                _check_foreign(path, overwrite)
            if masks := sides.pop("masks", None):
                check_replaceable(masks)
            for file in (path, *sides.values()):
                if file.is_dir():
                    raise InputError(file, "it is a folder, not a file")

    def carried(self, pending: Path, path: Path) -> Path:
        return pending / path.relative_to(self._target.parent)

    def _write(self, pending: Path, path: Path, state: VideoState, form: FileFormat) -> VideoState:
        """The table and the masks have the frames of the state file."""
        sides = {flag: self.carried(pending, side) for flag, side in self._side_paths(path).items()}
        listed = self._vouched(path) if self._is_current(path) else {}
        state = state if form == "state" else like_the_dataset(state)
        state = with_id_colors(state) if "masks" in {*self._extras, *listed} else state
        if "masks" in self._extras:
            write_masks(sides["masks"], state)
        if "csv" in self._extras:
            state.save_csv(sides["csv"])
        listed |= {flag: content_digest(sides[flag]) for flag in self._extras}
        state = state.model_copy(update={"side_files": dict(sorted(listed.items())) or None})
        state.save(self.carried(pending, path), form)
        _seal(self.carried(pending, path))
        return state.model_copy(update={"frames": []})

    def replace(
        self, pending: Path, source: Path, state: VideoState, form: FileFormat, overwrite: bool
    ) -> tuple[dict[Path, VideoState], list[str]]:
        """Write everything under `pending`, where any overlay already is, and then move it into
        place. Returns the states without their frames, and remarks on the files of earlier runs."""
        video = state.video.model_copy(update={"path": _from_here(source, self._paths(1)[0])})
        state = state.model_copy(update={"video": video, "provenance": self._provenance})
        if form != "state" and has_padding(state) and len(state.scenes or ()) == 1:
            state = strip_padding(state)
        parts = split_scenes(state) if self._split else [state]
        self.check(overwrite, len(parts))
        paths = self._paths(len(parts))
        states = {
            p: self._write(pending, p, part, form) for p, part in zip(paths, parts, strict=True)
        }
        earlier = self._own_paths()
        vouched = {p: [self._side_paths(p)[flag] for flag in self._vouched(p)] for p in earlier}
        ours = {side for own in vouched.values() for side in own}
        asked = dict.fromkeys(self._side_paths(p)[flag] for p in paths for flag in self._extras)
        sides = [side for side in asked if overwrite or side in ours or not holds_anything(side)]
        stale = [path for path in earlier if not (path in paths and self._is_current(path))]
        stale += [side for path in stale for side in vouched[path]]
        gone = [path for path in dict.fromkeys(stale) if path not in {*paths, *sides}]
        # The states leave first and come last, so none is ever beside another run's files.
        old = [*paths, *gone, *sides] if gone or sides or self._split else []
        swap_in(pending, self._target.parent, [*sides, *paths[::-1]], old)
        removed = [f"removed {path.name}, which an earlier run wrote" for path in gone]
        return states, removed + self._strays(states, extra_paths(self._target))

    def _strays(self, states: dict[Path, VideoState], flags: Collection[str]) -> list[str]:
        """Remarks on the side files that are not as their states list them, which are kept."""
        strays = {
            side: flag
            for path, state in states.items()
            for flag, side in self._side_paths(path).items()
            if flag in flags and holds_anything(side)
            if content_digest(side) != (state.side_files or {}).get(flag)
        }
        return [
            f"{side.name} is not of this run, and is kept; pass --{flag} --overwrite to replace it"
            for side, flag in strays.items()
        ]
