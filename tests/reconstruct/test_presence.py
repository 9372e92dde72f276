"""Things that leave the picture, or are hardly in it."""

import numpy as np
import pytest

from tests.drawn import along, fill, paper, ring

GREEN = (40, 160, 70)


def test_what_leaves_on_one_side_and_returns_on_the_other_stays_outside(derenderer):
    path = along(90, (0, 150, 60), (30, -30, 60), (55, -30, 60), (56, 430, 60), (89, 250, 60))
    still = fill(paper(), ring((200, 230), 18, 3), (150, 60, 180))
    state = derenderer(
        [fill(still.copy(), ring(p, 15), GREEN) for p in path], fps=30, world="above"
    )
    movers = [e for f in state.frames[31:56] for e in f.entities if e.shape == "sphere"]
    columns = state.camera.project([entity.center for entity in movers])[:, 0]
    assert len(movers) == 25
    assert ((columns < 0) | (columns > 400)).all()


def test_a_brief_flare_does_not_set_the_scale(derenderer):
    images = [fill(paper(), ring(p, 30), GREEN) for p in along(90, (0, 60, 220), (89, 340, 220))]
    for number in range(40, 46):
        fill(images[number], ring((100 + 3 * number, 80), 9), (250, 160, 0))
    hints = {"things": [{"at": [226, 80], "frame": 42, "role": "agent", "name": "flare"}]}
    hints["things"].append({"at": [60, 220], "frame": 0, "role": "object", "name": "ball"})
    state = derenderer(images, fps=30, world="above", hints=hints)
    widths = {entity.id: entity.size[0] for entity in state.frames[42].entities}
    assert np.array([widths["ball"], widths["flare"]]) == pytest.approx((0.2, 0.06), abs=0.01)
