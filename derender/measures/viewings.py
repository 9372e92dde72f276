"""Pairing the trials of eye-trackers' exports with the states of the videos that they showed."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from derender.errors import InputError
from derender.measures.areas import Display
from derender.measures.columns import NoHeader
from derender.measures.dwell import BIN_COLUMNS, DWELL_COLUMNS, Bins, dwell_rows
from derender.measures.gaze import SAMPLE_COLUMNS, Looks, Stimulus
from derender.measures.samples import Export, Trial
from derender.measures.shown import Catalog, Known, are_namesakes
from derender.measures.study import STATE_COLUMNS, Paths, Row, States, heading, paths_of
from derender.measures.tracker import Tracker
from derender.measures.vendors import SUMMARIES
from derender.state import VideoState, load_state
from derender.state.folders import read_states
from derender.state.layout import natural_key
from derender.state.load import load_header

TRIAL_COLUMNS = ("recording", "trial", *STATE_COLUMNS, "participant", "showing")
_SUFFIXES = (".csv", ".tsv", ".txt", ".asc")  # Each may also end in .gz.
_KEPT = 200  # Stimuli.
_LATE = 1.0  # Seconds. A trial that begins later than this may be on another clock.
_OUTLASTING = 1.5  # A trial that is so many times as long as its video may be several.
_BEYOND = 1.05  # Of the video's size. Samples past this show that the screen was larger...
_LEAST_BEYOND = 0.02, 5  # ...if they are this share of a recording, and this many.
_LEAST_ON_SCREEN = 0.05  # The share of a recording, under which its coordinates are misread.
_LISTED = 5
log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Viewing:
    """One trial, with one state of its video."""

    names: Row  # The values of `TRIAL_COLUMNS`, and of the user's columns for trials.
    kept: dict[str, list[str]]  # The carried columns, with a text for each sample.
    stimulus: Stimulus
    looks: Looks
    bins: Bins
    zero: float | None  # The time from which its bins count.

    def sample_rows(self) -> Iterator[Row]:
        more: dict[str, Sequence[object]] = dict(self.kept)
        names = self.names | dict.fromkeys(BIN_COLUMNS)
        if self.bins.seconds and self.zero is not None:
            starts = self.bins.starts(self.looks.times, self.zero)
            ends = (starts + self.bins.seconds).round(6)
            more |= zip(BIN_COLUMNS, (starts.tolist(), ends.tolist()), strict=True)
        for number, row in enumerate(self.stimulus.sample_rows(self.looks)):
            yield row | names | {name: own[number] for name, own in more.items()}

    def dwell_rows(self) -> Iterator[Row]:
        kept = {}
        for name, texts in self.kept.items():
            if len(values := set(texts) - {""}) > 1:
                log.warning(
                    "%s changes within a trial, so it is blank in that trial's dwell rows", name
                )
            kept[name] = values.pop() if len(values) == 1 else None
        rows = dwell_rows(self.stimulus, self.looks, self.bins, self.zero)
        return (row | self.names | kept for row in rows)


def _is_export(path: Path) -> bool:
    """Whether it may be an eye-tracker's. Our own tables of gaze are not."""
    if not path.name.lower().removesuffix(".gz").endswith(_SUFFIXES) or not path.is_file():
        return False
    with path.open("rb") as stream:
        ours = (",".join(columns).encode() for columns in (SAMPLE_COLUMNS, DWELL_COLUMNS))
        return not stream.read(100).startswith(tuple(ours))


def recordings(samples: Paths) -> Iterator[tuple[Path, str]]:
    """Each file that is named or is under a folder, with a name that tells it from the others."""
    roots = paths_of(samples)
    for root in roots:
        if not root.is_dir():
            yield root, root.as_posix() if len(roots) > 1 else root.name
            continue
        found = list(filter(_is_export, root.rglob("[!.]*")))
        if not found:
            raise InputError(root, f"no {', '.join(_SUFFIXES[:3])} files in it")
        for path in sorted(found, key=natural_key):
            yield path, (path if len(roots) > 1 else path.relative_to(root)).as_posix()


