"""Drawing a scene with MuJoCo: colour, ids and depth."""

from __future__ import annotations

import os
import sys
from functools import cache
from typing import Any

import cv2
import numpy as np

from derender.errors import InputError
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import SHAPES
from derender.state.labels import AGENT, OBSTACLE
from derender.synth.looks import TEXTURE_SIDE, paint
from derender.synth.meshes import eye_balls, shape_mesh
from derender.synth.scene import Body, Scene

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("MUJOCO_GL", "egl")

try:
    import mujoco
except ModuleNotFoundError as error:
    raise InputError("mujoco", 'not installed: run pip install ".[synth]" in a clone') from error

MAX_SIZE = (1080, 720)
_NEAR, _FAR = 0.1, 99.9
# Swapping y and z turns AGENT's left-handed, y-up world into MuJoCo's right-handed, z-up one.
_SWAP = [0, 2, 1]
_MESHES = [shape for shape in SHAPES if shape not in ("cube", "sphere")]
_FLOOR, _WALL = 0, 1
_ROOM = 254  # The segment of the floor and wall, drawn as 255.


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.6g}" for value in values.ravel())


@cache
def _model_xml(samples: int, shadow_side: int) -> str:
    assets = [
        f'<texture name="{name}" type="2d" builtin="flat" width="{TEXTURE_SIDE}" '
        f'height="{TEXTURE_SIDE}"/><material name="{name}" texture="{name}"/>'
        for name in ("floor", "wall")
    ]
    for shape in _MESHES:
        vertices, normals = (part[:, ::-1][..., _SWAP] for part in shape_mesh(shape))
        assets.append(
            f'<mesh name="{shape}" inertia="shell" vertex="{_numbers(vertices)}" '
            f'normal="{_numbers(normals)}" face="{_numbers(np.arange(vertices.size // 3))}"/>'
        )
    return f"""<mujoco><statistic extent="1"/><visual>
        <global offwidth="{MAX_SIZE[0]}" offheight="{MAX_SIZE[1]}"/>
        <quality offsamples="{samples}" shadowsize="{shadow_side}" numquads="3"
                 numslices="24" numstacks="12"/>
        <map znear="{_NEAR}" zfar="{_FAR}" shadowclip="4"/></visual>
        <asset>{"".join(assets)}</asset></mujoco>"""


class _Canvas:
    """An OpenGL context and a MuJoCo scene that is filled by hand, so nothing is recompiled."""

    def __init__(self, samples: int, shadow_side: int) -> None:
        self.model = mujoco.MjModel.from_xml_string(_model_xml(samples, shadow_side))
        self.gl = mujoco.GLContext(*MAX_SIZE)
        self.gl.make_current()
        self.context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.scene = mujoco.MjvScene(self.model, 64)
        self.scene.flags[:] = 0
        self.scene.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = 1

    def add(self, shape: str, box: Box, rgba: Any, segment: int) -> Any:
        center, size = box.center[_SWAP], box.size[_SWAP]
        axes = box.world_from_box[_SWAP][:, _SWAP]
        kinds = mujoco.mjtGeom
        kind = {"cube": kinds.mjGEOM_BOX, "sphere": kinds.mjGEOM_ELLIPSOID}.get(shape)
        if kind is None:
            # MuJoCo stores a mesh in its inertial frame; undo that, then scale it to the box.
            mesh, inertial = _MESHES.index(shape), np.zeros(9)
            mujoco.mju_quat2Mat(inertial, self.model.mesh_quat[mesh])
            center = center + (axes * size) @ self.model.mesh_pos[mesh]
            axes = (axes * size) @ inertial.reshape(3, 3)
        geom = self.scene.geoms[self.scene.ngeom]
        mujoco.mjv_initGeom(
            geom, kind or kinds.mjGEOM_MESH, size / 2, center, axes.ravel(), np.float32(rgba)
        )
        geom.dataid = 2 * mesh if kind is None else -1
        geom.segid, geom.transparent = segment, int(rgba[3] < 1)
        geom.category = mujoco.mjtCatBit.mjCAT_DYNAMIC
        self.scene.ngeom += 1
        return geom

    def draw(self, camera: Camera, size: tuple[int, int], depth: Array | None = None) -> Array:
        for eye in self.scene.camera:
            eye.pos = np.array(camera.position)[_SWAP]
            eye.up, eye.forward = camera.world_from_camera.T[1:][:, _SWAP]
            eye.frustum_near, eye.frustum_far = _NEAR, _FAR
            eye.frustum_top = _NEAR * camera.cy / camera.fy
            eye.frustum_bottom = _NEAR * (camera.cy - size[1]) / camera.fy
            eye.frustum_center = _NEAR * (size[0] / 2 - camera.cx) / camera.fx
            eye.frustum_width = _NEAR * size[0] / 2 / camera.fx
        self.gl.make_current()
        viewport = mujoco.MjrRect(0, 0, *size)
        image = np.empty((size[1], size[0], 3), np.uint8)
        mujoco.mjr_render(viewport, self.scene, self.context)
        mujoco.mjr_readPixels(image, depth, viewport, self.context)
        return image[::-1]


