"""Who is served, and what becomes of changes that clash or are cut off."""

import csv
import shutil
import time

import pytest
from fastapi.testclient import TestClient

from derender import load_state, load_table
from derender.io.hints import VideoHints, load_hints
from derender.reasoning.inputs import doubt
from derender.review.changes import Change
from derender.review.desk import Desk
from derender.review.server import app_for
from derender.state.acceptance import set_accepted
from tests.builders import cube, doubted, named, state_of
from tests.review.tabs import Tab, finish


def test_only_the_holder_of_the_token_is_served_and_only_the_study(out):
    tab = Tab(desk := Desk(out))
    stranger = TestClient(app_for(desk, "secret"), "http://127.0.0.1:8000")
    for path in ("/", "/?token=wrong", "/?token=é", "/static/main.js", f"{tab.url}/frames/0"):
        assert stranger.get(path).status_code == 403
    for headers in ({"Host": "lab.example"}, {"Origin": "http://127.0.0.1:9"}, {"Origin": "null"}):
        assert tab.client.get("/?token=secret", headers=headers).status_code == 403
    assert tab.client.get("/", headers={"Host": "localhost:9000"}).status_code == 200
    for path in ("/static/%2e%2e/server.py", "/api/states/a.json", f"{tab.url}/frames/9999"):
        assert tab.client.get(path).status_code in (404, 422)
    firsts = {
        "events.tsv": "onset\t",
        "events.json": "{",
        "aoi.csv": "frame,",
        "summary.csv": "state",
    }
    for kind, start in firsts.items():
        assert tab.client.get(f"{tab.url}/download/{kind}").text.startswith(start)


def test_two_tabs_and_a_hand_do_not_overwrite_each_other(out):
    one, two = Tab(desk := Desk(out)), Tab(desk)
    one.edit("set", "goal", values={"name": "cup"})
    assert "changed elsewhere" in two.edit("remove", "goal", status=409)["detail"]
    text = (out / "hints.yaml").read_text()
    (out / "hints.yaml").write_text(text.replace("name: cup", "name: mug"))
    assert "edited by hand" in one.post("undo", status=409)["detail"]
    one.edit("refit")
    assert one.ids == ["agent", "mug", "barrier"]

    before = [path.read_text() for path in (out / "hints.yaml", out / "a.json")]
    refusal = one.edit("add", status=422, values={"box": [300, 240, 330, 270]})["detail"]
    assert "nothing at that position stands out" in refusal
    assert [path.read_text() for path in (out / "hints.yaml", out / "a.json")] == before


def test_a_split_is_merged_again_and_a_hint_is_shared(out):
    tab = Tab(desk := Desk(out))
    tab.edit("split", "agent", frame=7)
    state = load_state(out / "a.json")
    assert named(state.frames[6], "agent").visible and named(state.frames[7], "agent_2").visible
    tab.edit("merge", "agent", other="agent_2")
    assert tab.ids == ["agent", "goal", "barrier"]
    for hint in tab.state["hints"]:
        tab.edit("forget", values=hint["data"])
    assert not load_hints(out / "hints.yaml").videos

    tab.edit("set", "barrier", values={"role": "screen"})
    tab.post("share", tab.state["hints"][0]["data"])
    finish(desk)
    assert load_state(out / "<b>x.json").ids == ["agent", "goal", "occluder"]


@pytest.mark.parametrize(("at", "ids"), [(True, ["agent", "goal"]), (False, None)])
def test_a_change_that_was_cut_off_is_fitted_or_taken_back_at_the_next_start(out, scene, at, ids):
    tab, before = Tab(desk := Desk(out)), load_state(out / "a.json").ids
    pixel = scene.camera.project((-0.1, 0.3, -2.0)).tolist() if at else (9000, 9)
    new = VideoHints(things=[{"at": pixel, "remove": True}])
    change = Change(state=tab.state["id"], pattern="a.mp4", old=VideoHints(), new=new)
    desk._save(desk.study[change.state], [change])
    (desk := Desk(out)).begin([])
    finish(desk)
    assert load_state(out / "a.json").ids == (ids or before)
    assert bool(load_hints(out / "hints.yaml").videos) == at != bool(desk.notices)


