"""Which states a person has accepted. A hidden file beside them has a digest of each as it was."""

from __future__ import annotations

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


class _Accepted(BaseModel):
    version: Literal[1] = 1
    states: dict[str, str] = {}  # By the file's name.


def _read(folder: Path) -> _Accepted:
    path = folder / ACCEPTED_NAME
    return validate(_Accepted, read_json(path, MAX_TEXT_MIB) if path.exists() else {}, path)


def _content(path: Path) -> str:
    return digest([], _NOTES.sub("", read_text(path, MAX_STATE_MIB)))


def is_accepted(path: Path) -> bool:
    """Whether the state file is as it was when someone accepted it."""
    path = path / STATE_NAME if path.is_dir() else path
    then = _read(path.parent).states.get(path.name)
    return then is not None and then == _content(path)


def set_accepted(path: Path, accepted: bool) -> None:
    with claimed(record := path.parent / ACCEPTED_NAME):
        states = _read(path.parent).states | {path.name: _content(path) if accepted else ""}
        kept = _Accepted(states={name: each for name, each in states.items() if each})
        write_text(record, kept.model_dump_json(indent=1) + "\n")
