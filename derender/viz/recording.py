"""A state as a Rerun recording.

Rerun's 3D view is right-handed, so z is negated: a point (x, y, z) is shown at (x, y, -z).
"""

from __future__ import annotations

import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import rerun as rr
from rerun import blueprint

from derender.geometry.rotation import Array, quaternion_from_matrix
from derender.io.atomic import atomic_path
from derender.state import VideoState
from derender.state.labels import AGENT, OBSTACLE
from derender.viz import draw

_MIRROR = np.array([1, 1, -1])


def _at(stream: rr.RecordingStream, state: VideoState, row: int) -> None:
    stream.set_time("frame", sequence=row)
    stream.set_time("time", duration=state.frames[row].time)


def _log_camera(stream: rr.RecordingStream, state: VideoState) -> None:
    camera = state.camera
    axes = _MIRROR[:, None] * camera.world_from_camera * (1, -1, 1)  # Right, down, forward.
    pose = rr.Transform3D(
        translation=_MIRROR * camera.position,
        quaternion=rr.Quaternion(xyzw=quaternion_from_matrix(axes)),
    )
    lens = rr.Pinhole(
        resolution=state.video.size,
        focal_length=(camera.fx, camera.fy),
        principal_point=(camera.cx, camera.cy),
        camera_xyz=rr.ViewCoordinates.RDF,
        image_plane_distance=0.6,
    )
    stream.log("world/camera", pose, static=True)
    stream.log("world/camera/video", lens, static=True)


def _log_entities(
    stream: rr.RecordingStream, name: str, state: VideoState, clock: VideoState
) -> None:
    """Boxes where they change, and the whole path of the agent and of any goal that moves."""
    true, before = name == "truth", None
    for row, frame in enumerate(state.frames):
        if frame.entities == before:
            continue
        entities = before = frame.entities
        colors: list[Any] = [
            draw.TRUE if true else draw.class_color(e.label) if e.visible else draw.HIDDEN
            for e in entities
        ]
        boxes = rr.Boxes3D(
            centers=np.reshape([e.center for e in entities], (-1, 3)) * _MIRROR,
            sizes=np.reshape([e.size for e in entities], (-1, 3)),
            quaternions=np.reshape([e.rotation for e in entities], (-1, 4)) * (-1, -1, 1, 1),
            colors=np.array(colors, np.uint8).reshape(-1, 3),
            labels=list(map(draw.caption, entities)),
            fill_mode="majorwireframe",
            show_labels=False,  # They would hide the small boxes; hovering shows them.
        )
        _at(stream, clock, row)
        stream.log(f"world/{name}/boxes", boxes)
    arrays = state.to_arrays()
    for column, entity in enumerate(state.ids):
        label = arrays["label"][:, column].max()
        path = arrays["center"][arrays["present"][:, column], column] * _MIRROR
        if label == AGENT or (label < OBSTACLE and np.ptp(path, axis=0).max() > 0.1):
            line = rr.LineStrips3D([path], colors=[draw.TRUE if true else draw.class_color(label)])
            stream.log(["world", name, "paths", entity], line, static=True)


def _layout(state: VideoState) -> blueprint.Blueprint:
    """The 3D view starts above and behind the camera, looking at the middle of its picture."""
    camera = state.camera
    target = camera.position + camera.rays((camera.cx, camera.cy)) * 3.8
    eye = blueprint.EyeControls3D(
        position=_MIRROR * (camera.position + 0.25 * (camera.position - target) + (0, 1.3, 0)),
        look_target=_MIRROR * target,
    )
    views = blueprint.Horizontal(
        blueprint.Spatial2DView(name="Video", origin="world/camera/video", contents="world/**"),
        blueprint.Spatial3DView(name="Scene (z negated)", origin="world", eye_controls=eye),
    )
    return blueprint.Blueprint(views, collapse_panels=True)


def save_recording(
    path: Path, state: VideoState, pictures: Iterable[tuple[int, Array]], truth: VideoState | None
) -> None:
    """`pictures` are (row, RGB); `truth` has the same frames as `state`."""
    with atomic_path(path) as pending:
        pending.touch()  # Fails as Python does, where Rerun would only log it.
        stream = rr.RecordingStream("derender", recording_id=uuid.uuid4())
        try:
            stream.save(pending, _layout(state))
            stream.log("world", rr.ViewCoordinates.RIGHT_HAND_Y_UP, static=True)
            _log_camera(stream, state)
            _log_entities(stream, "state", state, state)
            if truth:
                _log_entities(stream, "truth", truth, state)
            for row, image in pictures:
                _at(stream, state, row)
                stream.log("world/camera/video", rr.Image(image).compress(jpeg_quality=85))
            stream.flush()
        finally:
            stream.disconnect()