def test_a_state_is_reviewed_until_it_changes(tmp_path):
    def save(x):
        state = doubted(state_of([("agent", 9, cube(x))]), {"code": "poor_outline"})
        state.model_copy(update={"provenance": str(time.time_ns())}).save(path)
        return load_table(tmp_path)[0]["verdict"], bool(doubt(state, path))

    path = tmp_path / "a.json"
    assert save(0) == ("check", True)
    set_accepted(path, True)
    assert save(0) == ("reviewed", False)
    assert save(1) == ("check", True)


def test_undo_and_redo_keep_what_was_written_by_hand_since(out):
    (tab := Tab(Desk(out))).edit("set", "goal", values={"name": "cup"})
    text = (out / "hints.yaml").read_text().replace("cup}", "cup}  # Mine.")
    (out / "hints.yaml").write_text(text + "    ignore: 0,0,9,9\n")
    tab.post("undo")
    assert tab.ids[1] == "goal" and "# Mine." in (out / "hints.yaml").read_text()
    tab.post("redo")
    assert [hint["words"] for hint in tab.state["hints"]] == [
        "goal is called cup",
        "The region 0, 0, 9, 9 is ignored",
    ]


def test_a_correction_is_for_one_video_even_among_namesakes(run, out):
    (videos := out.parent / "videos" / "condB").mkdir()
    shutil.copy(videos.parent / "a.mp4", videos / "a.mp4")
    rerun = "video", videos.parent, "--out", out, "--fps", 20, "--workers", 1
    run(*rerun)
    Tab(Desk(out)).edit("set", "goal", values={"name": "cup"})
    run(*rerun)
    assert {row["state"] for row in load_table(out) if row["id"] == "cup"} == {"a.json"}


def test_a_folder_above_a_study_writes_to_that_studys_hints(out):
    Tab(Desk(out.parent), "out/a.json").edit("set", "goal", values={"name": "cup"})
    assert [*out.parent.rglob("hints.yaml")] == [out / "hints.yaml"]


def test_a_video_that_was_replaced_is_neither_shown_nor_corrected(out, sample):
    tab = Tab(Desk(out))
    assert tab.client.get(f"{tab.url}/frames/0").status_code == 200
    for video in (out.parent / "videos").iterdir():
        shutil.copy(sample, video)
    now = tab.client.get(tab.url).json()
    assert "has been replaced" in now["locked"] and now["pictures"] != tab.state["pictures"]
    assert tab.client.get(f"{tab.url}/frames/0").status_code == 422


def test_a_state_of_the_second_release_keeps_the_scale_of_its_size(run, out):
    run("video", out.parent / "videos/a.mp4", "--out", out, "--size", "agent,width=0.8")
    state = load_state(out / "a.json")
    video = state.video.model_copy(update=dict.fromkeys(("options", "digest", "folder")))
    state.model_copy(update={"video": video, "provenance": "3ab40435177919e4"}).save(out / "a.json")
    assert Tab(Desk(out)).edit("set", "agent", values={"name": "hero"})["remarks"] == []
    assert named(load_state(out / "a.json").frames[0], "hero").size[0] == pytest.approx(0.8, 0.02)


def test_a_download_names_its_trial_and_says_what_it_leaves_out(out):
    (deep := out / "trial_2" / "expected").mkdir(parents=True)
    shutil.copy(out / "a.json", deep / "scene_c.json")
    (out / "bad.json").write_text((out / "a.json").read_text()[:-99])
    tab = Tab(Desk(out), "trial_2/expected/scene_c.json")
    answer = tab.client.get(f"{tab.url}/download/table.csv")
    assert answer.headers["Content-Disposition"].endswith("trial_2_expected_scene_c_table.csv")
    assert {row["state"] for row in csv.DictReader(answer.text.splitlines())} == {tab.state["name"]}
    answer = tab.client.get("/api/study/download/summary.csv")
    assert "incomplete" in answer.headers["Content-Disposition"]
    assert len({row["state"] for row in csv.DictReader(answer.text.splitlines())}) == 3
    (left_out,) = tab.client.get("/api/study").json()["leftOut"]
    assert "bad.json" in left_out
