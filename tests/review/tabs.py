"""The page's requests, without a browser."""

import time

from fastapi.testclient import TestClient

from derender.review.server import app_for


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
