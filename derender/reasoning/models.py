"""Finding a model by name: a built-in one, or a user's callable."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from derender.errors import InputError, needs_extra
from derender.io.resources import CHECKPOINTS
from derender.reasoning.users import users_model

if TYPE_CHECKING:
    from derender.reasoning.users import Model

#: The models that are trained, and their shipped files.
FILES = {"bipack": "bipack.json", "tomnet": "tomnet.safetensors"}
_ALIASES = {"tomnet-g": "tomnet", "tomnetg": "tomnet", "tomnet_g": "tomnet"}


def canonical(name: str) -> str:
    return name if ":" in name else _ALIASES.get(name.lower(), name.lower())


def load_model(name: str, weights: str | Path | None = None, seed: int = 0) -> Model:
    """`name` is bipack, tomnet, popki, physics, a shortcut, `module:rate` or `file.py:rate`.

    `weights` is a file made by `derender train-reasoner`; by default, the shipped one.
    """
    name = canonical(name)
    if weights is not None and name not in FILES:
        raise InputError(weights, f"{name} takes no weights")
    if ":" in name:
        return users_model(name)
    if name == "popki":
        from derender.reasoning.popki import POPKI

        return POPKI(seed)
    if name == "physics":
        from derender.reasoning.physics.model import Physics

        return Physics(seed)
    if name not in FILES:
        from derender.reasoning.shortcuts import SHORTCUTS, shortcut

        if name in SHORTCUTS:
            return shortcut(name)
        known = ", ".join([*FILES, "popki", "physics", *SHORTCUTS])
        raise InputError("--model", f"expected {known} or FILE.py:NAME, not '{name}'")
    path = CHECKPOINTS / FILES[name] if weights is None else Path(weights)
    if name == "bipack":
        from derender.reasoning.bipack import BIPaCK

        return BIPaCK.load(path, seed)
    with needs_extra("torch", "ToMnet-G"):
        from derender.reasoning.tomnet import ToMnetG

    return ToMnetG.load(path)
