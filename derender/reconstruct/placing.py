"""A body on the support, and at the size, that the user gives it.

One picture leaves a body's distance open: it may be larger and farther, or smaller and nearer. Both
hints settle that, and leave its picture as it is.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from derender.fit.body import Body, Support, resolved
from derender.fit.camera import CameraModel
from derender.fit.model import FIXED, FREE
from derender.fit.outline import Outlines, unit_points
from derender.fit.problem import fit
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.io.hints import Extents
from derender.reconstruct.motions import contact
from derender.reconstruct.shapes import solids
from derender.reconstruct.shapes.poses import FOOT, YAW, Y, values_of
from derender.state.labels import OBSTACLE
from derender.track.pointing import Pointer
from derender.worlds.priors import USUAL_WIDTH

_MOST_OF_IT = 0.6  # The share of its frames on a support that decide its size.
_TOUCHES = 0.1  # The share of its frames on a support that settle its distance.
_ELSEWHERE = 0.8  # Of its size: what is so much smaller than it seemed is nearer.
_AFLOAT = 0.9  # The most of its distance that a thing keeps, when it is said to be in the air.
_AS_FITTED = 0.04  # The log of a ratio of sizes, under which it is not fitted again.
_AGREED, _UNCHECKED = 0.03, 0.08  # The least error of a thing's log size; and that of one length.
_MISREAD = 0.2  # An error of that, past which it says nothing of the scale.
_LIFTED = 0.15  # Of its height.
_STEEP = 0.1  # The slope of a ray along which a thing can be moved to a given height.
_ALOFT = 0.05  # Of its height: a hop has begun.
_HOP_SECONDS = 0.6  # The most time from a frame of a hop to either of its ends.
_NEAREST_HOP = 0.5  # The least of its distance that a thing keeps in a hop.
_TURNS = (0, 90, 45, 135)


def _foot(box: Box, shape: str) -> float:
    return float(box.place(unit_points(shape))[:, 1].min())


def _changed(body: Body, change: Callable[[Box], Box]) -> Body:
    """Poses that were one box stay one."""
    once = cache(change)
    return replace(body, poses=[box and once(box) for box in body.poses], rest=once(body.rest))


def _rescaled(body: Body, eye: Array, factor: float) -> Body:
    """About the camera. Where that lifts it, it is in the air."""
    moved = _changed(body, lambda box: box.scaled_about(eye, factor))
    rise = _foot(moved.rest, body.shape) - _foot(body.rest, body.shape)
    return replace(moved, supports=["air"]) if rise > _LIFTED * moved.rest.size[1] else moved


def _is_on(support: Support, base: Body | None, frame: int) -> bool:
    if base is None or not isinstance(support, Box):
        return base is None and support == "floor"
    box = base.pose(frame) or base.rest
    return bool(np.abs(box.center - support.center).max() < 0.2 * box.size.max())


def _as_far_as(box: Box, base: Box, camera: Camera) -> float:
    """A top that is seen edge-on says little. NaN unless the box is then about on it."""
    eye, (depth, wanted) = (
        np.array(camera.position),
        camera.to_camera([box.center, base.center])[:, 2],
    )
    center, height = eye + (box.center - eye) * wanted / depth, box.size[1] * wanted / depth
    gap = center[1] - height / 2 - base.corners[:, 1].max()
    is_over = base.holds(np.array([center[0], base.center[1], center[2]]))
    return float(wanted / depth) if is_over and abs(gap) < height / 2 else np.nan


def _resting_scales(body: Body, base: Body | None, camera: Camera, floor: float) -> Array:
    """For each pose; NaN where it is not over the base."""

    @cache
    def scale(box: Box | None, under: Box | None) -> float:
        if box is None or (base and under is None):
            return np.nan
        carriers = (
            [replace(base, poses=[under], rest=under, label=OBSTACLE)] if base and under else []
        )
        surfaces = contact.surfaces_of(carriers, floor)[-1:]
        clear = contact.clearances(surfaces, body.shape, box.frame[None, None])
        found = float(contact.resting_scales(camera, surfaces, box.center[None], clear)[0, 0])
        return _as_far_as(box, under, camera) if under and np.isnan(found) else found

    if len(body.poses) == 1:
        return np.array([scale(body.rest, base and base.rest)])
    return np.array(
        [scale(b, base and base.pose(body.start + n)) for n, b in enumerate(body.poses)]
    )


def _set_down(box: Box, shape: str, eye: Array, scale: float) -> Box:
    """At its own size, with its foot as high as if it were scaled about the camera."""
    way, drop = box.center - eye, _foot(box.scaled_about(eye, scale), shape) - _foot(box, shape)
    if abs(way[1]) > _STEEP * np.linalg.norm(way):
        return box.moved(way * drop / way[1])
    return box.moved(way * (scale - 1) * (1, 0, 1) + (0, drop, 0))


def _stretch(body: Body, row: int) -> Array:
    """Booleans: the poses around this one that have its support."""
    supports = [body.support_at(body.start + n) for n in range(len(body.poses))]
    numbers = np.cumsum([False, *(a != b for a, b in itertools.pairwise(supports))])
    return numbers == numbers[row]


def _level_depths(body: Body, camera: Camera) -> Array:
    """Of each pose, how far it is from the camera along the floor."""
    forward = camera.world_from_camera[:, 2] * (1, 0, 1)
    centers = np.array([(box or body.rest).center for box in body.poses])
    return (centers - camera.position) @ forward


def _hop_around(row: int, depths: Array, times: Array) -> Array:
    """Booleans: the poses of a hop that was taken for a step away from the camera and back.

    They lie between two corners of the lower convex hull of its depth over time.
    """
    near = np.flatnonzero(np.abs(times - times[row]) <= _HOP_SECONDS)
    ends = [(a, b) for a in near[near < row] for b in near[near > row]] or [(row - 1, row + 1)]

    def depth(pair: tuple[int, int]) -> float:
        own = np.clip(pair, 0, len(times) - 1)
        return float(np.interp(times[row], times[own], depths[own]))

    (start, stop), rows = min(ends, key=depth), np.arange(len(times))
    return (start < rows) & (rows < stop)


def _flown(body: Body, stretch: Array, camera: Camera, times: Array) -> tuple[Body, Array]:
    """Moved along its rays, to above a steady course between the poses on each side of a stretch.

    Also for each pose whether that lifts it.
    """
    eye, depths = np.array(camera.position), _level_depths(body, camera)
    if stretch.all():
        return body, ~stretch
    steady = np.interp(times, times[~stretch], depths[~stretch])
    scales = np.divide(steady, depths, np.ones_like(depths), where=stretch & (depths > 0))
    ways = np.array([(box or body.rest).center - eye for box in body.poses])
    shifts = ways * (scales.clip(_NEAREST_HOP, 1)[:, None] - 1)
    poses = [
        box.moved(shift) if box and shift.any() else box
        for box, shift in zip(body.poses, shifts, strict=True)
    ]
    return replace(body, poses=poses), shifts[:, 1] > _ALOFT * body.rest.size[1]


def supported(
    body: Body, pointer: Pointer, base: Body | None, camera: Camera, floor: float, times: Array
) -> Body:
    """From the pointer's frame to its last; or else for as long around it as it had one support.

    With no `base`, that is the floor or the air, as the hint says. `times` are the scene's.
    """
    frame, eye, wanted = pointer.frame, np.array(camera.position), pointer.hint.support
    body, rows = replace(body, is_placed=True), np.arange(len(body.poses))
    told = np.arange(frame, max(pointer.until or 0, frame) + 1)
    if all(
        body.support_at(n) == wanted or (wanted != "air" and _is_on(body.support_at(n), base, n))
        for n in told.tolist()
    ):
        return body
    told = (told - body.start).clip(0, rows[-1])
    row, is_flat = int(told[0]), bool(body.track and body.track.cutout)
    stretch = _stretch(body, row) if pointer.until is None else np.isin(rows, told)
    if wanted == "air" and len(body.poses) == 1 and not is_flat:
        factor = min(USUAL_WIDTH / body.rest.size[::2].prod() ** 0.5, _AFLOAT)
        body = _rescaled(body, eye, max(factor, _AFLOAT * (body.label >= OBSTACLE)))
    elif wanted == "air" and not is_flat:
        times = times[body.start :][: len(rows)]
        if pointer.until is None:
            stretch &= _hop_around(row, _level_depths(body, camera), times)
        body, is_lifted = _flown(body, stretch, camera, times)
        stretch = is_lifted | np.isin(rows, told)
    elif wanted != "air" and not is_flat:
        if np.isnan((scales := _resting_scales(body, base, camera, floor))[row]):
            raise pointer.refused(f"it is not over {wanted if base else 'the floor'} in that frame")
        if (stretch := stretch & np.isfinite(scales)).mean() > _MOST_OF_IT:
            body = _rescaled(body, eye, usual := float(np.median(scales[stretch])))
            scales = scales / usual
        poses = [
            _set_down(box, body.shape, eye, scale) if box and own and len(scales) > 1 else box
            for box, scale, own in zip(body.poses, scales, stretch, strict=True)
        ]
        body = replace(body, poses=poses)
    supports = [
        ((base.pose(body.start + n) or base.rest) if base else wanted)
        if own
        else body.support_at(body.start + n)
        for n, own in enumerate(stretch)
    ]
    return replace(body, supports=supports)


def given_size(size: Extents, box: Box) -> Array:
    """Along the box's own axes, with NaN for what is not given."""
    given, up = np.full(3, np.nan), int(np.abs(box.world_from_box[1]).argmax())
    shorter, longer = sorted({0, 1, 2} - {up}, key=box.size.__getitem__)
    level = [size.width or np.nan, size.depth or np.nan]
    given[[longer, shorter]] = sorted(level, reverse=True) if size.width and size.depth else level
    given[up] = size.height or np.nan
    if not np.isnan(given).any() and np.abs(box.world_from_box[1]).max() < 0.98:
        given[np.argsort(box.size)] = np.sort(given)  # It leans, so no side is its height.
    return given


