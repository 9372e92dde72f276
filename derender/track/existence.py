"""Choosing the tracks that are things, so that each pixel is explained once.

Candidates are judged in order of strength. The classifier `existence` weighs a candidate's scores,
looks and motion over its whole track, and its relation to the things that were chosen before it.
Of a candidate that it rejects, the classifier `parts` says whether it is the rest of one of those.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.classifier import Features, shipped_classifier
from derender.models.description import KIND, KINDS, Description
from derender.state.labels import AGENT
from derender.track import outlines
from derender.track.color import SAME_COLOR, core_of, grow, lightness, unlikeness
from derender.track.edges import profiles
from derender.track.history import TOUCHING, History, with_part
from derender.track.keyframes import spread
from derender.track.patch import Grid, Patch, step_for
from derender.track.tracklets import Observation
from derender.track.types import UNSEEN, Keyframe

log = logging.getLogger(__name__)

DOUBTFUL_ODDS = -1.5  # The least log odds of a candidate that the fit may still add.
SURE_ODDS = 9.0  # Those of what is known to be a thing.
_PART_ODDS = 1.5  # The least, since a wrong part spoils a thing more than a missing one does.
_VIEWS = 8  # Keyframes in which a candidate is compared with the others.
_RESIZED = 0.3  # The log of the ratio of two areas that are hardly alike.
_TRAVELLING = 0.7  # The `travel` of what goes its own span.
_ASIDE = 0.45  # Of its width: how far a shadow or a reflection may be from straight below...
_SHADOW_WIDTHS = 0.15, 1.5  # ...and how wide it may be.

#: Signs of what is drawn over a 3D scene, each with the value that an ordinary thing may reach.
_BURNT_IN = {"unshaded": 2.8, "inked": 4.0, "glare": 0.85, "cornered": 0.3, "leaping": 1.5}


def logit(probability: float) -> float:
    return float(scipy.special.logit(np.clip(probability, 0.002, 0.998)))


def _paint_of(patch: Patch, outline: Array, image: Array) -> Features:
    """A cursor or a logo that is drawn over a 3D scene has no shading, and may be inked."""
    grid = Grid.around(patch.box, 2, image.shape[1::-1], step_for(patch.area))
    pixels = grid.take(image)[core_of(patch.covers(grid))[0]]
    shades = lightness(pixels)
    is_main = unlikeness(pixels, np.median(pixels, axis=0)) < SAME_COLOR
    shading = np.ptp(np.quantile(shades[is_main | ~is_main.any()], (0.2, 0.8)))
    points, normals = outline[:, outlines.POINT], outline[:, outlines.NORMAL]
    across = profiles(image, points, normals, np.arange(-3.0, 4.5), 1).mean(axis=2)
    ends = np.sort(across[:, [0, -1]], axis=1)
    ridges = np.maximum(ends[:, 0] - across.min(axis=1), across.max(axis=1) - ends[:, 1])
    return {
        "unshaded": -np.log(0.01 + shading),
        "inked": np.log(4 + np.quantile(ridges, 0.4)),
        "glare": np.quantile(pixels.min(axis=1), 0.4) / 255,
    }


def looks_of(seen: Observation, image: Array, description: Description) -> Features:
    """The features of one view: its shape, its edge and the head's opinion of it."""
    outline, kinds = seen.outline.astype(float), np.exp(description.log_probabilities(KIND))
    reach = 3 + 0.1 * outlines.middles(outline)[1]
    offsets = np.array([-reach, -1.5, 1.5, reach])
    across = profiles(image, outline[:, outlines.POINT], outline[:, outlines.NORMAL], offsets, 1)
    narrow, wide = (np.abs(across[:, a] - across[:, b]).max(axis=1) for a, b in ((1, 2), (0, 3)))
    inner, outer = (np.median(across[:, column], axis=0) for column in (0, 3))
    patch, sides = seen.patch(), cv2.minAreaRect(seen.outline[:, :2].copy())[1]
    place = np.abs(outlines.middles(outline)[0] / image.shape[1::-1] - 0.5)
    return _paint_of(patch, outline, image) | {
        "cornered": place.min(),
        "contrast": np.log1p(np.quantile(np.maximum(narrow, wide), 0.3)),
        "sharpness": float(np.median((narrow + 2) / (wide + 2)).clip(0, 1.2)),
        "unlike_around": min(
            float(unlikeness(inner * outer.sum() / max(inner.sum(), 1), outer)), 0.3
        ),
        "lighter": float(lightness(inner) - lightness(outer)),
        "solidity": min(patch.area / max(float(outlines.areas(outline)), 1), 1),
        "roundness": patch.area
        / (np.pi * cv2.minEnclosingCircle(seen.outline[:, :2].copy())[1] ** 2 + 1),
        "elongation": np.ptp(np.log1p(sides)),
        "size": np.log(patch.area / image[..., 0].size),
        "head_thing": logit(kinds[KINDS.index("thing")]),
        "head_part": logit(kinds[KINDS.index("part")]),
    }


