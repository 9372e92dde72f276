import numpy as np
import pytest
from matplotlib.path import Path

from derender import InputError, areas_of_interest
from tests.builders import cube, state_of
from tests.measures.scenery import LEVEL, card, changed, two_cards


def boxes(state, **options):
    keys = "left", "top", "right", "bottom", "area"
    return {r["entity"]: [r[k] for k in keys] for r in areas_of_interest(state, **options)}


def test_only_what_shows_is_in_an_area():
    things = [
        ("wall", 10, card(100, 50, 300, 150, z=2.5)),
        ("ball", 1, card(120, 60, 140, 80)),
        ("pole", 11, card(200, 20, 210, 155, z=1.5)),
        ("behind", 2, card(250, 60, 260, 70, z=3), False),
    ]
    state = state_of(things, camera=LEVEL)
    assert boxes(state) == {
        "wall": [100, 50, 300, 150, 200 * 100 - 20 * 20 - 10 * 100],
        "ball": [120, 60, 140, 80, 400],
        "pole": [200, 20, 210, 155, 1350],
    }
    assert len(areas_of_interest(state)[0]["polygon"]) == 3  # Two pieces and a hole.


@pytest.mark.parametrize("side", [0.05, 0.2])
def test_a_balls_polygon_is_its_circle(side):
    state = state_of([("ball", 1, cube(z=2, side=side))], camera=LEVEL)
    (row,) = areas_of_interest(changed(state, "ball", shape="sphere"))
    (ring,) = row["polygon"]
    assert np.hypot(*np.subtract(ring, (210, 140)).T) == pytest.approx(100 * side, abs=0.7)
    assert row["area"] == pytest.approx(np.pi * (100 * side) ** 2, rel=0.06)


def test_polygons_hold_the_pixels_of_the_masks():
    rng, pixels = np.random.default_rng(0), np.mgrid[:280, :420][::-1].reshape(2, -1).T + 0.5
    things = [
        (str(n), 1, cube(*rng.uniform((-0.4, 0.1, -3), (0.4, 0.3, -2)), 0.4)) for n in range(4)
    ]
    masks = (state := changed(state_of(things), "0", shape="cone")).masks(0)
    for row in areas_of_interest(state):
        inside = sum(Path(ring).contains_points(pixels) for ring in row["polygon"]) % 2
        assert np.sum(inside != masks[row["entity"]].ravel()) < 0.02 * row["area"] + 3


def test_an_outline_stands_for_the_shape_and_hides_only_what_it_covers():
    things = [("toy", 1, card(100, 100, 140, 140)), ("wall", 10, card(50, 50, 250, 150, z=3))]
    outline = [[[100, 100], [140, 100], [100, 140]], [[0, 0]]]
    found = boxes(changed(state_of(things, camera=LEVEL), "toy", outline=outline))
    assert (found["toy"], found["wall"][4]) == ([100, 100, 140, 140, 800], 20_000 - 800)


@pytest.mark.parametrize(
    ("options", "box"),
    [
        ({"margin": 10}, [90, 90, 150, 150, 3200 + 100 * np.pi]),
        ({"screen": (1000, 560)}, [280, 200, 360, 280, 6400]),
        ({"at": (10, 20)}, [110, 120, 150, 160, 1600]),
        ({"screen": (999, 999), "at": (-220, 0, 840, 280)}, [0, 100, 60, 140, 2400]),
        ({"at": (0, 0, 840, 560), "margin": 5}, [195, 195, 285, 285, 8000 + 25 * np.pi]),
    ],
)
def test_areas_grow_and_are_carried_to_the_display(options, box):
    assert boxes(two_cards(1), **options)["left"] == pytest.approx(box, rel=0.003)


@pytest.mark.parametrize(
    "options", [{"margin": -1}, {"screen": (0, 5)}, {"at": (1, 2, 3)}, {"at": (np.nan, 0)}]
)
def test_an_impossible_display_is_refused(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))}: "):
        areas_of_interest(two_cards(1), **options)
