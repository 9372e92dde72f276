"""MuJoCo, set up to draw with no display. Import this only once it is needed."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from derender.errors import InputError, missing_extra

_PACKAGES = "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri and libopengl0"

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("MUJOCO_GL", "egl")


def _advice() -> str:
    backend = os.environ.get("MUJOCO_GL", "")
    if sys.platform != "linux":
        return "check the graphics driver, and MUJOCO_GL if it is set"
    if backend.lower() == "egl":
        return f"on Debian or Ubuntu, install {_PACKAGES}"
    cause = f"MUJOCO_GL is {backend}" if backend else f"DISPLAY is {os.environ.get('DISPLAY')}"
    return f"{cause}; set MUJOCO_GL=egl to draw with no display"


@contextmanager
def starting_opengl() -> Iterator[None]:
    """Each backend has errors and warnings of its own, which become one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "mujoco":
            raise missing_extra("rendering", "mujoco", "synth") from error
        raise InputError("OpenGL", f"cannot render ({str(error)[:80]}): {_advice()}") from error


with starting_opengl():
    import mujoco

__all__ = ["mujoco", "starting_opengl"]
