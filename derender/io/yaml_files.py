"""Reading users' YAML files, as YAML 1.2."""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import ScalarNode

from derender.errors import InputError
from derender.io.files import MAX_SETTINGS_MIB, read_text

# A path or a pattern with which YAML does something else: *.mp4, {folder}/masks, "C:\masks".
_NEEDS_QUOTES = re.compile(r'(?:^|\s)([*%@]\S*?|[{\[]\w+[}\]][^\s,}\]]+?|"[^"]*\\[^"]*"):?(?=\s|$)')


class _Integer(int):
    text: str


class _Real(float):
    text: str


class _Constructor(SafeConstructor):
    """Only the field knows whether `0010_02`, `true` or `2024-01-05` is a name.

    So a number remembers its `text`, and the others stay text, for their fields to convert.
    """

    def construct_number(self, node: ScalarNode) -> _Integer | _Real:
        number = (
            _Integer(self.construct_yaml_int(node))
            if str(node.tag).endswith("int")
            else _Real(self.construct_yaml_float(node))
        )
        number.text = node.value
        return number


for _tag in ("int", "float"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_number)
for _tag in ("bool", "timestamp"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_scalar)


def _cause(error: MarkedYAMLError, line: str, text: str) -> str:
    if isinstance(error, DuplicateKeyError):
        return f"the key in '{line.strip()[:80]}' repeats"
    if line.startswith("```"):
        return "remove the ``` lines that were copied with it"
    if match := _NEEDS_QUOTES.search(line[:1000]):
        return "put it in single quotes, as in '{}'".format(match[1].strip('"'))
    if "\xa0" in text:
        return "it has non-breaking spaces, as copied from a web page; type plain ones"
    return "indent with spaces, not tabs" if "\t" in line else str(error.problem)


def read_yaml(path: Path) -> Any:
    text, reader = read_text(path, MAX_SETTINGS_MIB), YAML(typ="safe", pure=True)
    reader.Constructor = _Constructor
    try:
        with warnings.catch_warnings(action="ignore"):  # Of an anchor that is used again.
            return reader.load(text)
    except MarkedYAMLError as error:
        number = error.problem_mark.line if error.problem_mark else 0
        cause = _cause(error, "".join(text.split("\n")[number : number + 1]), text)
        raise InputError(path, f"not valid YAML on line {number + 1}: {cause}") from error
    except Exception as error:  # Bad tags and numbers raise all kinds.
        raise InputError(path, f"not valid YAML: {error}") from error
