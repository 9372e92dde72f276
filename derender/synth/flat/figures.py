"""Any bodies as a flat animation: each is drawn as its silhouette, or as its outline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.spatial import ConvexHull

from derender.geometry import Box, Camera
from derender.geometry.flat import FlatView, Rectangle, turned
from derender.geometry.rotation import Array
from derender.geometry.shapes import shape_points
from derender.scene import Color
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE, to_lab
from derender.synth.flat.pen import Pen, Sprite, oval
from derender.synth.flat.scene import FlatScene, layer, unlit
from derender.synth.flat.sprites import bar_sprite
from derender.synth.flat.style import BLACK, WHITE, grey, mix
from derender.synth.scene import Body

_PAPERS = (WHITE, BLACK, grey(200), grey(70), grey(135))
_PLAINLY_APART = 25  # In CIELAB.
_FINEST = 256  # Pixels across a sprite, which is stretched if it is drawn larger.
_GLASS = 0.35  # The opacity of a transparent wall.
#: The axis of a box that is up in the picture: the first of these that is not the one into it.
_UPWARD = {"above": (2, 1), "side": (1, 2)}


@dataclass(frozen=True, eq=False)
class _Figure:
    name: str
    label: int
    sprite: Sprite
    rectangles: list[Rectangle | None]  # By frame, from `start`. It keeps the last.
    start: int

    def rectangle(self, frame: int) -> Rectangle | None:
        row = min(frame - self.start, len(self.rectangles) - 1)
        return self.rectangles[row] if row >= 0 else None


def rectangle_of(camera: Camera, view: FlatView, label: int, box: Box) -> Rectangle:
    """An agent or an object keeps its size as it turns out of the plane; a wall shows less."""
    axes = camera.world_from_camera.T @ box.world_from_box
    into = int(np.abs(axes[2]).argmax())
    up = next(axis for axis in _UPWARD[view] if axis != into)
    turn = float(np.degrees(np.arctan2(axes[0, up], axes[1, up])))
    sides = box.size[[3 - into - up, up]]
    if label >= OBSTACLE:
        sides = np.abs(turned(turn) @ axes[:2]) @ box.size
    (x, y), depth = camera.project_with_depth(box.center)
    width, height = sides * camera.fx / depth
    return Rectangle(x, y, width, height, turn)


def outline_in(camera: Camera, view: FlatView, sightings: Sequence[Entity]) -> list[Array]:
    """Polygons from -1 to 1 across an entity's rectangle, from where it shows the most."""

    def area(entity: Entity) -> float:
        polygons = (np.reshape(own, (-1, 2)).T for own in entity.outline or ())
        return sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) for x, y in polygons)

    best = max(sightings, key=area)
    x, y, *sides, turn = rectangle_of(camera, view, best.label, best.box)
    polygons = (np.subtract(own, (x, y)) for own in best.outline or () if len(own) > 2)
    return [(2 * own @ turned(turn) / np.maximum(sides, 1)).clip(-2, 2) for own in polygons]


def _draw_face(pen: Pen, body: Body, room: float) -> None:
    low = 0.9 * (1 - room)  # Where a pointed shape is wide enough.
    for x in (-0.36 * room, 0.36 * room):
        pen.fill(oval(x, low - 0.22 * room, 0.25 * room), WHITE)
        pen.fill(oval(x, low - 0.25 * room, 0.13 * room), BLACK)
    if body.face == "smile":
        x = np.linspace(-1, 1, 9)
        pen.line(np.column_stack([0.35 * x, 0.55 - 0.2 * x * x]) * room + (0, low), 0.08 * room)


def _sprite(body: Body, view: FlatView, size: tuple[float, float], outline: list[Array]) -> Sprite:
    color = body.color or grey(128)
    if body.label >= OBSTACLE and body.shape == "cube" and not outline:
        sprite = bar_sprite((min(size[0], _FINEST), min(size[1], _FINEST)), color, None, 0)
    else:
        points = shape_points(body.shape, 48)[:, [0, _UPWARD[view][0]]] * (2, -2)
        hull, pen = ConvexHull(points), Pen(min(max(*size, 2), _FINEST), BLACK, 0)
        for polygon in outline or [points[hull.vertices]]:
            pen.fill(polygon, color)
        if body.label == AGENT and body.face != "none":
            _draw_face(pen, body, 1 if hull.volume > 3 and not outline else 0.6)
        sprite = pen.sprite(color, whole=True)
    return replace(sprite, pixels=sprite.pixels * _GLASS) if body.transparent else sprite


def _paper(bodies: Sequence[Body]) -> Color:
    """White, unless something would not show against it."""
    colors = to_lab([body.color or grey(128) for body in bodies] or [BLACK])
    apart = np.linalg.norm(to_lab(_PAPERS)[:, None] - colors, axis=2).min(axis=1)
    return _PAPERS[apart.clip(max=_PLAINLY_APART).argmax()]


def drawn_flat(
    camera: Camera,
    size: tuple[int, int],
    bodies: list[Body],
    frame_count: int,
    view: FlatView,
    outlines: Mapping[str, list[Array]] | None = None,
) -> FlatScene:
    """On plain paper, with a darker ground in a side view. `outlines` are by name."""
    figures = []
    for body in bodies:
        placed = cache(partial(rectangle_of, camera, view, body.label))
        rectangles = [box and placed(box) for box in body.poses]
        sides = np.max([(own.width, own.height) for own in rectangles if own], axis=0)
        sprite = _sprite(body, view, tuple(sides), (outlines or {}).get(body.name, []))
        figures.append(_Figure(body.name, body.label, sprite, rectangles, body.start))
    paper = _paper(bodies)
    backdrop = np.full((*size[::-1], 3), paper, np.uint8)
    if view == "side":
        backdrop[max(round(camera.project(np.zeros(3))[1]), 0) :] = mix(paper, (120, 110, 90), 0.5)
    figures.sort(key=layer)
    tags: dict[str, str | bool] = {"view": view}
    return FlatScene(
        camera, size, bodies, frame_count, unlit(paper), 0, tags, backdrop=backdrop, actors=figures
    )
