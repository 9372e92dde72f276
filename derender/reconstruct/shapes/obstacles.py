"""Fitting each template that is made of boxes to a track's crop. Nothing here compares them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges
from derender.fit.model import Model, box_of
from derender.fit.outline import Outlines
from derender.fit.problem import TO_EDGES, TO_MASK, Figure, fit
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.models.description import UPRIGHT
from derender.reconstruct.shapes import doors, head_factor, slopes, structures
from derender.reconstruct.shapes.blocks import ROUGHNESS, enclosed, fit_blocks
from derender.reconstruct.shapes.plans import find_plan
from derender.reconstruct.shapes.structures import FAR_RUN, HEADING
from derender.reconstruct.shapes.transparency import is_transparent
from derender.track.outlines import KIND, ON_EDGE, UNUSABLE
from derender.track.types import Track
from derender.worlds.priors import Priors

Kind = Literal["solid", "block", "board", "door", "ramp", "prism", "plan"]
_OUTLINE_MARGIN = 15.0  # A start whose outline costs this much more than the best is given up.


@dataclass(frozen=True, eq=False)
class Structure:
    """One template's boxes, as they stand in a track's crop."""

    kind: Kind
    figure: Figure
    outline: Array
    boxes: list[Box]
    sigmas: Array  # (boxes, 3)
    poor: bool = False
    transparent: bool | None = None
    pieces: Sequence[int] = ()  # Which of its model's boxes it has, unless it has them all.
    cost: float = 0.0  # Of its heading.
    is_rough: bool = False  # It is fitted to the mask, and not yet to the image's edges.


def boxes_of(kind: Kind, model: Model, pieces: Sequence[int] = ()) -> list[Box]:
    """A block's axes are named so that it is turned least. A prism's slabs get their thickness."""
    values = model.values[0, 0]
    if kind == "block":
        values = structures.turned(values, -round(values[HEADING] / 90))
    frames = (structures.prism_boxes if kind == "prism" else model.build)(values)
    return [box_of(frame) for row, frame in enumerate(frames) if row in pieces or not pieces]


class Fitter:
    """Fits templates to one track. With `square`, a method keeps to the room's axes.

    `parts` are the fitters of the track's detections. With `is_asked`, the user has named the
    template, which is then fitted even if the picture shows no sign of it.
    """

    def __init__(
        self,
        camera: CameraModel,
        priors: Priors,
        track: Track,
        parts: Sequence[Fitter] = (),
        is_asked: bool = False,
    ) -> None:
        self.camera, self.priors, self.track = camera, priors, track
        self._parts, self._is_asked = parts, is_asked
        self._edges = Edges(track.crop)
        # Where the image has no clear edge, the mask's is still the best guess of a slope's.
        outline = track.outline.copy()
        outline[outline[:, KIND] == UNUSABLE, KIND] = ON_EDGE
        self._outlines = Outlines(outline[None, None], ROUGHNESS)
        self._blocks: dict[bool, Model] = {}

    def _rough(self, kind: Kind, figure: Figure, pieces: Sequence[int] = ()) -> Structure:
        boxes, outline = boxes_of(kind, figure.model, pieces), self.track.outline
        sigmas = np.zeros((len(boxes), 3))
        return Structure(kind, figure, outline, boxes, sigmas, pieces=pieces, is_rough=True)

    def _on_mask(self, model: Model) -> Figure:
        fitted = fit(self.camera, structures.unsized(model), self._edges, TO_MASK, 2)
        return Figure(fitted.model, self._edges)

    def _block(self, square: bool) -> Model:
        """The other templates start from this too."""
        if square not in self._blocks:
            start, _ = fit_blocks(self.camera, self.track.outline[None], square)
            self._blocks[square] = self._on_mask(start).model
        return self._blocks[square]

    def _is_transparent(self, boxes: list[Box]) -> bool | None:
        paint = self.priors.wall_color
        return paint and is_transparent(self.track.crop, self.camera.pinhole, boxes, paint)

    def _on_outline(self, model: Model, pieces_of: Callable[[Array], Sequence[int]]) -> list[Model]:
        """The best copy of each of the two best headings, among those that keep a slope."""
        fitted = fit(self.camera, model, self._outlines)
        values, best = fitted.model.values[:, 0], dict[int, int]()
        rows = [row for row in np.argsort(fitted.costs) if pieces_of(values[row])]
        for row in rows:
            if fitted.costs[row] < fitted.costs[rows[0]] + _OUTLINE_MARGIN:
                best.setdefault(round(values[row, HEADING] / 90) % 4, row)
        return [fitted.model[row] for row in best.values()][:2]

    def block(self, square: bool) -> Iterator[Structure]:
        yield self._rough("block", Figure(self._block(square), self._edges))

    def door(self, square: bool) -> Iterator[Structure]:
        wall = fit(self.camera, self._block(square), self._edges, TO_EDGES).model
        block, is_clear = wall.values[0, 0], bool(self._is_transparent(wall.boxes()))
        camera = self._edges.inner(self.camera.pinhole)
        found = doors.find_doorway(camera, self.track.crop, block, is_clear, self.priors)
        guesses = doors.guess_doorways(block, self.priors) if self._is_asked else []
        for values in guesses if found is None else [found]:
            model = structures.door(values[None], square, self.priors)
            yield self._rough("door", self._on_mask(model))

    def ramp(self, square: bool) -> Iterator[Structure]:
        whole, *platforms = (each._block(square).values[0, 0] for each in (self, *self._parts[:3]))
        starts = [*slopes.profile_starts([whole], slopes.RAMP_PROFILES, self.priors)]
        starts += slopes.platform_starts(platforms, self.priors)
        model = structures.ramp(np.array(starts)[:, :FAR_RUN], square, self.priors)
        for figure in map(self._on_mask, self._on_outline(model, slopes.ramp_pieces)):
            if slopes.ramp_pieces(figure.model.values[0, 0]):
                yield self._rough("ramp", figure)

    def prism(self, square: bool) -> Iterator[Structure]:
        """The edges of its slabs are not its own, so it is fitted to its outline.

        The head describes a lone wedge as the slab under its slope, which steers the fit.
        """
        camera, track, priors = self.camera.pinhole, self.track, self.priors
        # Slopes are mostly filmed from the side, whichever way the room's lines run.
        side_on = enclosed(camera, track.outline[None], np.array([camera.euler[1]]))[0, 0]
        blocks = [self._block(square).values[0, 0], *[side_on] * (not square)]
        starts = [*slopes.profile_starts(blocks, slopes.PRISM_PROFILES, priors)]
        slabs = [d for d in track.descriptions[:1] if d.outputs[UPRIGHT] < 0 and not self._parts]
        starts += slopes.described_starts(camera, slabs, priors)
        model = structures.prism(np.array(starts), square, priors)
        if slabs:
            views = [slabs] * len(starts)
            rule = head_factor.box_rule(camera, views, "cube", False, structures.near_slab)
            model = replace(model, rules=(*model.rules, rule))
        for each in self._on_outline(model, slopes.prism_pieces):
            pieces = slopes.prism_pieces(each.values[0, 0])
            yield self._rough("prism", Figure(each, self._outlines), pieces)

    def plan(self, square: bool) -> Iterator[Structure]:
        if model := find_plan(self._edges.inner(self.camera.pinhole), self.track.crop):
            model = fit(self.camera, model, self._edges, (0.11, 0.1), 2).model
            yield self._rough("plan", Figure(model, self._edges))

    def finished(self, structure: Structure) -> Structure:
        """Refine a rough structure to sub-pixel edges, and measure its uncertainty."""
        if not structure.is_rough:
            return structure
        fitted = fit(self.camera, *structure.figure, TO_EDGES)
        boxes = boxes_of(structure.kind, fitted.model, structure.pieces)
        return replace(
            structure,
            figure=structure.figure._replace(model=fitted.model.without(head_factor.RULE_NAME)),
            boxes=boxes,
            sigmas=fitted.center_sigmas[0, 0, list(structure.pieces) or slice(None)],
            transparent=self._is_transparent(boxes),
            is_rough=False,
        )
