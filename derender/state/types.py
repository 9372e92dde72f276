"""`VideoState`: a state's record, with its exports."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, Literal

from derender.errors import InputError
from derender.geometry.rotation import Array
from derender.io.atomic import write_text
from derender.state.agent_writer import agent_records, like_the_dataset, with_notes
from derender.state.records import StateRecord
from derender.state.tabular import arrays_of, csv_of, rows_of

FileFormat = Literal["state", "agent", "processed"]


class VideoState(StateRecord):
    """The camera of a video, and the entities in each of its frames."""

    def to_arrays(self) -> dict[str, Array]:
        """Arrays over T frames and N entities. What is absent or unknown is NaN, 0 or False.

        `id` (N,); `time` (T,); `present`, `visible`, `label` and `heading` (T, N); `center`,
        `size`, `velocity` and `sigma` (T, N, 3); `rotation` (T, N, 4).
        """
        return arrays_of(self)

    def to_table(self) -> list[dict[str, Any]]:
        """A row for each entity in each frame, as `pandas.DataFrame` takes them."""
        return rows_of(self)

    def masks(self, frame: int) -> dict[str, Array]:
        """By id, booleans (height, width): where each entity shows in this frame."""
        from derender.state.masks import MaskPainter

        entities = self.frames[frame].entities
        rows = MaskPainter(self.camera_at(frame), self.video.size).paint_outlined(entities)
        return {entity.id: rows == row for row, entity in enumerate(entities)}

    def save_csv(self, path: str | Path) -> None:
        """Write `to_table`, atomically."""
        write_text(Path(path), csv_of(self))

    def save(self, path: str | Path, format: FileFormat = "state") -> None:
        """Write JSON, atomically: ours, AGENT's state_info.json, or its processed form."""
        if format == "state":
            text = self.model_dump_json(exclude_none=True)
        elif format in ("agent", "processed"):
            state = like_the_dataset(self)
            text = json.dumps(with_notes(agent_records(state, format == "processed"), state))
        else:
            raise InputError("format", f"expected 'state', 'agent' or 'processed', not {format!r}")
        write_text(Path(path), text + "\n")


def state_schema() -> dict[str, Any]:
    """The JSON Schema of a state file."""
    schema = VideoState.model_json_schema()
    schema["required"] = ["format", "version", *schema["required"]]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
