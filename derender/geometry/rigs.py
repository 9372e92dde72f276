"""The fixed cameras that AGENT was filmed with, and the room that they stand in."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derender.geometry.camera import Camera

BACK_WALL_Z = -5.41
PIT_GROUND = 1.712
PIT_CAMERA_LIFT = 1.809


@dataclass(frozen=True)
class Rig:
    name: str
    position: tuple[float, float, float]
    euler: tuple[float, float, float]
    sizes: tuple[tuple[int, int], tuple[int, int]]  # Small, large.
    ground: float = 0.0

    def camera(self, size: tuple[int, int]) -> Camera:
        return Camera.from_euler(self.position, self.euler, size, source=f"rig:{self.name}")


def _over_pit(rig: Rig) -> Rig:
    x, y, z = rig.position
    lifted = (x, y + PIT_CAMERA_LIFT, z)
    return replace(rig, name=f"{rig.name}_pit", position=lifted, ground=PIT_GROUND)


_ON_FLOOR = [
    Rig("one_goal", (1.0, 1.45, 0.69), (23.06, -154.898, 0), ((420, 280), (1080, 720))),
    Rig("occluder", (0.612, 1.45, 0.69), (23.06, -165.381, 0), ((420, 280), (1080, 720))),
    Rig("two_goals", (0.0, 1.678, 1.168), (14.451, 180, 0), ((520, 320), (1040, 640))),
]
RIGS = {rig.name: rig for rig in _ON_FLOOR + [_over_pit(rig) for rig in _ON_FLOOR]}
