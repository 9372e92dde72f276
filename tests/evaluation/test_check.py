import base64
import csv
import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from derender import InputError, load_state, load_table
from derender.cli import app
from derender.state.records import SceneRange
from derender.state.scenes import split_scenes
from derender.viz.footage import MovedFootage
from tests.builders import SIZE, cube, doubted, save_video, state_of

WALK = state_of(*[[("agent", 9, cube(n / 10))] for n in range(6)])
MARKUP = "<img src=x onerror=alert(1)> é"
LOST = {"code": "lost", "frames": [3, 4, 5], "severity": 4, "worst_frame": 4}


def derender(*words, status=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def filmed(state, path):
    video = state.video.model_copy(update={"source": path.rpartition("/")[2], "path": path})
    return state.model_copy(update={"video": video})


@pytest.fixture
def study(tmp_path):
    out = tmp_path / "out"
    doubted(WALK).save(out / "a.json")
    WALK.save(out / "b.json")
    mild = {"code": "mild", "frames": [0, 2], "severity": 1.5, "message": "=1+1\x1b[2J"}
    doubted(WALK, mild).save(out / "c" / "new_state_info.json", "processed")
    doubted(WALK, mild, LOST).save(out / "d" / "state_info.json", "agent")
    (out / "camera.json").write_text(WALK.camera.model_dump_json())
    (out / "trials.json").write_text('[{"trial": 1}]')
    (out / ".partial-1.json").write_text("{")
    return out


def test_a_run_is_listed_worst_first_in_each_form(study):
    order = ["d/state_info.json", "c/new_state_info.json", "b.json", "a.json"]
    records = json.loads(derender("check", study, "--json").stdout)
    assert [
        (r["state"], r["verdict"], r["severity"], r["doubted_frames"]) for r in records
    ] == list(
        zip(
            order,
            ["check", "check", "unchecked", "good"],
            [4, 1.5, None, None],
            [5, 2, 0, 0],
            strict=True,
        )
    )
    assert records[0]["findings"][0] == LOST | {"message": "About lost."}
    rows = list(csv.DictReader(io.StringIO(derender("check", study, "--csv").stdout)))
    assert [row["state"] for row in rows] == order
    assert (rows[0]["codes"], rows[1]["messages"]) == ("lost mild", "'=1+1\x1b[2J")
    result = derender("check", study)
    assert [line.split()[1] for line in result.stdout.splitlines()[2:6]] == order
    assert "  lost, frames 3-5: About lost.\n  mild, frames 0, 2: =1+1\\x1b[2J\n" in result.stdout
    assert result.stderr == "2 to check, 1 good, 1 unchecked\n"


def test_a_broken_state_is_named_and_the_rest_are_listed(study, tmp_path):
    (study / "a.json").write_text((study / "a.json").read_text()[:-9])
    result = derender("check", study, "--json", status=1)
    assert result.stderr.startswith(f"error: {study}/a.json: not valid JSON")
    assert len(json.loads(result.stdout)) == 3
    with pytest.raises(InputError, match=r"a\.json"):
        load_table(study)
    (tmp_path / "empty").mkdir()
    for name, cause in (("empty", "has no states"), ("absent", "No such file")):
        result = derender("check", tmp_path / name, status=1)
        assert cause in result.stderr and not result.stdout


def test_one_table_tells_namesakes_apart(study, tmp_path):
    scenes = [SceneRange(start=0, stop=2), SceneRange(start=2, stop=6)]
    WALK.model_copy(update={"scenes": scenes}).save(study / "b.json")
    rows = load_table(str(study))
    assert [(row["state"], row["verdict"]) for row in rows[::6]] == [
        ("a.json", "good"),
        ("b.json", "unchecked"),
        ("c/new_state_info.json", "check"),
        ("d/state_info.json", "check"),
    ]
    assert [row["scene"] for row in rows[5:12]] == [None, 1, 1, 2, 2, 2, 2]
    assert rows[3].items() > load_state(study / "a.json").to_table()[3].items()
    assert load_table([study / "c", study / "d", study / "d"]) == rows[12:]
    derender("table", study, "--out", tmp_path / "all.csv")
    with (tmp_path / "all.csv").open() as stream:
        written = [(row["state"], float(row["center_x"])) for row in csv.DictReader(stream)]
    assert written == [(row["state"], row["center_x"]) for row in rows]


def test_moved_footage_is_never_taken_for_a_namesake(tmp_path):
    for name in ("x/a.mp4", "y/a.mp4", "z/b.mp4", "t/1/scene_c.mp4"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()

    def found(name, path):
        place = MovedFootage(tmp_path).find(name, filmed(WALK, path))
        return place and place.relative_to(tmp_path).as_posix()

    assert [found("a.json", "../old/y/a.mp4"), found("x/a.json", "a.mp4")] == ["y/a.mp4", "x/a.mp4"]
    assert [found("a.json", "../a.mp4"), found("b.json", "../b.mp4")] == [None, "z/b.mp4"]
    assert found("t/1/scene_c.json", "../1/scene_c.mp4") == "t/1/scene_c.mp4"
    assert found("t/2/scene_c.json", "../2/scene_c.mp4") is None


def test_the_report_shows_each_doubted_videos_worst_frames(page, tmp_path):
    out, report = tmp_path / "out", tmp_path / "r.html"
    greys = [np.full((*SIZE[::-1], 3), 80 + 30 * n, np.uint8) for n in range(6)]
    save_video(tmp_path / "footage" / "a.mp4", greys)
    lost = LOST | {"box2d": (300, 20, 400, 60), "message": MARKUP}
    whole = filmed(doubted(WALK, lost), "../footage/a.mp4")
    (part,) = split_scenes(whole.model_copy(update={"scenes": [SceneRange(start=2, stop=6)]}))
    part.save(out / f"{MARKUP}.json", "agent")
    gone = doubted(WALK, {"code": "x", "frames": []}, {"code": "y", "frames": [99, 1]})
    filmed(gone, "../gone.mp4").save(out / "b.json")
    doubted(WALK).save(out / "c.json")

    def first_picture(*options):
        assert (
            "videos could not be shown"
            in derender("check", out, "--report", report, *options).stderr
        )
        page.goto(report.as_uri())
        url = page.get_attribute("figure img", "src")
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))).astype(int)

    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    image = first_picture()
    assert (events, page.inner_text("h1")) == ([page.url], "2 to check, 1 good")
    assert page.locator("section h2").all_inner_texts() == [f"{MARKUP}.json", "b.json"]
    assert page.inner_text("section li") == f"{MARKUP} (lost, severity 4.0, frames 1-3)"
    assert page.locator("figcaption b").all_inner_texts() == ["Frame 2", "Frame 3", "Frame 1"]
    assert "The video was not found" in page.inner_text("#row-2")
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 6
    page.click("text=b.json")
    assert page.url.endswith("#row-2")
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert image[-9, 9] == pytest.approx([200] * 3, abs=6)  # The video's frame 4.
    red = np.argwhere(image[..., 0] - image[..., 1] > 150) / 2
    assert [*red.min(axis=0), *red.max(axis=0)] == pytest.approx([20, 300, 60, 400], abs=5)
    moved = shutil.move(tmp_path / "footage", tmp_path / "disk")
    assert first_picture()[-9, 9].max() < 50
    assert np.array_equal(first_picture("--videos", moved), image)
