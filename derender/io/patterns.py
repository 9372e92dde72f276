"""Which videos a key of a hints file is for.

A key is a pattern for the end of a path. One that ends in `@` and a digest is for the one video
that has that content, whatever it is called now.
"""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from derender.io.footage import footage_digest


def split_key(key: str) -> tuple[str, str | None]:
    """Its pattern, and any digest."""
    found = re.fullmatch(r"(.*)@([0-9a-f]{16})", key, re.DOTALL)
    return (found[1], found[2]) if found else (key, None)


def matches(path: PurePath, pattern: str) -> bool:
    """A name may hold brackets, which a pattern would read as a choice."""
    parts, path = PurePath(pattern).parts, PurePath(os.path.abspath(path))
    return bool(parts) and (path.parts[-len(parts) :] == parts or path.match(pattern))


def content_key(path: Path, keys: Iterable[str]) -> str | None:
    """The key that has this video's digest. Of several, the one that best matches its path.

    A key that names an identical copy of the video, which is still there, is for that copy alone.
    """
    bound = [(key, *split_key(key)) for key in keys if split_key(key)[1]]
    own = footage_digest(path) if bound else None
    patterns = {key: pattern for key, pattern, digest in bound if digest == own}
    if named := [key for key, pattern in patterns.items() if matches(path, pattern)]:
        return max(named, key=len)
    folders = Path(os.path.abspath(path)).parents
    for key, pattern in patterns.items():
        if all(footage_digest(folder / pattern) != own for folder in folders):
            return key
    return None


def keys_for(path: Path, keys: Iterable[str]) -> list[str]:
    """All that apply to a video: patterns in their order, and then any key with its digest."""
    keys = list(keys)
    plain = [key for key in keys if not split_key(key)[1] and matches(path, key)]
    return [*plain, *filter(None, [content_key(path, keys)])]


def matches_near(path: Path, pattern: str) -> bool:
    """In the video's folder, in one beside or above that, or in the working folder."""
    parents, depth = Path(os.path.abspath(path)).parents, len(PurePath(pattern).parts)
    folders = [os.curdir, *(glob.escape(str(own)) for own in parents[: depth + 1])]
    return any(
        next(glob.iglob(os.path.join(folder, between, own)), None)
        for folder in folders
        for between in ("", "*")
        for own in (pattern, glob.escape(pattern))
    )
