import csv
import json

import pytest
from typer.testing import CliRunner

from derender import InputError, load_state
from derender.cli import app
from derender.measures import files
from tests.builders import doubted
from tests.measures.scenery import changed, journey, two_cards


@pytest.fixture
def derender(tmp_path, monkeypatch):
    """Runs a line in a folder with two states in out/, and returns its messages."""
    monkeypatch.chdir(tmp_path)
    doubted(changed(journey(), "goal", id="=A1\t"), {"code": "x"}).save("out/a.json")
    two_cards().save("out/b.json")

    def command(line, status=0):
        result = CliRunner().invoke(app, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return command


def rows_in(path):
    with open(path, newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_events_are_bids_with_a_sidecar(derender, tmp_path):
    assert "a.json: this state is marked check" in derender("events out/a.json --gap 0.04")
    header, *rows = (
        line.split("\t")
        for line in (tmp_path / "events.tsv").read_bytes().decode().split("\n")[:-1]
    )
    assert header[:6] == ["onset", "duration", "trial_type", "entity", "other", "frame"]
    assert rows[0][:7] == ["0.285714", "1.71429", "move", "agent", "n/a", "10", "1"]
    assert dict(zip(header[7:], rows[0][7:], strict=True)) == {
        "state": "a.json",
        "verdict": "check",
        "look": "thing",
    }
    assert rows[2][2:6] == ["contact", "agent", "'=A1\\t", "69"]
    sidecar = json.loads((tmp_path / "events.json").read_text())
    assert list(sidecar) == header
    assert {row[2] for row in rows} < sidecar["trial_type"]["Levels"].keys()
    assert "gap 0.04" in sidecar["trial_type"]["Description"]


def test_nothing_is_lost(derender, tmp_path):
    with pytest.raises(InputError, match="is a state, and would be lost"):
        derender("events out --out out/a.tsv --overwrite")
    for _ in range(2):
        derender("events out --out out/events.tsv")
    before = (tmp_path / "out/events.tsv").read_text()
    (tmp_path / "out/c.json").write_text('{"format": "derender.state", "version": 1}')
    with pytest.raises(InputError, match=r"c\.json"):
        derender("events out --out out/events.tsv")
    assert (tmp_path / "out/events.tsv").read_text() == before
    (tmp_path / "aoi.csv").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        derender("aoi out/b.json")


def test_areas_and_gaze_on_a_display(derender, tmp_path):
    derender("aoi out/b.json --screen 1000x600 --at 100,50")
    row = rows_in("aoi.csv")[0]
    assert list(row)[:9] == [
        "frame",
        "time",
        "entity",
        "left",
        "top",
        "right",
        "bottom",
        "area",
        "polygon",
    ]
    assert sorted(json.loads(row["polygon"])[0]) == [[200, 150], [200, 190], [240, 150], [240, 190]]
    (tmp_path / "eyes").mkdir()
    for name, x in {"-p1": 220, "p2": 420}.items():
        (tmp_path / f"eyes/{name}.tsv").write_text(
            "ms\tgx\tgy\n" + "".join(f"{t}\t{x}\t170\n" for t in range(0, 500, 10))
        )
    for _ in range(2):  # Its own tables are not taken for recordings.
        line = "gaze out/b.json eyes --time ms --x gx --y gy --at 100,50 --out eyes/gaze.csv"
        assert "100 samples (100 entity)" in derender(line)
    dwell = [(r["recording"], r["entity"], r["dwell"]) for r in rows_in("eyes/gaze_dwell.csv")]
    assert dwell[::3] == [("'-p1.tsv", "left", "0.5"), ("p2.tsv", "right", "0.5")]


def test_a_summary_and_a_comparison(derender, tmp_path):
    assert "its video was not found" in derender("summary out")
    assert [row["entity"] for row in rows_in("summary.csv")] == ["agent", "'=A1\t", "left", "right"]
    journey(0.2).save("low.json")
    derender("summary --compare out/a.json low.json --out both.csv --figure both.svg")
    assert "Jump height (m)" in (tmp_path / "both.svg").read_text()
    assert {r["measure"]: r["difference"] for r in rows_in("both.csv")[:8]}["jump_height"] == "-0.2"
    assert "either STATES" in derender("summary", 2)


def test_a_states_files_as_text_are_the_commands(derender, tmp_path):
    for command, name, text in (
        ("events", "events.tsv", files.events_tsv),
        ("aoi", "aoi.csv", files.aoi_csv),
        ("summary", "summary.csv", files.summary_csv),
    ):
        derender(f"{command} out/b.json")
        written = (tmp_path / name).read_bytes().decode()
        assert text(load_state("out/b.json")) == written.replace("b.json", "test")