def _size_ratios(size: Extents, body: Body) -> Array:
    """Of the lengths that are given to those that were fitted. A thin side is too unsure."""
    given = given_size(size, body.rest)
    return (given / body.rest.size)[given >= np.nanmax(given) / 4]


def metres_by(sizes: Mapping[Body, Extents]) -> float:
    """The length of the fit's unit. A thing that was fitted in its true proportions counts most.

    One that is far from the others was misread, and does not count.
    """
    logs = [np.log(_size_ratios(size, body)) for body, size in sizes.items()]
    weights = 1 / (_AGREED**2 + np.array([e.var() if e[1:].size else _UNCHECKED**2 for e in logs]))
    each = np.array([np.median(own) for own in logs])
    usual = np.quantile(each, 0.5, weights=weights, method="inverted_cdf")
    weights *= np.abs(each - usual) < _MISREAD
    return float(np.exp(np.average(each, weights=weights)))


def is_grounded(body: Body) -> bool:
    """Whether its distance is settled: by what it touches, or by being in a flat picture."""
    is_flat = bool(body.track and body.track.cutout)
    return is_flat or bool(np.mean([each != "air" for each in body.supports]) > _TOUCHES)


def _refitted(body: Body, size: Array, camera: CameraModel, others: Sequence[Body]) -> Body:
    """One that is upright and at rest, where a solid of that size best fills its outline."""
    track, rest = body.track, body.rest
    assert track
    start = values_of(
        Box(rest.center + (size - rest.size) * (0, 0.5, 0), size, rest.world_from_box)
    )
    turns = _TURNS[: 1 if body.shape in ROUND_SHAPES else None]
    values, spreads = np.tile(start, (len(turns), 1, 1)), np.zeros(10)
    values[:, 0, YAW] += turns
    spreads[FOOT], spreads[YAW] = FREE, solids.ANY_TURN * (len(turns) > 1)
    spreads[Y] = FIXED if is_grounded(body) else FREE
    outline = resolved(track.outline[None], np.array([track.crop_frame]), camera.pinhole, others)
    fitted = fit(
        camera, solids.solid(body.shape, values, spreads), Outlines(outline[None], solids.ROUGHNESS)
    )
    (box,) = fitted.model[int(fitted.costs.argmin())].boxes()
    return replace(body, poses=[box], rest=box)


