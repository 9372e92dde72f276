"""Receipts: the digest of each output as it was written, which shows a later edit.

A hidden file in an output's folder has a line for each, with the command and the output's name.
A state is often copied alone, so it carries its own receipt, at the end of its `provenance`.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path

from derender.errors import InputError
from derender.io.atomic import write_text
from derender.io.files import MAX_STATE_MIB, digest, read_text

RECEIPTS_NAME = ".derender-receipts"
STATE_COMMAND = "video"  # The one that writes states.
_PROVENANCE = re.compile(r'("provenance": ?"\w+)(?:\.(\w+))?"')


def content_digest(path: Path) -> str:
    """Of a file, or of the files in a folder. It is empty if there is none that can be read."""
    try:
        return digest(sorted(path.glob("[!.]*")) if path.is_dir() else [path])
    except InputError:
        return ""


def _line(command: str, path: Path) -> str:
    return json.dumps([command, path.name, content_digest(path)])


def _state_digest(text: str) -> str:
    return digest([], _PROVENANCE.sub(r'\1"', text, 1))


def write_receipt(command: str, path: Path) -> None:
    if command == STATE_COMMAND:
        text = read_text(path, MAX_STATE_MIB)
        write_text(path, _PROVENANCE.sub(rf'\1.{_state_digest(text)}"', text, 1))
        return
    # Lines are only added, so runs may overlap. With no receipt, the next run asks.
    with suppress(OSError), (path.parent / RECEIPTS_NAME).open("a") as receipts:
        receipts.write(_line(command, path) + "\n")


def has_receipt(command: str, path: Path) -> bool:
    """Whether an output is as the command wrote it.

    The states of the first two releases have a provenance but no receipt, and count as unchanged.
    """
    if command == STATE_COMMAND:
        found = _PROVENANCE.search(text := read_text(path, MAX_STATE_MIB))
        return found is not None and found[2] in (None, _state_digest(text))
    receipts = path.parent / RECEIPTS_NAME
    return receipts.exists() and _line(command, path) in read_text(receipts).splitlines()
