"""Which states a person has accepted. A hidden file beside them has a digest of each as it was."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from derender.io.atomic import claimed, write_text
from derender.io.files import MAX_STATE_MIB, MAX_TEXT_MIB, digest, read_json, read_text, validate
from derender.state.layout import STATE_NAME

ACCEPTED_NAME = ".derender-accepted.json"
# What says how a state was made, and not what it holds.
_NOTES = re.compile(r',? ?"(provenance": ?"[\w.]*"|side_files": ?\{[^{}]*\})')
_ID_COLORS = re.compile(r',? ?"segmentation_color": ?\[[^][]*\]')
_VIDEO = re.compile(r'"video": ?(?=\{"source")')


class _Accepted(BaseModel):
    version: Literal[1] = 1
    states: dict[str, str] = {}  # By the file's name.


def _read(folder: Path) -> _Accepted:
    path = folder / ACCEPTED_NAME
    return validate(_Accepted, read_json(path, MAX_TEXT_MIB) if path.exists() else {}, path)


def _digests(path: Path) -> tuple[str, str]:
    """That of a state's result; and the one that fb1732b stored, which covers `video` too."""
    result = text = _NOTES.sub("", read_text(path, MAX_STATE_MIB))
    if video := _VIDEO.search(text):
        result = text[: video.end()] + text[json.JSONDecoder().raw_decode(text, video.end())[1] :]
    return digest([], _ID_COLORS.sub("", result)), digest([], text)


def is_accepted(path: Path) -> bool:
    """Whether the state file holds the result that someone accepted."""
    path = path / STATE_NAME if path.is_dir() else path
    then = _read(path.parent).states.get(path.name)
    return then is not None and then in _digests(path)


def _record(path: Path, accepted: str) -> None:
    if _read(path.parent).states.get(path.name, "") == accepted:
        return
    with claimed(record := path.parent / ACCEPTED_NAME):
        states = _read(path.parent).states | {path.name: accepted}
        kept = _Accepted(states={name: each for name, each in states.items() if each})
        if kept.states:
            write_text(record, kept.model_dump_json(indent=1) + "\n")
        else:
            record.unlink(missing_ok=True)


def set_accepted(path: Path, accepted: bool) -> None:
    _record(path, _digests(path)[0] if accepted else "")


def carry_acceptance(path: Path, to: Path) -> None:
    """Call it before a state is rewritten or moved. Any acceptance then holds for its result."""
    if path.is_file() and is_accepted(path):
        _record(to, _digests(path)[0])
