"""Which structure a large thing at rest is: a block, a ramp, a prism, a door, or several."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from derender.fit.camera import CameraModel
from derender.fit.edges import Edges
from derender.fit.model import Model
from derender.fit.outline import Outlines
from derender.fit.problem import TO_EDGES, TO_MASK, Figure, fit
from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, matrix_from_euler
from derender.reconstruct.shapes import head_factor, prisms, structures
from derender.reconstruct.shapes.blocks import ROUGHNESS, fit_blocks
from derender.reconstruct.shapes.doors import find_doorway
from derender.reconstruct.shapes.parts import Part, part_of, parts_of, whole_of
from derender.reconstruct.shapes.plans import find_plan
from derender.reconstruct.shapes.structures import DEPTH, HEADING, HEIGHT, RUN, WIDTH
from derender.reconstruct.shapes.transparency import is_transparent
from derender.track.color import grow
from derender.track.outlines import middles
from derender.track.types import Track
from derender.worlds.priors import Priors

log = logging.getLogger(__name__)

Kind = Literal["block", "ramp", "prism", "door", "plan", "board"]
_PLAIN_ENOUGH = 0.975  # With this overlap and one piece, a block needs no rival.
_RAMP = 0.015  # How much more overlap a ramp needs than a block.
_DOOR = 0.03  # How much less a doorway needs, once its colour or its pieces show.
_CREASES = 0.06  # What all of its inner edges being in the image are worth.
_PLAN = 0.004  # How much more each block of a plan needs.
_POOR, _HOPELESS = 0.75, 0.45  # Overlaps: with less, it is warned of; or left out.
_LEAST_RAMP = 0.17  # Metres: of its run and of its platform's sides.
_GENTLEST = 8.0  # Run over rise.
_MOST_PIECES = 4  # More detections than this are not tried as one structure.


@dataclass(frozen=True, eq=False)
class Structure:
    kind: Kind
    figure: Figure
    outline: Array
    boxes: list[Box]  # At rest.
    sigmas: Array  # (boxes, 3)
    poor: bool = False
    transparent: bool | None = None

    def creases(self, camera: Camera) -> float:
        assert isinstance(self.figure.evidence, Edges)
        return self.figure.evidence.creases(camera, self.boxes)


@dataclass(frozen=True, eq=False)
class Reading:
    kind: Kind
    part: Part
    model: Model
    overlap: float
    cost: float  # What it needs to gain in overlap.

    @property
    def merit(self) -> float:
        return self.overlap - self.cost


def _is_a_ramp(values: Array) -> Array:
    """Rather than a block, with a slope that is hidden in it, or flat, or as narrow as a wall."""
    roomy = values[..., [RUN, WIDTH, DEPTH]].min(axis=-1) > _LEAST_RAMP
    return (
        roomy
        & (values[..., RUN] < _GENTLEST * values[..., HEIGHT])
        & (values[..., HEIGHT] < 2.5 * values[..., DEPTH])
    )


def boxes_of(kind: Kind, model: Model) -> list[Box]:
    """A block's axes are named so that it is turned least."""
    if kind != "block":
        return model.boxes()
    values = model.values[0, 0]
    return structures.block(
        structures.turned(values, -round(values[HEADING] / 90))[None], True
    ).boxes()


