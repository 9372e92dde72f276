"""What the scenes of one camera have in common: that camera, the state's frame, and a cast."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.geometry.similarity import Similarity
from derender.io.hints import KnownSize
from derender.reconstruct.camera.calibration import refined_by
from derender.reconstruct.camera.frame import state_frame
from derender.reconstruct.camera.viewpoint import Viewpoint, Wishes, find_viewpoint
from derender.reconstruct.cast import Identity, find_cast
from derender.reconstruct.flat import fit_flat, flat_viewpoint
from derender.reconstruct.layout import lay_out
from derender.reconstruct.loop import SceneFit, fit_scene
from derender.reconstruct.naming import given_names, measured, with_names
from derender.reconstruct.proposals import Proposer
from derender.reconstruct.shapes.obstacles import Structure
from derender.track.pointing import Pointer
from derender.track.types import Observations, Track
from derender.worlds.flat import FlatWorld

_AGREEMENT = 0.1  # The log of the most by which a known size may differ from a fixed scale's.


@dataclass(frozen=True, eq=False)
class Take:
    """A scene, and what the user says of it."""

    scene: Observations
    video: int = 0  # Tells the videos of one fit apart.
    pointers: Sequence[Pointer] = ()
    size: KnownSize | None = None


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
    if main.scene.is_flat:
        return flat_viewpoint(main.scene, wishes.world)
    viewpoint = find_viewpoint(main.scene, wishes)
    others = {take.video: take.scene for take in sorted(takes, key=_fullness)}
    if viewpoint.source != "estimate" or len(others) < 2:
        return viewpoint
    joint = refined_by(list(others.values()), main.scene, viewpoint.camera, viewpoint.world)
    return replace(viewpoint, camera=joint.camera, covariance=joint.covariance)


def _fullness(take: Take) -> tuple[int, int]:
    return len(take.scene.tracks), len(take.scene.times)


def _fits(takes: Sequence[Take], main: Take, viewpoint: Viewpoint) -> list[SceneFit]:
    for take in takes:
        if take.scene.is_flat != isinstance(viewpoint.world, FlatWorld):
            with _hints_of(take):
                raise HintError("one camera", "flat and 3D scenes cannot share it")
    if main.scene.is_flat:
        return [fit_flat(take.scene, viewpoint) for take in takes]
    # Obstacles that look alike are one within a video, but may be what two videos differ in.
    known: dict[int, dict[Track, list[Structure]]] = defaultdict(dict)
    layouts = [
        (take is main and viewpoint.layout)
        or lay_out(Proposer(take.scene, viewpoint.camera, viewpoint.world, known[take.video]))
        for take in takes
    ]
    return [*map(fit_scene, layouts)]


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
            given |= given_names(take.pointers, take.scene.start, bodies, viewpoint.camera.pinhole)
    for body, name in given.items():
        if body.identity is not None:
            cast[body.identity] = replace(cast[body.identity], name=name)
    for bodies in casts:
        for body in (own for own in bodies if own not in given and own.identity is not None):
            known = cast[body.identity or 0].name
            if known and known not in (given.get(other) for other in bodies):
                given[body] = known
    return [with_names(own, {b: given[b] for b in own if b in given}) for own in casts]


def _to_size(stage: Stage, size: KnownSize, bodies: Sequence[Body], fixed: bool) -> Stage:
    """`fixed` says that the scale is no longer open."""
    frame = stage.frame
    factor = size.metres / (frame.scale * measured(size, bodies))
    if not fixed:
        scaled = Similarity(frame.degrees, frame.scale * factor, frame.shift * factor)
        return replace(stage, frame=scaled, is_measured=True)
    if abs(np.log(factor)) > _AGREEMENT:
        cause = f"the camera's position or another size makes it {size.metres / factor:.3g} m"
        raise HintError(str(size), cause)
    return stage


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
    fixed = bool(stage or (wishes.camera.position and not main.scene.is_flat))
    if not stage:
        frame = state_frame(main.scene, viewpoint, [b for n in fullest.values() for b in casts[n]])
        stage = Stage(replace(viewpoint, layout=None), frame, cast)
    casts = _named(takes, casts, viewpoint, cast)
    for size, first in {take.size: take for take in reversed(takes) if take.size}.items():
        bodies = [
            b for take, own in zip(takes, casts, strict=True) if take.size == size for b in own
        ]
        with _hints_of(first):
            stage, fixed = _to_size(stage, size, bodies, fixed), True
    return stage, casts
