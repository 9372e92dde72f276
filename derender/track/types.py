"""All that the fit needs of a scene's pixels. None of it depends on the camera."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from derender.geometry.rotation import Array
from derender.models.description import FACE, Description
from derender.models.detections import Detections
from derender.state.labels import AGENT, OCCLUDER
from derender.track.color import area_around
from derender.track.patch import Grid, Patch
from derender.video.shelf import Shelf, Shelved

UNSEEN = -1
_BESIDE = 4  # Pixels.


@dataclass(frozen=True, eq=False)
class Crop:
    """A clean picture of a thing or of the room: a window whose top-left pixel is `corner`."""

    corner: Array
    image: Shelved = Shelved()
    blocked: Shelved = Shelved()  # Where something else may be in front.
    mask: Shelved = Shelved()  # The thing, 0 to 1.
    #: For each pixel, the nearest of the segmenter's detections of it, from 0.
    pieces: Shelved = Shelved()

    def on(self, shelf: Shelf) -> Crop:
        arrays = self.image, self.blocked, self.mask, self.pieces
        return Crop(self.corner, *map(shelf.keep, arrays))

    @property
    def grid(self) -> Grid:
        height, width = self.mask.shape
        return Grid(np.append(self.corner, np.add(self.corner, (width, height))), (width, height))

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1


@dataclass(frozen=True, eq=False)
class Cutout:
    """A thing of a flat animation, of which the picture tells all that there is."""

    shape: str  # The solid that has its outline, or "other".
    rectangles: Array  # (frames, 5): the `Rectangle` around all of it, hidden parts too.


@dataclass(frozen=True, eq=False)
class Track:
    """One thing through one scene. Large things that touch, as a door's pieces do, are one."""

    votes: Array  # (11,): the segmenter's mean probability of each label.
    score: float  # Its probability of being a thing at all.
    face_vote: float  # That of an agent, where it looks most like one: a face may turn away.
    color: Array
    outlines: Array  # (n, points, 5)
    contours: Sequence[Sequence[Array]]  # For each outline: polygons around what shows of it.
    eyes: Array  # (n, 2): the same, of `Eyes`.
    rows: Array  # For each frame, its row of `outlines`, or `UNSEEN`.
    detected: Array  # For each frame, whether the segmenter finds it in the next keyframe.
    moves: bool  # It may have moved, rather than only been hidden in part.
    crop: Crop  # Where it stays longest.
    crop_frame: int  # One frame in which it is there.
    outline: Array  # That of the crop, in the whole picture's pixels.
    floorlike: bool  # It has the hue of the floor.
    is_pointed_at: bool = False  # By a hint...
    role: str = ""  # ...which may say what it is.
    cutout: Cutout | None = None
    odds: float = np.inf  # The log odds of its being a thing, and no other track's.
    #: Frames in which it comes into sight, and the margin of its identity there against the next.
    links: Sequence[tuple[int, float]] = ()
    #: The head's, of a few frames: first that of its crop. A flat wall has none.
    descriptions: Sequence[Description] = ()
    #: A token that its edited copies share, by which it is known again after hints.
    origin: object = field(default_factory=object)

    @cached_property
    def patch(self) -> Patch:
        """Its mask, on a grid that is cut down to it and so is not the crop's."""
        rows, columns = area = area_around(self.crop.mask > 0.01, 1)
        values, corner = self.crop.mask[area], self.crop.corner + (columns.start, rows.start)
        return Patch.of(np.append(corner, corner + values.shape[::-1]), values)

    @cached_property
    def structure_vote(self) -> float:
        """The segmenter's probability that it is an obstacle or a screen."""
        return float(self.votes[AGENT:].sum() / max(self.votes.sum(), 1e-6))

    @property
    def is_structure(self) -> bool:
        return self.structure_vote > 0.5

    @property
    def screen_vote(self) -> float:
        return float(self.votes[OCCLUDER - 1] / max(self.votes.sum(), 1e-6))

    @cached_property
    def reach(self) -> Array:
        """The low and the high corner of the part of the picture that it is ever in, or beside."""
        pixels = np.vstack([self.outline, *self.outlines])[:, :2]
        return np.array([pixels.min(axis=0) - _BESIDE, pixels.max(axis=0) + _BESIDE])

    @cached_property
    def seen(self) -> Array:
        return self.rows != UNSEEN

    @property
    def agent_vote(self) -> float:
        """The mean of the segmenter's vote and the head's probability of a face."""
        faces = scipy.special.expit([each.outputs[FACE] for each in self.descriptions])
        share = self.votes[AGENT - 1] / np.maximum(self.votes.sum(), 1e-6)
        return float((faces.mean() if len(faces) else share) + self.face_vote) / 2


@dataclass(frozen=True, eq=False)
class Lines:
    ends: Array  # (n, 2, 2): segments, the longest first.
    scatters: Array  # (n,): how far the edge strays from each, in pixels.
    feet: Array  # (m, 2, 2): where a back wall may meet the floor, the likeliest first.


@dataclass(frozen=True, eq=False)
class Keyframe:
    """A frame that the segmenter saw, and all that it found there."""

    index: int  # In its scene.
    thumbnail: Array
    detections: Detections

    @cached_property
    def grid(self) -> Grid:
        """Of the thumbnail."""
        return Grid.over(self.thumbnail, self.detections.size)


@dataclass(frozen=True, eq=False)
class Observations:
    """Of one scene: the frames from `start` on, one for each of `times`."""

    size: tuple[int, int]
    start: int
    times: Array
    tracks: tuple[Track, ...]
    background: Crop
    lines: Lines
    slabs: Array  # (n, points, 5): outlines of pieces of the floor that were detected as obstacles.
    is_crowded: bool  # More was detected than is followed.
    shifts: bool  # The whole picture moves, as when the camera does.
    keyframes: tuple[int, ...] = ()  # Their frames.
    doubtful: tuple[Track, ...] = ()  # Less sure than `tracks`. The loop may add them.
    rejected: int = 0  # The number of further tracklets, which are scraps or were linked to these.
    is_flat: bool = False  # Then each track has a cutout.

    @property
    def stop(self) -> int:
        return self.start + len(self.times)

    def on(self, shelf: Shelf) -> Observations:
        """With its crops on a shelf."""
        tracks: dict[str, Any] = {
            name: tuple(replace(track, crop=track.crop.on(shelf)) for track in getattr(self, name))
            for name in ("tracks", "doubtful")
        }
        return replace(self, background=self.background.on(shelf), **tracks)
