"""Finding an export's header, and in it the columns that are named or that its vendor has."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from derender.errors import InputError
from derender.io.files import read_json
from derender.measures.delimited import lines_of, splittings
from derender.measures.vendors import UNUSABLE, USUAL, Vendor, plain, vendor_of

MAX_TITLE_ROWS = 1000
_NOT_ON_A_SCREEN = re.compile(r".*\(.*(mm|cm|deg\w*)\)")


class NoHeader(InputError):
    """No row of the file names the columns that are needed."""


@dataclass(frozen=True)
class Names:
    """The user's, for columns. Case, and a last part in brackets, do not matter."""

    time: str | None = None
    x: str | None = None
    y: str | None = None
    valid: str | None = None
    start: str | None = None
    video: str | None = None
    trial: Sequence[str] = ()
    keep: Sequence[str] = ()


@dataclass(frozen=True)
class Header:
    """`places` has the columns for each flag, and `eyes` those of x and y for each eye."""

    titles: list[str]
    vendor: Vendor
    places: dict[str, list[int]] = field(default_factory=dict)
    eyes: list[list[int]] = field(default_factory=list)
    is_vendors: bool = False  # The gaze is in the vendor's main columns.
    has_spare_eye: bool = False  # The user named the first eye, and the second stands in for it.
    line: int = 0
    delimiter: str = "\t"

    def find(self, pattern: str) -> list[int]:
        titles = enumerate(map(plain, self.titles))
        return [place for place, title in titles if pattern and re.fullmatch(pattern, title)]

    def title(self, flag: str) -> str:
        return self.titles[self.places[flag][0]]


class _Unmatched(Exception):
    """A flag has no column, or several."""

    def __init__(self, flag: str, name: str | None, places: list[int]) -> None:
        self.places = places
        self.cause = f"{len(places) or 'no'} columns match {name or flag!r}; name one with --{flag}"


def _named(header: Header, flag: str, name: str) -> int:
    """Of several that differ only in their units, the one that its vendor gives in pixels."""
    pattern = re.escape(plain(name))
    found = header.find(pattern) or header.find(rf"{pattern}\(.*")
    eyes = itertools.chain(*header.vendor.eyes) if flag in "xy" else ()
    usual = [place for eye in eyes for place in header.find(eye.format(flag)) if place in found]
    if len(found := usual or found) != 1:
        raise _Unmatched(flag, name, found)
    return found[0]


def _time(header: Header, name: str | None) -> int:
    if name:
        return _named(header, "time", name)
    found = header.find(header.vendor.time) or header.find(USUAL.time)
    if len(found := [n for n in found if "(" not in plain(header.titles[n])] or found) != 1:
        raise _Unmatched("time", None, found)
    return found[0]


def _eye_choices(header: Header) -> list[list[list[list[int]]]]:
    """For each way to find the gaze, each eye that the file has, and each axis: its columns."""

    def columns(eye: str, axis: str) -> list[int]:
        found = header.find(eye.format(axis))
        return [n for n in found if "(" not in plain(header.titles[n])] or found

    ways = [*header.vendor.eyes, *USUAL.eyes]
    eyes = ([[columns(eye, axis) for axis in "xy"] for eye in way] for way in ways)
    return [[eye for eye in way if any(eye)] for way in eyes]


def _with_eyes(header: Header, names: Names) -> Header:
    choices = _eye_choices(header)
    eyes: list[list[list[int]]] = next(filter(None, choices), [[[], []]])
    if names.x or names.y:
        given = zip("xy", (names.x, names.y), eyes[0], strict=True)
        eye = [[_named(header, flag, name)] if name else own for flag, name, own in given]
        pair = next((way for way in choices if eye in way), [])
        eyes = [eye, *(other for other in pair if other != eye and all(other))]
    for flag, found in (each for eye in eyes for each in zip("xy", eye, strict=True)):
        if len(found) != 1:
            raise _Unmatched(flag, None, found)
    return replace(
        header,
        eyes=[[found[0] for found in eye] for eye in eyes],
        is_vendors=eyes[0] in choices[0],
        has_spare_eye=bool(names.x) and len(eyes) > 1,
    )


def _with_columns(header: Header, names: Names) -> Header:
    """Add them one by one to `header.places`, which so shows how near a row came to having all."""
    places = header.places
    places["time"] = [_time(header, names.time)]
    header = _with_eyes(header, names)
    places["x"] = header.eyes[0]
    for flag in ("valid", "start", "video"):
        if name := getattr(names, flag):
            places[flag] = [_named(header, flag, name)]
    for flag in ("trial", "keep"):
        places[flag] = [_named(header, flag, name) for name in getattr(names, flag)]
    if not names.valid and header.is_vendors and (found := header.find(header.vendor.valid)):
        places["valid"] = found
    return header


def _sidecar_titles(path: Path) -> list[str]:
    """A BIDS recording has no header, and lists its columns in a JSON file beside it."""
    sidecar = path.with_name(re.sub(r"\.tsv\.gz$", ".json", path.name))
    data = read_json(sidecar) if sidecar != path and sidecar.is_file() else None
    titles = data.get("Columns") if isinstance(data, dict) else None
    return [str(title) for title in titles] if isinstance(titles, list) else []


def find_header(path: Path, names: Names) -> Header:
    """The first row that has all the columns."""
    if not path.is_file():
        raise InputError(path, "not a file" if path.exists() else "no such file or folder")
    lines: list[str] = []
    nearest: tuple[tuple[int, int], list[str], str] = (0, 0), [], "it is empty"
    for number, line in enumerate(
        itertools.chain(["\t".join(_sidecar_titles(path))], lines_of(path))
    ):
        if number > MAX_TITLE_ROWS:
            break
        lines.append(line)
        for delimiter, titles in splittings(line):
            header = Header(titles, vendor_of(titles), line=number, delimiter=delimiter)
            try:
                header = _with_columns(header, names)
            except _Unmatched as unmatched:
                rank = len(header.places), len(titles) * (delimiter != " ") + 1
                if rank > nearest[0]:
                    nearest = rank, [titles[n] for n in unmatched.places] or titles, unmatched.cause
                continue
            if _NOT_ON_A_SCREEN.fullmatch(plain(header.title("x"))):
                raise InputError(path, f"{header.title('x')} is not in pixels; export those")
            _check_usable(path, [line] * (not names.x))
            return header
    _check_usable(path, lines)
    listed = ", ".join(title.strip()[:40] for title in nearest[1][:60])
    raise NoHeader(path, nearest[2] + f". It has: {listed}" * bool(listed))


def _check_usable(path: Path, lines: Sequence[str]) -> None:
    for pattern, advice in UNUSABLE.items():
        if any(re.search(pattern, line) for line in lines):
            raise NoHeader(path, advice)
