"""The states of a whole study: finding them in folders, and one table of them all."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from derender.errors import InputError
from derender.state.acceptance import is_accepted
from derender.state.layout import IMAGES_NAME, natural_key
from derender.state.load import NotAState, load_state
from derender.state.records import StateRecord, VideoInfo
from derender.state.tabular import COLUMNS, rows_of

STUDY_COLUMNS = ("state", "verdict", "scene", *COLUMNS)

Loaded = TypeVar("Loaded")


class StateFile(NamedTuple):
    path: Path
    name: str  # Its path from the folder that holds all that were asked for.


def _raise(error: InputError) -> None:
    raise error


def json_files(root: Path, fail: Callable[[InputError], None]) -> list[Path]:
    found = []
    walk = os.walk(root, onerror=lambda e: fail(InputError(e.filename, str(e.strerror))))
    for folder, children, names in walk:
        children[:] = [c for c in children if not c.startswith(".") and c != IMAGES_NAME]
        found += [Path(folder, n) for n in names if n.lower().endswith(".json") and n[0] != "."]
    return sorted(found, key=natural_key)


def read_states(
    paths: Iterable[Path],
    read: Callable[[Path], Loaded],
    fail: Callable[[InputError], None] = _raise,
) -> Iterator[tuple[StateFile, Loaded]]:
    """Each state file that is named, or is under a folder, where other JSON is passed over."""
    roots = {path: Path(os.path.abspath(path)) for path in paths}
    folders = [root if root.is_dir() else root.parent for root in roots.values()]
    seen: set[Path] = set()
    for root in roots:
        states = 0
        for path in json_files(root, fail) if root.is_dir() else [root]:
            states += 1
            if (whole := Path(os.path.abspath(path))) in seen:
                continue
            try:
                loaded = read(path)
            except InputError as error:
                if isinstance(error, NotAState) and path != root:
                    states -= 1
                else:
                    fail(error)
                continue
            seen.add(whole)
            name = whole.relative_to(os.path.commonpath(folders)).as_posix()
            yield StateFile(path, name.encode(errors="replace").decode()), loaded
        if not states:
            fail(InputError(root, "this folder has no states"))


def study_of(path: Path, video: VideoInfo) -> Path | None:
    """The `--out` that a state was written to, if it says so and still lies there."""
    if video.folder is None:
        return None
    parts, folder = Path(video.folder).parts, path.absolute().parent
    is_there = not parts or folder.parts[-len(parts) :] == parts
    return [folder, *folder.parents][len(parts)] if is_there else None


def verdict_of(state: StateRecord, path: Path | None = None) -> str:
    """With the `path` that it was read from, it is "reviewed" if that has been accepted."""
    if path and is_accepted(path):
        return "reviewed"
    return state.quality.verdict if state.quality else "unchecked"


def study_rows(
    paths: Iterable[Path], fail: Callable[[InputError], None] = _raise
) -> Iterator[dict[str, Any]]:
    for file, state in read_states(paths, load_state, fail):
        numbers = {
            frame.index: number
            for number, scene in enumerate(state.scenes or (), 1)
            for frame in state.frames[scene.start : scene.stop]
        }
        own = {"state": file.name, "verdict": verdict_of(state, file.path)}
        for row in rows_of(state):
            yield own | {"scene": state.video.scene or numbers.get(row["frame"])} | row


def load_table(paths: str | Path | Iterable[str | Path]) -> list[dict[str, Any]]:
    """The rows of `VideoState.to_table` for every state in a folder, or in a list of paths.

    Each also has `state`, the file's path in the folder, its `verdict`, and the `scene`.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return list(study_rows(map(Path, listed)))
