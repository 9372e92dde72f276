"""States whose events and pixels can be worked out by hand."""

import numpy as np

from derender import Box, Camera
from tests.builders import SIZE, cube, state_of

#: It looks along +z. At z = 2, a metre is 200 pixels, and (0, 0.1) is pixel (210, 140).
LEVEL = Camera.from_euler((0, 0.1, 0), (0, 0, 0), SIZE, focal=400)


def changed(state, name, **fields):
    """With these fields in each frame's entity of that name."""
    return state.with_entities(
        [e.model_copy(update=fields) if e.id == name else e for e in frame.entities]
        for frame in state.frames
    )


def journey(jump=0.4, scale=1.0, noise=0.0, seed=0, short=0.0):
    """An agent leaves x = 0 in frame 10, flies in 31 to 49, and is at the goal, x = 1.2, in 69."""
    xs = np.interp(np.arange(90), (9, 69), (0, 1.2 - short))
    phase = (np.arange(90) - 30).clip(0, 20) / 20
    places = np.column_stack([xs, 0.1 + 4 * jump * phase * (1 - phase), np.full(90, -2.5)])
    rng, frames = np.random.default_rng(seed), []
    for place in places:
        things = ("agent", 9, cube(*place)), ("goal", 3, cube(1.4))
        frames.append(
            [
                (name, label, Box(scale * (box.center + rng.normal(0, noise, 3)), scale * box.size))
                for name, label, box in things
            ]
        )
    return state_of(*frames)


def card(left, top, right, bottom, z=2.0):
    """A thin box that `LEVEL` shows at these pixels. Below row 160 it is under the floor."""
    (x0, x1), (y0, y1) = np.subtract((left, right), 210), np.subtract(140, (top, bottom))
    return Box.between(
        (x0 * z / 400, 0.1 + y0 * z / 400, z), (x1 * z / 400, 0.1 + y1 * z / 400, z + 1e-4)
    )


def two_cards(count=70):
    """`left` stays at x = 100 to 140. `right` is at 300 to 340 for a second, then 200 to 240."""
    still = ("left", 1, card(100, 100, 140, 140))
    frames = (
        [still, ("right", 9, card(x, 100, x + 40, 140))]
        for x in np.where(np.arange(count) < 35, 300, 200)
    )
    return state_of(*frames, camera=LEVEL)
