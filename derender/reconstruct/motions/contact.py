"""When a body touches something, and what that says of its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from derender.fit.body import Body
from derender.fit.outline import unit_points
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.runs import runs_of
from derender.reconstruct.motions.viterbi import cheapest_path
from derender.state.labels import OCCLUDER

AIR, UNKNOWN = -1, -2
SIZE_ERROR = 0.02  # The share by which depth from apparent size errs, frame after frame.
_FIT_ERROR = 0.004  # Metres, of the height of a surface on a box.
_LOWEST = 0.006  # The least height that shows, as a share of the camera's.
_WIDEST, _ANY_SIZE = 1.8, 0.01  # The log of the oddest size; and the prior's weight on any.
_OVERHANG = 0.08
_GRAZING = 0.25  # Of half its height: how far a solid may miss an edge-on face that carries it.
# The costs of a frame in the air while it falls, moves otherwise, or is still; and of
# taking off or landing.
_FALLING, _FLYING, _HOVERING, _SWITCH = -1.0, 1.8, 6.0, 3.0
_ABSENT = 20.0
_LEAP = 10.0  # The most cost of changing surface, which grows with the leap in depth that it takes.
_STEP = 0.5  # Widths: the leap that costs 1.


@dataclass(frozen=True, eq=False)
class Surface:
    """The plane `normal . x == level`: the floor, or the upper face of a box."""

    normal: Array
    level: float
    box: Box | None = None
    frames: Array | None = None  # Those in which it is there, unless that is always.
    is_base: bool = False  # The thing that is being fitted is taken to be on it at some time.

    def carries(self, points: Array) -> Array:
        if self.box is None:
            return np.ones(points.shape[:-1], bool)
        on_plane = points - self.normal * (points @ self.normal - self.level)[..., None]
        local = (on_plane - self.box.center) @ self.box.world_from_box
        return (
            np.abs(local) < self.box.size / 2 + np.minimum(_OVERHANG, self.box.size.max() / 4)
        ).all(axis=-1)


def surfaces_of(
    bodies: Sequence[Body], floor: float = 0.0, base: Body | None = None
) -> list[Surface]:
    """The floor, and then the top of each body wherever it rests."""
    surfaces = [Surface(np.array([0, 1.0, 0]), floor)]
    for body in (body for body in bodies if body.label != OCCLUDER):
        for box, frames in body.rests:
            upward = box.world_from_box[1]
            # A steep slope's end faces up more than its broad side does.
            axis = int((np.abs(upward) / box.size).argmax())
            normal = box.world_from_box[:, axis] * np.sign(upward[axis])
            level = normal @ box.center + box.size[axis] / 2
            there = frames if len(body.poses) > 1 else None
            surfaces.append(Surface(normal, level, box, there, body is base))
    return surfaces


def clearances(surfaces: Sequence[Surface], shape: str, frames: Array) -> Array:
    """(n, surfaces): how far the centre of a solid (n, 1, 3, 4) that touches each is from it."""
    along = frames[:, 0, :, :3].swapaxes(1, 2) @ np.array([each.normal for each in surfaces]).T
    if shape == "sphere":
        return np.linalg.norm(along, axis=1) / 2
    return -(unit_points(shape) @ along).min(axis=1)


def resting_scales(
    camera: Camera, surfaces: Sequence[Surface], centers: Array, clear: Array
) -> Array:
    """(frames, surfaces): by how much to enlarge a solid, about the camera, to rest it on each.

    That leaves its picture as it is. NaN where it would miss the surface.
    """
    rays, scales = centers - camera.position, np.full(clear.shape, np.nan)
    for column, surface in enumerate(surfaces):
        rise = rays @ surface.normal - clear[:, column]
        gap = rise + surface.normal @ camera.position - surface.level
        if surface.box:
            # Seen edge-on, it says little of the scale, for a small error would move that far.
            rise = np.copysign(np.hypot(rise, _FIT_ERROR / SIZE_ERROR), rise)
        else:
            rise = np.minimum(rise, -1e-6)
        scale = 1 - gap / rise
        carried = (scale > 0.05) & surface.carries(camera.position + rays * scale[:, None])
        scales[carried, column] = scale[carried]
        if surface.box:  # A solid that seems to touch an edge-on face is at that face's depth.
            beside = rays @ (surface.box.center - camera.position) / (rays**2).sum(axis=1)
            points = camera.position + rays * beside[:, None]
            misses = (points @ surface.normal - surface.level) / (beside * clear[:, column]) - 1
            grazes = ~carried & (np.abs(misses) < _GRAZING) & surface.carries(points)
            scales[grazes, column] = beside[grazes]
    return scales


def common_scale(
    scales: Array, spread: float, error: float = SIZE_ERROR, bases: Sequence[int] = ()
) -> float:
    """The scale at which the most frames rest on something, and none is under the floor.

    It is 1 if none within reason does. If there are `bases`, only those surfaces count.
    """
    logs = np.log(scales[:: len(scales) // 200 + 1])
    trials = np.arange(-_WIDEST, _WIDEST, error / 4)
    carried = logs[:, bases] if bases else logs
    misses = np.abs(np.nan_to_num(carried.T, nan=9)[:, None] - trials[:, None]).min(axis=0)
    resting = np.exp(-((misses / error) ** 2) / 2).mean(axis=1)
    resting *= np.exp(-8 * (logs[:, 0] < trials[:, None] - 3 * error).mean(axis=1))
    best = trials[(resting * (np.exp(-((trials / spread) ** 2) / 6) + _ANY_SIZE)).argmax()]
    near = carried[np.abs(carried - best) < 2 * error]
    return float(np.exp(np.median(near))) if len(near) else 1.0


def _with_whole_jumps(supports: Array, logs: Array) -> Array:
    """A jump's low ends are too like walking to be told frame by frame. It goes on outward for as
    long as its height, by apparent size, falls about as a parabola's would."""
    supports = supports.copy()
    for start, stop in runs_of(supports == AIR):
        for edge, way in ((start - 1, -1), (stop, 1)):
            if not 0 <= edge < len(supports) or (surface := supports[edge]) < 0:
                continue
            rows = np.arange(edge, len(supports) if way > 0 else -1, way)[: 2 * (stop - start) + 3]
            heights = np.append(logs[edge - way, surface], logs[rows, surface])
            least = np.nanmin(np.append(heights[1:], 1)).clip(0) + _LOWEST
            falling = (
                (supports[rows] == surface)
                & (heights[1:] > least)
                & (np.diff(heights) < _LOWEST / 2)
            )
            supports[rows[np.logical_and.accumulate(falling)]] = AIR
    return supports


