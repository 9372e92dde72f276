"""Which structure an obstacle is: a box, a ramp, a door, or separate boxes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.geometry.structures import LONGEST_WALL, SLOPE_THICKNESS, slope_box
from derender.solve.bodies import Body
from derender.solve.boxes import Fitter, Model
from derender.solve.doors import door_model
from derender.solve.floating import afloat
from derender.solve.plates import Plate
from derender.solve.tracks import Track
from derender.solve.transparency import is_transparent
from derender.state.labels import OBSTACLE

_THINNEST = 0.02
_PLAIN_ENOUGH = 0.955  # With this overlap and one piece, a box needs no rival.
# How much more overlap each reading needs than a plain box.
_RAMP, _TURNED, _SEPARATE = 0.015, 0.04, 0.05
_POOR = 0.75
_UNSEEN = 1.0  # Metres.
_LEAST_RAMP = 0.25  # Metres: of its run and of its platform's sides.
USUAL_PLATFORM, USUAL_SLOPE = 0.7, 1.0


def _block(ground: float, values: Array) -> list[Box]:
    """From low and high x, low and high z, the height, and perhaps a turn in radians."""
    x0, x1, z0, z1, height = values[:5]
    size = np.maximum([x1 - x0, height, z1 - z0], _THINNEST / 4)
    center = np.array([(x0 + x1) / 2, ground + height / 2, (z0 + z1) / 2])
    axes = matrix_from_euler(0, math.degrees(values[5])) if len(values) > 5 else np.eye(3)
    return [Box(center, size, axes)]


def _not_inside_out(values: Array) -> Array:
    sides = np.array([values[1] - values[0], values[3] - values[2], values[4]])
    return np.minimum(sides - _THINNEST, 0) / 0.002


def _ramp(ground: float, heading: int, values: Array) -> list[Box]:
    """From a block's five numbers, the slope's run and its thickness."""
    (platform,) = _block(ground, values[:5])
    down = np.array([-math.cos(math.radians(heading)), 0, math.sin(math.radians(heading))])
    top = platform.place(down / 2 + (0, 0.5, 0))
    run, thickness = np.maximum(values[5:], 0.01)
    width = platform.size[0 if heading % 180 else 2]
    return [platform, slope_box(top, run, platform.size[1], width, heading, thickness)]


def _ramp_prior(values: Array) -> Array:
    length = (math.hypot(*values[4:6]) - USUAL_SLOPE) / 0.15
    square = (values[1] - values[0] - values[3] + values[2]) / 0.15
    return np.append(
        _not_inside_out(values), [length, square, (values[6] - SLOPE_THICKNESS) / 0.004]
    )


def _footprints(fitter: Fitter) -> Iterator[Array]:
    """Blocks that fill the mask's hull, one for each of some heights.

    Cast the hull onto the ground and onto the top: the block stands where both reach.
    """
    pixels, camera = fitter.outline[:, :2], fitter.camera
    below = camera.cast(pixels, fitter.ground)[:, ::2]
    for height in np.geomspace(0.04, 0.95 * min(camera.position[1] - fitter.ground, 2), 26):
        above = camera.cast(pixels, fitter.ground + height)[:, ::2]
        low = np.maximum(below.min(axis=0), above.min(axis=0))
        high = np.minimum(below.max(axis=0), above.max(axis=0))
        if (high > low - 0.05).all():
            high = np.clip(high, low + _THINNEST, low + 12)
            yield np.array([low[0], high[0], low[1], high[1], height])


def _settle(fitter: Fitter, starts: list[Model]) -> Model:
    return fitter.to_mask(fitter.to_hull(min(starts, key=fitter.hull_cost)))


def _plain(fitter: Fitter) -> Model:
    x, _, z = fitter.camera.cast(fitter.outline[:, :2].mean(axis=0), fitter.ground).clip(-20, 20)
    starts = [*_footprints(fitter), np.array([x - 0.1, x + 0.1, z - 0.1, z + 0.1, 0.2])]
    if fitter.is_cut:  # Its near end may be out of view, and then the hull does not bound it.
        starts += [start + (0, 0, 0, _UNSEEN, 0) for start in starts]
    build = partial(_block, fitter.ground)
    return _settle(fitter, [Model(["barrier{}"], build, v, _not_inside_out) for v in starts])


def _ramps(fitter: Fitter) -> Iterator[Model]:
    names, wholes = ["ramp_platform{}", "ramp_slope{}"], list(_footprints(fitter))
    # For each heading, which of a block's sides the slope leaves from, and which is opposite.
    for heading, foot, back in ((0, 0, 1), (180, 1, 0), (90, 3, 2), (270, 2, 3)):
        build, starts = partial(_ramp, fitter.ground, heading), []
        for whole in wholes:
            length = abs(whole[foot] - whole[back])
            values = np.append(whole, [0, SLOPE_THICKNESS])
            values[foot] = whole[back] + np.sign(foot - back) * min(USUAL_PLATFORM, length)
            usual = math.sqrt(max(USUAL_SLOPE**2 - whole[4] ** 2, 0.25))
            for run in {usual, max(length - USUAL_PLATFORM, usual / 2)}:
                values[5] = run
                starts.append(Model(names, build, values.copy(), _ramp_prior))
        if starts:
            ramp = _settle(fitter, starts)
            if min(ramp.values[5], *ramp.boxes[0].size[::2]) > _LEAST_RAMP:
                yield ramp


def _turned(fitter: Fitter, plain: Model) -> Iterator[Model]:
    for turn in (-0.35, 0.35):
        start = replace(plain, values=np.append(plain.values, turn))
        yield _settle(fitter, [fitter.to_hull(start)])


def _separate(plate: Plate, camera: Camera, ground: float) -> Iterator[tuple[Fitter, Model]]:
    """Each of the segmenter's instances as a box of its own."""
    owners = np.argmax(plate.pieces, axis=0)
    for number, piece in enumerate(plate.pieces):
        own = (owners == number) & (piece > 0.1)
        mask = plate.mask * own
        if np.count_nonzero(mask > 0.5) > 0.05 * np.count_nonzero(plate.mask > 0.5):
            blocked = plate.blocked | ((plate.mask > 0.5) & ~own)
            fitter = Fitter(replace(plate, mask=mask, blocked=blocked), camera, ground)
            yield fitter, _plain(fitter)


