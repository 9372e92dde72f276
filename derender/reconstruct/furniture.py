"""The obstacles and screens of one scene, for one camera."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from derender.fit.body import Body, Support
from derender.fit.camera import CameraModel
from derender.fit.model import box_of
from derender.fit.problem import Figure
from derender.geometry import Box, box_iou
from derender.geometry.rotation import Array
from derender.reconstruct.motions.moving import Motion, fit_motion
from derender.reconstruct.shapes.heights import with_common_height
from derender.reconstruct.shapes.obstacles import Structure, fit_structures
from derender.reconstruct.shapes.screens import fit_screen
from derender.reconstruct.shapes.structures import THINNEST
from derender.state.labels import AGENT, OBSTACLE, OCCLUDER
from derender.track.color import SAME_COLOR, unlikeness
from derender.track.types import Observations, Track
from derender.worlds.codes import label_of
from derender.worlds.generic import World
from derender.worlds.priors import Priors

_NAMES = {
    "block": ["barrier{}"],
    "ramp": ["ramp_platform{}", "ramp_slope{}"],
    "door": [f"barrier{{}}_with_door_{number}" for number in (1, 2, 3)],
    "plan": ["barrier{}"],
    "board": ["occluder{}"],
}
_LARGEST_OBJECT = 0.42  # Metres.
_SURE = 0.88  # A vote for a large thing.
_SAME_MASK = 0.93  # IoU.
_PLATFORM = 0.56  # Metres. A block that is this wide both ways is a platform.


def color_of(track: Track) -> tuple[int, int, int]:
    red, green, blue = track.color.round().astype(int).tolist()
    return red, green, blue


def _poses(frames: Array, rest: Box) -> list[Box | None]:
    """Frames that repeat share a box."""
    poses: list[Box | None] = []
    resting = np.abs(frames - rest.frame).max(axis=(1, 2)) < 1e-5
    for number, frame in enumerate(frames):
        if resting[number]:
            poses.append(rest)
        else:
            poses.append(
                poses[-1] if number and (frame == frames[number - 1]).all() else box_of(frame)
            )
    return poses


def _is_object(track: Track, box: Box, motion: Motion | None) -> bool:
    """A box as small and as stout as an object is one, if it slides or the segmenter is unsure."""
    stout = box.size.max() < min(_LARGEST_OBJECT, 2.5 * box.size.min())
    return bool(
        stout and (track.votes[AGENT:].sum() < _SURE or (motion and motion.kind == "slide"))
    )


def _large(track: Track, structures: list[Structure], motion: Motion | None) -> Iterator[Body]:
    pieces = [(own, number) for own in structures for number in range(len(own.boxes))]
    for row, (structure, number) in enumerate(pieces):
        rest, name = (
            structure.boxes[number],
            _NAMES[structure.kind][number * (structure.kind != "plan")],
        )
        if structure.kind == "block" and rest.size[::2].min() > _PLATFORM:
            name = _NAMES["ramp"][0]
        label = OCCLUDER if track.is_screen else OBSTACLE
        if len(pieces) == 1 and not track.role and _is_object(track, rest, motion):
            name, label = "goal{}", label_of(track.votes, track.crop)
        body = Body(
            name,
            label,
            "cube",
            color_of(track),
            [rest],
            transparent=structure.transparent,
            rest=rest,
            sigmas=structure.sigmas[[number]],
            track=track,
            supports=["floor"],
            poor=structure.poor,
        )
        if motion:
            hinged = motion.kind == "hinge"
            rest = box_of(motion.frames[track.crop_frame, row]) if hinged else rest
            poses = _poses(motion.frames[:, row], rest)
            aloft = [motion.kind == "lift" and pose is not rest for pose in poses]
            supports: list[Support] = ["air" if up else "floor" for up in aloft]
            body = replace(
                body, poses=poses, rest=rest, sigmas=motion.sigmas[:, row], supports=supports
            )
            body = replace(body, poor=body.poor and not hinged)
        yield body


def _is_mirage(track: Track, structures: list[Structure]) -> bool:
    """What is detected briefly and fits no shape is a shadow, or a thing in mid-air."""
    return all(own.poor for own in structures) and track.detected.mean() < 0.25


def _is_mark(track: Track, structures: list[Structure]) -> bool:
    """A mat or a strip of tape is flat, or is paint on a wall."""
    flat = all(box.size.min() < 2 * THINNEST for own in structures for box in own.boxes)
    return flat and not track.is_screen and track.votes[AGENT:].sum() < _SURE


def _is_shadow(track: Track) -> bool:
    """Of a falling wall, for detection: it has the floor's hue, and it comes and goes."""
    return (
        track.floorlike
        and not track.seen[0]
        and track.detected.mean() < 0.35
        and not track.detected[-1]
    )


def _read(camera: CameraModel, track: Track, priors: Priors) -> list[Structure]:
    if not track.is_screen:
        return fit_structures(camera, track, priors)
    screen = fit_screen(camera, track, priors)
    # One that the segmenter is unsure of may be a box, seen from the front.
    boxes = fit_structures(camera, track, priors) if track.votes[OCCLUDER - 1] < 0.7 else []
    return boxes if len(boxes) == 1 and boxes[0].kind == "block" and not boxes[0].poor else [screen]


def _met_before(track: Track, known: Mapping[Track, list[Structure]]) -> list[Structure] | None:
    """An obstacle that has the mask of one in another scene is that one."""
    same = (
        found for other, found in known.items() if track.patch.overlap(other.patch) > _SAME_MASK
    )
    return next(same, None)


def _structures(
    scene: Observations, camera: CameraModel, world: World, known: dict[Track, list[Structure]]
) -> dict[Track, list[Structure]]:
    found = {
        track: _met_before(track, known) or _read(camera, track, world.priors)
        for track in scene.tracks
        if track.is_large
        and (track.is_pointed_at or not ((world.ground and track.floorlike) or _is_shadow(track)))
    }
    spare = [track for track in found if found[track] not in known.values()]
    while spare:
        alike = [track for track in spare if unlikeness(track.color, spare[0].color) < SAME_COLOR]
        leveled = iter(with_common_height(camera, [own for track in alike for own in found[track]]))
        found |= {track: [next(leveled) for _ in found[track]] for track in alike}
        spare = [track for track in spare if track not in alike]
    known |= {track: own for track, own in found.items() if own not in known.values()}
    return {track: own for track, own in found.items() if own}


def _is_double(body: Body, others: list[Body]) -> bool:
    """Two masks of one maze may both spread over a wall that the segmenter missed."""
    still = (other for other in others if len(other.poses) == len(body.poses) == 1)
    return any(
        other.track is not body.track and box_iou(other.rest, body.rest) > 0.4 for other in still
    )


def fit_furniture(
    scene: Observations, camera: CameraModel, world: World, known: dict[Track, list[Structure]]
) -> tuple[list[Body], list[Figure]]:
    """A body for each box; and the figures that fit well enough to tell of the camera.

    `known` holds what this camera has shown in other scenes, and gains what is new in this one.
    """
    large: list[Body] = []
    figures: list[Figure] = []
    for track, structures in _structures(scene, camera, world, known).items():
        motion = (
            fit_motion(camera, track, scene.times, structures, world.priors)
            if track.moves
            else None
        )
        unreal = _is_mirage(track, structures) or _is_mark(track, structures)
        if motion or track.is_pointed_at or not unreal:
            large += [
                body for body in _large(track, structures, motion) if not _is_double(body, large)
            ]
            swung = motion and motion.figure
            figures += [swung] if swung else [own.figure for own in structures if not own.poor]
    return world.completed(scene, camera, large), figures
