"""From fitted bodies and the agent's motion to the entities of each frame."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from derender.geometry import Box, Camera
from derender.geometry.rotation import Array, as_tuple
from derender.geometry.visibility import image_extent, visible_pixels
from derender.solve.agent import Motion
from derender.solve.bodies import Body
from derender.solve.scan import BLACK, Scan
from derender.solve.solids import CENTER, YAW, box_of
from derender.solve.tracks import Track
from derender.state import Entity
from derender.state.labels import AGENT, OBSTACLE
from derender.state.passes import VISIBLE_SHARE

_ESTIMATED_SCALE = 0.04  # The share by which an estimated camera's distances are uncertain.
_MOVING = 0.01  # Metres: the error of a body's pose while it drops or topples.


def name_boxes(bodies: Sequence[Body]) -> dict[Box, str]:
    """AGENT's names. With two goals, _1 is on the side of +x and _2 on the other."""
    goals = [body.boxes[0].center[0] for body in bodies if body.label < AGENT]
    names: dict[Box, str] = {}
    uses: Counter[str] = Counter()
    for body in sorted(bodies, key=lambda body: -body.boxes[0].center[0]):
        side = (
            "" if len(goals) != 2 else "_1" if body.boxes[0].center[0] >= np.mean(goals) else "_2"
        )
        for box, pattern in zip(body.boxes, body.names, strict=True):
            name = pattern.format("" if pattern == "occluder{}" else side)
            while name in names.values() or (name == "goal" and len(goals) > 1):
                uses[pattern] += 1
                name = pattern.format(f"_{uses[pattern]}")
            names[box] = name
    return names


@dataclass(frozen=True, eq=False)
class Assembler:
    scan: Scan
    camera: Camera
    bodies: Sequence[Body]
    names: dict[Box, str]

    def _entity(
        self,
        name: str,
        label: int,
        box: Box,
        visible: bool,
        track: Track | None,
        sigma: Array,
        **rest: Any,
    ) -> Entity:
        if self.camera.source == "estimate":
            sigma = np.hypot(
                sigma, _ESTIMATED_SCALE * np.linalg.norm(box.center - self.camera.position)
            )
        if track is not None:
            rest["score"] = round(min(float(track.probabilities.sum()), 1), 3)
            rest["color"] = tuple(round(channel) for channel in track.color)
        if visible:
            rest["box2d"] = as_tuple(image_extent(self.camera, self.scan.size, box.corners), 1)
        if isinstance(rest["support"], Box):
            rest["support"] = self.names[rest["support"]]
        return Entity.from_box(name, label, box, visible, sigma=as_tuple(sigma, 5), **rest)

    def _still(self, index: int, before: int) -> Iterator[Entity]:
        """The bodies in frame `index`; velocities are from frame `before`."""
        posed = [(body, body.pose(body.timeline[index])) for body in self.bodies]
        opaque = [
            box
            for body, boxes in posed
            for box in boxes
            if body.label >= OBSTACLE and not body.transparent
        ]
        seconds = max(self.scan.times[index] - self.scan.times[before], 1e-3)
        least = VISIBLE_SHARE * np.prod(self.scan.size)
        for body, boxes in posed:
            earlier = body.pose(body.timeline[before]) or boxes
            for number, box in enumerate(boxes):
                others = [other for other in opaque if other is not box]
                visible = visible_pixels(self.camera, self.scan.size, box, others) >= least
                moved = body.timeline[index] > 0
                yield self._entity(
                    self.names[body.boxes[number]],
                    body.label,
                    box,
                    bool(visible or self._detected(body, index)),
                    body.track,
                    np.hypot(body.sigmas[number], _MOVING * moved),
                    shape=body.shape,
                    transparent=body.transparent,
                    velocity=as_tuple((box.center - earlier[number].center) / seconds, 4),
                    support="air" if moved and body.label <= OBSTACLE else body.support,
                )

    def _detected(self, body: Body, index: int) -> bool:
        """A goal behind a wall is visible if the segmenter goes on finding it."""
        if body.label >= AGENT or body.track is None:
            return False
        keys = self.scan.keyframes
        return next((key for key in keys if key.index >= index), keys[-1]) in body.track.rows

    def _agent(self, motion: Motion, track: Track) -> Iterator[Entity | None]:
        """One a frame: None before it is first seen, and where it was last seen ever after."""
        times, path = np.asarray(self.scan.times)[motion.indices], motion.poses[:, CENTER]
        spans = np.gradient(times).clip(1e-3)[:, None] if len(times) > 1 else None
        velocities = np.zeros_like(path) if spans is None else np.gradient(path, axis=0) / spans
        yield from [None] * motion.indices[0]
        for row, pose in enumerate(motion.poses):
            entity = self._entity(
                "agent",
                AGENT,
                box_of(pose),
                bool(motion.seen[row]),
                track,
                motion.sigmas[row],
                shape=motion.shape,
                velocity=as_tuple(velocities[row], 4),
                heading=round(float((pose[YAW] + 180) % 360 - 180), 1),
                support=motion.supports[row],
            )
            yield entity
        lost = {
            "visible": False,
            "box2d": None,
            "velocity": None,
            "support": None,
            "sigma": (0.3,) * 3,
        }
        yield from [entity.model_copy(update=lost)] * (
            len(self.scan.shown) - 1 - motion.indices[-1]
        )

    def frames(self, motion: Motion | None, track: Track | None) -> Iterator[list[Entity]]:
        count = len(self.scan.shown)
        agents = self._agent(motion, track) if motion and track else [None] * count
        timelines = np.array([body.timeline for body in self.bodies]).reshape(-1, count).T
        known, still = None, []
        for index, agent in enumerate(agents):
            before = max(index - 1, 0)
            if (now := (timelines[index].tolist(), timelines[before].tolist())) != known:
                known, still = now, sorted(self._still(index, before), key=_order)
            yield [] if self.scan.shown[index] == BLACK else [agent, *still] if agent else still


def _order(entity: Entity) -> tuple[int, str]:
    return max(entity.label, AGENT), entity.id
