"""AGENT's conventions: metres, left-handed, y up, quaternions as [x, y, z, w], local to world."""

from derender.geometry.box import Box
from derender.geometry.camera import Camera
from derender.geometry.iou import box_iou

__all__ = ["Box", "Camera", "box_iou"]