@dataclass(frozen=True, eq=False)
class Candidate:
    history: History
    keyframes: Sequence[Keyframe]  # All of its scene's.
    looks: Features

    @cached_property
    def shown(self) -> list[Keyframe]:
        return [key for key in self.keyframes if self.history.at(key.index)]

    @cached_property
    def views(self) -> dict[int, Observation]:
        frames = (self.shown[number].index for number in spread(len(self.shown), _VIEWS))
        return {frame: seen for frame in frames if (seen := self.history.at(frame))}

    @cached_property
    def _scores(self) -> Array:
        """In each keyframe that shows it. It is 0 where nothing is detected."""
        found = (self.history.sightings.get(key, ()) for key in self.shown)
        return np.array([max((each.score for each in pieces), default=0) for pieces in found])

    @property
    def strength(self) -> float:
        """Of two that are detected equally well, the larger is the stronger."""
        return float(self._scores.sum() / (len(self.shown) + 1) + 0.02 * self.looks["size"])

    @cached_property
    def travel(self) -> float:
        """The log of 1 + how many spans it goes."""
        spans = outlines.middles(self.history.outlines)[1]
        distance = self.history.shifts_from(len(spans) // 2).max()
        return float(np.log1p(np.clip(distance / np.median(spans), 0, 8)))

    def _resemblance(self, other: Candidate) -> float:
        unlike = self.history.thing.appearance.unlikeness(other.history.thing.appearance)
        resized = self.looks["size"] - other.looks["size"]
        return float(np.exp(-((unlike / SAME_COLOR) ** 2) - (resized / _RESIZED) ** 2))

    def _swept(self, chosen: Sequence[Candidate]) -> float:
        """The share of it that lies where chosen things have been, as a trail does."""
        frame, seen = max(
            self.views.items(), key=lambda view: np.ptp(view[1].box.reshape(2, 2), 0).max()
        )
        own = seen.patch()
        swept, cell = np.zeros(own.solid.shape, np.uint8), own.grid.cell
        for history in (each.history for each in chosen if each.travel > _TRAVELLING):
            rows = np.unique(history.rows[: frame + 1])
            places, spans = outlines.middles(history.outlines)
            path = ((places[rows[rows != UNSEEN]] - own.grid.window[:2]) / cell).astype(np.int32)
            cv2.polylines(swept, [path], False, (1,), int(np.median(spans) / 2 / cell[0]) + 1)
        return float(swept[own.solid].mean())

    def own_features(self) -> Features:
        history, votes = self.history, self.history.thing.votes
        found = [pieces[0] for pieces in history.sightings.values()]
        places, spans = outlines.middles(history.outlines)
        rows = history.rows[history.rows != UNSEEN]
        areas = np.log(outlines.areas(history.outlines)[rows] + 1)
        steps = np.diff(places, axis=0)
        jerks = np.linalg.norm(np.diff(steps, axis=0), axis=1).sum()
        lengths = np.pad(np.linalg.norm(np.diff(places[rows], axis=0), axis=1), 1)
        calm = np.maximum(lengths[:-2], lengths[2:])
        corners = history.outlines[..., outlines.POINT]
        at_border = (corners < 3) | (corners > np.subtract(self.keyframes[0].detections.size, 3))
        return self.looks | {
            "score": logit(history.score),
            "best_score": logit(self._scores.max()),
            "detected": float(np.mean(self._scores > 0)),
            "sightings": np.log(min(len(found), 8)),
            "shown": len(self.shown) / len(self.keyframes),
            "structure": float(votes[AGENT:].sum() / votes.sum()),
            "changed": float(np.mean([each.changed - each.shaded for each in found])),
            "shaded": float(np.mean([each.shaded for each in found])),
            "travel": self.travel,
            "jerkiness": min(jerks / (lengths.sum() + np.median(spans)), 2),
            "leaping": np.log1p((lengths[1:-1] - 3 * calm).clip(0).sum() / np.median(spans)),
            "resizing": min(float(np.ptp(np.quantile(areas, (0.2, 0.8)))), 2),
            "at_border": float(at_border.any(axis=(1, 2)).mean()),
        }

    def relations(self, chosen: Sequence[Candidate]) -> tuple[Features, Candidate | None]:
        """The features of its relation to chosen things, and the one that it touches most."""
        covered, below = [], []
        offsets: dict[Candidate, list[Array]] = {each: [] for each in chosen}
        touches = dict.fromkeys(chosen, 0.0)
        for frame, seen in self.views.items():
            own, is_below = seen.patch(), False
            taken = np.zeros_like(own.solid)
            middle, width = (seen.box[:2] + seen.box[2:]) / 2, seen.box[2] - seen.box[0]
            for other in chosen:
                if not (theirs := other.history.at(frame)):
                    continue
                offset, breadth = (
                    middle - (theirs.box[:2] + theirs.box[2:]) / 2,
                    np.ptp(theirs.box[::2]),
                )
                offsets[other].append(offset)
                is_as_wide = _SHADOW_WIDTHS[0] < width / max(breadth, 1) < _SHADOW_WIDTHS[1]
                is_below |= abs(offset[0]) < _ASIDE * breadth and offset[1] > 0 and is_as_wide
                if seen.nears(theirs, TOUCHING):
                    mask = theirs.patch().onto(own.grid) > 0.5
                    taken |= mask
                    near = grow(mask, max(round(TOUCHING / own.grid.cell[0]), 1))[own.solid]
                    touches[other] += near.any() + near.mean()
            covered.append(np.count_nonzero(own.solid & taken) / np.count_nonzero(own.solid))
            below.append(is_below)
        features = {
            "covered": float(np.mean(covered)),
            "below": float(np.mean(below)),
            "swept": self._swept(chosen),
            "twin": max(map(self._resemblance, chosen), default=0),
            # Lenses and codecs differ, so its edge is also judged against those of the others.
            "relative_sharpness": self.looks["sharpness"]
            - np.mean([each.looks["sharpness"] for each in chosen or [self]]),
        }
        host = max(touches, key=touches.__getitem__, default=None)
        if host is None or not touches[host]:
            return features | {"touching": 0, "slip": 1.5, "unlike_host": 0.3, "smaller": 0}, None
        slip = np.linalg.norm(offsets[host] - np.median(offsets[host], axis=0), axis=1).mean()
        span = np.median(outlines.middles(self.history.outlines)[1])
        return features | {
            "touching": min(touches[host] / len(self.views), 1),
            "slip": min(np.log1p(4 * slip / span), 1.5),
            "unlike_host": min(
                self.history.thing.appearance.unlikeness(host.history.thing.appearance), 0.3
            ),
            "smaller": float(np.clip(host.looks["size"] - self.looks["size"], -2, 3)),
        }, host


#: From a candidate, its features and its host: the log odds of being a thing, and a part.
Judge = Callable[[Candidate, Features, "Candidate | None"], tuple[float, float]]


def trained_judge(_: Candidate, features: Features, __: Candidate | None) -> tuple[float, float]:
    thing, part = (shipped_classifier(name).log_odds(features) for name in ("existence", "parts"))
    return thing, part


def trusting_judge(_: Candidate, features: Features, __: Candidate | None) -> tuple[float, float]:
    """For the user's own masks, each of which is a thing unless another track already has it."""
    is_thing = features["covered"] < 0.5 or features["detected"] > 0.5
    return SURE_ODDS if is_thing else -SURE_ODDS, -SURE_ODDS


def selected(
    candidates: Sequence[Candidate], is_flat: bool, judge: Judge
) -> Mapping[History, float]:
    """The log odds of each track that may be a thing, with its parts joined to it."""
    chosen: dict[Candidate, tuple[History, float]] = {}
    doubtful = {}
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        relations, host = candidate.relations(list(chosen))
        features = {**candidate.own_features(), **relations, "flat": float(is_flat)}
        features |= {name: max(features[name] - most, 0) for name, most in _BURNT_IN.items()}
        # A drawn thing keeps its size, whereas a counter's digits replace each other in one place.
        features["redrawn"] = is_flat * features["resizing"] * np.exp(-features["travel"])
        if is_flat:  # All of a drawing is unshaded, and nothing in it casts a shadow.
            features |= dict.fromkeys(("below", "unshaded", "inked", "glare", "leaping"), 0)
        odds, part_odds = judge(candidate, features, host)
        place = next(iter(candidate.views.values())).box.round().astype(int).tolist()
        log.info("what starts in %s has log odds %.1f, and %.1f as a part", place, odds, part_odds)
        log.debug("its features are %s", {k: round(float(v), 2) for k, v in features.items()})
        if odds > 0:
            chosen[candidate] = candidate.history, odds
        elif host and part_odds > _PART_ODDS:
            chosen[host] = with_part(chosen[host][0], candidate.history), chosen[host][1]
        elif odds > DOUBTFUL_ODDS:
            doubtful[candidate.history] = odds
    return dict(chosen.values()) | doubtful