@dataclass
class _Tally:
    """What one recording has shown so far, from which it is judged at its end."""

    recording: str
    unknown: dict[str, None] = field(default_factory=dict)  # Videos that have no state.
    cells: dict[int, str] = field(default_factory=dict)  # What it calls the video of each state.
    repeats: Counter[tuple[str | int | None, ...]] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    doubts: list[str] = field(default_factory=list)
    beyond: int = 0
    latest_start: float = -np.inf
    unit: str | None = None


def _which(trial: Trial) -> str:
    return f"the trial {trial.name + ' ' if trial.name else ''}at line {trial.lines[0]}"


def _doubts(looks: Looks, end: float) -> Iterator[str]:
    """About a trial whose video ends at this time."""
    counts = Counter(looks.status.tolist())
    if counts["off_screen"] > counts["entity"] + counts["background"]:
        yield "is mostly off the screen; see --screen, --at and --origin"
    if not (counts["off_screen"] or counts["entity"] or counts["background"]):
        yield "has no gaze within its video, and so no dwell"
    if looks.times[-1] > _OUTLASTING * end + _LATE:
        advice = "if the video was shown more than once, tell the showings apart with --trial"
        yield f"lasts {looks.times[-1]:.1f} s, but its video has {end:.1f} s; {advice}"


