"""Each action of the page takes effect on the chosen thing, and leaves the others as they were."""

import numpy as np
import pytest

from derender import Box, load_state
from derender.batch.plan import plan_jobs
from derender.review.desk import Desk
from derender.synth.motion import Step
from derender.synth.scene import Body
from tests import drawn
from tests.builders import LANE, centers, cube, goal, named, save_video, scene_of, shoot, walk
from tests.review.tabs import Tab

COLORS = (220, 30, 30), (30, 30, 220), (30, 160, 30)
RADII = 24, 12, 12
ROWS = 50, 110, 170
FAINT_ROW = 250
WALLS = (340, 20, 348, 120), (340, 220, 348, 290)


def x_at(frame):
    return 40 + 8 * frame


def square(frame):
    return [x_at(frame) - 14, FAINT_ROW - 14, x_at(frame) + 14, FAINT_ROW + 14]


class Review(Tab):
    def __init__(self, video):
        self.out = video.parent / "out"
        (desk := Desk(self.out)).refitter.derender(plan_jobs([video], self.out)[0][0], "")
        super().__init__(desk)
        self.first = self.now

    @property
    def now(self):
        return load_state(self.out / "a.json")

    def at(self, x, y, frame=0):
        (name,) = (name for name, mask in self.now.masks(frame).items() if mask[y, x])
        return name

    def keeps(self, *names):
        """Whether these are in every frame exactly as they were at first."""
        pairs = zip(self.first.frames, self.now.frames, strict=True)
        return all(named(a, name) == named(b, name) for a, b in pairs for name in names)

    @property
    def words(self):
        return [hint["words"] for hint in self.state["hints"]]


@pytest.fixture
def flat(tmp_path):
    """Three discs and a square that is nearly white go right, towards two walls."""
    images = [drawn.paper() for _ in range(30)]
    for frame, image in enumerate(images):
        for row, radius, color in zip(ROWS, RADII, COLORS, strict=True):
            drawn.fill(image, drawn.ring((x_at(frame), row), radius), color)
        for wall in WALLS:
            drawn.fill(image, drawn.bar(*wall), drawn.BLACK)
        drawn.fill(image, drawn.bar(*np.add(square(frame), (2, 2, -2, -2))), (244, 244, 244))
    review = Review(save_video(tmp_path / "a.mp4", images, fps=10))
    assert len(review.ids) == 5
    return review


@pytest.mark.parametrize("row", ROWS[:2])
@pytest.mark.parametrize(
    ("action", "values"), [("remove", {}), ("split", {}), ("set", {"role": "obstacle"})]
)
def test_other_things_keep_their_ids_and_their_lengths(flat, row, action, values):
    name = flat.at(x_at(0), row)
    answer = flat.edit(action, name, frame=10, values=values)
    assert answer["remarks"] == [] and flat.keeps(*set(flat.first.ids) - {name})
    assert answer["subject"] == (None if action == "remove" else flat.at(x_at(20), row, 20))


def test_an_ignored_region_renumbers_nothing(flat):
    first, *others = sorted(flat.at(x_at(0), row) for row in ROWS)
    row = next(row for row in ROWS if flat.at(x_at(0), row) == first)
    flat.edit("ignore", values={"box": [0, row - 28, 330, row + 28]})
    for name in others:
        boxes = [named(state.frames[9], name).box2d for state in (flat.first, flat.now)]
        assert boxes[0] == pytest.approx(boxes[1], abs=1)
    flat.post("undo")
    assert flat.words == [] and flat.keeps(*flat.first.ids)


def test_a_size_with_a_decimal_comma_is_taken_and_the_new_scale_is_told(flat):
    name = flat.at(x_at(0), ROWS[1])
    factor = 0.3 / max(named(flat.first.frames[0], name).size)
    (remark,) = flat.edit("set", name, values={"size": {"width": "0,3"}})["remarks"]
    assert float(remark.split()[4]) == pytest.approx(factor, 0.02) and "all lengths" in remark
    assert flat.words == [f"{name} is 0.3 m wide"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [({"name": "floor"}, "reserved for supports"), ({"size": {"width": "big"}}, "give metres")],
)
def test_a_slip_is_refused_in_plain_words(flat, values, cause):
    assert cause in flat.edit("set", flat.ids[0], 422, values=values)["detail"]


def test_the_newer_hint_wins(flat):
    name, box = flat.at(x_at(0), ROWS[1]), [x_at(0) - 13, ROWS[1] - 13, x_at(0) + 13, ROWS[1] + 13]
    assert "there already" in flat.edit("add", status=422, values={"box": box})["detail"]
    for _ in range(2):
        flat.edit("remove", name)
        assert flat.edit("add", values={"box": box})["subject"] == name and flat.keeps(name)
    flat.edit("remove", name)
    flat.edit("ignore", values={"box": [0, ROWS[1] - 25, 330, ROWS[1] + 25]})
    assert len(flat.ids) == 4
    flat.edit("add", values={"box": box})
    assert flat.at(x_at(20), ROWS[1], 20)


