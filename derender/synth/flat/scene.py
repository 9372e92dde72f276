"""A flat animation as a 3D scene: the conventions that give it a camera, a scale and depth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.scene.types import reading_order
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.synth.flat.backdrop import Panel
from derender.synth.flat.sheet import Actor, Sheet
from derender.synth.scene import Body, Look, Part, Scene, Surface

AGENT_WIDTH = 0.2  # Metres: that of the median agent, or of the median object if there is none.
DISTANCE = 500.0  # Of the camera: so far that unseen extents hardly show.
WALL_EXTENT = 0.4  # A wall's unseen height or depth.
SCREEN_EXTENT, SCREEN_OFFSET = 0.02, 0.45  # A screen is thin, and nearer the camera than the rest.


@dataclass(frozen=True, eq=False, kw_only=True)
class FlatScene(Scene):
    backdrop: Array
    actors: list[Actor]  # From the back to the front.
    panel: Panel | None
    shadow: float  # The darkness of drop shadows.


def _box(actor: Actor, pose: Array, sheet: Sheet, origin: Array, metres: float) -> Box:
    (right, down), (width, height) = (
        (pose[:2] - origin) * metres,
        np.multiply(actor.sprite.size, metres),
    )
    unseen = {OBSTACLE: WALL_EXTENT, OCCLUDER: SCREEN_EXTENT}.get(actor.label, min(width, height))
    nearer = SCREEN_OFFSET * (actor.label == OCCLUDER)
    if sheet.ground is None:
        center, size = (right, unseen / 2 + nearer, -down), (width, unseen, height)
        return Box(np.array(center), np.array(size), matrix_from_euler(y=pose[2]))
    center, size = (right, -down, -nearer), (width, height, unseen)
    return Box(np.array(center), np.array(size), matrix_from_euler(z=-pose[2]))


def _body(actor: Actor, sheet: Sheet, origin: Array, metres: float) -> Body:
    distinct, rows = np.unique(actor.track[: sheet.frames], axis=0, return_inverse=True)
    boxes = [_box(actor, pose, sheet, origin, metres) for pose in distinct]
    poses, color, solid = (
        [boxes[row] for row in rows.ravel()],
        actor.sprite.color,
        actor.sprite.solid,
    )
    parts = () if solid else (Part("cube", (0, 0, 0), (1, 1, 1), color),)  # So it has no `shape`.
    return Body(actor.name, actor.label, solid or "cube", color, poses, face="none", parts=parts)


def flat_scene(
    sheet: Sheet, size: tuple[int, int], backdrop: Array, panel: Panel | None, story: str
) -> FlatScene:
    things = [actor for actor in sheet.actors if actor.label <= AGENT]
    agents = [actor for actor in things if actor.label == AGENT]
    metres = AGENT_WIDTH / float(np.median([actor.sprite.size[0] for actor in agents or things]))
    origin = np.divide(size, 2)
    if sheet.ground is None:
        view, position, pitch = "above", (0.0, DISTANCE, 0.0), 90
    else:
        view, position, pitch = "side", (0.0, (sheet.ground - origin[1]) * metres, -DISTANCE), 0
        origin[1] = sheet.ground
    paper = Surface("plain", sheet.style.paper, 0, 1, 0)
    return FlatScene(
        Camera.from_euler(position, (pitch, 0, 0), size, DISTANCE / metres),
        size,
        sorted((_body(actor, sheet, origin, metres) for actor in sheet.actors), key=reading_order),
        sheet.frames,
        Look(paper, paper, (0, -1, 0), 0, 0, 1, (1, 1, 1), 0, 1, False, 0),  # Unlit.
        0.0,
        {"kind": "flat", "view": view, "story": story, "mono": sheet.style.mono},
        backdrop=backdrop,
        actors=sorted(sheet.actors, key=lambda a: (a.label == OCCLUDER, a.label != OBSTACLE)),
        panel=panel,
        shadow=sheet.style.shadow,
    )
