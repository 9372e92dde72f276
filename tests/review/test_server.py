"""Who is served, and what becomes of changes that clash or are cut off."""

import time

import pytest
from fastapi.testclient import TestClient

from derender import load_state, load_table
from derender.io.hints import VideoHints, load_hints
from derender.reasoning.inputs import doubt
from derender.review.desk import Change, Desk
from derender.review.server import app_for
from derender.state.acceptance import set_accepted
from tests.builders import cube, doubted, named, state_of


class Tab:
    def __init__(self, desk, name="a.json"):
        self.client = TestClient(app_for(desk, "secret"), "http://127.0.0.1:8000")
        ids, deadline = {}, time.monotonic() + 60
        while name not in ids:  # A slow machine lists a study over several answers.
            assert time.monotonic() < deadline
            rows = self.client.get("/api/study?token=secret").json()["states"]
            ids = {row["name"]: row["id"] for row in rows}
        self.url = f"/api/states/{ids[name]}"
        self.state = self.client.get(self.url).json()

    def post(self, verb, body=None, status=200):
        answer = self.client.post(f"{self.url}/{verb}?revision={self.state['revision']}", json=body)
        assert answer.status_code == status, answer.text
        self.state = answer.json() if status == 200 else self.state
        return answer.json()

    def edit(self, action, entity="", status=200, **more):
        return self.post("edit", {"action": action, "entity": entity, **more}, status)

    @property
    def ids(self):
        return [thing["id"] for thing in self.state["things"]]


def finish(desk):
    while desk.waiting:
        time.sleep(0.02)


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
    one.post("undo", status=409)
    one.edit("refit")
    assert one.ids == ["agent", "mug", "barrier"]

    before = [path.read_text() for path in (out / "hints.yaml", out / "a.json")]
    refusal = one.edit("add", status=422, values={"box": [300, 240, 330, 270]})["detail"]
    assert "nothing there stands out" in refusal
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
    desk._save(Change(state=tab.state["id"], pattern="a.mp4", old=VideoHints(), new=new))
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
