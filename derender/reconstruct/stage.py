"""What the scenes of one camera have in common: that camera, the state's frame, and a cast."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derender.geometry import Camera
from derender.geometry.similarity import Similarity
from derender.reconstruct.camera.viewpoint import Viewpoint
from derender.reconstruct.cast import Identity
from derender.worlds.flat import FlatWorld


@dataclass(frozen=True, eq=False)
class Stage:
    viewpoint: Viewpoint
    frame: Similarity  # From the fit's frame to the state's.
    cast: Sequence[Identity]
    is_measured: bool = False  # The scale comes from a size that the user knows.

    @property
    def camera(self) -> Camera:
        """In the state's frame."""
        view = self.viewpoint
        fields = view.known.given | {"source": view.source}
        if isinstance(view.world, FlatWorld):
            fields = {"source": view.source}
        elif self.is_measured:
            fields.pop("position", None)
            fields["source"] = "estimate"
        return self.frame.carry_camera(view.camera.pinhole).model_copy(update=fields)
