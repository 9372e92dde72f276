"""What was seen of the last few videos, so that a fit with other hints need not watch again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derender.io.hints import Hints
from derender.pipeline.options import Options
from derender.pipeline.watching import Optics, Seen
from derender.video.id_images import id_files
from derender.video.reader import Source, Video


class Memory:
    """It holds `most` videos, of 5 to 30 MB each if they are short, and nothing on disk."""

    def __init__(self) -> None:
        self.most = 0
        self._kept: dict[str, tuple[Optics, Seen]] = {}

    def recall(
        self,
        video: Source,
        options: Options,
        shared: Optics | None,
        see: Callable[[], tuple[Optics, Seen]],
    ) -> tuple[Optics, Seen]:
        """What `see` gives, which is called only if something that it depends on is new."""
        if not (self.most and isinstance(video, Video)):
            return see()
        hints = options.hints.for_video(video.path)
        files = video.files + (id_files(hints.id_images) if hints.id_images else [])
        versions = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files]
        key = repr((versions, replace(options, hints=Hints()), hints.ignore, hints.crop, shared))
        found = self._kept.pop(key, None) or see()
        self._kept = dict([*self._kept.items(), (key, found)][-self.most :])
        return found
