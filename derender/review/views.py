"""What the page is told of a study and of one state. static/types.d.ts has the same shapes."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np

from derender.batch.study import stray_keys
from derender.errors import InputError
from derender.geometry import Camera
from derender.io.hints import HINT_SHAPES, VideoHints
from derender.measures.events import events_of
from derender.reasoning.inference import inferences, scenes_in
from derender.reasoning.physics.model import surprise_by_frame
from derender.review.changes import merged
from derender.review.desk import Desk
from derender.review.edits import Editor, role_of
from derender.review.hints_file import HintsFile
from derender.review.study import Entry, stamp_of
from derender.review.wording import hint_lines
from derender.state import Entity, VideoState, load_state

Json = dict[str, Any]

_OF_A_POSE = {"center", "size", "rotation", "visible", "box2d", "support", "outline"}
_READING_SECONDS = 0.5
_MOST_SURPRISE = 10


def _row(entry: Entry) -> Json:
    listed = entry.listed
    return {
        "id": entry.id,
        "name": listed.file.name,
        "verdict": listed.verdict,
        "codes": listed.codes.split(),
        "revision": Desk.revision(entry),
        "pictures": entry.pictures_id,
    }


class StudyView:
    """Calling it gives the study as it is now."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._strays = desk, dict[object, list[str]]()

    def left_out(self) -> list[str]:
        """What a download of the whole study would lack."""
        desk = self._desk
        pending = ["the videos that are not yet derendered or fitted"] * bool(desk.waiting)
        return pending + desk.study.failures

    def __call__(self) -> Json:
        desk, study, refitter = self._desk, self._desk.study, self._desk.refitter
        study.refresh(_READING_SECONDS)
        entries = study.entries
        files = [*map(HintsFile, sorted({entry.out for entry in entries}))]
        hints = [stamp_of(file.path) for file in files]
        if (key := (*hints, *sorted(e.stamp for e in entries))) not in self._strays:
            with suppress(InputError):  # The panel shows a mistake in the file.
                strays = [w for file in files for w in stray_keys(file.read(), file.path.parent)]
                self._strays = {key: strays}
        reading = f"Reading {study.unread} more states" * bool(study.unread)
        strays = [] if desk.waiting else self._strays.get(key, [])
        return {
            "name": study.out.name,
            "states": [_row(entry) for entry in entries],
            "hints": repr(hints),
            "activity": refitter.activity or reading,
            "share": round(refitter.share, 2) if refitter.activity else 0,
            "waiting": desk.waiting,
            "notices": desk.notices + study.failures + strays,
            "leftOut": self.left_out(),
        }


def _pose(entity: Entity, camera: Camera) -> Json:
    pixels, depths = camera.project_with_depth(entity.box.corners)
    corners = pixels.round(1).tolist() if (depths > 0.05).all() else None
    look: Json = {"role": role_of(entity), "shape": entity.shape or "other"}
    look |= {"color": entity.color or (150, 150, 150)}
    return entity.model_dump(include=_OF_A_POSE) | look | {"corners": corners}


def _things(state: VideoState) -> list[Json]:
    """Each has its distinct poses, and for each frame a row of them or -1."""
    things: dict[str, Json] = {}
    last: dict[str, tuple[Entity, Camera]] = {}
    for number, frame in enumerate(state.frames):
        camera = state.camera_at(number)
        for entity in frame.entities:
            if entity.id not in things:
                things[entity.id] = {
                    "id": entity.id,
                    "poses": [],
                    "rows": [-1] * len(state.frames),
                }
            poses = things[entity.id]["poses"]
            if last.get(entity.id) != (entity, camera):
                poses.append(_pose(entity, camera))
            things[entity.id]["rows"][number], last[entity.id] = len(poses) - 1, (entity, camera)
    return list(things.values())


def _hints(desk: Desk, entry: Entry, state: VideoState) -> Json:
    """`locked` says why there can be none."""
    try:
        hints, locked = merged(desk.hints_of(entry)), None
    except InputError as error:
        hints, locked = VideoHints(), str(error)
    editor, (done, undone) = Editor(state, hints), desk.history_of(entry)
    owners = [editor.owner(each.model_dump()) for each in hints.things]
    lines = hint_lines(hints, owners, state.video.start or 0)
    return {"hints": lines, "locked": locked, "canUndo": bool(done), "canRedo": bool(undone)}


def _scenes(state: VideoState) -> list[Json]:
    """Each one's frames, and the way in which its camera looks."""
    spans = [(each.start, each.stop) for each in state.scenes or ()] or [(0, len(state.frames))]
    forwards = (np.round(state.camera_at(start).world_from_camera[:, 2], 4) for start, _ in spans)
    return [
        {"start": start, "stop": stop, "forward": forward.tolist()}
        for (start, stop), forward in zip(spans, forwards, strict=True)
    ]


def state_view(desk: Desk, entry: Entry) -> Json:
    state = load_state(entry.path)
    return (
        _row(entry)
        | _hints(desk, entry, state)
        | {
            "size": state.video.size,
            "start": state.video.start or 0,
            "times": [frame.time for frame in state.frames],
            "world": state.world,
            "scenes": _scenes(state),
            "things": _things(state),
            "findings": [each.model_dump() for each in entry.listed.findings],
            "events": [each._asdict() for each in events_of(state)],
            "warnings": state.warnings,
            "hasVideo": bool(entry.footage),
            "alike": len(desk.alike(entry)),
            "shapes": HINT_SHAPES,
        }
    )


def surprise_view(entry: Entry) -> Json:
    """The physics model's, in each frame."""
    timeline = surprise_by_frame(load_state(entry.path))
    peak = max(timeline, default=0)
    note = f"at most {peak:.1f} of {_MOST_SURPRISE}" if peak else "none"
    return {"timeline": timeline, "scale": _MOST_SURPRISE, "note": note}


def goals_view(entry: Entry) -> Json:
    """For each agent, the probability of each of its goals in every frame."""
    state, agents = load_state(entry.path), dict[str, dict[str, list[float]]]()
    rows = {frame.index: row for row, frame in enumerate(state.frames)}
    for each in inferences(scenes_in(state), []):
        start = rows[each.frames[0].index]
        for goal, values in each.values["goal"].items():
            lane = agents.setdefault(each.agent, {}).setdefault(goal, [0.0] * len(rows))
            lane[start : start + len(values)] = values.round(3).tolist()
    return {"agents": agents}
