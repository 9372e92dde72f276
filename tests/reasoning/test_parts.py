import numpy as np
import pytest

from derender import InputError
from derender.reasoning.dtw import warped_distances
from derender.reasoning.human import People, read_people
from derender.reasoning.reading import fill_hidden
from derender.reasoning.scores import Pair, summarize, wilson


def test_warping_matches_the_textbook_recursion():
    rng = np.random.default_rng(0)
    for _ in range(20):
        a, b = rng.random((rng.integers(1, 9), 3)), rng.random((rng.integers(1, 9), 3))
        table = np.full((len(a) + 1, len(b) + 1), np.inf)
        table[0, 0] = 0
        for i, j in np.ndindex(len(a), len(b)):
            best = min(table[i, j], table[i + 1, j], table[i, j + 1])
            table[i + 1, j + 1] = best + np.linalg.norm(a[i] - b[j])
        assert warped_distances(a[None], b)[0] == pytest.approx(table[-1, -1])


def test_a_hidden_arc_is_filled_in():
    times = np.linspace(0, 1, 36)
    arc, hidden = (
        np.column_stack([times, 3 * times * (1 - times), times**2]),
        abs(times - 0.5) < 0.25,
    )
    assert fill_hidden(times, arc * ~hidden[:, None], hidden) == pytest.approx(arc, abs=0.01)


def test_wilsons_interval():
    assert wilson(0.81, 100) == pytest.approx((0.7222, 0.8749), abs=1e-3)


def test_margins_share_one_scale_and_a_tie_is_wrong():
    pairs = [Pair("a", "5.1", [(0, 6)]), Pair("b", "5.2", [(2, 4)]), Pair("c", "5.3", [(3, 3)])]
    summary = summarize(pairs, {"a": 30, "b": 10, "c": 0})
    margins = [row["margin"] for row in summary["by_type"].values()]
    assert margins == pytest.approx(np.array([6, 2, 0]) / np.std([0, 6, 2, 4, 3, 3]), abs=1e-3)
    assert summary["all"]["accuracy"] == pytest.approx(2 / 3, abs=1e-3)
    assert (summary["all"]["ties"], summary["by_type"]["5.1"]["ties"]) == (1, 0)
    assert summary["human"] == {"pairs": 3, "correlation": 1}


@pytest.mark.parametrize("top", ["", "sep=;\r\n", "Study 2, wave 1;;\r\n\r\nBy trial\r\n"])
def test_human_ratings_are_averaged_and_checked(tmp_path, top):
    path = tmp_path / "people.csv"
    rows = top + (
        "Trial;Video;Rating\r\nt/0;expected;10\r\n\r\nt/0;expected;20,0\r\nt\\0;Surprising;90\r\n"
        "t/0;expected;\r\nt/0;surprising;N/A\r\nt/1;expected\r\n"
    )
    path.write_bytes(rows.encode("utf-8-sig"))
    assert read_people(path, ["t/0", "t/1"]) == People({"t/0": 75}, skipped=3)
    for bad, where in {
        "t/9;expected;1": ", column 'trial'",
        "t/0;other;1": ", column 'video'",
        "t/0;expected;high": ", column 'rating': 'high'",
        "t/0;expected;inf": ", column 'rating'",
        "t/0;expected;1;2": ": 4 fields",
    }.items():
        path.write_bytes((rows + bad).encode())
        with pytest.raises(
            InputError, match=f"people.csv: row {len(rows.splitlines()) + 1}{where}"
        ):
            read_people(path, ["t/0", "t/1"])
    path.write_text(top + "trial;video;rating\nt/0;expected;1\nt/0;surprising;n/a\n")
    with pytest.raises(InputError, match="no trial has a rating of both"):
        read_people(path, ["t/0"])
