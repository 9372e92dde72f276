"""The one cost by which hypotheses are compared: a negative log-posterior.

It adds the misfit of a hypothesis's drawing to its track's outlines and crop, the head's negative
log-likelihood, and the priors on its template, size, distance and motion.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial

import cv2
import numpy as np

from derender.fit.body import Body, first_frames
from derender.fit.edges import Edges, filled
from derender.fit.outline import OTHER_SHAPES, noise_of, surcharge
from derender.geometry import Box
from derender.geometry.rotation import Array
from derender.reconstruct.drawing import Drawing
from derender.reconstruct.hypothesis import Hypothesis
from derender.reconstruct.shapes import head_factor
from derender.reconstruct.shapes.resting import AFLOAT
from derender.reconstruct.shapes.templates import TEMPLATES, count_cost, template_cost
from derender.track.keyframes import spread
from derender.track.outlines import BESIDE, CUT, INSIDE, KIND, NORMAL, ON_EDGE, POINT, middles
from derender.track.types import Track
from derender.worlds.priors import USUAL_WIDTH, Priors

Fit = Mapping[Track, Hypothesis]

_VIEWS = 12  # Outlines of a track that are compared.
_ROUGHNESS = 0.01  # The share of its extent by which an outline may miss its body.
_MOST_IF_CUT = 1.0  # For a point at another thing's edge, which may not be drawn.
_MOTIONS = {"still": 0.0, "lift": 1.0, "hinge": 1.5, "slide": 2.0, "upright": 2.5, "tumble": 5.0}
_MISCOVERED = 100.0  # For a drawing that shares no pixel with its mask: so 1 for each 0.01 of IoU.
_BLUR = 0.5  # Pixels, by which the rim of a mask errs.
_CREASELESS = 6.0  # For boxes of whose inner edges the image shows none, as against all.
_DEPTH_SPREAD = 0.3  # Of the log of its distance, beyond that of the others.
_ALOFT = 3.0  # For being in the air throughout, in free fall. Otherwise `AFLOAT` is added.
_GRAZING = 15.0  # For seeming to roll along an edge throughout, and yet being in the air.
_SLIDING_PIECES = 10.0  # For several boxes that slide as one, as a hill or a doorway seldom does.
_RESIZED = 6.0  # For growing or shrinking.
#: A small thing's longest side over its next, and the cost of each e-fold beyond that.
_STOUT, _ELONGATED = 2.5, 4.0
_USUAL_STRUCTURE, _STRUCTURE_SPREAD = 0.5, 1.0  # Its width, and the spread of the log of that.
#: For leaving a track at even odds unexplained; and its log's rise with each unit of odds.
_UNEXPLAINED, _PER_ODDS = 20.0, 0.6


def views_of(track: Track, count: int = _VIEWS) -> list[tuple[int, Array]]:
    """Some frames and their outlines: where it stays longest, and wherever else it changes."""
    rows, frames = np.unique(track.rows[track.seen]), first_frames(track)
    rows = rows[spread(len(rows), count - 1)] if len(rows) > 1 else rows[:0]
    views = [(track.crop_frame, track.outline)] * (1 if track.moves else 1 + len(rows) // 2)
    return views + [(int(frames[row]), track.outlines[row]) for row in rows]


def outline_misses(
    drawing: Drawing, bodies: Sequence[Body], others: Sequence[Body], frame: int, outline: Array
) -> Array:
    """How many pixels each point is outside what the `others` leave in sight of the bodies."""
    pixels, distances = outline[:, POINT], np.full(len(outline), 1e3)
    for body in bodies:
        polygon = drawing.of(body, body.pose(frame) or body.rest)
        covers = drawing.in_front(polygon, others, frame)
        shown = np.max([polygon.misses(outline), *(-each.outside(pixels) for each in covers)], 0)
        distances = np.minimum(distances, shown)
    return distances


class Cost:
    """For the tracks of one scene."""

    def __init__(
        self, drawing: Drawing, priors: Priors, boxes: Sequence[Box] = (), views: int = _VIEWS
    ) -> None:
        """`boxes` show about how far away things are. With one view, a track's crop is all."""
        self.drawing, self._priors, self._more_views = drawing, priors, views - 1
        self._usual_depth = float(np.median([self._depth(box) for box in boxes] or np.inf))
        self.views, self._misfits = (
            cache(partial(views_of, count=views)),
            cache(self._draw_and_compare),
        )
        self._own, self.hollowness = cache(self._own_cost), cache(self._hollowness)
        self.disagreement = cache(self._disagreement)
        self._edges = cache(lambda track: Edges(track.crop))

    def _depth(self, box: Box) -> float:
        return max(float(self.drawing.camera.to_camera(box.center)[2]), 1e-3)

    def farther(self, box: Box) -> float:
        """Than things usually are, as a ratio."""
        return self._depth(box) / self._usual_depth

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
            distances = outline_misses(self.drawing, hypothesis.bodies, bodies, frame, outline)
            misfits.append(self._misfit(hypothesis.bodies[0].shape, outline, distances))
        return np.array(misfits)

    def misfits(self, fit: Fit, track: Track) -> Array:
        """For each view: its outline against the border of what shows of its bodies."""
        return self._misfits(fit[track], tuple(fit[other] for other in neighbors(fit, track)))

    @staticmethod
    def _unexplained(track: Track) -> float:
        return (
            np.inf if track.is_pointed_at else _UNEXPLAINED * float(np.exp(_PER_ODDS * track.odds))
        )

    def _overlap(self, track: Track, hulls: Iterable[Array]) -> float:
        crop = track.crop
        drawn = filled((pixels - crop.corner for pixels in hulls), crop.mask.shape)
        return self._edges(track).overlap_of(drawn)

    def overlap(self, hypothesis: Hypothesis) -> float:
        """The IoU of its drawing with its track's mask, where nothing is in front."""
        frame = hypothesis.track.crop_frame
        drawn = (self.drawing.of(body, body.pose(frame) or body.rest) for body in hypothesis.bodies)
        return self._overlap(hypothesis.track, (polygon.corners for polygon in drawn))

    def _uncovered(self, track: Track, overlap: float) -> float:
        """The cost of an IoU with a track's mask, beyond what the blur of its rim explains."""
        solid = self._edges(track).solid.view(np.uint8)
        rim = sum(map(len, cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]))
        return _MISCOVERED * max(1 - overlap - _BLUR * rim / max(cv2.countNonZero(solid), 1), 0)

    def _hollowness(self, track: Track) -> float:
        """About the least that a convex shape pays for a track's mask: what its hull would pay."""
        return self._uncovered(track, self._overlap(track, [track.outline[:, POINT]]))

    def _crop_misfit(self, hypothesis: Hypothesis) -> float:
        """What an outline, being convex, cannot show: the mask's hollows, and the inner edges.

        A moving thing's crop is one blurred moment, so it counts only where it is the only view.
        """
        track, bodies = hypothesis.track, hypothesis.bodies
        if bodies[0].shape in OTHER_SHAPES or (track.moves and self._more_views):
            return 0.0
        cost, edges = self._uncovered(track, self.overlap(hypothesis)), self._edges(track)
        if all(body.shape == "cube" for body in bodies):
            boxes = [body.pose(track.crop_frame) or body.rest for body in bodies]
            cost += _CREASELESS * (0.5 - edges.creases(self.drawing.camera, boxes))
        return cost

    def _oddness(self, hypothesis: Hypothesis) -> float:
        """The negative log-prior of its templates, its size, its distance and its motion."""
        track, bodies, priors = hypothesis.track, hypothesis.bodies, self._priors
        body, whole = bodies[0], _bounds([each.rest for each in bodies])
        cost = hypothesis.cost + _MOTIONS[hypothesis.motion]
        cost += np.mean([template_cost(TEMPLATES[name], track) for name in hypothesis.templates])
        cost += np.mean([each.cost for each in hypothesis.structures] or 0)
        cost += priors.separate * (len(hypothesis.structures) > 1)
        cost += count_cost(len(bodies), track)
        cost += _SLIDING_PIECES * (len(bodies) > 1 and hypothesis.motion == "slide")
        votes = np.array([1 - track.structure_vote, track.structure_vote]) + 0.03
        spreads = np.array([priors.object_spread, _STRUCTURE_SPREAD])
        misses = np.log(np.cbrt(whole.volume) / (USUAL_WIDTH, _USUAL_STRUCTURE)) / spreads
        cost -= np.log(votes @ ((1 + misses**2 / 6) ** -3.5 / spreads))
        if body.shape in OTHER_SHAPES:
            cost += np.mean([surcharge(body.shape, outline) for _, outline in self.views(track)])
        cost += (np.log(max(self.farther(whole), 1)) / _DEPTH_SPREAD) ** 2 / 2
        elongation = np.log(whole.size.max() / np.median(whole.size) / _STOUT)
        cost += _ELONGATED * max(elongation, 0) * (1 - track.structure_vote)
        volumes = [pose.volume for pose in body.poses if pose]
        cost += _RESIZED * (max(volumes, default=0) > 1.1 * min(volumes, default=0))
        if path := hypothesis.trajectory:
            cost += np.mean(path.flying * (_ALOFT + AFLOAT * (1 - path.falling)))
        return cost

    def _disagreement(self, hypothesis: Hypothesis) -> float:
        """The head's negative log-likelihood of its shape, its box and its support."""
        described, bodies = hypothesis.track.descriptions, hypothesis.bodies
        body, shapes = bodies[0], TEMPLATES[hypothesis.templates[0]].described_as
        shapes = ("cube", "other") if len(hypothesis.templates) > 1 else shapes or (body.shape,)
        cost = min(head_factor.shape_cost(described, shape) for shape in shapes)
        for description in described:
            box = _bounds([each.pose(description.frame) or each.rest for each in bodies])
            misses = head_factor.box_cost(self.drawing.camera, description, body.shape, box)
            misses += head_factor.support_cost(description, body.support_at(description.frame))
            misses += head_factor.upright_cost(description) * (hypothesis.motion == "upright")
            cost += misses / len(described)
        return cost

    def _coincidence(self, hypothesis: Hypothesis) -> float:
        """The cost of flying along a structure's upper edge in the picture without touching it."""
        views, body = self.views(hypothesis.track), hypothesis.bodies[0]
        beside = [o[o[:, KIND] == BESIDE, NORMAL] for n, o in views if body.support_at(n) == "air"]
        grazing = sum(len(normals) > 0 and normals[:, 1].min() > 0 for normals in beside)
        return _GRAZING * grazing / len(views) if hypothesis.trajectory else 0.0

    def _own_cost(self, hypothesis: Hypothesis) -> float:
        """The terms that do not depend on its neighbours."""
        terms = self._crop_misfit, self.disagreement, self._oddness
        return sum(term(hypothesis) for term in terms) + self._coincidence(hypothesis)

    def of(self, fit: Fit, track: Track) -> float:
        if not fit[track].bodies:
            return self._unexplained(track)
        cost = self.misfits(fit, track).mean() + self._own(fit[track])
        return float(cost + AFLOAT * _has_lost_its_support(fit, track))

    def around(self, fit: Fit, tracks: Collection[Track]) -> float:
        """All that changes with some tracks' hypotheses."""
        near = dict.fromkeys(each for track in tracks for each in (track, *neighbors(fit, track)))
        return sum(self.of(fit, track) for track in near)


def _bounds(boxes: Sequence[Box]) -> Box:
    """The box around some boxes, along the axes of the first."""
    if len(boxes) == 1:
        return boxes[0]
    axes = boxes[0].world_from_box
    local = np.concatenate([box.corners for box in boxes]) @ axes
    return Box(axes @ (local.min(axis=0) + local.max(axis=0)) / 2, np.ptp(local, axis=0), axes)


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
