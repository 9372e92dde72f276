"""A folder of states as a whole: following its videos through renames, and finding stray hints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from derender.batch.outputs import Outputs
from derender.batch.plan import Job, scene_path, target_of
from derender.io.atomic import claimed, move_all
from derender.io.footage import footage_digest
from derender.io.hints import STUDY_HINTS, Hints
from derender.io.patterns import matches, split_key
from derender.state.acceptance import carry_acceptance, set_accepted
from derender.state.folders import json_files, study_of
from derender.state.layout import PROCESSED_NAME, STATE_NAME
from derender.state.load import peek_video
from derender.state.records import VideoInfo


def _states_in(out: Path) -> Iterator[tuple[Path, VideoInfo]]:
    """Those of this study, and not of another that lies within its folder."""
    for path in json_files(out, lambda _: None):
        if (video := peek_video(path)) and study_of(path, video) in (None, out):
            yield path, video


def _has_state(job: Job) -> bool:
    paths = job.target, scene_path(job.target, 1)
    return any((video := peek_video(p)) and job.is_video_of(p, video) for p in paths)


def _is_left_behind(path: Path, video: VideoInfo, job: Job) -> bool:
    """Whether a state of this job's content is the job's, and not that of a copy of its video."""
    old, new = target_of(path, video).relative_to(job.out), job.target.relative_to(job.out)
    if old.name != new.name and {old.name, new.name} & {STATE_NAME, PROCESSED_NAME}:
        return False
    if job.is_at_path_of(path, video):
        return old.name != new.name or new.parts[-len(old.parts) :] == old.parts
    return footage_digest(path.parent / (video.path or "")) != video.digest


def _move(job: Job, old: Path) -> bool:
    """Move a video's files from the target `old` to the job's, unless anything is in the way."""
    before, after = Outputs(replace(job, target=old)), Outputs(job)
    states = {
        path: scene_path(job.target, state.video.scene) if state.video.scene else job.target
        for path, state in before.states.items()
    }
    sides = {
        side: after.side_paths(new)[flag]
        for path, new in states.items()
        for flag, side in before.side_paths(path).items()
        if flag in (before.states[path].side_files or ()) and side.exists()
    }
    if after.states or any(path.exists() for path in (*states.values(), *sides.values())):
        return False
    for path, new in states.items():
        carry_acceptance(path, new)
    move_all([*sides.items(), *states.items()])
    for path in states:
        set_accepted(path, False)
    return True


def _left_behind(jobs: Sequence[Job]) -> dict[Job, Path]:
    """For each job whose state is elsewhere in its study, the target that it was written for."""
    known: dict[str | None, list[tuple[Path, VideoInfo]]] = {}
    for path, video in _states_in(jobs[0].out) if jobs else ():
        if video.digest:
            known.setdefault(video.digest, []).append((path, video))
    found: dict[Path, Job] = {}
    for job in jobs if known else ():
        own = [e for e in known.get(job.digest, ()) if _is_left_behind(*e, job)]
        own.sort(key=lambda each: each[1].source != job.source.name)
        if free := [target for each in own if (target := target_of(*each)) not in found]:
            found[free[0]] = job
    return {job: target for target, job in found.items()}


def follow_videos(jobs: Sequence[Job]) -> list[str]:
    """Move the states of videos that have been renamed or moved. Returns a line for each."""
    if not _left_behind(homeless := [job for job in jobs if not _has_state(job)]):
        return []
    with claimed(homeless[0].out / STUDY_HINTS):
        first = _left_behind([job for job in homeless if not _has_state(job)])
        places = dict(first)
        for job, old in first.items():  # Videos may have traded names, so each first steps aside.
            aside = replace(job, target=old.with_name(f"moving-{job.digest}") / old.name)
            if any(old == other.target for other in first) and _move(aside, old):
                places[job] = aside.target
        moved = [job for job, old in places.items() if _move(job, old)]
        for job in (job for job in first if places[job] != first[job]):
            with suppress(OSError):  # It stays if the state could not go on from there.
                places[job].parent.rmdir()
    return [f"moved {first[job]} to {job.target}, to follow its video" for job in moved]


def stray_keys(hints: Hints, out: Path, sources: Iterable[Path] = ()) -> list[str]:
    """A warning for each key of a study's hints that is for none of its videos or `sources`."""
    states = list(_states_in(out.absolute())) if hints.videos else []
    digests = {video.digest for _, video in states}
    recorded = (path.parent / video.path for path, video in states if video.path)
    paths, warnings = [*sources, *filter(Path.exists, recorded)], []
    for key in hints.videos:
        pattern, digest = split_key(key)
        named = [path for path in paths if matches(path, pattern)]
        if digest is None and not named:
            warnings.append(f"{STUDY_HINTS}: no video matches {key!r}, so its hints are not used")
        elif digest not in (None, *digests) and digest not in map(footage_digest, named):
            cause = "has been replaced" if named else "is not in this study"
            warnings.append(
                f"{STUDY_HINTS}: the video of {key!r} {cause}, so its hints are not used"
            )
    return warnings
