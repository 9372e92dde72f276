"""The one guard that every command's outputs pass before they are written.

With or without `--overwrite`, a command never replaces its own inputs, a dataset's own state, or a
folder that holds other files than it writes. Only `video` replaces a state. Anything else is
replaced if it has the command's receipt, and otherwise only with `--overwrite`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from derender.errors import InputError
from derender.io.files import MAX_STATE_MIB, read_json, read_text
from derender.io.receipts import STATE_COMMAND, has_receipt, write_receipt
from derender.state.layout import CONFIG_NAME, STATE_NAME
from derender.state.load import peek_video
from derender.state.records import FORMAT

Inputs = Iterable[Path | None]

_MASK_FILES = r"id_image-[0-9]+\.png|\.DS_Store"
_RENDERED_FILES = (
    r"(mask_|depth_)?scene_c\.mp4|(img|id|depth|clutter)_image-[0-9]+\.png"
    r"|state_info\.json|scene_config\.json|version\.txt|ids\.json|\.DS_Store"
)


def holds_anything(path: Path) -> bool:
    return any(path.glob("[!.]*")) if path.is_dir() else path.exists() and path.stat().st_size > 0


def _is_rendered(state: Path) -> bool:
    config = state.with_name(CONFIG_NAME)
    data = read_json(config) if config.exists() else None
    return isinstance(data, dict) and {"version", "look"} <= data.keys()


def _check_folder(command: str, folder: Path) -> None:
    names = _MASK_FILES if command == STATE_COMMAND else _RENDERED_FILES
    for path in (path for path in folder.rglob("*") if not path.is_dir()):
        if not re.fullmatch(names, path.name) or (
            path.name == STATE_NAME and not _is_rendered(path)
        ):
            cause = f"`derender {command}` did not write it, and it would be lost"
            raise InputError(path, f"{cause}; choose another --out")


def _is_a_datasets(path: Path) -> bool:
    with suppress(InputError, LookupError, TypeError):
        camera = read_json(path, MAX_STATE_MIB)[0]["camera"]
        return isinstance(camera, dict) and not {"provenance", "video"} & camera.keys()
    return False


def _is_cut_short(path: Path) -> bool:
    """Whether it is the start of a state, as an interrupted copy leaves."""
    try:
        read_json(path, MAX_STATE_MIB)
    except InputError as error:
        text = read_text(path, MAX_STATE_MIB) if "EOF" in error.cause else ""
        return FORMAT in text[:50] or '"provenance"' in text
    return False


def check_output(
    command: str, path: Path, overwrite: bool, inputs: Inputs = (), is_folder: bool = False
) -> None:
    """Raise `InputError` if the command may not write `path`."""
    if not path.exists():
        return
    for given in (each for each in inputs if each and each.exists()):
        if any(map(path.samefile, [given, *given.resolve().parents])):
            cause = f"writing it would replace {given}, which is an input"
            raise InputError(path, f"{cause}; choose another name for the output")
    if path.is_dir() != is_folder:
        kinds = "a file, not a folder" if is_folder else "a folder, not a file"
        raise InputError(path, f"it is {kinds}")
    is_json = path.suffix.lower() == ".json"
    if is_folder:
        _check_folder(command, path)
    elif is_json and command != STATE_COMMAND and peek_video(path):
        raise InputError(path, "this file is a state, and would be lost; choose another name")
    elif is_json and _is_a_datasets(path):
        cause = "this state belongs to a dataset, or was not written by `derender video`"
        raise InputError(path, f"{cause}; move it, or choose another --out")
    if overwrite or not holds_anything(path) or has_receipt(command, path):
        return
    if not (command == STATE_COMMAND and _is_cut_short(path)):
        cause = f"this file is not as `derender {command}` wrote it, and would be lost"
        raise InputError(path, f"{cause}; pass --overwrite, or choose another name")


def _version(path: Path) -> tuple[int, int] | None:
    """It changes when the file is replaced, even by the same bytes."""
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


@contextmanager
def replacing(
    command: str,
    overwrite: bool,
    *files: Path | None,
    inputs: Inputs,
    folders: Iterable[Path] = (),
) -> Iterator[None]:
    """Put this round a command's work. It refuses at once, and writes receipts at the end."""
    inputs, folders = list(inputs), list(folders)
    before = {path: _version(path) for path in (*files, *folders) if path}
    for path in before:
        check_output(command, path, overwrite, inputs, path in folders)
    try:
        yield
    finally:
        for path, version in before.items():
            if _version(path) not in (None, version):
                write_receipt(command, path)
