"""The user's names for bodies, and the one size that the user knows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.io.hints import KnownSize
from derender.track.pointing import Pointer


def _pointed_at(pointer: Pointer, frame: int, bodies: Sequence[Body], camera: Camera) -> Body:
    """Of those that were made from a track that is pointed at, the first on the pixel's ray."""
    ray, merits = camera.rays(pointer.pixel), {}
    for body in bodies:
        if body.track and body.track.is_pointed_at and (box := body.pose(frame)):
            enter, leave = box.span(camera.position, ray)
            miss = max(float(enter - leave), 0) / float(np.linalg.norm(box.size))
            merits[body] = (miss if miss > 0.05 else 0.0, float(enter))
    if not merits or min(merits.values())[0] > 1:
        raise pointer.refused("no solid fits what is there")
    return min(merits, key=merits.__getitem__)


def given_names(
    pointers: Sequence[Pointer], start: int, bodies: Sequence[Body], camera: Camera
) -> dict[Body, str]:
    """For the bodies of the scene that begins at frame `start`."""
    given: dict[Body, str] = {}
    for pointer in pointers:
        body = _pointed_at(pointer, pointer.frame - start, bodies, camera)
        if name := pointer.hint.name:
            if given.setdefault(body, name) != name:
                raise pointer.refused(f"another hint names the same thing {given[body]}")
            if list(given.values()).count(name) > 1:
                raise pointer.refused("another hint gives that name to another thing")
    return given


def with_names(bodies: Sequence[Body], given: dict[Body, str]) -> list[Body]:
    """Another body that has one of the given names gets a number."""
    taken, results = {*given.values(), *(body.name for body in bodies)}, []
    for body in bodies:
        name = given.get(body, body.name)
        if body not in given and name in given.values():
            name = next(
                own for n in range(1, len(taken) + 2) if (own := f"{name}_{n}") not in taken
            )
            taken.add(name)
        results.append(replace(body, name=name))
    return results


def measured(size: KnownSize, bodies: Sequence[Body]) -> float:
    """The length that the user knows, in the fit's frame."""
    sizes = [body.rest.size for body in bodies if body.name == size.of]
    if not sizes:
        names = ", ".join(dict.fromkeys(body.name for body in bodies)) or "none"
        raise HintError(str(size), f"no entity has that id; there are: {names}")
    return float(np.median([own[1] if size.height else own[::2].max() for own in sizes]))
