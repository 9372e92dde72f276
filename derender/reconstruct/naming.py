"""The user's names for bodies, and the one size that the user knows."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.io.hints import KnownSize
from derender.track.pointing import Pointer, box_overlap

_GRAZED = 0.05  # Of a box's diagonal: a ray that misses it by less meets it.


def body_at(pointer: Pointer, bodies: Sequence[Body], camera: Camera) -> Body | None:
    """Of its track's: its piece, the one that best fills its box, or the first on its ray."""

    def miss(body: Body) -> tuple[float, float]:
        if pointer.piece:
            return float(np.linalg.norm(body.rest.center - pointer.piece.center)), 0
        box = body.pose(pointer.frame) or body.rest
        if pointer.box is not None:
            pixels = camera.project(box.corners)
            return -box_overlap(np.append(pixels.min(axis=0), pixels.max(axis=0)), pointer.box), 0
        enter, leave = box.span(camera.position, camera.rays(pointer.pixel))
        share = max(float(enter - leave), 0) / float(np.linalg.norm(box.size))
        return share * (share > _GRAZED), float(enter)

    return min((body for body in bodies if body.track is pointer.track), key=miss, default=None)


def given_names(
    pointers: Sequence[Pointer], bodies: Sequence[Body], camera: Camera
) -> dict[Body, str]:
    """A name for a whole ramp or doorway goes to the box at its first hint."""
    given: dict[Body, str] = {}
    for pointer in pointers:
        if not (body := body_at(pointer, bodies, camera)):
            raise pointer.refused("no solid fits the thing at that position")
        name = pointer.hint.name
        if name and name not in given.values() and given.setdefault(body, name) != name:
            cause = f"another hint names the same thing {given[body]}"
            raise pointer.refused(
                f"{cause}; if they are two things, draw a box round the smaller one"
            )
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


def id_among(name: str, ids: Collection[str]) -> str:
    """The id that a hint means. The first of a kind, or the only one, has a number or none."""
    if name in ids:
        return name
    numbered = {each for each in ids if re.fullmatch(rf"{re.escape(name)}_[0-9]+", each)}
    return numbered.pop() if len(numbered) == 1 else name.removesuffix("_1")


def measured(size: KnownSize, bodies: Sequence[Body]) -> float:
    """The length that the user knows, in the fit's frame."""
    name = id_among(size.of, {body.name for body in bodies})
    sizes = [body.rest.size for body in bodies if body.name == name]
    if not sizes:
        names = ", ".join(dict.fromkeys(body.name for body in bodies)) or "none"
        raise HintError(str(size), f"no entity has that id; there are: {names}")
    return float(np.median([own[1] if size.height else own[::2].max() for own in sizes]))
