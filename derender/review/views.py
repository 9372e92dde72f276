"""What the page is told of a study and of one state. static/types.d.ts has the same shapes."""

from __future__ import annotations

from typing import Any

import numpy as np

from derender.errors import InputError
from derender.geometry import Camera
from derender.io.hints import HINT_SHAPES, VideoHints
from derender.measures.events import events_of
from derender.reasoning.physics.model import surprise_by_frame
from derender.review.desk import Desk
from derender.review.edits import Editor, single_hints
from derender.review.study import Entry
from derender.state import Entity, VideoState, load_state
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

Json = dict[str, Any]

_ROLES = {AGENT: "agent", OBSTACLE: "obstacle", OCCLUDER: "screen"}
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
    }


def study_view(desk: Desk) -> Json:
    study, refitter = desk.study, desk.refitter
    study.refresh(_READING_SECONDS)
    return {
        "name": study.out.name,
        "states": [_row(entry) for entry in study.entries],
        "activity": refitter.activity or f"Reading {study.unread} more states" * bool(study.unread),
        "share": round(refitter.share, 2) if refitter.activity else 0,
        "waiting": desk.waiting,
        "notices": desk.notices + study.failures,
    }


def _pose(entity: Entity, camera: Camera) -> Json:
    pixels, depths = camera.project_with_depth(entity.box.corners)
    corners = pixels.round(1).tolist() if (depths > 0.05).all() else None
    return entity.model_dump(include=_OF_A_POSE) | {"corners": corners}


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
                    "role": _ROLES.get(entity.label, "object"),
                    "shape": entity.shape or "other",
                    "color": entity.color or (150, 150, 150),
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
        (pattern, hints), locked = desk.hints_of(entry), None
    except InputError as error:
        pattern, hints, locked = "", VideoHints(), str(error)
    editor, (done, undone) = Editor(state, hints), desk.history[pattern]
    owners = [editor.owner(each) for each in hints.things]
    listed = [
        {"data": each, "entity": owners[number] if number < len(owners) else None}
        for number, each in enumerate(single_hints(hints))
    ]
    return {"hints": listed, "locked": locked, "canUndo": bool(done), "canRedo": bool(undone)}


def state_view(desk: Desk, entry: Entry) -> Json:
    state = load_state(entry.path)
    camera = state.camera
    return (
        _row(entry)
        | _hints(desk, entry, state)
        | {
            "size": state.video.size,
            "start": state.video.start or 0,
            "times": [frame.time for frame in state.frames],
            "world": state.world,
            "camera": {
                "source": camera.source,
                "forward": np.round(camera.world_from_camera[:, 2], 4).tolist(),
            },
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
