"""Training configs: strict YAML."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field

from derender.errors import InputError
from derender.files import read_text, validate
from derender.models.specs import HeadSpec, SegmenterSpec, Strict
from derender.resources import CONFIGS

_LIMIT_MIB = 1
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
    loader_workers: int = Field(default=0, ge=0, le=256)
    int8: bool = False


class SegmenterPhase(Schedule):
    network: SegmenterSpec = SegmenterSpec()
    windows: list[tuple[Side, Side]] = Field(min_length=1)  # Each micro-batch takes one.


class HeadPhase(Schedule):
    network: HeadSpec = HeadSpec()


class Config(Strict):
    version: Literal[1]
    seed: int = Field(default=0, ge=0, lt=2**31)
    maskrcnn: SegmenterPhase
    head: HeadPhase


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' repeats", key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_config(name: str | Path) -> Config:
    """Read a YAML file, or the shipped config of this name."""
    path = Path(name)
    if not path.is_file() and (CONFIGS / f"{name}.yaml").is_file():
        path = CONFIGS / f"{name}.yaml"
    text = read_text(path, _LIMIT_MIB)
    try:
        data = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(path, f"not valid YAML{line}: {error.problem}") from error
    except Exception as error:  # Bad dates, tags and numbers raise all kinds.
        raise InputError(path, f"not valid YAML: {error}") from error
    # YAML 1.1 reads 1e-4 as text; pydantic turns it into a number.
    return validate(Config, data, path)


def differences(old: Any, new: Any, key: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), f"{key}.{name}".lstrip("."))
    elif old != new:
        yield f"{key} was {old}, now {new}"