def sized(
    body: Body, size: Extents, metres: float, camera: CameraModel, others: Sequence[Body]
) -> Body:
    """`metres` is the length of the fit's unit."""
    body = replace(body, is_placed=True)
    assert body.track
    ratio, is_flat = float(np.median(_size_ratios(size, body))) / metres, bool(body.track.cutout)
    given = given_size(size, body.rest) / metres
    is_nearer = "air" in body.supports and ratio < _ELSEWHERE
    if not is_flat and (is_nearer or not is_grounded(body)):
        body, ratio = _rescaled(body, np.array(camera.pinhole.position), ratio), 1.0
    given = np.where(
        np.isnan(given), body.rest.size * (ratio if body.label < OBSTACLE else 1), given
    )
    factors, is_alone = given / body.rest.size, all(b.track is not body.track for b in others)
    is_at_rest = len(body.poses) == 1 and body.rest.world_from_box[1, 1] > 0.99
    if is_at_rest and is_alone and not is_flat and np.abs(np.log(factors)).max() > _AS_FITTED:
        return _refitted(body, given, camera, others)

    def resized(box: Box) -> Box:
        new = Box(box.center, box.size * factors, box.world_from_box)
        return new.moved(
            (0, (_foot(box, body.shape) - _foot(new, body.shape)) * is_grounded(body), 0)
        )

    return _changed(body, resized)
