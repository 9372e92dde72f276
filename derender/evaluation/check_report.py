"""`check --report`: a page with each doubted video's findings and worst frames."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from derender.errors import InputError
from derender.evaluation.page import jpeg_url, write_page
from derender.evaluation.verdicts import Verdict, frame_ranges, tally, verdict_rows
from derender.geometry.rotation import Array
from derender.state import VideoState, load_state
from derender.state.records import Finding
from derender.viz import draw
from derender.viz.footage import MovedFootage, backgrounds, find_footage
from derender.viz.overlay import draw_overlay
from derender.viz.plan_view import PathPanel

DOUBT = (255, 40, 40)
_SIDE, _PLAN_SIDE = 840, 400  # Pixels.
_MARGIN = 5  # Between a finding's box and the line around it.
#: So that a browser can open the page: the first states show 3 frames, and later ones 1 or none.
_FRAMES, _FULLY_SHOWN, _SHOWN = 3, 100, 1000


def _worst_rows(state: VideoState, findings: Sequence[Finding]) -> dict[int, list[Finding]]:
    """The findings that show best in each frame, the most severe first."""
    rows = {frame.index: row for row, frame in enumerate(state.frames)}
    filled = [frame.index for frame in state.frames if frame.entities] or list(rows)
    chosen: dict[int, list[Finding]] = {}
    for finding in findings if rows else ():
        own = [index for index in finding.frames if index in rows] or filled
        index = finding.worst_frame if finding.worst_frame in rows else own[len(own) // 2]
        chosen.setdefault(rows[index], []).append(finding)
    return chosen


def _picture(state: VideoState, row: int, findings: Sequence[Finding], image: Array) -> Array:
    frame, scale = state.frames[row], _SIDE / max(state.video.size)
    image = draw_overlay(image, state.camera_at(frame.index).window(0, 0, scale), frame.entities)
    for box in (finding.box2d for finding in findings if finding.box2d):
        ends = np.reshape(box, (2, 2)) * scale + [[-_MARGIN], [_MARGIN]]
        (left, top), (right, bottom) = ends.clip(2, np.array(image.shape[1::-1]) - 2)
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        draw.draw_lines(image, np.array([corners]), DOUBT, 3)
    return image


def _section(entry: Verdict, most: int, moved: MovedFootage | None) -> dict[str, Any]:
    section = {"entry": entry, "figures": [], "remark": ""}
    if not most:
        return section
    try:
        state = load_state(entry.file.path)
    except InputError as error:
        return section | {"remark": f"Its frames could not be read: {error.cause}."}
    chosen = dict(list(_worst_rows(state, entry.findings).items())[:most])
    footage = (moved and moved.find(entry.file.name, state)) or find_footage(entry.file.path, state)
    width, height = (max(round(n * _SIDE / max(state.video.size)), 1) for n in state.video.size)
    images, remark = backgrounds(
        footage, len(state.frames), (width, height), chosen, state.video.start
    )
    panel = PathPanel(state, _PLAN_SIDE)
    figures = [
        {
            "frame": state.frames[row],
            "codes": ", ".join(dict.fromkeys(finding.code for finding in findings)),
            "url": jpeg_url(_picture(state, row, findings, images[row])),
            "plan": jpeg_url(panel.draw(row)),
        }
        for row, findings in chosen.items()
    ]
    return section | {"figures": figures, "remark": remark, "start": state.video.start}


def write_check_report(
    path: Path,
    title: str,
    listed: Sequence[Verdict],
    failures: Sequence[InputError],
    videos: Path | None,
    track: Callable[[Sequence[Verdict]], Iterable[Verdict]] = iter,
) -> int:
    """Returns how many of the doubted states are shown without their video."""
    moved = MovedFootage(videos) if videos else None
    doubted = [entry for entry in listed if entry.verdict == "check"]
    sections = [
        _section(entry, _FRAMES if place < _FULLY_SHOWN else int(place < _SHOWN), moved)
        for place, entry in enumerate(track(doubted))
    ]
    write_page(
        path,
        "check.html",
        title=title,
        tally=tally(listed),
        rows=verdict_rows(listed),
        sections=sections,
        failures=failures,
        unchecked=any(entry.verdict == "unchecked" for entry in listed),
        frame_ranges=frame_ranges,
        doubt=DOUBT,
    )
    return sum(bool(section["remark"]) for section in sections)
