"""A flat animation as a 3D scene."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from derender.geometry.flat import Plane, Rectangle
from derender.geometry.rotation import Array
from derender.scene import Color
from derender.scene.types import reading_order
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER, category_of
from derender.synth.flat.backdrop import Panel
from derender.synth.flat.pen import Sprite
from derender.synth.flat.sheet import Actor, Sheet
from derender.synth.scene import Body, Face, Look, Part, Scene, Surface

AGENT_WIDTH = 0.2  # Metres: that of the median agent, or of the median object if there is none.


class Drawn(Protocol):
    """A sprite, and the rectangle that it is stretched over in each frame that it is in."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> int: ...
    @property
    def sprite(self) -> Sprite: ...
    def rectangle(self, frame: int) -> Rectangle | None: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class FlatScene(Scene):
    backdrop: Array
    actors: Sequence[Drawn]  # From the back to the front.
    panel: Panel | None = None
    shadow: float = 0.0  # The darkness of drop shadows.


def layer(actor: Drawn) -> tuple[bool, bool]:
    """Sorts walls behind things, and screens in front."""
    return actor.label == OCCLUDER, actor.label != OBSTACLE


def unlit(paper: Color) -> Look:
    surface = Surface("plain", paper, 0, 1, 0)
    return Look(surface, surface, (0, -1, 0), 0, 0, 1, (1, 1, 1), 0, 1, False, 0)


def _body(actor: Actor, sheet: Sheet, plane: Plane) -> Body:
    distinct, rows = np.unique(actor.track[: sheet.frames], axis=0, return_inverse=True)
    boxes = [
        plane.box(Rectangle(x, y, *actor.sprite.size, turn), category_of(actor.label))
        for x, y, turn in distinct
    ]
    poses, color, solid = (
        [boxes[row] for row in rows.ravel()],
        actor.sprite.color,
        actor.sprite.solid,
    )
    parts = () if solid else (Part("cube", (0, 0, 0), (1, 1, 1), color),)  # So it has no `shape`.
    face: Face = "eyes" if actor.sprite.has_face else "none"
    return Body(actor.name, actor.label, solid or "cube", color, poses, face=face, parts=parts)


def flat_scene(
    sheet: Sheet, size: tuple[int, int], backdrop: Array, panel: Panel | None, story: str
) -> FlatScene:
    things = [actor for actor in sheet.actors if actor.label <= AGENT]
    agents = [actor for actor in things if actor.label == AGENT]
    metres = AGENT_WIDTH / float(np.median([actor.sprite.size[0] for actor in agents or things]))
    plane = Plane(size, metres, sheet.ground)
    return FlatScene(
        plane.camera,
        size,
        sorted((_body(actor, sheet, plane) for actor in sheet.actors), key=reading_order),
        sheet.frames,
        unlit(sheet.style.paper),
        0.0,
        {"kind": "flat", "view": plane.view, "story": story, "mono": sheet.style.mono},
        backdrop=backdrop,
        actors=sorted(sheet.actors, key=layer),
        panel=panel,
        shadow=sheet.style.shadow,
    )
