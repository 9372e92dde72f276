"""MuJoCo, set up to draw with no display. Import this only once it is needed."""

import os
import sys

from derender.errors import InputError

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("MUJOCO_GL", "egl")

try:
    import mujoco
except ModuleNotFoundError as error:
    raise InputError("mujoco", 'not installed: run pip install ".[synth]" in a clone') from error

__all__ = ["mujoco"]
