"""Changing one video's hints in hints.yaml, and keeping all else that is written there."""

from __future__ import annotations

import io
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import RoundTripRepresenter

from derender.errors import InputError
from derender.io.atomic import atomic_path, claimed, write_text
from derender.io.fields import as_pattern
from derender.io.files import MAX_SETTINGS_MIB, read_text, validate
from derender.io.hints import STUDY_HINTS, Hints, VideoHints
from derender.io.yaml_files import read_yaml
from derender.review.changes import Change

_NEW = "# Corrections, which `derender video` reads. You may edit them.\nversion: 1\n"


class Stale(InputError):
    """What was to be changed has been changed by someone else."""


class _Typed(str):
    """A number, a date or a truth value as it was typed, since it may be a name, as 0010_02 is."""

    tag: str


class _Constructor(RoundTripConstructor):
    def construct_typed(self, node: ScalarNode) -> _Typed:
        typed = _Typed(node.value)
        typed.tag = str(node.tag)
        return typed


class _Representer(RoundTripRepresenter):
    def represent_typed(self, typed: _Typed) -> ScalarNode:
        return self.represent_scalar(typed.tag, str(typed))


for _tag in ("int", "float", "bool", "timestamp"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_tag}", _Constructor.construct_typed)
_Representer.add_representer(_Typed, _Representer.represent_typed)


def _inline(value: Any) -> Any:
    """On one line, and with whole numbers as such."""
    node: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        node = CommentedMap({key: _inline(each) for key, each in value.items()})
    elif isinstance(value, list):
        node = CommentedSeq(map(_inline, value))
    else:
        return int(value) if isinstance(value, float) and value.is_integer() else value
    node.fa.set_flow_style()
    return node


def _plain(hints: VideoHints) -> dict[str, Any]:
    return hints.model_dump(mode="json", exclude_defaults=True)


def _reconcile(node: Any, old: Any, new: Any) -> Any:
    """`node`, which means `old`, made to mean `new`. What stays keeps its spelling and comments."""
    if old == new:
        return node
    if isinstance(node, CommentedMap) and isinstance(new, dict) and isinstance(old, dict):
        if node.merge or node.anchor.value:  # Others share it.
            return _inline(new)
        for key in old.keys() - new.keys():
            del node[key]
        for key, value in new.items():
            node[key] = _reconcile(node.get(key), old.get(key), value)
        return node
    if not (isinstance(new, list) and isinstance(new[0], list | dict)):
        return _inline(new)
    if not (isinstance(node, CommentedSeq) and len(node) == len(old or ())) or node.anchor.value:
        return CommentedSeq(map(_inline, new))
    if len(new) < len(old):
        for number in reversed([n for n, each in enumerate(old) if each not in new]):
            del node[number]
        old = [each for each in old if each in new][: len(new)]
        del node[len(old) :]
    for number, value in enumerate(new[: len(old)]):
        node[number] = _reconcile(node[number], old[number], value)
    node.extend(map(_inline, new[len(old) :]))
    return node


def _yaml() -> YAML:
    yaml = YAML()
    yaml.Constructor, yaml.Representer = _Constructor, _Representer
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _comments(text: str) -> list[str]:
    """Each from its `#` to the end of its line. They lie between the tokens."""
    spans = [(token.start_mark.index, token.end_mark.index) for token in YAML().scan(text)]
    return [
        found[0].rstrip()
        for (_, start), (stop, _) in itertools.pairwise([(0, 0), *sorted(spans), (len(text), 0)])
        for found in re.finditer("#.*", text[start:stop])
    ]


def _with_comments_of(old: str, new: str) -> str:
    """ruamel.yaml drops the comments beside and below a line that goes. They are put back, each
    on a line of its own, where that line was."""
    lost = Counter(_comments(old)) - Counter(_comments(new))
    before, after, lines = old.splitlines(), new.splitlines(), []
    for kind, start, stop, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        for line in before[start:stop] if kind != "equal" else ():
            if comment := next((each for each in +lost if line.rstrip().endswith(each)), None):
                lost[comment] -= 1
                lines.append(line[: len(line) - len(line.lstrip())] + comment)
        lines += after[first:last]
    return "\n".join([*lines, *lost.elements(), ""])


def _changed(text: str, change: Change) -> str:
    yaml = _yaml()
    tree = yaml.load(text) or yaml.load(f"{text}\nversion: 1\n")
    videos = tree["videos"] = tree.get("videos") or CommentedMap()
    key = next((each for each in videos if as_pattern(each) == change.pattern), change.pattern)
    old, new = _plain(change.old), _plain(change.new)
    videos[key] = _reconcile(videos.get(key) or CommentedMap(), old, new)
    if not videos[key]:
        del videos[key]
    if not videos:
        del tree["videos"]
        tree.setdefault("version", 1)
    yaml.dump(tree, stream := io.StringIO())
    return _with_comments_of(text, stream.getvalue())


def _meaning(hints: Hints, videos: dict[str, VideoHints]) -> object:
    plain = {key: _plain(each) for key, each in videos.items()}
    return VideoHints() | hints, {key: each for key, each in plain.items() if each}


class HintsFile:
    """Its paths are given as they are written."""

    def __init__(self, out: Path) -> None:
        self.path = out / STUDY_HINTS

    def read(self, path: Path | None = None) -> Hints:
        path = path or self.path
        return validate(Hints, (path.exists() and read_yaml(path)) or {}, self.path)

    def apply(self, changes: Sequence[Change]) -> None:
        """All of them or none. The hints under each one's key must still be its old ones."""
        if not changes:
            return
        with claimed(self.path):
            text = read_text(self.path, MAX_SETTINGS_MIB) if self.path.exists() else _NEW
            videos = dict((before := self.read()).videos)
            for change in changes:
                if videos.get(change.pattern, VideoHints()) != change.old:
                    raise Stale(
                        STUDY_HINTS, "this video's hints were changed elsewhere in the meantime"
                    )
                text, videos[change.pattern] = _changed(text, change), change.new
            with atomic_path(self.path.resolve()) as pending:
                write_text(pending, text)
                after = self.read(pending)
                if _meaning(after, after.videos) != _meaning(before, videos):
                    cause = (
                        "this would also change other hints, perhaps through a YAML anchor; "
                        "edit the file by hand"
                    )
                    raise InputError(STUDY_HINTS, cause)
