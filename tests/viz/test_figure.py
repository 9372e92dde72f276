from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from derender import Camera, InputError
from derender.cli import app
from derender.state.folders import StateFile
from derender.viz.figure import draw_figure
from derender.viz.sketch import sketches_of
from tests.builders import SIZE, WALL, cube, state_of

STEPS = np.arange(5) / 4
TRIAL = [
    [("a", 9, cube(1 - s, 0.1 + s, -2)), ("b", 9, cube(0, z=-3 - s), s < 0.6), ("wall", 10, WALL)]
    for s in STEPS
]
TWO_TRIALS = state_of(*TRIAL, [], *TRIAL[::-1])


def sketches(state):
    return sketches_of(StateFile(Path("a.json"), "a.json"), state, ())


def solid_lines(axes):
    return [
        line for line in axes.lines if line.get_linestyle() == "-" and len(line.get_xdata()) > 2
    ]


def plot(*words):
    return CliRunner().invoke(app, ["plot", *map(str, words)], catch_exceptions=False)


def test_each_scene_has_a_row_and_each_agent_its_own_path():
    figure = draw_figure(sketches(TWO_TRIALS), ["above", "side", "time"], False)
    assert len(figure.axes) == 2 * (2 + 3)
    above, side, _, z, height = figure.axes[5:]
    assert above.get_title("left") == "a, scene 2"
    first, second = solid_lines(above)
    assert first.get_color() != second.get_color()
    assert first.get_xydata() == pytest.approx(np.c_[STEPS, [-2] * 5])
    assert solid_lines(side)[0].get_xydata() == pytest.approx(np.c_[STEPS, 1.1 - STEPS])
    assert solid_lines(height)[0].get_xydata() == pytest.approx(np.c_[STEPS * 4 / 35, 1.1 - STEPS])
    np.testing.assert_allclose(solid_lines(z)[1].get_ydata(), [np.nan, np.nan, -3.5, -3.25, -3])
    (together,) = draw_figure(sketches(TWO_TRIALS), ["above"], True).axes
    assert len({line.get_color() for line in solid_lines(together)}) == 4


@pytest.mark.parametrize("heading", [0, 80, 190, -100])
def test_from_above_is_never_mirrored_and_is_turned_as_the_camera_sees_it(heading):
    camera = Camera.from_euler((0, 9, -3), (80, heading, 0), SIZE)
    (axes,) = draw_figure(sketches(state_of(*TRIAL, camera=camera)), ["above"], False).axes
    points = np.array([(0, 0, -3), (1, 0, -3), (0, 0, -2)])
    shown = ["xyz".index(label[0]) for label in (axes.get_xlabel(), axes.get_ylabel())]
    seen, drawn = camera.project(points) * (1, -1), axes.transData.transform(points[:, shown])
    for one, other in zip(seen[1:] - seen[0], drawn[1:] - drawn[0], strict=True):
        assert one @ other > 0.9 * np.linalg.norm(one) * np.linalg.norm(other)


def test_each_format_is_written_and_names_stay_text(tmp_path):
    name = r"_$\nothing$ <b>&"
    state_of(*[[(name, *row[0][1:])] for row in TRIAL]).save(tmp_path / "states" / f"{name}.json")
    TWO_TRIALS.save(tmp_path / "states" / "two.json")
    for suffix in ("png", "svg", "PDF"):
        result = plot(
            tmp_path / "states", "--scene", 1, "--view", "side", "--out", tmp_path / f"a.{suffix}"
        )
        assert result.stderr.endswith(": 2 scenes\n")
    assert Image.open(tmp_path / "a.png").width == 2160
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    texts = [node.text for node in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert (texts.count(name), texts.count("two, scene 1")) == (2, 1)


def test_what_cannot_be_drawn_is_refused(tmp_path):
    state_of(*[TRIAL[0], []] * 61).save(many := tmp_path / "many.json")
    state_of([]).save(empty := tmp_path / "empty.json")
    for path, cause in ((many, "limit of 60 scenes"), (empty, "no entities")):
        with pytest.raises(InputError, match=cause):
            plot(path, "--out", tmp_path / "a.png")
    assert plot(many, "--scene", 62, "--out", tmp_path / "a.png").exit_code == 2
    assert plot(many, "--out", tmp_path / "a.json").exit_code == 2
    assert not list(tmp_path.glob("a.*"))


def painted(state, **colors):
    return state.with_entities(
        [e.model_copy(update={"color": colors.get(e.id)}) for e in frame.entities]
        for frame in state.frames
    )


def test_each_id_is_named_once_and_drawn_in_its_own_colour():
    rolling, resting = (
        [[("ball", label, cube(k * s))] for s in STEPS] for label, k in ((3, 1), (4, 0))
    )
    red = painted(state_of(*rolling, [], *resting), ball=(220, 20, 20))
    figure = draw_figure(sketches(red), ["above"], False)
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["ball", "start", "end"]
    drawn = solid_lines(figure.axes[0])[0].get_color(), figure.axes[1].patches[0].get_facecolor()
    assert [list(color[:3]) for color in drawn] == [[220 / 255, 20 / 255, 20 / 255]] * 2


def test_lengths_are_called_metres_only_if_the_scale_is_known():
    said = "the camera is estimated, so the horizontal origin and the scale are conventions"
    for warnings, label in (([], "x (m)"), ([said], "x (a.u.)")):
        state = TWO_TRIALS.model_copy(update={"warnings": warnings})
        assert draw_figure(sketches(state), ["above"], False).axes[0].get_xlabel() == label


def test_a_name_that_no_font_has_gets_one_message(tmp_path, recwarn):
    state_of(*[[("赤い玉\U00013000\U00030000", *row[0][1:])] for row in TRIAL]).save(
        tmp_path / "a.json"
    )
    result = plot(tmp_path / "a.json", "--view", "side", "--out", tmp_path / "a.png")
    assert (result.stderr.count("no installed font has"), len(recwarn)) == (1, 0)


def test_thousands_of_ids_are_refused(tmp_path):
    state_of(*[[(f"a{n}", 9, cube())] for n in range(1600)]).save(tmp_path / "a.json")
    with pytest.raises(InputError, match="1500 things"):
        plot(tmp_path / "a.json", "--out", tmp_path / "a.png")
