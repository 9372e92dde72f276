"""MuJoCo's renderer, in our coordinates."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.shapes import SHAPES
from derender.synth.engine import mujoco, starting_opengl
from derender.synth.meshes import RINGS, WEDGE, shape_mesh
from derender.synth.prints import PRINT_COUNT, PRINT_SIDE, paint_print
from derender.synth.scene import Look
from derender.synth.textures import TEXTURE_SIDE, paint

MAX_SIZE = (1080, 720)
_NEAR, _FAR = 0.1, 99.9
# Swapping y and z turns AGENT's left-handed, y-up world into MuJoCo's right-handed, z-up one.
_SWAP = [0, 2, 1]
_MESHES = [shape for shape in (*SHAPES, *RINGS, WEDGE) if shape not in ("cube", "sphere")]
#: Textures, and the materials that wear them.
FLOOR, WALL, FIRST_PRINT = 0, 1, 2
_SKY = FIRST_PRINT + PRINT_COUNT
_MOST_SOLIDS = 5000


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.6g}" for value in values.ravel())


@cache
def _model_xml(samples: int, shadow_side: int) -> str:
    assets = [
        f'<texture name="{name}" type="2d" builtin="flat" width="{TEXTURE_SIDE}" '
        f'height="{TEXTURE_SIDE}"/><material name="{name}" texture="{name}"/>'
        for name in ("floor", "wall")
    ]
    assets += [
        f'<texture name="{n}" type="cube" builtin="flat" width="{PRINT_SIDE}" '
        f'height="{PRINT_SIDE}"/><material name="{n}" texture="{n}"/>'
        for n in range(PRINT_COUNT)
    ]
    assets.append('<texture type="skybox" builtin="flat" width="4" height="4"/>')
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


class Canvas:
    """An OpenGL context and a MuJoCo scene that is filled by hand, so nothing is recompiled."""

    def __init__(self, samples: int, shadow_side: int) -> None:
        self.model = mujoco.MjModel.from_xml_string(_model_xml(samples, shadow_side))
        for number in range(PRINT_COUNT):
            self._store(FIRST_PRINT + number, paint_print(number))
        with starting_opengl():
            self.gl = mujoco.GLContext(*MAX_SIZE)
            self.gl.make_current()
            self.context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.scene = mujoco.MjvScene(self.model, _MOST_SOLIDS)
        self.scene.flags[:] = 0
        self.switch(CULL_FACE=True)

    def switch(self, **flags: bool) -> None:
        """Set MuJoCo's `mjRND_` flags."""
        for name, value in flags.items():
            self.scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{name}")] = value

    def _store(self, texture: int, pixels: Array) -> None:
        """The pixels repeat over the faces of a cube map."""
        model = self.model
        start, count = model.tex_adr[texture], model.tex_width[texture] * model.tex_height[texture]
        model.tex_data[start : start + 3 * count] = np.resize(pixels, 3 * count)

    def dress(self, look: Look, ground: float) -> None:
        """Upload a look's textures and set its lights."""
        self.gl.make_current()
        room = look.room
        textures = {FLOOR: paint(look.floor), WALL: paint(look.wall), _SKY: np.array(room.sky)}
        for texture, pixels in textures.items():
            self._store(texture, pixels)
            mujoco.mjr_uploadTexture(self.model, self.context, texture)
        middle, sun = np.array([room.middle[0], ground, room.middle[1]]), np.array(look.sun)
        side = np.array([0.2 if look.floor.seed % 2 else -0.6, -0.35, -0.85])
        side = matrix_from_euler(0, room.heading) @ side
        # The sun casts the shadows. The second light is near, so that large faces shade unevenly.
        rows = [
            (middle - 1.5 * room.reach * sun, sun, look.sun_power),
            (middle - 1.125 * room.reach * side, side, look.fill_power),
        ]
        self.scene.nlight, self.context.shadowClip = len(rows), room.reach
        for index, (position, direction, power) in enumerate(rows):
            light, kinds = self.scene.lights[index], mujoco.mjtLightType
            light.pos, light.dir = position[_SWAP], direction[_SWAP]
            light.type = kinds.mjLIGHT_SPOT if index else kinds.mjLIGHT_DIRECTIONAL
            light.cutoff, light.exponent, light.attenuation = 180, 0, (1, 0, 0)
            light.castshadow, light.headlight = int(index == 0), 0
            light.diffuse, light.specular = power * np.array(look.tint), np.full(3, 0.5)
            light.ambient = index * look.ambient * np.array(look.tint)
        self.switch(SKYBOX=any(room.sky), REFLECTION=look.mirror > 0)

    def clear(self) -> None:
        self.scene.ngeom = 0

    def add(self, shape: str, box: Box, rgba: Any, segment: int, shadow: bool = True) -> Any:
        """Returns MuJoCo's geom, whose material may then be set."""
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
        geom.category = mujoco.mjtCatBit.mjCAT_DYNAMIC if shadow else mujoco.mjtCatBit.mjCAT_DECOR
        self.scene.ngeom += 1
        return geom

    def draw(self, camera: Camera, size: tuple[int, int], depth: bool = False) -> Array:
        """RGB (h, w, 3), up to `MAX_SIZE`. With `depth`, a fourth channel has z in metres."""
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
        buffer = np.empty(size[::-1], np.float32) if depth else None
        mujoco.mjr_readPixels(image, buffer, viewport, self.context)
        if buffer is None:
            return image[::-1]
        return np.dstack([image, _NEAR / (1 - buffer * (1 - _NEAR / _FAR))])[::-1]