@dataclass(frozen=True, eq=False)
class Reader:
    camera: CameraModel
    priors: Priors

    def settled(self, kind: Kind, part: Part, model: Model, cost: float) -> Reading:
        model = fit(self.camera, structures.unsized(model), part.edges, TO_MASK, 2).model
        cost += self.priors.turned_obstacle * (model.spreads[0, 0, HEADING] > 0)
        return Reading(
            kind, part, model, part.edges.overlap(self.camera.pinhole, model.boxes()), cost
        )

    def block(self, part: Part) -> Reading:
        def best(square: bool) -> Reading:
            return self.settled(
                "block", part, fit_blocks(self.camera, part.outline[None], square)[0], 0
            )

        plain = best(True)
        if plain.overlap > 0.985 - 2 * self.priors.turned_obstacle:
            return plain
        return max(plain, best(False), key=lambda reading: reading.merit)

    def is_transparent(self, reading: Reading) -> bool | None:
        paint, boxes = self.priors.wall_color, reading.model.boxes()
        return paint and is_transparent(reading.part.edges.crop, self.camera.pinhole, boxes, paint)

    def door(self, wall: Reading) -> Reading | None:
        edges, square = wall.part.edges, not wall.model.spreads[0, 0, HEADING]
        wall = replace(wall, model=fit(self.camera, wall.model, edges, TO_EDGES).model)
        clear, block = bool(self.is_transparent(wall)), wall.model.values[0, 0]
        values = find_doorway(
            edges.inner(self.camera.pinhole), edges.crop, block, clear, self.priors
        )
        if values is None:
            return None
        return self.settled(
            "door", wall.part, structures.door(values[None], square, self.priors), -_DOOR
        )

    def _ramp_starts(self, whole: Array, platforms: list[Array]) -> Iterator[Array]:
        """For each of four headings: parts of a block round both, or a piece and its slope."""
        length, thickness = self.priors.slope_length.value, self.priors.slope_thickness.value
        for quarters in range(4):
            block = structures.turned(whole, quarters)
            back = matrix_from_euler(0, block[HEADING])[::2, 0]
            for share in (0.35, 0.55, 0.8):
                run = (1 - share) * block[WIDTH]
                yield np.array(
                    [*(block[:2] + back * run / 2), block[WIDTH] - run, *block[3:], run, thickness]
                )
            for platform in platforms:
                run = max(length**2 - platform[HEIGHT] ** 2, 0.2) ** 0.5
                yield np.append(structures.turned(platform, quarters), (run, thickness))

    def ramps(self, whole: Reading, platforms: list[Reading], cost: float) -> Iterator[Reading]:
        part, blocks = whole.part, [own.model.values[0, 0] for own in (whole, *platforms)]
        starts = np.array(list(self._ramp_starts(blocks[0], blocks[1:])))
        best = 0.0
        for square in (True, False):
            own = starts.copy()
            own[:, HEADING] -= structures.off_square(own[:, HEADING]) * square
            model = structures.ramp(own, square, self.priors)
            fitted = fit(self.camera, model, Outlines(part.outline[None, None], ROUGHNESS))
            sound = _is_a_ramp(fitted.model.values[:, 0])
            costs = np.where(sound, fitted.costs, np.inf).reshape(4, -1)
            rows = costs.argmin(axis=1) + costs.shape[1] * np.arange(4)
            for row in rows[np.argsort(costs.min(axis=1))][:2]:
                if not sound[row] or fitted.costs[row] > costs.min() + 15:
                    continue
                ramp = self.settled("ramp", part, fitted.model[row], cost)
                if _is_a_ramp(ramp.model.values[0, 0]):
                    yield ramp
                    best = max(best, ramp.overlap)
            if best > 0.985 - 2 * self.priors.turned_obstacle:
                return

    def prisms(self, block: Reading) -> Iterator[Reading]:
        if self.priors.prism is None:
            return
        part, thickness = block.part, self.priors.slope_thickness.value
        model = prisms.fit_prism(
            self.camera, part.outline, block.model.values[0, 0], thickness
        ).model
        if prisms.pieces_of(model):
            overlap = prisms.overlap(self.camera.pinhole, model.boxes(), part.edges)
            yield Reading("prism", part, model, overlap, self.priors.prism)

    def structure(self, part: Part, pieces: list[Reading]) -> Reading:
        """The best single structure. `pieces` are blocks fitted to the detections in it."""
        block = self.block(part)
        if door := self.door(block):
            block = max(door, block, key=lambda own: own.merit)
        thin = block.model.values[0, 0, [WIDTH, DEPTH]].min() < _LEAST_RAMP
        if block.overlap > _PLAIN_ENOUGH - 0.06 * (thin or block is door) and (
            block is door or not pieces
        ):
            return block
        # Two detections from the segmenter are themselves a sign of a platform and its slope.
        ramps = self.ramps(block, pieces[:3], -_RAMP if len(pieces) == 2 else _RAMP)
        return max(
            [block, *ramps, *self.prisms(block)],
            key=lambda own: (
                own.merit + _CREASES * part.edges.creases(self.camera.pinhole, own.model.boxes())
            ),
        )

    def _merit(self, part: Part, readings: list[Reading]) -> float:
        if len(readings) == 1:
            return readings[0].merit
        boxes = [box for reading in readings for box in reading.model.boxes()]
        cost = np.mean([reading.cost for reading in readings])
        return part.edges.overlap(self.camera.pinhole, boxes) - cost - self.priors.separate

    def _paired(self, track: Track, blocks: dict[int, Reading]) -> list[Reading]:
        """Among many detections, two that touch and fit no block may be a ramp, or one block."""
        crop, readings = track.crop, []
        solid = {n: (crop.pieces == n) & (crop.mask > 0.5) for n in blocks}
        pairs = sorted(
            itertools.combinations(blocks, 2),
            key=lambda p: blocks[p[0]].overlap + blocks[p[1]].overlap,
        )
        pairs = [(a, b) for a, b in pairs if (grow(solid[a], 1) & solid[b]).any()]
        for a, b in pairs[:2]:
            if {a, b} <= blocks.keys() and min(blocks[a].overlap, blocks[b].overlap) < 0.88:
                part, both = part_of(crop, (a, b)), [blocks[a], blocks[b]]
                if part and (one := self.structure(part, both)).merit > max(
                    self._merit(part, both), 0.88
                ):
                    readings.append(one)
                    del blocks[a], blocks[b]
        return readings + list(blocks.values())

    def _plan(self, whole: Part) -> Reading | None:
        camera, edges = self.camera.pinhole, whole.edges
        if (model := find_plan(edges.inner(camera), edges.crop)) is None:
            return None
        model = fit(self.camera, model, edges, (0.11, 0.1), 2).model
        cost = self.priors.separate + _PLAN * len(boxes := model.boxes())
        return Reading("plan", whole, model, edges.overlap(camera, boxes), cost)

    def read(self, track: Track) -> list[Reading]:
        whole, parts = whole_of(track), parts_of(track)
        plan, rivals = None, []
        if len(parts) > _MOST_PIECES and (plan := self._plan(whole)) and plan.overlap > 0.9:
            return [plan]
        blocks = {number: self.block(part) for number, part in parts.items() if len(parts) > 1}
        if len(parts) <= _MOST_PIECES:
            rivals.append([one := self.structure(whole, list(blocks.values()))])
            if one.overlap > min(1 - 2 * self.priors.separate, 0.97 if blocks else 0.9):
                return [one]
            plan = self._plan(whole)
            # A plan can fill any ragged mask, so for one detection it must be far better.
            plan = plan if plan and (blocks or plan.overlap > one.overlap + 0.12) else None
        if blocks:
            rivals.append(self._paired(track, blocks) if len(parts) > 2 else list(blocks.values()))
        return max(rivals + [[plan]] if plan else rivals, key=lambda own: self._merit(whole, own))

    def finished(self, reading: Reading) -> Structure:
        edges, outline = reading.part
        if reading.kind == "prism":  # Its pieces' edges are not its own, so its outline must do.
            figure = Figure(reading.model, Outlines(outline[None, None], ROUGHNESS))
            sigmas = fit(self.camera, *figure, (0,), 1).center_sigmas[0, 0]
            rows, poor = prisms.pieces_of(reading.model), reading.overlap < _POOR
            boxes = [reading.model.boxes()[row] for row in rows]
            return Structure("prism", figure, outline, boxes, sigmas[rows], poor)
        fitted = fit(self.camera, reading.model, edges, TO_EDGES)
        boxes = boxes_of(reading.kind, fitted.model)
        return Structure(
            reading.kind,
            Figure(fitted.model, edges),
            reading.part.outline,
            boxes,
            fitted.center_sigmas[0, 0],
            edges.overlap(self.camera.pinhole, boxes) < _POOR,
            self.is_transparent(replace(reading, model=fitted.model)),
        )


def fit_structures(camera: CameraModel, track: Track, priors: Priors) -> list[Structure]:
    if head_factor.shape_cost(track.descriptions, "other") > head_factor.UNLIKELY or track.moves:
        priors = replace(priors, prism=None)
    reader = Reader(camera, priors)
    readings = reader.read(track)
    told = ", ".join(f"{own.kind} (overlap {own.overlap:.2f})" for own in readings)
    middle = middles(track.outline)[0].round().astype(int).tolist()
    log.info("the large thing at pixel %s is read as: %s", middle, told)
    return [reader.finished(reading) for reading in readings if reading.overlap > _HOPELESS]
