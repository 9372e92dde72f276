"""Training configs: strict YAML."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from derender.io.fields import Version
from derender.io.files import Strict, validate
from derender.io.resources import CONFIGS
from derender.io.yaml_files import read_yaml
from derender.models.specs import HeadSpec, SegmenterSpec

Count = Annotated[int, Field(ge=1, le=10**9)]
Side = Annotated[int, Field(ge=32, le=2048, multiple_of=32)]


class Schedule(Strict):
    """Adam. A phase ends after `steps` or `minutes` of training, whichever comes first."""

    steps: Count
    minutes: Annotated[float, Field(gt=0)] | None = None
    batch: Count  # Frames in a step, over all processes and accumulation.
    micro_batch: Count  # Frames that one process holds at once.
    learning_rate: float = Field(gt=0)
    trunk_rate: float = Field(default=1.0, ge=0)  # The trunk's share of the learning rate.
    decay: bool = True  # Warm up, hold, then fall to zero; otherwise constant.
    imagenet: str | None = None  # The timm weights that the trunk starts from.
    frozen_stages: int = Field(default=0, ge=0, le=4)
    train_frames: Count
    validation_frames: Count
    validations: Count = 4  # Spread evenly, the last at the end.
    loader_workers: int = Field(default=0, ge=0, le=256)  # They also prepare the frames, on CPUs.
    int8: bool = False


class SegmenterPhase(Schedule):
    network: SegmenterSpec = SegmenterSpec()
    windows: list[tuple[Side, Side]] = Field(min_length=1)  # Steps take them in turn.


class HeadPhase(Schedule):
    network: HeadSpec = HeadSpec()
    #: The segmenter runs on about this many training frames; the rest take true masks, jittered.
    predicted_frames: Count | None = None


class Config(Strict):
    version: Version
    seed: int = Field(default=0, ge=0, lt=2**31)
    maskrcnn: SegmenterPhase
    head: HeadPhase


def load_config(name: str | Path) -> Config:
    """Read a YAML file, or the shipped config of this name."""
    path = Path(name)
    if not path.is_file() and (CONFIGS / f"{name}.yaml").is_file():
        path = CONFIGS / f"{name}.yaml"
    return validate(Config, read_yaml(path), path)


def differences(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    elif old != new:
        yield f"{key} was {old}, now {new}"
