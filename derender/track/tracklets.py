"""What the tracker keeps of each thing while it follows it."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from derender.geometry.rotation import Array
from derender.state.labels import AGENT
from derender.track.appearance import Appearance
from derender.track.color import area_around, grow, usual_color
from derender.track.detecting import Detection
from derender.track.eyes import Eyes
from derender.track.patch import Grid, Patch, gap_between
from derender.track.types import Keyframe

_COASTING_FRAMES = 3  # A thing that has not been measured for longer has stood still.
SURE_SCORE = 0.9  # That of a detection which can overrule following.
_RECENT = 3  # The sightings from which a thing's present size and look are taken.


@dataclass(frozen=True, eq=False)
class Observation:
    """What shows of a thing in one frame."""

    outline: Array
    contours: Sequence[Array]
    eyes: Eyes
    signature: Array | None = None  # Of a flat thing, from which its turn is measured.

    @cached_property
    def box(self) -> Array:
        return np.append(self.outline[:, :2].min(axis=0), self.outline[:, :2].max(axis=0))

    def nears(self, other: Observation, margin: float) -> bool:
        return gap_between(self.box, other.box) < margin

    def patch(self) -> Patch:
        return Patch.within(self.contours)


@dataclass(frozen=True, eq=False)
class TrackState:
    """Where a thing was last measured."""

    patch: Patch  # What showed of it.
    shape: Patch  # The same, but whole while it overlaps something of its own colour.
    color: Array  # The mean one.
    index: int
    thumbnail: Array  # Of that frame.
    grid: Grid  # Of the thumbnail.
    velocity: Array  # Pixels a frame.
    lost: bool = False  # It was looked for here, and not found.

    @cached_property
    def footprint(self) -> Array:
        return self.patch.covers(self.grid)

    @cached_property
    def zone(self) -> tuple[tuple[slice, slice], Array, Array]:
        """A window of the thumbnail, with the pixels of the thing in it, and those of its rim."""
        own = self.footprint[area := area_around(self.footprint, 4)]
        return area, (whole := grow(own, 1)), whole & ~grow(own, -1)

    def drift(self, index: int) -> Array:
        """How far it is expected to have gone by another frame."""
        frames = index - self.index
        return self.velocity * frames * (abs(frames) <= _COASTING_FRAMES and not self.lost)


@dataclass(eq=False)
class Tracklet:
    state: TrackState
    palette: Array  # The probability of each colour.
    #: By frame. Each holds until the next, and None means out of sight.
    observations: dict[int, Observation | None] = field(default_factory=dict)
    #: By keyframe. A structure may be detected in several pieces.
    sightings: dict[Keyframe, list[Detection]] = field(default_factory=dict)
    confidence: float = 0.0  # A running mean of its scores, in which a miss counts as 0.
    #: Those that may be other readings of the same pixels, and so do not compete for them.
    nested: set[Tracklet] = field(default_factory=set)
    #: For each gap, the frame after it, and the margin by which its link beat the next best one.
    links: list[tuple[int, float]] = field(default_factory=list)

    def sight(self, key: Keyframe, pieces: list[Detection]) -> None:
        self.sightings[key] = pieces
        recent = [each[0] for each in itertools.islice(reversed(self.sightings.values()), 15)]
        votes = np.sum([each.votes for each in recent], axis=0)
        self.is_structure = bool(votes[AGENT:].sum() > votes[:AGENT].sum())
        self.given_id = pieces[0].given_id
        self.color = usual_color(np.array([each.color for each in recent]))
        self.appearance = Appearance.pooled([each.appearance for each in recent[:_RECENT]])
        self.span = max(each.patch.span for each in recent[:_RECENT])
        self.diameter = max(each.patch.diameter for each in recent[:_RECENT])
        self.area = max(each.patch.area for each in recent[:_RECENT])

    @property
    def votes(self) -> Array:
        """The mean probability of each label."""
        each = [
            np.mean([one.votes for one in pieces], axis=0) for pieces in self.sightings.values()
        ]
        return np.mean(each, axis=0)

    @property
    def is_established(self) -> bool:
        """Whether the segmenter has several times been sure of it."""
        return sum(pieces[0].score > SURE_SCORE for pieces in self.sightings.values()) >= _RECENT

    @property
    def is_confirmed(self) -> bool:
        """Whether it is that, or has lately been detected well."""
        return self.confidence > 0.5 or self.is_established

    @property
    def first_sighted(self) -> int:
        return next(iter(self.sightings)).index

    @property
    def last_sighted(self) -> int:
        return next(reversed(self.sightings)).index

    def strangeness(self, appearance: Appearance, area: float) -> float:
        """The unlikeness of a later view. For a scrap, it counts for more if that is larger."""
        growth = 0 if self.is_confirmed else max(np.log(area / self.area), 0)
        return self.appearance.unlikeness(appearance) * (1 + growth)

    def lose(self, since: int) -> None:
        """Mark it as out of sight from this frame on."""
        self.state = replace(self.state, lost=True)
        self.observations = {n: each for n, each in self.observations.items() if n < since}
        self.observations[since] = None

    def at(self, frame: int) -> Observation | None:
        return self.observations.get(max((n for n in self.observations if n <= frame), default=-1))

    def take_in(self, later: Tracklet, since: int = 0) -> None:
        """Continue it with another tracklet, which overrules it from that one's first frame on.

        That is never before the frame `since`.
        """
        since = max(since, min(frame for frame, seen in later.observations.items() if seen))
        self.lose(since)
        self.observations[since] = later.at(since)
        self.observations |= {n: seen for n, seen in later.observations.items() if n > since}
        self.links += later.links
        sightings = sorted((self.sightings | later.sightings).items(), key=lambda s: s[0].index)
        self.sightings, self.state, self.palette = dict(sightings), later.state, later.palette
        self.sight(*sightings[-1])
