"""What the scenes of one camera have in common: that camera, the state's frame, and a cast."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.geometry.similarity import Similarity
from derender.io.hints import Extents, KnownSize
from derender.reconstruct.camera.calibration import refined_by
from derender.reconstruct.camera.frame import state_frame
from derender.reconstruct.camera.viewpoint import Viewpoint, Wishes
from derender.reconstruct.cast import Identity, find_cast
from derender.reconstruct.flat import fit_flat
from derender.reconstruct.forcing import as_told
from derender.reconstruct.loop import SceneFit
from derender.reconstruct.naming import body_at, given_names, measured, with_names
from derender.reconstruct.placing import is_grounded, metres_by, sized, supported
from derender.reconstruct.take import Take, looped
from derender.worlds.flat import FlatWorld

_AGREEMENT = 0.1  # The log of the most by which a known size may differ from a fixed scale's.


@dataclass(frozen=True, eq=False)
class Stage:
    viewpoint: Viewpoint
    frame: Similarity  # From the fit's frame to the state's.
    cast: Sequence[Identity]
    is_measured: bool = False  # The scale comes from a size that the user knows.

    @property
    def camera(self) -> Camera:
        """In the state's frame."""
        view = self.viewpoint
        fields = view.known.given | {"source": view.source}
        if isinstance(view.world, FlatWorld):
            fields = {"source": view.source}
        elif self.is_measured:
            fields.pop("position", None)
            fields["source"] = "estimate"
        return self.frame.carry_camera(view.camera.pinhole).model_copy(update=fields)


@contextmanager
def _hints_of(take: Take) -> Iterator[None]:
    try:
        yield
    except HintError as error:
        error.video = take.video
        raise


def _viewpoint(takes: Sequence[Take], main: Take, wishes: Wishes) -> Viewpoint:
    """From the fullest scene; and if it is estimated, from the fullest of each other video too."""
    viewpoint = main.viewpoint(wishes)
    others = {take.video: take.for_camera.scene for take in sorted(takes, key=_fullness)}
    if viewpoint.source != "estimate" or len(others) < 2:
        return viewpoint
    scenes = list(others.values())
    joint = refined_by(scenes, main.for_camera.scene, viewpoint.camera, viewpoint.world)
    return replace(viewpoint, camera=joint.camera, covariance=joint.covariance)


def _fullness(take: Take) -> tuple[int, int]:
    return len(take.for_camera.scene.tracks), len(take.scene.times)


def _fits(takes: Sequence[Take], main: Take, viewpoint: Viewpoint) -> list[SceneFit]:
    for take in takes:
        if take.scene.is_flat != isinstance(viewpoint.world, FlatWorld):
            with _hints_of(take):
                raise HintError("one camera", "flat and 3D scenes cannot share it")
    if main.scene.is_flat:
        return [fit_flat(take.scene, viewpoint) for take in takes]
    fits: dict[Take, SceneFit] = {}
    for video in dict.fromkeys(take.video for take in takes):
        own = [take for take in takes if take.video == video]
        for take, fit in zip(own, looped(own, viewpoint), strict=True):
            with _hints_of(take):
                fits[take] = as_told(fit, take.pointers)
    return [fits[take] for take in takes]


def _named(
    takes: Sequence[Take], casts: list[list[Body]], viewpoint: Viewpoint, cast: list[Identity]
) -> list[list[Body]]:
    """A name that is given to a small thing goes with it into every scene."""
    casts = [
        [replace(b, name=own) for b, own in zip(bodies, viewpoint.world.names(bodies), strict=True)]
        for bodies in casts
    ]
    given: dict[Body, str] = {}
    for take, bodies in zip(takes, casts, strict=True):
        with _hints_of(take):
            given |= given_names(take.pointers, bodies, viewpoint.camera.pinhole)
    for body, name in given.items():
        if body.identity is not None:
            cast[body.identity] = replace(cast[body.identity], name=name)
    for bodies in casts:
        for body in (own for own in bodies if own not in given and own.identity is not None):
            known = cast[body.identity or 0].name
            if known and known not in (given.get(other) for other in bodies):
                given[body] = known
    return [with_names(own, {b: given[b] for b in own if b in given}) for own in casts]


def _supported(take: Take, bodies: list[Body], viewpoint: Viewpoint) -> list[Body]:
    """What stands on the floor comes first, since the rest may stand on it."""
    camera, hinted = viewpoint.camera.pinhole, [p for p in take.pointers if p.hint.support]
    for pointer in sorted(hinted, key=lambda each: each.hint.support != "floor"):
        body, wanted = body_at(pointer, bodies, camera), pointer.hint.support
        others = {each.name: each for each in bodies if each is not body}
        if wanted not in ("floor", "air", *others):
            choices = ", ".join(["floor", "air", *others])
            raise pointer.refused(f"its support cannot be {wanted}; there are: {choices}")
        assert body and wanted
        new = supported(body, pointer, others.get(wanted), camera, -viewpoint.world.ground)
        bodies = [new if each is body else each for each in bodies]
    return bodies


def _as_measured(take: Take, bodies: list[Body], camera: Camera) -> list[Body]:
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


def _at_scale(
    stage: Stage, takes: Sequence[Take], casts: list[list[Body]], is_open: bool
) -> tuple[Stage, list[list[Body]]]:
    """With the sizes that are given. They set a scale that `is_open`; a known size, a rig's too."""
    fixed = not is_open
    for size, first in {take.size: take for take in reversed(takes) if take.size}.items():
        bodies = [
            b for take, own in zip(takes, casts, strict=True) if take.size == size for b in own
        ]
        with _hints_of(first):
            stage, fixed = _to_size(stage, size, bodies, fixed), True
    sizes = _sizes(takes, casts, stage.viewpoint.camera.pinhole)
    # Of what is in the air, a size tells only how far away that is.
    grounded = {body: size for body, size in sizes.items() if is_grounded(body)}
    if grounded and not (fixed or stage.viewpoint.source.startswith("rig")):
        stage = _scaled(stage, metres_by(grounded) / stage.frame.scale)
    return stage, [_sized(stage, sizes, bodies) for bodies in casts]


def staged(
    takes: Sequence[Take], wishes: Wishes, stage: Stage | None = None
) -> tuple[Stage, list[list[Body]]]:
    """Also each take's named bodies, in the fit's frame. A `stage` that is given is kept."""
    main = max(takes, key=_fullness)
    viewpoint = stage.viewpoint if stage else _viewpoint(takes, main, wishes)
    casts, cast = find_cast(
        _fits(takes, main, viewpoint), viewpoint.world, stage.cast if stage else ()
    )
    fullest = {
        takes[n].video: n for n in sorted(range(len(takes)), key=lambda n: _fullness(takes[n]))
    }
    is_open = not (stage or (wishes.camera.position and not main.scene.is_flat))
    if not stage:
        frame = state_frame(main.scene, viewpoint, [b for n in fullest.values() for b in casts[n]])
        stage = Stage(replace(viewpoint, layout=None), frame, cast)
    casts = _named(takes, casts, viewpoint, cast)
    for number, take in enumerate(takes):
        with _hints_of(take):
            bodies = _supported(take, casts[number], viewpoint)
            casts[number] = _as_measured(take, bodies, viewpoint.camera.pinhole)
    return _at_scale(stage, takes, casts, is_open)
