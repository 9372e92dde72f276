"""The scale of a stage, and the sizes of its bodies, from the sizes that hints give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.geometry.similarity import Similarity
from derender.io.hints import Extents, KnownSize
from derender.reconstruct.naming import body_at, measured
from derender.reconstruct.placing import is_grounded, metres_by, sized
from derender.reconstruct.stage import Stage
from derender.reconstruct.take import Take

_AGREEMENT = 0.1  # The log of the most by which a known size may differ from a fixed scale's.


def as_measured(take: Take, bodies: list[Body], camera: Camera) -> list[Body]:
    """A size may change, so one that is given is of the frame in which the thing is pointed at."""
    for pointer in take.pointers:
        if pointer.hint.size or (take.size and take.size.of == pointer.hint.name):
            body = body_at(pointer, bodies, camera)
            if body and (box := body.pose(pointer.frame)) and (box.size != body.rest.size).any():
                bodies = [replace(each, rest=box) if each is body else each for each in bodies]
    return bodies


def _sizes(takes: Sequence[Take], casts: list[list[Body]], camera: Camera) -> dict[Body, Extents]:
    """Those that are given for things."""
    sizes: dict[Body, Extents] = {}
    for take, bodies in zip(takes, casts, strict=True):
        found = ((body_at(p, bodies, camera), p.hint.size) for p in take.pointers if p.hint.size)
        sizes |= {body: size for body, size in found if body and size}
    return sizes


def _sized(stage: Stage, sizes: dict[Body, Extents], bodies: list[Body]) -> list[Body]:
    metres, camera = stage.frame.scale, stage.viewpoint.camera
    return [
        sized(body, sizes[body], metres, camera, [each for each in bodies if each is not body])
        if body in sizes
        else body
        for body in bodies
    ]


def _scaled(stage: Stage, factor: float) -> Stage:
    frame = stage.frame
    scaled = Similarity(frame.degrees, frame.scale * factor, frame.shift * factor)
    return replace(stage, frame=scaled, is_measured=True)


def _to_size(stage: Stage, size: KnownSize, bodies: Sequence[Body], fixed: bool) -> Stage:
    """`fixed` says that the scale is no longer open."""
    factor = size.metres / (stage.frame.scale * measured(size, bodies))
    if not fixed:
        return _scaled(stage, factor)
    if abs(np.log(factor)) > _AGREEMENT:
        cause = f"the camera's position or another size makes it {size.metres / factor:.3g} m"
        raise HintError(str(size), cause)
    return stage


def at_scale(
    stage: Stage, takes: Sequence[Take], casts: list[list[Body]], is_open: bool
) -> tuple[Stage, list[list[Body]]]:
    """With the sizes that are given. They set a scale that `is_open`; a known size, a rig's too."""
    fixed = not is_open
    for size, first in {take.size: take for take in reversed(takes) if take.size}.items():
        bodies = [
            b for take, own in zip(takes, casts, strict=True) if take.size == size for b in own
        ]
        with first.blamed():
            stage, fixed = _to_size(stage, size, bodies, fixed), True
    sizes = _sizes(takes, casts, stage.viewpoint.camera.pinhole)
    # Of what is in the air, a size tells only how far away that is.
    grounded = {body: size for body, size in sizes.items() if is_grounded(body)}
    if grounded and not (fixed or stage.viewpoint.source.startswith("rig")):
        stage = _scaled(stage, metres_by(grounded) / stage.frame.scale)
    return stage, [_sized(stage, sizes, bodies) for bodies in casts]