class Viewings:
    """Iterating gives each trial of each recording, with each state of its video."""

    def __init__(
        self, states: States, samples: Paths, tracker: Tracker, display: Display, bins: Bins
    ) -> None:
        self._samples, self._tracker, self._display, self._bins = samples, tracker, display, bins
        self._known: list[Known] = (
            [(None, states)]
            if isinstance(states, VideoState)
            else [(file, own.state) for file, own in read_states(paths_of(states), load_header)]
        )
        self._catalog, self._opened = Catalog(self._known), lru_cache(_KEPT)(self._open)
        ours = {*SAMPLE_COLUMNS, *DWELL_COLUMNS, *TRIAL_COLUMNS, *BIN_COLUMNS, "look"}
        self._trial, self._keep = (
            [name + "_export" * (name in ours - {"participant"}) for name in names]
            for names in (tracker.trial, tracker.keep)
        )
        own = *TRIAL_COLUMNS, *self._trial, *self._keep, *BIN_COLUMNS * bool(bins.seconds), "look"
        self.sample_columns = tuple(dict.fromkeys((*SAMPLE_COLUMNS, *own)))
        self.dwell_columns = tuple(dict.fromkeys((*DWELL_COLUMNS, *own)))

    def _open(self, number: int) -> tuple[Row, Stimulus]:
        file, state = self._known[number]
        state = load_state(file.path) if file else state
        if not state.frames:
            raise InputError(file.path if file else "the state", "it has no frames")
        return heading(file, state), Stimulus(state, self._display, self._bins.lock)

    def _states_of(self, path: Path, cell: str | None, tally: _Tally) -> list[int]:
        numbers = self._catalog.states_of(path, cell)
        if cell is not None and not numbers:
            tally.unknown[cell] = None
        if (
            cell
            and numbers
            and are_namesakes(other := tally.cells.setdefault(numbers[0], cell), cell)
        ):
            cause = f"{other} and {cell} would share one state; derender each in its own folder"
            raise InputError(path, cause)
        return numbers

    def _viewings(
        self, export: Export, trial: Trial, numbers: list[int], tally: _Tally
    ) -> Iterator[Viewing]:
        tracker, path, shown = self._tracker, export.path, [*map(self._opened, numbers)]
        end = max(stimulus.edges[-1] for _, stimulus in shown)
        tally.unit = tally.unit or tracker.unit_of(export, trial, end)
        times = tracker.seconds(path, trial, tally.unit)
        tally.latest_start = max(tally.latest_start, times.min())
        tally.repeats.update(keys := [(numbers[0], trial.name), (numbers[0], 0, trial.participant)])
        repeat, showing = (tally.repeats[key] for key in keys)
        name = "/".join(filter(None, [trial.name, str(repeat) * (repeat > 1)]))
        names: Row = {"trial": name or None, "participant": trial.participant, "showing": showing}
        names |= {"recording": tally.recording}
        names |= zip(self._trial, trial.cells, strict=True)
        order = np.argsort(times, kind="stable")
        kept = dict(zip(self._keep, trial.kept[order].T.tolist(), strict=True))
        onsets = [own.onset for _, own in shown if own.onset is not None]
        if (zero := min(onsets, default=None) if self._bins.lock else 0.0) is None:
            log.warning(
                "%s has no %s, so its trials have no bins", shown[0][0]["state"], self._bins.lock
            )
        for state, stimulus in shown:
            points = tracker.pixels(export, trial, stimulus.bounds)
            looks = stimulus.looks(times[order], points[order])
            tally.statuses.update(looks.status.tolist())
            is_beyond = (looks.points > _BEYOND * stimulus.bounds[1]).any(axis=1)
            tally.beyond += int((is_beyond & (looks.rows >= 0)).sum())
            tally.doubts += (f"{_which(trial)} {each}" for each in _doubts(looks, end))
            self._check_resolution(export, stimulus)
            yield Viewing(names | state, kept, stimulus, looks, self._bins, zero)

    @property
    def _is_unplaced(self) -> bool:
        return self._display.screen is None and self._display.at is None

    def _check_resolution(self, export: Export, stimulus: Stimulus) -> None:
        is_said = self._is_unplaced and export.header.is_vendors and export.screen
        if is_said and export.screen != tuple(stimulus.bounds[1]):
            screen = "{:g}x{:g}".format(*export.screen)
            advice = (
                f"pass --screen {screen}, and --at unless the video was scaled to fit the screen"
            )
            raise InputError(
                export.path, f"the recording's screen size differs from the video's size; {advice}"
            )

    def _check_recording(self, export: Export, tally: _Tally) -> None:
        path = export.path
        listed = ", ".join(map(repr, [*filter(None, tally.unknown)][:_LISTED]))
        if not tally.statuses:
            raise InputError(path, f"none of the videos that it names has a state: {listed}")
        if listed:
            log.warning("%s: skipped these videos, which have no state: %s", path, listed)
        advice = "if the tracker has a clock of its own, pass --start"
        if set(tally.statuses) == {"no_video"}:
            cause = f"no sample falls within the video, with times in {tally.unit}"
            raise InputError(path, f"{cause}; {advice}")
        if tally.latest_start > _LATE:
            seconds = tally.latest_start
            log.warning("%s: a trial begins %.1f s into its video; %s", path, seconds, advice)
        on_screen = tally.statuses["entity"] + tally.statuses["background"]
        tracked, (share, count) = on_screen + tally.statuses["off_screen"], _LEAST_BEYOND
        is_larger = tally.beyond >= max(share * tracked, count)
        if is_larger and self._is_unplaced and self._tracker.units(export)[0] == "pixels":
            cause = f"{tally.beyond} samples lie beyond the video's own size"
            raise InputError(path, f"{cause}; say how it was shown, with --screen WIDTHxHEIGHT")
        if on_screen < _LEAST_ON_SCREEN * tracked:
            advice = "check --coordinates, --origin, --screen and --at"
            raise InputError(path, f"hardly any gaze is on the screen; {advice}")
        for doubt in dict.fromkeys(tally.doubts):
            log.warning("%s: %s", path, doubt)

    def _recording(self, export: Export, name: str, is_named: bool = True) -> Iterator[Viewing]:
        """Unless `is_named`, the export's word for the video is not heeded."""
        tally = _Tally(name.encode(errors="replace").decode())
        for trial in export.trials():
            if numbers := self._states_of(export.path, trial.video if is_named else None, tally):
                yield from self._viewings(export, trial, numbers, tally)
        is_the_only = len(tally.unknown.keys() - {""}) <= 1 and self._catalog.is_one_video
        if is_named and is_the_only and not (tally.statuses or self._tracker.video):
            yield from self._recording(export, name, False)
        else:
            self._check_recording(export, tally)

    def __iter__(self) -> Iterator[Viewing]:
        found, named = list(recordings(self._samples)), paths_of(self._samples)
        passed: list[InputError] = []
        for path, name in found:
            try:
                if len(found) > 1 and SUMMARIES.search(path.name):
                    passed.append(
                        InputError(
                            path, "this file is a summary of a recording, and has no samples"
                        )
                    )
                    continue
                export = self._tracker.open(path)
            except NoHeader as error:
                if path in named:
                    raise
                passed.append(error)
            else:
                yield from self._recording(export, name)
        if len(passed) == len(found):
            raise passed[0]
        for each in passed:
            log.warning("%s: passed over: %s", each.source, each.cause)
