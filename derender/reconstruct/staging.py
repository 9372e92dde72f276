"""Fitting the scenes of one camera: first without their hints for things, and then with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derender.errors import HintError
from derender.fit.body import Body
from derender.geometry import Camera
from derender.reconstruct.baseline import Baseline
from derender.reconstruct.camera.calibration import refined_by
from derender.reconstruct.camera.frame import state_frame
from derender.reconstruct.camera.viewpoint import Viewpoint, Wishes
from derender.reconstruct.cast import Identity, find_cast
from derender.reconstruct.flat import fit_flat
from derender.reconstruct.forcing import as_told
from derender.reconstruct.loop import SceneFit
from derender.reconstruct.naming import body_at, given_names, id_among, with_names
from derender.reconstruct.placing import supported
from derender.reconstruct.scaling import as_measured, at_scale
from derender.reconstruct.stage import Stage
from derender.reconstruct.take import Take, looped
from derender.state.labels import AGENT
from derender.worlds.flat import FlatWorld


def _viewpoint(takes: Sequence[Take], wishes: Wishes) -> Viewpoint:
    """From the fullest scene; and if it is estimated, from the fullest of each other video too."""
    viewpoint = (main := max(takes, key=_fullness)).viewpoint(wishes)
    others = {take.video: take.for_camera.scene for take in sorted(takes, key=_fullness)}
    if viewpoint.source != "estimate" or len(others) < 2:
        return viewpoint
    scenes = list(others.values())
    joint = refined_by(scenes, main.for_camera.scene, viewpoint.camera, viewpoint.world)
    return replace(viewpoint, camera=joint.camera, covariance=joint.covariance)


def _fullness(take: Take) -> tuple[int, int]:
    return len(take.for_camera.scene.tracks), len(take.scene.times)


def _fits(takes: Sequence[Take], viewpoint: Viewpoint) -> list[SceneFit]:
    for take in takes:
        if take.scene.is_flat != isinstance(viewpoint.world, FlatWorld):
            with take.blamed():
                raise HintError("one camera", "flat and 3D scenes cannot share it")
    if isinstance(viewpoint.world, FlatWorld):
        return [fit_flat(take.scene, viewpoint) for take in takes]
    fits: dict[Take, SceneFit] = {}
    for video in dict.fromkeys(take.video for take in takes):
        own = [take for take in takes if take.video == video]
        fits |= zip(own, looped(own, viewpoint), strict=True)
    return [fits[take] for take in takes]


def _named(
    takes: Sequence[Take], casts: list[list[Body]], viewpoint: Viewpoint, cast: list[Identity]
) -> list[list[Body]]:
    """A name that is given to a small thing goes with it into every scene."""
    given: dict[Body, str] = {}
    for take, bodies in zip(takes, casts, strict=True):
        with take.blamed():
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
    grounded = {each.track for each in hinted if each.hint.support == "floor"}
    for pointer in sorted(hinted, key=lambda each: each.track not in grounded):
        body, wanted = body_at(pointer, bodies, camera), pointer.hint.support
        others = {each.name: each for each in bodies if each is not body}
        wanted = id_among(wanted or "", {"floor", "air", *others})
        if wanted not in ("floor", "air", *others):
            choices = ", ".join(["floor", "air", *others])
            raise pointer.refused(
                f"its support cannot be {pointer.hint.support}; there are: {choices}"
            )
        assert body
        floor, times = -viewpoint.world.ground, take.scene.times
        new = supported(body, pointer, others.get(wanted), camera, floor, times)
        bodies = [new if each is body else each for each in bodies]
    return bodies


def _set_up(
    takes: Sequence[Take], viewpoint: Viewpoint, casts: list[list[Body]], cast: list[Identity]
) -> Stage:
    """The state's frame comes from the fullest scene of each video."""
    fullest = {
        takes[n].video: n for n in sorted(range(len(takes)), key=lambda n: _fullness(takes[n]))
    }
    bodies = [body for number in fullest.values() for body in casts[number]]
    frame = state_frame(max(takes, key=_fullness).scene, viewpoint, bodies)
    return Stage(replace(viewpoint, layout=None), frame, cast)


