"""Which stretches of a video show one scene."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from derender.video.reader import Frame, is_black


def scenes_of(frames: Iterable[Frame]) -> Iterator[Iterator[Frame]]:
    """The runs of frames between black ones. Read each before asking for the next."""
    runs = itertools.groupby(frames, lambda frame: is_black(frame.image))
    return (run for black, run in runs if not black)
