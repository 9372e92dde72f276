"""What a run's states say of their own quality, the worst first."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from derender.errors import InputError
from derender.io.tables import cell, markdown_table, printable
from derender.state.folders import StateFile, read_states, verdict_of
from derender.state.load import Header, load_header
from derender.state.records import Finding

COLUMNS = ("state", "video", "verdict", "severity", "frames", "doubted_frames", "codes", "messages")
_ORDER = ("check", "unchecked", "good", "reviewed")
_MOST_RANGES = 6


@dataclass(frozen=True)
class Verdict:
    file: StateFile
    video: str
    verdict: str  # One of `_ORDER`.
    frames: int
    findings: list[Finding]  # The most severe first.

    @classmethod
    def of(cls, file: StateFile, header: Header) -> Verdict:
        state, frames = header
        findings = state.quality.findings if state.quality else []
        findings = sorted(findings, key=lambda finding: -(finding.severity or 1))
        return cls(file, state.video.source, verdict_of(state, file.path), frames, findings)

    @property
    def rank(self) -> tuple[int, float, float]:
        """By verdict, then by the worst finding, then by the share of frames in doubt."""
        share = self.doubted_frames / max(self.frames, 1)
        return _ORDER.index(self.verdict), -(self.severity or 1), -share

    @property
    def severity(self) -> float | None:
        return max((f.severity for f in self.findings if f.severity is not None), default=None)

    @cached_property
    def doubted_frames(self) -> int:
        return len({frame for finding in self.findings for frame in finding.frames})

    @property
    def codes(self) -> str:
        return " ".join(dict.fromkeys(finding.code for finding in self.findings))

    def row(self) -> dict[str, Any]:
        """The values of `COLUMNS`."""
        own = {"state": self.file.name, "messages": " | ".join(f.message for f in self.findings)}
        return {name: own[name] if name in own else getattr(self, name) for name in COLUMNS}

    def record(self) -> dict[str, Any]:
        """For JSON, with the findings whole."""
        row = {key: value for key, value in self.row().items() if key not in ("codes", "messages")}
        return row | {"findings": [f.model_dump(exclude_none=True) for f in self.findings]}


def worst_first(paths: Iterable[Path], fail: Callable[[InputError], None]) -> list[Verdict]:
    listed = (Verdict.of(*each) for each in read_states(paths, load_header, fail))
    return sorted(listed, key=lambda each: each.rank)


def frame_ranges(frames: Iterable[int]) -> str:
    """Such as "frames 3-7, 12"."""
    ordered = sorted(set(frames))
    groups = itertools.groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])
    runs = [[frame for _, frame in group] for _, group in groups]
    parts = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RANGES]]
    parts += [f"and {sum(map(len, runs[_MOST_RANGES:]))} more"] if runs[_MOST_RANGES:] else []
    return f"frame{'s' * (len(ordered) > 1)} {', '.join(parts)}" if parts else "the whole video"


def tally(listed: Sequence[Verdict]) -> str:
    counts = Counter(entry.verdict for entry in listed)
    line = f"{counts['check']} to check, {counts['good']} good"
    return line + "".join(f", {counts[k]} {k}" for k in ("reviewed", "unchecked") if counts[k])


def verdict_rows(listed: Sequence[Verdict]) -> list[list[str]]:
    rows = [
        [
            printable(entry.file.name),
            entry.verdict,
            cell(entry.severity, digits=1),
            f"{entry.doubted_frames} of {entry.frames}" if entry.findings else "-",
            printable(entry.codes) or "-",
        ]
        for entry in listed
    ]
    return [["State", "Verdict", "Severity", "Frames to check", "Findings"], *rows]


def format_verdicts(listed: Sequence[Verdict]) -> str:
    """The table, and under it each finding's message."""
    lines = [markdown_table(verdict_rows(listed))]
    for entry in (entry for entry in listed if entry.findings and entry.verdict != "reviewed"):
        lines += ["", printable(entry.file.name)]
        lines += [
            printable(f"  {f.code}, {frame_ranges(f.frames)}: {f.message}") for f in entry.findings
        ]
    return "\n".join(lines)
