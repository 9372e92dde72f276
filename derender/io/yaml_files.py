"""Reading users' YAML files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from derender.errors import InputError
from derender.io.files import MAX_SETTINGS_MIB, read_text


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' repeats", key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    """YAML 1.1 reads 1e-4 as text; pydantic turns it into a number."""
    text = read_text(path, MAX_SETTINGS_MIB)
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(path, f"not valid YAML{line}: {error.problem}") from error
    except Exception as error:  # Bad dates, tags and numbers raise all kinds.
        raise InputError(path, f"not valid YAML: {error}") from error