def find_supports(
    scales: Array, spreads: Array, stillness: Array, falling: Array, distance: float
) -> Array:
    """For each frame, a surface's index, `AIR` or `UNKNOWN`.

    `spreads` are the relative errors of the depths; infinite where the body is not seen.
    `stillness` is 1 where it does not move, and 0 where it might be in flight. `falling` is 1
    where it accelerates as it would in flight. `distance` is from the camera, in its widths.
    """
    known, count = np.isfinite(spreads), scales.shape[1]
    errors = np.log(scales) / spreads[:, None]
    # An outline may mislead by any amount, but a surface that is elsewhere carries nothing.
    resting = np.nan_to_num(np.minimum(2.5 * np.log1p(errors**2 / 5), _HOVERING + 1), nan=_ABSENT)
    flying = _FLYING + (_HOVERING - _FLYING) * stillness
    costs = np.column_stack([resting, flying + (_FALLING - flying) * falling])
    leaps = distance * np.abs(np.roll(scales, 1, axis=0)[..., None] - scales[:, None]) / _STEP
    leaps *= (known & np.roll(known, 1))[:, None, None]
    switches = np.full((len(scales), count + 1, count + 1), _SWITCH)
    switches[:, :count, :count] = 1 + np.nan_to_num(leaps**2).clip(max=_LEAP)
    switches *= 1 - np.eye(count + 1)
    path = cheapest_path(costs * known[:, None], switches)
    supports = np.where(known, np.where(path == count, AIR, path), UNKNOWN)
    return _with_whole_jumps(supports, np.log(scales))
