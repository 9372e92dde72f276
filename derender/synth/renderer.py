"""Drawing a scene: colour, ids and depth."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from derender.geometry import Box
from derender.geometry.rotation import Array, matrix_from_euler
from derender.state.labels import AGENT, OBSTACLE
from derender.synth.canvas import FIRST_PRINT, FLOOR, MAX_SIZE, WALL, Canvas
from derender.synth.meshes import face_balls
from derender.synth.prints import PICTURES
from derender.synth.scene import Body, Color, Finish, Look, Room, Scene, Window

_ROOM = 254  # The segment of the floor and walls, drawn as 255.
_WHITE = (255, 255, 255)
_UPRIGHT = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def _walls(room: Room) -> Iterator[Box]:
    """Each lies with its own y across it, which is the side that a texture covers."""
    height = 2 * max(room.reach, 4)
    if room.walls != "none":
        center = np.array([0, height / 2, -room.back - 0.05])
        yield room.place(Box(center, np.array([2 * room.side, 0.1, height]), _UPRIGHT))
    for way in (1, -1) if room.walls == "three" else ():
        center = np.array([way * (room.side + 0.05), height / 2, (room.front - room.back) / 2])
        size = np.array([room.front + room.back, 0.1, height])
        yield room.place(Box(center, size, matrix_from_euler(0, -90 * way) @ _UPRIGHT))


def _rgba(color: Color, transparent: bool = False) -> tuple[float, ...]:
    return (*np.array(color) / 255, 0.35 if transparent else 1)


def _add_textured(
    canvas: Canvas, look: Look, box: Box, material: int, segment: int, mirror: float = 0.0
) -> None:
    geom = canvas.add("cube", box, (1, 1, 1, 1), segment, shadow=segment != _ROOM)
    geom.matid = geom.texid = material
    geom.texuniform, geom.specular, geom.reflectance = 0, 0, mirror
    geom.texrepeat = box.size[::2] / (look.floor if material == FLOOR else look.wall).tile


def _add_room(canvas: Canvas, look: Look) -> None:
    room = look.room
    floor = room.place(Box.between((-room.side, -0.1, -room.back - 1), (room.side, 0, room.front)))
    _add_textured(canvas, look, floor, FLOOR, _ROOM, look.mirror)
    for wall in _walls(room):
        _add_textured(canvas, look, wall, WALL, _ROOM)
    for layer, mark in enumerate(room.marks, 1):
        size = np.array([mark.size[0], 4e-4 * layer * room.reach, mark.size[1]])
        box = Box(np.insert(mark.place, 1, 0), size, matrix_from_euler(0, mark.heading))
        canvas.add(mark.shape, box, _rgba(mark.color), _ROOM, shadow=False).specular = 0
    for prop in room.props:
        box = Box(np.array(prop.center), np.array(prop.size), matrix_from_euler(0, 0, prop.roll))
        geom = canvas.add("cube", room.place(box), _rgba(prop.color), _ROOM)
        if prop.print is not None:
            geom.matid = geom.texid = FIRST_PRINT + prop.print
            geom.texuniform = 0


def _add_body(canvas: Canvas, look: Look, body: Body, box: Box, segment: int) -> None:
    if body.color is None:
        _add_textured(canvas, look, box, FLOOR, segment)
        return
    finish = body.finish or Finish(look.gloss, 0.1 if body.label >= OBSTACLE else 0.4)
    for part, solid in body.solids(box):
        color = _WHITE if finish.print in PICTURES else part.color
        geom = canvas.add(part.shape, solid, _rgba(color, body.transparent), segment)
        geom.specular, geom.shininess = finish.gloss, finish.shininess
        if finish.print is not None:
            geom.matid = geom.texid = FIRST_PRINT + finish.print
            geom.texuniform = 0
    if pole := body.pole:
        canvas.add(pole.shape, pole.within(box), _rgba(pole.color), _ROOM)
    if body.label == AGENT:
        for ball, grey in face_balls(body.shape, box, look.eye_radius, body.face):
            canvas.add("sphere", ball, (grey, grey, grey, 1), segment).emission = 0.2


def _fill(canvas: Canvas, scene: Scene, frame: int, skip_clear: bool = False) -> None:
    canvas.clear()
    _add_room(canvas, scene.look)
    numbers = scene.numbers
    for body, box in scene.posed(frame):
        if not (skip_clear and body.transparent):
            _add_body(canvas, scene.look, body, box, numbers[body.name] - 1)


def _draw(canvas: Canvas, scene: Scene, window: Window, depth: bool = False) -> Array:
    """A window of any size, in tiles that fit the canvas."""
    left, top, right, bottom = window

    def tile(x: int, y: int) -> Array:
        size = min(right - x, MAX_SIZE[0]), min(bottom - y, MAX_SIZE[1])
        return canvas.draw(scene.camera.window(x, y), size, depth)

    columns, rows = range(left, right, MAX_SIZE[0]), range(top, bottom, MAX_SIZE[1])
    return np.vstack([np.hstack([tile(x, y) for x in columns]) for y in rows])


class Renderer:
    """Draws frames of any scene, whole or in a window."""

    def __init__(self, shadow_side: int = 2048) -> None:
        self._color, self._ids = Canvas(4, shadow_side), Canvas(0, 0)
        self._ids.switch(SEGMENT=True, IDCOLOR=True)
        self._dressed: tuple[Look, float] | None = None

    def _softly_shadowed(self, scene: Scene, frame: int, window: Window) -> Array:
        """MuJoCo's shadows are hard, so those on the room are lifted off, blurred and put back."""
        blur = scene.shadow_blur
        margin = math.ceil(3 * blur)
        left, top, right, bottom = window
        wider = left - margin, top - margin, right + margin, bottom + margin
        shaded = _draw(self._color, scene, wider).astype(np.float32)
        self._color.switch(SHADOW=False)
        lit = _draw(self._color, scene, wider).astype(np.float32)
        room = (self.ids_and_depth(scene, frame, wider)[0] == 0).astype(np.float32)
        kept = (shaded.sum(axis=2) + 1) / (lit.sum(axis=2) + 1)
        blurred = partial(cv2.GaussianBlur, ksize=(2 * margin + 1,) * 2, sigmaX=blur)
        if scene.look.halo:  # The floor that a thing hides is taken to be mostly in its shadow.
            soft = blurred(np.where(room, kept, np.float32(1 - 0.7 * scene.look.sun_power)))
        else:
            soft = blurred(kept * room) / (blurred(room) + 1e-6)
        image = np.where(room[..., None], lit * soft[..., None], lit)
        return image[margin:-margin, margin:-margin].clip(0, 255).round().astype(np.uint8)

    def color(self, scene: Scene, frame: int, window: Window) -> Array:
        """RGB (h, w, 3)."""
        if self._dressed != (scene.look, scene.ground):
            self._dressed = scene.look, scene.ground
            self._color.dress(*self._dressed)
        self._color.switch(SHADOW=scene.look.shadows)
        _fill(self._color, scene, frame)
        if scene.shadow_blur:
            image = self._softly_shadowed(scene, frame, window)
        else:
            image = _draw(self._color, scene, window)
        curve = 255 * np.linspace(0, 1, 256) ** scene.look.gamma
        return cv2.LUT(image, curve.round().astype(np.uint8))

    def ids_and_depth(self, scene: Scene, frame: int, window: Window) -> tuple[Array, Array]:
        """Each pixel's entity (its value in `Scene.numbers`, or 0) and z-depth in metres.

        A see-through wall yields its pixels to the agents and goals behind it.
        """
        _fill(self._ids, scene, frame)
        drawn = _draw(self._ids, scene, window, depth=True)
        ids = drawn[..., 0].astype(np.uint8) % (_ROOM + 1)
        if any(body.transparent for body in scene.bodies):
            _fill(self._ids, scene, frame, skip_clear=True)
            behind = _draw(self._ids, scene, window)[..., 0] % (_ROOM + 1)
            numbers = scene.numbers
            small = [numbers[body.name] for body, _ in scene.posed(frame) if body.label <= AGENT]
            ids = np.where(np.isin(behind, small), behind, ids)
        return ids, drawn[..., 3]