@dataclass(frozen=True, eq=False)
class _Unhinted:
    """The fit of some takes without their hints for things."""

    viewpoint: Viewpoint
    stage: Stage
    cast: list[Identity]
    baselines: list[Baseline]

    @classmethod
    def of(cls, takes: Sequence[Take], wishes: Wishes, stage: Stage | None) -> _Unhinted:
        takes = [Take(t.scene, t.video, unhinted=t.unhinted or t) for t in takes]
        kept = takes[0].for_camera.baselines
        if (key := (repr(wishes), stage, *((t.scene, t.video) for t in takes))) not in kept:
            viewpoint = stage.viewpoint if stage else _viewpoint(takes, wishes)
            fits, world = _fits(takes, viewpoint), viewpoint.world
            casts, cast = find_cast(fits, world, stage.cast if stage else (), {})
            ids = (dict(zip(bodies, world.names(bodies), strict=True)) for bodies in casts)
            stage = stage or _set_up(takes, viewpoint, casts, cast)
            kept.clear()
            kept[key] = cls(viewpoint, stage, cast, [*map(Baseline, fits, ids)])
        unhinted: _Unhinted = kept[key]
        return unhinted


def _corrected(take: Take, baseline: Baseline) -> Take:
    with take.blamed():
        return take.corrected([baseline.resolved(pointer) for pointer in take.pointers])


def _hinted(
    takes: Sequence[Take], wishes: Wishes, given: Stage | None, plain: _Unhinted
) -> tuple[Stage, list[list[Body]], list[Identity]]:
    """The fit of corrected takes. It has its own camera only if the hints were needed for one."""
    keeps_camera = given or not any(take.for_camera.pointers for take in takes)
    viewpoint = plain.viewpoint if keeps_camera else _viewpoint(takes, wishes)
    fits = []
    for take, fit, baseline in zip(takes, _fits(takes, viewpoint), plain.baselines, strict=True):
        fit = baseline.restored(fit) if keeps_camera else fit
        with take.blamed():
            pointers = [each for each in take.pointers if not each.hint.remove]
            fits.append(fit if take.scene.is_flat else as_told(fit, pointers))
    before = {b.track.origin: b for each in plain.baselines for b in each.ids if b.track}
    casts, cast = find_cast(fits, viewpoint.world, given.cast if given else (), before)
    if keeps_camera and any(body.label <= AGENT for body in before.values()):
        return plain.stage, casts, cast
    return given or _set_up(takes, viewpoint, casts, cast), casts, cast


def _without_removed(take: Take, bodies: list[Body], camera: Camera) -> tuple[Take, list[Body]]:
    """Less the single boxes of structures that hints remove, and less those hints."""
    gone = {body_at(pointer, bodies, camera) for pointer in take.pointers if pointer.hint.remove}
    pointers = [p for p in take.pointers if not gone or body_at(p, bodies, camera) not in gone]
    return replace(take, pointers=pointers), [body for body in bodies if body not in gone]


def _following_names(take: Take, unnamed: list[Body], named: list[Body]) -> Take:
    """A known size stays with its thing when a hint renames that."""
    names = {old.name: new.name for old, new in zip(unnamed, named, strict=True)}
    if not take.size or take.size.of in names.values() or take.size.of not in names:
        return take
    return replace(take, size=take.size.model_copy(update={"of": names[take.size.of]}))


def staged(
    takes: Sequence[Take], wishes: Wishes, given: Stage | None = None
) -> tuple[Stage, list[Take], list[list[Body]]]:
    """Also each take with its tracks corrected, and its named bodies in the fit's frame.

    A stage that is `given` is kept.
    """
    plain = _Unhinted.of(takes, wishes, given)
    stage, casts, cast = plain.stage, [[*each.ids] for each in plain.baselines], [*plain.cast]
    is_hinted, takes = any(t.pointers for t in takes), [*map(_corrected, takes, plain.baselines)]
    if is_hinted:
        stage, casts, cast = _hinted(takes, wishes, given, plain)
    viewpoint, camera = stage.viewpoint, stage.viewpoint.camera.pinhole
    for number, (take, baseline) in enumerate(zip(takes, plain.baselines, strict=True)):
        bodies = baseline.named(casts[number], take.pointers)
        takes[number], casts[number] = _without_removed(take, bodies, camera)
    unnamed, casts = casts, _named(takes, casts, viewpoint, cast)
    takes = [*map(_following_names, takes, unnamed, casts)]
    for number, take in enumerate(takes):
        with take.blamed():
            casts[number] = as_measured(take, _supported(take, casts[number], viewpoint), camera)
    is_open = not (given or (wishes.camera.position and not takes[0].scene.is_flat))
    stage, casts = at_scale(given or replace(stage, cast=cast), takes, casts, is_open)
    return stage, takes, casts
