"""Which states are of the video that an export names."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath

from derender.errors import InputError
from derender.state import VideoState
from derender.state.folders import StateFile
from derender.video.sources import VIDEO_SUFFIXES
from derender.viz.footage import shared_end

Known = tuple[StateFile | None, VideoState]  # A state that has a file may lack its frames.


def _parts(name: str) -> PurePosixPath:
    """In lower case, with no suffix of a video or a state, and no steps upwards."""
    path = PurePosixPath(unicodedata.normalize("NFKC", name).replace("\\", "/").casefold())
    path = path.with_suffix("") if path.suffix in (*VIDEO_SUFFIXES, ".json") else path
    return PurePosixPath(*(part for part in path.parts if part != ".."))


def _agrees(one: PurePosixPath, other: PurePosixPath) -> bool:
    """Whether the shorter is the end of the longer."""
    return shared_end(one, other) == min(len(one.parts), len(other.parts))


class Catalog:
    """The states of a study, by the names of their videos."""

    def __init__(self, known: Sequence[Known]) -> None:
        self._known, self._by_stem = known, defaultdict[str, dict[int, None]](dict)
        for number in range(len(known)):
            for name in self._names(number):
                self._by_stem[name.name][number] = None

    def _names(self, number: int) -> tuple[PurePosixPath, PurePosixPath, PurePosixPath]:
        """Its video's name and path, and its own place in its study."""
        file, video = self._known[number][0], self._known[number][1].video
        place = file.name if file else video.source
        if file and video.folder is not None:
            place = f"{video.folder}/{file.path.name}"
        return _parts(video.source), _parts(video.path or video.source), _parts(place)

    def _likeness(self, cell: str, number: int) -> int:
        """How many last parts of the paths are the same; 0 if their folders contradict each other.

        An absolute path may be another machine's, so only the study's own folders count against it.
        """
        wanted, (source, path, place) = _parts(cell), self._names(number)
        is_elsewhere = bool(PureWindowsPath(cell).anchor) or len(path.parts) == 1
        is_placed = _agrees(wanted.parent, place.parent)
        if len(path.parts) > 1 and _agrees(wanted.parent, path.parent):
            is_placed = True
        elif len(place.parts) == 1:
            is_placed = is_elsewhere or wanted.parent.name == path.parent.name
        return is_placed * max(shared_end(wanted, name) for name in (source, path, place))

    def states_of(self, export: Path, cell: str | None) -> list[int]:
        """One, or one for each scene. With no `cell`, the study must have only one video."""
        best = list(range(len(self._known))) if cell is None else []
        if cell is not None:
            scores = {n: self._likeness(cell, n) for n in self._by_stem.get(_parts(cell).name, ())}
            most = max(scores.values(), default=0)
            best = [number for number, score in scores.items() if score == most > 0]
        scenes = {self._known[number][1].video.scene for number in best}
        if len(best) > 1 and (None in scenes or len(scenes) < len(best)):
            advice = (
                "name fewer states"
                if cell
                else "pass --video with the column that names each trial's video"
            )
            cause = f"{cell or 'its video'} may be any of {len(best)} states"
            raise InputError(export, f"{cause}; {advice}")
        return best

    @property
    def is_one_video(self) -> bool:
        return len({(own.video.source, own.video.path) for _, own in self._known}) == 1


def are_namesakes(one: str, other: str) -> bool:
    """Whether two cells name files of one name in different folders."""
    return not _agrees(_parts(one), _parts(other))