def _reach_out_of_view(
    box: Box, camera: Camera, size: tuple[int, int], lane: float, far: float | None
) -> Box:
    """A box whose near end is out of view reaches at least to where it leaves the picture.

    How much further the fit went is chance. It is taken to reach as far past the agent's lane as
    before it; and a wall, whose `far` end is given, to be between what is seen and the longest.
    """
    backs = np.linspace(0, box.size[2], 400)  # From the near end.
    corners = camera.project(box.corners[1::2] - backs[:, None, None] * (0, 0, 1))
    margin = 2 + 0.01 * size[0]  # The fit of an end that is out of view stops near the border.
    inside: Array = np.all((corners > margin) & (corners < np.subtract(size, margin)), axis=2)
    shown = inside.sum(axis=1) > 0
    if shown[0] or box.world_from_box[0, 2]:
        return box
    low, high = box.center - box.size / 2, box.center + box.size / 2
    least = high[2] - backs[shown.argmax()]
    likely = -np.inf if far is None else far + math.sqrt(max(least - far, 0) * LONGEST_WALL)
    return Box.between(low, (high[0], high[1], max(least, 2 * lane - low[2], likely)))


def fit_obstacle(
    track: Track, plate: Plate, room: Plate, camera: Camera, ground: float, lane: float, snap: bool
) -> Body | None:
    """`lane` is the z at which the agent starts, or -inf."""
    if not (plate.mask > 0.5).any():
        return None
    fitter = Fitter(plate, camera, ground)
    plain = _plain(fitter)
    wall = fitter.to_edges(plain) if snap else plain
    door = door_model(fitter, wall, is_transparent(plate, camera, wall.boxes, ground))
    readings = [(0.0, [(fitter, door or plain)])]
    fit = fitter.overlap((door or plain).boxes)
    if fit < _PLAIN_ENOUGH or (len(plate.pieces) > 1 and not door):
        # Two instances from the segmenter are themselves a sign of a platform and its slope.
        cost = -_RAMP if len(plate.pieces) == 2 and not door else _RAMP
        readings += [(cost, [(fitter, model)]) for model in _ramps(fitter)]
    if max(fitter.overlap(parts[0][1].boxes) for _, parts in readings) < 0.9:
        readings += [(_TURNED, [(fitter, model)]) for model in _turned(fitter, plain)]
        readings += [(_SEPARATE, list(_separate(plate, camera, ground)))] * (len(plate.pieces) > 1)
    fits = [
        fitter.overlap([b for _, m in parts for b in m.boxes]) - cost for cost, parts in readings
    ]
    best = readings[int(np.argmax(fits))][1]
    models = [wall if m is plain else own.to_edges(m) if snap else m for own, m in best]
    boxes = [box for model in models for box in model.boxes]
    names = [name for model in models for name in model.names]
    sigmas = [sigma for model in models for sigma in model.sigmas()]
    body = Body(OBSTACLE, names, boxes, sigmas, track, support="floor")
    body.poor = fitter.overlap(boxes) < _POOR
    body.transparent = is_transparent(plate, camera, boxes, ground)
    if len(boxes) == 1:
        if lifted := afloat(boxes[0], room, camera, ground):
            spread = 0.02 * np.abs(lifted.center - camera.position)
            body.boxes, body.sigmas, body.support = [lifted], [spread], "air"
        elif boxes[0].size[::2].min() > 0.56:
            body.names = ["ramp_platform{}"]
    size = room.image.shape[1], room.image.shape[0]
    far = min(box.corners[:, 2].min() for box in body.boxes) if "barrier" in body.names[0] else None
    for number, box in enumerate(body.boxes):
        body.boxes[number] = longer = _reach_out_of_view(box, camera, size, lane, far)
        body.sigmas[number] = body.sigmas[number] + np.abs(longer.center - box.center) / 2
    return body
