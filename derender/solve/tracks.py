"""From detections in keyframes to one agent and the things that stand still."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from derender.geometry.rotation import Array
from derender.geometry.visibility import extent_iou
from derender.solve.color import color_distance, differs, grow
from derender.solve.scan import Keyframe
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER

ABSENT, HIDDEN, PRESENT = -1, 0, 1
_SAME_COLOR = 0.1
_FLOOR_COLOR = 0.035
_LEAST_DETECTED = 0.35  # The share of keyframes that look the same in which it must be detected.
_LEAST_SCORE = 0.85  # Its mean. Things score about 1, and marks on a floor or a wall 0.5 to 0.8.


@dataclass(eq=False)
class Track:
    """Something in one place. `kind` is AGENT (an agent or a goal), OBSTACLE or OCCLUDER."""

    kind: int
    rows: dict[Keyframe, list[int]] = field(default_factory=dict)  # Its detections, in order.
    presence: Array = field(default_factory=lambda: np.zeros(0))  # One value a keyframe.
    like_floor: bool = False

    def mask(self, key: Keyframe) -> Array:
        return np.any([key.mask(row) for row in self.rows[key]], axis=0)

    @cached_property
    def color(self) -> Array:
        return np.median([key.colors[rows[0]] for key, rows in self.rows.items()], axis=0)

    @cached_property
    def probabilities(self) -> Array:
        each = [key.detections.probabilities[rows].mean(axis=0) for key, rows in self.rows.items()]
        return np.mean(each, axis=0)

    @cached_property
    def clearest(self) -> list[Keyframe]:
        """Up to five keyframes that show about as much of it as any does, with no occluder."""
        keys = list(self.rows)
        if self.kind == OCCLUDER:
            return keys[: max(min(len(keys) // 2, 5), 1)]  # Later it may be starting to fall.
        if self.kind == OBSTACLE:
            keys = [key for key in keys if OCCLUDER not in key.detections.labels] or keys
        keys = [keys[i] for i in _spread(len(keys), 24)]
        areas = np.array([self.mask(key).sum() for key in keys])
        keys = [keys[i] for i in np.flatnonzero(areas >= 0.85 * np.quantile(areas, 0.75))]
        return [keys[i] for i in _spread(len(keys), 5)]

    @cached_property
    def footprint(self) -> Array:
        """Where it is in the thumbnails."""
        votes = np.mean([self.mask(key) for key in self.clearest], axis=0)
        return votes >= max(votes.max() / 2, 1e-3)

    @property
    def is_ground(self) -> bool:
        """A pit's slab, or the floor taken for one."""
        return bool(self.like_floor and self.footprint.mean() > 0.1)


@dataclass(eq=False)
class Cast:
    agent: Track | None
    things: list[Track]


def _spread(count: int, most: int) -> Array:
    return np.unique(np.linspace(0, count - 1, most).round().astype(int))


def _link(keyframes: list[Keyframe]) -> list[Track]:
    """Each detection joins the first track of its kind that has its place and colour."""
    tracks: list[Track] = []
    firsts = np.zeros((0, 8))  # Window, colour and kind.
    for key in keyframes:
        for row, label in enumerate(key.detections.labels):
            kind, window = max(label, AGENT), key.detections.windows[row]
            if key.moving[row] and kind != AGENT:
                continue
            alike = (color_distance(key.colors[row], firsts[:, 4:7]) < _SAME_COLOR) | (kind > AGENT)
            overlap = extent_iou(window[None], firsts[:, :4])[0] * alike * (firsts[:, 7] == kind)
            if overlap.max(initial=0) > 0.5:
                tracks[overlap.argmax()].rows.setdefault(key, []).append(row)
            else:
                tracks.append(Track(kind, {key: [row]}))
                firsts = np.vstack([firsts, [*window, *key.colors[row], kind]])
    for track in tracks:
        # The shadow of a falling wall may be detected in the place where the wall lands.
        offsets = {k: np.abs(k.colors[r[0]] - track.color).max() for k, r in track.rows.items()}
        limit = max(30, 2 * np.median(list(offsets.values()))) if track.kind > AGENT else 255
        track.rows = {key: rows for key, rows in track.rows.items() if offsets[key] <= limit}
    return tracks


def _find_agent(keyframes: list[Keyframe], tracks: list[Track]) -> Track | None:
    """The colour that most looks like an agent and least stays put; a detection a keyframe."""
    candidates = [
        (key, rows[0], track)
        for track in tracks
        if track.kind == AGENT
        for key, rows in track.rows.items()
    ]
    if not candidates:
        return None
    looks = {track: track.probabilities[AGENT - 1] for track in tracks}
    colors = np.array([key.colors[row] for key, row, _ in candidates])
    merits = np.array([looks[t] + 0.2 - 0.6 * len(t.rows) / len(keyframes) for *_, t in candidates])
    merits += 0.2 * (len(keyframes) < 3)  # Staying put says little in a picture or two.
    seeds = colors[_spread(len(colors), 200)]
    alike = color_distance(seeds[:, None], colors) < _SAME_COLOR
    chosen = alike[(alike @ merits.clip(0)).argmax()]
    own = {track for (*_, track), flag in zip(candidates, chosen, strict=True) if flag}
    if len(own) < 4 and max(looks[track] for track in own) < 0.3:
        return None
    agent = Track(AGENT)
    for number in np.argsort(-merits):
        key, row, _ = candidates[number]
        if chosen[number] and merits[number] > -0.1:
            agent.rows.setdefault(key, [row])
    agent.rows = {key: agent.rows[key] for key in keyframes if key in agent.rows}
    return agent if agent.rows else None


