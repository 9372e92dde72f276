"""Following the agent from frame to frame by its colour."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from derender.geometry.rotation import Array
from derender.solve import edges
from derender.solve.color import color_distance, grow
from derender.solve.tracks import Cast
from derender.state.labels import AGENT

_LUMA = np.array([0.299, 0.587, 0.114])
_WIDEST_TOLERANCE = 0.2
_LEAST_TOLERANCE = 0.035  # An agent nearer than this to the room's colours cannot be followed.


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The agent in one frame."""

    outline: Array
    eye_share: float = 0.0  # Of its area.
    eye_column: float = 0.0


class Follower:
    def __init__(self, cast: Cast, size: tuple[int, int], snap: bool) -> None:
        assert cast.agent is not None
        self.track, self.size, self.snap = cast.agent, size, snap
        self.color = self.track.color
        self._keys = {key.index: key for key in self.track.rows}
        windows = np.array([self._window(index) for index in self._keys])
        self.span = float(np.median((windows[:, 2:] - windows[:, :2]).max(axis=1)))
        room = np.array([key.thumbnail[::2, ::2] for key in self.track.clearest])
        nearest = np.quantile(color_distance(room, self.color), 0.04)
        self.tolerance = float(min(0.55 * nearest, _WIDEST_TOLERANCE))
        # A goal of the agent's colour is never the agent, and the edge between them is unknown.
        self.twins = np.zeros(size[::-1], bool)
        for thing in cast.things:
            if (
                thing.kind == AGENT
                and color_distance(thing.color, self.color) < 1.4 * self.tolerance
            ):
                key = thing.clearest[0]
                self.twins |= grow(key.detections.soft_mask(thing.rows[key][0]) > 0.3, 2)
        self._place = (windows[0, :2] + windows[0, 2:]) / 2

    def _window(self, index: int) -> Array:
        key = self._keys[index]
        return key.detections.windows[self.track.rows[key][0]]

    def _blob(self, image: Array, area: tuple[slice, slice], step: int = 1) -> Array | None:
        """The largest patch of the agent's colour, if its size is plausible, and its scraps."""
        alike = color_distance(image[area][::step, ::step], self.color) < self.tolerance
        alike &= ~self.twins[area][::step, ::step]
        count, parts, stats, centers = cv2.connectedComponentsWithStats(alike.view(np.uint8))
        areas = stats[:, 4] * step**2 * (stats[:, 2:4].max(axis=1) * step < 2.5 * self.span)
        areas[0] = 0
        if count < 2 or areas.max() < max(0.02 * self.span**2, 5):
            return None
        near = np.linalg.norm(centers - centers[areas.argmax()], axis=1) * step < 0.7 * self.span
        return (near & (areas > 0.02 * areas.max()))[parts]

    def _near(self, place: Array) -> tuple[slice, slice]:
        reach = self.span + 4
        (left, top), (right, bottom) = np.clip([place - reach, place + reach], 0, self.size)
        return np.s_[int(top) : int(bottom) + 1, int(left) : int(right) + 1]

    def _search(self, image: Array) -> tuple[tuple[slice, slice], Array] | None:
        """Look where it last was, then everywhere; then again, centred on what was found."""
        area, step = self._near(self._place), 1
        blob = self._blob(image, area)
        if blob is None:
            area, step = np.s_[0:, 0:], max(int(self.span / 8), 1)
            if (blob := self._blob(image, area, step)) is None:
                return None
        left, top, width, height = cv2.boundingRect(blob.view(np.uint8))
        middle = np.array([left + width / 2, top + height / 2]) * step
        self._place = middle + (area[1].start, area[0].start)
        clear = min(left, top, blob.shape[1] - left - width, blob.shape[0] - top - height) > 3
        if step > 1 or not clear:
            blob = self._blob(image, area := self._near(self._place))
        return None if blob is None else (area, blob)

    def _halo(self, background: Array) -> Array:
        """The least channel of colours (..., 3), at its greatest as the agent's colour bleeds in.

        Codecs blur colour more than lightness, so a blue agent on an orange floor has a grey rim.
        """
        apart = self.color - background
        bleed = apart - (apart @ _LUMA)[..., None]
        return np.max(
            [(background + share * bleed).min(axis=-1) for share in (0, 0.2, 0.4)], axis=0
        )

    def _eyes(self, crop: Array, outline: Array) -> tuple[float, float]:
        """How much of it is the white of an eye, as a share of its area, and where that is."""
        drawn = np.zeros(crop.shape[:2], np.uint8)
        for level, margin in enumerate((0.4 * self.span, 0.2 * self.span, -1), 1):
            polygon = outline[:, :2] + margin * outline[:, 2:4] - 0.5
            cv2.fillConvexPoly(drawn, (polygon * 8).astype(np.int32), level, shift=3)
        whiteness = cv2.min(cv2.min(crop[..., 0], crop[..., 1]), crop[..., 2])
        body, least = drawn == 3, self.color.min() + 60
        behind = self._halo(crop[drawn == 1]).max(initial=0)
        white = (body & (whiteness > least)) | (
            (drawn == 2) & (whiteness > max(least, behind + 15))
        )
        columns = np.nonzero(white)[1]
        return len(columns) / max(body.sum(), 1), (columns.sum() / max(len(columns), 1)) + 0.5

    def _at_an_eye(self, crop: Array, outline: Array) -> Array:
        """The points with white or black just outside them that the background does not have."""
        offsets = np.array(
            [0.5, 1.5, 0.07 * self.span + 1, 0.3 * self.span + 2, 0.4 * self.span + 2]
        )
        colors = edges.profiles(crop, outline[:, :2], outline[:, 2:4], offsets)
        whiteness, light = colors.min(axis=2), colors.max(axis=2)
        white = whiteness[:, :3].max(axis=1) > self._halo(colors[:, 3:]).max(axis=1).clip(60) + 22
        darkest = np.minimum(light[:, 3:].min(axis=1), self.color.max())
        return white | ((light[:, :3].min(axis=1) < 0.45 * darkest) & (outline[:, 3] < 0.5))

    def _from_segmenter(self, index: int, image: Array) -> Glimpse | None:
        if (key := self._keys.get(index)) is None:
            return None
        mask = key.detections.soft_mask(self.track.rows[key][0]) > 0.5
        if not mask.any():
            return None
        outline = edges.hull_outline(mask)
        outline = edges.snap_outline(outline, image) if self.snap else outline
        edges.cut_by_mask(outline, self.twins)
        return Glimpse(outline)

    @property
    def by_color(self) -> bool:
        return self.snap and self.tolerance >= _LEAST_TOLERANCE

    def look(self, index: int, image: Array) -> Glimpse | None:
        """Frames come in order. Where colour fails, a keyframe's mask stands in."""
        if index in self._keys:
            self._place = self._window(index).reshape(2, 2).mean(axis=0)
        if not self.by_color or (found := self._search(image)) is None:
            return self._from_segmenter(index, image)
        area, blob = found
        rough = edges.hull_outline(blob)
        outline = edges.snap_outline(rough, image[area])
        # The hull also spans dents, where an eye or another entity is.
        inner = edges.profiles(blob.astype(np.float32), rough[:, :2], rough[:, 2:4], -np.ones(1))
        outline[inner[:, 0] < 0.3, 4] = edges.UNUSABLE
        outline[self._at_an_eye(image[area], rough), 4] = edges.AT_AN_EYE
        share, column = self._eyes(image[area], rough)
        outline[:, :2] += (area[1].start, area[0].start)
        edges.cut_by_mask(outline, self.twins)
        return Glimpse(outline.astype(np.float32), share, column + area[1].start)
