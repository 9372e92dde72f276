"""The paper's pipeline: both networks on every frame, with no scene fit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import scipy

from derender.geometry import Camera
from derender.geometry.camera import PartialCamera
from derender.geometry.rotation import Array, as_tuple
from derender.models.detections import Detections
from derender.models.head_code import decode_box, decode_camera
from derender.models.head_inputs import head_input
from derender.models.networks import Networks
from derender.reconstruct.findings.codes import finding
from derender.reconstruct.scenes import Reconstruction
from derender.state import Entity
from derender.state.labels import AGENT, category_of
from derender.video.cleaning import Cleaned
from derender.video.reader import Frame


@dataclass(frozen=True, eq=False)
class Reading:
    """Both networks' output for one frame: a row of `boxes` and `outputs` for each detection."""

    detections: Detections
    boxes: Array
    outputs: Array


def _one_agent(found: Detections) -> Detections:
    """Every agent but the likeliest becomes the goal that it most resembles."""
    probabilities = found.probabilities.copy()
    agents = np.flatnonzero(found.labels == AGENT)
    for row in agents[np.argsort(-probabilities[agents, AGENT - 1])][1:]:
        probabilities[row, probabilities[row, : AGENT - 1].argmax()] += probabilities[
            row, AGENT - 1
        ]
        probabilities[row, AGENT - 1] = 0
    return Detections(found.size, found.windows, probabilities, found.grids)


def read_images(networks: Networks, images: list[Array]) -> list[Reading]:
    found = [_one_agent(detections) for detections in networks.segmenter.detect(images)]
    spec = networks.head.spec
    inputs = [head_input(image, own, spec) for image, own in zip(images, found, strict=True)]
    rows = zip(found, inputs, networks.head.predict(inputs), strict=True)
    return [Reading(own, seen.boxes, outputs) for own, seen, outputs in rows]


def read_frames(networks: Networks, frames: Iterable[Frame]) -> Iterator[tuple[Frame, Reading]]:
    """An exact repeat is not read again."""
    waiting: list[tuple[Frame, int]] = []  # With an index into the readings.
    images: list[Array] = []
    readings: list[Reading] = []
    previous = None

    def flush() -> Iterator[tuple[Frame, Reading]]:
        readings[:] = (read_images(networks, images) if images else []) + readings[-1:]
        yield from ((frame, readings[row]) for frame, row in waiting)
        del readings[len(images) or 1 :], waiting[:], images[:]

    for frame in frames:
        if previous is None or not np.array_equal(frame.image, previous):
            images.append(previous := frame.image)
        # -1 is the last of the batch before.
        waiting.append((replace(frame, image=previous), len(images) - 1))
        if len(images) == networks.batch:
            yield from flush()
    yield from flush()


class Namer:
    """Gives each detection the id of the nearest one seen before in its category."""

    def __init__(self) -> None:
        self._last: dict[str, dict[str, Array]] = {}

    def name(self, labels: Array, boxes: Array) -> list[str]:
        categories = np.array([category_of(label) for label in labels])
        ids = [""] * len(labels)
        for category in set(categories):
            rows, last = np.flatnonzero(categories == category), self._last.setdefault(category, {})
            names, places = list(last), np.reshape(list(last.values()), (-1, 4))
            distances = np.abs(boxes[rows, None] - places).sum(axis=2)
            known = dict(zip(*scipy.optimize.linear_sum_assignment(distances), strict=True))
            for number, row in enumerate(rows):
                fresh = "agent" if category == "agent" else f"{category}_{len(last) + 1}"
                ids[row] = names[known[number]] if number in known else fresh
                last[ids[row]] = boxes[row]
        return ids


def entities_of(readings: Iterable[Reading | None], camera: Camera) -> Iterator[list[Entity]]:
    namer = Namer()
    for reading in readings:
        if reading is None:
            yield []
            continue
        labels, scores = reading.detections.labels, reading.detections.scores
        yield [
            Entity.from_box(
                name,
                int(labels[row]),
                decode_box(reading.outputs[row], reading.boxes[row], camera),
                score=round(float(scores[row]), 3),
                box2d=as_tuple(reading.boxes[row], 1),
            )
            for row, name in enumerate(namer.name(labels, reading.boxes))
        ]


def framewise(
    video: Cleaned,
    networks: Networks,
    given: PartialCamera,
    rigs: bool,
    progress: Callable[[int], None],
) -> tuple[Reconstruction, dict[int, Detections]]:
    """All scenes as one; and by frame, the detections in the pixels of the user's frames."""
    readings: dict[int, Reading] = {}
    for frame, reading in read_frames(networks, video.frames()):
        progress(frame.index)
        readings[frame.index] = reading
    outputs = [reading.outputs for reading in readings.values() if len(reading.outputs)]
    pooled = np.concatenate(outputs) if outputs else np.zeros((1, 15))
    focal = given.fx or given.fy
    camera = decode_camera(pooled, video.size, rigs).model_copy(
        update=({"fx": focal, "fy": focal} if focal else {}) | given.given
    )
    frames = range(len(video.times))
    entities = list(entities_of(map(readings.get, frames), camera))
    warnings = [] if outputs else ["no entities were found"]
    doubt = finding("not_fitted", readings) if outputs else finding("no_entities", frames)
    masks = {
        index: replace(
            own.detections, size=video.whole_size, windows=own.detections.windows + video.corner * 2
        )
        for index, own in readings.items()
    }
    return Reconstruction(0, camera, None, entities, warnings, [doubt]), masks
