"""Whether a small thing is an agent or an object, as a trained classifier judges it.

It reads the face, and the changes of velocity that gravity, friction and contacts leave
unexplained. Velocities are measured in the picture, in the thing's own widths, because a fitted
depth is too noisy to differentiate. `derender.classifiers.roles_agent` trains the classifier.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from derender.geometry import Camera
from derender.geometry.rotation import Array
from derender.geometry.shapes import ROUND_SHAPES
from derender.models.classifier import shipped_classifier
from derender.reconstruct.roles import Course, likeness, vote_log_odds

_RATE = 20  # Samples a second.
_WINDOWS = {"quick": 4, "slow": 12}  # Samples on each side of a moment, for measuring velocity.
_SLOW = 0.5  # Widths a second. Below this speed, motion cannot be told from noise.
_NOISE = 0.15  # The change of velocity, as a share of the speed, that is not counted.
_CONTACT = 0.45, 1.0  # Gaps in widths: within the first two things touch, and past the second not.
_RELAY_GAP = 4.0  # Widths, across which one thing is still seen to launch another.
_FACELESS = -2.0  # The usual log odds of the vote for a face, for a thing that has none.
_DEPTH_WEIGHT = 0.5  # How much a gap along the line of sight counts.


@dataclass(frozen=True, eq=False)
class _Samples:
    """A course at `_RATE` samples a second. Each array has a row for each sample."""

    boxes: Array
    shown: Array
    path: Array  # In the picture, in widths. Its y is downwards.
    steps: Array  # Along the path, from the sample before.
    #: 0 to 1. What keeps its height goes down the picture without falling.
    may_fall: float

    @classmethod
    def of(cls, course: Course, camera: Camera, times: Array) -> _Samples:
        last = len(course.boxes) - 1
        rows = np.interp(np.arange(times[0], times[-1] + 1e-6, 1 / _RATE), times, range(len(times)))
        low, high = (rounded(rows).astype(int).clip(0, last) for rounded in (np.floor, np.ceil))
        boxes = course.boxes[low]
        centers = boxes[..., 3]
        centers += (rows % 1)[:, None] * (course.boxes[high, :, 3] - centers)
        pixels, depths = camera.project_with_depth(centers)
        path = pixels * np.median(depths) / (camera.fx * course.width)
        steps = np.diff(path, axis=0, prepend=path[:1])
        shown = np.minimum(course.shown[low], course.shown[high])
        return cls(boxes, shown, path, steps, np.tanh(np.ptp(centers[:, 1]) / course.width))


def _norm(vectors: Array) -> Array:
    return np.sqrt((vectors**2).sum(axis=-1)) + 1e-9


def _velocities(steps: Array, window: int) -> tuple[Array, Array]:
    """The mean rates before and after each sample, given the steps that lead to the samples."""
    places, now = steps.cumsum(axis=0) * _RATE, np.arange(len(steps))
    first, last = np.maximum(now - window, 0), np.minimum(now + window, len(steps) - 1)
    before, after = (places - places[first]).T, (places[last] - places).T
    return (before / (now - first).clip(1)).T, (after / (last - now).clip(1)).T


def _contacts(own: _Samples, boxes: Array, width: float, camera: Camera) -> tuple[Array, Array]:
    """The gaps to boxes (samples, n, 3, 4), and the way that each would push in the picture."""
    axes, centers = boxes[..., :3], own.boxes[:, None, :, 3]
    local = np.einsum("tni,tnij->tnj", centers - boxes[..., 3], axes) / (axes**2).sum(axis=2)
    offsets = np.einsum("tnij,tnj->tni", axes, local - local.clip(-0.5, 0.5))
    reach = _norm(offsets @ own.boxes[..., :3]) / _norm(offsets) / 2
    offsets = offsets @ camera.world_from_camera * (1, -1, _DEPTH_WEIGHT)
    return (_norm(offsets) - reach) / width, offsets[..., :2] / _norm(offsets[..., :2])[..., None]


def _motion_features(
    own: _Samples,
    gaps: Array,
    normals: Array,
    steps: Array,
    thing_count: int,
    has_begun: Array,
    window: int,
) -> dict[str, float]:
    """`steps` (samples, n, 2) are those of the other bodies. The first `thing_count` are things."""
    step = own.steps
    (before, after), (came, goes) = (_velocities(each, window) for each in (step, _norm(step)))
    span = 2 * window + 1
    shown = scipy.ndimage.minimum_filter1d(own.shown, span)
    shown[:2] = shown[-2:] = 0
    scale = np.maximum(came, goes) + _SLOW + _NOISE * np.sort(goes)[-window:][0]
    gain, change = (goes - came) / scale, (after - before) / scale[:, None]
    gain_by_axis = np.diff(_velocities(np.abs(step), window), axis=0)[0] / scale[:, None]
    turn = _norm(after / _norm(after)[:, None] - before / _norm(before)[:, None])
    turn *= np.minimum(_norm(before), _norm(after)) / scale
    descent = own.may_fall * np.clip(after[:, 1] / _norm(after) / _NOISE, 0, 1)

    # A body that is touched may push away from itself, and one that moves may also pull.
    touch, near = (np.interp(gaps / reach, _CONTACT, (1, 0)) for reach in (1, 1.6))
    pushes = scipy.ndimage.uniform_filter1d(touch[..., None] * normals, span, axis=0)
    touch = scipy.ndimage.maximum_filter1d(touch, span, axis=0)
    deflected = (touch * ((pushes @ change[..., None])[..., 0] >= 0)).max(axis=1, initial=0)
    others_before, others_after = _velocities(steps, window)
    moved, moves = (np.tanh(_norm(each) / _SLOW) for each in (others_before, others_after))
    # A body can give another at most twice its own velocity along the direction of the change.
    along = (np.stack([others_before, others_after]) @ change[..., None])[..., 0].max(axis=0)
    driven = touch * np.clip(2 * along / (scale * _norm(change) ** 2)[:, None], 0, 1)
    driven = driven.max(axis=1, initial=0)
    launched = (touch * (moves - moved))[:, :thing_count].max(axis=1, initial=0)
    approached = (near - np.minimum.accumulate(near)) * (1 - np.maximum(moved, moves))
    reached = approached[:, :thing_count].max(axis=1, initial=0)
    # In a launch across a gap, one thing carries on the motion that another gives up.
    onward = (others_before * after[:, None]).sum(axis=2) / _norm(others_before)
    relays = (moved - moves) * (onward / _norm(after)[:, None]).clip(0) ** 2 * (gaps < _RELAY_GAP)
    relayed = relays[:, :thing_count].max(axis=1, initial=0)
    slips = _norm(others_after - after[:, None]) / (_norm(after)[:, None] + _SLOW)
    escorted = (near * moves * (1 - slips).clip(0))[:, :thing_count].max(axis=1, initial=0)
    driven = np.maximum(driven, relayed)
    free, unpushed = 1 - np.maximum(deflected, driven), 1 - driven
    events = {
        "gain": gain * unpushed,
        "level gain": gain * unpushed * (1 - descent),
        "late gain": gain
        * unpushed
        * has_begun[(np.arange(len(step)) - window - _WINDOWS["quick"]).clip(0)],
        "sideways gain": gain_by_axis[:, 0] * free,
        # A rebound from a wall that is square to the picture keeps the speed along each axis.
        "veer": gain_by_axis.max(axis=1) * free * (1 - descent) * (1 - gain.clip(0)),
        "turn": turn * free,
        "stop": -gain * free,
        "arrival": -gain * reached,
        "launch": -gain * launched,
        "driven gain": gain * driven,
        "rebound": turn * deflected,
    }
    trends = {"falling": own.may_fall * change[:, 1], "speeding": gain, "curving": turn}
    weights = shown * free * np.minimum(came, goes) / scale / window
    return (
        {
            name: np.log1p(2 * shown @ (values - _NOISE).clip(0) / window)
            for name, values in events.items()
        }
        | {
            name: weights @ np.tanh(values / _NOISE) / (weights.sum() + 1)
            for name, values in trends.items()
        }
        | {
            "ends beside": reached[-1] * own.shown[-1],
            "escorted": escorted @ goes / (goes.sum() + _RATE),  # As a share of its way.
        }
    )


def _path_features(own: _Samples, times: Array) -> dict[str, float]:
    rows = np.flatnonzero(own.shown) if own.shown.any() else [0]
    path, speeds = own.path[rows], _norm(own.steps[rows]) * _RATE
    is_moving, lows = speeds > _SLOW, path[:, 1] - path[:, 1].mean()
    return {
        "travel": np.log1p(np.ptp(path, axis=0).max()),
        "seconds moving": np.log1p(is_moving.sum() / _RATE),
        "stride": np.log1p(np.quantile(speeds, 0.9) * np.ptp(times) / len(times)),
        "seen whole": own.shown[rows].mean(),
        "may fall": own.may_fall,
        "descent": own.may_fall * np.arcsinh(path[-1, 1] - path[0, 1]),
        # Under gravity alone, a thing is faster where it is lower.
        "faster when lower": lows
        @ (speeds - speeds.mean())
        / len(path)
        / ((lows.std() + _NOISE) * (speeds.std() + _SLOW)),
    }


def _products(row: dict[str, float]) -> dict[str, float]:
    """Combinations of features that so small a network is slow to find for itself."""
    unaided = np.exp(-row["quick driven gain"] - row["quick rebound"] - row["stride"])
    return {
        "level turn": unaided * (1 - row["may fall"]) * (row["quick turn"] + row["slow curving"]),
        "late start": unaided * min(row["quick level gain"], row["quick late gain"]),
        # What is pushed or carried to a place has not gone there.
        **{
            name: row[name] * np.exp(-row["quick driven gain"] - row["slow driven gain"])
            for name in row
            if name.endswith(("arrival", "ends beside"))
        },
        "swing": max(row["faster when lower"], 0) * row["slow gain"] * row["seconds moving"],
    }


def agent_features(
    things: Sequence[Course], obstacles: Sequence[Course], camera: Camera, times: Array
) -> list[dict[str, float]]:
    """Those of each thing of one scene, whose frames are at `times`."""
    if not things:
        return []
    samples = [_Samples.of(course, camera, times) for course in (*things, *obstacles)]
    boxes = np.stack([each.boxes for each in samples], axis=1)
    # The path of a hidden thing is a guess, and explains nothing.
    steps = np.stack([each.steps * (each.shown[:, None] > 0) for each in samples], axis=1)
    # A video may hold its first frame, so a start says less if nothing has moved before it.
    speeds = _norm(_velocities(steps, _WINDOWS["quick"])[0]).max(axis=1)
    has_begun = np.maximum.accumulate(speeds > _SLOW)
    rows = []
    for number, (course, own) in enumerate(zip(things, samples, strict=False)):
        gaps, normals = _contacts(own, np.delete(boxes, number, axis=1), course.width, camera)
        row = {
            "face": vote_log_odds(course.agent_vote),
            "flat": float(course.is_flat),
            "round": course.shape in ROUND_SHAPES,
            "elongation": np.log(course.size.max() / course.size.min()),
            "starts touching": 1
            - gaps[0, : len(things) - 1].min(initial=_CONTACT[0]).clip(0) / _CONTACT[0],
        }
        # Only the bodies that a moving thing comes near can explain its motion.
        kept = (gaps.min(axis=0) < _RELAY_GAP) & (len(course.boxes) > 1)
        others = gaps[:, kept], normals[:, kept], np.delete(steps, number, axis=1)[:, kept]
        for speed, window in _WINDOWS.items():
            found = _motion_features(own, *others, kept[: len(things) - 1].sum(), has_begun, window)
            row |= {f"{speed} {name}": value for name, value in found.items()}
        row["effort"] = row["quick level gain"] + row["slow veer"] + row["slow curving"]
        rows.append(row | _path_features(own, times))

    # What the others do is evidence too, and above all those that look the same.
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    for number, (course, row) in enumerate(zip(things, rows, strict=True)):
        alike = [likeness(course.color, each.color, course.width / each.width) for each in things]
        row |= _products(row)
        # The networks err alike in one video, so a vote is judged against the others' votes.
        faceless = np.delete(columns["face"], number).clip(max=0)
        row["usual face"] = np.append(faceless, _FACELESS).mean()
        for name in ("face", "effort"):
            row[f"{name} of those alike"] = np.average(columns[name], weights=alike)
        for name in ("face", "effort", "quick gain", "descent", "quick falling"):
            lowest = vote_log_odds(0) if name == "face" else 0
            row[f"others' {name}"] = np.delete(columns[name], number).max(initial=lowest)
    return rows


def agent_odds(
    things: Sequence[Course], obstacles: Sequence[Course], camera: Camera, times: Array
) -> list[float]:
    """For each thing of one scene, the log odds of its being an agent rather than an object."""
    rows = agent_features(things, obstacles, camera, times)
    return [shipped_classifier("roles_agent").log_odds(row) for row in rows]