def test_a_faint_thing_is_followed_and_a_further_box_is_the_same_thing(flat):
    name = flat.edit("add", frame=5, values={"box": square(5)})["subject"]
    assert [flat.at(x_at(frame), FAINT_ROW, frame) for frame in (0, 12)] == [name] * 2
    assert flat.keeps(*flat.first.ids)
    answer = flat.client.post(
        f"{flat.url}/edit?revision={flat.state['revision']}",
        json={"action": "extend", "entity": name, "frame": 25, "values": {"box": square(25)}},
    )
    assert answer.status_code == 200 or "there already" in answer.text
    assert len(flat.now.ids) == 6 and flat.at(x_at(25), FAINT_ROW, 25) == name


def test_a_further_box_takes_a_thing_on_from_where_its_track_went_astray(flat):
    name, other = (flat.at(x_at(0), row) for row in ROWS[1:])
    box = [x_at(20) - 13, ROWS[2] - 13, x_at(20) + 13, ROWS[2] + 13]
    flat.edit("extend", name, frame=20, values={"box": box})
    assert (flat.at(x_at(25), ROWS[2], 25), flat.at(x_at(0), ROWS[2])) == (name, other)


def test_things_that_are_far_apart_are_not_merged(flat):
    for pair in ([(344, 60), (344, 260)], [(x_at(0), ROWS[0]), (x_at(0), ROWS[2])]):
        one, other = (flat.at(*pixel) for pixel in pair)
        assert "too far apart" in flat.edit("merge", one, 422, other=other)["detail"]


def test_a_swap_is_one_line_and_is_taken_back_as_one(flat):
    one, other = (flat.at(x_at(0), row) for row in ROWS[1:])
    flat.edit("swap", one, other=other, frame=14)
    assert flat.words == [f"{one} and {other} swap at frame 14"]
    flat.edit("forget", values=flat.state["hints"][0]["data"])
    assert flat.keeps(*flat.first.ids)


def test_the_later_part_of_a_split_is_removed_alone(flat):
    name = flat.at(x_at(0), ROWS[1])
    flat.edit("remove", flat.edit("split", name, frame=15)["subject"], frame=20)
    assert (
        flat.at(x_at(9), ROWS[1], 9) == name and not flat.now.masks(20).get(name, np.zeros(1)).any()
    )


@pytest.fixture
def furnished(renderer, tmp_path):
    """A table of a top and two legs, with nothing in the middle of its box."""
    corners = [((-0.8, 0.4), (0.2, 0.46)), ((-0.8, 0), (-0.74, 0.4)), ((0.14, 0), (0.2, 0.4))]
    table = [
        Body(f"barrier_{n}", 10, "cube", (120, 70, 30), [Box.between((*a, -3.3), (*b, -3.0))])
        for n, (a, b) in enumerate(corners)
    ]
    scene = scene_of(walk(Step(0.5, LANE), wait=3), goal(), *table)
    return Review(shoot(tmp_path / "a.mp4", renderer, scene))


def test_each_box_of_a_table_is_renamed_and_removed_alone(furnished):
    boxes = [each.id for each in furnished.first.frames[0].entities if each.label == 10]
    assert boxes
    for name in boxes:
        others = set(furnished.first.ids) - {name}
        assert furnished.edit("set", name, values={"name": "table"})["subject"] == "table"
        assert centers(furnished.now, "table") == pytest.approx(centers(furnished.first, name))
        assert set(furnished.ids) == others | {"table"} and furnished.keeps(*others)
        furnished.edit("remove", "table")
        assert set(furnished.ids) == others
        for _ in range(2):
            furnished.post("undo")


def test_a_hop_that_was_taken_for_a_step_back_is_fitted(renderer, tmp_path):
    """It is first said to be on the floor throughout, so that the fit is wrong for certain."""
    heights = 0.25 * (1 - ((np.arange(40) - 20) / 8) ** 2).clip(0)
    poses = [cube(0.8 - 0.03 * n, 0.1 + height, LANE) for n, height in enumerate(heights)]
    hopper = Body("agent", 9, "cube", (40, 90, 220), poses)
    review = Review(shoot(tmp_path / "a.mp4", renderer, scene_of(hopper, goal())))
    review.edit("set", "agent", frame=2, values={"support": "floor", "until": 39})
    feet = [named(frame, "agent").box.corners[:, 1].min() for frame in review.now.frames[:40]]
    assert feet == pytest.approx([0] * 40, abs=0.005)
    assert review.words == ["agent is on the floor from frame 2 to 39"]
    truth = np.array([pose.center for pose in poses])
    for frame, until in ((20, None), (13, 27)):
        review.edit("set", "agent", frame=frame, values={"support": "air", "until": until})
        assert centers(review.now)[10:30] == pytest.approx(truth[10:30], abs=0.06)
        assert [named(review.now.frames[n], "agent").support for n in (8, 15, 25, 32)] == [
            *("floor", "air", "air", "floor")
        ]
        review.post("undo")
