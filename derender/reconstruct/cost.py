"""The one cost by which hypotheses are compared: how badly each is drawn, and how odd it is."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np

from derender.fit.body import Body, first_frames
from derender.fit.outline import OTHER_SHAPES, SLOPE, noise_of, surcharge
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.shapes import head_factor
from derender.reconstruct.shapes.resting import AFLOAT
from derender.track.history import spread
from derender.track.outlines import CUT, INSIDE, KIND, ON_EDGE, POINT, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Priors

Fit = Mapping[Track, Hypothesis]

_VIEWS = 12  # Outlines of a track that are compared.
_ROUGHNESS = 0.01  # The share of its extent by which an outline may miss its body.
_MOST_IF_CUT = 1.0  # For a point at another thing's edge, which may not be drawn.
_MOTIONS = {"still": 0.0, "lift": 1.0, "hinge": 1.5, "slide": 2.0, "upright": 2.5, "tumble": 5.0}
_PIECE, _POOR = 1.0, 12.0  # For each further box of a structure; and if they miss its mask.
_UNDETECTED = 6.0  # For each that the segmenter did not see apart: enough boxes fill any mask.
_DEPTH_SPREAD = 0.3  # Of the log of its distance, beyond that of the others.
_ALOFT = 3.0  # For being in the air throughout, in motion.
_RESIZED = 6.0  # For growing or shrinking.
#: A small thing's longest side over its next, and the cost of each e-fold beyond that.
_STOUT, _ELONGATED = 2.5, 4.0
_USUAL_STRUCTURE, _STRUCTURE_SPREAD = 0.5, 1.0  # Its width, and the spread of the log of that.
#: For leaving a track unexplained: at the least; if it is sure; and if it is always detected too.
_UNEXPLAINED, _SURE, _WELL_DETECTED = 6.0, 30.0, 100.0


class Cost:
    """For the tracks of one scene."""

    def __init__(self, drawing: Drawing, priors: Priors, bodies: Sequence[Body]) -> None:
        """`bodies` show about how far away things are."""
        self.drawing, self._priors = drawing, priors
        self._usual_depth = float(np.median([self._depth(body) for body in bodies] or 1))
        self.views, self._misfits = cache(self._views), cache(self._draw_and_compare)
        self._head = cache(self._disagreement)

    def _depth(self, body: Body) -> float:
        return max(float(self.drawing.camera.to_camera(body.rest.center)[2]), 1e-3)

    def farther(self, body: Body) -> float:
        """Than things usually are, as a ratio."""
        return self._depth(body) / self._usual_depth

    @staticmethod
    def _views(track: Track) -> list[tuple[int, Array]]:
        """Some frames and their outlines: where it stays longest, and wherever else it changes."""
        rows, frames = np.unique(track.rows[track.seen]), first_frames(track)
        rows = rows[spread(len(rows), _VIEWS - 1)] if len(rows) > 1 else rows[:0]
        views = [(track.crop_frame, track.outline)] * (1 if track.moves else 1 + len(rows) // 2)
        return views + [(int(frames[row]), track.outlines[row]) for row in rows]

    def _misfit(self, shape: str, outline: Array, distances: Array) -> float:
        """From how far each point is outside what is drawn."""
        kinds, pixels = outline[:, KIND], outline[:, POINT]
        at_border = ((pixels < 2.5) | (pixels > np.subtract(self.drawing.size, 2.5))).any(axis=1)
        distances = np.where(at_border | (kinds == INSIDE), distances.clip(0), distances)
        noise = noise_of(shape, middles(outline)[1], _ROUGHNESS)
        costs = np.log1p((distances / noise) ** 2) / 2
        costs[kinds == CUT] = costs[kinds == CUT].clip(0, _MOST_IF_CUT)
        return float(costs[(kinds <= ON_EDGE) & (kinds != 0) | (shape in OTHER_SHAPES)].sum())

    def _draw_and_compare(self, hypothesis: Hypothesis, others: Sequence[Hypothesis]) -> Array:
        bodies, misfits = [body for other in others for body in other.bodies], []
        for frame, outline in self.views(hypothesis.track):
            pixels, distances = outline[:, POINT], np.full(len(outline), 1e3)
            for body in hypothesis.bodies:
                polygon = self.drawing.of(body, body.pose(frame) or body.rest)
                covers = self.drawing.in_front(polygon, bodies, frame)
                shown = np.max([polygon.misses(outline), *(-c.outside(pixels) for c in covers)], 0)
                distances = np.minimum(distances, shown)
            misfits.append(self._misfit(hypothesis.bodies[0].shape, outline, distances))
        return np.array(misfits)

    def misfits(self, fit: Fit, track: Track) -> Array:
        """For each view: its outline against the border of what shows of its bodies."""
        return self._misfits(fit[track], tuple(fit[other] for other in neighbors(fit, track)))

    @staticmethod
    def _unexplained(track: Track) -> float:
        if track.is_pointed_at:
            return np.inf
        return _UNEXPLAINED + track.sureness**2 * (_SURE + _WELL_DETECTED * track.detected.mean())

    def _oddness(self, hypothesis: Hypothesis) -> float:
        track, body = hypothesis.track, hypothesis.bodies[0]
        votes = np.array([1 - track.structure_vote, track.structure_vote]) + 0.03
        cost = hypothesis.cost + _MOTIONS[hypothesis.motion]
        cost += -np.log(votes[int(bool(hypothesis.structures))])
        cost += _POOR * np.mean([each.poor for each in hypothesis.structures] or 0)
        if len(hypothesis.bodies) > 1:
            return (
                cost
                + _PIECE * (len(hypothesis.bodies) - 1)
                + _UNDETECTED * hypothesis.undetected_boxes
            )
        spreads = np.array([self._priors.object_spread, _STRUCTURE_SPREAD])
        misses = np.log(np.cbrt(body.rest.volume) / (USUAL_WIDTH, _USUAL_STRUCTURE)) / spreads
        cost -= np.log(votes @ ((1 + misses**2 / 6) ** -3.5 / spreads))
        cost += np.mean([surcharge(body.shape, outline) for _, outline in self.views(track)])
        cost += (max(np.log(self.farther(body)), 0) / _DEPTH_SPREAD) ** 2 / 2
        elongation = np.log(body.rest.size.max() / np.median(body.rest.size) / _STOUT)
        cost += _ELONGATED * max(elongation, 0) * (1 - track.structure_vote)
        volumes = [pose.volume for pose in body.poses if pose]
        cost += _RESIZED * (max(volumes, default=0) > 1.1 * min(volumes, default=0))
        aloft = np.mean([support == "air" for support in body.supports])
        return cost + _ALOFT * aloft * bool(hypothesis.trajectory)

    def _disagreement(self, hypothesis: Hypothesis) -> float:
        """The head's negative log-likelihood of the shape; and of a single box, and its support."""
        described, (body, *more) = hypothesis.track.descriptions, hypothesis.bodies
        is_prism = any(each.shape == SLOPE for each in hypothesis.bodies)
        cost = head_factor.shape_cost(described, "other" if is_prism else body.shape)
        for description in () if more else described:
            box, row = body.pose(description.frame) or body.rest, description.frame - body.start
            support = body.supports[min(max(row, 0), len(body.supports) - 1)]
            misses = head_factor.box_cost(self.drawing.camera, description, body.shape, box)
            cost += (misses + head_factor.support_cost(description, support)) / len(described)
        return cost

    def of(self, fit: Fit, track: Track) -> float:
        if not fit[track].bodies:
            return self._unexplained(track)
        cost = self.misfits(fit, track).mean() + self._oddness(fit[track]) + self._head(fit[track])
        return float(cost + AFLOAT * _has_lost_its_support(fit, track))

    def around(self, fit: Fit, tracks: Collection[Track]) -> float:
        """All that changes with some tracks' hypotheses."""
        near = dict.fromkeys(each for track in tracks for each in (track, *neighbors(fit, track)))
        return sum(self.of(fit, track) for track in near)


def _has_lost_its_support(fit: Fit, track: Track) -> bool:
    """Whether it rests on a box that a repair has since replaced."""
    if fit[track].trajectory or not isinstance(base := fit[track].bodies[0].supports[0], Box):
        return False
    bodies = (body for other in neighbors(fit, track) for body in fit[other].bodies)
    top = base.corners[:, 1].max()
    return top > 1e-3 and not any(box is base for body in bodies for box, _ in body.rests)


def neighbors(fit: Fit, track: Track) -> list[Track]:
    """The tracks that ever come near it in the picture."""
    low, high = track.reach
    return [
        other
        for other in fit
        if other is not track and (other.reach[0] < high).all() and (low < other.reach[1]).all()
    ]
