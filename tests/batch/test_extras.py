"""The files that are written beside a state."""

import numpy as np

from derender.batch.extras import write_masks
from derender.state.images import read_image
from tests.builders import cube, state_of


def test_each_frame_of_a_long_video_gets_its_own_mask(tmp_path):
    places = np.arange(150) // 25 * 0.2 - 0.5  # Each rest is written once and then copied.
    state = state_of(*[[("agent", 9, cube(x, z=-3))] for x in places])
    state = state.with_entities(
        [e.model_copy(update={"segmentation_color": (9, 8, 7)}) for e in frame.entities]
        for frame in state.frames
    )
    write_masks(tmp_path / "masks", state)
    for number, frame in enumerate(state.frames):
        mask = (read_image(tmp_path / f"masks/id_image-{number}.png") == (9, 8, 7)).all(axis=2)
        corners = state.camera.project(frame.entities[0].box.corners)
        columns = np.flatnonzero(mask.any(axis=0))
        assert np.allclose(columns[[0, -1]], [corners[:, 0].min(), corners[:, 0].max()], atol=2)
