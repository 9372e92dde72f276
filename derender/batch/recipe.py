"""The options of `derender video` that decide a state. A state keeps those that were given, as
`video.options`, so that the review page fits it again just as a rerun does."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from derender.batch.work import Settings
from derender.io.hints import STUDY_HINTS, Hints, VideoHints, load_hints
from derender.io.resources import CHECKPOINTS
from derender.models.sam_files import DEFAULT_SEGMENTER, anchored, networks_digest
from derender.models.weight_files import check_folder
from derender.pipeline.options import Options
from derender.worlds import WorldName


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    camera: str | dict[str, Any] = "auto"
    world: WorldName = "auto"
    fps: float | None = None
    every_frame: bool = False
    refine: bool = True
    same_camera: str | None = None  # Names the inputs that share it.
    hints: Path | None = None
    flags: VideoHints = VideoHints()
    weights: Path | None = None
    segmenter: str = DEFAULT_SEGMENTER

    def _with_paths(self, change: Callable[[Path], Path]) -> Self:
        paths = {"hints": self.hints, "weights": self.weights}
        changed = {name: path and change(path) for name, path in paths.items()}
        return self.model_copy(update=changed | {"flags": self.flags.with_paths(change)})

    def from_folder(self, out: Path) -> Self:
        return self._with_paths(lambda path: Path(os.path.normpath(out.resolve() / path)))

    def _recorded(self, out: Path) -> dict[str, Any]:
        def relative(path: Path) -> Path:
            with suppress(ValueError):  # There is no way between two drives of Windows.
                return Path(os.path.relpath(path.resolve(), out.resolve()))
            return path

        return self._with_paths(relative).model_dump(mode="json", exclude_defaults=True)

    def _all_hints(self, out: Path) -> Hints:
        """The folder's own, then the file's, then the flags'."""
        own = out / STUDY_HINTS
        kept = load_hints(own, may_be_empty=True) if own.exists() else Hints()
        is_own = self.hints and self.hints.resolve() == own.resolve()
        return (kept if is_own else load_hints(self.hints).over(kept)).plus(self.flags)

    def settings(self, out: Path, **others: Any) -> Settings:
        """For states in the folder `out`. `others` are further fields of `Settings`."""
        check_folder(weights := (self.weights or CHECKPOINTS).absolute())
        hints = self._all_hints(out)
        return Settings(
            weights,
            networks_digest(weights, self.segmenter),
            Options.checked(self.camera, self.world, self.every_frame, self.fps, hints),
            self.refine,
            segmenter=anchored(self.segmenter),
            recorded=self._recorded(out),
            **others,
        )
