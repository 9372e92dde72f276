"""AGENT's folder layout."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from derender.errors import InputError
from derender.io.files import read_text

FPS = 35.0
CONFIG_NAME = "scene_config.json"
STATE_NAME = "state_info.json"
PROCESSED_NAME = "new_state_info.json"  # As the authors' script calls it.
TRUTH_SUFFIX = ".truth.json"  # Of the true state beside a video that is not in AGENT's layout.
VIDEO_NAME = "scene_c.mp4"
IMAGES_NAME = "images_c"
SPLITS = ("train", "validation", "test")
SCENARIOS = (
    "scenario_1_goal_preferences",
    "scenario_2_action_efficiency",
    "scenario_3_unobserved_constraints",
    "scenario_4_cost_reward_trade_offs",
    "scenario_5_perceptual_access",  # AGENT+.
    "scenario_6_beliefs",
    "scenario_7_physics",
    "scenario_8_helping",
)


def is_state(path: Path) -> bool:
    """Whether a path names a state file, or the folder of a clip that has one."""
    return path.suffix.lower() == ".json" or (path / STATE_NAME).exists()


def natural_key(path: Path) -> list[str | int]:
    """Sorts image-2 before image-10."""
    parts = re.split(r"([0-9]+)", path.as_posix())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


@dataclass(frozen=True)
class Clip:
    """The folder of one video."""

    folder: Path

    @property
    def state_path(self) -> Path:
        return self.folder / STATE_NAME

    @property
    def video_path(self) -> Path:
        return self.folder / VIDEO_NAME

    @property
    def footage(self) -> Path | None:
        """Its video, or else its folder of images."""
        paths = self.video_path, self.folder / IMAGES_NAME
        return next((path for path in paths if path.exists()), None)

    @property
    def trial_folder(self) -> Path:
        """Its own folder, if it is not part of a trial."""
        in_trial = re.fullmatch(r"expected|surprising|Famil.*_video_.*", self.folder.name)
        return self.folder.parent if in_trial else self.folder

    @property
    def split(self) -> str | None:
        parts = reversed(self.folder.absolute().parts)
        return next((s for part in parts for s in SPLITS if part == f"{s}_set"), None)

    def derendered(self, root: Path, states: Path) -> Path:
        """Where `derender video ROOT --out STATES` puts this clip's state."""
        folder = states / self.folder.relative_to(root)
        names = "scene_c.json", "images_c.json", STATE_NAME, PROCESSED_NAME
        options = [folder / name for name in names]
        return next((path for path in options if path.exists()), options[0])

    def image_path(self, kind: str, index: int) -> Path:
        """`kind` is "img", "id", "depth" or "clutter"."""
        return self.folder / IMAGES_NAME / f"{kind}_image-{index}.png"


def find_clips(root: Path, split: str | None = None) -> list[Clip]:
    """Every folder under `root` that has a state_info.json, whatever it is called."""
    if not root.is_dir():
        raise InputError(root, "no such folder")
    clips = []
    for folder, children, names in os.walk(root):
        children[:] = [c for c in children if not c.startswith(".") and c != IMAGES_NAME]
        if STATE_NAME in names:
            clips.append(Clip(Path(folder)))
    chosen = [clip for clip in clips if split in (None, clip.split)]
    return sorted(chosen, key=lambda clip: natural_key(clip.folder))


@dataclass(frozen=True)
class Trial:
    """The folder of one trial."""

    folder: Path

    @property
    def type(self) -> str:
        """Such as "2.4"; "?" outside a type's folder."""
        names = (
            re.fullmatch(r"type_([0-9]+)[._]([0-9]+)", p)
            for p in self.folder.absolute().parts[::-1]
        )
        return next((f"{name[1]}.{name[2]}" for name in names if name), "?")

    @property
    def basic(self) -> bool:
        path = self.folder / "version.txt"
        return path.is_file() and read_text(path).strip() == "basic"

    @property
    def familiarization(self) -> list[Clip]:
        return [Clip(path) for path in sorted(self.folder.glob("Famil*_video_*"), key=natural_key)]

    @property
    def expected(self) -> Clip:
        return Clip(self.folder / "expected")

    @property
    def surprising(self) -> Clip:
        return Clip(self.folder / "surprising")


def find_trials(root: Path, split: str) -> list[Trial]:
    """The trials of a split: an expected video, with a familiarization or a surprising one."""
    trials = [
        Trial(c.folder.parent) for c in find_clips(root, split) if c.folder.name == "expected"
    ]
    if not (trials := [t for t in trials if t.familiarization or t.surprising.folder.exists()]):
        raise InputError(root, f"no {split}_set folder with trials in it")
    return trials
