"""Fields that take a value in each of the ways that people type it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator


def as_typed(value: Any) -> Any:
    """A name that looks like a number is the text that was typed, such as 0010_02 or 2.10."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return getattr(value, "text", str(value)) if is_number else value


def as_numbers(value: Any) -> Any:
    """`310,220`, `310 220` and `(310, 220)` are [310, 220]."""
    return re.split(r"\s*,\s*|\s+", value.strip("()[] ")) if isinstance(value, str) else value


def as_list(value: Any) -> Any:
    """One item needs no list round it."""
    return [value] if isinstance(value, dict) else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _version(value: Any) -> Any:
    if as_typed(value) not in ("1", "1.0"):
        raise ValueError("this release reads version 1")
    return 1


def as_pattern(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("put a path with braces in single quotes, as in '{stem}'")
    text = as_typed(value)
    return os.path.expanduser(text.replace("\\", "/")) if isinstance(text, str) else text


AS_TYPED, AS_NUMBERS, AS_LIST = map(BeforeValidator, (as_typed, as_numbers, as_list))
ANY_CASE, AS_PATH = BeforeValidator(_lower), BeforeValidator(as_pattern)

Version = Annotated[Literal[1], BeforeValidator(_version)]
UserPath = Annotated[Path, AS_PATH]