def _is_agent(track: Track, agent: Track) -> bool:
    taken = np.mean([agent.rows.get(key, [-1])[0] in rows for key, rows in track.rows.items()])
    passing = len(track.rows) <= 2 < len(agent.rows)
    alike = color_distance(track.color, agent.color) < 2 * _SAME_COLOR
    return bool(taken > 0.5 or (passing and (alike or track.probabilities[AGENT - 1] > 0.5)))


def _covers(keyframes: list[Keyframe], agent: Track | None) -> list[tuple[Array, Array]]:
    """For each keyframe, the pixels of the agent and of any occluder."""
    covers = []
    for key in keyframes:
        nothing = np.zeros(key.thumbnail.shape[:2], bool)
        boards = [key.mask(row) for row, k in enumerate(key.detections.labels) if k == OCCLUDER]
        walker = agent.mask(key) if agent and key in agent.rows else nothing
        covers.append((grow(walker, 1), grow(np.any([nothing, *boards], axis=0), 2)))
    return covers


def _presence(
    track: Track, others: list[Track], keyframes: list[Keyframe], covers: list[tuple[Array, Array]]
) -> Array:
    """Where it was not detected, compare what can be seen of its place with how it looks."""
    reference = track.clearest[0]
    newcomers = [t for t in others if t.kind == OBSTACLE != track.kind and reference not in t.rows]
    states = np.full(len(keyframes), PRESENT)
    for number, (key, (walker, boards)) in enumerate(zip(keyframes, covers, strict=True)):
        if key in track.rows:
            continue
        seen = track.footprint & ~walker & (~boards | (track.kind == OCCLUDER))
        for other in newcomers:
            seen &= ~grow(other.mask(key), 1) if key in other.rows else True
        if seen.sum() < max(0.3 * track.footprint.sum(), 2):
            states[number] = HIDDEN
        elif differs(key.thumbnail, reference.thumbnail, 12)[seen].mean() > 0.5:
            states[number] = ABSENT
    return states


def _join_touching(tracks: list[Track]) -> list[Track]:
    """A door's three pieces, or a ramp's two, are fitted together."""
    if not tracks:
        return []
    near = np.array([grow(track.footprint, 1).ravel() for track in tracks], np.float32)
    floors = np.array([track.like_floor for track in tracks])
    count, groups = connected_components((near @ near.T > 0) & (floors[:, None] == floors))
    joined = []
    for group in range(count):
        members = [track for track, own in zip(tracks, groups, strict=True) if own == group]
        keys = sorted({key for track in members for key in track.rows}, key=lambda key: key.index)
        rows = {key: [row for track in members for row in track.rows.get(key, [])] for key in keys}
        joined.append(Track(OBSTACLE, rows, like_floor=members[0].like_floor))
    return joined


def _is_steady(track: Track) -> bool:
    still = any(not key.moving[rows[0]] for key, rows in track.rows.items())
    detected = len(track.rows) / np.count_nonzero(track.presence == PRESENT)
    least = 0.8 if track.like_floor and track.kind == OBSTACLE else _LEAST_DETECTED
    return bool(still and detected >= least and track.probabilities.sum() > _LEAST_SCORE)


def _without_twins(goals: list[Track]) -> list[Track]:
    """A goal that is half hidden for a while makes a second, smaller track in the same place."""
    kept: list[Track] = []
    for goal in sorted(goals, key=lambda track: -track.footprint.sum() * len(track.rows) ** 0.2):
        if not any(grow(other.footprint, 1)[goal.footprint].mean() > 0.6 for other in kept):
            kept.append(goal)
    return kept


def find_cast(keyframes: list[Keyframe]) -> Cast:
    tracks = _link(keyframes)
    agent = _find_agent(keyframes, tracks)
    tracks = [t for t in tracks if not (agent and t.kind == AGENT and _is_agent(t, agent))]
    tracks = [track for track in tracks if track.footprint.any()]
    covers, first = _covers(keyframes, agent), keyframes[0].thumbnail
    floor = np.median(first[len(first) // 2 :].reshape(-1, 3), axis=0)
    for track in tracks:
        track.presence = _presence(track, tracks, keyframes, covers)
        track.like_floor = bool(color_distance(track.color, floor) < _FLOOR_COLOR)
    goals, obstacles, occluders = (
        [track for track in tracks if track.kind == kind and _is_steady(track)]
        for kind in (AGENT, OBSTACLE, OCCLUDER)
    )
    obstacles = _join_touching(obstacles)
    for track in obstacles:
        track.presence = _presence(track, [], keyframes, covers)
    # A fallen occluder is the same one.
    occluders = [t for t in occluders if next(iter(t.rows)) in occluders[0].rows]
    return Cast(agent, [*_without_twins(goals), *obstacles, *_without_twins(occluders)])