class Renderer:
    """Draws frames of any scene up to `MAX_SIZE`, whole or in a window."""

    def __init__(self, shadow_side: int = 2048) -> None:
        try:
            self._color, self._ids = _Canvas(4, shadow_side), _Canvas(0, 0)
        except (mujoco.FatalError, RuntimeError, AttributeError) as error:
            hint = "on Debian or Ubuntu, install libegl1 and libgl1-mesa-dri"
            raise InputError("OpenGL", f"cannot render ({error}); {hint}") from error
        for flag in (mujoco.mjtRndFlag.mjRND_SEGMENT, mujoco.mjtRndFlag.mjRND_IDCOLOR):
            self._ids.scene.flags[flag] = 1
        self._dressed: Scene | None = None

    def _dress(self, scene: Scene) -> None:
        """Upload the scene's textures and set its lights."""
        canvas, look = self._color, scene.look
        canvas.gl.make_current()
        for index, surface in ((_FLOOR, look.floor), (_WALL, look.wall)):
            pixels, start = paint(surface).ravel(), canvas.model.tex_adr[index]
            canvas.model.tex_data[start : start + pixels.size] = pixels
            mujoco.mjr_uploadTexture(canvas.model, canvas.context, index)
        middle, sun = np.array([0, scene.ground, -3.0]), np.array(look.sun)
        side = np.array([0.2 if look.floor.seed % 2 else -0.6, -0.35, -0.85])
        # The sun casts the shadows. The second light is near, so that large faces shade unevenly.
        rows = [
            (middle - 6 * sun, sun, look.sun_power),
            (middle - 4.5 * side, side, look.fill_power),
        ]
        canvas.scene.nlight = len(rows)
        for index, (position, direction, power) in enumerate(rows):
            light, kinds = canvas.scene.lights[index], mujoco.mjtLightType
            light.pos, light.dir = position[_SWAP], direction[_SWAP]
            light.type = kinds.mjLIGHT_SPOT if index else kinds.mjLIGHT_DIRECTIONAL
            light.cutoff, light.exponent, light.attenuation = 180, 0, (1, 0, 0)
            light.castshadow, light.headlight = int(index == 0), 0
            light.diffuse, light.specular = power * np.array(look.tint), np.full(3, 0.5)
            light.ambient = index * look.ambient * np.array(look.tint)
        canvas.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = look.shadows
        self._curve = (255 * np.linspace(0, 1, 256) ** look.gamma).round().astype(np.uint8)
        self._dressed = scene

    def _fill(self, canvas: _Canvas, scene: Scene, frame: int, skip_clear: bool = False) -> None:
        look = scene.look

        def textured(box: Box, material: int, segment: int = _ROOM) -> None:
            geom = canvas.add("cube", box, (1, 1, 1, 1), segment)
            geom.matid = geom.texid = material
            geom.texuniform, geom.specular = 0, 0
            geom.texrepeat = box.size[::2] / (look.floor, look.wall)[material].tile

        canvas.scene.ngeom = 0
        textured(Box.between((-20, -0.1, look.wall_z - 1), (20, 0, 4)), _FLOOR)
        upright = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
        wall = Box(np.array([0, 4, look.wall_z - 0.05]), np.array([40, 0.1, 8]), upright)
        textured(wall, _WALL)
        canvas.scene.geoms[1].category = mujoco.mjtCatBit.mjCAT_DECOR  # It casts no shadow.
        for segment, body in enumerate(scene.bodies):
            box = body.pose(frame)
            if box is None or (skip_clear and body.transparent):
                continue
            if body.color is None:
                textured(box, _FLOOR, segment)
            else:
                self._add_body(canvas, scene, body, box, segment)

    @staticmethod
    def _add_body(canvas: _Canvas, scene: Scene, body: Body, box: Box, segment: int) -> None:
        rgba = (*np.array(body.color) / 255, 0.35 if body.transparent else 1)
        geom = canvas.add(body.shape, box, rgba, segment)
        geom.specular, geom.shininess = scene.look.gloss, 0.1 if body.label >= OBSTACLE else 0.4
        if body.label == AGENT:
            for ball, grey in eye_balls(body.shape, box, scene.look.eye_radius):
                canvas.add("sphere", ball, (grey, grey, grey, 1), segment).emission = 0.2

    def color(self, scene: Scene, frame: int, window: tuple[int, int, int, int]) -> Array:
        """RGB (h, w, 3) of the window (left, top, right, bottom)."""
        if self._dressed is not scene:
            self._dress(scene)
        self._fill(self._color, scene, frame)
        left, top, right, bottom = window
        image = self._color.draw(scene.camera.window(left, top), (right - left, bottom - top))
        return cv2.LUT(image, self._curve)

    def ids_and_depth(
        self, scene: Scene, frame: int, window: tuple[int, int, int, int]
    ) -> tuple[Array, Array]:
        """Each pixel's body (its index + 1, or 0) and z-depth in metres.

        A see-through wall yields its pixels to the agent and goals behind it.
        """
        left, top, right, bottom = window
        camera, size = scene.camera.window(left, top), (right - left, bottom - top)
        buffer = np.empty(size[::-1], np.float32)
        self._fill(self._ids, scene, frame)
        ids = self._ids.draw(camera, size, buffer)[..., 0] % (_ROOM + 1)
        if any(body.transparent for body in scene.bodies):
            self._fill(self._ids, scene, frame, skip_clear=True)
            behind = self._ids.draw(camera, size)[..., 0] % (_ROOM + 1)
            small = np.array([False] + [body.label <= AGENT for body in scene.bodies])
            ids = np.where(small[behind], behind, ids)
        return ids, _NEAR / (1 - buffer[::-1] * (1 - _NEAR / _FAR))
